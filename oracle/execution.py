"""Runs one function from its start to its end."""

import sys
from collections.abc import Iterator, Sequence
from typing import Any

from eggcrate.frontend.ir.core import Chunk, Operation
from eggcrate.frontend.ir.literals import Type
from eggcrate.oracle import interpreter as interpreter  # It fills the table of handlers.
from eggcrate.oracle.machine import LifetimeFault, Machine, Mode, Record
from eggcrate.oracle.memory import history
from eggcrate.oracle.numbers import convert, element_of, width_of
from eggcrate.oracle.values import (
    Array,
    Buffer,
    Fault,
    Queue,
    Storage,
    Tensor,
    Token,
    size_of,
    unsupported,
)

_RECURSION_LIMIT = 20_000


def execute(chunk: Chunk, function: Operation, arguments: Sequence[Any], mode: Mode) -> Record:
    """An argument is a number, or for a shaped type a list that is repeated to fill it."""
    machine = Machine(chunk, mode)
    record = machine.record
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    try:
        parameters = chunk.signatures[function].parameters
        given = [_argument(machine, p.type, a) for p, a in zip(parameters, arguments, strict=True)]
        results = machine.call(function, given)
        _check_what_is_left(machine, function, results, given)
        record.results = [_contents(each) for each in results]
        record.contents = {n: _contents(b) for n, b in enumerate(given) if isinstance(b, Buffer)}
    except RecursionError:
        record.ending = unsupported("regions that are nested this deep")
    except Fault as fault:
        record.ending = fault
    if record.ending:
        record.ending.operation = record.ending.operation or function
        record.faults.append(record.ending)
    return record


def _argument(machine: Machine, of: Type | None, given: Any) -> Any:
    element = element_of(of).text
    assert of
    if not width_of(element):
        raise unsupported(f"a function with a parameter of the type {of.text}")
    numbers = [convert(each, element) for each in (given if isinstance(given, list) else [given])]
    if of.kind == "scalar":
        return numbers[0]
    shape = machine.shape(of, [len(numbers)] * of.shape.count("?"))
    elements = [numbers[index % len(numbers)] for index in range(size_of(shape))]
    if of.kind == "memref":
        return machine.allocate(of, shape, Storage(elements, "given", None))
    return (Tensor if of.kind == "tensor" else Array)(elements, shape)


def _contents(result: Any) -> Any:
    if isinstance(result, Buffer):
        return Array(
            (_contents(result.storage.cells[cell]) for cell in result.cells()), result.shape
        )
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
        if isinstance(result, Buffer) and result.storage.freer:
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
