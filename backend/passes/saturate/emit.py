"""Rewrites the program into what extraction chose."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from eggcrate.backend.passes.saturate.dag import Dag, DagNode
from eggcrate.backend.passes.saturate.eclasses import EClasses
from eggcrate.backend.passes.saturate.scopes import Scope
from eggcrate.frontend.diagnostics import ReadError
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.limits import NEWEST_LLVM
from eggcrate.frontend.parser.generic import SEGMENT_ATTRIBUTES
from eggcrate.frontend.rewriter import Builder, Name, Rewriter, type_of
from eggcrate.frontend.rewriter.printer import violation


class BadRewrite(ReadError):
    code = "invalid-rule"

    def __init__(self, offset: int, problem: str) -> None:
        super().__init__(offset, f"a rewrite of this made invalid IR: {problem}")


class Emission:
    def __init__(self, scope: Scope, dag: Dag, eclasses: EClasses, rewriter: Rewriter) -> None:
        self._scope, self._dag, self._eclasses = scope, dag, eclasses
        self._rewriter = rewriter
        self._names: dict[DagNode, Name] = {}
        self._additions: defaultdict[Operation, list[DagNode]] = defaultdict(list)
        for old in dag.movable:
            new = old.replacement
            if new and new.is_new and new.anchor is old.anchor and old.value:
                self._names[new] = rewriter.name(old.value)  # So its uses need no edit.
        for node in dag.new:
            if node.uses and node.anchor:
                self._additions[node.anchor].append(node)

    def edit(self) -> bool:
        """Tell whether anything changed."""
        rewriter, has_changed, node_of = self._rewriter, False, self._dag.of
        for operation in self._scope.places.operations:
            if (node := node_of.get(operation)) and not node.uses:
                builder = Builder(rewriter, rewriter.replace(operation))
                for new in self._additions[operation]:
                    self._build(builder, new)
            elif operation in self._scope.kept_operands:
                self._drop_operands(operation)
            elif renamed := self._renamed(operation):
                for index, name in renamed:
                    rewriter.set_operand(operation, index, name)
            else:
                continue
            has_changed = True
        return has_changed

    def _renamed(self, operation: Operation) -> list[tuple[int, Name]]:
        dag = enumerate(self._dag.of[value] for value in operation.operands)
        names = ((index, self._name(each)) for index, each in dag if each.replacement)
        return [(n, name) for n, name in names if name.spelling != operation.operands[n].name]

    def _name(self, node: DagNode) -> Name:
        node = node.current
        if node.value:
            return self._rewriter.name(node.value)
        if node not in self._names:
            spec = self._eclasses.spec(node.enode) if node.enode else None
            assert node.enode and spec
            if node.enode.is_constant:
                hint = self._eclasses.constant_name(node.enode)
            else:
                hint = re.sub(r"[^\w$]", "_", node.enode.name.rpartition(".")[2])
            self._names[node] = self._rewriter.fresh(hint, spec.results[0], self._scope.operation)
        return self._names[node]

    def _build(self, builder: Builder, node: DagNode) -> None:
        spec = self._eclasses.spec(node.enode) if node.enode else None
        assert spec and node.anchor
        operands, result = [*map(self._name, node.children)], self._name(node)
        is_generic = node.anchor.form == "generic" and node.anchor.format is not None
        # A wrong rule may give a result another type than that of the name which it takes over.
        typed = replace(result, type=spec.results[0])
        try:
            builder.create(
                spec.name, operands, [typed], spec.attributes, spec.operand_sizes, is_generic
            )
        except ValueError as error:
            raise BadRewrite(node.anchor.start, str(error)) from None
        spec = replace(spec, operands=[(name.spelling, type_of(name)) for name in operands])
        if problem := violation(spec, self._rewriter.program.catalog, NEWEST_LLVM):
            raise BadRewrite(node.anchor.start, problem)

    def _drop_operands(self, operation: Operation) -> None:
        fields = [n for n, size in enumerate(operation.operand_sizes) for _ in range(size)]
        kept = Counter(fields[index] for index in self._scope.kept_operands[operation])
        Builder(self._rewriter, self._rewriter.replace(operation)).create(
            operation.name,
            [self._name(self._dag.of[value]) for value in self._scope.operands_of(operation)],
            [*map(self._rewriter.name, operation.results)],
            {n: a for n, a in operation.attributes.items() if n not in SEGMENT_ATTRIBUTES},
            [kept[n] for n in range(len(operation.operand_sizes))],
            prefers_generic=operation.form == "generic",
        )
