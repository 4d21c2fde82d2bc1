"""What the operations of the core dialects do. Importing a module registers its handlers."""

from eggcrate.oracle.interpreter import (  # noqa: F401
    affine,
    arm_sme,
    async_copies,
    complex_numbers,
    concurrency,
    constants,
    control,
    floats,
    integers,
    kernels,
    linalg,
    memref,
    packing,
    tensor,
    vector,
    vector_memory,
    windows,
)
