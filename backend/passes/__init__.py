"""The passes. Each reads the facts of a program, and returns the new source and its diagnostics."""

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from eggcrate.backend.facts import Facts
    from eggcrate.frontend.diagnostics import Diagnostic
    from eggcrate.frontend.facts.structure import Rows
    from eggcrate.frontend.source import Source


class Pass(NamedTuple):
    # The module that has the function `run`. It is imported only when the pass is asked for.
    module: str
    help: str
    # If not, its rules are spared the bodies that only compute on scalars.
    reads_scalar_bodies: bool = True

    def run(self, facts: "Facts") -> "tuple[Source, list[Diagnostic]]":
        run = import_module(f"{__name__}.{self.module}").run
        return run(facts.without_context())  # type: ignore[no-any-return]


# In the order in which a pipeline runs them.
REGISTRY = {
    "repair-memory-spaces": Pass(
        "memory_spaces.repair", "resolve space conflicts with the cheapest copies"
    ),
    "infer-memory-spaces": Pass(
        "memory_spaces.infer", "write the inferred spaces, so that upstream can bufferize"
    ),
    "tensor-copy-insertion": Pass(
        "bufferize.tensor_copy_insertion", "make out-of-place writes to tensors explicit"
    ),
    "bufferize": Pass(
        "bufferize.driver",
        "turn tensors into memrefs in the inferred spaces",
        reads_scalar_bodies=False,
    ),
    "insert-gpu-allocs": Pass("gpu.insert_allocs", "give kernels device memory"),
    "insert-deallocs": Pass(
        "deallocs.driver", "free each buffer once, after its last use", reads_scalar_bodies=False
    ),
    "plan-memory": Pass("plan_memory.driver", "pack static buffers into one arena for each space"),
    "propagate-queues": Pass(
        "gpu.propagate_queues", "write the inferred queue on each gpu operation"
    ),
    "lower-queues": Pass("gpu.lower_queues", "turn queues into upstream's gpu operations"),
    "assign-tile-ids": Pass(
        "sme.assign_tile_ids", "give each arm_sme operation the id of its tile"
    ),
    "allocate-tiles": Pass(
        "sme.allocate_tiles", "fit tile values into ZA, with the cheapest moves and spills"
    ),
    "lower-tiles": Pass("sme.lower_tiles", "turn arm_sme operations with ids into intrinsics"),
    "saturate": Pass("saturate.driver", "rewrite pure operations into the cheapest equal ones"),
}


def _rows(module: str, table: str, facts: "Facts") -> "Rows":
    compute = getattr(import_module(module, __name__), table.replace("-", "_"))
    return compute(facts)  # type: ignore[no-any-return]


# The tables of the schema that a pass or a solver decides. Each is a function of its module.
_COMPUTED_BY = {
    ".sme.tables": ("tile", "tile-pressure", "in-za", "tile-way", "spill-option", "spill-warning"),
    ".plan_memory.arenas": ("placed-at",),
    "..solver.bounds": ("lies-outside", "outside-with", "outside-through"),
    "..solver.threads.tables": ("thread-conflict", "conflict-buffer", "conflict-note"),
}
COMPUTED_TABLES = {
    table: partial(_rows, module, table)
    for module, tables in _COMPUTED_BY.items()
    for table in tables
}
