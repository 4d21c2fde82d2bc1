"""Runs the threads of a workgroup as coroutines, which meet at barriers."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

from eggcrate.frontend.ir.core import Operation
from eggcrate.oracle.machine import Machine
from eggcrate.oracle.races import Thread
from eggcrate.oracle.values import Buffer, Fault, Storage

SUBGROUP_SIZE = 32
BARRIERS = {"gpu.barrier", "amdgpu.lds_barrier", "nvvm.barrier0", "rocdl.barrier"}
_IN_SUBGROUPS = {"gpu.shuffle", "gpu.subgroup_reduce"}
_MEETINGS = {*BARRIERS, *_IN_SUBGROUPS, "gpu.all_reduce"}


@dataclass(eq=False)
class _Member:
    thread: Thread
    number: int
    # Where it waits, what it has brought there, and then what all have brought, by their numbers.
    waits_at: Operation | None = None
    offer: Any = None
    offers: dict[int, Any] = field(default_factory=dict)
    # How often it has asked for each shared buffer, and those of them that it has freed.
    asked: Counter[Hashable] = field(default_factory=Counter)
    freed: dict[Storage, Operation | None] = field(default_factory=dict)
    coroutine: Any = None


class Workgroup:
    def __init__(self, m: Machine, threads: Sequence[Thread]) -> None:
        self._m = m
        self._members = [_Member(thread, number) for number, thread in enumerate(threads)]
        # The loops that are mapped to the threads of one kernel share its memory.
        outer = workgroup_of(m) if not threads or not threads[0].block else None
        self._buffers: dict[Hashable, Buffer] = outer._buffers if outer else {}
        self._allocated: dict[Hashable, Buffer] = {}
        self._current: _Member

    @property
    def number(self) -> int:
        """That of the thread which runs."""
        return self._current.number

    def __len__(self) -> int:
        return len(self._members)

    def shared(self, key: Hashable, make: Callable[[], Buffer]) -> Buffer:
        """Return the workgroup's one buffer for a key."""
        if key not in self._buffers:
            self._buffers[key] = make()
        return self._buffers[key]

    def allocated(self, operation: Operation, make: Callable[[], Buffer]) -> Buffer:
        """The nth run of an allocation gives all threads one buffer. Each of them may free it."""
        self._current.asked[operation] += 1
        key = operation, self._current.asked[operation]
        if key not in self._allocated:
            self._allocated[key] = make()
        return self._allocated[key]

    def _mortal(self) -> list[Storage]:
        return [buffer.storage for buffer in self._allocated.values()]

    def meet(self, operation: Operation, offer: Any = None) -> dict[int, Any]:
        """Wait for the other threads. Return what each has brought, by its number."""
        member = self._current
        if member.coroutine is None:
            member.thread.team.interval += operation.name in BARRIERS
            return {member.number: offer}
        member.waits_at, member.offer = operation, offer
        place = self._m.place()
        member.coroutine.parent.switch()
        self._m.go_to(place)
        return member.offers

    def run(self, body: Callable[[Thread], object]) -> None:
        m, start = self._m, self._m.place()
        meets = len(self) > 1 and not _MEETINGS.isdisjoint(m.operation_names)

        def begin(member: _Member) -> None:
            m.go_to(start)
            m.begin_thread(member.thread, has_own_values=meets)
            m.context["workgroup"] = self
            body(member.thread)
            m.memory.finish_copies()

        if meets:
            self._interleave(begin)
        else:
            for member in self._members:
                self._take_turn(member, begin)
        for storage in self._mortal():
            storage.freer = next(filter(None, (t.freed.get(storage) for t in self._members)), None)
        m.go_to(start)

    def _take_turn(self, member: _Member, step: Callable[[_Member], object]) -> None:
        self._current, member.waits_at = member, None
        for storage in self._mortal():
            storage.freer = member.freed.get(storage)
        step(member)
        member.freed = {storage: storage.freer for storage in self._mortal()}

    def _interleave(self, begin: Callable[[_Member], None]) -> None:
        from greenlet import getcurrent, greenlet

        for member in self._members:
            member.coroutine = greenlet(begin)
            member.coroutine.gr_context = getcurrent().gr_context
        ready = self._members
        try:
            while ready:
                for member in ready:
                    self._take_turn(member, lambda each: each.coroutine.switch(each))
                ready = self._released()
        finally:
            for member in self._members:
                member.coroutine.throw()  # The collector does not free one that waits.

    def _released(self) -> list[_Member]:
        """Return the threads that may go on. Subgroups go first, as they wait for no others."""
        waiting = [each for each in self._members if each.waits_at]
        parties = defaultdict(list)
        for member in waiting:
            if member.waits_at and member.waits_at.name in _IN_SUBGROUPS:
                parties[member.waits_at, member.number // SUBGROUP_SIZE].append(member)
        if waiting and not parties:
            self._converge(waiting[0])
        meetings = list(parties.values()) or [waiting]
        for party in meetings:
            offers = {member.number: member.offer for member in party}
            for member in party:
                member.offers = offers
        return [member for party in meetings for member in party]

    def _converge(self, first: _Member) -> None:
        assert first.waits_at
        if other := next((t for t in self._members if t.waits_at is not first.waits_at), None):
            message = f"{first.thread} waits here for {other.thread}, which never comes"
            notes = [(other.waits_at, f"{other.thread} waits here")] if other.waits_at else []
            fault = Fault("undefined-behavior", message, *notes)
            fault.operation = first.waits_at
            raise fault
        first.thread.team.interval += first.waits_at.name in BARRIERS


def workgroup_of(m: Machine) -> Workgroup | None:
    found: Workgroup | None = m.context.get("workgroup")
    return found
