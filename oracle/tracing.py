"""Says where the poison came from that a run prints, returns or ends on.

Such a run is repeated with poison that remembers its origin, so other runs pay nothing.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from eggcrate.frontend.ir.core import Operation
from eggcrate.oracle.machine import HANDLERS, Handler, Machine, Mode, Record
from eggcrate.oracle.uninitialized import marked, read_of, unwritten_in
from eggcrate.oracle.values import POISON_MAKER, Array, Fault, Poison, elements_in, poison_in

_Record = TypeVar("_Record", bound=Record)


def with_origins(run: Callable[[Mode], _Record], function: Operation, mode: Mode) -> _Record:
    """Run the function. Add warnings of the poison that it shows, and notes to a fault."""
    record = run(mode)
    ending = record.ending
    is_printed = any("poison" in piece for piece in record.output)
    is_cause = ending and ending.code == "undefined-behavior"
    if not (is_printed or is_cause or poison_in(elements_in([*record.results, *record.buffers]))):
        return record
    tracer = Tracer(function)
    traced = tracer.trace(run, mode)
    if ending and traced.ending and traced.ending.operation is ending.operation:
        ending.notes = traced.ending.notes
    is_readable = not any(fault.code == "returns-freed" for fault in record.faults)
    record.faults[:0] = tracer.warnings(traced, is_readable)
    return record


class Tracer:
    """Watches one run of a function."""

    def __init__(self, function: Operation) -> None:
        self._function = self.current = function
        # How often each operation has had contents before it that were never written.
        self.exposed: Counter[Operation] = Counter()
        # The first poison that each operation has printed.
        self.printed: dict[Operation, Poison] = {}
        self._pieces_seen = 0

    def trace(self, run: Callable[[Mode], _Record], mode: Mode) -> _Record:
        handlers = {**HANDLERS, **mode.meanings}
        watched = {name: partial(self._watch, handler) for name, handler in handlers.items()}
        before = POISON_MAKER.set(lambda why: Poison(self.current, why))
        try:
            return run(replace(mode, meanings=watched))
        finally:
            POISON_MAKER.reset(before)

    def warnings(self, traced: Record, has_results: bool = True) -> list[Fault]:
        """Poison that a read of unwritten contents has brought in is reported once, at the read."""
        found = [_warning(op, "this prints poison", each) for op, each in self.printed.items()]
        found += _returned(self._function, traced) if has_results else ()
        for position, contents in traced.contents.items():
            if stored := next((p for p in unwritten_in([contents]) if p.is_computed), None):
                found.append(_warning(self._function, f"argument {position} gets poison", stored))
        ending = traced.ending
        if ending and ending.operation and ending.poison and any(unwritten_in([ending.poison])):
            cause = replace(ending.poison, read=ending.poison.read or read_of(ending.operation))
            found.append(_warning(ending.operation, ending.message, cause))
        unique: dict[object, Fault] = {}
        for each in found:
            unique.setdefault(each.operation if each.code == "uninitialized-read" else each, each)
        return list(unique.values())

    def _watch(self, handler: Handler, m: Machine, op: Operation, *operands: Any) -> Any:
        outer, self.current = self.current, op
        if op.name.startswith("linalg.") and any(unwritten_in(operands)):
            self.exposed[op] += 1
        outcome = handler(m, op, *operands)
        self.current = outer
        outcome, is_exposed = marked(m, op, operands, outcome)
        self.exposed[op] += is_exposed
        # The innermost operation ends first, so it is the one that sees the output grow.
        pieces, self._pieces_seen = m.record.output[self._pieces_seen :], len(m.record.output)
        if "poison" in "".join(pieces) and (found := poison_in(elements_in(operands))):
            # A declaration may be there to fill the buffer.
            if not pieces[0].startswith("call @") and any(unwritten_in([found])):
                found = replace(found, read=found.read or read_of(op))
            self.printed.setdefault(op, found)
        return outcome


def _returned(function: Operation, record: Record) -> Iterator[Fault]:
    exits = [op for op in function.children() if op.name == "func.return" and op in record.executed]
    for number, result in enumerate(record.results):
        read = next((each for each in unwritten_in([result]) if each.read), None)
        if found := read or poison_in(elements_in([result])):
            which = "the result" if len(record.results) == 1 else f"result {number}"
            message = f"{which} {'holds' if isinstance(result, Array) else 'is'} poison"
            yield _warning(exits[0] if len(exits) == 1 else function, message, found)


def _warning(op: Operation, message: str, found: Poison) -> Fault:
    if found.read:
        notes = [(found.operation, "allocated here")] if found.operation else []
        notes += [(op, f"the value matters here: {message}")] * (op is not found.read)
        warning = Fault("uninitialized-read", "what this reads was never written", *notes)
        warning.operation, warning.is_warning = found.read, True
        return warning
    origin = found.operation.name if found.operation else "an argument"
    warning = Fault("poison-output", f"{message}, which comes from {origin}", *found.notes)
    warning.operation = op
    return warning
