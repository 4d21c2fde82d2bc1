"""Writes a new operation: by its format where it can, else generically. Regions are just marked."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from eggcrate.frontend.diagnostics import ReadError, counted
from eggcrate.frontend.facts.terms import data_term
from eggcrate.frontend.formats.fields import split
from eggcrate.frontend.formats.format import Format
from eggcrate.frontend.formats.operation_state import Parser
from eggcrate.frontend.formats.printing import Printer, Unprintable, print_dictionary
from eggcrate.frontend.formats.registry import Catalog
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.flags import split_flags
from eggcrate.frontend.ir.literals import Attribute, Type
from eggcrate.frontend.parser.custom import read_custom
from eggcrate.frontend.parser.generic import SEGMENT_ATTRIBUTES


@dataclass(frozen=True)
class OperationSpec:
    """An operation that is yet to be printed."""

    name: str
    # The name and the type of each.
    operands: Sequence[tuple[str, Type]] = ()
    results: Sequence[Type] = ()
    attributes: Mapping[str, Attribute] = field(default_factory=dict)
    # For each operand field of its format. By default, the format's usual ones.
    operand_sizes: Sequence[int] | None = None
    # For each region, the name and the type of each argument that the operation's text may name.
    regions: Sequence[Sequence[tuple[str, Type]]] = ()


def region_mark(index: int) -> str:
    """Return what stands for a region in the text of an operation."""
    return f"{{^the{index}region:}}"


def print_operation(spec: OperationSpec, catalog: Catalog, prefers_generic: bool = False) -> str:
    """Return the text from the operation's name on. Raises `ValueError` if it lacks a part."""
    format = catalog.format_of(spec.name)
    if format is None:
        return _generic(spec)
    sizes = spec.operand_sizes or format.usual_sizes(len(spec.operands))
    if sizes is None:
        return _generic(spec)
    # A loop's syntax tells the dimensions of a bound from its symbols, and the fields do not.
    has_symbols = any(re.match(r"affine_map<\([^)]*\)\[", a.text) for a in spec.attributes.values())
    if not (prefers_generic or (has_symbols and spec.regions)) or "hidden-body" in format.traits:
        for syntax in format.syntaxes:
            try:
                text = syntax.text(_printer(spec, format, sizes))
            except Unprintable as lack:
                if lack.args and len(format.syntaxes) == 1 and not spec.regions:
                    raise ValueError(f"{spec.name} needs the attribute '{lack}'") from None
                continue
            if _reads_back(text, spec, format, catalog):
                return spec.name + text
    # An extension's last, optional operand must not change how upstream's operation is written.
    fields = format.by_kind["operands"]
    if fields and format.type_texts.get(fields[-1].name) == "!gpu.queue" and not sizes[-1]:
        fields, sizes = fields[:-1], sizes[:-1]
    if sum(not each.is_single for each in fields) > 1:
        segments = {SEGMENT_ATTRIBUTES[0]: literals.integers(sizes, literals.I32)}
        spec = replace(spec, attributes={**spec.attributes, **segments})
    return _generic(spec)


def violation(spec: OperationSpec, catalog: Catalog, llvm: int) -> str | None:
    """Say why that release of LLVM would refuse the operation, as far as its format tells."""
    format = catalog.format_of(spec.name)
    if format is None:
        return None
    if any(each.is_single for each in format.by_kind["successors"]):
        return f"{spec.name} needs a successor"
    if split(format.by_kind["regions"], len(spec.regions), {}) is None:
        return f"{spec.name} cannot have {counted(len(spec.regions), 'region')}"
    operands = [each for _, each in spec.operands]
    sizes = spec.operand_sizes or format.usual_sizes(len(operands))
    if sizes is None or sum(sizes) != len(operands):
        return f"{spec.name} cannot have {counted(len(operands), 'operand')}"
    if split(format.by_kind["results"], len(spec.results), {}) is None:
        return f"{spec.name} cannot have {counted(len(spec.results), 'result')}"
    return format.violation(
        format.instance(spec.name, operands, sizes, spec.results, spec.attributes, llvm)
    )


def _generic(spec: OperationSpec) -> str:
    names = ", ".join(name for name, _ in spec.operands)
    signature = literals.function((each for _, each in spec.operands), spec.results)
    attributes = f" {print_dictionary(spec.attributes)}" * bool(spec.attributes)
    marks = ", ".join(map(region_mark, range(len(spec.regions))))
    return f'"{spec.name}"({names}){marks and f" ({marks})"}{attributes} : {signature.text}'


def _reads_back(text: str, spec: OperationSpec, format: Format, catalog: Catalog) -> bool:
    try:
        parser = Parser(text, 0, len(text), catalog)
        parts = read_custom(parser, format)
    except ReadError:
        return False
    operands = zip(parts.operand_types, spec.operands, strict=False)
    own = spec.regions[0] if spec.regions and format.by_kind["arguments"] else ()
    if [name for (name, _), _ in parts.arguments] != [name for name, _ in own]:
        return False
    arguments = zip(parts.arguments, own, strict=True)
    return (
        not parser.token
        and sum(map(bool, parts.regions)) == len(spec.regions)
        and all(read is None or read.text == meant.text for (_, read), (_, meant) in arguments)
        and [name for name, _ in parts.operands] == [name for name, _ in spec.operands]
        and all(read is None or read.text == meant.text for read, (_, meant) in operands)
        and [t and t.text for t in parts.result_types or ()] == [t.text for t in spec.results]
        and _as_terms(parts.attributes) == _as_terms(spec.attributes)
    )


def _as_terms(attributes: Mapping[str, Attribute]) -> dict[str, object]:
    """The reader puts a space after each comma, where upstream prints flags without."""
    flags, others = split_flags(attributes)
    return {"": flags} | {name: data_term(value) for name, value in others.items()}


def _printer(spec: OperationSpec, format: Format, sizes: Sequence[int]) -> Printer:
    names, types = iter(name for name, _ in spec.operands), iter(of for _, of in spec.operands)
    printer, results = Printer({}, {}, dict(spec.attributes)), iter(spec.results)
    for each, size in zip(format.by_kind["operands"], sizes, strict=False):
        printer.names[each.name] = [*islice(names, size)]
        printer.types[each.name] = [*islice(types, size)]
    fields = format.by_kind["results"]
    for each, size in zip(fields, split(fields, len(spec.results), {}) or (), strict=False):
        printer.types[each.name] = [*islice(results, size)]
    fields, marks = format.by_kind["regions"], map(region_mark, range(len(spec.regions)))
    for each, size in zip(fields, split(fields, len(spec.regions), {}) or (), strict=False):
        printer.names[each.name] = [*islice(marks, size)]
    fields, own = format.by_kind["arguments"], spec.regions[0] if spec.regions else ()
    models = {each.name: format.same_types.get(each.name, "") for each in fields}
    known = {name: len(printer.types[m]) for name, m in models.items() if m in printer.types}
    for each, size in zip(fields, split(fields, len(own), known) or (), strict=False):
        printer.names[each.name] = [name for name, _ in own[:size]]
        printer.types[each.name], own = [of for _, of in own[:size]], own[size:]
        if [of.text for of in printer.types[each.name]] == [format.type_texts.get(each.name)]:
            del printer.types[each.name]  # The syntax may leave its default out.
    return printer
