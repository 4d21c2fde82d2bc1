"""Checks the findings about order and access, and the passes for GPUs, against one run."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.ir.core import Chunk, Operation
from eggcrate.frontend.source import Source
from eggcrate.oracle.machine import Record

CODES = ("async-race", "host-access", "device-access")


def operations_by_place(source: Source, chunk: Chunk) -> dict[tuple[int, int], Operation]:
    return {source.place(op.start): op for op in chunk.operations[1:] if op.form != "implicit"}


def reach(chunk: Chunk, operation: Operation) -> set[Operation]:
    """Return the operation, and all that the functions which it may run hold."""
    targets = defaultdict(list)
    for user, _, target in chunk.references:
        targets[user].append(target)
    found, pending = {operation}, list(targets[operation])
    while pending:
        if (each := pending.pop()) not in found:
            found.add(each)
            pending += (*each.children(), *targets[each])
    return found


def disagreements(
    source: Source, chunk: Chunk, findings: Sequence[Diagnostic], run: Record
) -> Iterator[str | None]:
    """Yield for each comparison what is wrong, if anything is.

    A fault in a function or a kernel may be reported where that is called.
    """
    at = operations_by_place(source, chunk)
    hits = Counter((fault.operation, fault.code) for fault in run.faults if fault.code in CODES)
    covered = set()
    for finding in (each for each in findings if each.code in CODES):
        operation = at[finding.line, finding.column]
        inside = {(each, finding.code) for each in reach(chunk, operation)}
        covered |= inside
        if finding.severity == "error" and not run.ending:
            # The interpreter looks no further at a free that is the second.
            again = sum(f.operation is operation and f.code == "double-free" for f in run.faults)
            is_hit = again + sum(hits[each] for each in inside) >= run.executed[operation]
            message = f"{operation.name} runs well, despite the error: {finding.message}"
            yield None if is_hit else message
    for culprit, code in hits:
        assert culprit
        yield None if (culprit, code) in covered else f"{code} at {culprit.name} is not reported"


def new_faults(before: Record, after: Record, gone: Collection[str] = ()) -> str | None:
    """A pass adds no kind of fault, and leaves none of those that it is there to remove."""
    allowed = {fault.code for fault in before.faults} - set(gone)
    return next(
        (f"it has a fault: {f.message}" for f in after.faults if f.code not in allowed), None
    )


def moved_work(before: Record, after: Record) -> str | None:
    """Each piece of work stays on its device. A wait only joins, and more of them may be added."""
    old, new = (
        [
            (operation.name, [token.site for token in tokens])
            for operation, tokens in sorted(run.work.items(), key=lambda item: item[0].id)
            if operation.name != "gpu.wait"
        ]
        for run in (before, after)
    )
    for (name, sites), (_, others) in zip(old, new, strict=False):
        for site, other in zip(sites, others, strict=False):
            if site and other and site.is_certain and site.device != other.device:
                return f"{name} runs on {other.device}, not on {site.device}"
    return None
