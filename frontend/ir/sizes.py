"""How much memory a value of a type takes."""

import re
from math import prod

from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.literals import Type

# For an index, and for a dialect's own type.
_POINTER_BYTES = 8
_LARGEST = 1e18
_WIDEST_SCALAR_ALIGNMENT = 16
_SCALAR = re.compile("(?:[su]?i|[bt]?f)([0-9]{1,8})")
USUAL_INDEX_WIDTH = 64
# As in `#dlti.dl_spec<index = 32>`, and the older `#dlti.dl_entry<index, 32>`.
_INDEX_ENTRY = re.compile(r"[<,]\s*index\s*[=,]\s*([0-9]{1,8})\b")


def data_layout(operation: Operation) -> str:
    """Return the text of the data layouts that hold inside the operation, the nearest first."""
    scopes = (operation, *operation.ancestors())
    texts = (attribute.text for scope in scopes for attribute in scope.attributes.values())
    return " ".join(text for text in texts if text.startswith("#dlti.dl_spec<"))


def index_width(operation: Operation) -> int:
    """Return the bits of an `index` inside the operation."""
    return _index_width(data_layout(operation))


def _index_width(layout: str) -> int:
    entry = _INDEX_ENTRY.search(layout)
    return int(entry[1]) if entry else USUAL_INDEX_WIDTH


def element_layout(of: Type, layout: str) -> tuple[int, int] | None:
    """Return the bytes and the alignment of a buffer's element, if it is of a built-in type.

    Where MLIR and LLVM disagree, as on a vector of `i1`, these are enough for both.
    """
    if of.kind == "memref":
        fields = 2 if "*" in of.shape else 3 + 2 * len(of.shape)
        return fields * _POINTER_BYTES, _POINTER_BYTES
    if of.element is None:
        return _scalar_layout(f"i{_index_width(layout)}" if of.text == "index" else of.text, layout)
    inner = element_layout(of.element, layout)
    if inner and of.kind == "complex":
        return 2 * inner[0], inner[1]
    if not (inner and of.kind == "vector" and all(map(str.isdigit, of.shape))):
        return None
    *rows, lanes = [*map(int, of.shape)] or [1]
    row = _power_of_two(lanes * inner[0])
    return (size, row) if (size := prod(rows) * row) < _LARGEST else None


def _scalar_layout(text: str, layout: str) -> tuple[int, int] | None:
    if not (bits := _SCALAR.match(text)):
        return None
    size = -(-int(bits[1]) // 8)
    alignment = min(_power_of_two(size), _WIDEST_SCALAR_ALIGNMENT)
    signless = re.escape(text.lstrip("su"))
    if stated := re.search(rf"[<,]\s*{signless}\s*[=,]\s*dense<\[?\s*([0-9]{{1,6}})", layout):
        alignment = max(alignment, _power_of_two(int(stated[1]) // 8))
    return -(-size // alignment) * alignment, alignment


def _power_of_two(number: int) -> int:
    return 1 << max(number - 1, 0).bit_length()


def bytes_of(of: Type) -> float:
    """A dynamic size counts as 1, and an element takes whole bytes."""
    if of.element is None:
        bits = _SCALAR.match(of.text)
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
