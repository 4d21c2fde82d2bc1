"""Parses the small languages of formats. lark is imported only for a text that is not cached."""

from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from eggcrate.frontend.caching import locked_cache
from eggcrate.frontend.disk_cache import FRONT_END, Memo

if TYPE_CHECKING:
    from lark import Lark


class Tree(NamedTuple):
    """A child is a tree, the text of a token, or None for a part that is left out."""

    data: str
    children: list[Any]

    def subtrees(self) -> Iterator["Tree"]:
        """Yield the deepest first, and those of one depth from left to right."""
        found = [self]
        for tree in found:
            found += (each for each in reversed(tree.children) if isinstance(each, Tree))
        yield from reversed(found)


class ParseError(Exception):
    def __init__(self, offset: int, column: int, is_at_end: bool) -> None:
        self.offset, self.column, self.is_at_end = offset, column, is_at_end


@locked_cache()
def parsed() -> Memo:
    """The built-in format files, and the texts in formats, that some run has parsed."""
    return Memo("formats", FRONT_END)


@cache
def _parser(file: str, start: str) -> "Lark":
    from lark import Lark

    grammar = Path(__file__).with_name(file).read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", start=start)


def _listed(root: Any) -> list[tuple[str, list[Any]]]:
    """List lark's subtrees, each with the places of its own in the list. They may nest deeply."""
    trees = [*root.iter_subtrees()]
    places = {id(tree): place for place, tree in enumerate(trees)}

    def plain(child: object) -> str | int | None:
        return str(child) if isinstance(child, str) else places.get(id(child))

    return [(str(tree.data), [*map(plain, tree.children)]) for tree in trees]


def _built(listed: list[tuple[str, list[Any]]]) -> Tree:
    trees: list[Tree] = []
    for data, children in listed:
        trees.append(Tree(data, [trees[c] if isinstance(c, int) else c for c in children]))
    return trees[-1]


@lru_cache(maxsize=1024)
def parse(text: str, start: str, file: str = "grammar.lark") -> Tree:
    """The tree is shared. Raises `ParseError`."""
    key = f"{file} {start} {text}"
    if (listed := parsed().get(key)) is None:
        from lark import UnexpectedInput, UnexpectedToken

        try:
            tree = _parser(file, start).parse(text)
        except UnexpectedInput as error:
            is_at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
            raise ParseError(error.pos_in_stream or 0, error.column, is_at_end) from None
        parsed().put(key, listed := _listed(tree))
    return _built(listed)
