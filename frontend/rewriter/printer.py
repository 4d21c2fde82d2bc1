"""Writes a new operation without regions: by its format where it can, else generically."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from eggcrate.frontend.diagnostics import ReadError, counted
from eggcrate.frontend.facts.terms import data_term
from eggcrate.frontend.formats import directives
from eggcrate.frontend.formats.custom_directives import Idiom
from eggcrate.frontend.formats.fields import Field, split
from eggcrate.frontend.formats.format import Format
from eggcrate.frontend.formats.operation_state import Parser
from eggcrate.frontend.formats.registry import Catalog
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.literals import Attribute, Type
from eggcrate.frontend.parser.custom import read_custom
from eggcrate.frontend.parser.generic import SEGMENT_ATTRIBUTES
from eggcrate.frontend.parser.lexer import BARE_NAME

_DICTIONARY = "\0"
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Sketch:
    name: str
    # The name and the type of each.
    operands: Sequence[tuple[str, Type]] = ()
    results: Sequence[Type] = ()
    attributes: Mapping[str, Attribute] = field(default_factory=dict)
    # For each operand field of its format. By default, the format's usual ones.
    operand_sizes: Sequence[int] | None = None


def print_operation(sketch: Sketch, catalog: Catalog, prefers_generic: bool = False) -> str:
    """Return the text from the operation's name on. Raises `ValueError` if it lacks a part."""
    format = catalog.format_of(sketch.name)
    if format is None:
        return _generic(sketch)
    sizes = sketch.operand_sizes or format.usual_sizes(len(sketch.operands))
    if sizes is None:
        return _generic(sketch)
    # The syntax of an affine map's operands tells dimensions from symbols, and the fields do not.
    has_symbols = any(
        re.match(r"affine_map<\([^)]*\)\[", a.text) for a in sketch.attributes.values()
    )
    if not (prefers_generic or has_symbols) or "hidden-body" in format.traits:
        for syntax in format.syntaxes:
            try:
                text = _Writer.of(sketch, format, sizes).text(syntax)
            except _Unwritable as lack:
                if lack.args and len(format.syntaxes) == 1:
                    raise ValueError(f"{sketch.name} needs the attribute '{lack}'") from None
                continue
            if _reads_back(text, sketch, format, catalog):
                return sketch.name + text
    # An extension's last, optional operand must not change how upstream's operation is written.
    fields = format.by_kind["operands"]
    if fields and format.type_texts.get(fields[-1].name) == "!gpu.queue" and not sizes[-1]:
        fields, sizes = fields[:-1], sizes[:-1]
    if sum(not each.is_single for each in fields) > 1:
        segments = {SEGMENT_ATTRIBUTES[0]: literals.integers(sizes, literals.I32)}
        sketch = replace(sketch, attributes={**sketch.attributes, **segments})
    return _generic(sketch)


def print_directive(
    directive: directives.Directive,
    names: dict[str, list[str]],
    types: dict[str, list[Type]],
    attributes: Mapping[str, Attribute],
) -> str:
    """Write one part of an operation, with the gap before it. Raises `ValueError` if it cannot."""
    try:
        writer = _Writer(dict(names), dict(types), dict(attributes))
        return writer.text(directives.Series([directive]))
    except _Unwritable:
        raise ValueError("a part of this format can only be read") from None


def violation(sketch: Sketch, catalog: Catalog, llvm: int) -> str | None:
    """Say why that release of LLVM would refuse the operation, as far as its format tells."""
    format = catalog.format_of(sketch.name)
    if format is None:
        return None
    if any(each.is_single for each in (*format.by_kind["regions"], *format.by_kind["successors"])):
        return f"{sketch.name} needs a region or a successor"
    operands = [each for _, each in sketch.operands]
    sizes = sketch.operand_sizes or format.usual_sizes(len(operands))
    if sizes is None or sum(sizes) != len(operands):
        return f"{sketch.name} cannot have {counted(len(operands), 'operand')}"
    if split(format.by_kind["results"], len(sketch.results), {}) is None:
        return f"{sketch.name} cannot have {counted(len(sketch.results), 'result')}"
    return format.violation(
        format.instance(sketch.name, operands, sizes, sketch.results, sketch.attributes, llvm)
    )


def _generic(sketch: Sketch) -> str:
    names = ", ".join(name for name, _ in sketch.operands)
    signature = literals.function((each for _, each in sketch.operands), sketch.results)
    attributes = f" {_dictionary(sketch.attributes)}" * bool(sketch.attributes)
    return f'"{sketch.name}"({names}){attributes} : {signature.text}'


def _dictionary(attributes: Mapping[str, Attribute]) -> str:
    def entry(name: str, value: Attribute) -> str:
        key = name if re.fullmatch(BARE_NAME, name, re.ASCII) else f'"{name}"'
        return (
            key if value.text == literals.UNIT.text else f"{key} = {literals.as_source(value.text)}"
        )

    return f"{{{', '.join(entry(*item) for item in attributes.items())}}}"


def _reads_back(text: str, sketch: Sketch, format: Format, catalog: Catalog) -> bool:
    try:
        parser = Parser(text, 0, len(text), catalog)
        parts = read_custom(parser, format)
    except ReadError:
        return False
    operands = zip(parts.operand_types, sketch.operands, strict=False)
    return (
        not parser.token
        and [name for name, _ in parts.operands] == [name for name, _ in sketch.operands]
        and all(read is None or read.text == meant.text for read, (_, meant) in operands)
        and [t and t.text for t in parts.result_types or ()] == [t.text for t in sketch.results]
        and _as_terms(parts.attributes) == _as_terms(sketch.attributes)
    )


def _as_terms(attributes: Mapping[str, Attribute]) -> dict[str, object]:
    return {name: data_term(value) for name, value in attributes.items()}


class _Unwritable(Exception):
    """The sketch lacks what a directive needs, or the directive can only be read."""


def _by_field(fields: Sequence[Field], sizes: Sequence[int] | None) -> Iterator[tuple[str, slice]]:
    first = 0
    for each, size in zip(fields, sizes or (), strict=False):
        yield each.name, slice(first, first + size)
        first += size


@dataclass
class _Writer:
    """Takes values, types and attributes away as it writes them."""

    names: dict[str, list[str]]
    types: dict[str, list[Type]]
    attributes: dict[str, Attribute]
    words: list[str] = field(default_factory=list)
    # Counts what has been written besides literals. An optional group without any is left out.
    contents: int = 0

    @classmethod
    def of(cls, sketch: Sketch, format: Format, sizes: Sequence[int]) -> "_Writer":
        writer = cls({}, {}, dict(sketch.attributes))
        for name, part in _by_field(format.by_kind["operands"], sizes):
            writer.names[name] = [each for each, _ in sketch.operands[part]]
            writer.types[name] = [each for _, each in sketch.operands[part]]
        results = format.by_kind["results"]
        for name, part in _by_field(results, split(results, len(sketch.results), {})):
            writer.types[name] = list(sketch.results[part])
        return writer

    def text(self, syntax: directives.Series) -> str:
        self._write(syntax)
        text, previous = "", "name"
        for word in self.words:
            if word.endswith(_DICTIONARY):
                word = (word[:-1] + _dictionary(self.attributes)) * bool(self.attributes)
                self.attributes = {}
            if word:
                text += " " * _has_gap(previous, word) + word
                previous = word
        return text

    def _emit(self, items: Sequence[str]) -> None:
        self.words.append(", ".join(items))
        self.contents += len(items)

    def _write(self, directive: directives.Directive) -> None:
        match directive:
            case directives.Literal(token):
                self.words.append(token)
            case directives.Series(items):
                for item in items:
                    self._write(item)
            case directives.Mentions():
                self._emit(_take(self.names, directive.name, directive.many))
            case directives.Types(name, many):
                self._emit([each.text for each in _take(self.types, name, many)])
            case directives.FunctionalType(inputs, results):
                sides = (
                    [t for f in side for t in self.types[f.name]] for side in (inputs, results)
                )
                self._emit([literals.function(*sides).text])
            case directives.AttributeDictionary(keyword):
                self.words.append(f"{keyword} {_DICTIONARY}".lstrip(" "))
            case directives.Choice(options, repeat):
                while any(self._attempt(option, bool(repeat)) for option in options):
                    if repeat != "*":
                        return
                if not repeat:
                    raise _Unwritable
            case directives.CommaList(item):
                following = directives.Series([directives.Literal(","), item])
                while self._attempt(item, is_optional=True):
                    item = following
            case Idiom(name, arguments):
                self._idiom(name, *arguments)

    def _attempt(self, option: directives.Series, is_optional: bool) -> bool:
        trial = _Writer(dict(self.names), dict(self.types), dict(self.attributes))
        try:
            trial._write(option)
        except _Unwritable:
            return False
        if is_optional and not trial.contents:
            return False
        self.names, self.types, self.attributes = trial.names, trial.types, trial.attributes
        self.words += trial.words
        self.contents += trial.contents
        return True

    def _idiom(self, idiom: str, name: str = "", *rest: str) -> None:
        if idiom in ("present", "result-types", "short-type"):
            if not (types := self.types.pop(name, None)):
                raise _Unwritable
            listed = literals.joined(types) if len(types) == 1 else f"({literals.joined(types)})"
            self._emit([listed * (idiom != "present")])
            return
        attribute = self.attributes.pop(rest[0] if idiom == "mixed" else name, None)
        if attribute is None:
            raise _Unwritable(name) if idiom in ("attribute", "enum", "integer") else _Unwritable
        if idiom == "mixed":
            values = iter(self.names.pop(name, ()))
            numbers = attribute.integers()
            self._emit([next(values, "") if n == literals.DYNAMIC else str(n) for n in numbers])
        else:
            self._emit([_spelled(idiom, attribute, rest)])


def _take(held: dict[str, list[_Item]], name: str, many: bool) -> list[_Item]:
    items = held.get(name, [])
    if not (many or items):
        raise _Unwritable
    held[name] = [] if many else items[1:]
    return items if many else items[:1]


def _spelled(idiom: str, attribute: Attribute, rest: Sequence[str]) -> str:
    if idiom == "attribute" and data_term(attribute)[0] in ("nil", "cons", "nest"):
        items = (_spelled(idiom, each, ()).removesuffix(" : i64") for each in attribute.elements)
        return f"[{', '.join(items)}]"
    if idiom in ("attribute", "string", "float"):
        return literals.as_source(attribute.text)
    if idiom == "enum" and 0 <= attribute.integer < len(rest):
        return rest[attribute.integer]
    spellings = {
        "flag": "",
        "keyword": "".join(attribute.strings),
        "integer": str(attribute.integer),
        "angled": attribute.text.removeprefix(f"#{''.join(rest)}"),
        "bare-map": attribute.text.removeprefix("affine_map<").removesuffix(">"),
    }
    if idiom not in spellings:
        raise _Unwritable
    return spellings[idiom]


def _has_gap(previous: str, word: str) -> bool:
    if previous in ("(", "[", "<") or word in (")", "]", ",", ">") or word[0] == "<":
        return False
    if word == "(":
        return not previous[-1].isalnum()
    return word != "[" or previous[0] != "%"
