"""The flags by which an operation promises more than its plain form, as bits of one number."""

import re
from collections.abc import Mapping

from eggcrate.frontend.ir.literals import UNIT, Attribute

_LISTS = {
    "fastmath": ("arith.fastmath", "reassoc nnan ninf nsz arcp contract afn"),
    "overflowFlags": ("arith.overflow", "nsw nuw"),
}
_EXACT = "isExact"
_WORDS = [*(word for _, words in _LISTS.values() for word in words.split()), "exact"]
BITS = {word: 1 << n for n, word in enumerate(_WORDS)}
BITS["fast"] = sum(BITS[word] for word in _LISTS["fastmath"][1].split())


def split_flags(attributes: Mapping[str, Attribute]) -> tuple[int, dict[str, Attribute]]:
    """Return an operation's flags, and its other attributes."""
    flags, others = 0, {}
    for name, attribute in attributes.items():
        listed = name in _LISTS and re.fullmatch(rf"#{_LISTS[name][0]}<(.*)>", attribute.text)
        words = set(re.findall(r"\w+", listed[1])) - {"none"} if listed else set()
        if name == _EXACT and attribute.text == UNIT.text:
            flags |= BITS["exact"]
        elif listed and words <= BITS.keys():
            for word in words:
                flags |= BITS[word]
        else:
            others[name] = attribute
    return flags, others


def flag_attributes(flags: int) -> dict[str, Attribute]:
    attributes = {_EXACT: UNIT} if flags & BITS["exact"] else {}
    for name, (prefix, known) in _LISTS.items():
        words = [word for word in known.split() if flags & BITS[word]]
        if words:
            listed = (
                "fast" if sum(map(BITS.__getitem__, words)) == BITS["fast"] else ",".join(words)
            )
            attributes[name] = Attribute("other", f"#{prefix}<{listed}>")
    return attributes
