"""Learns the valid types and attributes of operations from programs that hold them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property

from eggcrate.frontend.formats.registry import BUILT_IN, Catalog
from eggcrate.frontend.ir.core import Operation, Program, Value
from eggcrate.frontend.ir.flags import split_flags
from eggcrate.frontend.parser.generic import SEGMENT_ATTRIBUTES
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.rewriter.printer import OperationSpec
from eggcrate.frontend.source import Source
from eggcrate.oracle.generation import Generator
from eggcrate.oracle.region_samples import RegionSample, is_sample, region_programs
from eggcrate.oracle.writer import KINDS

Example = tuple[Operation, Program]
# It gives further operations of a name.
Examples = Callable[[str], Iterable[Example]]


def _literal(value: Value) -> str:
    """An index, a size or a bound is only valid within a range, so it keeps its number."""
    stated = value.owner.attributes.get("value") if value.owner.name == "arith.constant" else None
    return str(stated.integer) if stated and stated.type and stated.type.text == "index" else ""


def _by_name(texts: Iterable[str], catalog: Catalog) -> Mapping[str, list[Example]]:
    program = read(Source("", "// -----\n".join(dict.fromkeys(texts))), True, catalog)[0]
    found = defaultdict(list)
    for operation in program.operations:
        found[operation.name].append((operation, program))
    return found


@cache
def _generated() -> Mapping[str, list[Example]]:
    flat = (name for name, kind in KINDS.items() if not kind.blocks)
    return _by_name((text for name in flat for text in Generator().samples(name)), BUILT_IN)


@cache
def _with_regions() -> Mapping[str, list[Example]]:
    return _by_name(region_programs(), BUILT_IN)


class Samples:
    def __init__(self, generator: Generator, catalog: Catalog, examples: Examples) -> None:
        self._generator, self._catalog, self._examples = generator, catalog, examples
        self._known: dict[str, list[OperationSpec]] = {}

    @cached_property
    def _own(self) -> Mapping[str, list[Example]]:
        own = (name for name in self._generator.kinds if name not in KINDS)
        return _by_name((t for name in own for t in self._generator.samples(name)), self._catalog)

    def of(self, name: str) -> list[OperationSpec]:
        if name not in self._known:
            examples = [*self._own.get(name, ()), *self._examples(name)]
            format = self._catalog.format_of(name)
            if format:
                usual = _with_regions if format.by_kind["regions"] else _generated
                examples[:0] = usual().get(name, ())
            specs = filter(None, (_sample(*each) for each in examples))
            self._known[name] = [*{_key(each): each for each in specs}.values()]
        return self._known[name]


def _key(spec: OperationSpec) -> str:
    operands = [(literal, of.text) for literal, of in spec.operands]
    attributes = [each.text for each in spec.attributes.values()]
    return str((operands, [each.text for each in spec.results], attributes))


def _sample(op: Operation, program: Program) -> OperationSpec | None:
    results = [value.type for value in op.results if value.type]
    if not results or len(results) < len(op.results) or op.form not in ("custom", "generic"):
        return None
    operands = [(_literal(value), value.type) for value in op.operands if value.type]
    attributes = split_flags(op.attributes)[1]
    for name in SEGMENT_ATTRIBUTES if op.format else ():
        attributes.pop(name, None)
    parts = op.name, operands, results, attributes, op.operand_sizes
    if not op.regions:
        return OperationSpec(*parts)
    return RegionSample(*parts, operation=op, program=program) if is_sample(op) else None
