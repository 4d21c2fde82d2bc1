"""What the operations of the core dialects do. Importing a module registers its handlers."""

from eggcrate.oracle.interpreter import (  # noqa: F401
    affine,
    arm_sme,
    complex_numbers,
    concurrency,
    constants,
    control,
    floats,
    integers,
    linalg,
    memref,
    packing,
    tensor,
    vector,
    vector_memory,
    windows,
)
