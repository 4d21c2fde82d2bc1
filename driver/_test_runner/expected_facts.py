"""Checks the facts of a program against comments such as `// expected-fact: (space %r "1")`."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from eggcrate._comments import comments
from eggcrate._test_runner.expectations import Mismatch
from eggcrate.backend.engine.language.sexpr import Node, RuleError, read_nodes
from eggcrate.backend.facts import Facts
from eggcrate.backend.queries import match_pattern
from eggcrate.backend.selection import Selection, position
from eggcrate.frontend.diagnostics import Diagnostic

_FACT = re.compile(r"expected-fact\b:?")
_MOST_SHOWN_ROWS = 5


class ExpectedFacts:
    def __init__(self, facts: Facts, built_in_files: Collection[str | None]) -> None:
        """A test of built-in files sees the tables of their module, and what the others export."""
        self._facts, self._namespace = facts, None
        library = facts.library
        for module in library.modules:
            if any(source.name in built_in_files for source in module.sources):
                self._namespace = replace(
                    library.built_in.namespace, tables=module.namespace.tables
                )
        self._selection = Selection(facts.program)

    def failures(self) -> Iterator[Diagnostic]:
        source = self._facts.program.source
        for comment in comments(source):
            if match := _FACT.search(source.text, *comment.span()):
                try:
                    pattern = read_nodes(source, match.end(), comment.end())
                    if not pattern:
                        raise RuleError(source, match.start(), "expected a pattern in parentheses")
                    if not self._rows(pattern):
                        yield self._mismatch(pattern).diagnostic(source)
                except RuleError as error:
                    yield error.diagnostic

    def _rows(self, pattern: Sequence[Node]) -> list[tuple[Any, ...]]:
        near = pattern[0].offset
        table = match_pattern(self._facts, self._selection, pattern, near, self._namespace)
        return self._facts.rows_of(table)

    def _mismatch(self, pattern: Sequence[Node]) -> Mismatch:
        """Blame the first fact after which nothing matches."""
        culprit = pattern[-1]
        for length in range(1, len(pattern)):
            with suppress(RuleError):  # A `not` may need a variable that comes later.
                if not self._rows(pattern[:length]):
                    culprit = pattern[length - 1]
                    break
        return Mismatch(culprit.offset, f"nothing matches this{self._instead(culprit)}")

    def _instead(self, fact: Node) -> str:
        """For a fact about a named part, tell which rows that part has."""
        atom = fact.items[1] if fact.head == "not" else fact
        if len(atom.items) > 2 and atom.items[1].text.startswith(("%", "@")):
            others = [
                each._replace(text=f"v{n}", items=()) for n, each in enumerate(atom.items[2:])
            ]
            with suppress(RuleError):
                rows = sorted(
                    self._rows([atom._replace(items=(*atom.items[:2], *others))]), key=position
                )
                spelled = (
                    " ".join(str(self._selection.named(cell)) for cell in row) for row in rows
                )
                listed = ", ".join([*spelled][:_MOST_SHOWN_ROWS]) or "no row"
                return f"; '{atom.head}' of {atom.items[1].text} has {listed}"
        return ""
