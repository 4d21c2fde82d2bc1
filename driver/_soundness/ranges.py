"""Checks each `integer-range` against the numbers that runs see."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from eggcrate._soundness.trial import Trial, Violation, run_entry
from eggcrate.frontend.ir.core import Value
from eggcrate.frontend.ir.names import short_name
from eggcrate.oracle.judgement import is_defined
from eggcrate.oracle.machine import Frame
from eggcrate.oracle.numbers import element_of, signed, width_of
from eggcrate.oracle.values import Array


class _Watch:
    def __init__(self, ranges: Mapping[Value, Sequence[int]]) -> None:
        self._ranges = ranges
        self.seen: set[Value] = set()
        self.problems: list[str] = []

    def __call__(self, frame: Frame, values: Sequence[Value], objects: Sequence[Any]) -> None:
        for value, held in zip(values, objects, strict=False):
            if value in self._ranges and not self.problems:
                self.seen.add(value)
                self._check(value, held.elements if isinstance(held, Array) else [held])

    def _check(self, value: Value, elements: Sequence[Any]) -> None:
        (least, greatest), width = self._ranges[value], width_of(element_of(value.type).text)
        for number in (signed(each, width) for each in elements if isinstance(each, int)):
            if not least <= number <= greatest:
                said = f"{short_name(value)} is inferred to lie from {least} to {greatest}"
                self.problems.append(f"{said}, but it is {number}")


def false_ranges(trial: Trial) -> Iterator[Violation]:
    """Poison is exempt, and a run that is undefined refutes nothing."""
    ranges = {value: bounds for value, *bounds in trial.file.facts.rows("integer-range")}
    for index, arguments, run in trial.each_run():
        chunk = trial.file.chunks[index]
        if is_defined(run) and not ranges.keys().isdisjoint(chunk.values):
            watch = _Watch(ranges)
            run_entry(chunk, arguments, replace(trial.mode, is_loose=True, watch=watch))
            trial.tally.comparisons["ranges"] += len(watch.seen)
            yield from (Violation(index, "ranges", each, arguments) for each in watch.problems[:1])
