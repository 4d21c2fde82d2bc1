"""Shows how far a search has come."""

import sys
import time

from tqdm import tqdm

from eggcrate._cli.terminal import write
from eggcrate._render.text import printable
from eggcrate.frontend.diagnostics import counted

_SECONDS_BETWEEN_LINES = 5


class Progress:
    """A terminal gets a bar. A log gets a line now and then, if the search is a timed one."""

    def __init__(self, is_timed: bool) -> None:
        self.bar = tqdm(unit=" programs", leave=False, disable=None)
        self._writes_lines = is_timed and not sys.stderr.isatty()
        self._started = self._next_line = time.monotonic()
        self._stage, self._programs = "", 0

    def announce(self, stage: str) -> None:
        self._stage = printable(stage)
        self.bar.set_description_str(self._stage)
        self.advance(0)

    def advance(self, programs: int) -> None:
        self._programs += programs
        self.bar.update(programs)
        if self._writes_lines and (now := time.monotonic()) >= self._next_line:
            self._next_line = now + _SECONDS_BETWEEN_LINES
            done = f"{now - self._started:.0f} s, {counted(self._programs, 'program')}"
            write(f"eggcrate: {done}: {self._stage}\n", sys.stderr)
