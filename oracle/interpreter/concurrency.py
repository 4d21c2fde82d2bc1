"""gpu and async: work that runs on a queue, or beside the host."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import prod
from typing import Any

from eggcrate.frontend.ir.core import Operation
from eggcrate.oracle.interpreter.control import decided
from eggcrate.oracle.interpreter.memref import copy
from eggcrate.oracle.interpreter.vector import unescaped
from eggcrate.oracle.machine import Machine, runs
from eggcrate.oracle.memory import history
from eggcrate.oracle.values import Buffer, Fault, Queue, Site, Storage, Token


@runs("gpu", "create_queue")
def _create_queue(m: Machine, op: Operation) -> Queue:
    stated = op.attributes.get("desc")
    m.queues.append(
        Queue("".join(stated.strings) or stated.text if stated else m.default_device, op)
    )
    return m.queues[-1]


def _use(m: Machine, op: Operation, queue: Queue) -> None:
    m.record.verdicts[op, "queue-destroyed"].add(queue.destroyer is not None)
    if queue.destroyer:
        note = queue.destroyer, "destroyed here"
        m.report(Fault("queue-destroyed", "this queue has been destroyed", note))


@runs("gpu", "destroy_queue")
def _destroy_queue(m: Machine, op: Operation, queue: Queue) -> None:
    _use(m, op, queue)
    queue.destroyer = queue.destroyer or op


@runs("gpu", "set_default_device")
def _set_device(m: Machine, op: Operation, number: Any) -> None:
    m.default_device = f"gpu:{decided(number)}"


def _site(m: Machine, op: Operation, tokens: Sequence[Token], buffers: Sequence[Buffer]) -> Site:
    """Work runs on the queue that it names, else on that of its tokens, else on its buffers'."""
    assert op.format
    if "queue" in op.format.fields and (named := m.field(op, "queue")):
        _use(m, op, named[0])
        return Site(named[0], named[0].device, True)
    homes = [b.storage.site for b in buffers if b.storage.site]
    offers = [t.site for t in tokens if t.site]
    near = [s for s in offers if not homes or any(s.device == home.device for home in homes)]
    is_sure = all(site.is_certain for site in (*homes, *offers))
    for sites in (near, homes):
        queues = list({id(site.queue): site.queue for site in sites if site.queue}.values())
        if len(queues) == 1 and op not in m.mode.unqueued:
            # A token without a queue may have one on another path, which would then come first.
            return Site(queues[0], queues[0].device, is_sure and (sites is near or not tokens))
        if queues:
            break
    has_queues = any(each.name == "gpu.create_queue" for each in m.chunk.operations)
    stands_alone = not (tokens or buffers or op.name == "gpu.alloc")
    return Site(None, m.default_device, stands_alone or not has_queues)


@contextmanager
def work(m: Machine, op: Operation, role: str, buffers: Sequence[Buffer] = ()) -> Iterator[Token]:
    tokens = m.field(op, "dependencies")
    site = _site(m, op, tokens, buffers)
    wrong = []
    for storage in (buffer.storage for buffer in buffers):
        if storage.site and not storage.site.queue and not storage.site.is_certain and site.queue:
            storage.site = Site(site.queue, site.device, False)  # It takes its user's queue.
        if storage.site and op.name != "gpu.memcpy":
            is_sure = site.is_certain and storage.site.is_certain
            wrong.append((is_sure, storage.site.device != site.device, storage))
    if culprit := next(
        (storage for is_sure, differs, storage in wrong if is_sure and differs), None
    ):
        assert culprit.site
        message = f"a buffer of {culprit.site.device} is used on {site.device}"
        m.report(Fault("device-mismatch", message, *history(culprit)))
    if culprit or all(is_sure for is_sure, _, _ in wrong):
        m.record.verdicts[op, "device-mismatch"].add(bool(culprit))
    assert op.format
    with m.memory.work(op, tokens, bool(op.format.values(op, "token")), role, site) as token:
        m.record.work[op].append(token)
        yield token


@runs("gpu", "wait")
def _wait(m: Machine, op: Operation, *operands: Any) -> Token:
    with work(m, op, "copy") as token:
        return token


@runs("gpu", "alloc")
def _allocate(m: Machine, op: Operation, *operands: Any) -> list[Any]:
    of = op.results[0].type
    with work(m, op, "copy") as token:
        storage = Storage([], "device", op, token.site, is_for_host="hostShared" in op.attributes)
        buffer = m.allocate(of, m.shape(of, m.field(op, "sizes")), storage)
        m.memory.write(buffer, buffer.cells(), list(storage.cells))  # It is not there before.
    return [buffer, token][: len(op.results)]


@runs("gpu", "dealloc")
def _free(m: Machine, op: Operation, *operands: Any) -> Token:
    (buffer,) = m.field(op, "memref")
    with work(m, op, "copy", [buffer]) as token:
        m.memory.free(buffer, op, "device")
    return token


@runs("gpu", "memcpy")
def _copy(m: Machine, op: Operation, *operands: Any) -> Token:
    (target,), (source,) = m.field(op, "dst"), m.field(op, "src")
    with work(m, op, "copy", [target, source]) as token:
        copy(m, source, target)
    return token


@runs("gpu", "memset")
def _fill(m: Machine, op: Operation, *operands: Any) -> Token:
    (target,), value = m.field(op, "dst"), m.field(op, "value")
    with work(m, op, "copy", [target]) as token:
        m.memory.write(target, target.cells(), value * prod(target.shape))
    return token


@runs("gpu", "host_register")
def _register(m: Machine, op: Operation, buffer: Buffer) -> None:
    if not buffer.storage.is_for_device:
        buffer.storage.is_for_device = True
        m.context.setdefault("registered", set()).add(buffer.storage)


@runs("gpu", "host_unregister")
def _unregister(m: Machine, op: Operation, buffer: Buffer) -> None:
    if buffer.storage in m.context.get("registered", ()):
        buffer.storage.is_for_device = False


@runs("gpu", "printf")
def _print(m: Machine, op: Operation, *values: Any) -> None:
    template = re.sub(
        r"(%[-+0-9.]*)(?:ll|l|z)", r"\1", unescaped(op.attributes["format"].strings[0])
    )
    m.record.output.append(template % values)


@runs("async", "execute")
def _execute(m: Machine, op: Operation, *operands: Token) -> list[Any]:
    with m.memory.work(op, operands, True, m.memory.agent.role, None) as token:
        results = m.run(op.regions[0], [future.payload for future in m.field(op, "inputs")])
    return [token, *(Token(token.events, payload=result) for result in results)]


@runs("async", "await await_all")
def _await(m: Machine, op: Operation, token: Token) -> Any:
    m.memory.wait_for([token])
    return token.payload


@runs("async", "create_group")
def _group(m: Machine, op: Operation, size: Any) -> Token:
    return Token(0, payload=0)


@runs("async", "add_to_group")
def _join(m: Machine, op: Operation, token: Token, group: Token) -> Any:
    group.events |= token.events
    group.payload += 1
    return group.payload - 1
