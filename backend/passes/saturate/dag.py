"""A scope's pure operations as a graph with use counts, which knows what it costs."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from eggcrate.backend.extraction import EClass
from eggcrate.backend.passes.saturate.constants import INTEGER
from eggcrate.backend.passes.saturate.dominance import SCALE, BlockInfo, Place
from eggcrate.backend.passes.saturate.eclasses import EClasses, ENode
from eggcrate.backend.passes.saturate.hazards import Hazards
from eggcrate.backend.passes.saturate.poison import (
    NO_SOURCES,
    PoisonSources,
    SourceTable,
    may_cover,
)
from eggcrate.backend.passes.saturate.scopes import Scope
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.flags import BITS

# Of two programs with one cost, the one with fewer operations is cheaper, and then the one with
# fewer operands and results.
_COST, _OPERATION, OPERAND = 1 << 64, 1 << 40, 1 << 20
_NOWHERE = Place(-1, BlockInfo(1, 0, -1))
# So many equal nodes are looked at, from the first on and from the nearest back.
_LOOKED_AT = 12
# A cone has at most so many nodes in other blocks than its root's.
_FOREIGN = 64
# An operation that breaks one of these flags gives poison.
_PROMISES = sum(BITS[word] for word in ("nsw", "nuw", "exact", "nnan", "ninf"))


def price(enode: ENode, weight: int, surcharge: int = 0) -> int:
    if enode.is_result:
        return OPERAND
    values = len(enode.children) + sum(len(region.yields) for region in enode.regions)
    return (enode.cost + surcharge) * weight * _COST + _OPERATION + values * OPERAND


@dataclass(slots=True, eq=False)
class NewRegion:
    arguments: Sequence["DagNode"] = ()
    yields: Sequence["DagNode"] = ()


@dataclass(slots=True, eq=False)
class DagNode:
    """A value of the program, or a new operation that would stand before `anchor`.

    An operation with several results has a node of its own, and is the one child of theirs.
    """

    eclass: EClass
    place: Place
    value: Value | None = None
    # The operation that is deleted with it, or before which it is written.
    anchor: Operation | None = None
    enode: ENode | None = None
    # Its operands, and then what its regions use at their ends.
    children: Sequence["DagNode"] = ()
    cost: int = 0
    # How often it runs, times `SCALE`.
    weight: int = 0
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
    results: Sequence["DagNode"] = ()
    # For a new one: its regions, and the new region in which it stands.
    regions: Sequence[NewRegion] = ()
    holder: NewRegion | None = None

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
    def is_result(self) -> bool:
        """Tell whether it is one of several results."""
        return bool(self.children and self in self.children[0].results)

    @property
    def stated_cost(self) -> float:
        """In the units of `cost`, times its frequency."""
        return self.enode.cost * self.weight / SCALE if self.enode else 0

    @property
    def rank(self) -> tuple[bool, int, int]:
        return self.is_constant, self.place.position, self.value.id if self.value else 0

    def is_visible_at(self, place: Place) -> bool:
        seal = place.info.seal
        return self.place.dominates(place) and (self.place.position > seal or seal in self.seals)


class Dag:
    def __init__(self, scope: Scope, eclasses: EClasses, hazards: Hazards, surcharge: int) -> None:
        """The surcharge is added to the cost of each operation that is there."""
        self.scope, self.eclasses, self.hazards = scope, eclasses, hazards
        self.of: dict[Value | Operation, DagNode] = {}
        # Those that a rewrite may replace, each after its children.
        self.movable: list[DagNode] = []
        self.new: list[DagNode] = []
        # For an e-node, an operation of the program that is it.
        self.originals: dict[ENode, DagNode] = {}
        self.total = 0
        self.sources = SourceTable()
        self._surcharge = surcharge
        # For a source of poison in a region, the class of the operation that holds it.
        self._answering: dict[EClass, EClass] = {}
        self._by_class: defaultdict[EClass, list[DagNode]] = defaultdict(list)
        self._shadowed = scope.places.shadowed()
        # Since the last commit: the replacements, and the nodes that began or ceased to count.
        self._replaced: list[tuple[DagNode, DagNode, int]] = []
        self._flipped: dict[DagNode, None] = {}
        self._load()

    def _load(self) -> None:
        scope = self.scope
        # For an operation, what the operations in its regions use that only go when it does.
        held: dict[Operation | None, list[DagNode]] = {}
        for operation in scope.places.postorder():
            used = [*map(self._node, scope.operands_of(operation)), *held.pop(operation, ())]
            if operation in scope.terms or operation in scope.removable:
                self._add(operation, used)
            else:
                held.setdefault(operation.parent, []).extend(used)
            for value in (v for v in operation.results if v in scope.replaceable):
                self._make_replaceable(value)
        for value in (v for v in scope.replaceable if not v.is_result):
            self._make_replaceable(value)
        around: dict[int, int] = {}
        for operation in scope.places.operations:
            info = scope.places.of.get(operation, _NOWHERE).info
            if info.parent and info.parent.seal != info.seal:
                around[info.seal] = info.parent.seal
            for operand in map(self._node, operation.operands):
                seal = info.seal
                while operand.place.position <= seal and seal not in operand.seals:
                    operand.seals |= {seal}
                    seal = around.get(seal, 0)
        for node in held.get(scope.operation, ()):
            self.use(node)
        self._flipped.clear()

    def _node(self, value: Value) -> DagNode:
        if value not in self.of:
            eclass = self.eclasses.class_of(value)
            place = self.scope.places.of.get(value, _NOWHERE)
            is_computed = value.is_result and value.owner in self.scope.terms
            is_source = eclass is not value and not is_computed
            sources = self.sources.make((), eclass) if is_source else NO_SOURCES
            self.of[value] = DagNode(eclass, place, value, sources=sources)
            self.offer(self.of[value])
        return self.of[value]

    def _add(self, operation: Operation, children: Sequence[DagNode]) -> None:
        term, results = self.scope.terms.get(operation), [*map(self._node, operation.results)]
        place = results[0].place if results else self.scope.places.of[operation]
        if len(results) == 1:
            node = results[0]
        else:
            node = DagNode(self.eclasses.class_of(operation) if term else operation, place)
            node.results = results
        self.of[operation] = node
        node.anchor, node.children, node.cost = operation, children, _OPERATION
        if term:
            node.enode, node.weight = self.eclasses.enode_of(operation, term), place.info.weight
            node.cost = price(node.enode, node.weight, self._surcharge)
            is_plain = not operation.regions and not _has_dynamic_size(operation)
            node.overwrites = operation in self.scope.overwriting and is_plain
            node.sources = self._sources(node, operation)
            self.originals.setdefault(node.enode, node)
            self.movable += results
        elif len(results) == 1 and _has_dynamic_size(operation):
            node.sources = self.sources.make([each.sources for each in (node, *children)])
        for result in node.results:
            result.anchor, result.children, result.cost = operation, [node], OPERAND
            result.sources = node.sources if term else result.sources
        if term and node.results:
            self.offer(node)

    def _sources(self, node: DagNode, operation: Operation) -> PoisonSources:
        """An operation answers for the poison that its regions make. Their arguments add none."""
        inside, read = self._split(node)
        makers = [each.sources.own for each in inside if each.sources.own is not None]
        makers = [each for each in makers if not self.eclasses.is_argument(each)]
        self._answering |= dict.fromkeys(makers, node.eclass)
        return self.sources.make(
            [each.sources for each in read],
            node.eclass if makers or self._may_make_poison(operation) else None,
            operation.name in self.hazards.trapping or any(n.sources.may_trap for n in inside),
        )

    def license(self, own: EClass, root: DagNode) -> EClass | None:
        """Return that source of poison, or one that holds it, if the root depends on it."""
        seen = set()
        while own is not None and not may_cover(root.allowance, self.sources.make((), own)):
            seen.add(own)
            own = None if self._answering.get(own) in seen else self._answering.get(own)
        return own

    def _may_make_poison(self, operation: Operation) -> bool:
        terms = self.scope.terms
        if terms[operation].flags & _PROMISES or operation.name in self.hazards.poisoning:
            return True
        if operation.name not in self.hazards.shifts or len(operation.operands) < 2:
            return False
        amount = operation.operands[1]
        known = terms.get(amount.owner) if amount.is_result else None
        if not (known and amount.type and known.table.name == INTEGER):
            return True
        element = (amount.type.element or amount.type).text
        width = self.scope.index_width if element == "index" else int(element[1:])
        return known.cells[0] not in range(width)

    def _make_replaceable(self, value: Value) -> None:
        node = self._node(value)
        others = map(self._node, self.scope.replaceable[value])
        node.sources = self.sources.make([each.sources for each in (node, *others)])
        if not (value.is_result and value.owner in self.scope.terms):
            node.cost = _OPERATION
            self.movable.append(node)

    def offer(self, node: DagNode) -> None:
        """Let later operations use a node for its class."""
        if node.is_new:
            self.new.append(node)
        if value := node.value:
            is_usable = bool(value.name) and value not in self._shadowed
        else:
            is_usable = not (node.is_private or node.holder)
        if is_usable:
            insort(self._by_class[node.eclass], node, key=position)

    def visible(self, eclass: EClass, place: Place) -> Iterator[DagNode]:
        equal = self._by_class.get(eclass, ())
        end = bisect_left(equal, place.position, key=position)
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
                if self._flipped.pop(each, True):
                    self._flipped[each] = None

    def replace(self, old: DagNode, new: DagNode) -> None:
        """This holds until the next `commit` or `roll_back`."""
        self.use(new)
        uses, old.uses = old.uses, 1
        self.use(old, -1)
        old.replacement = new
        new.uses += uses - 1
        self._replaced.append((old, new, uses))

    def roll_back(self) -> None:
        while self._replaced:
            old, new, uses = self._replaced.pop()
            new.uses -= uses - 1
            old.replacement = None
            self.use(old)
            old.uses = uses
            self.use(new, -1)
        self._flipped.clear()

    def commit(self) -> None:
        for old, new, _ in self._replaced:
            new.seals |= old.seals
        self._replaced.clear()
        self._flipped.clear()

    def difference(self) -> tuple[list[DagNode], list[DagNode]]:
        """Return what went since the last commit, the replaced nodes first, and what came."""
        gone = dict.fromkeys(old for old, _, _ in self._replaced)
        gone |= {node: None for node in self._flipped if not node.uses}
        return [*gone], [node for node in self._flipped if node.uses]

    def cone(self, roots: Sequence[DagNode], most: int) -> list[DagNode]:
        """Return what only the roots keep alive, users first, as far as `most` nodes."""
        found, losses, foreign = [*roots], defaultdict[DagNode, int](int), 0
        for node in found:
            for child in node.children:
                child = child.current
                losses[child] += 1
                if losses[child] == child.uses and child.cost and len(found) < most:
                    is_foreign = child.place.info is not roots[0].place.info
                    foreign += is_foreign
                    found += [child] * (not is_foreign or foreign <= _FOREIGN)
        return found

    def whole(self, node: DagNode) -> tuple[int, Iterable[DagNode]]:
        """Return the cost of a node with what its regions hold, and what it reads outside."""
        if not (node.enode or node.is_result):  # It is no term, so its operands are not planned.
            return node.cost, []
        inside, read = self._split(node)
        return node.cost + sum(each.cost for each in inside), read

    def _split(self, node: DagNode) -> tuple[Sequence[DagNode], Sequence[DagNode]]:
        """Return what a node needs in its regions, and what it reads outside them."""
        read = [child.current for child in node.children[: len(node.children) - node.overwrites]]
        if not (node.enode and node.enode.regions):
            return (), read
        seen, regions, inside, outside = set(), set(node.regions), [], []
        for each in read:
            if each not in seen:
                seen.add(each)
                is_deeper = each.place.info.depth > node.place.info.depth
                if each.holder in regions or (is_deeper and not node.is_new):
                    inside.append(each)
                    regions.update(each.regions)
                    read += (child.current for child in each.children)
                else:
                    outside.append(each)
        return inside, outside


def _has_dynamic_size(operation: Operation) -> bool:
    """Such a result depends on what gives it its sizes, even if it reads nothing of that."""
    return any(value.type and "?" in value.type.shape for value in operation.results)


def position(node: DagNode) -> int:
    return node.place.position
