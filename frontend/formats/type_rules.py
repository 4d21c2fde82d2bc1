"""Types that custom syntax leaves out, such as `result = "element(tensor)"`."""

import re
from collections.abc import Callable, Collection, Sequence
from math import prod

from eggcrate.frontend.diagnostics import ReadError
from eggcrate.frontend.formats.operation_state import OperationState
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.literals import Attribute, Type
from eggcrate.frontend.ir.llvm_types import member_type, with_flag
from eggcrate.frontend.limits import MOST_RESULTS
from eggcrate.frontend.parser.attributes import LiteralParser

Types = Sequence[Type]
TypeRule = Callable[[OperationState], Types]


def _like(model: Type, element: Type) -> Type:
    if model.kind not in ("tensor", "vector"):
        return element
    return literals.shaped(model.kind, model.shape, element, placement=model.placement)


def _outer_product(left: Types, right: Types) -> Types:
    pairs = zip(left, right, strict=False)
    return [literals.shaped("vector", a.shape + b.shape, a.element or a) for a, b in pairs]


def _awaited(types: Types) -> Types:
    payloads = (re.fullmatch("!async.value<(.*)>", each.text) for each in types)
    return [LiteralParser(payload[1]).type() for payload in payloads if payload]


def _as_tensors(types: Types) -> Types:
    return [literals.shaped("tensor", each.shape, each.element or each) for each in types]


def _indexed(types: Types, position: Attribute | None) -> Types:
    """What is left of a vector after so many subscripts."""
    count = len(position.elements) if position else 0
    return [
        literals.shaped("vector", each.shape[count:], each.element)
        if each.shape[count:]
        else each.element
        for each in types
        if each.element
    ]


def _picked(types: Types, mask: Attribute | None) -> Types:
    rows = str(len(mask.elements) if mask else 0)
    return [literals.shaped("vector", (rows, *t.shape[1:]), t.element) for t in types if t.element]


def _members(types: Types, position: Attribute | None) -> Types:
    found = (member_type(each, position.integers()) for each in types if position)
    return [each for each in found if each]


def _elements(types: Types) -> Types:
    found: list[Type] = []
    for each in types:
        sizes = [int(size) if size.isdigit() and len(size) < 10 else 0 for size in each.shape]
        if each.element and prod(sizes) <= MOST_RESULTS:
            found += [each.element] * prod(sizes)
    return found


_FUNCTIONS: dict[str, Callable[..., Types]] = {
    "element": lambda types: [each.element for each in types if each.element],
    "boolean": lambda types: [_like(each, literals.I1) for each in types],
    "tensor": _as_tensors,
    "tensors": lambda types: [each for each in types if each.kind == "tensor"],
    "same": lambda types: types,
    "outputs": lambda types: [item for each in types for item in each.results],
    "flags": lambda types: [literals.I1] * len(types),
    "elements": _elements,
    "indexed": _indexed,
    "picked": _picked,
    "outer": _outer_product,
    "awaited": _awaited,
    "member": _members,
    "flagged": lambda types: [*map(with_flag, types)],
}


_ATTRIBUTE_TAKERS = ("indexed", "picked", "member")


def compile_type_rule(text: str, fields: Collection[str]) -> TypeRule:
    """A rule is a field, an attribute (`$value`), a function of these, `unknown`, or a type."""
    if text in fields:
        return lambda state: state.types.get(text, ())
    if text.startswith("$"):
        return lambda state: _attribute_type(state, text[1:])
    if text == "unknown":
        return lambda state: ()
    if call := re.fullmatch(r"(\w+)\((.*)\)", text):
        return _compile_call(call[1], call[2].replace(",", " ").split(), fields)
    parser = LiteralParser(text)
    try:
        fixed = [parser.type()]
        parser.expect("")
    except ReadError:
        raise ValueError(f"'{text}' is neither a field nor a type") from None
    return lambda state: fixed


def _compile_call(name: str, arguments: list[str], fields: Collection[str]) -> TypeRule:
    if name not in _FUNCTIONS:
        raise ValueError(f"unknown function of types '{name}'")
    function = _FUNCTIONS[name]
    attributes = arguments[-1:] if name in _ATTRIBUTE_TAKERS else []
    names = arguments[: len(arguments) - len(attributes)]
    if len(arguments) != function.__code__.co_argcount or not all(n in fields for n in names):
        raise ValueError(f"wrong arguments for the function of types '{name}'")
    return lambda state: function(
        *(state.types.get(each, ()) for each in names),
        *(state.attributes.get(each.lstrip("$")) for each in attributes),
    )


def _attribute_type(state: OperationState, name: str) -> Types:
    attribute = state.attributes.get(name)
    return [attribute.type] if attribute and attribute.type else []
