"""Spells values. A new one is named like its hint, and an old one is kept unless it clashes."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import groupby

from eggcrate.frontend.ir.core import Block, Operation
from eggcrate.frontend.rewriter.nodes import Body, Name, Node, walk


class _FreshNames:
    def __init__(self, taken: Iterable[str], outer: Sequence[Container[str]] = ()) -> None:
        self._taken, self._outer, self._counts = set(taken), outer, Counter[str]()

    def like(self, hint: str) -> str:
        stem = hint.lstrip("%").replace("#", "_")
        name = stem = f"%{stem}" if stem and not stem[0].isdigit() else f"%v{stem}"
        while name in self._taken or any(name in names for names in self._outer):
            name = f"{stem}_{self._counts[stem]}"
            self._counts[stem] += 1
        self._taken.add(name)
        return name


class ScopedNames:
    """Makes names that clash with none that an operation sees or holds."""

    def __init__(self) -> None:
        self._scopes: dict[Operation, _FreshNames] = {}
        self._blocks: dict[Block, set[str]] = {}

    def like(self, hint: str, scope: Operation) -> str:
        if scope not in self._scopes:
            around = [op.block for op in (scope, *scope.ancestors()) if op.block]
            self._blocks |= {b: set(_defined_in(b)) for b in around if b not in self._blocks}
            inside = (name for block in _blocks_in(scope) for name in _defined_in(block))
            self._scopes[scope] = _FreshNames(inside, [self._blocks[block] for block in around])
        return self._scopes[scope].like(hint)


def _blocks_in(holder: Operation) -> Iterator[Block]:
    pending = [holder]
    while pending:
        for block in (block for region in pending.pop().regions for block in region.blocks):
            yield block
            pending += [operation for operation in block.operations if operation.regions]


def _defined_in(block: Block) -> list[str]:
    values = block.arguments + [value for op in block.operations for value in op.results]
    return [value.name.partition("#")[0] for value in values]


def result_groups(results: Sequence[Name]) -> list[list[Name]]:
    """Results such as `%r#0` and `%r#1` are defined together."""

    def key(name: Name) -> object:
        return name.spelling.partition("#")[0] if "#" in name.spelling and not name.is_new else name

    return [list(group) for _, group in groupby(results, key)]


class Spellings:
    """The spelling of each value that a copied function defines."""

    def __init__(self, root: Node) -> None:
        self.of: dict[Name, str] = {}
        defined = (name for node in walk(root) for name in _definitions(node))
        self._fresh = _FreshNames(n.spelling.partition("#")[0] for n in defined if not n.is_new)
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
