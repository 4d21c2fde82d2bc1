"""Cuts a file into the parts that are read apart: split chunks, or the dumps in a log of passes."""

import re
from collections.abc import Iterator

from eggcrate.frontend.source import Source, Span

_LINE_START = r"(?<![^\r\n\ufeff])"
_SEPARATOR = re.compile(r"// -----")
_HEADER = re.compile(r"// (?:-----//|\*\*\*) IR Dump (Before|After) ([^\r\n]*)")
_HEADER_TAIL = re.compile(r"\s*(?:\('[^']*' operation[^)]*\)\s*)?(?://----- //|\*\*\*)?\s*$")
# Where the tool's own messages, or its report of times, begin.
_NOISE = re.compile(rf"{_LINE_START}(?:(?:[^\s/][^\r\n]*?: )?(?:error|warning|note|remark): |===-)")
# Where the tool's output follows the last dump.
_OUTPUT = re.compile(
    rf"""{_LINE_START}\}}[^\r\n]*+ (?:\r?\n\#loc[^\r\n]*+|(?!))*+ (?:\s*\{{-\#[^\#]*+\#-\}})?
    \r?\n\s*\n (?=[\#!]\w+\ = | module | "builtin)""",
    re.VERBOSE,
)


def chunk_spans(source: Source, split_input_file: bool) -> list[Span]:
    text = source.text
    headers = [match for match in _HEADER.finditer(text) if _starts_line(source, match.start())]
    if headers:
        return list(_dumps(source, headers))
    found = _SEPARATOR.finditer(text) if split_input_file else ()
    cuts = [match.start() for match in found if _starts_line(source, match.start())]
    return list(map(Span, [source.start, *cuts], [*cuts, len(text)]))


def _starts_line(source: Source, offset: int) -> bool:
    before = source.text[max(source.start, offset - 200) : offset].rstrip(" \t")
    return before[-1:] in ("", "\r", "\n")


def _dumps(source: Source, headers: list[re.Match[str]]) -> Iterator[Span]:
    text = source.text
    ends = [*(header.start() for header in headers[1:]), len(text)]
    for header, end in zip(headers, ends, strict=True):
        if noise := _NOISE.search(text, header.end(), end):
            end = noise.start()
        if output := _OUTPUT.search(text, header.end(), end):
            end = output.end()
        yield Span(header.start(), end, f"{header[1].lower()} {_HEADER_TAIL.sub('', header[2])}")


def is_dump(text: str) -> bool:
    return bool(_HEADER.match(text.removeprefix("\ufeff")))
