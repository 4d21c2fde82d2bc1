"""Draws work in one lane for each queue, and tokens as links from work to what waits for it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from eggcrate._render.html.drawing import Bar, Halo, Lane, Link, Mark, Picture, Shape
from eggcrate._render.html.faults import Fault
from eggcrate._render.html.parts import Parts
from eggcrate.backend.facts import Facts
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.names import short_name

_HOST, _NO_QUEUE = "host", "no queue"
_CODES = ("async-race", "queue-destroyed", "queue-leak", "queue-ambiguous", "device-mismatch")
# What an operation waits for, and the token.
_Wait = tuple[Operation, Value]


def queue_pictures(facts: Facts, parts: Parts, faults: Sequence[Fault]) -> Iterator[Picture]:
    work = _Work(facts, parts, [each for each in faults if each.code in _CODES])
    by_routine = defaultdict(list)
    for operation, routine in facts.rows("frame") if work.lanes else ():
        if operation in work.lanes:
            by_routine[routine].append(operation)
    for routine, operations in by_routine.items():
        yield work.picture(routine, sorted(operations, key=lambda each: each.id))


class _Work:
    def __init__(self, facts: Facts, parts: Parts, faults: Sequence[Fault]) -> None:
        self._parts = parts
        self._devices = dict(facts.rows("device"))
        self._created = dict(facts.rows("creates-queue"))
        self._destroyed = dict(facts.rows("destroys-queue"))
        self._asynchronous = {operation for operation, _ in facts.rows("signals")}
        queue_of, assigned = dict(facts.rows("queue")), dict(facts.rows("op-queue"))
        self.lanes: dict[Operation, Value | str] = {}
        self._links: defaultdict[Operation, list[_Wait]] = defaultdict(list)
        for operation in (*(row[0] for row in facts.rows("submits")), *self._asynchronous):
            self.lanes[operation] = assigned.get(operation, _NO_QUEUE)
        for operation, queue in (self._created | self._destroyed).items():
            self.lanes[operation] = queue_of.get(queue) or queue
        for (operation,) in facts.rows("joins-queues"):
            if operation not in self._asynchronous:
                self.lanes[operation] = _HOST
        self._tokens: set[Value] = set()
        for operation, token in facts.rows("awaits"):
            self.lanes.setdefault(operation, _HOST)
            self._links[operation].append((token.owner, token))
            self._tokens.add(token)
        self._add_joins(facts, queue_of)
        self._add_faults(facts, faults)

    def _add_faults(self, facts: Facts, faults: Sequence[Fault]) -> None:
        """An access in a kernel or a task belongs to the lane of that work."""
        spawning = {operation for operation, _ in facts.rows("spawns")} & self.lanes.keys()
        self._faults: defaultdict[Operation, list[Fault]] = defaultdict(list)
        for fault in faults:
            if fault.operation:
                self._faults[fault.operation].append(fault)
                for access in {fault.operation, *fault.rivals} - self.lanes.keys():
                    work = next((each for each in access.ancestors() if each in spawning), None)
                    self.lanes[access] = self.lanes[work] if work else _HOST
                    if work in self._asynchronous or access in fault.rivals:
                        self._asynchronous.add(access)

    def _add_joins(self, facts: Facts, queue_of: dict[Value, Value]) -> None:
        """A token that a loop, a branch or a call hands on gets a mark there."""
        self._joins: set[Operation] = set()
        sources = defaultdict(list)
        for _, source, target in facts.rows("flows") if self._tokens else ():
            sources[target].append(source)
        pending = sorted(self._tokens, key=lambda token: token.id)
        while pending:
            token = pending.pop()
            if token.owner not in self.lanes and not token.owner.symbol:
                self._joins.add(token.owner)
                self.lanes[token.owner] = queue_of.get(token, _NO_QUEUE)
            for source in sources.pop(token, ()):
                self._links[token.owner].append((source.owner, source))
                pending.append(source)

    def _shape(self, operation: Operation) -> tuple[Shape, str]:
        if operation in self._created:
            return "start", "makes the queue"
        if operation in self._destroyed:
            return "cross", "destroys the queue"
        if operation in self._joins:
            return "ring", "hands a token on"
        if operation in self._asynchronous:
            return "dot", "is asynchronous"
        return "square", "is synchronous"

    def picture(self, routine: Operation, operations: list[Operation]) -> Picture:
        parts = self._parts
        owners = sorted(dict.fromkeys(map(self.lanes.get, operations)), key=lambda o: o != _HOST)
        numbers = {owner: n for n, owner in enumerate(owners)}
        lanes = {operation: numbers[self.lanes[operation]] for operation in operations}
        picture = Picture(parts.line(routine), parts.last_line(routine), len(owners))
        lines = defaultdict(list)
        for operation, lane in lanes.items():
            line, (shape, deed) = parts.line(operation), self._shape(operation)
            lines[lane].append(line)
            colour, title = _colour(owners[lane]), f"{operation.name} {deed}"
            picture.marks.append(Mark(lane, line, shape, colour, parts.number(operation), title))
            for source, token in dict.fromkeys(self._links[operation]):
                if source in lanes and source is not operation:
                    ends = lanes[source], parts.line(source), lane, line
                    picture.links.append(self._link(ends, operation, token))
            faults = self._faults[operation]
            picture.halos += (Halo(lane, line, fault.number) for fault in faults)
            for rival, tokens in {r: t for f in faults for r, t in f.rivals.items()}.items():
                if rival in lanes:
                    ends = lanes[rival], parts.line(rival), lane, line
                    picture.links.append(self._race(ends, operation, tokens))
        for lane, owner in enumerate(owners):
            label, part, title = str(owner), None, str(owner)
            if isinstance(owner, Value):
                label, part = short_name(owner), parts.number(owner)
                title = f"{label} on {self._devices.get(owner, 'an unknown device')}"
            span = min(lines[lane]), max(lines[lane])
            picture.headings.append(Lane(lane, 1, label))
            picture.bars.append(Bar(lane, 1, *span, "line", _colour(owner), part, title))
        return picture

    def _race(self, ends: tuple[int, int, int, int], later: Operation, tokens: list[Value]) -> Link:
        missing = " or ".join(map(short_name, tokens)) or "the earlier work"
        part = self._parts.number(tokens[0] if tokens else later)
        return Link(*ends, "faulty", part, f"a wait for {missing} is missing")

    def _link(self, ends: tuple[int, int, int, int], later: Operation, token: Value) -> Link:
        part, name = self._parts.number(token), short_name(token)
        return Link(*ends, "dashed" if later in self._joins else "solid", part, name)


def _colour(owner: Value | str | None) -> tuple[str, str] | None:
    return ("queue", short_name(owner)) if isinstance(owner, Value) else None
