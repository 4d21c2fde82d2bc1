"""The `eggcrate` command."""

import atexit
import os
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress

from eggcrate._cli.arguments import parse_arguments
from eggcrate._cli.terminal import (
    ERRORS,
    USAGE,
    UsageError,
    complain,
    discard_closed_output,
    show,
    write,
)
from eggcrate._config.options import InputError, PatternError
from eggcrate._workers import collect_rarely, describe_crash
from eggcrate.backend.engine.runtime.startup import defer_dsl
from eggcrate.backend.engine.runtime.watchdog import leave_clean_up_to_exit
from eggcrate.frontend.diagnostics import UnknownName

_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(words: Sequence[str] | None = None) -> int:
    """The entry point. It tunes the whole process, which a library must not do."""
    defer_dsl()
    discard_closed_output()
    collect_rarely()
    if words is None and sys.argv[1:2] == ["opt"]:
        return _execute_last(sys.argv[1:])
    return execute(sys.argv[1:] if words is None else words)


def _execute_last(words: Sequence[str]) -> int:
    """Run a command that does one job, and free nothing: the system takes back memory faster."""
    status: int | None = None

    @atexit.register  # It runs after all that the command registers.
    def leave() -> None:
        if status is not None:
            for stream in filter(None, (sys.stdout, sys.stderr)):
                with suppress(OSError, ValueError):
                    stream.flush()
            os._exit(status)

    leave_clean_up_to_exit()
    status = execute(words)
    return status


def execute(words: Sequence[str]) -> int:
    """Run a command on the standard streams, and return its exit status."""
    arguments = parse_arguments(words)
    try:
        is_json = arguments.command == "opt" and arguments.format == "json"
        with _timed("json" if is_json else "text") if arguments.timing else nullcontext():
            return _dispatch(arguments)
    except InputError as error:
        show(error.diagnostics, sys.stderr, arguments)
        return USAGE if isinstance(error, PatternError) else ERRORS
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit.
        return _PIPE_CLOSED
    except (OSError, UsageError, UnknownName) as error:
        complain(error)
        return USAGE
    except KeyboardInterrupt:
        return _INTERRUPTED
    except Exception as error:
        complain(describe_crash(error))
        return USAGE


def _dispatch(arguments: Namespace) -> int:
    """The two commands that builds run for each file import nothing of the others."""
    if arguments.command == "check":
        from eggcrate._cli.check import check_files

        return check_files(arguments)
    if arguments.command == "opt":
        from eggcrate._cli.opt import opt_file

        return opt_file(arguments)
    from eggcrate._cli.commands import COMMANDS

    return COMMANDS[arguments.command](arguments)


@contextmanager
def _timed(format: str) -> Iterator[None]:
    """A command that fails or is interrupted shows its times too, as a slow rule may be why."""
    from eggcrate._render.tables import show_timing
    from eggcrate.backend.engine.runtime.timing import measuring

    try:
        with measuring() as timing:
            yield
    finally:
        write(show_timing(timing, format), sys.stderr)
