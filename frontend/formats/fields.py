"""The named parts of an operation: its operands, results, regions, successors and arguments."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

FieldKind = Literal["operands", "results", "regions", "successors", "arguments"]
KINDS: tuple[FieldKind, ...] = ("operands", "results", "regions", "successors", "arguments")


class Field(NamedTuple):
    name: str
    kind: FieldKind
    # "" for exactly one, "?" for at most one, "*" for any number.
    arity: str

    @property
    def is_single(self) -> bool:
        return not self.arity

    def allows(self, size: int) -> bool:
        return size == 1 or (size == 0 and not self.is_single) or (size > 1 and self.arity == "*")


def parse_fields(kind: FieldKind, text: str) -> tuple[Field, ...]:
    """Read a list such as `source offsets* mask?`."""
    return tuple(
        Field(word.rstrip("?*"), kind, word[-1] if word[-1] in "?*" else "")
        for word in text.split()
    )


def split(fields: Sequence[Field], total: int, known: Mapping[str, int]) -> list[int] | None:
    """Share `total` items among the fields. The first of unknown size takes what is spare."""
    sizes = [1 if field.is_single else known.get(field.name, 0) for field in fields]
    spare = total - sum(sizes)
    for index, field in enumerate(fields):
        if spare > 0 and not field.is_single and field.name not in known:
            sizes[index] = 1 if field.arity == "?" else spare
            spare -= sizes[index]
    return None if spare else sizes
