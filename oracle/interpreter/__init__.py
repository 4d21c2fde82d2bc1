"""What the operations of the core dialects do."""

from eggcrate.oracle.interpreter import (
    affine,
    arm_sme,
    concurrency,
    control,
    floats,
    integers,
    linalg,
    memref,
    tensor,
    vector,
    vector_memory,
    windows,
)

__all__ = [
    "affine",
    "arm_sme",
    "concurrency",
    "control",
    "floats",
    "integers",
    "linalg",
    "memref",
    "tensor",
    "vector",
    "vector_memory",
    "windows",
]
