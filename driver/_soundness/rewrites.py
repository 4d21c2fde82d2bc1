"""Judges each rewrite alone, whether it pays or not: by proof, or on instances of its left side."""

import gc
import math
import time
from collections import Counter
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from random import Random
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from eggcrate._api.session import Session
from eggcrate._config.options import InputError
from eggcrate._soundness.generated_file import GeneratedFile
from eggcrate._soundness.harness import Harness
from eggcrate._soundness.left_sides import is_rewrite as is_rewrite
from eggcrate._soundness.left_sides import patterns_of as patterns_of
from eggcrate._soundness.passes import Pass
from eggcrate._soundness.proofs import shapes
from eggcrate._soundness.proofs.models import Suspicion
from eggcrate._soundness.proofs.prover import Prover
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

_SPECIMENS = 40
# Further batches are tried while the rewrite has changed fewer specimens than this.
_MOST_BATCHES, _ENOUGH_CHANGES = 5, 5
_MOST_REPLAYS = 6
_REVERSE = "; the left side took the place of the right, which `refine` would not allow"
_Output = tuple[Source, list[Diagnostic]]
Status = Literal["proved", "tested", "untried", "refuted"]
_SHARED: WeakKeyDictionary[Harness, Specimens] = WeakKeyDictionary()


class Judgement(NamedTuple):
    status: Status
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
    """Apply just this rewrite, wherever it matches."""
    session.library = session.library.without(partial(_is_other_rewrite, rule))
    return _first_violation(Trial(session, programs, mode, tally), driver.force)


def _is_other_rewrite(rule: Rule, other: Rule) -> bool:
    return is_rewrite(other) and other.node is not rule.node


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
        others = {each for each in library.user_rules if _is_other_rewrite(rule, each)}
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
    session.library = session.library.without(partial(_is_other_rewrite, rule))
    before = GeneratedFile.of(session, programs)
    output = driver.force(before.facts)[0]
    return before, GeneratedFile(session, Source(output.name, output.text))


class _Examination:
    """Specimens come first: they are quick, and also try shaped types and the engine itself."""

    def __init__(self, harness: Harness, rule: Rule, seed: int, deadline: float) -> None:
        self._harness, self._rule, self._seed, self._deadline = harness, rule, seed, deadline
        self._specimens: list[Program] = []
        self._batches = self._symbolic = 0
        self._before = harness.tally.comparisons["saturate"]

    @property
    def _changes(self) -> int:
        return self._harness.tally.comparisons["saturate"] - self._before

    def _force(self, programs: Sequence[Program]) -> Judgement | None:
        harness, rule = self._harness, self._rule
        found = harness.counted(
            lambda s: try_rewrite(s, rule, programs, harness.mode, harness.tally)
        )
        return _refuted(programs, found) if found else None

    def _test(self) -> Judgement | None:
        harness, seed = self._harness, self._seed + self._batches
        made = specimens_of(self._rule, specimens(harness), harness.catalog, seed)
        programs = [*map(harness.with_functions, made)]
        self._specimens += programs
        self._batches += 1
        return self._force(programs) if programs else None

    def _test_more(self) -> Judgement | None:
        while self._specimens and self._changes < _ENOUGH_CHANGES and self._batches < _MOST_BATCHES:
            if time.monotonic() > self._deadline:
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

    def judgement(self) -> Judgement:
        prover = Prover(self._harness.library, self._rule, self._deadline)
        if refuted := self._test() or self._prove(prover):
            return refuted
        if not prover.obstacle:
            return Judgement("proved", prover.types, prover.provisos)
        if refuted := self._test_more():
            return refuted
        if self._changes and not prover.is_scalar and (refuted := self._prove_shapes()):
            return refuted
        if self._symbolic:
            checked = counted(self._symbolic, "specimen")
            return Judgement(
                "tested", (), f"it holds for all elements of {checked} of small shapes"
            )
        if self._changes or prover.types:
            return Judgement("tested", prover.types, prover.obstacle)
        cause = "it changes no specimen" if self._specimens else "it has no specimen"
        return Judgement("untried", (), f"{cause}, and {prover.obstacle}")


def _refuted(programs: Sequence[Program], found: Violation) -> Judgement:
    return Judgement("refuted", program=programs[found.program], violation=found)


def judge(harness: Harness, rule: Rule, seed: int, seconds: float | None = None) -> Judgement:
    deadline = time.monotonic() + (math.inf if seconds is None else seconds)
    gc.collect(0)  # The command collects rarely, and the last proof's terms take many megabytes.
    return _Examination(harness, rule, seed, deadline).judgement()
