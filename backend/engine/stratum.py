"""Runs the rules of one stratum until nothing changes."""

import re
import time
from collections.abc import Sequence

from eggcrate.backend.engine.egraph import EGraph, EngineError
from eggcrate.backend.engine.rule import Absence, Rule
from eggcrate.backend.engine.sexpr import RuleError

# A stratum that holds a user's rule is stopped at either limit.
MOST_ROWS = 5_000_000
MOST_SECONDS = 60

_LONGEST_STEP = 512
_QUICK_STEP_SECONDS = 0.05


def fault(rule: Rule, error: EngineError) -> RuleError:
    """Say in the rule's own names what egglog said of its translation."""
    lines = [line for line in str(error).splitlines() if line.strip()]
    message = " ".join(line for line in lines if not line.startswith("In ")) or lines[-1]
    message = re.sub(r"In \d+:\S+ |\?|\b\w+::(?=\D)", "", message)
    return rule.node.error(f"egglog: {message}")


def _is_raised(flag: str) -> str:
    """A comparison filters matches. `(= 1 ...)` would look up every raised flag in each round."""
    return f"(> {flag} 0)"


class Stratum:
    """Each `(not ...)` becomes a function that is 1 where its table has no matching row.

    In each round, one ruleset proposes a 1 for whatever the other facts match, a second lowers it
    to 0 where a row exists, and the rule itself then asks for the 1.
    """

    def __init__(self, graph: EGraph) -> None:
        self._graph = graph
        self._rules: list[Rule] = []
        self._rulesets: dict[str, str] = {}

    def add(self, rule: Rule, absences: Sequence[Absence]) -> None:
        """Compile a rule, with those of its absences whose tables are not empty anyway."""
        graph = self._graph
        self._rules.append(rule)
        try:
            for table in (*rule.reads, *rule.writes, *(absence.table for absence in absences)):
                graph.declare(table)
            flags = [self._flag(absence) for absence in absences]
            if flags:
                self._compile("propose", rule.body, " ".join(f"(set {f} 1)" for f in flags))
            checks = " ".join(map(_is_raised, flags))
            self._compile("derive", f"{rule.body} {checks}", rule.head)
        except EngineError as error:
            raise fault(rule, error) from None

    def _flag(self, absence: Absence) -> str:
        name = self._graph.fresh_name("absent")
        sorts = " ".join(sort.name for sort in absence.keys.values())
        self._graph.run(f"(function {name} ({sorts}) i64 :merge (min old new))")
        flag = f"({name} {' '.join(absence.keys)})"
        self._compile("refute", f"{_is_raised(flag)} {absence.pattern}", f"(set {flag} 0)")
        return flag

    def _compile(self, phase: str, body: str, head: str) -> None:
        graph = self._graph
        if phase not in self._rulesets:
            self._rulesets[phase] = graph.fresh_name(phase)
            graph.run(f"(ruleset {self._rulesets[phase]})")
        name = graph.fresh_name("rule")
        graph.run(f'(rule ({body}) ({head}) :ruleset {self._rulesets[phase]} :name "{name}")')

    def run(self, is_recursive: bool, suspect: Rule | None) -> None:
        """Run in steps, so that Ctrl-C is heard. `suspect` is blamed for going past a limit."""
        if not self._rules:
            return
        phases = (self._rulesets.get(phase) for phase in ("propose", "refute", "derive"))
        one_round = " ".join(f"(run {ruleset})" for ruleset in phases if ruleset)
        rounds, started = 1, time.monotonic()
        while True:
            before = time.monotonic()
            try:
                (output,) = self._graph.run(f"(run-schedule (repeat {rounds} (seq {one_round})))")
            except EngineError as error:
                raise fault(suspect or self._rules[0], error) from None
            if not is_recursive or not output.report.updated:
                return
            now = time.monotonic()
            if suspect:
                self._check_limits(suspect, now - started)  # Rows can double in each round.
            elif now - before < _QUICK_STEP_SECONDS:
                rounds = min(2 * rounds, _LONGEST_STEP)

    def _check_limits(self, suspect: Rule, seconds: float) -> None:
        rows = sum(self._graph.size(table) for table in suspect.writes)
        if rows > MOST_ROWS or seconds > MOST_SECONDS:
            limit = f"{MOST_ROWS:,} rows" if rows > MOST_ROWS else f"{MOST_SECONDS} seconds"
            name = f"the rule '{suspect.name}'" if suspect.name else "this rule"
            raise suspect.node.error(f"{name} has not settled within {limit}")
