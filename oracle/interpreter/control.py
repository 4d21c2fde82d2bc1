"""func, cf and scf."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from math import prod
from typing import Any

from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.verify import forwarded_operands
from eggcrate.oracle.interpreter.elementwise import element
from eggcrate.oracle.machine import Jump, Machine, runs
from eggcrate.oracle.numbers import signed, unsigned, width_of, wrap
from eggcrate.oracle.races import Thread
from eggcrate.oracle.runner_library import call_library
from eggcrate.oracle.values import Array, Fault, Poison, undefined, unsupported
from eggcrate.oracle.workgroups import Workgroup


def decided(condition: Any) -> Any:
    if isinstance(condition, Poison):
        raise undefined("control flow depends on poison", condition)
    return condition


def steps(lower: Any, upper: Any, step: Any) -> range:
    if decided(step) <= 0:
        raise undefined("the step of a loop must be positive")
    return range(decided(lower), decided(upper), step)


def points(m: Machine, ranges: Iterable[range]) -> Iterator[tuple[int, ...]]:
    """`product` would first list each range, however long."""
    ranges = [each[:: -1 if m.context.get("reverses") else 1] for each in ranges]
    count = prod(max(0, -((each.start - each.stop) // each.step)) for each in ranges)
    m.spend(count)
    return product(*ranges) if count else iter(())


def iterations(
    m: Machine, ranges: Iterable[range], are_blocks: bool = False
) -> Iterator[tuple[int, ...]]:
    """Yield the points of a parallel loop. Each is a thread until the next is asked for."""
    team, outer = m.new_team(), m.memory.threads
    team.is_grid = are_blocks
    for index in points(m, ranges):
        m.frame.allocas = set()  # Each has a stack of its own.
        if m.finds_races:
            m.memory.threads = (*outer, Thread(team, index))
        yield index
    m.memory.threads = outer


def _invoke(m: Machine, op: Operation, function: Operation | None, arguments: Sequence[Any]) -> Any:
    """The dump of one function does not even declare its callees."""
    name = function.symbol if function else op.attributes["callee"].strings[-1]
    if op.name == "func.call" and (meaning := m.mode.meanings.get(f"@{name}")):
        return meaning(m, op, *arguments)
    if function and function.has_body:
        # Nothing says in which SME tile a result arrives.
        results = m.call(function, arguments)
        return [Array(r.elements, r.shape) if getattr(r, "tile", None) else r for r in results]
    if not name or (function and function not in m.chunk.signatures):
        raise unsupported(f"@{name}, which is no function that it knows")
    return call_library(m, op, name, arguments)


@runs("func", "call")
def _call(m: Machine, op: Operation, *arguments: Any) -> Any:
    return _invoke(m, op, m.targets.get((op, "callee")), arguments)


@runs("func", "constant")
def _function(m: Machine, op: Operation) -> Operation | None:
    return m.targets.get((op, "value"))


@runs("func", "call_indirect")
def _call_indirect(m: Machine, op: Operation, function: Operation, *arguments: Any) -> Any:
    return _invoke(m, op, function, arguments)


def _jump(m: Machine, op: Operation, index: int) -> Jump:
    block, values = list(forwarded_operands(op))[index]
    return Jump(block, [m.frame.values[value] for value in values])


@runs("cf", "br cond_br")
def _branch(m: Machine, op: Operation, *operands: Any) -> Jump:
    return _jump(m, op, int(op.name == "cf.cond_br" and not decided(operands[0])))


def _case(op: Operation, name: str, selector: Any) -> int:
    """Return the number of the case, from 1, or 0 for the default."""
    width = width_of(element(op.operands[0]))
    cases = (
        [wrap(n, width) for n in op.attributes[name].integers()] if name in op.attributes else []
    )
    return cases.index(selector) + 1 if decided(selector) in cases else 0


@runs("cf", "switch")
def _switch(m: Machine, op: Operation, selector: Any, *rest: Any) -> Jump:
    return _jump(m, op, _case(op, "case_values", selector))


@runs("cf", "assert")
def _assert(m: Machine, op: Operation, condition: Any) -> None:
    if not decided(condition):
        raise Fault("assertion", f"this assertion fails: {op.attributes['msg'].text}")


@runs("ub", "unreachable")
def _unreachable(m: Machine, op: Operation) -> None:
    raise undefined("this was said to be unreachable")


@runs("scf", "if")
def _if(m: Machine, op: Operation, condition: Any) -> list[Any]:
    return m.run(op.regions[not decided(condition)])


@runs("scf", "index_switch")
def _index_switch(m: Machine, op: Operation, selector: Any) -> list[Any]:
    return m.run(op.regions[_case(op, "cases", selector)])


@runs("memref", "alloca_scope")
@runs("scf", "execute_region forall.in_parallel")
def _once(m: Machine, op: Operation) -> list[Any]:
    return m.run(op.regions[0])


@runs("scf", "for")
def _for(m: Machine, op: Operation, *operands: Any) -> list[Any]:
    width = width_of(element(op.operands[0]))
    read = unsigned if "unsignedCmp" in op.attributes else signed
    carried = list(operands[3:])
    for index in steps(*(read(decided(bound), width) for bound in operands[:3])):
        carried = m.run(op.regions[0], [wrap(index, width), *carried])
    return carried


@runs("scf", "while")
def _while(m: Machine, op: Operation, *inits: Any) -> list[Any]:
    goes_on, *values = m.run(op.regions[0], inits)
    while decided(goes_on):
        goes_on, *values = m.run(op.regions[0], m.run(op.regions[1], values))
    return values


@runs("scf", "parallel")
def _parallel(m: Machine, op: Operation, *operands: Any) -> list[Any]:
    bounds = (m.field(op, name) for name in ("lowerBounds", "upperBounds", "steps"))
    totals, combiners = m.field(op, "inits"), op.regions[0].blocks[0].operations[-1].regions
    for index in iterations(m, map(steps, *bounds)):
        parts = zip(combiners, totals, m.run(op.regions[0], index), strict=True)
        totals = [m.run(combiner, [total, part])[0] for combiner, total, part in parts]
    return totals


@runs("scf", "forall")
def _forall(m: Machine, op: Operation, *operands: Any) -> list[Any]:
    """Every thread reads the outputs as they were, and its insertions go into the results."""
    upper = m.mixed(op, "upperBounds", "staticUpperBound")
    lower = m.mixed(op, "lowerBounds", "staticLowerBound") or [0] * len(upper)
    step = m.mixed(op, "steps", "staticStep") or [1] * len(upper)
    inits, shared = m.field(op, "inits"), op.regions[0].blocks[0].arguments[len(upper) :]
    m.context.update(
        {f"shared {value.id}": init for value, init in zip(shared, inits, strict=True)}
    )
    ranges = map(steps, lower, upper, step)
    mapping = op.attributes["mapping"].text if "mapping" in op.attributes else ""
    if m.finds_races and ("gpu.thread" in mapping or "gpu.warp" in mapping):
        team = m.new_team()
        threads = [Thread(team, index) for index in points(m, ranges)]
        Workgroup(m, threads).run(lambda thread: m.run(op.regions[0], [*thread.ids, *inits]))
    else:
        for index in iterations(m, ranges, are_blocks="gpu.block" in mapping):
            m.run(op.regions[0], [*index, *inits])
    for value in shared:
        m.context.pop(f"first shared {value.id}", None)
    return [m.context.pop(f"shared {value.id}") for value in shared]
