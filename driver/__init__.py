"""eggcrate tells where each value of an MLIR program lives, and why.

The names in `__all__` are the public API. Every submodule is private.
"""

from eggcrate._answers import Answer, Part, Relation, Step
from eggcrate._api import (
    PASSES,
    ImportedDialect,
    Output,
    Verdict,
    check,
    import_dialect,
    opt,
    query,
    relations,
    tables,
    test,
    why,
)
from eggcrate._options import InputError, Options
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
    "Part",
    "Relation",
    "Step",
    "Verdict",
    "check",
    "import_dialect",
    "opt",
    "query",
    "relations",
    "render",
    "tables",
    "test",
    "why",
]
