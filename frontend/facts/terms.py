"""Types and attributes as the terms of rules/schema/rewrites.egg, and back."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from eggcrate.frontend.facts.affine_terms import map_text, read_map
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.affine import Strides
from eggcrate.frontend.ir.layouts import BufferType, buffer_type
from eggcrate.frontend.ir.literals import DYNAMIC, Attribute, Type
from eggcrate.frontend.parser.attributes import parse_attribute, parse_type

# A constructor's name, then its arguments: numbers, strings and further terms.
Ground = tuple[Any, ...]

DYNAMIC_SIZE = -1
# What costs take a dynamic size to be. It is large, so that work is saved before launches are.
ASSUMED_SIZE = 1024
LONGEST_LIST = 64
_DEEPEST_ARRAY = 8


def chain(link: str, items: Sequence[Any], end: str = "nil") -> Ground:
    term: Ground = (end,)
    for item in reversed(items):
        term = (link, item, term)
    return term


def _items(term: Ground, link: str = "cons", end: str = "nil") -> list[Any]:
    items = []
    while term[0] == link:
        _, item, term = term
        items.append(item)
    if term[0] != end:
        raise ValueError("this is no list of one kind")
    return items


def _size(text: str) -> int:
    return DYNAMIC_SIZE if text == "?" else -int(text[1:-1]) if text[0] == "[" else int(text)


def type_term(given: Type) -> Ground:
    if given.shape == ("*",):
        return "unranked-type", given.text
    if re.fullmatch("i[0-9]{1,8}", given.text):
        return "integer-type", int(given.text[1:])
    is_small = len(given.shape) <= LONGEST_LIST and all(len(s) < 19 for s in given.shape)
    if given.element and is_small and "*" not in given.shape:
        sizes = [_size(size) for size in given.shape]
        if given.kind in ("tensor", "vector") and not given.placement:
            return f"{given.kind}-type", chain("cons", sizes), type_term(given.element)
        if given.kind == "memref" and (layout := _layout(given)):
            return "memref-type", given.text, chain("cons", sizes + layout)
    return "named-type", given.text


def _layout(memref: Type) -> list[int] | None:
    """Return the offset and the strides, unless the layout is of another kind."""
    buffer = buffer_type(memref)
    if isinstance(buffer.layout, str) or not (strides := buffer.strides):
        return None
    numbers = strides.offset, *strides.steps
    is_plain = all(0 <= (n or 0) < 2**63 for n in numbers)
    return [DYNAMIC_SIZE if n is None else n for n in numbers] if is_plain else None


def buffer_term(given: Type) -> Ground | None:
    """Return a memref type as a `buffer-type`. That equals its `type_term`, and can be built."""
    if given.kind != "memref" or not given.element or given.shape == ("*",):
        return None
    buffer = buffer_type(given)
    layout, sizes = buffer.layout, [*map(_size, given.shape)]
    if isinstance(layout, str) or buffer.text != given.text or len(sizes) > LONGEST_LIST:
        return None
    entries = (
        [DYNAMIC if n is None else n for n in (layout.offset, *layout.steps)] if layout else []
    )
    if not all(DYNAMIC <= n < -DYNAMIC for n in (*sizes, *entries)):
        return None
    parts = chain("cons", sizes), type_term(given.element), chain("cons", entries)
    return "buffer-type", *parts, buffer.space


def _buffer_text(sizes: Ground, element: Ground, layout: Ground, space: str) -> str:
    entries = [None if n == DYNAMIC else n for n in _items(layout)]
    shape = tuple(str(n) if n >= 0 else "?" for n in _items(sizes))
    strides = Strides(entries[0], tuple(entries[1:])) if entries else None
    return BufferType(shape, type_of_term(element).text, strides, space).text


def results_term(types: Sequence[Ground]) -> Ground:
    """Return the type of an operation with these results."""
    return types[0] if len(types) == 1 else chain("type-cons", types, "no-types")


def results_of_term(term: Ground) -> list[Type]:
    terms = _items(term, "type-cons", "no-types") if term[0] == "type-cons" else [term]
    return [*map(type_of_term, terms)]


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
    elif term[0] == "buffer-type":
        text = _buffer_text(*term[1:])
    elif term[0] in ("type-cons", "no-types"):
        raise ValueError("these are the types of several results")
    else:
        text = term[1]
    return parse_type(text)


def _is_number(attribute: Attribute) -> bool:
    return attribute.kind == "integer" and -(2**63) <= attribute.integer < 2**63


def data_term(attribute: Attribute, depth: int = 0) -> Ground:
    if _is_number(attribute) and attribute.type:
        return "typed-number", attribute.integer, attribute.type.text
    if found := read_map(attribute.text):
        if len(found[2]) <= LONGEST_LIST:
            return "affine-map", *found[:2], chain("nest", found[2])
    elif attribute.kind == "array" and len(attribute.elements) <= LONGEST_LIST:
        return _array_term(attribute, depth)
    return "spelled", attribute.text


def _array_term(attribute: Attribute, depth: int) -> Ground:
    elements, dense = attribute.elements, re.match(r"array<(i[0-9]+)[:>]", attribute.text)
    numbers = chain("cons", [element.integer for element in elements])
    if dense and all(map(_is_number, elements)):
        return numbers if dense[1] == "i64" and not depth else ("typed-list", dense[1], numbers)
    if not attribute.text.startswith("[") or depth == _DEEPEST_ARRAY:
        return "spelled", attribute.text
    if all(_is_number(element) and element.text.endswith(" i64") for element in elements):
        return numbers
    return chain("nest", [data_term(element, depth + 1) for element in elements])


def attribute_of_term(term: Ground, in_brackets: bool) -> Attribute:
    """Numbers are listed as `[1, 0]` or `array<i64: 1, 0>`. Raises as `type_of_term` does."""
    if term[0] == "typed-number":
        return literals.integer(term[1], parse_type(term[2]))
    if term[0] in ("cons", "nil") and not in_brackets:
        return literals.integers(_items(term))
    read = parse_attribute(text := _attribute_text(term))
    # The reader would squeeze the spaces out of an affine expression.
    return read if term[0] == "spelled" or "affine_map" not in text else replace(read, text=text)


def _attribute_text(term: Ground) -> str:
    if term[0] == "typed-number":
        return attribute_of_term(term, False).text
    if term[0] == "spelled":
        if "elided" in term[1]:
            raise ValueError("the text of this constant was not kept")
        return literals.as_source(term[1])
    if term[0] == "permuting":
        order = _items(term[1])
        return map_text(len(order), 0, [("dim", n) for n in order])
    if term[0] == "affine-map":
        return map_text(term[1], term[2], _items(term[3], "nest"))
    if term[0] == "typed-list":
        words = [str(bool(n)).lower() if term[1] == "i1" else str(n) for n in _items(term[2])]
        return f"array<{parse_type(term[1]).text}{': ' * bool(words)}{', '.join(words)}>"
    if term[0] == "nest":
        return f"[{', '.join(map(_attribute_text, _items(term, 'nest')))}]"
    return str(_items(term))
