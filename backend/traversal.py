"""Walks the operations inside an operation."""

from eggcrate.frontend.ir.core import Operation


def nested(operation: Operation) -> list[Operation]:
    """Return the operation and all that it holds, the outer ones first."""
    found = [operation]
    for each in found:  # It grows meanwhile.
        found += each.children()
    return found
