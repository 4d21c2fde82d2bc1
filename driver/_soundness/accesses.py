"""Checks the findings about bounds, threads, unwritten contents and the stack against runs.

An error goes wrong in every run that reaches its operation. So does a warning where one run stands
for all. On the programs for which an analysis is complete, each fault of a run is reported.
"""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import Any, NamedTuple

from eggcrate._api.entry_point import entry_of
from eggcrate._soundness.determinacy import is_determinate
from eggcrate._soundness.devices import operations_by_place, reach
from eggcrate._soundness.trial import Trial, Violation, run_entry
from eggcrate.frontend.ir.core import Chunk, Operation, Value
from eggcrate.oracle.judgement import is_defined
from eggcrate.oracle.machine import Record
from eggcrate.oracle.tracing import Tracer
from eggcrate.oracle.values import Fault
from eggcrate.oracle.writer import ENTRY

_BLANK = ("memref.alloc", "memref.alloca", "tensor.empty", "bufferization.alloc_tensor")
_LOADS = ("memref.load", "affine.load", "tensor.extract")
_SCALAR_ACCESSES = (*_LOADS, "memref.store", "affine.store", "memref.atomic_rmw")


class _Evidence(NamedTuple):
    """What one run shows about a code."""

    # The operations that have gone wrong.
    culprits: Collection[Operation]
    # For each fault that must be reported, the operations at one of which it must be.
    owed: list[list[Operation]]


def _faults(run: Record, code: str) -> list[Fault]:
    return [fault for fault in run.faults if fault.code == code]


def _at(fault: Fault) -> Operation:
    assert fault.operation
    return fault.operation


def _bounds(trial: Trial, chunk: Chunk, arguments: Any, run: Record) -> _Evidence:
    culprits = [_at(fault) for fault in _faults(run, "out-of-bounds")]

    def is_owed(op: Operation) -> bool:
        """Upstream leaves open whether a transfer that may hang over may start below 0."""
        promises = op.attributes["in_bounds"].integers() if "in_bounds" in op.attributes else [0]
        is_dynamic = any(each.type and "?" in each.type.shape for each in op.operands)
        return (
            is_determinate(op) and not is_dynamic and ("transfer" not in op.name or all(promises))
        )

    return _Evidence(culprits, [[op] for op in culprits if is_owed(op)])


def _threads(trial: Trial, chunk: Chunk, arguments: Any, run: Record) -> _Evidence:
    pairs = [[_at(fault), fault.notes[0][0]] for fault in _faults(run, "thread-race")]

    def is_owed(pair: list[Operation]) -> bool:
        is_plain = all(op.name in _SCALAR_ACCESSES and is_determinate(op) for op in pair)
        return is_plain and _buffers(pair[0]) == _buffers(pair[1])

    # One finding may stand for all the races on a buffer.
    owed = [
        [*pair, *(op for op in chunk.operations if _buffers(op) == _buffers(pair[0]))]
        for pair in filter(is_owed, pairs)
    ]
    return _Evidence({op for pair in pairs for op in pair}, owed)


def _buffers(op: Operation) -> list[Value]:
    return [each for each in op.operands if each.type and each.type.kind in ("memref", "tensor")]


def _is_blank(chunk: Chunk, read: Operation) -> bool:
    """Tell whether a load names an allocation that nothing else can have been given before."""
    if read.name not in _LOADS or (source := read.operands[0]).owner.name not in _BLANK:
        return False
    outermost = next((op for op in (read, *read.ancestors()) if op.block is source.block), None)
    users = (op for op in chunk.operations if source in op.operands and op.name not in _LOADS)
    if outermost is None or source.owner.operands:
        return False
    return all(op.entry >= outermost.exit for op in users)


def _initialization(trial: Trial, chunk: Chunk, arguments: Any, run: Record) -> _Evidence:
    found = trial.file.findings[trial.file.chunks.index(chunk)]
    # What is only stored may matter later, but the rules take it for a copy.
    printed = (
        op.operands[0].owner for op in run.executed if op.name == "vector.print" if op.operands
    )
    blank = {read for read in printed if _is_blank(chunk, read)}
    if not blank and all(each.code != "uninitialized-read" for each in found):
        return _Evidence((), [])
    tracer = Tracer(entry_of(chunk, ENTRY))
    traced = tracer.trace(partial(run_entry, chunk, arguments), trial.mode)
    warnings = (each for each in tracer.warnings(traced) if each.code == "uninitialized-read")
    return _Evidence(+tracer.exposed, [[read] for read in map(_at, warnings) if read in blank])


def _stack(trial: Trial, chunk: Chunk, arguments: Any, run: Record) -> _Evidence:
    culprits = [_at(fault) for fault in _faults(run, "stack-growth")]
    return _Evidence(culprits, [[op] for op in culprits])


def _disagreements(
    name: str, code: str, gather: Callable[[Trial, Chunk, Any, Record], _Evidence], trial: Trial
) -> Iterator[Violation]:
    file = trial.file
    for index, arguments, run in trial.each_run():
        chunk = file.chunks[index]
        found = [each for each in file.findings[index] if each.code == code]
        evidence = gather(trial, chunk, arguments, run)
        at = operations_by_place(file.source, chunk) if found else {}
        covered: set[Operation] = set()
        for finding in found:
            operation = at[finding.line, finding.column]
            covered |= (inside := reach(chunk, operation))
            is_certain = finding.severity == "error" or _settles(code, chunk, operation)
            is_over = not run.ending and (is_defined(run) or code == "thread-race")
            is_hit = not inside.isdisjoint(evidence.culprits)
            if is_certain and run.executed[operation] and (is_hit or is_over):
                trial.tally.comparisons[name] += 1
                if not is_hit:
                    message = f"runs well, despite the {finding.severity}: {finding.message}"
                    yield Violation(index, name, f"{operation.name} {message}", arguments)
        for places in evidence.owed:
            trial.tally.comparisons[name] += 1
            if covered.isdisjoint(places):
                message = f"{code} at {places[0].name} is not reported"
                yield Violation(index, name, message, arguments)


def _settles(code: str, chunk: Chunk, operation: Operation) -> bool:
    """Whether contents were written, or another thread comes, depends on other operations too."""
    if code in ("out-of-bounds", "stack-growth"):
        return is_determinate(operation)
    return all(is_determinate(op) for op in chunk.operations if op is operation or _buffers(op))


ACCESS_PROPERTIES = {
    name: partial(_disagreements, name, code, gather)
    for name, code, gather in (
        ("bounds", "out-of-bounds", _bounds),
        ("threads", "thread-race", _threads),
        ("initialization", "uninitialized-read", _initialization),
        ("stack", "stack-growth", _stack),
    )
}
