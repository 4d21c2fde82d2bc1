"""Draws each buffer as a bar from its allocation to its free, with a mark at each use."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from eggcrate._render.html.drawing import Bar, Halo, Link, Mark, Picture, Shape, packed
from eggcrate._render.html.faults import Fault
from eggcrate._render.html.parts import Parts
from eggcrate.backend.facts import Facts, Term
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.names import short_name

# Of an operation's events, the last in this order is drawn.
_SHAPES: dict[str, Shape] = {"uses": "ring", "writes": "dot", "hands on": "leave", "frees": "cross"}
_ORDER = list(_SHAPES)
# Drawn to its real end, each leak would take a lane for good.
_LEAK_LINES = 2
_LATE_USES = ("use-after-free", "double-free", "returns-freed")
_CODES = (
    *_LATE_USES,
    *("leak", "invalid-free", "stack-growth", "out-of-bounds", "uninitialized-read"),
    *("thread-race", "host-access", "device-access", "memory-budget"),
)


@dataclass(eq=False)
class _Lifetime:
    """A buffer with its views, or values that may be any of several buffers."""

    value: Value
    is_join: bool
    events: dict[Operation, str] = field(default_factory=dict)
    # The values through which it goes into joins.
    joins: list[Value] = field(default_factory=list)
    faults: list[tuple[Operation, Fault]] = field(default_factory=list)

    def faulty_at(self, *codes: str) -> set[Operation]:
        return {operation for operation, fault in self.faults if fault.code in codes}


def buffer_pictures(facts: Facts, parts: Parts, faults: Sequence[Fault]) -> Iterator[Picture]:
    lifetimes, own = _lifetimes(facts), [each for each in faults if each.code in _CODES]
    frames = dict(facts.rows("frame")) if lifetimes or own else {}

    def routine_of(operation: Operation, is_within: bool) -> Operation:
        return operation if operation.symbol and is_within else frames.get(operation, operation)

    def home(value: Value) -> Operation:
        return routine_of(value.owner, not value.is_result)

    # A finding about no buffer of its own function, such as a callee's peak, stands apart.
    apart = defaultdict(list)
    for fault in own:
        sites = [(o, v) for o, v in fault.sites if home(v) in (o, *o.ancestors())]
        for operation, value in sites:
            # A tensor has a bar only for its findings.
            lifetime = lifetimes.setdefault(value, _Lifetime(value, False))
            lifetime.faults.append((operation, fault))
        if fault.operation and not sites:
            apart[routine_of(fault.operation, True)].append(fault)
    allocated = {value for _, value in facts.rows("allocates")}
    by_routine = defaultdict[Operation, list[_Lifetime]](list, {each: [] for each in apart})
    for lifetime in dict.fromkeys(lifetimes.values()):
        is_owned = lifetime.value in allocated or "frees" in lifetime.events.values()
        if is_owned or lifetime.is_join or lifetime.faults:
            by_routine[home(lifetime.value)].append(lifetime)
    drawer = _Drawer(facts, parts, lifetimes)
    for routine, drawn in by_routine.items():
        picture = drawer.picture(routine, drawn)
        picture.halos += (Halo(picture.lanes, each.line, each.number) for each in apart[routine])
        picture.lanes += bool(apart[routine])
        yield picture


def _lifetimes(facts: Facts) -> dict[Value, _Lifetime]:
    bars: dict[Term, _Lifetime] = {}
    lifetimes = {}
    for value, bar in sorted(facts.rows("drawn-in"), key=lambda row: row[0].offset):
        is_join = bar.constructor == "bar-of-join"
        lifetimes[value] = bars.setdefault(
            bar, _Lifetime(value if is_join else bar.arguments[0], is_join)
        )
    events = facts.rows("drawn-event") if lifetimes else []
    for operation, value, event in sorted(events, key=lambda row: _ORDER.index(row[2])):
        lifetimes[value].events[operation] = event
    for source, join in facts.rows("drawn-step") if lifetimes else ():
        if lifetimes[source] is not lifetimes[join]:
            lifetimes[source].joins.append(join)
    return lifetimes


class _Drawer:
    def __init__(self, facts: Facts, parts: Parts, lifetimes: dict[Value, _Lifetime]) -> None:
        self._parts, self._lifetimes = parts, lifetimes
        self._spaces = dict(facts.rows("space")) if lifetimes else {}

    def _span(self, lifetime: _Lifetime) -> tuple[int, int, int]:
        """Return the first line, the last that is in order, and the last of a fault."""
        line = self._parts.line
        first = line(lifetime.value)
        late = lifetime.faulty_at(*_LATE_USES)
        events = {*lifetime.events, *(operation for operation, _ in lifetime.faults)}
        last, faulty = max([first, *map(line, events - late)]), [*map(line, late)]
        if lifetime.faulty_at("leak") and (holder := lifetime.value.owner.parent):
            faulty.append(min(last + _LEAK_LINES, self._parts.last_line(holder)))
        return first, last, max([last, *faulty])

    def picture(self, routine: Operation, lifetimes: list[_Lifetime]) -> Picture:
        parts = self._parts
        spans = {lifetime: self._span(lifetime) for lifetime in lifetimes}
        lanes = dict(zip(lifetimes, packed((a, b) for a, _, b in spans.values()), strict=True))
        picture = Picture(parts.line(routine), parts.last_line(routine), len(set(lanes.values())))
        for lifetime, lane in lanes.items():
            value, (first, last, end) = lifetime.value, spans[lifetime]
            name, part = short_name(value), parts.number(value)
            colour = ("space", self._spaces[value]) if value in self._spaces else None
            title = f"{name} is one of several buffers" if lifetime.is_join else name
            bar = Bar(
                lane,
                1,
                first,
                last,
                "hatched" if lifetime.is_join else "solid",
                colour,
                part,
                title,
            )
            picture.bars.append(bar)
            if end > last:
                fault = "leaks" if lifetime.faulty_at("leak") else "is used after its life"
                late = bar._replace(
                    first=last + 1, last=end, style="faulty", title=f"{name} {fault}"
                )
                picture.bars.append(late)
            picture.halos += (Halo(lane, parts.line(o), f.number) for o, f in lifetime.faults)
            for operation, event in lifetime.events.items():
                title, line = f"{operation.name} {event} {name}", parts.line(operation)
                number = parts.number(operation)
                picture.marks.append(Mark(lane, line, _SHAPES[event], colour, number, title))
            for join in dict.fromkeys(lifetime.joins):
                if (target := lanes.get(self._lifetimes[join])) is not None:
                    # What is made inside a loop or a branch goes into its join at the end.
                    line = parts.line(join) if first <= parts.line(join) <= last else last
                    top, bottom, _ = spans[self._lifetimes[join]]
                    ends = lane, line, target, min(max(line, top), bottom)
                    title = f"{short_name(join)} may be {name}"
                    picture.links.append(Link(*ends, "dashed", parts.number(join), title))
        return picture
