"""Picks the term that stands for an e-class of a user's sort, as egglog's extraction does."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any

from eggcrate.backend.engine.language.subsumption import PROHIBITIVE_COST
from eggcrate.backend.engine.language.symbols import Sort, Table, is_users
from eggcrate.backend.engine.runtime.egraph import EGraph
from eggcrate.backend.engine.runtime.stratify import Library
from eggcrate.backend.extraction.trees import extract

Maker = tuple[Table, Sequence[Any]]


def cheapest_terms(library: Library, graph: EGraph, sort: Sort) -> dict[Hashable, Maker]:
    """A constructor costs 1, unless it has a `:cost`."""
    nodes: defaultdict[Hashable, list[tuple[float, Maker, list[Hashable]]]] = defaultdict(list)
    tables = (each for namespace in library.user.namespaces for each in namespace.tables.values())
    for table in (each for each in tables if each.kind == "constructor"):
        subsumed = {*map(tuple, graph.subsumed_rows(table.name))}
        usual = library.user.term_costs.get(table, 1)
        for row in graph.raw_rows(table.name):
            cells = zip(table.inputs, row, strict=False)
            children: list[Hashable] = [
                (of, cell) for of, cell in cells if is_users(of.name) and not of.parts
            ]
            cost = PROHIBITIVE_COST if tuple(row) in subsumed else usual
            nodes[table.output, row[-1]].append((cost, (table, row), children))
    roots: list[tuple[float, Any, list[Hashable]]] = [(0, None, [*nodes])]
    best: dict[Any, Maker] = extract(None, lambda key: nodes.get(key, ()) if key else roots)
    return {key[1]: maker for key, maker in best.items() if key and key[0] is sort}
