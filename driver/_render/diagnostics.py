"""Shows diagnostics as text, in the manner of rustc, and as JSON."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Literal

from eggcrate._render.text import json_list, marked_length, printable
from eggcrate.frontend.diagnostics import Diagnostic, Note

_STYLES = {"error": "1;31", "warning": "1;33", "remark": "1;34", "note": "1;36", "gutter": "1;34"}
_WIDEST_EXCERPT = 160
_TAB = "    "


def _paint(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{_STYLES.get(style, '1')}m{text}\x1b[0m" if colour else text


def headline(item: Diagnostic | Note, colour: bool = False) -> str:
    is_note = isinstance(item, Note)
    severity = "note" if isinstance(item, Note) else item.severity
    message = item.message if isinstance(item, Note) else f"{item.message} [{item.code}]"
    place = _paint(printable(f"{item.file}:{item.line}:{item.column}:"), "bold", colour)
    text = _paint(printable(message), "bold", colour and not is_note)
    return f"{place} {_paint(severity + ':', severity, colour)} {text}"


def _width(text: str) -> int:
    visible = (c for c in text.replace("\t", _TAB) if not unicodedata.combining(c))
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in visible)


def _excerpt(item: Diagnostic | Note, gutter: int, colour: bool) -> Iterator[str]:
    before, rest = item.source_line[: item.column - 1], item.source_line[item.column - 1 :]
    if len(item.source_line) > _WIDEST_EXCERPT:
        half = _WIDEST_EXCERPT // 2
        before = before if len(before) <= half else "..." + before[-half:]
        room = _WIDEST_EXCERPT - len(before)
        rest = rest if len(rest) <= room else rest[:room] + "..."
    mark, style = ("-", "note") if isinstance(item, Note) else ("^", item.severity)
    marker = _paint(mark * max(1, _width(rest[: marked_length(item)])), style, colour)
    line = printable(before + rest).replace("\t", _TAB)
    yield f"{_paint(f'{item.line:>{gutter}} |', 'gutter', colour)} {line}".rstrip()
    yield f"{_paint(' ' * gutter + ' |', 'gutter', colour)} {' ' * _width(before)}{marker}"


def _passage(item: Diagnostic | Note, gutter: int, colour: bool) -> Iterator[str]:
    for line in item.source_line.split("\n"):
        yield f"{_paint(' ' * gutter + ' |', 'gutter', colour)} {printable(line[:_WIDEST_EXCERPT])}"


def render(
    diagnostics: Iterable[Diagnostic],
    *,
    colour: bool = False,
    format: Literal["text", "json", "sarif"] = "text",
) -> str:
    """Return diagnostics as `eggcrate check` prints them, each with its source line and notes."""
    if format == "json":
        return json_list(map(as_json, diagnostics))
    if format == "sarif":
        from eggcrate._codes import built_in_codes
        from eggcrate._render.sarif import as_sarif

        return as_sarif(list(diagnostics), built_in_codes())
    if format != "text":
        raise ValueError(f"the format is 'text', 'json' or 'sarif', not {format!r}")
    lines = []
    for diagnostic in diagnostics:
        items: list[Diagnostic | Note] = [diagnostic, *diagnostic.notes]
        gutter = 1 + len(str(max(item.line for item in items)))
        for item in items:
            lines.append(headline(item, colour))
            if isinstance(item, Note) and not item.source_line:
                continue
            lines += (_passage if "\n" in item.source_line else _excerpt)(item, gutter, colour)
            if item.loc:
                origin = printable(str(item.loc))
                origin = origin[:_WIDEST_EXCERPT] + "..." * (len(origin) > _WIDEST_EXCERPT)
                lines.append(f"{_paint(' ' * gutter + ' =', 'gutter', colour)} from {origin}")
        lines.append("")
    return "".join(f"{line}\n" for line in lines)


def as_json(diagnostic: Diagnostic) -> dict[str, object]:
    def place(item: Diagnostic | Note) -> dict[str, object]:
        loc = {"loc": asdict(item.loc)} if item.loc else {}
        return {"file": item.file, "line": item.line, "column": item.column, **loc}

    return place(diagnostic) | {
        "severity": diagnostic.severity,
        "code": diagnostic.code,
        "message": diagnostic.message,
        "notes": [place(note) | {"message": note.message} for note in diagnostic.notes],
    }
