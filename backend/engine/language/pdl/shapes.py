"""What a pattern leaves open and a term must state: the sizes of ranges, and further attributes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from typing import NamedTuple

from eggcrate.backend.engine.language.pdl.patterns import (
    Pattern,
    attributes_of,
    held,
    is_range,
    kind,
    name_of,
    stated,
)
from eggcrate.frontend.formats.format import Format
from eggcrate.frontend.formats.registry import Catalog
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.flags import split_flags
from eggcrate.frontend.ir.literals import Attribute
from eggcrate.frontend.parser.generic import SEGMENT_ATTRIBUTES

CONSTANT = "arith.constant"
_INTEGER = re.compile("[su]?i[0-9]+|index")
_MOST_COMBINATIONS = 10_000


class Sample(NamedTuple):
    """An attribute whose type matters. Without a text, it is any integer of the type."""

    type: str
    text: str = ""


class Shape(NamedTuple):
    # How many values each operand of the `pdl.operation` stands for.
    groups: tuple[int, ...]
    results: int
    samples: tuple[tuple[str, Sample], ...]
    # How many operands each field of its format has, if that is known.
    fields: tuple[int, ...] = ()
    further_attributes: tuple[str, ...] = ()
    regions: int = 0


Shapes = Mapping[Operation, Shape]


def _sampled(handle: Operation) -> dict[str, Operation | None]:
    """Return the open attributes whose types matter, each with the `pdl.type` that it has.

    A constant is a number and no operation, so its value is one of them.
    """
    attributes, is_constant = attributes_of(handle), name_of(handle) == CONSTANT
    found: dict[str, Operation | None] = {"value": None} if is_constant else {}
    for name, attribute in attributes.items():
        if stated(attribute, "value"):
            found.pop(name, None)
        elif types := held(attribute, "valueType"):
            found[name] = types[0]
    return found


def _sample(attribute: Attribute | None) -> Sample:
    of = attribute.type.text if attribute and attribute.type and attribute.kind != "type" else ""
    if attribute and attribute.kind == "integer" and abs(attribute.integer) < 2**63 and of != "i1":
        return Sample(of)
    return Sample(of, attribute.text if attribute else "")


def _shared(parts: Sequence[Operation], total: int) -> tuple[int, ...] | None:
    """The first range takes what is spare."""
    sizes = [int(not is_range(each)) for each in parts]
    if 0 in sizes and total > sum(sizes):
        sizes[sizes.index(0)] = total - sum(sizes)
    return tuple(sizes) if sum(sizes) == total else None


def result_groups(handle: Operation, results: int) -> tuple[int, ...] | None:
    """A pattern that states no types matches any."""
    types = held(handle, "typeValues")
    return _shared(types, results) if types else ()


def _operand_groups(parts: Sequence[Operation], operation: Operation) -> tuple[int, ...] | None:
    """Ranges follow the fields of the format, or else the results that they stand for."""
    if parts[1:] and any(map(is_range, parts)) and len(parts) == len(operation.operand_sizes):
        return tuple(operation.operand_sizes)
    sizes: list[int] = []
    for index, part in enumerate(parts):
        rest = operation.operands[sum(sizes) :]
        if not is_range(part):
            sizes.append(1)
        elif kind(part) == "results" and rest and rest[0].is_result:
            results = [*rest[0].owner.results]
            sizes.append(len(results) - results.index(rest[0]))
        else:
            sizes.append(max(0, len(rest) - sum(kind(p) != "operands" for p in parts[index:])))
    return tuple(sizes) if sum(sizes) == len(operation.operands) else None


def _fit(handle: Operation, operation: Operation, shapes: dict[Operation, Shape]) -> bool:
    """Note the shape of an operation and of those below it. The rule itself checks the rest."""
    parts, named = held(handle, "operandValues"), attributes_of(handle)
    if operation.name != name_of(handle) or result_groups(handle, len(operation.results)) is None:
        return False
    groups, sampled = _operand_groups(parts, operation), _sampled(handle)
    if groups is None or not sampled.keys() <= operation.attributes.keys():
        return False
    further = split_flags(operation.attributes)[1].keys() - {*named, *sampled}
    shapes[handle] = Shape(
        groups,
        len(operation.results),
        tuple((name, _sample(operation.attributes[name])) for name in sampled),
        tuple(operation.operand_sizes) if operation.format else (),
        tuple(sorted(further - set(SEGMENT_ATTRIBUTES if operation.format else ()))),
        len(operation.regions),
    )
    operands = iter(operation.operands)
    for part, size in zip(parts, groups, strict=True):
        values = [*islice(operands, size)]
        if kind(part) not in ("result", "results") or (inner := held(part, "parent")[0]) in shapes:
            continue
        if not (values and values[0].is_result and _fit(inner, values[0].owner, shapes)):
            return False
    return True


def found_shapes(pattern: Pattern, named: Mapping[str, Sequence[Operation]]) -> Iterator[Shapes]:
    """Yield the shapes in which a program has the pattern. `named` lists its operations."""
    choices = []
    for top in pattern.tops:
        distinct: dict[tuple[tuple[Operation, Shape], ...], None] = {}
        for operation in named.get(name_of(top), ()):
            if _fit(top, operation, shapes := dict[Operation, Shape]()):
                distinct[tuple(shapes.items())] = None
        choices.append(distinct)
    for parts in islice(product(*choices), _MOST_COMBINATIONS):
        pairs = {pair for part in parts for pair in part}
        if len(dict(pairs)) == len(pairs):
            yield dict(pairs)


def _constant_type(handle: Operation | None) -> str:
    found = handle and stated(handle, "constantType")
    return found.text if found else ""


def _plain_sample(of: str) -> Sample:
    if _INTEGER.fullmatch(of):
        return Sample(of)
    return Sample(of, f"dense<0> : {of}" if "<" in of else f"1.0 : {of}")


def _plain_shape(handle: Operation, format: Format | None, operands: int, results: int) -> Shape:
    parts, types = held(handle, "operandValues"), held(handle, "typeValues")
    groups = tuple(operands if is_range(each) else 1 for each in parts)
    results = sum(results if is_range(each) else 1 for each in types) if types else results
    if format and all(field.is_single for field in format.by_kind["operands"]):
        groups = _shared(parts, len(format.by_kind["operands"])) or groups
    if format and all(field.is_single for field in format.by_kind["results"]):
        results = len(format.by_kind["results"])
    own = _constant_type(types[0]) if types and name_of(handle) == CONSTANT else ""
    samples = tuple(
        (name, _plain_sample(_constant_type(of) or own or "i32"))
        for name, of in _sampled(handle).items()
    )
    return Shape(groups, results, samples, regions=len(format.by_kind["regions"]) if format else 0)


def plain_shapes(pattern: Pattern, catalog: Catalog) -> Iterator[Shapes]:
    """Yield guesses at a shape that the pattern can have, for when there is no program."""
    for results, operands in product((1, 2, 3, 4), (1, 2, 0, 3, 4)):
        yield {
            each: _plain_shape(each, catalog.format_of(name_of(each)), operands, results)
            for each in pattern.matched
        }
