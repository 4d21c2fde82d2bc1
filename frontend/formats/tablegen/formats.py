"""Writes the entry of a dialect file for one operation."""

import json
import re
from typing import Any

from eggcrate.frontend.formats.dialect_file import FormatFault, check_entry
from eggcrate.frontend.formats.fields import KINDS, Field
from eggcrate.frontend.formats.tablegen.assembly_format import Translation, Uncovered
from eggcrate.frontend.formats.tablegen.records import Definition, Part

_TRAITS = {
    "IsTerminator": "terminator",
    "IsolatedFromAbove": "isolated",
    "IsIsolatedFromAbove": "isolated",
    "SymbolTable": "symbol-table",
    "RegionKindInterface": "graph",
}


def entry_for(definition: Definition) -> tuple[dict[str, Any], str | None]:
    """Return the entry, and why it has no syntax if the operation has one."""
    entry: dict[str, Any] = {
        kind: " ".join(field.name + field.arity for field in fields)
        for kind in KINDS
        if (fields := definition.fields(kind))
    }
    if traits := sorted({ours for name, ours in _TRAITS.items() if definition.has_trait(name)}):
        entry["traits"] = " ".join(traits)
    if terminator := definition.implicit_terminator:
        entry["terminator"] = f"{terminator.dialect}.{terminator.name}"
    if definition.has_unsized_operands:
        entry["operands"] = "inputs*"  # Their sizes are stated nowhere.
        return entry, "its operand lists have no sizes of their own"
    if not definition.record.text("assemblyFormat"):
        is_custom = definition.record.is_set("hasCustomAssemblyFormat")
        return entry, "its parser is C++" if is_custom else None
    if definition.has_default_dialect:
        return entry, "the operations in its regions leave out the name of their dialect"
    try:
        translation = Translation(definition)
        types = _types(definition, translation)
        complete = entry | ({"types": types} if types else {}) | {"syntax": translation.syntax}
        check_entry(complete, {})
    except (Uncovered, FormatFault) as reason:
        return entry, str(reason)
    return complete, None


def _same_typed(definition: Definition) -> list[list[Field]]:
    operands, results = definition.fields("operands"), definition.fields("results")
    groups = [
        [definition.parts[name].field for name in trait.texts("values") if name in definition.parts]
        for trait in definition.traits
        if trait.is_a("AllTypesMatch")
    ]
    if definition.has_trait("SameOperandsAndResultType"):
        groups.append(operands + results)
    if definition.has_trait("SameTypeOperands"):
        groups.append(operands)
    return groups


def _types(definition: Definition, translation: Translation) -> dict[str, str]:
    """Say how to find each type that the syntax leaves out."""
    types = {}
    groups = _same_typed(definition)
    for part in definition.parts.values():
        field = part.field
        if field.kind not in ("operands", "results") or field.name in translation.typed:
            continue
        peers = (peer for group in groups if field in group for peer in group)
        model = next((p.name for p in peers if p.is_single and p.name in translation.typed), None)
        found = model or part.constraint.only_type
        if field.name in translation.tokens:
            found = found or _token_type(definition, part)
        elif field.kind == "results" and not field.is_single:
            raise Uncovered(f"the number of ${field.name} is worked out in C++")
        if found or field.kind == "results":
            types[field.name] = found or "unknown"
    return types


def _token_type(definition: Definition, token: Part) -> str:
    """A type that only C++ spells is taken to be named as gpu's is, in its own dialect."""
    dialect = token.constraint.record("dialect")
    name = dialect.text("name") if dialect else definition.dialect
    return f"!{token.constraint.mnemonic or f'{name}.async.token'}"


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _value(name)


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{_key(k)} = {_value(v)}' for k, v in value.items())} }}"
    return json.dumps(value, ensure_ascii=False)  # TOML reads JSON's strings.


def as_toml(table: str | None, entry: dict[str, Any]) -> str:
    header = [f"[{_key(table)}]"] if table is not None else []
    return "".join(
        f"{line}\n" for line in header + [f"{k} = {_value(v)}" for k, v in entry.items()]
    )
