"""Holds diagnostics against comments such as `// expected-error @below {{text}}`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from eggcrate._comments import comments
from eggcrate.frontend.diagnostics import Diagnostic, Note, ReadError, diagnose, in_source_order
from eggcrate.frontend.source import Source

_EXPECTATION = re.compile(r"expected-(error|warning|remark|note)(-re)?(?![\w-])")
_REST = re.compile(r"\s*(?:@([+-]\d{1,9}|above|below|unknown))?\s*\{\{(.*)\}\}\s*$")


class Mismatch(ReadError):
    """What happened is not what a comment expects, or the comment cannot be read."""

    code = "expectation"


class _Expectation(NamedTuple):
    offset: int
    severity: str
    # None for any line.
    line: int | None
    text: str
    pattern: re.Pattern[str]


def pattern_with_holes(text: str, offset: int) -> re.Pattern[str]:
    """The text is literal, but for the regular expressions in `{{...}}`."""
    pieces = re.split(r"\{\{(.*?\}*)\}\}", text)
    try:
        return re.compile(
            "".join(f"(?:{p})" if n % 2 else re.escape(p) for n, p in enumerate(pieces))
        )
    except re.error as error:
        raise Mismatch(offset, f"this is no regular expression: {error.msg}") from None


def _expectations(source: Source) -> Iterator[_Expectation]:
    found = [m for c in comments(source) if (m := _EXPECTATION.search(source.text, *c.span()))]
    taken = {source.place(match.start())[0] for match in found}
    for match in found:
        offset, line = match.start(), source.place(match.start())[0]
        rest = _REST.match(source.text, match.end(), match.endpos)
        if rest is None:
            if "{{" in source.text[offset : match.endpos] or source.text[:offset].endswith(
                ("/", "/ ")
            ):
                raise Mismatch(offset, f"expected {match[0]} @below {{{{text}}}}, or the like")
            continue
        where, text = rest.groups("+0")
        if step := {"above": -1, "below": 1}.get(where):
            while line in taken:  # The nearest line that expects nothing itself.
                line += step
        elif where != "unknown":
            line += int(where)
        pattern = pattern_with_holes(text, offset) if match[2] else re.compile(re.escape(text))
        yield _Expectation(offset, match[1], None if where == "unknown" else line, text, pattern)


def verify(source: Source, diagnostics: Sequence[Diagnostic]) -> list[Diagnostic]:
    """Every error and warning must be expected. A note or a remark may be."""
    try:
        expectations = list(_expectations(source))
    except Mismatch as error:
        return [error.diagnostic(source)]
    by_line = defaultdict(list)
    for expectation in expectations:
        by_line[expectation.line, expectation.severity].append(expectation)
    met: set[_Expectation] = set()

    def is_expected(item: Diagnostic | Note, severity: str, text: str) -> bool:
        near = (*by_line[item.line, severity], *by_line[None, severity])
        fitting = [expectation for expectation in near if expectation.pattern.search(text)]
        met.update(fitting)
        return bool(fitting)

    failures = []
    for found in diagnostics:
        text = f"{found.message} [{found.code}]"
        if not is_expected(found, found.severity, text) and found.severity != "remark":
            message = f"unexpected {found.severity}: {text}"
            failures.append(replace(found, severity="error", code=Mismatch.code, message=message))
        for note in found.notes:
            is_expected(note, "note", note.message)
    for each in (expectation for expectation in expectations if expectation not in met):
        message = f'expected {each.severity} "{each.text}" was not produced'
        failures.append(diagnose(source, each.offset, "error", Mismatch.code, message))
    return in_source_order(failures)
