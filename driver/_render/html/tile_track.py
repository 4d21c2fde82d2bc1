"""Draws what ZA holds when each line runs, and beside it the live values that are not in it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from eggcrate._render.html.drawing import Bar, Halo, Lane, Link, Mark, Picture, packed
from eggcrate._render.html.faults import Fault
from eggcrate._render.html.parts import Parts
from eggcrate._render.html.tile_allocation import ShownAllocation, ShownRoutine
from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.sme.allocate.cfg import Segment
from eggcrate.backend.passes.sme.allocate.facts import inside
from eggcrate.backend.passes.sme.allocate.remarks import outcomes
from eggcrate.backend.passes.sme.allocate.steps import Held, ProgramPoint
from eggcrate.backend.passes.sme.live_ranges import LiveRange
from eggcrate.backend.passes.sme.za import GRANULES, MASKS
from eggcrate.frontend.ir.core import Operation, Value

# The lanes between ZA and what is outside it. There, a few values have room for their names.
_GAP, _WIDE, _NARROW, _FEW = 2, 4, 2, 2
_GAP_LANE = GRANULES + (_GAP - 1) / 2
_CODES = ("tile-spill", "tile-move", "tile-unsupported")

# For each live range, its value, and its tile if it is in ZA.
_Snapshot = dict[LiveRange, tuple[Value, int | None]]


class _LiveSegment(NamedTuple):
    range: LiveRange
    value: Value
    tile: int | None
    first: int
    last: int


def tile_pictures(facts: Facts, parts: Parts, faults: Sequence[Fault]) -> Iterator[Picture]:
    own = [each for each in faults if each.code in _CODES]
    for shown in facts.result(ShownAllocation).routines if facts.rows("uses-za") else ():
        if picture := _Drawer(shown, parts).picture(own):
            yield picture


def _stays(snapshots: Mapping[int, _Snapshot], jumps: Collection[int]) -> list[_LiveSegment]:
    """A live range that lives on stays where it is until the next snapshot, unless time jumps."""
    stays: list[_LiveSegment] = []
    begun: dict[LiveRange, _LiveSegment] = {}
    previous = 0
    for line, snapshot in (*sorted(snapshots.items()), (0, {})):
        for live_range, stay in list(begun.items()):
            lives_on = live_range in snapshot and line not in jumps
            if not lives_on or snapshot[live_range] != (stay.value, stay.tile):
                stays.append(stay._replace(last=line - 1 if lives_on else previous))
                del begun[live_range]
        for live_range in (each for each in snapshot if each not in begun):
            begun[live_range] = _LiveSegment(live_range, *snapshot[live_range], line, line)
        previous = line
    return sorted(stays, key=lambda stay: (stay.first, stay.range.number))


def _first_lane(live_range: LiveRange, tile: int) -> int:
    """Tiles interleave in ZA. With the bits of an id reversed, each is one run of lanes."""
    return int(f"{tile:04b}"[::-1], 2) // live_range.granules * live_range.granules


class _Drawer:
    """The plan may be of an edited text, in which loops are split and work is delayed."""

    def __init__(self, shown: ShownRoutine, parts: Parts) -> None:
        self._version, self._plan, self._ids = shown
        self._origins, self._parts = self._version.origins, parts
        # For each operation that runs after a later one, the line before which it now runs.
        self._late: dict[Operation, int] = {}
        waiting, latest = list[Operation](), -1
        for operation in inside(self._plan.routine.operation):
            if (original := self._origins.original(operation)) and original.id < latest:
                waiting.append(operation)
            elif original:
                self._late |= dict.fromkeys(waiting, parts.line(original))
                waiting, latest = [], original.id

    def _line(self, operation: Operation) -> int:
        if original := self._origins.original(operation):
            return self._parts.line(original)
        source, offset = self._version.facts.program.source.original(operation.start)
        return source.place(offset)[0]

    def _part(self, value: Value) -> int | None:
        original = self._origins.original(value)
        return self._parts.number(original) if original else None

    def _tile(self, point: ProgramPoint, held: Held) -> int | None:
        if self._ids is None:
            is_resident = held.range in self._plan.placement.at[point]
            return self._plan.layouts[point][held.range] if is_resident else None
        tile = self._ids.get(self._origins.original(held.value) or held.value)
        return tile if tile in range(len(MASKS[held.range.bits])) else None

    def _first_tiles(self) -> Iterator[tuple[int, str]]:
        routine = self._plan.routine
        for segment, steps in reversed(routine.steps.items()):
            uses: list[tuple[ProgramPoint, list[Held]]] = [
                (s, s.reads + s.writes) for s in steps[::-1]
            ]
            uses.append((segment.source, list(routine.entering(segment).values())))
            for point, held in ((point, each) for point, values in uses for each in values):
                part, tile = self._part(held.value), self._tile(point, held)
                if part is not None and tile is not None:
                    yield part, str(tile)

    def _snapshots(self, segment: Segment) -> Iterator[tuple[Operation, bool, _Snapshot]]:
        """Yield those of the segment's two ends, and those of its work on tiles."""
        routine, steps = self._plan.routine, self._plan.routine.steps[segment]

        def snapshot(point: ProgramPoint, live: Mapping[LiveRange, Held]) -> _Snapshot:
            return {each: (held.value, self._tile(point, held)) for each, held in live.items()}

        needed = set(routine.live[segment.sink])
        alive: list[set[LiveRange]] = []
        for step in reversed(steps):
            alive.append(needed | set(step.ranges))
            needed = needed - {h.range for h in step.writes} | {h.range for h in step.needs}
        known = dict(routine.entering(segment))
        if segment.operations:
            yield segment.operations[0], False, snapshot(segment.source, known)
        for step, ranges in zip(steps, reversed(alive), strict=True):
            known |= {held.range: held for held in (*step.reads, *step.writes)}
            known = {v: held for v, held in known.items() if v in ranges or step.peeks}
            if step.operation:
                yield step.operation, True, snapshot(step, known)
        if segment.operations:
            leaving = {v: known.get(v, held) for v, held in routine.live[segment.sink].items()}
            yield segment.operations[-1], False, snapshot(segment.sink, leaving)

    def _by_line(self) -> tuple[dict[int, _Snapshot], set[int]]:
        """Return each line's snapshot, and the lines that do not run after the one above them."""
        found = [each for at in self._plan.routine.cfg.segments for each in self._snapshots(at)]
        # Of a split loop, the first part gives the ends. Work on tiles tells more than an end.
        found = [each for each in found if each[1] or each[0] not in self._late]
        found.sort(key=lambda each: (each[1], each[0] not in self._late))
        shown = {self._line(operation): (operation, snapshot) for operation, _, snapshot in found}
        jumps, before = set(), None
        for line in sorted(shown):
            if (now := self._late.get(shown[line][0])) != before:
                jumps.add(line)
            before = now
        return {line: snapshot for line, (_, snapshot) in shown.items()}, jumps

    def _bar(self, stay: _LiveSegment, outside: tuple[int, int], is_spilled: bool) -> Bar:
        live_range, value, tile, first, last = stay
        name, part = self._origins.name(value), self._part(value)
        if tile is None and is_spilled:
            return Bar(*outside, first, last, "faulty", None, part, f"{name} is not in ZA", name)
        if tile is None:
            title = f"{name} is not in ZA, and is computed again"
            return Bar(*outside, first, last, "hatched", None, part, title, name)
        place = _first_lane(live_range, tile), live_range.granules, first, last
        title = f"{name} is in the {live_range.bits}-bit tile {tile}"
        return Bar(*place, "solid", ("tile", str(tile)), part, title, name)

    def picture(self, faults: Sequence[Fault]) -> Picture | None:
        snapshots, jumps = self._by_line()
        if not (stays := _stays(snapshots, jumps)):
            return None
        routine = self._origins.original(self._plan.routine.operation)
        assert routine
        picture = Picture(self._parts.line(routine), self._parts.last_line(routine), GRANULES)
        picture.tiles = list(dict(self._first_tiles()).items())
        span = stays[0].first, max(stay.last for stay in stays)
        label = "by --allocate-tiles" if self._ids is None else "by the written ids"
        picture.headings.append(Lane(0, GRANULES, label))
        picture.bars.append(Bar(0, GRANULES, *span, "faint", None, None, "free"))
        outside = [stay for stay in stays if stay.tile is None]
        lanes = dict(zip(outside, packed(stay[3:] for stay in outside), strict=True))
        made = outcomes(self._plan) if self._ids is None else []
        computed = {each.value for each in made if not each.is_spill and each.way != "moved"}
        latest: dict[LiveRange, Bar] = {}
        count = len(set(lanes.values()))
        width = _WIDE if count <= _FEW else _NARROW
        for stay in stays:
            place = GRANULES + _GAP + lanes.get(stay, 0) * width, width
            bar, before = self._bar(stay, place, stay.value not in computed), latest.get(stay.range)
            if before and before.last + 1 == bar.first and bar.first not in jumps:
                picture.links += _crossing(before, bar)
            picture.bars.append(bar)
            latest[stay.range] = bar
        self._add_delays(picture)
        here = (each for each in faults if picture.first <= each.line <= picture.last)
        picture.halos += (Halo(_GAP_LANE, each.line, each.number) for each in here)
        if lanes or picture.marks or picture.halos:
            picture.lanes += _GAP + count * width
        if lanes:
            picture.headings.append(Lane(GRANULES, picture.lanes - GRANULES, "out"))
        return picture

    def _add_delays(self, picture: Picture) -> None:
        for step in self._plan.routine.all_steps():
            if step.operation in self._late and (work := self._origins.original(step.operation)):
                line, then = self._parts.line(work), self._late[step.operation]
                part, title = self._parts.number(work), f"{work.name} runs before line {then}"
                picture.marks.append(Mark(_GAP_LANE, line, "leave", None, part, title))
                picture.links.append(Link(_GAP_LANE, line, _GAP_LANE, then, "dashed", part, title))


def _crossing(before: Bar, after: Bar) -> Iterator[Link]:
    """Yield the link of a value that is spilled, or comes back."""
    if {before.style, after.style} == {"solid", "faulty"}:
        ends = _edge(before), before.last, _edge(after), after.first
        yield Link(*ends, "faulty", after.part, after.title)


def _edge(bar: Bar) -> float:
    """Return the side of a bar that faces the border of ZA."""
    return bar.lane - 0.5 + bar.width * (bar.lane < GRANULES)
