"""Pairs the functions of two files, or of the dumps in a log, and words what is found."""

import os
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace

from eggcrate._api.comparison import Comparison
from eggcrate._compare.functions import Function, Part, is_private
from eggcrate._compare.search import Budget, Finding, decide, has_same_operations
from eggcrate._config.defaults import USUAL_STEPS
from eggcrate._config.options import Options
from eggcrate.frontend.diagnostics import Diagnostic, diagnose, note_at
from eggcrate.frontend.logs import in_files, pass_between
from eggcrate.oracle.arguments import spell_arguments
from eggcrate.oracle.machine import Mode

_LONGEST_QUOTED = 40


class Comparer:
    def __init__(
        self, options: Options, mode: Mode, budget: Budget, errors: Sequence[Diagnostic]
    ) -> None:
        self._options, self._mode, self._budget, self._errors = options, mode, budget, errors

    def of_parts(self, before: Part, after: Part) -> Iterator[Comparison]:
        if not (before.chunk and after.chunk):
            yield from (self._unread(each) for each in (before, after) if not each.chunk)
            return
        for name, some in (after.functions | before.functions).items():
            old, new = before.functions.get(name), after.functions.get(name)
            if old and new:
                yield self._compared(old, new, None)
            elif not is_private(some.operation):
                reason = f"{(after if old else before).source.name} has no body for it"
                yield Comparison(name, "unknown", reason, part=after.number)

    def of_log(self, dumps: Sequence[Part]) -> Iterator[Comparison]:
        """Stop after the first pass that fails, since all that follows inherits its fault."""
        latest: dict[str, Function] = {}
        # The dump of one function does not say in which module it stands.
        ambiguous = {
            name.rpartition("::")[2] for d in dumps for name in d.functions if "::" in name
        }
        unchanged: dict[str, bool] = {}
        for dump in dumps:
            if not dump.chunk:
                yield self._unread(dump)
                unchanged = dict.fromkeys(latest, False)
                latest.clear()
            has_failed = False
            for name, new in dump.functions.items():
                old, latest[name] = latest.get(name), new
                if old and name not in ambiguous:
                    is_same = old.structure == new.structure or has_same_operations(old, new)
                    unchanged[name] = unchanged.get(name, True) and is_same
                    if not is_same:
                        found = self._compared(old, new, _culprit(old.part, dump))
                        has_failed |= found.verdict == "refuted"
                        yield found
            if has_failed:
                return
            gone = [latest.pop(n) for n in [*latest] if _is_root(dump) and n not in dump.functions]
            for old in (each for each in gone if not is_private(each.operation)):
                blamed, unchanged[old.name] = _culprit(old.part, dump), False
                yield Comparison(old.name, "unknown", "it has no body now", blamed, dump.number)
        for name in (name for name in latest if name not in unchanged):
            yield Comparison(name, "unknown", "only one dump shows it")
        for name in (name for name, is_same in unchanged.items() if is_same):
            yield Comparison(name, "proved", "no pass changes it")

    def _unread(self, part: Part) -> Comparison:
        reason = f"part {part.number} of {part.source.name} cannot be read"
        errors = tuple(part.among(self._errors))
        return Comparison("", "unknown", reason, part=part.number, diagnostics=errors)

    def _compared(self, old: Function, new: Function, blamed: str | None) -> Comparison:
        found = decide(old, new, self._mode, self._budget)
        comparison = Comparison(
            new.name, found.verdict, found.reason, blamed, new.part.number, found.inputs
        )
        if not (found.trial and found.trial.after):
            return comparison
        arguments = spell_arguments(found.trial.arguments)
        commands = self._command(old, found), self._command(new, found)
        message = f"{blamed} changes @{new.name}" if blamed else f"@{new.name} has changed"
        if 0 < len(arguments) <= _LONGEST_QUOTED:
            message += f" for the arguments '{arguments}'"
        notes = [
            note_at(old.part.source, old.operation.start, f"before: {commands[0]}"),
            note_at(new.part.source, new.operation.start, f"after: {commands[1]}"),
        ]
        if (fault := found.trial.after.ending) and fault.operation:
            notes.insert(0, note_at(new.part.source, fault.operation.start, "the fault is here"))
        source, message = new.part.source, f"{message}: {found.reason}"
        error = diagnose(source, new.operation.start, "error", "results-differ", message)
        errors = tuple(in_files(source, [replace(error, notes=tuple(notes))]))
        return replace(comparison, arguments=arguments, commands=commands, diagnostics=errors)

    def _command(self, side: Function, found: Finding) -> str:
        trial, pair, options, part = found.trial, found.pair, self._options, side.part
        assert trial
        assert pair
        name = "-" if part.source.name.startswith("<") else part.source.name
        words = ["eggcrate", "run", name, "--entry", side.name]
        words += ["--split-input-file"] * bool(part.number and not part.span.moment)
        for flag, paths in (("--dialect", options.dialects), ("--semantics", options.semantics)):
            words += (
                w for p in paths if isinstance(p, str | os.PathLike) for w in (flag, os.fspath(p))
            )
        words += ["--part", str(part.number)] * bool(part.number)
        words += ["--vscale", str(trial.vscale)] * (trial.vscale != 1)
        words += ["--steps", str(2 * trial.steps)] * (trial.steps > USUAL_STEPS)
        words += ["--show-memory"] * trial.is_in_memory
        words += ["--fastmath-poison"] * (pair.adds_fastmath and side is pair.after)
        given = spell_arguments(trial.arguments_after if side is pair.after else trial.arguments)
        return shlex.join(words) + f" --arguments={shlex.quote(given)}" * bool(given)


def _culprit(earlier: Part, later: Part) -> str:
    first, second = (str(each.span.moment).partition(" ") for each in (earlier, later))
    if (first[0], second[0]) == ("after", "before"):  # The log leaves some passes out.
        return f"a pass between {first[2]} and {second[2]}"
    return pass_between(earlier.span, later.span)


def _is_root(dump: Part) -> bool:
    """Tell whether a dump shows all functions. A module with a name may lie in another."""
    tops = dump.own.operations[0].children() if dump.own else ()
    return dump.is_whole and not any(top.symbol for top in tops)
