"""The commands besides `check` and `opt`. Each calls the API, prints and returns its status."""

import os
import sys
from argparse import Namespace
from pathlib import Path

from eggcrate._api.check import codes, explain
from eggcrate._api.dialects import import_dialect
from eggcrate._api.lsp import lsp
from eggcrate._api.query import query, relations, why, why_not
from eggcrate._api.report import graph, report
from eggcrate._api.results import diagnostics_of, show_execution, show_verdict
from eggcrate._api.run import run
from eggcrate._cli.arguments import flagged_options, jobs_of, options_for
from eggcrate._cli.compare import compare_files
from eggcrate._cli.terminal import (
    CLEAN,
    ERRORS,
    UsageError,
    deliver,
    input_of,
    show,
    write,
)
from eggcrate._config.defaults import USUAL_PROGRAMS
from eggcrate._config.options import NamesRule
from eggcrate._files import source_of, write_atomically
from eggcrate._render.derivations import show_attempts, show_derivations
from eggcrate._render.tables import show_answer, show_codes, show_relations, show_soundness
from eggcrate._render.text import printable, printed
from eggcrate._workers import cores
from eggcrate.frontend.diagnostics import counted, has_errors, read_errors_in


def _query(arguments: Namespace) -> int:
    source, name = input_of(arguments.file)
    answer = query(source, arguments.relation, options_for(arguments, arguments.file), name=name)
    write(show_answer(answer, arguments.format, arguments.lines), sys.stdout)
    return CLEAN


def _why(arguments: Namespace) -> int:
    source, name = input_of(arguments.file)
    if arguments.file == "-":  # It may be needed twice.
        source = source_of(source, name).text
    relation, words = arguments.relation, arguments.words
    options = options_for(arguments, arguments.file)
    try:
        if arguments.rule:
            raise NamesRule
        derivations = why(source, relation, words, options, name=name, full=arguments.full)
    except NamesRule:
        if words[1:]:
            raise UsageError(f"the rule '{relation}' takes one value at most") from None
        attempts = why_not(source, relation, words[0] if words else None, options, name=name)
        write(show_attempts(attempts, arguments.format, arguments.full), sys.stdout)
        return CLEAN
    asked = printable(" ".join([relation, *words]))
    if not derivations:
        write(f"eggcrate: no row matches '{asked}', so there is nothing to derive\n", sys.stderr)
    elif derivations[0][-1].relation == f"rival-{relation}" and arguments.format == "text":
        write(f"No row matches '{asked}', as these conflict.\n\n", sys.stdout)
    write(show_derivations(derivations, arguments.format, arguments.full), sys.stdout)
    return CLEAN if derivations else ERRORS


def _relations(arguments: Namespace) -> int:
    listed = relations(options_for(arguments, "-"), dialect=arguments.of)
    write(show_relations(listed, arguments.format), sys.stdout)
    return CLEAN


def _explain(arguments: Namespace) -> int:
    options = options_for(arguments, "-")
    listed = [explain(arguments.code, options)] if arguments.code else codes(options)
    if arguments.code and arguments.format == "text":
        write(printed(str(listed[0]).split("\n")[:-1]), sys.stdout)
    else:
        write(show_codes(listed, arguments.format), sys.stdout)
    return CLEAN


def _test(arguments: Namespace) -> int:
    from eggcrate._test_runner.runner import run_tests

    looks_for_config = not (arguments.config or arguments.no_config)
    options = options_for(arguments, None)
    verdict = run_tests(arguments.paths, options, looks_for_config, jobs_of(arguments))
    if not verdict.failures:
        raise UsageError("found no test: a .mlir file with expected-... or CHECK comments")
    show(diagnostics_of(verdict), sys.stdout, arguments)
    write(show_verdict(verdict), sys.stdout)
    has_warnings = verdict.unfired or verdict.inapplicable
    return ERRORS if not verdict.passed or (arguments.deny_warnings and has_warnings) else CLEAN


def _run(arguments: Namespace) -> int:
    source, name = input_of(arguments.file)
    flags = ("entry", "vscale", "steps", "part", "show_memory", "fastmath_poison")
    limits = {flag: getattr(arguments, flag) for flag in flags}
    done = run(
        source, arguments.arguments, options_for(arguments, arguments.file), name=name, **limits
    )
    write(show_execution(done), sys.stdout)
    show(done.diagnostics, sys.stderr, arguments)
    has_failed = has_errors(done.diagnostics) or (arguments.deny_warnings and done.diagnostics)
    return ERRORS if has_failed else CLEAN


def _soundness(arguments: Namespace) -> int:
    from eggcrate._cli.progress import Progress
    from eggcrate._soundness.campaign import Budget, Campaign

    count = arguments.programs or (None if arguments.seconds else USUAL_PROGRAMS)
    jobs = jobs_of(arguments) or cores()
    budget = Budget(count or sys.maxsize, arguments.seconds, arguments.seed, jobs)
    options, progress = options_for(arguments, "-"), Progress(bool(arguments.seconds))
    with progress.bar:
        found = Campaign(options, budget, progress.advance, progress.announce).run(None)
    write(show_soundness(found, arguments.format, arguments.coverage), sys.stdout)
    uses = (*(rule.fired for rule in found.rules), *(claim.runs for claim in found.claims))
    is_idle = arguments.deny_warnings and not all(uses)
    return ERRORS if found.counterexample or is_idle else CLEAN


def _report(arguments: Namespace) -> int:
    source, name = input_of(arguments.file)
    if arguments.output is None and sys.stdout.isatty():
        raise UsageError("name the page to write, as in -o report.html")
    _keep_input(arguments)
    made = report(source, options_for(arguments, arguments.file), name=name)
    deliver(made.html, arguments.output or "-")
    unread = read_errors_in(made.diagnostics)
    show(unread, sys.stderr, arguments)
    return ERRORS if unread else CLEAN


def _graph(arguments: Namespace) -> int:
    source, name = input_of(arguments.file)
    _keep_input(arguments)
    options = options_for(arguments, arguments.file)
    drawn = graph(source, arguments.kind, options, name=name, function=arguments.function)
    deliver(drawn.source, arguments.output)
    if not any("subgraph" in line for line in drawn.body):
        lacking = "tile value" if arguments.kind == "interference" else "pure operation"
        write(f"eggcrate: there is no {lacking}, so the graph is empty\n", sys.stderr)
    return CLEAN


def _keep_input(arguments: Namespace) -> None:
    files = arguments.file, arguments.output or "-"
    if "-" not in files and all(map(os.path.isfile, files)) and os.path.samefile(*files):
        raise UsageError(f"{arguments.output} is the input, and would be lost")


def _import_dialect(arguments: Namespace) -> int:
    source, name = input_of(arguments.file)
    imported = import_dialect(source, arguments.name, name=name)
    formats = Path(arguments.output or f"{imported.name}.toml")
    if formats.suffix != ".toml":
        raise UsageError(f"{formats}: the name of a dialect file ends in .toml")
    texts = {formats: imported.formats, formats.with_suffix(".egg"): imported.rules}
    for path, text in texts.items():
        if path.exists() and path.read_bytes() != text.encode() and not arguments.force:
            raise UsageError(
                f"{path} is there already, and may hold your edits; --force replaces it"
            )
    for path, text in texts.items():
        write_atomically(str(path), text)
    lines = [f"wrote {' and '.join(map(str, texts))}"]
    if imported.uncovered:
        count = counted(len(imported.uncovered), "operation")
        lines.append(f"the custom syntax of {count} stays opaque until you give it a 'syntax':")
        lines += (f"  {operation}: {reason}" for operation, reason in imported.uncovered.items())
    write(printed(lines), sys.stdout)
    return CLEAN


def _lsp(arguments: Namespace) -> int:
    """The server reads the configuration at each check, so that a faulty one can be mended."""
    config = arguments.config or not arguments.no_config
    return CLEAN if lsp(flagged_options(arguments), config=config) else ERRORS


COMMANDS = {
    "query": _query,
    "why": _why,
    "relations": _relations,
    "explain": _explain,
    "test": _test,
    "run": _run,
    "compare": compare_files,
    "soundness": _soundness,
    "report": _report,
    "graph": _graph,
    "import-dialect": _import_dialect,
    "lsp": _lsp,
}
