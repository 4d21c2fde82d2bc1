"""The kinds of statements, by theme. Importing a theme registers its kinds."""

from eggcrate.oracle.generators import (  # noqa: F401
    arenas,
    buffers,
    contents,
    control,
    copies,
    indices,
    lifetimes,
    numbers,
    ordering,
    queues,
    tensors,
    threads,
    tiles,
    updates,
)
