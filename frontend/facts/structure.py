"""The structure of a program as the rows of tables. rules/schema/core.egg documents each table."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from eggcrate.frontend.facts import integers
from eggcrate.frontend.facts.locations import location_rows, location_text_rows
from eggcrate.frontend.facts.operations import operation_rows
from eggcrate.frontend.facts.positions import Positions
from eggcrate.frontend.facts.scalar_bodies import owners_of_scalar_bodies, without_bodies
from eggcrate.frontend.facts.tensors import TENSOR_TABLES, Tensors
from eggcrate.frontend.formats.format import Format
from eggcrate.frontend.ir.affine import linear_results
from eggcrate.frontend.ir.cfg import BlockGraph
from eggcrate.frontend.ir.core import Block, Operation, Program
from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.ir.names import short_name
from eggcrate.frontend.ir.signatures import ALIGN, attribution_alignments
from eggcrate.frontend.ir.sizes import bytes_of, data_layout, element_layout
from eggcrate.frontend.ir.verify import forwarded_operands
from eggcrate.frontend.parser.attributes import brief

# An operation, a value, a region, a block or a type stands in a row as its id.
Row = tuple[int | float | str, ...]
Rows = Iterable[Row]

_I64 = range(-(2**63), 2**63)
_CONSTANT_MAP = re.compile(r"affine_map<\(\) -> \((-?[0-9]{1,18})\)>")
_SHAPED_DIALECT_TYPE = re.compile(r"![\w.]+<((?:[0-9]{1,6}x)+)[a-z]+([0-9]{1,3})")
_NAMED_LIST = re.compile(r"(\w+) ?= ?\[([0-9, ]*)\]")
_STRUCTURE: dict[str, Callable[["Terms"], Rows]] = {}


class Terms:
    def __init__(self, program: Program, shows_scalar_bodies: bool = True) -> None:
        self.program = program
        # The operations whose regions get no rows, and the rest of the program.
        self.closed = set() if shows_scalar_bodies else owners_of_scalar_bodies(program)
        self.shown = without_bodies(program, self.closed) if self.closed else program
        self.tensors = Tensors(self.shown)

    def rows(self, table: str) -> Rows:
        """Return the rows that the program gives a table: none if only rules fill it."""
        if table in _STRUCTURE:
            return _STRUCTURE[table](self)
        if table in TENSOR_TABLES:
            return TENSOR_TABLES[table](self.tensors)
        if table.partition(".")[0] not in self._dialects:
            return ()
        return operation_rows(self.program.catalog, table, self._by_format)

    @cached_property
    def _dialects(self) -> set[str]:
        return {format.name.partition(".")[0] for format in self._by_format if format}

    @cached_property
    def _by_format(self) -> dict[Format | None, list[Operation]]:
        groups = defaultdict(list)
        for operation in self.shown.operations:
            groups[operation.format].append(operation)
        return groups

    @cached_property
    def types(self) -> list[Type]:
        found = {each.text: each for each in self.tensors.types}
        for each in list(found.values()):
            while each.element:
                each = found.setdefault(each.element.text, each.element)
        return list(found.values())

    @cached_property
    def type_ids(self) -> dict[str, int]:
        return {each.text: number for number, each in enumerate(self.types)}

    @cached_property
    def branches(self) -> list[Operation]:
        return [op for op in self.shown.operations if op.successors]

    @cached_property
    def block_graphs(self) -> list[BlockGraph]:
        return [BlockGraph(region) for region in self.shown.regions if len(region.blocks) > 1]

    @cached_property
    def positions(self) -> Positions:
        return Positions(self.shown, self.block_graphs)


def _table(rows: Callable[[Terms], Rows]) -> Callable[[Terms], Rows]:
    _STRUCTURE[rows.__name__.strip("_").replace("_", "-")] = rows
    return rows


@_table
def _op_name(terms: Terms) -> Rows:
    return ((op.id, op.name) for op in terms.shown.operations)


@_table
def _operand(terms: Terms) -> Rows:
    return ((op.id, n, v.id) for op in terms.shown.operations for n, v in enumerate(op.operands))


@_table
def _result(terms: Terms) -> Rows:
    return ((op.id, n, v.id) for op in terms.shown.operations for n, v in enumerate(op.results))


@_table
def _region(terms: Terms) -> Rows:
    owners = (op for op in terms.shown.operations if op.regions and op not in terms.closed)
    return ((op.id, n, region.id) for op in owners for n, region in enumerate(op.regions))


@_table
def _successor(terms: Terms) -> Rows:
    return ((op.id, n, b.id) for op in terms.branches for n, b in enumerate(op.successors))


@_table
def _attribute(terms: Terms) -> Rows:
    for op in terms.tensors.attributed:
        for name, attribute in op.attributes.items():
            yield op.id, name, brief(attribute.as_space)


@_table
def _used_argument(terms: Terms) -> Rows:
    used = {value for op in terms.program.operations for value in op.operands}
    for region in terms.program.regions:
        for index, argument in enumerate(region.blocks[0].arguments if region.blocks else ()):
            if argument in used:
                yield region.id, index


@_table
def _integer_attribute(terms: Terms) -> Rows:
    for op in terms.tensors.attributed:
        for name, attribute in op.attributes.items():
            if attribute.kind == "integer" and attribute.signed in _I64:
                yield op.id, name, attribute.signed


@_table
def _integer_item(terms: Terms) -> Rows:
    for op in terms.tensors.attributed:
        for name, attribute in op.attributes.items():
            for index, item in enumerate(attribute.elements):
                if item.kind == "integer" and item.integer in _I64:
                    yield op.id, name, index, item.integer


@_table
def _constant_map(terms: Terms) -> Rows:
    for op in terms.tensors.attributed:
        for name, attribute in op.attributes.items():
            if found := _CONSTANT_MAP.fullmatch(attribute.text):
                yield op.id, name, int(found[1])


@_table
def _linear_map(terms: Terms) -> Rows:
    for op in terms.tensors.attributed:
        for name, attribute in op.attributes.items():
            yield from ((op.id, name, *each) for each in linear_results(attribute.text))


@_table
def _map_size(terms: Terms) -> Rows:
    return integers.map_rows(terms.shown, "size")


@_table
def _map_root(terms: Terms) -> Rows:
    return integers.map_rows(terms.shown, "roots")


@_table
def _map_node(terms: Terms) -> Rows:
    return integers.map_rows(terms.shown, "nodes")


@_table
def _dynamic_item(terms: Terms) -> Rows:
    return integers.dynamic_items(terms.shown)


@_table
def _integer_width(terms: Terms) -> Rows:
    return integers.integer_widths(terms.types)


@_table
def _index_width(terms: Terms) -> Rows:
    return integers.index_widths(terms.shown)


@_table
def _type_rank(terms: Terms) -> Rows:
    return integers.ranks(terms.types)


@_table
def _dynamic_axis(terms: Terms) -> Rows:
    return integers.dynamic_axes(terms.types)


@_table
def _string_attribute(terms: Terms) -> Rows:
    for op in terms.tensors.attributed:
        for name, attribute in op.attributes.items():
            if attribute.kind == "string":
                yield op.id, name, brief(attribute.strings[0])


@_table
def _flag_attribute(terms: Terms) -> Rows:
    for op in terms.tensors.attributed:
        for name, attribute in op.attributes.items():
            if attribute.text in ("unit", "true"):
                yield op.id, name


@_table
def _location(terms: Terms) -> Rows:
    return location_rows(terms.shown)


@_table
def _location_text(terms: Terms) -> Rows:
    return location_text_rows(terms.shown)


@_table
def _block(terms: Terms) -> Rows:
    return ((r.id, n, b.id) for r in terms.shown.regions for n, b in enumerate(r.blocks))


@_table
def _argument(terms: Terms) -> Rows:
    return ((b.id, n, v.id) for b in terms.shown.blocks for n, v in enumerate(b.arguments))


@_table
def _in_block(terms: Terms) -> Rows:
    return ((op.id, op.block.id) for op in terms.shown.operations if op.block)


@_table
def _region_exit(terms: Terms) -> Rows:
    blocks = (b for b in terms.shown.blocks if b.operations and not b.successors)
    return ((block.region.id, block.operations[-1].id) for block in blocks)


@_table
def _forwards(terms: Terms) -> Rows:
    for op in terms.branches:
        if op.format and op.format.forwards:
            for block, values in forwarded_operands(op):
                pairs = zip(values, block.arguments, strict=True)
                yield from ((op.id, value.id, argument.id) for value, argument in pairs)


@_table
def _branch_passes(terms: Terms) -> Rows:
    for op in terms.branches:
        if op.format and op.format.forwards:
            for number, (_, values) in enumerate(forwarded_operands(op)):
                yield from ((op.id, number, n, value.id) for n, value in enumerate(values))


@_table
def _unknown_branch(terms: Terms) -> Rows:
    return ((op.id,) for op in terms.branches if not op.format)


@_table
def _name(terms: Terms) -> Rows:
    return ((value.id, short_name(value)) for value in terms.shown.values)


@_table
def _defined(terms: Terms) -> Rows:
    return ((value.id, value.owner.id, value.point) for value in terms.shown.values)


@_table
def _defined_in(terms: Terms) -> Rows:
    return ((value.id, value.block.id) for value in terms.shown.values if value.block)


@_table
def _type_of(terms: Terms) -> Rows:
    ids = terms.type_ids
    return ((value.id, ids[value.type.text]) for value in terms.shown.values if value.type)


@_table
def _type_text(terms: Terms) -> Rows:
    return ((number, each.text) for number, each in enumerate(terms.types))


@_table
def _element_type(terms: Terms) -> Rows:
    ids = terms.type_ids
    return ((ids[each.text], ids[each.element.text]) for each in terms.types if each.element)


@_table
def _dimension(terms: Terms) -> Rows:
    for number, each in enumerate(terms.types):
        yield from ((number, axis, size) for axis, size in enumerate(each.shape))


@_table
def _type_size(terms: Terms) -> Rows:
    for number, each in enumerate(terms.types):
        if each.kind in ("tensor", "memref"):
            yield number, bytes_of(each), sum(size in ("?", "*") for size in each.shape)


@_table
def _static_size(terms: Terms) -> Rows:
    sizes = ((number, axis, str(size)) for number, axis, size in _dimension(terms))
    return ((n, axis, int(size)) for n, axis, size in sizes if size.isdigit() and len(size) < 19)


@_table
def _type_number(terms: Terms) -> Rows:
    for number, each in enumerate(terms.types):
        if found := _SHAPED_DIALECT_TYPE.match(each.text):
            yield number, "element", 0, int(found[2]) // 8
            for name, items in [("", found[1]), *_NAMED_LIST.findall(each.text)]:
                numbers = map(int, re.findall("[0-9]{1,6}", items))
                yield from ((number, name, index, n) for index, n in enumerate(numbers))


@_table
def _tensor(terms: Terms) -> Rows:
    return ((v.id,) for v in terms.shown.values if v.type and v.type.kind == "tensor")


@_table
def _encoding(terms: Terms) -> Rows:
    has_any = any(each.kind == "tensor" and each.placement for each in terms.tensors.types)
    for value in terms.shown.values if has_any else ():
        if value.type and value.type.kind == "tensor" and value.type.placement:
            yield value.id, value.type.placement.as_space


@_table
def _memref(terms: Terms) -> Rows:
    spaces = {each: each.memref_space for each in terms.tensors.types if each.kind == "memref"}
    values = terms.shown.values if spaces else ()
    return ((value.id, spaces[value.type]) for value in values if value.type in spaces)


@_table
def _span(terms: Terms) -> Rows:
    return ((op.id, op.entry, op.exit) for op in terms.shown.operations)


@_table
def _block_span(terms: Terms) -> Rows:
    return ((block.id, block.entry, block.exit) for block in terms.shown.blocks)


@_table
def _region_end(terms: Terms) -> Rows:
    return ((b.region.id, b.exit) for b in terms.shown.blocks if not b.successors)


def _stretches(block: Block, terms: Terms) -> Iterator[tuple[int, int, list[Operation]]]:
    start, members = block.entry, list[Operation]()
    for op in block.operations:
        members.append(op)
        if (op.regions and op not in terms.closed) or op.successors:
            yield start, op.entry, members
            start, members = op.exit, []
    yield start, block.exit, members


@_table
def _stretch(terms: Terms) -> Rows:
    return (each[:2] for block in terms.shown.blocks for each in _stretches(block, terms))


@_table
def _in_stretch(terms: Terms) -> Rows:
    stretches = (each for block in terms.shown.blocks for each in _stretches(block, terms))
    return ((op.id, start) for start, _, members in stretches for op in members)


@_table
def _dominator(terms: Terms) -> Rows:
    return ((b.id, d.id) for graph in terms.block_graphs for b, d in graph.dominators.items())


@_table
def _dominator_interval(terms: Terms) -> Rows:
    intervals = {b: each for graph in terms.block_graphs for b, each in graph.intervals.items()}
    shifts: dict[Block | None, int] = {None: 0}
    for block in terms.shown.blocks:  # A block comes after the one around it.
        first, last = intervals.get(block, (block.entry, block.exit))
        outer = shifts[block.region.owner.block]
        shifts[block] = outer + first - block.entry
        yield block.id, outer + first, outer + last


@_table
def _sese_span(terms: Terms) -> Rows:
    return ((a.id, b.id) for graph in terms.block_graphs for a, b in graph.spans.items())


@_table
def _in_sese_span(terms: Terms) -> Rows:
    return ((b.id, last.id) for graph in terms.block_graphs for b, last in graph.enclosing_spans())


@_table
def _cycle_depth(terms: Terms) -> Rows:
    return ((b.id, n) for graph in terms.block_graphs for b, n in graph.cycle_depths().items())


@_table
def _position(terms: Terms) -> Rows:
    return terms.positions.of_operations()


@_table
def _value_position(terms: Terms) -> Rows:
    return terms.positions.of_values()


@_table
def _block_position(terms: Terms) -> Rows:
    return terms.positions.of_blocks()


@_table
def _cycle_position(terms: Terms) -> Rows:
    return terms.positions.of_cycles()


@_table
def _element_layout(terms: Terms) -> Rows:
    has_layouts = "dl_spec" in terms.shown.source.text
    found: dict[tuple[str, str], tuple[int, int] | None] = {}
    for value in terms.shown.values:
        if value.type and value.type.kind == "memref" and (element := value.type.element):
            key = element.text, data_layout(value.owner) if has_layouts else ""
            if key not in found:
                found[key] = element_layout(element, key[1])
            if layout := found[key]:
                yield value.id, *layout


@_table
def _attribution_alignment(terms: Terms) -> Rows:
    program = terms.shown
    for chunk in program.chunks if ALIGN in program.source.text else ():
        for op, signature in chunk.signatures.items():
            stated = attribution_alignments(program.parser_at(op), op, len(signature.parameters))
            yield from ((value.id, number) for value, number in stated if number in _I64)


@_table
def _refers(terms: Terms) -> Rows:
    for chunk in terms.shown.chunks:
        yield from ((op.id, name, target.id) for op, name, target in chunk.references)


@_table
def _routine(terms: Terms) -> Rows:
    for chunk in terms.shown.chunks:
        yield from ((op.id, op.regions[0].id) for op in (chunk.operations[0], *chunk.signatures))


@_table
def _frame(terms: Terms) -> Rows:
    routines = {op for chunk in terms.shown.chunks for op in chunk.signatures}
    frames: dict[Block, int] = {}
    for block in terms.shown.blocks:  # A block comes after the one around it.
        owner = block.region.owner
        frames[block] = frames[owner.block] if owner.block and owner not in routines else owner.id
    return ((op.id, frames[op.block]) for op in terms.shown.operations if op.block)


@_table
def _parameter(terms: Terms) -> Rows:
    for chunk in terms.shown.chunks:
        for op, signature in chunk.signatures.items():
            yield from ((op.id, n, value.id) for n, value in enumerate(signature.parameters))


@_table
def _outcome(terms: Terms) -> Rows:
    for chunk in terms.shown.chunks:
        for op, signature in chunk.signatures.items():
            yield from ((op.id, n, value.id) for n, value in enumerate(signature.outcomes))


@_table
def _in_signature(terms: Terms) -> Rows:
    return ((value.id,) for value in terms.shown.values if value.block is None)
