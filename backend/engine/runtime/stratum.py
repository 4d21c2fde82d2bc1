"""Runs the rules of one stratum until nothing changes."""

import re
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import timedelta

from eggcrate.backend.engine.language.primitives import PRIMITIVES
from eggcrate.backend.engine.language.rule import Absence, Rule
from eggcrate.backend.engine.language.sexpr import RuleError
from eggcrate.backend.engine.language.symbols import Table, egglog_sorts
from eggcrate.backend.engine.runtime import timing
from eggcrate.backend.engine.runtime.egraph import EGraph, EngineError, Witness

_LONGEST_STEP = 512
_QUICK_STEP_SECONDS = 0.05
_VARIABLE, _BOUND = re.compile(r"\?[^\s()]+"), re.compile(r"\(let (\?[^\s()]+)")


def fault(rule: Rule, error: EngineError) -> RuleError:
    """Say in the rule's own names what egglog said of its translation."""
    text = str(error)
    if failed := re.search(r"call of primitive (\S+) failed", text):
        return rule.node.error(f"'{failed[1]}' failed in this rule, as by an overflow or a 0")
    if unbound := re.search(r"Unbound function (\S+)", text):
        return rule.node.error(f"egglog: '{unbound[1]}' cannot take arguments of these sorts")
    if "alternative definitions" in text:
        called = re.search(r"^In \S+: \((\S+) ", text, re.MULTILINE)
        what = f"'{called[1]}'" if called and called[1] in PRIMITIVES else "a primitive"
        return rule.node.error(f"egglog: {what} cannot take arguments of these sorts")
    if "ungrounded" in text:
        return rule.node.error("egglog: a variable is only compared; it must also be in a table")
    lines = [line for line in text.splitlines() if line.strip()]
    message = " ".join(line for line in lines if not line.startswith("In ")) or lines[-1]
    message = re.sub(r"In \d+:\S+ |\?|\b\w+::(?=\D)", "", message)
    return rule.node.error(f"egglog: {message}")


def _is_raised(flag: str) -> str:
    """A comparison filters matches. `(= 1 ...)` would look up every raised flag in each round."""
    return f"(> {flag} 0)"


def _flags_suffice(absences: Sequence[Absence], head: str) -> bool:
    """Tell whether one flag holds all that the actions need, so that no join is repeated."""
    needed = {*_VARIABLE.findall(head)} - {*_BOUND.findall(head)}
    needed.update(*(absence.keys for absence in absences))
    return any(absence.keys.keys() >= needed for absence in absences)


class Stratum:
    """Each `(not ...)` becomes a function that is 1 where its table has no matching row.

    In each round, one ruleset proposes a 1 for whatever the other facts match, a second lowers it
    to 0 where a row exists, and the rule itself then asks for the 1.
    """

    def __init__(self, graph: EGraph) -> None:
        self._graph = graph
        self._rules: dict[str, Rule] = {}
        self._rulesets: dict[str, str] = {}
        # The rule on whose behalf each of egglog's rules runs, those for its absences too.
        self._payers: dict[str, Rule] = {}
        # How often each rule has matched, in all and in the last step.
        self.matches: Counter[Rule] = Counter()
        self.last_matches: Counter[Rule] = Counter()

    @timing.phase("compiling rules")
    def add(self, rule: Rule, absences: Sequence[Absence], is_told: bool = True) -> None:
        """Compile a rule, with those of its absences whose tables are not empty anyway.

        A rule that is not told takes no part in derivations.
        """
        body, head = " ".join(rule.facts), " ".join(rule.actions)
        try:
            if is_told and self._graph.keeps_matches:
                head += f" {self._witness(rule)}"
            for table in (*rule.reads, *rule.writes, *(absence.table for absence in absences)):
                self._graph.declare(table)
            flags = [self._flag(rule, absence) for absence in absences]
            if flags:
                self._compile(rule, "propose", body, " ".join(f"(set {f} 1)" for f in flags))
                body *= not _flags_suffice(absences, head)
            checks = " ".join(map(_is_raised, flags))
            name = self._compile(rule, "derive", f"{body} {checks}", head)
            self._graph.run()
            self._rules[name] = rule
        except EngineError as error:
            raise fault(rule, error) from None

    def _witness(self, rule: Rule) -> str:
        """Return an action that keeps the rows which a match has read and made."""
        sorts = {cell: merge.sort for merge in rule.merges for cell in merge[1:]}
        for atom in (*rule.premises, *rule.conclusions):
            sorts.update(zip(atom.cells, atom.table.sorts, strict=True))
        table = Table(self._graph.fresh_name("witness"), "relation", [*sorts.values()], None, ())
        self._graph.declare(table)
        self._graph.witnesses.append(Witness(rule, table, [*sorts]))
        return table.insertion(sorts)

    def _flag(self, rule: Rule, absence: Absence) -> str:
        name = self._graph.fresh_name("absent")
        sorts = egglog_sorts(absence.keys.values())
        self._graph.queue(f"(function {name} ({sorts}) i64 :merge (min old new))")
        flag = f"({name} {' '.join(absence.keys)})"
        row = f"({absence.table.name} {' '.join(absence.cells)})"
        self._compile(rule, "refute", f"{_is_raised(flag)} {row}", f"(set {flag} 0)")
        return flag

    def _compile(self, rule: Rule, phase: str, body: str, head: str) -> str:
        graph = self._graph
        if phase not in self._rulesets:
            self._rulesets[phase] = graph.fresh_name(phase)
            graph.queue(f"(ruleset {self._rulesets[phase]})")
        name = graph.fresh_name("rule")
        graph.queue(f'(rule ({body}) ({head}) :ruleset {self._rulesets[phase]} :name "{name}")')
        self._payers[name] = rule
        return name

    def step(self, rounds: int = 1) -> bool:
        """Run so many rounds, and tell whether they changed anything."""
        if not self._rules:
            return False
        phases = (self._rulesets.get(phase) for phase in ("propose", "refute", "derive"))
        one_round = " ".join(f"(run {ruleset})" for ruleset in phases if ruleset)
        started = time.monotonic()
        try:
            with timing.phase("running rules"):
                (output,) = self._graph.run(f"(run-schedule (repeat {rounds} (seq {one_round})))")
        except EngineError as error:
            raise fault(self._culprit(error), error) from None
        report = output.report  # Each mention copies it, with a part for every round.
        self.last_matches = Counter()
        for name, count in report.num_matches_per_rule.items():
            if count and (rule := self._rules.get(name)):
                self.last_matches[rule] = count
                self.matches[rule] += count
        if clock := timing.current_timing():
            self._charge(clock, time.monotonic() - started, report.search_and_apply_time_per_rule)
        return bool(report.updated)

    def _charge(self, clock: timing.Timing, seconds: float, spent: Mapping[str, timedelta]) -> None:
        """egglog's times leave out merging, and in 13.2 have the wrong unit. So they are shares."""
        shares: dict[Rule, float] = dict.fromkeys(self._rules.values(), 1e-9)
        for name in spent.keys() & self._payers:
            shares[self._payers[name]] += spent[name].total_seconds()
        total = sum(shares.values())
        for rule, share in shares.items():
            clock.charge(rule, seconds * share / total, self.last_matches[rule])

    def _culprit(self, error: EngineError) -> Rule:
        """egglog quotes the action that failed. Users' rules come last, and are blamed first."""
        quote = re.search(r"(\(.*\)): call of", str(error))
        rules = [*self._rules.values()][::-1]
        return next((r for r in rules if quote and quote[1] in " ".join(r.actions)), rules[0])

    def run(self, is_recursive: bool) -> None:
        """Run in steps, so that Ctrl-C is heard."""
        rounds = 1
        while True:
            before = time.monotonic()
            if not self.step(rounds) or not is_recursive:
                return
            if time.monotonic() - before < _QUICK_STEP_SECONDS:
                rounds = min(2 * rounds, _LONGEST_STEP)
