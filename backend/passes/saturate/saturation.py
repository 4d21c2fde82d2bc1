"""Loads some scopes into an e-graph, and runs the rewrites to the end or to a limit."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from eggcrate.backend.engine.language.patterns import TermRule
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.symbols import Table
from eggcrate.backend.engine.runtime.egraph import EGraph
from eggcrate.backend.engine.runtime.stratum import Stratum
from eggcrate.backend.engine.runtime.watchdog import limited
from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate import generated
from eggcrate.backend.passes.saturate.conditions import Conditions
from eggcrate.backend.passes.saturate.loading import Rows
from eggcrate.backend.passes.saturate.scopes import Scope
from eggcrate.frontend.facts.structure import Row

# How often the rules marked `:explore` run. Each time doubles the length of a sum that they span.
_EXPLORATIONS = 2
_LAST_ROUNDS = 3
# Their rules only work out lists, types and substitutions, so they also follow the last rules.
HELPER_FILES = ("/basics.egg", "/lists.egg", "/results.egg", "/regions.egg", generated.SOURCE)
_MOST_HELPER_ROUNDS = 1_000


class Limits(NamedTuple):
    terms: int
    rounds: int
    seconds: float


class Stop(NamedTuple):
    """The limit that was met, and the rule that matched most often just before."""

    limit: str
    rule: Rule | None


class _Stopped(Exception):
    pass


class Variation(NamedTuple):
    """How an e-graph differs from the usual one."""

    keeps: Callable[[Rule], bool] = lambda rule: True
    explorations: int = _EXPLORATIONS
    # Further rows, in which a value's id stands for its expression.
    rows: Mapping[Table, Sequence[Row]] = {}
    # Further rules for the table of an operation, once that has rows.
    rules_for: Callable[[generated.Generator, Table], Iterable[Rule]] = lambda generator, table: ()


_USUAL = Variation()


class Saturation:
    def __init__(
        self,
        facts: Facts,
        conditions: Conditions,
        scopes: Sequence[Scope],
        variation: Variation = _USUAL,
    ) -> None:
        self.graph = EGraph()
        # The tables that have rows, and those to which the rules so far may add.
        self.filled: set[Table] = set()
        self.written: set[Table] = set()
        self.stop: Stop | None = None
        self.scopes = scopes
        self._facts, self._conditions, self._variation = facts, conditions, variation
        library = facts.library
        self._tables = library.schema.namespace.tables
        rules = [*filter(variation.keeps, (*library.rewrites.rules, *library.user_rewrites))]
        prices = [each.rule for pack in (library.rewrites, library.user) for each in pack.pricings]
        self._waiting = [*_with_demands(rules), *_demands(prices)]
        self._strata = {phase: Stratum(self.graph) for phase in ("plain", "explore", "last")}
        self._helpers: list[Rule] = []
        self._loaded: set[Table] = set()
        self._extended: set[Table] = set()
        self._rows = Rows(self._tables, scopes)
        self._generation = generated.Generation(facts, rules + prices, self._rows.nested)
        self._recent: Counter[Rule] = Counter()
        self._rounds = 0
        self._load()

    def _load(self) -> None:
        self.graph.declare(self._tables["term-of"])
        self.filled.add(self._tables["term-of"])
        for table, rows in (*self._rows.of.items(), *self._variation.rows.items()):
            if rows:
                self.graph.load(table, rows)
                self.filled.add(table)

    @property
    def size(self) -> int:
        return sum(map(self.graph.size, self.written | self._rows.of.keys()))

    @property
    def is_exhaustive(self) -> bool:
        """Tell whether a fresh start from an extracted program could find nothing new."""
        return not self._strata["explore"].matches and self._tables["becomes"] not in self.filled

    def run(self, limits: Limits) -> None:
        started = time.monotonic()

        def complain(limit: str) -> Exception:
            rule = self._suspect() or self._facts.library.rewrites.rules[0]
            return rule.node.error(f"a round of rewrites, such as '{rule.name}', passed {limit}")

        with limited(2 * limits.seconds, complain):
            try:
                self._settle(limits, started)
                for _ in range(self._variation.explorations):
                    if self._step(self._strata["explore"], limits, started):
                        self._settle(limits, started)
            except _Stopped as limit:
                self.stop = Stop(str(limit), self._suspect())
            for _ in range(_LAST_ROUNDS):
                if self._strata["last"].step():
                    self._admit()
                    self._work_out()
        self._facts.fired.update(*(stratum.matches for stratum in self._strata.values()))

    def _work_out(self) -> None:
        """Finish the lists and the regions that the last rules made, without other rewrites."""
        made = (table for rule in self._strata["last"].matches for table in rule.writes)
        if not any(sort.name == "Exprs" for table in made for sort in table.sorts):
            return
        if "helpers" not in self._strata:
            self._strata["helpers"] = Stratum(self.graph)
        for _ in range(_MOST_HELPER_ROUNDS):
            while self._helpers:
                self._strata["helpers"].add(self._helpers.pop(), ())
            if not self._strata["helpers"].step():
                return
            self._admit()

    def _suspect(self) -> Rule | None:
        users = [rule for rule in self._recent if rule in self._facts.library.user_rules]
        return max(users or self._recent, key=self._recent.__getitem__, default=None)

    def _settle(self, limits: Limits, started: float) -> None:
        self._admit()
        while self._step(self._strata["plain"], limits, started):
            pass

    def _step(self, stratum: Stratum, limits: Limits, started: float) -> bool:
        if not stratum.step():
            return False
        self._rounds += 1
        self._recent = stratum.last_matches + Counter({r: n // 2 for r, n in self._recent.items()})
        sizes = self.graph.sizes()
        self._admit(sizes)
        if sum(sizes[table.name] for table in self._growing()) > limits.terms:
            raise _Stopped(f"{limits.terms:,} terms")
        if self._rounds > limits.rounds:
            raise _Stopped(f"{limits.rounds:,} rounds")
        if time.monotonic() - started > limits.seconds:
            raise _Stopped(f"{limits.seconds:g} seconds")
        return True

    def _growing(self) -> Iterable[Table]:
        return (t for t in self.written & self.filled if t.kind == "constructor" or "::" in t.name)

    def _admit(self, sizes: Mapping[str, int] | None = None) -> None:
        """Compile the rules whose tables all have rows by now."""
        sizes = sizes or self.graph.sizes()
        grown = {table for table in self.written - self.filled if sizes[table.name]}
        if not (grown or not self.written or self._generation.has_new_lengths(self.graph)):
            return
        self.filled |= grown
        while True:
            self._waiting += _with_demands(self._generated())
            waiting = [r for r in self._waiting if not self._add(r, self._strata[r.phase])]
            if len(waiting) == len(self._waiting):
                return
            self._waiting = waiting

    def _generated(self) -> Iterable[Rule]:
        yield from self._generation.new_rules(self.graph, self.filled, self.written)
        new = (table for table in self.filled - self._extended if table.operation)
        for table in sorted(new, key=generated.order_of):
            self._extended.add(table)
            yield from self._variation.rules_for(self._generation.generator, table)

    def _add(self, rule: Rule, stratum: Stratum) -> bool:
        library, closed = self._facts.library, self._tables["closed"]
        for table in rule.reads:
            if table not in self.filled and table is not closed and library.is_rewriting(table):
                return False
        dialects = {t.operation.name.partition(".")[0] for t in rule.reads if t.operation}
        if rule.needs_flags and not dialects & self._rows.flagged_dialects:
            return False
        if not all(self._has_facts(t) for t in rule.reads if not library.is_rewriting(t)):
            return False
        if closed in rule.reads and closed not in self._loaded:
            self._loaded.add(closed)
            self.graph.load(closed, self._rows.closed)
        if rule.node.source.name.endswith(HELPER_FILES) and rule not in library.user_rules:
            self._helpers.append(rule)
        stratum.add(rule, [absence for absence in rule.absences if self._has_facts(absence.table)])
        self.written.update(rule.writes)
        return True

    def _has_facts(self, table: Table) -> bool:
        if table not in self._loaded and table not in self.filled:
            self._loaded.add(table)
            if rows := self._conditions.rows(table, self.scopes):
                self.graph.load(table, rows)
                self.filled.add(table)
        return table in self.filled

    def price(self, rules: Iterable[Rule]) -> None:
        stratum = Stratum(self.graph)
        for rule in rules:
            self._add(rule, stratum)
        stratum.step()
        self.filled |= {table for table in self.written if self.graph.size(table)}
        self._facts.fired.update(stratum.matches)


def _demands(rules: Iterable[Rule]) -> list[Rule]:
    return [rule.demand for rule in rules if isinstance(rule, TermRule) and rule.demand]


def _with_demands(rules: Iterable[Rule]) -> list[Rule]:
    listed = [*rules]
    return listed + _demands(listed)
