"""Types that custom syntax leaves out, such as `result = "element(tensor)"`."""

import re
from collections.abc import Callable, Collection, Sequence

from eggcrate.frontend import literals
from eggcrate.frontend.literal_parser import LiteralParser
from eggcrate.frontend.literals import Type
from eggcrate.frontend.syntax.draft import Draft

Types = Sequence[Type]
TypeRule = Callable[[Draft], Types]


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


_FUNCTIONS: dict[str, Callable[..., Types]] = {
    "element": lambda types: [each.element for each in types if each.element],
    "boolean": lambda types: [_like(each, literals.I1) for each in types],
    "tensor": _as_tensors,
    "tensors": lambda types: [each for each in types if each.kind == "tensor"],
    "same": lambda types: types,
    "outputs": lambda types: [item for each in types for item in each.results],
    "outer": _outer_product,
    "awaited": _awaited,
}


def compile_type_rule(text: str, fields: Collection[str]) -> TypeRule:
    """A rule is a field, an attribute (`$value`), a function of fields, or a type."""
    if text in fields:
        return lambda draft: draft.types.get(text, ())
    if text.startswith("$"):
        return lambda draft: _attribute_type(draft, text[1:])
    if call := re.fullmatch(r"(\w+)\((.*)\)", text):
        function, names = _FUNCTIONS[call[1]], call[2].split(", ")
        return lambda draft: function(*(draft.types.get(name, ()) for name in names))
    fixed = [LiteralParser(text).type()]
    return lambda draft: fixed


def _attribute_type(draft: Draft, name: str) -> Types:
    attribute = draft.attributes.get(name)
    return [attribute.type] if attribute and attribute.type else []
