"""Groups the planned buffers into arenas, and has the search place them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from eggcrate.backend.facts import Facts
from eggcrate.backend.packing import Buffer, Placement, place
from eggcrate.backend.passes.plan_memory.interference import Member, interference
from eggcrate.backend.passes.plan_memory.sites import Site, Sites
from eggcrate.frontend.facts.structure import Row
from eggcrate.frontend.ir.core import Region, Value


@dataclass(eq=False)
class Arena:
    """The buffers of one space in one function, kernel, task or parallel body."""

    scope: Region
    space: str
    members: Sequence[Member]
    site: Site
    # The search tries harder to stay within this.
    capacity: int | None = None

    @cached_property
    def placement(self) -> Placement:
        return place(*interference(self.members), self.capacity)

    @property
    def alignment(self) -> int:
        return max(member.buffer.alignment for member in self.members)

    def offsets(self) -> Iterator[tuple[Value, int]]:
        values = (member.value for member in self.members)
        return zip(values, self.placement.offsets, strict=True)


def plan(facts: Facts) -> list[Arena]:
    """Return the arenas that the program is yet to get. None is placed before it is asked to be."""
    groups = _groups(facts)
    if not groups:
        return []
    sites = Sites(facts)
    limits = dict(sorted(facts.rows("memory-limit"), reverse=True))
    arenas = [
        Arena(scope, space, part, sites.of(scope, part), limits.get(space))
        for (scope, space), members in groups.items()
        for part in sites.split(scope, members)
    ]
    finished = _finished_arenas(facts)

    def is_finished(arena: Arena) -> bool:
        first, *others = values = [member.value for member in arena.members]
        is_in_place = not others and first.block is arena.site.block
        return finished.issuperset(values) and (is_in_place or sites.is_recursive(arena.scope))

    return [arena for arena in arenas if not is_finished(arena)]


def placed_at(facts: Facts) -> Iterator[Row]:
    return ((value.id, at) for arena in facts.result(plan) for value, at in arena.offsets())


def _groups(facts: Facts) -> dict[tuple[Region, str], list[Member]]:
    planned = sorted(facts.rows("planned"), key=lambda row: row[0].offset)
    groups = defaultdict[tuple[Region, str], list[Member]](list)
    if not planned:
        return groups
    scopes, sizes, alignments, defined, mentioned = (
        dict(facts.rows(table))
        for table in (
            "arena-scope",
            "buffer-bytes",
            "buffer-alignment",
            "value-position",
            "last-mention",
        )
    )
    lives = {value: (start, end) for value, start, end in facts.rows("buffer-life")}
    excluded = defaultdict(list)
    for value, first, last in facts.rows("excludes-allocations"):
        excluded[value].append((first, last))
    for (value,) in planned:
        buffer = Buffer(sizes[value], alignments[value], *lives[value])
        member = Member(value, buffer, defined[value], mentioned[value], excluded.get(value, ()))
        groups[scopes[value], value.type.memref_space].append(member)
    return groups


def _finished_arenas(facts: Facts) -> set[Value]:
    """Return the buffers that gain nothing alone: attributions, and arenas that do not leak."""
    arenas = {value for (value,) in facts.rows("is-arena")}
    freed = {value for _, value in facts.rows("removed-free")}
    shared = {value for (value,) in facts.rows("in-workgroup")}
    return arenas & (freed | shared) | {value for value in shared if not value.is_result}
