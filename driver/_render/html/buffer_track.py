"""Draws each buffer as a bar from its allocation to its free, with a mark at each use."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from eggcrate._render.html.drawing import Bar, Link, Mark, Picture, Shape, packed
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


@dataclass(eq=False)
class _Lifetime:
    """A buffer with its views, or values that may be any of several buffers."""

    value: Value
    is_join: bool
    events: dict[Operation, str] = field(default_factory=dict)
    # The values through which it goes into joins.
    joins: list[Value] = field(default_factory=list)


def buffer_pictures(facts: Facts, parts: Parts) -> Iterator[Picture]:
    lifetimes = _lifetimes(facts)
    allocated = {value for _, value in facts.rows("allocates")}
    by_routine = defaultdict(list)
    frames = dict(facts.rows("frame")) if lifetimes else {}
    for lifetime in dict.fromkeys(lifetimes.values()):
        value, owner = lifetime.value, lifetime.value.owner
        if lifetime.is_join or value in allocated or "frees" in lifetime.events.values():
            is_parameter = owner.symbol is not None and not value.is_result
            by_routine[owner if is_parameter else frames[owner]].append(lifetime)
    drawer = _Drawer(facts, parts, lifetimes)
    return (drawer.picture(routine, drawn) for routine, drawn in by_routine.items())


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
        leaked, dangling = (
            facts.rows(name) if lifetimes else [] for name in ("leaked", "may-dangle")
        )
        self._leaking = {lifetimes.get(v) for (v,) in leaked if parts.is_reported(v.owner, "leak")}
        self._late = {
            (operation, lifetimes.get(value))
            for operation, value in dangling
            if any(parts.is_reported(operation, code) for code in _LATE_USES)
        }

    def _span(self, lifetime: _Lifetime) -> tuple[int, int, int]:
        """Return the first line, the last that is in order, and the last of a fault."""
        line = self._parts.line
        first = line(lifetime.value)
        last = max(
            [first, *(line(each) for each in lifetime.events if (each, lifetime) not in self._late)]
        )
        faulty = [line(each) for each in lifetime.events if (each, lifetime) in self._late]
        if lifetime in self._leaking and (holder := lifetime.value.owner.parent):
            faulty.append(min(last + _LEAK_LINES, self._parts.last_line(holder)))
        return first, last, max([last, *faulty])

    def picture(self, routine: Operation, lifetimes: list[_Lifetime]) -> Picture:
        parts = self._parts
        spans = {lifetime: self._span(lifetime) for lifetime in lifetimes}
        lanes = dict(zip(lifetimes, packed((a, b) for a, _, b in spans.values()), strict=True))
        picture = Picture(parts.line(routine), parts.last_line(routine), max(lanes.values()) + 1)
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
                fault = "leaks" if lifetime in self._leaking else "is used after its life"
                late = bar._replace(
                    first=last + 1, last=end, style="faulty", title=f"{name} {fault}"
                )
                picture.bars.append(late)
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
