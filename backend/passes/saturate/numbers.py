"""The bits of a number, and how MLIR spells them."""

import math
import operator
import re
import struct
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple


class FloatFormat(NamedTuple):
    width: int
    # The bits of the significand, with the hidden one.
    precision: int
    # The `struct` code of a format that has these bits at its top.
    packing: str

    @property
    def least_exponent(self) -> int:
        """That of the least normal number, as `frexp` gives it."""
        return 3 - (1 << self.width - self.precision - 1)


FLOATS = {
    "f16": FloatFormat(16, 11, "<e"),
    "bf16": FloatFormat(16, 8, "<f"),
    "f32": FloatFormat(32, 24, "<f"),
    "f64": FloatFormat(64, 53, "<d"),
}
# They take integers, or arrays of them.
AFFINE_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "affine-add": operator.add,
    "affine-mul": operator.mul,
    "affine-floordiv": operator.floordiv,
    "affine-ceildiv": lambda a, b: -(-a // b),
    "affine-mod": operator.mod,
}
# Turns a nested list into words.
SEPARATORS = str.maketrans("[],", "   ")

_INTEGER = re.compile("-?(?:0x[0-9a-fA-F]+|[0-9]+)")
_DECIMAL = re.compile(r"-?[0-9]+\.?[0-9]*(?:[eE][-+]?[0-9]+)?")


def integer_width(element: str, index_width: int) -> int:
    """Return 0 for any type but a signless integer or an index."""
    if element == "index":
        return index_width
    return int(element[1:]) if re.fullmatch("i[0-9]{1,4}", element) else 0


def width_of(element: str, index_width: int) -> int:
    """Return 0 for a type whose bits are not read."""
    if element in FLOATS:
        return FLOATS[element].width
    return 8 if element.startswith("f8E") else integer_width(element, index_width)


def signed(bits: int, width: int) -> int:
    return bits - (bits >> width - 1 << width)


def float_of(bits: int, element: str) -> float:
    width, _, packing = FLOATS[element]
    data = bits.to_bytes(width // 8, "little").rjust(struct.calcsize(packing), b"\0")
    return float(struct.unpack(packing, data)[0])


def bits_of(number: float, element: str) -> int:
    """Round to the nearest, and ties to even."""
    of = FLOATS[element]
    try:
        if math.isfinite(number):
            step = max(math.frexp(number)[1], of.least_exponent) - of.precision
            number = math.copysign(math.ldexp(round(math.ldexp(number, -step)), step), number)
        data = struct.pack(of.packing, number)
    except OverflowError:
        data = struct.pack(of.packing, math.copysign(math.inf, number))
    return int.from_bytes(data[-of.width // 8 :], "little")


def read_bits(word: str, element: str, index_width: int) -> int:
    """Raises `ValueError` unless the word is an integer or a float of a known format."""
    word = {"true": "1", "false": "0"}.get(word, word)
    if (width := integer_width(element, index_width)) and _INTEGER.fullmatch(word):
        return int(word, 16 if "x" in word else 10) % (1 << width)
    width = width_of(element, index_width)
    if width and word.startswith("0x") and not int(word, 16) >> width:
        return int(word, 16)
    if element in FLOATS and _DECIMAL.fullmatch(word):
        return bits_of(float(word), element)
    raise ValueError(f"'{word[:40]}' is no number of the type {element}")


def spell(bits: int, element: str) -> str:
    """Return the shortest text that MLIR reads as these bits. An index has 64."""
    if element == "i1":
        return "true" if bits else "false"
    if width := integer_width(element, 64):
        return str(signed(bits, width))
    if element not in FLOATS or not math.isfinite(number := float_of(bits, element)):
        return f"0x{bits:0{width_of(element, 64) // 4}X}"
    near = (float(f"{number:.{digits}g}") for digits in range(1, 18))
    text = repr(next(each for each in near if bits_of(each, element) == bits))
    return text if "." in text else text.replace("e", ".0e")  # MLIR's floats need a point.


def nested(words: Sequence[str], shape: Sequence[int]) -> str:
    for size in reversed(shape):
        words = [f"[{', '.join(words[n : n + size])}]" for n in range(0, len(words), size)]
    return words[0]
