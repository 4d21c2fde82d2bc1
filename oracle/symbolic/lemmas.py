"""Shows that one term refines another whatever the inputs are, with as small queries as it can."""

from collections import ChainMap
from collections.abc import Iterator, MutableMapping
from heapq import heappop, heappush
from typing import Any

from eggcrate.oracle.symbolic.solver import Solver, Undecidable
from eggcrate.oracle.symbolic.terms import COMMUTATIVE, MEMORY, Term, Terms, identity, subterms
from eggcrate.oracle.values import POISON

# Of the budget that is left, for one query.
_SHARE = 0.15
_Pairs = MutableMapping[tuple[Any, Any], None]


def _differences(of: str, new: Any, old: Any, done: _Pairs) -> Iterator[tuple[str, Any, Any]]:
    """Yield the pairs of subterms below equal operators. Every operator preserves refinement."""
    pending = [(of, new, old)]
    while pending:
        of, new, old = pending.pop()
        pair = identity(new), identity(old)
        if old is POISON or pair[0] == pair[1] or pair in done:
            continue
        done[pair] = None
        if not (isinstance(new, Term) and isinstance(old, Term) and _is_alike(new, old)):
            yield of, new, old
        else:
            theirs = old.operands
            if new.op.name in COMMUTATIVE and _likeness(new, theirs[::-1]) > _likeness(new, theirs):
                theirs = theirs[::-1]
            pending += zip(new.op.operands, new.operands, theirs, strict=True)


def _is_alike(new: Term, old: Term) -> bool:
    """To drop a flag is to refine."""
    has_fewer_flags = bool(new.operands) and new.op.flags <= old.op.flags
    return has_fewer_flags and new.op._replace(flags=old.op.flags) == old.op


def _likeness(term: Term, others: Any) -> int:
    return sum(
        2 * (identity(a) == identity(b)) + (getattr(a, "op", None) == getattr(b, "op", None))
        for a, b in zip(term.operands, others, strict=True)
    )


def _shared(new: Any, old: Any) -> set[Term]:
    """Return the greatest terms that both hold, and their variables outside of those."""
    sides: dict[Term, int] = {}
    pending: list[tuple[int, Term]] = []

    def reach(element: Any, side: int) -> None:
        if isinstance(element, Term):
            if element not in sides:
                heappush(pending, (-element.serial, element))
            sides[element] = sides.get(element, 0) | side

    reach(new, 1)
    reach(old, 2)
    leaves = set()
    while pending:
        _, term = heappop(pending)
        if sides[term] == 3 or not term.operands:
            leaves.add(term)
        else:
            for operand in term.operands:
                reach(operand, sides[term])
    return leaves


class Lemmas:
    def __init__(self, terms: Terms, solver: Solver) -> None:
        self._terms, self._solver = terms, solver
        self._answers: dict[Term, bool] = {}
        # Pairs of terms, of which the first is known to refine the second.
        self._refined: _Pairs = {}

    def refines(self, of: str, new: Any, old: Any) -> bool:
        """False says nothing: it may still hold for the inputs that count."""
        if old is POISON or identity(new) == identity(old):
            return True
        visited = ChainMap({}, self._refined)
        if all(self._holds(*each) for each in _differences(of, new, old, visited)):
            self._refined.update(visited.maps[0])
            return True
        self._solver.spend(20 * len(visited.maps[0]))
        return self._holds(of, new, old)

    def _holds(self, of: str, new: Any, old: Any) -> bool:
        """What both terms share becomes a variable, so all elements of a tensor ask one query."""
        if of.startswith(MEMORY) or not (isinstance(new, Term) or isinstance(old, Term)):
            return False
        terms, goal, renamed = self._terms, self._terms.refines(of, new, old), {}
        leaves = _shared(new, old)
        inner = list(subterms([goal], leaves))
        self._solver.spend(20 * len(inner))
        used = (each for term in inner for each in term.operands if isinstance(each, Term))
        for number, leaf in enumerate(dict.fromkeys(each for each in used if each in leaves)):
            flags = ["poison", *["nsz"] * leaf.may_be_open]
            renamed[leaf] = terms.variable(f"any {number}", leaf.op.result, flags)
        for term in inner:
            operands = [renamed[e] if isinstance(e, Term) else e for e in term.operands]
            renamed[term] = terms.node(term.op, operands)
        if (query := renamed[goal]) not in self._answers:
            try:
                self._answers[query] = not self._solver.find([terms.no(query)], _SHARE)
            except Undecidable:
                self._answers[query] = False
        return self._answers[query]
