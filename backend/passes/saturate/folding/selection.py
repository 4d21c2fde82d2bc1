"""Chooses the operations to fold, so that the constants grow by no more than their credit."""

from collections.abc import Callable, Collection, Mapping, Sequence

from eggcrate.backend.passes.saturate.folding.candidates import Candidate
from eggcrate.frontend.ir.core import Operation, Value

# A constant that goes pays for a result that is larger by this part, as a padded weight is.
_SLACK = 8


def select(
    candidates: Sequence[Candidate],
    users: Mapping[Value, Collection[Operation]],
    freed: Callable[[Value], int],
) -> list[Candidate]:
    """Minimise the bytes of the constants that are needed, plus the credit of what stays.

    That is a minimum cut. `freed` tells what a constant that is there weighs.
    """
    hopeful = _hopeful(candidates, users, freed)
    if all(each.credit > sum(map(each.size, each.operation.results)) for each in hopeful):
        return hopeful
    from eggcrate.backend.mincut import Cut  # Most programs are spared its import.

    # An operation is true if it stays, and a value if something that stays uses it.
    cut, operations = Cut(), {each.operation for each in hopeful}
    computed = {value: each for each in hopeful for value in each.operation.results}
    for value in dict.fromkeys((*computed, *(v for each in hopeful for v in each.inputs))):
        for user in users[value]:
            cut.require(next((u for u in (user, user.parent) if u in operations), True), value)
        if source := computed.get(value):
            cut.charge(value, source.operation, source.size(value))
        else:
            cut.charge(value, False, freed(value) + freed(value) // _SLACK)
    for each in hopeful:
        cut.charge(each.operation, False, each.credit)
    staying = cut.solve()
    return [each for each in hopeful if each.operation not in staying]


def _hopeful(
    candidates: Sequence[Candidate],
    users: Mapping[Value, Collection[Operation]],
    freed: Callable[[Value], int],
) -> list[Candidate]:
    """Leave out the ends of chains that nothing uses, and fills that lead nowhere."""
    kept: list[Candidate] = []
    read: set[Value] = set()
    computed = {value for each in candidates for value in each.operation.results}
    for each in reversed(candidates):
        results = each.operation.results
        worth = each.credit + 2 * sum(map(freed, each.inputs))
        size = sum(each.size(value) for value in results if users[value])
        may_pay = size > 0 and (size < worth or not computed.isdisjoint(each.inputs))
        if may_pay or not read.isdisjoint(results):
            kept.append(each)
            read.update(each.inputs)
    return kept[::-1]
