"""Reads an operation at once if an earlier one had the same text but for its names.

Real programs repeat a few shapes many times, so this spares the formats most of their work.
"""

import re
from collections.abc import Hashable, Sequence
from itertools import accumulate
from typing import NamedTuple

from eggcrate.frontend.formats.format import Format
from eggcrate.frontend.formats.operation_state import Mention, Parser, Parts
from eggcrate.frontend.ir.core import Form
from eggcrate.frontend.ir.literals import Attribute
from eggcrate.frontend.parser.lexer import SUFFIX_NAME

_LONGEST_LINE = 1000
LINE = rf".{{0,{_LONGEST_LINE}}}(?<![ \t\r])"
_LINE = re.compile(f"{LINE}|")
_VALUE = re.compile(rf"(%{SUFFIX_NAME}(?:#[0-9]+)?)")
# A numbered location differs from one operation to the next, and says nothing about it.
_LOCATION = re.compile(r" loc\(#\w+\)$")
# The name of a symbol or of a resource. A network has one of each for every weight.
_GLOBAL = re.compile(r"( @| dense_resource<)([A-Za-z_][\w$.]*+)(?=[ >])", re.ASCII)


class Parsed(NamedTuple):
    name: str
    form: Form
    format: Format | None
    parts: Parts


class Entry(NamedTuple):
    """An earlier operation, and for each of its mentions the position among those in the text."""

    parsed: Parsed
    operands: list[int]
    regions: list[int | None]
    arguments: list[int]


class ParseCache:
    def __init__(self, parser: Parser) -> None:
        self._parser = parser
        self._entries: dict[Hashable, Entry] = {}
        # For a line without values, by its text without the names of globals: an earlier one, and
        # those names with the attribute that holds each.
        self._of_globals: dict[Hashable, tuple[Entry, list[tuple[str, str]]]] = {}
        # Of the operation at hand: its text without mentions, its mentions, and its end.
        self._key: tuple[Hashable, ...] = ()
        self._mentions: list[Mention] = []
        self._end = 0

    def read(self) -> Parsed | None:
        """Read the operation whose name is next, or leave the parser where it is."""
        parser = self._parser
        self._scan()
        entry = self._entries.get(self._key)
        if entry is None:
            return None
        before = parser.previous_end
        parser.seek(self._end)
        if parser.start not in parser.starts and parser.token != "}":
            parser.seek(before)
            return None
        (name, form, format, old), operands, regions, arguments = entry
        found = self._mentions
        parts = Parts(
            [found[index] for index in operands],
            old.operand_types,
            old.operand_sizes,
            old.result_types,
            old.attributes,
            [None if index is None else found[index] for index in regions] if regions else [],
            [],
            [(found[i], a[1]) for i, a in zip(arguments, old.arguments, strict=True)]
            if arguments
            else [],
        )
        return Parsed(name, form, format, parts)

    def look_up(self, line: str) -> tuple[Entry | None, Sequence[str]]:
        """Return what is known of an operation on one line, and the values that it names."""
        pieces = _pieces(line)
        names, texts = pieces[1::2], _texts(pieces)
        entry = self._entries.get(texts)
        return entry if entry or names else self._with_other_globals(pieces[0]), names

    def remember(self, parsed: Parsed) -> None:
        """Keep the operation that `read` missed, if it depends on nothing but its text."""
        parts = parsed.parts
        if parsed.form == "opaque" or parts.successors or self._parser.previous_end != self._end:
            return
        index = {mention: position for position, mention in enumerate(self._mentions)}
        names = [mention for mention, _ in parts.arguments]
        if {*parts.operands, *filter(None, parts.regions), *names} == index.keys():
            entry = self._entries[self._key] = Entry(
                parsed,
                [index[mention] for mention in parts.operands],
                [index[mention] if mention else None for mention in parts.regions],
                [index[mention] for mention in names],
            )
            if not index:
                self._remember_globals(str(self._key[0]), entry)

    def _remember_globals(self, line: str, entry: Entry) -> None:
        pieces, attributes = _GLOBAL.split(line), entry.parsed.parts.attributes
        holders = []
        for name in pieces[2::3]:
            found = [key for key, each in attributes.items() if name in each.text]
            if len(found) != 1 or line.count(name) != 1 or not _names(attributes[found[0]], name):
                return
            holders.append((name, found[0]))
        if holders:
            del pieces[2::3]
            self._of_globals[tuple(pieces)] = entry, holders

    def _with_other_globals(self, line: str) -> Entry | None:
        pieces = _GLOBAL.split(line)
        names = pieces[2::3]
        del pieces[2::3]
        if not (known := self._of_globals.get(tuple(pieces))):
            return None
        ((name, form, format, parts), _, regions, _), holders = known
        attributes = dict(parts.attributes)
        for (old, key), new in zip(holders, names, strict=True):
            attributes[key] = _renamed(attributes[key], old, new)
        parts = Parts([], [], parts.operand_sizes, parts.result_types, attributes, [], [], [])
        return Entry(Parsed(name, form, format, parts), [], regions, [])

    def _scan(self) -> None:
        """Take the rest of the line, and after each region that it opens, the rest of that line."""
        parser = self._parser
        start: int | None = parser.start
        self._key = ()
        mentions = self._mentions = []
        while start is not None:
            match = _LINE.match(parser.text, start, parser.limit)
            assert match
            pieces, self._end = _pieces(match[0]), match.end()
            self._key += _texts(pieces)
            if len(pieces) > 1:
                offsets = list(accumulate(map(len, pieces), initial=start))
                mentions += zip(pieces[1::2], offsets[1::2], strict=False)
            if start := parser.brace_ends.get(self._end - 1):
                mentions.append(("{", self._end - 1))
                self._key += (None,)


def _pieces(line: str) -> list[str]:
    """Every second piece is the name of a value."""
    return _VALUE.split(_LOCATION.sub(" loc()", line) if "loc(" in line else line)


def _texts(pieces: list[str]) -> tuple[Hashable, ...]:
    # An affine map lists a value only once, so it matters which names are the same.
    if len(pieces) > 3 and len(set(names := pieces[1::2])) < len(names):
        return *pieces[::2], tuple(map(names.index, names))
    return tuple(pieces[::2])


def _names(attribute: Attribute, name: str) -> bool:
    return attribute.strings == (name,) or attribute.text.startswith(f"dense_resource<{name}>")


def _renamed(attribute: Attribute, old: str, new: str) -> Attribute:
    kind, text = attribute.kind, attribute.text
    if attribute.strings:
        return Attribute(kind, text.replace(old, new), attribute.type, strings=(new,))
    return Attribute(kind, text.replace(f"<{old}>", f"<{new}>"), attribute.type)
