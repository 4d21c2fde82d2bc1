"""Judges each rewrite alone, whether it pays or not: by proof, or on instances of its left side."""

import time
from collections.abc import Sequence
from random import Random
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from eggcrate._api.session import Session
from eggcrate._config.options import InputError
from eggcrate._soundness.harness import Harness
from eggcrate._soundness.left_sides import is_rewrite as is_rewrite
from eggcrate._soundness.left_sides import patterns_of as patterns_of
from eggcrate._soundness.passes import Pass
from eggcrate._soundness.trial import Tally, Trial, Violation
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.passes.saturate import driver
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.formats.registry import Catalog
from eggcrate.frontend.source import Source
from eggcrate.oracle.machine import Mode
from eggcrate.oracle.specimens import Specimens
from eggcrate.oracle.writer import Program

_SPECIMENS = 40
# Further batches are tried while the rewrite has changed fewer specimens than this.
_MOST_BATCHES, _ENOUGH_CHANGES = 5, 5
_SHARED: WeakKeyDictionary[Harness, Specimens] = WeakKeyDictionary()


class Judgement(NamedTuple):
    status: Literal["proved", "tested", "untried", "refuted"]
    # Those for which it is proved. A rewrite that is only tested may have some too.
    types: tuple[str, ...] = ()
    # Why it is not proved, or what a proof assumes.
    reason: str = ""
    program: Program | None = None
    violation: Violation | None = None


def specimens(harness: Harness) -> Specimens:
    if harness not in _SHARED:
        _SHARED[harness] = Specimens(harness.generator, harness.catalog)
    return _SHARED[harness]


def specimens_of(rule: Rule, specimens: Specimens, catalog: Catalog, seed: int) -> list[Program]:
    """The shortest come first."""
    chance = Random(f"{seed} {rule.node}")
    patterns = patterns_of(rule.node, catalog)
    found = (program for each in patterns for program in specimens.of(each, chance, _SPECIMENS))
    return sorted(found, key=lambda program: program.count("\n"))


def try_rewrite(
    session: Session, rule: Rule, programs: Sequence[Program], mode: Mode, tally: Tally
) -> Violation | None:
    session.library = session.library.without(
        lambda each: is_rewrite(each) and each.node is not rule.node
    )

    def force(source: Source) -> tuple[Source, list[Diagnostic]]:
        output, errors = driver.force(session.facts(session.read(source)[0]))
        if errors:
            raise InputError(errors)
        return output, []

    forced = Pass(Trial(session, programs, mode, tally), "saturate", force, is_idempotent=False)
    return next(forced.violations(range(len(programs))), None)


def judge(harness: Harness, rule: Rule, seed: int, seconds: float | None = None) -> Judgement:
    deadline = time.monotonic() + (float("inf") if seconds is None else seconds)
    tally, before = harness.tally, harness.tally.comparisons["saturate"]
    for batch in range(_MOST_BATCHES):
        programs = specimens_of(rule, specimens(harness), harness.catalog, seed + batch)
        if not programs:
            break
        found = harness.counted(lambda s: try_rewrite(s, rule, programs, harness.mode, tally))  # noqa: B023
        if found:
            return Judgement("refuted", program=programs[found.program], violation=found)
        if tally.comparisons["saturate"] - before >= _ENOUGH_CHANGES or time.monotonic() > deadline:
            break
    return Judgement("tested" if tally.comparisons["saturate"] > before else "untried")
