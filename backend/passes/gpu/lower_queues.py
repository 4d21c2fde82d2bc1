"""--lower-queues: a queue becomes the number of its device, which is set where it changes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from eggcrate.backend.facts import Facts, Term
from eggcrate.backend.passes.gpu import erase_queues
from eggcrate.backend.passes.gpu.device_ids import DeviceIds, own_number
from eggcrate.backend.passes.gpu.lowerable import lowerable
from eggcrate.frontend.diagnostics import Diagnostic, diagnose
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.rewriter import Builder, Name, Rewriter, text_of
from eggcrate.frontend.source import Source

_UNTOLD = (
    "no queue in scope tells this operation's device, which is known only at run time;"
    " pass the queue along with its tokens and buffers"
)
_SHARED = (
    "this may run in a task, and its device would have to be kept in a global that all threads"
    " share; give the work a queue, and pass that along"
)


def run(facts: Facts) -> tuple[Source, list[Diagnostic]]:
    source, rewriter, given = (
        facts.program.source,
        Rewriter(facts.program),
        facts.program.source.text,
    )
    diagnostics = [*_ambiguities(facts), *_missing_numbers(facts)]
    for (operation,) in facts.rows("lacks-device-id"):
        diagnostics.append(diagnose(source, operation.start, "error", "device-number", _UNTOLD))
    if any(each.severity == "error" for each in diagnostics):
        return source, diagnostics
    ids = DeviceIds(rewriter, facts.settings.device_numbers)
    _switch_devices(facts, rewriter, ids)
    _remove_queues(facts, rewriter, ids)
    ids.keep_default(facts.rows("sets-device"))
    diagnostics += _shared_cells(facts, ids)
    if any(each.severity == "error" for each in diagnostics):
        return source, diagnostics
    source = erase_queues.with_numbers_for_queues(text_of(rewriter))
    if any(map(erase_queues.counts_a_queue, facts.program.operations)):
        source = erase_queues.with_upstream_segments(facts.of(source)[0].program)
    source, found = lowerable(facts if source.text == given else facts.of(source)[0])
    return source, diagnostics + found


def _shared_cells(facts: Facts, ids: DeviceIds) -> Iterator[Diagnostic]:
    in_tasks = {operation for (operation,) in facts.rows("may-run-in-task")}
    for operation in ids.cell_users & in_tasks:
        yield diagnose(facts.program.source, operation.start, "error", "device-number", _SHARED)


def _by_chunk(facts: Facts, table: str) -> Iterable[list[tuple[Any, ...]]]:
    rows = sorted(facts.rows(table), key=lambda row: row[0].id)
    return [
        list(group) for _, group in groupby(rows, lambda row: facts.program.chunk_index(row[0]))
    ]


def _ambiguities(facts: Facts) -> Iterator[Diagnostic]:
    message = "more than one queue fits this operation, so it runs on the default device"
    placed = {operation for operation, _ in facts.rows("work-id")}
    for operation in {operation for operation, _ in facts.rows("ambiguous-candidate")} - placed:
        yield diagnose(facts.program.source, operation.start, "warning", "queue-ambiguous", message)


def _missing_numbers(facts: Facts) -> Iterator[Diagnostic]:
    """The only device of a program needs no number. It is the default one."""
    for rows in _by_chunk(facts, "uses-device"):
        devices = {device: operation for operation, device in reversed(rows)}
        for device, operation in devices.items() if len(devices) > 1 else ():
            if own_number(device) is None and device not in facts.settings.device_numbers:
                message = (
                    f'several devices are used, and "{device}" has no number;'
                    f" give it one with --device-number '{device}=N'"
                )
                source = facts.program.source
                yield diagnose(source, operation.start, "error", "device-number", message)


def _switch_devices(facts: Facts, rewriter: Rewriter, ids: DeviceIds) -> None:
    for rows in _by_chunk(facts, "switches-device"):
        if all(ids.fixed_number(origin) == 0 for _, origin in rows):
            continue  # A lone description has turned out to be the default device.
        for operation, origin in rows:
            code = Builder(rewriter, rewriter.before(operation))
            code.emit(f"gpu.set_default_device {ids.read(origin, code, operation)}")
    callers: defaultdict[Value, list[tuple[Operation, Term]]] = defaultdict(list)
    for call, parameter, origin in sorted(facts.rows("argument-id"), key=lambda row: row[0].id):
        callers[parameter].append((call, origin))
    # To serve a callee, its caller may have to ask its own callers.
    while wanted := [parameter for parameter in ids.parameters if parameter in callers]:
        for parameter in wanted:
            for call, origin in callers.pop(parameter):
                code = Builder(rewriter, rewriter.before(call))
                ids.leave(parameter, ids.read(origin, code, call), code, call)


def _remove_queues(facts: Facts, rewriter: Rewriter, ids: DeviceIds) -> None:
    for operation, _ in facts.rows("destroys-queue"):
        rewriter.erase(operation)
    for operation, queue in facts.rows("names-lowered-queue"):
        for field in _fields(rewriter, operation, erase_queues.QUEUE_FIELD, "stream"):
            if rewriter.name(queue) in field:
                field.clear()
    needed = ids.queues | {queue for (queue,) in facts.rows("queue-is-passed")}
    for operation, origin in sorted(facts.rows("queue-number"), key=lambda row: row[0].id):
        code, (queue,) = Builder(rewriter, rewriter.replace(operation)), operation.results
        if queue in needed:
            ids.read(origin, code, operation)
            code.nodes[-1].results = [rewriter.name(queue)]


def _fields(rewriter: Rewriter, operation: Operation, *names: str) -> Iterator[list[Name]]:
    fields = operation.format.by_kind["operands"] if operation.format else ()
    pairs = zip(fields, rewriter.node(operation).fields, strict=False)
    return (operands for field, operands in pairs if field.name in names)
