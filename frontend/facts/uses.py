"""Lets the rules tell the uses of one value apart."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from eggcrate.frontend.ir.core import Operation, Program, Value


class Use(NamedTuple):
    operation: Operation
    value: Value
    # Which operands it is. Unknown syntax cannot be edited more finely than by a value's name.
    indices: tuple[int, ...]


def uses_in(operation: Operation) -> Iterator[Use]:
    numbered = list(enumerate(operation.operands))
    if operation.form != "opaque":
        yield from (Use(operation, value, (index,)) for index, value in numbered)
        return
    for value in dict.fromkeys(operation.operands):
        yield Use(operation, value, tuple(index for index, each in numbered if each is value))


@contextmanager
def told_apart(program: Program, uses: Iterable[Use]) -> Iterator[dict[Use, Value]]:
    """For a while, have each use name a value of its own, which nothing defines."""
    count, operands, stand_ins = len(program.values), dict[Operation, list[Value]](), {}
    try:
        for use in uses:
            stand_in = stand_ins[use] = replace(use.value, id=len(program.values))
            program.values.append(stand_in)
            if use.operation not in operands:
                operands[use.operation] = use.operation.operands
                use.operation.operands = list(use.operation.operands)
            for index in use.indices:
                use.operation.operands[index] = stand_in
        yield stand_ins
    finally:
        del program.values[count:]
        for operation, own in operands.items():
            operation.operands = own
