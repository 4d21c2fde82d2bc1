"""Delays the work on a tile until its result is needed, so that the result waits in no slot."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from eggcrate.backend.allocation.knowledge import Knowledge
from eggcrate.backend.allocation.uses import inside
from eggcrate.frontend.ir import Block, Operation, Value
from eggcrate.frontend.tree import Tree

# Each operation that moves, and the one before which it then stands.
Moves = list[tuple[Operation, Operation]]


def find_delays(knowledge: Knowledge, routine: Operation, blocks: Iterable[Block]) -> Moves:
    uses = Counter(value for each in inside(routine) for value in each.operands)
    return [move for block in blocks for move in _Scheduler(knowledge, block, uses).moves()]


def apply_delays(moves: Moves, tree: Tree) -> None:
    targets = defaultdict(list)
    for operation, anchor in moves:
        targets[anchor].append(tree.node(operation))
    for block in dict.fromkeys(anchor.block for anchor in targets):
        assert block
        moved = {node for each in block.operations for node in targets.get(each, ())}
        tree.body(block).nodes = [
            node
            for each in block.operations
            if tree.node(each) not in moved
            for node in (*targets.get(each, ()), tree.node(each))
        ]


class _Scheduler:
    def __init__(self, knowledge: Knowledge, block: Block, uses: Counter[Value]) -> None:
        self._knowledge, self._uses = knowledge, uses
        self._order: list[Operation] = []
        # What each delayed operation needs of the others, and how much work it comes to with them.
        self._waiting: dict[Operation, list[Operation]] = {}
        self._sizes: dict[Operation, int] = {}
        readers: defaultdict[Any, list[Operation]] = defaultdict(list)
        for operation in block.operations[:-1]:
            parts = [*inside(operation)]
            needed = self._needed(parts)
            disturbed = [each for part in parts for each in knowledge.disturbances[part]]
            if not disturbed and self._can_wait(operation, parts):
                self._waiting[operation] = needed
                self._sizes[operation] = len(parts) + max(
                    map(self._sizes.__getitem__, needed), default=0
                )
                for memory in {each for part in parts for each in knowledge.reliances[part]}:
                    readers[memory].append(operation)
                continue
            overtaken = (each for memory in disturbed for each in readers.pop(memory, ()))
            self._release([*sorted(overtaken, key=lambda each: each.id), *needed])
            self._order.append(operation)
        self._release([*self._waiting])
        self._order += block.operations[-1:]

    def _needed(self, parts: list[Operation]) -> list[Operation]:
        """The larger pieces of work come first, so that small results do not wait for them."""
        makers = (value.owner for part in parts for value in part.operands if value.is_result)
        waiting = dict.fromkeys(each for each in makers if each in self._waiting)
        return sorted(waiting, key=lambda each: (-self._sizes[each], each.id))

    def _can_wait(self, operation: Operation, parts: list[Operation]) -> bool:
        """It makes tiles or reads an operand, and keeps no other tile waiting."""
        knowledge, own = self._knowledge, set(parts)
        makes_tile = any(value in knowledge.bits for value in operation.results)
        if not makes_tile and (operation.regions or operation not in knowledge.work_prices):
            return False
        consumed = {source for part in parts for source, _ in knowledge.ties[part]}
        tiles = Counter(v for p in parts for v in p.operands if v in knowledge.bits)
        return all(
            value.owner in own
            or self._is_free(value)
            or (value in consumed and self._uses[value] == n)
            for value, n in tiles.items()
        )

    def _is_free(self, value: Value) -> bool:
        """A tile that is made from nothing can be made again."""
        return value.owner in self._knowledge.accesses and not value.owner.operands

    def _release(self, operations: list[Operation]) -> None:
        pending = [(each, False) for each in reversed(operations)]
        while pending:
            operation, is_ready = pending.pop()
            if is_ready:
                self._order.append(operation)
            elif operation in self._waiting:
                pending.append((operation, True))
                pending += ((each, False) for each in reversed(self._waiting.pop(operation)))

    def moves(self) -> Iterator[tuple[Operation, Operation]]:
        """An operation has moved if a later one has overtaken it."""
        anchors, moved, latest = {}, list[Operation](), -1
        for operation in self._order:
            if operation.id < latest:
                moved.append(operation)
                continue
            anchors.update(dict.fromkeys(moved, operation))
            moved, latest = [], operation.id
        yield from anchors.items()
