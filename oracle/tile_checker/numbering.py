"""Optimistic value numbering: terms are taken to be equal until their operands tell them apart."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto


class Role(Enum):
    # A function of its operands.
    PLAIN = auto()
    # Its first operand decides which of the others it is.
    JOIN = auto()
    # Its second operand, as that is when the loop which is its first operand ends.
    EXIT = auto()


@dataclass(eq=False, slots=True)
class Term:
    label: Hashable
    operands: list["Term"] = field(default_factory=list)
    role: Role = Role.PLAIN
    # Of a term that stands for a loop: how many loops hold its body.
    depth: int = 0
    # Operands that come round a loop. They are judged by the round of numbering before.
    returning: list["Term"] = field(default_factory=list)
    # The first term that is taken to equal it, in this round of numbering and in the one before.
    leader: "Term | None" = None
    former: "Term | None" = None
    # The depth of the innermost loop in which it may vary.
    level: int = 0


def number(terms: Sequence[Term]) -> bool:
    """Give every term its leader. Each must follow its operands.

    Return whether the leaders have settled. If they have, terms with one leader are equal.
    """
    for _ in range(len(terms) + 2):
        leaders: dict[Hashable, Term] = {}
        for term in terms:
            term.former = term.leader
        for term in terms:
            term.leader = _simplified(term) or _first_of_its_kind(term, leaders)
        if all(term.leader is term.former for term in terms):
            return True
    return False


def _simplified(term: Term) -> Term | None:
    if term.role is Role.EXIT:
        loop, leader = term.operands[0], term.operands[1].leader
        return leader if leader and leader.level < loop.depth else None
    if term.role is Role.JOIN:
        # What comes round a loop unchanged is no second source.
        arms = {arm.leader for arm in term.operands[1:]}
        is_kept = all(arm.former is term.former for arm in term.returning)
        return arms.pop() if is_kept and len(arms) == 1 else None
    return None


def _first_of_its_kind(term: Term, leaders: dict[Hashable, Term]) -> Term:
    operands = [operand.leader for operand in term.operands]
    returning = tuple(operand.former for operand in term.returning)
    leader = leaders.setdefault((term.label, term.role, term.depth, returning, *operands), term)
    if leader is term and term.role is Role.EXIT:
        term.level = term.operands[0].depth - 1
    elif leader is term:
        term.level = term.depth or max((each.level for each in operands if each), default=0)
    return leader
