"""Checks refinement: a second run may be more defined than the first, but not differ otherwise."""

import math
from typing import Any

from eggcrate.oracle.machine import Record
from eggcrate.oracle.numbers import EitherZero
from eggcrate.oracle.values import POISON, Array

# After these nothing is promised. A race leaves the contents of memory open.
_UNDEFINED = {"undefined-behavior", "not-runnable", "use-after-free", "double-free", "async-race"}
_UNDEFINED |= {"invalid-free", "returns-freed"}


def is_defined(run: Record) -> bool:
    return not any(fault.code in _UNDEFINED for fault in run.faults)


def refines(new: Any, old: Any) -> bool:
    if old is POISON:
        return True
    if isinstance(old, Array):
        is_alike = isinstance(new, Array) and new.shape == old.shape
        return is_alike and all(map(refines, new.elements, old.elements))
    if not (isinstance(old, float) and isinstance(new, float)):
        return bool(new == old)
    same_sign = isinstance(old, EitherZero) or math.copysign(1, old) == math.copysign(1, new)
    return (new == old and same_sign) or (math.isnan(new) and math.isnan(old))


def difference(old: Record, new: Record) -> str | None:
    """Say how the new run breaks a promise of the old one."""
    if not is_defined(old):
        return None
    if new.ending and not old.ending:
        return f"it ends in a fault: {new.ending.message}"
    if not is_defined(new):
        return f"it has a fault: {next(f.message for f in new.faults if f.code in _UNDEFINED)}"
    for number, (before, after) in enumerate(zip(old.results, new.results, strict=False)):
        if not refines(after, before):
            which = "the result" if len(old.results) == 1 else f"result {number}"
            return f"{which} is {after!r}, not {before!r}"
    for position, before in old.contents.items():
        if not refines(after := new.contents.get(position), before):
            return f"a memref argument ends up as {after!r}, not {before!r}"
    if old.output != new.output and "poison" not in "".join(old.output):
        return f"it prints {''.join(new.output)!r}, not {''.join(old.output)!r}"
    return None
