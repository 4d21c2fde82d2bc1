"""Loads some scopes into an e-graph, and runs the rewrites to the end or to a limit."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.symbols import ENTITIES, Table
from eggcrate.backend.engine.runtime.egraph import EGraph
from eggcrate.backend.engine.runtime.stratum import Stratum
from eggcrate.backend.engine.runtime.watchdog import limited
from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate.conditions import Conditions
from eggcrate.backend.passes.saturate.scopes import Scope
from eggcrate.frontend.facts.structure import Row
from eggcrate.frontend.facts.terms import Ground, type_term

# How often the rules marked `:explore` run. Each time doubles the length of a sum that they span.
_EXPLORATIONS = 2
_LAST_ROUNDS = 3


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


class Saturation:
    def __init__(self, facts: Facts, conditions: Conditions, scopes: Sequence[Scope]) -> None:
        self.graph = EGraph()
        # The tables that have rows.
        self.filled: set[Table] = set()
        self.stop: Stop | None = None
        self._facts, self._conditions, self._scopes = facts, conditions, scopes
        self._tables = facts.library.schema.namespace.tables
        self._waiting = [*facts.library.rewrites.rules, *facts.library.user_rewrites]
        self._strata = {phase: Stratum(self.graph) for phase in ("plain", "explore", "last")}
        self._written: set[Table] = set()
        self._loaded: set[Table] = set()
        self._numbers: dict[Ground, int] = {}
        self._rows: defaultdict[Table, list[Row]] = defaultdict(list)
        self._flagged_dialects: set[str] = set()
        self._recent: Counter[Rule] = Counter()
        self._rounds = 0
        self._load()

    def _load(self) -> None:
        types: dict[str, int] = {}
        typed: dict[int, int] = {}
        for scope in self._scopes:
            for value in scope.values():
                assert value.type
                if value.type.text not in types:
                    types[value.type.text] = self._number(type_term(value.type))
                typed[value.id] = types[value.type.text]
            for operation, term in scope.terms.items():
                result, cells = operation.results[0].id, map(self._number, term.cells)
                operands = (value.id for value in operation.operands)
                self._rows[term.table].append((typed[result], *cells, *operands, result))
                if term.flags:
                    self._flagged_dialects.add(operation.name.partition(".")[0])
        self._rows[self._tables["type"]] += typed.items()
        index = self._number(("named-type", "index"))
        self._rows[self._tables["bit-width"]].append((index, self._scopes[0].index_width))
        for name in (*ENTITIES.values(), "term-of"):
            self.graph.declare(self._tables[name])
            self.filled.add(self._tables[name])
        for table, rows in self._rows.items():
            self.graph.load(table, rows)
            self.filled.add(table)

    def _number(self, cell: Any) -> Any:
        """Give a type or an attribute its row, and return what stands for it in others."""
        if not isinstance(cell, tuple):
            return cell
        if cell not in self._numbers:
            arguments = [self._number(each) for each in cell[1:]]
            self._numbers[cell] = len(self._numbers)
            self._rows[self._tables[cell[0]]].append((*arguments, self._numbers[cell]))
        return self._numbers[cell]

    @property
    def size(self) -> int:
        return sum(map(self.graph.size, self._written | self._rows.keys()))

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
                for _ in range(_EXPLORATIONS):
                    if self._step(self._strata["explore"], limits, started):
                        self._settle(limits, started)
            except _Stopped as limit:
                self.stop = Stop(str(limit), self._suspect())
            for _ in range(_LAST_ROUNDS):
                if self._strata["last"].step():
                    self._admit()
        self._facts.fired.update(*(stratum.matches for stratum in self._strata.values()))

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
        self._admit()
        if sum(map(self.graph.size, self._growing())) > limits.terms:
            raise _Stopped(f"{limits.terms:,} terms")
        if self._rounds > limits.rounds:
            raise _Stopped(f"{limits.rounds:,} rounds")
        if time.monotonic() - started > limits.seconds:
            raise _Stopped(f"{limits.seconds:g} seconds")
        return True

    def _growing(self) -> Iterable[Table]:
        return (t for t in self._written & self.filled if t.kind == "constructor" or "::" in t.name)

    def _admit(self) -> None:
        """Compile the rules whose tables all have rows by now."""
        grown = {table for table in self._written - self.filled if self.graph.size(table)}
        if grown or not self._written:
            self.filled |= grown
            self._waiting = [
                rule for rule in self._waiting if not self._add(rule, self._strata[rule.phase])
            ]

    def _add(self, rule: Rule, stratum: Stratum) -> bool:
        library = self._facts.library
        if not all(t in self.filled for t in rule.reads if library.is_rewriting(t)):
            return False
        dialects = {t.operation.name.partition(".")[0] for t in rule.reads if t.operation}
        if rule.needs_flags and not dialects & self._flagged_dialects:
            return False
        if not all(self._has_facts(t) for t in rule.reads if not library.is_rewriting(t)):
            return False
        stratum.add(rule, [absence for absence in rule.absences if self._has_facts(absence.table)])
        self._written.update(rule.writes)
        return True

    def _has_facts(self, table: Table) -> bool:
        if table not in self._loaded and table not in self.filled:
            self._loaded.add(table)
            if rows := self._conditions.rows(table, self._scopes):
                self.graph.load(table, rows)
                self.filled.add(table)
        return table in self.filled

    def price(self, rules: Iterable[Rule]) -> None:
        stratum = Stratum(self.graph)
        for rule in rules:
            self._add(rule, stratum)
        stratum.step()
        self.filled |= {table for table in self._written if self.graph.size(table)}
        self._facts.fired.update(stratum.matches)
