"""Builds a run of new operations for a tree."""

from collections.abc import Iterator
from contextlib import contextmanager

from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.rewriter.nodes import Body, Name, Node, Rewriter


class Builder:
    """Appends to a list such as `Node.before`. Texts are f-strings that hold names."""

    def __init__(self, tree: Rewriter, nodes: list[Node]) -> None:
        self.tree, self.nodes = tree, nodes

    def emit(self, text: str, *results: Name) -> Node:
        self.nodes.append(self.tree.new(text, results))
        return self.nodes[-1]

    def value(self, hint: str, of: Type | str | None, text: str) -> Name:
        name = self.tree.fresh(hint, of)
        self.emit(text, name)
        return name

    @contextmanager
    def holding(self, text: str, *arguments: Name) -> Iterator["Builder"]:
        """Emit an operation whose text has one `REGION`, and names its arguments."""
        body = Body(arguments=list(arguments))
        self.nodes.append(self.tree.new(text, bodies=[body]))
        yield Builder(self.tree, body.nodes)
