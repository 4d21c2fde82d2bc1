"""`eggcrate check`: gathers the files, has them checked, and sums up."""

import os
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from eggcrate._cli.arguments import jobs_of, options_for
from eggcrate._cli.batch import Task, check_all
from eggcrate._cli.terminal import CLEAN, ERRORS, USAGE, complain, problem_text, show, write
from eggcrate._codes import all_codes
from eggcrate._config.options import InputError
from eggcrate._config.severities import check_switches
from eggcrate._files import files_under, programs_at
from eggcrate._render.diagnostics import render
from eggcrate.frontend.diagnostics import Diagnostic, counted


def check_files(arguments: Namespace) -> int:
    diagnostics: list[Diagnostic] = []
    tasks = []
    files = {each: programs_at(each) for each in arguments.files}
    for file in dict.fromkeys(chain.from_iterable(files.values())):
        try:
            options = options_for(arguments, file)
            check_switches(options.codes, options.rules)
            tasks.append(Task(None if file == "-" else file, options, arguments.verify_diagnostics))
        except InputError as error:
            diagnostics += error.diagnostics
    outcomes = check_all(tasks, jobs_of(arguments))
    diagnostics += (found for outcome in outcomes for found in outcome.diagnostics)
    # A faulty rule file fails on every input, and is reported once.
    diagnostics = list(dict.fromkeys(diagnostics))
    failures = [
        f"{each}: there is no .mlir file in this folder" for each in files if not files[each]
    ]
    failures += dict.fromkeys(problem_text(each.failure) for each in outcomes if each.failure)
    for failure in failures:
        complain(failure)
    counts: Counter[str] = Counter(diagnostic.severity for diagnostic in diagnostics)
    if arguments.format == "sarif":
        write(_sarif(diagnostics, tasks, failures), sys.stdout)
    elif arguments.format == "json":
        write(render(diagnostics, format="json"), sys.stdout)
    else:
        _sum_up(diagnostics, counts, arguments)
    if failures:
        return USAGE
    has_failed = counts["error"] or (arguments.deny_warnings and counts["warning"])
    return ERRORS if has_failed else CLEAN


def _sarif(
    diagnostics: Sequence[Diagnostic], tasks: Sequence[Task], failures: Sequence[str]
) -> str:
    from eggcrate._render.sarif import as_sarif

    named = dict.fromkeys(file for task in tasks for file in task.options.rules)
    readable = [
        each for each in map(str, named) if os.path.isfile(each) or files_under(each, ".egg")
    ]
    return as_sarif(diagnostics, all_codes(readable), failures)


def _sum_up(diagnostics: Sequence[Diagnostic], counts: Counter[str], arguments: Namespace) -> None:
    shown = [d for d in diagnostics if arguments.remarks or d.severity != "remark"]
    show(shown, sys.stdout, arguments)
    totals = [counted(counts[s], s) for s in ("error", "warning", "remark") if counts[s]]
    is_opaque = all(d.code == "opaque-op" for d in diagnostics if d.severity == "remark")
    hint = (
        f" (--remarks shows {'the operations that no format describes' if is_opaque else 'each'})"
    )
    if totals:
        write(f"{', '.join(totals)}{hint * (len(shown) < len(diagnostics))}\n", sys.stdout)
