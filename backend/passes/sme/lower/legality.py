"""Says what cannot be lowered, and why."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.sme.assign_ids import assign
from eggcrate.backend.passes.sme.lower.masks import is_rectangle
from eggcrate.backend.passes.sme.lower.operations import (
    COPY,
    LOWERINGS,
    UNDEFINED,
    WHOLE_TRANSFERS,
    optional,
)
from eggcrate.frontend.diagnostics import Diagnostic, diagnose
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.layouts import buffer_type
from eggcrate.frontend.ir.names import short_name


def obstacles(facts: Facts) -> list[Diagnostic]:
    """A later kind of obstacle is often the echo of an earlier, so only the first is reported."""
    return [*_boundaries(facts)] or [*_operations(facts)] or [*_clashing_ids(facts)]


def _error(facts: Facts, operation: Operation, code: str, message: str) -> Diagnostic:
    return diagnose(facts.program.source, operation.start, "error", code, message)


def _firsts(rows: Iterable[tuple[Operation, Value]]) -> Iterable[tuple[Operation, Value]]:
    return dict(sorted(rows, key=lambda row: -row[1].id)).items()


def _boundaries(facts: Facts) -> Iterator[Diagnostic]:
    for operation, value in _firsts(facts.rows("crosses-boundary")):
        message = (
            f"{short_name(value)} is an SME virtual tile, and no calling convention passes one"
        )
        yield _error(facts, operation, "tile-boundary", f"{message}; pass it in a memref")


def _operations(facts: Facts) -> Iterator[Diagnostic]:
    lowered = facts.result(assign).accesses
    for operation, value in _firsts(facts.rows("needs-tile-as-vector")):
        if operation.name not in UNDEFINED:
            message = f"'{operation.name}' has no lowering for the SME virtual tile"
            message += f" {short_name(value)}; convert it to arm_sme first"
            yield _error(facts, operation, "tile-unsupported", message)
    unnumbered = set()
    for operation, _ in _firsts(facts.rows("works-on-tile")):
        if operation.name in UNDEFINED:
            continue
        if reason := _reason(operation, operation in lowered):
            yield _error(facts, operation, "tile-unsupported", reason)
        elif "tile_id" not in operation.attributes:
            unnumbered.add(operation)
    if unnumbered:
        message = "this has no tile_id; run --allocate-tiles or --assign-tile-ids first"
        yield _error(facts, min(unnumbered, key=lambda op: op.id), "tile-unsupported", message)


def _reason(operation: Operation, is_on_tile: bool) -> str | None:
    if operation.name != COPY and operation.name not in LOWERINGS:
        return f"no intrinsic is known for '{operation.name}'"
    if not is_on_tile:
        return "this works on a type that fits no SME virtual tile"
    if operation.name == "arm_sme.outerproduct" and _has_widest_elements(operation.results[0]):
        return "no instruction multiplies 128-bit elements"
    base, mask = optional(operation, "base"), optional(operation, "mask")
    if base and (reason := _unfit_for_slices(base)):
        return reason
    if mask and operation.name in WHOLE_TRANSFERS and not is_rectangle(mask):
        return (
            f"the mask {short_name(mask)} must be a constant, come from vector.create_mask, or be"
            " the arith.andi of such masks"
        )
    return None


def _unfit_for_slices(base: Value) -> str | None:
    """A last stride that is known only at run time is checked then."""
    is_memref = base.type and base.type.kind == "memref"
    strides = buffer_type(base.type).strides if base.type and is_memref else None
    if strides is None:
        return f"{short_name(base)} is not a ranked memref with a strided layout"
    if strides.steps[-1:] not in ((), (1,), (None,)):
        return f"a slice must be contiguous, and the last stride of {short_name(base)} is not 1"
    return None


def _has_widest_elements(tile: Value) -> bool:
    return bool(tile.type and tile.type.element and tile.type.element.text == "i128")


def _clashing_ids(facts: Facts) -> Iterator[Diagnostic]:
    for found in facts.result(assign).diagnostics:
        if found.code == "tile-move":
            message = f"{found.message}; --allocate-tiles inserts moves"
            yield replace(found, code="tile-unsupported", message=message)
        elif found.severity == "error":
            yield found
