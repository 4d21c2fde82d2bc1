"""Stops a stratum with a user's rules that does not settle, and says which rule and which row."""

import time
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import Any

from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.sexpr import RuleError
from eggcrate.backend.engine.language.symbols import Namespace, Table, plain_name
from eggcrate.backend.engine.language.widening import History
from eggcrate.backend.engine.runtime.egraph import EGraph
from eggcrate.backend.engine.runtime.stratum import Stratum
from eggcrate.backend.engine.runtime.watchdog import limited

MOST_ROWS = 5_000_000
MOST_SECONDS = 60
# Counting the changes of each value costs time, so it begins only in a stratum that runs long.
UNWATCHED_SECONDS = 2
MOST_CHANGES = 100
# From then on, a fact may take so many rounds to pass each part of the program.
_ROUNDS_PER_PART, _LEAST_ROUNDS = 20, 10_000

# Spells the cells of a row of a table.
Speller = Callable[[Table, Sequence[Any]], Sequence[str]]


class LimitedRun:
    def __init__(
        self, graph: EGraph, stratum: Stratum, suspects: Sequence[Rule], spell: Speller
    ) -> None:
        self._graph, self._stratum, self._suspects, self._spell = graph, stratum, suspects, spell
        self._written = {table for rule in suspects for table in rule.writes}
        self._recent: Counter[Rule] = Counter()
        # For each function, the table of its rows that have changed too often.
        self._alarms: dict[Table, Table] = {}

    def once(self) -> None:
        with limited(MOST_SECONDS, self._past):
            self._stratum.step()

    def to_fixpoint(self, own: Collection[Table], namespace: Namespace, parts: int) -> None:
        started = time.monotonic()
        with limited(MOST_SECONDS, self._past):
            while time.monotonic() - started < UNWATCHED_SECONDS:
                if not self._step():
                    return
            for table in own:
                if table.kind == "function" and table.node:
                    self._watch(table, namespace)
            before = self._stratum.matches.copy()
            for _ in range(rounds := max(_LEAST_ROUNDS, _ROUNDS_PER_PART * parts)):
                if not self._step():
                    return
                for function, alarm in self._alarms.items():
                    if self._graph.size(alarm):
                        raise self._diverges(function, self._stratum.matches - before)
            raise self._keeps_adding(rounds)

    def _step(self) -> bool:
        has_changed = self._stratum.step()
        if self._stratum.last_matches.keys() & self._suspects:
            self._recent = self._stratum.last_matches
        if sum(map(self._graph.size, self._written)) > MOST_ROWS:
            raise self._past(f"{MOST_ROWS:,} rows")
        return has_changed

    def _watch(self, function: Table, namespace: Namespace) -> None:
        history = History(namespace, function)
        alarm = history.alarm(MOST_CHANGES)
        self._alarms[function] = alarm.writes[0]
        for rule in (history.start(), history.count(MOST_CHANGES), alarm):
            self._stratum.add(rule, (), is_told=False)

    def _past(self, limit: str, remark: str = "") -> RuleError:
        """The suspect that matched most often of late is blamed."""
        rule = max(self._suspects, key=self._recent.__getitem__)
        return rule.node.error(f"the rule '{rule.name}' has not settled within {limit}{remark}")

    def _keeps_adding(self, rounds: int) -> RuleError:
        table = max(self._suspects, key=self._recent.__getitem__).writes[:1]
        rows = self._graph.raw_rows(table[0].name) if table else []
        if not rows:
            return self._past(f"{rounds:,} rounds")
        cells = self._spell(table[0], rows[-1])[: len(table[0].inputs)]
        last = " ".join([plain_name(table[0]), *cells])
        return self._past(f"{rounds:,} rounds", f"; its last row is ({last})")

    def _diverges(self, function: Table, matches: Counter[Rule]) -> RuleError:
        """A rule that computes the value is blamed before one that only passes it on."""

        def blame(rule: Rule) -> tuple[bool, bool, bool, int]:
            read = {cell for atom in rule.premises for cell in atom.cells}
            made = {atom.cells[-1] for atom in rule.conclusions if atom.table is function}
            return matches[rule] > 0, bool(made), bool(made - read), matches[rule]

        rule, alarm = max(self._suspects, key=blame), self._alarms[function]
        *keys, value = self._spell(function, self._graph.raw_rows(alarm.name)[0])
        row = " ".join([plain_name(function), *keys])
        return rule.node.error(
            f"the rule '{rule.name}' does not settle: ({row}) keeps changing, and is {value}"
            f" by now; bound it, or give '{plain_name(function)}' a :widen"
        )
