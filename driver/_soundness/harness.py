"""The rules under test, with what it takes to try programs on them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import TypeVar

from eggcrate._api.session import Session, in_session
from eggcrate._config.options import Options
from eggcrate._config.semantics import load_meanings
from eggcrate._soundness.properties import PROPERTIES
from eggcrate._soundness.trial import Tally, Trial, Violation
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.symbols import plain_name
from eggcrate.backend.engine.runtime.stratify import Library
from eggcrate.frontend.formats.registry import Catalog
from eggcrate.oracle.generation import Generator
from eggcrate.oracle.machine import Mode
from eggcrate.oracle.recipes import Recipe
from eggcrate.oracle.writer import Program

# A rule that states one of these is best tried on tiles.
_TILE_COSTS = ("tile-cost", "assumed-vscale", "assumed-trips")
_Result = TypeVar("_Result")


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


class Harness:
    def __init__(self, options: Options) -> None:
        self._options = replace(options, split_input_file=True)
        meanings = load_meanings(options.semantics)
        self.mode = Mode(meanings={each.name: each for each in meanings})
        self.library, self.catalog = in_session(self._options, lambda s: (s.library, s.catalog))
        self.rules = _rules_of(self.library)
        aims = set(_operations_named(self.rules, self.catalog)) if self.library.user_rules else ()
        self.generator = Generator(meanings, aims)
        self.tally = Tally()
        # For the index of each rule, in how many batches it fired.
        self.fired: Counter[int] = Counter()

    def recipe(self, seed: int, number: int) -> Recipe:
        return self.generator.recipe(Random(f"{seed} {number}"))

    def counted(self, work: Callable[[Session], _Result]) -> _Result:
        result, fired = self._run(work, self.library)
        self.fired.update(fired)
        return result

    def first_violation(self, programs: Sequence[Program]) -> Violation | None:
        def work(session: Session) -> Violation | None:
            trial = Trial(session, programs, self.mode, self.tally)
            found = next((each for check in PROPERTIES.values() for each in check(trial)), None)
            # No property may have asked for the tables of these.
            for rule in filter(self.library.user_rules.__contains__, self.library.rules):
                trial.file.facts.evaluation.apply(rule)
            return found

        return self.counted(work)

    def violations(
        self, programs: Sequence[Program], name: str, library: Library | None = None
    ) -> tuple[list[Violation], list[int]]:
        """Try one property and count nothing. The indices are of the rules that fired."""
        return self._run(
            lambda session: list(PROPERTIES[name](Trial(session, programs, self.mode, Tally()))),
            library or self.library,
        )

    def _run(
        self, work: Callable[[Session], _Result], library: Library
    ) -> tuple[_Result, list[int]]:
        def watched(session: Session) -> tuple[_Result, list[int]]:
            session.library = library
            result = work(session)
            nodes = {id(rule.node) for rule in session.fired}
            return result, [n for n, rule in enumerate(self.rules) if id(rule.node) in nodes]

        return in_session(self._options, watched)
