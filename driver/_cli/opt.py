"""`eggcrate opt`: runs passes on one file."""

import sys
from argparse import Namespace

from eggcrate._api.opt import opt
from eggcrate._cli.arguments import options_for
from eggcrate._cli.terminal import (
    CLEAN,
    ERRORS,
    UsageError,
    deliver,
    input_of,
    show,
    standard_input,
    write,
)
from eggcrate._config.options import InputError
from eggcrate._render.diagnostics import render
from eggcrate.frontend.diagnostics import Diagnostic, counted, has_errors


def _is_summed_up(diagnostic: Diagnostic) -> bool:
    """A copy between spaces costs time at every run, so whoever asks for a repair sees each."""
    return diagnostic.severity == "remark" and diagnostic.code != "space-copy"


def opt_file(arguments: Namespace) -> int:
    if arguments.file is None and (not arguments.passes or standard_input().isatty()):
        raise UsageError("name the file to read, or - for standard input")
    file = arguments.file or "-"
    source, name = input_of(file)
    passes, options = arguments.passes or (), options_for(arguments, file)
    try:
        output = opt(
            source, passes, options, name=name, verify_diagnostics=arguments.verify_diagnostics
        )
    except InputError as error:
        if arguments.format == "json":
            write(render(error.diagnostics, format="json"), sys.stderr)
            return ERRORS
        show(error.diagnostics, sys.stderr, arguments)
        has_conflict = any(each.code == "space-conflict" for each in error.diagnostics)
        if has_conflict and "repair-memory-spaces" not in passes:
            write("eggcrate: put --repair-memory-spaces first to insert copies\n", sys.stderr)
        return ERRORS
    shown = [d for d in output.diagnostics if arguments.remarks or not _is_summed_up(d)]
    if arguments.format == "json":
        write(render(output.diagnostics, format="json"), sys.stderr)
    else:
        show(shown, sys.stderr, arguments)
        if left_out := len(output.diagnostics) - len(shown):
            write(f"{counted(left_out, 'remark')} (--remarks shows each)\n", sys.stderr)
    if arguments.verify_diagnostics and (output.diagnostics or not output.text):
        return ERRORS if output.diagnostics else CLEAN
    deliver(output.text, arguments.output)
    return ERRORS if has_errors(output.diagnostics) else CLEAN
