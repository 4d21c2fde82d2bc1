"""How much memory a value of a type takes."""

import re

from eggcrate.frontend.literals import Type

# For an index, and for a dialect's own type.
_POINTER_BYTES = 8
_LARGEST = 1e18


def bytes_of(of: Type) -> float:
    """A dynamic size counts as 1, and an element takes whole bytes."""
    if of.element is None:
        bits = re.match("(?:[su]?i|[bt]?f)([0-9]{1,8})", of.text)
        return float(-(-int(bits[1]) // 8) if bits else _POINTER_BYTES)
    size = bytes_of(of.element) * (2 if of.kind == "complex" else 1)
    for stated in (each.strip("[]") for each in of.shape):
        size = min(size * min(float(stated), _LARGEST), _LARGEST) if stated.isdigit() else size
    return size
