"""Settles how the values of an edited function are spelled. A name is kept unless it clashes."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from eggcrate.frontend.rewriter.fresh_names import FreshNames
from eggcrate.frontend.rewriter.nodes import Body, Name, Node, walk


def result_groups(results: Sequence[Name]) -> list[list[Name]]:
    """Results such as `%r#0` and `%r#1` are defined together."""

    def key(name: Name) -> object:
        return name.spelling.partition("#")[0] if "#" in name.spelling and not name.is_new else name

    return [list(group) for _, group in groupby(results, key)]


class Spellings:
    def __init__(self, root: Node) -> None:
        self.of: dict[Name, str] = {}
        defined = (name for node in walk(root) for name in _definitions(node))
        self._fresh = FreshNames(n.spelling.partition("#")[0] for n in defined if not n.is_new)
        self._visible: set[str] = set()
        stack = [self._inside(root)]
        while stack:
            if (inner := next(stack[-1], None)) is None:
                stack.pop()
            else:
                stack.append(self._inside(inner))

    def _inside(self, holder: Node) -> Iterator[Node]:
        """Define what the regions hold. The caller does so for each operation that is yielded."""
        # Unknown syntax may have a scope of its own, in which a name can be defined again.
        outer = self._visible
        if holder.origin and holder.origin.format is None:
            self._visible = set()
        for region in holder.regions:
            scope: list[str] = []
            for body in region:
                scope += (self._define([name]) for name in body.arguments)
                for node in body:
                    if node.regions:
                        yield node
                    if not _stays_unnamed(node):
                        scope += map(self._define, result_groups(node.results))
            self._visible.difference_update(scope)
        self._visible = outer

    def _define(self, group: Sequence[Name]) -> str:
        base = group[0].spelling.partition("#")[0]
        if group[0].is_new or not base or base in self._visible:
            base = self._fresh.like(base)
        self._visible.add(base)
        for number, name in enumerate(group):
            self.of[name] = base if len(group) == 1 else f"{base}#{number}"
        return base


def _definitions(node: Node) -> Iterator[Name]:
    bodies: Iterator[Body] = (body for region in node.regions for body in region)
    yield from node.results
    yield from (name for body in bodies for name in body.arguments)


def _stays_unnamed(node: Node) -> bool:
    return not any(name.spelling or name.is_new for name in node.results)
