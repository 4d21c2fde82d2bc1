"""`eggcrate soundness`: spends a budget on the search for a counterexample."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from random import Random
from typing import NamedTuple

from eggcrate._api.results import Counterexample, RuleUse, Soundness
from eggcrate._config.options import Options
from eggcrate._soundness.harness import Harness
from eggcrate._soundness.properties import PROPERTIES
from eggcrate._soundness.rewrites import is_rewrite, specimens_of, try_rewrite
from eggcrate._soundness.shrinking import blame, shrink
from eggcrate._soundness.trial import Tally, Violation
from eggcrate._workers import in_order
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.oracle.specimens import Specimens
from eggcrate.oracle.writer import Program

# Programs that are analysed together. The first batch is small, to find a plain fault at once.
_FIRST_BATCH, _TIMED_BATCH, _BATCH = 40, 120, 400
_PROGRAMS_PER_REWRITE = 15


@dataclass(frozen=True)
class Budget:
    programs: int
    seconds: float | None
    seed: int
    jobs: int = 1


class _Outcome(NamedTuple):
    numbers: range
    violation: Violation | None
    tally: Tally
    fired: Counter[int]


def _later_batches(total: int, largest: int) -> Iterator[range]:
    """They come in equal pairs for two cores, and do not depend on the cores that there are."""
    rest = max(total - _FIRST_BATCH, 0)
    count = 2 * -(-rest // (2 * largest))
    size = max(-(-rest // max(count, 1)), _FIRST_BATCH)
    return (range(start, min(start + size, total)) for start in range(_FIRST_BATCH, total, size))


def _try_batch(options: Options, seed: int, numbers: range) -> _Outcome:
    harness = Harness(options)
    found = harness.first_violation(
        [harness.generator.program(harness.recipe(seed, n)) for n in numbers]
    )
    return _Outcome(numbers, found, harness.tally, harness.fired)


class Campaign:
    def __init__(self, options: Options, budget: Budget, progress: Callable[[int], object]) -> None:
        self._options, self._budget, self._progress = options, budget, progress
        self._harness, self._tried = Harness(options), 0
        self._started = time.monotonic()

    def run(self, given: Sequence[Program] | None) -> Soundness:
        """Search, or just try the programs that are given."""
        found = (
            self._try_given(given) if given is not None else self._try_rewrites() or self._search()
        )
        rules, tally = self._harness.rules, self._harness.tally
        uses = (self._use(n) for n, rule in enumerate(rules) if rule.facts or rule.absences)
        comparisons = {name: tally.comparisons[name] for name in PROPERTIES}
        operations = dict(sorted(tally.operations.items()))
        return Soundness(
            self._budget.seed, self._tried, found, comparisons, operations, tuple(uses)
        )

    def _use(self, index: int) -> RuleUse:
        rule = self._harness.rules[index]
        line = rule.node.source.place(rule.node.offset)[0]
        return RuleUse(rule.name, rule.node.source.name, line, self._harness.fired[index])

    def _has_time(self) -> bool:
        seconds = self._budget.seconds
        return seconds is None or time.monotonic() - self._started < seconds

    def _count(self, tried: int) -> None:
        self._tried += tried
        self._progress(tried)

    def _try_rewrites(self) -> Counterexample | None:
        harness = self._harness
        rewrites = [rule for rule in harness.rules if is_rewrite(rule)]
        if not harness.library.user_rules:  # They are many, so they get a share of the budget.
            count = min(len(rewrites), self._budget.programs // _PROGRAMS_PER_REWRITE)
            rewrites = Random(self._budget.seed).sample(rewrites, count)
        specimens = Specimens(harness.generator, harness.catalog) if rewrites else None
        for rule in rewrites:
            assert specimens
            programs = specimens_of(rule, specimens, harness.catalog, self._budget.seed)
            if programs and self._has_time() and (found := self._try_rewrite(rule, programs)):
                return self._counterexample(found, programs[found.program], rule)
        return None

    def _try_rewrite(self, rule: Rule, programs: Sequence[Program]) -> Violation | None:
        harness = self._harness
        return harness.counted(
            lambda s: try_rewrite(s, rule, programs, harness.mode, harness.tally)
        )

    def _try_given(self, programs: Sequence[Program]) -> Counterexample | None:
        if not programs:
            return None
        found = self._harness.first_violation(programs)
        self._count(len(programs))
        return self._blamed(programs[found.program], found) if found else None

    def _search(self) -> Counterexample | None:
        total = self._budget.programs
        first = [range(min(total, _FIRST_BATCH))] if total > 0 else []
        later = _later_batches(total, _TIMED_BATCH if self._budget.seconds else _BATCH)
        return self._try_batches(first, 1) or self._try_batches(later, self._budget.jobs)

    def _try_batches(self, batches: Iterable[range], jobs: int) -> Counterexample | None:
        harness, seed = self._harness, self._budget.seed
        in_time = takewhile(lambda _: self._has_time(), batches)
        with closing(in_order(partial(_try_batch, self._options, seed), in_time, jobs)) as outcomes:
            for numbers, found, tally, fired in outcomes:
                harness.tally.operations.update(tally.operations)
                harness.tally.comparisons.update(tally.comparisons)
                harness.fired.update(fired)
                self._count(len(numbers))
                if found:
                    outcomes.close()
                    recipe = harness.recipe(seed, numbers[found.program])
                    return self._blamed(*shrink(harness, recipe, found))
        return None

    def _blamed(self, program: Program, found: Violation) -> Counterexample:
        return self._counterexample(found, program, blame(self._harness, program, found))

    def _counterexample(
        self, found: Violation, program: Program, rule: Rule | None
    ) -> Counterexample:
        arguments = found.arguments or program.inputs[0]
        use = self._use(self._harness.rules.index(rule)) if rule else None
        return Counterexample(found.property, found.message, str(program), arguments, use)
