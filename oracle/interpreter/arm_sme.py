"""arm_sme. Where operations have a `tile_id`, ZA is followed too, to see that no tile is lost."""

from collections.abc import Callable
from typing import Any, NamedTuple

from eggcrate.frontend.ir.core import Operation
from eggcrate.oracle.interpreter.control import decided
from eggcrate.oracle.interpreter.elementwise import element, lift
from eggcrate.oracle.interpreter.vector import combiner, word_of
from eggcrate.oracle.machine import Frame, Handler, Machine, runs
from eggcrate.oracle.numbers import convert, unsigned, width_of
from eggcrate.oracle.values import Array, Buffer, Fault, indices_of

_GRANULES = 16


class _Mark(NamedTuple):
    frame: Frame
    number: int
    places: range
    writer: Operation


def _places(number: int, of: str) -> range:
    """Tiles of one width take the granules in turn. From 16 up, each has a place of its own."""
    return (
        range(number, _GRANULES, width_of(of) // 8)
        if number < _GRANULES
        else range(number, number + 1)
    )


def _on_tiles(names: str) -> Callable[[Handler], Handler]:
    def register(compute: Handler) -> Handler:
        @runs("arm_sme", names)
        def handle(m: Machine, op: Operation, *operands: Any) -> Any:
            stated = op.attributes.get("tile_id")
            marks = (each.tile for each in operands if isinstance(each, Array) and each.tile)
            for mark in (each for each in marks if each.frame is m.frame and stated):
                _check(m, op, mark)
            result = compute(m, op, *operands)
            if stated and isinstance(result, Array) and len(result.shape) == 2:
                places = _places(stated.integer, element(op.results[0]))
                result.tile = _Mark(m.frame, stated.integer, places, op)
                m.frame.tiles.update(dict.fromkeys(places, result.tile))
            return result

        return compute

    return register


def _check(m: Machine, op: Operation, mark: _Mark) -> None:
    made = mark.writer, f"the value is made here, in tile {mark.number}"
    if op.attributes["tile_id"].integer != mark.number and op.name != "arm_sme.copy_tile":
        m.report(Fault("tile-lost", "this names another tile than its operand is in", made))
    holders = (m.frame.tiles[place] for place in mark.places)
    if other := next((holder for holder in holders if holder is not mark), None):
        assert isinstance(other, _Mark)
        m.report(
            Fault("tile-lost", "this tile has been overwritten", made, (other.writer, "by this"))
        )


def _oriented(op: Operation, slice: int, lane: int) -> tuple[int, int]:
    return (lane, slice) if word_of(op, "layout", "") == "vertical" else (slice, lane)


def _optional(m: Machine, op: Operation, name: str) -> Any:
    return next(iter(m.field(op, name)), None)


@runs("arm_sme", "streaming_vl")
def _length(m: Machine, op: Operation) -> int:
    size = ("byte", "half", "word", "double").index(word_of(op, "type_size", "byte"))
    return _GRANULES * m.mode.vscale >> size


@_on_tiles("get_tile zero")
def _blank(m: Machine, op: Operation) -> Array:
    shape, zero = m.shape(op.results[0].type), convert(0, element(op.results[0]))
    return Array(m.filled(shape, zero if op.name == "arm_sme.zero" else None), shape)


@_on_tiles("copy_tile")
def _copy(m: Machine, op: Operation, tile: Array) -> Array:
    return Array(tile.elements, tile.shape)


def _in_memory(m: Machine, op: Operation, row: int, column: int) -> list[int]:
    """A tile's slices are the rows of a matrix, or follow each other in one dimension."""
    offsets, side = m.field(op, "indices"), m.shape((op.results or op.operands)[0].type)[0]
    if len(offsets) == 1:
        return [offsets[0] + row * side + column]
    return [*offsets[:-2], offsets[-2] + row, offsets[-1] + column]


@_on_tiles("tile_load")
def _load(m: Machine, op: Operation, base: Buffer, *rest: Any) -> Array:
    shape, mask = m.shape(op.results[0].type), _optional(m, op, "mask")

    def at(index: tuple[int, ...]) -> Any:
        place = _oriented(op, *index)
        is_on = not mask or decided(mask[place])
        return (
            m.memory.load(base, _in_memory(m, op, *place)) if is_on else _optional(m, op, "padding")
        )

    return Array(map(at, indices_of(shape)), shape)


@_on_tiles("tile_store")
def _store(m: Machine, op: Operation, tile: Array, base: Buffer, *rest: Any) -> None:
    mask = _optional(m, op, "mask")
    for place in indices_of(tile.shape):
        if not mask or decided(mask[place]):
            m.memory.store(base, _in_memory(m, op, *place), tile[_oriented(op, *place)])


@_on_tiles("load_tile_slice")
def _load_slice(
    m: Machine, op: Operation, base: Buffer, mask: Array, tile: Array, *rest: Any
) -> Array:
    zero = convert(0, element(op.results[0]))
    lanes = enumerate(mask.elements)
    loaded = [
        m.memory.load(base, _in_memory(m, op, 0, n)) if decided(on) else zero for n, on in lanes
    ]
    result: Array = _insert_slice(m, op, Array(loaded), tile, rest[-1])
    return result


@_on_tiles("store_tile_slice")
def _store_slice(
    m: Machine, op: Operation, tile: Array, slice: Any, mask: Array, base: Buffer, *rest: Any
) -> None:
    for lane, is_on in enumerate(mask.elements):
        if decided(is_on):
            m.memory.store(base, _in_memory(m, op, 0, lane), tile[_oriented(op, slice, lane)])


@_on_tiles("insert_tile_slice move_vector_to_tile_slice")
def _insert_slice(m: Machine, op: Operation, vector: Array, tile: Array, slice: Any) -> Array:
    changes = ((_oriented(op, slice, lane), each) for lane, each in enumerate(vector.elements))
    return Array(tile.patched(changes), tile.shape)


@_on_tiles("extract_tile_slice move_tile_slice_to_vector")
def _extract_slice(m: Machine, op: Operation, tile: Array, slice: Any) -> Array:
    return Array(tile[_oriented(op, slice, lane)] for lane in range(tile.shape[0]))


@_on_tiles("outerproduct")
@_on_tiles(" ".join(f"{s}mop{o}_2way" for s in "fsu" for o in "as"))
@_on_tiles(" ".join(f"{s}mop{o}_4way" for s in ("s", "u", "su", "us") for o in "as"))
def _outer_product(m: Machine, op: Operation, left: Array, right: Array, *rest: Any) -> Array:
    """A widening product sums several neighbouring lanes into each element."""
    shape, to = m.shape(op.results[0].type), element(op.results[0])
    ways, signs = len(left.elements) // shape[0], op.name.partition(".")[2].partition("mop")[0]
    subtracts = word_of(op, "kind", "") == "sub" or "mops" in op.name
    combine, multiply = combiner("sub" if subtracts else "add", to), combiner("mul", to)
    start, width = _optional(m, op, "acc"), width_of(element(op.operands[0]))

    def lanes(vector: Array, mask: Array | None, is_unsigned: bool) -> list[Any]:
        widened = lift(lambda n: unsigned(n, width) if is_unsigned else n, [vector]).elements
        return [
            each if not mask or decided(mask.elements[n]) else None
            for n, each in enumerate(widened)
        ]

    rows = lanes(left, _optional(m, op, "lhsMask"), ways > 1 and signs[0] == "u")
    columns = lanes(right, _optional(m, op, "rhsMask"), ways > 1 and signs[-1] == "u")

    def at(index: tuple[int, ...]) -> Any:
        total = start[index] if start else convert(0, to)
        for way in range(ways):
            a, b = rows[index[0] * ways + way], columns[index[1] * ways + way]
            total = total if a is None or b is None else combine(total, multiply(a, b))
        return total

    return Array(map(at, indices_of(shape)), shape)
