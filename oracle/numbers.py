"""Integers of a width, floats of a format, and their literals."""

import math
import re
import struct
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from eggcrate.frontend.ir.literals import Type
from eggcrate.oracle.values import Poison, unsupported

# The bits of the exponent, and those of the fraction.
FLOATS = {"f16": (5, 10), "bf16": (8, 7), "f32": (8, 23), "f64": (11, 52)}
# In the order of their numbers in the generic form.
ROUNDING_MODES = ("to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away")
_SINGLE = struct.Struct("f")


class EitherZero(float):
    """A zero whose sign the `nsz` flag has left open."""


def element_of(of: Type | None) -> Type:
    if of is None:
        raise unsupported("a value of an unknown type")
    return of.element if of.element and of.kind != "complex" else of


@cache
def width_of(element: str) -> int:
    """Return 0 for what is no number."""
    if element in FLOATS:
        return 1 + sum(FLOATS[element])
    found = re.fullmatch("[su]?i([0-9]+)", element)
    return int(found[1]) if found else 64 * (element == "index")


def is_float(element: str) -> bool:
    return element in FLOATS


def wrap(number: int, width: int) -> int:
    return number & 1 if width == 1 else signed(number, width)


def signed(number: int, width: int) -> int:
    half = 1 << width >> 1
    return (number + half) % (1 << width) - half


def unsigned(number: int, width: int) -> int:
    return number % (1 << width)


def least_normal(element: str) -> float:
    return math.ldexp(1, 2 - (1 << FLOATS[element][0] - 1))


def round_to(number: float | Fraction, element: str, mode: str = ROUNDING_MODES[0]) -> float:
    """Round to a float of a type. Integers and fractions are exact, and are rounded only once."""
    if element not in FLOATS:
        raise unsupported(f"floats of the type {element}")
    if isinstance(number, float) and (element == "f64" or not number or not math.isfinite(number)):
        return number
    is_usual = element == "f32" and mode == "to_nearest_even"
    if is_usual and isinstance(number, float) and -3e38 < number < 3e38:
        single: float = _SINGLE.unpack(_SINGLE.pack(number))[0]
        return single
    exponent_bits, fraction_bits = FLOATS[element]
    greatest = 1 << exponent_bits - 1
    numerator, denominator = number.as_integer_ratio()
    size = abs(numerator)
    # Every denominator is a power of two.
    scale = denominator.bit_length() - 1
    unit = max(size.bit_length() - scale, 3 - greatest) - fraction_bits - 1
    spare = max(0, unit + scale)
    units, rest = divmod(size, 1 << spare)
    is_down = mode in ("toward_zero", "downward" if number > 0 else "upward")
    if "nearest" in mode:
        units += 2 * rest + (units & 1 or "away" in mode) > 1 << spare
    elif rest and not is_down:
        units += 1
    if units.bit_length() + spare - scale <= greatest:
        rounded = math.ldexp(units, spare - scale)
    else:
        rounded = from_bits(to_bits(math.inf, element) - is_down, element)
    return -rounded if number < 0 else rounded


def from_bits(bits: int, element: str) -> Any:
    if not is_float(element):
        return wrap(bits, width_of(element))
    code, size = {"f16": ("e", 2), "f64": ("d", 8)}.get(element, ("f", 4))
    bits = unsigned(bits, width_of(element)) << 16 * (element == "bf16")
    return struct.unpack(f"<{code}", bits.to_bytes(size, "little"))[0]


def to_bits(number: Any, element: str) -> int:
    if not is_float(element):
        return unsigned(number, width_of(element))
    packed = struct.pack("<" + {"f16": "e", "f64": "d"}.get(element, "f"), number)
    return int.from_bytes(packed, "little") >> 16 * (element == "bf16")


def convert(number: Any, element: str) -> Any:
    """Make any Python number one of a type."""
    if isinstance(number, Poison) or not width_of(element):
        return number
    return round_to(number, element) if is_float(element) else wrap(int(number), width_of(element))


def read_number(text: str, element: str) -> Any:
    if not width_of(element):
        raise unsupported(f"constants of the type {element}")
    if text in ("true", "false"):
        return int(text == "true")
    if is_float(element):
        return from_bits(int(text, 16), element) if "x" in text else round_to(float(text), element)
    return wrap(int(text, 16 if "x" in text else 10), width_of(element))


def read_elements(body: str, element: str, count: int) -> list[Any]:
    """Read what stands between the brackets of `dense<...>`."""
    if body.startswith('"'):
        data, size = bytes.fromhex(body[3:-1]), (width_of(element) + 7) // 8
        if element == "i1" and len(data) < count:  # Eight to a byte, or one byte for a splat.
            return [data[n // 8 % len(data)] >> n % 8 & 1 for n in range(count)]
        pieces = (data[first : first + size] for first in range(0, len(data), size))
        elements = [from_bits(int.from_bytes(piece, "little"), element) for piece in pieces]
    else:
        elements = [read_number(word, element) for word in re.findall(r"[^\s\[\],]+", body)]
    return elements * count if len(elements) == 1 else elements


def spell(number: Any, element: str) -> str:
    """Return a literal that reads back as the number."""
    if element == "i1":
        return "true" if number else "false"
    if not is_float(element):
        return str(number)
    if not math.isfinite(number):
        return f"0x{to_bits(number, element):0{width_of(element) // 4}X}"
    text = repr(float(number))
    return text if "." in text else text.replace("e", ".0e")


@cache
def edge_values(element: str) -> Sequence[Any]:
    """The numbers at which arithmetic goes wrong, the plainest first."""
    if is_float(element):
        greatest = from_bits(to_bits(math.inf, element) - 1, element)
        usual = (1.0, 0.0, 2.0, -1.0, 3.0, -0.0, 0.5, 4.0, 0.1, -7.0, greatest, math.inf, math.nan)
        return [convert(each, element) for each in (*usual, from_bits(1, element))]
    top = 1 << width_of(element) - 1
    usual_integers = (1, 0, 2, -1, 8, 3, -9, 4, 7, -2, top - 1, -top, top >> 1, 100)
    return list(dict.fromkeys(convert(each, element) for each in usual_integers))
