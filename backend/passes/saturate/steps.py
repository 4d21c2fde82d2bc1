"""The steps of --saturate. Each edits one scope through the sweep's rewriter."""

from collections.abc import Callable, Sequence

from eggcrate.backend.passes.saturate.changes import Change
from eggcrate.backend.passes.saturate.dag import Dag
from eggcrate.backend.passes.saturate.emit import Emission
from eggcrate.backend.passes.saturate.extraction import Extraction
from eggcrate.backend.passes.saturate.folding.step import fold
from eggcrate.backend.passes.saturate.scopes import Scope
from eggcrate.backend.passes.saturate.sweep import Sweep

# It returns a change if, and only if, it has edited the scope.
Step = Callable[[Sweep, Scope], Sequence[Change]]


def rewrite(sweep: Sweep, scope: Scope, surcharge: int = 0) -> Sequence[Change]:
    """Extract the cheapest program. The surcharge is added to each operation that is there."""
    if not (scope.terms or scope.removable or scope.kept_operands or scope.replaceable):
        return ()
    eclasses = sweep.eclasses(scope)
    dag = Dag(scope, eclasses, sweep.trapping, surcharge)
    Extraction(dag, eclasses, sweep.trapping, sweep.space_of).run()
    has_changed = Emission(scope, dag, eclasses, sweep.rewriter).edit()
    return [Change("rewritten", [scope.operation])] * has_changed


# In each sweep, a scope takes these in turn until one changes it. The next sweep starts over.
STEPS: Sequence[Step] = (rewrite, fold)
