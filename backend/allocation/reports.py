"""Tells what the allocator chose, and why."""

from eggcrate.backend.allocation.sinking import Moves
from eggcrate.backend.allocation.splitting import Split
from eggcrate.frontend.diagnostics import Diagnostic, counted, diagnose
from eggcrate.frontend.ir import Operation
from eggcrate.frontend.source import Source

_CHOICE = "tile-choice"


def split(source: Source, made: Split) -> Diagnostic:
    message = (
        f"this loop is split into {len(made.parts)}, as its tiles do not fit together: "
        f"repeated reads cost {made.repeated:,.0f}, where spills would cost {made.saved:,.0f}"
    )
    return diagnose(source, made.loop.start, "remark", _CHOICE, message)


def delays(source: Source, routine: Operation, moves: Moves) -> Diagnostic:
    message = f"delayed until their results are needed: {counted(len(moves), 'operation')}"
    return diagnose(source, routine.start, "remark", _CHOICE, message)
