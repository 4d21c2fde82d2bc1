"""--insert-gpu-allocs: gives kernels memory that they can reach."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.gpu.device_copies import with_shadows
from eggcrate.backend.passes.gpu.host_shared import (
    with_globals_outside_kernels,
    with_registrations,
    with_shared_allocations,
)
from eggcrate.backend.passes.gpu.lowerable import still_lowerable
from eggcrate.frontend.diagnostics import Diagnostic, diagnose
from eggcrate.frontend.source import Source


class _Strategy(NamedTuple):
    edit: Callable[[Facts], Source]
    # Unless it is what the user asked for: the table of the buffers, and what a remark says.
    table: str = ""
    remark: str = ""


_REGISTER = _Strategy(with_registrations, "to-register", "is registered, and stays on the host")
_COPY = (
    _Strategy(partial(with_shadows, is_shared=False)),
    _Strategy(with_shared_allocations, "becomes-shared", "becomes host_shared"),
    _REGISTER,
)
_SHARE = (
    _Strategy(with_shared_allocations),
    _Strategy(partial(with_shadows, is_shared=True)),
    _REGISTER,
)


def run(facts: Facts) -> tuple[Source, list[Diagnostic]]:
    """Each strategy takes the buffers that it can, and leaves the others to the next."""
    order: Sequence[_Strategy] = _SHARE if facts.settings.shares_host_memory else _COPY
    given, source, diagnostics = facts, with_globals_outside_kernels(facts), []
    for strategy in order:
        if source is not facts.program.source:
            facts, errors = facts.of(source)
            diagnostics += errors
        if not facts.rows("accesses-host-memory"):
            break
        for (buffer,) in facts.rows(strategy.table) if strategy.table else ():
            message = f"no copy can stand in for {buffer.name}, so it {strategy.remark}"
            diagnostics.append(diagnose(source, buffer.offset, "remark", "not-copied", message))
        source = strategy.edit(facts)
    source, found = still_lowerable(given, source)
    return source, diagnostics + found
