"""Checks what the rules say against runs of the same programs."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from random import Random
from typing import Any

from eggcrate._soundness.accesses import ACCESS_PROPERTIES
from eggcrate._soundness.devices import disagreements
from eggcrate._soundness.generated_file import GeneratedFile
from eggcrate._soundness.lifetimes import false_errors, missed_faults
from eggcrate._soundness.passes import broken_promises
from eggcrate._soundness.planning import broken_plans
from eggcrate._soundness.promises import PROMISES
from eggcrate._soundness.ranges import false_ranges
from eggcrate._soundness.trial import Trial, Violation
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.names import short_name
from eggcrate.oracle.machine import Record
from eggcrate.oracle.placements import is_placeable
from eggcrate.oracle.values import Buffer, Queue, Site, SpaceClass, Tensor
from eggcrate.oracle.variants import rewritten

_COMPARED = ("space", "queue", "device", "interferes")
_JUDGED_CODES = ("queue-destroyed", "device-mismatch")


def _has_conflict(trial: Trial, index: int) -> bool:
    found = trial.file.findings[index]
    return any((each.code, each.severity) == ("space-conflict", "error") for each in found)


def _spaces(trial: Trial) -> Iterator[Violation]:
    """A value lives where it is said to, and so do all that share its storage in some run."""
    spaces = trial.file.relation("space")
    for index, arguments, run in trial.each_run():
        first: dict[SpaceClass, tuple[Value, str]] = {}
        for value, space, held in _with_spaces(spaces, run):
            trial.tally.comparisons["spaces"] += 1
            real = {held.space} if isinstance(held, Buffer) else held.space_class.stated
            said = f"{short_name(value)} is inferred to be in space {space}"
            if isinstance(held, Tensor) and not _has_conflict(trial, index):
                other, its = first.setdefault(held.space_class, (value, space))
                if its != space:
                    message = f"{said}, but it is {short_name(other)}, inferred to be in {its}"
                    yield Violation(index, "spaces", message, arguments)
            if real - {space}:
                message = f"{said}, but it lives in {min(real - {space})}"
                yield Violation(index, "spaces", message, arguments)


def _with_spaces(
    spaces: Mapping[Value, Collection[str]], run: Record
) -> Iterator[tuple[Value, str, Tensor | Buffer]]:
    for value, objects in run.held.items():
        stored = [each for each in objects if isinstance(each, Tensor | Buffer)]
        yield from ((value, space, each) for space in spaces.get(value, ()) for each in stored)


def _queues(trial: Trial) -> Iterator[Violation]:
    for name in ("queue", "op-queue", "device", "op-device"):
        facts = trial.file.relation(name)
        for index, arguments, run in trial.each_run() if facts else ():
            for part, said, site in _sites(facts, run.work if name[:3] == "op-" else run.held):
                trial.tally.comparisons["queues"] += 1
                subject = part.name if isinstance(part, Operation) else short_name(part)
                if isinstance(said, Value) and site.queue not in (None, *run.held.get(said, ())):
                    message = f"{subject} is inferred to be on {said.name}, but is on another queue"
                    yield Violation(index, "queues", message, arguments)
                if isinstance(said, str) and said != site.device:
                    message = f"{subject} is inferred to be on {said}, but is on {site.device}"
                    yield Violation(index, "queues", message, arguments)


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


def _findings(trial: Trial) -> Iterator[Violation]:
    """An error goes wrong whenever its operation runs."""
    file = trial.file
    for index, arguments, run in trial.each_run():
        errors = {(d.code, d.line): d for d in file.findings[index] if d.severity == "error"}
        for (operation, code), verdicts in run.verdicts.items():
            error = errors.get((code, file.source.place(operation.start)[0]))
            if error and code in _JUDGED_CODES:
                trial.tally.comparisons["findings"] += 1
                if False in verdicts:
                    message = f"{operation.name} runs well, despite the error: {error.message}"
                    yield Violation(index, "findings", message, arguments)


def _lifetimes(trial: Trial) -> Iterator[Violation]:
    file = trial.file
    for index, arguments, run in trial.each_run():
        verdicts = [*false_errors(file.source, file.findings[index], run)]
        if file.is_fully_known(index):
            verdicts += missed_faults(
                file.source, file.findings[index], run, file.owes_frees(index)
            )
        trial.tally.comparisons["lifetimes"] += len(verdicts)
        yield from (Violation(index, "lifetimes", each, arguments) for each in verdicts if each)


def _order(trial: Trial) -> Iterator[Violation]:
    file = trial.file
    for index, arguments, run in trial.each_run():
        if file.is_fully_known(index):
            verdicts = [*disagreements(file.source, file.chunks[index], file.findings[index], run)]
            trial.tally.comparisons["order"] += len(verdicts)
            yield from (Violation(index, "order", each, arguments) for each in verdicts if each)


def _conflicts(trial: Trial) -> Iterator[Violation]:
    policy = {value: min(spaces) for value, spaces in trial.file.relation("pinned").items()}
    for index, (chunk, program) in enumerate(zip(trial.file.chunks, trial.programs, strict=True)):
        if "tensor" not in program:
            continue
        own = {value: policy[value] for value in chunk.values if value in policy}
        fits = is_placeable(chunk, trial.runs[index], own)
        trial.tally.comparisons["conflicts"] += fits is not None
        if fits is _has_conflict(trial, index):
            false = "a conflict is reported, but the tensors can all be placed"
            missed = "no conflict is reported, but no choice of spaces fits"
            yield Violation(index, "conflicts", false if fits else missed, program.inputs[0])


def _invariance(trial: Trial) -> Iterator[Violation]:
    """Order does decide where a conflict is reported, and which tiles are live together."""
    file = trial.file
    variants = [
        rewritten(chunk, Random(text), not _has_conflict(trial, index) and "arm_sme" not in text)
        for index, (chunk, text) in enumerate(zip(file.chunks, trial.programs, strict=True))
    ]
    other = GeneratedFile.of(trial.session, [text for text, _ in variants])
    same = {
        value: names[value.name]
        for chunk, (_, names) in zip(other.chunks, variants, strict=True)
        for value in chunk.values
        if value.name
    }
    index_of = {value: index for index, chunk in enumerate(file.chunks) for value in chunk.values}
    for name in _COMPARED:
        before = set(file.facts.rows(name))
        after = {tuple(same.get(cell, cell) for cell in row) for row in other.facts.rows(name)}
        trial.tally.comparisons["invariance"] += len(before)
        for row in sorted(before ^ after, key=lambda row: row[0].id):
            fact = " ".join(short_name(cell) if isinstance(cell, Value) else cell for cell in row)
            message = f"'{name} {fact}' depends on names, order or syntax"
            yield Violation(index_of[row[0]], "invariance", message)
    for index, pair in enumerate(zip(file.findings, other.findings, strict=True)):
        one, another = (sorted((d.code, d.severity) for d in each) for each in pair)
        if one != another:
            yield Violation(index, "invariance", "the findings depend on names, order or syntax")


PROPERTIES: dict[str, Callable[[Trial], Iterator[Violation]]] = {
    "spaces": _spaces,
    "queues": _queues,
    "findings": _findings,
    "conflicts": _conflicts,
    "invariance": _invariance,
    "lifetimes": _lifetimes,
    "order": _order,
    "ranges": false_ranges,
    **ACCESS_PROPERTIES,
    **{name: partial(broken_promises, name) for name in PROMISES},
    "plan-memory": broken_plans,
}
