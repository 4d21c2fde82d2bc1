"""Follows diagnostics through a log of passes: which hold in the end, and since which pass."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from eggcrate.frontend.diagnostics import Diagnostic, Note, in_source_order, note_at
from eggcrate.frontend.ir.core import Chunk, Operation, Program
from eggcrate.frontend.source import Source, Span

_VALUE = re.compile(r"%[\w$.#-]+")
# Passes rename values, and then rewrite operations. So diagnostics are paired by less and less.
_LIKENESSES: Sequence[Callable[[Diagnostic], Hashable]] = (
    lambda d: (d.code, _VALUE.sub("%", d.message), _VALUE.sub("%", d.source_line).strip()),
    lambda d: (d.code, _VALUE.sub("%", d.message)),
    lambda d: d.code,
)
_Placed = TypeVar("_Placed", Diagnostic, Note)


@dataclass
class _Version:
    """One function in one dump. What lies outside all functions is one too."""

    dump: Span
    # If so, the dump shows the other functions too.
    is_whole: bool
    operations: list[Operation] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)

    @property
    def opaque(self) -> int:
        return sum(map(_hides_buffers, self.operations))


@dataclass(eq=False)
class _Fault:
    diagnostic: Diagnostic
    seen_in: _Version
    # The first dump of the unbroken run that has it, and the dump before that.
    since: Span
    absent_from: Span | None
    # The version after the last that has it.
    gone_in: _Version | None = None


def blamed(program: Program, diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Keep what holds in each function's last dump, and what a later pass has only hidden."""
    source, found = program.source, []
    versions, unread = _versions(program, diagnostics)
    for history in versions.values():
        for fault in _faults(history):
            if fault.gone_in is None or _is_hidden(fault, fault.gone_in, source):
                found.append(_described(fault, source))
    return in_source_order([*found, *unread])


def _versions(
    program: Program, diagnostics: Iterable[Diagnostic]
) -> tuple[dict[str, list[_Version]], list[Diagnostic]]:
    """Return each function's versions in order, and the diagnostics of unreadable dumps."""
    source, starts = program.source, [span.start for span in program.spans]
    versions: defaultdict[str, list[_Version]] = defaultdict(list)
    places: list[tuple[int, int, _Version]] = []
    modules = (top for top in map(_top, program.chunks) if top[0] == "builtin.module")
    root = min(modules, key=lambda top: top[1] is not None, default=None)
    for chunk in program.chunks:
        dump = program.spans[bisect_right(starts, chunk.operations[0].start) - 1]
        is_whole = _top(chunk) == root
        # A function that a whole dump lacks has been removed.
        shown = {name: _Version(dump, is_whole) for name in versions if is_whole}
        names: dict[Operation | None, str] = {None: ""}
        for operation in chunk.operations:
            own = operation.symbol if operation.regions else None
            name = names[operation] = own or names[operation.parent]
            shown.setdefault(name, _Version(dump, is_whole)).operations.append(operation)
            places.append((operation.start, dump.end, shown[name]))
        for name, version in shown.items():
            versions[name].append(version)
    places.sort(key=lambda place: place[0])
    unread: list[Diagnostic] = []
    for each in diagnostics:
        offset = source.offset(each.line, each.column)
        index = bisect_right(places, offset, key=lambda place: place[0]) - 1
        is_read = index >= 0 and offset < places[index][1]
        (places[index][2].diagnostics if is_read else unread).append(each)
    return versions, unread


def _top(chunk: Chunk) -> tuple[str, str | None]:
    """Return the name and the symbol of the operation that was dumped."""
    top = next(chunk.operations[0].children(), chunk.operations[0])
    return top.name, top.symbol


def _faults(history: Sequence[_Version]) -> list[_Fault]:
    faults: list[_Fault] = []
    present: list[_Fault] = []
    # A dump of one function hides the faults that its callees are part of.
    unseen: list[_Fault] = []
    for before, version in zip([None, *history], history, strict=False):
        candidates, new = present + unseen * version.is_whole, list(version.diagnostics)
        present = []
        for likeness in _LIKENESSES:
            waiting = defaultdict(list)
            for fault in reversed(candidates):
                waiting[likeness(fault.diagnostic)].append(fault)
            unpaired = []
            for diagnostic in new:
                if alike := waiting[likeness(diagnostic)]:
                    present.append(fault := alike.pop())
                    fault.diagnostic, fault.seen_in, fault.gone_in = diagnostic, version, None
                else:
                    unpaired.append(diagnostic)
            candidates, new = [f for f in candidates if f.seen_in is not version], unpaired
        for fault in candidates:
            fault.gone_in = fault.gone_in or version
        calls = any("callee" in operation.attributes for operation in version.operations)
        unseen = (
            []
            if version.is_whole
            else unseen + [f for f in candidates if calls and f.seen_in.is_whole]
        )
        earlier = before.dump if before else None
        fresh = [_Fault(each, version, version.dump, earlier) for each in new]
        present += fresh
        faults += fresh
    return faults


def _is_hidden(fault: _Fault, after: _Version, source: Source) -> bool:
    """An error stays wrong. A warning is mended, unless its operation turns into unknown ones."""
    severity, before = fault.diagnostic.severity, fault.seen_in
    if severity != "warning":
        return severity == "error"
    if after.opaque <= before.opaque:
        return False
    offset = source.offset(fault.diagnostic.line, fault.diagnostic.column)
    name = max((o for o in before.operations if o.start <= offset), key=lambda o: o.start).name
    old, new = (Counter(each.name for each in version.operations) for version in (before, after))
    return new[name] < old[name] or _hides_buffers(after.operations[0])


def _hides_buffers(operation: Operation) -> bool:
    """Ownership is not followed through pointers, so a lowering to them mends nothing."""
    return operation.format is None or operation.name.startswith("llvm.")


def _described(fault: _Fault, source: Source) -> Diagnostic:
    def note(dump: Span, message: str) -> Note:
        return replace(note_at(source, dump.start, message), column=1)

    diagnostic, moment = fault.diagnostic, str(fault.since.moment)
    when = (
        f"since {pass_between(fault.absent_from, fault.since)}"
        if fault.absent_from
        else f"already {moment}"
    )
    notes = [note(fault.since, f"the dump {moment} is the first to have it")]
    if fault.gone_in:
        hider = pass_between(fault.seen_in.dump, fault.gone_in.dump)
        notes.append(note(fault.gone_in.dump, f"it no longer shows after {hider}"))
    return replace(
        diagnostic, message=f"{diagnostic.message}, {when}", notes=(*diagnostic.notes, *notes)
    )


def pass_between(earlier: Span, later: Span) -> str:
    """A log may have its dumps before each pass, after each, or both."""
    first, second = (str(each.moment).partition(" ") for each in (earlier, later))
    return first[2] if (first[0], second[0]) == ("before", "before") else second[2]


def in_files(source: Source, diagnostics: Iterable[Diagnostic]) -> Iterator[Diagnostic]:
    """Place each diagnostic of a log that was joined from several files in its own file."""

    def moved(each: _Placed) -> _Placed:
        index = bisect_right(source.files, each.line, key=lambda file: file[0]) - 1
        if index < 0 or each.file != source.name:
            return each
        first, name = source.files[index]
        return replace(each, file=name, line=each.line - first + 1)

    return (replace(moved(each), notes=tuple(map(moved, each.notes))) for each in diagnostics)
