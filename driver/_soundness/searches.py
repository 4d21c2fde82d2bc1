"""The searches that some rules call for. Each has its own programs and its own properties."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from random import Random
from typing import Any

from eggcrate._api.session import Session
from eggcrate._soundness.claims import broken_claims
from eggcrate._soundness.harness import Harness
from eggcrate._soundness.left_sides import is_rewrite
from eggcrate._soundness.planting import broken_rewrite, relations_read
from eggcrate._soundness.properties import PROPERTIES
from eggcrate._soundness.relevance import (
    aim_at,
    properties_affected,
    rules_behind,
    themes_for,
)
from eggcrate._soundness.trial import Tally, Trial, Violation
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.runtime.stratify import Library
from eggcrate.oracle.aimed import AimedGenerator
from eggcrate.oracle.generation import THEMES, Generator
from eggcrate.oracle.recipes import Recipe
from eggcrate.oracle.writer import Program

# Checking claims is cheap, and a wrong rule may need a rare chain of operations.
_PROGRAMS_FOR_CLAIMS = 3


@dataclass
class Search:
    harness: Harness
    generator: Generator
    properties: dict[str, Callable[[Trial], Iterator[Violation]]]
    themes: Sequence[str] = THEMES
    # The rewrite whose left side it plants.
    rewrite: Rule | None = None
    # How many programs it tries for each one of the budget.
    multiple: int = 1

    def recipe(self, seed: int, number: int) -> Recipe:
        return self.generator.recipe(Random(f"{seed} {number}"), self.themes)

    def first_violation(
        self, programs: Sequence[Program], tally: Tally
    ) -> tuple[Violation | None, list[int]]:
        """Also return the indices of the rules that fired."""
        library = self.harness.library

        def work(session: Session) -> Violation | None:
            trial = Trial(session, programs, self.harness.mode, tally)
            found = next((v for check in self.properties.values() for v in check(trial)), None)
            # No property may have asked for the tables of these.
            for rule in filter(library.user_rules.__contains__, library.rules):
                trial.file.facts.evaluation.apply(rule)
            return found

        return self.harness.watched(work)

    def violations(
        self,
        programs: Sequence[Program],
        name: str,
        library: Library | None = None,
        most: int | None = None,
    ) -> tuple[list[Violation], list[int]]:
        """Try one property, and count nothing."""

        def work(session: Session) -> list[Violation]:
            trial = Trial(session, programs, self.harness.mode, Tally())
            return list(islice(self.properties[name](trial), most))

        return self.harness.watched(work, library)


def searches_of(harness: Harness) -> list[Search]:
    if not harness.has_own_rules:
        return [Search(harness, harness.generator, PROPERTIES)]
    library, found = harness.library, []

    def aimed(rules: Sequence[Rule], **changes: Any) -> Generator:
        return AimedGenerator(harness.meanings, replace(aim_at(rules, harness.catalog), **changes))

    if claims := [claim.rule for claim in library.user.claims]:
        behind = rules_behind(library, (table for each in claims for table in each.reads))
        found.append(
            Search(
                harness,
                aimed([*claims, *behind]),
                {"claims": broken_claims},
                multiple=_PROGRAMS_FOR_CLAIMS,
            )
        )
    for rule in filter(is_rewrite, harness.rules):
        if (read := relations_read(rule)) and not harness.lacking(rule):
            generator = aimed([rule, *rules_behind(library, read)], spells_true=True, longest=6)
            check = partial(broken_rewrite, harness, rule)
            found.append(Search(harness, generator, {"saturate": check}, rewrite=rule))
    if affected := properties_affected(library, harness.mode.meanings):
        themes = themes_for(affected, harness.rules, harness.catalog)
        properties = {name: check for name, check in PROPERTIES.items() if name in affected}
        found.append(Search(harness, harness.generator, properties, themes))
    # With nothing to check, programs still tell which rules can fire.
    return found or [Search(harness, aimed(harness.rules), {})]
