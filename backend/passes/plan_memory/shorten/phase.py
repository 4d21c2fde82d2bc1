"""Splits, reorders and merges the local buffers of each block, if that lowers the block's peak."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.plan_memory.shorten.allocations import (
    Allocation,
    Home,
    allocations_in,
    borrow_results,
    homes_of,
    peaks,
)
from eggcrate.backend.passes.plan_memory.shorten.scheduler import schedule
from eggcrate.backend.passes.plan_memory.shorten.tasks import Tables, Task, Web, tasks_of
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.ir.core import Block, Operation, Value
from eggcrate.frontend.rewriter import Builder, Name, Node, Rewriter, text_of, type_of
from eggcrate.frontend.source import Source

# A buffer, its first and last places in the block, and its bytes.
_Life = tuple[Value, int, int, int]


def shorten(facts: Facts) -> tuple[Source, list[Diagnostic]]:
    if not facts.rows("ends-local"):
        return facts.program.source, []
    tables, rewriter = Tables(facts), Rewriter(facts.program)
    for block in sorted({tables.static[buffer] for buffer in tables.ends}, key=lambda b: b.id):
        if (tasks := tasks_of(block, tables)) and (plan := _better_plan(block, tasks, tables)):
            borrow_results(*plan)
            _rewrite(block, *plan, tables, rewriter)
    return text_of(rewriter), []


def _better_plan(
    block: Block, tasks: list[Task], tables: Tables
) -> tuple[list[Task], dict[Web, Home]] | None:
    """No space may pay for another. The written order wins a tie."""
    length, best = len(block.operations), None
    lowest: Counter[str | None] = peaks(length, _written_lives(block, tasks, tables))
    for order in (tasks, *[each for each in [schedule(tasks)] if each != tasks]):
        homes = homes_of(order)
        lives = [(a.model.buffer, a.first, a.last, a.model.size) for a in allocations_in(homes)]
        lives += _nested_lives([task.operation for task in order], tasks, tables)
        if (peak := peaks(length, lives)) < lowest:
            best, lowest = (order, homes), peak
    return best


def _written_lives(block: Block, tasks: Sequence[Task], tables: Tables) -> list[_Life]:
    operations, last = block.operations, len(block.operations) - 1
    uses = ((place, op, v) for place, op in enumerate(operations) for v in op.operands)
    frees = {value: place for place, op, value in uses if (op, value) in tables.frees}
    lives = [
        (value, place, max(place, frees.get(value, last)), tables.sizes[value])
        for place, operation in enumerate(operations)
        for value in operation.results
        if value in tables.static
    ]
    return [*lives, *_nested_lives(operations, tasks, tables)]


def _nested_lives(
    operations: Sequence[Operation], tasks: Sequence[Task], tables: Tables
) -> Iterator[_Life]:
    scratch = {task.operation: task.inner for task in tasks}
    for place, operation in enumerate(operations):
        yield from ((v, place, place, tables.sizes[v]) for v in scratch.get(operation, ()))


def _rewrite(
    block: Block, order: list[Task], homes: dict[Web, Home], tables: Tables, rewriter: Rewriter
) -> None:
    """Each allocation comes just before its first user, and its free just after the last."""
    body = rewriter.body(block)
    before, after = defaultdict[int, list[Node]](list), defaultdict[int, list[Node]](list)
    names: dict[Allocation, Name] = {}
    kept: set[Operation] = set()
    for allocation in allocations_in(homes):
        if not allocation.model.is_local:
            continue
        buffer, nodes = allocation.model.buffer, before[allocation.first]
        if buffer.owner in kept:
            names[allocation] = rewriter.fresh(buffer.name, buffer.type)
            Builder(rewriter, nodes).repeat(buffer.owner, (), [names[allocation]])
        else:
            names[allocation] = rewriter.name(buffer)
            kept.add(buffer.owner)
            nodes.append(rewriter.node(buffer.owner))
        if allocation.outlives_block:
            continue
        free, nodes = tables.ends[buffer], after[allocation.last]
        if (free, buffer) in tables.frees and free not in kept:
            kept.add(free)
            rewriter.set_operand(free, 0, names[allocation])
            nodes.append(rewriter.node(free))
        else:
            text = f"memref.dealloc {names[allocation]} : {type_of(buffer).text}"
            rewriter.insert(nodes, text)
    stays = kept | {task.operation for task in order}
    # What goes leaves its comments before the task that followed it.
    gone: dict[Operation, list[Node]] = {}
    pending: list[Node] = []
    for operation in block.operations:
        if operation not in stays:
            rewriter.erase(operation)
            pending.append(rewriter.node(operation))
        elif operation not in kept:
            gone[operation], pending = pending, []
    body.nodes[:] = []
    for place, task in enumerate(order):
        for operation, index in task.mentions:
            is_target = operation is task.operation and index in task.webs
            allocation, view = homes[task.webs[index if is_target else operation.operands[index]]]
            rewriter.set_operand(
                operation, index, rewriter.name(view) if view else names[allocation]
            )
        body.nodes += (*gone[task.operation], *before[place], rewriter.node(task.operation))
        body.nodes += after[place]
