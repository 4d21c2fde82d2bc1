"""Checks the findings about lifetimes, and --insert-deallocs, against one run."""

from collections.abc import Iterator, Sequence

from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.source import Source
from eggcrate.oracle.machine import Record

# What a freed buffer meets first in a callee need not be what the call is reported for.
_KINDS = {"use-after-free": "dangling", "double-free": "dangling"}
_KINDS |= {code: code for code in ("invalid-free", "returns-freed", "leak")}


def false_errors(
    source: Source, findings: Sequence[Diagnostic], run: Record
) -> Iterator[str | None]:
    """Yield for each error that ran what is wrong, if anything: it must be hit every time."""
    errors = [each for each in findings if each.code in _KINDS and each.severity == "error"]
    ran = {source.place(op.start): op for op in run.executed if op.form != "implicit"}
    for error in errors if not run.ending else ():
        if operation := ran.get((error.line, error.column)):
            # The interpreter looks no further at a free that is the second.
            kinds = {_KINDS[error.code], "dangling"}
            faults = (fault for fault in run.lifetime_faults if _KINDS[fault.code] in kinds)
            hits = {number for fault in faults for op, number in fault.within if op is operation}
            message = f"{operation.name} runs well, despite the error: {error.message}"
            yield None if len(hits) == run.executed[operation] else message


def missed_faults(
    source: Source, findings: Sequence[Diagnostic], run: Record, owes_leaks: bool
) -> Iterator[str | None]:
    """The first fault of a run, or else each leak, is reported there or at a call on the way."""
    reported = {(_KINDS.get(each.code), each.line, each.column) for each in findings}
    faults = [fault for fault in run.lifetime_faults if not fault.is_inherited]
    # To the rules it is a view, and only the uses of the tensor read.
    first = (f for f in faults if f.within[-1][0].name != "bufferization.to_tensor")
    faults = [fault for fault in first if owes_leaks or fault.code != "leak"]
    for fault in [fault for fault in faults if fault.code != "leak"][:1] or faults:
        places = ((_KINDS[fault.code], *source.place(op.start)) for op, _ in fault.within)
        message = f"{fault.code} at {fault.within[-1][0].name} is not reported"
        yield message if reported.isdisjoint(places) else None
