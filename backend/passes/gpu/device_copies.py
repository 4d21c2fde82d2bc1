"""Gives host buffers shadows on the device, with the transfers that the rules have placed."""

from collections import defaultdict
from typing import Any

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.memrefs import dynamic_sizes, type_text
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.rewriter import Builder, Name, Node, Rewriter, text_of, walk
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
    return text_of(shadows.tree)


def code_after_definition(tree: Rewriter, value: Value) -> Builder:
    if value.is_result:
        return Builder(tree, tree.node(value.owner).after)
    assert value.block
    return Builder(tree, tree.node(value.block.operations[0]).before)


class _Shadows:
    def __init__(self, facts: Facts) -> None:
        self._facts, self.tree = facts, Rewriter(facts.program)
        values = sorted((value for (value,) in facts.rows("has-shadow")), key=lambda v: v.id)
        self._of = {v: self.tree.fresh(f"{v.name.partition('#')[0]}_gpu", v.type) for v in values}

    def allocate(self, root: Value, is_shared: bool) -> None:
        code = code_after_definition(self.tree, root)
        sizes = dynamic_sizes(code, self.tree.name(root))
        text = f"gpu.alloc{' host_shared' * is_shared} ({sizes}) : {type_text(root)}"
        code.emit(text, self._of[root])

    def repeat_views(self) -> None:
        views = defaultdict(list)
        for operation, source, view in self._facts.rows("shadow-view"):
            views[operation].append((source, view))
        for operation in sorted(views, key=lambda operation: operation.id):
            node = self.tree.node(operation)
            copy = self.tree.clone(node)[0][node]
            for source, view in views[operation]:
                copy.use(self.tree.name(source), self._of[source])
                copy.results[operation.results.index(view)] = self._of[view]
            node.after.insert(0, copy)

    def repeat_joins(self) -> None:
        tree = self.tree
        for _, target in self._by_index("shadow-input"):
            shadow = self._of.get(target) or tree.fresh("unused", target.type)
            if target.is_result:
                tree.node(target.owner).results.append(shadow)
            else:
                tree.body(target.block).arguments.append(shadow)
        for _, operation, source in self._by_index("shadow-operand"):
            tree.node(operation).handed.append(self._of[source])
        for _, branch, successor, source in self._by_index("shadow-branch-operand"):
            tree.node(branch).passed[successor].append(self._of[source])

    def _by_index(self, table: str) -> list[tuple[Any, ...]]:
        return sorted(self._facts.rows(table), key=lambda row: row[0])

    def redirect(self) -> None:
        for operation, buffer in self._facts.rows("redirected"):
            if buffer in self._of:
                for node in walk(self.tree.node(operation)):
                    node.use(self.tree.name(buffer), self._of[buffer])

    def copy_and_free(self) -> None:
        """An upload stands right before the work, and all else right after it."""
        operations = [each for each in self._facts.program.operations if each.block]
        starting = {each.entry: each for each in operations}
        ending = {each.exit: each for each in operations}

        def code_at(point: int, follows: bool) -> Builder:
            if follows and point in ending:
                return Builder(self.tree, self.tree.node(ending[point]).after)
            return Builder(self.tree, self.tree.node(starting[point]).before)

        for root, point in self._of_roots("downloads"):
            self._copy(code_at(point, follows=True), self.tree.name(root), self._of[root], root)
        for root, point in self._of_roots("uploads"):
            self._copy(code_at(point, follows=False), self._of[root], self.tree.name(root), root)
        for root, point in self._of_roots("shadow-freed-at"):
            self._free(code_at(point, follows=True), root)
        jumps: dict[tuple[Operation, int], Node] = {}
        for root, branch, index in self._of_roots("shadow-freed-on"):
            if (branch, index) not in jumps:
                is_alone = len(branch.successors) == 1
                jump = self.tree.node(branch) if is_alone else self.tree.split_edge(branch, index)
                jumps[branch, index] = jump
            self._free(Builder(self.tree, jumps[branch, index].before), root)

    def _of_roots(self, table: str) -> list[tuple[Any, ...]]:
        rows = (row for row in self._facts.rows(table) if row[0] in self._of)
        return sorted(rows, key=lambda row: [getattr(cell, "id", cell) for cell in row])

    def _copy(self, code: Builder, target: Name, source: Name, root: Value) -> None:
        code.emit(f"gpu.memcpy {target}, {source} : {type_text(root)}, {type_text(root)}")

    def _free(self, code: Builder, root: Value) -> None:
        code.emit(f"gpu.dealloc {self._of[root]} : {type_text(root)}")
