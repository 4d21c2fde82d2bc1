"""The shape of ZA: 16 granules, which the tiles of the five widths cover in turn."""

GRANULES = 16
FIRST_IN_MEMORY = 16

_FIRST_MASK = {8: 0xFFFF, 16: 0xAAAA, 32: 0x8888, 64: 0x8080, 128: 0x8000}
MASKS = {bits: [first >> n for n in range(bits // 8)] for bits, first in _FIRST_MASK.items()}


def granules(bits: int) -> int:
    return GRANULES // len(MASKS[bits])


def mask(bits: int, tile: int) -> int:
    return MASKS[bits][tile] if tile < FIRST_IN_MEMORY else 0
