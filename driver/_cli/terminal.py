"""The command line's input, output, complaints and exit statuses."""

import errno
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO, TextIO

from eggcrate._files import Input, write_atomically
from eggcrate._render.diagnostics import render
from eggcrate._render.text import printable
from eggcrate.frontend.diagnostics import Diagnostic

CLEAN, ERRORS, USAGE = 0, 1, 2


class UsageError(Exception):
    pass


def discard_closed_output() -> None:
    """Whoever closes a stream still wants the exit status, and any files."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115


def standard_input() -> BinaryIO:
    if sys.stdin is None:
        raise OSError(errno.EBADF, "the stream is closed", "<stdin>")
    return sys.stdin.buffer


def input_of(file: str) -> tuple[Input, str]:
    return (standard_input(), "<stdin>") if file == "-" else (Path(file), file)


def deliver(text: str, output: str) -> None:
    if output == "-":
        write(text, sys.stdout)
    else:
        write_atomically(output, text)


def write(text: str, stream: TextIO) -> None:
    """Write UTF-8 whatever the locale, and line breaks as they are."""
    stream.buffer.write(text.encode("utf-8", "surrogateescape"))
    stream.buffer.flush()


def show(diagnostics: Sequence[Diagnostic], stream: TextIO, arguments: Namespace) -> None:
    is_terminal = stream.isatty() and os.environ.get("TERM") != "dumb"
    is_wanted = arguments.color == "auto" and is_terminal and not os.environ.get("NO_COLOR")
    write(render(diagnostics, colour=is_wanted or arguments.color == "always"), stream)


def problem_text(problem: Exception | str) -> str:
    if isinstance(problem, OSError) and problem.strerror:
        return f"{problem.filename}: " * bool(problem.filename) + problem.strerror
    return str(problem)


def complain(problem: Exception | str) -> None:
    write(f"eggcrate: error: {printable(problem_text(problem))}\n", sys.stderr)
