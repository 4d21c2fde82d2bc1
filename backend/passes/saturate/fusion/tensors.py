"""What fusion must know of a scope's tensors: their views, destinations and spaces."""

from collections import Counter, defaultdict
from functools import cache, cached_property

from eggcrate.backend.extraction import EClass
from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate.eclasses import EClasses
from eggcrate.backend.passes.saturate.scopes import Scope
from eggcrate.backend.passes.saturate.sweep import Sweep
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.rewriter import type_of


def is_tensor(value: Value) -> bool:
    return bool(value.type and value.type.kind == "tensor" and "*" not in value.type.shape)


class _Facts:
    def __init__(self, facts: Facts) -> None:
        rows = facts.rows
        self.destinations: dict[Value, Value] = {r: dest for _, dest, r in rows("updates")}
        self.destination_indices: dict[Value, int] = {r: n for _, n, r in rows("updates-operand")}
        self.overwritten = {result for _, result in rows("overwrites")}
        self.sources = {view: source for _, source, view in rows("views") if is_tensor(source)}
        self.default_spaces = {None, *(space for (space,) in rows("default-space"))}
        self.undefined = {value for (value,) in rows("undefined")}
        self.scalarizable = {name for (name,) in rows("scalarizable")}
        # The tensors whose storage can be written or freed.
        self.held = {value for value, _ in rows("stands-for-memref")}
        self.held |= {value for _, value in rows("frees") if is_tensor(value)}


class Tensors:
    def __init__(self, sweep: Sweep, scope: Scope, eclasses: EClasses) -> None:
        self._sweep, self._scope = sweep, scope
        facts, places = sweep.facts.result(_Facts), scope.places
        self._facts, self.destinations = facts, facts.destinations
        self.overwritten = facts.overwritten
        results = (op.results[0] for op in scope.terms if len(op.results) == 1)
        self.sources = {view: facts.sources[view] for view in results if view in facts.sources}
        self.uses = Counter(value for op in places.operations for value in op.operands)
        self.first_users = {v: op for op in reversed(places.operations) for v in op.operands}
        self._values = defaultdict[EClass, list[Value]](list)
        shadowed = places.shadowed()
        for value in places.of:
            if isinstance(value, Value) and value.name and value not in shadowed:
                self._values[eclasses.class_of(value)].append(value)
        self._used_in = cache(lambda op: {v: None for each in op.nested() for v in each.operands})

    def visible(self, eclass: EClass, at: Operation) -> Value | None:
        """Return a value of the class that the operation may use, best one that it does use."""
        if eclass not in self._values:
            return None
        places = self._scope.places.of
        place = places[at]
        values = [value for value in self._values[eclass] if places[value].dominates(place)]
        used = (value for value in values if value in self._used_in(at))
        unsealed = (value for value in values if places[value].position > place.info.seal)
        return next(used, None) or next(unsealed, None)

    def is_visible(self, value: Value, at: Operation) -> bool:
        places = self._scope.places.of
        return places[value].dominates(places[at])

    def is_fresh(self, result: Value) -> bool:
        """Tell whether its destination is an empty tensor that could as well be made anew."""
        destination = self.destinations.get(result)
        return destination in self._facts.undefined and self.has_default_space(result)

    def base(self, tensor: Value) -> Value:
        """Return the tensor that holds the elements of a view."""
        while tensor in self.sources:
            tensor = self.sources[tensor]
        return tensor

    def destination_index(self, result: Value) -> int:
        operands = result.owner.operands
        last = len(operands) - len(result.owner.results) + result.owner.results.index(result)
        if last >= 0 and operands[last] is self.destinations[result]:
            return self._facts.destination_indices.get(result, last)
        return self._facts.destination_indices.get(
            result, operands.index(self.destinations[result])
        )

    def is_copied(self, destination: Value, user: Operation) -> bool:
        """Tell whether bufferization must copy a tensor, before the user may write over it."""
        is_constant = destination.owner in self._scope.terms and not destination.owner.operands
        return is_constant or self.uses[destination] > 1 or destination.block is not user.block

    def has_default_space(self, tensor: Value) -> bool:
        return self._sweep.space_of(tensor) in self._facts.default_spaces

    def has_room(self, result: Value) -> bool:
        """Tell whether a kernel could write it: to its destination, or to an empty tensor."""
        if result in self.destinations:
            return True
        has_size = "?" not in type_of(result).shape or result.owner.name in self._facts.scalarizable
        return has_size and self.has_default_space(result)

    def may_recompute(self, tensor: Value, user: Operation) -> bool:
        """A tensor that is placed apart stays there, and no read of a buffer passes an effect."""
        if not self.has_default_space(tensor):
            spaces = {*map(self._sweep.space_of, (tensor, *user.results))}
            if len(spaces) > 1:
                return False
        return not self._segments or self._segments.get(tensor.owner) == self._segments[user]

    @cached_property
    def _segments(self) -> dict[Operation, int]:
        """Number the runs of pure operations, if a tensor's storage can be written or freed."""
        scope = self._scope
        if self._facts.held.isdisjoint(scope.places.of):
            return {}
        found, number = {}, 0
        for block in dict.fromkeys(op.block for op in scope.places.operations):
            for operation in block.operations if block else ():
                number += operation not in scope.terms and operation not in scope.removable
                found[operation] = number
        return found
