"""The rules that hold for every operation. Each is written out for a table once that has rows."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property, lru_cache, reduce
from itertools import islice

from eggcrate.backend.engine.language.operation_terms import (
    flat_signature,
    list_signature,
    operand_fields,
    operation_table,
    sizes_of,
)
from eggcrate.backend.engine.language.patterns import PatternTranslator
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.sexpr import read_nodes
from eggcrate.backend.engine.language.symbols import Namespace, Signature, Table
from eggcrate.backend.engine.runtime.egraph import EGraph
from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate.constants import CONSTANTS
from eggcrate.frontend.facts.terms import LONGEST_LIST
from eggcrate.frontend.formats.fields import Field
from eggcrate.frontend.formats.format import Format
from eggcrate.frontend.source import Source

SOURCE = "rules/generated"


class Generator:
    """In the text of a rule, `op` is the table, and `cN` is the variable of its column N."""

    def __init__(self, rewrites: Namespace) -> None:
        self._rewrites = rewrites

    def rule(self, name: str, facts: str, actions: str, **tables: Table) -> Rule:
        return _translated(self._rewrites, name, f"(({facts}) ({actions}))", *tables.items())

    def to_lists(
        self, flat: Table, listed: Table, format: Format | None, sizes: Sequence[int]
    ) -> Rule:
        row = _with_lists(flat, format, sizes, lambda items: f"(exprs {' '.join(items)})")
        facts, actions = f"(= e {_row(flat)})", f"(union e {row})"
        return self.rule("operands-as-lists", facts, actions, op=flat, listed=listed)

    def from_lists(
        self, flat: Table, listed: Table, format: Format | None, sizes: Sequence[int]
    ) -> Rule:
        """Items are matched by their index. egglog would join chains of cells across the lists."""
        facts: list[str] = []

        def by_index(items: Sequence[str]) -> str:
            name = f"list{len(facts)}"
            facts.append(f"(expr-count {name} {len(items)})")
            facts.extend(f"(expr-item {name} {n} {item})" for n, item in enumerate(items))
            return name

        row = _with_lists(flat, format, sizes, by_index)
        matched, actions = f"(= e {row}) {' '.join(facts)}", f"(union e {_row(flat)})"
        return self.rule("lists-as-operands", matched, actions, op=flat, listed=listed)

    def lengths(self, listed: Table) -> tuple[Rule, Table]:
        """Return a rule, and the relation into which it puts the lengths of each row's lists."""
        columns = _columns(listed, "Exprs")
        lengths = _lengths_table(self._rewrites, listed)
        counts = " ".join(f"(expr-count c{n} n{n})" for n in columns)
        row = f"(lengths {' '.join(f'n{n}' for n in columns)})"
        facts = f"(= e {_row(listed)}) {counts}"
        return self.rule("lengths-of-lists", facts, row, op=listed, lengths=lengths), lengths

    def first_result(self, table: Table) -> Rule:
        return self.rule("first-result", f"(= e {_row(table)})", "(result-of 0 e)", op=table)

    def sizes(self, table: Table) -> Iterator[Rule]:
        for n in _columns(table, "Expr"):
            facts = f"(open-size _ e _) (= e {_row(table)}) (of-tensors (type c{n}))"
            yield self.rule("keeps-sizes", facts, f"(sized-like e c{n})", op=table)

    def height(self, table: Table) -> Rule:
        facts = f"(= e {_row(table)}) {_height_below(table)}"
        return self.rule("height", facts, "(set (height e) (+ below (min below 1)))", op=table)

    def invariance(self, table: Table) -> Rule:
        parts = [f"c{n}" for n in _columns(table, "Expr")]
        parts += (f"ys{n}" for n in _columns(table, "RegionTerm"))
        facts = f"(demand-invariant e args) (= e {_row(table)}) (> (height e) 0) {_yields(table)}"
        facts += "".join(f" (invariant {part} args)" for part in parts)
        return self.rule("invariance", facts, "(invariant e args)", op=table)

    def substitution(self, table: Table) -> Rule:
        facts = f"(= s (substituted e args values)) (= e {_row(table)}) {_height_below(table)}"
        facts += " (environment args values) (< below (height e))"
        inner = {*_columns(table, "Expr"), *_columns(table, "RegionTerm")}
        cells = (
            f"(substituted c{n} args values)" if n in inner else f"c{n}"
            for n in range(len(table.inputs))
        )
        return self.rule("substitution", facts, f"(union s (op {' '.join(cells)}))", op=table)


@lru_cache(maxsize=4096)
def _translated(rewrites: Namespace, name: str, text: str, *tables: tuple[str, Table]) -> Rule:
    namespace = rewrites.sibling(rewrites.prefix)
    namespace.imported = {**rewrites.tables, **dict(tables)}
    (node,) = read_nodes(Source.decode(SOURCE, text.encode()))
    translator = PatternTranslator(namespace, node, name)
    translator.match(node.items[0].items)
    return translator.perform(node.items[1].items)


@lru_cache(maxsize=4096)
def _lengths_table(rewrites: Namespace, listed: Table) -> Table:
    numbers = [listed.inputs[1]] * len(_columns(listed, "Exprs"))
    return Table(rewrites.unique_name("lengths"), "relation", numbers, None, [""] * len(numbers))


def _columns(table: Table, sort: str) -> list[int]:
    return [n for n, each in enumerate(table.inputs) if each.name == sort]


def has_parts(table: Table) -> bool:
    return bool(_columns(table, "Expr") or _columns(table, "RegionTerm"))


def _row(table: Table) -> str:
    return f"(op {' '.join(f'c{n}' for n in range(len(table.inputs)))})"


def _yields(table: Table) -> str:
    return " ".join(f"(= c{n} (region _ ys{n}))" for n in _columns(table, "RegionTerm"))


def _height_below(table: Table) -> str:
    heights = [f"(height c{n})" for n in _columns(table, "Expr")]
    heights += (f"(list-height ys{n})" for n in _columns(table, "RegionTerm"))
    while heights[1:]:  # In pairs, which keeps the nesting of a long list low.
        heights = [
            reduce("(max {} {})".format, heights[n : n + 2]) for n in range(0, len(heights), 2)
        ]
    return f"{_yields(table)} (= below {heights[0] if heights else 0})"


def _with_lists(
    flat: Table, format: Format | None, sizes: Sequence[int], spell: Callable[[Sequence[str]], str]
) -> str:
    assert flat.operation
    cells: Iterator[str] = (f"c{n}" for n in range(len(flat.inputs)))
    parts = [*islice(cells, 2 + len(flat.operation.attributes))]
    for field, size in zip(operand_fields(format), sizes, strict=True):
        items = [*islice(cells, size)]
        parts.append(items[0] if field.is_single else spell(items))
    return f"(listed {' '.join([*parts, *cells])})"


class Generation:
    """Decides which of these rules an e-graph needs by now."""

    def __init__(self, facts: Facts, rules: Sequence[Rule], nested: Collection[Table]) -> None:
        self.generator = Generator(facts.library.rewrites.namespace)
        self._schema, self._catalog = facts.library.schema.namespace, facts.program.catalog
        self._facts, self._nested = facts, nested
        self._read = {table for rule in rules for table in rule.reads}
        self._written = {table for rule in rules for table in rule.writes}
        self._picked = {table for rule in rules for table in _picked_from(rule)}
        # The relations that tell the lengths in a table with lists, and their sizes so far.
        self._lengths: dict[Table, tuple[Table, int]] = {}
        self._given: set[Rule] = set()

    def new_rules(
        self, graph: EGraph, filled: Collection[Table], made: Collection[Table]
    ) -> list[Rule]:
        """`made` holds the tables to which rules add."""
        rules = dict.fromkeys(self._needed(graph, filled, made))
        new = [rule for rule in rules if rule not in self._given]
        self._given.update(new)
        return new

    def has_new_lengths(self, graph: EGraph) -> bool:
        return any(graph.size(lengths) != size for lengths, size in self._lengths.values())

    def _needed(
        self, graph: EGraph, filled: Collection[Table], made: Collection[Table]
    ) -> Iterator[Rule]:
        tables = self._schema.tables
        terms = [tables[name] for name in (*CONSTANTS, "result-of") if tables[name] in filled]
        asks_sizes = self._facts.library.rewrites.namespace.tables["open-size"] in filled
        for table in (*terms, *sorted((t for t in filled if t.operation), key=order_of)):
            if table in self._picked:
                yield self.generator.first_result(table)
            if table.operation and table.operation.has_lists:
                yield from self._flattening(graph, table) if table in self._written else ()
                continue
            yield from self._listing(table)
            own = table.operation
            if asks_sizes and own and own.name in self._size_keepers and not own.attributes:
                yield from self.generator.sizes(table)
            if table in self._nested or table in made or not table.operation:
                yield from self._binding(table, filled)

    @cached_property
    def _size_keepers(self) -> set[str]:
        return {name for (name,) in self._facts.rows("keeps-sizes")}

    def _binding(self, table: Table, filled: Collection[Table]) -> Iterator[Rule]:
        substitutes, asks = (
            self._schema.tables[n] in filled for n in ("substituted", "demand-invariant")
        )
        if substitutes or asks:
            yield self.generator.height(table)
        if substitutes and has_parts(table):
            yield self.generator.substitution(table)
        if asks and has_parts(table):
            yield self.generator.invariance(table)

    def _listing(self, table: Table) -> Iterator[Rule]:
        if table.operation:
            format = self._catalog.format_of(table.operation.name)
            listed = operation_table(self._schema, list_signature(table.operation, format), format)
            sizes = sizes_of(table.operation, format) if listed in self._read else None
            if sizes is not None and sum(sizes) <= LONGEST_LIST:
                yield self.generator.to_lists(table, listed, format, sizes)

    def _flattening(self, graph: EGraph, listed: Table) -> Iterator[Rule]:
        assert listed.operation
        rule, lengths = self.generator.lengths(listed)
        yield rule
        size = graph.size(lengths)
        is_new = size != self._lengths.get(listed, (lengths, 0))[1]
        self._lengths[listed] = lengths, size
        name, _, attributes, regions, *_ = listed.operation
        format = self._catalog.format_of(name)
        for row in sorted(graph.plain_rows(lengths, len(lengths.inputs))) if is_new else ():
            counts = iter(row)
            sizes = [1 if each.is_single else next(counts) for each in operand_fields(format)]
            if sum(sizes) <= LONGEST_LIST and all(map(Field.allows, operand_fields(format), sizes)):
                signature = flat_signature(name, format, sizes, attributes, regions)
                flat = operation_table(self._schema, signature)
                yield self.generator.from_lists(flat, listed, format, sizes)


def order_of(table: Table) -> Signature:
    assert table.operation
    return table.operation


def _picked_from(rule: Rule) -> Iterator[Table]:
    """Yield the tables of the operations of which the rule matches a result."""
    wholes = {atom.cells[1] for atom in rule.premises if atom.table.name == "result-of"}
    return (a.table for a in rule.premises if a.table.operation and a.cells[-1] in wholes)
