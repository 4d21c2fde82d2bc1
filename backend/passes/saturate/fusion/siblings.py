"""Horizontal fusion: a small fill or copy joins an earlier kernel of the same shape.

That saves a launch, but the result then lives longer. So it is done only nearby, and only where
the launch is much of the cost.
"""

from collections.abc import Iterator, Sequence

from eggcrate.backend.passes.saturate.eclasses import ENode
from eggcrate.backend.passes.saturate.fusion.kernels import Kernel
from eggcrate.backend.passes.saturate.fusion.planning import Initial, Load, Plan, Planner, within
from eggcrate.frontend.facts.terms import DYNAMIC_SIZE
from eggcrate.frontend.ir.core import Block, Value

_FURTHEST, _MOST_OUTPUTS, _MOST_LAUNCHES = 16, 6, 10


def siblings(planner: Planner, plan: Plan) -> Iterator[tuple[Kernel, Kernel]]:
    """Yield pairs of a kernel and a later one that joins it. A named operation stays as it is."""
    latest: dict[tuple[Block | None, Sequence[int]], tuple[int, Kernel]] = {}
    for number, (operation, kernel) in enumerate(planner.operations.items()):
        option = plan.get(operation)
        if not (kernel and kernel.is_pointwise and option and option.payload is kernel):
            continue
        shape = operation.block, tuple(kernel.extents)
        place, host = latest.get(shape, (number, None))
        is_near = host and number - place <= _FURTHEST and len(host.outputs) < _MOST_OUTPUTS
        if host and is_near and _can_join(kernel, host, planner, plan):
            yield host, kernel
        elif operation.regions and DYNAMIC_SIZE not in kernel.extents:
            latest[shape] = number, kernel


def _can_join(kernel: Kernel, host: Kernel, planner: Planner, plan: Plan) -> bool:
    """Without arithmetic, nothing that may trap moves up."""
    tensors, operation = planner.tensors, kernel.operation
    ways = [plan[goal].payload for goal in within(kernel, plan)]
    if any(
        isinstance(w, Initial) or (isinstance(w, ENode) and w.table and w.children) for w in ways
    ):
        return False
    read = [way.tensor if isinstance(way, Load) else way for way in ways]
    results = [output.result for output in kernel.outputs]
    return (
        planner.cost_as_written(operation) <= _MOST_LAUNCHES * planner.costs.start(kernel)
        and all(
            tensors.is_visible(each, host.operation) for each in read if isinstance(each, Value)
        )
        and all(tensors.is_fresh(r) and tensors.may_recompute(r, host.operation) for r in results)
    )
