"""Imports one dialect of a dump."""

import json
import re

from eggcrate.frontend.formats.dialect_file import FORMAT_VERSION, DialectError
from eggcrate.frontend.formats.registry import BUILT_IN, HEADER_KEYS, core_dialects
from eggcrate.frontend.formats.tablegen.formats import as_toml, entry_for
from eggcrate.frontend.formats.tablegen.records import Definition, definitions
from eggcrate.frontend.formats.tablegen.starter_rules import StarterRules
from eggcrate.frontend.source import Source

_NAME = re.compile(r"[A-Za-z_][\w.]*", re.ASCII)


def import_dialect(source: Source, wanted: str | None) -> tuple[str, str, str, dict[str, str]]:
    """Return the dialect's name, its formats, its rules, and why operations have no syntax."""
    found = _definitions(source)
    dialect = _choose(found, wanted)
    formats = [as_toml(None, {"format-version": FORMAT_VERSION, "dialect": dialect})]
    rules = [f";; Starter rules for {dialect}, from the effects and traits that it declares.\n"]
    uncovered = {}
    for definition in (each for each in found if each.dialect == dialect):
        name = f"{dialect}.{definition.name}"
        if BUILT_IN.format_of(name):
            continue
        if not _NAME.fullmatch(name):
            uncovered[name] = "its name is not an identifier"
            continue
        entry, reason = entry_for(definition)
        if reason:
            uncovered[name] = reason
        key = definition.name
        if key in HEADER_KEYS:
            key, entry = f"{key}_", {"names": key} | entry
        formats.append(as_toml(key, entry))
        if not definition.has_unsized_operands:
            rules += (f"{rule}\n" for rule in StarterRules(definition))
    return dialect, "\n".join(formats), "".join(rules), uncovered


def _definitions(source: Source) -> list[Definition]:
    hint = "make it with `llvm-tblgen --dump-json -I INCLUDES OPS.td`"
    try:
        return definitions(json.loads(source.text[source.start :]))
    except json.JSONDecodeError as error:
        raise DialectError(source.start + error.pos, f"this is not JSON; {hint}") from None
    except (KeyError, TypeError, AttributeError, ValueError, RecursionError):
        raise DialectError(0, f"this is not a dump of TableGen records; {hint}") from None


def _choose(found: list[Definition], wanted: str | None) -> str:
    """A dialect's definitions often include those of the dialects that it builds on."""
    present = sorted({definition.dialect for definition in found})
    if not present:
        raise DialectError(0, "these records define no operation; dump the file that has them")
    own = [name for name in present if name not in core_dialects()] or present
    candidates = [wanted] if wanted else own
    if len(candidates) > 1 or candidates[0] not in present:
        raise DialectError(0, f"choose a dialect with --name: {', '.join(present)}")
    return candidates[0]
