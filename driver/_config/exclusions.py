"""The files that a project does not have checked."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


@dataclass(frozen=True)
class Exclusions:
    """Patterns as in a `.gitignore` of this folder. Raises `ValueError` for a faulty one."""

    folder: str = os.curdir
    patterns: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.patterns:
            _compiled(self.patterns)

    def __contains__(self, file: str | os.PathLike[str]) -> bool:
        path, folder = Path(os.path.abspath(file)), os.path.abspath(self.folder)
        is_within = bool(self.patterns) and path.is_relative_to(folder)
        return is_within and _compiled(self.patterns).match_file(path.relative_to(folder))


@cache
def _compiled(patterns: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(patterns)
