"""Checks many files, or the parts of a large split file, on several cores if that pays."""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from eggcrate._api import check
from eggcrate._files import source_of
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
    # If given, some of the file's parts, on the lines that they have there.
    piece: str | None = None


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
        return Outcome(
            check(task.piece or source, task.options, name=name, verify_diagnostics=task.verifies)
        )
    except InputError as error:
        return Outcome(error.diagnostics)
    except OSError as error:
        return Outcome(failure=error)
    except Exception as error:  # One file must not hide the others.
        return Outcome(failure=f"{task.path or '<stdin>'}: {describe_crash(error)}")


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker at once, and silently.
    collect_rarely()


def _paths(tasks: Iterable[Task]) -> list[str]:
    return [task.path for task in tasks if task.path and os.path.isfile(task.path)]


def _usual_jobs(paths: Sequence[str]) -> int:
    if len(paths) <= _FEW_FILES and sum(map(os.path.getsize, paths)) <= _FEW_BYTES:
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _pieces(task: Task, count: int) -> list[Task]:
    """Cut a split file, unless a user's rule, a comment or a log may tie its parts together."""
    options = task.options
    if not (task.path and _paths([task]) and options.split_input_file):
        return [task]
    count = min(count, os.path.getsize(task.path) // _FEW_BYTES + 1)
    if count < 2 or options.rules or task.verifies:
        return [task]
    from eggcrate.frontend.chunks import chunk_spans

    try:
        source = source_of(Path(task.path), task.path)
    except OSError:
        return [task]
    text, spans = source.text, chunk_spans(source, split_input_file=True)
    if len(spans) < 2 or spans[0].moment or "disable-file" in text:
        return [task]
    starts = [span.start for span in spans[1:]]
    wanted = (len(text) * number // count for number in range(1, count))
    cuts = sorted({0, *(min(starts, key=lambda start: abs(start - at)) for at in wanted)})
    return [
        task._replace(piece="\n" * (source.place(start)[0] - 1) + text[start:end])
        for start, end in pairwise([*cuts, len(text)])
        if start < end
    ]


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
    """Return outcomes in the order of the tasks, and show progress on a terminal.

    A file that was cut has an outcome for each piece.
    """
    jobs = jobs or _usual_jobs(_paths(tasks))
    if len(tasks) < jobs:
        tasks = [piece for task in tasks for piece in _pieces(task, jobs)]
    workers = min(jobs, len(_paths(tasks)))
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
