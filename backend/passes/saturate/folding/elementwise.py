"""The primitives that go element by element. Each result is exact, or correctly rounded.

Where one is undefined, poison or up to a library, it raises `ValueError`.
"""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from eggcrate.backend.passes.saturate.folding.arrays import Array, Element, Numbers
from eggcrate.backend.passes.saturate.numbers import FLOATS
from eggcrate.frontend.ir.literals import Attribute

_Function = Callable[..., Any]

# So many elements may be computed one at a time, with Python's numbers.
_MOST_SINGLY = 1 << 16
_GREATEST_EXPONENT = 64


def _require(condition: Any, problem: str) -> None:
    if not np.all(condition):
        raise ValueError(problem)


def _singly(function: _Function, *arrays: Array) -> Array:
    _require(np.broadcast(*arrays).size <= _MOST_SINGLY, "it has too many elements")
    return np.asarray(np.frompyfunc(function, len(arrays), 1)(*arrays), object)


def _quotient(a: Array, b: Array) -> Any:
    return (a - np.fmod(a, b)) // b


def _integer_power(base: int, exponent: int) -> int:
    _require(base or exponent >= 0, "it divides by zero")
    return pow(base, abs(exponent), 1 << 64) * (exponent >= 0 or abs(base) == 1)


# These also have an unsigned form, whose name begins with u.
_SIGNED: dict[str, _Function] = {
    "div": _quotient,
    "rem": np.fmod,
    "floordiv": np.floor_divide,
    "ceildiv": lambda a, b: a // b + (a % b != 0),
    "shr": np.right_shift,
    "min": np.minimum,
    "max": np.maximum,
    "abs": np.abs,
    "pow": partial(_singly, _integer_power),
}
_SIGNLESS: dict[str, _Function] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "neg": np.negative,
    "square": np.square,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
    "shl": np.left_shift,
}
_COUNTS: dict[str, Callable[[int, int], int]] = {
    "ctpop": lambda _, n: n.bit_count(),
    "ctlz": lambda width, n: width - n.bit_length(),
    "cttz": lambda width, n: (n & -n).bit_length() - 1 if n else width,
}
_WIDE = {"uadd-wide": operator.add, "mul-wide": operator.mul, "umul-wide": operator.mul}


def _of_integers(name: str, operands: Sequence[Numbers]) -> list[Array]:
    width, is_signed = operands[0].element.width, name in (*_SIGNED, "mul-wide")
    arrays = [each.signed if is_signed else each.unsigned for each in operands]
    if name in _WIDE:
        wide = _singly(_WIDE[name], *arrays)
        return [np.asarray(part % (1 << width), object) for part in (wide, wide >> width)]
    if name in _COUNTS:
        return [_singly(partial(_COUNTS[name], width), *arrays)]
    if name.endswith(("div", "rem")):
        a, b = arrays
        _require(b != 0, "it divides by zero")
        _require(not is_signed or (a != -1 << width - 1) | (b != -1), "the division overflows")
    if "sh" in name:
        _require(operands[1].unsigned < width, "it shifts too far")
    function = _SIGNLESS.get(name) or _SIGNED.get(name.removeprefix("u"))
    if function is None:
        raise ValueError("it takes no integers")
    return [function(*arrays)]


def _extreme(choose: _Function, is_least: bool, a: Array, b: Array) -> Array:
    """-0.0 is less than 0.0."""
    return np.where(a == b, np.where(np.signbit(a) == is_least, a, b), choose(a, b))


def _away(x: Array) -> Array:
    whole = np.trunc(x)
    return np.where(np.abs(x - whole) >= 0.5, whole + np.sign(x), whole)


_minimum, _maximum = partial(_extreme, np.minimum, True), partial(_extreme, np.maximum, False)
# An f64 has over twice the precision of the others, so it does no harm to round to it first.
_ROUNDED: dict[str, _Function] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "rem": np.fmod,
    "square": np.square,
    "reciprocal": np.reciprocal,
    "sqrt": np.sqrt,
    "min": _minimum,
    "max": _maximum,
    "minnum": partial(_extreme, lambda a, b: np.where((a < b) | np.isnan(b), a, b), True),
    "maxnum": partial(_extreme, lambda a, b: np.where((a > b) | np.isnan(b), a, b), False),
    "clamp": lambda x, low, high: _minimum(_maximum(x, low), high),
    "floor": np.floor,
    "ceil": np.ceil,
    "trunc": np.trunc,
    "round": _away,
    "roundeven": np.rint,
}
# In the order of their numbers.
_MODES: dict[str, _Function] = {
    "to_nearest_even": np.rint,
    "downward": np.floor,
    "upward": np.ceil,
    "toward_zero": np.trunc,
    "to_nearest_away": _away,
}
_SIGNS: dict[str, _Function] = {
    "neg": lambda sign, a: a ^ sign,
    "abs": lambda sign, a: a & ~sign,
    "copysign": lambda sign, a, b: a & ~sign | b & sign,
}
_CLASSES: dict[str, _Function] = {
    "isnan": lambda _, x: np.isnan(x),
    "isinf": lambda _, x: np.isinf(x),
    "isfinite": lambda _, x: np.isfinite(x),
    "isnormal": lambda least, x: np.isfinite(x) & (np.abs(x) >= least),
}


def _is_power(base: Any, exponent: Any, power: Any) -> bool:
    is_whole = exponent == int(exponent) and abs(exponent) <= _GREATEST_EXPONENT
    return bool(is_whole and Fraction(base) ** int(exponent) == Fraction(power))


# A guess, and the test that it is exact, which gets the guess first.
_EXACT: dict[str, tuple[_Function, _Function]] = {
    "pow": (np.power, lambda r, x, y: _is_power(x, y, r)),
    "exp2": (np.exp2, lambda r, x: _is_power(2, x, r)),
    "log2": (lambda x: np.rint(np.log2(x)), lambda r, x: _is_power(2, r, x)),
    "log10": (lambda x: np.rint(np.log10(x)), lambda r, x: _is_power(10, r, x)),
    "rsqrt": (lambda x: 1 / np.sqrt(x), lambda r, x: _is_power(r, -2, x)),
    "cbrt": (np.cbrt, lambda r, x: _is_power(r, 3, x)),
}


def _rounded(reals: Array, element: Element, mode: _Function = np.rint) -> Numbers:
    _require(element.name in FLOATS, "such floats are only moved")
    of = FLOATS[element.name]
    if element.name == "bf16" or mode is not np.rint:
        step = np.maximum(np.frexp(reals)[1], of.least_exponent) - of.precision
        reals = np.ldexp(mode(np.ldexp(reals, -step)), step)
    result = element.exactly(reals)
    if mode is not np.rint:
        _require(np.isinf(result.real) == np.isinf(reals), "it overflows")
    return result


def _fma(is_narrow: bool, a: float, b: float, c: float) -> float:
    """For a narrow result it rounds to odd, which a second rounding cannot tell from exact."""
    if not (math.isfinite(a) and math.isfinite(b)):
        return a * b + c
    if not math.isfinite(c):
        return c
    exact = Fraction(a) * Fraction(b) + Fraction(c)
    near = float(exact) if exact else a * b + c
    if is_narrow and near != exact and near / math.ulp(near) % 2 == 0:
        return math.nextafter(near, math.inf if exact > near else -math.inf)
    return near


def _of_floats(name: str, operands: Sequence[Numbers], result: Element) -> Numbers:
    own = operands[0].element
    reals = [each.real if each.element.is_float else each.signed for each in operands]
    least = 2.0 ** (FLOATS[own.name].least_exponent - 1)
    if name in _SIGNS:
        sign = own.storage.type(1 << own.width - 1)
        return Numbers(np.asarray(_SIGNS[name](sign, *(each.bits for each in operands))), own)
    if name in _CLASSES:
        return result.wrapped(_CLASSES[name](least, *reals))
    if name == "fma":
        return _rounded(_singly(partial(_fma, own.width < 64), *reals).astype(np.float64), own)
    if name in _EXACT:
        guess, is_exact = _EXACT[name]
        _require(operands[-1].element.width > 1, "true might be 1 or -1")
        found = _rounded(guess(*reals), own)
        # A power that is computed by its reciprocal could overflow on the way.
        _require((found.real == 0) | (np.abs(found.real) >= least), "it is too small")
        _require(all(np.isfinite(each).all() for each in (found.real, *reals)), "it is not finite")
        _require(_singly(is_exact, found.real, *reals), "it is not exact")
        return found
    _require(name in _ROUNDED, "it takes no floats")
    return _rounded(_ROUNDED[name](*reals), own)


def _converted(source: Numbers, result: Element, is_signed: bool, mode: _Function) -> Numbers:
    if source.element.is_float and result.is_float:
        return source if source.element == result else _rounded(source.real, result, mode)
    if source.element.is_float:
        whole, bound = np.trunc(source.real), 2.0 ** (result.width - is_signed)
        _require((whole >= -bound * is_signed) & (whole < bound), "the number does not fit")
        return result.wrapped(whole.astype(np.int64 if is_signed else np.uint64))
    integers = source.signed if is_signed else source.unsigned
    if not result.is_float:
        return result.wrapped(integers)
    reals = integers.astype(np.float32 if result.name == "f32" else np.float64)
    _require(result.name != "bf16" or np.abs(reals) < 2.0**53, "it would be rounded twice")
    return _rounded(reals.astype(np.float64), result)


# For each predicate of arith.cmpi, the outcomes for which it holds: 1 equal, 2 greater, 4 less.
_INTEGER_OUTCOMES = (1, 6, 4, 5, 2, 3, 4, 5, 2, 3)
_FIRST_UNSIGNED = 6
# The same for arith.cmpf, where 8 is unordered.
_FLOAT_OUTCOMES = (0, 1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 12, 13, 14, 8, 15)


def _compared(predicate: int, *operands: Numbers) -> Any:
    is_float, is_signed = operands[0].element.is_float, predicate < _FIRST_UNSIGNED
    a, b = (x.real if is_float else x.signed if is_signed else x.unsigned for x in operands)
    outcome = np.select([a == b, a > b, a < b], [1, 2, 4], 8)
    return outcome & (_FLOAT_OUTCOMES if is_float else _INTEGER_OUTCOMES)[predicate] != 0


NAMES = frozenset(
    {*_SIGNED, *_SIGNLESS, *_COUNTS, *_WIDE, *_ROUNDED, *_SIGNS, *_CLASSES, *_EXACT}
    | {"udiv", "urem", "uceildiv", "ushr", "umin", "umax"}
    | {"fma", "compare", "select", "convert", "uconvert", "bitcast"}
)


def apply(
    name: str,
    operands: Sequence[Numbers],
    results: Sequence[Element],
    attributes: Mapping[str, Attribute],
) -> list[Numbers]:
    """The results have the shape to which the operands broadcast."""
    first, result = operands[0], results[0]
    if name == "select":
        return [Numbers(np.where(*(each.bits for each in operands)), operands[1].element)]
    if name == "bitcast":
        _require(first.element.width == result.width, "the widths differ")
        return [Numbers(first.bits, result)]
    if name == "compare":
        return [result.wrapped(_compared(attributes["predicate"].integer, *operands))]
    if name.endswith("convert"):
        mode = _MODES["to_nearest_even"]
        if stated := attributes.get("roundingmode"):
            mode = _MODES[stated.strings[0] if stated.strings else [*_MODES][stated.integer]]
        return [_converted(first, result, name == "convert", mode)]
    if first.element.is_float:
        return [_of_floats(name, operands, result)]
    _require(all(each.element == first.element == result for each in operands), "the types differ")
    return [
        of.wrapped(each) for of, each in zip(results, _of_integers(name, operands), strict=True)
    ]
