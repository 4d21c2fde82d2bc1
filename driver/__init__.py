"""eggcrate tells where each value of an MLIR program lives, and why.

The names in `__all__` are the public API. Every submodule is private.
"""

from eggcrate._api import (
    PASSES,
    Answer,
    ImportedDialect,
    InputError,
    Options,
    Output,
    check,
    import_dialect,
    opt,
    query,
)
from eggcrate._rendering import render
from eggcrate.frontend.diagnostics import Diagnostic, Note

__all__ = [
    "PASSES",
    "Answer",
    "Diagnostic",
    "ImportedDialect",
    "InputError",
    "Note",
    "Options",
    "Output",
    "check",
    "import_dialect",
    "opt",
    "query",
    "render",
]
