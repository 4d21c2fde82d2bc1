"""The steps of --saturate. Each edits one scope through the sweep's rewriter."""

from collections.abc import Callable, Sequence

from eggcrate.backend.passes.saturate.affine_maps import fold_into_maps
from eggcrate.backend.passes.saturate.casts import fold_casts, fold_sizes
from eggcrate.backend.passes.saturate.changes import Change
from eggcrate.backend.passes.saturate.dag import Dag
from eggcrate.backend.passes.saturate.emit import Emission
from eggcrate.backend.passes.saturate.extraction import Extraction
from eggcrate.backend.passes.saturate.folding.step import fold
from eggcrate.backend.passes.saturate.fusion.driver import fuse
from eggcrate.backend.passes.saturate.motion import hoist, merge, sink
from eggcrate.backend.passes.saturate.restructuring.step import restructure
from eggcrate.backend.passes.saturate.scopes import Scope
from eggcrate.backend.passes.saturate.sweep import Sweep

# It returns a change if, and only if, it has edited the scope.
Step = Callable[[Sweep, Scope], Sequence[Change]]


def extraction_of(sweep: Sweep, scope: Scope) -> Extraction:
    """Return one that starts from the scope as it is, and edits nothing."""
    return Extraction(Dag(scope, sweep.eclasses(scope), sweep.hazards, 0), sweep.space_of)


def rewrite(sweep: Sweep, scope: Scope, surcharge: int = 0) -> Sequence[Change]:
    """Extract the cheapest program. The surcharge is added to each operation that is there."""
    if not (scope.terms or scope.removable or scope.kept_operands or scope.replaceable):
        return ()
    dag = Dag(scope, sweep.eclasses(scope), sweep.hazards, surcharge)
    emission = Emission(dag, sweep.rewriter)
    changes = [*emission.deletions(), *Extraction(dag, sweep.space_of).run()]
    return changes if emission.edit() else ()


# In each sweep, a scope takes these in turn until one changes it. The next sweep starts over.
STEPS: Sequence[Step] = (
    restructure,
    hoist,
    rewrite,
    fold_casts,
    fold_sizes,
    fold_into_maps,
    fold,
    merge,
    fuse,
    sink,
)
