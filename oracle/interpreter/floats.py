"""The float operations of arith and math, and complex numbers."""

import cmath
import math
import operator
import sys
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from eggcrate.frontend.ir.core import Operation
from eggcrate.oracle.interpreter.elementwise import element, flags_of, lift
from eggcrate.oracle.machine import Machine, runs
from eggcrate.oracle.numbers import (
    ROUNDING_MODES,
    EitherZero,
    from_bits,
    least_normal,
    read_number,
    round_to,
    signed,
    to_bits,
    unsigned,
    width_of,
    wrap,
)
from eggcrate.oracle.values import POISON

_Function = Callable[..., Any]
_LARGEST_SINH = math.asinh(sys.float_info.max)


def _divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def _extreme(choose: _Function, keeps_nan: bool) -> _Function:
    def extreme(a: float, b: float) -> Any:
        if math.isnan(a) or math.isnan(b):
            return math.nan if keeps_nan else b if math.isnan(a) else a
        return choose(a, b, key=lambda each: (each, math.copysign(1, each)))

    return extreme


def _whole(function: Callable[[float], int]) -> _Function:
    return lambda a: math.copysign(function(a), a) if math.isfinite(a) else a


def _logarithm(function: _Function, pole: float) -> _Function:
    return lambda a: -math.inf if a == pole else function(a)


def _fused(a: float, b: float, c: float) -> float | Fraction:
    """The sum is exact, so that it is rounded only once."""
    if not (math.isfinite(a) and math.isfinite(b) and a and b):
        return a * b + c
    return Fraction(a) * Fraction(b) + Fraction(c) if math.isfinite(c) else c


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


_maximum, _minimum = _extreme(max, keeps_nan=True), _extreme(min, keeps_nan=True)


_FUNCTIONS: dict[str, _Function] = {
    "arith.addf": operator.add,
    "arith.subf": operator.sub,
    "arith.mulf": operator.mul,
    "arith.divf": _divide,
    "arith.remf": math.fmod,
    "arith.negf": operator.neg,
    "arith.extf": operator.pos,
    "arith.truncf": operator.pos,
    **dict.fromkeys(("arith.maximumf", "arith.maxf"), _maximum),
    **dict.fromkeys(("arith.minimumf", "arith.minf"), _minimum),
    "arith.maxnumf": _extreme(max, keeps_nan=False),
    "arith.minnumf": _extreme(min, keeps_nan=False),
    **dict.fromkeys(("math.absf", "math.abs"), abs),
    **dict.fromkeys(("math.powf", "math.fpowi"), _power),
    **dict.fromkeys(("math.fma", "vector.fma"), _fused),
    "math.rsqrt": lambda a: _divide(1.0, math.sqrt(a)),
    "math.round": _whole(lambda a: math.floor(abs(Fraction(a)) + Fraction(1, 2))),
    "math.roundeven": _whole(round),
    "math.clampf": lambda a, low, high: _minimum(_maximum(a, low), high),
    "math.log1p": _logarithm(math.log1p, -1),
    **{f"math.{name}": _logarithm(getattr(math, name), 0) for name in ("log", "log2", "log10")},
    **{f"math.{name}": _whole(getattr(math, name)) for name in ("ceil", "floor", "trunc")},
    **{
        f"math.{name}": getattr(math, name)
        for stem in ("sin", "cos", "tan")
        for name in (stem, f"a{stem}", f"{stem}h", f"a{stem}h")
    },
    **{
        f"math.{name}": getattr(math, name)
        for name in ("atan2", "cbrt", "copysign", "erf", "erfc", "exp", "exp2", "expm1", "sqrt")
    },
    "math.sinh": _odd(math.sinh, lambda size: size > _LARGEST_SINH),
    "math.atanh": _odd(math.atanh, lambda size: size == 1),
}
_SIGN_MATTERS = ("math.copysign", "math.atan2")


def _is_plain(number: float) -> bool:
    """Such numbers are added and multiplied exactly, in whatever order."""
    return abs(number) <= 64 and number * 8 % 1 == 0


def float_function(name: str, to: str, flags: str = "", is_loose: bool = False) -> _Function:
    exact = _FUNCTIONS[name]
    has = {flag for flag in ("nnan", "ninf", "nsz") if flag in flags or "fast" in flags}
    may_differ = is_loose and any(
        f in flags for f in ("fast", "reassoc", "arcp", "contract", "afn")
    )

    def compute(*numbers: float) -> Any:
        try:
            result = round_to(exact(*numbers), to)
        except OverflowError:
            result = math.inf
        except ValueError:
            result = math.nan
        if not is_loose:
            return result
        seen = (*numbers, result)
        if ("nnan" in has and any(map(math.isnan, seen))) or (
            "ninf" in has and any(map(math.isinf, seen))
        ):
            return POISON
        if may_differ and not _is_beyond_doubt(name, to, seen):
            return POISON
        is_open = any(isinstance(n, EitherZero) or ("nsz" in has and not n) for n in seen)
        if is_open and (math.isinf(result) or name in _SIGN_MATTERS):
            return POISON
        return EitherZero() if (is_open or may_differ) and not result else result

    return compute


def _is_beyond_doubt(name: str, to: str, seen: Sequence[float]) -> bool:
    if name == "arith.divf" and not _is_plain(_divide(1.0, seen[1])):
        return False
    return width_of(to) >= 32 and all(map(_is_plain, seen))


def _compute(m: Machine, op: Operation, *operands: Any) -> Any:
    function = float_function(op.name, element(op.results[0]), flags_of(op), m.mode.is_loose)
    return lift(function, operands)


for _name in _FUNCTIONS.keys() - {"arith.truncf"}:
    runs(*_name.split("."))(_compute)


@runs("arith", "cmpf")
def _compare(m: Machine, op: Operation, *operands: Any) -> Any:
    names = ("eq", "gt", "ge", "lt", "le", "ne")
    # The predicates are false, six ordered ones, ord, six unordered ones, uno and true.
    number, flags = op.attributes["predicate"].integer, flags_of(op)

    def compare(a: float, b: float) -> Any:
        if m.mode.is_loose and flags not in ("", "none>") and not math.isfinite(a - b):
            return POISON
        if math.isnan(a) or math.isnan(b):
            return int(number >= 8)
        if number in (0, 7, 14, 15):
            return int(number in (7, 15))
        return int(getattr(operator, names[(number - 1) % 7])(a, b))

    return lift(compare, operands)


@runs("math", "isnan isinf isfinite")
def _classify(m: Machine, op: Operation, operand: Any) -> Any:
    return lift(lambda a: int(getattr(math, op.name[5:])(a)), [operand])


@runs("math", "isnormal")
def _is_normal(m: Machine, op: Operation, operand: Any) -> Any:
    least = least_normal(element(op.operands[0]))
    return lift(lambda a: int(least <= abs(a) < math.inf), [operand])


@runs("math", "sincos")
def _sine_and_cosine(m: Machine, op: Operation, operand: Any) -> list[Any]:
    settings = element(op.results[0]), flags_of(op), m.mode.is_loose
    return [lift(float_function(name, *settings), [operand]) for name in ("math.sin", "math.cos")]


@runs("arith", "truncf")
def _truncate(m: Machine, op: Operation, operand: Any) -> Any:
    stated = op.attributes.get("roundingmode")
    if stated is None:
        return _compute(m, op, operand)
    mode = stated.strings[0] if stated.strings else ROUNDING_MODES[stated.integer]
    return lift(lambda a: round_to(a, element(op.results[0]), mode), [operand])


@runs("arith", "sitofp uitofp")
def _from_integer(m: Machine, op: Operation, operand: Any) -> Any:
    read, width = (signed if "sito" in op.name else unsigned), width_of(element(op.operands[0]))
    return lift(lambda a: round_to(read(a, width), element(op.results[0])), [operand])


@runs("arith", "fptosi fptoui")
def _to_integer(m: Machine, op: Operation, operand: Any) -> Any:
    read, width = (signed if "tosi" in op.name else unsigned), width_of(element(op.results[0]))
    return lift(lambda a: truncated(a, read, width), [operand])


def truncated(a: float, read: Callable[[int, int], int], width: int) -> Any:
    return wrap(int(a), width) if math.isfinite(a) and read(int(a), width) == int(a) else POISON


def reinterpreted(m: Machine, number: Any, old: str, new: str) -> Any:
    """Which NaN an operation gives is not fixed, so neither are its bits."""
    is_open = isinstance(number, EitherZero) or (m.mode.is_loose and number != number)
    return POISON if is_open or number is POISON else from_bits(to_bits(number, old), new)


@runs("arith", "bitcast")
def _bitcast(m: Machine, op: Operation, operand: Any) -> Any:
    old, new = element(op.operands[0]), element(op.results[0])
    return lift(lambda a: reinterpreted(m, a, old, new), [operand])


_COMPLEX: dict[str, _Function] = {
    "create": complex,
    "re": operator.attrgetter("real"),
    "im": operator.attrgetter("imag"),
    "conj": complex.conjugate,
    "div": operator.truediv,
    "angle": cmath.phase,
    "eq": operator.eq,
    "neq": operator.ne,
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "abs", "pow")},
    **{name: getattr(cmath, name) for name in ("exp", "log", "sqrt", "sin", "cos", "tan", "tanh")},
}


@runs("complex", " ".join([*_COMPLEX, "constant"]))
def _complex(m: Machine, op: Operation, *operands: Any) -> Any:
    of = op.results[0].type
    assert of
    part = (of.element or of).text
    if op.name == "complex.constant":
        texts = (each.text.partition(" : ")[0] for each in op.attributes["value"].elements)
        return complex(*(read_number(text, part) for text in texts))
    result = lift(_COMPLEX[op.name.partition(".")[2]], operands)
    if isinstance(result, complex):
        return complex(round_to(result.real, part), round_to(result.imag, part))
    return int(result) if isinstance(result, bool) else lift(lambda a: round_to(a, part), [result])
