"""Reads and checks a user's file of formats."""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePath
from typing import Any

from eggcrate.frontend.diagnostics import ReadError, suggestion
from eggcrate.frontend.formats.fields import KINDS, FieldKind
from eggcrate.frontend.formats.format import Format
from eggcrate.frontend.formats.registry import (
    BUILT_IN,
    FURTHER_DIALECTS,
    Formats,
    entries_of,
    formats_from,
)
from eggcrate.frontend.source import Source
from eggcrate.frontend.toml import offset_of_key, parse_toml

FORMAT_VERSION = 1

_TEXT_KEYS = (*KINDS, "names", "group", "traits", "terminator", "callee", "forwards", "short-body")
_TABLE_KEYS = ("types", "exits", "same-types")
_LIST_KEYS = ("syntax", "older-operands", "constraints")
_FIELDS = 'a string of names between spaces, as in "source indices* mask?"'
_TRAITS = (
    "destination",
    *("terminator", "isolated", "graph", "symbol-table", "function", "one-block"),
    *("yields-last", "equal-segments", "hidden-body"),
)


class DialectError(ReadError):
    code = "invalid-dialect"


class FormatFault(ValueError):
    """A mistake under one key of an entry."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


def read_dialect(source: Source) -> Formats:
    file = parse_toml(source, DialectError)

    def fault(table: str, key: str, message: str) -> DialectError:
        return DialectError(offset_of_key(source, table, key), message)

    version = file.get("format-version", FORMAT_VERSION)
    if version != FORMAT_VERSION:
        message = f"this release reads the format version {FORMAT_VERSION}, not {version!r}"
        raise fault("", "format-version", message)
    dialect = file.get("dialect", PurePath(source.name).stem)
    if not isinstance(dialect, str) or not re.fullmatch(r"[^\W\d]\w*", dialect):
        raise fault("", "dialect", 'name the dialect, as in dialect = "npu"')
    snippets = file.get("snippets", {})
    if not _is_table_of_texts(snippets):
        raise fault("snippets", "", "snippets is a table of strings")
    for key, entry in entries_of(file).items():
        if not isinstance(entry, dict):
            raise fault("", key, f"expected an operation, as in [{key}]")
        try:
            for item in entry.items():
                _check_key(*item)
            name = entry.get("names", key.removeprefix(f"{dialect}.")).split()[:1]
            built_in = BUILT_IN.format_of(".".join([dialect, *name]))
            if built_in and dialect not in FURTHER_DIALECTS:
                file[key] = built_in.with_fields(entry)
            check_entry(file[key], snippets)
        except FormatFault as error:
            raise fault(key, error.key, f"{dialect}.{key}: {error}") from None
    # A table may also be named with its dialect.
    short = {key.removeprefix(f"{dialect}."): entry for key, entry in entries_of(file).items()}
    return formats_from(dialect, {**entries_of(short), **file})


def check_entry(entry: Mapping[str, Any], snippets: Mapping[str, str]) -> None:
    for key, value in entry.items():
        _check_key(key, value)
    format = Format("", entry, snippets)
    seen: set[str] = set()
    for field in (field for kind in KINDS for field in format.by_kind[kind]):
        if field.name in seen or not re.fullmatch(r"\w+", field.name):
            fault = "is given twice" if field.name in seen else f"is no name; write {_FIELDS}"
            raise FormatFault(field.kind, f"'{field.name}' {fault}")
        seen.add(field.name)
    _check_references(format)
    compiled = {"types": "type_rules", "syntax": "syntaxes", "constraints": "constraints"}
    for key, name in compiled.items():
        try:
            getattr(format, name)
        except ValueError as error:
            raise FormatFault(key, str(error)) from None


def _is_table_of_texts(value: object) -> bool:
    return isinstance(value, dict) and all(isinstance(each, str) for each in value.values())


def _check_key(key: str, value: object) -> None:
    if key in _TEXT_KEYS:
        fits, wanted = isinstance(value, str), _FIELDS if key in KINDS else "a string"
    elif key in _TABLE_KEYS:
        fits, wanted = _is_table_of_texts(value), "a table of strings"
    elif key in _LIST_KEYS:
        texts = [value] if key == "syntax" and isinstance(value, str) else value
        fits = isinstance(texts, list) and all(isinstance(each, str) for each in texts)
        wanted = "a list of strings"
    elif isinstance(value, dict):
        raise FormatFault(key, f"unknown key '{key}'; quote a name with dots, as in [\"a.{key}\"]")
    elif key == "assemblyFormat":
        raise FormatFault(key, f"unknown key '{key}'; here it is called 'syntax'")
    else:
        raise FormatFault(key, _unknown("key", key, (*_TEXT_KEYS, *_TABLE_KEYS, *_LIST_KEYS)))
    if not fits:
        raise FormatFault(key, f"{key} must be {wanted}")


def _unknown(what: str, name: str, known: Iterable[str]) -> str:
    return f"unknown {what} '{name}'{suggestion(name, known)}"


def _check_references(format: Format) -> None:
    def need(key: str, names: Iterable[str], *kinds: FieldKind) -> None:
        known = [field.name for kind in kinds for field in format.by_kind[kind]]
        for name in names:
            if name not in known:
                raise FormatFault(key, _unknown(f"field of {' or '.join(kinds)}", name, known))

    for trait in sorted(format.traits - set(_TRAITS)):
        raise FormatFault("traits", _unknown("trait", trait, _TRAITS))
    need("types", format.type_texts, "operands", "results", "arguments")
    need("exits", format.exits, "regions")
    need("exits", set(format.exits.values()) - {"function_type"}, "operands", "results")
    need("same-types", format.same_types, "results", "arguments")
    need("same-types", format.same_types.values(), "operands")
    need("forwards", (spec.partition("/")[0] for spec in format.forwards), "operands")
    need("short-body", format.short_body, "operands")
    need("older-operands", (name for names in format.older_operands for name in names), "operands")
    regions = format.by_kind["regions"]
    if regions and "hidden-body" in format.traits:
        raise FormatFault("regions", "an operation with a hidden body has no region fields")
    needs_body = format.by_kind["arguments"] or format.short_body or "function" in format.traits
    if needs_body and not (regions and regions[0].is_single):
        raise FormatFault("regions", "this operation needs a first region that is always there")
