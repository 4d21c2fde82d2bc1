"""Finds the rules behind a change, from the e-nodes that extraction chose."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property

from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.symbols import ENTITIES, Table
from eggcrate.backend.engine.provenance.equalities import Equalities
from eggcrate.backend.engine.provenance.proofs import Claim, Fact
from eggcrate.backend.engine.provenance.spelling import DEEPEST
from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate.changes import Change
from eggcrate.backend.passes.saturate.eclasses import EClasses, ENode
from eggcrate.backend.passes.saturate.saturation import Saturation
from eggcrate.backend.passes.saturate.sweep import Sweep
from eggcrate.frontend.ir.core import Region, Value
from eggcrate.frontend.ir.names import short_name


class Choices:
    def __init__(self, facts: Facts, saturation: Saturation, eclasses: EClasses) -> None:
        self.graph, self.eclasses = saturation.graph, eclasses
        self.proofs = Equalities(facts, saturation.graph)
        self.spelling = self.proofs.spelling
        self._tables = facts.library.schema.namespace.tables
        self._sort = self._tables["becomes"].inputs[0]
        self._becomes = {tuple(row[:2]) for row in self.graph.raw_rows("becomes")}

    def fact(self, eclass: Hashable, enode: ENode) -> Fact | None:
        """Return the row of an e-node."""
        if enode.table is None and not enode.is_result:
            pair = eclass, *enode.children
            return (self._tables["becomes"], *pair) if pair in self._becomes else None
        terms = self.spelling.terms(self._sort, eclass)
        if enode.table is None:
            results = (term for term in terms if term[0].name == "result-of")
            return next((term for term in results if term[2:3] == enode.children), None)
        begin = enode.table, *enode.cells, *enode.children
        return next((term for term in terms if term[: len(begin)] == begin), None)

    def rules(self, change: Change, in_full: bool = False) -> list[Rule]:
        """Follow the choice down from the old values. A class leads from one term to the next."""
        if change.kind == "fused":
            classes = (self.eclasses.class_of(v) for op in change.operations for v in op.results)
            return [*{n: r for each in classes for n, r in self._readers[each].items()}.values()]
        proofs, claims = self.proofs, list[Claim]()
        olds = (value for operation in change.operations for value in operation.results)
        terms = [*filter(None, map(self.spelling.term_of, olds))]
        reached = {term[-1]: term for term in reversed(terms)}
        for eclass, enode in change.chosen:
            if fact := self.fact(eclass, enode):
                is_term = fact[0].kind == "constructor"
                start = reached.get(eclass) or proofs.first_terms.get((self._sort, eclass))
                claims += proofs.between(start, fact if is_term else proofs.term_in(fact, 1))
                claims += [fact] * (not is_term)
                for column in range(1 if is_term else 2, len(fact) - is_term):
                    if fact[0].sorts[column - 1] is self._sort and (
                        term := proofs.term_in(fact, column)
                    ):
                        reached[fact[column]] = term
        for term in filter(None, map(self.spelling.term_of, change.reused)):
            claims += proofs.between(reached.get(term[-1]), term)
        return proofs.rules_behind(claims, in_full)

    @cached_property
    def _readers(self) -> defaultdict[Hashable, dict[int, Rule]]:
        """For the class of each tensor, the rules that say what its elements are."""
        found: defaultdict[Hashable, dict[int, Rule]] = defaultdict(dict)
        for match in self.proofs.matches:
            rule = match.witness.rule if match.witness else None
            if rule and rule.node.head and (rule.merges or self._tables["becomes"] in rule.writes):
                for fact in (each for each in match.premises if each[0].name == "at"):
                    found[fact[1]].setdefault(id(rule.node), rule)
        return found

    def spell(self, change: Change) -> str:
        """Return the replacement as a term, or nothing if that cannot be told."""
        chosen = dict(reversed(change.chosen))
        names = {self.eclasses.class_of(value): short_name(value) for value in change.reused}

        def spell(eclass: Hashable, depth: int) -> str:
            fact = self.fact(eclass, chosen[eclass]) if eclass in chosen else None
            if fact is None or depth > 2 * DEEPEST:
                return names.get(eclass, "")
            if fact[0].kind != "constructor":
                return spell(fact[2], depth + 1) or self.spelling.text(self._sort, fact[2])
            sorts: Sequence[object] = fact[0].sorts
            return self.spelling.term(
                fact, lambda n: spell(fact[n], depth + 2) if sorts[n - 1] is self._sort else ""
            )

        return spell(change.chosen[0][0], 0) if change.chosen else next(iter(names.values()), "")


def stating_rules(facts: Facts, change: Change) -> list[Rule]:
    """A change that comes from no e-graph may name a table. Find who has put it there."""
    table = facts.library.built_in.namespace.find(change.rule) if change.rule else None
    stated = facts.result(_nothing_stated)
    if table and table not in stated:
        stated[table] = defaultdict(dict)
        for rule in (each for each in facts.library.writers(table) if each in facts.fired):
            for part in _first_cells(facts, rule, table):
                owner = part.owner if isinstance(part, Value | Region) else part
                stated[table][owner][rule] = None
    return [*stated[table][change.operations[0]]] if table and change.operations else []


def _nothing_stated(facts: Facts) -> dict[Table, dict[object, dict[Rule, None]]]:
    return {}


def _first_cells(facts: Facts, rule: Rule, table: Table) -> list[object]:
    """Match a rule again, for what its rows of a table are about."""
    if table.sorts[0].name not in ENTITIES:
        return []
    name = facts.evaluation.graph.fresh_name("stated")
    rows = Table(name, "relation", table.sorts[:1], None, ["part"])
    made = (rows.insertion(atom.cells[:1]) for atom in rule.conclusions if atom.table is table)
    bindings = (action for action in rule.actions if action.startswith("(let "))
    again = Rule(rule.node, facts=rule.facts, reads=rule.reads, absences=rule.absences)
    facts.evaluation.ask(replace(again, actions=[*bindings, *made], writes=[rows]))
    return [part for (part,) in facts.rows_of(rows)]


class LatestChoices:
    """Scopes may share an e-graph, whose matches are then read just once."""

    def __init__(self) -> None:
        self._choices: Choices | None = None

    def of(self, sweep: Sweep) -> Choices | None:
        if sweep.latest is None:
            return None
        if self._choices is None or self._choices.eclasses is not sweep.latest[1]:
            self._choices = Choices(sweep.facts, *sweep.latest)
        return self._choices
