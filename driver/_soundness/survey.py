"""Saturates all programs of a test file at once, and notes the rules behind each one's changes.

For many rules, that is much cheaper than to run the pass with and without each.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from eggcrate._api.session import Session
from eggcrate._soundness.contrast import Contrast, Outcome, Output, outputs_of
from eggcrate._soundness.generated_file import SEPARATOR
from eggcrate._soundness.harness import Harness
from eggcrate._soundness.seeds import Seeds
from eggcrate._soundness.trial import Violation
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate import driver
from eggcrate.backend.passes.saturate.changes import Change
from eggcrate.backend.passes.saturate.reasons.choices import LatestChoices
from eggcrate.backend.passes.saturate.scopes import Scope
from eggcrate.backend.passes.saturate.sweep import Sweep
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.source import Source

_ENOUGH, _MOST_TRIED = 3, 8


class Survey:
    def __init__(self, harness: Harness, seeds: Seeds, contrast: Contrast) -> None:
        self._harness, self._seeds, self._contrast = harness, seeds, contrast
        self._outputs: dict[str, Output] = {}
        # For the id of a rule's node, the programs with a change that rests on it.
        self._programs: defaultdict[int, dict[str, None]] = defaultdict(dict)

    def _saturate(self, facts: Facts) -> tuple[Source, list[Diagnostic]]:
        texts, latest = facts.program.source.text.split(SEPARATOR), LatestChoices()

        def watch(sweep: Sweep, scope: Scope, changes: Sequence[Change]) -> None:
            if choices := latest.of(sweep) if changes else None:
                roots = [chunk.operations[0] for chunk in sweep.facts.program.chunks]
                text = texts[roots.index([scope.operation, *scope.operation.ancestors()][-1])]
                for rule in (r for each in changes for r in choices.rules(each, in_full=True)):
                    self._programs[id(rule.node)][text] = None

        return driver.sweeps(facts, watch)

    def _read(self, programs: Sequence[str], session: Session) -> None:
        outputs = outputs_of(self._saturate, programs, session)
        self._outputs.update(zip(programs, outputs, strict=True))

    def of(self, rule: Rule) -> tuple[Sequence[str], Outcome]:
        """Run some of the programs that the rule has helped to change."""
        if new := [each for each in self._seeds.cases(rule) if each not in self._outputs]:
            self._harness.watched(partial(self._read, new))
        known = (each for each in self._programs[id(rule.node)] if each in self._outputs)
        programs, agreed, obstacle = sorted(known, key=len)[:_MOST_TRIED], 0, ""
        for index, program in enumerate(programs):
            found = self._contrast.compared(program, self._outputs[program])
            if found.verdict == "refuted":
                arguments = tuple(found.trial.arguments) if found.trial else ()
                return programs, Outcome(0, Violation(index, "saturate", found.reason, arguments))
            obstacle = found.reason if found.verdict == "unknown" else obstacle
            if (agreed := agreed + (found.verdict != "unknown")) == _ENOUGH:
                break
        return programs, Outcome(agreed, None, obstacle)
