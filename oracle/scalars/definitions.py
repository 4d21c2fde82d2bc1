"""Each scalar operation with its poison and its undefined behaviour, in any algebra.

An algebra maps a type, such as "i8", to an object that has the primitives of `concrete.Integers` or
`concrete.Floats`. A definition never branches on a number, so it also works on terms and arrays.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from eggcrate.oracle.numbers import ROUNDING_MODES, is_float, width_of
from eggcrate.oracle.values import unsupported

Algebra = Callable[[str], Any]
_Function = Callable[..., Any]
# A condition, and what it means.
_Reasoned = tuple[Any, str]

# These are in the order of their numbers in the generic form.
INTEGER_PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
_RELATIONS = ("eq", "gt", "ge", "lt", "le", "ne")
FLOAT_PREDICATES = (
    *("false", *(f"o{each}" for each in _RELATIONS), "ord"),
    *(*(f"u{each}" for each in _RELATIONS), "uno", "true"),
)
# Under these flags, a result may be computed in another way.
INEXACT = frozenset({"reassoc", "arcp", "contract", "afn"})
FASTMATH = INEXACT | {"nnan", "ninf", "nsz"}


class Operator(NamedTuple):
    """One result of an operation on scalars of certain types."""

    name: str
    operands: tuple[str, ...]
    result: str
    # Such as "nsw", "exact", "nnan" or "fast".
    flags: frozenset[str] = frozenset()
    # A predicate or a rounding mode, as it is spelled.
    variant: str = ""
    # Which result it is.
    position: int = 0
    # If not, fastmath flags are ignored, and a NaN has the bits that it happens to have.
    is_loose: bool = True

    @property
    def fastmath(self) -> frozenset[str]:
        stated = FASTMATH if "fast" in self.flags else self.flags & FASTMATH
        return stated if self.is_loose else frozenset()


class Number(NamedTuple):
    """A value with two conditions, each of which is a `bool` or a truth of the algebra."""

    value: Any
    is_poison: Any = False
    # It is a zero whose sign `nsz` has left open.
    is_open: Any = False


class Definition(NamedTuple):
    # A total function of the operands' values.
    value: _Function
    # From the result and the operands' values, each condition of poison with its reason.
    poison: _Function | None = None
    # From the operands as `Number`s, each condition of undefined behaviour with its message.
    undefined: _Function | None = None


class Outcome(NamedTuple):
    result: Number
    # Each condition of undefined behaviour, and each under which the operation itself makes poison.
    undefined: Sequence[_Reasoned] = ()
    poison: Sequence[_Reasoned] = ()


def _is_inexact(t: Any, a: Any, b: Any, is_negative: bool) -> Any:
    """Whether a signed division leaves a rest, and has a quotient of this sign."""
    signs_differ = t.is_negative(t.xor(a, b))
    return t.all(t.no(t.is_zero(t.srem(a, b))), signs_differ if is_negative else t.no(signs_differ))


def _plus(t: Any, a: Any, step: int, condition: Any) -> Any:
    return t.ite(condition, t.add(a, t.constant(step)), a)


def _integer_power(t: Any, base: Any, exponent: Any) -> Any:
    one = t.constant(1)
    is_unit = t.any(t.eq(base, one), t.eq(base, t.constant(-1)))
    reciprocal = t.ite(is_unit, t.ite(t.is_zero(t.and_(exponent, one)), one, base), t.constant(0))
    return t.ite(t.is_negative(exponent), reciprocal, t.power(base, exponent))


# The name of a primitive, or a function of the primitives and the operands.
_INTEGERS: dict[str, str | _Function] = {
    "arith.addi index.add": "add",
    "arith.subi index.sub": "sub",
    "arith.muli index.mul": "mul",
    "arith.andi index.and": "and_",
    "arith.ori index.or": "or_",
    "arith.xori index.xor": "xor",
    "arith.shli index.shl": "shl",
    "arith.shrsi index.shrs": "ashr",
    "arith.shrui index.shru": "lshr",
    "arith.divsi index.divs": "sdiv",
    "arith.divui index.divu": "udiv",
    "arith.remsi index.rems": "srem",
    "arith.remui index.remu": "urem",
    "arith.maxsi index.maxs": lambda t, a, b: t.ite(t.slt(a, b), b, a),
    "arith.minsi index.mins": lambda t, a, b: t.ite(t.slt(a, b), a, b),
    "arith.maxui index.maxu": lambda t, a, b: t.ite(t.ult(a, b), b, a),
    "arith.minui index.minu": lambda t, a, b: t.ite(t.ult(a, b), a, b),
    "arith.floordivsi index.floordivs": lambda t, a, b: _plus(
        t, t.sdiv(a, b), -1, _is_inexact(t, a, b, is_negative=True)
    ),
    "arith.ceildivsi index.ceildivs": lambda t, a, b: _plus(
        t, t.sdiv(a, b), 1, _is_inexact(t, a, b, is_negative=False)
    ),
    "arith.ceildivui index.ceildivu": lambda t, a, b: _plus(
        t, t.udiv(a, b), 1, t.no(t.is_zero(t.urem(a, b)))
    ),
    "math.absi": lambda t, a: t.ite(t.is_negative(a), t.sub(t.constant(0), a), a),
    "math.ctpop": "count_ones",
    "math.ctlz": "leading_zeros",
    "math.cttz": "trailing_zeros",
    "math.ipowi": _integer_power,
}
_EXTENDED: dict[str, tuple[str, _Function]] = {
    "arith.addui_extended": ("add", lambda t, a, b: t.bit(t.overflows("add", False, a, b))),
    "arith.mulsi_extended": ("mul", lambda t, a, b: t.high_product(True, a, b)),
    "arith.mului_extended": ("mul", lambda t, a, b: t.high_product(False, a, b)),
}


def _extreme(t: Any, a: Any, b: Any, is_maximum: bool, keeps_nan: bool) -> Any:
    is_less = t.any(t.lt(a, b), t.all(t.eq(a, b), t.is_negative(a)))
    ordered = t.ite(is_less, b, a) if is_maximum else t.ite(is_less, a, b)
    if keeps_nan:
        return t.ite(t.any(t.is_nan(a), t.is_nan(b)), t.constant(float("nan")), ordered)
    return t.ite(t.is_nan(a), b, t.ite(t.is_nan(b), a, ordered))


_maximum = partial(_extreme, is_maximum=True, keeps_nan=True)
_minimum = partial(_extreme, is_maximum=False, keeps_nan=True)


def _library(name: str) -> _Function:
    return lambda t, *operands: t.library(name, *operands)


_LIBRARY = (
    "sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh cbrt erf erfc exp exp2 "
    "expm1 log log2 log10 log1p rsqrt powf fpowi"
)
_FLOATS: dict[str, str | _Function] = {
    "arith.addf": "add",
    "arith.subf": "sub",
    "arith.mulf": "mul",
    "arith.divf": "div",
    "arith.negf": "neg",
    "arith.remf": _library("fmod"),
    "arith.maximumf arith.maxf": _maximum,
    "arith.minimumf arith.minf": _minimum,
    "arith.maxnumf": partial(_extreme, is_maximum=True, keeps_nan=False),
    "arith.minnumf": partial(_extreme, is_maximum=False, keeps_nan=False),
    "math.absf math.abs": "abs",
    "math.sqrt": "sqrt",
    "math.fma vector.fma": "fma",
    "math.copysign": "copysign",
    "math.clampf": lambda t, a, low, high: _minimum(t, _maximum(t, a, low), high),
    "math.ceil": lambda t, a: t.whole("upward", a),
    "math.floor": lambda t, a: t.whole("downward", a),
    "math.trunc": lambda t, a: t.whole("toward_zero", a),
    "math.round": lambda t, a: t.whole("to_nearest_away", a),
    "math.roundeven": lambda t, a: t.whole("to_nearest_even", a),
    "math.isnan": lambda t, a: t.bit(t.is_nan(a)),
    "math.isinf": lambda t, a: t.bit(t.is_infinite(a)),
    "math.isfinite": lambda t, a: t.bit(t.no(t.any(t.is_nan(a), t.is_infinite(a)))),
    "math.isnormal": lambda t, a: t.bit(t.is_normal(a)),
    **{f"math.{name}": _library(name) for name in _LIBRARY.split()},
}
_VALUES = {name: how for names, how in (_INTEGERS | _FLOATS).items() for name in names.split()}
_RESIZES = {f"arith.{each}" for each in ("extsi", "extui", "trunci", "index_cast", "index_castui")}
_RESIZES |= {"index.casts", "index.castu"}
_CONVERSIONS = {f"arith.{each}" for each in ("extf", "truncf", "sitofp", "uitofp", "bitcast")}
_CONVERSIONS |= {"arith.fptosi", "arith.fptoui"}
NAMES = frozenset(
    {*_VALUES, *_EXTENDED, *_RESIZES, *_CONVERSIONS, "math.sincos"}
    | {"arith.select", "arith.cmpi", "arith.cmpf", "index.cmp"}
)
# For the others, the sign of a zero operand can only change the sign of a zero result.
_SIGN_MATTERS = {f"math.{each}" for each in ("copysign", "atan2", "rsqrt", "powf", "fpowi")}
_SIGN_MATTERS |= {"arith.divf"}


def _compare_integers(t: Any, predicate: str, a: Any, b: Any) -> Any:
    less = t.ult if predicate[0] == "u" else t.slt
    relation = predicate[-2:]
    if relation in ("gt", "le"):
        a, b = b, a
    holds = t.eq(a, b) if relation in ("eq", "ne") else less(a, b)
    return t.bit(t.no(holds) if relation in ("ne", "le", "ge") else holds)


def _compare_floats(t: Any, predicate: str, a: Any, b: Any) -> Any:
    # In LLVM's order, the bits of a predicate's number stand for the outcomes that make it true.
    number = FLOAT_PREDICATES.index(predicate)
    number = number if number < 7 else {7: 7, 14: 8, 15: 15}.get(number, number + 1)
    outcomes = (t.eq(a, b), t.lt(b, a), t.lt(a, b), t.any(t.is_nan(a), t.is_nan(b)))
    return t.bit(t.any(*(each for bit, each in enumerate(outcomes) if number >> bit & 1)))


def _division_faults(t: Any, is_signed: bool, a: Number, b: Number) -> Iterator[_Reasoned]:
    yield t.any(b.is_poison, t.is_zero(b.value)), "division by zero"
    if is_signed:
        is_least = t.any(a.is_poison, t.eq(a.value, t.constant(1 << t.width - 1)))
        yield t.all(is_least, t.eq(b.value, t.constant(-1))), "this signed division overflows"


def _power_faults(t: Any, base: Number, exponent: Number) -> Iterator[_Reasoned]:
    is_known = t.no(t.any(base.is_poison, exponent.is_poison))
    yield t.all(is_known, t.is_zero(base.value), t.is_negative(exponent.value)), "division by zero"


def _lost(flag: str) -> str:
    return f"{'it loses bits' if flag == 'exact' else 'it overflows'}, which {flag} rules out"


def _shift_poison(t: Any, op: Operator, result: Any, a: Any, b: Any) -> Iterator[_Reasoned]:
    yield t.ult(t.constant(t.width - 1), b), "the shift amount is not below the width"
    for flag, back in (("nsw", t.ashr), ("nuw", t.lshr), ("exact", t.shl)):
        if flag in op.flags:
            yield t.no(t.eq(back(result, b), a)), _lost(flag)


def _wraps(op: Operator, overflows: _Function) -> _Function | None:
    """The test gets whether the numbers are signed, then the result and the operands."""
    flags = [flag for flag in ("nsw", "nuw") if flag in op.flags]
    if not flags:
        return None
    return lambda *numbers: [(overflows(flag == "nsw", *numbers), _lost(flag)) for flag in flags]


def _guarded(t: Any, op: Operator, value: _Function) -> Definition:
    short = op.name.partition(".")[2]
    if short.startswith("sh"):
        return Definition(value, partial(_shift_poison, t, op))
    if "div" in short or "rem" in short:
        is_signed = short.endswith(("si", "s"))

        def has_rest(_: Any, a: Any, b: Any) -> Iterator[_Reasoned]:
            rest = (t.srem if is_signed else t.urem)(a, b)
            yield t.no(t.is_zero(rest)), "it leaves a remainder, which exact rules out"

        faults = partial(_division_faults, t, is_signed)
        return Definition(value, has_rest if "exact" in op.flags else None, faults)
    if short == "ipowi":
        return Definition(value, undefined=partial(_power_faults, t))
    return Definition(value, _wraps(op, lambda sign, _, a, b: t.overflows(short[:3], sign, a, b)))


def _resize(old: Any, new: Any, op: Operator) -> Definition:
    return Definition(
        partial(old.resize, not op.name.endswith(("ui", "castu")), new),
        _wraps(op, lambda sign, result, a: old.no(old.eq(new.resize(sign, old, result), a))),
    )


def _convert(old: Any, new: Any, op: Operator) -> Definition:
    short = op.name.partition(".")[2]
    if short in ("extf", "truncf"):
        return Definition(partial(new.from_float, op.variant or ROUNDING_MODES[0]))
    if short in ("sitofp", "uitofp"):
        return Definition(partial(new.from_integer, short == "sitofp", old))
    if short in ("fptosi", "fptoui"):
        target = short == "fptosi", new
        return Definition(
            partial(old.to_integer, *target),
            lambda _, a: [(old.no(old.fits(*target, a)), "the number does not fit the type")],
        )
    # Which NaN an operation gives is not fixed, so neither are its bits.
    hides_bits = op.is_loose and is_float(op.operands[0])
    return Definition(
        lambda a: new.from_bits(old.to_bits(a)),
        (lambda _, a: [(old.hides_bits(a), "the bits of a NaN are not fixed")])
        if hides_bits
        else None,
    )


def define(algebra: Algebra, op: Operator) -> Definition:
    """Fastmath flags, poison operands and `arith.select` are left to `evaluate`."""
    name, t = op.name, algebra(op.operands[0])
    if name in _RESIZES or name in _CONVERSIONS:
        return (_resize if name in _RESIZES else _convert)(t, algebra(op.result), op)
    if name in ("arith.cmpi", "index.cmp", "arith.cmpf"):
        compare = _compare_floats if name == "arith.cmpf" else _compare_integers
        return Definition(partial(compare, t, op.variant))
    if name == "math.sincos":
        name = ("math.sin", "math.cos")[op.position]
    how = _EXTENDED[name][op.position] if name in _EXTENDED else _VALUES.get(name)
    if how is None:
        raise unsupported(f"{name} on {op.operands[0]}")
    value = getattr(t, how) if isinstance(how, str) else partial(how, t)
    return Definition(value) if is_float(op.operands[0]) else _guarded(t, op, value)


def evaluate(
    algebra: Algebra, op: Operator, operands: Sequence[Number], known: Definition | None = None
) -> Outcome:
    t = algebra(op.result)
    if op.name == "arith.select":
        flag, yes, no = operands
        takes_no = algebra("i1").is_zero(flag.value)
        value, is_poison, is_open = map(partial(t.ite, takes_no), no, yes)
        return Outcome(Number(value, t.any(flag.is_poison, is_poison), is_open))
    definition, values = known or define(algebra, op), [each.value for each in operands]
    result = definition.value(*values)
    poison = list(definition.poison(result, *values)) if definition.poison else []
    is_poison = t.any(*[each.is_poison for each in operands], *[each for each, _ in poison])
    number = Number(result, is_poison)
    if op.fastmath or any(each.is_open is not False for each in operands):
        number = _loosened(algebra, op, definition, operands, number)
    return Outcome(
        number, list(definition.undefined(*operands)) if definition.undefined else (), poison
    )


def evaluate_under(
    algebra: Algebra, op: Operator, operands: Sequence[Number], flags: Mapping[str, Any]
) -> Outcome:
    """Each of these further flags holds under a condition. None is `INEXACT` or "fast"."""
    t, plain = algebra(op.result), evaluate(algebra, op, operands)
    value, is_poison, is_open = plain.result
    for flag, holds in flags.items():
        if holds is not False:
            flagged = evaluate(algebra, op._replace(flags=op.flags | {flag}), operands).result
            is_poison = t.any(is_poison, t.all(holds, flagged.is_poison))
            is_open = t.any(is_open, t.all(holds, flagged.is_open))
    return Outcome(Number(value, is_poison, is_open), plain.undefined)


def _loosened(
    algebra: Algebra, op: Operator, definition: Definition, operands: Sequence[Number], got: Number
) -> Number:
    """Apply the fastmath flags. What the sign of an open zero decides is poison, or such a zero."""
    t, flags, gives_float = algebra(op.result), op.fastmath, is_float(op.result)
    typed = list(zip(map(algebra, op.operands), operands, strict=True))
    floats = [(u, each.value) for u, each in (*typed, (t, got)) if is_float(u.element)]
    poison = [got.is_poison]
    poison += [u.is_nan(value) for u, value in floats if "nnan" in flags]
    poison += [u.is_infinite(value) for u, value in floats if "ninf" in flags]
    is_zero = t.is_zero(got.value) if gives_float else False
    opens = [is_zero] if "nsz" in flags else []
    choices = []
    for u, each in typed:
        is_open = each.is_open
        if "nsz" in flags and is_float(u.element):
            is_open = u.is_zero(each.value) if op.name in _SIGN_MATTERS else False
        flipped = [] if is_open is False else [u.ite(is_open, u.neg(each.value), each.value)]
        choices.append([each.value, *flipped])
    for values in list(product(*choices))[1:]:
        other = definition.value(*values)
        differs = t.no(t.same(other, got.value))
        opens.append(t.all(differs, is_zero))
        poison.append(t.all(differs, t.no(t.all(is_zero, t.is_zero(other)))))
    if not (gives_float and flags & INEXACT):
        return Number(got.value, t.any(*poison), t.any(*opens))
    loose = t.approximate(op, [value for _, value in floats])
    is_open = t.any(loose.is_open, t.all(t.any(*opens), t.is_zero(loose.value)))
    return Number(loose.value, t.any(*poison, loose.is_poison), is_open)


def refines(algebra: Algebra, of: str, new: Number, old: Number) -> Any:
    """Poison may become anything, a NaN any NaN, and a zero whose sign is open either zero."""
    t = algebra(of)
    is_alike = t.all(t.same(new.value, old.value), t.no(new.is_open))
    is_kept = t.any(is_alike, t.all(old.is_open, t.is_zero(new.value)))
    return t.any(old.is_poison, t.all(t.no(new.is_poison), is_kept))


def conversion(old: str, new: str, is_signed: bool) -> Operator:
    """Return the operation that makes a number of one type a number of another."""
    if is_float(old) and is_float(new):
        name = "extf" if width_of(old) < width_of(new) else "truncf"
    else:
        sign = "si" if is_signed else "ui"
        name = f"fpto{sign}" if is_float(old) else f"{sign}tofp" if is_float(new) else f"ext{sign}"
    return Operator(f"arith.{name}", (old,), new)
