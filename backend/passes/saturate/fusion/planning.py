"""Fusion as a problem of extraction.

An operation is a goal, whose options are its kernels. Within a kernel, each scalar class is a
goal, and so is paid for once. An element of a tensor is either loaded, which needs the tensor's
operation, or computed on the spot. The first option of each goal is the program as it is.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from eggcrate.backend.extraction import EClass, Option, solve
from eggcrate.backend.passes.saturate.eclasses import ENode
from eggcrate.backend.passes.saturate.fusion.costs import Costs
from eggcrate.backend.passes.saturate.fusion.indices import Index
from eggcrate.backend.passes.saturate.fusion.kernels import (
    Kernel,
    Kernels,
    Output,
    sizes_of,
    volume,
)
from eggcrate.backend.passes.saturate.fusion.tensors import Tensors, is_tensor
from eggcrate.backend.passes.saturate.scopes import Scope
from eggcrate.backend.passes.saturate.sweep import Sweep
from eggcrate.frontend.ir.core import Operation, Value

# In one sweep a kernel may take in so many producers, nearest first. One that has other users
# too counts as several, since it is seldom worth computing twice.
_MOST_PRODUCERS, _SHARED_PRODUCER = 24, 6


class Scalar(NamedTuple):
    """The goal of having a class in the body of a kernel."""

    kernel: Kernel
    eclass: EClass


class Initial(NamedTuple):
    """The goal of having what a result starts from, in a buffer that it may write over."""

    result: Value


class Load(NamedTuple):
    tensor: Value
    indices: Sequence[Index]


class ExtraOutput(NamedTuple):
    """Multi-output fusion: a reduction also stores the tensor that it is the first to read."""

    reduction: Kernel
    output: Output
    # How the reduction has the element, in place of a load.
    computed: Option[Any]


Goal = Operation | Scalar | Initial
# An operation or an `Initial` has a `Kernel`, or None if it stays as it is. An operation can also
# have an `ExtraOutput`. A `Scalar` has a value from outside, a `Load`, an `Index`, an `Initial`
# for an accumulator, or an e-node.
Plan = Mapping[Goal, Option[Any]]


def within(kernel: Kernel, plan: Plan) -> list[Scalar]:
    """Return the goals of a kernel's body, each after those that it needs."""
    found: dict[Scalar, None] = {}
    pending = [(Scalar(kernel, each.element), False) for each in reversed(kernel.outputs)]
    while pending:
        goal, is_ready = pending.pop()
        if is_ready:
            found[goal] = None
        elif goal not in found:
            subgoals = [each for each in plan[goal].subgoals if isinstance(each, Scalar)]
            pending += [(goal, True), *((each, False) for each in reversed(subgoals))]
    return [*found]


def _is_load_of(way: object, tensor: Value) -> bool:
    return isinstance(way, Load) and way.tensor is tensor


class Planner:
    def __init__(self, sweep: Sweep, scope: Scope, kernels: Kernels) -> None:
        self._scope, self._kernels, self.eclasses = scope, kernels, kernels.eclasses
        self.tensors = Tensors(sweep, scope, self.eclasses)
        self.costs, self._reads = Costs(sweep.facts, scope), kernels.reads
        self._producers = Counter[Kernel]()
        self._first_destinations: dict[Value, Value] = {}
        self.options, self._arithmetic = cache(self._options), cache(self._count_arithmetic)
        # The operations that fusion may change or delete, each with its kernel if it has one.
        self.operations: dict[Operation, Kernel | None] = {}
        inside: set[Operation] = set()
        for operation in scope.terms:
            if operation not in inside and self._take(operation):
                inside.update(operation.nested())

    def _take(self, operation: Operation) -> bool:
        results, tensors = operation.results, self.tensors
        if not (results and all(map(is_tensor, results))) or results[0] in tensors.sources:
            return False
        self.operations[operation] = None
        kernel = self._kernels.loop_nest(operation)
        if kernel is None and operation.operands and not results[1:]:
            kernel = self._kernels.tabulation(results[0], operation)
        self.operations[operation] = kernel = kernel and self._trimmed(kernel)
        if not (kernel or results[0] in tensors.destinations):
            del self.operations[operation]
        return operation in self.operations

    def _trimmed(self, kernel: Kernel) -> Kernel | None:
        """Keep the results that are used, or that those accumulate from. None: no body for it."""
        wanted = {each.result for each in kernel.outputs if self.tensors.uses[each.result]}
        while wanted:
            trimmed = replace(kernel, outputs=[o for o in kernel.outputs if o.result in wanted])
            body = self.as_written(trimmed)
            if body is None:
                return None
            read = {o.payload.result for o in body.values() if isinstance(o.payload, Initial)}
            if read <= wanted:
                return trimmed
            wanted |= read
        return None

    def as_written(self, kernel: Kernel) -> Plan | None:
        """Return the body of a kernel into which nothing is fused."""
        body: dict[Goal, Option[Any]] = {}
        pending = [Scalar(kernel, output.element) for output in kernel.outputs]
        for goal in pending:
            if goal not in body:
                if (first := next(self._scalar(goal), None)) is None:
                    return None
                body[goal] = first
                pending += (each for each in first.subgoals if isinstance(each, Scalar))
        return body

    def _count_arithmetic(self, kernel: Kernel) -> int:
        """Return the cost of one iteration's operations."""
        ways = (option.payload for option in (self.as_written(kernel) or {}).values())
        return sum(way.cost for way in ways if isinstance(way, ENode))

    def cost_as_written(self, operation: Operation) -> float:
        pending: list[Goal] = [operation]
        for goal in pending:
            subgoals = self.options(goal)[0].subgoals
            pending += (g for g in subgoals if not isinstance(g, Operation) and g not in pending)
        return sum(self.options(goal)[0].cost for goal in pending)

    def solve(self) -> dict[Goal, Option[Any]]:
        others = (op for op in self._scope.places.operations if op not in self.operations)
        views = self.tensors.sources
        users = (op for op in others if not (op.results and op.results[0] in views))
        roots = self._stored(value for op in users for value in op.operands)
        start: dict[Goal, int] = {}

        def options(goal: Goal) -> Sequence[Option[Any]]:
            start[goal] = 0
            return self.options(goal)

        return solve(roots, options, start)

    def _stored(self, tensors: Iterable[Value]) -> list[Goal]:
        """Return the goals of having these tensors in memory."""
        bases = map(self.tensors.base, tensors)
        return [base.owner for base in bases if base.is_result and base.owner in self.operations]

    def _options(self, goal: Goal) -> Sequence[Option[Any]]:
        if isinstance(goal, Scalar):
            return [*self._scalar(goal)]
        return list(self._initial(goal.result) if isinstance(goal, Initial) else self._whole(goal))

    def _whole(self, operation: Operation) -> Iterator[Option[Any]]:
        kernel, tensors = self.operations[operation], self.tensors
        updated = [result for result in operation.results if result in tensors.destinations]
        needs = self._stored(map(self._first_destination, updated))
        stated = self.costs.stated(operation, self.eclasses)
        if stated and kernel and self.costs.is_priced(operation):
            # Its kernel is the same work, and so is no gain until something is fused into it.
            body = (self.as_written(kernel) or {}).values()
            stated = min(stated, self.costs.launch(kernel) + sum(int(each.cost) for each in body))
        if stated is not None or not kernel:
            operands = Counter(operation.operands)
            operands -= Counter(tensors.destinations[result] for result in updated)
            starts = [Initial(result) for result in updated if result not in tensors.overwritten]
            yield Option(stated or 0, None, [*needs, *self._stored(operands), *starts])
        if kernel:
            written = (each.result for each in kernel.outputs if not kernel.is_pointwise)
            starts = [Initial(result) for result in written if result not in tensors.overwritten]
            yield self._launch(kernel, [*needs, *starts])
            if extra := self._extra_output(operation.results[0]):
                cost = self.costs.element(extra.output.result, extra.reduction)
                yield Option(cost, extra, [*extra.computed.subgoals, *needs])

    def _extra_output(self, tensor: Value) -> ExtraOutput | None:
        user, operation = self.tensors.first_users.get(tensor), tensor.owner
        host = self.operations.get(user) if user and self.tensors.uses[tensor] > 1 else None
        if not (user and host) or host.is_pointwise or operation.results[1:]:
            return None
        is_alike = user.block is operation.block and tuple(host.extents) == sizes_of(tensor)
        own = self._kernels.tabulation(tensor, user)
        can_move = self.tensors.has_room(tensor) and self.tensors.may_recompute(tensor, user)
        if not (is_alike and own and can_move):
            return None
        (output,), body = own.outputs, self.as_written(host) or {}
        loads = (goal for goal, way in body.items() if _is_load_of(way.payload, tensor))
        # The body may name the tensor too, as in a tensor.extract.
        uses = sum(each.operands.count(tensor) for each in user.nested())
        is_read_once = uses == 1 and [*loads] == [Scalar(host, output.element)]
        if not is_read_once or self.options(user)[0].payload is not host:
            return None
        enode = self.eclasses.enodes[output.element][0]
        return ExtraOutput(host, output, Option(0, enode, [Scalar(host, *enode.children)]))

    def _first_destination(self, result: Value) -> Value:
        """It stays in any case, and so can stand in for the later ones."""
        chain, destinations = [result], self.tensors.destinations
        while chain[-1] not in self._first_destinations:
            if chain[-1] in destinations and chain[-1].owner in self.operations:
                chain.append(destinations[chain[-1]])
            else:
                self._first_destinations[chain[-1]] = chain[-1]
        self._first_destinations |= dict.fromkeys(chain, self._first_destinations[chain[-1]])
        return self._first_destinations[result]

    def _launch(self, kernel: Kernel, needs: Sequence[Goal]) -> Option[Any]:
        body = (Scalar(kernel, output.element) for output in kernel.outputs)
        return Option(self.costs.launch(kernel), kernel, [*body, *needs])

    def _initial(self, result: Value) -> Iterator[Option[Any]]:
        """In place of a copy, the contents can be computed again, as by another fill."""
        tensor, user, tensors = self.tensors.destinations[result], result.owner, self.tensors
        is_copied = tensors.is_copied(tensor, user)
        yield Option(self.costs.copy(tensor, user) * is_copied, None, self._stored([tensor]))
        # A fill of one element would be folded into a constant again.
        is_free = is_copied and tensors.has_default_space(tensor) and volume(sizes_of(tensor)) > 1
        if is_free and tensors.may_recompute(tensor, user):
            kernel = self._kernels.tabulation(tensor, user)
            if kernel and self.as_written(kernel):
                yield self._launch(kernel, ())

    def _scalar(self, goal: Scalar) -> Iterator[Option[Any]]:
        kernel, eclass = goal
        if value := self.tensors.visible(eclass, kernel.operation):
            yield Option(0, value, self._stored([value]))
            return
        if index := self._kernels.indices.index(eclass):
            if kernel.can_index([index]):
                yield Option(self.costs.index(index, kernel), index)
            return
        if result := kernel.accumulators.get(eclass):
            cost = self.costs.element(result, kernel)
            yield Option(cost, Initial(result), [Initial(result)])
        if eclass in self._reads and eclass != kernel.own_element:
            tensor = self.tensors.visible(self._reads[eclass][0], kernel.operation)
            if tensor and is_tensor(tensor):
                indices = self._kernels.indices.indices(self._reads[eclass][1])
                if indices is not None and kernel.can_index(indices):
                    cost = self.costs.load(tensor, indices, kernel)
                    yield Option(cost, Load(tensor, indices), self._stored([tensor]))
                if not (self.eclasses.enodes.get(eclass) and self._may_take_in(tensor, kernel)):
                    return
        for enode in self.eclasses.enodes.get(eclass, ()):
            is_writable = self.eclasses.spec(enode) if enode.table else not enode.is_result
            if is_writable and not enode.regions:
                cost = self.costs.arithmetic(enode.cost, kernel)
                yield Option(cost, enode, [Scalar(kernel, child) for child in enode.children])

    def _may_take_in(self, tensor: Value, kernel: Kernel) -> bool:
        own = self.operations.get(tensor.owner)
        if not self.tensors.has_room(kernel.outputs[0].result):
            return False
        if own and self.costs.is_wasteful(own, self._arithmetic(own), kernel):
            return False
        is_shared = own and self.tensors.uses[tensor] > 1 and self._arithmetic(own)
        self._producers[kernel] += _SHARED_PRODUCER if is_shared else 1
        is_near = self._producers[kernel] <= _MOST_PRODUCERS
        return is_near and self.tensors.may_recompute(tensor, kernel.operation)
