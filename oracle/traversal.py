"""Walks the operations inside an operation."""

from eggcrate.frontend.ir.core import Operation


def inside(operation: Operation) -> list[Operation]:
    """Return all that the operation holds, the outer ones first."""
    found = list(operation.children())
    for each in found:  # It grows meanwhile.
        found += each.children()
    return found
