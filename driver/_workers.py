"""Processes among which a command shares work that is independent."""

import atexit
import gc
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

# A program is a web of objects that all stay alive, so looking for garbage in it is wasted time.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 5_000_000
KILLED = "a worker was killed; try --jobs 1"
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def describe_crash(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "out of memory"
    return f"internal error, please report it: {type(error).__name__}: {error}"


def collect_rarely() -> None:
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # Or Python would take the program apart, just before it exits.


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker at once, and silently.
    collect_rarely()
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A parent that is killed cannot end its workers."""
    from multiprocessing import parent_process

    parent = parent_process()
    assert parent
    parent.join()
    os._exit(1)


@contextmanager
def worker_pool(count: int) -> "Iterator[Executor]":
    """An exception does not wait for the work that is still running."""
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    others = set(multiprocessing.active_children())
    # A forked worker would inherit the engine's locks.
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield pool
    except BaseException:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def in_order(
    work: Callable[[_Item], _Result], items: Iterable[_Item], jobs: int
) -> Generator[_Result, None, None]:
    """Like `map`. An item is only taken when a worker is free, so there may be no last one."""
    if jobs == 1:
        yield from map(work, items)
        return
    from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, wait

    pending: deque[Future[_Result]] = deque()
    try:
        with worker_pool(jobs) as pool:
            for item in items:
                pending.append(pool.submit(work, item))
                if len(running := [each for each in pending if not each.done()]) >= jobs:
                    wait(running, return_when=FIRST_COMPLETED)
                while pending and pending[0].done():
                    yield pending.popleft().result()
            yield from (each.result() for each in pending)
    except BrokenExecutor:
        raise ChildProcessError(KILLED) from None
