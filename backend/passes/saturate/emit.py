"""Rewrites the program into what extraction chose."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from eggcrate.backend.passes.saturate.changes import Change
from eggcrate.backend.passes.saturate.dag import Dag, DagNode, NewRegion
from eggcrate.backend.passes.saturate.eclasses import EClasses, ENode
from eggcrate.frontend.diagnostics import ReadError
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.limits import NEWEST_LLVM
from eggcrate.frontend.parser.generic import SEGMENT_ATTRIBUTES
from eggcrate.frontend.rewriter import Body, Builder, Name, Rewriter, type_of
from eggcrate.frontend.rewriter.printer import OperationSpec, violation


class BadRewrite(ReadError):
    code = "invalid-rule"

    def __init__(self, offset: int, problem: str) -> None:
        super().__init__(offset, f"a rewrite of this made invalid IR: {problem}")


def hint_for(enode: ENode, eclasses: EClasses) -> str:
    if enode.is_constant:
        return eclasses.constant_name(enode)
    return re.sub(r"[^\w$]", "_", enode.name.rpartition(".")[2])


def create(
    builder: Builder,
    spec: OperationSpec,
    operands: Sequence[Name],
    results: Sequence[Name],
    bodies: Sequence[Body],
    anchor: Operation,
    is_generic: bool = False,
) -> None:
    """Raises `BadRewrite`, at the anchor, if the operation breaks its format."""
    sizes = spec.operand_sizes
    try:
        made = builder.create(
            spec.name, operands, results, spec.attributes, sizes, is_generic, bodies
        )
    except ValueError as error:
        raise BadRewrite(anchor.start, str(error)) from None
    made.results = [builder.rewriter.names[name.number] for name in results]
    typed = [(name.spelling, type_of(name)) for name in operands]
    spec = replace(spec, operands=typed, regions=[()] * len(bodies))
    if problem := violation(spec, builder.rewriter.program.catalog, NEWEST_LLVM):
        raise BadRewrite(anchor.start, problem)


class Emission:
    def __init__(self, dag: Dag, rewriter: Rewriter) -> None:
        self._scope, self._dag, self._eclasses = dag.scope, dag, dag.eclasses
        self._rewriter = rewriter
        self._names: dict[DagNode, Name] = {}
        self._additions: defaultdict[Operation | NewRegion, list[DagNode]] = defaultdict(list)

    def deletions(self) -> Iterator[Change]:
        """Before extraction, tell what is unused, and what loses operands."""
        for operation in self._outermost():
            node = self._dag.of.get(operation)
            if node and not node.uses:
                yield Change("deleted", [operation], node.stated_cost)
            elif operation in self._scope.kept_operands:
                yield Change("deleted", [operation])

    def _outermost(self) -> Iterator[Operation]:
        """Yield the operations, but for those that go with one around them."""
        gone: set[Operation | None] = set()
        for operation in self._scope.places.operations:
            if operation.parent not in gone:
                yield operation
            node = self._dag.of.get(operation)
            if operation.regions and (operation.parent in gone or (node and not node.uses)):
                gone.add(operation)

    def edit(self) -> bool:
        """Tell whether anything changed."""
        rewriter, has_changed, node_of = self._rewriter, False, self._dag.of
        self._arrange()
        for operation in self._outermost():
            is_gone = (node := node_of.get(operation)) is not None and not node.uses
            if is_gone or operation in self._additions:
                point = rewriter.replace(operation) if is_gone else rewriter.before(operation)
                for new in self._additions[operation]:
                    self._build(Builder(rewriter, point), new)
                has_changed = True
            if not is_gone and operation in self._scope.kept_operands:
                self._drop_operands(operation)
                has_changed = True
            elif not is_gone:
                for index, name in self._renamed(operation):
                    rewriter.set_operand(operation, index, name)
                    has_changed = True
        return has_changed

    def _arrange(self) -> None:
        """Put each new operation after its operands, and give it the name of what it replaces."""
        for old in self._dag.movable:
            new, value = old.current, old.value
            is_heir = new.is_new and new.anchor is old.anchor and new not in self._names
            if is_heir and value and "#" not in value.name and not self._dag.of[value.owner].uses:
                self._names[new] = self._rewriter.name(value)  # So its uses need no edit.
        seen: set[DagNode] = set()
        pending = [(node, False) for node in reversed(self._dag.new) if node.uses]
        while pending:
            node, is_ready = pending.pop()
            if is_ready:
                assert node.anchor
                self._additions[node.holder or node.anchor] += [node] * (not node.is_result)
            elif node.is_new and node not in seen:
                seen.add(node)
                pending += [(node, True), *((c.current, False) for c in reversed(node.children))]

    def _renamed(self, operation: Operation) -> list[tuple[int, Name]]:
        dag = enumerate(self._dag.of[value] for value in operation.operands)
        names = ((index, self._name(each)) for index, each in dag if each.replacement)
        return [(n, name) for n, name in names if name.spelling != operation.operands[n].name]

    def _spec(self, node: DagNode) -> OperationSpec:
        spec = self._eclasses.spec(node.enode) if node.enode else None
        assert spec
        return spec

    def _name(self, node: DagNode) -> Name:
        node = node.current
        if node.value:
            return self._rewriter.name(node.value)
        if node not in self._names:
            self._names[node] = self._rewriter.fresh(*self._hint(node), self._scope.operation)
        return self._names[node]

    def _hint(self, node: DagNode) -> tuple[str, Type | None]:
        if not node.is_new:
            return "arg", self._eclasses.type_of(node.eclass)
        whole = node.children[0] if node.is_result else node
        assert whole.enode
        of = self._spec(whole).results[whole.results.index(node) if whole.results else 0]
        return hint_for(whole.enode, self._eclasses), of

    def _build(self, builder: Builder, node: DagNode) -> None:
        spec, anchor = self._spec(node), node.anchor
        assert node.enode and anchor
        operands = [*map(self._name, node.children[: len(node.enode.children)])]
        bodies = [self._body(node, index) for index in range(len(node.regions))]
        # A wrong rule may give a result another type than that of the name which it takes over.
        names = zip(map(self._name, node.results or [node]), spec.results, strict=True)
        results = [replace(name, type=of) for name, of in names]
        # Some attributes of operations with regions are only known in their custom spelling.
        is_generic = anchor.form == "generic" and anchor.format is not None and not bodies
        create(builder, spec, operands, results, bodies, anchor, is_generic)

    def _body(self, node: DagNode, index: int) -> Body:
        region, body = node.regions[index], Body()
        builder = Builder(self._rewriter, body.nodes)
        assert node.enode and node.anchor
        for argument in region.arguments:
            if not (implicit := self._eclasses.implicit(argument.eclass)):
                body.arguments.append(self._name(argument))
            elif argument.uses:
                create(builder, implicit, [], [self._name(argument)], [], node.anchor)
        for new in self._additions[region]:
            self._build(builder, new)
        end = OperationSpec(self._eclasses.terminator(node.enode, index))
        create(builder, end, [*map(self._name, region.yields)], [], [], node.anchor)
        return body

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
