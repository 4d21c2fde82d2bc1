"""Finds races between the threads of a kernel, and between the iterations of a parallel loop.

They run one after the other, from barrier to barrier. Each cell remembers who has touched it, and
in which barrier interval, so a race is found whatever the order.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from eggcrate.frontend.ir.core import Operation
from eggcrate.oracle.values import Buffer, Fault, Tensor, row_major

Kind = Literal["reads", "writes", "atomically updates"]


def is_workgroup_space(space: str) -> bool:
    return space == "3" or "<workgroup>" in space.lower()


def is_private_space(space: str) -> bool:
    return space == "5" or "<private>" in space.lower()


@dataclass(eq=False)
class Thread:
    """A thread of a kernel, or an iteration of a parallel loop."""

    team: "Team"
    ids: Sequence[int]
    block: Sequence[int] = ()

    def __str__(self) -> str:
        if not self.block:
            return f"iteration {_coordinates(self.ids)}"
        return f"thread {_coordinates(self.ids)} of block {_coordinates(self.block)}"


def _coordinates(ids: Sequence[int]) -> str:
    return f"({', '.join(map(str, ids))})"


class _Access(NamedTuple):
    operation: Operation
    kind: Kind
    thread: Thread
    interval: int


_History = tuple[_Access, ...]


class Team:
    """The threads of one launch, or the iterations of one run of a loop."""

    def __init__(self, running: Callable[[], Operation]) -> None:
        """`running` gives the operation that makes an access."""
        # It goes up at each barrier, and with each block.
        self.interval = 0
        # If so, its members are whole blocks, each with its own workgroup memory.
        self.is_grid = False
        self._running = running
        # For some storage, or a tensor that iterations insert into, the history of each cell.
        self._shadow: defaultdict[object, dict[int, _History]] = defaultdict(dict)
        self._reported: set[tuple[Operation, Operation, bool]] = set()

    def touch(
        self,
        thread: Thread,
        whole: Buffer | Tensor,
        cells: Sequence[int],
        kind: Kind,
        operation: Operation | None = None,
        unchanged: Container[int] = (),
    ) -> Iterator[Fault]:
        """Remember an access, and yield its races: one for each pair of operations.

        A write leaves the `unchanged` cells as they are, so its order among writes has no effect.
        """
        space = whole.space if isinstance(whole, Buffer) else ""
        if (thread.block and is_private_space(space)) or (
            self.is_grid and is_workgroup_space(space)
        ):
            return
        new = _Access(operation or self._running(), kind, thread, self.interval)
        shadow = self._shadow[whole.storage if isinstance(whole, Buffer) else whole]
        # Neighbouring cells mostly share their history, and go on sharing it.
        known: _History | None = None
        extended: _History = ()
        rivals: list[_Access] = []
        for cell in cells:
            if (history := shadow.get(cell, ())) is not known:
                rivals = [old for old in history if _races(old, new, space)]
                known, extended = history, _extended(history, new)
            for old in rivals:
                is_benign = old.kind == "writes" and cell in unchanged
                if (key := (old.operation, new.operation, is_benign)) not in self._reported:
                    yield _race(old, new, _index_of(whole, cell), is_benign)
                    # Only now, since a fault on arrays makes the operation run again.
                    self._reported.add(key)
            shadow[cell] = extended


def _races(old: _Access, new: _Access, space: str) -> bool:
    if old.thread is new.thread or old.kind == new.kind != "writes":
        return False
    if old.thread.block == new.thread.block:
        return old.interval == new.interval
    return not is_workgroup_space(space)  # No barrier orders two blocks.


def _extended(history: _History, new: _Access) -> _History:
    """Of each operation, keep the first access, and those of two threads in this interval."""
    alike = [each for each in history if each.operation is new.operation and each.kind == new.kind]
    recent = [each.thread for each in alike if each.interval == new.interval]
    if len(recent) == 2 or new.thread in recent:
        return history
    stale = [each for each in alike[1:] if each.interval != new.interval]
    return (*(each for each in history if each not in stale), new)


def _index_of(whole: Buffer | Tensor, cell: int) -> list[int]:
    cells = whole.span() if isinstance(whole, Buffer) else range(len(whole.contents))
    if isinstance(whole, Buffer) and whole.window:
        cell = (cell - whole.window.start) // whole.window.element_bytes
    if cell not in cells:  # A copy may run through the gaps of a view.
        return [cell]
    pairs = zip(row_major(whole.shape), whole.shape, strict=True)
    return [cells.index(cell) // stride % size for stride, size in pairs]


def _race(old: _Access, new: _Access, index: Sequence[int], is_benign: bool) -> Fault:
    message = f"{new.thread} {new.kind} the cell {index}, which {old.thread} {old.kind}"
    if new.thread.block and new.thread.block == old.thread.block:
        message += " with no barrier between"
    message += "; both write the same value" * is_benign
    fault = Fault("thread-race", message, (old.operation, f"{old.thread} {old.kind} it here"))
    fault.operation, fault.is_warning = new.operation, is_benign
    return fault
