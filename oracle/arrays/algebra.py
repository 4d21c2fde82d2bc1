"""The primitives of `scalars.concrete` on arrays. One that is not here runs on each element."""

import math
import operator
from collections.abc import Callable
from functools import cache, partial, reduce
from typing import Any

import numpy as np

from eggcrate.oracle.numbers import FLOATS, ROUNDING_MODES, is_float, width_of
from eggcrate.oracle.scalars.concrete import concrete
from eggcrate.oracle.values import unsupported

_WHOLE = {"upward": np.ceil, "downward": np.floor, "toward_zero": np.trunc}


def _on_each(function: Callable[..., Any], *arrays: Any) -> Any:
    columns = np.broadcast_arrays(*arrays)
    results = map(function, *(each.ravel().tolist() for each in columns))
    return np.array(list(results)).reshape(columns[0].shape)


class _Numbers:
    dtype: Any
    scalar: Any

    def __init__(self, element: str) -> None:
        self.element, self.width, self.scalar = element, width_of(element), concrete(element)

    def __getattr__(self, name: str) -> Any:
        return partial(self._slowly, getattr(self.scalar, name))

    def _slowly(self, primitive: Callable[..., Any], *arguments: Any) -> Any:
        """A primitive's settings come before its numbers."""
        arrays = [each for each in arguments if isinstance(each, np.ndarray | np.generic)]
        settings = [getattr(each, "scalar", each) for each in arguments[: -len(arrays)]]
        return _on_each(partial(primitive, *settings), *arrays)

    def any(self, *conditions: Any) -> Any:
        possible = [each for each in conditions if each is not False]
        return reduce(np.logical_or, possible) if possible else False

    def all(self, *conditions: Any) -> Any:
        return reduce(np.logical_and, conditions)

    def ite(self, condition: Any, yes: Any, no: Any) -> Any:
        return False if yes is False and no is False else np.where(condition, yes, no)

    def constant(self, number: Any) -> Any:
        return self.dtype(self.scalar.constant(number))

    def bit(self, condition: Any) -> Any:
        return np.asarray(condition, np.int64)

    no = is_zero = staticmethod(np.logical_not)
    eq = staticmethod(np.equal)


class Integers(_Numbers):
    """Every width is kept in 64 bits, whose arithmetic wraps around."""

    dtype = np.int64
    and_, or_, xor = map(staticmethod, (operator.and_, operator.or_, operator.xor))

    def wrap(self, a: Any) -> Any:
        return a & 1 if self.width == 1 else self.read(True, a)

    def read(self, is_signed: bool, a: Any) -> Any:
        """An unsigned number of 64 bits stays as it is."""
        spare = 64 - self.width
        return a if not spare else a << spare >> spare if is_signed else a & (1 << self.width) - 1

    def _unsigned(self, a: Any) -> Any:
        return self.read(False, a).astype(np.uint64)

    def add(self, a: Any, b: Any) -> Any:
        return self.wrap(a + b)

    def sub(self, a: Any, b: Any) -> Any:
        return self.wrap(a - b)

    def mul(self, a: Any, b: Any) -> Any:
        return self.wrap(a * b)

    # numpy defines shifts by any distance, as the primitives do.
    def shl(self, a: Any, b: Any) -> Any:
        return self.wrap((self._unsigned(a) << self._unsigned(b)).astype(np.int64))

    def lshr(self, a: Any, b: Any) -> Any:
        return self.wrap((self._unsigned(a) >> self._unsigned(b)).astype(np.int64))

    def ashr(self, a: Any, b: Any) -> Any:
        return self.wrap(self.read(True, a) >> self.read(False, b))

    def srem(self, a: Any, b: Any) -> Any:
        return np.fmod(a, b)

    def sdiv(self, a: Any, b: Any) -> Any:
        return self.wrap((a - np.fmod(a, b)) // b)

    def slt(self, a: Any, b: Any) -> Any:
        return self.read(True, a) < self.read(True, b)

    def ult(self, a: Any, b: Any) -> Any:
        return self._unsigned(a) < self._unsigned(b)

    def is_negative(self, a: Any) -> Any:
        return self.read(True, a) < 0

    def resize(self, is_signed: bool, to: "Integers", a: Any) -> Any:
        return to.wrap(self.read(is_signed, a))


class Floats(_Numbers):
    """The short types are kept in 64 bits.

    A sum, product, quotient or root in 64 bits rounds to the one in 32, so f32 needs no more bits.
    """

    neg, abs, lt = map(staticmethod, (np.negative, np.abs, np.less))
    is_nan, is_infinite, copysign = map(staticmethod, (np.isnan, np.isinf, np.copysign))

    def __init__(self, element: str) -> None:
        super().__init__(element)
        self.dtype = np.float32 if element == "f32" else np.float64

    def rounded(self, a: Any) -> Any:
        if self.width >= 32:
            return np.asarray(a, self.dtype)
        exponent_bits, fraction_bits = FLOATS[self.element]
        greatest, wide = 1 << exponent_bits - 1, np.asarray(a, np.float64)
        unit = np.maximum(np.frexp(wide)[1], 3 - greatest) - fraction_bits - 1
        near = np.ldexp(np.rint(np.ldexp(wide, -unit)), unit)
        return np.where(np.abs(near) >= 2.0**greatest, near * np.inf, near)

    def add(self, a: Any, b: Any) -> Any:
        return self.rounded(a + b)

    def sub(self, a: Any, b: Any) -> Any:
        return self.rounded(a - b)

    def mul(self, a: Any, b: Any) -> Any:
        return self.rounded(a * b)

    def div(self, a: Any, b: Any) -> Any:
        return self.rounded(a / b)

    def sqrt(self, a: Any) -> Any:
        return self.rounded(np.where(a < 0, np.nan, np.sqrt(a)))

    def whole(self, mode: str, a: Any) -> Any:
        return _WHOLE[mode](a) if mode in _WHOLE else self._slowly(self.scalar.whole, mode, a)

    def library(self, name: str, *operands: Any) -> Any:
        """numpy's own functions differ from the C library's in the last bit."""
        try:
            return self.rounded(
                _on_each(getattr(math, "pow" if "pow" in name else name), *operands)
            )
        except (AttributeError, OverflowError, ValueError):
            return self._slowly(self.scalar.library, name, *operands)

    def is_negative(self, a: Any) -> Any:
        return np.signbit(a) & (a == a)

    def from_float(self, mode: str, a: Any) -> Any:
        if mode == ROUNDING_MODES[0]:
            return self.rounded(a)
        return self._slowly(self.scalar.from_float, mode, a)

    def from_integer(self, is_signed: bool, of: Integers, a: Any) -> Any:
        number = of.read(is_signed, a)
        if np.all((number < 1 << 53) & (number > (-1 << 53 if is_signed else -1))):
            return self.rounded(number.astype(np.float64))
        return self._slowly(self.scalar.from_integer, is_signed, of, a)


@cache
def arrays(element: str) -> Integers | Floats:
    """The algebra of numpy's arrays."""
    if not 0 < width_of(element) <= 64:
        raise unsupported(f"arrays of the type {element}")
    return Floats(element) if is_float(element) else Integers(element)
