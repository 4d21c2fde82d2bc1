"""Assigns tiles to the segments into which spilling has split the live ranges, by colouring."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations, pairwise

import networkx as nx

from eggcrate.backend.passes.sme.allocate.spill_placement import SpillPlacement
from eggcrate.backend.passes.sme.allocate.steps import Held, ProgramPoint, Routine, Step
from eggcrate.backend.passes.sme.allocate.uses import Unsupported
from eggcrate.backend.passes.sme.coloring import Colours, colour
from eggcrate.backend.passes.sme.live_ranges import LiveRange
from eggcrate.backend.passes.sme.za import MASKS
from eggcrate.frontend.ir.names import short_name

Layouts = dict[ProgramPoint, dict[LiveRange, int]]
_Atom = tuple[ProgramPoint, LiveRange]


@dataclass(eq=False)
class _LiveSegment:
    """The connected program points for which a live range is in ZA."""

    range: LiveRange
    points: list[ProgramPoint] = field(default_factory=list)
    # Pairs of its program points, and how often control passes from the one to the other.
    links: list[tuple[float, ProgramPoint, ProgramPoint]] = field(default_factory=list)

    @property
    def cost(self) -> int:
        """One that is given no tile of its own must move. That is cheap if its links are cold."""
        weight = int(1024 * sum(link[0] for link in self.links) / (len(self.links) or 1))
        return (1 + weight) * self.range.granules


class TileAssignment:
    def __init__(self, routine: Routine, placement: SpillPlacement) -> None:
        self._routine = routine
        self.layouts: Layouts = {p: {} for each in routine.steps for p in routine.points(each)}
        # The granules that are in use at each program point, and those of each live range.
        self._taken, self._used = Counter[ProgramPoint](), Counter[LiveRange]()
        self._parts: list[_LiveSegment] = []
        self._numbers: dict[_Atom, int] = {}
        self._find_parts(placement)
        graph = self._interference(placement)
        given = {} if placement.choices else self._given(graph)
        nx.set_node_attributes(graph, given, "given")
        colours = colour(graph)
        if given and len(colours) < len(graph):
            given, colours = {}, colour(self._interference(placement))
        self._spare_copies(graph, colours, given)
        self._lay_out(colours)
        self._check_stated_interference()

    def _find_parts(self, placement: SpillPlacement) -> None:
        together: nx.utils.UnionFind[_Atom] = nx.utils.UnionFind()
        links = []
        for segment, transitions in placement.transitions.items():
            points = self._routine.points(segment)
            for before, transition, after in zip(points, transitions, points[1:], strict=False):
                for held in transition.kept:
                    together.union((before, held.range), (after, held.range))
                    links.append((held.range, (segment.frequency, before, after)))
        numbers: dict[_Atom, int] = {}
        for point in self.layouts:
            for live_range in sorted(placement.at[point], key=lambda each: each.number):
                number = numbers.setdefault(together[point, live_range], len(numbers))
                if number == len(self._parts):
                    self._parts.append(_LiveSegment(live_range))
                self._numbers[point, live_range] = number
                self._parts[number].points.append(point)
        for live_range, link in links:
            self._parts[self._numbers[link[1], live_range]].links.append(link)

    def _interference(self, placement: SpillPlacement) -> "nx.Graph[int]":
        graph = self._routine.ranges.graph([(each.range, each.cost) for each in self._parts])
        groups = (sorted(self._numbers[m, v] for v in placement.at[m]) for m in self.layouts)
        for group in dict.fromkeys(map(tuple, groups)):
            graph.add_edges_from(combinations(group, 2))
        return graph

    def _given(self, graph: "nx.Graph[int]") -> Colours:
        """Return the ids that the program states, if they agree with each other."""
        given: Colours = {}
        for step in (point for point in self.layouts if isinstance(point, Step)):
            stated = step.operation.attributes.get("tile_id") if step.operation else None
            held = self._routine.accessed(step)
            if stated and held:
                number, tile = self._numbers[step, held.range], stated.integer
                exists = stated.kind == "integer" and tile in range(len(MASKS[held.range.bits]))
                if not exists or given.setdefault(number, tile) != tile:
                    return {}
        clashes = (self._mask(a, given) & self._mask(b, given) for a, b in graph.edges)
        return {} if any(clashes) else given

    def _mask(self, number: int, colours: Colours) -> int:
        return MASKS[self._parts[number].range.bits][colours[number]] if number in colours else 0

    def _copies(self) -> Iterator[tuple[int, int]]:
        """Yield the pairs that had better share a tile: the ends of copies, and of users' ties."""
        for steps in self._routine.steps.values():
            for before, step in pairwise(steps):
                if isinstance(step.source, Held) and (before, step.source.range) in self._numbers:
                    source = self._numbers[before, step.source.range]
                    yield source, self._numbers[step, step.writes[0].range]
        ranges, hints = self._routine.ranges, self._routine.tiles.hints
        numbered = [(each.range, number) for number, each in enumerate(self._parts)]
        last, first = dict(numbered), dict(reversed(numbered))
        for value in sorted(hints.keys() & ranges.keys(), key=lambda each: each.id):
            for a, b in ((ranges[value], ranges[each]) for each in hints[value] if each in ranges):
                if a in last and b in first and a.bits == b.bits:
                    yield last[a], first[b]

    def _spare_copies(self, graph: "nx.Graph[int]", colours: Colours, given: Colours) -> None:
        """A copy costs nothing if it takes over the tile of a source that leaves."""
        fixed = set(given)
        for pair in (each for each in self._copies() if colours.keys() >= set(each)):
            for kept, moves in (pair, pair[::-1]):
                wanted = self._mask(kept, colours)
                is_free = not any(wanted & self._mask(other, colours) for other in graph[moves])
                if is_free and moves not in fixed:
                    colours[moves] = colours[kept]
                    fixed.update(pair)
                    break

    def _lay_out(self, colours: Colours) -> None:
        """While only wider tiles have been placed, there is a free one at every program point."""
        taken, wanted = self._taken, Counter[ProgramPoint]()
        for number, part in enumerate(self._parts):
            for point in part.points:
                wanted[point] |= self._mask(number, colours)
        for bits, masks in MASKS.items():
            uncoloured = []
            for number, part in enumerate(self._parts):
                if part.range.bits != bits:
                    continue
                mask = self._mask(number, colours)
                if mask and not any(mask & taken[point] for point in part.points):
                    self._put(part.range, part.points, colours[number])
                else:
                    uncoloured.append(part)
            for part in uncoloured:
                for points, free in _pieces(part, masks, taken):
                    tile = min(free, key=lambda t: sum(bool(masks[t] & wanted[m]) for m in points))
                    self._put(part.range, points, tile)

    def _check_stated_interference(self) -> None:
        """The pieces of a segment without a colour take any free tile, whatever the graph says."""
        ranges = self._routine.ranges
        for a, b in ranges.interference.edges(ranges):
            if b in ranges and self._used[ranges[a]] & self._used[ranges[b]]:
                message = f"a rule says that {short_name(a)} and {short_name(b)} interfere, and no"
                raise Unsupported(b.owner.start, f"{message} tiles were found to keep them apart")

    def _put(self, live_range: LiveRange, points: list[ProgramPoint], tile: int) -> None:
        self._used[live_range] |= MASKS[live_range.bits][tile]
        for point in points:
            self.layouts[point][live_range] = tile
            self._taken[point] |= MASKS[live_range.bits][tile]


def _pieces(
    part: _LiveSegment, masks: list[int], taken: Counter[ProgramPoint]
) -> list[tuple[list[ProgramPoint], list[int]]]:
    """Split a live segment, at its coldest links, into pieces that each have a free tile."""
    pieces: nx.utils.UnionFind[ProgramPoint] = nx.utils.UnionFind()
    blocked = {point: taken[point] for point in part.points}
    for _, before, after in sorted(part.links, key=lambda link: -link[0]):
        both = blocked[pieces[before]] | blocked[pieces[after]]
        if any(not mask & both for mask in masks):
            pieces.union(before, after)
            blocked[pieces[before]] = both
    members = defaultdict(list)
    for point in part.points:
        members[pieces[point]].append(point)
    return [
        (points, [tile for tile, mask in enumerate(masks) if not mask & blocked[root]])
        for root, points in members.items()
    ]
