"""The e-graph that fusion extracts from: the elements of a scope's tensors, and no other rewrites.

So each scalar class has one operation, and no choice can bring in poison. The next sweep rewrites
inside the fused bodies.
"""

from collections.abc import Iterator

from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.symbols import Table
from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate.fusion.tensors import is_tensor
from eggcrate.backend.passes.saturate.generated import Generator
from eggcrate.backend.passes.saturate.loading import number_of
from eggcrate.backend.passes.saturate.saturation import HELPER_FILES, Variation
from eggcrate.backend.passes.saturate.scopes import Scope

# Through how many operations in a row an index is followed, if each changes it.
_DEPTH = 12


def variation(facts: Facts, scope: Scope) -> Variation:
    tables = facts.library.schema.namespace.tables
    scalarizable = {name for (name,) in facts.rows("scalarizable")}
    tensors = (op for op in scope.terms if op.results and all(map(is_tensor, op.results)))
    fusible = [(number_of(op) if op.results[1:] else op.results[0].id,) for op in tensors]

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
            made = f"(let s (op t {' '.join(scalars)})) (set (type s) t) (becomes e s)"
            yield generator.rule("element-of-elementwise", matched, made, op=table)

    return Variation(keeps, _DEPTH, {tables["fusible"]: fusible}, rules_for)
