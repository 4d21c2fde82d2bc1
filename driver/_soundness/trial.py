"""A batch of generated programs, with their facts and their runs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from eggcrate._api.entry_point import as_diagnostic, run_chunk
from eggcrate._api.session import Session
from eggcrate._config.options import InputError
from eggcrate._soundness.generated_file import GeneratedFile
from eggcrate.oracle.machine import Mode, Record
from eggcrate.oracle.writer import ENTRY, Program

_MOST_STEPS = 200_000


class Violation(NamedTuple):
    # The index of the program.
    program: int
    property: str
    message: str
    arguments: tuple[Any, ...] = ()


@dataclass
class Tally:
    """How often each operation ran, and for each property how many things were compared."""

    operations: Counter[str] = field(default_factory=Counter)
    comparisons: Counter[str] = field(default_factory=Counter)


class Trial:
    def __init__(
        self, session: Session, programs: Sequence[Program], mode: Mode, tally: Tally
    ) -> None:
        self.session, self.programs, self.tally = session, programs, tally
        self.mode = replace(mode, traps=False, most_steps=_MOST_STEPS)
        self.file = GeneratedFile.of(session, programs)

    @cached_property
    def runs(self) -> list[list[Record]]:
        """For each program, a run on each of its inputs."""
        has_work = any("gpu." in each for each in self.programs)
        unqueued = self.file.relation("has-several-queues") if has_work else ()
        mode, runs = replace(self.mode, is_loose=True, unqueued=unqueued), []
        for chunk, program in zip(self.file.chunks, self.programs, strict=True):
            runs.append([run_chunk(chunk, ENTRY, each, mode) for each in program.inputs])
            for run in runs[-1]:
                self.tally.operations.update(operation.name for operation in run.executed)
                if run.ending and run.ending.code == "invalid-semantics":
                    raise InputError([as_diagnostic(self.file.program, run.ending)])
        return runs

    def each_run(self) -> Iterator[tuple[int, tuple[Any, ...], Record]]:
        for index, (program, runs) in enumerate(zip(self.programs, self.runs, strict=True)):
            yield from ((index, *pair) for pair in zip(program.inputs, runs, strict=True))

    def has_own_operation(self, index: int) -> bool:
        """Tell whether a program has an operation to which the user gave a meaning."""
        return any(name in self.programs[index] for name in self.mode.meanings)
