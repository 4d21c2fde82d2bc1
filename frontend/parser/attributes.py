"""Reads types and attributes."""

import re
from collections.abc import Callable
from typing import TypeVar

from eggcrate.frontend.diagnostics import InvalidIR, ReadError
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.literals import Attribute, Type, TypeKind
from eggcrate.frontend.limits import DEEPEST_LITERAL, LONGEST_TYPE
from eggcrate.frontend.parser.lexer import (
    BARE_NAME,
    COMMENT,
    GAP,
    STRING,
    SUFFIX_NAME,
    Cursor,
    is_integer,
    is_string,
    is_word,
)

_Item = TypeVar("_Item")

_SCALAR = re.compile(r"[su]?i[0-9]+|index|none|bf16|tf32|f(?:16|32|64|80|128)|f[468]E\w+")
_SHAPED: dict[str, TypeKind] = {"tensor": "tensor", "memref": "memref", "vector": "vector"}
_BRACKETED_TYPES = {*_SHAPED, "complex", "tuple"}
_LAYOUTS = {"affine_map", "strided"}
_ELEMENTS = {"dense", "dense_resource", "sparse", "opaque"}
_ATTRIBUTE_WORDS = {"true", "false", "unit", "array", "loc", "distinct", "affine_set"}
_DIMENSION = re.compile(rf"{GAP}([0-9]+|[?*]|\[\s*[0-9]+(?:\s*x\s*[0-9]+)*\s*\]){GAP}x")
_FLOAT = r"[0-9]+\.[0-9]*[eE][-+][0-9]+"
_PIECE = re.compile(rf"{STRING}|{COMMENT}|[#!]{SUFFIX_NAME}<?|{_FLOAT}|[\w$.?]+|->|[<>=]=|\S")
_SPACED = {",": ", ", ":": " : ", "->": " -> "} | {
    operator: f" {operator} " for operator in ("=", "==", "<=", ">=", "+")
}
_WRAPPED = re.compile(rf"([#!]\w+)<({BARE_NAME}(?:<.*>)?)>")
_ESCAPES = re.compile(r'(?:\\(?:[0-9a-fA-F]{2}|["\\nt])|(?!))++')
_SHORT_ESCAPES = {'"': 0x22, "\\": 0x5C, "n": 0x0A, "t": 0x09}
_LONGEST_NORMALISED = 10_000  # Longer constants are data, which nothing reads.


def starts_type(token: str) -> bool:
    return token[:1] in ("!", "(") or token in _BRACKETED_TYPES or bool(_SCALAR.fullmatch(token))


def starts_attribute(token: str) -> bool:
    if token in _ATTRIBUTE_WORDS or token in _LAYOUTS or token in _ELEMENTS:
        return True
    return bool(token) and (token[0] in '[{"@#-0123456789' or starts_type(token))


def string_contents(token: str) -> str:
    """Drop the quotes, and escape only what must be, so that `"\\C3\\A9"` is `"é"`."""
    contents = token[1:-1]
    is_plain = "\\" not in contents or len(contents) > _LONGEST_NORMALISED
    return contents if is_plain else _ESCAPES.sub(_unescaped, contents)


def _unescaped(match: re.Match[str]) -> str:
    escapes = re.findall(r"\\([0-9a-fA-F]{2}|.)", match[0])
    data = bytes(_SHORT_ESCAPES.get(e) or int(e, 16) for e in escapes)
    return "".join(
        c if c.isprintable() and c not in '"\\' else literals.hex_escaped(c)
        for c in data.decode("utf-8", "surrogateescape")
    )


def symbol_name(token: str) -> str:
    return string_contents(token[1:]) if token[1] == '"' else token[1:]


def spell_symbol(name: str) -> str:
    return f"@{name}" if re.fullmatch(BARE_NAME, name, re.ASCII) else f'@"{name}"'


class LiteralParser(Cursor):
    """A cursor that also reads types and attributes, and knows the aliases defined so far."""

    __slots__ = ("_depth", "_types", "attribute_aliases", "type_aliases")

    def __init__(self, text: str, start: int = 0, limit: int | None = None) -> None:
        super().__init__(text, start, limit)
        self.attribute_aliases: dict[str, Attribute] = {}
        self.type_aliases: dict[str, Type] = {}
        self._types: dict[str, Type] = {}
        self._depth = 0

    def _nested(self, read: Callable[[], _Item]) -> _Item:
        if self._depth == DEEPEST_LITERAL:
            message = f"types and attributes are nested more than {DEEPEST_LITERAL} deep"
            raise ReadError(self.start, message)
        self._depth += 1
        try:
            return read()
        finally:
            self._depth -= 1

    def separated(self, item: Callable[[], _Item]) -> list[_Item]:
        items = [item()]
        while self.accept(","):
            items.append(item())
        return items

    def enclosed(self, opening: str, item: Callable[[], _Item], closing: str) -> list[_Item]:
        self.expect(opening)
        items = [] if self.token == closing else self.separated(item)
        self.expect(closing)
        return items

    def type(self) -> Type:
        token, end = self.token, self.end
        start = self.start
        if token != "(" and self.text.startswith("<", end):
            end = self.angles_end(end)
            token = self.text[self.start : end]
        if known := self._types.get(token):
            self.seek(end)
            return known
        parsed = self._nested(self._new_type)
        if len(parsed.text) > LONGEST_TYPE:
            raise ReadError(start, f"this type is longer than {LONGEST_TYPE:,} characters")
        if self.previous_end == end:
            self._types[token] = parsed
        return parsed

    def skip_ellipsis(self) -> bool:
        """Step over the `...` that ends the parameters of a variadic function."""
        is_there = self.text.startswith("...", self.start, self.limit)
        if is_there:
            self.seek(self.start + len("..."))
        return is_there

    def result_types(self) -> list[Type]:
        """Read what follows an arrow: one type, or any number in parentheses."""
        return self.enclosed("(", self.type, ")") if self.token == "(" else [self.type()]

    def _new_type(self) -> Type:
        token = self.token
        if token == "(":
            inputs = self.enclosed("(", self.type, ")")
            self.expect("->")
            return literals.function(inputs, self.result_types())
        if token in _SHAPED:
            return self._shaped_type(_SHAPED[token])
        if token == "complex":
            self.advance()
            self.expect("<")
            element = self.type()
            self.expect(">")
            return Type("complex", f"complex<{element.text}>", element=element)
        if token == "tuple":
            self.advance()
            return Type("other", f"tuple<{literals.joined(self.enclosed('<', self.type, '>'))}>")
        if _SCALAR.fullmatch(token):
            return literals.scalar(self.advance())
        if len(token) < 2 or token[0] != "!":
            raise self.expected("a type")
        if self._names_alias(self.type_aliases):
            return self.type_aliases[self.advance()]
        return Type("other", self._dialect_literal())

    def _shaped_type(self, kind: TypeKind) -> Type:
        self.advance()
        if self.token != "<":
            raise self.expected("'<'")
        shape: list[str] = []
        offset = self.end
        while match := _DIMENSION.match(self.text, offset, self.limit):
            if match[1][0] == "[":  # LLVM 15 groups scalable dimensions: `[4x4]`.
                shape += (f"[{size}]" for size in re.findall("[0-9]+", match[1]))
            else:
                shape.append(match[1].lstrip("0") or "0")
            offset = match.end()
        self.seek(offset)
        element = self.type()
        layout = placement = None
        while kind != "vector" and placement is None and self.accept(","):
            attribute = self._strides() if self.token == "offset" else self.attribute()
            if kind == "memref" and attribute.kind == "layout":
                layout = attribute
            elif kind == "memref" and layout is None and self.token == ",":
                layout = attribute  # A dialect's own kind of layout.
            else:
                placement = attribute
        self.expect(">")
        return literals.shaped(kind, tuple(shape), element, layout, placement)

    def _strides(self) -> Attribute:
        """Read LLVM 15's `offset: 0, strides: [4, 1]`."""

        def extent() -> str:
            return self.advance() if self.token == "?" else str(self.integer())

        self.expect("offset")
        self.expect(":")
        offset = extent()
        for token in (",", "strides", ":"):
            self.expect(token)
        strides = ", ".join(self.enclosed("[", extent, "]"))
        return Attribute("layout", f"strided<[{strides}], offset : {offset}>")

    def _names_alias(self, aliases: dict[str, Type] | dict[str, Attribute]) -> bool:
        if "." in self.token or self.text.startswith("<", self.end):
            return False
        if self.token not in aliases:
            raise InvalidIR(self.start, f"undefined alias {self.token}")
        return True

    def _dialect_literal(self) -> str:
        name = self.advance()
        if self.token == "<" and self.start == self.previous_end:
            name += self.angled()
        # `#gpu<address_space<private>>` is the long form of `#gpu.address_space<private>`.
        wrapped = _WRAPPED.fullmatch(name)
        return f"{wrapped[1]}.{wrapped[2]}" if wrapped else name

    def angled(self) -> str:
        """Read `<...>`, whose grammar belongs to some dialect, and return it normalised."""
        if self.token != "<":
            raise self.expected("'<'")
        start, end = self.start, self.angles_end(self.start)
        self.seek(end)
        if end - start > _LONGEST_NORMALISED:
            is_data = self.text.endswith(("dense", "sparse"), 0, start)
            return f"<elided at {start}>" if is_data else self.text[start:end]
        return self.normalised(self.text[start:end])

    def normalised(self, text: str) -> str:
        pieces = [""]
        for piece in _PIECE.findall(text):
            if piece.startswith("//"):
                continue
            alias = self.attribute_aliases.get(piece) or self.type_aliases.get(piece)
            if alias and len(alias.text) <= _LONGEST_NORMALISED:
                piece = alias.text
            if pieces[-1][-1:].isalnum() and piece[0].isalnum():
                pieces.append(" ")
            pieces.append(_SPACED.get(piece, piece))
        return "".join(pieces)

    def attribute(self) -> Attribute:
        return self._nested(self._attribute)

    def _attribute(self) -> Attribute:
        token = self.token
        first = token[:1]
        if first.isdigit() or first == "-":
            return self._number()
        if is_string(token):
            return self._typed(self.string())
        if first == "[":
            elements = tuple(self.enclosed("[", self.attribute, "]"))
            return Attribute("array", brief(f"[{literals.joined(elements)}]"), elements=elements)
        if token == "{":
            entries = self.dictionary()
            text = ", ".join(f"{name} = {entries[name].text}" for name in sorted(entries))
            return Attribute("dictionary", brief(f"{{{text}}}"), entries=entries)
        if first == "@":
            return self.symbol()
        if first == "#" and len(token) > 1:
            if self._names_alias(self.attribute_aliases):
                return self.attribute_aliases[self.advance()]
            return self._typed(Attribute("other", self._dialect_literal()))
        if starts_type(token):
            return literals.of_type(self.type())
        return self._keyword_attribute()

    def _keyword_attribute(self) -> Attribute:
        word, start = self.token, self.start
        if not starts_attribute(word) or not is_word(word):
            raise self.expected("an attribute")
        self.advance()
        if word in ("true", "false"):
            return literals.integer(word == "true", literals.I1)
        if word == "unit":
            return literals.UNIT
        if word == "array":
            return self._dense_array()
        if word == "loc":
            self.skip_parentheses()
            return Attribute("other", self.text[start : self.previous_end])
        if word == "distinct":
            word += str(self.enclosed("[", self.integer, "]"))
        attribute = Attribute("layout" if word in _LAYOUTS else "other", word + self.angled())
        return self._typed(attribute) if word in _ELEMENTS else attribute

    def _dense_array(self) -> Attribute:
        opening = self.start
        self.expect("<")
        element = self.type()
        if element.text in ("i8", "i16", "i32", "i64"):
            numbers = self.separated(self.integer) if self.accept(":") else []
            self.expect(">")
            return literals.integers(numbers, element)
        self.seek(opening)
        return Attribute("other", "array" + self.angled())

    def _number(self) -> Attribute:
        if is_integer(self.peek() if self.token == "-" else self.token):
            start = self.start
            number = self.integer()
            spelled = self.text[start : self.previous_end]
            stated = self.type() if self.accept(":") else literals.I64
            if stated.text[0] in "isu":
                return literals.integer(number, stated)
            return literals.with_type(Attribute("other", spelled), stated)  # A float's bits.
        sign = "-" if self.accept("-") else ""
        if not re.match("[0-9]", self.token):
            raise self.expected("a number")
        number_text = sign + repr(float(self.advance()))
        stated = self.type() if self.accept(":") else literals.scalar("f64")
        return literals.with_type(Attribute("other", number_text), stated)

    def _typed(self, attribute: Attribute) -> Attribute:
        return literals.with_type(attribute, self.type()) if self.accept(":") else attribute

    def string(self) -> Attribute:
        if not is_string(self.token):
            raise self.expected("a string")
        return literals.string(string_contents(self.advance()))

    def symbol(self) -> Attribute:
        path: list[str] = []
        while not path or self.accept("::"):
            if len(self.token) < 2 or self.token[0] != "@":
                raise self.expected("a symbol such as @name")
            path.append(symbol_name(self.advance()))
        return Attribute("symbol", "::".join(map(spell_symbol, path)), strings=tuple(path))

    def _attribute_or_word(self) -> Attribute:
        is_bare = is_word(self.token) and not starts_attribute(self.token)
        return literals.string(self.advance()) if is_bare else self.attribute()

    def dictionary(
        self, spans: dict[str, tuple[int, int]] | None = None, has_words: bool = False
    ) -> dict[str, Attribute]:
        """Read `{name = attribute, ...}`. `spans` receives the offsets of each entry."""
        value = self._attribute_or_word if has_words else self.attribute
        entries: dict[str, Attribute] = {}

        def entry() -> None:
            start = self.start
            if not is_string(self.token) and not is_word(self.token):
                raise self.expected("an attribute name")
            name = self.advance().strip('"')
            if name in entries:
                raise ReadError(start, f"the attribute '{name}' is given twice")
            entries[name] = value() if self.accept("=") else literals.UNIT
            if spans is not None:
                spans[name] = start, self.previous_end

        self.enclosed("{", entry, "}")
        return entries


def brief(text: str) -> str:
    """Aliases of arrays of aliases double in length at each step, so long texts are digested."""
    if len(text) <= _LONGEST_NORMALISED:
        return text
    from hashlib import sha256

    return f"elided<{sha256(text.encode(errors='replace')).hexdigest()}>"


def _whole(text: str, read: Callable[[LiteralParser], _Item], what: str) -> _Item:
    parser = LiteralParser(text)
    parsed = read(parser)
    if parser.token:
        raise parser.expected(f"the end of the {what}")
    return parsed


def parse_attribute(text: str) -> Attribute:
    return _whole(text, LiteralParser.attribute, "attribute")


def parse_type(text: str) -> Type:
    return _whole(text, LiteralParser.type, "type")
