"""What `query`, `why` and `relations` return."""

from collections import namedtuple
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any

from eggcrate._render.notebook import as_table

if TYPE_CHECKING:
    import networkx

Cell = str | int | float | bool


class Part(str):
    """The name of a value, an operation, a region or a block, with what else is known of it."""

    # "Value", "Op", "Region" or "Block".
    sort: str
    line: int
    column: int
    # Of a value, unless only unknown syntax mentions it.
    type: str | None


@cache
def _row_class(columns: tuple[str, ...]) -> Any:
    fields = [column.replace("-", "_") for column in columns]
    made: Any = namedtuple("Row", fields, rename=True)  # type: ignore[misc]
    reduce = {"__reduce__": lambda row: (typed_row, (columns, tuple(row)))}
    return type("Row", (made,), {"__slots__": (), **reduce})


def typed_row(columns: tuple[str, ...], cells: tuple[Cell, ...]) -> tuple[Cell, ...]:
    row: tuple[Cell, ...] = _row_class(columns)._make(cells)
    return row


@dataclass(frozen=True)
class Answer:
    """Rows as named tuples, in the order of the source. Iterating gives one dict a row."""

    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    sorts: tuple[str, ...] = field(default=(), compare=False)

    def __iter__(self) -> Iterator[dict[str, Cell]]:
        return (dict(zip(self.columns, row, strict=True)) for row in self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def _repr_html_(self) -> str:
        return as_table(self.columns, self.rows)

    def graph(
        self, source: str | None = None, target: str | None = None
    ) -> "networkx.MultiDiGraph[Cell]":
        """Return an edge for each row, with the other columns as its attributes.

        By default the edges join the first two columns of one sort, or else the first two.
        """
        import networkx

        if source is None and target is None and len(self.columns) > 1:
            sorts = dict(zip(self.columns, self.sorts, strict=False))
            alike = ([c for c in sorts if sorts[c] == sort] for sort in self.sorts)
            source, target = next((c for c in alike if len(c) > 1), self.columns)[:2]
        if source not in self.columns or target not in self.columns or source == target:
            raise ValueError(f"a graph needs two of the columns {', '.join(self.columns)}")
        graph: networkx.MultiDiGraph[Cell] = networkx.MultiDiGraph()
        for row in self:
            start, end = row.pop(source), row.pop(target)
            graph.edges[start, end, graph.add_edge(start, end)].update(row)
        return graph


@dataclass(frozen=True)
class Relation:
    """A table that queries and rules can name."""

    name: str
    columns: tuple[str, ...]
    sorts: tuple[str, ...]
    summary: str
    # The heading under which its file lists it.
    topic: str


@dataclass(frozen=True)
class Step:
    """One fact of a derivation. The relation of a union is "="."""

    relation: str
    arguments: tuple[Cell, ...]
    # The indices of the earlier steps that it follows from.
    premises: tuple[int, ...]
    # All three are None for what the program or an option supplies.
    rule: str | None
    rule_file: str | None
    rule_line: int | None
    # The place in the program that the fact is about, if there is one.
    file: str
    line: int | None
    column: int | None
    source_line: str = field(default="", repr=False, compare=False)
