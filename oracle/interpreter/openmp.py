"""OpenMP's regions. A team has one thread, and the iterations that it shares out may race."""

from typing import Any

from eggcrate.frontend.ir.core import Operation
from eggcrate.oracle.interpreter.control import decided, iterations, points
from eggcrate.oracle.machine import Machine, runs
from eggcrate.oracle.values import undefined, unsupported


@runs("omp", "parallel teams wsloop simd distribute sections section single master")
@runs("omp", "ordered.region")
def _region(m: Machine, op: Operation, *operands: Any) -> None:
    if op.regions[0].blocks and op.regions[0].blocks[0].arguments:
        raise unsupported(f"{op.name} with private variables or reductions")
    m.run(op.regions[0])


@runs("omp", "masked")
def _masked(m: Machine, op: Operation, thread: Any = 0) -> None:
    if not decided(thread):
        m.run(op.regions[0])


@runs("omp", "critical")
def _exclusive(m: Machine, op: Operation) -> None:
    with m.memory.atomically():
        m.run(op.regions[0])


@runs("omp", "barrier flush")
def _synchronize(m: Machine, op: Operation, *operands: Any) -> None:
    """One thread has nobody to wait for."""


@runs("omp", "loop_nest")
def _loop(m: Machine, op: Operation, *operands: Any) -> None:
    ranges = []
    for bounds in zip(*(m.field(op, name) for name in ("lower", "upper", "steps")), strict=True):
        lower, upper, step = map(decided, bounds)
        if not step:
            raise undefined("the step of a loop is 0")
        beyond = ("loop_inclusive" in op.attributes) * (1 if step > 0 else -1)
        ranges.append(range(lower, upper + beyond, step))
    wrappers = [each for each in op.ancestors() if each.name in ("omp.wsloop", "omp.distribute")]
    is_shared = wrappers and "ordered" not in wrappers[0].attributes
    for index in (iterations if is_shared else points)(m, ranges):
        m.run(op.regions[0], index)
