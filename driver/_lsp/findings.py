"""Checks a program again after an edit, but only the parts that the edit can have affected."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple, TypeVar

from eggcrate.frontend.diagnostics import Diagnostic, Note, in_source_order, read_errors_in
from eggcrate.frontend.parser.partition import Lines, offsets, without
from eggcrate.frontend.source import Source

_Placed = TypeVar("_Placed", Diagnostic, Note)


class _Checked(NamedTuple):
    # Where the group stood at the time.
    lines: Sequence[Lines]
    diagnostics: list[Diagnostic]


class Findings:
    """Remembers the diagnostics of each group of functions, by the group's text."""

    def __init__(self) -> None:
        self._groups: dict[tuple[str, ...], _Checked] = {}
        # The text outside all groups, such as aliases. Each may depend on it.
        self._shared = ""

    def of(
        self,
        source: Source,
        groups: Sequence[Sequence[Lines]],
        check: Callable[[Source], list[Diagnostic]],
    ) -> list[Diagnostic]:
        if not groups[1:]:
            return check(source)
        keys = [tuple(source.text[slice(*offsets(source, n))] for n in each) for each in groups]
        shared = without(source, chain(*groups), keeps_lines=False).text
        # A function that stands twice is an error, which neither copy shows alone.
        known = self._groups if shared == self._shared and len({*keys}) == len(keys) else {}
        kept = [group for group, key in zip(groups, keys, strict=True) if key in known]
        found = [] if len(kept) == len(groups) else check(without(source, chain(*kept)))
        # An error of reading hides more than its own group.
        fresh = None if read_errors_in(found) else _shared_out(found, groups)
        if fresh is None:
            return check(source) if kept else found
        self._shared = shared
        self._groups = {
            key: known.get(key) or _Checked(group, own)
            for key, group, own in zip(keys, groups, fresh, strict=True)
        }
        moved = (_moved(self._groups[key], group) for key, group in zip(keys, groups, strict=True))
        return in_source_order(chain.from_iterable(moved))


def _shared_out(
    found: Sequence[Diagnostic], groups: Sequence[Sequence[Lines]]
) -> list[list[Diagnostic]] | None:
    """Return the diagnostics of each group, unless one belongs to no single group."""
    starts = sorted((lines.start, n) for n, group in enumerate(groups) for lines in group)
    shares: list[list[Diagnostic]] = [[] for _ in groups]
    for each in found:
        number = starts[bisect_right(starts, (each.line, len(groups))) - 1][1]
        places = (each.line, *(note.line for note in each.notes))
        if not all(any(line in lines for lines in groups[number]) for line in places):
            return None
        shares[number].append(each)
    return shares


def _moved(checked: _Checked, group: Sequence[Lines]) -> list[Diagnostic]:
    def moved(each: _Placed) -> _Placed:
        pairs = zip(checked.lines, group, strict=True)
        shift = next(new.start - old.start for old, new in pairs if each.line in old)
        return replace(each, line=each.line + shift)

    return [replace(moved(d), notes=tuple(map(moved, d.notes))) for d in checked.diagnostics]
