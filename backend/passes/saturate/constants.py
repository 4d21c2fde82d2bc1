"""Scalar and splat constants as numbers, and back."""

import math
import re
import struct

from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.literals import Attribute, Type
from eggcrate.frontend.parser.attributes import parse_attribute

OPERATION = "arith.constant"
INTEGER, FLOAT, NEGATIVE_ZERO = "integer-constant", "float-constant", "negative-zero"
CONSTANTS = (INTEGER, FLOAT, NEGATIVE_ZERO)

_NUMBER = re.compile(
    r"(?:dense<)?(true|false|-?[0-9]{1,40}|-?[0-9]+\.?[0-9]*(?:[eE][-+]?[0-9]+)?)>?"
)
_PACKINGS = {"f16": "e", "f32": "f", "f64": "d"}
# Further types that have both zeros. Some floats of 8 bits have one, or none.
_ZEROED = ("bf16", "f80", "f128")


def _element(of: Type) -> str:
    return of.element.text if of.element and of.kind in ("tensor", "vector") else of.text


def _rounded(number: float, element: str) -> float | None:
    try:
        if element == "bf16" and 1e-37 < abs(number) < 1e38:
            fraction, exponent = math.frexp(number)
            return math.ldexp(round(fraction * 256), exponent - 8)
        packing = _PACKINGS.get(element) or ("d" if number == 0 and element in _ZEROED else "")
        rounded: float = struct.unpack(packing, struct.pack(packing, number))[0]
    except (OverflowError, struct.error):
        return None
    return rounded if math.isfinite(rounded) else None


def read_constant(
    operation: Operation, index_width: int
) -> tuple[str, tuple[int | float, ...]] | None:
    """Return a constructor of rules/schema/rewrites.egg, and its arguments after the type."""
    if operation.name != OPERATION or operation.attributes.keys() != {"value"}:
        return None
    of, found = operation.results[0].type, None
    if of and not of.placement:
        found = _NUMBER.fullmatch(operation.attributes["value"].text.partition(" : ")[0])
    if not (of and found):
        return None
    element, text = _element(of), {"true": "1", "false": "0"}.get(found[1], found[1])
    if re.fullmatch("i[0-9]{1,4}|index", element) and text.lstrip("-").isdigit():
        half = 1 << max(0, (index_width if element == "index" else int(element[1:])) - 1)
        signed = (int(text) + half) % (2 * half) - half
        return (INTEGER, (signed,)) if -(2**63) <= signed < 2**63 else None
    number = _rounded(float(text), element) if re.match("b?f[0-9]", element) else None
    if number is None:
        return None
    return (NEGATIVE_ZERO, ()) if not number and text[0] == "-" else (FLOAT, (number,))


def constant_attribute(constructor: str, number: int | float, of: Type) -> Attribute:
    """Raises `ValueError` if the type cannot have a constant."""
    if "?" in of.shape or (of.shape and of.kind not in ("tensor", "vector")):
        raise ValueError("a constant needs a static shape")
    element = _element(of)
    is_float = re.fullmatch(r"[bt]?f[0-9]\w*", element) and element != "f8E8M0FNU"  # It has no 0.
    if not (re.fullmatch("i[0-9]+|index", element) if constructor == INTEGER else is_float):
        raise ValueError("the number is of another kind than its type")
    if constructor == INTEGER:
        text = literals.integer(int(number), literals.scalar(element)).text.partition(" : ")[0]
    else:
        text = "-0.0" if constructor == NEGATIVE_ZERO else _shortest(number or 0.0, element)
    if of.kind in ("tensor", "vector"):
        return parse_attribute(f"dense<{text}> : {of.text}")
    if constructor == INTEGER:
        return literals.integer(int(number), of)
    return literals.with_type(Attribute("other", text), of)


def _shortest(number: float, element: str) -> str:
    near = (float(f"{number:.{digits}g}") for digits in range(1, 18))
    text = repr(next((each for each in near if _rounded(each, element) == number), number))
    return text if "." in text else text.replace("e", ".0e")  # MLIR's floats need a point.


def constant_name(constructor: str, number: int | float, of: Type) -> str:
    """Follow the names that mlir-opt gives."""
    if constructor != INTEGER or of.kind != "scalar":
        return "%cst"
    if of.text == "i1":
        return "%true" if number else "%false"
    return f"%c{number}" if of.text == "index" else f"%c{number}_{of.text}"
