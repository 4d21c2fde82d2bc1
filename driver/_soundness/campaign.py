"""`eggcrate soundness`: searches for a counterexample, shrinks it and finds the rule to blame."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from random import Random
from typing import TypeVar

from eggcrate._meanings import load_meanings
from eggcrate._options import Options
from eggcrate._results import Counterexample, RuleUse, Soundness
from eggcrate._session import Session, in_session
from eggcrate._soundness.properties import PROPERTIES
from eggcrate._soundness.rewrites import is_rewrite, specimens_of, try_rewrite
from eggcrate._soundness.trial import Tally, Trial, Violation
from eggcrate.backend.engine.library import Library
from eggcrate.backend.engine.rule import Rule
from eggcrate.backend.engine.tables import plain_name
from eggcrate.frontend.catalog import Catalog
from eggcrate.oracle.generation import Generator
from eggcrate.oracle.machine import Mode
from eggcrate.oracle.recipes import Recipe, plainer, shorter
from eggcrate.oracle.specimens import Specimens
from eggcrate.oracle.writer import Program

# Programs that are analysed together. The first batches are small, to find a plain fault at once.
_FIRST_BATCH, _TIMED_BATCH, _BATCH = 40, 120, 1000
_PROGRAMS_PER_REWRITE = 15
_MOST_SHRINKS, _SHRINKS_AT_ONCE = 40, 150
_MOST_SMALLER = 400
# A rule that states one of these is best tried on tiles.
_TILE_COSTS = ("tile-cost", "assumed-vscale", "assumed-trips")
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Budget:
    programs: int
    seconds: float | None
    seed: int


def _rules_of(library: Library) -> list[Rule]:
    """Return one rule for each command under test: the user's, or else the built-in ones."""
    packs = [library.user] if library.user_rules else [library.built_in, library.rewrites]
    rules = (r for pack in packs for r in (*pack.rules, *(each.rule for each in pack.pricings)))
    return list({id(rule.node): rule for rule in rules}.values())


def _operations_named(rules: Sequence[Rule], catalog: Catalog) -> Iterator[str]:
    """Any string may be such a name, as in `(op-name o "x")` and `(pure "x")`."""
    for rule in rules:
        cells = (cell for atom in (*rule.premises, *rule.conclusions) for cell in atom.cells)
        names = [cell.strip('"') for cell in cells if cell.startswith('"')]
        names += (plain_name(table).partition("/")[0] for table in rule.reads)
        if any(plain_name(table) in _TILE_COSTS for table in rule.writes):
            names.append("arm_sme.outerproduct")
        for name in names:
            formats = catalog.formats_of(name.partition(".")[0]) if "." in name else {}
            yield from (member for member, each in formats.items() if name in (member, each.name))


class Campaign:
    def __init__(self, options: Options, budget: Budget, progress: Callable[[int], object]) -> None:
        self._options = replace(options, split_input_file=True)
        self._budget, self._progress = budget, progress
        meanings = load_meanings(options.semantics)
        self._mode = Mode(meanings={each.name: each for each in meanings})
        self._library, self._catalog = in_session(self._options, lambda s: (s.library, s.catalog))
        self._rules = _rules_of(self._library)
        aims = (
            set(_operations_named(self._rules, self._catalog)) if self._library.user_rules else ()
        )
        self._generator = Generator(meanings, aims)
        self._tally, self._tried = Tally(), 0
        # For each rule's command, in how many batches it fired.
        self._fired: Counter[int] = Counter()
        self._started = time.monotonic()

    def run(self, given: Sequence[Program] | None) -> Soundness:
        """Search, or just try the programs that are given."""
        found = (
            self._try_given(given) if given is not None else self._try_rewrites() or self._search()
        )
        uses = (self._use(rule) for rule in self._rules if rule.facts or rule.absences)
        comparisons = {name: self._tally.comparisons[name] for name in PROPERTIES}
        operations = dict(sorted(self._tally.operations.items()))
        return Soundness(
            self._budget.seed, self._tried, found, comparisons, operations, tuple(uses)
        )

    def _use(self, rule: Rule) -> RuleUse:
        source = rule.node.source
        return RuleUse(
            rule.name, source.name, source.place(rule.node.offset)[0], self._fired[id(rule.node)]
        )

    def _in_session(self, work: Callable[[Session], _Result], counts: bool = False) -> _Result:
        def counted(session: Session) -> _Result:
            session.library = self._library
            result = work(session)
            self._fired.update({id(rule.node) for rule in session.fired} if counts else ())
            return result

        return in_session(self._options, counted)

    def _has_time(self) -> bool:
        return (
            self._budget.seconds is None or time.monotonic() - self._started < self._budget.seconds
        )

    def _try_rewrites(self) -> Counterexample | None:
        rewrites = [rule for rule in self._rules if is_rewrite(rule)]
        if not self._library.user_rules:  # They are many, so they get a share of the budget.
            count = min(len(rewrites), self._budget.programs // _PROGRAMS_PER_REWRITE)
            rewrites = Random(self._budget.seed).sample(rewrites, count)
        specimens = Specimens(self._generator, self._catalog) if rewrites else None
        for rule in rewrites:
            assert specimens
            programs = specimens_of(rule, specimens, self._catalog, self._budget.seed)
            if programs and self._has_time() and (found := self._try_rewrite(rule, programs)):
                return self._counterexample(found, programs[found.program], rule)
        return None

    def _try_rewrite(self, rule: Rule, programs: Sequence[Program]) -> Violation | None:
        return self._in_session(
            lambda s: try_rewrite(s, rule, programs, self._mode, self._tally), counts=True
        )

    def _first_violation(self, programs: Sequence[Program]) -> Violation | None:
        def work(session: Session) -> Violation | None:
            trial = Trial(session, programs, self._mode, self._tally)
            found = next((each for check in PROPERTIES.values() for each in check(trial)), None)
            # No property may have asked for the tables of these.
            for rule in filter(self._library.user_rules.__contains__, self._library.rules):
                trial.file.facts.evaluation.apply(rule)
            return found

        found = self._in_session(work, counts=True)
        self._tried += len(programs)
        self._progress(len(programs))
        return found

    def _try_given(self, programs: Sequence[Program]) -> Counterexample | None:
        if found := self._first_violation(programs) if programs else None:
            program = programs[found.program]
            return self._counterexample(found, program, self._blame(program, found))
        return None

    def _search(self) -> Counterexample | None:
        size = _FIRST_BATCH
        while self._tried < self._budget.programs and self._has_time():
            numbers = range(self._tried, min(self._tried + size, self._budget.programs))
            recipes = [self._generator.recipe(Random(f"{self._budget.seed} {n}")) for n in numbers]
            if found := self._first_violation([self._generator.program(each) for each in recipes]):
                program, found = self._shrink(recipes[found.program], found)
                return self._counterexample(found, program, self._blame(program, found))
            size = min(3 * size, _TIMED_BATCH if self._budget.seconds else _BATCH)
        return None

    def _violations(
        self, programs: Sequence[Program], name: str, library: Library
    ) -> list[Violation]:
        def work(session: Session) -> list[Violation]:
            session.library = library
            return list(PROPERTIES[name](Trial(session, programs, self._mode, Tally())))

        return self._in_session(work)

    def _shrink(self, recipe: Recipe, found: Violation) -> tuple[Program, Violation]:
        """Try many smaller recipes at once, and go on with the smallest that still fails."""
        program = self._generator.program(recipe)
        for _ in range(_MOST_SHRINKS):
            recipes = chain(shorter(recipe), plainer(recipe))
            made = ((self._generator.program(each), each) for each in recipes)
            gains = (pair for pair in made if _size(pair[0]) < _size(program))
            smaller = dict(islice(gains, _MOST_SMALLER))
            programs = sorted(smaller, key=_size)[:_SHRINKS_AT_ONCE]
            failing = self._violations(programs, found.property, self._library) if programs else []
            if not failing:
                break
            found = min(failing, key=lambda violation: violation.program)
            program = programs[found.program]
            recipe = smaller[program]
        return program, found

    def _blame(self, program: Program, found: Violation) -> Rule | None:
        """Return a rule without which the program no longer fails, or else fails in another way."""
        name = found.property

        def fired(session: Session) -> set[Rule]:
            list(PROPERTIES[name](Trial(session, [program], self._mode, Tally())))
            return session.fired

        nodes = {id(rule.node) for rule in self._in_session(fired)}
        users = self._library.user_rules
        # Without any one step of a built-in analysis there is no fact, so that tells nothing.
        suspects = [r for r in self._rules if id(r.node) in nodes and (r in users or is_rewrite(r))]
        involved = []
        for suspect in suspects:
            library = self._library.without(partial(_is_twin, suspect))
            left = [each.message for each in self._violations([program], name, library)]
            if not left:
                return suspect
            involved += [suspect] * (found.message not in left)
        return next(iter(involved), None)

    def _counterexample(
        self, found: Violation, program: Program, rule: Rule | None
    ) -> Counterexample:
        arguments = found.arguments or program.inputs[0]
        return Counterexample(
            found.property,
            found.message,
            str(program),
            arguments,
            self._use(rule) if rule else None,
        )


def _is_twin(rule: Rule, other: Rule) -> bool:
    """One command may give several rules."""
    return rule.node is other.node


def _size(program: str) -> tuple[int, int]:
    return program.count("\n"), len(program)
