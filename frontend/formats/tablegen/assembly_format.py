"""Translates an operation's `assemblyFormat` into eggcrate's format language."""

import re

from eggcrate.frontend.formats.fields import KINDS
from eggcrate.frontend.formats.tablegen.records import Definition, Record

_TOKEN = re.compile(r'`[^`]*`|"(?:[^"\\]|\\.)*"|\$?[\w-]+|\S')
_SPACING = ("``", "` `", "`\\n`")
_WORD = re.compile(r"[A-Za-z_]\w*")


class Uncovered(Exception):
    """The syntax cannot be told from the definition. The message says why."""


class Translation:
    def __init__(self, definition: Definition) -> None:
        self._definition = definition
        self._tokens = _TOKEN.findall(definition.record.text("assemblyFormat"))[::-1]
        # The fields whose types the syntax states.
        self.typed: set[str] = set()
        try:
            self.syntax = self._series() or "attr-dict"
        except (IndexError, KeyError):
            raise Uncovered("its assemblyFormat is not understood") from None

    def _accept(self, token: str) -> bool:
        found = self._tokens[-1:] == [token]
        if found:
            self._tokens.pop()
        return found

    def _series(self) -> str:
        pieces = []
        while self._tokens and self._tokens[-1] not in ")|":
            pieces.append(self._element(self._tokens.pop()))
        return " ".join(filter(None, pieces))

    def _arguments(self) -> list[str]:
        """Read `(...)`, and return the variable or the word at the heart of each argument."""
        arguments, depth = [""], 0
        while True:
            token = self._tokens.pop()
            depth += (token == "(") - (token == ")")
            if not depth:
                return arguments
            if token == "," and depth == 1:
                arguments.append("")
            elif token not in "()":
                arguments[-1] = token

    def _element(self, token: str) -> str:
        if token in _SPACING or token == "^":
            return ""
        if token[0] == "`" or token in ("attr-dict", "attr-dict-with-keyword"):
            return token
        if token[0] == "$":
            return self._variable(token[1:])
        if token == "(":
            return self._optional_group()
        if token == "prop-dict":
            return "(`<` dictionary `>`)?"
        if token in KINDS:
            return self._listed(token, "${}")
        if token == "oilist":
            self._accept("(")
            clauses = [self._series()]
            while self._tokens.pop() == "|":
                clauses.append(self._series())
            return f"({' | '.join(clauses)})*"
        if token == "custom":
            return self._custom()
        if token == "qualified" and self._tokens[-2] != "type":
            return self._arguments()[0]
        if token in ("type", "qualified"):
            return self._type(self._arguments()[0], is_qualified=token == "qualified")
        if token == "functional-type":
            sides = [self._typed_fields(side) for side in self._arguments()]
            return f"functional-type({sides[0]}, {sides[1]})"
        raise Uncovered(f"it uses the directive {token}")

    def _optional_group(self) -> str:
        present = self._series()
        self._tokens.pop()
        absent = ""
        if self._accept(":"):
            self._tokens.pop()
            absent = self._series()
            self._tokens.pop()
        self._accept("?")
        return f"({present} | {absent})" if absent else f"({present})?"

    def _listed(self, kind: str, template: str) -> str:
        """Spell all fields of a kind, with commas between."""
        fields = self._definition.fields(kind)
        if any(not field.is_single for field in fields[:-1]):
            raise Uncovered(f"it lists {kind} of which several vary in number")
        pieces = [template.format(field.name) for field in fields]
        if fields and not fields[-1].is_single:
            pieces[-1] = f"({'`,` ' * (len(fields) > 1)}{pieces[-1]})?"
            return " `,` ".join(pieces[:-1]) + " " + pieces[-1]
        return " `,` ".join(pieces)

    def _typed_fields(self, argument: str) -> str:
        if argument in KINDS:
            self.typed.update(field.name for field in self._definition.fields(argument))
            return argument
        name = self._definition.parts[argument[1:]].field.name
        self.typed.add(name)
        return f"${name}"

    def _type(self, argument: str, is_qualified: bool) -> str:
        name = self._typed_fields(argument)
        if argument in KINDS:
            return self._listed(argument, "type(${})")
        part = self._definition.parts[argument[1:]]
        if part.constraint.is_a("TypeDef") and part.constraint.mnemonic and not is_qualified:
            short = f"short-type({name}, {part.constraint.mnemonic})"
            return f"list({short})" if part.field.arity == "*" else short
        return f"type({name})"

    def _custom(self) -> str:
        self._accept("<")
        name = self._tokens.pop()
        self._accept(">")
        arguments = self._arguments()
        parts = self._definition.parts
        if name == "DynamicIndexList" and len(arguments) == 2:
            return f"`[` mixed(${parts[arguments[0][1:]].field.name}, {arguments[1]}) `]`"
        if name == "AsyncDependencies":
            token, dependencies = (parts[argument[1:]].field.name for argument in arguments)
            return f"(`async` present(${token}))? (`[` ${dependencies} `]`)?"
        raise Uncovered(f"it uses custom<{name}>, which is C++")

    def _variable(self, name: str) -> str:
        part = self._definition.parts.get(name)
        if part is None:
            return _attribute(name, self._definition.attributes[name].base("baseAttr"))
        if part.constraint.is_a("VariadicOfVariadic"):
            raise Uncovered(f"${name} is a list of lists")
        return f"(${part.field.name})?" if part.field.arity == "?" else f"${part.field.name}"


def _attribute(name: str, kind: Record) -> str:
    """An attribute is printed without what its definition already says."""
    if kind.name in ("UnitAttr", "UnitProp"):
        return f"flag(${name})"
    if kind.is_a("Property"):
        raise Uncovered(f"${name} is a property, whose parser is C++")
    if kind.name == "SymbolNameAttr":
        return "symbol-name" if name == "sym_name" else f"${name}"
    enum = kind.record("enum") or kind
    is_bare = not kind.is_a("AttrDef") or kind.text("assemblyFormat").strip() == "$value"
    if enum.is_set("enumerants") and is_bare:
        cases = [case.text("str") for case in enum.records("enumerants")]
        listed = " ".join(cases) if all(map(_WORD.fullmatch, cases)) else ""
        word = f"keyword(${name}, {listed})" if listed else f"keyword(${name})"
        return f"{word} (`|` {word})*" if enum.is_set("separator") else word
    if kind.is_a("AttrDef") and kind.mnemonic:
        opening = kind.text("assemblyFormat").replace("(", "").strip()
        if opening and not opening.startswith("`<`"):
            raise Uncovered(f"the attribute ${name} has a syntax of its own")
        return f"angled(${name}, {kind.mnemonic})"
    stated = kind.record("valueType")
    only = stated.only_type if stated and kind.name != "BoolAttr" else None
    if kind.is_a("StringBasedAttr"):
        return f"string(${name})"
    if kind.is_a("FloatAttrBase"):
        return f"float(${name})"
    if only or kind.is_a("SignedIntegerAttrBase", "UnsignedIntegerAttrBase"):
        return f"integer(${name}, {only or 'i64'})"
    return f"${name}"
