"""Translates bit vectors into integers, in which z3 can reason about wide products and quotients.

An operation without a translation gives any number. So only "unsatisfiable" carries over.
"""

from typing import Any, NamedTuple

import z3

_ORDERS = {
    **dict.fromkeys((z3.Z3_OP_SLT, z3.Z3_OP_ULT), "__lt__"),
    **dict.fromkeys((z3.Z3_OP_SLEQ, z3.Z3_OP_ULEQ), "__le__"),
    **dict.fromkeys((z3.Z3_OP_SGT, z3.Z3_OP_UGT), "__gt__"),
    **dict.fromkeys((z3.Z3_OP_SGEQ, z3.Z3_OP_UGEQ), "__ge__"),
    z3.Z3_OP_EQ: "__eq__",
    z3.Z3_OP_DISTINCT: "__ne__",
}
_SIGNED = {z3.Z3_OP_SLT, z3.Z3_OP_SLEQ, z3.Z3_OP_SGT, z3.Z3_OP_SGEQ, z3.Z3_OP_SIGN_EXT}
_SIGNED |= {z3.Z3_OP_BSDIV, z3.Z3_OP_BSREM, z3.Z3_OP_BASHR, z3.Z3_OP_BXOR}
_EITHER = {z3.Z3_OP_EQ, z3.Z3_OP_DISTINCT, z3.Z3_OP_UNINTERPRETED, z3.Z3_OP_EXTRACT, z3.Z3_OP_BAND}
_EITHER |= {z3.Z3_OP_BADD, z3.Z3_OP_BSUB, z3.Z3_OP_BMUL, z3.Z3_OP_BNEG}
_QUOTIENTS, _RESTS = (z3.Z3_OP_BSDIV, z3.Z3_OP_BUDIV), (z3.Z3_OP_BSREM, z3.Z3_OP_BUREM)


class _Bounded(NamedTuple):
    """A number within bounds. It has the bits of a vector, and perhaps others above them."""

    term: Any
    least: int
    most: int


def _is_bitwise(term: Any) -> bool:
    kinds = (z3.Z3_OP_BAND, z3.Z3_OP_BOR)
    return all(
        z3.is_const(t) or (t.decl().kind() in kinds and _is_bitwise(t)) for t in term.children()
    )


class AsIntegers:
    def __init__(self, context: Any, is_signed: bool) -> None:
        """`is_signed` tells how to read a vector where that does not matter."""
        self._context = context
        self._signed = _SIGNED | (_EITHER if is_signed else set())
        self._known: dict[int, Any] = {}
        self.axioms: list[Any] = []

    def truth(self, term: Any) -> Any:
        if term.get_id() not in self._known:
            kind, parts = term.decl().kind(), term.children()
            if all(map(z3.is_bool, parts)):
                found = term.decl()(*map(self.truth, parts)) if parts else term
            elif kind in _ORDERS and len(parts) == 2 and z3.is_bv(parts[0]):
                a, b = (self._read(each, kind in self._signed).term for each in parts)
                found = getattr(a, _ORDERS[kind])(b)
                if any(z3.is_app_of(each, z3.Z3_OP_BAND) for each in parts) and _is_bitwise(term):
                    self.axioms.append(found == term)  # So two tests of one flag agree.
            else:
                found = z3.FreshBool("any", self._context)
            self._known[term.get_id()] = found
        return self._known[term.get_id()]

    def _any(self, least: int, most: int) -> _Bounded:
        term = z3.FreshInt("any", self._context)
        self.axioms += [term >= least, term <= most]
        return _Bounded(term, least, most)

    def _read(self, vector: Any, is_signed: bool) -> _Bounded:
        number, size = self._number(vector), 1 << vector.size()
        least = -(size // 2) * is_signed
        term, below, above = number.term, least - number.least, number.most - (least + size - 1)
        if below <= 0 and above <= 0:
            return number
        if max(below, above) > size:
            term = (term - least) % size + least
        else:
            term = z3.If(term < least, term + size, z3.If(term >= least + size, term - size, term))
        return _Bounded(term, least, least + size - 1)

    def _number(self, vector: Any) -> _Bounded:
        if vector.get_id() not in self._known:
            self._known[vector.get_id()] = self._translated(vector)
        found: _Bounded = self._known[vector.get_id()]
        return found

    def _translated(self, vector: Any) -> _Bounded:
        kind, parts, half = vector.decl().kind(), vector.children(), 1 << vector.size() - 1
        if z3.is_bv_value(folded := z3.simplify(vector)):
            known = folded.as_signed_long()
            return _Bounded(z3.IntVal(known, self._context), known, known)
        if kind == z3.Z3_OP_ITE:
            a, b = map(self._number, parts[1:])
            chosen = z3.If(self.truth(parts[0]), a.term, b.term)
            return _Bounded(chosen, min(a.least, b.least), max(a.most, b.most))
        if not parts or not all(map(z3.is_bv, parts)) or parts[2:]:
            least = -half if kind in self._signed else 0
            return self._any(least, least + 2 * half - 1)
        a, b = (self._read(each, kind in self._signed) for each in (parts[0], parts[-1]))
        if kind in (z3.Z3_OP_BASHR, z3.Z3_OP_BLSHR) and 0 <= b.least == b.most < vector.size():
            unit = 1 << b.most
            return _Bounded(a.term / unit, a.least // unit, a.most // unit)
        is_low_part = kind == z3.Z3_OP_EXTRACT and vector.params()[1] == 0
        if kind in (z3.Z3_OP_SIGN_EXT, z3.Z3_OP_ZERO_EXT) or is_low_part:
            return a
        if kind == z3.Z3_OP_BNEG:
            return _Bounded(-a.term, -a.most, -a.least)
        if kind in (z3.Z3_OP_BADD, z3.Z3_OP_BSUB, z3.Z3_OP_BMUL):
            name = {z3.Z3_OP_BADD: "__add__", z3.Z3_OP_BSUB: "__sub__"}.get(kind, "__mul__")
            corners = [getattr(x, name)(y) for x in a[1:] for y in b[1:]]
            return _Bounded(getattr(a.term, name)(b.term), min(corners), max(corners))
        if kind in (*_QUOTIENTS, *_RESTS):
            return self._divided(a, b, kind in _QUOTIENTS, half)
        if kind == z3.Z3_OP_BAND and b.least == b.most >= 0 and not b.most & b.most + 1:
            return _Bounded(a.term % (b.most + 1), 0, b.most)
        number = self._any(-half, half - 1)
        if kind == z3.Z3_OP_BXOR:
            self.axioms.append((number.term < 0) == z3.Xor(a.term < 0, b.term < 0))
        return number

    def _divided(self, a: _Bounded, b: _Bounded, is_quotient: bool, half: int) -> _Bounded:
        """A quotient rounds towards 0. Equal operands give equal results, which is often enough."""
        sort, size = z3.IntSort(self._context), max(-a.least, a.most)
        quotient, rest = (z3.Function(n, sort, sort, sort)(a.term, b.term) for n in ("div", "rem"))
        laws = z3.And(
            a.term == quotient * b.term + rest,
            z3.Abs(rest) < z3.Abs(b.term),
            z3.Abs(quotient) <= z3.Abs(a.term),
            z3.If(a.term < 0, z3.And(rest <= 0, rest >= a.term), z3.And(rest >= 0, rest <= a.term)),
            z3.If((a.term < 0) == (b.term < 0), quotient >= 0, quotient <= 0),
        )
        self.axioms.append(z3.Implies(b.term != 0, laws))
        by_zero = self._any(-half, half - 1)
        result = z3.If(b.term == 0, by_zero.term, quotient if is_quotient else rest)
        return _Bounded(result, -max(size, half), max(size, half))
