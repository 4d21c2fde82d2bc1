"""Draws what ZA holds from operation to operation, and beside it the values that are not in it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from eggcrate._page.drawing import Bar, Lane, Link, Picture, packed
from eggcrate._page.parts import Parts
from eggcrate.backend.facts import Facts
from eggcrate.backend.tiles.za import GRANULES, granules
from eggcrate.frontend.ir import Operation, Value
from eggcrate.frontend.names import short_name

# The lanes between ZA and what is outside it, and the width of a value there.
_GAP, _PARKED = 1, 2


class _Stay(NamedTuple):
    """A value is in one tile from one line to another."""

    value: Value
    tile: int
    first: int
    last: int


def tile_pictures(facts: Facts, parts: Parts) -> Iterator[Picture]:
    held: defaultdict[Operation, set[tuple[Value, int]]] = defaultdict(set)
    for operation, value, tile in facts.rows("in-za"):
        held[operation].add((value, tile))
    if not held:
        return
    frames, by_routine = dict(facts.rows("frame")), defaultdict(list)
    for operation in sorted(held, key=lambda each: each.id):
        by_routine[frames[operation]].append((parts.line(operation), held[operation]))
    drawer = _Drawer(facts, parts)
    for routine, moments in by_routine.items():
        yield drawer.picture(routine, _stays(moments))


def _stays(moments: Sequence[tuple[int, set[tuple[Value, int]]]]) -> list[_Stay]:
    stays: list[_Stay] = []
    begun: dict[tuple[Value, int], int] = {}
    previous = 0
    for line, held in (*moments, (0, set())):
        stays += (_Stay(*each, begun.pop(each), previous) for each in begun.keys() - held)
        begun = dict.fromkeys(held, line) | begun
        previous = line
    return sorted(stays, key=lambda stay: (stay.first, stay.value.id, stay.tile))


def _first_lane(bits: int, tile: int) -> int:
    """Tiles interleave in ZA. With the bits of an id reversed, each is one run of lanes."""
    return int(f"{tile:04b}"[::-1], 2) // granules(bits) * granules(bits)


class _Drawer:
    def __init__(self, facts: Facts, parts: Parts) -> None:
        self._parts = parts
        self._bits = {value: bits for value, bits, _ in facts.rows("tile-value")}
        ways = defaultdict(list)
        for value, way, _ in facts.rows("tile-way"):
            ways[value].append(way)
        self._ways: Mapping[Value, list[str]] = ways

    def _bar(self, stay: _Stay) -> Bar:
        value, tile, first, last = stay
        bits, name = self._bits[value], short_name(value)
        place = _first_lane(bits, tile), granules(bits), first, last
        title = f"{name} is in the {bits}-bit tile {tile}"
        return Bar(*place, "solid", ("tile", str(tile)), self._parts.number(value), title, name)

    def picture(self, routine: Operation, stays: list[_Stay]) -> Picture:
        parts = self._parts
        picture = Picture(parts.line(routine), parts.last_line(routine), GRANULES)
        span = stays[0].first, max(stay.last for stay in stays)
        picture.headings.append(Lane(0, GRANULES, "16 granules"))
        picture.bars += [
            Bar(0, GRANULES, *span, "faint", None, None, "free"),
            *map(self._bar, stays),
        ]
        by_value = defaultdict(list)
        for stay in stays:
            by_value[stay.value].append(stay)
        absences = [
            pair for value in by_value if value in self._ways for pair in pairwise(by_value[value])
        ]
        lanes = packed((before.last, after.first) for before, after in absences)
        for (before, after), lane in zip(absences, lanes, strict=True):
            self._park(picture, before, after, GRANULES + _GAP + lane * _PARKED)
        if lanes:
            picture.lanes += _GAP + (max(lanes) + 1) * _PARKED
            picture.headings.append(Lane(GRANULES, picture.lanes - GRANULES, "out"))
        return picture

    def _park(self, picture: Picture, before: _Stay, after: _Stay, lane: int) -> None:
        name, part = short_name(before.value), self._parts.number(before.value)
        title = f"{name} is not in ZA: {', '.join(self._ways[before.value])}"
        picture.bars.append(
            Bar(lane, _PARKED, before.last, after.first, "faulty", None, part, title)
        )
        for stay, line in ((before, before.last), (after, after.first)):
            bar = self._bar(stay)
            ends = bar.lane + bar.width - 0.5, line, lane - 0.5, line
            picture.links.append(Link(*ends, "faulty", part, title))
