"""Checks each access against the life of its storage, and against work that may still run.

Asynchronous work is run at once. What it touched is remembered under its event, and any later
access that does not know the event to be over is a race.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from eggcrate.frontend.ir.core import Operation
from eggcrate.oracle.values import Buffer, Fault, Site, Storage, Token, undefined


@dataclass
class Agent:
    """The host, or one piece of work."""

    # A bit for each event that is over, as far as it knows.
    known: int = 0
    # The bit under which its accesses are remembered. The host's are over at once.
    event: int = 0
    site: Site | None = None
    # A kernel needs memory that a device can reach. A copy can reach all.
    role: str = "host"


class Memory:
    def __init__(self, report: Callable[[Fault], None]) -> None:
        self.agent = Agent()
        self.allocations: list[Storage] = []
        self._report = report
        self._events: list[Operation] = []

    def _new_event(self, operation: Operation) -> int:
        self._events.append(operation)
        return 1 << len(self._events) - 1

    @contextmanager
    def work(
        self,
        operation: Operation,
        after: Sequence[Token],
        is_async: bool,
        role: str,
        site: Site | None,
    ) -> Iterator[Token]:
        """Run a piece of work. The token is good once the block has ended."""
        issuer, event = self.agent, self._new_event(operation)
        self.agent = worker = Agent(issuer.known | event, event, site, role)
        self.wait_for(after)
        token = Token(0, site)
        yield token
        token.events, self.agent = worker.known, issuer
        if not is_async:
            issuer.known |= token.events
        elif issuer.event:  # What the issuer does from here on is news to this work.
            issuer.event = self._new_event(self._events[issuer.event.bit_length() - 1])
            issuer.known |= issuer.event

    def wait_for(self, tokens: Sequence[Token]) -> None:
        for token in tokens:
            self.agent.known |= token.events

    def read(self, buffer: Buffer, cells: Sequence[int]) -> list[Any]:
        self._touch(buffer.storage, cells, is_write=False)
        if isinstance(cells, range):
            return buffer.storage.cells[cells.start : cells.stop : cells.step]
        return [buffer.storage.cells[cell] for cell in cells]

    def write(self, buffer: Buffer, cells: Sequence[int], elements: Sequence[Any]) -> None:
        if buffer.storage.is_constant:
            raise undefined("a constant is written to")
        self._touch(buffer.storage, cells, is_write=True)
        if isinstance(cells, range) and len(cells) == len(elements):
            buffer.storage.cells[cells.start : cells.stop : cells.step] = elements
            return
        for cell, element in zip(cells, elements, strict=True):
            buffer.storage.cells[cell] = element

    def load(self, buffer: Buffer, index: Sequence[Any]) -> Any:
        return self.read(buffer, [buffer.cell(index)])[0]

    def store(self, buffer: Buffer, index: Sequence[Any], element: Any) -> None:
        self.write(buffer, [buffer.cell(index)], [element])

    def is_faultless(self, storage: Storage, is_write: bool) -> bool:
        """Tell whether the host may touch any cell, so that the order of its accesses is free."""
        events = [*storage.writers.values(), *(storage.readers.values() if is_write else ())]
        is_barred = storage.freer or not storage.is_for_host or (is_write and storage.is_constant)
        return not (is_barred or self.agent.event or any(e & ~self.agent.known for e in events))

    def free(self, buffer: Buffer, operation: Operation, kind: str) -> None:
        storage = buffer.storage
        if storage.freer:
            self._report(Fault("double-free", "this buffer is freed twice", *history(storage)))
            return
        if storage.kind not in (kind, "given"):
            message = f"{operation.name} cannot free {storage.kind} memory"
            self._report(Fault("invalid-free", message, *history(storage)))
        self._check_order(storage, [*storage.readers, *storage.writers], is_write=True)
        storage.freer = operation

    def _touch(self, storage: Storage, cells: Sequence[int], is_write: bool) -> None:
        agent = self.agent
        if storage.freer:
            message = "this buffer is used after the end of its life"
            self._report(Fault("use-after-free", message, *history(storage)))
        if agent.role == "host" and not storage.is_for_host:
            self._report(Fault("host-access", "the host touches device memory", *history(storage)))
        if agent.role == "kernel" and not storage.is_for_device:
            self._report(Fault("device-access", "a kernel touches host memory", *history(storage)))
        if storage.readers or storage.writers:
            self._check_order(storage, cells, is_write)
        events = storage.writers if is_write else storage.readers
        for cell in cells if agent.event else ():
            events[cell] = events.get(cell, 0) | agent.event

    def _check_order(self, storage: Storage, cells: Sequence[int], is_write: bool) -> None:
        for cell in cells:
            events = storage.writers.get(cell, 0) | (
                storage.readers.get(cell, 0) if is_write else 0
            )
            if pending := events & ~self.agent.known:
                note = self._events[pending.bit_length() - 1], "this may still be running"
                self._report(Fault("async-race", "no token orders this access after another", note))
                return


def history(storage: Storage) -> Iterator[tuple[Operation, str]]:
    if storage.creator:
        yield storage.creator, "allocated here"
    if storage.freer:
        yield storage.freer, "its life ends with this" if storage.kind == "stack" else "freed here"
