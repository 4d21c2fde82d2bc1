"""The allocator with splitting off: a live range has one tile, or else lives in memory for good."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import count

import networkx as nx

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.sme.coloring import colour
from eggcrate.backend.passes.sme.live_ranges import LiveRange, LiveRanges, Move, Tie
from eggcrate.backend.passes.sme.za import FIRST_IN_MEMORY, GRANULES, MASKS, mask, mask_to_state
from eggcrate.frontend.diagnostics import Diagnostic, Severity, diagnose
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.names import short_name

# Spill costs are integers, so that their sums are exact. No block is rarer than 1 in this many.
_SCALE = 1_000_000


def assign(facts: Facts) -> "Assignment":
    return Assignment(facts)


class Assignment:
    def __init__(self, facts: Facts) -> None:
        self.ids: dict[Value, int] = {}
        # The value whose id each tile operation carries.
        self.accesses: dict[Operation, Value] = {}
        # The granules that each routine uses.
        self.masks: dict[Operation, int] = {}
        self.diagnostics: list[Diagnostic] = []
        # The routines that need a move, or a tile in memory.
        self.unfit: set[Operation] = set()
        self._source, values = facts.program.source, facts.rows("tile-value")
        self._routines: dict[Value, Operation] = {value: routine for value, _, routine in values}
        singles = (LiveRange(value, bits, [value]) for value, bits, _ in values)
        self._ranges = ranges = LiveRanges(singles, nx.Graph(facts.rows("interferes")))
        self._costs: Counter[Value] = Counter()
        frequency = dict(facts.rows("frequency")) if values else {}
        for operation, value in sorted(facts.rows("works-on-tile"), key=lambda row: row[0].id):
            if value in ranges:
                self.accesses[operation] = value
                self._costs[value] += round(frequency.get(operation.block, 1.0) * _SCALE)
                self._precolour(operation, ranges[value])
        ties = (Tie(o, a, b) for o, a, b in facts.rows("tie") if a in ranges and b in ranges)
        self._report_moves(ranges.coalesce(sorted(ties, key=_program_order)))
        by_routine = defaultdict(list)
        for each in ranges.in_order():
            by_routine[self._routines[each.first]].append(each)
        for routine, members in by_routine.items():
            self._assign(routine, members)

    def _precolour(self, operation: Operation, single: LiveRange) -> None:
        if (stated := operation.attributes.get("tile_id")) is None:
            return
        value, bits, tile = single.first, single.bits, stated.integer
        exists = tile in range(len(MASKS[bits])) or tile in range(FIRST_IN_MEMORY, 2**31)
        if stated.kind != "integer" or not exists:
            message = f"there is no {bits}-bit tile {stated.as_space}"
            self._report(value, operation, "invalid-ir", message)
        elif not single.precoloured:
            single.precoloured = value, tile
        elif single.precoloured[1] != tile:
            message = f"an earlier operation gives {short_name(value)} another tile_id"
            self._report(value, operation, "tile-move", f"a move is needed: {message}")

    def _assign(self, routine: Operation, ranges: list[LiveRange]) -> None:
        graph = self._ranges.graph([(r, sum(self._costs[v] for v in r.values)) for r in ranges])
        given = {node: each.precoloured[1] for node, each in enumerate(ranges) if each.precoloured}
        in_za = {node: tile for node, tile in given.items() if tile < FIRST_IN_MEMORY}
        nx.set_node_attributes(graph, in_za, "given")
        tiles = given | colour(graph.subgraph(set(graph) - (set(given) - set(in_za))).copy())
        taken = set(given.values())
        unused = (tile for tile in count(FIRST_IN_MEMORY) if tile not in taken)
        masks = {True: 0, False: 0}
        for node, each in enumerate(ranges):
            if node not in tiles:
                tiles[node] = next(unused)
            self.ids.update(dict.fromkeys(each.values, tiles[node]))
            masks[any(v in self._costs for v in each.values)] |= mask(each.bits, tiles[node])
        self.masks[routine] = mask_to_state(routine, masks[True], masks[False])
        for node in (node for node in graph if tiles[node] >= FIRST_IN_MEMORY):
            self._report_spill(ranges[node].first, [ranges[n].first for n in sorted(graph[node])])
        for a, b in map(sorted, graph.subgraph(given).edges):
            shared = mask(ranges[a].bits, tiles[a]) & mask(ranges[b].bits, tiles[b])
            if shared or tiles[a] == tiles[b] >= FIRST_IN_MEMORY:
                one, other = ranges[a].first, ranges[b].first
                message = (
                    f"a move is needed: the tile_id of {short_name(other)} overlaps a live tile"
                )
                note = one.offset, f"{short_name(one)} is still live there"
                self._report(other, other.owner, "tile-move", message, [note])

    def _report_spill(self, value: Value, neighbours: list[Value]) -> None:
        ids, name = self.ids, short_name(value)
        holders = [each for each in neighbours if ids[each] < FIRST_IN_MEMORY][:GRANULES]
        notes = [(each.offset, f"{short_name(each)} holds tile {ids[each]}") for each in holders]
        message = f"{name} has no SME virtual tile, and lives in memory with the id {ids[value]}"
        self._report(value, value.owner, "tile-spill", message, notes)

    def _report_moves(self, moves: list[Move]) -> None:
        """Report the first move that each operation needs."""
        firsts = {move.tie.operation: move for move in reversed(moves)}
        for (operation, source, target), first, second, interfere in firsts.values():
            one, other = sorted((first, second), key=lambda value: value.offset)
            cause = "are live together" if interfere else "are given different ids"
            note = (
                f"{short_name(one)} and {short_name(other)} {cause}, yet ties put both in one tile"
            )
            tied = f"{short_name(source)} to {short_name(target)}"
            message = f"a move is needed from {tied}, which cannot share an SME virtual tile"
            self._report(target, operation, "tile-move", message, [(one.offset, note)])

    def _report(
        self,
        about: Value,
        at: Operation,
        code: str,
        text: str,
        notes: Iterable[tuple[int, str]] = (),
    ) -> None:
        severity: Severity = "warning" if code == "tile-spill" else "error"
        self.diagnostics.append(diagnose(self._source, at.start, severity, code, text, [*notes]))
        self.unfit.add(self._routines[about])


def _program_order(tie: Tie) -> tuple[int, ...]:
    """A tie of an operand takes effect as its operation begins, and any other as it ends."""
    operation, source, target = tie
    is_operand = source in operation.operands
    return operation.entry if is_operand else operation.exit - 1, source.id, target.id
