"""egglog's primitives on z3's terms. Where one fails, the rule does not match."""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import z3

from eggcrate._soundness.proofs.unfolding import Term, is_variable
from eggcrate.oracle.symbolic.algebra import Symbolic

COMPARISONS = ("=", "!=", "<", ">", "<=", ">=")
_ARITHMETIC = {"+": "add", "-": "sub", "*": "mul"}
_BITWISE = {"&": "and_", "|": "or_", "^": "xor"}
_LOGIC: dict[str, Callable[..., Any]] = {"and": z3.And, "or": z3.Or, "xor": z3.Xor}
_LOGIC |= {"=>": z3.Implies, "not": z3.Not}


class Unknown(Exception):
    """A variable has no value, or a primitive no meaning."""


class Primitives:
    def __init__(self, algebra: Symbolic, values: Mapping[Term, Any], exact_bits: int = 0) -> None:
        """With `exact_bits`, integers have so many bits, and a shift that loses one fails."""
        self._algebra, self._values, self._is_exact = algebra, values, bool(exact_bits)
        self._integers, self._floats = algebra(f"i{exact_bits or 64}"), algebra("f64")
        # Under these conditions, all that was evaluated succeeds.
        self.successes: list[Any] = []

    def value(self, term: Term) -> Any:
        if isinstance(term, tuple) and term not in self._values:
            arguments = [*map(self.value, term[1:])]
            result = self._apply(term[0].removeprefix("bool-"), arguments)
            is_known = all(map(_is_literal, arguments)) and not isinstance(result, bool)
            return z3.simplify(result) if is_known else self._algebra.truth(result)
        if is_variable(term) and term not in self._values:
            raise Unknown
        found = self._values.get(term, term) if isinstance(term, str | tuple) else term
        if isinstance(found, bool):
            return self._algebra.truth(found)
        if isinstance(found, int) and found.bit_length() > self._integers.width - self._is_exact:
            raise Unknown
        if isinstance(found, int | float):
            return (self._integers if isinstance(found, int) else self._floats).constant(found)
        return found

    def _apply(self, name: str, arguments: list[Any]) -> Any:
        if not arguments or (name in COMPARISONS and len(arguments) != 2):
            raise Unknown
        first = arguments[0]
        if name in _LOGIC and all(map(z3.is_bool, arguments)):
            return _LOGIC[name](*arguments)
        if name in ("=", "!=") and all(isinstance(each, str) for each in arguments):
            return self._algebra.truth((first == arguments[1]) == (name == "="))
        if not all(z3.is_expr(each) and each.sort() == first.sort() for each in arguments):
            raise Unknown
        if z3.is_bool(first) and name in ("=", "!="):
            return first == arguments[1] if name == "=" else first != arguments[1]
        if z3.is_bool(first):
            raise Unknown
        if name in COMPARISONS:
            return self.compare(name, *arguments)
        if len(arguments) == 1:
            return (self._of_integer if z3.is_bv(first) else self._of_float)(name, first)
        return reduce(lambda a, b: self._binary(name, a, b), arguments)

    def compare(self, name: str, a: Any, b: Any) -> Any:
        """Among floats, NaN equals itself and is the greatest. The two zeros are equal."""
        t = self._integers if z3.is_bv(a) else self._floats
        if name in (">", "<="):
            a, b = b, a
        if name in ("=", "!="):
            holds = t.eq(a, b) if z3.is_bv(a) else t.any(t.eq(a, b), t.all(*map(t.is_nan, (a, b))))
        elif z3.is_bv(a):
            holds = t.slt(a, b)
        else:
            holds = t.any(t.lt(a, b), t.all(t.no(t.is_nan(a)), t.is_nan(b)))
        return t.no(holds) if name in ("!=", "<=", ">=") else holds

    def _binary(self, name: str, a: Any, b: Any) -> Any:
        t = self._integers if z3.is_bv(a) else self._floats
        if name in ("min", "max"):
            return t.ite(self.compare("<" if name == "min" else ">", a, b), a, b)
        if name in ("/", "%"):
            self.successes.append(t.no(t.is_zero(b)))
        if t is self._floats:
            if name not in (*_ARITHMETIC, "/"):
                raise Unknown
            return getattr(t, _ARITHMETIC.get(name, "div"))(a, b)
        if name in _ARITHMETIC:
            self.successes.append(t.no(t.overflows(_ARITHMETIC[name], True, a, b)))
        elif name in ("/", "%"):
            self.successes.append(z3.Or(a != 1 << t.width - 1, b != -1))
        elif name in ("<<", ">>"):
            self.successes.append(z3.And(b >= 0, b < t.width))
            self.successes += [a << b >> b == a] * (self._is_exact and name == "<<")
        known = _ARITHMETIC | _BITWISE | {"/": "sdiv", "%": "srem", "<<": "shl", ">>": "ashr"}
        if name not in known:
            raise Unknown
        return getattr(t, known[name])(a, b)

    def _of_integer(self, name: str, a: Any) -> Any:
        t = self._integers
        if name in ("abs", "neg"):
            self.successes.append(a != 1 << t.width - 1)
            return z3.If(a < 0, -a, a) if name == "abs" else -a
        if name == "log2":
            self.successes.append(a > 0)
            return t.width - 1 - t.leading_zeros(a)
        if name not in ("not-i64", "to-f64"):
            raise Unknown
        return ~a if name == "not-i64" else self._floats.from_integer(True, t, a)

    def _of_float(self, name: str, a: Any) -> Any:
        t, integers = self._floats, self._integers
        if name in ("abs", "neg", "is-nan", "is-negative"):
            return getattr(t, name.replace("-", "_"))(a)
        if name == "is-finite":
            return t.no(t.any(t.is_nan(a), t.is_infinite(a)))
        if name != "to-i64" or self._is_exact:
            raise Unknown
        nearest = t.ite(t.is_negative(a), *map(integers.constant, (-(2**63), 2**63 - 1)))
        beyond = t.ite(t.is_nan(a), integers.constant(0), nearest)
        return t.ite(t.fits(True, integers, a), t.to_integer(True, integers, a), beyond)


def _is_literal(value: Any) -> bool:
    return bool(z3.is_bv_value(value) or z3.is_fp_value(value) or z3.is_rational_value(value))
