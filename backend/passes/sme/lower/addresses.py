"""Finds the pointers that the intrinsics take in place of a memref and its indices."""

from collections.abc import Sequence
from typing import NamedTuple

from eggcrate.backend.passes.sme.prologue import Prologue, Tile
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.layouts import buffer_type
from eggcrate.frontend.rewriter import Builder, Name


class Rows(NamedTuple):
    """Slices in memory: the address of the first, and how far each is from the next, in bytes."""

    start: Name
    pitch: Name


def arithmetic(code: Builder, operation: str, left: Name, right: Name, hint: str = "at") -> Name:
    return code.value(hint, "index", f"arith.{operation} {left}, {right} : index")


def rows_of(
    code: Builder, prologue: Prologue, tile: Tile, base: Name, indices: Sequence[Name] = ()
) -> Rows:
    """In a memref of one dimension, each slice follows the one before."""
    assert base.type and base.type.element
    rewriter, rank, of = code.rewriter, len(base.type.shape), base.type.text
    whole = literals.shaped("memref", (), base.type.element, placement=base.type.placement)
    offset = rewriter.fresh("offset", "index")
    sizes, strides = ([rewriter.fresh(n, "index") for _ in range(rank)] for n in ("size", "stride"))
    types = ", ".join([whole.text, *["index"] * (1 + 2 * rank)])
    text = f"memref.extract_strided_metadata {base} : {of} -> {types}"
    code.emit(text, rewriter.fresh("base", whole), offset, *sizes, *strides)
    stated = buffer_type(base.type).strides
    if stated and stated.steps[-1:] == (None,):
        text = f"arith.cmpi eq, {strides[-1]}, {prologue.index(1)} : index"
        is_unit = code.value("contiguous", "i1", text)
        code.emit(f'cf.assert {is_unit}, "the slices of a tile need a last stride of 1"')
    for index, stride in zip(indices, strides, strict=False):
        offset = arithmetic(code, "addi", offset, arithmetic(code, "muli", index, stride))
    size = prologue.index(tile.bits // 8)
    text = f"memref.extract_aligned_pointer_as_index {base} : {of} -> index"
    aligned = code.value("aligned", "index", text)
    start = arithmetic(code, "addi", aligned, arithmetic(code, "muli", offset, size), "start")
    stride = strides[-2] if rank > 1 else prologue.scaled(tile.lanes)
    return Rows(start, arithmetic(code, "muli", stride, size, "pitch"))


def pointer(code: Builder, rows: Rows, row: Name | None = None) -> Name:
    address = rows.start
    if row:
        address = arithmetic(code, "addi", address, arithmetic(code, "muli", row, rows.pitch))
    number = code.value("address", "i64", f"arith.index_cast {address} : index to i64")
    return code.value("pointer", "!llvm.ptr", f'"llvm.inttoptr"({number}) : (i64) -> !llvm.ptr')
