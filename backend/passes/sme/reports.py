"""The diagnostics of tile assignment."""

from collections.abc import Iterator, Mapping, Sequence

from eggcrate.backend.passes.sme.coalesce import Move
from eggcrate.backend.passes.sme.za import FIRST_IN_MEMORY, GRANULES
from eggcrate.frontend.diagnostics import Diagnostic, diagnose
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.names import short_name
from eggcrate.frontend.source import Source


def spill(
    source: Source, value: Value, rivals: Sequence[Value], ids: Mapping[Value, int]
) -> Diagnostic:
    holders = [rival for rival in rivals if ids[rival] < FIRST_IN_MEMORY][:GRANULES]
    notes = [(rival.offset, f"{short_name(rival)} holds tile {ids[rival]}") for rival in holders]
    name = short_name(value)
    message = f"{name} has no SME virtual tile, and lives in memory with the id {ids[value]}"
    return diagnose(source, value.owner.start, "warning", "tile-spill", message, notes)


def moves(source: Source, found: Sequence[Move]) -> Iterator[Diagnostic]:
    """Report the first move that each operation needs."""
    firsts = {move.tie.operation: move for move in reversed(found)}
    for (operation, operand, target), first, second, are_live_together in firsts.values():
        one, other = sorted((first, second), key=lambda value: value.offset)
        if are_live_together:
            cause = f"{short_name(one)} and {short_name(other)} are live together"
        else:
            cause = f"{short_name(one)} and {short_name(other)} are given different ids"
        tied = f"{short_name(operand)} to {short_name(target)}"
        notes = [(one.offset, f"{cause}, yet ties put both in one tile")]
        message = f"a move is needed from {tied}, which cannot share an SME virtual tile"
        yield diagnose(source, operation.start, "error", "tile-move", message, notes)


def two_ids(source: Source, operation: Operation, value: Value) -> Diagnostic:
    message = f"a move is needed: an earlier operation gives {short_name(value)} another tile_id"
    return diagnose(source, operation.start, "error", "tile-move", message)


def overlap(source: Source, earlier: Value, later: Value) -> Diagnostic:
    message = f"a move is needed: the tile_id of {short_name(later)} overlaps a live tile"
    notes = [(earlier.offset, f"{short_name(earlier)} is still live there")]
    return diagnose(source, later.owner.start, "error", "tile-move", message, notes)


def no_such_tile(source: Source, operation: Operation, bits: int) -> Diagnostic:
    message = f"there is no {bits}-bit tile {operation.attributes['tile_id'].as_space}"
    return diagnose(source, operation.start, "error", "invalid-ir", message)
