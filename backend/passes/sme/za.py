"""The shape of ZA: 16 granules, which the tiles of the five widths cover in turn."""

from collections.abc import Hashable, Iterable

from eggcrate.frontend.ir.core import Operation

GRANULES = 16
FIRST_IN_MEMORY = 16
# The attribute of a function that holds the union of its tiles' masks.
IN_USE = "arm_sme.tiles_in_use"

_FIRST_MASK = {8: 0xFFFF, 16: 0xAAAA, 32: 0x8888, 64: 0x8080, 128: 0x8000}
MASKS = {bits: [first >> n for n in range(bits // 8)] for bits, first in _FIRST_MASK.items()}


def granules(bits: int) -> int:
    return GRANULES // len(MASKS[bits])


def mask(bits: int, tile: int) -> int:
    return MASKS[bits][tile] if tile < FIRST_IN_MEMORY else 0


def widest_free(bits: int, tile: int, used: int) -> int:
    """Return the mask of the widest tile that holds this one, and no used granule."""
    holders = (masks[tile % len(masks)] for width, masks in MASKS.items() if width <= bits)
    return next(holder for holder in holders if not holder & used)


def arrangement(held: Iterable[tuple[int, int, int]]) -> Hashable:
    """Describe who holds which tile, given as (holder, bits, tile), up to symmetry.

    Each tile splits into two halves, and it makes no difference which of them is which.
    """
    names: dict[tuple[int, int], int] = {}
    described = []
    for holder, bits, tile in held:
        # A half is named by the order in which it is first met.
        counts = (len(masks) for width, masks in MASKS.items() if width <= bits)
        path = [names.setdefault((count, tile % count), len(names)) for count in counts]
        described.append((holder, *path))
    return tuple(described)


def mask_to_state(routine: Operation, named: int, unnamed: int) -> int:
    """Unite the granules of the tiles that operations name, and of the others, such as parameters.

    No text fixes where those others are, so a stated mask that has all the named ones stands.
    """
    stated = routine.attributes.get(IN_USE)
    is_kept = unnamed and stated and stated.kind == "integer" and not named & ~stated.integer
    return stated.integer if stated and is_kept else named | unnamed
