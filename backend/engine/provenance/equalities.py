"""Derives what --saturate has found: that terms are equal, or that one becomes another."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from typing import Any

from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.symbols import TERM_SORTS, Sort, Table, is_users, plain_name
from eggcrate.backend.engine.provenance.proofs import (
    Claim,
    Equality,
    Fact,
    Inference,
    Match,
    Proofs,
)
from eggcrate.backend.engine.provenance.spelling import DEEPEST, Spelling
from eggcrate.backend.engine.provenance.why import Reason, shown_premises
from eggcrate.backend.engine.runtime.egraph import NOWHERE, EGraph
from eggcrate.backend.engine.runtime.stratum import Stratum
from eggcrate.backend.facts import Facts

# Types and attributes are taken as they are. How rules work them out is no part of a derivation.
_PLAIN_SORTS = ("TypeTerm", "Data")
_LONGEST = 1e9


class Equalities(Proofs):
    """The program's own operations enter as unions too, each of a value with its term."""

    def __init__(self, facts: Facts, graph: EGraph, in_full: bool = False) -> None:
        self._library, self._in_full = facts.library, in_full
        sorts = facts.library.schema.namespace.sorts
        self._expression, stratum = sorts["Expr"], Stratum(graph)
        for rule in graph.definitions([sorts[n] for n in TERM_SORTS if n not in _PLAIN_SORTS]):
            stratum.add(rule, ())
        stratum.step()
        super().__init__(graph, graph.loaded, _reads_what_it_writes, explains_guards=False)
        self._merged -= {sorts[name] for name in _PLAIN_SORTS}
        self.spelling = Spelling(facts, graph)

    def _is_told(self, table: Table) -> bool:
        names = {sort.name for sort in table.sorts}
        is_plain = names.isdisjoint({*TERM_SORTS} - {*_PLAIN_SORTS}) and not is_users(table.name)
        if table.kind == "constructor" and table.sorts[-1].name in _PLAIN_SORTS:
            return False
        if is_plain and table.node and self._library.is_rewriting(table):
            return False
        return super()._is_told(table) and table.name != "type"

    def _matters(self, rule: Rule) -> bool:
        merges = (merge for merge in rule.merges if merge.sort.name not in _PLAIN_SORTS)
        return any(merges) or bool(rule.node.head and self._told(rule)[1])

    def _length(self, equality: Equality) -> float:
        """A few plain steps are better than one between terms that took long to make."""
        return min(self._sizes[equality.match], _LONGEST)

    def _premises(self, match: Match, told: Collection[Claim]) -> list[Claim]:
        """A term that a match makes may be there already, with operands that are only equal."""
        premises = super()._premises(match, told)
        atoms = self._told(match.witness.rule)[1] if match.witness else ()
        for atom, fact in zip(atoms, match.conclusions, strict=False):
            is_known = fact[0].kind == "constructor" and self._match_for(fact) is not match
            for column, cell in enumerate(atom.cells[:-1] if is_known else (), 1):
                if self.is_merged(fact, column):
                    premises += self.between(self.term_in(fact, column), self._term(match, cell))
        return premises

    def premises_of(self, match: Match) -> list[Claim]:
        return self._premises(match, ())

    def between(self, start: Fact | None, end: Fact | None) -> list[Equality]:
        """Return the unions that lead from one term to an equal one."""
        return self._path(end, start.__eq__)[1] if start and end else []

    def term_at(self, match: Match, cell: str) -> Fact | None:
        return self._term(match, cell)

    def nearest(self, start: Fact, is_goal: Callable[[Fact], bool], but_for: int) -> Fact | None:
        """Search along the unions of all matches but one."""
        self._open.add(but_for)
        found = self._path(start, is_goal)[0]
        self._open.discard(but_for)
        return found if is_goal(found) else None

    @cached_property
    def first_terms(self) -> dict[tuple[Sort, Any], Fact]:
        """For each e-class, the term with the shortest derivation."""
        terms = (fact for fact in reversed(self._chosen) if fact[0].kind == "constructor")
        return {(fact[0].output, fact[-1]): fact for fact in terms}

    def rules_behind(self, claims: Sequence[Claim], in_full: bool = False) -> list[Rule]:
        """Return one rule for each command that the claims rest on, but for built-in helpers."""
        steps = (step for step in self.derive(*claims) if step.match and step.match.witness)
        found: dict[int, Rule] = {}
        for step in steps:
            rule = _rule(step)
            if rule and id(rule.node) not in found and (in_full or self._row(step, in_full=False)):
                found[id(rule.node)] = rule
        return [*found.values()]

    def tell(self, claims: Sequence[Claim], relation: str, cells: Sequence[Any]) -> list[Reason]:
        """Return the steps to the claims, and then the row that follows from them."""
        value_of = self.spelling.value_of
        starts = (
            c for c in claims if isinstance(c, Equality) and [value_of(c.left)] == [*cells[:1]]
        )
        steps = self.derive(*starts, *claims)
        by_claim = {step.claim: step for step in steps}
        numbers: dict[Claim, int] = {}
        reasons: list[Reason] = []
        known: dict[tuple[Any, ...], int] = {}
        for step in steps:
            if row := self._row(step, self._in_full):
                numbers[step.claim] = known.setdefault((row[0], *row[1]), len(reasons))
                if numbers[step.claim] == len(reasons):
                    premises = shown_premises(step.premises, by_claim, numbers)
                    reasons.append(Reason(*row, _rule(step), premises))
        if known.get((relation, *cells), -2) == len(reasons) - 1:
            return reasons
        return [*reasons, Reason(relation, cells, None, shown_premises(claims, by_claim, numbers))]

    def _row(self, step: Inference, in_full: bool) -> tuple[str, Sequence[Any]] | None:
        """Return what a step says, unless it says nothing new or is a built-in helper's."""
        claim, match, rule = step.claim, step.match, _rule(step)
        is_wanted = in_full or (rule and (rule in self._library.user_rules or rule.is_rewrite))
        if isinstance(claim, Equality):
            assert match and match.witness
            if not (is_wanted if rule else self.spelling.value_of(claim.left)):
                return None
            merges = match.witness.rule.merges
            merge = next((m for m in merges if self._term(match, m.left) == claim.left), merges[0])
            sides = [self.cell_in(match, cell) for cell in (merge.left, merge.right)]
            is_plain = merge.sort.name == "Expr" or "::" in merge.sort.name or in_full
            return ("=", sides) if sides[0] != sides[1] and is_plain else None
        table: Table = claim[0]
        is_condition = not self._library.is_rewriting(table)
        is_replacement = table.name == "becomes" and (is_wanted or self._is_stated(rule))
        is_stage = is_wanted and table.kind == "relation" and self._expression in table.sorts
        if not (in_full or is_condition or is_replacement or is_stage or is_users(table.name)):
            return None
        columns = range(1, len(table.sorts) + 1)
        if match and match.witness:
            cells = [self.cell_in(match, self._cell_of(match, claim, n)) for n in columns]
        else:
            cells = [self.spelling.cell(table.sorts[n - 1], claim[n]) for n in columns]
        return None if is_replacement and cells[0] == cells[1] else (plain_name(table), cells)

    def _is_stated(self, rule: Rule | None) -> bool:
        """Tell whether a rule passes on what the analyses state."""
        return bool(rule and not all(map(self._library.is_rewriting, rule.reads)))

    def cell_in(self, match: Match, cell: str) -> Any:
        """Return a value of the program, or spell the term as far as the rule has written it."""
        sort, raw = self._cell(match, cell)
        term = self._term(match, cell) if sort in self._merged else None
        if term is None:
            return self.spelling.cell(sort, raw)
        return self.spelling.value_of(term) or self._spell_in(match, cell, frozenset())

    def _cell(self, match: Match, cell: str) -> tuple[Sort, Any]:
        assert match.witness
        column = match.witness.cells.index(cell)
        return match.witness.table.inputs[column], match.row[column]

    def _written(self, match: Match) -> Iterator[tuple[Sequence[str], Fact]]:
        assert match.witness
        read, made = self._told(match.witness.rule)
        for atom, fact in zip((*made, *read), (*match.conclusions, *match.premises), strict=True):
            if atom.table.kind == "constructor":
                yield atom.cells, fact

    def _spell_in(self, match: Match, cell: str, outer: frozenset[str]) -> str:
        if self._cell(match, cell)[0] not in self._merged or cell in outer:
            return ""
        if written := next((each for each in self._written(match) if each[0][-1] == cell), None):
            cells, fact = written
            return self.spelling.term(
                fact, lambda column: self._spell_in(match, cells[column - 1], outer | {cell})
            )
        return self.spell(self._term(match, cell), DEEPEST // 2)

    def spell(self, term: Fact | None, depth: int = 0) -> str:
        """Spell a term with the operands that it was made of."""
        if term is None:
            return ""

        def inner(column: int) -> str:
            if not self.is_merged(term, column) or depth >= DEEPEST:
                return ""
            return self.spell(self.term_in(term, column), depth + 1)

        return self.spelling.term(term, inner, depth)


def _reads_what_it_writes(rule: Rule) -> bool:
    return not set(rule.reads).isdisjoint(rule.writes)


def _rule(step: Inference) -> Rule | None:
    rule = step.match.witness.rule if step.match and step.match.witness else None
    return None if rule is None or rule.node is NOWHERE else rule
