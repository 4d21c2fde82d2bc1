"""Finds the programs that --saturate changes in another way for a rewrite, and runs those."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import NamedTuple

from eggcrate._api.session import Session
from eggcrate._compare.parts import parts_of
from eggcrate._compare.search import Budget, Finding, decide
from eggcrate._soundness.generated_file import SEPARATOR
from eggcrate._soundness.harness import Harness
from eggcrate._soundness.left_sides import is_other_rewrite, is_rewrite
from eggcrate._soundness.trial import Violation
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.runtime.watchdog import stop_if_abandoned
from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate import driver
from eggcrate.frontend.diagnostics import Diagnostic, has_errors
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source
from eggcrate.oracle.writer import ENTRY

_BUDGET = Budget(inputs=12, steps=400_000, solver=0, seed=0)
_MOST_COMPARED = 16
_Saturate = Callable[[Facts], tuple[Source, list[Diagnostic]]]


class Output(NamedTuple):
    text: str
    error: str = ""


class Outcome(NamedTuple):
    # How many programs the rewrite changed, and ran alike on arguments for which they are defined.
    agreed: int = 0
    violation: Violation | None = None
    # Why a program that it changed could not be run.
    obstacle: str = ""


def outputs_of(saturate: _Saturate, programs: Sequence[str], session: Session) -> list[Output]:
    """A batch with an error is halved, until that has its program."""
    source = Source("<generated>", SEPARATOR.join(programs))
    program, errors = read(source, True, session.catalog)
    is_readable = not has_errors(errors)
    if is_readable:
        output, errors = saturate(session.facts(program))
        if not has_errors(errors):
            return [*map(Output, output.text.split(SEPARATOR))]
    if not programs[1:]:
        error = next(each.message for each in errors if each.severity == "error")
        return [Output(programs[0], error * is_readable)]
    halves = programs[: len(programs) // 2], programs[len(programs) // 2 :]
    return [each for half in halves for each in outputs_of(saturate, half, session)]


def _is_none(rule: Rule) -> bool:
    return False


class Contrast:
    """It keeps what is the same for all rewrites: the output with none of them, and with all."""

    def __init__(self, harness: Harness) -> None:
        self._harness = harness
        self._known: dict[Hashable, Output] = {}
        self._findings: dict[tuple[str, Output], Finding] = {}

    def _saturated(
        self, saturate: _Saturate, programs: Sequence[str], drops: Callable[[Rule], bool]
    ) -> tuple[list[Output], list[int]]:
        library = self._harness.library.without(drops)
        return self._harness.watched(partial(outputs_of, saturate, programs), library)

    def _shared(
        self, saturate: _Saturate, programs: Sequence[str], drops: Callable[[Rule], bool]
    ) -> list[Output]:
        if new := [each for each in programs if (saturate, drops, each) not in self._known]:
            outputs, _ = self._saturated(saturate, new, drops)
            self._known.update(zip(((saturate, drops, each) for each in new), outputs, strict=True))
        return [self._known[saturate, drops, each] for each in programs]

    def alone(self, rule: Rule, programs: Sequence[str]) -> Outcome:
        """Force the rewrite, whether it pays or not."""
        harness = self._harness
        outputs, fired = self._saturated(driver.force, programs, partial(is_other_rewrite, rule))
        if not any(harness.rules[index].node is rule.node for index in fired):
            return Outcome()
        harness.fired.update(fired)
        changed = [each for each, new in zip(programs, outputs, strict=True) if new != (each, "")]
        plain = dict(zip(changed, self._shared(driver.force, changed, is_rewrite), strict=True))
        return self._judged(programs, outputs, [plain.get(p, Output(p)) for p in programs])

    def together(self, saturate: _Saturate, rule: Rule, programs: Sequence[str]) -> Outcome:
        """Run all the rules, and all but this one."""
        harness = self._harness
        outputs = self._shared(saturate, programs, _is_none)
        changed = [each for each, new in zip(programs, outputs, strict=True) if new != (each, "")]
        if not changed:
            return Outcome()
        others = self._saturated(saturate, changed, lambda other: other.node is rule.node)[0]
        without = dict(zip(changed, others, strict=True))
        found = self._judged(programs, outputs, [without.get(p, Output(p)) for p in programs])
        if found != Outcome():
            harness.fired.update(
                n for n, each in enumerate(harness.rules) if each.node is rule.node
            )
        return found

    def _judged(
        self, programs: Sequence[str], outputs: Sequence[Output], others: Sequence[Output]
    ) -> Outcome:
        """What goes wrong without the rule too is not its fault."""
        agreed, obstacle = 0, ""
        differing = [n for n, each in enumerate(outputs) if each != others[n]]
        for index in differing[:_MOST_COMPARED]:
            found = self.compared(programs[index], outputs[index])
            if found.verdict == "unknown":
                obstacle = obstacle or found.reason
            elif found.verdict != "refuted":
                agreed += 1
            elif self.compared(programs[index], others[index]).verdict != "refuted":
                message = f"after --saturate, {found.reason}" if found.trial else found.reason
                arguments = tuple(found.trial.arguments) if found.trial else ()
                return Outcome(agreed, Violation(index, "saturate", message, arguments))
        self._harness.tally.comparisons["saturate"] += agreed
        return Outcome(agreed, None, obstacle)

    def compared(self, program: str, output: Output) -> Finding:
        def compare(session: Session) -> Finding:
            stop_if_abandoned()
            source = Source("<generated>", program + SEPARATOR + output.text)
            both, errors = session.read(source, tolerates_errors=True)
            if has_errors(errors):
                return Finding("refuted", f"--saturate writes bad text: {errors[0].message}")
            before, after = (part.functions[ENTRY] for part in parts_of(both))
            return decide(before, after, self._harness.mode, _BUDGET)

        if output.error:
            return Finding("refuted", output.error)
        if (program, output) not in self._findings:
            self._findings[program, output] = self._harness.watched(compare)[0]
        return self._findings[program, output]
