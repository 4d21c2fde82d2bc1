"""Kernels: their launches, ids, shared memory, barriers and collective operations."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

from eggcrate.frontend.ir.core import Operation, Region, Value
from eggcrate.oracle.interpreter.concurrency import work
from eggcrate.oracle.interpreter.control import decided, points
from eggcrate.oracle.interpreter.elementwise import element, lift
from eggcrate.oracle.interpreter.vector import combiner, word_of
from eggcrate.oracle.machine import Machine, runs
from eggcrate.oracle.races import Thread, is_workgroup_space
from eggcrate.oracle.values import Buffer, Storage, Token, poison, unsupported
from eggcrate.oracle.workgroups import BARRIERS, SUBGROUP_SIZE, Workgroup, workgroup_of

# It gets a thread's ids and sizes, in the order of a launch's arguments.
_Body = Callable[[list[int]], object]


def _workgroup(m: Machine) -> Workgroup:
    if (found := workgroup_of(m)) is None:
        raise unsupported("this outside a launch")
    return found


def _run_grid(m: Machine, op: Operation, body: _Body) -> None:
    grid, block = (
        [decided(m.field(op, stem + axis)[0]) for axis in "XYZ"] for stem in ("grid", "block")
    )
    if m.field(op, "clusterX"):
        raise unsupported("clusters")
    _run_threads(m, op, grid, block, next(iter(m.field(op, "sharedMemory")), 0), body)


def _run_threads(
    m: Machine, op: Operation, grid: list[int], block: list[int], size: Any, body: _Body
) -> None:
    """Each workgroup has `size` bytes of dynamic shared memory."""
    team = m.new_team()

    def run(thread: Thread) -> None:
        m.context["thread"] = [*thread.block, *thread.ids, *grid, *block]
        m.context["shared bytes"] = size
        with m.stack_scope(op):
            body(m.context["thread"])

    for block_ids in points(m, map(range, grid)):
        team.interval += 1
        # Threads are numbered with x as the fastest axis.
        ids = sorted(points(m, map(range, block)), key=lambda each: each[::-1])
        Workgroup(m, [Thread(team, each, block_ids) for each in ids]).run(run)


def _attributions(m: Machine, body: Region, given: int) -> list[Buffer]:
    """A kernel's further arguments are its workgroup's and its thread's own memory."""
    stated = body.owner.attributes.get("workgroup_attributions")

    def make(argument: Value) -> Buffer:
        storage = Storage([], "given", body.owner)
        buffer = m.allocate(argument.type, m.shape(argument.type), storage)
        storage.kind = "stack"  # No one thread's stack holds it.
        return buffer

    def is_shared(n: int, argument: Value) -> bool:
        is_counted = stated is not None and n < stated.integer
        return is_counted or bool(argument.type and is_workgroup_space(argument.type.memref_space))

    return [
        _workgroup(m).shared(each, partial(make, each)) if is_shared(n, each) else make(each)
        for n, each in enumerate(body.blocks[0].arguments[given:])
    ]


@runs("gpu", "launch")
def _launch(m: Machine, op: Operation, *operands: Any) -> Token:
    body = op.regions[0]
    captured = dict.fromkeys(
        v for each in op.nested()[1:] for v in each.operands if v.point <= op.entry
    )
    held = (m.frame.values.get(value) for value in captured)
    with work(m, op, "kernel", [each for each in held if isinstance(each, Buffer)]) as token:
        _run_grid(m, op, lambda ids: m.run(body, [*ids, *_attributions(m, body, len(ids))]))
    return token


@runs("gpu", "launch_func")
def _launch_function(m: Machine, op: Operation, *operands: Any) -> Token:
    kernel, inputs = m.targets.get((op, "kernel")), m.field(op, "inputs")
    if kernel is None or kernel not in m.chunk.signatures:
        raise unsupported("a kernel that is not in this file")
    own = partial(_attributions, m, kernel.regions[0], len(inputs))
    with work(m, op, "kernel", [each for each in inputs if isinstance(each, Buffer)]) as token:
        _run_grid(m, op, lambda _: m.call(kernel, [*inputs, *own()]))
    return token


def call_entry(m: Machine, function: Operation, arguments: Sequence[Any]) -> list[Any]:
    """A kernel is launched with the sizes that it states. Without those, its thread has no id."""
    if function.name != "gpu.func" and "gpu.kernel" not in function.attributes:
        return m.call(function, arguments)

    def sizes(name: str) -> list[int]:
        stated = function.attributes.get(name) or function.attributes.get(f"gpu.{name}")
        return stated.integers() if stated else []

    grid, block = sizes("known_grid_size"), sizes("known_block_size")
    results: list[Any] = []

    def run(ids: list[int]) -> None:
        if not block:
            del m.context["thread"]
        own = _attributions(m, function.regions[0], len(arguments))
        results[:] = m.call(function, [*arguments, *own])

    with m.memory.work(function, (), False, "kernel", None):
        _run_threads(m, function, grid or [1] * 3, block or [1] * 3, None, run)
    return results


@runs("gpu", "block_id thread_id grid_dim block_dim global_id")
def _coordinate(m: Machine, op: Operation) -> Any:
    if "thread" not in m.context:
        raise unsupported(f"{op.name} without a launch, or the kernel's known_block_size")
    axis = "xyz".index(word_of(op, "dimension", "x"))
    block, thread, blocks, threads = m.context["thread"][axis::3]
    known = {"block_id": block, "thread_id": thread, "grid_dim": blocks, "block_dim": threads}
    return known.get(op.name.partition(".")[2], block * threads + thread)


@runs("gpu", "lane_id subgroup_id num_subgroups subgroup_size")
def _subgroup_coordinate(m: Machine, op: Operation) -> int:
    group = _workgroup(m)
    return {
        "gpu.lane_id": group.number % SUBGROUP_SIZE,
        "gpu.subgroup_id": group.number // SUBGROUP_SIZE,
        "gpu.num_subgroups": -(-len(group) // SUBGROUP_SIZE),
    }.get(op.name, SUBGROUP_SIZE)


@runs("gpu", "dynamic_shared_memory")
def _dynamic_shared_memory(m: Machine, op: Operation) -> Buffer:
    def make() -> Buffer:
        if m.context.get("shared bytes") is None:
            raise unsupported(f"{op.name} without a launch")
        shape = [decided(m.context["shared bytes"])]
        return m.allocate(op.results[0].type, shape, Storage([], "global", op))

    return _workgroup(m).shared(op.name, make)


def _barrier(m: Machine, op: Operation) -> None:
    """Outside a workgroup, there is nobody to wait for."""
    if group := workgroup_of(m):
        group.meet(op)


for _name in BARRIERS:
    runs(*_name.split("."))(_barrier)


@runs("gpu", "all_reduce subgroup_reduce")
def _reduce(m: Machine, op: Operation, value: Any) -> Any:
    group = _workgroup(m)
    offers = group.meet(op, value)
    size, stride = (
        op.attributes[name].integer if name in op.attributes else usual
        for name, usual in (("cluster_size", len(group)), ("cluster_stride", 1))
    )

    def cluster(number: int) -> tuple[int, int]:
        return number // (size * stride), number % stride

    def combine(left: Any, right: Any) -> Any:
        if op.has_body:
            return m.run(op.regions[0], [left, right])[0]
        return lift(combiner(word_of(op, "op", "add"), element(op.results[0])), [left, right])

    m.spend_on_moves(len(offers))
    return reduce(combine, (v for n, v in offers.items() if cluster(n) == cluster(group.number)))


@runs("gpu", "shuffle")
def _shuffle(m: Machine, op: Operation, value: Any, offset: Any, width: Any) -> list[Any]:
    group = _workgroup(m)
    offers, lane = group.meet(op, value), group.number % SUBGROUP_SIZE
    sources = {"xor": lane ^ decided(offset), "up": lane - offset, "down": lane + offset}
    source = sources.get(word_of(op, "mode", "idx"), offset)
    is_valid = 0 <= source < min(decided(width), SUBGROUP_SIZE)
    if is_valid and group.number - lane + source in offers:
        return [offers[group.number - lane + source], 1]
    return [lift(lambda _: poison("the lane that it reads takes no part"), [value]), int(is_valid)]
