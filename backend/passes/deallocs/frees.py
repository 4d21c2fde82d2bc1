"""Writes frees, and the waits that they need."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from eggcrate.backend.passes.memrefs import on_unranked, reshaped, type_text
from eggcrate.frontend.ir.core import Value
from eggcrate.frontend.rewriter import REGION, Builder, Name, type_of

_GPU_TOKEN, _QUEUE, _FUTURE = "!gpu.async.token", "!gpu.queue", "!async.value<"
_DEVICE_FREE, _HOST_FREE = "gpu.dealloc", "memref.dealloc"


def _listed(code: Builder, tokens: Sequence[Value]) -> str:
    return ", ".join(str(code.rewriter.name(token)) for token in tokens)


def _create(code: Builder, name: str, operand: Name) -> None:
    """Write a user's operation by its format, unless that needs more than the operand."""
    try:
        code.create(name, [operand], [], {})
    except ValueError:
        code.create(name, [operand], [], {}, prefers_generic=True)


def wait(code: Builder, tokens: Sequence[Value], waiters: Mapping[str, str]) -> None:
    if of_gpu := [token for token in tokens if type_text(token) == _GPU_TOKEN]:
        code.emit(f"gpu.wait [{_listed(code, of_gpu)}]")
    for token in (token for token in tokens if token not in of_gpu):
        name, of = code.rewriter.name(token), type_text(token)
        if waiters[of] == "async.await":
            code.emit(f"async.await {name} : {of}")
        else:
            _create(code, waiters[of], name)


class Release(NamedTuple):
    """The free of one owner at one place."""

    owner: Value
    deallocator: str
    tokens: Sequence[Value]
    queues: Sequence[Value]
    # The views under which the buffer was registered with a device.
    registered: Sequence[Value]
    is_task: bool


def free(
    code: Builder, release: Release, flag: Name | Literal[True], waiters: Mapping[str, str]
) -> None:
    """A device's free takes its tokens as dependencies, so that the host need not wait."""
    if flag is not True:
        with code.holding(f"scf.if {flag} {REGION}") as inner:
            free(inner, release, True, waiters)
        return
    owner, deallocator, tokens, queues, registered, is_task = release
    if is_task:
        with code.holding(f"async.execute {REGION}") as inner:
            free(inner, release._replace(is_task=False), True, waiters)
            inner.emit("async.yield")
        code.nodes[-1].results.append(code.fresh("%freed", "!async.token"))
        return
    buffer, of = code.rewriter.name(owner), type_text(owner)
    if of.startswith(_FUTURE):
        payload = of[len(_FUTURE) : -1]
        buffer, of = code.value("%payload", payload, f"async.await {buffer} : {of}"), payload
    after = [t for t in tokens if deallocator == _DEVICE_FREE and type_text(t) == _GPU_TOKEN]
    wait(code, [token for token in tokens if token not in after], waiters)
    if deallocator == _HOST_FREE:
        for view in registered[:1]:
            on_unranked(code, "gpu.host_unregister", view)
        code.emit(f"{deallocator} {buffer} : {of}")
    elif deallocator == _DEVICE_FREE:
        named = [queue for queue in queues if queue.name and type_text(queue) == _QUEUE]
        _free_on_device(code, buffer, after, f"queue {_listed(code, named[:1])} " * bool(named))
    else:
        _create(code, deallocator, buffer)


def _free_on_device(code: Builder, buffer: Name, tokens: Sequence[Value], queue: str) -> None:
    if "*" in type_of(buffer).shape:  # gpu.dealloc takes only ranked memrefs.
        cell, empty = reshaped(buffer), "offset: [0], sizes: [], strides: []"
        text = f"memref.reinterpret_cast {buffer} to {empty} : {type_text(buffer)} to {cell.text}"
        buffer = code.value("%ranked", cell, text)
    rest, after = f"{buffer} {queue}: {type_text(buffer)}", _listed(code, tokens)
    if len(tokens) > 1:  # Upstream lowers a free with one dependency only.
        after = str(code.value("%done", _GPU_TOKEN, f"gpu.wait async [{after}] {queue}".rstrip()))
    if tokens:
        code.value("%freed", _GPU_TOKEN, f"gpu.dealloc async [{after}] {rest}")
    else:
        code.emit(f"gpu.dealloc {rest}")
