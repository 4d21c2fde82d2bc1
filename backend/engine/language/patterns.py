"""Translates the terms that stand for a program's expressions, such as `(arith.addi x (int 0))`."""

from collections.abc import Sequence
from typing import Any

from eggcrate.backend.engine.language.compile import Translated, Translator, arguments_of
from eggcrate.backend.engine.language.operation_terms import (
    Written,
    operation_table,
    read_operation,
)
from eggcrate.backend.engine.language.sexpr import Node, quoted
from eggcrate.backend.engine.language.symbols import Namespace, Sort, Table
from eggcrate.frontend.diagnostics import ReadError, suggestion
from eggcrate.frontend.facts.terms import data_term, type_term
from eggcrate.frontend.ir.flags import BITS
from eggcrate.frontend.parser.attributes import parse_attribute, parse_type

# What each kind of constant matches, what it makes, and the sort of its number.
_CONSTANTS = {
    "int": ("integer-constant", "wrapped", "i64"),
    "float": ("float-constant", "rounded", "f64"),
}


class PatternTranslator(Translator):
    """An operation matches only with just the attributes that its pattern mentions."""

    def __init__(self, namespace: Namespace, node: Node, name: str = "") -> None:
        super().__init__(namespace, node, name)
        self.schema = namespace.schema or namespace
        # If it is a list, a pattern without `:flags` matches any, and their variables go here.
        self.unstated_flags: list[str] | None = None
        # If so, arithmetic is done while matching, where an overflow just means no match.
        self.computes_early = False
        self._types: dict[str, str] = {}
        self._counterparts: dict[str, str] = {}

    def _sort(self, name: str) -> Sort:
        return self.schema.sorts[name]

    def _is_free(self, name: str) -> bool:
        """Tell whether no rule file has given the name another meaning."""
        namespace = self.namespace
        return all(
            name not in each for each in (namespace.tables, namespace.imported, self.schema.tables)
        )

    def is_expression(self, node: Node) -> bool:
        return ("." in node.head or node.head in _CONSTANTS) and self._is_free(node.head)

    def sort_of(self, node: Node) -> Sort | None:
        return self._sort("Expr") if self.is_expression(node) else super().sort_of(node)

    def match(self, facts: Sequence[Node]) -> None:
        conditions = [fact for fact in facts if fact.head == "allows" and self._is_free("allows")]
        super().match([fact for fact in facts if not any(fact is c for c in conditions)])
        for condition in conditions:
            flags, wanted = arguments_of(condition, 2, ("flags", "words"))
            mask = self._mask(wanted)
            self.rule.facts.append(
                f"(= {mask} (& {mask} {self.term(flags, self._sort('i64'))[0]}))"
            )
            self.rule.needs_flags = bool(mask)

    def _mask(self, node: Node) -> int:
        if not node.text.startswith('"'):
            raise node.error('expected flags in a string, such as "reassoc nsz"')
        mask = 0
        for word in node.contents.replace(",", " ").split():
            if word not in BITS:
                hint = suggestion(word, BITS) or f"; the flags are {', '.join(BITS)}"
                raise node.error(f"unknown flag '{word}'{hint}")
            mask |= BITS[word]
        return mask

    def atom(self, node: Node, expected: Sort | None) -> Translated:
        if node.text.startswith('"') and expected in (self._sort("TypeTerm"), self._sort("Data")):
            return self._literal(node, expected), expected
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
        return self.row(self.schema.tables[term[0]], [self._ground(part) for part in term[1:]])

    def _number(self, text: str) -> str:
        of_type = self.temporary() if self.is_matching else '"i64"'
        return self.row(self.schema.tables["typed-number"], [text, of_type])

    def primitive(self, node: Node) -> Translated:
        actions = len(self.rule.actions)
        text, sort = super().primitive(node)
        if self.is_matching or not self.computes_early or len(self.rule.actions) > actions:
            return text, sort
        variable = self.temporary()
        self.rule.facts.append(f"(= {variable} {text})")
        return variable, sort

    def call(self, node: Node, table: Table, into: str = "") -> str:
        if self.computes_early and not self.is_matching and table.kind == "function":
            self.is_matching = True
            into = super().call(node, table, into)
            self.is_matching = False
            return into
        return super().call(node, table, into)

    def compound(self, node: Node, expected: Sort | None, into: str) -> Translated:
        if self.is_expression(node):
            return self.expression(node, into=into), self._sort("Expr")
        if node.head == "number" and self._is_free("number"):
            (number,) = arguments_of(node, 1)
            return self._number(self.term(number, self._sort("i64"))[0]), self._sort("Data")
        if node.head == "list" and self._is_free("list"):
            numbers = [self.term(item, self._sort("i64"))[0] for item in node.items[1:]]
            rest = self.row(self.schema.tables["nil"], [])
            for text in reversed(numbers):
                rest = self.row(self.schema.tables["cons"], [text, rest])
            return rest, self._sort("Data")
        return super().compound(node, expected, into)

    def type_of(self, expression: str) -> str:
        """Return the type of an expression that the facts match."""
        if expression not in self._types:
            self._types[expression] = self.look_up(self.schema.tables["type"], [expression])
        return self._types[expression]

    def expression(
        self, node: Node, into: str = "", usual_type: str = "", is_root: bool = False
    ) -> str:
        """A new operation has `usual_type`, unless it states a type or its operands tell one."""
        written = read_operation(node, self.namespace.catalog)
        if self.is_matching:
            stated = self.term(written.type, self._sort("TypeTerm"))[0] if written.type else ""
            of_type = stated or self.temporary()
        elif is_root and written.type:
            raise written.type.error("the replacement has the type of what it replaces")
        else:
            of_type = usual_type if is_root else self._own_type(written) or usual_type
        if not of_type:
            raise node.error(
                f"state the type of this '{node.head}', as in :type \"i32\" or :type t"
            )
        if node.head in _CONSTANTS:
            matched, made, sort = _CONSTANTS[node.head]
            table = self.schema.tables[matched if self.is_matching else made]
            if len(written.operands) != 1 or written.attributes or written.flags:
                raise node.error(f"expected ({node.head} number), with :type at most")
            cells = [self.term(written.operands[0], self._sort(sort))[0]]
        else:
            table = operation_table(self.schema, written.signature)
            self._mention(table)
            cells = self._operation_cells(written, of_type)
        output = self.row(table, [of_type, *cells], into)
        if self.is_matching:
            self._types.setdefault(output, of_type)
        elif not is_root:
            self.set(self.schema.tables["type"], [output], of_type)
        return output

    def _operation_cells(self, written: Written, of_type: str) -> list[str]:
        flags = "0"
        if written.flags and written.flags.text.startswith('"'):
            flags = str(self._mask(written.flags))
        elif written.flags:
            flags = self.term(written.flags, self._sort("i64"))[0]
        elif self.is_matching and self.unstated_flags is not None:
            flags = self.temporary()
            self.unstated_flags.append(flags)
        cells = [flags]
        cells += (self.term(node, self._sort("Data"))[0] for node in written.attributes.values())
        for index, operand in enumerate(written.operands):
            if self.is_matching or not self.is_expression(operand):
                cells.append(self.term(operand, self._sort("Expr"))[0])
            else:
                usual = self._operand_type(written, index, of_type)
                cells.append(self.expression(operand, usual_type=usual))
        return cells

    def _own_type(self, written: Written) -> str:
        if written.type:
            return self.term(written.type, self._sort("TypeTerm"))[0]
        alike = (written.operands[n] for n in written.typed_like(None))
        return next(filter(None, map(self._known_type, alike)), "")

    def _known_type(self, node: Node) -> str:
        if self.is_expression(node):
            return self._own_type(read_operation(node, self.namespace.catalog))
        if node.text not in self.variables:
            return ""
        text = self.term(node, self._sort("Expr"))[0]
        is_matched = any(text in atom.cells for atom in self.rule.premises)
        return self.type_of(text) if is_matched else ""

    def _operand_type(self, written: Written, index: int, of_type: str) -> str:
        if written.format is None or index in written.typed_like(None):
            return of_type
        alike = (written.operands[n] for n in written.typed_like(index) if n != index)
        if known := next(filter(None, map(self._known_type, alike)), ""):
            return known
        fixed = written.fixed_type(index)
        return self._ground(type_term(fixed)) if fixed else of_type * written.is_destination(index)
