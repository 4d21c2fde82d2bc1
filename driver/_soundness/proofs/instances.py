"""Gives the types and the predicates of a case each of the values that they can have."""

from collections.abc import Iterator, Sequence
from typing import Any

from eggcrate._soundness.proofs.results import BRANCH, position_of
from eggcrate._soundness.proofs.unfolding import (
    Case,
    Row,
    Term,
    Unprovable,
    is_expression,
    is_variable,
    variables_of,
)
from eggcrate.backend.engine.language.sexpr import quoted
from eggcrate.oracle.numbers import FLOATS, is_float, width_of
from eggcrate.oracle.scalars.definitions import FLOAT_PREDICATES, INTEGER_PREDICATES, NAMES
from eggcrate.oracle.signatures import Signature, is_elementwise, signatures

# A counterexample is easiest to read at 8 bits. Rules compute with 64.
_WIDTHS = (8, 1, 2, 3, 7, 16, 32, 64, 65, 128)
_WIDEST, _MOST_OWN_WIDTHS = 128, 6
# For an operation, its attribute with the values that this can have, and the word for each.
VARIANTS: dict[str, tuple[str, dict[Any, str]]] = {
    "arith.cmpi": ("predicate", dict(enumerate(INTEGER_PREDICATES))),
    "arith.cmpf": ("predicate", dict(enumerate(FLOAT_PREDICATES))),
    "index.cmp": ("pred", {quoted(quoted(p)): p for p in INTEGER_PREDICATES}),
}
NUMBERS = ("arith.constant", "index.constant")
POISON = "ub.poison"
_FLOAT_CONSTANTS = ("float-constant", "rounded", "negative-zero", "infinity", "not-a-number")

Instance = dict[Term, Any]
# Some cells, and the values that they can have together.
_Constraint = tuple[Sequence[Term], Sequence[Sequence[Any]]]


def operands_of(row: Row) -> tuple[str, ...]:
    count = row.table.operation.operands if row.table.operation else 0
    return row.cells[len(row.cells) - 1 - count : -1]


def type_of(expression: str) -> str:
    """Return the variable that holds the type."""
    return f"?type of {expression}"


def check_known(rows: Sequence[Row]) -> None:
    for name, _, attributes, *_ in filter(None, (row.table.operation for row in rows)):
        is_scalar = is_elementwise(name) and name in (*NAMES, *NUMBERS)
        if not (is_scalar or name in (BRANCH, POISON)):
            raise Unprovable(f"{name} is no scalar operation that the solver knows")
        usual = ("value",) if name in NUMBERS else VARIANTS.get(name, ())[:1]
        if attributes != usual:
            raise Unprovable(f"the solver does not know these attributes of {name}")


def own_signatures(row: Row, types: tuple[str, ...]) -> dict[Signature, Signature]:
    """For the types of its operands and of its own result, return those of the whole operation."""
    assert row.table.operation
    name, count = row.table.operation.name, row.table.operation.operands
    if name == POISON:
        return {(each,): (each,) for each in types}
    return {(*s[:count], s[count + position_of(row)]): s for s in signatures(name, types)}


def types_for(cases: Sequence[Case], own_numbers: Sequence[int]) -> tuple[str, ...]:
    """The numbers in a rule's text may be just the widths at which it goes wrong."""
    rows = (row for case in cases for row in case.rows if row.table.name == "integer-type")
    stated = [n for row in rows if isinstance(n := row.cells[0], int) and 0 < n <= _WIDEST]
    near = (n + step for n in own_numbers for step in (0, 1) if 0 < n + step <= _WIDEST)
    own = [n for n in dict.fromkeys(near) if n not in _WIDTHS][:_MOST_OWN_WIDTHS]
    widths = dict.fromkeys((*_WIDTHS, *stated, *own))
    ordered = sorted(widths, key=lambda n: (n != _WIDTHS[0], n))
    return (*(f"i{n}" for n in ordered), "index", *FLOATS)


def _constraints(case: Case, types: tuple[str, ...]) -> Iterator[_Constraint]:
    same = [(each, each) for each in types]
    integers = [each for each in types if not is_float(each)]
    variants: dict[Term, list[Any]] = {}
    for row in case.rows:
        name, cells, operation = row.table.name, row.cells, row.table.operation
        if is_expression(row):
            kinds = types if operation else FLOATS if name in _FLOAT_CONSTANTS else integers
            yield (cells[0], type_of(cells[-1])), [(each, each) for each in kinds]
        if operation and operation.name in VARIANTS:
            variants[cells[2]] = list(VARIANTS[operation.name][1])
            yield cells[2:3], [(each,) for each in variants[cells[2]]]
        # What a rule makes may be invalid, and that is for the proof to find.
        if operation and not row.is_made:
            known = integers if operation.name == "arith.constant" else None
            options = [(each,) for each in known] if known else [*own_signatures(row, types)]
            yield [*map(type_of, (*operands_of(row), cells[-1]))], options
        elif name in ("type", "becomes"):
            yield (type_of(cells[0]), cells[1] if name == "type" else type_of(cells[1])), same
        elif name == "constant":
            yield [type_of(cells[0])], [(each,) for each in integers]
        elif name == "bit-width":
            yield cells, [(each, width_of(each)) for each in integers]
        elif name == "integer-type":
            yield cells, [(width_of(each), each) for each in integers if each != "index"]
        elif name == "named-type":
            yield cells, [(quoted(each), each) for each in ("index", *FLOATS)]
    for table, cells, _ in case.rows:
        if table.name in ("typed-number", "spelled") and cells[-1] in variants:
            kind = int if table.name == "typed-number" else str
            middle = ['"i64"'] * (kind is int)
            yield cells, [(v, *middle, v) for v in variants[cells[-1]] if isinstance(v, kind)]
    expressions = {e for row in case.rows if is_expression(row) for e in operands_of(row)}
    for each in sorted({*expressions, *case.replacement[:2]}):
        yield [type_of(each)], [(of,) for of in types]


def _extended(instance: Instance, cells: Sequence[Term], values: Sequence[Any]) -> Instance | None:
    new: Instance = {}
    for cell, value in zip(cells, values, strict=True):
        known = instance.get(cell, new.get(cell, value)) if is_variable(cell) else cell
        if known != value:
            return None
        if is_variable(cell):
            new[cell] = value
    return instance | new


def instances(case: Case, types: tuple[str, ...]) -> list[Instance]:
    """Join the constraints, at each step with the one that has the fewest open variables."""
    pending, found = list(_constraints(case, types)), [Instance()]

    def openness(constraint: _Constraint) -> tuple[bool, int]:
        cells = set(variables_of(tuple(constraint[0])))
        return not cells <= found[0].keys(), len(constraint[1]) * cells.isdisjoint(found[0])

    while pending and found:
        cells, options = pending.pop(pending.index(min(pending, key=openness)))
        joined = (_extended(each, cells, values) for each in found for values in options)
        found = [each for each in joined if each is not None]
    return found
