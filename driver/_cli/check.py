"""`eggcrate check`: gathers the files, has them checked, and sums up."""

import os
import sys
from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from eggcrate._cli.arguments import jobs_of, options_for
from eggcrate._cli.batch import Task, check_all
from eggcrate._cli.terminal import CLEAN, ERRORS, USAGE, complain, problem_text, show, write
from eggcrate._codes import all_codes
from eggcrate._config.options import InputError
from eggcrate._config.severities import check_switches
from eggcrate._files import dumps_under, files_under, programs_at
from eggcrate._render.diagnostics import render
from eggcrate._render.text import printable
from eggcrate.frontend.diagnostics import Diagnostic, counted

_Path = str | os.PathLike[str]


def check_files(arguments: Namespace) -> int:
    diagnostics: list[Diagnostic] = []
    tasks, baselines = [], []
    files = {each: programs_at(each) for each in arguments.files}
    for file in dict.fromkeys(chain.from_iterable(files.values())):
        try:
            options = options_for(arguments, file)
            if file in options.exclude and (arguments.force_exclude or file not in files):
                continue
            check_switches(options.codes, options.rules)
            # A large file is checked in pieces, which must not each use the whole baseline.
            baselines.append(options.baseline)
            options = replace(options, baseline=None)
            tasks.append(Task(None if file == "-" else file, options, arguments.verify_diagnostics))
        except InputError as error:
            diagnostics += error.diagnostics
    outcomes = check_all(tasks, jobs_of(arguments))
    # A faulty rule file fails on every input, and is reported once.
    groups = defaultdict[_Path | None, dict[Diagnostic, None]](dict)
    skips = arguments.no_baseline or arguments.write_baseline or arguments.verify_diagnostics
    for baseline, outcome in zip(baselines, outcomes, strict=True):
        groups[None if skips else baseline] |= dict.fromkeys(outcome.diagnostics)
    checked = [name for task in tasks for name in _names(task)]
    found, remarks = _not_accepted(groups, checked)
    diagnostics = list(dict.fromkeys(diagnostics + found))
    failures = [
        f"{each}: there is no .mlir file in this folder" for each in files if not files[each]
    ]
    failures += dict.fromkeys(problem_text(each.failure) for each in outcomes if each.failure)
    for failure in failures:
        complain(failure)
    if arguments.write_baseline and not failures:
        diagnostics, remarks = _accept(diagnostics, checked, arguments.write_baseline)
    counts: Counter[str] = Counter(diagnostic.severity for diagnostic in diagnostics)
    if arguments.format == "sarif":
        write(_sarif(diagnostics, tasks, failures), sys.stdout)
    elif arguments.format == "json":
        write(render(diagnostics, format="json"), sys.stdout)
    else:
        _sum_up(diagnostics, counts, arguments)
        write("".join(f"{each}\n" for each in remarks), sys.stdout)
    if failures:
        return USAGE
    has_failed = counts["error"] or (arguments.deny_warnings and counts["warning"])
    return ERRORS if has_failed else CLEAN


def _names(task: Task) -> list[str]:
    return (dumps_under(task.path) or [task.path]) if task.path else ["<stdin>"]


def _not_accepted(
    groups: Mapping[_Path | None, Collection[Diagnostic]], checked: Sequence[str]
) -> tuple[list[Diagnostic], list[str]]:
    """Return what each group's baseline does not list, and lines that tell of the rest."""
    kept, remarks = list[Diagnostic](), []
    for path, diagnostics in groups.items():
        if path is None:
            kept += diagnostics
            continue
        from eggcrate._config.baseline import Baseline

        baseline = Baseline(path)
        kept += (new := baseline.new(diagnostics))
        accepted = f"{printable(os.path.relpath(path))} accepts "
        accepted += counted(len(diagnostics) - len(new), "finding")
        if unused := baseline.unused(checked):
            accepted += f"; --write-baseline would drop {unused} more, now gone"
        remarks += [accepted] * bool(unused or len(new) < len(diagnostics))
    return kept, remarks


def _accept(
    diagnostics: Sequence[Diagnostic], checked: Sequence[str], path: str
) -> tuple[list[Diagnostic], list[str]]:
    from eggcrate._config.baseline import Baseline, is_setup_fault

    if faults := [*filter(is_setup_fault, diagnostics)]:
        return faults, [f"{printable(path)} is not written"]
    count = Baseline(path, may_be_new=True).write(diagnostics, checked)
    return [], [f"{printable(path)} now accepts {counted(count, 'finding')} in these files"]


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
