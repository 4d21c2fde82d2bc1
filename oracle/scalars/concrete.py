"""The primitives on Python numbers. Each is total: a definition says where its result counts."""

import math
import operator
import sys
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from eggcrate.oracle import numbers
from eggcrate.oracle.numbers import is_float, round_to, signed, unsigned, width_of, wrap
from eggcrate.oracle.scalars.definitions import Number, Operator
from eggcrate.oracle.values import unsupported

_Function = Callable[..., Any]
_LARGEST_SINH = math.asinh(sys.float_info.max)


class _Numbers:
    def __init__(self, element: str) -> None:
        self.element, self.width = element, width_of(element)

    def ite(self, condition: Any, yes: Any, no: Any) -> Any:
        return yes if condition else no

    def any(self, *conditions: Any) -> bool:
        return any(conditions)

    def all(self, *conditions: Any) -> bool:
        return all(conditions)

    def constant(self, number: Any) -> Any:
        return numbers.convert(number, self.element)

    def from_bits(self, bits: int) -> Any:
        return numbers.from_bits(bits, self.element)

    def to_bits(self, a: Any) -> int:
        return wrap(numbers.to_bits(a, self.element), self.width)

    no = is_zero = staticmethod(operator.not_)
    eq = staticmethod(operator.eq)
    # The i1 of a truth.
    bit = staticmethod(int)


class Integers(_Numbers):
    """Bit-vectors, as in SMT-LIB."""

    same = staticmethod(operator.eq)
    and_, or_, xor = operator.and_, operator.or_, operator.xor

    def read(self, is_signed: bool, a: int) -> int:
        return signed(a, self.width) if is_signed else unsigned(a, self.width)

    def add(self, a: int, b: int) -> int:
        return wrap(a + b, self.width)

    def sub(self, a: int, b: int) -> int:
        return wrap(a - b, self.width)

    def mul(self, a: int, b: int) -> int:
        return wrap(a * b, self.width)

    def _distance(self, b: int) -> int:
        return min(self.read(False, b), self.width)

    def shl(self, a: int, b: int) -> int:
        return wrap(a << self._distance(b), self.width)

    def ashr(self, a: int, b: int) -> int:
        return wrap(self.read(True, a) >> self._distance(b), self.width)

    def lshr(self, a: int, b: int) -> int:
        return wrap(self.read(False, a) >> self._distance(b), self.width)

    def udiv(self, a: int, b: int) -> int:
        return wrap(self.read(False, a) // self.read(False, b or 1), self.width)

    def urem(self, a: int, b: int) -> int:
        return wrap(self.read(False, a) % self.read(False, b or 1), self.width)

    def sdiv(self, a: int, b: int) -> int:
        return wrap(abs(a) // abs(b or 1) * (1 if (a < 0) == (b < 0) else -1), self.width)

    def srem(self, a: int, b: int) -> int:
        return wrap(a - b * self.sdiv(a, b), self.width)

    def power(self, a: int, b: int) -> int:
        return wrap(pow(a, self.read(False, b), 1 << self.width), self.width)

    def high_product(self, is_signed: bool, a: int, b: int) -> int:
        return wrap(self.read(is_signed, a) * self.read(is_signed, b) >> self.width, self.width)

    def overflows(self, name: str, is_signed: bool, a: int, b: int) -> bool:
        """The name is "add", "sub" or "mul"."""
        exact: int = getattr(operator, name)(self.read(is_signed, a), self.read(is_signed, b))
        return exact != self.read(is_signed, exact)

    def slt(self, a: int, b: int) -> bool:
        return self.read(True, a) < self.read(True, b)

    def ult(self, a: int, b: int) -> bool:
        return self.read(False, a) < self.read(False, b)

    def is_negative(self, a: int) -> bool:
        return self.read(True, a) < 0

    def count_ones(self, a: int) -> int:
        return wrap(self.read(False, a).bit_count(), self.width)

    def leading_zeros(self, a: int) -> int:
        return wrap(self.width - self.read(False, a).bit_length(), self.width)

    def trailing_zeros(self, a: int) -> int:
        return wrap((a & -a).bit_length() - 1 if a else self.width, self.width)

    def resize(self, is_signed: bool, to: "Integers", a: int) -> int:
        return wrap(self.read(is_signed, a), to.width)


def _divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def _logarithm(function: _Function, pole: float) -> _Function:
    return lambda a: -math.inf if a == pole else function(a)


def _power(base: float, exponent: float) -> float:
    """Python raises where C gives an infinity."""
    if base < 0 and math.isfinite(base) and exponent % 1 > 0:
        return math.nan
    try:
        return math.pow(base, exponent)
    except (OverflowError, ValueError):
        return math.copysign(math.inf, base if exponent % 2 == 1 else 1)


def _odd(function: _Function, is_infinite: Callable[[float], bool]) -> _Function:
    return lambda a: math.copysign(math.inf, a) if is_infinite(abs(a)) else function(a)


# The others are those of Python's `math`.
_LIBRARY: dict[str, _Function] = {
    "powf": _power,
    "fpowi": _power,
    "rsqrt": lambda a: _divide(1.0, math.sqrt(a)),
    "log1p": _logarithm(math.log1p, -1),
    **{name: _logarithm(getattr(math, name), 0) for name in ("log", "log2", "log10")},
    "sinh": _odd(math.sinh, lambda size: size > _LARGEST_SINH),
    "atanh": _odd(math.atanh, lambda size: size == 1),
}
_WHOLE: dict[str, Callable[[float], int]] = {
    "upward": math.ceil,
    "downward": math.floor,
    "toward_zero": math.trunc,
    "to_nearest_even": round,
    "to_nearest_away": lambda a: math.floor(abs(Fraction(a)) + Fraction(1, 2)),
}


def _is_plain(number: float) -> bool:
    """Such numbers are added and multiplied exactly, in whatever order."""
    return abs(number) <= 64 and number * 8 % 1 == 0


class Floats(_Numbers):
    """The operations of IEEE 754, which round to the nearest even number."""

    neg, abs, lt = operator.neg, operator.abs, operator.lt
    is_nan, is_infinite, copysign = math.isnan, math.isinf, math.copysign

    def add(self, a: float, b: float) -> float:
        return round_to(a + b, self.element)

    def sub(self, a: float, b: float) -> float:
        return round_to(a - b, self.element)

    def mul(self, a: float, b: float) -> float:
        return round_to(a * b, self.element)

    def div(self, a: float, b: float) -> float:
        return round_to(_divide(a, b), self.element)

    def sqrt(self, a: float) -> float:
        return self.library("sqrt", a)

    def fma(self, a: float, b: float, c: float) -> float:
        if not (math.isfinite(a) and math.isfinite(b) and a and b):
            return a * b + c
        is_finite = math.isfinite(c)
        return round_to(Fraction(a) * Fraction(b) + Fraction(c), self.element) if is_finite else c

    def whole(self, mode: str, a: float) -> float:
        return math.copysign(_WHOLE[mode](a), a) if math.isfinite(a) else a

    def library(self, name: str, *operands: float) -> float:
        """A function of the C library, about which a solver knows nothing."""
        try:
            return round_to((_LIBRARY.get(name) or getattr(math, name))(*operands), self.element)
        except OverflowError:
            return math.inf
        except ValueError:
            return math.nan

    def approximate(self, op: Operator, seen: Sequence[float]) -> Number:
        """What the last of these numbers may be, if it is computed from the others in any way."""
        divisors = [_divide(1.0, seen[1])] if op.name == "arith.divf" else []
        is_beyond_doubt = self.width >= 32 and all(map(_is_plain, [*seen, *divisors]))
        return Number(seen[-1], not is_beyond_doubt, not seen[-1])

    def same(self, a: float, b: float) -> bool:
        """Unlike `eq`, this tells the zeros apart, and takes all NaNs for one."""
        return (a == b and self.is_negative(a) == self.is_negative(b)) or (a != a and b != b)

    def is_negative(self, a: float) -> bool:
        return a < 0 or (a == 0 and math.copysign(1, a) < 0)

    def hides_bits(self, a: float) -> bool:
        """A run has one NaN where the program may have any, so its bits count as poison."""
        return math.isnan(a)

    def is_normal(self, a: float) -> bool:
        return numbers.least_normal(self.element) <= abs(a) < math.inf

    def from_float(self, mode: str, a: float) -> float:
        return round_to(a, self.element, mode)

    def from_integer(self, is_signed: bool, of: Integers, a: int) -> float:
        return round_to(of.read(is_signed, a), self.element)

    def fits(self, is_signed: bool, to: Integers, a: float) -> bool:
        """Whether the type holds the number's whole part."""
        return math.isfinite(a) and to.read(is_signed, int(a)) == int(a)

    def to_integer(self, is_signed: bool, to: Integers, a: float) -> int:
        return wrap(int(a), to.width) if math.isfinite(a) else 0


@cache
def concrete(element: str) -> Integers | Floats:
    """The algebra of Python's numbers."""
    if not width_of(element):
        raise unsupported(f"numbers of the type {element}")
    return Floats(element) if is_float(element) else Integers(element)
