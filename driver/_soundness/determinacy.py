"""Tells which operations do the same in every run, so that one run settles a finding there."""

from collections.abc import Iterable

from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.oracle.scalars.definitions import NAMES
from eggcrate.oracle.writer import ENTRY

_COMPUTES = {*NAMES, "arith.constant", "affine.apply", "affine.min", "affine.max"}
_COMPUTES |= {"gpu.thread_id", "gpu.block_id"}
_COUNTS = {"scf.for", "scf.forall", "scf.parallel", "affine.for", "affine.parallel", "gpu.launch"}
_NESTS = {*_COUNTS, "scf.if", "affine.if", "memref.alloca_scope"}
_INTEGERS = ("index", "i1")


def _is_fixed(values: Iterable[Value]) -> bool:
    """Tell whether the indices and conditions among these follow from constants and counters."""
    pending = [each for each in values if each.type and each.type.text in _INTEGERS]
    seen = set(pending)
    while pending:
        value = pending.pop()
        owner = value.owner
        is_counter = owner.name in _COUNTS and not owner.results
        if not (owner.name in _COMPUTES if value.is_result else is_counter):
            return False
        pending += set(owner.operands) - seen
        seen.update(owner.operands)
    return True


def is_determinate(operation: Operation) -> bool:
    """Its indices, and the loops and guards around it, depend on no input, call or branch."""
    for each in (operation, *operation.ancestors()):
        if each.name in ("func.func", "gpu.func"):
            return each.name == "gpu.func" or each.symbol == ENTRY
        is_nested = each is operation or each.name in _NESTS
        is_straight = each.block and len(each.block.region.blocks) == 1
        if not (is_nested and is_straight and _is_fixed(each.operands)):
            return False
    return False
