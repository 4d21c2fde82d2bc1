"""One instance of a rewrite as z3's terms: its conditions, and the value of each expression."""

import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from operator import and_, or_
from typing import Any

import z3

from eggcrate._soundness.proofs.instances import (
    NUMBERS,
    POISON,
    VARIANTS,
    Instance,
    operands_of,
    own_signatures,
    type_of,
)
from eggcrate._soundness.proofs.primitives import COMPARISONS, Primitives, Unknown
from eggcrate._soundness.proofs.reals import OverReals
from eggcrate._soundness.proofs.results import is_branch, position_of
from eggcrate._soundness.proofs.unfolding import (
    Case,
    Row,
    Term,
    Unprovable,
    is_expression,
    is_variable,
)
from eggcrate.backend.engine.language.claims import Call, Claim, Expression, Variable
from eggcrate.frontend.ir.flags import BITS
from eggcrate.oracle.numbers import ROUNDING_MODES, convert, is_float, signed, width_of
from eggcrate.oracle.scalars.definitions import (
    FASTMATH,
    INEXACT,
    Number,
    Operator,
    evaluate_under,
    refines,
)
from eggcrate.oracle.signatures import is_valid, possible_flags, result_count
from eggcrate.oracle.symbolic.algebra import Symbolic

_WORDS = {word: bit for word, bit in BITS.items() if word != "fast"}
_INEXACT = sum(BITS[word] for word in INEXACT)
_NEVER_ROUND = ("arith.negf", "arith.extf", "math.absf")


class NoMatch(Exception):
    """With these types and predicates, the conditions are false."""


class Encoding:
    def __init__(self, algebra: Symbolic, case: Case, instance: Instance) -> None:
        self.algebra, self.case, self.instance = algebra, case, instance
        self._logic = algebra("i1")
        self.values: dict[Term, Any] = dict(instance)
        self.conditions: list[Any] = []
        # The variables for the integer constants that it matches, and for its truth values.
        self.constants: list[Any] = []
        # The rows that tell what an expression is. The first one defines it.
        self.rows: defaultdict[str, list[Row]] = defaultdict(list)
        for row in sorted(case.rows, key=lambda row: not is_expression(row)):
            if is_expression(row) or row.table.name in ("becomes", "constant"):
                self.rows[row.cells[-is_expression(row)]].append(row)
        self.numbers: dict[str, Number] = {}
        self._matched: dict[Row, Number] = {}
        self._undefined: dict[str, Any] = {}
        self._invalid: list[Any] = []
        self._open: set[str] = set()
        self._primitives = Primitives(algebra, self.values)
        self._bind_flags()
        self._bind_numbers()
        self._assume_facts()
        if z3.is_false(z3.simplify(self.all(*self.conditions))):
            raise NoMatch
        for expression in (*case.replacement[:2], *self.rows):
            self.number(expression)
        for claim, row in case.claimed:
            self._assume_claim(claim, row)

    def all(self, *conditions: Any) -> Any:
        return self.algebra.truth(self._logic.all(*conditions))

    def type(self, expression: str) -> str:
        return str(self.instance[type_of(expression)])

    def operation(self, expression: str) -> Row | None:
        rows = self.rows.get(expression)
        return rows[0] if rows and rows[0].table.operation else None

    def cone(self, expression: str) -> list[str]:
        """Return the expression and its parts, each after its operands."""
        operands = operands_of(row) if (row := self.operation(expression)) else ()
        return [*dict.fromkeys((*(e for each in operands for e in self.cone(each)), expression))]

    def is_leaf(self, expression: str) -> bool:
        return not any(map(is_expression, self.rows.get(expression, ())))

    def value(self, cell: Term) -> Any:
        try:
            return self._primitives.value(cell)
        except Unknown:
            raise Unprovable(
                "it computes a number in a way that the solver does not know"
            ) from None

    def flags(self, expression: str) -> Any:
        return self.value(row.cells[1] if (row := self.operation(expression)) else 0)

    def _bind(self, cell: Term, value: Any) -> None:
        if is_variable(cell) and cell not in self.values:
            self.values[cell] = value
        else:
            self.conditions.append(self._primitives.compare("=", self.value(cell), value))

    def _bind_flags(self) -> None:
        masks = defaultdict(list)
        for table, cells, is_made in self.case.rows:
            if table.operation and not is_made:
                masks[cells[1]].append(possible_flags(table.operation.name))
        for cell, possible in masks.items():
            mask = reduce(and_, possible)
            if is_variable(cell):
                self._bind(cell, self._free(cell, "i64") & mask if mask else self.value(0))
            elif cell & ~mask:
                raise NoMatch

    def _free(self, name: str, of: str) -> Any:
        return self.algebra.variable(name, of).value

    def _bind_numbers(self) -> None:
        for row in (each for each in self.case.rows if not each.is_made):
            if row.table.name == "integer-constant":
                self._matched[row] = self._integer(row.cells[1], row.cells[2])
            elif row.table.name == "float-constant":
                self._matched[row] = self._float(row.cells[1], row.cells[2])
            elif row.table.name == "infinity" and is_variable(row.cells[1]):
                self._bind(row.cells[1], sign := self._free(f"{row.cells[2]} sign", "i64"))
                self.conditions.append(z3.Or(sign == 1, sign == -1))
            elif row.table.name == "not-a-number" and is_variable(row.cells[1]):
                self._bind(row.cells[1], self._free(f"{row.cells[2]} payload", "i64"))
            elif row.table.name == "constant":
                self._matched[row] = self._spelled(row.cells[1], row.cells[0])
        attributes = (r for r in self.case.rows if r.table.name == "typed-number" and not r.is_made)
        for table, cells, _ in (*self.case.unknown, *attributes):
            for cell, sort in zip(cells, table.sorts, strict=True):
                if sort.name in ("i64", "f64") and is_variable(cell) and cell not in self.values:
                    self.values[cell] = self._free(cell, sort.name)

    def _integer(self, cell: Term, expression: str) -> Number:
        """`(int n)` matches what a signed i64 holds."""
        t, wide = self.algebra(self.type(expression)), self.algebra("i64")
        if isinstance(known := self.instance.get(cell, cell), int):
            if signed(known, t.width) != known:
                raise NoMatch
            return Number(t.constant(known))
        held = min(t, wide, key=lambda each: each.width)
        self.constants.append(bits := self._free(f"{expression} {cell}", held.element))
        self._bind(cell, held.resize(True, wide, bits))
        return Number(held.resize(True, t, bits))

    def _spelled(self, cell: Term, expression: str) -> Number:
        """The relation `constant` has a signed number, but true is 1."""
        t, wide = self.algebra(self.type(expression)), self.algebra("i64")
        self.constants.append(number := self._free(f"{expression} {cell}", "i64"))
        self._bind(cell, number)
        if t.width < wide.width:  # An i1 may also be spelled -1.
            half = 1 << t.width - 1
            self.conditions += [number >= -half, number < half + (t.width == 1)]
        return Number(wide.resize(True, t, number))

    def _float(self, cell: Term, expression: str) -> Number:
        t = self.algebra(of := self.type(expression))
        if isinstance(cell, float):
            if convert(cell, of) != cell:
                raise NoMatch
            return Number(t.constant(cell or 0.0))
        value = self._free(f"{expression} {cell}", of)
        is_special = t.any(t.is_nan(value), t.is_infinite(value))
        self.conditions.append(
            t.no(t.any(is_special, t.all(t.is_zero(value), t.is_negative(value))))
        )
        self._bind(cell, self._converted(value, of, "f64"))
        return Number(value)

    def _converted(self, value: Any, old: str, new: str) -> Any:
        return value if old == new else self.algebra(new).from_float(ROUNDING_MODES[0], value)

    def _assume_facts(self) -> None:
        """An equation binds its variable. A fact that stays without a meaning is left out."""
        pending, count = [f for f in self.case.facts if f[0] in COMPARISONS and f[2:]], -1
        while len(pending) != count:
            count = len(pending)
            pending = [fact for fact in pending if not self._assume(fact)]

    def _assume(self, fact: Term) -> bool:
        primitives = Primitives(self.algebra, self.values)
        unbound = [n for n in (1, 2) if is_variable(fact[n]) and fact[n] not in self.values]
        try:
            if fact[0] == "=" and unbound:
                self.values[fact[unbound[0]]] = primitives.value(fact[3 - unbound[0]])
            elif z3.is_false(holds := primitives.value(fact)):
                raise NoMatch
            else:
                self.conditions.append(holds)
        except Unknown:
            return False
        self.conditions += primitives.successes
        return True

    def _assume_claim(self, claim: Claim, row: Row) -> None:
        """A claim computes exactly. Where that takes more bits than it has here, it is left out."""
        cells = dict(zip(claim.cells, row.cells, strict=True))
        if len(cells) < len(row.cells) or any(c != str(cells[c]) for c in cells if c[0] != "?"):
            return
        known = {name: cell for name, cell in cells.items() if cell in self.numbers}
        bits = 2 + max((64, *(width_of(self.type(each)) for each in known.values())))
        exact, values = self.algebra(f"i{bits}"), dict[Term, Any]()
        for name, cell in cells.items():
            with suppress(Unknown):
                found = self._primitives.value(cell)
                is_integer = z3.is_bv(found)
                values[name] = (
                    self.algebra("i64").resize(True, exact, found) if is_integer else found
                )
        for name, cell in known.items():
            t, value = self.algebra(of := self.type(cell)), self.numbers[cell].value
            values["width-of", name] = width_of(of)
            if is_float(of):
                values["value-of", name] = self._converted(value, of, "f64")
            else:
                values["value-of", name] = t.resize(True, exact, value)
                values["unsigned-of", name] = t.resize(False, exact, value)
        is_known = [self._logic.no(self.numbers[each].is_poison) for each in known.values()]
        for condition in claim.conditions:
            primitives = Primitives(self.algebra, values, bits)
            with suppress(Unknown):
                holds = primitives.value(_as_term(condition))
                self.conditions.append(
                    z3.Implies(self.all(*is_known, *primitives.successes), holds)
                )

    def number(self, expression: str) -> Number:
        if expression not in self.numbers:
            if expression in self._open:
                raise Unprovable("it matches an expression that is a part of itself")
            self._open.add(expression)
            t, rows = self.algebra(of := self.type(expression)), self.rows.get(expression, [])
            first, *others = [*map(self._meaning, rows)] or [self.algebra.variable(expression, of)]
            self.numbers[expression] = first
            self.constants += [first.value] * (of == "i1" and not rows)
            for row, other in zip(rows[1:], others, strict=True):
                self.conditions.append(t.any(first.is_poison, t.same(first.value, other.value)))
                if row.table.name != "becomes":
                    self.conditions.append(self.all(first.is_poison) == self.all(other.is_poison))
        return self.numbers[expression]

    def _meaning(self, row: Row) -> Number:
        name, cells = row.table.name, row.cells
        if row in self._matched:
            return self._matched[row]
        if name == "becomes":  # It is poison, or what may stand for it.
            own = self.algebra.variable(cells[0], self.type(cells[0])).is_poison
            other = self.number(cells[1])
            return other._replace(is_poison=self._logic.any(own, other.is_poison))
        t = self.algebra(of := self.type(cells[-1]))
        if row.table.operation and row.table.operation.name == POISON:
            return Number(self._free(cells[-1], of), True)
        if row.table.operation and row.table.operation.name not in NUMBERS:
            return self._computed(row, row.table.operation.name)
        if name in ("infinity", "not-a-number") and isinstance(self.algebra, OverReals):
            raise Unprovable("it has no meaning over the reals")
        if name == "infinity":
            return Number(t.ite(self.value(cells[1]) > 0, *map(t.constant, (math.inf, -math.inf))))
        if name == "not-a-number":
            return Number(t.constant(math.nan))
        if name == "negative-zero":
            return Number(t.constant(-0.0))
        number = self.value(self._stated(cells[2]) if row.table.operation else cells[1])
        if not is_float(of):
            made = self._resized(number, t)
            return Number(z3.simplify(made) if z3.is_bv_value(number) else made)
        # No constant is made of a number that is too large or too small, and a zero has no sign.
        is_zero, made = self.algebra("f64").is_zero(number), self._converted(number, "f64", of)
        self.conditions.append(t.any(is_zero, t.is_normal(made)))
        return Number(z3.simplify(t.ite(is_zero, t.constant(0.0), made)))

    def _resized(self, number: Any, t: Any) -> Any:
        """A rule's arithmetic does not overflow, so it gives the same at any width."""
        operators = {z3.Z3_OP_BADD: t.add, z3.Z3_OP_BSUB: t.sub, z3.Z3_OP_BMUL: t.mul}
        if apply := operators.get(number.decl().kind()):
            return reduce(apply, (self._resized(each, t) for each in number.children()))
        return self.algebra("i64").resize(True, t, number)

    def _stated(self, attribute: Term) -> Term:
        for table, cells, _ in self.case.rows:
            if table.name == "typed-number" and cells[-1] == attribute:
                return cells[0]
        raise Unprovable("the solver knows constants only as numbers")

    def signature(self, row: Row) -> tuple[str, ...] | None:
        """Return the types of the whole operation, if they are valid."""
        assert row.table.operation
        own = tuple(map(self.type, (*operands_of(row), row.cells[-1])))
        if result_count(name := row.table.operation.name) == 1:
            return own if is_valid(name, own) else None
        return own_signatures(row, tuple(sorted({*own, "i1"}))).get(own)

    def _computed(self, row: Row, name: str) -> Number:
        operands, output, logic = operands_of(row), row.cells[-1], self._logic
        numbers = [*map(self.number, operands)]
        signature = tuple(map(self.type, (*operands, output)))
        if not (whole := self.signature(row)):
            self._invalid.append(True)
            return self.algebra.variable(output, signature[-1])
        flags, possible = self.value(row.cells[1]), possible_flags(name)
        if row.is_made and row.cells[1]:
            banned = sum(bit for bit in _WORDS.values() if not is_valid(name, whole, bit))
            self._invalid.append(flags & banned != 0)
        is_real = isinstance(self.algebra, OverReals)
        has = {
            word: flags & bit != 0
            for word, bit in _WORDS.items()
            if bit & possible and row.cells[1] and word not in (FASTMATH if is_real else INEXACT)
        }
        variant = VARIANTS[name][1][self.instance[row.cells[2]]] if name in VARIANTS else ""
        operator = Operator(name, signature[:-1], signature[-1], variant=variant)
        operator = operator._replace(position=position_of(row))
        outcome = evaluate_under(self.algebra, operator, numbers, has)
        faults = [condition for condition, _ in outcome.undefined]
        if isinstance(self.algebra, OverReals):
            faults += self.algebra.take_faults()
        if faults:
            self._undefined.setdefault(output, logic.any(*faults))
        return outcome.result

    def may_trap(self, expression: str) -> bool:
        return any(each in self._undefined for each in self.cone(expression))

    def is_undefined(self, expression: str) -> Any:
        row, logic = self.operation(expression), self._logic
        faults = [*map(self.is_undefined, operands_of(row))] if row else []
        if row and is_branch(row):
            flag = self.number(operands_of(row)[0])
            takes_second = logic.is_zero(flag.value)
            faults[1:] = (
                logic.all(logic.no(takes_second), faults[1]),
                logic.all(takes_second, faults[2]),
            )
            faults.append(flag.is_poison)
        return logic.any(self._undefined.get(expression, False), *faults)

    def guard(self, old: str, new: str) -> Iterator[Any]:
        """The old one is defined, and extraction lets no further value that may be poison in."""
        yield self._logic.no(self.is_undefined(old))
        for each in self.added(old, new):
            if self.is_leaf(each):
                yield self._logic.no(self.number(each).is_poison)

    def added(self, old: str, new: str) -> list[str]:
        known = self.cone(old)
        return [each for each in self.cone(new) if each not in known]

    def overflows(self, expression: str) -> Any:
        """Return when an operation with `nsw`, `nuw` or `exact` makes poison of its own."""
        row, logic = self.operation(expression), self._logic
        if not (row and row.cells[1]):
            return False
        inherited = logic.any(*(self.number(each).is_poison for each in operands_of(row)))
        has_flags = self.flags(expression) & ~BITS["fast"] != 0
        return logic.all(has_flags, self.number(expression).is_poison, logic.no(inherited))

    def is_wrong(self, old: str, new: str) -> Any:
        logic, of = self._logic, self.type(old)
        if of != self.type(new) or any(each is True for each in self._invalid):
            return self.all()
        gained = (self.flags(each) for each in self._rounding(self.added(old, new)))
        had = reduce(or_, map(self.flags, self.cone(old)))
        unseen = BITS["fast"] if isinstance(self.algebra, OverReals) else _INEXACT
        is_looser = logic.any(*(flags & unseen & ~had != 0 for flags in gained))
        differs = logic.no(refines(self.algebra, of, self.number(new), self.number(old)))
        return self.all(logic.any(*self._invalid, self.is_undefined(new), is_looser, differs))

    def _rounding(self, expressions: list[str]) -> Iterator[str]:
        for each in expressions:
            operation = row.table.operation if (row := self.operation(each)) else None
            name = operation.name if operation and is_float(self.type(each)) else ""
            if name and name not in _NEVER_ROUND and possible_flags(name) & _INEXACT:
                yield each

    def is_inexact(self, expression: str) -> Any:
        """Return when each operation that rounds has a flag that lets its result change."""
        flags = [self.flags(each) & _INEXACT != 0 for each in self._rounding(self.cone(expression))]
        return self.all(*flags, bool(flags))


def _as_term(expression: Expression) -> Term:
    if isinstance(expression, Call):
        return (expression.name, *map(_as_term, expression.arguments))
    if isinstance(expression, str):
        raise Unknown
    return f"?{expression.name}" if isinstance(expression, Variable) else expression
