"""Which values that may be poison an operation relies on. A rewrite must not add one."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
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

    def make(
        self, parts: Sequence[PoisonSources], own: Hashable | None = None, may_trap: bool = False
    ) -> PoisonSources:
        mask = _MAY_TRAP * may_trap
        if own is not None:
            mask |= 2 << self._bits.setdefault(own, len(self._bits) % _BITS)
        for part in parts:
            mask |= part.mask
        return PoisonSources(mask, own, parts) if mask else NO_SOURCES

    def covers(self, allowed: Sequence[PoisonSources], needed: PoisonSources) -> bool:
        """Tell whether each needed source is surely among those allowed."""
        if not may_cover(allowed, needed):
            return False
        return len(self._bits) <= _BITS or any(_covers(allowed, needed, n) for n in _REACHES)


def may_cover(allowed: Sequence[PoisonSources], needed: PoisonSources) -> bool:
    """A quick test, which shared bits can fool."""
    missing = needed.mask
    for each in allowed:
        missing &= ~each.mask
    return not missing


def _covers(allowed: Sequence[PoisonSources], needed: PoisonSources, reach: int) -> bool:
    near, order = set(allowed), [*allowed]
    for each in islice(order, reach):
        order += (part for part in each.parts if part not in near)
        near.update(each.parts)
    classes = {each.own for each in near} | {None}
    pending = [needed]
    for _ in range(reach):
        each = pending.pop()
        if each not in near:
            if each.own not in classes:
                return False
            near.add(each)
            pending += each.parts
        if not pending:
            return True
    return False
