"""Finds where the code of a site or a transfer goes, and makes room for it if there is none."""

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


class InsertionPoints:
    def __init__(self, rewriter: Rewriter) -> None:
        self._rewriter = rewriter
        self._jumps: dict[Term, Node] = {}
        self._choices: dict[Operation, Node] = {}

    def code(self, site: Term) -> Builder:
        rewriter, (subject,) = self._rewriter, site.arguments
        if site.constructor == "after-op":
            return Builder(rewriter, rewriter.after(subject))
        if site.constructor == "block-start":
            return Builder(rewriter, rewriter.body(subject).nodes[0].before)
        if site.constructor == "in-missing-region":
            missing = next(n for n, region in enumerate(subject.regions) if not region.blocks)
            return Builder(rewriter, rewriter.terminator(subject, missing).before)
        return Builder(rewriter, self._runs_with(subject).before)

    def handed(self, transfer: Term) -> list[Name]:
        """Return the values of a transfer, to be changed."""
        operation = transfer.arguments[0]
        if transfer.constructor != "branch-of":
            return self._runs_with(transfer).handed
        if transfer in self._jumps:
            return self._jumps[transfer].passed[0]
        successor: int = transfer.arguments[1]
        return self._rewriter.node(operation).passed[successor]

    def results(self, operation: Operation) -> list[Name]:
        node = self._rewriter.node(operation) if operation.regions else self._choice(operation)
        return node.results

    def _runs_with(self, transfer: Term) -> Node:
        """Return an operation that runs just when the transfer is made."""
        operation = transfer.arguments[0]
        if transfer.constructor == "pick-of":
            arm: int = operation.operands.index(transfer.arguments[1]) - 1
            return self._choice(operation).regions[arm][0].nodes[-1]
        if transfer.constructor != "branch-of" or len(operation.successors) < 2:
            return self._rewriter.node(operation)
        if transfer not in self._jumps:
            self._jumps[transfer] = self._rewriter.split_edge(operation, transfer.arguments[1])
        return self._jumps[transfer]

    def _choice(self, select: Operation) -> Node:
        """A `select` that takes ownership becomes an `scf.if`, whose arms can free the other."""
        if select not in self._choices:
            node = self._rewriter.node(select)
            arms = [Body(nodes=[Node(None, "scf.yield", [[name]])]) for name in node.operands[1:]]
            self._choices[select] = self._rewriter.new("", node.results, arms)
            node.replacement = [self._choices[select]]
        return self._choices[select]

    def finish(self) -> None:
        """Write what depends on the final results."""
        for select, choice in self._choices.items():
            condition = self._rewriter.name(select.operands[0])
            types = ", ".join(name.type.text for name in choice.results if name.type)
            choice.text = f"scf.if {condition} -> ({types}) {REGION} else {REGION}"
            choice.fields = [[condition]]
