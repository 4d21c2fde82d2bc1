"""What `compare` returns."""

from dataclasses import dataclass
from typing import Literal

from eggcrate.frontend.diagnostics import Diagnostic, counted


@dataclass(frozen=True)
class Comparison:
    """Whether one function refines its earlier version."""

    # Empty for a part of a file that cannot be read.
    function: str
    verdict: Literal["proved", "tested", "refuted", "unknown"]
    # What differs, why there is no proof, or why nothing is known.
    reason: str = ""
    # In a log, the pass between the two versions.
    pass_name: str | None = None
    # The part of a split file or the dump of a log that holds the later version, from 1.
    part: int | None = None
    # On how many inputs both were run, not counting those on which it was undefined before.
    inputs: int = 0
    # For a refutation: what `--arguments` takes, and the command that runs each version.
    arguments: str | None = None
    commands: tuple[str, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()

    def __str__(self) -> str:
        place = self.pass_name or (f"part {self.part}" if self.part and self.function else "")
        subject = ", ".join(filter(None, (self.function and f"@{self.function}", place)))
        said: str = self.verdict
        if self.verdict == "tested":
            said += f" on {counted(self.inputs, 'input')}" + f"; no proof: {self.reason}"
        elif self.reason and self.verdict != "refuted":
            said += f": {self.reason}"
        return f"{subject}: {said}" if subject else said
