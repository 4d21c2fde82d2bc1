"""Keeps tiles safe: one in memory borrows a tile for each operation, and a call saves the live."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from eggcrate.backend.passes.sme.lower.za import Za
from eggcrate.backend.passes.sme.prologue import Tile
from eggcrate.backend.passes.sme.za import FIRST_IN_MEMORY, MASKS, mask


def is_in_memory(tile: Tile) -> bool:
    return tile.number >= FIRST_IN_MEMORY


@contextmanager
def in_za(za: Za, tile: Tile, live: Iterable[Tile], reads: bool, writes: bool) -> Iterator[Tile]:
    """Yield a tile of ZA on which to work in place of this one."""
    if not is_in_memory(tile):
        yield tile
        return
    with _borrowed(za, tile, live) as stand_in:
        if reads:
            za.restore(stand_in, tile.number)
        yield stand_in
        if writes:
            za.save(stand_in, tile.number)


@contextmanager
def _borrowed(za: Za, like: Tile, live: Iterable[Tile]) -> Iterator[Tile]:
    """A tile that overlaps nothing live costs nothing to borrow."""
    used = 0
    for each in live:
        used |= mask(each.bits, each.number)
    free = next((n for n, granules in enumerate(MASKS[like.bits]) if not granules & used), None)
    stand_in = like._replace(number=free or 0)
    if free is None:
        za.save(stand_in, "borrowed")
    yield stand_in
    if free is None:
        za.restore(stand_in, "borrowed")


def copy(za: Za, source: Tile, target: Tile, live: Iterable[Tile]) -> None:
    if source.number == target.number:
        return
    if is_in_memory(source):
        with in_za(za, target, live, reads=False, writes=True) as stand_in:
            za.restore(stand_in, source.number)
    elif is_in_memory(target):
        za.save(source, target.number)
    else:
        za.copy(source, target)


def keep_across(before: Za, after: Za, live: Sequence[Tile]) -> None:
    for tile in sorted({tile for tile in live if not is_in_memory(tile)}):
        before.save(tile, tile.number)
        after.restore(tile, tile.number)
