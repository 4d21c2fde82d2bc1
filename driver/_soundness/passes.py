"""Checks what a pass makes of programs against what they did before."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from eggcrate._config.options import InputError
from eggcrate._soundness.generated_file import SEPARATOR, GeneratedFile
from eggcrate._soundness.promises import PROMISES
from eggcrate._soundness.trial import Trial, Violation, run_entry
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.ir.core import Chunk
from eggcrate.frontend.source import Source
from eggcrate.oracle.judgement import is_defined
from eggcrate.oracle.machine import Record

# A pass may refuse a generated program, but not with one of these.
_BROKEN = ("invalid-rule", "invalid-ir", "syntax")
# For each program, what `check` finds.
Findings = Sequence[Sequence[Diagnostic]]


def broken_promises(name: str, trial: Trial) -> Iterator[Violation]:
    promise = PROMISES[name]
    chosen = [
        index
        for index, text in enumerate(trial.programs)
        if any(word in text for word in promise.words.split())
        and not (promise.retypes and trial.has_own_operation(index))
    ]
    return Pass(trial, name, lambda text: trial.session.transform(text, [name])).violations(chosen)


@dataclass
class Pass:
    trial: Trial
    name: str
    # It edits the programs of a file, and returns its diagnostics too.
    transform: Callable[[Source], tuple[Source, list[Diagnostic]]]
    is_idempotent: bool = True

    def violations(self, chosen: Sequence[int]) -> Iterator[Violation]:
        if not chosen:
            return
        session = self.trial.session
        file = GeneratedFile.of(session, [self.trial.programs[index] for index in chosen])
        try:
            output, told = self.transform(file.source)
        except InputError as error:
            refusals = dict(zip(chosen, errors_in(file, error), strict=True))
            for index, found in refusals.items():
                yield from (self._violation(index, d.message) for d in found if d.code in _BROKEN)
            yield from self.violations([index for index in chosen if not refusals[index]])
            return
        try:
            edited = GeneratedFile(session, Source(output.name, output.text))
        except InputError as error:
            for each in error.diagnostics:
                index = chosen[output.text.count(SEPARATOR, 0, output.offset(each.line, 1))]
                yield self._violation(index, f"--{self.name} writes bad text: {each.message}")
            return
        remarks = file.by_chunk(told)
        if self.is_idempotent:
            yield from self._second_run(chosen, edited, remarks)
        promise = PROMISES[self.name]
        before, after = self.findings(edited) if promise.cures else ((), ())
        for number, (index, text) in enumerate(zip(chosen, edited.texts, strict=True)):
            if text != self.trial.programs[index]:
                self.trial.tally.comparisons[self.name] += any(
                    map(is_defined, self.trial.runs[index])
                )
                yield from self._other_results(index, edited.chunks[number], remarks[number])
            if after and (new := promise.unkept_in(before[index], after[number], remarks[number])):
                yield self._violation(index, f"after --{self.name}, {new}")

    def findings(self, edited: GeneratedFile) -> tuple[Findings, Findings]:
        return self.trial.file.findings, edited.findings

    def judged(
        self,
        index: int,
        chunk: Chunk,
        told: Sequence[Diagnostic],
        arguments: Sequence[Any],
        before: Record,
    ) -> str | None:
        """Run what the pass has made of a program, and say what is wrong with that run."""
        trial, promise = self.trial, PROMISES[self.name]
        is_cured = trial.file.owes_frees(index) and all(d.code != promise.cures for d in told)
        return promise.broken_by(before, run_entry(chunk, arguments, trial.mode), is_cured)

    def _violation(self, index: int, message: str) -> Violation:
        return Violation(index, self.name, message)

    def _second_run(
        self, chosen: Sequence[int], edited: GeneratedFile, remarks: Sequence[Sequence[Diagnostic]]
    ) -> Iterator[Violation]:
        try:
            again = self.transform(edited.source)[0].text.split(SEPARATOR)
        except InputError as error:
            for index, found in zip(chosen, errors_in(edited, error), strict=True):
                if found:
                    message = f"--{self.name} refuses its own output: {found[0].message}"
                    yield self._violation(index, message)
            return
        for index, first, second, told in zip(chosen, edited.texts, again, remarks, strict=True):
            if first != second and not any(each.code == "saturation-limit" for each in told):
                yield self._violation(index, f"a second --{self.name} changes the program again")

    def _other_results(
        self, index: int, chunk: Chunk, told: Sequence[Diagnostic]
    ) -> Iterator[Violation]:
        """A run that differs tells more than a proof that fails, so runs come first."""
        trial, promise, lead = self.trial, PROMISES[self.name], f"after --{self.name}"
        for arguments, before in zip(trial.programs[index].inputs, trial.runs[index], strict=True):
            if problem := self.judged(index, chunk, told, arguments, before):
                yield Violation(index, self.name, f"{lead}, {problem}", arguments)
                return
        # A proof knows nothing of what the user's operations do.
        proof = None if trial.has_own_operation(index) else promise.proof
        if proof and (problem := proof(trial.file.chunks[index], chunk)):
            yield self._violation(index, f"{lead}, {problem}")


def errors_in(file: GeneratedFile, error: InputError) -> list[list[Diagnostic]]:
    """An error in any other file is the user's to mend, and no counterexample."""
    if any(each.file != file.source.name for each in error.diagnostics):
        raise error
    return file.by_chunk([each for each in error.diagnostics if each.severity == "error"])
