"""Turns each choice between two tiles into a branch, on whose arms a move can stand."""

from eggcrate.backend.passes.sme.allocate.facts import Knowledge
from eggcrate.frontend.rewriter import REGION, Body, Rewriter


def without_selects(knowledge: Knowledge) -> Rewriter:
    tree = Rewriter(knowledge.facts.program)
    for operation, *operands in knowledge.facts.rows("selects-tile"):
        condition, *arms = map(tree.name, operands)
        of, node = operation.results[0].type.text, tree.node(operation)
        bodies = [Body(nodes=[tree.new(f"scf.yield {arm} : {of}")]) for arm in arms]
        text = f"scf.if {condition} -> ({of}) {REGION} else {REGION}"
        node.replacement = [tree.new(text, node.results, bodies)]
    return tree
