"""Types and attributes. Each has one `text`, with aliases resolved and spacing normalised."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

TypeKind = Literal["scalar", "tensor", "memref", "vector", "complex", "function", "other"]
AttributeKind = Literal[
    "integer", "string", "symbol", "array", "dictionary", "type", "layout", "other"
]

DEFAULT_SPACE = "0"
DYNAMIC = -(2**63)  # How MLIR marks a size or an offset that an operand supplies.
_IDENTITY = re.compile(r"affine_map<(\([\w, ]*\)) -> \1>")


@dataclass(frozen=True, slots=True, eq=False)
class Type:
    kind: TypeKind
    text: str
    # A shape is its dimensions as written: "4", "?" or "[4]". Unranked is ("*",).
    shape: tuple[str, ...] = ()
    element: "Type | None" = None
    # A memref's memory space, or a tensor's encoding.
    placement: "Attribute | None" = None
    inputs: tuple["Type", ...] = ()
    results: tuple["Type", ...] = ()

    def differs_from(self, other: "Type") -> bool:
        """Tell whether the types certainly differ.

        Layouts, encodings and dialect types have spellings that only their dialect can compare.
        """
        if self.text == other.text:
            return False
        if self.kind != other.kind or self.kind == "scalar" or self.shape != other.shape:
            return True
        if self.kind == "memref" and self.memref_space != other.memref_space:
            return True
        return bool(self.element and other.element and self.element.differs_from(other.element))

    @property
    def memref_space(self) -> str:
        return self.placement.as_space if self.placement else DEFAULT_SPACE


@dataclass(frozen=True, slots=True, eq=False)
class Attribute:
    kind: AttributeKind
    text: str
    type: Type | None = None
    integer: int = 0
    # A string's contents, or the names on a symbol reference's path.
    strings: tuple[str, ...] = ()
    elements: tuple["Attribute", ...] = ()
    entries: Mapping[str, "Attribute"] = field(default_factory=dict)

    @property
    def as_space(self) -> str:
        """The attribute as a memref type spells it. An integer's type does not count."""
        return str(self.integer) if self.kind == "integer" else self.text

    @property
    def signed(self) -> int:
        """The number as MLIR prints it: `161 : i8` is -95. `true` stays 1."""
        signless = re.fullmatch("i([0-9]{1,4})|index", self.type.text) if self.type else None
        width = int(signless[1] or 64) if signless else 0
        return self.integer - (1 << width) * (width > 1 and self.integer >> width - 1 == 1)

    def integers(self) -> list[int]:
        """The numbers of an array, or of the `dense<[...]>` that stood for one in LLVM 15."""
        if self.type is None or len(self.type.shape) != 1 or not self.type.shape[0].isdigit():
            return [element.integer for element in self.elements]
        body = self.text.partition(">")[0]
        numbers = [int(digits) for digits in re.findall("-?[0-9]{1,19}", body)]
        return numbers if "[" in body else numbers * min(int(self.type.shape[0][:9]), 100_000)


def scalar(text: str) -> Type:
    return Type("scalar", text)


I1, I32, I64 = map(scalar, ("i1", "i32", "i64"))
UNIT = Attribute("other", "unit")


def joined(items: Iterable[Type | Attribute]) -> str:
    return ", ".join(item.text for item in items)


def shaped(
    kind: TypeKind,
    shape: tuple[str, ...],
    element: Type,
    layout: Attribute | None = None,
    placement: Attribute | None = None,
) -> Type:
    if kind == "memref" and placement and placement.as_space == DEFAULT_SPACE:
        placement = None
    parts = ["x".join((*shape, element.text))]
    if layout and not _IDENTITY.fullmatch(layout.text):
        parts.append(layout.text.replace("offset : ", "offset: ").replace(", offset: 0>", ">"))
    if placement:
        parts.append(placement.text.removesuffix(" : i64") if kind == "memref" else placement.text)
    return Type(kind, f"{kind}<{', '.join(parts)}>", shape, element, placement)


def function(inputs: Iterable[Type], results: Iterable[Type]) -> Type:
    inputs, results = tuple(inputs), tuple(results)
    bare = len(results) == 1 and results[0].kind != "function"
    text = f"({joined(inputs)}) -> {joined(results) if bare else f'({joined(results)})'}"
    return Type("function", text, inputs=inputs, results=results)


def integer(number: int, of: Type = I64) -> Attribute:
    if of.text == "i1":
        return Attribute("integer", "true" if number else "false", of, int(number != 0))
    return Attribute("integer", f"{number} : {of.text}", of, number)


def integers(numbers: Iterable[int], of: Type = I64) -> Attribute:
    elements = tuple(integer(number, of) for number in numbers)
    listed = ": " + ", ".join(str(e.integer) for e in elements) if elements else ""
    return Attribute("array", f"array<{of.text}{listed}>", elements=elements)


def as_source(text: str) -> str:
    """Return an attribute's text as MLIR reads it, which needs a point in `1e-05`."""
    return re.sub(r'"[^"]*"|(?<![\w.])(\d+)(?=e[-+]\d)', lambda m: m[0] + ".0" * bool(m[1]), text)


def hex_escaped(text: str) -> str:
    """Spell each byte as MLIR does in a string: a tab is `\\09`."""
    return "".join(f"\\{byte:02X}" for byte in text.encode("utf-8", "surrogateescape"))


def string(contents: str) -> Attribute:
    """`contents` is the text between the quotes, with its escapes."""
    return Attribute("string", f'"{contents}"', strings=(contents,))


def of_type(held: Type) -> Attribute:
    return Attribute("type", held.text, held)


def with_type(attribute: Attribute, stated: Type) -> Attribute:
    return replace(attribute, text=f"{attribute.text} : {stated.text}", type=stated)
