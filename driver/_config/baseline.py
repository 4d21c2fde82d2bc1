"""Baseline files: the findings that a project has accepted."""

import json
import os
import re
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from eggcrate._config.options import read_errors
from eggcrate._config.project import ConfigError
from eggcrate._files import source_of, write_atomically
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.parser.lexer import COMMENT, STRING
from eggcrate.frontend.source import Source

_VERSION = 1
_LONGEST_LINE = 200
# Tools number values and locations anew each time that they print a file.
_UNSTABLE = re.compile(rf"({STRING})|{COMMENT}|\sloc\(.*|(%[\w$.-]*?)_?[0-9]+(?![\w$.-])")
# With one of these, no program was checked.
_SETUP_FAULTS = ("invalid-config", "invalid-dialect", "invalid-rule")


class _Entry(NamedTuple):
    """It has no line number, so that it outlasts edits around it."""

    file: str
    function: str
    code: str
    operation: str


def is_setup_fault(found: Diagnostic) -> bool:
    return found.severity == "error" and found.code in _SETUP_FAULTS


class Baseline:
    def __init__(self, path: str | os.PathLike[str], may_be_new: bool = False) -> None:
        """Raises `InputError` for a file that is no baseline."""
        self._path, self._counts = os.fspath(path), Counter[_Entry]()
        self._folder = os.path.dirname(os.path.realpath(path))
        if os.path.exists(path) or not may_be_new:
            with read_errors(source := source_of(Path(path))):
                self._counts = _read(source)

    def _relative(self, file: str) -> str:
        path = os.path.relpath(os.path.realpath(file), self._folder)
        return file if file.startswith("<") else Path(path).as_posix()

    def _entry(self, found: Diagnostic) -> _Entry:
        line = _UNSTABLE.sub(lambda match: match[1] or match[2] or "", found.source_line)
        text = " ".join(line.split())[:_LONGEST_LINE]
        return _Entry(self._relative(found.file), found.function or "", found.code, text)

    def new(self, diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
        """Leave out what is accepted. Each entry serves for as many findings as it counts."""
        kept = []
        for found in diagnostics:
            if found.severity != "remark" and self._counts[entry := self._entry(found)]:
                self._counts[entry] -= 1
            else:
                kept.append(found)
        return kept

    def unused(self, files: Iterable[str]) -> int:
        """Count the findings in these files that `new` has not met."""
        checked = set(map(self._relative, files))
        return sum(count for entry, count in self._counts.items() if entry.file in checked)

    def write(self, diagnostics: Collection[Diagnostic], files: Iterable[str]) -> int:
        """Replace the entries of these files, and of those that are gone. Return how many came."""
        entries = Counter(self._entry(d) for d in diagnostics if d.severity != "remark")
        count, checked = entries.total(), {*map(self._relative, files), *(e.file for e in entries)}
        for entry, number in self._counts.items():
            if entry.file not in checked and os.path.exists(os.path.join(self._folder, entry.file)):
                entries[entry] = number
        # With a line for each, changes are easy to review and to merge.
        rows = (json.dumps({**each._asdict(), "count": entries[each]}) for each in sorted(entries))
        listed = ",".join(f"\n  {row}" for row in rows)
        write_atomically(self._path, f'{{"version": {_VERSION}, "findings": [{listed}\n]}}\n')
        return count


def _read(source: Source) -> Counter[_Entry]:
    try:
        stored = json.loads(source.text[source.start :])
    except json.JSONDecodeError as error:
        raise ConfigError(source.start + error.pos, f"this is no baseline: {error.msg}") from None
    except (RecursionError, ValueError):
        stored = None
    if not (isinstance(stored, dict) and isinstance(stored.get("findings"), list)):
        raise ConfigError(0, "this is no baseline: it has no list of 'findings'")
    if stored.get("version") != _VERSION:
        raise ConfigError(0, f"this release reads baselines of version {_VERSION} only")
    counts = Counter[_Entry]()
    for number, row in enumerate(stored["findings"], 1):
        if not _is_entry(row):
            keys = ", ".join(_Entry._fields)
            raise ConfigError(0, f"finding {number} needs the strings {keys}, and a count")
        counts[_Entry(*(row[key] for key in _Entry._fields))] += row["count"]
    return counts


def _is_entry(row: Any) -> bool:
    has_count = isinstance(row, dict) and type(row.get("count")) is int and row["count"] >= 0
    return has_count and all(isinstance(row.get(key), str) for key in _Entry._fields)
