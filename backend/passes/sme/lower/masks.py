"""Reads the mask of a whole tile, which no register can hold, as so many rows and columns."""

from collections.abc import Iterator
from functools import reduce

from eggcrate.backend.passes.sme.lower.addresses import arithmetic
from eggcrate.backend.passes.sme.lower.za import Za
from eggcrate.backend.passes.sme.prologue import Tile
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.rewriter import Name

_SPLATS = ("dense<true>", "dense<1>", "dense<false>", "dense<0>")


def makers(mask: Value) -> Iterator[Operation]:
    """Yield the operations that make a mask, each once."""
    pending, seen = [mask], {mask}
    while pending:
        maker = pending.pop().owner
        yield maker
        if maker.name == "arith.andi":
            pending += (each for each in dict.fromkeys(maker.operands) if each not in seen)
            seen.update(maker.operands)


def is_rectangle(mask: Value) -> bool:
    return all(map(_is_understood, makers(mask)))


def _is_understood(maker: Operation) -> bool:
    if maker.name == "vector.create_mask":
        return len(maker.operands) == 2
    return maker.name == "arith.andi" or len(_stated_sizes(maker)) == 2


def _stated_sizes(maker: Operation) -> list[int]:
    """A scalable dimension of a constant mask is all on, or all off."""
    if maker.name == "vector.constant_mask" and "mask_dim_sizes" in maker.attributes:
        return maker.attributes["mask_dim_sizes"].integers()
    stated = maker.attributes.get("value") if maker.name == "arith.constant" else None
    if stated and stated.text.startswith(_SPLATS):
        return [int(stated.text.startswith(_SPLATS[:2]))] * 2
    return []


def extent(za: Za, tile: Tile, mask: Value) -> tuple[Name, Name]:
    """Return how many rows in memory are on, at most all of them, and how many columns."""
    side, name = za.prologue.scaled(tile.lanes), za.code.rewriter.name
    rows, columns = [side], [side]
    for maker in makers(mask):
        if maker.name == "vector.create_mask":
            rows.append(name(maker.operands[0]))
            columns.append(name(maker.operands[1]))
        elif not all(_stated_sizes(maker)):
            rows.append(za.prologue.index(0))

    def least(a: Name, b: Name) -> Name:
        return arithmetic(za.code, "minsi", a, b, "extent")

    return reduce(least, rows), reduce(least, columns)
