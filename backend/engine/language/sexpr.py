"""Reads the s-expressions of a rule file, keeping their places."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from eggcrate.frontend.diagnostics import Diagnostic, diagnose
from eggcrate.frontend.source import Source

_TOKEN = re.compile(r'((?:\s+|;[^\r\n]*)*+)([()]|"(?:[^"\\]|\\.)*+"|[^\s()";]+|"|\Z)', re.DOTALL)
# A string or a comment.
PROSE = r'"(?:[^"\\]|\\.)*+"|;[^\r\n]*+'
_DEEPEST, _LARGEST = 100, 20_000


class RuleError(Exception):
    """A fault in a rule file."""

    def __init__(self, source: Source, offset: int, message: str) -> None:
        super().__init__(message)
        self.diagnostic: Diagnostic = diagnose(source, offset, "error", "invalid-rule", message)


class Node(NamedTuple):
    """An atom with its `text`, or a list with its `items`."""

    source: Source
    offset: int
    text: str = ""
    items: tuple["Node", ...] = ()
    # For a list, the white space and comments before it.
    lead: str = ""

    @property
    def head(self) -> str:
        return self.items[0].text if self.items else ""

    @property
    def contents(self) -> str:
        """A string without its quotes and escapes, or else the atom as it is."""
        return re.sub(r'\\(["\\])', r"\1", self.text[1:-1]) if self.text[:1] == '"' else self.text

    @property
    def comment(self) -> str:
        """The words of the comment just above it."""
        above = re.split(r"\n\s*\n", self.lead)[-1]
        return " ".join(" ".join(re.findall(r";+([^\r\n]*)", above)).split())

    def __str__(self) -> str:
        return self.text or f"({' '.join(map(str, self.items))})"

    def error(self, message: str) -> RuleError:
        return RuleError(self.source, self.offset, message)

    def as_list(self, what: str) -> tuple["Node", ...]:
        if self.text:
            raise self.error(f"expected {what} in parentheses")
        return self.items

    def as_name(self, what: str) -> str:
        if not re.fullmatch(r"[^\W\d][\w./*!?<>=+'-]*", self.text):
            raise self.error(f"expected {what}")
        return self.text


def walk(root: Node) -> Iterator[Node]:
    """Yield a node and all in it. One that was put together from shared parts may be too large."""
    pending = [(root, 0)]
    for _ in range(_LARGEST):
        node, depth = pending.pop()
        if depth > _DEEPEST:
            break
        yield node
        pending += ((item, depth + 1) for item in reversed(node.items))
        if not pending:
            return
    raise root.error("written out in full, this term is too large")


def quoted(text: str) -> str:
    return '"{}"'.format(re.sub(r'(["\\])', r"\\\1", text))


def read_nodes(source: Source, first: int = 0, end: int | None = None) -> list[Node]:
    if source.is_utf16:
        raise RuleError(source, 0, "this file is UTF-16; save it as UTF-8")
    items: list[Node] = []
    unclosed: list[tuple[int, str, list[Node]]] = []
    for match in _TOKEN.finditer(source.text, first or source.start, end or len(source.text)):
        token, offset = match[2], match.start(2)
        if token == "(":
            if len(unclosed) == _DEEPEST:
                raise RuleError(source, offset, f"lists are nested more than {_DEEPEST} deep")
            unclosed.append((offset, match[1], items))
            items = []
        elif token == ")":
            if not unclosed:
                raise RuleError(source, offset, "this ')' closes nothing")
            start, lead, outer = unclosed.pop()
            outer.append(Node(source, start, "", tuple(items), lead))
            items = outer
        elif token == '"':
            raise RuleError(source, offset, "this string is never closed")
        elif not token.isascii() and re.search("[\udc80-\udcff]", token):
            raise RuleError(source, offset, "this is not UTF-8; save the file as UTF-8")
        elif token:
            items.append(Node(source, offset, token))
    if unclosed:
        raise RuleError(source, unclosed[0][0], "this '(' is never closed")
    return items
