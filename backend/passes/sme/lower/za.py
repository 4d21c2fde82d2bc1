"""Emits the intrinsics: what the hardware does to a slice, and the loops over all of a tile's."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from eggcrate.backend.passes.sme.lower.addresses import Rows, pointer, rows_of
from eggcrate.backend.passes.sme.prologue import Prologue, Tile, predicate_type
from eggcrate.frontend.rewriter import REGION, Builder, Name, types_of

_LETTERS = {8: "b", 16: "h", 32: "w", 64: "d", 128: "q"}
# The mask of `zero` has a bit for each 64-bit tile. These are the masks of each width's tile 0.
_ZERO_MASKS = {8: 0xFF, 16: 0x55, 32: 0x11, 64: 0x01}
# No intrinsic of MLIR moves a slice of this width to or from a register, or zeroes its tile.
MEMORY_ONLY = 128


class Slice(NamedTuple):
    tile: Tile
    number: Name
    direction: str


class Za:
    def __init__(self, code: Builder, prologue: Prologue) -> None:
        self.code, self.prologue = code, prologue

    def intrinsic(
        self, name: str, operands: Sequence[Name], properties: str = "", result: str | None = None
    ) -> Sequence[Name]:
        listed = ", ".join(map(str, operands))
        types = ", ".join(each.text for each in types_of(operands))
        text = f'"arm_sme.intr.{name}"({listed}){properties and f" <{{{properties} : i32}}>"}'
        results = [self.code.fresh("read", result)] if result else []
        return self.code.emit(f"{text} : ({types}) -> {result or '()'}", *results).results

    def rows(self, tile: Tile, base: Name, indices: Sequence[Name] = ()) -> Rows:
        return rows_of(self.code, self.prologue, tile, base, indices)

    def first_lanes(self, tile: Tile, count: Name) -> Name:
        of = predicate_type(tile.lanes)
        return self.code.value("lanes", of, f"vector.create_mask {count} : {of}")

    @contextmanager
    def each_slice(self, tile: Tile, count: Name | None = None) -> Iterator[tuple["Za", Name]]:
        row, index = self.code.fresh("row", "index"), self.prologue.index
        bounds = f"{index(0)} to {count or self.prologue.scaled(tile.lanes)} step {index(1)}"
        with self.code.holding(f"scf.for {row} = {bounds} {REGION}", row) as body:
            yield Za(body, self.prologue), row

    def slice(self, tile: Tile, index: Name, direction: str = "horiz") -> Slice:
        narrow = self.code.value("narrow", "i32", f"arith.index_castui {index} : index to i32")
        text = f"arith.addi {narrow}, {self.prologue.hidden_zero()} : i32"
        return Slice(tile, self.code.value("slice", "i32", text), direction)

    def transfer(self, verb: str, at: Slice, address: Name, lanes: Name | None = None) -> None:
        """The verb is `ld1` or `st1`. A load zeroes the lanes that are off."""
        name = f"{verb}{_LETTERS[at.tile.bits]}.{at.direction}"
        lanes = lanes or self.prologue.predicate(at.tile.lanes)
        self.intrinsic(name, [lanes, address, at.number], f"tile_id = {at.tile.number}")

    def read(self, at: Slice) -> Name:
        tile, prologue = at.tile, self.prologue
        if tile.bits == MEMORY_ONLY:
            address, place = self.scratch(tile)
            self.transfer("st1", at, address)
            return self.code.value("read", tile.slice_type, f"vector.load {place}")
        operands = [prologue.zeros(tile), prologue.predicate(tile.lanes), at.number]
        name, properties = f"read.{at.direction}", f"tile_id = {tile.number}"
        return self.intrinsic(name, operands, properties, tile.slice_type)[0]

    def write(self, at: Slice, vector: Name, lanes: Name | None = None) -> None:
        tile = at.tile
        if tile.bits == MEMORY_ONLY:
            assert lanes is None
            address, place = self.scratch(tile)
            self.code.emit(f"vector.store {vector}, {place}")
            self.transfer("ld1", at, address)
        else:
            operands = [at.number, lanes or self.prologue.predicate(tile.lanes), vector]
            self.intrinsic(f"write.{at.direction}", operands, f"tile_id = {tile.number}")

    def scratch(self, tile: Tile) -> tuple[Name, str]:
        """Return room for one slice: its pointer, and the text by which `vector.load` names it."""
        slot, zero = self.prologue.slot("scratch", tile), self.prologue.index(0)
        place = f"{slot}[{zero}, {zero}] : {tile.slot_type}, {tile.slice_type}"
        return pointer(self.code, self.rows(tile, slot)), place

    def zero(self, tile: Tile) -> None:
        if tile.bits != MEMORY_ONLY:
            self.intrinsic("zero", [], f"tile_mask = {_ZERO_MASKS[tile.bits] << tile.number}")
            return
        address, none = self.scratch(tile)[0], self.prologue.predicate(tile.lanes, is_on=False)
        with self.each_slice(tile) as (za, row):
            za.transfer("ld1", za.slice(tile, row), address, none)

    def copy(self, source: Tile, target: Tile) -> None:
        if source.bits == MEMORY_ONLY:
            self.save(source, "scratch")
            self.restore(target, "scratch")
            return
        with self.each_slice(source) as (za, row):
            at = za.slice(source, row)
            za.write(at._replace(tile=target), za.read(at))

    def save(self, tile: Tile, owner: Hashable) -> None:
        self._with_slot("st1", tile, owner)

    def restore(self, tile: Tile, owner: Hashable) -> None:
        self._with_slot("ld1", tile, owner)

    def _with_slot(self, verb: str, tile: Tile, owner: Hashable) -> None:
        rows = self.rows(tile, self.prologue.slot(owner, tile))
        with self.each_slice(tile) as (za, row):
            za.transfer(verb, za.slice(tile, row), pointer(za.code, rows, row))
