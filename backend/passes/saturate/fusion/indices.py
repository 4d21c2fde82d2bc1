"""The affine indices of rules/schema/fusion.egg, read from an e-graph."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from eggcrate.backend.engine.runtime.egraph import EGraph
from eggcrate.backend.extraction import EClass, extract

# For each constructor: its weight in the choice among equal terms, and the columns of its children.
_CONSTRUCTORS = {
    "fixed-index": (1, ()),
    "loop-index": (2, ()),
    "scaled-sum": (2, (0, 2)),
    "quotient-index": (20, (0,)),
    "remainder-index": (20, (0,)),
}


class Index(NamedTuple):
    """An affine expression. Its text has `{n}` for the dimension of loop n."""

    text: str
    # The loops that it depends on, each with its extent.
    loops: frozenset[tuple[int, int]] = frozenset()
    divisions: int = 0
    # The loop whose index it is, if it is just that.
    loop: int | None = None

    @property
    def is_simple(self) -> bool:
        return self.loop is not None or not self.loops

    @property
    def operand(self) -> str:
        return f"({self.text})" if " " in self.text else self.text


def loop_index(loop: int, extent: int) -> Index:
    return Index("0") if extent == 1 else Index(f"{{{loop}}}", frozenset([(loop, extent)]), 0, loop)


class Indices:
    def __init__(self, graph: EGraph) -> None:
        self._nodes: defaultdict[EClass, list[tuple[int, Any, list[Any]]]] = defaultdict(list)
        for name, (weight, columns) in _CONSTRUCTORS.items():
            for *row, eclass in graph.raw_rows(name):
                cells = [c if n in columns else graph.number(c) for n, c in enumerate(row)]
                children = [*{row[n] for n in columns}]
                self._nodes[eclass].append((weight, (name, *cells), children))
        self._ends = {row[-1] for row in graph.raw_rows("no-exprs")}
        self._links: dict[EClass, tuple[EClass, EClass]] = {
            each: (first, rest) for first, rest, each in graph.raw_rows("expr-cons")
        }
        self.index, self.indices = cache(self._index), cache(self._indices)

    def _index(self, eclass: EClass) -> Index | None:
        """Return the simplest term of the class, if it is an index."""
        if eclass not in self._nodes:
            return None
        best = extract(eclass, lambda each: self._nodes.get(each, ()))
        return _spelled(eclass, best) if eclass in best else None

    def _indices(self, items: EClass) -> Sequence[Index] | None:
        """Return None if the rules have not worked the list out."""
        found = []
        while items not in self._ends:
            first, items = self._links.get(items, (None, None))
            if (index := self.index(first)) is None:
                return None
            found.append(index)
        return tuple(found)


def _spelled(eclass: EClass, best: dict[EClass, Any]) -> Index:
    name, *cells = best[eclass]
    if name == "fixed-index":
        return Index(str(cells[0]))
    if name == "loop-index":
        return loop_index(*cells)
    first = _spelled(cells[0], best)
    if name != "scaled-sum":
        operator = "floordiv" if name == "quotient-index" else "mod"
        return Index(f"{first.operand} {operator} {cells[1]}", first.loops, first.divisions + 1)
    second = _spelled(cells[2], best)
    text = first.text if cells[1] == 1 else f"{first.operand} * {cells[1]}"
    text += "" if second.text == "0" else f" + {second.text}".replace("+ -", "- ", 1)
    return Index(text, first.loops | second.loops, first.divisions + second.divisions)
