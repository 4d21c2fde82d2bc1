"""Tests rules: `test` on annotated MLIR, and `soundness` on generated programs."""

import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from eggcrate._api.results import Soundness, Verdict
from eggcrate._config.defaults import USUAL_PROGRAMS
from eggcrate._config.options import Options

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


def test(
    paths: Iterable[str | os.PathLike[str]], options: Options | None = None, *, config: bool = True
) -> Verdict:
    """Run the annotated MLIR in these files and folders, or beside these rule files.

    With `config`, each test also loads what the nearest configuration names.
    """
    from eggcrate._test_runner.runner import run_tests

    if isinstance(paths, str | os.PathLike):
        paths = [paths]
    return run_tests([os.fspath(path) for path in paths], options or Options(), config)


test.__test__ = False  # type: ignore[attr-defined]  # pytest must not collect it.


def soundness(
    options: Options | None = None,
    *,
    programs: int | Iterable[str] = USUAL_PROGRAMS,
    seconds: float | None = None,
    seed: int = 0,
    progress: Callable[[int], object] = lambda count: None,
) -> Soundness:
    """Search for a program on which the rules are unsound: those of the options, or the built-in.

    `programs` is how many to try, or some that the strategy `programs()` has made.
    `progress` is told the size of each batch that is done.
    """
    from eggcrate._soundness.campaign import Budget, Campaign
    from eggcrate.oracle.writer import Program

    given = None if isinstance(programs, int) else list(programs)
    made = [each for each in given or () if isinstance(each, Program)]
    if len(made) != len(given or ()):
        raise TypeError("programs is a number, or a list of what eggcrate.programs() generates")
    budget = Budget(programs if isinstance(programs, int) else len(made), seconds, seed)
    return Campaign(options or Options(), budget, progress).run(None if given is None else made)


def programs(*themes: str, options: Options | None = None) -> "SearchStrategy[str]":
    """Return a hypothesis strategy for well-typed programs, of all themes or of these.

    Each is a string. Its `inputs` are lists of arguments for `run`.
    """
    from eggcrate._config.semantics import load_meanings
    from eggcrate.oracle.generation import THEMES, Generator

    if not set(themes) <= set(THEMES):
        raise ValueError(f"expected themes from {', '.join(THEMES)}; got {themes!r}")
    return Generator(load_meanings(options.semantics if options else ())).strategy(themes or THEMES)
