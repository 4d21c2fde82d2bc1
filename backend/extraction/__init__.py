"""Extraction: the cheapest way to meet goals that have options, whose subgoals may be shared.

`extract` finds the cheapest trees, which pay for a subgoal as often as it is used. `solve` pays
once. That is NP-hard, so it improves a start by local moves, and is exact where its budget allows.
"""

from eggcrate.backend.extraction.graph import Option
from eggcrate.backend.extraction.solver import BUDGET, Budget, cost_of, solve
from eggcrate.backend.extraction.trees import EClass, extract, read_enodes

__all__ = ["BUDGET", "Budget", "EClass", "Option", "cost_of", "extract", "read_enodes", "solve"]
