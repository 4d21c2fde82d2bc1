"""Says where the poison came from that a run prints, returns or ends on.

Such a run is repeated with poison that remembers its origin, so other runs pay nothing.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from eggcrate.frontend.ir.core import Operation
from eggcrate.oracle.machine import HANDLERS, Handler, Machine, Mode, Record
from eggcrate.oracle.values import POISON_MAKER, Array, Buffer, Fault, Poison, poison_in

_Record = TypeVar("_Record", bound=Record)


def with_origins(run: Callable[[Mode], _Record], function: Operation, mode: Mode) -> _Record:
    """Run the function. Add warnings of the poison that it shows, and notes to a fault."""
    record = run(mode)
    ending = record.ending
    is_printed = any("poison" in piece for piece in record.output)
    is_cause = ending and ending.code == "undefined-behavior"
    if not (is_printed or is_cause or poison_in(_elements(record.results))):
        return record
    tracer = _Tracer(function)
    handlers = {**HANDLERS, **mode.meanings}
    watched = {name: partial(tracer.watch, handler) for name, handler in handlers.items()}
    before = POISON_MAKER.set(lambda why: Poison(tracer.current, why))
    try:
        traced = run(replace(mode, meanings=watched))
    finally:
        POISON_MAKER.reset(before)
    if ending and traced.ending and traced.ending.operation is ending.operation:
        ending.notes = traced.ending.notes
    warnings = [_warning(op, "this prints poison", each) for op, each in tracer.printed.items()]
    if not any(fault.code == "returns-freed" for fault in record.faults):
        warnings += _returned(function, traced)
    record.faults[:0] = warnings
    return record


class _Tracer:
    def __init__(self, function: Operation) -> None:
        self.current = function
        # The first poison that each operation has printed.
        self.printed: dict[Operation, Poison] = {}
        self._pieces_seen = 0

    def watch(self, handler: Handler, m: Machine, op: Operation, *operands: Any) -> Any:
        outer, self.current = self.current, op
        outcome = handler(m, op, *operands)
        self.current = outer
        # The innermost operation ends first, so it is the one that sees the output grow.
        pieces, self._pieces_seen = m.record.output[self._pieces_seen :], len(m.record.output)
        if "poison" in "".join(pieces) and (found := poison_in(_elements(operands))):
            self.printed.setdefault(op, found)
        return outcome


def _elements(values: Sequence[Any]) -> Iterator[Any]:
    for value in values:
        if isinstance(value, Buffer):
            yield from (value.storage.cells[cell] for cell in value.cells())
        elif isinstance(value, Array):
            yield from _elements(value.elements)
        else:
            yield value


def _returned(function: Operation, record: Record) -> Iterator[Fault]:
    exits = [op for op in function.children() if op.name == "func.return" and op in record.executed]
    for number, result in enumerate(record.results):
        if found := poison_in(_elements([result])):
            which = "the result" if len(record.results) == 1 else f"result {number}"
            message = f"{which} {'holds' if isinstance(result, Array) else 'is'} poison"
            yield _warning(exits[0] if len(exits) == 1 else function, message, found)


def _warning(op: Operation, message: str, found: Poison) -> Fault:
    origin = found.operation.name if found.operation else "an argument"
    warning = Fault("poison-output", f"{message}, which comes from {origin}", *found.notes)
    warning.operation = op
    return warning
