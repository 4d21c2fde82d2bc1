"""Which values that may be poison an operation relies on. A rewrite must not add one."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

# More sources than this share bits, or the masks of a long chain would take quadratic memory.
_BITS = 2048
_MAY_TRAP = 1
# How many operations a comparison looks at, in its first tries and its last.
_REACHES = 8, 64, 512


@dataclass(slots=True, eq=False)
class PoisonSources:
    # A bit for each source, and one for an operation that may trap.
    mask: int
    # The class of the value, if that is a source itself.
    own: Hashable | None
    parts: Sequence["PoisonSources"]

    @property
    def may_trap(self) -> bool:
        return bool(self.mask & _MAY_TRAP)


NO_SOURCES = PoisonSources(0, None, ())


class SourceTable:
    def __init__(self) -> None:
        self._bits: dict[Hashable, int] = {}
        self._nearest = lru_cache(maxsize=len(_REACHES) + 1)(_nearest)

    def make(
        self, parts: Sequence[PoisonSources], own: Hashable | None = None, may_trap: bool = False
    ) -> PoisonSources:
        mask = _MAY_TRAP * may_trap
        if own is not None:
            mask |= 2 << self._bits.setdefault(own, len(self._bits) % _BITS)
        for part in parts:
            mask |= part.mask
        return PoisonSources(mask, own, parts) if mask else NO_SOURCES

    def covers(self, allowed: Sequence[PoisonSources], needed: PoisonSources, size: int) -> bool:
        """Tell whether each needed source is surely allowed, for a replacement of this size."""
        if not may_cover(allowed, needed):
            return False
        reaches = (*_REACHES, max(_REACHES[-1], 4 * size))
        tries = (_covers(*self._nearest(tuple(allowed), n), needed, n) for n in reaches)
        return len(self._bits) <= _BITS or any(tries)


def may_cover(allowed: Sequence[PoisonSources], needed: PoisonSources) -> bool:
    """A quick test, which shared bits can fool."""
    missing = needed.mask
    for each in allowed:
        missing &= ~each.mask
    return not missing


def _nearest(
    allowed: Sequence[PoisonSources], reach: int
) -> tuple[set[PoisonSources], set[Hashable]]:
    near, order = set(allowed), [*allowed]
    for each in islice(order, reach):
        order += (part for part in each.parts if part not in near)
        near.update(each.parts)
    return near, {each.own for each in near} | {None}


def _covers(
    near: set[PoisonSources], classes: set[Hashable], needed: PoisonSources, reach: int
) -> bool:
    pending, seen = [needed], set[PoisonSources]()
    for _ in range(reach):
        each = pending.pop()
        if each not in near and each not in seen:
            if each.own not in classes:
                return False
            seen.add(each)
            pending += each.parts
        if not pending:
            return True
    return False
