"""`eggcrate soundness`: spends a budget on the search for a counterexample."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from random import Random
from typing import NamedTuple

from eggcrate._api.results import ClaimUse, Counterexample, RewriteVerdict, RuleUse, Soundness
from eggcrate._config.options import Options
from eggcrate._soundness.harness import Harness
from eggcrate._soundness.planting import relations_read
from eggcrate._soundness.properties import PROPERTIES
from eggcrate._soundness.rewrites import judge, rewrites_of
from eggcrate._soundness.searches import Search, searches_of
from eggcrate._soundness.shrinking import blame, false_claim, shrink
from eggcrate._soundness.trial import Tally, Violation
from eggcrate._workers import in_order
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.sexpr import Node
from eggcrate.backend.engine.language.symbols import plain_name
from eggcrate.backend.engine.runtime.watchdog import OutOfTime, until
from eggcrate.oracle.writer import Program

# Programs that are analysed together. The first batch is small, to find a plain fault at once.
_FIRST_BATCH, _BATCH = 40, 400
# A batch that the time cuts short is lost, so under a limit they begin smaller and stay small.
_FIRST_TIMED_BATCH, _TIMED_BATCH = 3, 64
_PROGRAMS_PER_REWRITE = 15
# The shares of the time by which the rewrites, the search and the shrinking are over.
_REWRITES_END, _SEARCH_END, _SHRINKING_END = 0.6, 0.9, 0.95


@dataclass(frozen=True)
class Budget:
    programs: int
    seconds: float | None
    seed: int
    jobs: int = 1


class _Batch(NamedTuple):
    # The index of the search.
    search: int
    numbers: range


class _Outcome(NamedTuple):
    batch: _Batch
    violation: Violation | None
    tally: Tally
    fired: Sequence[int]


def _later_batches(total: int, largest: int) -> Iterator[range]:
    """They come in equal pairs for two cores, and do not depend on the cores that there are."""
    rest = max(total - _FIRST_BATCH, 0)
    count = 2 * -(-rest // (2 * largest))
    size = max(-(-rest // max(count, 1)), _FIRST_BATCH)
    return (range(start, min(start + size, total)) for start in range(_FIRST_BATCH, total, size))


def _timed_batches(total: int, seconds: float) -> Iterator[range]:
    """Much of a batch's time does not depend on its size, so a longer limit gets larger ones."""
    start = 0
    while start < total:
        size = min(max(start, int(seconds), _FIRST_TIMED_BATCH), _TIMED_BATCH)
        yield range(start, min(start + size, total))
        start += size


def _try_batch(
    rules: Options | Sequence[Search], seed: int, deadline: float | None, batch: _Batch
) -> _Outcome | None:
    """A worker gets the options, since the searches cannot be sent to it."""
    tally = Tally()
    with suppress(OutOfTime), until(deadline):
        search = (searches_of(Harness(rules)) if isinstance(rules, Options) else rules)[
            batch.search
        ]
        programs = [
            search.generator.program(search.recipe(seed, number)) for number in batch.numbers
        ]
        found, fired = search.first_violation(programs, tally)
        return _Outcome(batch, found, tally, fired)
    return None


def _place(node: Node) -> tuple[str, int]:
    return node.source.name, node.source.place(node.offset)[0]


class Campaign:
    def __init__(
        self,
        options: Options,
        budget: Budget,
        progress: Callable[[int], object],
        announce: Callable[[str], object] = lambda stage: None,
    ) -> None:
        """`progress` is told the size of each finished batch, and `announce` what comes next."""
        self._options, self._budget, self._started = options, budget, time.time()
        self._progress, self._announce = progress, announce
        announce("loading the rules")
        progress(0)
        self._harness, self._tried = Harness(options), 0
        self._searches = searches_of(self._harness)
        self._indices = {id(rule.node): n for n, rule in enumerate(self._harness.rules)}
        # For each rewrite, its verdict, the types that are proved, and the reason.
        self._verdicts: dict[Rule, tuple[str, tuple[str, ...], str]] = {}
        self._fired_alone: dict[Rule, int] = {}
        self._blamed_rule: Rule | None = None

    def run(self, given: Sequence[Program] | None) -> Soundness:
        """Search, or just try the programs that are given."""
        found = (
            self._try_given(given) if given is not None else self._try_rewrites() or self._search()
        )
        harness, tally = self._harness, self._harness.tally
        names = [*["claims"] * bool(harness.library.user.claims), *PROPERTIES]
        return Soundness(
            self._budget.seed,
            self._tried,
            found,
            {name: tally.comparisons[name] for name in names},
            dict(sorted(tally.operations.items())),
            tuple(self._use(rule) for rule in harness.rules if rule.facts or rule.absences),
            tuple(self._verdict(rule, found) for rule in self._verdicts),
            tuple(self._claims()),
            tuple(self._unclaimed()),
        )

    def _use(self, rule: Rule) -> RuleUse:
        """One command may give several rules."""
        index = self._indices.get(id(rule.node), -1)
        return RuleUse(rule.name, *_place(rule.node), self._harness.fired[index])

    def _verdict(self, rule: Rule, found: Counterexample | None) -> RewriteVerdict:
        verdict = RewriteVerdict(self._use(rule), *self._verdicts[rule])
        if found and self._blamed_rule and self._blamed_rule.node is rule.node:
            return RewriteVerdict(verdict.rule, "refuted", (), found.message)
        if found and verdict.verdict != "refuted" and relations_read(rule):
            return RewriteVerdict(verdict.rule, "untried", (), "its conditions may be false")
        is_planted = self._harness.tally.planted[rule.node.source.name, rule.node.offset]
        has_met_programs = verdict.rule.fired > self._fired_alone.get(rule, 0)
        if verdict.verdict == "untried" and (is_planted or has_met_programs):
            return replace(verdict, verdict="tested")
        return verdict

    def _claims(self) -> Iterator[ClaimUse]:
        """The instances of a component share its claims."""
        runs: Counter[tuple[str, str, int]] = Counter()
        for number, claim in enumerate(self._harness.library.user.claims):
            runs[plain_name(claim.table), *_place(claim.node)] += self._harness.tally.claims[number]
        return (ClaimUse(*claim, count) for claim, count in runs.items())

    def _unclaimed(self) -> Iterable[str]:
        user = self._harness.library.user
        claimed = {claim.table for claim in user.claims}
        tables = (each for namespace in user.namespaces for each in namespace.tables.values())
        return {plain_name(t): None for t in tables if t.kind != "constructor" and t not in claimed}

    def _deadline(self, share: float) -> float | None:
        seconds = self._budget.seconds
        return None if seconds is None else self._started + share * seconds

    def _seconds_left(self, share: float) -> float | None:
        deadline = self._deadline(share)
        return deadline and deadline - time.time()

    def _has_time(self, share: float) -> bool:
        return (left := self._seconds_left(share)) is None or left > 0

    def _try_rewrites(self) -> Counterexample | None:
        harness = self._harness
        rewrites = rewrites_of(harness)
        if not harness.has_own_rules:  # They are many, so they get a share of the budget.
            count = min(len(rewrites), self._budget.programs // _PROGRAMS_PER_REWRITE)
            rewrites = Random(self._budget.seed).sample(rewrites, count)
        found = [self._try_rewrite(rule, len(rewrites) - n) for n, rule in enumerate(rewrites)]
        self._fired_alone = {rule: self._use(rule).fired for rule in rewrites}
        first = next(filter(None, found), None)
        if first and relations_read(first[2]):
            with suppress(OutOfTime), until(self._deadline(1)):
                if wrong := false_claim(harness, first[0]):
                    return self._counterexample(first[0], *wrong)
        return first and self._counterexample(*first)

    def _try_rewrite(self, rule: Rule, waiting: int) -> tuple[Program, Violation, Rule] | None:
        harness = self._harness
        share = _REWRITES_END if harness.has_own_rules else _REWRITES_END / 2
        if lacking := harness.lacking(rule):
            self._verdicts[rule] = "untried", (), f"give {lacking[0]} a meaning with --semantics"
            return None
        if harness.has_own_rules:
            self._verdicts[rule] = "untried", (), "the time ran out"
        if not self._has_time(share):
            return None
        self._announce(f"the rewrite '{rule.name}'")
        # A hard proof may take more than an even share, but not all.
        seconds = (left := self._seconds_left(share)) and left / min(waiting, 3)
        with suppress(OutOfTime), until(self._deadline(share)):
            verdict = judge(harness, rule, self._budget.seed, seconds)
            self._verdicts[rule] = verdict.status, tuple(verdict.types), verdict.reason
            if verdict.program and verdict.violation:
                self._verdicts[rule] = "refuted", (), verdict.violation.message
                return verdict.program, verdict.violation, rule
        return None

    def _try_given(self, programs: Sequence[Program]) -> Counterexample | None:
        harness = self._harness
        for search in self._searches if programs else ():
            with suppress(OutOfTime), until(self._deadline(_SEARCH_END)):
                found, fired = search.first_violation(programs, harness.tally)
                harness.fired.update(fired)
                self._count(len(programs) - self._tried)
                if found:
                    return self._blamed(search, programs[found.program], found)
        return None

    def _count(self, tried: int) -> None:
        self._tried += tried
        self._progress(tried)

    def _search(self) -> Counterexample | None:
        """The searches take turns."""
        total = self._budget.programs
        if self._budget.seconds:
            later = _timed_batches(total, self._budget.seconds)
            first = next(later, range(0))
        else:
            first, later = range(min(total, _FIRST_BATCH)), _later_batches(total, _BATCH)
        found = self._try_batches([first] if first else [], 1)
        return found or self._try_batches(later, self._budget.jobs)

    def _try_batches(self, numbers: Iterable[range], jobs: int) -> Counterexample | None:
        harness, seed = self._harness, self._budget.seed
        batches = (
            _Batch(n, range(each.start * search.multiple, each.stop * search.multiple))
            for each in numbers
            for n, search in enumerate(self._searches)
        )
        in_time = takewhile(lambda _: self._has_time(_SEARCH_END), batches)
        rules = self._searches if jobs == 1 else self._options
        work = partial(_try_batch, rules, seed, self._deadline(_SEARCH_END))
        self._announce("searching")
        with closing(in_order(work, in_time, jobs)) as outcomes:
            for batch, found, tally, fired in filter(None, outcomes):
                harness.tally.add(tally)
                harness.fired.update(fired)
                self._count(len(batch.numbers))
                if found:
                    outcomes.close()
                    self._announce("shrinking a counterexample")
                    search = self._searches[batch.search]
                    recipe = search.recipe(seed, batch.numbers[found.program])
                    with until(self._deadline(_SHRINKING_END)):
                        program, found = shrink(search, recipe, found)
                    return self._blamed(search, program, found)
        return None

    def _blamed(self, search: Search, program: Program, found: Violation) -> Counterexample:
        rule = None
        with suppress(OutOfTime), until(self._deadline(1)):
            found, rule = blame(search, program, found)
        if search.rewrite and found.variant:
            self._verdicts[search.rewrite] = "refuted", (), "it fails where its conditions hold"
        return self._counterexample(found.variant or program, found, rule)

    def _counterexample(
        self, program: Program, found: Violation, rule: Rule | None
    ) -> Counterexample:
        use = self._use(rule) if rule else None
        self._blamed_rule = rule
        program = self._harness.with_functions(program)
        arguments = found.arguments or next(iter(program.inputs), ())
        return Counterexample(found.property, found.message, str(program), arguments, use)
