"""What the worker can be asked about a file that is open in the editor."""

import os
from pathlib import Path

from eggcrate._config.options import Options, configured, read_errors
from eggcrate._config.project import find_configuration, read_project
from eggcrate._lsp.messages import Fix, Hint, Hover, Place, Question, Setup
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.formats.dialect_file import read_dialect
from eggcrate.frontend.source import Source


class OpenFile:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        # The editor's text. Each request sets it.
        self.source = Source("", "")

    def options(self) -> Options:
        return configured(*self._setup, self.source.name)

    def diagnostics(self) -> list[Diagnostic]:
        return []

    def hover(self, line: int, column: int) -> Hover | None:
        return None

    def definition(self, line: int, column: int) -> Place | None:
        return None

    def hints(self, lines: range) -> list[Hint]:
        return []

    def actions(self, lines: range, column: int) -> list[Fix | Question]:
        return []

    def derivation(self, question: Question) -> str:
        return ""


class SetupFile(OpenFile):
    """A configuration, a dialect file, or a file of some other tool."""

    def diagnostics(self) -> list[Diagnostic]:
        source, (options, config) = self.source, self._setup
        is_config = os.path.basename(source.name) == "eggcrate.toml" or source.name == config
        with read_errors(source):
            if is_config or find_configuration(Path(source.name).parent) == Path(source.name):
                read_project(source, options.rules)
            elif os.path.realpath(source.name) in map(os.path.realpath, self.options().dialects):
                read_dialect(source)
        return []
