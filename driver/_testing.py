"""`eggcrate test`: runs the annotated MLIR that sits beside rule files."""

import errno
import os
import re
import shlex
from argparse import ArgumentError
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from eggcrate import rules as built_in
from eggcrate._api import Verdict, transformed
from eggcrate._arguments import parse_test_flags, stated_options
from eggcrate._expectations import Mismatch, comments, verify
from eggcrate._expected_facts import ExpectedFacts
from eggcrate._files import files_under, source_of
from eggcrate._options import InputError, Options
from eggcrate._output_checks import check_output, checks_in
from eggcrate._session import Session, in_session
from eggcrate._switches import check_switches, switched
from eggcrate.backend.engine.library import Library, built_in_name
from eggcrate.backend.engine.rule import Rule
from eggcrate.frontend.diagnostics import Diagnostic, UnknownName, diagnose, in_source_order
from eggcrate.frontend.source import Source

_ANNOTATION = re.compile(
    r"//.*\bexpected-(?:error|warning|remark|note|fact)|//+\s*(?:CHECK|flags:)"
)
_FLAGS = re.compile(r"//+\s*flags:(.*)")


def run_tests(paths: Sequence[str], options: Options, uses_config: bool) -> Verdict:
    tests, rule_files = _discover(paths)
    coverage = _Coverage()
    for file in rule_files:
        coverage.watch(file)
    failures = {}
    for test in tests:
        found, fired = run_test(test, options, uses_config, coverage)
        failures[test] = tuple(found)
        coverage.note_fired(fired)
    for file in rule_files:
        if not coverage.has_loaded(file):  # No test is beside it.
            try:
                own = _with_files_beside(file, options, uses_config)
                in_session(own, lambda session: coverage.note_rules(session.library))
            except InputError as error:
                failures[file] = error.diagnostics
    return Verdict(failures, len(coverage.rules), tuple(coverage.unfired()))


def _stem(path: str) -> str:
    return os.path.basename(path).partition(".")[0]


def _beside(path: str, suffix: str) -> list[str]:
    folder = os.path.dirname(path)
    return [
        os.path.join(folder, n) for n in sorted(os.listdir(folder or ".")) if n.endswith(suffix)
    ]


def _rule_files_of(path: str) -> list[str]:
    """A test loads the rule file of its own name, or else all of its folder."""
    files = _beside(path, ".egg")
    return [file for file in files if _stem(file) == _stem(path)] or files


def _discover(paths: Sequence[str]) -> tuple[list[str], list[str]]:
    tests: list[str] = []
    rule_files: list[str] = []
    for path in paths:
        if os.path.isdir(path):
            rule_files += files_under(path, ".egg")
            tests += filter(_is_annotated, files_under(path, ".mlir"))
        elif not os.path.exists(path):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
        elif path.endswith(".egg"):
            rule_files.append(path)
            near = (
                t
                for t in _beside(path, ".mlir")
                if any(os.path.samefile(path, f) for f in _rule_files_of(t))
            )
            tests += filter(_is_annotated, near)
        else:
            tests.append(path)
            rule_files += (file for file in _rule_files_of(path) if _stem(file) == _stem(path))
    return list(dict.fromkeys(tests)), list(dict.fromkeys(rule_files))


def _is_annotated(path: str) -> bool:
    return bool(_ANNOTATION.search(source_of(Path(path)).text))


def _name_if_built_in(file: str) -> str | None:
    """The built-in rules are always loaded. A checkout's copy of them is not loaded again."""
    parts = Path(os.path.abspath(file)).parts
    for own in (built_in.FOLDER.joinpath(*parts[-depth:]) for depth in (1, 2)):
        if own.is_file() and own.read_bytes() == Path(file).read_bytes():
            return built_in_name(own)
    return None


def _with_files_beside(path: str, options: Options, uses_config: bool) -> Options:
    rules = [file for file in _rule_files_of(path) if not _name_if_built_in(file)]
    named = (f"{file.removesuffix('.egg')}.toml" for file in rules)
    dialects = [f for f in named if os.path.isfile(f) and _stem(f) not in ("eggcrate", "pyproject")]
    options = replace(
        options,
        rules=(*options.rules, *rules),
        dialects=(*options.dialects, *dialects),
        split_input_file=True,
    )
    return options.with_project(os.path.dirname(path) or ".") if uses_config else options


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
                if missing := [file for file in (*rules, *dialects) if not os.path.isfile(file)]:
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


def run_test(
    path: str, options: Options, uses_config: bool, coverage: "_Coverage | None" = None
) -> tuple[list[Diagnostic], set[Rule]]:
    """Return the ways in which a test fails, and the rules that fired."""
    source = source_of(Path(path), path)

    def work(session: Session) -> tuple[list[Diagnostic], set[Rule]]:
        awaited = coverage.note_rules(session.library) if coverage else set()
        return _judge(session, source, passes, awaited), session.fired

    try:
        options, passes = _with_flags(source, _with_files_beside(path, options, uses_config))
        if (checks := checks_in(source)) and not passes:
            raise Mismatch(checks[0].offset, "no pass runs; name one, as in // flags: --saturate")
        return in_session(options, work)
    except Mismatch as error:
        return [error.diagnostic(source)], set()
    except InputError as error:
        return list(error.diagnostics), set()


def _judge(
    session: Session, source: Source, passes: Sequence[str], awaited: set[Rule]
) -> list[Diagnostic]:
    facts, diagnostics = session.check(source)
    is_built_in = any(map(_name_if_built_in, _rule_files_of(source.name)))
    failures = list(ExpectedFacts(facts, is_built_in).failures())
    for rule in session.library.rules:
        if rule in awaited:  # Its tables may be ones that nothing has asked for.
            facts.evaluation.apply(rule)
    if passes:
        try:
            output, found = transformed(session, source, passes)
            failures += check_output(source, output.text)
        except InputError as error:
            found = list(error.diagnostics)
            message = "a pass failed, so there is no output"
            failures += (
                Mismatch(c.offset, message).diagnostic(source) for c in checks_in(source)[:1]
            )
        diagnostics = list(dict.fromkeys(diagnostics + found))
    return in_source_order(
        failures + verify(source, switched(source, diagnostics, session.options.codes))
    )


class _Coverage:
    """Which rules of the watched files have matched. A rule is known by its file and its place."""

    def __init__(self) -> None:
        self.rules: dict[tuple[str, int], Rule] = {}
        self._fired: set[tuple[str, int]] = set()
        self._watched: dict[str, str] = {}
        self._loaded: set[str] = set()
        self._files: dict[str, str] = {}

    @staticmethod
    def _identity(file: str) -> str:
        return _name_if_built_in(file) or os.path.realpath(file)

    def watch(self, file: str) -> None:
        self._watched[self._identity(file)] = file

    def has_loaded(self, file: str) -> bool:
        return self._identity(file) in self._loaded

    def _key(self, rule: Rule) -> tuple[str, int]:
        name = rule.node.source.name
        if name not in self._files:
            self._files[name] = self._identity(name) if os.path.isfile(name) else name
        return self._files[name], rule.node.offset

    def note_rules(self, library: Library) -> set[Rule]:
        """Return the watched rules that have not fired yet."""
        packs = (library.built_in, library.rewrites, library.user)
        rules = [r for pack in packs for r in (*pack.rules, *(p.rule for p in pack.pricings))]
        self._loaded |= {self._key(rule)[0] for rule in rules}
        # A fact that always holds has nothing to match.
        watched = [r for r in rules if self._key(r)[0] in self._watched and (r.facts or r.absences)]
        for rule in watched:
            self.rules.setdefault(self._key(rule), rule)
        return {rule for rule in watched if self._key(rule) not in self._fired}

    def note_fired(self, rules: set[Rule]) -> None:
        self._fired.update(map(self._key, rules))

    def unfired(self) -> Iterator[Diagnostic]:
        for key, rule in sorted(self.rules.items(), key=lambda item: item[0]):
            if key not in self._fired:
                source = Source(self._watched[key[0]], rule.node.source.text)
                message = f"the rule '{rule.name}' never fired"
                yield diagnose(source, rule.node.offset, "warning", "unfired-rule", message)
