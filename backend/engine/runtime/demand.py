"""Fills tables on demand: only the rules that a question needs and the input can feed are run."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from eggcrate.backend.engine.language.rule import Mention, Rule, name_of
from eggcrate.backend.engine.language.symbols import Namespace, Sort, Table
from eggcrate.backend.engine.runtime.egraph import EGraph, EngineError
from eggcrate.backend.engine.runtime.limits import LimitedRun, Speller
from eggcrate.backend.engine.runtime.stratify import Library
from eggcrate.backend.engine.runtime.stratum import Stratum
from eggcrate.backend.engine.runtime.timing import phase
from eggcrate.frontend.facts.structure import Rows

_DEEPEST_DEMAND = 80


class Evaluation:
    def __init__(
        self,
        library: Library,
        supply: Callable[[str], Rows],
        spell: Speller,
        fired: set[Rule],
        keeps_matches: bool = False,
        parts: int = 0,
    ) -> None:
        """`supply` gives the rows that a table of the schema has before any rule runs.

        Each rule that matches is added to `fired`. The program has so many `parts`.
        """
        self.graph = EGraph(keeps_matches)
        self._fired = fired
        self.supplied: set[Table] = set()
        self._library = library
        self._supply, self._spell = supply, spell
        self._started: set[Rule] = set()
        self._running: list[Rule] = []
        self._is_catching_up = False
        self._is_supplied: dict[Table, bool] = {}
        self._operation_rows: dict[str, Rows] = {}
        # For each table that is complete, whether it has rows.
        self._is_filled: dict[Mention, bool] = {}
        self._written: set[Table] = set()
        self._parts = parts

    def complete(self, table: Table) -> bool:
        """Derive every row of a table, and tell whether there is one."""
        if table not in self._is_filled:
            self._fill(table, ())
            self._is_filled[table] = self._is_fed(table)
        return self._is_filled[table]

    def _is_fed(self, table: Table) -> bool:
        return table in self._written or table in self.graph.loaded

    def _note(self, fired: Iterable[Rule]) -> None:
        for rule in fired:
            self._fired.add(rule)
            self._written.update(rule.writes)

    def _has_rows(self, mention: Mention) -> bool:
        if (known := self._is_filled.get(mention)) is not None:
            return known
        if isinstance(mention, str):
            if mention not in self._operation_rows:
                self._operation_rows[mention] = list(self._supply(mention))
            if not (self._operation_rows[mention] or self._library.writers(mention)):
                self._is_filled[mention] = False
                return False
        return self.complete(self._library.table(mention))

    def _fill(self, table: Table, but_for: Sequence[Rule]) -> None:
        if table not in self._is_supplied:
            self._is_supplied[table] = False
            if table.kind == "relation" and "::" not in table.name:
                with phase("loading rows"):
                    rows = self._operation_rows.get(table.name) or self._supply(table.name)
                    self.graph.load(table, rows)
                if self.graph.keeps_matches and table in self.graph.loaded:
                    self.supplied.add(table)
            self._is_supplied[table] = True
        elif not self._is_supplied[table]:
            raise self._circular()
        for are_facts, rules in groupby(self._library.writers(table), self._is_plain_fact):
            if are_facts:
                self._state([*rules], table)
                continue
            for rule in rules:
                if (stratum := self._library.stratum(rule)) is not but_for:
                    self._apply(stratum)

    def _is_plain_fact(self, rule: Rule) -> bool:
        """Tell whether a rule only states a row, for which nobody will ask the reason."""
        if any(rule.footprint) or rule in self._started or self.graph.keeps_matches:
            return False
        if rule in self._library.user_rules or rule.facts:
            return False
        return len(rule.actions) == 1 and rule.actions[0].startswith("(set ")

    def _state(self, facts: Sequence[Rule], table: Table) -> None:
        """Compile facts as one rule, which costs little more than one of them."""
        stratum, actions = Stratum(self.graph), [rule.actions[0] for rule in facts]
        stratum.add(Rule(facts[0].node, actions=actions, writes=[table]), ())
        stratum.step()
        self._started.update(facts)
        self._note(facts)

    def apply(self, rule: Rule) -> None:
        """Run a rule, unless it has run."""
        self._apply(self._library.stratum(rule))

    def _apply(self, stratum: Sequence[Rule]) -> None:
        first = stratum[0]
        if first in self._started:
            if first in self._running:
                raise self._circular()
            return
        if len(self._running) == _DEEPEST_DEMAND and not self._is_catching_up:
            self._catch_up(stratum)
        self._started.add(first)
        self._running.append(first)
        own = self._library.own_tables(stratum)
        # Most strata are one rule, which the input does not feed.
        if own or all(map(self._has_rows, first.footprint.reads)):
            self._run(stratum, own)
        self._running.pop()

    def _catch_up(self, stratum: Sequence[Rule]) -> None:
        """Run a long chain of rules from its far end, since Python's stack is short."""
        self._is_catching_up = True
        for rule in self._library.prerequisites(stratum):
            self.apply(rule)
        self._is_catching_up = False

    def ask(self, rule: Rule) -> None:
        """Run a rule that is not in the library, and writes only a new table."""
        stratum = Stratum(self.graph)
        for table in rule.reads:
            self.complete(table)
        absences = [absence for absence in rule.absences if self.complete(absence.table)]
        stratum.add(rule, absences, is_told=False)
        LimitedRun(self.graph, stratum, [rule], self._spell).once()
        self._written.update(rule.writes if stratum.matches else ())

    def _circular(self) -> Exception:
        """Strata are ordered, so only a table that Python computes from facts closes a circle."""
        rules = [rule for first in self._running for rule in self._library.stratum(first)]
        if culprit := next((rule for rule in rules if rule in self._library.user_rules), None):
            return culprit.node.error("this rule reads the tile assignment, and also feeds it")
        message = "this rule is on a cycle through an absence, or a table that a pass computes"
        return rules[-1].node.error(message) if rules else RecursionError("a table needs itself")

    def _run(self, rules: Sequence[Rule], own_tables: Sequence[Mention]) -> None:
        library = self._library
        own = {name_of(table): library.table(table) for table in own_tables}
        for table in own.values():
            self._fill(table, rules)
        fed = {name for name, table in own.items() if self._is_fed(table)}
        suspects = [rule for rule in rules if rule in library.user_rules]
        stratum = Stratum(self.graph)
        waiting = {rule: own.keys() & map(name_of, rule.footprint.reads) for rule in rules}
        while ready := [rule for rule, needed in waiting.items() if needed <= fed]:
            for rule in ready:
                needed = waiting.pop(rule)
                if all(name_of(t) in needed or self._has_rows(t) for t in rule.footprint.reads):
                    absences = [a for a in rule.absences if self.complete(a.table)]
                    stratum.add(rule, absences)
                    fed.update(table.name for table in rule.writes)
        if not suspects:
            stratum.run(bool(own))
        elif own:
            run = LimitedRun(self.graph, stratum, suspects, self._spell)
            namespace = Namespace(self.graph.fresh_name("watch"), library.schema.namespace)
            run.to_fixpoint(own.values(), namespace, self._parts)
        else:
            LimitedRun(self.graph, stratum, suspects, self._spell).once()
        self._note(stratum.matches)


def compile_all(library: Library, rules: Sequence[Rule]) -> None:
    """Have egglog check rules that the input at hand may never call for."""
    graph = Evaluation(library, lambda table: (), lambda table, row: (), set()).graph
    declared: list[Sort | Table] = []
    for namespace in library.user.namespaces:
        declared += [*namespace.sorts.values(), *namespace.tables.values()]
    for item in declared:
        try:
            graph.declare(item)
            graph.run()
        except EngineError as error:
            assert item.node
            raise item.node.error(f"egglog: {str(error).splitlines()[-1]}") from None
    stratum = Stratum(graph)
    for rule in (*rules, *(claim.rule for claim in library.user.claims)):
        stratum.add(rule, rule.absences)
