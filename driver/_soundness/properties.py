"""Holds what the rules say, and what the passes do, against runs of the same programs."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from eggcrate._options import InputError
from eggcrate._running import as_diagnostic, run_chunk
from eggcrate._session import Session
from eggcrate._soundness.devices import disagreements
from eggcrate._soundness.generated_file import SEPARATOR, GeneratedFile
from eggcrate._soundness.lifetimes import false_errors, missed_faults
from eggcrate._soundness.promises import PROMISES, Promise
from eggcrate.backend.facts import Facts
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.ir import Chunk, Operation, Value
from eggcrate.frontend.names import short_name
from eggcrate.frontend.source import Source
from eggcrate.oracle.machine import Mode, Record
from eggcrate.oracle.placements import is_placeable
from eggcrate.oracle.values import Buffer, Home, Queue, Site, Tensor
from eggcrate.oracle.variants import rewritten
from eggcrate.oracle.writer import ENTRY, Program

_COMPARED = ("space", "queue", "device", "interferes")
_JUDGED_CODES = ("queue-destroyed", "device-mismatch")
_CHECKS = ("spaces", "queues", "findings", "conflicts", "invariance", "lifetimes", "order")
PROPERTIES = (*_CHECKS, *PROMISES)

# It edits the programs of a file, and returns its diagnostics too.
Transform = Callable[[Source], tuple[Source, list[Diagnostic]]]


class Violation(NamedTuple):
    # The index of the program.
    program: int
    property: str
    message: str
    arguments: tuple[Any, ...] = ()


@dataclass
class Tally:
    """How often each operation ran, and for each property how many things were compared."""

    operations: Counter[str] = field(default_factory=Counter)
    comparisons: Counter[str] = field(default_factory=Counter)


class Trial:
    def __init__(
        self, session: Session, programs: Sequence[Program], mode: Mode, tally: Tally
    ) -> None:
        self._session, self._programs, self._tally = session, programs, tally
        self._mode = replace(mode, traps=False, most_steps=200_000)
        self._file = GeneratedFile.of(session, programs)

    @property
    def facts(self) -> Facts:
        return self._file.facts

    def violations(self, properties: Collection[str] = PROPERTIES) -> Iterator[Violation]:
        checks = {
            "spaces": self._spaces,
            "queues": self._queues,
            "findings": self._findings,
            "conflicts": self._conflicts,
            "invariance": self._invariance,
            "lifetimes": self._lifetimes,
            "order": self._order,
        }
        for name in properties:
            yield from checks[name]() if name in checks else self._pass(name)

    @cached_property
    def _runs(self) -> list[list[Record]]:
        has_work = any("gpu." in each for each in self._programs)
        unqueued = self._file.relation("undecided") if has_work else ()
        mode, runs = replace(self._mode, is_loose=True, unqueued=unqueued), []
        for chunk, program in zip(self._file.chunks, self._programs, strict=True):
            runs.append([run_chunk(chunk, ENTRY, each, mode) for each in program.inputs])
            for run in runs[-1]:
                self._tally.operations.update(operation.name for operation in run.executed)
                if run.ending and run.ending.code == "invalid-semantics":
                    raise InputError([as_diagnostic(self._file.program, run.ending)])
        return runs

    def _each_run(self) -> Iterator[tuple[int, tuple[Any, ...], Record]]:
        for index, (program, runs) in enumerate(zip(self._programs, self._runs, strict=True)):
            yield from ((index, *pair) for pair in zip(program.inputs, runs, strict=True))

    def _has_conflict(self, index: int) -> bool:
        return any(each.code == "space-conflict" for each in self._file.findings[index])

    def _spaces(self) -> Iterator[Violation]:
        """A value lives where it is said to, and so do all that share its storage in some run."""
        spaces = self._file.relation("space")
        for index, arguments, run in self._each_run():
            first: dict[Home, tuple[Value, str]] = {}
            for value, space, held in _with_facts(spaces, run):
                self._tally.comparisons["spaces"] += 1
                real = {held.space} if isinstance(held, Buffer) else held.home.stated
                said = f"{short_name(value)} is inferred to be in space {space}"
                if isinstance(held, Tensor) and not self._has_conflict(index):
                    real = real | held.home.shown
                    other, its = first.setdefault(held.home, (value, space))
                    if its != space:
                        message = f"{said}, but it is {short_name(other)}, inferred to be in {its}"
                        yield Violation(index, "spaces", message, arguments)
                if real - {space}:
                    message = f"{said}, but it lives in {min(real - {space})}"
                    yield Violation(index, "spaces", message, arguments)

    def _queues(self) -> Iterator[Violation]:
        names = ("queue", "op-queue", "device", "op-device")
        for name, facts in ((name, self._file.relation(name)) for name in names):
            for index, arguments, run in self._each_run() if facts else ():
                seen: Mapping[Any, Sequence[Any]] = run.work if name[:3] == "op-" else run.held
                for part, said, site in _sites(facts, seen):
                    self._tally.comparisons["queues"] += 1
                    subject = part.name if isinstance(part, Operation) else short_name(part)
                    if isinstance(said, Value) and site.queue not in (
                        None,
                        *run.held.get(said, ()),
                    ):
                        message = (
                            f"{subject} is inferred to be on {said.name}, but is on another queue"
                        )
                        yield Violation(index, "queues", message, arguments)
                    if isinstance(said, str) and said != site.device:
                        message = f"{subject} is inferred to be on {said}, but is on {site.device}"
                        yield Violation(index, "queues", message, arguments)

    def _findings(self) -> Iterator[Violation]:
        """An error goes wrong whenever its operation runs."""
        for index, arguments, run in self._each_run():
            errors = [d for d in self._file.findings[index] if d.severity == "error"]
            for error in (each for each in errors if each.code in _JUDGED_CODES):
                for (operation, code), verdicts in run.verdicts.items():
                    if (
                        code == error.code
                        and self._file.source.place(operation.start)[0] == error.line
                    ):
                        self._tally.comparisons["findings"] += 1
                        if False in verdicts:
                            message = (
                                f"{operation.name} runs well, despite the error: {error.message}"
                            )
                            yield Violation(index, "findings", message, arguments)

    def _lifetimes(self) -> Iterator[Violation]:
        source, findings = self._file.source, self._file.findings
        for index, arguments, run in self._each_run():
            verdicts = [*false_errors(source, findings[index], run)]
            if self._file.is_fully_known(index):
                verdicts += missed_faults(source, findings[index], run)
            yield from self._judged("lifetimes", index, arguments, verdicts)

    def _order(self) -> Iterator[Violation]:
        file = self._file
        for index, arguments, run in self._each_run():
            verdicts = disagreements(file.source, file.chunks[index], file.findings[index], run)
            if file.is_fully_known(index):
                yield from self._judged("order", index, arguments, list(verdicts))

    def _judged(
        self, name: str, index: int, arguments: tuple[Any, ...], verdicts: Sequence[str | None]
    ) -> Iterator[Violation]:
        self._tally.comparisons[name] += len(verdicts)
        return (Violation(index, name, each, arguments) for each in verdicts if each)

    def _conflicts(self) -> Iterator[Violation]:
        policy = {value: min(spaces) for value, spaces in self._file.relation("pinned").items()}
        for index, chunk in enumerate(self._file.chunks):
            if "tensor" not in self._programs[index]:
                continue
            own = {value: policy[value] for value in chunk.values if value in policy}
            fits = is_placeable(chunk, self._runs[index], own)
            self._tally.comparisons["conflicts"] += fits is not None
            if fits is self._has_conflict(index):
                message = "a conflict is reported, but the tensors can all be placed"
                missed = "no conflict is reported, but no choice of spaces fits"
                yield Violation(
                    index, "conflicts", message if fits else missed, self._programs[index].inputs[0]
                )

    def _invariance(self) -> Iterator[Violation]:
        """Order does decide where a conflict is reported, and which tiles are live together."""
        variants = [
            rewritten(chunk, Random(text), not self._has_conflict(index) and "arm_sme" not in text)
            for index, (chunk, text) in enumerate(
                zip(self._file.chunks, self._programs, strict=True)
            )
        ]
        other = GeneratedFile.of(self._session, [text for text, _ in variants])
        same = {
            value: names[value.name]
            for chunk, (_, names) in zip(other.chunks, variants, strict=True)
            for value in chunk.values
            if value.name
        }
        index_of = {v: index for index, chunk in enumerate(self._file.chunks) for v in chunk.values}
        for name in _COMPARED:
            before = set(self._file.facts.rows(name))
            after = {tuple(same.get(cell, cell) for cell in row) for row in other.facts.rows(name)}
            self._tally.comparisons["invariance"] += len(before)
            for row in sorted(before ^ after, key=lambda row: row[0].id):
                fact = " ".join(short_name(c) if isinstance(c, Value) else c for c in row)
                message = f"'{name} {fact}' depends on names, order or syntax"
                yield Violation(index_of[row[0]], "invariance", message)
        for index, pair in enumerate(zip(self._file.findings, other.findings, strict=True)):
            before_codes, after_codes = (
                sorted((d.code, d.severity) for d in each) for each in pair
            )
            if before_codes != after_codes:
                yield Violation(
                    index, "invariance", "the findings depend on names, order or syntax"
                )

    def _pass(self, name: str) -> Iterator[Violation]:
        words = PROMISES[name].words.split()
        chosen = [n for n, text in enumerate(self._programs) if any(word in text for word in words)]
        for own in self._mode.meanings if PROMISES[name].retypes else ():
            chosen = [n for n in chosen if own not in self._programs[n]]
        yield from self.preserved(
            name, chosen, lambda source: self._session.transform(source, [name])
        )

    def preserved(
        self, name: str, chosen: Sequence[int], transform: Transform, is_idempotent: bool = True
    ) -> Iterator[Violation]:
        """A transformation keeps the results, and a second one changes nothing."""
        if not chosen:
            return
        file = GeneratedFile.of(self._session, [self._programs[index] for index in chosen])
        try:
            output, remarks = transform(file.source)
        except InputError as error:
            if any(each.file != file.source.name for each in error.diagnostics):
                raise
            refusals = file.by_chunk([d for d in error.diagnostics if d.severity == "error"])
            for index, found in zip(chosen, refusals, strict=True):
                broken = (d for d in found if d.code in ("invalid-rule", "invalid-ir", "syntax"))
                yield from (Violation(index, name, each.message) for each in broken)
            accepted = [index for index, found in zip(chosen, refusals, strict=True) if not found]
            yield from self.preserved(name, accepted, transform, is_idempotent)
            return
        output = Source(output.name, output.text)
        texts = output.text.split(SEPARATOR)
        try:
            edited = GeneratedFile(self._session, output)
        except InputError as error:
            for each in error.diagnostics:
                number = output.text.count(SEPARATOR, 0, output.offset(each.line, 1))
                yield Violation(chosen[number], name, f"--{name} writes bad text: {each.message}")
            return
        try:
            again = transform(output)[0].text.split(SEPARATOR) if is_idempotent else texts
        except InputError as error:
            refusals = edited.by_chunk([d for d in error.diagnostics if d.severity == "error"])
            for index, found in zip(chosen, refusals, strict=True):
                messages = (f"--{name} refuses its own output: {d.message}" for d in found[:1])
                yield from (Violation(index, name, message) for message in messages)
            return
        parts = zip(
            chosen,
            edited.chunks,
            texts,
            again,
            file.by_chunk(remarks),
            strict=True,
        )
        promise = PROMISES.get(name, Promise(""))
        for number, (index, chunk, text, second, found) in enumerate(parts):
            if text != second and not any(each.code == "saturation-limit" for each in found):
                yield Violation(index, name, f"a second --{name} changes the program again")
            if text != self._programs[index]:
                self._tally.comparisons[name] += 1
                yield from self._same_results(name, promise, index, chunk, found)
            if promise.cures:
                before, after = self._file.findings[index], edited.findings[number]
                if problem := promise.unkept_in(before, after, found):
                    yield Violation(index, name, f"after --{name}, {problem}")

    def _same_results(
        self, name: str, promise: Promise, index: int, chunk: Chunk, told: Sequence[Diagnostic]
    ) -> Iterator[Violation]:
        mode = replace(self._mode, clones_share=promise.clones)
        is_cured = self._file.is_fully_known(index) and all(d.code != promise.cures for d in told)
        for arguments, before in zip(self._programs[index].inputs, self._runs[index], strict=True):
            after = run_chunk(chunk, ENTRY, arguments, mode)
            if problem := promise.broken_by(before, after, is_cured):
                yield Violation(index, name, f"after --{name}, {problem}", arguments)
                return


def _with_facts(
    spaces: Mapping[Value, Collection[str]], run: Record
) -> Iterator[tuple[Value, str, Tensor | Buffer]]:
    for value, objects in run.held.items():
        for space in spaces.get(value, ()):
            yield from (
                (value, space, each) for each in objects if isinstance(each, Tensor | Buffer)
            )


def _sites(
    facts: Mapping[Any, Collection[Any]], seen: Mapping[Any, Sequence[Any]]
) -> Iterator[tuple[Any, Any, Site]]:
    """Yield each part that has a fact, the fact, and each place at which it certainly was."""
    for part, objects in seen.items():
        for each in objects if part in facts else ():
            site = getattr(each.storage if isinstance(each, Buffer) else each, "site", None)
            site = Site(each, each.device, True) if isinstance(each, Queue) else site
            if site and site.is_certain:
                yield from ((part, said, site) for said in facts[part])
