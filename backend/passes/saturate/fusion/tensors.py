"""What fusion must know of a scope's tensors: their views, destinations and spaces."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, cached_property

from eggcrate.backend.extraction import EClass
from eggcrate.backend.passes.saturate.eclasses import EClasses
from eggcrate.backend.passes.saturate.scopes import Scope
from eggcrate.backend.passes.saturate.sweep import Sweep
from eggcrate.frontend.ir.core import Operation, Value


def is_tensor(value: Value) -> bool:
    return bool(value.type and value.type.kind == "tensor" and "*" not in value.type.shape)


def nested(operation: Operation) -> Iterator[Operation]:
    """Yield the operation, and all that it holds."""
    pending = [operation]
    for each in pending:
        yield each
        pending += each.children()


class Tensors:
    def __init__(self, sweep: Sweep, scope: Scope, eclasses: EClasses) -> None:
        self._sweep, self._scope = sweep, scope
        facts, places = sweep.facts, scope.places
        self.destinations: dict[Value, Value] = {r: dest for _, dest, r in facts.rows("updates")}
        self.overwritten = {result for _, result in facts.rows("overwrites")}
        views = ((source, view) for op, source, view in facts.rows("views") if op in scope.terms)
        self.sources = {view: source for source, view in views if is_tensor(source)}
        self.uses = Counter(value for op in places.operations for value in op.operands)
        self.first_users = {v: op for op in reversed(places.operations) for v in op.operands}
        self._values = defaultdict[EClass, list[Value]](list)
        shadowed = places.shadowed()
        for value in places.of:
            if isinstance(value, Value) and value.name and value not in shadowed:
                self._values[eclasses.class_of(value)].append(value)
        self._used_in = cache(lambda op: {v: None for each in nested(op) for v in each.operands})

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

    def base(self, tensor: Value) -> Value:
        """Return the tensor that holds the elements of a view."""
        while tensor in self.sources:
            tensor = self.sources[tensor]
        return tensor

    def is_copied(self, destination: Value, user: Operation) -> bool:
        """Tell whether bufferization must copy a tensor, before the user may write over it."""
        is_constant = destination.owner in self._scope.terms and not destination.owner.operands
        return is_constant or self.uses[destination] > 1 or destination.block is not user.block

    def has_default_space(self, tensor: Value) -> bool:
        return self._sweep.space_of(tensor) in self._default_spaces

    def may_recompute(self, tensor: Value, user: Operation) -> bool:
        """A tensor that is placed apart stays there, and no read of a buffer passes an effect."""
        if not self.has_default_space(tensor):
            spaces = {*map(self._sweep.space_of, (tensor, *user.results))}
            if len(spaces) > 1:
                return False
        return not self._segments or self._segments.get(tensor.owner) == self._segments[user]

    @cached_property
    def _default_spaces(self) -> set[str | None]:
        return {None, *(space for (space,) in self._sweep.facts.rows("default-space"))}

    @cached_property
    def _segments(self) -> dict[Operation, int]:
        """Number the runs of pure operations, if a tensor's storage can be written or freed."""
        scope, facts = self._scope, self._sweep.facts
        held = [value for value, _ in facts.rows("stands-for-memref")]
        held += (value for _, value in facts.rows("frees") if is_tensor(value))
        if not any(value in scope.places.of for value in held):
            return {}
        found, number = {}, 0
        for block in dict.fromkeys(op.block for op in scope.places.operations):
            for operation in block.operations if block else ():
                number += operation not in scope.terms and operation not in scope.removable
                found[operation] = number
        return found
