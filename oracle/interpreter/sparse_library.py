"""The calls of a GPU's sparse library. As in upstream's runtime, a product adds to its output."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from eggcrate.frontend.ir.core import Operation
from eggcrate.oracle.interpreter.concurrency import work
from eggcrate.oracle.interpreter.control import decided
from eggcrate.oracle.interpreter.vector import combiner, word_of
from eggcrate.oracle.machine import Machine, runs
from eggcrate.oracle.values import Buffer, Fault, Token, indices_of, size_of, unsupported


@dataclass(frozen=True)
class _Handle:
    """It keeps its buffers, which only a product reads. The values are in the last."""

    format: str
    shape: Sequence[int]
    count: int
    buffers: Sequence[Buffer]


def _first(buffer: Buffer, count: int) -> Sequence[int]:
    if count > len(cells := buffer.span()):
        raise Fault("out-of-bounds", f"{count} elements leave the shape {list(buffer.shape)}")
    return cells[:count]


def _coordinates(m: Machine, matrix: _Handle) -> Iterator[tuple[int, ...]]:
    """Yield the row and the column of each value."""

    def numbers(position: int, count: int) -> list[int]:
        buffer = matrix.buffers[position]
        return list(map(decided, m.memory.read(buffer, _first(buffer, count))))

    if matrix.format == "dn_tensor":
        yield from indices_of([*matrix.shape, 1][:2])
    elif matrix.format == "coo":
        yield from zip(numbers(0, matrix.count), numbers(1, matrix.count), strict=True)
    else:
        is_by_rows = matrix.format == "csr"
        starts, others = numbers(0, matrix.shape[not is_by_rows] + 1), numbers(1, matrix.count)
        for line, (start, end) in enumerate(pairwise(starts)):
            yield from ((line, n) if is_by_rows else (n, line) for n in others[start:end])


def _entries(m: Machine, matrix: _Handle, mode: str = "") -> list[tuple[tuple[int, ...], Any]]:
    values = m.memory.read(matrix.buffers[-1], _first(matrix.buffers[-1], matrix.count))
    order = 1 if mode in ("", "NON_TRANSPOSE") else -1
    return [(at[::order], v) for at, v in zip(_coordinates(m, matrix), values, strict=True)]


@runs("gpu", "create_dn_tensor create_coo create_csr create_csc")
def _create(m: Machine, op: Operation, *operands: Any) -> list[Any]:
    buffers = [each for each in operands if isinstance(each, Buffer)]
    sizes = [decided(each) for each in operands if not isinstance(each, Buffer | Token)]
    count = size_of(sizes) if len(buffers) == 1 else sizes[2]
    handle = _Handle(op.name.removeprefix("gpu.create_"), sizes[:2], count, buffers)
    with work(m, op, "copy") as token:
        return [handle, token][: len(op.results)]


@runs("gpu", "destroy_dn_tensor destroy_sp_mat")
@runs("gpu", "spmv_buffer_size spmm_buffer_size sddmm_buffer_size")
def _without_access(m: Machine, op: Operation, *operands: Any) -> list[Any]:
    """The products here need no room of their own."""
    with work(m, op, "copy") as token:
        return [0 if each.type and each.type.text == "index" else token for each in op.results]


@runs("gpu", "spmv spmm sddmm")
def _multiply(m: Machine, op: Operation, *operands: Any) -> Token:
    a, b, c = (each for each in operands if isinstance(each, _Handle))
    of = op.attributes["computeType"].text
    if of.startswith("complex"):
        raise unsupported(f"{op.name} on complex numbers")
    add, multiply = combiner("add", of), combiner("mul", of)
    with work(m, op, "copy", [*a.buffers, *b.buffers, *c.buffers]) as token:
        left, right = (_entries(m, x, word_of(op, n, "")) for x, n in ((a, "modeA"), (b, "modeB")))
        sums = dict(old := _entries(m, c))
        rows: dict[int, list[tuple[int, Any]]] = {}
        for (k, column), y in right:
            rows.setdefault(k, []).append((column, y))
        for (row, k), x in left:
            m.spend(len(rows.get(k, ())))
            for column, y in rows.get(k, ()):
                if (row, column) in sums:
                    sums[row, column] = add(sums[row, column], multiply(x, y))
        m.memory.write(c.buffers[-1], _first(c.buffers[-1], c.count), [sums[at] for at, _ in old])
        for scratch in (each for each in operands if isinstance(each, Buffer)):
            m.memory.write(scratch, scratch.span(), m.filled(scratch.shape))
    return token
