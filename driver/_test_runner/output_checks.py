"""Holds the output of passes against `// CHECK:` comments, in a subset of FileCheck's language."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from eggcrate._comments import comments, without_comments
from eggcrate._test_runner.expectations import Mismatch, pattern_with_holes
from eggcrate.frontend.diagnostics import Diagnostic, Note
from eggcrate.frontend.source import Source

_CHECK = re.compile(r"//+\s*CHECK(-[\w-]+)?:(.*)")
_KINDS = ("", "-LABEL", "-NEXT", "-SAME", "-NOT")
_SHOWN_LINES = 6


class _Check(NamedTuple):
    offset: int
    kind: str
    pattern: re.Pattern[str]


def _squeezed(text: str) -> str:
    return re.sub(r"[ \t]+", " ", text).strip()


def checks_in(source: Source) -> list[_Check]:
    checks = []
    for comment in comments(source):
        if match := _CHECK.match(comment[0]):
            kind, text, offset = match[1] or "", _squeezed(match[2]), comment.start()
            if kind not in _KINDS:
                raise Mismatch(offset, f"expected one of {', '.join('CHECK' + k for k in _KINDS)}")
            if not text:
                raise Mismatch(offset, "expected the text to look for")
            if re.search(r"\[\[[A-Za-z_]\w*(:|\]\])", text):
                raise Mismatch(
                    offset, "[[variables]] are not read; names are kept, so write them out"
                )
            checks.append(_Check(offset, kind, pattern_with_holes(text, offset)))
    return checks


def check_output(source: Source, output: str) -> Iterator[Diagnostic]:
    """Yield the first failure under each label. Comments and blank lines do not count."""
    lines = map(_squeezed, re.split(r"[\r\n]", without_comments(output)))
    text = "\n".join(filter(None, lines))
    groups: list[tuple[int, list[_Check]]] = [(0, [])]
    position = 0
    for check in checks_in(source):
        if check.kind == "-LABEL":
            found = check.pattern.search(text, position)
            if found is None:
                yield _failure(
                    source, check, "no later line of the output has this", text, position
                )
                return
            groups.append((found.start(), []))
            position = found.end()
        groups[-1][1].append(check)
    ends = [start for start, _ in groups[1:]] + [len(text)]
    for (start, checks), end in zip(groups, ends, strict=True):
        if failure := _first_failure(checks, text, start, end):
            yield _failure(source, failure[0], failure[1], text, failure[2])


def _first_failure(
    checks: list[_Check], text: str, position: int, end: int
) -> tuple[_Check, str, int] | None:
    forbidden: list[_Check] = []
    for check in (*checks, None):
        if check and check.kind == "-NOT":
            forbidden.append(check)
            continue
        found = check.pattern.search(text, position, end) if check else None
        if check:
            wanted = {"-NEXT": 1, "-SAME": 0}.get(check.kind)
            if not found or wanted not in (None, text.count("\n", position, found.start())):
                where = {1: "the next line", 0: "the same line", None: "what follows"}[wanted]
                return check, f"{where} in the output does not have this", position
        for each in forbidden:
            if seen := each.pattern.search(text, position, found.start() if found else end):
                return each, "the output has this", seen.start()
        forbidden, position = [], found.end() if found else end
    return None


def _failure(source: Source, check: _Check, message: str, text: str, position: int) -> Diagnostic:
    start = text.rfind("\n", 0, position) + 1
    shown = "\n".join(text[start:].split("\n", _SHOWN_LINES)[:_SHOWN_LINES])
    note = Note("<output>", text.count("\n", 0, start) + 1, 1, "from here on", shown)
    return replace(Mismatch(check.offset, message).diagnostic(source), notes=(note,))
