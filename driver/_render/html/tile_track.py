"""Draws what ZA holds from line to line, and beside it the live values that are not in it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from eggcrate._render.html.drawing import Bar, Lane, Link, Picture, packed
from eggcrate._render.html.parts import Parts
from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.sme.allocate.cfg import Segment
from eggcrate.backend.passes.sme.allocate.driver import allocate
from eggcrate.backend.passes.sme.allocate.plan import Plan
from eggcrate.backend.passes.sme.allocate.steps import Held, ProgramPoint
from eggcrate.backend.passes.sme.live_ranges import LiveRange
from eggcrate.backend.passes.sme.za import GRANULES
from eggcrate.frontend.ir.core import Value
from eggcrate.frontend.ir.names import short_name

# The lanes between ZA and what is outside it, and the width of a value there.
_GAP, _OUTSIDE = 1, 2

# For each live range, its value, and its tile if it is in ZA.
_Snapshot = dict[LiveRange, tuple[Value, int | None]]


class _LiveSegment(NamedTuple):
    range: LiveRange
    value: Value
    tile: int | None
    first: int
    last: int


def tile_pictures(facts: Facts, parts: Parts) -> Iterator[Picture]:
    if facts.rows("uses-za"):
        drawer = _Drawer(facts, parts)
        yield from filter(None, map(drawer.picture, facts.result(allocate).plans.values()))


def _stays(snapshots: Mapping[int, _Snapshot]) -> list[_LiveSegment]:
    """A live range that lives on stays where it is until the next snapshot."""
    stays: list[_LiveSegment] = []
    begun: dict[LiveRange, _LiveSegment] = {}
    previous = 0
    for line, snapshot in (*sorted(snapshots.items()), (0, {})):
        for live_range, stay in list(begun.items()):
            if snapshot.get(live_range) != (stay.value, stay.tile):
                stays.append(stay._replace(last=line - 1 if live_range in snapshot else previous))
                del begun[live_range]
        for live_range in (each for each in snapshot if each not in begun):
            begun[live_range] = _LiveSegment(live_range, *snapshot[live_range], line, line)
        previous = line
    return sorted(stays, key=lambda stay: (stay.first, stay.range.number))


def _first_lane(live_range: LiveRange, tile: int) -> int:
    """Tiles interleave in ZA. With the bits of an id reversed, each is one run of lanes."""
    return int(f"{tile:04b}"[::-1], 2) // live_range.granules * live_range.granules


class _Drawer:
    def __init__(self, facts: Facts, parts: Parts) -> None:
        # The plans may be of an edited text.
        self._source = facts.result(allocate).facts.program.source
        self._original = facts.program.source
        self._parts = {(v.offset, v.name): parts.number(v) for v in facts.program.values}

    def _offset(self, offset: int) -> int:
        return offset if self._source is self._original else self._source.original(offset)[1]

    def _line(self, offset: int) -> int:
        return self._original.place(self._offset(offset))[0]

    def _part(self, value: Value) -> int | None:
        return self._parts.get((self._offset(value.offset), value.name))

    def _first_tiles(self, plan: Plan) -> Iterator[tuple[int, str]]:
        for segment, steps in reversed(plan.routine.steps.items()):
            uses: list[tuple[ProgramPoint, list[Held]]] = [
                (s, s.reads + s.writes) for s in steps[::-1]
            ]
            uses.append((segment.source, list(plan.routine.entering(segment).values())))
            for point, values in uses:
                for held in (each for each in values if each.range in plan.layouts[point]):
                    if (part := self._part(held.value)) is not None:
                        yield part, str(plan.layouts[point][held.range])

    def _snapshots(self, plan: Plan, segment: Segment) -> Iterator[tuple[int, _Snapshot]]:
        """Yield the segment's two ends first, as an operation on the same line tells more."""
        routine, steps = plan.routine, plan.routine.steps[segment]

        def snapshot(point: ProgramPoint, live: Mapping[LiveRange, Held]) -> _Snapshot:
            resident, tiles = plan.placement.at[point], plan.layouts[point]
            return {v: (h.value, tiles[v] if v in resident else None) for v, h in live.items()}

        needed = set(routine.live[segment.sink])
        alive: list[set[LiveRange]] = []
        for step in reversed(steps):
            alive.append(needed | set(step.ranges))
            needed = needed - {h.range for h in step.writes} | {h.range for h in step.needs}
        known = dict(routine.entering(segment))
        found = []
        if segment.operations:
            yield self._line(segment.operations[0].start), snapshot(segment.source, known)
        for step, ranges in zip(steps, reversed(alive), strict=True):
            known |= {held.range: held for held in (*step.reads, *step.writes)}
            known = {v: held for v, held in known.items() if v in ranges or step.peeks}
            if step.operation:
                found.append((self._line(step.operation.start), snapshot(step, known)))
        if segment.operations:
            leaving = {v: known.get(v, held) for v, held in routine.live[segment.sink].items()}
            yield self._line(segment.operations[-1].start), snapshot(segment.sink, leaving)
        yield from found

    def _bar(self, stay: _LiveSegment, lane: int = 0) -> Bar:
        live_range, value, tile, first, last = stay
        name, part = short_name(value), self._part(value)
        if tile is None:
            return Bar(lane, _OUTSIDE, first, last, "faulty", None, part, f"{name} is not in ZA")
        place = _first_lane(live_range, tile), live_range.granules, first, last
        title = f"{name} is in the {live_range.bits}-bit tile {tile}"
        return Bar(*place, "solid", ("tile", str(tile)), part, title, name)

    def picture(self, plan: Plan) -> Picture | None:
        segments = plan.routine.cfg.segments
        stays = _stays(
            dict(each for segment in segments for each in self._snapshots(plan, segment))
        )
        if not stays:
            return None
        routine = plan.routine.operation
        picture = Picture(self._line(routine.start), self._line(routine.end - 1), GRANULES)
        picture.tiles = list(dict(self._first_tiles(plan)).items())
        span = stays[0].first, max(stay.last for stay in stays)
        picture.headings.append(Lane(0, GRANULES, "16 granules"))
        picture.bars.append(Bar(0, GRANULES, *span, "faint", None, None, "free"))
        outside = [stay for stay in stays if stay.tile is None]
        lanes = dict(zip(outside, packed(stay[3:] for stay in outside), strict=True))
        latest: dict[LiveRange, Bar] = {}
        for stay in stays:
            bar = self._bar(stay, GRANULES + _GAP + lanes.get(stay, 0) * _OUTSIDE)
            before = latest.get(stay.range)
            if before and before.last + 1 == bar.first and before.style != bar.style:
                ends = _edge(before), before.last, _edge(bar), bar.first
                picture.links.append(Link(*ends, "faulty", bar.part, bar.title))
            picture.bars.append(bar)
            latest[stay.range] = bar
        if lanes:
            picture.lanes += _GAP + (max(lanes.values()) + 1) * _OUTSIDE
            picture.headings.append(Lane(GRANULES, picture.lanes - GRANULES, "out"))
        return picture


def _edge(bar: Bar) -> float:
    """Return the side of a bar that faces the border of ZA."""
    return bar.lane - 0.5 + bar.width * (bar.lane < GRANULES)
