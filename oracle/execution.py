"""Runs one function from its start to its end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from eggcrate.frontend.ir.core import Chunk, Operation
from eggcrate.oracle import interpreter as interpreter  # It fills the table of handlers.
from eggcrate.oracle.arguments import SETTINGS, Global, Shaped, positional
from eggcrate.oracle.caller import globals_of, make_value, type_of_global
from eggcrate.oracle.interpreter.constants import elements_of
from eggcrate.oracle.interpreter.kernels import call_entry
from eggcrate.oracle.machine import LifetimeFault, Machine, Mode, Record
from eggcrate.oracle.memory import history
from eggcrate.oracle.values import (
    POISON,
    Array,
    Buffer,
    Fault,
    Queue,
    Storage,
    Tensor,
    Token,
    unsupported,
)


@dataclass
class Outcome(Record):
    """A record, with the memory that the caller finds afterwards."""

    # The memref arguments that have been freed, by position.
    freed: set[int] = field(default_factory=set)
    # What the mutable globals hold, if that was asked for.
    globals: dict[str, Any] = field(default_factory=dict)
    steps: int = 0


def execute(
    chunk: Chunk,
    function: Operation,
    arguments: Sequence[Any],
    mode: Mode,
    shown_globals: Sequence[str] = (),
    reverses: bool = False,
) -> Outcome:
    """`arguments.py` says what an argument may be. If it `reverses`, parallel loops run back."""
    machine = Machine(chunk, mode)
    machine.context["reverses"] = reverses
    record = machine.record = Outcome()
    try:
        given = _prepare(machine, function, arguments)
        results = call_entry(machine, function, given)
        _check_what_is_left(machine, function, results, given)
        record.results = [_contents(each) for each in results]
        buffers = {n: each for n, each in enumerate(given) if isinstance(each, Buffer)}
        record.contents = {n: _contents(each) for n, each in buffers.items()}
        record.freed = {n for n, each in buffers.items() if each.storage.freer}
        record.globals = {name: _final_contents(machine, name) for name in shown_globals}
    except RecursionError:
        record.ending = unsupported("regions that are nested this deep")
    except MemoryError:
        record.ending = unsupported("this in the memory that there is")
    except Fault as fault:
        record.ending = fault
    record.steps = min(machine.steps, mode.most_steps + 1)
    if record.ending:
        record.ending.operation = record.ending.operation or function
        record.faults.append(record.ending)
    return record


def _prepare(machine: Machine, function: Operation, arguments: Sequence[Any]) -> list[Any]:
    settings = machine.context["settings"] = [a for a in arguments if isinstance(a, SETTINGS)]
    for each in settings:
        if isinstance(each, Global) and (target := globals_of(machine.chunk).get(each.name)):
            buffer = make_value(machine, type_of_global(target), list(each.elements))
            buffer.storage.kind, buffer.storage.creator = "global", target
            machine.globals[target] = buffer
    given: list[Any] = []
    parameters = machine.chunk.signatures[function].parameters
    for parameter, argument in zip(parameters, positional(arguments), strict=True):
        given.append(make_value(machine, parameter.type, argument, given))
        if isinstance(argument, Shaped) and argument.is_freed and isinstance(given[-1], Buffer):
            given[-1].storage.freer = function
    return given


def _final_contents(machine: Machine, name: str) -> Any:
    target = globals_of(machine.chunk)[name]
    if target in machine.globals:
        return _contents(machine.globals[target])
    initial, of = target.attributes.get("initial_value"), type_of_global(target)
    if of and initial and initial.text != "unit":
        return Array(elements_of(machine, initial, of), machine.shape(of))
    return POISON


def _contents(result: Any) -> Any:
    if isinstance(result, Buffer):
        return Array(map(_contents, result.peek(result.span())), result.shape)
    return type(result).__name__.lower() if isinstance(result, Queue | Token) else result


def _reachable(roots: Sequence[Any]) -> Iterator[Any]:
    seen: set[int] = set()
    pending = list(roots)
    while pending:
        each = pending.pop()
        each = each.storage if isinstance(each, Buffer) else each
        if isinstance(each, Storage | Queue | Token) and id(each) not in seen:
            seen.add(id(each))
            yield each
            pending += each.cells if isinstance(each, Storage) else [getattr(each, "payload", None)]


def _check_what_is_left(
    machine: Machine, function: Operation, results: Sequence[Any], given: Sequence[Any]
) -> None:
    """Leaks end no run, so all of them are listed."""
    record = machine.record
    for result in results:
        if isinstance(result, Buffer | Tensor) and result.storage and result.storage.freer:
            fault = Fault("returns-freed", "a result's life has ended", *history(result.storage))
            fault.operation = function
            record.faults.append(fault)
    kept = set(_reachable([*results, *given, *machine.globals.values()]))
    ends = [(s, s.freer, "leak", "this buffer is never freed") for s in machine.memory.allocations]
    left: list[tuple[Storage | Queue, Operation | None, str, str]] = [*ends]
    left += (
        (q, q.destroyer, "queue-leak", "this queue is never destroyed") for q in machine.queues
    )
    for resource, ender, code, message in left:
        assert resource.creator
        is_lost = not ender and resource not in kept
        if is_lost and isinstance(resource, Storage):
            record.lifetime_faults.append(LifetimeFault(code, machine.made_within[resource]))
        if is_lost and True not in record.verdicts[resource.creator, code]:
            record.faults.append(Fault(code, message))
            record.faults[-1].operation = resource.creator
        record.verdicts[resource.creator, code].add(is_lost)
