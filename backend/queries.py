"""Finds the table that answers a query: a relation by its name, or the matches of a pattern."""

import re
from collections.abc import Sequence
from itertools import islice

from eggcrate.backend.engine.language.compile import Translated, Translator
from eggcrate.backend.engine.language.sexpr import Node
from eggcrate.backend.engine.language.symbols import Namespace, Sort, Table, plain_name
from eggcrate.backend.engine.runtime.stratify import Library
from eggcrate.backend.facts import Facts
from eggcrate.backend.selection import Selection, offset_of
from eggcrate.frontend.diagnostics import UnknownName, suggestion
from eggcrate.frontend.ir.core import Operation, Value

_HERE = "@here"


def find_relation(library: Library, name: str) -> Table:
    namespace = library.user.namespace
    table = namespace.find(name)
    if table is None:
        hint = suggestion(name, namespace.names_near(name)) or "; `eggcrate relations` lists them"
        if name.startswith("("):
            hint = "; give the relation and its arguments without parentheses"
        elif name.startswith(("%", "@")):
            hint = f"; a relation comes first, as in: space {name}"
        elif " " in name.strip():
            hint = f"; a pattern needs parentheses: '({name})'"
        raise UnknownName(f"unknown relation '{name}'{hint}")
    if library.is_rewriting(table):
        raise UnknownName(f"'{name}' has rows only while --saturate runs")
    return table


def match_pattern(
    facts: Facts,
    selection: Selection,
    pattern: Sequence[Node],
    near: int | None = None,
    namespace: Namespace | None = None,
) -> Table:
    """Return a table with a column for each variable.

    `near` is the offset of a comment that holds the pattern. A name then means the nearest value.
    """
    translator = _QueryTranslator(facts, selection, pattern[0], near)
    translator.namespace = namespace or translator.namespace
    translator.match(pattern)
    rule = translator.rule
    for table in (*rule.reads, *(absence.table for absence in rule.absences)):
        if facts.library.is_rewriting(table):
            raise rule.node.error(f"'{plain_name(table)}' has rows only while --saturate runs")
    shown = {
        n: (text, sort) for n, (text, sort) in translator.variables.items() if sort and n[0] != "_"
    }
    name = facts.evaluation.graph.fresh_name("query")
    answer = Table(name, "relation", [sort for _, sort in shown.values()], None, [*shown])
    translator.is_matching = False
    translator.row(answer, [text for text, _ in shown.values()])
    facts.evaluation.ask(rule)
    return answer


class _QueryTranslator(Translator):
    """Also knows the program's values and operations by their names."""

    def __init__(self, facts: Facts, selection: Selection, node: Node, near: int | None) -> None:
        super().__init__(facts.library.user.namespace, node, "query")
        self._program = facts.program
        self._graph = facts.evaluation.graph
        self._selection = selection
        self._near = near

    def is_constant(self, node: Node) -> bool:
        is_placed = re.fullmatch(r"[\w$.]+\.[\w$.]+(:\d+){1,2}", node.text)
        return node.text.startswith(("%", "@")) or bool(is_placed)

    def atom(self, node: Node, expected: Sort | None) -> Translated:
        if not self.is_constant(node):
            return super().atom(node, expected)
        part = self._part(node)
        if isinstance(part, Value) and expected and expected.name == "Op":
            part = part.owner
        assert self.namespace.schema
        table = self.namespace.schema.tables["value-id" if isinstance(part, Value) else "op-id"]
        # Making the term first lets `not` ask about a part that no table mentions.
        self._graph.run(f"({table.name} {part.id})")
        return self.look_up(table, [str(part.id)]), table.output

    def _nearness(self, part: Value | Operation, comment: int) -> tuple[bool, bool, bool, int]:
        """A comment means the part in its own function, and there the last one before it."""
        operation = part.owner if isinstance(part, Value) else part
        holders = (op for op in (operation, *operation.ancestors()) if op.symbol is not None)
        is_inside = any(op.start <= comment < op.end for op in islice(holders, 1))
        offset = offset_of(part)
        spans = self._program.spans
        shares_chunk = any(
            s.start <= min(offset, comment) <= max(offset, comment) < s.end for s in spans
        )
        return shares_chunk, is_inside, offset < comment, -abs(offset - comment)

    def _part(self, node: Node) -> Value | Operation:
        source, near = self._program.source, self._near
        if node.text == _HERE and near is not None:
            start = source.offset(source.place(near)[0], 1)
            later = (
                op for op in self._program.operations if op.start >= start and op.form != "implicit"
            )
            if operation := next(later, None):
                return operation
        found = self._selection.parts(node.text)
        if not found:
            hint = suggestion(node.text, self._selection.known_names(node.text))
            raise node.error(f"the program has no {node.text}{hint}")
        if near is not None:
            return max(found, key=lambda part: self._nearness(part, near))
        if len(found) > 1:
            names = ", ".join(str(self._selection.named(part)) for part in found[:5])
            raise node.error(f"{node.text} may be any of {names}{', ...' * (len(found) > 5)}")
        return found[0]
