"""What every output is made of: text that is safe to print, aligned columns and JSON lists."""

import json
import re
from collections.abc import Iterable, Sequence

from eggcrate.frontend.diagnostics import Diagnostic, Note

# What a marker underlines: results and an operation's name, or else one token.
_MARKED = re.compile(r'%[\w$.:, %-]*= *[\w$."]+|[%^@#!"]?[\w$.#-]+"?|')
_MARKED_BY_NOTE = re.compile(r'[%^@#!"]?[\w$.#-]+"?|')
# Control characters could drive a terminal, and stray bytes cannot be printed.
_UNPRINTABLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def printed(lines: Iterable[str]) -> str:
    return "".join(f"{printable(line)}\n" for line in lines)


def marked_length(item: Diagnostic | Note) -> int:
    """Return how many characters of the source line the item is about."""
    pattern = _MARKED_BY_NOTE if isinstance(item, Note) else _MARKED
    marked = pattern.match(item.source_line, item.column - 1)
    return len(marked[0]) if marked else 0


def aligned(rows: Sequence[Sequence[object]]) -> str:
    texts = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    return "".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in texts)


def json_list(items: Iterable[object]) -> str:
    """One item a line, which suits both programs and `grep`."""
    lines = ",\n".join(f"  {json.dumps(item)}" for item in items)
    return f"[\n{lines}\n]\n" if lines else "[]\n"
