"""The e-nodes of each e-class, read from a saturated e-graph."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from eggcrate.backend.engine.language.symbols import Sort, Table
from eggcrate.backend.extraction import EClass, read_enodes
from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate import constants
from eggcrate.backend.passes.saturate.saturation import Saturation
from eggcrate.backend.passes.saturate.scopes import Term
from eggcrate.frontend.diagnostics import ReadError
from eggcrate.frontend.facts.terms import Ground, attribute_of_term, type_of_term
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.flags import flag_attributes
from eggcrate.frontend.limits import NEWEST_LLVM
from eggcrate.frontend.parser.generic import SEGMENT_ATTRIBUTES
from eggcrate.frontend.rewriter.printer import OperationSpec, violation

_USUAL_COST = 1
_DEEPEST_TERM = 200


class ENode(NamedTuple):
    """One way to compute an e-class. Without a table, its one child may stand for it."""

    table: Table | None
    # As in the table's row, up to the operands.
    cells: tuple[Any, ...]
    children: tuple[EClass, ...]
    cost: int

    @property
    def name(self) -> str:
        operation = self.table.operation if self.table else None
        return operation.name if operation else constants.OPERATION

    @property
    def is_constant(self) -> bool:
        return bool(self.table and not self.table.operation)


class EClasses:
    def __init__(self, facts: Facts, saturation: Saturation, bracketed: frozenset[str]) -> None:
        """`bracketed` names the attributes whose lists the program writes as `[1, 0]`."""
        library, self._graph = facts.library, saturation.graph
        self._tables = library.schema.namespace.tables
        self._bracketed = bracketed
        self._catalog, self._llvm = facts.program.catalog, facts.settings.llvm_version
        packs = library.rewrites, library.user
        saturation.price(pricing.rule for pack in packs for pricing in pack.pricings)
        self._made = {t for pack in packs for rule in pack.rules for t in rule.writes}
        self.enodes: defaultdict[EClass, list[ENode]] = defaultdict(list)
        operations = [table for table in saturation.filled if table.operation]
        for table in (
            *map(self._tables.__getitem__, constants.CONSTANTS),
            *sorted(operations, key=_order),
        ):
            self._read(table, facts)
        for old, new, _ in self._graph.raw_rows("becomes"):
            if old != new:
                self.enodes[old].append(ENode(None, (), (new,), 0))
        ids = {
            row[1]: self._graph.base_value("i64", row[0])
            for row in self._graph.raw_rows("value-id")
        }
        self._classes = {ids[value]: eclass for value, eclass in self._graph.raw_rows("term-of")}
        self._makers: dict[Hashable, tuple[Table, Sequence[Any]]] = {
            row[-1]: (table, row[:-1])
            for table in self._tables.values()
            if table.kind == "constructor"
            and table.output
            and table.output.name in ("Data", "TypeTerm")
            for row in self._graph.raw_rows(table.name)
        }
        self._specs: dict[tuple[Table | None, tuple[Any, ...]], OperationSpec | None] = {}
        self._indices: dict[EClass, dict[tuple[Table | None, tuple[EClass, ...]], list[ENode]]] = {}

    def _read(self, table: Table, facts: Facts) -> None:
        """A user's cost comes before a built-in one, and a pattern's before a name's."""
        name = table.operation.name if table.operation else constants.OPERATION
        usual = _USUAL_COST
        prices: dict[tuple[Any, ...], int] = {}
        for pack in (facts.library.rewrites, facts.library.user):
            if name in pack.costs:
                usual, prices = pack.costs[name], {}
            stated: dict[tuple[Any, ...], int] = {}
            for pricing in (each for each in pack.pricings if each.operation is table):
                for *row, raw, _ in self._graph.raw_rows(pricing.prices.name):
                    cost = self._graph.base_value("i64", raw)
                    assert isinstance(cost, int)
                    stated[tuple(row)] = max(0, min(cost, stated.get(tuple(row), cost)))
            prices |= stated
        for eclass, cells, children in read_enodes(self._graph, table):
            cost = prices.get(cells + children, usual)
            self.enodes[eclass].append(ENode(table, cells, children, cost))

    def class_of(self, value: Value) -> EClass:
        """A value that the e-graph does not know is a class of its own."""
        return self._classes.get(value.id, value)

    def _alike(
        self, eclass: EClass, table: Table | None, children: tuple[EClass, ...]
    ) -> list[ENode]:
        if eclass not in self._indices:
            self._indices[eclass] = defaultdict(list)
            for enode in self.enodes[eclass]:
                self._indices[eclass][enode.table, enode.children].append(enode)
        return self._indices[eclass].get((table, children), [])

    def allows_order(self, eclass: EClass, enode: ENode, order: Sequence[int]) -> bool:
        """Tell whether the class also has the e-node with its operands in this order."""
        other = enode._replace(children=tuple(enode.children[index] for index in order))
        return other in self._alike(eclass, enode.table, other.children)

    def enode_of(self, operation: Operation, term: Term) -> ENode:
        children = tuple(map(self.class_of, operation.operands))
        alike = self._alike(self.class_of(operation.results[0]), term.table, children)
        exact = (
            enode for enode in alike if not alike[1:] or self._decoded(enode)[1:] == term.cells
        )
        return next(exact, alike[0])

    def _decoded(self, enode: ENode) -> tuple[Any, ...]:
        assert enode.table
        try:
            return tuple(self._cells(enode.table.inputs, enode.cells, 0))
        except ValueError:
            return ()

    def _cells(self, sorts: Sequence[Sort], cells: Sequence[Any], depth: int) -> Iterator[Any]:
        for sort, cell in zip(sorts, cells, strict=False):
            if not sort.declaration:
                yield self._graph.base_value(sort.name, cell)
            elif cell in self._makers and depth < _DEEPEST_TERM:
                table, row = self._makers[cell]
                yield (table.name, *self._cells(table.inputs, row, depth + 1))
            else:
                raise ValueError("no rule has worked this out")

    def spec(self, enode: ENode) -> OperationSpec | None:
        """Return the operation without its operands, if a rule makes such and it can be written."""
        key = enode.table, enode.cells
        if key not in self._specs:
            try:
                self._specs[key] = self._spec(enode) if enode.table in self._made else None
            except (ReadError, ValueError):
                self._specs[key] = None
        return self._specs[key]

    def _spec(self, enode: ENode) -> OperationSpec:
        assert enode.table
        of_type, *cells = self._cells(enode.table.inputs, enode.cells, 0)
        result = type_of_term(of_type)
        if enode.table.operation is None:
            value = constants.constant_attribute(enode.table.name, cells, result)
            return OperationSpec(enode.name, (), [result], {"value": value})
        terms: Mapping[str, Ground] = dict(
            zip(enode.table.operation.attributes, cells[1:], strict=True)
        )
        attributes = {n: attribute_of_term(t, n in self._bracketed) for n, t in terms.items()}
        segments = attributes.pop(SEGMENT_ATTRIBUTES[0], None)
        attributes |= flag_attributes(cells[0])
        return OperationSpec(
            enode.name, (), [result], attributes, segments.integers() if segments else None
        )

    def is_too_new(self, enode: ENode) -> bool:
        """Tell whether the operation is valid, but not in the release that will read it."""
        spec = self.spec(enode) if self._llvm < NEWEST_LLVM else None
        if spec is None:
            return False
        sorts, cells = [self._tables["type"].sorts[1]], self._types
        try:
            types = [type_of_term(*self._cells(sorts, [cells[c]], 0)) for c in enode.children]
        except (KeyError, ReadError, ValueError):
            return True
        whole = replace(spec, operands=[("", each) for each in types])
        older, newest = (violation(whole, self._catalog, n) for n in (self._llvm, NEWEST_LLVM))
        return bool(older and not newest)

    @cached_property
    def _types(self) -> dict[EClass, Any]:
        return {row[0]: row[1] for row in self._graph.raw_rows("type")}

    def constant_name(self, enode: ENode) -> str:
        assert enode.table
        of_type, *number = self._decoded(enode)
        return constants.constant_name(enode.table.name, number, type_of_term(of_type))


def _order(table: Table) -> Any:
    return table.operation
