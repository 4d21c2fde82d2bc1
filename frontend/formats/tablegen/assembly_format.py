"""Translates an operation's `assemblyFormat` into eggcrate's format language."""

import re
from typing import Any

from eggcrate.frontend.formats.fields import KINDS
from eggcrate.frontend.formats.grammar import ParseError, parse
from eggcrate.frontend.formats.tablegen.records import Definition, Record

_SPACING = ("``", "` `", "`\\n`")
_OPTIONAL_VALUE = re.compile(r"\((\$\w+)\)\?$")
_WORD = re.compile(r"[A-Za-z_]\w*")


class Uncovered(Exception):
    """The syntax cannot be told from the definition. The message says why."""


class Translation:
    def __init__(self, definition: Definition) -> None:
        self._definition = definition
        # The fields whose types the syntax states.
        self.typed: set[str] = set()
        # The fields that `custom<AsyncDependencies>` spells.
        self.tokens: set[str] = set()
        try:
            tree = parse(definition.record.text("assemblyFormat"), "assembly_format")
            self.syntax = self._series(tree) or "attr-dict"
        except (ParseError, LookupError, RecursionError):
            raise Uncovered("its assemblyFormat is not understood") from None

    def _series(self, tree: Any) -> str:
        return " ".join(filter(None, map(self._element, tree.children if tree else ())))

    def _element(self, tree: Any) -> str:
        match tree.data, tree.children:
            case "literal", (token,):
                return "" if token in _SPACING else str(token)
            case "variable", (name,):
                return self._variable(name[1:])
            case "word", ("attr-dict" | "attr-dict-with-keyword" as word,):
                return str(word)
            case "word", ("prop-dict",):
                return "(`<` dictionary `>`)?"
            case "word", (kind,) if kind in KINDS:
                return self._listed(kind, "${}")
            case "optional", groups:
                present, absent = (self._series(each) for each in groups)
                # The anchor of a group is there whenever the group is.
                present = _OPTIONAL_VALUE.sub(r"\1", present)
                return f"({present} | {absent})" if absent else f"({present})?"
            case "oilist", clauses:
                return f"({' | '.join(map(self._series, clauses))})*"
            case "custom", (name, *arguments):
                return self._custom(name, [*map(_innermost, arguments)])
            case "qualified", (inner,) if inner.data != "type":
                return _innermost(inner)
            case "type" | "qualified", (inner,):
                return self._type(_innermost(inner), is_qualified=tree.data == "qualified")
            case "functional_type", sides:
                inputs, results = (self._typed_fields(_innermost(side)) for side in sides)
                return f"functional-type({inputs}, {results})"
        raise Uncovered(f"it uses the directive {_innermost(tree)}")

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

    def _custom(self, name: str, arguments: list[str]) -> str:
        parts = self._definition.parts
        if name == "DynamicIndexList" and len(arguments) == 2:
            return f"`[` mixed(${parts[arguments[0][1:]].field.name}, {arguments[1]}) `]`"
        if name == "AsyncDependencies":
            token, dependencies = (parts[argument[1:]].field.name for argument in arguments)
            self.tokens.update((token, dependencies))
            return f"(`async` present(${token}))? (`[` ${dependencies} `]`)?"
        if name == "MNKDimensionList":
            return "dimensions($shape)"
        if name == "SymbolVisibility":
            return "(visibility)?"
        raise Uncovered(f"it uses custom<{name}>, which is C++")

    def _variable(self, name: str) -> str:
        part = self._definition.parts.get(name)
        if part is None:
            return _attribute(name, self._definition.attributes[name].base("baseAttr"))
        if part.constraint.is_a("VariadicOfVariadic"):
            raise Uncovered(f"${name} is a list of lists")
        return f"(${part.field.name})?" if part.field.arity == "?" else f"${part.field.name}"


def _innermost(tree: Any) -> str:
    """Return the variable or the word inside directives such as `ref(type(...))`."""
    return str(tree) if isinstance(tree, str) else _innermost(tree.children[0])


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
