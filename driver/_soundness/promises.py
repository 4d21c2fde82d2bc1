"""The postconditions of passes, besides refinement and idempotence."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from eggcrate._soundness.devices import moved_work, new_faults
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.ir.core import Chunk
from eggcrate.oracle.judgement import difference, is_defined
from eggcrate.oracle.machine import Record
from eggcrate.oracle.tile_checker.tiles import is_provable, prove

# A buffer that comes from several queues, or outlives its own, has none on which to be freed.
_NO_QUEUE = (("warning", "queue-ambiguous"), ("warning", "queue-destroyed"))


def _lost_tile(_: Record, after: Record) -> str | None:
    return next((fault.message for fault in after.faults if fault.code == "tile-lost"), None)


def _unproven_tiles(before: Chunk, after: Chunk) -> str | None:
    flaws = prove(before, after) if is_provable(before) else []
    return next((f"the proof fails at {at.name}: {message}" for at, message in flaws), None)


class Promise(NamedTuple):
    # Without one of these words in a program, the pass has nothing to do.
    words: str
    # It leaves no finding of this code, and adds none of another.
    cures: str = ""
    further: Callable[[Record, Record], str | None] = _lost_tile
    # It gives memrefs to users' operations, whose meanings in Python are about tensors.
    retypes: bool = False
    # What keeps its output from being right for all inputs.
    proof: Callable[[Chunk, Chunk], str | None] | None = None

    def broken_by(self, before: Record, after: Record, is_cured: bool) -> str | None:
        if self.cures and any(fault.code != "leak" for fault in before.lifetime_faults):
            return None
        problem = self.further(before, after) or difference(before, after)
        if not problem and self.cures and is_defined(before) and not before.ending:
            return new_faults(before, after, gone=[self.cures] * is_cured)
        return problem

    def unkept_in(
        self, before: Sequence[Diagnostic], after: Sequence[Diagnostic], told: Sequence[Diagnostic]
    ) -> str | None:
        """`told` is what the pass itself has reported."""
        allowed = {each.code for each in before} - {self.cures}
        allowed.update(each.code for each in told)
        new = (d for d in after if d.code not in allowed and (d.severity, d.code) not in _NO_QUEUE)
        return next((f"there is a new finding: {each.message} [{each.code}]" for each in new), None)


PROMISES = {
    "infer-memory-spaces": Promise("tensor"),
    "propagate-queues": Promise("!gpu.queue gpu.create_queue"),
    "assign-tile-ids": Promise("arm_sme"),
    "saturate": Promise("func"),
    "repair-memory-spaces": Promise("tensor"),
    "tensor-copy-insertion": Promise("tensor"),
    "bufferize": Promise("tensor", retypes=True),
    "lower-queues": Promise("gpu.create_queue", further=moved_work),
    "insert-gpu-allocs": Promise("gpu.launch", cures="device-access"),
    "insert-deallocs": Promise("alloc", cures="leak"),
    "plan-memory": Promise("memref.alloc(", cures="memory-budget"),
    "allocate-tiles": Promise("arm_sme", proof=_unproven_tiles),
}
