"""Writes diagnostics as SARIF 2.1.0, which code hosts and editors read."""

import hashlib
import json
import os
import re
import struct
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, reduce
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from eggcrate._codes import Code
from eggcrate._render.text import marked_length, printable
from eggcrate.frontend.diagnostics import Diagnostic, Note

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_LEVELS = {"error": "error", "either": "error", "warning": "warning", "remark": "note"}
_ROOT = "SRCROOT"
_HASHED = 100

_Object = dict[str, object]


def as_sarif(
    diagnostics: Sequence[Diagnostic], codes: Mapping[str, Code], failures: Sequence[str] = ()
) -> str:
    """`failures` say which files could not be checked at all."""
    indices = {name: n for n, name in enumerate(sorted({each.code for each in diagnostics}))}
    rules = [_rule(codes[name]) if name in codes else {"id": printable(name)} for name in indices]
    notifications = [{"level": "error", "message": _message(each)} for each in failures]
    run = {
        "tool": {"driver": {"name": "eggcrate", "version": version("eggcrate"), "rules": rules}},
        "invocations": [
            {"executionSuccessful": not failures, "toolExecutionNotifications": notifications}
        ],
        "originalUriBaseIds": {_ROOT: {"description": {"text": "The folder of the run."}}},
        "columnKind": "unicodeCodePoints",
        "results": list(_results(diagnostics, indices)),
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(code: Code) -> _Object:
    example = f"\n\n```diff\n{code.example}```" * bool(code.example)
    return {
        "id": printable(code.name),
        "shortDescription": _message(code.summary),
        "fullDescription": _message(f"{code.summary} {code.details}"),
        "help": _message(code.details) | {"markdown": _without_holes(code.details + example)},
        "defaultConfiguration": {"level": _LEVELS[code.severity]},
    }


def _results(diagnostics: Sequence[Diagnostic], indices: Mapping[str, int]) -> Iterable[_Object]:
    seen: Counter[tuple[str, str]] = Counter()
    line_hashes = cache(_line_hashes)
    for found in diagnostics:
        # A host follows a finding from commit to commit by this, so it holds no line number.
        text = printable(" ".join([found.code, *found.source_line.split()]))
        digest = hashlib.sha256(text.encode()).hexdigest()[:16]
        seen[found.file, digest] += 1
        own = f"{digest}:{seen[found.file, digest]}"
        related = [*_related(found)]
        links = "".join(f"\n[{_escaped(text)}]({n})" for n, (text, _) in enumerate(related, 1))
        message = _escaped(found.message) + links
        yield {
            "ruleId": printable(found.code),
            "ruleIndex": indices[found.code],
            "level": _LEVELS[found.severity],
            "message": {"text": _without_holes(message)} if links else _message(found.message),
            "locations": [_location(found)],
            "relatedLocations": [
                {"id": number, "message": _message(text)} | place
                for number, (text, place) in enumerate(related, 1)
            ],
            "partialFingerprints": {
                "sourceLine/v1": own,
                "primaryLocationLineHash": line_hashes(found.file)(found.line) or own,
            },
        }


def _related(found: Diagnostic) -> Iterator[tuple[str, _Object]]:
    """Yield each note, and after each item the place that its `loc(...)` names."""
    items: list[Diagnostic | Note] = [found, *found.notes]
    for item in items:
        if item is not found:
            yield item.message, _location(item)
        if (loc := item.loc) and loc.file:
            region = {"startLine": max(loc.line, 1), "startColumn": max(loc.column, 1)}
            physical = {"artifactLocation": _artifact(loc.file), "region": region}
            yield f"from {loc}", {"physicalLocation": physical}
        elif loc:
            yield f"from {loc}", {"logicalLocations": [{"name": printable(loc.text)}]}


def _line_hashes(file: str) -> Callable[[int], str | None]:
    """GitHub's own hash of a line. With any other, its uploader warns of each finding.

    It covers 100 characters from the line's start, blanks left out, and numbers equal ones.
    """
    if not os.path.isfile(file):
        return lambda line: None
    text = re.sub("[ \t]", "", Path(file).read_text("utf-8", "replace")) + "\uffff"
    seen: Counter[str] = Counter()
    lines = []
    for start in (0, *(match.end() for match in re.finditer("\n", text))):
        window = text[start : start + _HASHED]
        seen[window] += 1
        lines.append((window, seen[window]))

    def line_hash(line: int) -> str | None:
        if line > len(lines):
            return None
        window, number = lines[line - 1]
        units = struct.unpack_from(f"{_HASHED}H", (window + "\0" * _HASHED).encode("utf-16"), 2)
        return f"{reduce(lambda value, unit: 37 * value + unit, units) % 2**64:x}:{number}"

    return line_hash


def _location(item: Diagnostic | Note) -> _Object:
    end = item.column + max(1, marked_length(item))
    region = {"startLine": item.line, "startColumn": item.column, "endColumn": end}
    return {"physicalLocation": {"artifactLocation": _artifact(item.file), "region": region}}


def _artifact(file: str) -> _Object:
    """A path is relative to the current folder if it can be, so that a host finds the file."""
    path = Path(os.path.abspath(file))
    if not path.is_relative_to(Path.cwd()):
        return {"uri": path.as_uri()}
    relative = os.fsencode(path.relative_to(Path.cwd()).as_posix())
    return {"uri": quote(relative), "uriBaseId": _ROOT}


def _message(text: str) -> _Object:
    """In SARIF, `[text](target)` is a link."""
    return {"text": _without_holes(_escaped(text) if "](" in text else printable(text))}


def _escaped(text: str) -> str:
    return re.sub(r"[][\\]", r"\\\g<0>", printable(text))


def _without_holes(text: str) -> str:
    """In SARIF, `{0}` stands for an argument."""
    return re.sub("[{}]", r"\g<0>\g<0>", text)
