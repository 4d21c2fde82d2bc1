"""The names that `eggcrate` offers."""

from eggcrate._api.check import check, codes, explain, write_baseline
from eggcrate._api.compare import compare
from eggcrate._api.comparison import Comparison
from eggcrate._api.dialects import import_dialect
from eggcrate._api.lsp import lsp
from eggcrate._api.opt import PASSES, Output, opt
from eggcrate._api.query import query, relations, tables, why, why_not
from eggcrate._api.report import graph, report
from eggcrate._api.results import (
    Answer,
    Attempt,
    ClaimUse,
    Counterexample,
    Execution,
    ImportedDialect,
    Part,
    Relation,
    Report,
    RewriteVerdict,
    RuleUse,
    Soundness,
    Step,
    Verdict,
)
from eggcrate._api.run import operation, run
from eggcrate._api.soundness import programs, soundness, test
from eggcrate._codes import Code
from eggcrate._config.options import InputError, Options
from eggcrate._render.diagnostics import render
from eggcrate.backend.engine.runtime.timing import Timing
from eggcrate.backend.engine.runtime.timing import measuring as timing
from eggcrate.frontend.diagnostics import Diagnostic, Location, Note
from eggcrate.oracle.values import Tensor

__all__ = [
    "PASSES",
    "Answer",
    "Attempt",
    "ClaimUse",
    "Code",
    "Comparison",
    "Counterexample",
    "Diagnostic",
    "Execution",
    "ImportedDialect",
    "InputError",
    "Location",
    "Note",
    "Options",
    "Output",
    "Part",
    "Relation",
    "Report",
    "RewriteVerdict",
    "RuleUse",
    "Soundness",
    "Step",
    "Tensor",
    "Timing",
    "Verdict",
    "check",
    "codes",
    "compare",
    "explain",
    "graph",
    "import_dialect",
    "lsp",
    "operation",
    "opt",
    "programs",
    "query",
    "relations",
    "render",
    "report",
    "run",
    "soundness",
    "tables",
    "test",
    "timing",
    "why",
    "why_not",
    "write_baseline",
]
