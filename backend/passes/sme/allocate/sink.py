"""Delays the work on a tile until its result is needed, so that the result waits in no slot."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from eggcrate.backend.passes.sme.allocate.facts import TileFacts, inside
from eggcrate.frontend.ir.core import Block, Operation, Value
from eggcrate.frontend.rewriter import Rewriter

# Each operation that moves, and the one before which it then stands.
Moves = list[tuple[Operation, Operation]]


def find_delays(tiles: TileFacts, routine: Operation, blocks: Iterable[Block]) -> Moves:
    uses = Counter(value for each in inside(routine) for value in each.operands)
    moves: Moves = []
    for block in blocks:
        able = {each for each in block.operations[:-1] if _can_wait(tiles, each, uses)}
        order = _Schedule(tiles, block, able).order
        # What passes no other work on tiles gains nothing, and stays where its author put it.
        works = (each for each in order[:-1] if each in tiles.concerned)
        gaining = {late for late, _ in _overtaken([*works, *order[-1:]])}
        makers = {value.owner for late in gaining for o in inside(late) for value in o.operands}
        gaining |= (makers & able) - tiles.concerned
        moves += _overtaken(_Schedule(tiles, block, gaining).order)
    return moves


def apply_delays(moves: Moves, rewriter: Rewriter) -> None:
    targets = defaultdict(list)
    for operation, anchor in moves:
        targets[anchor].append(rewriter.node(operation))
    for block in dict.fromkeys(anchor.block for anchor in targets):
        assert block
        moved = {node for each in block.operations for node in targets.get(each, ())}
        rewriter.body(block).nodes = [
            node
            for each in block.operations
            if rewriter.node(each) not in moved
            for node in (*targets.get(each, ()), rewriter.node(each))
        ]


def _can_wait(tiles: TileFacts, operation: Operation, uses: Counter[Value]) -> bool:
    """It only makes tiles or reads an operand, and keeps no other tile waiting."""
    makes_tile = any(value in tiles.bits for value in operation.results)
    if not makes_tile and (operation in tiles.concerned or operation not in tiles.work_prices):
        return False
    parts = set(inside(operation))
    consumed = {source for part in parts for source, _ in tiles.ties[part]}
    operands = Counter(value for part in parts for value in part.operands if value in tiles.bits)
    return not any(tiles.may_write[part] for part in parts) and all(
        value.owner in parts
        or (value in consumed and uses[value] == count)
        # A tile that is made from nothing can be made again.
        or (value.owner in tiles.accesses and not value.owner.operands)
        for value, count in operands.items()
    )


def _overtaken(order: Iterable[Operation]) -> Iterator[tuple[Operation, Operation]]:
    """Yield each operation that comes after a later one, with the next that does not."""
    late, latest = list[Operation](), -1
    for operation in order:
        if operation.id < latest:
            late.append(operation)
        else:
            yield from ((each, operation) for each in late)
            late, latest = [], operation.id


class _Schedule:
    """Each waiting operation goes before the first that needs it or writes what it reads."""

    def __init__(self, tiles: TileFacts, block: Block, waiting: set[Operation]) -> None:
        self.order: list[Operation] = []
        # What each waiting operation needs of the others, and the longest chain of work to it.
        self._needs: dict[Operation, list[Operation]] = {}
        self._sizes: dict[Operation, int] = {}
        readers: defaultdict[int, list[Operation]] = defaultdict(list)
        for operation in block.operations[:-1]:
            parts = [*inside(operation)]
            needed = self._needed(parts)
            if operation in waiting:
                self._needs[operation] = needed
                self._sizes[operation] = len(parts) + (self._sizes[needed[0]] if needed else 0)
                for memory in {each for part in parts for each in tiles.may_read[part]}:
                    readers[memory].append(operation)
                continue
            written = (each for part in parts for each in tiles.may_write[part])
            endangered = (each for memory in written for each in readers.pop(memory, ()))
            self._release([*needed, *sorted(endangered, key=lambda each: each.id)])
            self.order.append(operation)
        self._release([*self._needs])
        self.order += block.operations[-1:]

    def _needed(self, parts: list[Operation]) -> list[Operation]:
        """The larger pieces of work come first, so that small results do not wait for them."""
        makers = (value.owner for part in parts for value in part.operands if value.is_result)
        waiting = dict.fromkeys(each for each in makers if each in self._needs)
        return sorted(waiting, key=lambda each: (-self._sizes[each], each.id))

    def _release(self, operations: list[Operation]) -> None:
        pending = [(each, False) for each in reversed(operations)]
        while pending:
            operation, is_ready = pending.pop()
            if is_ready:
                self.order.append(operation)
            elif operation in self._needs:
                pending.append((operation, True))
                pending += ((each, False) for each in reversed(self._needs.pop(operation)))
