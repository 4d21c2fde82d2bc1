"""Switches diagnostics off and on, by the options and by `// eggcrate:` comments."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal, get_args

from eggcrate._codes import all_codes, built_in_codes, unknown_code
from eggcrate._comments import comments
from eggcrate.frontend.diagnostics import (
    Diagnostic,
    ReadError,
    UnknownName,
    diagnose,
    in_source_order,
)
from eggcrate.frontend.source import Source

Level = Literal["off", "on", "remark", "warning", "error"]
LEVELS: tuple[Level, ...] = get_args(Level)

_MARK = "eggcrate:"
_VERBS = ("disable", "enable", "disable-file")
_COMMENT = re.compile(rf"//+[ \t]*({_MARK})[ \t]*([\w-]*)[ \t=:]*(.*?)(?:\s--(?:\s|$)|//|$)")
_WORD = re.compile(r"[^\s,]+")
# The line of a comment that holds for the whole file, and the code that stands for all.
_FILE, _ALL = 0, ""
_NEARLY = 0.75
_STOPS = "'{}' stops the work, so it cannot be switched"


def check_switches(codes: Iterable[str], rules: Sequence[object]) -> None:
    """Raise `UnknownName` unless each code is one that can be switched."""
    for code in codes:
        if _is_fixed(code):
            raise UnknownName(_STOPS.format(code))
        if code not in built_in_codes():
            from eggcrate._config.rule_files import rule_sources

            files = rule_sources(rules)
            # A rule may take its code from a table, so any string in a rule file will do.
            if not any(f'"{code}"' in file.text for file in files):
                raise unknown_code(code, list(all_codes(rules)))


def switched(
    source: Source,
    diagnostics: Iterable[Diagnostic],
    levels: Mapping[str, Level],
    keeps_errors: bool = False,
) -> list[Diagnostic]:
    """A line's comment comes before the file's, and that before the options.

    `keeps_errors` is for a command that any error has stopped. It reports no faulty comments.
    """
    diagnostics = list(diagnostics)
    if not levels and _MARK not in source.text:
        return diagnostics
    states: dict[tuple[int, str], bool] = {}
    faults = list(_read_comments(source, {d.code for d in diagnostics}, states))
    if faults and not keeps_errors:
        diagnostics = in_source_order(diagnostics + faults)
    kept = []
    for found in diagnostics:
        if _is_fixed(found.code) or (keeps_errors and found.severity == "error"):
            kept.append(found)
            continue
        level = levels.get(found.code, "on")
        keys = ((line, code) for line in (found.line, _FILE) for code in (found.code, _ALL))
        if next((states[key] for key in keys if key in states), level != "off"):
            severity = found.severity if level in ("on", "off") else level
            kept.append(replace(found, severity=severity))
    return kept


def _is_fixed(code: str) -> bool:
    return code in built_in_codes() and built_in_codes()[code].fixed


def _read_comments(
    source: Source, reported: set[str], states: dict[tuple[int, str], bool]
) -> Iterator[Diagnostic]:
    """Note for each line and code whether it is on, and yield the faults of the comments."""
    for comment in comments(source) if _MARK in source.text else ():
        if match := _COMMENT.search(source.text, *comment.span()):
            try:
                codes = list(_codes(match, reported))
            except ReadError as error:
                yield diagnose(source, error.offset, "warning", "invalid-comment", error.message)
                continue
            line = _FILE if match[2] == "disable-file" else _line_meant(source, comment.start())
            states.update(((line, code), match[2] == "enable") for code in codes or [_ALL])


def _codes(comment: re.Match[str], reported: set[str]) -> Iterator[str]:
    from difflib import get_close_matches

    if comment[2] not in _VERBS:
        raise ReadError(comment.start(2), "expected disable, enable or disable-file")
    for word in _WORD.finditer(comment.string, *comment.span(3)):
        code, known = word[0], {*built_in_codes(), *reported}
        if _is_fixed(code):
            raise ReadError(word.start(), _STOPS.format(code))
        if not re.fullmatch(r"[\w./:-]+", code) and code not in known:
            raise ReadError(word.start(), "expected codes between commas, and a reason after --")
        # It may be the code of a rule that is not loaded, unless it is nearly one of ours.
        if code not in known and (near := get_close_matches(code, known, 1, _NEARLY)):
            raise ReadError(word.start(), f"unknown code '{code}'; did you mean '{near[0]}'?")
        yield code


def _line_meant(source: Source, offset: int) -> int:
    """A comment on a line of its own is about the next line of code."""
    line, last = source.place(offset)[0], source.place(len(source.text))[0]
    while line < last and source.line(line).lstrip()[:2] in ("", "//"):
        line += 1
    return line
