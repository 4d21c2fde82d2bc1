"""Checks diagnostics against comments such as `// expected-error @below {{text}}`."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from eggcrate._comments import comments
from eggcrate.frontend.diagnostics import Diagnostic, ReadError, diagnose, in_source_order
from eggcrate.frontend.source import Source

_EXPECTATION = re.compile(r"expected-(error|warning|remark|note)(-re)?(?![\w-])")
_REST = re.compile(r"\s*(?:@([+-]\d{1,9}|above|below|unknown))?\s*\{\{(.*)\}\}\s*$")
# A regular expression within literal text.
HOLE = r"\{\{(.*?\}*)\}\}"
_BRACKETS = re.compile(r"\\.|\[(\^?\]?(?:\[:\w+:\]|\\.|[^\]])*+)\]")
_POSIX_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r"\s",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}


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


def python_regex(pattern: str, offset: int) -> str:
    """In LLVM's patterns there are classes such as `[[:digit:]]`, and `[^x]` stays on its line."""

    def member(match: re.Match[str]) -> str:
        if match[1] and match[1] not in _POSIX_CLASSES:
            raise re.error(f"there is no class {match[0]}")
        return _POSIX_CLASSES.get(match[1]) or "\\" + match[0][-1]

    def brackets(match: re.Match[str]) -> str:
        members = re.sub(r"\[:(\w+):\]|\\.|\[", member, match[1])
        return f"(?:(?!\n)[{members}])" if members[:1] == "^" else f"[{members}]"

    try:
        converted = _BRACKETS.sub(lambda match: brackets(match) if match[1] else match[0], pattern)
        return re.compile(f"(?:{converted})").pattern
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
        pieces = enumerate(re.split(HOLE, text) if match[2] else [text])
        regexes = (python_regex(p, offset) if n % 2 else re.escape(p) for n, p in pieces)
        pattern = re.compile("".join(regexes))
        yield _Expectation(offset, match[1], None if where == "unknown" else line, text, pattern)


def verify(
    source: Source, diagnostics: Sequence[Diagnostic], unjudged: Collection[str] = ()
) -> list[Diagnostic]:
    """Every error and warning must be expected, unless its code is unjudged. Others may be."""
    try:
        expectations = list(_expectations(source))
    except Mismatch as error:
        return [error.diagnostic(source)]
    by_line = defaultdict(list)
    for expectation in expectations:
        by_line[expectation.line, expectation.severity].append(expectation)

    def fitting(line: int, severity: str, text: str) -> list[_Expectation]:
        near = (*by_line[line, severity], *by_line[None, severity])
        return [expectation for expectation in near if expectation.pattern.search(text)]

    failures, candidates = [], []
    for found in diagnostics:
        text = f"{found.message} [{found.code}]"
        candidates.append(fitting(found.line, found.severity, text))
        if not (candidates[-1] or found.code in unjudged or found.severity == "remark"):
            message = f"unexpected {found.severity}: {text}"
            failures.append(replace(found, severity="error", code=Mismatch.code, message=message))
        candidates += (fitting(note.line, "note", note.message) for note in found.notes)
    met = _met(candidates)
    for each in (expectation for expectation in expectations if expectation not in met):
        message = f'expected {each.severity} "{each.text}" was not produced'
        failures.append(diagnose(source, each.offset, "error", Mismatch.code, message))
    return in_source_order(failures)


def expected_codes(source: Source, diagnostics: Sequence[Diagnostic]) -> set[str]:
    """Return the codes of which an expectation has the words, wherever it stands."""
    with suppress(Mismatch):  # `verify` reports it.
        patterns = [e.pattern for e in _expectations(source) if e.severity != "note"]
        texts = {f"{each.message} [{each.code}]": each.code for each in diagnostics}
        return {code for text, code in texts.items() if any(p.search(text) for p in patterns)}
    return set()


def _met(candidates: Sequence[Sequence[_Expectation]]) -> set[_Expectation]:
    """Each diagnostic meets one of the expectations that it fits: a maximum bipartite matching."""
    if not any(each[1:] for each in candidates):
        return {each[0] for each in candidates if each}
    import networkx

    graph: networkx.Graph[int | _Expectation] = networkx.Graph()
    graph.add_edges_from((n, each) for n, fitting in enumerate(candidates) for each in fitting)
    numbers = [node for node in graph if isinstance(node, int)]
    matching = networkx.bipartite.hopcroft_karp_matching(graph, numbers)
    return {matching[number] for number in numbers if number in matching}
