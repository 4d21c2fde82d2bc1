"""The structure that integer ranges read. rules/schema/ranges.egg documents each table."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from eggcrate.frontend.facts.affine_terms import read_constraints, read_map
from eggcrate.frontend.ir.affine import linear_results
from eggcrate.frontend.ir.core import Program
from eggcrate.frontend.ir.literals import DYNAMIC, Type
from eggcrate.frontend.ir.sizes import USUAL_INDEX_WIDTH, index_width

_Rows = Iterable[tuple[int | str, ...]]
_INTEGER = re.compile(r"i([0-9]{1,2})|index")


def integer_widths(types: Sequence[Type]) -> _Rows:
    found = ((n, _INTEGER.fullmatch(each.text)) for n, each in enumerate(types))
    widths = ((n, int(match[1] or 64)) for n, match in found if match)
    return ((n, bits) for n, bits in widths if 0 < bits <= 64)


def index_widths(program: Program) -> _Rows:
    if "dl_spec" not in program.source.text:
        return ()
    indices = (value for value in program.values if value.type and value.type.text == "index")
    widths = ((value.id, index_width(value.owner)) for value in indices)
    return ((number, min(bits, 65)) for number, bits in widths if bits != USUAL_INDEX_WIDTH)


def ranks(types: Sequence[Type]) -> _Rows:
    shaped = ((n, t) for n, t in enumerate(types) if t.kind in ("tensor", "memref", "vector"))
    return ((n, len(each.shape)) for n, each in shaped if "*" not in each.shape)


def dynamic_axes(types: Sequence[Type]) -> _Rows:
    for number, each in enumerate(types):
        axes = (axis for axis, size in enumerate(each.shape) if size == "?")
        yield from ((number, axis, n) for n, axis in enumerate(axes))


def dynamic_items(program: Program) -> _Rows:
    for op in program.operations:
        for name, attribute in op.attributes.items():
            if attribute.elements:
                items = (i for i, item in enumerate(attribute.elements) if item.integer == DYNAMIC)
                yield from ((op.id, name, index, n) for n, index in enumerate(items))


class _Map(NamedTuple):
    size: list[tuple[int, int]]
    roots: list[tuple[int, int]]
    nodes: list[tuple[int, str, int, int]]


@lru_cache(maxsize=4096)
def _flattened(text: str) -> _Map:
    found = read_map(text, has_extremes=True) or read_constraints(text)
    if not found:
        return _Map([], [], [])
    dimensions, symbols, results = found
    numbers: dict[tuple[str, int, int], int] = {}

    def number(term: tuple[Any, ...]) -> int:
        kind = term[0].removeprefix("affine-")
        if kind in ("dim", "symbol"):
            node = "input", term[1] + dimensions * (kind == "symbol"), 0
        elif kind == "constant":
            node = kind, term[1], 0
        else:
            node = kind, number(term[1]), number(term[2])
        return numbers.setdefault(node, len(numbers))

    linear = {each[0] for each in linear_results(text)}
    roots = [(index, number(term)) for index, term in enumerate(results) if index not in linear]
    nodes = [(n, *node) for node, n in numbers.items()]
    return _Map([(dimensions + symbols, len(results))], roots, nodes)


def map_rows(program: Program, part: str) -> Iterator[tuple[int | str, ...]]:
    """Yield the "size", the "roots" or the "nodes" of each affine map and set."""
    for op in program.operations:
        for name, attribute in op.attributes.items():
            if attribute.text.startswith("affine_"):
                for row in getattr(_flattened(attribute.text), part):
                    yield op.id, name, *row
