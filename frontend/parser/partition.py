"""Partitions a file into pieces that can be checked apart, without reading its operations.

A piece is the file with some of its lines left empty, so that places stay what they are.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from eggcrate.frontend.formats.registry import BUILT_IN
from eggcrate.frontend.parser.lexer import BARE_NAME, STRING
from eggcrate.frontend.parser.outline import Level, level_within
from eggcrate.frontend.parser.split import chunk_spans
from eggcrate.frontend.source import Source, Span

_SYMBOL = re.compile(rf"@({BARE_NAME}|{STRING})")
_GENERIC_SYMBOL = re.compile(rf"sym_name\s*=\s*({STRING})")
_NAME = re.compile(rf'"?({BARE_NAME})|')
_MODULES = ("module", "builtin.module")
# Ties together all that is not isolated, as it may run in order or share values.
_TOP_LEVEL = ""

Lines = range


def partition(source: Source, split_input_file: bool, count: int) -> list[str]:
    """Return at most `count` texts. If one of them cannot be read, the cuts may be to blame."""
    groups = unrelated_groups(source, split_input_file)
    shares: list[list[Lines]] = [[] for _ in groups[:count]]
    sizes = [0] * len(shares)
    for group in sorted(groups, key=_size, reverse=True):
        least = sizes.index(min(sizes))
        shares[least] += group
        sizes[least] += _size(group)
    if not shares[1:] or max(sizes) > 0.8 * sum(sizes):
        return [source.text]
    others = ([each for s in shares if s is not own for each in s] for own in shares)
    return [without(source, dropped).text for dropped in others]


def unrelated_groups(source: Source, split_input_file: bool) -> list[list[Lines]]:
    """Return the lines of each part of a split file, or else of functions that name no others."""
    spans = chunk_spans(source, split_input_file)
    if spans[0].moment:  # A log reports each finding once, whichever dumps have it.
        return []
    if not spans[1:]:
        return _groups_by_symbol(source, spans[0])
    lines = [*(source.place(span.start)[0] for span in spans), _last_line(source) + 1]
    return [[Lines(*pair)] for pair in pairwise(lines)]


def offsets(source: Source, lines: Lines) -> tuple[int, int]:
    last = _last_line(source)
    start, end = (
        source.offset(n, 1) if n <= last else len(source.text) for n in (lines.start, lines.stop)
    )
    return start, end


def without(source: Source, dropped: Iterable[Lines], keeps_lines: bool = True) -> Source:
    blank = source.line_break * keeps_lines
    return source.spliced((*offsets(source, each), blank * len(each)) for each in dropped)


def _last_line(source: Source) -> int:
    return source.place(len(source.text))[0]


def _size(group: Sequence[Lines]) -> int:
    return sum(map(len, group))


def _groups_by_symbol(source: Source, span: Span) -> list[list[Lines]]:
    """Group the operations of a module so that no symbol is named in two groups."""
    items = list(_items(source, span))
    holders: defaultdict[str, list[int]] = defaultdict(list)
    for index, (_, symbols) in enumerate(items):
        for symbol in symbols:
            holders[symbol].append(index)
    groups: list[list[Lines]] = []
    unplaced = dict.fromkeys(range(len(items)))
    while unplaced:
        members = [unplaced.popitem()[0]]
        for member in members:
            for other in (n for symbol in items[member][1] for n in holders.pop(symbol, ())):
                if other in unplaced:
                    del unplaced[other]
                    members.append(other)
        groups.append([items[member][0] for member in members])
    return groups


def _items(source: Source, span: Span) -> Iterator[tuple[Lines, set[str]]]:
    """Yield the lines of each operation, with the comments above it, and the symbols it names."""
    text, level = source.text, _body(source.text, span)
    if level is None:
        return
    bounds = [*level.starts, level.end]
    if any(_is_alias(text, start) and "@" in text[start:end] for start, end in pairwise(bounds)):
        return
    lines = [_first_line(source, start) for start in level.starts]
    lines.append(source.place(level.end)[0] + (level.end == span.end))
    if level.end < span.end and text[source.offset(lines[-1], 1) : level.end].strip():
        return
    for (start, end), pair in zip(pairwise(bounds), pairwise(lines), strict=True):
        if not _is_alias(text, start):
            found = _SYMBOL.findall(text, start, end) + _GENERIC_SYMBOL.findall(text, start, end)
            format = BUILT_IN.format_of(_name_at(text, start))
            found += [_TOP_LEVEL] * (format is None or "isolated" not in format.traits)
            yield Lines(*pair), {symbol.strip('"') for symbol in found}


def _body(text: str, span: Span) -> Level | None:
    """Return the top level of the file, or of the one module that it consists of."""
    top = level_within(text, span.start, span.end)
    operations = [start for start in top.starts if not _is_alias(text, start)]
    if len(operations) != 1 or _name_at(text, operations[0]) not in _MODULES:
        return top
    following = next((start for start in top.starts if start > operations[0]), span.end)
    braces = [each for each in top.braces if operations[0] < each[0] < following]
    if not braces or "@" in text[: operations[0]] + text[following:]:
        return None
    opening, closing = max(braces, key=lambda pair: pair[1] - pair[0])
    return level_within(text, opening + 1, closing)


def _is_alias(text: str, start: int) -> bool:
    return text.startswith(("#", "!", "{-#"), start)


def _name_at(text: str, start: int) -> str:
    found = _NAME.match(text, start)
    return (found and found[1]) or ""


def _first_line(source: Source, offset: int) -> int:
    line = source.place(offset)[0]
    while line > 1 and source.line(line - 1).lstrip()[:2] in ("", "//"):
        line -= 1
    return line
