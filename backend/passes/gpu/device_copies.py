"""Gives host buffers shadows on the device, with the transfers that the rules have placed."""

from collections import defaultdict
from typing import Any

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.memrefs import dynamic_sizes, type_text
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.rewriter import Builder, InsertPoint, Name, Node, Rewriter, text_of, walk
from eggcrate.frontend.source import Source


def with_shadows(facts: Facts, is_shared: bool) -> Source:
    roots = sorted((root for (root,) in facts.rows("shadow-root")), key=lambda root: root.id)
    if not roots:
        return facts.program.source
    shadows = _Shadows(facts)
    for root in roots:
        shadows.allocate(root, is_shared)
    shadows.repeat_views()
    shadows.repeat_joins()
    shadows.redirect()
    shadows.copy_and_free()
    return text_of(shadows.rewriter)


def after_definition(rewriter: Rewriter, value: Value) -> Builder:
    if value.is_result:
        return Builder(rewriter, rewriter.after(value.owner))
    assert value.block
    return Builder(rewriter, rewriter.before(value.block.operations[0]))


class _Shadows:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self.rewriter = rewriter = Rewriter(facts.program)
        values = sorted((value for (value,) in facts.rows("has-shadow")), key=lambda v: v.id)
        self._of = {v: rewriter.fresh(f"{v.name.partition('#')[0]}_gpu", v.type) for v in values}

    def allocate(self, root: Value, is_shared: bool) -> None:
        code = after_definition(self.rewriter, root)
        sizes = dynamic_sizes(code, self.rewriter.name(root))
        text = f"gpu.alloc{' host_shared' * is_shared} ({sizes}) : {type_text(root)}"
        code.emit(text, self._of[root])

    def repeat_views(self) -> None:
        views = defaultdict(list)
        for operation, source, view in self._facts.rows("shadow-view"):
            views[operation].append((source, view))
        for operation in sorted(views, key=lambda operation: operation.id):
            node = self.rewriter.node(operation)
            copy = self.rewriter.clone(node)[0][node]
            for source, view in views[operation]:
                copy.use(self.rewriter.name(source), self._of[source])
                copy.results[operation.results.index(view)] = self._of[view]
            node.after.insert(0, copy)

    def repeat_joins(self) -> None:
        rewriter = self.rewriter
        for _, target in self._by_index("shadow-input"):
            shadow = self._of.get(target) or rewriter.fresh("unused", target.type)
            if target.is_result:
                rewriter.node(target.owner).results.append(shadow)
            else:
                rewriter.body(target.block).arguments.append(shadow)
        for _, operation, source in self._by_index("shadow-operand"):
            rewriter.node(operation).handed.append(self._of[source])
        for _, branch, successor, source in self._by_index("shadow-branch-operand"):
            rewriter.node(branch).passed[successor].append(self._of[source])

    def _by_index(self, table: str) -> list[tuple[Any, ...]]:
        return sorted(self._facts.rows(table), key=lambda row: row[0])

    def redirect(self) -> None:
        for operation, buffer in self._facts.rows("redirected"):
            if buffer in self._of:
                for node in walk(self.rewriter.node(operation)):
                    node.use(self.rewriter.name(buffer), self._of[buffer])

    def copy_and_free(self) -> None:
        """An upload stands right before the work, and all else right after it."""
        rewriter, operations = self.rewriter, self._facts.program.operations
        starting = {each.entry: each for each in operations if each.block}
        ending = {each.exit: each for each in operations if each.block}

        def at(point: int, follows: bool) -> InsertPoint:
            if follows and point in ending:
                return rewriter.after(ending[point])
            return rewriter.before(starting[point])

        for root, point in self._of_roots("downloads"):
            self._copy(at(point, follows=True), rewriter.name(root), self._of[root])
        for root, point in self._of_roots("uploads"):
            self._copy(at(point, follows=False), self._of[root], rewriter.name(root))
        for root, point in self._of_roots("shadow-freed-at"):
            self._free(at(point, follows=True), root)
        jumps: dict[tuple[Operation, int], Node] = {}
        for root, branch, index in self._of_roots("shadow-freed-on"):
            if len(branch.successors) > 1 and (branch, index) not in jumps:
                jumps[branch, index] = rewriter.split_edge(branch, index)
            self._free(jumps.get((branch, index), rewriter.node(branch)).before, root)

    def _of_roots(self, table: str) -> list[tuple[Any, ...]]:
        rows = (row for row in self._facts.rows(table) if row[0] in self._of)
        return sorted(rows, key=lambda row: [getattr(cell, "id", cell) for cell in row])

    def _copy(self, at: InsertPoint, target: Name, source: Name) -> None:
        types = f"{type_text(target)}, {type_text(source)}"
        self.rewriter.insert(at, f"gpu.memcpy {target}, {source} : {types}")

    def _free(self, at: InsertPoint, root: Value) -> None:
        self.rewriter.insert(at, f"gpu.dealloc {self._of[root]} : {type_text(root)}")
