"""Derives many facts at once, as one graph in which they share their steps.

Told one by one, the facts along a chain of unions each repeat the chain up to them. Here each
refers to the fact of its neighbour, and adds one union.
"""

from collections import deque
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from eggcrate.backend.engine.provenance.proofs import (
    Claim,
    Equality,
    Fact,
    Inference,
    Match,
    Proofs,
)
from eggcrate.backend.engine.runtime.demand import Evaluation
from eggcrate.backend.engine.runtime.stratify import Library


class Transfer(NamedTuple):
    """A row holds an e-class in a column, and so is true of this term of it."""

    fact: Fact
    column: int
    term: Fact


class _Search:
    """Spreads from some terms along unions, only as far as it is asked to."""

    def __init__(self, origins: Iterable[Fact]) -> None:
        self.steps: dict[Fact, tuple[Fact, Equality] | None] = dict.fromkeys(origins)
        self.frontier = deque(self.steps)


class SharedProofs(Proofs):
    def __init__(self, evaluation: Evaluation, library: Library, most_steps: int) -> None:
        super().__init__(evaluation.graph, evaluation.supplied, library.is_recursive, False)
        self.steps: dict[Claim, Inference] = {}
        # The claims whose premises are left out, as the steps were used up.
        self.cut: set[Claim] = set()
        self._allowance = most_steps
        self._origins: dict[tuple[Fact, int], tuple[Mapping[Fact, Match | None], _Search]] = {}
        self._searches: dict[frozenset[Fact], _Search] = {}

    def add(self, goal: Fact) -> None:
        """Add the steps to a fact, each after its premises, but for those that close a circle."""
        begun: dict[Claim, Inference] = {}
        pending: list[Claim] = [goal]
        while pending:
            claim = pending[-1]
            if claim not in begun and claim not in self.steps:
                begun[claim] = self._infer(claim)
                pending += (each for each in reversed(begun[claim].premises) if each not in begun)
            elif pending.pop() not in self.steps:
                self.steps[claim] = begun[claim]

    def _infer(self, claim: Claim) -> Inference:
        self._allowance -= 1
        if self._allowance < 0:
            self.cut.add(claim)
            return Inference(claim, None, ())
        if isinstance(claim, Transfer):
            return self._transfer(claim)
        match = self.match_of(claim)
        return Inference(claim, match, self._premises(match, ()) if match else ())

    def _premises(self, match: Match, told: Collection[Claim]) -> list[Claim]:
        transfers = [
            Transfer(fact, column, wanted)
            for fact, column, wanted in self._joins(match)
            if wanted != self.term_in(fact, column)
        ]
        moved = {transfer.fact for transfer in transfers}
        return [*(fact for fact in self._rows_read(match) if fact not in moved), *transfers]

    def _transfer(self, claim: Transfer) -> Inference:
        fact, column, term = claim
        makers, search = self._origin(fact, column)
        while term not in search.steps and search.frontier and self._allowance > 0:
            self._allowance -= 1
            reached = search.frontier.popleft()
            for other, equality in self._unions.get(reached, ()):
                if other not in search.steps:
                    search.steps[other] = reached, equality
                    search.frontier.append(other)
        if step := search.steps.get(term):
            return Inference(claim, None, [Transfer(fact, column, step[0]), step[1]])
        if term not in search.steps and search.frontier:
            self.cut.add(claim)
        if match := makers.get(term):
            return Inference(claim, match, self._premises(match, ()))
        return Inference(claim, None, [fact] * (fact[0].kind != "constructor"))

    def _origin(self, fact: Fact, column: int) -> tuple[Mapping[Fact, Match | None], _Search]:
        """Return the terms for which a row was derived, and the search that starts from them."""
        if (fact, column) not in self._origins:
            found: dict[Any, Match | None] = dict(self._terms_made(fact, column))
            found[self.term_in(fact, column)] = None
            found.pop(None, None)
            search = self._searches.setdefault(frozenset(found), _Search(found))
            self._origins[fact, column] = found, search
        return self._origins[fact, column]
