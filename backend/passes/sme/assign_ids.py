"""Gives every tile value an id, from the ties and the interference that the rules derive."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count

import networkx as nx

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.sme import reports
from eggcrate.backend.passes.sme.coalesce import Group, Tie, coalesce
from eggcrate.backend.passes.sme.coloring import colour
from eggcrate.backend.passes.sme.za import FIRST_IN_MEMORY, MASKS, mask, mask_to_state
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.ir.core import Operation, Value

# An access in a loop costs more than any number of accesses outside it.
_LOOP_WEIGHT = 2**32


@dataclass
class Assignment:
    ids: dict[Value, int] = field(default_factory=dict)
    # The value whose id each tile operation carries.
    accesses: dict[Operation, Value] = field(default_factory=dict)
    # The granules that each routine uses.
    masks: dict[Operation, int] = field(default_factory=dict)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    # The routines that need a move, or a tile in memory.
    unfit: set[Operation] = field(default_factory=set)


def assign(facts: Facts) -> Assignment:
    return _Assigner(facts).assignment


class _Assigner:
    def __init__(self, facts: Facts) -> None:
        self.assignment = Assignment()
        self._source = facts.program.source
        self._bits: dict[Value, int] = {}
        self._routines: dict[Value, Operation] = {}
        for value, bits, routine in sorted(facts.rows("tile-value"), key=lambda row: row[0].id):
            self._bits[value], self._routines[value] = bits, routine
        self._costs: Counter[Value] = Counter()
        self._given: dict[Value, int] = {}
        for operation, value, loops in sorted(facts.rows("tile-access"), key=lambda r: r[0].id):
            self.assignment.accesses[operation] = value
            self._costs[value] += _LOOP_WEIGHT**loops
            with self._blaming(self._routines[value]):
                self._note_given_id(operation, value)

        self._interference: nx.Graph[Value] = nx.Graph()
        self._interference.add_nodes_from(self._bits)
        self._interference.add_edges_from(facts.rows("interferes"))
        ties = [Tie(*row) for row in facts.rows("tie")]
        groups, moves = coalesce(self._interference, ties, self._given)
        self.assignment.diagnostics += reports.moves(self._source, moves)
        groups_of = {value: group for group in groups for value in group.values}
        self.assignment.unfit.update(
            self._routines[b] for _, a, b in facts.rows("tie") if groups_of[a] is not groups_of[b]
        )
        by_routine = defaultdict(list)
        for group in groups:
            by_routine[self._routines[group.values[0]]].append(group)
        for routine, members in by_routine.items():
            with self._blaming(routine):
                self._assign_routine(routine, members)

    @contextmanager
    def _blaming(self, routine: Operation) -> Iterator[None]:
        before = len(self.assignment.diagnostics)
        yield
        if len(self.assignment.diagnostics) > before:
            self.assignment.unfit.add(routine)

    def _note_given_id(self, operation: Operation, value: Value) -> None:
        stated = operation.attributes.get("tile_id")
        if stated is None:
            return
        bits, tile = self._bits[value], stated.integer
        exists = stated.kind == "integer" and (
            tile in range(len(MASKS[bits])) or tile >= FIRST_IN_MEMORY
        )
        if not exists or tile >= 2**31:
            self.assignment.diagnostics.append(reports.no_such_tile(self._source, operation, bits))
        elif self._given.setdefault(value, tile) != tile:
            self.assignment.diagnostics.append(reports.two_ids(self._source, operation, value))

    def _assign_routine(self, routine: Operation, groups: list[Group]) -> None:
        graph = self._group_graph(groups)
        given = {n: self._given[group.given] for n, group in enumerate(groups) if group.given}
        in_za = {node: tile for node, tile in given.items() if tile < FIRST_IN_MEMORY}
        nx.set_node_attributes(graph, in_za, "given")
        tiles = given | colour(graph.subgraph(set(graph) - (set(given) - set(in_za))).copy())
        taken = set(given.values())
        unused = (tile for tile in count(FIRST_IN_MEMORY) if tile not in taken)
        masks = {True: 0, False: 0}
        for node, group in enumerate(groups):
            if node not in tiles:
                tiles[node] = next(unused)
            self.assignment.ids.update(dict.fromkeys(group.values, tiles[node]))
            is_named = any(value in self._costs for value in group.values)
            masks[is_named] |= mask(self._bits[group.values[0]], tiles[node])
        self.assignment.masks[routine] = mask_to_state(routine, masks[True], masks[False])
        self._report(groups, graph, given)

    def _group_graph(self, groups: list[Group]) -> "nx.Graph[int]":
        graph: nx.Graph[int] = nx.Graph()
        node_of = {value: node for node, group in enumerate(groups) for value in group.values}
        for node, group in enumerate(groups):
            cost = sum(self._costs[value] for value in group.values)
            graph.add_node(node, bits=self._bits[group.values[0]], cost=cost)
        edges = {(node_of[a], node_of[b]) for a, b in self._interference.edges(node_of)}
        graph.add_edges_from(sorted(edges))
        return graph

    def _report(self, groups: list[Group], graph: "nx.Graph[int]", given: dict[int, int]) -> None:
        ids, found = self.assignment.ids, self.assignment.diagnostics
        for node, group in enumerate(groups):
            first = group.values[0]
            if ids[first] >= FIRST_IN_MEMORY:
                rivals = [groups[other].values[0] for other in sorted(graph[node])]
                found.append(reports.spill(self._source, first, rivals, ids))
        for a, b in graph.subgraph(given).edges:
            one, other = groups[min(a, b)].values[0], groups[max(a, b)].values[0]
            shared = mask(self._bits[one], ids[one]) & mask(self._bits[other], ids[other])
            if shared or ids[one] == ids[other] >= FIRST_IN_MEMORY:
                found.append(reports.overlap(self._source, one, other))
