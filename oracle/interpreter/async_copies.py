"""Copies that run beside their issuer until it waits: DMA, and nvgpu's asynchronous copies."""

from collections.abc import Sequence
from typing import Any

from eggcrate.frontend.ir.core import Operation
from eggcrate.oracle.affine_maps import affine_map
from eggcrate.oracle.interpreter.control import decided
from eggcrate.oracle.interpreter.elementwise import element
from eggcrate.oracle.machine import Machine, runs
from eggcrate.oracle.numbers import convert
from eggcrate.oracle.values import Buffer, Fault, Token, size_of, undefined

_Address = tuple[Buffer, Sequence[Any]]


def _addresses(
    op: Operation, operands: Sequence[Any], maps: Sequence[str]
) -> list[tuple[Buffer, Sequence[Any], Sequence[Any]]]:
    """Return each memref with its index, and the operands between that and the next memref."""
    starts = [n for n, each in enumerate(operands) if isinstance(each, Buffer)]
    found = []
    for start, end, name in zip(starts, [*starts[1:], len(operands)], maps, strict=True):
        buffer, after = operands[start], operands[start + 1 : end]
        indexing = affine_map(op.attributes[name].text) if name in op.attributes else None
        count = indexing.inputs if indexing else len(buffer.shape)
        index = indexing(after[:count]) if indexing else after[:count]
        found.append((buffer, index, after[count:]))
    return found


def _run_of_cells(address: _Address, count: int, stride: Sequence[Any] = ()) -> list[int]:
    """Elements lie side by side, or in chunks that are a stride apart."""
    buffer, index = address
    if not size_of([count]):
        return []
    distance, chunk = map(decided, stride or (1, 1))
    if chunk <= 0:
        raise undefined("the number of elements in a stride must be positive")
    # Where a buffer was cast to bytes and viewed, an element is kept in its first cell.
    step = buffer.strides[-1] if buffer.storage.is_viewed and buffer.strides else 1
    first, last = buffer.cell(index), buffer.cell([size - 1 for size in buffer.shape])
    cells = [first + (n // chunk * distance + n % chunk) * step for n in range(count)]
    if min(cells) < buffer.offset or max(cells) > last:
        message = f"{count} elements from {list(index)} on leave the shape {list(buffer.shape)}"
        raise Fault("out-of-bounds", message)
    return cells


def _is_slower(one: Buffer, other: Buffer) -> bool:
    """Upstream takes the lower number for the slower memory."""
    first, second = (int(each.space) if each.space.isdigit() else 1 for each in (one, other))
    return first <= second


def _key(tag: Buffer, slot: Sequence[Any]) -> tuple[object, int]:
    return tag.storage, tag.footprint([tag.cell(slot)])[0]


@runs("affine", "dma_start")
@runs("memref", "dma_start")
def _start(m: Machine, op: Operation, *operands: Any) -> None:
    parts = _addresses(op, operands, ("src_map", "dst_map", "tag_map"))
    (source, origin, _), (target, place, before), (tag, slot, after) = parts
    count, *stride = *before, *after
    strides = (stride, ()) if _is_slower(source, target) else ((), stride)
    read = _run_of_cells((source, origin), count, strides[0])
    written = _run_of_cells((target, place), count, strides[1])
    m.spend_on_moves(count)
    with m.memory.copying(op, _key(tag, slot)):
        m.memory.load(tag, slot)  # It must live as long as the copy.
        m.memory.write(target, written, m.memory.read(source, read))


@runs("affine", "dma_wait")
@runs("memref", "dma_wait")
def _wait(m: Machine, op: Operation, *operands: Any) -> None:
    ((tag, slot, _),) = _addresses(op, operands, ("tag_map",))
    key = _key(tag, slot)
    m.memory.finish_copies(lambda copy: copy.tag == key)
    m.memory.load(tag, slot)


@runs("nvgpu", "device_async_copy")
def _copy(m: Machine, op: Operation, *operands: Any) -> Token:
    """What `srcElements` leaves out is filled with zeros."""
    (target, place, _), (source, origin, rest) = _addresses(op, operands, ("", ""))
    count = op.attributes["dstElements"].integer
    read = _run_of_cells((source, origin), min([count, *map(decided, rest)]))
    zeros = [convert(0, element(op.operands[0]))] * (count - len(read))
    written = _run_of_cells((target, place), count)
    with m.memory.copying(op, m.context.get("groups", 0)):
        m.memory.write(target, written, [*m.memory.read(source, read), *zeros])
    return Token(0)


@runs("nvgpu", "device_async_create_group")
def _commit(m: Machine, op: Operation, *tokens: Token) -> Token:
    """As in hardware, a group has all of a thread's copies since the last, whatever the tokens."""
    m.context["groups"] = m.context.get("groups", 0) + 1
    return Token(0)


@runs("nvgpu", "device_async_wait")
def _wait_for_groups(m: Machine, op: Operation, *tokens: Token) -> None:
    """The latest `numGroups` groups may go on."""
    stated = op.attributes.get("numGroups")
    done = m.context.get("groups", 0) - (stated.integer if stated else 0)
    m.memory.finish_copies(lambda copy: isinstance(copy.tag, int) and copy.tag < done)
