"""The `eggcrate` command."""

import os
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

from eggcrate._api import codes, explain, import_dialect, opt, query, relations, test, why
from eggcrate._arguments import parse_arguments, stated_options
from eggcrate._batch import Task, check_all, collect_rarely, describe_crash
from eggcrate._files import files_under
from eggcrate._options import InputError, Options, PatternError
from eggcrate._output import write_atomically
from eggcrate._pictures import graph, report
from eggcrate._rendering import printable, render
from eggcrate._reports import show_execution
from eggcrate._semantics import USUAL_PROGRAMS, run, soundness
from eggcrate._switches import check_switches
from eggcrate._tables import (
    show_answer,
    show_codes,
    show_derivations,
    show_relations,
    show_soundness,
    show_timing,
    show_verdict,
)
from eggcrate._terminal import complain, deliver, input_of, problem_text, show, write
from eggcrate.frontend.diagnostics import Diagnostic, UnknownName, counted, has_errors

_CLEAN, _ERRORS, _USAGE, _INTERRUPTED, _PIPE_CLOSED = 0, 1, 2, 130, 141


class _UsageError(Exception):
    pass


def main(words: Sequence[str] | None = None) -> int:
    arguments = parse_arguments(words)
    collect_rarely()
    try:
        with _timed() if arguments.timing else nullcontext():
            return _COMMANDS[arguments.command](arguments)
    except InputError as error:
        show(error.diagnostics, sys.stderr, arguments)
        return _USAGE if isinstance(error, PatternError) else _ERRORS
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit.
        return _PIPE_CLOSED
    except (OSError, _UsageError, UnknownName) as error:
        complain(error)
        return _USAGE
    except KeyboardInterrupt:
        return _INTERRUPTED
    except Exception as error:
        complain(describe_crash(error))
        return _USAGE


@contextmanager
def _timed() -> Iterator[None]:
    """A command that fails or is interrupted shows its times too, as a slow rule may be why."""
    from eggcrate.backend.engine.timing import measuring

    try:
        with measuring() as timing:
            yield
    finally:
        write(show_timing(timing), sys.stderr)


def _options(arguments: Namespace, file: str | None) -> Options:
    """Return the options for one input. Its own project comes before that of the current folder."""
    from eggcrate._project import find_configuration

    try:
        options = Options(
            rules=arguments.rules,
            dialects=arguments.dialect,
            semantics=getattr(arguments, "semantics", ()),
            **stated_options(arguments),
        )
    except ValueError as error:
        raise _UsageError(error) from None
    if arguments.no_config or file is None:
        return options.with_project(arguments.config) if arguments.config else options
    return options.with_project(arguments.config or find_configuration(Path(file).parent) or ".")


def _files(arguments: Namespace) -> Iterator[str]:
    for given in arguments.files:
        found = files_under(given) if os.path.isdir(given) else [given]
        if not found:
            complain(f"{given}: there is no .mlir file in this folder")
        yield from found


def _check(arguments: Namespace) -> int:
    diagnostics: list[Diagnostic] = []
    tasks = []
    files = list(dict.fromkeys(_files(arguments)))
    for file in files:
        try:
            options = _options(arguments, file)
            check_switches(options.codes, options.rules)
            tasks.append(Task(None if file == "-" else file, options, arguments.verify_diagnostics))
        except InputError as error:
            diagnostics += error.diagnostics
    outcomes = check_all(tasks, 1 if arguments.timing else arguments.jobs)
    diagnostics += (found for outcome in outcomes for found in outcome.diagnostics)
    # A faulty rule file fails on every input, and is reported once.
    diagnostics = list(dict.fromkeys(diagnostics))
    failures = list(dict.fromkeys(problem_text(each.failure) for each in outcomes if each.failure))
    for failure in failures:
        complain(failure)
    counts: Counter[str] = Counter(diagnostic.severity for diagnostic in diagnostics)
    if arguments.format == "sarif":
        write(_sarif(diagnostics, tasks, failures), sys.stdout)
    elif arguments.format == "json":
        write(render(diagnostics, format="json"), sys.stdout)
    else:
        _sum_up(diagnostics, counts, arguments)
    if failures or not files:
        return _USAGE
    has_failed = counts["error"] or (arguments.deny_warnings and counts["warning"])
    return _ERRORS if has_failed else _CLEAN


def _sarif(
    diagnostics: Sequence[Diagnostic], tasks: Sequence[Task], failures: Sequence[str]
) -> str:
    from eggcrate._sarif import as_sarif

    named = dict.fromkeys(file for task in tasks for file in task.options.rules)
    known = codes(Options(rules=[file for file in named if os.path.isfile(str(file))]))
    return as_sarif(diagnostics, {code.name: code for code in known}, failures)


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


def _query(arguments: Namespace) -> int:
    source, name = input_of(arguments.file)
    answer = query(source, arguments.relation, _options(arguments, arguments.file), name=name)
    write(show_answer(answer, arguments.format, arguments.lines), sys.stdout)
    return _CLEAN


def _why(arguments: Namespace) -> int:
    source, name = input_of(arguments.file)
    relation, words, options = (
        arguments.relation,
        arguments.words,
        _options(arguments, arguments.file),
    )
    derivations = why(source, relation, words, options, name=name, full=arguments.full)
    asked = printable(" ".join([relation, *words]))
    if not derivations:
        write(f"eggcrate: no row matches '{asked}', so there is nothing to derive\n", sys.stderr)
    elif derivations[0][-1].relation == f"rival-{relation}" and arguments.format == "text":
        write(f"No row matches '{asked}', as these conflict.\n\n", sys.stdout)
    write(show_derivations(derivations, arguments.format, arguments.full), sys.stdout)
    return _CLEAN if derivations else _ERRORS


def _relations(arguments: Namespace) -> int:
    listed = relations(_options(arguments, "-"), dialect=arguments.of)
    write(show_relations(listed, arguments.format), sys.stdout)
    return _CLEAN


def _explain(arguments: Namespace) -> int:
    options = _options(arguments, "-")
    listed = [explain(arguments.code, options)] if arguments.code else codes(options)
    if arguments.code and arguments.format == "text":
        write("\n".join(map(printable, str(listed[0]).split("\n"))), sys.stdout)
    else:
        write(show_codes(listed, arguments.format), sys.stdout)
    return _CLEAN


def _test(arguments: Namespace) -> int:
    looks_for_config = not (arguments.config or arguments.no_config)
    verdict = test(arguments.paths, _options(arguments, None), config=looks_for_config)
    failures = [failure for each in verdict.failures.values() for failure in each]
    show(list(dict.fromkeys([*failures, *verdict.unfired])), sys.stdout, arguments)
    if not verdict.failures:
        raise _UsageError("found no test: a .mlir file with expected-... or CHECK comments")
    write(show_verdict(verdict), sys.stdout)
    return _ERRORS if failures or (arguments.deny_warnings and verdict.unfired) else _CLEAN


def _run(arguments: Namespace) -> int:
    source, name = input_of(arguments.file)
    limits = {"entry": arguments.entry, "vscale": arguments.vscale, "steps": arguments.steps}
    done = run(
        source, arguments.arguments, _options(arguments, arguments.file), name=name, **limits
    )
    write(show_execution(done), sys.stdout)
    show(done.diagnostics, sys.stderr, arguments)
    has_failed = has_errors(done.diagnostics) or (arguments.deny_warnings and done.diagnostics)
    return _ERRORS if has_failed else _CLEAN


def _soundness(arguments: Namespace) -> int:
    from tqdm import tqdm

    count = arguments.programs or (None if arguments.seconds else USUAL_PROGRAMS)
    with tqdm(total=count, unit=" programs", leave=False, disable=None) as bar:
        report = soundness(
            _options(arguments, "-"),
            programs=count or sys.maxsize,
            seconds=arguments.seconds,
            seed=arguments.seed,
            progress=bar.update,
        )
    write(show_soundness(report, arguments.format, arguments.coverage), sys.stdout)
    is_idle = arguments.deny_warnings and not all(rule.fired for rule in report.rules)
    return _ERRORS if report.counterexample or is_idle else _CLEAN


def _is_summed_up(diagnostic: Diagnostic) -> bool:
    """A copy between spaces costs time at every run, so whoever asks for a repair sees each."""
    return diagnostic.severity == "remark" and diagnostic.code != "space-copy"


def _opt(arguments: Namespace) -> int:
    source, name = input_of(arguments.file)
    passes, options = arguments.passes or (), _options(arguments, arguments.file)
    output = opt(
        source, passes, options, name=name, verify_diagnostics=arguments.verify_diagnostics
    )
    shown = [d for d in output.diagnostics if arguments.remarks or not _is_summed_up(d)]
    show(shown, sys.stderr, arguments)
    if left_out := len(output.diagnostics) - len(shown):
        write(f"{counted(left_out, 'remark')} (--remarks shows each)\n", sys.stderr)
    if arguments.verify_diagnostics and (output.diagnostics or not output.text):
        return _ERRORS if output.diagnostics else _CLEAN
    deliver(output.text, arguments.output)
    return _ERRORS if has_errors(output.diagnostics) else _CLEAN


def _report(arguments: Namespace) -> int:
    source, name = input_of(arguments.file)
    if arguments.output is None and sys.stdout.isatty():
        raise _UsageError("name the page to write, as in -o report.html")
    _keep_input(arguments)
    made = report(source, _options(arguments, arguments.file), name=name)
    deliver(made.html, arguments.output or "-")
    unread = [each for each in made.diagnostics if each.code in ("syntax", "invalid-ir")]
    show(unread, sys.stderr, arguments)
    return _ERRORS if unread else _CLEAN


def _graph(arguments: Namespace) -> int:
    source, name = input_of(arguments.file)
    _keep_input(arguments)
    options = _options(arguments, arguments.file)
    drawn = graph(source, arguments.kind, options, name=name, function=arguments.function)
    deliver(drawn.source, arguments.output)
    if not any("subgraph" in line for line in drawn.body):
        lacking = "tile value" if arguments.kind == "interference" else "pure operation"
        write(f"eggcrate: there is no {lacking}, so the graph is empty\n", sys.stderr)
    return _CLEAN


def _keep_input(arguments: Namespace) -> None:
    files = arguments.file, arguments.output or "-"
    if "-" not in files and all(map(os.path.isfile, files)) and os.path.samefile(*files):
        raise _UsageError(f"{arguments.output} is the input, and would be lost")


def _import_dialect(arguments: Namespace) -> int:
    source, name = input_of(arguments.file)
    imported = import_dialect(source, arguments.name, name=name)
    formats = Path(arguments.output or f"{imported.name}.toml")
    if formats.suffix != ".toml":
        raise _UsageError(f"{formats}: the name of a dialect file ends in .toml")
    texts = {formats: imported.formats, formats.with_suffix(".egg"): imported.rules}
    for path, text in texts.items():
        if path.exists() and path.read_bytes() != text.encode() and not arguments.force:
            raise _UsageError(
                f"{path} is there already, and may hold your edits; --force replaces it"
            )
    for path, text in texts.items():
        write_atomically(str(path), text)
    lines = [f"wrote {' and '.join(map(str, texts))}"]
    if imported.uncovered:
        count = counted(len(imported.uncovered), "operation")
        lines.append(f"the custom syntax of {count} stays opaque until you give it a 'syntax':")
        lines += (f"  {operation}: {reason}" for operation, reason in imported.uncovered.items())
    write("".join(f"{printable(line)}\n" for line in lines), sys.stdout)
    return _CLEAN


_COMMANDS = {
    "check": _check,
    "query": _query,
    "why": _why,
    "relations": _relations,
    "explain": _explain,
    "test": _test,
    "run": _run,
    "soundness": _soundness,
    "opt": _opt,
    "report": _report,
    "graph": _graph,
    "import-dialect": _import_dialect,
}
