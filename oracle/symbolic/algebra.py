"""The primitives of `scalars.concrete` on z3's terms. A truth is a term or a Python `bool`."""

import math
import operator
from collections.abc import Sequence
from functools import partial, reduce
from typing import Any

import z3

from eggcrate.oracle import numbers
from eggcrate.oracle.numbers import ROUNDING_MODES, EitherZero, is_float, width_of
from eggcrate.oracle.scalars.definitions import INEXACT, Number, Operator
from eggcrate.oracle.scalars.functions import as_number
from eggcrate.oracle.values import POISON, unsupported

_MODES = dict(zip(ROUNDING_MODES, (z3.RNE, z3.RTN, z3.RTP, z3.RTZ, z3.RNA), strict=True))
# Above this width, a power with an unknown exponent is an uninterpreted function.
_WIDEST_POWER = 8


class _Terms:
    sort: Any

    def __init__(self, algebra: "Symbolic", element: str) -> None:
        self.algebra, self.context = algebra, algebra.context
        self.element, self.width = element, width_of(element)

    def ite(self, condition: Any, yes: Any, no: Any) -> Any:
        if isinstance(condition, bool) or yes is no:
            return no if condition is False else yes
        return z3.If(condition, yes, no, self.context)

    def _join(self, join: Any, decisive: bool, conditions: Sequence[Any]) -> Any:
        if any(each is decisive for each in conditions):
            return decisive
        terms = [each for each in conditions if not isinstance(each, bool)]
        return join(terms) if terms[1:] else terms[0] if terms else not decisive

    def any(self, *conditions: Any) -> Any:
        return self._join(z3.Or, True, conditions)

    def all(self, *conditions: Any) -> Any:
        return self._join(z3.And, False, conditions)

    def no(self, condition: Any) -> Any:
        return not condition if isinstance(condition, bool) else z3.Not(condition)

    def bit(self, condition: Any) -> Any:
        return self.ite(condition, *(z3.BitVecVal(each, 1, self.context) for each in (1, 0)))

    def same(self, a: Any, b: Any) -> Any:
        return a.eq(b) or z3.ExprRef.__eq__(a, b)

    def unknown(self, name: str, *operands: Any) -> Any:
        self.algebra.has_unknowns = True
        return z3.Function(name, *(each.sort() for each in operands), self.sort)(*operands)


class BitVectors(_Terms):
    def __init__(self, algebra: "Symbolic", element: str) -> None:
        super().__init__(algebra, element)
        self.sort = z3.BitVecSort(self.width, self.context)
        self.add, self.sub, self.mul = operator.add, operator.sub, operator.mul
        self.and_, self.or_, self.xor = operator.and_, operator.or_, operator.xor
        self.shl, self.ashr, self.lshr = operator.lshift, operator.rshift, z3.LShR
        self.sdiv, self.udiv, self.srem, self.urem = operator.truediv, z3.UDiv, z3.SRem, z3.URem
        self.eq, self.slt, self.ult = self.same, operator.lt, z3.ULT
        self.from_bits = self.to_bits = operator.pos

    def constant(self, number: int) -> Any:
        return z3.BitVecVal(number % (1 << self.width), self.sort)

    def is_zero(self, a: Any) -> Any:
        return a == 0

    def is_negative(self, a: Any) -> Any:
        return a < 0

    def _extended(self, is_signed: bool, bits: int, a: Any) -> Any:
        return (z3.SignExt if is_signed else z3.ZeroExt)(bits, a)

    def resize(self, is_signed: bool, to: "BitVectors", a: Any) -> Any:
        if to.width < self.width:
            return z3.Extract(to.width - 1, 0, a)
        return self._extended(is_signed, to.width - self.width, a)

    def high_product(self, is_signed: bool, a: Any, b: Any) -> Any:
        a, b = (self._extended(is_signed, self.width, each) for each in (a, b))
        return z3.Extract(2 * self.width - 1, self.width, a * b)

    def overflows(self, name: str, is_signed: bool, a: Any, b: Any) -> Any:
        bits, apply = self.width if name == "mul" else 1, getattr(operator, name)
        exact = apply(*(self._extended(is_signed, bits, each) for each in (a, b)))
        return exact != self._extended(is_signed, bits, apply(a, b))

    def _is_set(self, a: Any) -> list[Any]:
        return [z3.Extract(n, n, a) == 1 for n in range(self.width)]

    def power(self, a: Any, b: Any) -> Any:
        if self.width > _WIDEST_POWER and not z3.is_bv_value(z3.simplify(b)):
            return self.unknown("power", a, b)
        result = self.constant(1)
        for is_set in self._is_set(b):
            result, a = z3.If(is_set, result * a, result), a * a
        return result

    def count_ones(self, a: Any) -> Any:
        bits = (z3.ZeroExt(self.width - 1, z3.Extract(n, n, a)) for n in range(self.width))
        return reduce(operator.add, bits)

    def _first(self, bits: Sequence[Any]) -> Any:
        result = self.constant(self.width)
        for position in reversed(range(self.width)):
            result = z3.If(bits[position], self.constant(position), result)
        return result

    def leading_zeros(self, a: Any) -> Any:
        return self._first(self._is_set(a)[::-1])

    def trailing_zeros(self, a: Any) -> Any:
        return self._first(self._is_set(a))


def _ordered(a: Any, b: Any) -> list[Any]:
    """z3 does not know that floats commute, and would have to find out bit by bit."""
    return sorted((a, b), key=lambda each: each.get_id())


class Floats(_Terms):
    def __init__(self, algebra: "Symbolic", element: str) -> None:
        super().__init__(algebra, element)
        exponent_bits, fraction_bits = numbers.FLOATS[element]
        self.sort = z3.FPSort(exponent_bits, fraction_bits + 1, self.context)
        self._nearest = z3.RNE(self.context)
        # For a term, its bits if it is a NaN. Holding the term keeps its id its own.
        self._bits: dict[int, tuple[Any, Any]] = {}
        self.is_nan, self.is_infinite, self.is_zero, self.is_normal, self.is_negative = (
            partial(each, ctx=self.context)
            for each in (z3.fpIsNaN, z3.fpIsInf, z3.fpIsZero, z3.fpIsNormal, z3.fpIsNegative)
        )
        self.eq, self.lt, self.neg, self.abs = (
            partial(each, ctx=self.context) for each in (z3.fpEQ, z3.fpLT, z3.fpNeg, z3.fpAbs)
        )

    def constant(self, number: float) -> Any:
        bits = numbers.to_bits(numbers.convert(number, self.element), self.element)
        return z3.simplify(self.from_bits(z3.BitVecVal(bits, self.width, self.context)))

    def from_bits(self, bits: Any) -> Any:
        result = z3.fpBVToFP(bits, self.sort, self.context)
        self._bits.setdefault(result.get_id(), (result, bits))
        return result

    def to_bits(self, a: Any) -> Any:
        """z3 has one NaN, without bits. Here each term that is a NaN has those of some NaN."""
        if a.get_id() not in self._bits:
            some = z3.FreshConst(z3.BitVecSort(self.width, self.context))
            usual = z3.BitVecVal(numbers.to_bits(math.nan, self.element), some.sort())
            nan = z3.If(self.is_nan(self.from_bits(some)), some, usual)
            self._bits[a.get_id()] = a, z3.If(self.is_nan(a), nan, z3.fpToIEEEBV(a, self.context))
        return self._bits[a.get_id()][1]

    def hides_bits(self, a: Any) -> bool:
        return False

    def _rounded(self, function: Any, *operands: Any) -> Any:
        return function(self._nearest, *operands, self.context)

    def add(self, a: Any, b: Any) -> Any:
        return self._rounded(z3.fpAdd, *_ordered(a, b))

    def sub(self, a: Any, b: Any) -> Any:
        return self.add(a, z3.simplify(self.neg(b)) if z3.is_fp_value(b) else self.neg(b))

    def mul(self, a: Any, b: Any) -> Any:
        return self._rounded(z3.fpMul, *_ordered(a, b))

    def div(self, a: Any, b: Any) -> Any:
        return self._rounded(z3.fpDiv, a, b)

    def sqrt(self, a: Any) -> Any:
        return self._rounded(z3.fpSqrt, a)

    def fma(self, a: Any, b: Any, c: Any) -> Any:
        return self._rounded(z3.fpFMA, *_ordered(a, b), c)

    def whole(self, mode: str, a: Any) -> Any:
        return z3.fpRoundToIntegral(_MODES[mode](self.context), a, self.context)

    def copysign(self, a: Any, b: Any) -> Any:
        is_negative = z3.If(self.is_nan(b), self.to_bits(b) < 0, self.is_negative(b))
        return z3.If(is_negative, self.neg(self.abs(a)), self.abs(a))

    def library(self, name: str, *operands: Any) -> Any:
        return self.unknown(name, *operands)

    def approximate(self, op: Operator, seen: Sequence[Any]) -> Number:
        if self.algebra.is_as_written:
            return Number(seen[-1])
        return Number(self.unknown(" ".join([op.name, *sorted(op.fastmath & INEXACT)]), seen[-1]))

    def from_float(self, mode: str, a: Any) -> Any:
        return z3.fpFPToFP(_MODES[mode](self.context), a, self.sort, self.context)

    def from_integer(self, is_signed: bool, of: BitVectors, a: Any) -> Any:
        return self._rounded(z3.fpSignedToFP if is_signed else z3.fpUnsignedToFP, a, self.sort)

    def fits(self, is_signed: bool, to: BitVectors, a: Any) -> Any:
        # A bound that the type does not hold is an infinity, which fits nowhere.
        bound = numbers.round_to(1 << to.width - is_signed, self.element)
        whole, least = self.whole("toward_zero", a), self.constant(-bound if is_signed else 0.0)
        return z3.And(
            z3.Not(self.is_infinite(a)),
            z3.fpLEQ(least, whole, self.context),
            self.lt(whole, self.constant(bound)),
        )

    def to_integer(self, is_signed: bool, to: BitVectors, a: Any) -> Any:
        convert = z3.fpToSBV if is_signed else z3.fpToUBV
        return convert(z3.RTZ(self.context), a, to.sort, self.context)


class Symbolic:
    """The algebra of z3's terms. Each has a context of its own, so no query affects another."""

    floats = Floats

    def __init__(self, context: Any = None) -> None:
        self.context = context or z3.Context()
        # Whether to compute as written what `reassoc`, `arcp`, `contract` and `afn` leave open.
        # That is one of the allowed results, so it may be assumed of the program that is refined.
        self.is_as_written = False
        # Whether a term holds an uninterpreted function, so that a model may be no counterexample.
        self.has_unknowns = False
        self._types: dict[str, _Terms] = {}

    def __call__(self, element: str) -> Any:
        if element not in self._types:
            if not width_of(element):
                raise unsupported(f"numbers of the type {element}")
            self._types[element] = (self.floats if is_float(element) else BitVectors)(self, element)
        return self._types[element]

    def variable(self, name: str, of: str, may_be_poison: bool = True) -> Number:
        is_poison = may_be_poison and z3.Bool(f"{name} is poison", self.context)
        return Number(z3.Const(name, self(of).sort), is_poison)

    def constant(self, element: Any, of: str) -> Number:
        """Take a number of the interpreter, or poison."""
        number = as_number(element, of)
        return number._replace(value=self(of).constant(number.value))

    def truth(self, condition: Any) -> Any:
        return z3.BoolVal(condition, self.context) if isinstance(condition, bool) else condition

    def read(self, model: Any, number: Number, of: str) -> Any:
        """Return a number of the interpreter, or poison."""
        value, is_poison, is_open = (model.eval(self.truth(each), True) for each in number)
        if z3.is_true(is_poison) or z3.is_true(is_open):
            return POISON if z3.is_true(is_poison) else EitherZero()
        if is_float(of) and value.isNaN():
            return math.nan
        bits = z3.simplify(z3.fpToIEEEBV(value, self.context)) if is_float(of) else value
        return numbers.from_bits(bits.as_long(), of)
