"""`eggcrate test`: runs the annotated MLIR that sits beside rule files."""

import os
import re
import shlex
from argparse import ArgumentError
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from filecheck.ops import CheckOp

from eggcrate._api.results import Verdict
from eggcrate._api.session import Session, in_session
from eggcrate._codes import built_in_codes
from eggcrate._comments import comments
from eggcrate._config.flags import parse_test_flags, stated_options
from eggcrate._config.options import InputError, Options
from eggcrate._config.rule_files import rule_sources
from eggcrate._config.severities import check_switches, switched
from eggcrate._files import source_of
from eggcrate._test_runner.coverage import Coverage
from eggcrate._test_runner.discovery import (
    EXPECTATION,
    discover,
    name_if_built_in,
    rule_files_of,
    with_files_beside,
)
from eggcrate._test_runner.expectations import Mismatch, expected_codes, verify
from eggcrate._test_runner.expected_facts import ExpectedFacts
from eggcrate._test_runner.output_checks import check_output, checks_in
from eggcrate._workers import cores, in_order
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.frontend.diagnostics import Diagnostic, UnknownName, in_source_order, suggestion
from eggcrate.frontend.source import Source

_EXPECTED = [f"expected-{kind}" for kind in ("error", "warning", "remark", "note", "fact")]
_FLAGS = re.compile(r"//+\s*flags:(.*)")
# Starting a worker costs about as much as half of these.
_TESTS_PER_WORKER = 8
_Failures = dict[str, tuple[Diagnostic, ...]]


def run_tests(
    paths: Sequence[str], options: Options, uses_config: bool, jobs: int | None = 1
) -> Verdict:
    """Without a number of jobs, as many cores are used as pay."""
    tests, rule_files = discover(paths)
    jobs = max(1, min(jobs, len(tests)) if jobs else min(cores(), len(tests) // _TESTS_PER_WORKER))
    coverage = Coverage(rule_files)
    failures: _Failures = dict.fromkeys(tests, ())
    shares = [tests[first::jobs] for first in range(jobs)]
    run_share = partial(_run_share, options, uses_config, rule_files)
    for found, covered in in_order(run_share, shares, jobs):
        failures |= found
        coverage.add(covered)
    for file in rule_files:
        if not coverage.has_loaded(file):  # No test is beside it.
            try:
                own = with_files_beside(file, options, uses_config)
                coverage.note_rules(in_session(own, lambda session: session.library), file)
            except InputError as error:
                failures[file] = error.diagnostics
    warnings = switched(Source("", ""), coverage.never_applying(), options.codes)
    return Verdict(failures, len(coverage.rules), tuple(coverage.unfired()), tuple(warnings))


def _run_share(
    options: Options, uses_config: bool, rule_files: Iterable[str], tests: Sequence[str]
) -> tuple[_Failures, Coverage]:
    coverage, failures = Coverage(rule_files), {}
    for test in tests:
        found, fired = run_test(test, options, uses_config, coverage)
        failures[test] = tuple(found)
        coverage.note_fired(fired)
    return failures, coverage


def _with_flags(source: Source, options: Options) -> tuple[Options, list[str]]:
    """Apply the `// flags:` comments, and return the passes that they name."""
    passes: list[str] = []
    folder = os.path.dirname(source.name)
    for comment in comments(source):
        if match := _FLAGS.match(comment[0]):
            try:
                flags = parse_test_flags(shlex.split(match[1]))
                rules, dialects = (
                    [os.path.join(folder, name) for name in names]
                    for names in (flags.rules, flags.dialect)
                )
                if missing := [file for file in (*rules, *dialects) if not os.path.exists(file)]:
                    raise ValueError(f"there is no file {missing[0]}")
                stated = stated_options(flags)
                stated["codes"] = {**options.codes, **stated.get("codes", {})}
                options = replace(
                    options,
                    rules=(*options.rules, *rules),
                    dialects=(*options.dialects, *dialects),
                    **stated,
                )
                check_switches(options.codes, options.rules)
            except (ArgumentError, UnknownName, ValueError) as error:
                raise Mismatch(comment.start(), str(error)) from None
            passes += flags.passes or ()
    return options, passes


def _refuse_misspellings(source: Source) -> None:
    """A misspelt expectation would hold whatever happens."""
    for comment in comments(source):
        match = EXPECTATION.match(comment[0])
        if match and match[1].removesuffix("-re") not in _EXPECTED:
            message = f"'{match[1]}' expects nothing{suggestion(match[1], _EXPECTED)}"
            raise Mismatch(comment.start() + match.start(1), message)


def run_test(
    path: str, options: Options, uses_config: bool, coverage: Coverage | None = None
) -> tuple[list[Diagnostic], set[Rule]]:
    """Return the ways in which a test fails, and the rules that fired."""
    source = source_of(Path(path), path)

    def work(session: Session) -> tuple[list[Diagnostic], set[Rule]]:
        awaited = coverage.note_rules(session.library, path) if coverage else set()
        return _judge(session, source, passes, checks, awaited), session.fired

    try:
        _refuse_misspellings(source)
        options, passes = _with_flags(source, with_files_beside(path, options, uses_config))
        if (checks := checks_in(source)) and not passes:
            message = "no pass runs; name one, as in // flags: --saturate"
            raise Mismatch(checks[0].source_line, message)
        return in_session(options, work)
    except Mismatch as error:
        return [error.diagnostic(source)], set()
    except InputError as error:
        return list(error.diagnostics), set()


def _judge(
    session: Session,
    source: Source,
    passes: Sequence[str],
    checks: Sequence[CheckOp],
    awaited: set[Rule],
) -> list[Diagnostic]:
    facts, diagnostics = session.check(source)
    built_in = {*map(name_if_built_in, rule_files_of(source.name))}
    failures = list(ExpectedFacts(facts, built_in).failures())
    for rule in session.library.rules:
        if rule in awaited:  # Its tables may be ones that nothing has asked for.
            facts.evaluation.apply(rule)
    stops: set[str] = set()
    if passes:
        try:
            output, found = session.transform(source, passes)
            failures += check_output(source, checks, output.text)
        except InputError as error:
            found = list(error.diagnostics)
            stops = {each.code for each in found if each.severity == "error"}
            message = "a pass failed, so there is no output"
            failures += (Mismatch(c.source_line, message).diagnostic(source) for c in checks[:1])
        diagnostics = list(dict.fromkeys(diagnostics + found))
    diagnostics = switched(source, diagnostics, session.options.codes)
    unjudged = set() if any(built_in) else _unjudged(session.options, source, diagnostics) - stops
    return in_source_order(failures + verify(source, diagnostics, unjudged))


def _unjudged(options: Options, source: Source, diagnostics: Sequence[Diagnostic]) -> set[str]:
    """Return the built-in codes that a user's test is not about. So a new one breaks no test."""
    texts = [file.text for file in rule_sources(options.rules)]
    others = (name for name, code in built_in_codes().items() if not code.fixed)
    unnamed = {name for name in others if not any(f'"{name}"' in text for text in texts)}
    return unnamed - options.codes.keys() - expected_codes(source, diagnostics)
