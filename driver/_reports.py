"""What `run` and `soundness` return."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from eggcrate._notebook import as_block
from eggcrate._rendering import render
from eggcrate.frontend.diagnostics import Diagnostic, counted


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
        is_built_in = all(rule.file.startswith("rules/") for rule in self.rules)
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
