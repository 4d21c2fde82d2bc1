"""`test`: runs the tests of rule files."""

import os
from collections.abc import Iterable

from eggcrate._api.results import Verdict
from eggcrate._config.options import Options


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
