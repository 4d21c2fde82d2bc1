"""What the functions of the API return, but for the answers to questions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from eggcrate import rules as built_in
from eggcrate._render.diagnostics import render
from eggcrate._render.notebook import as_block
from eggcrate.frontend.diagnostics import Diagnostic, counted


@dataclass(frozen=True)
class Output:
    """What passes made of a program, and their diagnostics."""

    text: str
    diagnostics: tuple[Diagnostic, ...]

    def _repr_html_(self) -> str:
        return as_block(render(self.diagnostics) + self.text)


@dataclass(frozen=True)
class ImportedDialect:
    """The texts of a dialect file and of its starter rules."""

    name: str
    formats: str
    rules: str
    # For each operation whose custom syntax stays opaque, the reason.
    uncovered: Mapping[str, str]

    def _repr_html_(self) -> str:
        return as_block(self.formats) + as_block(self.rules)


@dataclass(frozen=True)
class Verdict:
    """What `test` found."""

    # For each test file, the ways in which it fails.
    failures: Mapping[str, tuple[Diagnostic, ...]]
    # The number of rules under test, and a warning at each that no test made match.
    rules: int
    unfired: tuple[Diagnostic, ...]

    @property
    def passed(self) -> bool:
        return bool(self.failures) and not any(self.failures.values())

    def _repr_html_(self) -> str:
        return as_block(render(diagnostics_of(self)) + show_verdict(self))


def diagnostics_of(verdict: Verdict) -> list[Diagnostic]:
    """A faulty rule file fails each of its tests, and is reported once."""
    failures = (failure for each in verdict.failures.values() for failure in each)
    return list(dict.fromkeys([*failures, *verdict.unfired]))


def show_verdict(verdict: Verdict) -> str:
    failed = sum(map(bool, verdict.failures.values()))
    passed = f"{counted(len(verdict.failures) - failed, 'test')} passed"
    fired = f"; {verdict.rules - len(verdict.unfired)} of {counted(verdict.rules, 'rule')} fired"
    return passed + f", {failed} failed" * bool(failed) + fired * bool(verdict.rules) + "\n"


@dataclass(frozen=True)
class Report:
    """A self-contained page, and the diagnostics on it."""

    html: str = field(repr=False)
    diagnostics: tuple[Diagnostic, ...]

    def _repr_html_(self) -> str:
        from html import escape

        style = "width:100%;height:600px;border:1px solid #8884"
        page = escape(self.html)
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'


@dataclass(frozen=True)
class Execution:
    """What a program printed and returned, and its faults."""

    output: str
    # Numbers, and nested lists for tensors, vectors and memrefs. Poison is None.
    results: tuple[Any, ...]
    diagnostics: tuple[Diagnostic, ...]

    def _repr_html_(self) -> str:
        return as_block(show_execution(self) + render(self.diagnostics))


def show_execution(done: Execution) -> str:
    return done.output + "".join(f"{each}\n".replace("None", "poison") for each in done.results)


@dataclass(frozen=True)
class RuleUse:
    """A rule, and the number of batches of programs in which it fired."""

    name: str
    file: str
    line: int
    fired: int


@dataclass(frozen=True)
class Counterexample:
    """A program on which a property fails, if @f is given the arguments."""

    property: str
    message: str
    program: str
    arguments: Sequence[Any]
    # A rule without which it does not fail.
    rule: RuleUse | None


@dataclass(frozen=True)
class Soundness:
    """What a search found. As text, it is what the command prints."""

    seed: int
    programs: int
    counterexample: Counterexample | None
    # For each property, how many facts or changed programs were compared.
    comparisons: Mapping[str, int]
    # For each operation, how often it was run.
    operations: Mapping[str, int]
    rules: tuple[RuleUse, ...]

    def _repr_html_(self) -> str:
        return as_block(str(self))

    def __str__(self) -> str:
        if found := self.counterexample:
            rule = found.rule
            blamed = (
                f"the rule '{rule.name}' ({rule.file}:{rule.line})"
                if rule
                else "none of your rules alone"
            )
            words = (
                ",".join(map(str, a)) if isinstance(a, list) else str(a) for a in found.arguments
            )
            notes = [f"unsound: {found.message}", f"to blame: {blamed}", f"seed: {self.seed}"]
            notes += [f"run it with --arguments='{' '.join(words)}'"] * bool(found.arguments)
            return "".join(f"// {note}\n" for note in notes) + found.program
        idle = [rule for rule in self.rules if not rule.fired]
        is_built_in = all(map(_is_built_in, {rule.file for rule in self.rules}))
        lines = [
            f"{r.file}:{r.line}: the rule '{r.name}' was never exercised"
            for r in idle
            if not is_built_in
        ]
        exercised = f"{len(self.rules) - len(idle)} of {counted(len(self.rules), 'rule')} exercised"
        lines.append(
            f"no counterexample in {counted(self.programs, 'program')} (seed {self.seed});"
            f" {exercised}"
        )
        return "".join(f"{line}\n" for line in lines)


def _is_built_in(file: str) -> bool:
    """A project may well keep its own rules in a folder of the same name."""
    folder, _, name = file.partition("/")
    return folder == "rules" and (built_in.FOLDER / name).is_file()
