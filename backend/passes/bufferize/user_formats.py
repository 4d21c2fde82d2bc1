"""What the format of a user's operation demands of its memrefs."""

from itertools import cycle

from eggcrate.backend.passes.memory_spaces.placement import is_tensor
from eggcrate.frontend.formats.registry import BUILT_IN
from eggcrate.frontend.ir.core import Operation, Value


def ties(operation: Operation) -> list[tuple[Value, Value]]:
    """Return the pairs of operands and results of which the format states only one type."""
    format = operation.format
    if format is None or BUILT_IN.format_of(operation.name):
        return []
    pairs: list[tuple[Value, Value]] = []
    for name, model in format.type_texts.items():
        if model in format.fields:
            own, models = format.values(operation, name), format.values(operation, model)
            pairs += zip(own, cycle(models), strict=False)
    return [pair for pair in pairs if all(map(is_tensor, pair))]
