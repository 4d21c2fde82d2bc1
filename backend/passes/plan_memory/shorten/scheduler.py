"""Bottom-up list scheduling for a low peak, with a bounded amount of backtracking.

From the end of the block upwards, what only prepares an operand becomes ready with its user, and
lowers the pressure at once. So the only choices are those between the branches of a computation.
"""

from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from eggcrate.backend.passes.plan_memory.shorten.tasks import Task, Web

# How many of the ready tasks are tried at each step, and how many limits.
_CHOICES, _LIMITS = 8, 7
# How often an attempt may step back without getting further, and in all for each task.
_PATIENCE, _RETREATS_PER_TASK = 1000, 2
# A limit is not lowered by less than this part of it.
_PRECISION = 128


class _State:
    """The tasks that have been placed at the end of the block."""

    def __init__(self, tasks: Sequence[Task], placeable: set[int]) -> None:
        self._tasks = tasks
        self._needs = [sorted(task.needs & placeable) for task in tasks]
        self._waits = Counter(need for index in placeable for need in self._needs[index])
        self._placed_users: dict[Web, int] = {w: 0 for task in tasks for w in task.webs.values()}
        chance = Random(0)
        self._keys = [chance.getrandbits(64) for _ in tasks]
        self.ready = sorted(index for index in placeable if not self._waits[index])
        self.live = self.key = 0
        self.order: list[int] = []

    def cost(self, index: int) -> tuple[int, int]:
        """Return the bytes while the task runs, and by how many those before it differ."""
        task, placed, ending, beginning = self._tasks[index], self._placed_users, 0, 0
        for web in task.webs.values():
            if not placed[web]:
                ending += web.size
            if placed[web] == web.users - 1:
                beginning += web.size
        during = self.live + ending + task.scratch
        shared: set[Web] = set()
        for _, old, new in task.reuses:
            if not placed[old] and placed[new] == new.users - 1 and shared.isdisjoint((old, new)):
                shared |= {old, new}
                during -= new.size
        return during, ending - beginning

    def place(self, index: int, change: int) -> list[int]:
        """Return the tasks that this makes ready."""
        del self.ready[bisect_left(self.ready, index)]
        self.order.append(index)
        self._count(index, 1, change)
        freed = [need for need in self._needs[index] if not self._waits[need]]
        for need in freed:
            insort(self.ready, need)
        return freed

    def take_back(self, change: int) -> None:
        index = self.order.pop()
        for need in self._needs[index]:
            if not self._waits[need]:
                del self.ready[bisect_left(self.ready, need)]
        insort(self.ready, index)
        self._count(index, -1, -change)

    def _count(self, index: int, step: int, change: int) -> None:
        self.live += change
        self.key ^= self._keys[index]
        for web in self._tasks[index].webs.values():
            self._placed_users[web] += step
        for need in self._needs[index]:
            self._waits[need] -= step


# A task, the bytes while it runs, and its change of the live bytes.
_Move = tuple[int, int, int]


def _moves(state: _State, fresh: list[int], limit: int) -> Iterator[_Move]:
    """A task that raises the pressure at no later step needs no alternative."""
    moves: list[_Move] = []
    for index in sorted({*fresh, *state.ready[-_CHOICES:]}, reverse=True):
        during, change = state.cost(index)
        if during <= limit:
            if change < 0 or (change == 0 and not moves):
                return iter([(index, during, change)])
            moves.append((index, during, change))
    return iter(moves)


def _attempt(
    tasks: Sequence[Task], placeable: set[int], limit: int
) -> tuple[list[int], int] | None:
    """Search depth first for an order within the limit. Return it backwards, and its peak."""
    state, dead_ends = _State(tasks, placeable), set[int]()
    peak, change = state.cost(len(tasks) - 1)
    fresh = state.place(len(tasks) - 1, change)
    stack = [(_moves(state, fresh, limit), fresh, peak, 0)]
    retreats, patience, deepest = _PATIENCE + _RETREATS_PER_TASK * len(tasks), _PATIENCE, 0
    while state.ready:
        moves, fresh, peak, undone = stack[-1]
        if move := next(moves, None):
            index, during, change = move
            fresh = [each for each in fresh if each != index] + state.place(index, change)
            fresh = fresh[-_CHOICES:]
            moves = iter(()) if state.key in dead_ends else _moves(state, fresh, limit)
            stack.append((moves, fresh, max(peak, during), change))
            if len(stack) > deepest:
                deepest, patience = len(stack), _PATIENCE
        elif len(stack) > 1 and retreats and patience:
            retreats, patience = retreats - 1, patience - 1
            dead_ends.add(state.key)
            state.take_back(undone)
            stack.pop()
        else:
            return None
    return (state.order, stack[-1][2]) if stack[-1][2] <= limit else None


def _inert(tasks: Sequence[Task]) -> set[int]:
    """Constants, and the like. They stay where they are, as far as their users let them."""
    found: set[int] = set()
    for task in tasks[:-1]:
        if not (task.webs or task.has_effects or task.scratch) and task.needs <= found:
            found.add(task.index)
    return found


def _bounds(tasks: Sequence[Task], placeable: set[int]) -> tuple[int, int]:
    """Return what the largest task needs for itself, and the peak of the written order."""
    state, low, high = _State(tasks, placeable), 0, 0
    for index in sorted(placeable, reverse=True):
        during, change = state.cost(index)
        state.place(index, change)
        task = tasks[index]
        shared = {new for _, _, new in task.reuses}
        low = max(low, sum(web.size for web in task.webs.values() if web not in shared))
        high = max(high, during)
    return low, high


def schedule(tasks: Sequence[Task]) -> list[Task]:
    """Return an order with a lower peak, or else the written one. The last task stays last."""
    inert = _inert(tasks)
    placeable = set(range(len(tasks))) - inert
    low, high = _bounds(tasks, placeable)
    best = None
    for attempt in range(_LIMITS):
        if high - low <= high // _PRECISION:
            break
        # Most blocks cannot gain at all, which one attempt shows.
        limit = (low + high) // 2 if attempt else high - 1
        if found := _attempt(tasks, placeable, limit):
            best, high = found
        elif attempt:
            low = limit + 1
        else:
            break
    if best is None:
        return list(tasks)
    waiting, order = sorted(inert, reverse=True), []
    for index in reversed(best):
        while waiting and waiting[-1] < index:
            order.append(tasks[waiting.pop()])
        order.append(tasks[index])
    return order
