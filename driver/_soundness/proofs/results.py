"""Takes operations with several results apart, so that each result is an expression of its own.

A result of `scf.if` is a `select` that computes only the value that it takes.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from eggcrate._soundness.left_sides import Replacement
from eggcrate._soundness.proofs.unfolding import COMPOUND, Case, Row, Term, Unprovable, is_variable
from eggcrate.backend.engine.language.symbols import Signature, Table
from eggcrate.oracle.signatures import result_count

BRANCH = "scf.if"


@dataclass(eq=False)
class Part(Table):
    """One result of an operation."""

    position: int = 0
    is_branch: bool = False


@cache
def _part(signature: Signature, position: int, is_branch: bool = False) -> Part:
    part = Part(signature.name, "constructor", (), None, (), operation=signature)
    part.position, part.is_branch = position, is_branch
    return part


def is_branch(row: Row | None) -> bool:
    return bool(row and isinstance(row.table, Part) and row.table.is_branch)


def position_of(row: Row) -> int:
    return row.table.position if isinstance(row.table, Part) else 0


class _Splitter:
    def __init__(self, case: Case) -> None:
        self._case = case.copy()
        self._links = {row.cells[-1]: row for row in case.rows if row.table.name in COMPOUND}
        # The results of each expression that has several.
        self._results: dict[Term, Sequence[Term]] = {}

    def _items(self, cell: Term) -> list[Term]:
        row = self._links.get(cell)
        if row is None or row.table.name not in ("expr-cons", "type-cons", "no-exprs", "no-types"):
            raise Unprovable("it has a list of any length")
        return [row.cells[0], *self._items(row.cells[1])] if row.cells[1:] else []

    def _yields(self, region: Term) -> list[Term]:
        if region not in self._links:
            raise Unprovable("it has a region of any contents")
        return self._items(self._links[region].cells[1])

    def _types(self, cell: Term, count: int) -> list[Term]:
        if count == 1:
            return [cell]
        is_stated = cell in self._links
        return self._items(cell) if is_stated else [f"{cell}/{n}" for n in range(count)]

    def _split(self, row: Row, operation: Signature) -> Iterator[Row]:
        of_type, *cells, whole = row.cells
        if operation.name == BRANCH:
            flags, condition, *regions = cells
            arms = [*zip(*map(self._yields, regions), strict=False)]
            select = Signature("arith.select", 3, ())
            parts = [(_part(select, 0, True), (flags, condition, *each)) for each in arms]
        else:
            parts = [(_part(operation, n), (*cells,)) for n in range(result_count(operation.name))]
        names = [f"{whole}/{n}" for n in range(len(parts))] if parts[1:] else [whole]
        self._results[whole], types = names, self._types(of_type, len(parts))
        if not parts or len(types) != len(parts):
            raise Unprovable("its types and its results differ in their number")
        for (table, own), name, of in zip(parts, names, types, strict=True):
            yield Row(table, (of, *own, name), row.is_made)

    def _of(self, whole: Term) -> Sequence[Term]:
        row = self._links.get(whole)
        if row and row.table.name == "tuple-of":
            return self._items(row.cells[0])
        return self._results.get(whole, [whole])

    def cases(self) -> Iterator[Case]:
        case, rows = self._case, list[Row]()
        for row in case.rows:
            operation = row.table.operation
            if operation and (operation.name == BRANCH or result_count(operation.name) > 1):
                rows += self._split(row, operation)
            elif row.table.name not in COMPOUND:
                rows.append(row)
        for index, whole, name in (r.cells for r in case.rows if r.table.name == "result-of"):
            if is_variable(index) or not 0 <= index < len(self._of(whole)):
                raise Unprovable("it picks a result that the solver cannot tell")
            case.unify([name], [self._of(whole)[index]])
        case.rows = []
        for row in rows:
            if row.table.name == "type":
                parts = self._of(row.cells[0])
                pairs = zip(parts, self._types(row.cells[1], len(parts)), strict=False)
                case.rows += (row._replace(cells=each) for each in pairs)
            else:
                case.rows.append(row)
        old, new, is_equality = case.replacement
        if len(self._of(old)) != len(self._of(new)):
            raise Unprovable("its sides differ in the number of their results")
        for pair in zip(self._of(old), self._of(new), strict=True):
            case.replacement = Replacement(*pair, is_equality)
            yield case.finished()


def by_result(case: Case) -> Iterator[Case]:
    """Yield a case for each result that is replaced."""
    return _Splitter(case).cases()
