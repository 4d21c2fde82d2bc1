"""Checks one rule, and translates it into egglog's terms.

Variables are renamed, so they never clash with a table. `(not ...)` is kept apart, since egglog
has no negation.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from eggcrate.backend.engine.sexpr import Node
from eggcrate.backend.engine.tables import (
    ENTITIES,
    Namespace,
    Sort,
    Table,
    plain_name,
)
from eggcrate.frontend.diagnostics import ReadError, counted, suggestion
from eggcrate.frontend.literal_parser import parse_attribute

# What a rule may call besides tables. None of these reaches outside the e-graph.
PRIMITIVES = frozenset(
    re.findall(
        r"\S+",
        """
        + - * / % & | ^ << >> not-i64 log2 abs neg min max < > <= >= != and or xor =>
        bool-= bool-< bool-> bool-<= bool->= to-string to-f64 to-i64 replace count-matches
        ordering-min ordering-max set-of set-empty set-insert set-remove set-union set-diff
        set-intersect set-contains set-not-contains set-length set-get vec-of vec-empty vec-push
        vec-pop vec-append vec-contains vec-not-contains vec-length vec-get vec-set vec-remove
        map-empty map-insert map-get map-remove map-contains map-not-contains map-length
        multiset-of multiset-insert multiset-remove multiset-contains multiset-not-contains
        multiset-length
        """,
    )
)
_LITERALS = [
    (re.compile(r'".*"', re.DOTALL), "String"),
    (re.compile(r"-?[0-9]+"), "i64"),
    (re.compile(r"-?[0-9]+\.[0-9]*(?:e-?[0-9]+)?"), "f64"),
    (re.compile("true|false"), "bool"),
]


@dataclass
class Absence:
    """A `(not (table ...))`. Its keys are the variables that the rest of the rule binds."""

    table: Table
    pattern: str
    keys: dict[str, Sort]
    node: Node


@dataclass(eq=False)
class Rule:
    node: Node
    name: str
    body: str = ""
    head: str = ""
    # In the order written: a rule is skipped at the first of these that is empty.
    reads: list[Table] = field(default_factory=list)
    absences: list[Absence] = field(default_factory=list)
    writes: list[Table] = field(default_factory=list)
    unions: list[Sort] = field(default_factory=list)


def _space(node: Node) -> Node:
    """Spell a memory space as the schema's tables do, so that "1 : i64" is "1"."""
    if not node.text.startswith('"'):
        return node
    try:
        space = parse_attribute(re.sub(r'\\(["\\])', r"\1", node.text[1:-1])).as_space
    except ReadError:
        example = 'such as "1" or "#gpu.address_space<workgroup>"'
        raise node.error(f"a memory space is an MLIR attribute, {example}") from None
    return node._replace(text='"{}"'.format(re.sub(r'(["\\])', r"\\\1", space)))


class Translator:
    def __init__(self, namespace: Namespace) -> None:
        self._namespace = namespace
        # Each bound variable, with its sort where a table's column tells it.
        self._bound: dict[str, Sort | None] = {}
        self._mentioned: list[Table] = []
        self._binds = True
        self._wildcards = 0

    def rule(self, node: Node, name: str, body: Sequence[Node], head: Sequence[Node]) -> Rule:
        rule = Rule(node, name)
        self._mentioned = rule.reads
        rule.body = " ".join(self._fact(fact) for fact in body if fact.head != "not")
        rule.absences = [self._absence(fact) for fact in body if fact.head == "not"]
        self._mentioned, self._binds = rule.writes, False
        rule.head = " ".join(self._action(action, rule) for action in head)
        return rule

    def merge(self, node: Node) -> str:
        self._bound, self._binds = {"old": None, "new": None}, False
        text = self._term(node, None)[0]
        if self._mentioned:
            raise node.error("a merge may use only 'old', 'new' and primitives")
        return text.replace("?old", "old").replace("?new", "new")

    def _fact(self, node: Node) -> str:
        node.as_list("a fact")
        if node.head != "=":
            return self._term(node, None)[0]
        left, right = self._arguments(node, 2)
        if left.text:  # The other side may tell the variable's sort.
            left, right = right, left
        left_text, sort = self._term(left, None)
        return f"(= {self._term(right, sort)[0]} {left_text})"

    def _absence(self, node: Node) -> Absence:
        (atom,) = self._arguments(node, 1)
        table = self._table(atom)
        keys, texts = {}, []
        for item, sort in zip(self._columns(atom, table), table.inputs, strict=True):
            if not item.text:
                raise item.error("inside 'not', expected a variable or a literal")
            if item.text in self._bound:
                keys[f"?{item.text}"] = sort
            elif item.text != "_" and not self._literal_sort(item):
                raise item.error(f"nothing binds '{item.text}'; write _ for any value")
            texts.append(self._term(item, sort)[0])
        return Absence(table, f"({table.name} {' '.join(texts)})", keys, node)

    def _action(self, node: Node, rule: Rule) -> str:
        node.as_list("an action")
        if node.head == "let":
            name, value = self._arguments(node, 2)
            text, self._bound[name.as_name("a variable")] = self._term(value, None)
            return f"(let ?{name.text} {text})"
        if node.head == "set":
            target, value = self._arguments(node, 2)
            table = self._table(target)
            if table.kind != "function":
                raise target.error(f"'{target.head}' is no function, so it cannot be set")
            return f"(set {self._call(target, table)} {self._term(value, table.output)[0]})"
        if node.head == "union":
            left, right = self._arguments(node, 2)
            left_text, sort = self._term(left, None)
            if sort is None or sort.name in ENTITIES:
                raise node.error("only terms of your own sorts can be merged")
            rule.unions.append(sort)
            return f"(union {left_text} {self._term(right, sort)[0]})"
        self._table(node)
        return self._term(node, None)[0]

    def _term(self, node: Node, expected: Sort | None) -> tuple[str, Sort | None]:
        sort: Sort | None = None
        if node.text:
            text, sort = self._atom(node, expected)
        elif node.head in PRIMITIVES and not self._namespace.find(node.head):
            arguments = " ".join(self._term(item, None)[0] for item in node.items[1:])
            text = f"({node.head} {arguments})"
        else:
            table = self._table(node)
            if not self._binds and table.kind == "function":
                raise node.error(f"look '{node.head}' up among the rule's facts, with (= x ...)")
            if not self._binds and table.name in ENTITIES.values():
                raise node.error(f"'{node.head}' can be matched, but not made")
            text, sort = self._call(node, table), table.output
        if expected and sort and sort is not expected:
            what = f"'{node.text or node.head}' has the sort {plain_name(sort)}"
            raise node.error(f"{what}, where {plain_name(expected)} is needed")
        return text, sort or expected

    def _atom(self, node: Node, expected: Sort | None) -> tuple[str, Sort | None]:
        if sort := self._literal_sort(node):
            return node.text, sort
        if not self._binds and node.text not in self._bound:
            hint = suggestion(node.text, self._bound)
            raise node.error(f"none of the rule's facts binds '{node.text}'{hint}")
        if node.text == "_":
            self._wildcards += 1
            return f"?{self._wildcards}", expected
        sort = self._bound[node.text] = self._bound.get(node.text) or expected
        return f"?{node.text}", sort

    def _literal_sort(self, node: Node) -> Sort | None:
        if node.text[0] not in '"-0123456789tf':
            return None
        names = (name for pattern, name in _LITERALS if pattern.fullmatch(node.text))
        return self._namespace.find_sort(next(names, ""))

    def _table(self, node: Node) -> Table:
        if not node.head:
            raise node.error("expected a table and its arguments, in parentheses")
        if table := self._namespace.find(node.head):
            return table
        hint = suggestion(node.head, self._namespace.names_near(node.head))
        raise node.items[0].error(f"unknown table '{node.head}'{hint}")

    def _call(self, node: Node, table: Table) -> str:
        if table not in self._mentioned:
            self._mentioned.append(table)
        pairs = zip(self._columns(node, table), table.inputs, strict=True)
        return f"({table.name} {' '.join(self._term(item, sort)[0] for item, sort in pairs)})"

    def _columns(self, node: Node, table: Table) -> Sequence[Node]:
        names = table.columns[: len(table.inputs)]
        items = self._arguments(node, len(names), names)
        if "space" not in names or "::" in table.name:
            return items
        return [
            _space(item) if n == "space" else item for item, n in zip(items, names, strict=True)
        ]

    def _arguments(self, node: Node, count: int, names: Sequence[str] = ()) -> Sequence[Node]:
        found = len(node.items) - 1
        if found != count:
            listed = f" ({' '.join(names)})" if names else ""
            raise node.error(
                f"'{node.head}' takes {counted(count, 'argument')}{listed}, not {found}"
            )
        return node.items[1:]
