"""Floats as real numbers, for the rewrites whose flags let the bits change."""

import operator
from fractions import Fraction
from typing import Any

import z3

from eggcrate.oracle.numbers import convert, is_float
from eggcrate.oracle.scalars.definitions import Number
from eggcrate.oracle.symbolic.algebra import Floats, Symbolic

_LARGEST_EXPONENT = 64


class _Reals(Floats):
    """What it does not override raises z3's error about sorts."""

    algebra: "OverReals"

    def __init__(self, algebra: Any, element: str) -> None:
        super().__init__(algebra, element)
        self.sort = z3.RealSort(self.context)
        vars(self).update(
            add=operator.add,
            sub=operator.sub,
            mul=operator.mul,
            neg=operator.neg,
            eq=operator.eq,
            lt=operator.lt,
            abs=lambda a: z3.If(a < 0, -a, a),
            fma=lambda a, b, c: a * b + c,
            from_float=lambda _, a: a,
            is_zero=lambda a: a == 0,
            is_negative=lambda a: a < 0,
            is_normal=lambda _: True,
            is_nan=lambda _: False,
            is_infinite=lambda _: False,
        )

    def constant(self, number: float) -> Any:
        # A NaN is only named for a branch that is not taken.
        return z3.RealVal(str(Fraction(number if number == number else 0)), self.context)

    def div(self, a: Any, b: Any) -> Any:
        self.algebra.faults.append(b == 0)
        return a / b

    def sqrt(self, a: Any) -> Any:
        root = self.unknown("sqrt", a)
        self.algebra.axioms.append(z3.Implies(a >= 0, z3.And(root >= 0, root * root == a)))
        self.algebra.faults.append(a < 0)
        return root

    def library(self, name: str, *operands: Any) -> Any:
        base, exponent = operands[0], z3.simplify(operands[-1])
        if name == "rsqrt":
            return self.div(self.constant(1), self.sqrt(base))
        power = (
            exponent.as_fraction() if name == "powf" and z3.is_rational_value(exponent) else None
        )
        if power is None or power.denominator > 2 or abs(power) > _LARGEST_EXPONENT:
            return self.unknown(name, *operands)
        factor = self.sqrt(base) if power.denominator == 2 else base
        product = z3.Product([self.constant(1), *[factor] * abs(power.numerator)])
        return self.div(self.constant(1), product) if power < 0 else product


class OverReals(Symbolic):
    floats = _Reals

    def __init__(self, context: Any) -> None:
        super().__init__(context)
        self.axioms: list[Any] = []
        self.faults: list[Any] = []

    def take_faults(self) -> list[Any]:
        """Return when what was computed since the last call is no real number."""
        faults, self.faults = self.faults, []
        return faults

    def read(self, model: Any, number: Number, of: str) -> Any:
        if not is_float(of):
            return super().read(model, number, of)
        value = model.eval(number.value, True)
        exact = value.approx() if z3.is_algebraic_value(value) else value
        return convert(float(exact.as_fraction()), of)
