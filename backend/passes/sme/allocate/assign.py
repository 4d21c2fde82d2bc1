"""Gives a tile to each variable at each moment that it is in ZA, by colouring its stays there."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations, pairwise

import networkx as nx

from eggcrate.backend.passes.sme.allocate.spill_placement import Residence
from eggcrate.backend.passes.sme.allocate.steps import Held, Moment, Routine, Step
from eggcrate.backend.passes.sme.coloring import Colours, colour
from eggcrate.backend.passes.sme.live_ranges import Variable
from eggcrate.backend.passes.sme.za import MASKS

Layouts = dict[Moment, dict[Variable, int]]
_Atom = tuple[Moment, Variable]


@dataclass(eq=False)
class _Stay:
    """The connected moments for which a variable is in ZA."""

    variable: Variable
    moments: list[Moment] = field(default_factory=list)
    # Pairs of its moments, and how often control passes from the one to the other.
    links: list[tuple[float, Moment, Moment]] = field(default_factory=list)


def place(routine: Routine, residence: Residence) -> Layouts:
    return _Placer(routine, residence).layouts


class _Placer:
    def __init__(self, routine: Routine, residence: Residence) -> None:
        self._routine = routine
        moments = dict.fromkeys(m for run in routine.flow.runs for m in routine.moments(run))
        self.layouts: Layouts = {moment: {} for moment in moments}
        self._stays: list[_Stay] = []
        self._numbers: dict[_Atom, int] = {}
        self._find_stays(residence)
        graph = self._interference(residence)
        given = {} if residence.choices else self._given(graph)
        nx.set_node_attributes(graph, given, "given")
        colours = colour(graph)
        if given and len(colours) < len(graph):
            given, colours = {}, colour(self._interference(residence))
        self._spare_copies(graph, colours, given)
        self._lay_out(colours)

    def _find_stays(self, residence: Residence) -> None:
        together: nx.utils.UnionFind[_Atom] = nx.utils.UnionFind()
        links = []
        for run, passages in residence.passages.items():
            moments = self._routine.moments(run)
            for before, passage, after in zip(moments, passages, moments[1:], strict=False):
                for held in passage.kept:
                    together.union((before, held.variable), (after, held.variable))
                    links.append((held.variable, (run.frequency, before, after)))
        numbers: dict[_Atom, int] = {}
        for moment in self.layouts:
            for variable in sorted(residence.at[moment], key=lambda each: each.number):
                number = numbers.setdefault(together[moment, variable], len(numbers))
                if number == len(self._stays):
                    self._stays.append(_Stay(variable))
                self._numbers[moment, variable] = number
                self._stays[number].moments.append(moment)
        for variable, link in links:
            self._stays[self._numbers[link[1], variable]].links.append(link)

    def _interference(self, residence: Residence) -> "nx.Graph[int]":
        graph: nx.Graph[int] = nx.Graph()
        for number, stay in enumerate(self._stays):
            # One that is given no tile of its own must move. That is cheap if it has a cold link.
            cost = 1 + int(1024 * sum(link[0] for link in stay.links) / (len(stay.links) or 1))
            graph.add_node(number, bits=stay.variable.bits, cost=cost * stay.variable.granules)
        groups = (sorted(self._numbers[m, v] for v in residence.at[m]) for m in self.layouts)
        for group in dict.fromkeys(map(tuple, groups)):
            graph.add_edges_from(combinations(group, 2))
        return graph

    def _given(self, graph: "nx.Graph[int]") -> Colours:
        """Return the ids that the program states, if they agree with each other."""
        given: Colours = {}
        for step in (moment for moment in self.layouts if isinstance(moment, Step)):
            stated = step.operation.attributes.get("tile_id") if step.operation else None
            held = self._routine.accessed(step)
            if stated and held:
                number, tile = self._numbers[step, held.variable], stated.integer
                exists = stated.kind == "integer" and tile in range(len(MASKS[held.variable.bits]))
                if not exists or given.setdefault(number, tile) != tile:
                    return {}
        clashes = (self._mask(a, given) & self._mask(b, given) for a, b in graph.edges)
        return {} if any(clashes) else given

    def _mask(self, number: int, colours: Colours) -> int:
        return MASKS[self._stays[number].variable.bits][colours[number]] if number in colours else 0

    def _copies(self) -> Iterator[tuple[int, int]]:
        for steps in self._routine.steps.values():
            for before, step in pairwise(steps):
                if (
                    isinstance(step.source, Held)
                    and (before, step.source.variable) in self._numbers
                ):
                    source = self._numbers[before, step.source.variable]
                    yield source, self._numbers[step, step.writes[0].variable]

    def _spare_copies(self, graph: "nx.Graph[int]", colours: Colours, given: Colours) -> None:
        """A copy costs nothing if it takes over the tile of a source that leaves."""
        fixed = set(given)
        for pair in (each for each in self._copies() if colours.keys() >= set(each)):
            for stays, moves in (pair, pair[::-1]):
                wanted = self._mask(stays, colours)
                if moves not in fixed and not any(
                    wanted & self._mask(other, colours) for other in graph[moves]
                ):
                    colours[moves] = colours[stays]
                    fixed.update(pair)
                    break

    def _lay_out(self, colours: Colours) -> None:
        """While only wider tiles have been placed, there is a free one at every moment."""
        taken: Counter[Moment] = Counter()
        wanted: Counter[Moment] = Counter()
        for number, stay in enumerate(self._stays):
            for moment in stay.moments:
                wanted[moment] |= self._mask(number, colours)
        for bits, masks in MASKS.items():
            homeless = []
            for number, stay in enumerate(self._stays):
                if stay.variable.bits != bits:
                    continue
                mask = self._mask(number, colours)
                if mask and not any(mask & taken[moment] for moment in stay.moments):
                    self._put(stay.variable, stay.moments, colours[number], taken)
                else:
                    homeless.append(stay)
            for stay in homeless:
                for moments, free in _pieces(stay, masks, taken):
                    tile = min(free, key=lambda t: sum(bool(masks[t] & wanted[m]) for m in moments))
                    self._put(stay.variable, moments, tile, taken)

    def _put(
        self, variable: Variable, moments: list[Moment], tile: int, taken: Counter[Moment]
    ) -> None:
        for moment in moments:
            self.layouts[moment][variable] = tile
            taken[moment] |= MASKS[variable.bits][tile]


def _pieces(
    stay: _Stay, masks: list[int], taken: Counter[Moment]
) -> list[tuple[list[Moment], list[int]]]:
    """Split a stay into pieces that each have a free tile. The coldest links are the ones cut."""
    pieces: nx.utils.UnionFind[Moment] = nx.utils.UnionFind()
    blocked = {moment: taken[moment] for moment in stay.moments}
    for _, before, after in sorted(stay.links, key=lambda link: -link[0]):
        both = blocked[pieces[before]] | blocked[pieces[after]]
        if any(not mask & both for mask in masks):
            pieces.union(before, after)
            blocked[pieces[before]] = both
    members = defaultdict(list)
    for moment in stay.moments:
        members[pieces[moment]].append(moment)
    return [
        (moments, [tile for tile, mask in enumerate(masks) if not mask & blocked[root]])
        for root, moments in members.items()
    ]
