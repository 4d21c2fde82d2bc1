"""Finds the table that answers a query: a relation by its name, or the matches of a pattern."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count, islice
from typing import NamedTuple

from eggcrate.backend.engine.language.built_in import source_of
from eggcrate.backend.engine.language.commands import RULE_COMMANDS
from eggcrate.backend.engine.language.compile import Translated, Translator
from eggcrate.backend.engine.language.operation_terms import read_operation
from eggcrate.backend.engine.language.patterns import PatternTranslator
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.sexpr import Node, RuleError, quoted, read_nodes
from eggcrate.backend.engine.language.symbols import Namespace, Sort, Table, plain_name
from eggcrate.backend.engine.runtime.stratify import Library, check_conditions
from eggcrate.backend.facts import Facts
from eggcrate.backend.selection import Selection, offset_of
from eggcrate.frontend.diagnostics import UnknownName, suggestion
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.source import Source

# The name of the file that a pattern is reported in.
PATTERN = "<query>"
_HERE = "@here"
_answers = count()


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
    return table


def find_rules(library: Library, name: str) -> list[Rule]:
    """Return a rule for each command of this name, or at this place, such as `mine.egg:12`.

    The user's rules hide the built-in rewrites, and those the rules of the analyses.
    """
    file, _, line = name.rpartition(":")
    known: list[str] = []
    for rules in _candidates(library, name):
        found: dict[int, Rule] = {}
        for rule in rules:
            source = rule.node.source
            is_there = f"/{source.name}".endswith(f"/{file}") and line.isdecimal()
            if rule.facts and rule.node.head in RULE_COMMANDS:
                known.append(rule.name)
                if rule.name == name or (is_there and _spans(rule.node, int(line))):
                    found.setdefault(id(rule.node), rule)
        if found:
            return [*found.values()]
    advice = "; give its :name, or its place, as in mine.egg:12"
    raise UnknownName(f"unknown rule '{name}'{suggestion(name, known) or advice}")


def _candidates(library: Library, name: str) -> Iterator[Sequence[Rule]]:
    """A built-in rule is translated only when it is looked at."""
    yield [*library.user.rules, *(each.rule for each in library.user.pricings)]
    yield [*library.rewrites.rules, *(each.rule for each in library.rewrites.pricings)]
    file = name.rpartition(":")[0]
    sources = (source for module in library.modules for source in module.sources)
    near = {
        s.name
        for s in sources
        if quoted(name) in s.text or s.name.endswith(f"/{file}") or s.name == file
    }
    yield [rule for rule in library.built_in.rules if source_of(rule).name in near]


def _spans(node: Node, line: int) -> bool:
    lines = [node.source.place(each.offset)[0] for each in (node, node.items[-1])]
    return lines[0] <= line <= lines[1]


class Question(NamedTuple):
    """A rule that puts each match of a pattern into a table of its own."""

    rule: Rule
    answer: Table
    # What the pattern's names stand for: parts of the program, and cells of the rule.
    constants: Mapping[str, Value | Operation]
    variables: Mapping[str, str]

    def is_about_terms(self, library: Library) -> bool:
        return any(map(library.is_rewriting, self.rule.reads))


def pattern_nodes(text: str) -> list[Node]:
    return read_nodes(Source(PATTERN, text))


def answer_table(translator: Translator, is_shown: Callable[[str], bool]) -> Table:
    """End a rule with a row of its variables."""
    variables = translator.variables.items()
    shown = {name: (text, sort) for name, (text, sort) in variables if sort and is_shown(name)}
    name = f"answer::{next(_answers)}"
    answer = Table(name, "relation", [sort for _, sort in shown.values()], None, [*shown])
    translator.is_matching = False
    translator.row(answer, [text for text, _ in shown.values()])
    return answer


def read_question(
    facts: Facts,
    selection: Selection,
    pattern: Sequence[Node],
    near: int | None = None,
    namespace: Namespace | None = None,
    is_of_terms: bool = False,
) -> Question:
    """With `is_of_terms`, a value that nothing else gives a sort stands for its expression."""
    translator = _QueryTranslator(facts, selection, pattern[0], near, namespace, is_of_terms)
    translator.match([translator.as_fact(node, index) for index, node in enumerate(pattern)])
    rule = translator.rule
    if absence := next((a for a in rule.absences if facts.library.is_rewriting(a.table)), None):
        raise absence.node.error("'not' cannot ask about expressions, as they keep growing")
    answer = answer_table(translator, lambda name: name[0] != "_")
    cells = {name: text for name, (text, _) in translator.variables.items()}
    question = Question(rule, answer, translator.constants, cells)
    if question.is_about_terms(facts.library):
        check_conditions(rule, {*filter(facts.library.is_rewriting, rule.reads)})
    return question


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
    rule, answer, *_ = read_question(facts, selection, pattern, near, namespace)
    for table in filter(facts.library.is_rewriting, rule.reads):
        raise rule.node.error(f"'{plain_name(table)}' has rows only while --saturate runs")
    facts.evaluation.ask(rule)
    return answer


class _QueryTranslator(PatternTranslator):
    """Also knows the program's values and operations by their names."""

    def __init__(
        self,
        facts: Facts,
        selection: Selection,
        node: Node,
        near: int | None,
        namespace: Namespace | None,
        is_of_terms: bool,
    ) -> None:
        super().__init__(namespace or facts.library.user.namespace, node, "query")
        self.unstated_flags = []
        self.constants: dict[str, Value | Operation] = {}
        self._is_of_terms, self._rewrites = is_of_terms, facts.library.user_rewrites
        self._program = facts.program
        self._selection = selection
        self._near = near

    def is_constant(self, node: Node) -> bool:
        is_placed = re.fullmatch(r"[\w$.]+\.[\w$.]+(:\d+){1,2}", node.text)
        return node.text.startswith(("%", "@")) or bool(is_placed)

    def as_fact(self, node: Node, index: int) -> Node:
        """An operation's term may stand alone, unless it fits the relation of that name."""
        table = self.namespace.find(node.head) if node.head else None
        has_options = any(item.text.startswith(":") for item in node.items)
        if not self.is_expression(node) or (
            table and len(table.inputs) == len(node.items) - 1 and not has_options
        ):
            return node
        made = (each.operation for rule in self._rewrites for each in rule.writes)
        names = {each.name for each in (*self._program.operations, *made) if each}
        try:
            read_operation(node, self.namespace.catalog)
        except RuleError:
            return node
        if "." in node.head and not table and node.head not in names:
            return node
        equals, name = (Node(node.source, node.offset, w) for w in ("=", f"term{index or ''}"))
        return node._replace(items=(equals, name, node))

    def equation(self, node: Node, expected: Sort | None) -> Translated:
        sorts = [self.sort_of(side) for side in node.items[1:]]
        has_value = any(map(self.is_constant, node.items[1:]))
        is_of_terms = self._sort("Expr") in sorts or (self._is_of_terms and has_value)
        return super().equation(node, self._sort("Expr") if is_of_terms else expected)

    def term(self, node: Node, expected: Sort | None, into: str = "") -> Translated:
        if expected is not self._sort("Expr") or not self.is_constant(node):
            return super().term(node, expected, into)
        value = super().term(node, self._sort("Value"))[0]
        return self._row("term-of", value, into=into), expected

    def atom(self, node: Node, expected: Sort | None) -> Translated:
        if not self.is_constant(node):
            return super().atom(node, expected)
        part = self.constants[node.text] = self._part(node)
        if isinstance(part, Value) and expected and expected.name == "Op":
            part = part.owner
        return str(part.id), self._sort("Value" if isinstance(part, Value) else "Op")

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
