"""Types and attributes as the terms of rules/schema/rewrites.egg, and back."""

import re
from collections.abc import Sequence
from typing import Any

from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.affine import parse_map
from eggcrate.frontend.ir.layouts import buffer_type
from eggcrate.frontend.ir.literals import Attribute, Type
from eggcrate.frontend.parser.attributes import parse_attribute, parse_type

# A constructor's name, then its arguments: numbers, strings and further terms.
Ground = tuple[Any, ...]

DYNAMIC_SIZE = -1
_LONGEST_LIST = 64


def _chain(link: str, items: Sequence[Any]) -> Ground:
    term: Ground = ("nil",)
    for item in reversed(items):
        term = (link, item, term)
    return term


def _items(term: Ground) -> list[Any]:
    items = []
    while term[0] != "nil":
        _, item, term = term
        items.append(item)
    return items


def _size(text: str) -> int:
    return DYNAMIC_SIZE if text == "?" else -int(text[1:-1]) if text[0] == "[" else int(text)


def type_term(given: Type) -> Ground:
    if given.shape == ("*",):
        return "unranked-type", given.text
    if re.fullmatch("i[0-9]{1,8}", given.text):
        return "integer-type", int(given.text[1:])
    is_small = len(given.shape) <= _LONGEST_LIST and all(len(s) < 19 for s in given.shape)
    if given.element and is_small and "*" not in given.shape:
        sizes = [_size(size) for size in given.shape]
        if given.kind in ("tensor", "vector") and not given.placement:
            return f"{given.kind}-type", _chain("cons", sizes), type_term(given.element)
        if given.kind == "memref" and (layout := _layout(given)):
            return "memref-type", given.text, _chain("cons", sizes + layout)
    return "named-type", given.text


def _layout(memref: Type) -> list[int] | None:
    """Return the offset and the strides, unless the layout is of another kind."""
    buffer = buffer_type(memref)
    if isinstance(buffer.layout, str) or not (strides := buffer.strides):
        return None
    numbers = strides.offset, *strides.steps
    is_plain = all(0 <= (n or 0) < 2**63 for n in numbers)
    return [DYNAMIC_SIZE if n is None else n for n in numbers] if is_plain else None


def type_of_term(term: Ground) -> Type:
    """Raises `ReadError` or `ValueError` if a rule made a term that is no type."""
    if term[0] == "integer-type":
        text = f"i{term[1]}"
    elif term[0] in ("tensor-type", "vector-type"):
        kind = term[0].removesuffix("-type")
        sizes = (
            str(n) if n >= 0 else f"[{-n}]" if kind == "vector" else "?" for n in _items(term[1])
        )
        text = f"{kind}<{'x'.join([*sizes, type_of_term(term[2]).text])}>"
    else:
        text = term[1]
    return parse_type(text)


def _is_number(attribute: Attribute) -> bool:
    return attribute.kind == "integer" and -(2**63) <= attribute.integer < 2**63


def _is_list(attribute: Attribute) -> bool:
    return (
        attribute.kind == "array"
        and attribute.text.startswith(("[", "array<i64"))
        and len(attribute.elements) <= _LONGEST_LIST
    )


def _holds_numbers(attribute: Attribute) -> bool:
    elements = attribute.elements
    return _is_list(attribute) and all(_is_number(e) and e.text.endswith("i64") for e in elements)


def data_term(attribute: Attribute) -> Ground:
    if _is_number(attribute) and attribute.type:
        return "typed-number", attribute.integer, attribute.type.text
    if _holds_numbers(attribute):
        return _chain("cons", [element.integer for element in attribute.elements])
    if _is_list(attribute) and all(map(_holds_numbers, attribute.elements)):
        return _chain("nest", [data_term(element) for element in attribute.elements])
    if (found := parse_map(attribute.text)) and not found.symbols:
        order, count = found.picks(), len(found.dimensions)
        if 0 < len(order) == count <= _LONGEST_LIST and set(order) == set(range(count)):
            return "permuting", _chain("cons", order)
    return "spelled", attribute.text


def attribute_of_term(term: Ground, in_brackets: bool) -> Attribute:
    """Numbers are listed as `[1, 0]` or `array<i64: 1, 0>`. Raises as `type_of_term` does."""
    if term[0] == "typed-number":
        return literals.integer(term[1], parse_type(term[2]))
    if term[0] == "spelled":
        if "elided" in term[1]:
            raise ValueError("the text of this constant was not kept")
        return parse_attribute(literals.as_source(term[1]))
    if term[0] == "permuting":
        order = _items(term[1])
        inputs, results = (", ".join(f"d{n}" for n in side) for side in (sorted(order), order))
        return parse_attribute(f"affine_map<({inputs}) -> ({results})>")
    if term[0] == "nest":
        return parse_attribute(str([_items(group) for group in _items(term)]))
    return parse_attribute(str(_items(term))) if in_brackets else literals.integers(_items(term))
