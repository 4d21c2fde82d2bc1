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
    position: int = 0
    # The first term that is known to equal it.
    leader: "Term | None" = None
    # The depth of the innermost loop in which it may vary.
    level: int = 0


def number(terms: Sequence[Term]) -> bool:
    """Give every term its leader. Only a loop's terms may precede their operands.

    Return whether the leaders have settled. If they have, terms with one leader are equal.
    """
    for position, term in enumerate(terms):
        term.position = position
    for _ in range(len(terms) + 2):
        leaders: dict[Hashable, Term] = {}
        has_changed = False
        for term in terms:
            leader = _simplified(term) or _first_of_its_kind(term, leaders)
            has_changed |= leader is not term.leader
            term.leader = leader
        if not has_changed:
            return True
    return False


def _simplified(term: Term) -> Term | None:
    if term.role is Role.EXIT:
        loop, leader = term.operands[0], term.operands[1].leader
        return leader if leader and leader.level < loop.depth else None
    if term.role is Role.JOIN:
        # What comes round a loop unchanged, or has not been looked at yet, is no second source.
        arms = {
            arm.leader
            for arm in term.operands[1:]
            if arm.leader and (arm.position < term.position or arm.leader is not term.leader)
            if arm is not term
        }
        return arms.pop() if len(arms) == 1 else None
    return None


def _first_of_its_kind(term: Term, leaders: dict[Hashable, Term]) -> Term:
    operands = [operand.leader for operand in term.operands]
    leader = leaders.setdefault((term.label, term.role, term.depth, *operands), term)
    if leader is term and term.role is Role.EXIT:
        term.level = term.operands[0].depth - 1
    elif leader is term:
        term.level = term.depth or max((each.level for each in operands if each), default=0)
    return leader
