"""A batch of generated programs, with their facts and their runs."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from eggcrate._api.entry_point import as_diagnostic, entry_of
from eggcrate._api.session import Session
from eggcrate._config.options import InputError
from eggcrate._soundness.generated_file import GeneratedFile
from eggcrate.backend.engine.runtime.watchdog import stop_if_abandoned
from eggcrate.frontend.ir.core import Chunk
from eggcrate.oracle.execution import execute
from eggcrate.oracle.machine import Mode, Record
from eggcrate.oracle.meanings import Meaning
from eggcrate.oracle.writer import ENTRY, Program

_MOST_STEPS = 200_000


class Violation(NamedTuple):
    # The index of the program.
    program: int
    property: str
    message: str
    arguments: tuple[Any, ...] = ()
    # The program that fails, if the property made it from the one that was generated.
    variant: Program | None = None


@dataclass
class Tally:
    """How often each operation ran, and for each property how many things were compared."""

    operations: Counter[str] = field(default_factory=Counter)
    comparisons: Counter[str] = field(default_factory=Counter)
    # For the index of each claim, in how many runs it was checked.
    claims: Counter[int] = field(default_factory=Counter)
    # For the place of a rewrite, on how many programs it was forced where its conditions hold.
    planted: Counter[tuple[str, int]] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        for name, counter in vars(self).items():
            counter.update(getattr(other, name))


def with_functions(program: Program, mode: Mode) -> Program:
    """Declare the user's functions. Their bodies stay outside, where no rewrite can match."""
    lines = [
        f"func.func private {name}{meaning.parts(meaning.forms[0])[1].text}\n"
        for name, meaning in mode.meanings.items()
        if isinstance(meaning, Meaning) and name[0] == "@"
        if not re.search(rf"func\.func (private )?{re.escape(name)}\(", program)
    ]
    at = program.index("\n") + 1 if program.startswith("module") else 0
    return program.edited(program[:at] + "".join(lines) + program[at:])


def run_entry(chunk: Chunk, arguments: Sequence[Any], mode: Mode) -> Record:
    stop_if_abandoned()
    return execute(chunk, entry_of(chunk, ENTRY), arguments, mode)


class Trial:
    def __init__(
        self, session: Session, programs: Sequence[Program], mode: Mode, tally: Tally
    ) -> None:
        self.session, self.tally = session, tally
        self.programs = [with_functions(each, mode) for each in programs]
        self.mode = replace(mode, traps=False, most_steps=_MOST_STEPS)
        self.file = GeneratedFile.of(session, self.programs)

    @cached_property
    def runs(self) -> list[list[Record]]:
        """For each program, a run on each of its inputs."""
        has_work = any("gpu." in each for each in self.programs)
        unqueued = self.file.relation("has-several-queues") if has_work else ()
        mode = replace(self.mode, is_loose=True, unqueued=unqueued)
        return [[self.run(n, each, mode) for each in p.inputs] for n, p in enumerate(self.programs)]

    def run(self, index: int, arguments: Sequence[Any], mode: Mode) -> Record:
        run = run_entry(self.file.chunks[index], arguments, mode)
        self.tally.operations.update(operation.name for operation in run.executed)
        if run.ending and run.ending.code == "invalid-semantics":
            raise InputError([as_diagnostic(self.file.program, run.ending)])
        return run

    def each_run(self) -> Iterator[tuple[int, tuple[Any, ...], Record]]:
        for index, (program, runs) in enumerate(zip(self.programs, self.runs, strict=True)):
            yield from ((index, *pair) for pair in zip(program.inputs, runs, strict=True))

    def has_own_operation(self, index: int) -> bool:
        """Tell whether a program has an operation to which the user gave a meaning."""
        return any(name in self.programs[index] for name in self.mode.meanings if name[0] != "@")
