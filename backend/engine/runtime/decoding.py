"""Reads rows back, with the program's own operations, values, regions, blocks and types in them."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from eggcrate.backend.engine.language.symbols import (
    BASE_SORTS,
    ENTITIES,
    Sort,
    Table,
    is_users,
    plain_name,
)
from eggcrate.backend.engine.runtime.egraph import EGraph
from eggcrate.backend.engine.runtime.stratify import Library
from eggcrate.backend.engine.runtime.timing import phase
from eggcrate.frontend.facts.structure import Terms

_DEEPEST_TERM = 8
# A solver needs the whole of an affine expression.
_DEEPEST_AMOUNT = 24
_PLAIN = ("i64", "f64", "String", "bool", *ENTITIES)


class Term(NamedTuple):
    """A term of a sort that a rule file declares. Without a constructor, it is too deep to show."""

    constructor: str
    arguments: tuple[Any, ...] = ()


class Decoder:
    def __init__(self, library: Library, graph: EGraph, terms: Terms) -> None:
        self._library, self._graph, self._terms = library, graph, terms
        self._plain: dict[Table, list[tuple[Any, ...]]] = {}
        self._makers: dict[Sort, dict[Hashable, tuple[Table, Sequence[Any]]]] = {}
        self._version = -1

    @phase("reading rows")
    def rows(self, table: Table) -> list[tuple[Any, ...]]:
        """Return the rows of a table that is complete."""
        sorts = table.sorts[: len(table.columns)]
        if not sorts:
            return [()] * self._graph.size(table)
        is_plain = all(sort.name in _PLAIN for sort in sorts)
        if not is_plain:
            return [tuple(map(self.cell, sorts, row)) for row in self._graph.raw_rows(table.name)]
        if table not in self._plain:
            columns = zip(*self._graph.plain_rows(table, len(sorts)), strict=True)
            decoded = (
                map(self.entities(sort.name).__getitem__, cells) if sort.name in ENTITIES else cells
                for sort, cells in zip(sorts, columns, strict=False)
            )
            self._plain[table] = list(zip(*decoded, strict=True))
        return list(self._plain[table])

    @phase("reading rows")
    def opaque_rows(self, table: Table) -> list[tuple[Any, ...]]:
        """Return them with egglog's own values for the terms of declared sorts."""
        sorts = table.sorts[: len(table.columns)]
        rows = (zip(sorts, row, strict=False) for row in self._graph.raw_rows(table.name))
        return [tuple(self.cell(s, v) if s.name in _PLAIN else v for s, v in row) for row in rows]

    def cell(self, sort: Sort, value: Any, depth: int = 0) -> Any:
        if sort.name in BASE_SORTS:
            return self._graph.base_value(sort.name, value)
        if sort.name in ENTITIES:
            return self.entities(sort.name)[self._graph.number(value)]
        if sort.parts:
            kind, items = self._graph.contents(sort, value)
            parts = (self.cell(part, item, depth + 1) for part, item in items)
            return Term(f"{kind.lower()}-of", tuple(parts))
        maker = self._makers_of(sort).get(value)
        deepest = _DEEPEST_AMOUNT if sort.name == "Amount" else _DEEPEST_TERM
        if maker is None or depth > deepest:
            return Term("")
        table, row = maker
        pairs = zip(table.inputs, row, strict=False)
        return Term(plain_name(table), tuple(self.cell(s, v, depth + 1) for s, v in pairs))

    def _makers_of(self, sort: Sort) -> dict[Hashable, tuple[Table, Sequence[Any]]]:
        """For each e-class of a sort, the first term in it. For a user's, the cheapest."""
        if self._version != self._graph.version:
            self._makers, self._version = {}, self._graph.version
        if sort not in self._makers and is_users(sort.name):
            from eggcrate.backend.engine.runtime.cheapest import cheapest_terms

            self._makers[sort] = cheapest_terms(self._library, self._graph, sort)
        if sort not in self._makers:
            makers = self._makers[sort] = {}
            for namespace in reversed(self._library.namespaces):
                for table in namespace.tables.values():
                    if table.kind == "constructor" and table.output is sort:
                        for row in self._graph.raw_rows(table.name):
                            makers.setdefault(row[-1], (table, row))
        return self._makers[sort]

    def entities(self, sort: str) -> Sequence[Any]:
        program = self._terms.program
        if sort == "Type":
            return self._terms.types
        if sort == "Value":
            return program.values
        if sort == "Op":
            return program.operations
        return program.regions if sort == "Region" else program.blocks
