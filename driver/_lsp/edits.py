"""Turns the output of a pass into the least edits of its input."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate

from eggcrate.frontend.source import Splice

# Lines are compared first, and then the tokens of those that differ.
_UNITS = (re.compile(r"[^\r\n]*(?:\r\n?|\n)|.+"), re.compile(r"\r\n|[%@^#!]?[\w$.]+| +|[\s\S]"))


def edits_between(
    old: str, new: str, start: int = 0, units: Sequence[re.Pattern[str]] = _UNITS
) -> Iterator[Splice]:
    if not (units and old and new):
        yield start, start + len(old), new
        return
    before, after = units[0].findall(old), units[0].findall(new)
    offsets = [0, *accumulate(map(len, before))]
    for tag, first, last, begin, end in SequenceMatcher(None, before, after).get_opcodes():
        if tag != "equal":
            changed, written = "".join(before[first:last]), "".join(after[begin:end])
            yield from edits_between(changed, written, start + offsets[first], units[1:])
