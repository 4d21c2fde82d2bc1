"""Reads memory spaces and their limits, as flags, options and configurations spell them."""

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from eggcrate.frontend.diagnostics import ReadError

if TYPE_CHECKING:
    from eggcrate.frontend.ir.literals import Attribute

MemoryLimits = Mapping[Any, int | str]

_UNITS = {
    "": 1,
    "b": 1,
    **{f"{prefix}b": 1000**n for n, prefix in enumerate("kmgt", 1)},
    **{f"{prefix}ib": 1024**n for n, prefix in enumerate("kmgt", 1)},
}
_AMOUNT = re.compile(r"([0-9][0-9_]{0,30}(?:\.[0-9]{1,30})?) ?([a-z]*)")
# Rules add sizes up in 64 bits.
_LARGEST = 2**60


def parse_space(given: object) -> "Attribute":
    """Raises `ValueError`."""
    from eggcrate.frontend.parser.attributes import parse_attribute

    try:
        return parse_attribute(str(given))
    except ReadError as error:
        example = "such as 1 or '#gpu.address_space<workgroup>'"
        raise ValueError(f"a memory space is an attribute, {example}: {error.message}") from None


def parse_bytes(given: object) -> int:
    """Raises `ValueError`."""
    from fractions import Fraction

    found = _AMOUNT.fullmatch(str(given).strip().lower()) if type(given) in (int, str) else None
    if found and f"{found[2]}ib" in _UNITS:
        meant = f"{found[1]}{found[2].upper()}"
        raise ValueError(f"{given!r} may count in 1024s or in 1000s; write {meant}iB or {meant}B")
    if not (found and found[2] in _UNITS):
        raise ValueError(f"a limit is a number of bytes, such as 4096 or 48KiB, not {given!r}")
    amount = Fraction(found[1].replace("_", "")) * _UNITS[found[2]]
    if amount.denominator != 1 or amount > _LARGEST:
        raise ValueError(f"a limit is a whole number of bytes, up to 2^60, not {given!r}")
    return int(amount)


def parse_limit(text: str) -> tuple[str, int]:
    """Read `SPACE=BYTES`, whose space may hold `=` too. Raises `ValueError`."""
    space, is_split, amount = text.rpartition("=")
    if not (is_split and space.strip()) or ">" in amount:
        raise ValueError("expected a space and its bytes, such as 1=48KiB")
    return parse_space(space).as_space, parse_bytes(amount)


def limits_of(pairs: Iterable[tuple[object, object]]) -> dict[str, int]:
    """Return the bytes of each space, in its normal form. Raises `ValueError`."""
    limits: dict[str, int] = {}
    for given, amount in pairs:
        space, limit = parse_space(given).as_space, parse_bytes(amount)
        if limits.setdefault(space, limit) != limit:
            raise ValueError(f"space {space} is given two limits, {limits[space]} and {limit}")
    return limits
