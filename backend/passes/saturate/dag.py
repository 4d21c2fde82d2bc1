"""A unit's pure operations as a graph with use counts, which knows what it costs."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from eggcrate.backend.passes.saturate.dominance import Place, Setting
from eggcrate.backend.passes.saturate.eclasses import Choices, EClass, Node
from eggcrate.backend.passes.saturate.poison import NO_SOURCES, Sources, SourceTable
from eggcrate.backend.passes.saturate.scopes import Unit
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.flags import BITS

# Of two programs with one cost, the one with fewer operations is cheaper.
_COST, OPERATION = 1 << 48, 1 << 24
_NOWHERE = Place(-1, Setting(1, 0, -1))
# So many equal instances are looked at, from the first on and from the nearest back.
_LOOKED_AT = 12


def price(cost: int, place: Place) -> int:
    return cost * place.setting.weight * _COST + OPERATION


@dataclass(slots=True, eq=False)
class Instance:
    """A value of the program, or a new operation that would stand at `anchor`."""

    eclass: EClass
    place: Place
    value: Value | None = None
    # The operation that is deleted with it, or in whose place it is written.
    anchor: Operation | None = None
    node: Node | None = None
    children: Sequence["Instance"] = ()
    cost: int = 0
    sources: Sources = NO_SOURCES
    # If so, it does not read its last child, which is its destination.
    overwrites: bool = False
    is_new: bool = False
    # If so, it is a fresh tensor, of which each user gets its own.
    is_private: bool = False
    uses: int = 0
    replacement: "Instance | None" = None
    # The sealed regions in which it is used.
    seals: frozenset[int] = field(default=frozenset())

    @property
    def current(self) -> "Instance":
        found = self
        while found.replacement:
            found = found.replacement
        return found

    @property
    def allowance(self) -> Sequence[Sources]:
        """What a replacement may depend on. It may write where this one does."""
        return (self.sources, self.children[-1].sources) if self.overwrites else (self.sources,)

    @property
    def is_constant(self) -> bool:
        return bool(self.node and self.node.is_constant)

    @property
    def rank(self) -> tuple[bool, int, int]:
        return self.is_constant, self.place.position, self.value.id if self.value else 0

    def is_visible_at(self, place: Place) -> bool:
        seal = place.setting.seal
        return self.place.dominates(place) and (self.place.position > seal or seal in self.seals)


class Instances:
    def __init__(
        self, unit: Unit, choices: Choices, trapping: Collection[str], surcharge: int
    ) -> None:
        """The surcharge is added to the cost of each operation that is there."""
        self._surcharge = surcharge
        self.of: dict[Value | Operation, Instance] = {}
        # Those that a rewrite may replace, in the order of their places.
        self.movable: list[Instance] = []
        # Each after its operands.
        self.new: list[Instance] = []
        self.total = 0
        self._unit, self._choices, self._trapping = unit, choices, trapping
        self._by_class: defaultdict[EClass, list[Instance]] = defaultdict(list)
        self.sources = SourceTable()
        self._shadowed = unit.places.shadowed()
        staying = []
        for operation in unit.places.operations:
            if operation in unit.terms or operation in unit.removable:
                self._add(operation)
            else:
                staying.append(operation)
            for value in (v for v in operation.results if v in unit.replaceable):
                self._make_replaceable(value)
        for operation in unit.places.operations:
            seal = unit.places.of.get(operation, _NOWHERE).setting.seal
            for used in map(self._instance, operation.operands):
                if used.place.position <= seal and seal not in used.seals:
                    used.seals |= {seal}
        for operation in staying:
            for value in unit.operands_of(operation):
                self.use(self._instance(value))

    def _instance(self, value: Value) -> Instance:
        if value not in self.of:
            eclass, place = self._choices.class_of(value), self._unit.places.of.get(value, _NOWHERE)
            is_source = eclass is not value and value.owner not in self._unit.terms
            sources = self.sources.make((), eclass) if is_source else NO_SOURCES
            self.of[value] = Instance(eclass, place, value, sources=sources)
            self.offer(self.of[value])
        return self.of[value]

    def _add(self, operation: Operation) -> None:
        place, term = self._unit.places.of[operation], self._unit.terms.get(operation)
        children = [self._instance(value) for value in self._unit.operands_of(operation)]
        if operation.results:
            instance = self._instance(operation.results[0])
        else:
            instance = Instance(operation, place)
        self.of[operation] = instance
        instance.anchor, instance.children, instance.cost = operation, children, OPERATION
        if term:
            instance.node = self._choices.node_of(operation, term)
            instance.cost = price(instance.node.cost + self._surcharge, place)
            may_overflow = term.flags & ~BITS["fast"]
            instance.overwrites = operation in self._unit.overwriting
            instance.sources = self.sources.make(
                [child.sources for child in children[: len(children) - instance.overwrites]],
                instance.eclass if may_overflow else None,
                operation.name in self._trapping,
            )
            self.movable.append(instance)

    def _make_replaceable(self, value: Value) -> None:
        instance = self._instance(value)
        others = map(self._instance, self._unit.replaceable[value])
        instance.sources = self.sources.make([each.sources for each in (instance, *others)])
        if instance.node is None:
            instance.cost = OPERATION
            self.movable.append(instance)

    def offer(self, instance: Instance) -> None:
        """Let later operations use an instance for its class."""
        if instance.is_new:
            self.new.append(instance)
        value = instance.value
        if (value.name and value not in self._shadowed) if value else not instance.is_private:
            insort(self._by_class[instance.eclass], instance, key=_position)

    def visible(self, eclass: EClass, place: Place) -> Iterator[Instance]:
        equal = self._by_class.get(eclass, ())
        end = bisect_left(equal, place.position, key=_position)
        first = min(_LOOKED_AT, end)
        for each in (*equal[:first], *equal[max(first, end - _LOOKED_AT) : end]):
            if not each.replacement and each.is_visible_at(place):
                yield each

    def use(self, instance: Instance, change: int = 1) -> None:
        """Add a use, or take one away. An instance counts while it has any."""
        pending = [instance]
        while pending:
            each = pending.pop().current
            each.uses += change
            if each.uses == (change > 0):
                self.total += change * each.cost
                pending += each.children

    def replace_if_cheaper(self, old: Instance, new: Instance) -> bool:
        before, uses = self.total, old.uses
        self.use(new)
        old.uses = 1
        self.use(old, -1)
        if self.total >= before:
            self.use(old)
            old.uses = uses
            self.use(new, -1)
            return False
        old.replacement = new
        new.uses += uses - 1
        new.seals |= old.seals
        return True

    def cone(self, root: Instance, most: int) -> list[Instance]:
        """Return what only the root keeps alive, users first, as far as `most` instances."""
        found, losses = [root], defaultdict[Instance, int](int)
        for instance in found:
            for child in instance.children:
                child = child.current
                losses[child] += 1
                if losses[child] == child.uses and child.cost and len(found) < most:
                    found.append(child)
        return found


def _position(instance: Instance) -> int:
    return instance.place.position
