"""The step of --saturate that fuses: it plans, and rewrites the kernels that have changed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from eggcrate.backend.passes.saturate.changes import Change
from eggcrate.backend.passes.saturate.dominance import SCALE
from eggcrate.backend.passes.saturate.eclasses import ENode
from eggcrate.backend.passes.saturate.fusion.elements import Elements
from eggcrate.backend.passes.saturate.fusion.emit import KernelWriter, empty
from eggcrate.backend.passes.saturate.fusion.kernels import Kernel, sizes_of
from eggcrate.backend.passes.saturate.fusion.planning import (
    ExtraOutput,
    Goal,
    Initial,
    Load,
    Planner,
    Scalar,
    within,
)
from eggcrate.backend.passes.saturate.fusion.siblings import siblings
from eggcrate.backend.passes.saturate.fusion.tensors import is_tensor
from eggcrate.backend.passes.saturate.scopes import Scope
from eggcrate.backend.passes.saturate.sweep import Sweep
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.rewriter import Builder, Name, Rewriter, type_of


def fuse(sweep: Sweep, scope: Scope) -> Sequence[Change]:
    if not any(op.results and is_tensor(op.results[0]) for op in scope.terms):
        return ()
    kernels = sweep.shared(Elements).kernels(scope)
    return _Fusion(Planner(sweep, scope, kernels), sweep.rewriter).edit() if kernels else ()


class _Fusion:
    def __init__(self, planner: Planner, rewriter: Rewriter) -> None:
        self._planner, self._tensors, self._rewriter = planner, planner.tensors, rewriter
        self._plan = planner.solve()
        # The operations that go. One whose sizes are asked for stays, until those are folded.
        self._gone = dict.fromkeys(op for op in planner.operations if op not in self._plan)
        self._uncounted = set(self._gone)
        self._used: list[Value] = []
        # For an operation, the later ones that join its kernel.
        self._joining = defaultdict[Operation, list[Operation]](list)

    def _add_outputs(self) -> set[Operation]:
        """Give the reductions their extra outputs, and return the operations that these replace."""
        extras = (self._plan[op].payload for op in self._planner.operations if op in self._plan)
        replaced = set()
        for reduction, output, computed in [e for e in extras if isinstance(e, ExtraOutput)]:
            reduction.outputs = [*reduction.outputs, output]
            self._plan[Scalar(reduction, output.element)] = computed
            self._rewriter.erase(output.result.owner)
            replaced.add(output.result.owner)
        self._uncounted |= replaced
        return replaced

    def edit(self) -> Sequence[Change]:
        replaced = self._add_outputs()
        staying = [op for op in self._planner.operations if op in self._plan and op not in replaced]
        changes = [change for op in staying if (change := self._edit(op))]
        for value in self._used:
            if (owner := self._tensors.base(value).owner) in self._gone:
                del self._gone[owner]
                self._used += owner.operands
        views = [view for view in self._tensors.sources if self._is_gone(view)] if changes else []
        for operation in (*self._gone, *(view.owner for view in views)) if changes else ():
            self._rewriter.erase(operation)
        return changes or self._join_siblings()

    def _join_siblings(self) -> Sequence[Change]:
        """This comes last, since a kernel with several outputs is harder to fuse."""
        for host, kernel in siblings(self._planner, self._plan):
            for goal in within(kernel, self._plan):
                option = self._plan[goal]
                moved = [Scalar(host, g.eclass) for g in option.subgoals if isinstance(g, Scalar)]
                self._plan.setdefault(Scalar(host, goal.eclass), option._replace(subgoals=moved))
            host.outputs = [*host.outputs, *kernel.outputs]
            self._joining[host.operation].append(kernel.operation)
            self._rewriter.erase(kernel.operation)
        return [change for host in [*self._joining] if (change := self._edit(host))]

    def _is_gone(self, tensor: Value) -> bool:
        base = self._tensors.base(tensor)
        return base.is_result and base.owner in self._gone

    def _edit(self, operation: Operation) -> Change | None:
        kernel, rewriter = self._plan[operation].payload, self._rewriter
        is_new = kernel and (
            operation in self._joining or not self._is_as_written(operation, kernel)
        )
        updated = (each for each in operation.results if each in self._tensors.destinations)
        results = [each.result for each in kernel.outputs] if is_new else [*updated]
        old = [self._tensors.destinations.get(result) for result in results]
        refills = [k for k in map(self._refill, results) if k]
        if not (is_new or refills or any(each and self._is_gone(each) for each in old)):
            return None
        builder = Builder(rewriter, (rewriter.replace if is_new else rewriter.before)(operation))
        joining = self._joining.get(operation, ())
        destinations = [
            empty(builder, type_of(r), ()) if r.owner in joining else self._destination(builder, r)
            for r in results
        ]
        if is_new:
            self._write(builder, kernel, destinations, [*map(rewriter.name, results)])
        else:
            for result, destination in zip(results, destinations, strict=True):
                rewriter.set_operand(
                    operation, self._tensors.destination_index(result), destination
                )
        return self._change(operation, [kernel, *refills] if kernel else refills)

    def _is_as_written(self, operation: Operation, kernel: Kernel) -> bool:
        """A body also loses unused results, and inputs that it reads twice or not at all."""
        body = {goal: self._plan[goal] for goal in within(kernel, self._plan)}
        is_chosen = self._planner.options(operation)[0].payload is kernel
        if not is_chosen or any(body[goal] is not self._planner.options(goal)[0] for goal in body):
            return False
        if kernel.own_element is not None or not operation.regions:
            return True
        inputs = [*filter(is_tensor, operation.operands[: -len(operation.results)])]
        if any(map(self._is_gone, inputs)):
            return False
        loads = [each.payload for each in body.values() if isinstance(each.payload, Load)]
        indexed = {index.loop for load in loads for index in load.indices}
        indexed |= {index.loop for output in kernel.outputs for index in output.indices}
        has_window = any(n not in indexed and size != 1 for n, size in enumerate(kernel.extents))
        is_whole = len(kernel.outputs) == len(operation.results)
        return is_whole and len(loads) + has_window >= len(inputs)

    def _refill(self, result: Value) -> Kernel | None:
        option = self._plan.get(Initial(result))
        return option.payload if option else None

    def _destination(self, builder: Builder, result: Value) -> Name:
        tensor = self._tensors.destinations.get(result)
        if tensor is None:
            return self._empty(builder, result, result.owner.operands[-1])
        while self._is_gone(tensor):
            tensor = self._tensors.destinations[tensor]
        if (kernel := self._refill(result)) is None:
            return self._rewriter.name(tensor)
        filled = builder.fresh("init", result.type)
        self._write(builder, kernel, [self._empty(builder, result, tensor)], [filled])
        return filled

    def _empty(self, builder: Builder, result: Value, like: Value) -> Name:
        axes = [axis for axis, size in enumerate(sizes_of(result)) if size < 0]
        self._used += [like] * bool(axes)
        sizes = [builder.dim(self._rewriter.name(like), axis) for axis in axes]
        return empty(builder, type_of(result), sizes)

    def _write(
        self, builder: Builder, kernel: Kernel, outs: Sequence[Name], results: Sequence[Name]
    ) -> None:
        writer = KernelWriter(builder, kernel, self._plan, self._planner.eclasses)
        writer.write(outs, results)
        self._used += writer.used

    def _change(self, operation: Operation, kernels: Sequence[Kernel]) -> Change:
        """A producer that goes is counted with the first of its users."""
        operations = [operation, *self._joining.get(operation, ())]
        for each in operations:
            for producer in (self._tensors.base(value).owner for value in each.operands):
                if producer in self._uncounted:
                    self._uncounted.remove(producer)
                    operations.append(producer)
        scalars = [goal for kernel in kernels for goal in within(kernel, self._plan)]
        ways = ((goal.eclass, self._plan[goal].payload) for goal in reversed(scalars))
        goals: Iterable[Goal] = (operation, *map(Initial, operation.results), *scalars)
        after = sum(self._plan[goal].cost for goal in goals if goal in self._plan)
        joined = (r for each in self._joining.get(operation, ()) for r in each.results)
        after += sum(self._planner.costs.element(result, kernels[0]) for result in joined)
        before = sum(map(self._planner.cost_as_written, operations))
        chosen = [(eclass, way) for eclass, way in ways if isinstance(way, ENode)]
        return Change("fused", operations, before / SCALE, after / SCALE, chosen)
