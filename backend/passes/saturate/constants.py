"""Constants as terms, and back."""

import math
import re
from collections.abc import Sequence
from typing import Any

from eggcrate.backend.passes.saturate.numbers import (
    FLOATS,
    SEPARATORS,
    bits_of,
    float_of,
    integer_width,
    nested,
    read_bits,
    signed,
    spell,
)
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.literals import Attribute, Type
from eggcrate.frontend.parser.attributes import parse_attribute

OPERATION = "arith.constant"
INTEGER, FLOAT, NEGATIVE_ZERO = "integer-constant", "float-constant", "negative-zero"
INFINITY, NAN, DENSE = "infinity", "not-a-number", "dense-constant"
CONSTANTS = (INTEGER, FLOAT, NEGATIVE_ZERO, INFINITY, NAN, DENSE)

# A constructor of the schema, and its arguments after the type.
Constant = tuple[str, tuple[Any, ...]]

_MOST_ELEMENTS = 64
# Further types that have both zeros. Some floats of 8 bits have one, or none.
_ZEROED = ("tf32", "f80", "f128")


def element_of(of: Type) -> str:
    return of.element.text if of.element and of.kind in ("tensor", "vector") else of.text


def _count(of: Type) -> int | None:
    return math.prod(map(int, of.shape)) if all(map(str.isdigit, of.shape)) else None


def read_constant(operation: Operation, index_width: int) -> Constant | None:
    if operation.name != OPERATION or operation.attributes.keys() != {"value"}:
        return None
    return constant_term(operation.attributes["value"], operation.results[0].type, index_width)


def constant_term(value: Attribute, of: Type | None, index_width: int) -> Constant | None:
    text = value.text.partition(" : ")[0]
    if of is None or of.placement:
        return None
    element = element_of(of)
    words = text.removeprefix("dense<").removesuffix(">").translate(SEPARATORS).split()
    if len(words) not in (1, _count(of)):
        return None
    try:
        found = {word: _read_number(word, element, index_width) for word in words}
    except ValueError:
        return None
    if len(set(found.values())) == 1:
        return found[words[0]]
    kinds = {kind for kind, _ in found.values()}
    if len(words) > _MOST_ELEMENTS or kinds not in ({INTEGER}, {FLOAT}):
        return None
    elements: tuple[Any, ...] = ("nil",)
    for word in reversed(words):
        elements = ("cons" if INTEGER in kinds else "float-cons", *found[word][1], elements)
    return DENSE, (elements,)


def _read_number(word: str, element: str, index_width: int) -> Constant:
    if element in _ZEROED and re.fullmatch(r"-?0\.0*(?:[eE][-+]?0+)?", word):
        return (NEGATIVE_ZERO, ()) if word[0] == "-" else (FLOAT, (0.0,))
    bits = read_bits(word, element, index_width)
    if width := integer_width(element, index_width):
        if not -(2**63) <= signed(bits, width) < 2**63:
            raise ValueError("rules compute with 64 bits")
        return INTEGER, (signed(bits, width),)
    if element not in FLOATS:
        raise ValueError("no term stands for such a number")
    number = float_of(bits, element)
    if math.isnan(number):
        return NAN, (signed(bits ^ bits_of(math.nan, element), 64),)
    if math.isinf(number):
        return INFINITY, (1 if number > 0 else -1,)
    return (NEGATIVE_ZERO, ()) if bits and not number else (FLOAT, (number,))


def constant_attribute(constructor: str, cells: Sequence[Any], of: Type) -> Attribute:
    """Raises `ValueError` if the type cannot have this constant."""
    if {"?", "*"} & set(of.shape) or (of.shape and of.kind not in ("tensor", "vector")):
        raise ValueError("a constant needs a static shape")
    element, is_shaped = element_of(of), of.kind in ("tensor", "vector")
    if constructor == DENSE:
        words, rest = [], cells[0]
        while rest[0] in ("cons", "float-cons"):
            words.append(_word(INTEGER if rest[0] == "cons" else FLOAT, rest[1], element))
            rest = rest[2]
        if rest[0] != "nil" or len(words) != _count(of) or not (words and is_shaped):
            raise ValueError("the elements do not fill the type")
        text = nested(words, [*map(int, of.shape)])
    else:
        text = _word(constructor, sum(cells), element)
    if is_shaped:
        return parse_attribute(f"dense<{text}> : {of.text}")
    if constructor == INTEGER:
        return literals.integer(cells[0], of)
    return literals.with_type(Attribute("other", text), of)


def _word(constructor: str, number: Any, element: str) -> str:
    if constructor == INTEGER and (width := integer_width(element, 64)):
        return spell(number % (1 << width), element)
    if constructor == NAN and element in FLOATS:
        bits = (number ^ bits_of(math.nan, element)) % (1 << FLOATS[element].width)
        if not math.isnan(float_of(bits, element)):
            raise ValueError("these bits make no NaN")
        return spell(bits, element)
    if constructor in (FLOAT, NEGATIVE_ZERO, INFINITY):
        special = {NEGATIVE_ZERO: -0.0, INFINITY: math.copysign(math.inf, number)}
        number = special.get(constructor, number or 0.0)
        if element in FLOATS:
            return spell(bits_of(number, element), element)
        # MLIR rounds the text to any other type. An f8E8M0FNU has no 0.
        if re.fullmatch(r"(?!f8E8M0FNU)t?f[0-9]\w*", element) and math.isfinite(number):
            return spell(bits_of(number, "f64"), "f64")
    raise ValueError("the number is of another kind than its type")


def constant_name(constructor: str, cells: Sequence[Any], of: Type) -> str:
    """Follow the names that mlir-opt gives."""
    if constructor != INTEGER or of.kind != "scalar":
        return "%cst"
    if of.text == "i1":
        return "%true" if cells[0] else "%false"
    return f"%c{cells[0]}" if of.text == "index" else f"%c{cells[0]}_{of.text}"
