"""Checks many files, on several cores if that pays."""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from eggcrate._api import check
from eggcrate._options import InputError, Options
from eggcrate.frontend.diagnostics import Diagnostic

# A program is a web of objects that all stay alive, so looking for garbage in it is wasted time.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 5_000_000
# Starting a worker costs about as much as checking this many files, or bytes.
_FEW_FILES, _FEW_BYTES = 8, 300_000


class Task(NamedTuple):
    # None for standard input.
    path: str | None
    options: Options
    verifies: bool = False


class Outcome(NamedTuple):
    diagnostics: Sequence[Diagnostic] = ()
    # Why the file could not be checked at all.
    failure: OSError | str | None = None


def collect_rarely() -> None:
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # Or Python would take the program apart, just before it exits.


def describe_crash(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "out of memory"
    return f"internal error, please report it: {type(error).__name__}: {error}"


def _run(task: Task) -> Outcome:
    try:
        source = sys.stdin.buffer if task.path is None else Path(task.path)
        name = task.path or "<stdin>"
        return Outcome(check(source, task.options, name=name, verify_diagnostics=task.verifies))
    except InputError as error:
        return Outcome(error.diagnostics)
    except OSError as error:
        return Outcome(failure=error)
    except Exception as error:  # One file must not hide the others.
        return Outcome(failure=f"{task.path or '<stdin>'}: {describe_crash(error)}")


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker at once, and silently.
    collect_rarely()


def _workers(tasks: Sequence[Task], jobs: int | None) -> int:
    paths = [task.path for task in tasks if task.path and os.path.isfile(task.path)]
    if jobs is None:
        if len(paths) <= _FEW_FILES and sum(map(os.path.getsize, paths)) <= _FEW_BYTES:
            return 1
        has_affinity = hasattr(os, "sched_getaffinity")
        jobs = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
    return min(jobs, len(paths))


def _in_parallel(tasks: Sequence[Task], workers: int, stack: ExitStack) -> Iterator[Outcome]:
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    # A forked worker would inherit the engine's locks.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
    stack.callback(pool.shutdown, cancel_futures=True)
    # Only this process can read its standard input, or a pipe that the shell gave it.
    futures = [
        pool.submit(_run, task) if task.path and os.path.isfile(task.path) else None
        for task in tasks
    ]
    for task, future in zip(tasks, futures, strict=True):
        try:
            yield future.result() if future else _run(task)
        except BrokenExecutor:
            yield Outcome(failure=f"{task.path}: not checked, as a worker was killed; try --jobs 1")


def check_all(tasks: Sequence[Task], jobs: int | None) -> list[Outcome]:
    """Return the outcomes in the order of the tasks, and show progress on a terminal."""
    workers = _workers(tasks, jobs)
    with ExitStack() as stack:
        outcomes: Iterable[Outcome] = map(_run, tasks)
        if workers > 1:
            outcomes = _in_parallel(tasks, workers, stack)
        if len(tasks) > 1 and sys.stderr.isatty():
            from tqdm import tqdm

            outcomes = stack.enter_context(
                tqdm(outcomes, total=len(tasks), unit="file", leave=False)
            )
        return list(outcomes)
