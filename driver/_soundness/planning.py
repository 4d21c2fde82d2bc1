"""Checks --plan-memory with the arena checker, and budgets against the peaks of runs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from eggcrate._config.options import InputError
from eggcrate._soundness.generated_file import SEPARATOR, GeneratedFile
from eggcrate._soundness.passes import Findings, Pass, errors_in
from eggcrate._soundness.promises import PROMISES
from eggcrate._soundness.trial import Tally, Trial, Violation, run_entry
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.ir.core import Chunk
from eggcrate.oracle.arena_checker import ArenaChecker, PeakMeter, alignments_in
from eggcrate.oracle.generators.arenas import LIMITS, UNDER_LIMITS
from eggcrate.oracle.judgement import is_defined
from eggcrate.oracle.machine import Record
from eggcrate.oracle.writer import Program

_PASS, _CODE = "plan-memory", "memory-budget"
# Smaller programs are planned as they are, and so is a quarter of the others.
_LEAST_ALLOCATIONS = 5


def broken_plans(trial: Trial) -> Iterator[Violation]:
    """Spilling is costly, so only the programs that ask for it are planned under limits."""
    counts = [text.count(PROMISES[_PASS].words) for text in trial.programs]
    programs = {n: trial.programs[n] for n, count in enumerate(counts) if count}
    larger = (n for n in programs if counts[n] >= _LEAST_ALLOCATIONS)
    programs |= _with_frees(trial, [n for n in larger if counts[n] % 4])
    limited = copy(trial.session)
    limited.options = replace(limited.options, memory_limits=LIMITS)
    for session, has_limits in ((trial.session, False), (limited, True)):
        indices = [n for n, text in programs.items() if (UNDER_LIMITS in text) == has_limits]
        if not indices:
            continue
        own = Trial(session, [programs[n] for n in indices], trial.mode, Tally())
        planning = _Planning(own, _PASS, partial(session.transform, passes=[_PASS]))
        if not has_limits:  # Frees add no finding, which is a property of their own pass.
            planning.found_before = [trial.file.findings[n] for n in indices]
        found = [*planning.violations(range(len(indices)))]
        found += planning.false_errors() if has_limits else ()
        trial.tally.comparisons.update(own.tally.comparisons)
        for each in found:
            yield each._replace(program=indices[each.program], variant=own.programs[each.program])


def _with_frees(trial: Trial, chosen: Sequence[int]) -> dict[int, Program]:
    """What --insert-deallocs refuses is left out."""
    if not chosen:
        return {}
    file = GeneratedFile.of(trial.session, [trial.programs[n] for n in chosen])
    try:
        texts = trial.session.transform(file.source, ["insert-deallocs"])[0].text.split(SEPARATOR)
    except InputError as error:
        pairs = zip(chosen, errors_in(file, error), strict=True)
        return _with_frees(trial, [n for n, errors in pairs if not errors])
    return {n: trial.programs[n].edited(text) for n, text in zip(chosen, texts, strict=True)}


class _Planning(Pass):
    found_before: Findings | None = None

    @cached_property
    def _limits(self) -> dict[str, int]:
        return dict(sorted(self.trial.file.facts.rows("memory-limit"), reverse=True))

    def _excess(self, peaks: Counter[str]) -> str | None:
        over = (space for space, limit in self._limits.items() if peaks[space] > limit)
        return next((f"a run holds {peaks[s]} bytes in space {s}" for s in over), None)

    def findings(self, edited: GeneratedFile) -> tuple[Findings, Findings]:
        """Most of a check's time does not depend on the size, so one file holds both versions."""
        if self.found_before:
            return self.found_before, edited.findings
        programs = self.trial.programs
        found = GeneratedFile.of(self.trial.session, [*programs, *edited.texts]).findings
        self.found_before = found[: len(programs)]
        return self.found_before, found[len(programs) :]

    def false_errors(self) -> Iterator[Violation]:
        """A run that reaches the peak of an error does hold too much."""
        trial = self.trial
        for index, found in enumerate(self.found_before or trial.file.findings):
            errors = [d for d in found if (d.code, d.severity) == (_CODE, "error")]
            for arguments in trial.programs[index].inputs if errors else ():
                meter = PeakMeter()
                run = trial.run(index, arguments, meter.mode(trial.mode))
                reached = [d for d in errors if self._reaches(run, trial.file.chunks[index], d)]
                if reached and is_defined(run) and not run.ending:
                    trial.tally.comparisons[_PASS] += 1
                    if not self._excess(meter.peaks):
                        message = f"a run fits, despite the error: {reached[0].message}"
                        yield Violation(index, _PASS, message, arguments)

    def _reaches(self, run: Record, chunk: Chunk, error: Diagnostic) -> bool:
        """Its notes lead down the calls to the peak. Another call may get there with less."""
        places, source = {(n.line, n.column) for n in error.notes}, self.trial.file.source
        noted = {op for op in chunk.operations if source.place(op.start) in places}
        calls = [(op, callee) for op, _, callee in chunk.references if op.name == "func.call"]
        callees = {callee for op, callee in calls if op in noted}
        others = (op for op, callee in calls if callee in callees and op not in noted)
        return (
            bool(noted) and noted <= run.executed.keys() and not any(map(run.executed.get, others))
        )

    def judged(
        self,
        index: int,
        chunk: Chunk,
        told: Sequence[Diagnostic],
        arguments: Sequence[Any],
        before: Record,
    ) -> str | None:
        if not is_defined(before):
            return None
        trial = self.trial
        checker, meter = ArenaChecker(alignments_in(trial.file.chunks[index])), PeakMeter()
        # A program's own views may share bytes on purpose.
        mode = trial.mode if "memref.view" in trial.programs[index] else checker.mode(trial.mode)
        after = run_entry(chunk, arguments, meter.mode(mode) if self._limits else mode)
        is_promised = all(each.code != _CODE for each in told)
        return (
            next(checker.flaws(before, after), None)
            or PROMISES[_PASS].broken_by(before, after, is_cured=False)
            or (self._excess(meter.peaks) if is_promised else None)
        )
