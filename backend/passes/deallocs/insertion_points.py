"""Finds where the code of a site or a handoff goes, and makes room for it if there is none."""

from eggcrate.backend.facts import Term
from eggcrate.frontend.ir.core import Block, Operation
from eggcrate.frontend.rewriter import REGION, Body, Builder, Name, Node, Rewriter


def position(site: Term) -> tuple[Block, int]:
    """Return the block and the point at which a site's code sees the program."""
    (subject,) = site.arguments
    if site.constructor == "block-start":
        return subject, subject.entry
    operation = subject.arguments[0] if site.constructor == "on-transfer" else subject
    return operation.block, operation.exit if site.constructor == "after-op" else operation.entry


class Places:
    def __init__(self, tree: Rewriter) -> None:
        self._tree = tree
        self._jumps: dict[Term, Node] = {}
        self._choices: dict[Operation, Node] = {}

    def code(self, site: Term) -> Builder:
        tree, (subject,) = self._tree, site.arguments
        if site.constructor == "after-op":
            return Builder(tree, tree.node(subject).after)
        if site.constructor == "block-start":
            return Builder(tree, tree.body(subject).nodes[0].before)
        if site.constructor == "in-missing-region":
            missing = next(n for n, region in enumerate(subject.regions) if not region.blocks)
            return Builder(tree, tree.terminator(subject, missing).before)
        return Builder(tree, self._sole_way(subject).before)

    def handed(self, way: Term) -> list[Name]:
        """Return the values of a handoff, to be changed."""
        operation = way.arguments[0]
        if way.constructor != "branch-of":
            return self._sole_way(way).handed
        if way in self._jumps:
            return self._jumps[way].passed[0]
        return self._tree.node(operation).passed[way.arguments[1]]

    def results(self, operation: Operation) -> list[Name]:
        node = self._tree.node(operation) if operation.regions else self._choice(operation)
        return node.results

    def _sole_way(self, way: Term) -> Node:
        """Return an operation that runs just when the handoff is made."""
        operation = way.arguments[0]
        if way.constructor == "pick-of":
            arm: int = operation.operands.index(way.arguments[1]) - 1
            return self._choice(operation).regions[arm][0].nodes[-1]
        if way.constructor != "branch-of" or len(operation.successors) < 2:
            return self._tree.node(operation)
        if way not in self._jumps:
            self._jumps[way] = self._tree.split_edge(operation, way.arguments[1])
        return self._jumps[way]

    def _choice(self, select: Operation) -> Node:
        """A `select` that takes ownership becomes an `scf.if`, whose arms can free the other."""
        if select not in self._choices:
            node = self._tree.node(select)
            arms = [Body(nodes=[Node(None, "scf.yield", [[name]])]) for name in node.operands[1:]]
            self._choices[select] = self._tree.new("", node.results, arms)
            node.replacement = [self._choices[select]]
        return self._choices[select]

    def finish(self) -> None:
        """Write what depends on the final results."""
        for select, choice in self._choices.items():
            condition = self._tree.name(select.operands[0])
            types = ", ".join(name.type.text for name in choice.results if name.type)
            choice.text = f"scf.if {condition} -> ({types}) {REGION} else {REGION}"
            choice.fields = [[condition]]
