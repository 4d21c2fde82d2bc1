"""Translates the short forms for types, attributes and lists, such as `(list 1 0)`."""

from collections.abc import Callable, Sequence
from typing import Any

from eggcrate.backend.engine.language.compile import Translated, Translator, arguments_of
from eggcrate.backend.engine.language.operation_terms import apparent_sort
from eggcrate.backend.engine.language.sexpr import Node, quoted
from eggcrate.backend.engine.language.symbols import Namespace, Sort
from eggcrate.frontend.diagnostics import ReadError
from eggcrate.frontend.facts.terms import data_term, type_term
from eggcrate.frontend.ir.literals import DYNAMIC
from eggcrate.frontend.parser.attributes import parse_attribute, parse_type

# For each kind of list: the sort of its items, its link and its end.
_CHAINS = {
    "list": ("i64", "cons", "nil"),
    "array": ("Data", "nest", "nil"),
    "tuple-type": ("TypeTerm", "type-cons", "no-types"),
}


class TermTranslator(Translator):
    def __init__(self, namespace: Namespace, node: Node, name: str = "") -> None:
        super().__init__(namespace, node, name)
        self.schema = namespace.schema or namespace
        self._counterparts: dict[str, str] = {}
        # The items of the lists that the rule spells out in full.
        self._items: dict[str, Sequence[str]] = {}

    def _sort(self, name: str) -> Sort:
        return self.schema.sorts[name]

    def _row(self, name: str, *cells: str, into: str = "") -> str:
        return self.row(self.schema.tables[name], cells, into)

    def _is_built_in(self, name: str) -> bool:
        """Tell whether no rule file has given the name another meaning."""
        return name not in self.namespace.tables and name not in self.namespace.imported

    def _is_free(self, name: str) -> bool:
        return self._is_built_in(name) and name not in self.schema.tables

    def sort_of(self, node: Node) -> Sort | None:
        if node.head == "exprs" and self._is_free("exprs"):
            return self._sort("Exprs")
        return super().sort_of(node)

    def sort_name(self, node: Node) -> str:
        """The sort of a term, as far as it is known before the term is translated."""
        if node.head == "=":
            return next(filter(None, map(self.sort_name, node.items[1:])), "")
        sort = self.variables[node.text][1] if node.text in self.variables else self.sort_of(node)
        return sort.name if sort else apparent_sort(node)

    def atom(self, node: Node, expected: Sort | None) -> Translated:
        if node.text.startswith('"') and expected in (self._sort("TypeTerm"), self._sort("Data")):
            return self._literal(node, expected), expected
        if node.text.endswith("..."):
            named = node._replace(text="_") if node.text == "_..." else node
            return super().atom(named, self._sort("Exprs"))
        text, sort = super().atom(node, expected)
        if sort is self._sort("i64") and expected is self._sort("Data"):
            return self._number(text), expected
        if {sort, expected} != {self._sort("Value"), self._sort("Expr")}:
            return text, sort
        # A fact about a value holds for its expression, and the other way round.
        if text not in self._counterparts:
            other = self._counterparts[text] = self.temporary()
            value, expression = (text, other) if sort is self._sort("Value") else (other, text)
            self.look_up(self.schema.tables["term-of"], [value], expression)
        return self._counterparts[text], expected

    def _literal(self, node: Node, sort: Sort | None) -> str:
        try:
            if sort is self._sort("TypeTerm"):
                return self._ground(type_term(parse_type(node.contents)))
            return self._ground(data_term(parse_attribute(node.contents)))
        except ReadError as error:
            what = "type" if sort is self._sort("TypeTerm") else "attribute"
            hint = f'; a string attribute is "\\"{node.contents}\\""' * (what == "attribute")
            raise node.error(f"this is no MLIR {what}: {error.message}{hint}") from None

    def _ground(self, term: Any) -> str:
        if not isinstance(term, tuple):
            return quoted(term) if isinstance(term, str) else str(term)
        return self._row(term[0], *map(self._ground, term[1:]))

    def _number(self, text: str) -> str:
        return self._row("typed-number", text, self.temporary() if self.is_matching else '"i64"')

    def compound(self, node: Node, expected: Sort | None, into: str) -> Translated:
        head = node.head if self._is_free(node.head) else ""
        if head == "number":
            (number,) = arguments_of(node, 1)
            return self._number(self.term(number, self._sort("i64"))[0]), self._sort("Data")
        if head == "dynamic":
            arguments_of(node, 0)
            return str(DYNAMIC), self._sort("i64")
        if head == "exprs":
            return self._list(node.items[1:]), self._sort("Exprs")
        if head == "tuple-type" and len(node.items) < 3:
            raise node.error("a tuple has two types or more; one result just has its own type")
        if head in _CHAINS:
            sort, link, end = _CHAINS[head]
            items = [self.term(item, self._sort(sort))[0] for item in node.items[1:]]
            return self._chain(link, items, self._row(end)), self.schema.tables[end].output
        return super().compound(node, expected, into)

    def _chain(self, link: str, items: Sequence[str], rest: str) -> str:
        for item in reversed(items):
            rest = self._row(link, item, rest)
        return rest

    def _list_of(self, items: Sequence[str]) -> str:
        whole = self._chain("expr-cons", items, self._row("no-exprs"))
        self._items[whole] = items
        return whole

    def _list(self, nodes: Sequence[Node], item: Callable[[Node], str] | None = None) -> str:
        """Translate a list of expressions. A list among them gives its items."""
        singles: list[str] = []
        for index, node in enumerate(nodes):
            if self.sort_name(node) != "Exprs":
                singles.append(item(node) if item else self.term(node, self._sort("Expr"))[0])
                continue
            rest = self.term(node, self._sort("Exprs"))[0]
            if nodes[index + 1 :] and self.is_matching:
                raise node.error("in a pattern, a list can only stand last in (exprs ...)")
            if nodes[index + 1 :]:
                rest = self._row("exprs-append", rest, self._list(nodes[index + 1 :], item))
            return self._chain("expr-cons", singles, rest)
        return self._list_of(singles)
