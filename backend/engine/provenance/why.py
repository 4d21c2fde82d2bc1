"""Answers `why`: the steps by which rules derived a fact."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.symbols import Table, is_users, plain_name
from eggcrate.backend.engine.provenance.proof_dag import SharedProofs, Transfer
from eggcrate.backend.engine.provenance.proofs import Claim, Equality, Fact, Inference, Proofs
from eggcrate.backend.facts import Facts, Term
from eggcrate.backend.selection import Selection, offset_of, position
from eggcrate.frontend.ir.core import Operation, Value

_DEEPEST_TERM = 4
NOTES = ("note", "value-note")
# In place of a relation: a step that only gathers its premises, and one that was not derived.
GATHERED, CUT = "", "..."


class Reason(NamedTuple):
    # "=" for a union.
    relation: str
    cells: Sequence[Any]
    # None for what the program supplies, and for a merge of a function's values.
    rule: Rule | None
    # The indices of earlier reasons.
    premises: Sequence[int]

    @property
    def offset(self) -> int | None:
        """Where in the program the fact is about."""
        parts = list(_parts(self.cells))
        starts = (part.start for part in parts if isinstance(part, Operation))
        return next(starts, next((p.offset for p in parts if isinstance(p, Value)), None))


def _parts(cells: Sequence[Any]) -> Iterator[Any]:
    for cell in cells:
        yield from _parts(cell.arguments) if isinstance(cell, Term) else [cell]


def explain(facts: Facts, table: Table, words: Sequence[str], in_full: bool) -> list[list[Reason]]:
    """Derive each row that begins with the words.

    If there is none, the table `rival-NAME` tells what competes for its place. A finding is
    explained through each of its notes.
    """
    selection, library = Selection(facts.program), facts.library

    def chosen(among: Table) -> list[Fact]:
        rows = [row for row in facts.raw_rows(among) if selection.fits(among, row[1], words)]
        return [fact for fact, _ in sorted(rows, key=lambda row: position(row[1]))]

    goals = chosen(table)
    rivals = (
        namespace.tables.get(f"rival-{plain_name(table)}") for namespace in library.namespaces
    )
    if not goals and (rival := next(filter(None, rivals), None)):
        goals = chosen(rival)
    if table.output is library.schema.namespace.sorts["Finding"] and table.kind == "constructor":
        tables = (library.schema.namespace.tables[name] for name in NOTES)
        notes = sorted(
            (r for each in tables for r in facts.raw_rows(each)), key=lambda r: offset_of(r[1][1])
        )
        goals = [
            fact for goal in goals for fact in [n for n, _ in notes if n[1] == goal[-1]] or [goal]
        ]
    if not goals:
        return []
    graph, supplied = facts.evaluation.graph, facts.evaluation.supplied
    proofs = Proofs(graph, supplied, library.is_recursive, in_full or table.is_guard)
    teller = _Teller(facts, proofs, in_full)
    return [teller.tell(goal) for goal in goals]


def explain_together(
    facts: Facts, goals: Sequence[Fact], most_steps: int
) -> tuple[list[Reason], list[int]]:
    """Return reasons that the goals share, and the index of each goal among them."""
    proofs = SharedProofs(facts.evaluation, facts.library, most_steps)
    for goal in goals:
        proofs.add(goal)
    reasons, numbers = _Teller(facts, proofs, in_full=False).share(proofs, set(goals))
    return reasons, [numbers[goal] for goal in goals]


class _Teller:
    def __init__(self, facts: Facts, proofs: Proofs, in_full: bool) -> None:
        self._facts = facts
        self._proofs = proofs
        self._in_full = in_full

    def tell(self, goal: Fact) -> list[Reason]:
        """A step that is left out hands its premises on to whatever used it."""
        steps = self._proofs.derive(goal)
        read_by_users = self._read_by_users(steps)
        by_claim = {step.claim: step for step in steps}
        numbers: dict[Claim, int] = {}
        reasons: list[Reason] = []
        for step in steps:
            if (
                step is steps[-1]
                or self._in_full
                or self._is_shown(step, step.claim in read_by_users)
            ):
                premises = shown_premises(step.premises, by_claim, numbers)
                numbers[step.claim] = len(reasons)
                reasons.append(Reason(*self._row(step.claim), _rule(step), premises))
        return reasons

    def share(
        self, proofs: SharedProofs, goals: set[Fact]
    ) -> tuple[list[Reason], dict[Claim, int]]:
        """Handing premises on would repeat them, so a step that is left out may gather them."""
        read_by_users = self._read_by_users(proofs.steps.values())
        numbers: dict[Claim, int] = {}
        reasons = [Reason(CUT, (), None, ())]
        for claim, step in proofs.steps.items():
            premises = list(dict.fromkeys(numbers[p] for p in step.premises if p in numbers))
            premises += [0] * (claim in proofs.cut)
            if isinstance(claim, Transfer) and step.match:
                step = step._replace(claim=claim.fact)
            if claim in goals or self._is_shown(step, claim in read_by_users):
                numbers[claim] = len(reasons)
                reasons.append(Reason(*self._row(step.claim), _rule(step), premises))
            elif premises[1:]:
                numbers[claim] = len(reasons)
                reasons.append(Reason(GATHERED, (), None, premises))
            elif premises:
                numbers[claim] = premises[0]
        return reasons, numbers

    def _read_by_users(self, steps: Iterable[Inference]) -> set[Claim]:
        return {claim for step in steps if self._is_users(step) for claim in step.premises}

    def _is_users(self, step: Inference) -> bool:
        return _rule(step) in self._facts.library.user_rules

    def _is_shown(self, step: Inference, is_read_by_user: bool) -> bool:
        """Private tables are left out, and so is the structure that the source line shows."""
        if isinstance(step.claim, Equality | Transfer):
            return self._is_users(step)
        table: Table = step.claim[0]
        if is_users(table.name):
            return table.kind != "constructor"
        if "::" in table.name:
            return False
        is_option = all(sort.name == "String" for sort in table.sorts)
        return bool(step.match or is_option or (is_read_by_user and table.name != "name"))

    def _row(self, claim: Claim) -> tuple[str, Sequence[Any]]:
        if isinstance(claim, Equality):
            return "=", [self._term(claim.left, 0), self._term(claim.right, 0)]
        return plain_name(claim[0]), self._cells(claim, 0)

    def _term(self, fact: Fact, depth: int) -> Term:
        return Term(plain_name(fact[0]), tuple(self._cells(fact, depth + 1)))

    def _cells(self, fact: Fact, depth: int) -> list[Any]:
        cells = list(self._facts.decoded(fact))
        for column in range(1, len(cells) + 1) if depth < _DEEPEST_TERM else ():
            if self._proofs.is_merged(fact, column) and (
                term := self._proofs.term_in(fact, column)
            ):
                cells[column - 1] = self._term(term, depth)
        return cells


def shown_premises(
    claims: Sequence[Claim], by_claim: Mapping[Claim, Inference], numbers: Mapping[Claim, int]
) -> list[int]:
    """Return the numbers of the claims. One without a number hands on its own premises."""
    seen, pending = set(claims), list(claims)
    while pending:
        if (claim := pending.pop()) not in numbers:
            further = set(by_claim[claim].premises) - seen
            seen |= further
            pending += further
    return sorted({numbers[claim] for claim in seen if claim in numbers})


def _rule(step: Inference) -> Rule | None:
    return step.match.witness.rule if step.match and step.match.witness else None
