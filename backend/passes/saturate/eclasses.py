"""The e-nodes of each e-class, read from a saturated e-graph."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from eggcrate.backend.engine.language.operation_terms import sizes_of
from eggcrate.backend.engine.language.rewrites import Pricing
from eggcrate.backend.engine.language.subsumption import PROHIBITIVE_COST
from eggcrate.backend.engine.language.symbols import BASE_SORTS, Sort, Table, plain_name
from eggcrate.backend.extraction import EClass
from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate import constants
from eggcrate.backend.passes.saturate.generated import order_of
from eggcrate.backend.passes.saturate.loading import number_of
from eggcrate.backend.passes.saturate.saturation import Saturation
from eggcrate.backend.passes.saturate.scopes import Term, Terminators
from eggcrate.frontend.diagnostics import ReadError
from eggcrate.frontend.facts.terms import Ground, attribute_of_term, results_of_term, type_of_term
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.flags import flag_attributes
from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.limits import NEWEST_LLVM
from eggcrate.frontend.rewriter.printer import OperationSpec, violation

_USUAL_COST = 1
_DEEPEST_TERM = 200
# The constructors that a type or an attribute is written from. Of equal ones, the last is taken.
_SPELLINGS = [
    "nil",
    "cons",
    "nest",
    "float-cons",
    "typed-list",
    "typed-number",
    "spelled",
    "permuting",
    "affine-map",
    "dim",
    "symbol",
    "affine-constant",
    "affine-add",
    "affine-mul",
    "affine-floordiv",
    "affine-ceildiv",
    "affine-mod",
    "integer-type",
    "tensor-type",
    "vector-type",
    "buffer-type",
    "memref-type",
    "unranked-type",
    "named-type",
    "no-types",
    "type-cons",
]
# An empty list does not show that these hold other things than numbers.
_ARRAYS = frozenset({"indexing_maps", "iterator_types", "in_bounds"})
# Their numbers are always in brackets.
_STRIDED_SLICES = ("vector.extract_strided_slice", "vector.insert_strided_slice")


class ERegion(NamedTuple):
    arguments: tuple[EClass, ...]
    yields: tuple[EClass, ...]


class ENode(NamedTuple):
    """One way to compute an e-class.

    Without a table, its one child may stand for it, or else it is a result of its child.
    """

    table: Table | None
    # As in the table's row, up to the operands.
    cells: tuple[Any, ...]
    children: tuple[EClass, ...]
    cost: int
    regions: tuple[ERegion, ...] = ()
    # Which result it is.
    index: int = -1  # type: ignore[assignment]

    @property
    def is_result(self) -> bool:
        return self.index >= 0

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
        self._bracketed = bracketed | _ARRAYS
        self._catalog, self._llvm = facts.program.catalog, facts.settings.llvm_version
        self._terminators = Terminators(facts)
        packs = library.rewrites, library.user
        saturation.price(pricing.rule for pack in packs for pricing in pack.pricings)
        self._made = {t for pack in packs for rule in pack.rules for t in rule.writes}
        self._made |= saturation.written
        self._made_by_users = {table for rule in library.user.rules for table in rule.writes}
        self._makers: dict[Hashable, tuple[Table, Sequence[Any]]] = {
            row[-1]: (self._tables[name], row[:-1])
            for name in _SPELLINGS
            for row in self._graph.raw_rows(name)
        }
        self._misfits: dict[ENode, bool] = {}
        self._specs: dict[tuple[Table | None, tuple[Any, ...]], OperationSpec | None] = {}
        self._indices: dict[EClass, dict[tuple[Table | None, tuple[EClass, ...]], list[ENode]]] = {}
        tables = {a.table for pack in packs for rule in pack.rules for a in rule.subsumed}
        rows = ((table, row) for table in tables for row in self._graph.subsumed_rows(table.name))
        self._subsumed = {self._subsumption(*each) for each in rows}
        self.enodes: defaultdict[EClass, list[ENode]] = defaultdict(list)
        flat = (t for t in saturation.filled if t.operation and not t.operation.has_lists)
        for table in (
            *map(self._tables.__getitem__, constants.CONSTANTS),
            *sorted(flat, key=order_of),
        ):
            self._read(table, facts)
        self._read_results()
        for old, new, _ in self._graph.raw_rows("becomes"):
            if old != new and not self._result_count(old):
                self.enodes[old].append(ENode(None, (), (new,), 0))
        terms = self._graph.raw_rows("term-of")
        self._classes = {self._graph.number(value): eclass for value, eclass in terms}

    def _read(self, table: Table, facts: Facts) -> None:
        """A user's cost comes before a built-in one, and a pattern's before a name's."""
        name = table.operation.name if table.operation else constants.OPERATION
        usual = _USUAL_COST
        prices: dict[tuple[Any, ...], int] = {}
        for pack in (facts.library.rewrites, facts.library.user):
            if name in pack.costs:
                usual, prices = pack.costs[name], {}
            stated: dict[tuple[Any, ...], int] = {}
            for key, cost in (row for each in pack.pricings for row in self._prices(each, table)):
                stated[key] = max(0, min(cost, stated.get(key, cost)))
            prices |= stated
        last = len(table.inputs) - (table.operation.regions if table.operation else 0)
        first = last - (table.operation.operands if table.operation else 0)
        for *row, eclass in self._graph.raw_rows(table.name):
            cost, regions = prices.get((*row,), usual), [*map(self._region, row[last:])]
            if self._subsumed and self._subsumption(table, (*row, eclass)) in self._subsumed:
                cost = PROHIBITIVE_COST
            if None not in regions:
                parts = (*row[:first],), (*row[first:last],), cost, (*filter(None, regions),)
                self.enodes[eclass].append(ENode(table, *parts))

    def _subsumption(self, table: Table, row: Sequence[Any]) -> Hashable:
        """It also holds for the term with its operands commuted, or spelled as lists."""
        pairs = zip(table.inputs, row, strict=False)
        cells = ((self._list(c) or ()) if sort.name == "Exprs" else (c,) for sort, c in pairs)
        counts = Counter(each for group in cells for each in group)
        return plain_name(table), row[-1], frozenset(counts.items())

    def _prices(self, pricing: Pricing, table: Table) -> Iterator[tuple[tuple[Any, ...], int]]:
        """Yield rows of the table with their costs, also where the pattern has lists."""
        own, priced = table.operation, pricing.operation.operation
        if not (own and priced and own.name == priced.name):
            return
        is_alike = (own.attributes, own.regions) == (priced.attributes, priced.regions)
        if pricing.operation is not table and not (priced.has_lists and is_alike):
            return
        sizes, first = sizes_of(own, self._catalog.format_of(own.name)), 2 + len(own.attributes)
        for *row, raw, _ in self._graph.raw_rows(pricing.prices.name):
            if priced.has_lists:
                place = slice(first, first + priced.operands)
                cells = zip(pricing.operation.inputs[place], row[place], strict=True)
                fields = [self._list(c) if sort.name == "Exprs" else (c,) for sort, c in cells]
                if None in fields or [len(each or ()) for each in fields] != [*(sizes or ())]:
                    continue
                row[place] = (item for each in fields for item in each or ())
            yield (*row,), self._graph.number(raw)

    def _read_results(self) -> None:
        for cell, whole, eclass in self._graph.raw_rows("result-of"):
            if 0 <= (index := self._graph.number(cell)) < self._result_count(whole):
                self.enodes[eclass].append(ENode(None, (), (whole,), 0, index=index))

    def _result_count(self, eclass: EClass) -> int:
        """It is 0 unless there are several."""
        count, rest = 0, self._types.get(eclass) if self._graph_has_tuples else None
        while (
            rest in self._makers
            and self._makers[rest][0].name == "type-cons"
            and count < _DEEPEST_TERM
        ):
            count, rest = count + 1, self._makers[rest][1][1]
        return count

    @cached_property
    def _graph_has_tuples(self) -> bool:
        return bool(self._graph.raw_rows("type-cons"))

    @cached_property
    def _links(self) -> dict[Hashable, Sequence[Any]]:
        names = "expr-cons", "no-exprs"
        return {row[-1]: row[:-1] for name in names for row in self._graph.raw_rows(name)}

    def _list(self, cell: Any) -> tuple[Any, ...] | None:
        """None if no rule has worked it out."""
        items: list[EClass] = []
        while (link := self._links.get(cell)) and len(items) < _DEEPEST_TERM:
            items.append(link[0])
            cell = link[1]
        return (*items,) if link == [] else None

    @cached_property
    def _regions(self) -> dict[Hashable, Sequence[Any]]:
        return {row[-1]: row[:-1] for row in self._graph.raw_rows("region-of")}

    def _region(self, cell: Any) -> ERegion | None:
        arguments, yields = map(self._list, self._regions.get(cell, (None, None)))
        return None if arguments is None or yields is None else ERegion(arguments, yields)

    def class_of(self, item: Value | Operation) -> EClass:
        """What the e-graph does not know is a class of its own. One result is its operation."""
        if isinstance(item, Value):
            return self._classes.get(item.id, item)
        if len(item.results) == 1:
            return self.class_of(item.results[0])
        return self._classes.get(number_of(item), item) if item.results else item

    @cached_property
    def _arguments(self) -> set[EClass]:
        return {row[0] for row in self._graph.raw_rows("region-argument")}

    def is_argument(self, eclass: EClass) -> bool:
        return eclass in self._arguments

    @cached_property
    def _templates(self) -> dict[EClass, EClass]:
        return {row[0]: row[1] for row in self._graph.raw_rows("implicit-argument")}

    def implicit(self, eclass: EClass) -> OperationSpec | None:
        """Return the operation that gives an argument, unless that is one of the block's."""
        enodes = self.enodes[self._templates[eclass]] if eclass in self._templates else ()
        return self.spec(enodes[0]) if enodes else None

    def terminator(self, enode: ENode, index: int) -> str:
        return self._terminators(enode.name, index)

    def type_of(self, eclass: EClass) -> Type | None:
        try:
            return type_of_term(
                *self._cells([self._tables["type"].sorts[1]], [self._types[eclass]], 0)
            )
        except (KeyError, ReadError, ValueError):
            return None

    @cached_property
    def _trips(self) -> dict[EClass, int]:
        return {row[0]: self._graph.number(row[1]) for row in self._graph.raw_rows("trip-count")}

    def trips(self, eclass: EClass) -> int | None:
        """How often the regions of such an operation run, if a rule says so."""
        return self._trips.get(eclass)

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
        regions = tuple(
            ERegion(*((*map(self.class_of, values),) for values in each)) for each in term.regions
        )
        alike = self._alike(self.class_of(operation), term.table, children)
        alike = [enode for enode in alike if enode.regions == regions]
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
            if sort.name in BASE_SORTS:
                yield self._graph.base_value(sort.name, cell)
            elif cell in self._makers and depth < _DEEPEST_TERM:
                table, row = self._makers[cell]
                yield (table.name, *self._cells(table.inputs, row, depth + 1))
            else:
                raise ValueError("no rule has worked this out")

    def is_made(self, enode: ENode) -> bool:
        """Tell whether some rule makes such operations."""
        return enode.table in self._made

    def spec(self, enode: ENode) -> OperationSpec | None:
        """Return the operation without its operands and regions, if it can be written."""
        key = enode.table, enode.cells
        if key not in self._specs:
            try:
                self._specs[key] = self._spec(enode) if enode.table else None
            except (ReadError, ValueError):
                self._specs[key] = None
        return self._specs[key] if all(map(self._can_bind, enode.regions)) else None

    def _can_bind(self, region: ERegion) -> bool:
        distinct = set(region.arguments)
        return len(distinct) == len(region.arguments) and distinct <= self._arguments

    def _spec(self, enode: ENode) -> OperationSpec:
        assert enode.table
        of_type, *cells = self._cells(enode.table.inputs, enode.cells, 0)
        results, signature = results_of_term(of_type), enode.table.operation
        if signature is None:
            value = constants.constant_attribute(enode.table.name, cells, type_of_term(of_type))
            return OperationSpec(enode.name, (), results, {"value": value})
        terms: Mapping[str, Ground] = dict(zip(signature.attributes, cells[1:], strict=True))
        bracketed = terms if signature.name in _STRIDED_SLICES else self._bracketed
        attributes = {n: attribute_of_term(t, n in bracketed) for n, t in terms.items()}
        attributes |= flag_attributes(cells[0])
        format = self._catalog.format_of(signature.name)
        sizes = sizes_of(signature, format) if format else None
        return OperationSpec(enode.name, (), results, attributes, sizes)

    def is_too_new(self, enode: ENode) -> bool:
        """Tell whether the operation is valid, but not in the release that will read it."""
        if self._llvm >= NEWEST_LLVM or not self._is_invalid(enode, self._llvm):
            return False
        return not (self._is_invalid(enode, NEWEST_LLVM) and all(map(self.type_of, enode.children)))

    def is_misfit(self, eclass: EClass, enode: ENode) -> bool:
        """Tell whether the operation is invalid, and a rule has said that it may be."""
        return eclass in self._tentative and self._breaks_format(enode)

    def is_dropped(self, enode: ENode) -> bool:
        """Tell whether a built-in rule has made an invalid operation. A user is told instead."""
        is_built_in = enode.table and enode.table not in self._made_by_users
        return bool(is_built_in) and not enode.is_constant and self._breaks_format(enode)

    def _breaks_format(self, enode: ENode) -> bool:
        if enode not in self._misfits:
            self._misfits[enode] = self._is_invalid(enode, NEWEST_LLVM)
        return self._misfits[enode]

    def _is_invalid(self, enode: ENode, llvm: int) -> bool:
        spec, types = self.spec(enode), [*filter(None, map(self.type_of, enode.children))]
        if spec is None or len(types) < len(enode.children):
            return spec is not None
        whole = replace(spec, operands=[("", t) for t in types], regions=[()] * len(enode.regions))
        return bool(violation(whole, self._catalog, llvm))

    @cached_property
    def cannot_trap(self) -> set[EClass]:
        return {row[0] for row in self._graph.raw_rows("cannot-trap")}

    @cached_property
    def _tentative(self) -> set[EClass]:
        return {row[0] for row in self._graph.raw_rows("tentative")}

    @cached_property
    def _types(self) -> dict[EClass, Any]:
        return {row[0]: row[1] for row in self._graph.raw_rows("type")}

    def constant_name(self, enode: ENode) -> str:
        assert enode.table
        of_type, *number = self._decoded(enode)
        return constants.constant_name(enode.table.name, number, type_of_term(of_type))
