"""Lowers each tile operation of arm_sme, given a tile in ZA to work on."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from eggcrate.backend.passes.sme.lower.addresses import Rows, pointer
from eggcrate.backend.passes.sme.lower.masks import extent
from eggcrate.backend.passes.sme.lower.za import MEMORY_ONLY, Slice, Za
from eggcrate.backend.passes.sme.prologue import Tile
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.rewriter import Name

_ZERO = re.compile(r"(0x)?0+(\.0*)?([eE][-+]?[0-9]+)?( : \w+)?")
_PER_DOUBLE = {"byte": 8, "half": 4, "word": 2, "double": 1}


def optional(operation: Operation, field: str) -> Value | None:
    assert operation.format
    has_it = field in operation.format.fields
    return next(iter(operation.format.values(operation, field)), None) if has_it else None


def _word(operation: Operation, attribute: str) -> str:
    """Return the word in an attribute such as `#arm_sme.layout<vertical>`."""
    stated = operation.attributes.get(attribute)
    return ["", *re.findall(r"\w+", stated.text)][-1] if stated else ""


@dataclass
class Work:
    """One operation that is being lowered."""

    za: Za
    operation: Operation
    tile: Tile

    def names(self, field: str) -> list[Name]:
        assert self.operation.format
        values = self.operation.format.values(self.operation, field)
        return [*map(self.za.code.rewriter.name, values)]

    def name(self, field: str) -> Name:
        return self.names(field)[0]

    def rows(self) -> Rows:
        return self.za.rows(self.tile, self.name("base"), self.names("indices"))

    def slice(self, za: Za, index: Name) -> Slice:
        is_vertical = _word(self.operation, "layout") == "vertical"
        return za.slice(self.tile, index, "vert" if is_vertical else "horiz")

    def stated_slice(self) -> Slice:
        return self.slice(self.za, self.name("slice"))


def streaming_length(za: Za, operation: Operation) -> None:
    (doubles,) = za.intrinsic("cntsd", [], result="i64")
    count = za.code.value("doubles", "index", f"arith.index_cast {doubles} : i64 to index")
    factor = za.prologue.index(_PER_DOUBLE.get(_word(operation, "type_size"), 8))
    result = za.code.rewriter.name(operation.results[0])
    za.code.emit(f"arith.muli {count}, {factor} : index", result)


def _transfer_slice(work: Work, verb: str) -> None:
    address = pointer(work.za.code, work.rows())
    work.za.transfer(verb, work.stated_slice(), address, work.name("mask"))


def _insert_slice(work: Work) -> None:
    work.za.write(work.stated_slice(), work.name("vector"))


def _extract_slice(work: Work) -> None:
    work.za.read(work.stated_slice())
    work.za.code.nodes[-1].results = work.names("result")


def _transfer_rows(work: Work, verb: str) -> None:
    rows, height, lanes = work.rows(), None, None
    if mask := optional(work.operation, "mask"):
        height, width = extent(work.za, work.tile, mask)
        lanes = work.za.first_lanes(work.tile, width)
    with work.za.each_slice(work.tile, height) as (za, row):
        za.transfer(verb, work.slice(za, row), pointer(za.code, rows, row), lanes)


def _load(work: Work) -> None:
    mask, padding = optional(work.operation, "mask"), optional(work.operation, "padding")
    if not (mask and padding) or padding.owner.name in UNDEFINED:
        _transfer_rows(work, "ld1")
    elif _is_zero(padding):
        work.za.zero(work.tile)
        _transfer_rows(work, "ld1")
    else:
        rows, size = work.rows(), extent(work.za, work.tile, mask)
        with work.za.each_slice(work.tile) as (za, row):
            at, lanes = work.slice(za, row), _lanes_of_row(za, work.tile, row, *size)
            za.transfer("ld1", at, pointer(za.code, rows, row), lanes)
            _pad(za, at, lanes, work.name("padding"))


def _lanes_of_row(za: Za, tile: Tile, row: Name, height: Name, width: Name) -> Name:
    is_on = za.code.value("is_on", "i1", f"arith.cmpi slt, {row}, {height} : index")
    text = f"arith.select {is_on}, {width}, {za.prologue.index(0)} : index"
    return za.first_lanes(tile, za.code.value("count", "index", text))


def _is_zero(value: Value) -> bool:
    stated = value.owner.attributes.get("value") if value.owner.name == "arith.constant" else None
    return bool(stated and _ZERO.fullmatch(stated.text))


def _pad(za: Za, at: Slice, lanes: Name, padding: Name) -> None:
    """Put the padding into the lanes of a slice that are off."""
    tile, code = at.tile, za.code
    if tile.bits == MEMORY_ONLY:
        slot, address = za.prologue.slot("scratch", tile), za.scratch(tile)[0]
        with za.each_slice(tile) as (inner, lane):
            place = f"{slot}[{za.prologue.index(0)}, {lane}] : {tile.slot_type}"
            inner.code.emit(f"memref.store {padding}, {place}")
        za.transfer("st1", at, address, lanes)
        za.transfer("ld1", at, address)
        return
    assert lanes.type
    every = za.prologue.predicate(tile.lanes)
    off = code.value("off", lanes.type, f"arith.xori {lanes}, {every} : {lanes.type.text}")
    za.write(at, _splat(za, tile, padding), off)


def _splat(za: Za, tile: Tile, scalar: Name) -> Name:
    text = f"vector.broadcast {scalar} : {tile.element} to {tile.slice_type}"
    return za.code.value("splat", tile.slice_type, text)


def _product(work: Work) -> None:
    operation, za, tile = work.operation, work.za, work.tile
    if not work.names("acc"):
        za.zero(tile)
    stem, _, ways = operation.name.partition(".")[2].partition("_")
    if not ways:
        name = "mops" if _word(operation, "kind") == "sub" else "mopa"
        if tile.element.startswith("i"):
            _integer_product(work, "subi" if name == "mops" else "addi")
            return
    elif stem.startswith("f"):
        name = f"{stem[1:]}.wide"
    else:
        name = f"{stem}.za32" if ways == "2way" else f"{stem}.wide"
    lanes = tile.lanes * int(ways[:1] or 1)
    masks = [(work.names(f) or [za.prologue.predicate(lanes)])[0] for f in ("lhsMask", "rhsMask")]
    za.intrinsic(name, [*masks, work.name("lhs"), work.name("rhs")], f"tile_id = {tile.number}")


def _integer_product(work: Work, combination: str) -> None:
    """The hardware multiplies integers only while it widens them."""
    tile, of = work.tile, work.tile.slice_type

    def masked(field: str) -> Name:
        vector = work.name(field)
        for mask in work.names(f"{field}Mask"):
            assert mask.type
            text = f"arith.select {mask}, {vector}, {work.za.prologue.zeros(tile)}"
            vector = work.za.code.value(field, of, f"{text} : {mask.type.text}, {of}")
        return vector

    left, right = masked("lhs"), masked("rhs")
    with work.za.each_slice(tile) as (za, row):
        text = f"vector.extract {left}[{row}] : {tile.element} from {of}"
        factor = _splat(za, tile, za.code.value("factor", tile.element, text))
        term = za.code.value("term", of, f"arith.muli {factor}, {right} : {of}")
        at = za.slice(tile, row)
        za.write(at, za.code.value("sum", of, f"arith.{combination} {za.read(at)}, {term} : {of}"))


_WIDENING = [f"{signs}mop{sense}_2way" for signs in "fsu" for sense in "as"]
_WIDENING += [f"{signs}mop{sense}_4way" for signs in ("s", "u", "su", "us") for sense in "as"]
_BY_NAME: dict[str, Callable[[Work], None]] = {
    "zero": lambda work: work.za.zero(work.tile),
    "tile_load": _load,
    "tile_store": partial(_transfer_rows, verb="st1"),
    "load_tile_slice": partial(_transfer_slice, verb="ld1"),
    "store_tile_slice": partial(_transfer_slice, verb="st1"),
    "insert_tile_slice": _insert_slice,
    "move_vector_to_tile_slice": _insert_slice,
    "extract_tile_slice": _extract_slice,
    "move_tile_slice_to_vector": _extract_slice,
    **dict.fromkeys(["outerproduct", *_WIDENING], _product),
}
LOWERINGS = {f"arm_sme.{name}": lower for name, lower in _BY_NAME.items()}
COPY = "arm_sme.copy_tile"
WHOLE_TRANSFERS = ("arm_sme.tile_load", "arm_sme.tile_store")
# What these make has no defined contents, so they need no code.
UNDEFINED = ("arm_sme.get_tile", "arm_sme.materialize_ssa_tile", "ub.poison")
