"""The kinds of statements, by theme. Importing a theme registers its kinds."""

from eggcrate.oracle.generators import (
    buffers,
    control,
    lifetimes,
    numbers,
    ordering,
    queues,
    tensors,
    tiles,
    updates,
)

__all__ = [
    "buffers",
    "control",
    "lifetimes",
    "numbers",
    "ordering",
    "queues",
    "tensors",
    "tiles",
    "updates",
]
