"""Reads TOML, and finds the places of its faults and keys."""

import re
from typing import Any

from eggcrate.frontend.diagnostics import ReadError
from eggcrate.frontend.source import Source


def parse_toml(source: Source, fault: type[ReadError]) -> dict[str, Any]:
    import tomllib

    if source.is_utf16 or re.search("[\udc80-\udcff]", source.text):
        raise fault(0, "this file is not UTF-8; save it as UTF-8")
    try:
        return tomllib.loads(re.sub("\r(?!\n)", "\n", source.text[source.start :]))
    except RecursionError:
        raise fault(0, "this file is nested too deeply") from None
    except ValueError as error:
        message, _, place = str(error).partition(" (at ")
        numbers = [int(number) for number in re.findall("[0-9]+", place)]
        offset = source.offset(*numbers) if len(numbers) == 2 else len(source.text.rstrip())
        raise fault(offset, message[:1].lower() + message[1:]) from None


def offset_of_key(source: Source, table: str, key: str) -> int:
    """Return where a key of a table stands, or else the table's header. "" is the top level."""
    line_start = r"(?<![^\r\n\ufeff])[ \t]*"
    header = re.search(rf"{line_start}(\[)\s*[\"']?{re.escape(table)}[\"']?\s*[\].]", source.text)
    start = header.start(1) if table and header else 0
    entry = re.compile(rf"{line_start}([\"']?{re.escape(key)}[\"']?\s*=|\[)")
    found = entry.search(source.text, start + bool(table and header))
    return found.start(1) if found and found[1] != "[" else start
