"""The `eggcrate` command."""

import gc
import os
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from eggcrate._api import InputError, Options, check, opt, query
from eggcrate._arguments import parse_arguments
from eggcrate._output import json_list, table, write_atomically
from eggcrate._rendering import as_json, printable, render
from eggcrate.frontend.diagnostics import Diagnostic, counted

_CLEAN, _ERRORS, _USAGE, _INTERRUPTED, _PIPE_CLOSED = 0, 1, 2, 130, 141
# A program is a web of objects that all stay alive, so looking for garbage in it is wasted time.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 5_000_000


def main(words: Sequence[str] | None = None) -> int:
    arguments = parse_arguments(words)
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    try:
        options = _options(arguments)
    except ValueError as error:
        return _complain(str(error))
    try:
        return _COMMANDS[arguments.command](arguments, options)
    except InputError as error:
        _show(error.diagnostics, sys.stderr, arguments)
        return _ERRORS
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit.
        return _PIPE_CLOSED
    except OSError as error:
        return _complain_of_file(error)
    except KeyboardInterrupt:
        return _INTERRUPTED


def _options(arguments: Namespace) -> Options:
    return Options(
        rules=arguments.rules,
        split_input_file=arguments.split_input_file,
        must_infer_memory_space=arguments.must_infer_memory_space,
        default_memory_space=arguments.default_memory_space,
        use_encoding_for_memory_space=arguments.use_encoding_for_memory_space,
    )


def _check(arguments: Namespace, options: Options) -> int:
    diagnostics: list[Diagnostic] = []
    status = _CLEAN
    for file in arguments.files:
        try:
            data, name = _read(file)
        except OSError as error:
            status = _complain_of_file(error)
            continue
        try:
            diagnostics += check(data, options, name=name)
        except InputError as error:  # A faulty rule file would fail on every input.
            diagnostics += error.diagnostics
            break
    counts = Counter(diagnostic.severity for diagnostic in diagnostics)
    if arguments.format == "json":
        _write(json_list(map(as_json, diagnostics)), sys.stdout)
    else:
        shown = [d for d in diagnostics if arguments.remarks or d.severity != "remark"]
        _show(shown, sys.stdout, arguments)
        totals = [counted(counts[s], s) for s in ("error", "warning", "remark") if counts[s]]
        hint = " (--remarks shows the operations that no format describes)"
        if totals:
            _write(f"{', '.join(totals)}{hint * (len(shown) < len(diagnostics))}\n", sys.stdout)
    has_failed = counts["error"] or (arguments.deny_warnings and counts["warning"])
    return status or (_ERRORS if has_failed else _CLEAN)


def _query(arguments: Namespace, options: Options) -> int:
    from eggcrate.backend.queries import UnknownRelation

    data, name = _read(arguments.file)
    try:
        answer = query(data, arguments.relation, options, name=name)
    except UnknownRelation as error:
        return _complain(str(error))
    _write(table(answer, arguments.format), sys.stdout)
    return _CLEAN


def _opt(arguments: Namespace, options: Options) -> int:
    data, name = _read(arguments.file)
    output = opt(data, arguments.passes or (), options, name=name)
    _show(output.diagnostics, sys.stderr, arguments)
    if arguments.output == "-":
        _write(output.text, sys.stdout)
    else:
        write_atomically(arguments.output, output.text.encode("utf-8", "surrogateescape"))
    return _CLEAN


_COMMANDS = {"check": _check, "query": _query, "opt": _opt}


def _read(file: str) -> tuple[bytes, str]:
    return (sys.stdin.buffer.read(), "<stdin>") if file == "-" else (Path(file).read_bytes(), file)


def _write(text: str, stream: TextIO) -> None:
    """Write UTF-8 whatever the locale, and line breaks as they are."""
    stream.buffer.write(text.encode("utf-8", "surrogateescape"))
    stream.buffer.flush()


def _show(diagnostics: Sequence[Diagnostic], stream: TextIO, arguments: Namespace) -> None:
    is_terminal = stream.isatty() and os.environ.get("TERM") != "dumb"
    is_wanted = arguments.color == "auto" and is_terminal and not os.environ.get("NO_COLOR")
    _write(render(diagnostics, colour=is_wanted or arguments.color == "always"), stream)


def _complain(message: str) -> int:
    _write(f"eggcrate: error: {printable(message)}\n", sys.stderr)
    return _USAGE


def _complain_of_file(error: OSError) -> int:
    return _complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
