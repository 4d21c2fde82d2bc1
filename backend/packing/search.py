"""A depth-first search for a placement within a given size, with backjumping and nogoods.

Buffers are placed from the bottom up. Each that is not yet placed has a least offset. Placing one
lifts its neighbours above it. A conflict is a clique whose remaining buffers no longer fit above
the lowest of them, or a buffer that was lifted too high.

A nogood maps buffers to offsets, and says that no placement has all of them that high or higher.
Going back, it is rewritten in terms of each earlier state, until it depends on a decision. Then
one of the buffers that the decision lifted too far must lie below the buffer that it placed.
"""

from collections import deque
from math import gcd, sqrt
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from eggcrate.backend.packing.components import Component, align

_Integers = NDArray[np.int64]
_Nogood = dict[int, int]

# As an unsigned number this is above every offset, so that a minimum skips it.
_PLACED = -1
_NOGOODS_PER_BUFFER = 8
_ACTIVITY_DECAY = 0.95
# How much likelier a buffer is chosen for each edge that lines up with the skyline.
_FIT = 2.5
# The work of a step, besides one unit for each member of each clique.
_STEP = 12_000


class _Decision(NamedTuple):
    """`buffer` was placed at `offset`, and lifted others from their `earlier` least offsets."""

    buffer: int
    offset: int
    lifted: _Integers
    earlier: _Integers


class _Refutation(NamedTuple):
    """`buffer` was lifted from `offset`: given `reason`, it lies above one of `supports`."""

    buffer: int
    offset: int
    supports: list[int]
    reason: _Nogood


class Search:
    """Places `stacks`: lists of a component's buffers with one life, which lie on each other.

    Below, a buffer is such a stack, and offsets and sizes count multiples of `_unit` bytes.
    """

    def __init__(self, component: Component, stacks: list[list[int]]) -> None:
        assert component.neighbours is not None
        self._component, self._stacks = component, stacks
        padded, buffers = component.padded_sizes, component.buffers
        self._unit = gcd(*padded)
        if any(self._unit % b.alignment for b in buffers):
            self._unit = gcd(*(b.alignment for b in buffers))
        self._lives = [(buffers[s[0]].start, buffers[s[0]].end) for s in stacks]
        self._sizes = [sum(padded[i] for i in s) // self._unit for s in stacks]
        self._bytes = np.array(
            [sum(padded[i] for i in s[:-1]) + buffers[s[-1]].size for s in stacks]
        )
        self._alignments = np.array([max(1, buffers[s[0]].alignment // self._unit) for s in stacks])
        self._needs_aligning = self._alignments.max() > 1

        stack_of = {i: n for n, stack in enumerate(stacks) for i in stack}
        self._neighbours = [
            np.array(sorted({stack_of[j] for j in component.neighbours[s[0]]} - {n}), np.int64)
            for n, s in enumerate(stacks)
        ]
        self._cliques: list[list[int]] = [[] for _ in range(component.sections)]
        cliques_of = [list(range(*life)) for life in self._lives]
        for n, sections in enumerate(cliques_of):
            for section in sections:
                self._cliques[section].append(n)
        for clique in component.edge_cliques:
            self._cliques.append(sorted({stack_of[i] for i in clique}))
            for n in self._cliques[-1]:
                cliques_of[n].append(len(self._cliques) - 1)
        self._cliques_of = list(map(np.array, cliques_of))
        self._members = np.concatenate(self._cliques)
        self._firsts = np.cumsum([0, *map(len, self._cliques[:-1])])
        self._loads = np.add.reduceat(np.array(self._sizes)[self._members], self._firsts)

        self.lower_bound = 0
        """No placement of these stacks takes fewer bytes."""
        self.work = 0
        self._step = step_work(component)
        self._random = Random(0)
        self._runs = 0
        self._activity, self._bump = [0.0] * len(stacks), 1.0
        self._size = 0
        self._nogoods: list[deque[_Nogood]] = []

    def run(self, size: int, most_conflicts: int, most_work: int) -> list[int] | None:
        """Start afresh, in a new order. Return the offsets of the component's buffers, in bytes."""
        if size > self._size:  # A nogood holds for smaller sizes only.
            self._nogoods = [deque(maxlen=_NOGOODS_PER_BUFFER) for _ in self._stacks]
        self._size = size
        self._restart()
        room, highest = -(-size // self._unit), (size - self._bytes) // self._unit
        least, unsigned = self._least, self._least.view(np.uint64)
        most_work += self.work
        while most_conflicts > 0 and self.work < most_work:
            self.work += self._step
            floors = np.minimum.reduceat(unsigned.take(self._members), self._firsts)
            tops = floors.view(np.int64) + self._remaining
            fullest, late = int(tops.argmax()), int((least - highest).argmax())
            if tops[fullest] > room:
                waiting = [i for i in self._cliques[fullest] if self._at[i] != _PLACED]
                nogood = dict.fromkeys(waiting, room - int(self._remaining[fullest]) + 1)
            elif least[late] > highest[late]:
                nogood = {late: int(highest[late]) + 1}
            elif tops[fullest] == _PLACED:
                return self._offsets()
            elif (known := self._place(self._choose(floors))) is None:
                continue
            else:
                if not self._backjump(dict(known), learn=False):
                    return None
                continue
            most_conflicts -= 1
            self._count_conflict(nogood)
            if not self._backjump(nogood, learn=True):
                return None
        return None

    def _restart(self) -> None:
        self._least = np.zeros(len(self._stacks), np.int64)
        self._at = self._least.data  # The same numbers, quicker to read one by one.
        self._remaining = self._loads.copy()
        self._trail: list[_Decision | _Refutation] = []
        # Long lives go low. Runs take turns in measuring them by cliques and by neighbours.
        extents = self._neighbours if self._runs % 2 else self._cliques_of
        self._priority = [len(e) / sqrt(sqrt(1 - self._random.random())) for e in extents]
        self._runs += 1

    def _choose(self, floors: NDArray[np.uint64]) -> int:
        """A lowest buffer, of the clique with the least room to spare."""
        floor, at = floors.data, self._at
        level = floor[floors.argmin()]
        clique = self._cliques[(self._remaining * (floors == level)).argmax()]
        best, best_score = 0, -1.0
        for i in clique:
            if at[i] == level:
                score = self._priority[i] * sqrt(self._activity[i] / self._bump + 0.1)
                start, end = self._lives[i]
                for beside in (start - 1, end):
                    if not 0 <= beside < self._component.sections:
                        score *= _FIT
                    elif floor[beside] > level:
                        score *= _FIT * _FIT if floor[beside] == level + self._sizes[i] else _FIT
                if score > best_score:
                    best, best_score = i, score
        return best

    def _place(self, i: int) -> _Nogood | None:
        """Return a nogood, if one that was learnt from placing this buffer holds again."""
        least, at, neighbours = self._least, self._at, self._neighbours[i]
        top = at[i] + self._sizes[i]
        lifted = neighbours[least[neighbours].view(np.uint64) < top]
        self._trail.append(_Decision(i, at[i], lifted, least[lifted]))
        least[lifted] = top + -top % self._alignments[lifted] if self._needs_aligning else top
        at[i] = _PLACED
        self._remaining[self._cliques_of[i]] -= self._sizes[i]
        for nogood in self._nogoods[i]:
            for j, offset in nogood.items():
                if at[j] < offset:
                    break
            else:
                return nogood
        return None

    def _backjump(self, nogood: _Nogood, learn: bool) -> bool:
        """Refute the last decision on which the nogood depends. If none, the size is too small."""
        at, sizes = self._at, self._sizes
        while self._trail:
            step = self._trail.pop()
            i = step.buffer
            at[i] = step.offset
            if isinstance(step, _Refutation):
                if (needed := nogood.get(i, 0)) > step.offset:
                    del nogood[i]
                    below = [(j, min(needed - sizes[j], at[j])) for j in step.supports]
                    for j, offset in (*step.reason.items(), *below):
                        if offset > nogood.get(j, 0):
                            nogood[j] = offset
                continue
            self._least[step.lifted] = step.earlier
            self._remaining[self._cliques_of[i]] += sizes[i]
            supports = [j for j, offset in nogood.items() if offset > at[j]]
            if supports:
                if learn:
                    self._nogoods[i].appendleft(dict(nogood))
                nogood[i] = min(max(map(nogood.pop, supports)) - sizes[i], step.offset)
                self._trail.append(_Refutation(i, step.offset, supports, nogood))
                at[i] = align(min(at[j] + sizes[j] for j in supports), int(self._alignments[i]))
                return True
        self.lower_bound = self._size + 1
        return False

    def _count_conflict(self, nogood: _Nogood) -> None:
        """Buffers in recent conflicts are placed earlier."""
        self._bump /= _ACTIVITY_DECAY
        for i in nogood:
            self._activity[i] += self._bump
        if self._bump > 1e100:
            self._activity, self._bump = [a / self._bump for a in self._activity], 1.0

    def _offsets(self) -> list[int]:
        padded = self._component.padded_sizes
        offsets = [0] * len(padded)
        for step in self._trail:
            if isinstance(step, _Decision):
                offset = step.offset * self._unit
                for i in self._stacks[step.buffer]:
                    offsets[i] = offset
                    offset += padded[i]
        return offsets


def step_work(component: Component) -> int:
    members = sum(b.end - b.start for b in component.buffers)
    cliques = component.sections + len(component.edge_cliques)
    return _STEP + members + sum(map(len, component.edge_cliques)) + 8 * cliques
