"""Reads an operation at once if an earlier one had the same text but for its value names.

Real programs repeat a few shapes many times, so this spares the formats most of their work.
"""

import re
from collections.abc import Hashable
from itertools import accumulate
from typing import NamedTuple

from eggcrate.frontend.formats.format import Format
from eggcrate.frontend.formats.operation_state import Mention, Parser, Parts
from eggcrate.frontend.ir.core import Form
from eggcrate.frontend.parser.lexer import SUFFIX_NAME

_LONGEST_LINE = 1000
_LINE = re.compile(rf"[^\r\n]{{0,{_LONGEST_LINE}}}")
_VALUE = re.compile(rf"(%{SUFFIX_NAME}(?:#[0-9]+)?)")
# A numbered location differs from one operation to the next, and says nothing about it.
_LOCATION = re.compile(r" loc\(#\w+\)$")


class Parsed(NamedTuple):
    name: str
    form: Form
    format: Format | None
    parts: Parts


class _Entry(NamedTuple):
    """An earlier operation, and for each of its mentions the position among those in the text."""

    parsed: Parsed
    operands: list[int]
    regions: list[int | None]
    arguments: list[int]


class ParseCache:
    def __init__(self, parser: Parser) -> None:
        self._parser = parser
        self._entries: dict[Hashable, _Entry] = {}
        # Of the operation at hand: its text without mentions, its mentions, and its end.
        self._key: Hashable = None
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

    def remember(self, parsed: Parsed) -> None:
        """Keep the operation that `read` missed, if it depends on nothing but its text."""
        parts = parsed.parts
        if parsed.form == "opaque" or parts.successors or self._parser.previous_end != self._end:
            return
        index = {mention: position for position, mention in enumerate(self._mentions)}
        names = [mention for mention, _ in parts.arguments]
        if {*parts.operands, *filter(None, parts.regions), *names} == index.keys():
            self._entries[self._key] = _Entry(
                parsed,
                [index[mention] for mention in parts.operands],
                [index[mention] if mention else None for mention in parts.regions],
                [index[mention] for mention in names],
            )

    def _scan(self) -> None:
        """Take the rest of the line, and after each region that it opens, the rest of that line."""
        parser = self._parser
        start: int | None = parser.start
        texts: list[Hashable] = []
        mentions = self._mentions = []
        while start is not None:
            match = _LINE.match(parser.text, start, parser.limit)
            assert match
            line, self._end = match[0], match.end()
            pieces = _VALUE.split(_LOCATION.sub(" loc()", line) if "loc(" in line else line)
            texts += pieces[::2]
            if names := pieces[1::2]:
                offsets = list(accumulate(map(len, pieces), initial=start))
                mentions += zip(names, offsets[1::2], strict=False)
                if len(set(names)) < len(names):  # An affine map lists a value only once.
                    texts.append(tuple(map(names.index, names)))
            if start := parser.brace_ends.get(self._end - 1):
                mentions.append(("{", self._end - 1))
                texts.append(None)
        self._key = tuple(texts)
