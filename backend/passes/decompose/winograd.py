"""Decompositions of the Winograd transforms, which upstream does not bufferize.

Each is `M * tile * transposed M`, along just one axis if the tiles are flat. The matrices
must equal upstream's, since any of the three transforms may have been lowered already.
"""

import re
from collections.abc import Callable, Sequence

from eggcrate.backend.passes.decompose.builder import TensorBuilder, element_of, typed
from eggcrate.backend.passes.decompose.context import Context, Decomposition
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.ir.sizes import bytes_of
from eggcrate.frontend.rewriter import Name, type_of

# For each size of an output tile and of a filter: a common denominator, then the rows.
_FILTER = {
    (2, 3): "2: -2 0 0; 1 -1 1; 1 1 1; 0 0 2",
    (4, 3): "12: 12 0 0; -4 4 -4; -4 -4 -4; 1 -2 4; 1 2 4; 0 0 12",
    (2, 5): "60: 60 0 0 0 0; 10 -10 10 -10 10; -10 -10 -10 -10 -10; -16 8 -4 2 -1; 1 2 4 8 16;"
    "0 0 0 0 60",
}
_INPUT = {
    (2, 3): "1: -1 0 1 0; 0 -1 1 0; 0 1 1 0; 0 -1 0 1",
    (4, 3): "16: 4 0 -5 0 1 0; 0 4 -4 -1 1 0; 0 -4 -4 1 1 0; 0 4 -2 -4 2 0; 0 -4 -2 4 2 0;"
    "0 4 0 -5 0 1",
    (2, 5): "16: 2 3 -4 -3 2 0; 0 2 1 -5 2 0; 0 -2 -5 -1 2 0; 0 4 -2 -4 2 0; 0 -2 -4 2 4 0;"
    "0 2 3 -4 -3 2",
}
_OUTPUT = {
    (2, 3): "1: 1 1 1 0; 0 -1 1 1",
    (4, 3): "1: 4 8 8 4 4 0; 0 -8 8 -8 8 0; 0 8 8 16 16 0; 0 -8 8 -32 32 16",
    (2, 5): "1: 8 16 16 32 16 0; 0 -16 16 -16 32 8",
}


def sizes_of(operation: Operation) -> tuple[int, int] | None:
    """Return the sizes of an output tile and of the filter, if upstream has matrices for them."""
    stated = operation.attributes
    if "fmr" not in stated:
        sizes = [stated[name].integer for name in "mr" if name in stated]
    elif stated["fmr"].kind == "integer":
        return dict(enumerate(_FILTER)).get(stated["fmr"].integer)
    else:
        sizes = [*map(int, re.findall(r"(?<=_)\d", stated["fmr"].text))]
    return next((known for known in _FILTER if [*known] == sizes), None)


def _sizes(context: Context) -> tuple[int, int]:
    sizes = sizes_of(context.operation)
    assert sizes
    return sizes


def _converted(code: TensorBuilder, number: Name, to: Type) -> Name:
    if type_of(number).text == to.text:
        return number
    name = "extf" if bytes_of(type_of(number)) < bytes_of(to) else "truncf"
    return code.value("element", to, f"arith.{name} {typed(number)} to {to.text}")


def _product(
    code: TensorBuilder,
    matrix: str,
    rows: Sequence[Name | None],
    start: Name,
    element: Callable[[TensorBuilder, list[Name]], Name],
) -> Name:
    """Return the start plus one element of the product. An axis without a row is flat."""
    denominator, text = matrix.split(":")
    numbers = [int(n) / int(denominator) for n in re.findall(r"-?\d+", text)]
    width, of = len(text.partition(";")[0].split()), type_of(start).text
    flat = f"vector<{len(numbers)}x{of}>"
    weights = code.value("weights", flat, f"arith.constant dense<{numbers}> : {flat}")
    total, ends, at, factors = start, [], [], []
    for row in rows:
        if row is None:
            at.append(code.index(0))
            continue
        code, column, total, result = code.loop(width, total)
        index = code.arithmetic("addi", code.arithmetic("muli", row, width), column)
        factors.append(
            code.value("weight", of, f"vector.extract {weights}[{index}] : {of} from {flat}")
        )
        at.append(column)
        ends.append((code, result))
    term = _converted(code, element(code, at), type_of(start))
    for factor in factors:
        term = code.value("term", of, f"arith.mulf {factor}, {term} : {of}")
    total = code.value("sum", of, f"arith.addf {total}, {term} : {of}")
    for code, result in reversed(ends):
        code.emit(f"scf.yield {typed(total)}")
        total = result
    return total


def _rows(tiles: Name, indices: Sequence[Name]) -> list[Name | None]:
    sizes = type_of(tiles).shape
    return [None if size == "1" else index for size, index in zip(sizes, indices, strict=False)]


def _zero(code: TensorBuilder, tensor: Name) -> Name:
    return code.value("zero", element_of(tensor), f"arith.constant 0.0 : {element_of(tensor).text}")


def _filter(context: Context) -> None:
    source, tiles = context.node.operands
    with context.code.each_element(tiles) as (code, (y, x, channel, feature)):
        total = _product(
            code,
            _FILTER[_sizes(context)],
            _rows(tiles, (y, x)),
            _zero(code, tiles),
            lambda inner, at: inner.extract(source, [feature, *at, channel]),
        )
        code.emit(f"linalg.yield {typed(total)}")


def _input(context: Context) -> None:
    (source, tiles), (step, _) = context.node.operands, _sizes(context)
    with context.code.each_element(tiles) as (code, (y, x, *tile, batch, channel)):
        rows = _rows(tiles, (y, x))
        first = [
            code.arithmetic("muli", n, step) if r else n for n, r in zip(tile, rows, strict=True)
        ]

        def element(inner: TensorBuilder, at: list[Name]) -> Name:
            return inner.extract(source, [batch, *map(inner.add, first, at), channel])

        total = _product(code, _INPUT[_sizes(context)], rows, _zero(code, tiles), element)
        code.emit(f"linalg.yield {typed(total)}")


def _output(context: Context) -> None:
    (tiles, destination), (step, _) = context.node.operands, _sizes(context)
    with context.code.each_element(destination) as (code, (batch, y, x, feature)):
        rows = [row and code.arithmetic("remui", row, step) for row in _rows(tiles, (y, x))]
        tile = [
            code.arithmetic("divui", n, step) if r else n for n, r in zip((y, x), rows, strict=True)
        ]
        # It adds to what the destination holds.
        total = _product(
            code,
            _OUTPUT[_sizes(context)],
            rows,
            context.code.nodes[-1].regions[0][0].arguments[-1],
            lambda inner, at: inner.extract(tiles, [*at, *tile, batch, feature]),
        )
        code.emit(f"linalg.yield {typed(total)}")


DECOMPOSITIONS: dict[str, Decomposition] = {
    "linalg.winograd_filter_transform": _filter,
    "linalg.winograd_input_transform": _input,
    "linalg.winograd_output_transform": _output,
}
