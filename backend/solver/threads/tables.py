"""The tables of rules/schema/threads.egg that the solver fills."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from eggcrate.backend.facts import Facts
from eggcrate.backend.solver.threads.arithmetic import NeedsCases
from eggcrate.backend.solver.threads.pairs import Pair
from eggcrate.backend.solver.threads.search import Sieve, witness
from eggcrate.backend.solver.threads.solver import Solver
from eggcrate.backend.solver.threads.structure import Loop, Site, Structure
from eggcrate.backend.solver.threads.teams import Access, Team, teams_of
from eggcrate.backend.solver.threads.wording import Wording
from eggcrate.frontend.facts.structure import Row
from eggcrate.frontend.ir.core import Operation, Value

# An access is compared with so many of the writes in its group, the nearest.
_NEAREST_WRITES = 32
_RANKS = {"certain": 2, "possible": 1, "harmless": 0}


class _Conflict(NamedTuple):
    pair: Pair
    text: str
    kind: str
    buffer: Value
    notes: list[tuple[Operation, str]]


def _groups(facts: Facts, structure: Structure) -> dict[Operation, list[tuple[str, list[Access]]]]:
    """Return each team's groups of accesses, with their level, in the order in which they run."""
    groups: dict[tuple[Operation, str, object], dict[tuple[Site, Value], bool]] = defaultdict(dict)
    for raw, row in facts.raw_rows(facts.table("contested-access")):
        team, level, _, context, operation, buffer, mode = row
        group, key = groups[team, level, raw[3]], (structure.site(context, operation), buffer)
        group[key] = group.get(key, False) or mode == "write"
    found = defaultdict(list)
    for (team, level, _), group in groups.items():
        accesses = [Access(site, buffer, writes) for (site, buffer), writes in group.items()]
        found[team].append((level, sorted(accesses, key=lambda a: (a.site.position, a.buffer.id))))
    for listed in found.values():
        listed.sort(key=lambda each: (each[0] == "block", each[1][0].site.position))
    return dict(sorted(found.items(), key=lambda item: item[0].id))


def _pairs(team: Team, level: str, accesses: list[Access], sieve: Sieve) -> Iterator[Pair]:
    writes = [n for n, each in enumerate(accesses) if each.writes]
    near = set[tuple[int, int]]()
    for n in range(len(accesses)):
        first = max(min(bisect(writes, n) - _NEAREST_WRITES // 2, len(writes) - _NEAREST_WRITES), 0)
        near.update((max(m, n), -min(m, n)) for m in writes[first : first + _NEAREST_WRITES])
    # A read against a write tells more than two writes do.
    for later, earlier in sorted(near, key=lambda e: (e[0], accesses[-e[1]].writes, e[1])):
        a, b = accesses[-earlier], accesses[later]
        if all(team.structure.rows("atomic", each.site.operation, each.buffer) for each in (a, b)):
            continue
        if sieve.are_apart(a, b):
            continue
        yield (straight := Pair(team, level, (a, b)))
        for depth, step in enumerate(a.site.path[: a.site.shared_steps(b.site)]):
            if (
                isinstance(step, Loop)
                and len(step.variables) < 2
                and straight.holds_barrier(a.site, depth)
            ):
                yield from (
                    Pair(team, level, each, depth) for each in dict.fromkeys([(b, a), (a, b)])
                )


def _of_team(
    team: Team, groups: list[tuple[str, list[Access]]], spins: list[Site]
) -> dict[Operation, _Conflict]:
    found: dict[Operation, _Conflict] = {}
    solver = Solver()
    for level, accesses in groups:
        unlocked = [a for a in accesses if not any(s.position <= a.site.position for s in spins)]
        for pair in _pairs(team, level, unlocked, Sieve(solver, team, level)):
            later = pair.accesses[1].site.operation
            if later in found and found[later].kind != "harmless":
                continue
            # A term that is too deep, or that needs cases only to be shown, tells nothing.
            with suppress(RecursionError, NeedsCases):
                if proof := witness(solver, pair):
                    words = Wording(proof)
                    if later not in found or words.kind != "harmless":
                        notes = [*words.notes()]
                        found[later] = _Conflict(
                            pair, words.text, words.kind, proof.cell.buffer, notes
                        )
    return found


def _conflicts(facts: Facts) -> dict[Operation, _Conflict]:
    """Return one conflict for each access that is the later of some."""
    structure, found = Structure(facts), dict[Operation, _Conflict]()
    for operation, groups in _groups(facts, structure).items():
        waits = structure.rows("team-waits", operation)
        barriers = [(structure.site(context, op), scope) for context, op, scope in waits]
        barriers.sort(key=lambda each: each[0].position)
        spins = [structure.site(*row) for row in structure.rows("team-spins", operation)]
        teams = teams_of(structure, operation, barriers)
        results = [_of_team(team, groups, spins) for team in teams]
        for team, result in zip(teams, results, strict=True):
            for later, conflict in result.items():
                if (
                    conflict.kind == "certain"
                    and team.caller
                    and not all(later in r for r in results)
                ):
                    conflict = conflict._replace(kind="possible")
                if later not in found or _RANKS[conflict.kind] > _RANKS[found[later].kind]:
                    found[later] = conflict
    return found


def thread_conflict(facts: Facts) -> Iterator[Row]:
    for later, (pair, text, kind, _, _) in facts.result(_conflicts).items():
        earlier = pair.accesses[0].site.operation
        yield later.id, earlier.id, pair.team.operation.id, pair.level, text, kind


def conflict_buffer(facts: Facts) -> Iterator[Row]:
    return ((later.id, each.buffer.id) for later, each in facts.result(_conflicts).items())


def conflict_note(facts: Facts) -> Iterator[Row]:
    for later, each in facts.result(_conflicts).items():
        yield from ((later.id, operation.id, text) for operation, text in each.notes)
