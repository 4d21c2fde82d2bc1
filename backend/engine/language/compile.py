"""Checks one rule, and translates it into egglog's terms.

Variables are renamed, so they never clash with a table. Every call of a table gets a variable of
its own, so that a match can be recorded. `(not ...)` is kept apart, since egglog has no negation.
"""

from collections.abc import Sequence

from eggcrate.backend.engine.language.primitives import (
    PRIMITIVES,
    call_text,
    literal_sort,
    misfit,
    result_sort,
)
from eggcrate.backend.engine.language.rule import Absence, Atom, Merge, Rule
from eggcrate.backend.engine.language.sexpr import Node, quoted
from eggcrate.backend.engine.language.symbols import IDENTIFIERS, Namespace, Sort, Table, plain_name
from eggcrate.frontend.diagnostics import ReadError, counted, suggestion
from eggcrate.frontend.parser.attributes import parse_attribute

# A term's text in egglog, and its sort if that is known.
Translated = tuple[str, Sort | None]
_CONVERSIONS = {
    ("i64", "Expr"): "; a constant is written (int 0)",
    ("f64", "Expr"): "; a constant is written (float 0.0)",
    ("i64", "Data"): '; an integer attribute is (number n), or (typed-number n "i32")',
    ("Expr", "Exprs"): "; a list is (exprs a b), or a variable whose name ends in ...",
    ("Expr", "RegionTerm"): "; where no format tells, match a region as (= body (region _ _))",
    ("i64", "String"): "; write it in quotes, or use to-string",
}


def _space(node: Node) -> Node:
    """Spell a memory space as the schema's tables do, so that "1 : i64" is "1"."""
    if not node.text.startswith('"'):
        return node
    try:
        return node._replace(text=quoted(parse_attribute(node.contents).as_space))
    except ReadError:
        example = 'such as "1" or "#gpu.address_space<workgroup>"'
        raise node.error(f"a memory space is an MLIR attribute, {example}") from None


def arguments_of(node: Node, count: int, names: Sequence[str] = ()) -> Sequence[Node]:
    found = len(node.items) - 1
    if found != count:
        listed = f" ({' '.join(names)})" if names else ""
        raise node.error(f"'{node.head}' takes {counted(count, 'argument')}{listed}, not {found}")
    return node.items[1:]


class Translator:
    """Makes one rule. Its facts are given first, and then its actions."""

    def __init__(self, namespace: Namespace, node: Node, name: str = "") -> None:
        self.rule = Rule(node, name)
        self.namespace = namespace
        # Each variable in the order of its first mention.
        self.variables: dict[str, Translated] = {}
        self.is_matching = True
        self._temporaries = 0
        # It keeps the variables of an inlined rule apart.
        self._suffix = ""

    def match(self, facts: Sequence[Node]) -> None:
        for fact in facts:
            fact.as_list("a fact")
            if fact.head != "not":
                self._fact(fact)
        self.rule.absences += [self._absence(fact) for fact in facts if fact.head == "not"]

    def perform(self, actions: Sequence[Node]) -> Rule:
        self.is_matching = False
        for action in actions:
            action.as_list("an action")
            self._action(action)
        return self.rule

    def merge_expression(self, node: Node, sort: Sort) -> str:
        self.variables, self.is_matching = {name: (name, sort) for name in ("old", "new")}, False
        text = self.term(node, sort)[0]
        if self.rule.writes:
            raise node.error("a merge may use only 'old', 'new' and primitives")
        return text

    def temporary(self) -> str:
        self._temporaries += 1
        return f"?{self._temporaries}"

    def _fact(self, node: Node) -> None:
        if node.head == "=":
            self.equation(node, None)
        elif node.head in PRIMITIVES and not self.namespace.find(node.head):
            self.rule.facts.append(self.term(node, None)[0])
        elif (table := self.table(node)).inlined:
            self._inline(*table.inlined, self._cells(node, table))
        else:
            self.call(node, table)

    def _inline(self, rule: Node, namespace: Namespace, cells: Sequence[str]) -> None:
        _, body, head, *_ = rule.items
        outer = self.namespace, self.variables, self._suffix
        self.namespace, self._suffix = namespace, self.temporary()
        columns = (item.text for item in head.items[0].items[1:])
        self.variables = {name: (cell, None) for name, cell in zip(columns, cells, strict=True)}
        self.match(body.items)
        self.namespace, self.variables, self._suffix = outer

    def equation(self, node: Node, expected: Sort | None) -> Translated:
        left, right = arguments_of(node, 2)
        if left.items and right.text:
            left, right = right, left
        is_fixed = literal_sort(left.text, self.namespace) or self.is_constant(left)
        is_variable = bool(left.text) and not is_fixed
        if is_variable and left.text not in self.variables:
            # The other side tells the sort. Names are listed in the order of their mention.
            text, _ = self.term(left, None)
            _, sort = self.term(right, expected, text)
            if left.text != "_":
                self.variables[left.text] = text, sort
            return text, sort
        if is_variable:
            expected = expected or self.sort_of(right)
        text, sort = self.term(left, expected)
        _, sort = self.term(right, sort, text)
        if is_variable and self.variables[left.text][1] is None:
            self.variables[left.text] = text, sort
        return text, sort

    def is_constant(self, node: Node) -> bool:
        """Tell whether an atom that is no literal is no variable either."""
        return False

    def sort_of(self, node: Node) -> Sort | None:
        """The sort of a term, where its head alone tells it."""
        table = self.namespace.find(node.head) if node.head else None
        return table.output if table else None

    def _absence(self, node: Node) -> Absence:
        (atom,) = arguments_of(node, 1)
        table = self.table(atom)
        keys, texts = {}, []
        for item, sort in zip(self._columns(atom, table), table.inputs, strict=True):
            if not item.text:
                raise item.error("inside 'not', expected a variable or a literal")
            is_fixed = item.text == "_" or literal_sort(item.text, self.namespace)
            if not (is_fixed or self.is_constant(item) or item.text in self.variables):
                raise item.error(f"nothing binds '{item.text}'; write _ for any value")
            texts.append(self.term(item, sort)[0])
            if not is_fixed:
                keys[texts[-1]] = sort
        return Absence(table, tuple(texts), keys, node)

    def _action(self, node: Node) -> None:
        if node.head == "let":
            name, value = arguments_of(node, 2)
            text, sort = self.term(value, None)
            self.variables[name.as_name("a variable")] = self.bind(text), sort
        elif node.head == "set":
            target, value = arguments_of(node, 2)
            table = self.table(target)
            if table.kind != "function":
                raise target.error(f"'{target.head}' is no function, so it cannot be set")
            self.set(table, self._cells(target, table), self.term(value, table.output)[0])
        elif node.head == "union":
            left, right = arguments_of(node, 2)
            left_text, sort = self.term(left, None)
            self.union(node, sort, left_text, self.term(right, sort)[0])
        else:
            self.call(node, self.table(node))

    def bind(self, text: str) -> str:
        """Return a variable or a literal that stands for a term among the actions."""
        if not text.startswith("("):
            return text
        variable = self.temporary()
        self.rule.actions.append(f"(let {variable} {text})")
        return variable

    def set(self, table: Table, cells: Sequence[str], value: str) -> None:
        if table not in self.rule.writes:
            self.rule.writes.append(table)
        self.rule.conclusions.append(Atom(table, (*cells, value)))
        self.rule.actions.append(f"(set ({table.name} {' '.join(cells)}) {value})")

    def union(self, node: Node, sort: Sort | None, left: str, right: str) -> None:
        if sort is None or not sort.is_eqsort:
            raise node.error("only terms of your own sorts can be merged")
        self.rule.merges.append(Merge(sort, left, right))
        self.rule.actions.append(f"(union {left} {right})")

    def term(self, node: Node, expected: Sort | None, into: str = "") -> Translated:
        """While matching, `into` is what the term must equal."""
        if node.text:
            text, sort = self.atom(node, expected)
        elif node.head in PRIMITIVES and not self.namespace.find(node.head):
            text, sort = self.primitive(node, expected)
        elif node.head in IDENTIFIERS and not self.namespace.find(node.head):
            text, sort = self._identified(node)
        elif node.head == "=" and self.is_matching:
            text, sort = self.equation(node, expected)
        else:
            text, sort = self.compound(node, expected, into)
        if expected and sort and sort is not expected:
            what = f"'{node.text or node.head}' has the sort {plain_name(sort)}"
            hint = _CONVERSIONS.get((sort.name, expected.name), "")
            raise node.error(f"{what}, where {plain_name(expected)} is needed{hint}")
        if into and into != text:
            self.rule.facts.append(f"(= {into} {text})")
        return text, sort or expected

    def _identified(self, node: Node) -> Translated:
        if not self.is_matching:
            raise node.error(f"'{node.head}' can be matched, but not made")
        (number,), sort = arguments_of(node, 1), self.namespace.find_sort
        return self.term(number, sort("i64"))[0], sort(IDENTIFIERS[node.head])

    def primitive(self, node: Node, expected: Sort | None) -> Translated:
        arguments = [self.term(item, None) for item in node.items[1:]]
        sorts = [sort for _, sort in arguments]
        if problem := misfit(node.head, sorts, expected):
            raise node.error(problem)
        sort = result_sort(node.head, sorts, self.namespace)
        return call_text(node.head, [text for text, _ in arguments]), sort

    def compound(self, node: Node, expected: Sort | None, into: str) -> Translated:
        table = self.table(node)
        if table.output is None:
            raise node.error(f"'{node.head}' is a relation, so it has no value")
        return self.call(node, table, into), table.output

    def atom(self, node: Node, expected: Sort | None) -> Translated:
        if sort := literal_sort(node.text, self.namespace):
            if sort.name == "i64" and (len(node.text) > 40 or abs(int(node.text) * 2 + 1) >> 64):
                raise node.error("this number does not fit into 64 bits")
            return node.text, sort
        if not self.is_matching and node.text not in self.variables:
            hint = suggestion(node.text, self.variables)
            if not hint and expected and expected.name == "String":
                hint = f'; a string has quotes: "{node.text}"'
            raise node.error(f"none of the rule's facts binds '{node.text}'{hint}")
        if node.text == "_":
            return self.temporary(), expected
        text, sort = self.variables.get(node.text, (f"?{node.text}{self._suffix}", None))
        self.variables[node.text] = text, sort or expected
        return text, sort or expected

    def table(self, node: Node) -> Table:
        if not node.head:
            raise node.error("expected a table and its arguments, in parentheses")
        if table := self.namespace.find(node.head):
            return table
        hint = suggestion(node.head, self.namespace.names_near(node.head))
        if "." in node.head and not hint:
            by_name = f'(op-name o "{node.head.partition("/")[0]}")'
            hint = f"; load the operation's format with --dialect, or match it by {by_name}"
        raise node.items[0].error(f"unknown table '{node.head}'{hint}")

    def call(self, node: Node, table: Table, into: str = "") -> str:
        if not self.is_matching and table.kind == "function":
            raise node.error(f"look '{node.head}' up among the rule's facts, with (= x ...)")
        self._mention(table)
        return self.row(table, self._cells(node, table), into)

    def row(self, table: Table, cells: Sequence[str], into: str = "") -> str:
        """Match or make a row, and return the variable of its output."""
        if self.is_matching:
            return self.look_up(table, cells, into)
        self._mention(table)
        if table.output is None:
            self.rule.actions.append(table.insertion(cells))
            self.rule.conclusions.append(Atom(table, tuple(cells)))
            return ""
        output = self.bind(f"({table.name} {' '.join(cells)})")
        self.rule.conclusions.append(Atom(table, (*cells, output)))
        return output

    def look_up(self, table: Table, cells: Sequence[str], into: str = "") -> str:
        """Add a row to the facts, even when it is an action that needs it."""
        if table not in self.rule.reads:
            self.rule.reads.append(table)
        text = f"({table.name} {' '.join(cells)})"
        if table.output is None:
            self.rule.facts.append(text)
            self.rule.premises.append(Atom(table, tuple(cells)))
            return ""
        output = into or self.temporary()
        self.rule.facts.append(f"(= {output} {text})")
        self.rule.premises.append(Atom(table, (*cells, output)))
        return output

    def _mention(self, table: Table) -> None:
        mentioned = self.rule.reads if self.is_matching else self.rule.writes
        if table not in mentioned:
            mentioned.append(table)

    def _cells(self, node: Node, table: Table) -> list[str]:
        pairs = zip(self._columns(node, table), table.inputs, strict=True)
        return [self.term(item, sort)[0] for item, sort in pairs]

    def _columns(self, node: Node, table: Table) -> Sequence[Node]:
        names = table.columns[: len(table.inputs)]
        if table.kind == "function" and len(node.items) == len(names) + 2:
            raise node.error(f"'{node.head}' is a function: write (= value ({node.head} ...))")
        items = arguments_of(node, len(names), names)
        if "space" not in names or "::" in table.name:
            return items
        return [
            _space(item) if n == "space" else item for item, n in zip(items, names, strict=True)
        ]
