"""How much memory a value of a type takes."""

import re

from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.literals import Type

# For an index, and for a dialect's own type.
_POINTER_BYTES = 8
_LARGEST = 1e18
USUAL_INDEX_WIDTH = 64
# As in `#dlti.dl_spec<index = 32>`, and the older `#dlti.dl_entry<index, 32>`.
_INDEX_ENTRY = re.compile(r"[<,]\s*index\s*[=,]\s*([0-9]{1,8})\b")


def index_width(operation: Operation) -> int:
    """Return the bits of an `index` inside the operation, by the nearest data layout."""
    for scope in (operation, *operation.ancestors()):
        for attribute in scope.attributes.values():
            is_layout = attribute.text.startswith("#dlti.dl_spec<")
            if is_layout and (entry := _INDEX_ENTRY.search(attribute.text)):
                return int(entry[1])
    return USUAL_INDEX_WIDTH


def bytes_of(of: Type) -> float:
    """A dynamic size counts as 1, and an element takes whole bytes."""
    if of.element is None:
        bits = re.match("(?:[su]?i|[bt]?f)([0-9]{1,8})", of.text)
        return float(-(-int(bits[1]) // 8) if bits else _POINTER_BYTES)
    size = bytes_of(of.element) * (2 if of.kind == "complex" else 1)
    for stated in (each.strip("[]") for each in of.shape):
        size = min(size * min(float(stated), _LARGEST), _LARGEST) if stated.isdigit() else size
    return size


def stored_bytes(of: Type, at: Operation) -> int | None:
    """Return the distance between two elements of a buffer, if every target agrees on it."""
    if of.text == "index":
        return index_width(at) // 8
    if of.kind == "complex" and of.element:
        return 2 * (stored_bytes(of.element, at) or 0) or None
    scalar = of.element if of.kind == "vector" and len(of.shape) == 1 else of
    if not (scalar and re.fullmatch(r"(?:[su]?i|b?f)(?:8|16|32|64)|i1|f8\w+", scalar.text)):
        return None
    size = int(bytes_of(of))
    is_plain = scalar is of or (of.shape[0].isdigit() and scalar.text != "i1")
    return size if is_plain and size.bit_count() == 1 else None
