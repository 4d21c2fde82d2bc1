"""Checks many files, or the unrelated parts of a large one, on several cores if that pays."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from eggcrate._api.check import check
from eggcrate._cli.terminal import standard_input
from eggcrate._config.options import InputError, Options, Verification
from eggcrate._files import source_of
from eggcrate._workers import KILLED, cores, describe_crash, worker_pool
from eggcrate.frontend.diagnostics import Diagnostic, in_source_order, read_errors_in

# Starting a worker costs about as much as checking this many files, or bytes.
_FEW_FILES, _FEW_BYTES = 8, 300_000


class Task(NamedTuple):
    # None for standard input.
    path: str | None
    options: Options
    verifies: Verification = False
    # If given, some of the file's parts, on the lines that they have there.
    piece: str | None = None


class Outcome(NamedTuple):
    diagnostics: Sequence[Diagnostic] = ()
    # Why the file could not be checked at all.
    failure: OSError | str | None = None


def _run(task: Task) -> Outcome:
    try:
        source = standard_input() if task.path is None else Path(task.path)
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


def _paths(tasks: Iterable[Task]) -> list[str]:
    return [task.path for task in tasks if task.path and os.path.isfile(task.path)]


def _usual_jobs(paths: Sequence[str]) -> int:
    if len(paths) <= _FEW_FILES and sum(map(os.path.getsize, paths)) <= _FEW_BYTES:
        return 1
    return cores()


def _pieces(task: Task, count: int) -> list[Task]:
    """Cut a large file, unless a user's rule or a comment may tie its parts together."""
    if not (task.path and _paths([task])) or task.options.rules or task.verifies:
        return [task]
    count = min(count, os.path.getsize(task.path) // _FEW_BYTES + 1)
    if count < 2:
        return [task]
    from eggcrate.frontend.parser.partition import partition

    try:
        source = source_of(Path(task.path), task.path)
    except OSError:
        return [task]
    if "disable-file" in source.text:
        return [task]
    texts = partition(source, task.options.split_input_file, count)
    return [task._replace(piece=text) for text in texts] if texts[1:] else [task]


def _joined(task: Task, outcomes: Sequence[Outcome]) -> Outcome:
    """A fault in reading hides more than its own piece, so then the whole file is checked."""
    if not outcomes[1:]:
        return outcomes[0]
    found = in_source_order(dict.fromkeys(d for outcome in outcomes for d in outcome.diagnostics))
    failure = next((outcome.failure for outcome in outcomes if outcome.failure), None)
    return _run(task) if read_errors_in(found) and not failure else Outcome(found, failure)


def _in_parallel(tasks: Sequence[Task], workers: int, stack: ExitStack) -> Iterator[Outcome]:
    from concurrent.futures import BrokenExecutor

    pool = stack.enter_context(worker_pool(workers))
    # Only this process can read its standard input, or a pipe that the shell gave it.
    futures = [
        pool.submit(_run, task) if task.path and os.path.isfile(task.path) else None
        for task in tasks
    ]
    for task, future in zip(tasks, futures, strict=True):
        try:
            yield future.result() if future else _run(task)
        except BrokenExecutor:
            yield Outcome(failure=f"{task.path}: not checked, as {KILLED}")


def check_all(tasks: Sequence[Task], jobs: int | None) -> list[Outcome]:
    """Return outcomes in the order of the tasks, and show progress on a terminal."""
    jobs = jobs or _usual_jobs(_paths(tasks))
    cut = [_pieces(task, jobs) if len(tasks) < jobs else [task] for task in tasks]
    pieces = [piece for each in cut for piece in each]
    workers = min(jobs, len(_paths(pieces)))
    with ExitStack() as stack:
        outcomes: Iterable[Outcome] = map(_run, pieces)
        if workers > 1:
            outcomes = _in_parallel(pieces, workers, stack)
        if len(tasks) > 1 and sys.stderr.isatty():
            from tqdm import tqdm

            outcomes = stack.enter_context(
                tqdm(outcomes, total=len(pieces), unit="file", leave=False)
            )
        done = iter(list(outcomes))
    return [_joined(t, [*islice(done, len(each))]) for t, each in zip(tasks, cut, strict=True)]
