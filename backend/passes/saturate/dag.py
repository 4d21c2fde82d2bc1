"""A scope's pure operations as a graph with use counts, which knows what it costs."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from eggcrate.backend.extraction import EClass
from eggcrate.backend.passes.saturate.constants import INTEGER
from eggcrate.backend.passes.saturate.dominance import BlockInfo, Place
from eggcrate.backend.passes.saturate.eclasses import EClasses, ENode
from eggcrate.backend.passes.saturate.poison import NO_SOURCES, PoisonSources, SourceTable
from eggcrate.backend.passes.saturate.scopes import Scope
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.flags import BITS

# Of two programs with one cost, the one with fewer operations is cheaper.
_COST, OPERATION = 1 << 48, 1 << 24
_NOWHERE = Place(-1, BlockInfo(1, 0, -1))
# So many equal nodes are looked at, from the first on and from the nearest back.
_LOOKED_AT = 12
# An operation that breaks one of these flags gives poison.
_PROMISES = sum(BITS[word] for word in ("nsw", "nuw", "exact", "nnan", "ninf"))
_MAY_NOT_FIT = ("arith.fptosi", "arith.fptoui")
_SHIFTS = ("arith.shli", "arith.shrsi", "arith.shrui", "index.shl", "index.shrs", "index.shru")


def price(cost: int, place: Place) -> int:
    return cost * place.info.weight * _COST + OPERATION


@dataclass(slots=True, eq=False)
class DagNode:
    """A value of the program, or a new operation that would stand at `anchor`."""

    eclass: EClass
    place: Place
    value: Value | None = None
    # The operation that is deleted with it, or in whose place it is written.
    anchor: Operation | None = None
    enode: ENode | None = None
    children: Sequence["DagNode"] = ()
    cost: int = 0
    sources: PoisonSources = NO_SOURCES
    # If so, it does not read its last child, which is its destination.
    overwrites: bool = False
    is_new: bool = False
    # If so, it is a fresh tensor, of which each user gets its own.
    is_private: bool = False
    uses: int = 0
    replacement: "DagNode | None" = None
    # The sealed regions in which it is used.
    seals: frozenset[int] = field(default=frozenset())

    @property
    def current(self) -> "DagNode":
        found = self
        while found.replacement:
            found = found.replacement
        return found

    @property
    def allowance(self) -> Sequence[PoisonSources]:
        """What a replacement may depend on. It may write where this one does."""
        return (self.sources, self.children[-1].sources) if self.overwrites else (self.sources,)

    @property
    def is_constant(self) -> bool:
        return bool(self.enode and self.enode.is_constant)

    @property
    def rank(self) -> tuple[bool, int, int]:
        return self.is_constant, self.place.position, self.value.id if self.value else 0

    def is_visible_at(self, place: Place) -> bool:
        seal = place.info.seal
        return self.place.dominates(place) and (self.place.position > seal or seal in self.seals)


class Dag:
    def __init__(
        self, scope: Scope, eclasses: EClasses, trapping: Collection[str], surcharge: int
    ) -> None:
        """The surcharge is added to the cost of each operation that is there."""
        self._surcharge = surcharge
        self.of: dict[Value | Operation, DagNode] = {}
        # Those that a rewrite may replace, in the order of their places.
        self.movable: list[DagNode] = []
        # Each after its operands.
        self.new: list[DagNode] = []
        self.total = 0
        self._scope, self._eclasses, self._trapping = scope, eclasses, trapping
        self._by_class: defaultdict[EClass, list[DagNode]] = defaultdict(list)
        self.sources = SourceTable()
        self._shadowed = scope.places.shadowed()
        staying = []
        for operation in scope.places.operations:
            if operation in scope.terms or operation in scope.removable:
                self._add(operation)
            else:
                staying.append(operation)
            for value in (v for v in operation.results if v in scope.replaceable):
                self._make_replaceable(value)
        for operation in scope.places.operations:
            seal = scope.places.of.get(operation, _NOWHERE).info.seal
            for used in map(self._node, operation.operands):
                if used.place.position <= seal and seal not in used.seals:
                    used.seals |= {seal}
        for operation in staying:
            for value in scope.operands_of(operation):
                self.use(self._node(value))

    def _node(self, value: Value) -> DagNode:
        if value not in self.of:
            eclass = self._eclasses.class_of(value)
            place = self._scope.places.of.get(value, _NOWHERE)
            is_source = eclass is not value and value.owner not in self._scope.terms
            sources = self.sources.make((), eclass) if is_source else NO_SOURCES
            self.of[value] = DagNode(eclass, place, value, sources=sources)
            self.offer(self.of[value])
        return self.of[value]

    def _add(self, operation: Operation) -> None:
        place, term = self._scope.places.of[operation], self._scope.terms.get(operation)
        children = [self._node(value) for value in self._scope.operands_of(operation)]
        node = self._node(operation.results[0]) if operation.results else DagNode(operation, place)
        self.of[operation] = node
        node.anchor, node.children, node.cost = operation, children, OPERATION
        if term:
            node.enode = self._eclasses.enode_of(operation, term)
            node.cost = price(node.enode.cost + self._surcharge, place)
            node.overwrites = operation in self._scope.overwriting
            node.sources = self.sources.make(
                [child.sources for child in children[: len(children) - node.overwrites]],
                node.eclass if self._may_make_poison(operation) else None,
                operation.name in self._trapping,
            )
            self.movable.append(node)

    def _may_make_poison(self, operation: Operation) -> bool:
        terms = self._scope.terms
        if terms[operation].flags & _PROMISES or operation.name in _MAY_NOT_FIT:
            return True
        if operation.name not in _SHIFTS:
            return False
        amount = operation.operands[1]
        known = terms.get(amount.owner) if isinstance(amount.owner, Operation) else None
        if not (known and amount.type and known.table.name == INTEGER):
            return True
        element = (amount.type.element or amount.type).text
        width = self._scope.index_width if element == "index" else int(element[1:])
        return known.cells[0] not in range(width)

    def _make_replaceable(self, value: Value) -> None:
        node = self._node(value)
        others = map(self._node, self._scope.replaceable[value])
        node.sources = self.sources.make([each.sources for each in (node, *others)])
        if node.enode is None:
            node.cost = OPERATION
            self.movable.append(node)

    def offer(self, node: DagNode) -> None:
        """Let later operations use a node for its class."""
        if node.is_new:
            self.new.append(node)
        value = node.value
        if (value.name and value not in self._shadowed) if value else not node.is_private:
            insort(self._by_class[node.eclass], node, key=_position)

    def visible(self, eclass: EClass, place: Place) -> Iterator[DagNode]:
        equal = self._by_class.get(eclass, ())
        end = bisect_left(equal, place.position, key=_position)
        first = min(_LOOKED_AT, end)
        for each in (*equal[:first], *equal[max(first, end - _LOOKED_AT) : end]):
            if not each.replacement and each.is_visible_at(place):
                yield each

    def use(self, node: DagNode, change: int = 1) -> None:
        """Add a use, or take one away. A node counts while it has any."""
        pending = [node]
        while pending:
            each = pending.pop().current
            each.uses += change
            if each.uses == (change > 0):
                self.total += change * each.cost
                pending += each.children

    def replace_if_cheaper(self, old: DagNode, new: DagNode) -> bool:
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

    def cone(self, root: DagNode, most: int) -> list[DagNode]:
        """Return what only the root keeps alive, users first, as far as `most` nodes."""
        found, losses = [root], defaultdict[DagNode, int](int)
        for node in found:
            for child in node.children:
                child = child.current
                losses[child] += 1
                if losses[child] == child.uses and child.cost and len(found) < most:
                    found.append(child)
        return found


def _position(node: DagNode) -> int:
    return node.place.position
