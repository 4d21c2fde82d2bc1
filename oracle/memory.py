"""Checks each access against the life of its storage, and against work that may still run.

Asynchronous work is run at once. What it touched is remembered under its event, and any later
access that does not know the event to be over is a race.
"""

from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from eggcrate.frontend.ir.core import Operation
from eggcrate.oracle.races import Kind, Thread
from eggcrate.oracle.values import Buffer, Fault, Site, Storage, Tensor, Token, undefined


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


@dataclass(eq=False)
class Copy:
    """An asynchronous copy that its issuer has not waited for."""

    operation: Operation
    # What a wait knows it by.
    tag: Hashable
    token: Token
    accesses: list[tuple[Buffer, Sequence[int], Kind]] = field(default_factory=list)


class Memory:
    def __init__(self, report: Callable[[Fault], None]) -> None:
        self.agent = Agent()
        self.allocations: list[Storage] = []
        # The thread that runs, in each of the kernels and parallel loops that are under way.
        self.threads: tuple[Thread, ...] = ()
        # Those of the host, or of the thread of a kernel that runs.
        self.copies: list[Copy] = []
        self._copy: Copy | None = None
        self._is_atomic = False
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

    @contextmanager
    def copying(self, operation: Operation, tag: Hashable) -> Iterator[None]:
        """The accesses in the block go on until `finish_copies`."""
        with self.work(operation, (), True, self.agent.role, self.agent.site) as token:
            self._copy = Copy(operation, tag, token)
            self.copies.append(self._copy)
            yield
            self._copy = None

    def finish_copies(self, is_awaited: Callable[[Copy], bool] = lambda copy: True) -> None:
        """Other threads learn of it only at the next barrier."""
        for copy in filter(is_awaited, self.copies):
            self.wait_for([copy.token])
            for access in copy.accesses:
                self.share(*access, copy.operation)
        self.copies[:] = [copy for copy in self.copies if not is_awaited(copy)]

    @contextmanager
    def atomically(self) -> Iterator[None]:
        outer, self._is_atomic = self._is_atomic, True
        yield
        self._is_atomic = outer

    def share(
        self,
        whole: Buffer | Tensor,
        cells: Sequence[int],
        kind: Kind,
        operation: Operation | None = None,
        unchanged: Container[int] = (),
    ) -> None:
        """Check an access against those of other threads. A tensor is the innermost loop's."""
        cells = whole.footprint(cells) if isinstance(whole, Buffer) else cells
        for thread in self.threads[-1 if isinstance(whole, Tensor) else 0 :]:
            for fault in thread.team.touch(thread, whole, cells, kind, operation, unchanged):
                self._report(fault)

    def _share_buffer(
        self, buffer: Buffer, cells: Sequence[int], new: Sequence[Any] | None
    ) -> None:
        kind: Kind = "reads" if new is None else "writes"
        if self._copy:
            self._copy.accesses.append((buffer, cells, kind))
        if self._is_atomic:
            kind, new = "atomically updates", None
        changes = zip(cells, buffer.peek(cells), new, strict=False) if new else ()
        unchanged = [cell for cell, old, each in changes if old == each]
        self.share(buffer, cells, kind, None, set(buffer.footprint(unchanged)))

    def read(self, buffer: Buffer, cells: Sequence[int]) -> list[Any]:
        if self.threads:
            self._share_buffer(buffer, cells, None)
        self._touch(buffer.storage, buffer.footprint(cells), is_write=False)
        return buffer.window.read(cells) if buffer.window else buffer.peek(cells)

    def write(self, buffer: Buffer, cells: Sequence[int], elements: Sequence[Any]) -> None:
        if buffer.storage.is_constant:
            raise undefined("a constant is written to")
        if self.threads:
            self._share_buffer(buffer, cells, elements)
        self._touch(buffer.storage, buffer.footprint(cells), is_write=True)
        buffer.poke(cells, elements)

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
                work = self._events[pending.bit_length() - 1]
                means = "token" if work.name.startswith(("gpu.", "async.")) else "wait"
                message = f"no {means} orders this access after another"
                self._report(Fault("async-race", message, (work, "this may still be running")))
                return


def history(storage: Storage) -> Iterator[tuple[Operation, str]]:
    if storage.creator:
        yield storage.creator, "allocated here"
    if storage.freer:
        yield storage.freer, "its life ends with this" if storage.kind == "stack" else "freed here"
