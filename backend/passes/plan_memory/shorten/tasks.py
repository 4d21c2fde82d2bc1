"""A block as a graph of dependences, from what rules/transforms/shorten_lives/ says of it."""

from collections import defaultdict
from dataclasses import dataclass, field

from eggcrate.backend.facts import Facts
from eggcrate.frontend.ir.core import Block, Operation, Value


@dataclass(slots=True, eq=False)
class Web:
    """The contents of a buffer, from a write of all of it to the last use before the next one."""

    buffer: Value
    size: int
    alignment: int
    # If not, it only counts towards the peak, and its allocation and its free are tasks.
    is_local: bool
    users: int = 0
    outlives_block: bool = False


@dataclass(slots=True, eq=False)
class Task:
    """An operation of the block, with all that it holds."""

    operation: Operation
    index: int
    # The web of each buffer that it uses. One that begins here goes by the index of its operand.
    webs: dict[Value | int, Web] = field(default_factory=dict)
    needs: set[int] = field(default_factory=set)
    # An input, its web, and a web that begins here and may take those bytes.
    reuses: list[tuple[Value, Web, Web]] = field(default_factory=list)
    # The buffers that its regions allocate, and their bytes.
    inner: list[Value] = field(default_factory=list)
    scratch: int = 0
    # The operands, in its regions too, that are local buffers of the block.
    mentions: list[tuple[Operation, int]] = field(default_factory=list)
    has_effects: bool = False


class Tables:
    def __init__(self, facts: Facts) -> None:
        self.ends: dict[Value, Operation] = dict(facts.rows("ends-local"))
        self.sizes: dict[Value, int] = dict(facts.rows("buffer-bytes"))
        self.static: dict[Value, Block] = dict(facts.rows("static-allocation"))
        self.buffer_of: dict[Value, Value] = dict(facts.rows("local-view"))
        self.alignments: dict[Value, int] = dict(facts.rows("alignment-of"))
        self.renews = {(op, buffer): index for op, index, buffer in facts.rows("renews")}
        self.effects = set(facts.rows("outside-effect"))
        self.frees = set(facts.rows("frees"))
        self.accesses: dict[Operation, dict[Value, bool]] = defaultdict(dict)
        for operation, buffer, mode in sorted(facts.rows("local-access"), key=lambda r: r[1].id):
            writes = self.accesses[operation]
            writes[buffer] = writes.get(buffer, False) or mode == "write"
        self.reuses: dict[Operation, list[tuple[int, Value]]] = defaultdict(list)
        rows = sorted(facts.rows("may-take-bytes"), key=lambda row: (row[1], row[2].id))
        for operation, index, source in rows:
            self.reuses[operation].append((index, source))

    def web(self, buffer: Value) -> Web:
        return Web(buffer, self.sizes[buffer], self.alignments.get(buffer, 1), buffer in self.ends)


class _Hazards:
    """Orders the reads and the writes of one piece of state."""

    def __init__(self) -> None:
        self._writer: list[int] = []
        self._readers: list[int] = []

    def add(self, task: Task, writes: bool) -> None:
        task.needs.update(self._writer)
        if writes:
            task.needs.update(self._readers)
            self._writer, self._readers = [task.index], []
        else:
            self._readers.append(task.index)


def tasks_of(block: Block, tables: Tables) -> list[Task] | None:
    """No task allocates or frees a local buffer. None if the block has no order to change."""
    local = {v for op in block.operations for v in op.results if v in tables.ends}
    implied = {v.owner for v in local}
    implied |= {tables.ends[v] for v in local if (tables.ends[v], v) in tables.frees}
    if block.operations[-1] in implied:
        return None
    operations = (op for op in block.operations if op not in implied)
    tasks = [Task(operation, index) for index, operation in enumerate(operations)]
    last_uses = _link_values(tasks, local, tables)
    _link_memory(tasks, last_uses, tables)
    _add_other_buffers(tasks, tables)
    for task in tasks:
        for web in task.webs.values():
            web.users += 1
    return tasks if all(need < task.index for task in tasks for need in task.needs) else None


def _link_values(tasks: list[Task], local: set[Value], tables: Tables) -> dict[Value, int]:
    """Return the last task that uses each result."""
    definers = {value: task.index for task in tasks for value in task.operation.results}
    last_uses = {}
    for task in tasks:
        for operation in task.operation.nested():
            for index, value in enumerate(operation.operands):
                if value in local:
                    task.mentions.append((operation, index))
                elif value in definers:
                    task.needs.add(definers[value])
                    last_uses[value] = task.index
            if operation is not task.operation:
                task.inner += filter(tables.static.__contains__, operation.results)
        task.scratch = sum(tables.sizes[value] for value in task.inner)
    return last_uses


def _link_memory(tasks: list[Task], last_uses: dict[Value, int], tables: Tables) -> None:
    webs: dict[Value, Web] = {}
    hazards: dict[Web | None, _Hazards] = defaultdict(_Hazards)
    # A view that is still needed holds the old contents and the new ones in one place.
    viewed_until: dict[Value, int] = {}
    for task in tasks:
        operation = task.operation
        for buffer, writes in tables.accesses.get(operation, {}).items():
            index = tables.renews.get((operation, buffer))
            is_new = index is not None and viewed_until.get(buffer, -1) < task.index
            if not is_new or operation.operands.count(buffer) > 1:
                task.webs[buffer] = webs[buffer] = webs.get(buffer) or tables.web(buffer)
                hazards[webs[buffer]].add(task, writes and not is_new)
            if index is not None and is_new:
                task.webs[index] = webs[buffer] = tables.web(buffer)
                hazards[webs[buffer]].add(task, writes=True)
        for view in operation.results:
            if (shown := tables.buffer_of.get(view)) and view in last_uses:
                viewed_until[shown] = max(viewed_until.get(shown, -1), last_uses[view])
        for index, source in tables.reuses.get(operation, ()):
            if (old := task.webs.get(tables.buffer_of[source])) and index in task.webs:
                task.reuses.append((source, old, task.webs[index]))
        writes = (operation, "write") in tables.effects
        if writes or (operation, "read") in tables.effects:
            task.has_effects = True
            hazards[None].add(task, writes)
    last = tasks[-1]
    for operation, index in last.mentions:
        buffer = operation.operands[index]
        if tables.ends[buffer] is last.operation:
            last.webs[buffer] = webs.setdefault(buffer, tables.web(buffer))
            last.webs[buffer].outlives_block = True


def _add_other_buffers(tasks: list[Task], tables: Tables) -> None:
    held: dict[Value, Web] = {}
    for task in tasks:
        operation = task.operation
        for value in operation.operands:
            if value in held and (operation, value) in tables.frees:
                task.webs[value] = held.pop(value)
        for value in filter(tables.static.__contains__, operation.results):
            task.webs[value] = held[value] = tables.web(value)
    tasks[-1].webs.update(held.items())
