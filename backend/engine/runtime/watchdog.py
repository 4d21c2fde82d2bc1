"""Runs work with egglog in a thread of its own, so that Ctrl-C and limits can end the wait.

egglog cannot leave a round half done, and an e-graph must live and die in one thread.
"""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

MOST_BYTES = 4 << 30
_GLANCE_SECONDS, _GRACE_SECONDS = 0.05, 0.5
_Result = TypeVar("_Result")


class _Abandoned(BaseException):
    """Ends a job for which nobody waits any more."""


class OutOfTime(Exception):
    """The time that `until` allowed is up."""


class _Limit(NamedTuple):
    seconds: float
    started: float
    peak_bytes: int
    # Makes the error from the words for the limit that was passed.
    complain: Callable[[str], Exception]


@dataclass
class _Job:
    limit: _Limit | None = None
    is_abandoned: bool = False
    clean_ups: list[Callable[[], None]] = field(default_factory=list)


class _Current(threading.local):
    job: _Job | None = None


_current = _Current()
# Unless it is None, it takes the clean-ups of all jobs, and so keeps their e-graphs alive.
_left_to_exit: list[Callable[[], None]] | None = None
_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)


@contextmanager
def until(deadline: float | None) -> Iterator[None]:
    """Have `supervise` give up at this reading of `time.time`, which all processes share."""
    token = _deadline.set(deadline)
    try:
        yield
    finally:
        _deadline.reset(token)


def _keep_deadline() -> None:
    if (deadline := _deadline.get()) and time.time() > deadline:
        raise OutOfTime


def _peak_bytes() -> int:
    if sys.platform == "win32":
        return 0
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def supervise(work: Callable[[], _Result]) -> _Result:
    """Return what `work` returns. The e-graphs that it makes end with it."""
    results: list[_Result] = []
    errors: list[BaseException] = []
    job, done = _Job(), threading.Event()

    def run() -> None:
        _current.job = job
        try:
            try:
                results.append(work())
            finally:
                _clean_up(job)
        except BaseException as error:
            errors.append(error)
        done.set()

    _keep_deadline()
    try:
        threading.Thread(target=copy_context().run, args=[run], daemon=True).start()
        while not done.wait(_GLANCE_SECONDS):
            stop_if_abandoned()
            _keep_deadline()
            if limit := job.limit:
                _enforce(limit)
        if errors:
            raise errors.pop()
        return results[0]
    except OutOfTime:
        job.is_abandoned = True
        done.wait(_GRACE_SECONDS)  # It would only slow down whatever comes next.
        raise
    finally:
        job.is_abandoned = True


def leave_clean_up_to_exit() -> None:
    """Free no e-graph from now on. The process must soon end, and by `os._exit`."""
    global _left_to_exit
    _left_to_exit = []


def _clean_up(job: _Job) -> None:
    if _left_to_exit is not None:
        _left_to_exit.extend(job.clean_ups)
        return
    for clean_up in job.clean_ups:
        clean_up()


def _enforce(limit: _Limit) -> None:
    if time.monotonic() - limit.started > limit.seconds:
        raise limit.complain(f"{limit.seconds:g} seconds")
    if _peak_bytes() - limit.peak_bytes > MOST_BYTES:
        raise limit.complain(f"{MOST_BYTES / 2**30:g} GiB of memory")


@contextmanager
def limited(seconds: float, complain: Callable[[str], Exception]) -> Iterator[None]:
    """Have `supervise` raise if the block takes too much time or memory."""
    job = _current.job or _Job()
    job.limit = _Limit(seconds, time.monotonic(), _peak_bytes(), complain)
    try:
        yield
    finally:
        job.limit = None


def stop_if_abandoned() -> None:
    if _current.job and _current.job.is_abandoned:
        raise _Abandoned


def at_end(clean_up: Callable[[], None]) -> None:
    if _current.job:
        _current.job.clean_ups.append(clean_up)
