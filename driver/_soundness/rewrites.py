"""Judges each rewrite alone, whether it pays or not: by proof, or on instances of its left side."""

import gc
import math
import time
from collections import Counter
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from itertools import chain
from random import Random
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary, proxy

from eggcrate._api.session import Session
from eggcrate._config.options import InputError
from eggcrate._soundness.contrast import Contrast, Outcome
from eggcrate._soundness.generated_file import GeneratedFile
from eggcrate._soundness.harness import Harness
from eggcrate._soundness.left_sides import (
    is_about_elements,
    is_other_rewrite,
    is_rewrite,
    is_step,
    patterns_of,
)
from eggcrate._soundness.passes import Pass
from eggcrate._soundness.proofs import shapes
from eggcrate._soundness.proofs.models import Suspicion
from eggcrate._soundness.proofs.prover import Prover
from eggcrate._soundness.seeds import Seeds, varied
from eggcrate._soundness.survey import Survey
from eggcrate._soundness.trial import Tally, Trial, Violation
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate import driver
from eggcrate.frontend.diagnostics import Diagnostic, counted, has_errors
from eggcrate.frontend.formats.registry import Catalog
from eggcrate.frontend.source import Source
from eggcrate.oracle.machine import Mode
from eggcrate.oracle.specimens import Specimens
from eggcrate.oracle.writer import Program

# The built-in rewrites are many.
_SPECIMENS, _BUILT_IN_SPECIMENS = 40, 10
# Further batches are tried while the rewrite has changed fewer specimens than this.
_MOST_BATCHES, _ENOUGH_CHANGES = 5, 5
_MOST_REPLAYS = 6
# Programs from tests come in batches of these sizes, of which the first gets varied constants.
_SEED_BATCHES = (slice(0, 6), slice(6, 30), slice(30, 150))
_REVERSE = "; the left side took the place of the right, which `refine` would not allow"
_Output = tuple[Source, list[Diagnostic]]
_Method = Callable[[Rule, Sequence[str]], Outcome]
Status = Literal["proved", "tested", "untried", "refuted"]


class _Shared(NamedTuple):
    specimens: Specimens
    seeds: Seeds
    contrast: Contrast
    survey: Survey


_SHARED: WeakKeyDictionary[Harness, _Shared] = WeakKeyDictionary()


class Judgement(NamedTuple):
    status: Status
    # Those for which it is proved. A rewrite that is only tested may have some too.
    types: tuple[str, ...] = ()
    # Why it is not proved, or what a proof assumes.
    reason: str = ""
    program: Program | None = None
    violation: Violation | None = None


def _shared(harness: Harness) -> _Shared:
    if harness not in _SHARED:
        seeds = Seeds(harness.catalog)
        # The built-in rewrites have these tests anyway, and are many.
        examples = seeds.operations if harness.has_own_rules else lambda name: ()
        made = Specimens(harness.generator, harness.catalog, examples)
        contrast = Contrast(proxy(harness))
        _SHARED[harness] = _Shared(made, seeds, contrast, Survey(proxy(harness), seeds, contrast))
    return _SHARED[harness]


def specimens(harness: Harness) -> Specimens:
    return _shared(harness).specimens


def rewrites_of(harness: Harness) -> list[Rule]:
    return [r for r in harness.rules if is_rewrite(r) or is_step(r, harness.has_own_rules)]


def _specimens_of(
    rule: Rule, specimens: Specimens, catalog: Catalog, seed: int, count: int
) -> list[Program]:
    """The shortest come first."""
    chance = Random(f"{seed} {rule.node}")
    patterns = patterns_of(rule.node, catalog)
    found = (program for each in patterns for program in specimens.of(each, chance, count))
    return sorted(found, key=lambda program: program.count("\n"))


def try_rewrite(
    session: Session, rule: Rule, programs: Sequence[Program], mode: Mode, tally: Tally
) -> Violation | None:
    """Apply just this rewrite, wherever it matches."""
    session.library = session.library.without(partial(is_other_rewrite, rule))
    return _first_violation(Trial(session, programs, mode, tally), driver.force)


def _first_violation(trial: Trial, saturate: Callable[[Facts], _Output]) -> Violation | None:
    def transform(source: Source) -> _Output:
        output, told = saturate(trial.session.facts(trial.session.read(source)[0]))
        if has_errors(told):
            raise InputError(told)
        return output, []

    checked = Pass(trial, "saturate", transform, is_idempotent=False)
    return next(checked.violations(range(len(trial.programs))), None)


def _replay(rule: Rule, suspicion: Suspicion, mode: Mode, session: Session) -> Violation | None:
    library, programs = session.library, suspicion.programs
    if suspicion.must_pay:
        others = {each for each in library.user_rules if is_other_rewrite(rule, each)}
        session.library = library.without(others.__contains__)
        return _first_violation(Trial(session, programs, mode, Tally()), driver.run)
    if suspicion.is_reverse:
        # Extraction makes only the operations that some rule makes, and here most rules are gone.
        maker = Rule(rule.node, writes=rule.reads)
        session.library = copy(library)
        session.library.user = replace(library.user, rules=[*library.user.rules, maker])
    return try_rewrite(session, rule, programs, mode, Tally())


def _forced_files(
    rule: Rule, programs: Sequence[Program], session: Session
) -> tuple[GeneratedFile, GeneratedFile]:
    session.library = session.library.without(partial(is_other_rewrite, rule))
    before = GeneratedFile.of(session, programs)
    output = driver.force(before.facts)[0]
    return before, GeneratedFile(session, Source(output.name, output.text))


class _Examination:
    """Specimens come first: they are quick, and also try shaped types and the engine itself."""

    def __init__(self, harness: Harness, rule: Rule, seed: int, deadline: float) -> None:
        self._harness, self._rule, self._seed, self._deadline = harness, rule, seed, deadline
        self._specimens: list[Program] = []
        self._batches = self._symbolic = 0
        self._is_users = rule in harness.library.user_rules
        # How many programs it has changed that ran alike, and why another could not be run.
        self._changes, self._obstacle = 0, ""

    def _force(self, programs: Sequence[Program]) -> Judgement | None:
        harness, rule, tally = self._harness, self._rule, Tally()
        found, fired = harness.watched(
            lambda s: try_rewrite(s, rule, programs, harness.mode, tally)
        )
        harness.fired.update(fired)
        harness.tally.add(tally)
        if any(harness.rules[index].node is rule.node for index in fired):
            self._changes += tally.comparisons["saturate"]
        return _refuted(programs, found) if found else None

    def _noted(self, programs: Sequence[str], outcome: Outcome) -> Judgement | None:
        self._changes += outcome.agreed
        self._obstacle = self._obstacle or outcome.obstacle
        return outcome.violation and _refuted([*map(Program, programs)], outcome.violation)

    def _contrast(self, method: _Method, texts: Sequence[str]) -> Judgement | None:
        programs = [self._harness.with_functions(Program(each)) for each in dict.fromkeys(texts)]
        return self._noted(programs, method(self._rule, programs))

    def _test_seeds(self) -> Judgement | None:
        """Force it on the functions of tests. If that changes none, let the other rules help."""
        rule, shared = self._rule, _shared(self._harness)
        chance = Random(f"{self._seed} {rule.node}")
        together = [partial(shared.contrast.together, e) for e in (driver.force, driver.run)]
        is_fusing = is_about_elements(rule)
        methods: list[_Method] = [shared.contrast.alone, *together]
        for method in methods[2 if is_fusing else 0 if is_rewrite(rule) else 1 :]:
            tiers = shared.seeds.tiers(rule, self._is_users)
            # Specimens get a search for arguments on which they are defined here.
            own = [[*map(str, self._specimens[:_SPECIMENS])]] * (self._is_users or is_fusing)
            for tier in chain(own, tiers):
                for batch in filter(None, map(tier.__getitem__, _SEED_BATCHES)):
                    if time.monotonic() > self._deadline:
                        return None
                    variants = [varied(each, chance) for each in batch[:3] * 2]
                    if refuted := self._contrast(method, batch + variants * self._is_users):
                        return refuted
                    if self._changes and not self._is_users:
                        return None
            if self._changes:
                break
        return None

    def _test(self) -> Judgement | None:
        harness, seed = self._harness, self._seed + self._batches
        count = _SPECIMENS if self._is_users or self._batches else _BUILT_IN_SPECIMENS
        made = _specimens_of(self._rule, specimens(harness), harness.catalog, seed, count)
        programs = [*map(harness.with_functions, made)]
        self._specimens += programs
        self._batches += 1
        return self._force(programs) if programs and not is_about_elements(self._rule) else None

    def _test_more(self) -> Judgement | None:
        while self._specimens and self._changes < _ENOUGH_CHANGES and self._batches < _MOST_BATCHES:
            if time.monotonic() > self._deadline or is_about_elements(self._rule):
                break
            if refuted := self._test():
                return refuted
        return None

    def _prove(self, prover: Prover) -> Judgement | None:
        harness, replays = self._harness, Counter[bool]()
        for suspicion in prover.suspicions():
            replays[suspicion.must_pay] += 1
            programs = [*map(harness.with_functions, suspicion.programs)]
            replay = partial(_replay, self._rule, suspicion._replace(programs=programs))
            modes = [harness.mode, *[replace(harness.mode, is_loose=True)] * suspicion.has_fastmath]
            for mode in modes if replays[suspicion.must_pay] <= _MOST_REPLAYS else ():
                if found := harness.counted(partial(replay, mode)):
                    message = found.message + _REVERSE * suspicion.is_reverse
                    return _refuted(programs, found._replace(message=message))
        return None

    def _prove_shapes(self) -> Judgement | None:
        files = self._harness.counted(partial(_forced_files, self._rule, self._specimens))
        for index, proof in shapes.proofs(*files, self._deadline):
            self._symbolic += proof.verdict in ("proved", "bounded")
            if proof.verdict == "refuted":
                program = Program(self._specimens[index])
                program.inputs = (tuple(proof.arguments),)
                if refuted := self._force([program]):
                    return refuted
        return None

    def judgement(self, surveys: bool) -> Judgement:
        rule, prover = self._rule, Prover(self._harness.library, self._rule, self._deadline)
        if refuted := (self._test() if is_rewrite(rule) else None) or self._prove(prover):
            return refuted
        if not prover.obstacle:
            return Judgement("proved", prover.types, prover.provisos)
        is_forced, surveys = self._changes, surveys and not prover.is_scalar
        if surveys and (refuted := self._noted(*_shared(self._harness).survey.of(rule))):
            return refuted
        if not (surveys and self._changes):
            if refuted := self._test_more():
                return refuted
            is_forced = self._changes
        if is_forced and not prover.is_scalar and (refuted := self._prove_shapes()):
            return refuted
        if (self._is_users or not self._changes) and (refuted := self._test_seeds()):
            return refuted
        if self._symbolic:
            checked = counted(self._symbolic, "specimen")
            return Judgement(
                "tested", (), f"it holds for all elements of {checked} of small shapes"
            )
        if self._changes or prover.types:
            return Judgement("tested", prover.types, prover.obstacle)
        cause = "it changes no specimen" if self._specimens else "it changes no test"
        cause = f"what it changes cannot be run ({self._obstacle})" if self._obstacle else cause
        return Judgement("untried", (), f"{cause}, and {prover.obstacle}")


def _refuted(programs: Sequence[Program], found: Violation) -> Judgement:
    return Judgement("refuted", program=programs[found.program], violation=found)


def judge(
    harness: Harness, rule: Rule, seed: int, seconds: float | None = None, surveys: bool = False
) -> Judgement:
    """`surveys` pays where all the built-in rewrites of a file are judged."""
    deadline = time.monotonic() + (math.inf if seconds is None else seconds)
    gc.collect(0)  # The command collects rarely, and the last proof's terms take many megabytes.
    return _Examination(harness, rule, seed, deadline).judgement(surveys)
