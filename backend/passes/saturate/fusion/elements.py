"""The e-graph that fusion extracts from: the elements of a scope's tensors, and no other rewrites.

So each scalar class has one operation, and no choice can bring in poison. The next sweep rewrites
inside the fused bodies.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.symbols import Table
from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate.fusion.kernels import Kernels
from eggcrate.backend.passes.saturate.fusion.tensors import is_tensor
from eggcrate.backend.passes.saturate.generated import Generator
from eggcrate.backend.passes.saturate.loading import number_of
from eggcrate.backend.passes.saturate.saturation import HELPER_FILES, Variation
from eggcrate.backend.passes.saturate.scopes import Scope
from eggcrate.backend.passes.saturate.sweep import Sweep

# Through how many operations in a row an index is followed, if each changes it.
_DEPTH = 12


class Elements:
    """Code without a structured operation is not lowered to loops, unless a user says how."""

    def __init__(self, sweep: Sweep) -> None:
        self._sweep, library = sweep, sweep.facts.library
        structured = {operation for (operation,) in sweep.facts.rows("operands-align")}
        at = library.schema.namespace.tables["at"]
        described = (
            table for rule in library.user_rewrites if at in rule.reads for table in rule.reads
        )
        names = {table.operation.name for table in described if table.operation}
        self._scopes = dict.fromkeys(
            scope
            for scope in sweep.scopes.values()
            if any(op in structured or op.name in names for op in scope.terms)
        )
        self._batches = sweep.batches(self._scopes, partial(_variation, sweep.facts))
        self._kernels: Kernels | None = None

    def kernels(self, scope: Scope) -> Kernels | None:
        if scope not in self._scopes:
            return None
        eclasses = self._sweep.eclasses(scope, self._batches)
        if not (self._kernels and self._kernels.eclasses is eclasses):
            self._kernels = Kernels(self._batches.saturation(scope).graph, eclasses)
        return self._kernels


def _variation(facts: Facts, scopes: Sequence[Scope]) -> Variation:
    tables = facts.library.schema.namespace.tables
    scalarizable = {name for (name,) in facts.rows("scalarizable")}
    terms = (operation for scope in scopes for operation in scope.terms)
    tensors = (op for op in terms if op.results and all(map(is_tensor, op.results)))
    fusible = [(number_of(op),) for op in tensors]

    def keeps(rule: Rule) -> bool:
        if rule not in facts.library.user_rules:
            file = rule.node.source.name
            return "/fusion" in file or file.endswith((*HELPER_FILES, "/constants.egg"))
        merges = any(each.sort.name == "Expr" for each in rule.merges)
        is_rewrite = merges or tables["becomes"] in rule.writes
        is_of_elements = tables["at"] in rule.reads or tables["fusible"] in rule.reads
        return is_of_elements or not (is_rewrite and any(t.operation for t in rule.reads))

    def rules_for(generator: Generator, table: Table) -> Iterator[Rule]:
        """op(x, y)[i] = op(x[i], y[i]), with the same flags and attributes."""
        signature = table.operation
        if signature and signature.name in scalarizable and not signature.has_lists:
            cells = [f"c{n}" for n in range(1, len(table.inputs))]
            first = 1 + len(signature.attributes)
            scalars = [*cells[:first], *(f"(at {cell} i)" for cell in cells[first:])]
            matched = f"(= e (at (op (tensor-type _ t) {' '.join(cells)}) i))"
            matched += "".join(f" (tensor-sizes {cell} _)" for cell in cells[first:])
            made = f"(let s (op t {' '.join(scalars)})) (set (type s) t) (becomes e s)"
            yield generator.rule("element-of-elementwise", matched, made, op=table)

    return Variation(keeps, _DEPTH, {tables["fusible"]: fusible}, rules_for)
