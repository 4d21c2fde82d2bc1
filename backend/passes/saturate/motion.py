"""Global code motion: puts each pure operation into the block that runs least often, if safe.

Blocks form a tree, by nesting and by dominance. An operation may stand anywhere on the path from
the blocks of its operands down to the lowest one above all its users.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import reduce
from typing import Literal

from eggcrate.backend.passes.saturate.changes import Change
from eggcrate.backend.passes.saturate.dominance import SCALE, BlockInfo, Spot
from eggcrate.backend.passes.saturate.hazards import is_tile
from eggcrate.backend.passes.saturate.scopes import Scope
from eggcrate.backend.passes.saturate.sweep import Sweep
from eggcrate.frontend.ir.core import Operation, Value


def hoist(sweep: Sweep, scope: Scope) -> Sequence[Change]:
    """Take invariants out of loops."""
    return _Motion(sweep, scope).hoist() if scope.places.is_nested else ()


def sink(sweep: Sweep, scope: Scope) -> Sequence[Change]:
    """Put work into the one branch that needs it."""
    return _Motion(sweep, scope).sink() if scope.places.is_nested else ()


def merge(sweep: Sweep, scope: Scope) -> Sequence[Change]:
    """Do equal work of several blocks once, above them, where that is no more often."""
    return _Motion(sweep, scope).merge() if scope.places.is_nested else ()


class _Motion:
    def __init__(self, sweep: Sweep, scope: Scope) -> None:
        self._sweep, self._scope, self._hazards = sweep, scope, sweep.hazards
        self._places = scope.places.of
        self._order = [op for op in scope.places.postorder() if op in self._places]
        self._moves: dict[Operation, Spot] = {}
        # For what a moved operation holds, that operation.
        self._carriers: dict[Operation, Operation] = {}
        # For a block, the position of its first operation that is not pure.
        self._first_effects: dict[BlockInfo, int] = {}

    def hoist(self) -> Sequence[Change]:
        earliest: dict[Operation, int] = {}
        for operation in filter(self._is_movable, self._order):
            depths = (self._depth(value, earliest) for value in self._inputs(operation))
            earliest[operation] = depth = max(depths, default=0)
            if depth < (own := self._home(operation).info.depth):
                floor = self._floor(operation) if self._placed_users(operation) else own
                earliest[operation] = max(depth, floor)
        for operation in reversed(earliest):
            spot = self._home(operation)
            if earliest[operation] < spot.info.depth and operation not in self._carriers:
                # It must stay above those of its users that have moved.
                users = (self._moves.get(user) for user in self._placed_users(operation))
                spot = reduce(self._common, filter(None, users), spot)
                # A constant is free anywhere, and a destination belongs with its user.
                follows = self._is_free(operation) or any(map(self._is_written, operation.results))
                while not follows and (above := self._hazards.rarer(spot.info)):
                    if above.info.depth < earliest[operation]:
                        break
                    spot = above
                self._move(operation, spot)
        return self._edit("moved")

    def sink(self) -> Sequence[Change]:
        for operation in filter(self._is_movable, reversed(self._order)):
            home, path = self._home(operation), []
            spot = None if self._is_free(operation) else self._latest(operation)
            while spot and spot.info.depth > home.info.depth:
                path.append(spot)
                spot = spot.above
            best = home
            for spot in reversed(path) if path and self._may_sink(operation) else ():
                if not self._may_enter(spot.info, home.info):
                    break
                best = spot if spot.info.weight < best.info.weight else best
            self._move(operation, best)
        return self._edit("moved")

    def merge(self) -> Sequence[Change]:
        # Value numbering, as if all that is equal were merged.
        numbers: dict[Value, Value] = {}
        groups: dict[Hashable, list[Operation]] = {}
        for operation in self._order:
            term = self._scope.terms.get(operation)
            if term and len(operation.results) == 1 and not operation.regions:
                (result,), info = operation.results, self._home(operation).info
                operands = (numbers.get(value, value) for value in operation.operands)
                key = (term, result.type and result.type.text, info.seal, *operands)
                groups.setdefault(key, []).append(operation)
                numbers[result] = groups[key][0].results[0]
        merged: dict[Value, Value] = {}
        changes = []
        for first, *others in (group for group in groups.values() if group[1:]):
            if spot := self._meeting([first, *others], merged):
                self._move(first, spot)
                merged |= {other.results[0]: first.results[0] for other in others}
                changes.append(self._change("merged", [*others, first], spot))
        self._edit("merged")
        rewriter = self._sweep.rewriter
        for old, new in merged.items():
            rewriter.erase(old.owner)
            rewriter.replace_uses(old, rewriter.name(new))
        return changes

    def _meeting(self, group: Sequence[Operation], merged: dict[Value, Value]) -> Spot | None:
        """Return where one operation could stand for all, if none dominates the others."""
        homes = [*map(self._home, group)]
        spot, first = reduce(self._common, homes), group[0]
        lists = {tuple(merged.get(value, value) for value in each.operands) for each in group}
        if spot == homes[0] or len(lists) > 1 or not all(map(self._is_movable, group)):
            return None
        (operands,) = lists
        moved = {
            v.owner: self._moves[v.owner].info.depth for v in operands if v.owner in self._moves
        }
        lowest = max(*map(self._floor, group), *(self._depth(v, moved) for v in operands))
        if _has_tensor(first.results):
            spaces = {self._sweep.space_of(each.results[0]) for each in group}
            if first.operands or len(spaces) > 1 or self._is_allocation(first):
                return None
        # Each weight is rounded.
        pays = spot.info.weight <= sum(home.info.weight + 1 for home in homes)
        return spot if lowest <= spot.info.depth and (pays or self._is_free(first)) else None

    def _is_movable(self, operation: Operation) -> bool:
        scope = self._scope
        if operation not in scope.terms and not self._is_allocation(operation):
            return False
        if any(is_tile(value.type) for value in (*operation.operands, *operation.results)):
            return False
        # Such as `linalg.index`, which belongs to the operation around it.
        bound = (op for op in _inside(operation) if op.results and op not in scope.terms)
        if not (_has_tensor(operation.results) or all(map(self._is_allocation, bound))):
            return False
        return self._hazards.immobile.isdisjoint(operation.nested())

    def _is_allocation(self, operation: Operation) -> bool:
        is_simple = operation in self._scope.removable and not operation.regions
        return is_simple and len(operation.results) == 1 and _has_tensor(operation.results)

    def _is_free(self, operation: Operation) -> bool:
        return not (operation.operands or operation.regions) or self._is_allocation(operation)

    def _is_written(self, value: Value) -> bool:
        return _has_tensor([value]) and value in self._hazards.overwritten

    def _is_contended(self, value: Value) -> bool:
        """Tell whether the order of a tensor's users decides about a copy."""
        return len(self._scope.places.users[value]) > 1 and self._is_written(value)

    def _may_sink(self, operation: Operation) -> bool:
        if any(map(self._is_contended, self._inputs(operation))):
            return False
        return self._hazards.affine_operands.isdisjoint(operation.results)

    def _may_enter(self, info: BlockInfo, home: BlockInfo) -> bool:
        assert info.block
        region = info.block.region
        is_body = region in self._hazards.repeating and info.block is region.blocks[0]
        return self._hazards.is_permeable(info) and info.weight <= home.weight and not is_body

    def _floor(self, operation: Operation) -> int:
        """Return the least depth to which an operation may rise, whatever its operands."""
        spot, hazards = self._home(operation), self._hazards
        if any(map(self._is_contended, operation.results)):
            return spot.info.depth
        if not any(map(self._needs_guard, operation.nested())):
            return hazards.floor(spot.info)
        while hazards.is_permeable(spot.info) and self._is_reached(spot):
            spot = spot.above
        return spot.info.depth

    def _needs_guard(self, operation: Operation) -> bool:
        """Dynamic sizes of tensors may disagree, or be negative."""
        values = (*operation.operands, *operation.results)
        is_open = any(v.type and v.type.kind == "tensor" and "?" in v.type.shape for v in values)
        is_partial = is_open or operation.name in self._hazards.guarded
        return is_partial and operation not in self._hazards.speculatable

    def _is_reached(self, spot: Spot) -> bool:
        """Tell whether the spot runs when the operation around it does, before any effect."""
        block = spot.info.block
        assert block
        if block is not block.region.blocks[0] or block.region not in self._hazards.always_running:
            return False
        if spot.info not in self._first_effects:
            effects = (op for op in block.operations if op not in self._scope.terms)
            first = next((op for op in effects if not self._is_allocation(op)), spot.anchor)
            self._first_effects[spot.info] = self._places[first].position
        return self._places[spot.anchor].position <= self._first_effects[spot.info]

    def _inputs(self, operation: Operation) -> Iterator[Value]:
        """Yield its operands, and what its regions use from outside."""
        yield from operation.operands
        depth = self._home(operation).info.depth
        used = (value for inner in _inside(operation) for value in inner.operands)
        yield from (v for v in used if v not in self._places or self._places[v].info.depth <= depth)

    def _depth(self, value: Value, earliest: dict[Operation, int]) -> int:
        """Return the least depth at which the value can be had."""
        if value.is_result and value.owner in earliest:
            return earliest[value.owner]
        return self._places[value].info.depth + (value.is_result and bool(value.owner.successors))

    def _home(self, operation: Operation) -> Spot:
        return Spot(self._places[operation].info, operation)

    def _placed_users(self, operation: Operation) -> list[Operation]:
        """Return its users, or what has moved with them inside. Nothing unless all have a place."""
        users = [user for value in operation.results for user in self._scope.places.users[value]]
        are_placed = all(user in self._places for user in users)
        return [self._carriers.get(user, user) for user in users if are_placed]

    def _latest(self, operation: Operation) -> Spot | None:
        """Return the last spot that comes before all users, where these now are."""
        if operation in self._carriers or not (users := self._placed_users(operation)):
            return None
        return reduce(self._common, (self._moves.get(u) or self._home(u) for u in users))

    def _common(self, one: Spot, other: Spot) -> Spot:
        while one.info is not other.info:
            one, other = (
                (one.above, other) if one.info.depth > other.info.depth else (one, other.above)
            )
        return min(one, other, key=lambda spot: self._places[spot.anchor].position)

    def _move(self, operation: Operation, spot: Spot) -> None:
        if spot.info is not self._places[operation].info:
            self._moves[operation] = spot
            self._carriers |= dict.fromkeys(_inside(operation), operation)

    def _change(
        self, kind: Literal["moved", "merged"], operations: Sequence[Operation], spot: Spot
    ) -> Change:
        library = self._sweep.facts.library
        cost = (library.rewrites.costs | library.user.costs).get(operations[0].name, 1) / SCALE
        before = sum(self._places[each].info.weight for each in operations)
        return Change(kind, operations, cost * before, cost * spot.info.weight)

    def _edit(self, kind: Literal["moved", "merged"]) -> list[Change]:
        moved = [operation for operation in self._order if operation in self._moves]
        self._sweep.rewriter.move([(each, self._moves[each].anchor) for each in moved])
        operations = self._scope.places.operations
        # The writer mends a clash of names, unless one is in a region of unknown syntax.
        if moved and any(each.regions and not each.format for each in operations):
            counts = Counter(v.name for v in self._places if isinstance(v, Value))
            for value in (v for each in moved for v in each.results if counts[v.name] > 1):
                self._sweep.rewriter.name(value).is_new = True
        return [self._change(kind, [each], self._moves[each]) for each in moved]


def _inside(operation: Operation) -> Sequence[Operation]:
    return operation.nested()[1:] if operation.regions else ()


def _has_tensor(values: Iterable[Value]) -> bool:
    return any(value.type and value.type.kind == "tensor" for value in values)
