"""Translates the terms that stand for a program's expressions, such as `(arith.addi x (int 0))`."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import TypeVar
from zlib import crc32

from eggcrate.backend.engine.language.compile import Translated, arguments_of
from eggcrate.backend.engine.language.operation_terms import Written, operation_table
from eggcrate.backend.engine.language.rule import Rule
from eggcrate.backend.engine.language.sexpr import Node
from eggcrate.backend.engine.language.subsumption import subsume
from eggcrate.backend.engine.language.symbols import Namespace, Sort, Table
from eggcrate.backend.engine.language.term_types import TypingTranslator
from eggcrate.frontend.diagnostics import counted, suggestion
from eggcrate.frontend.ir.flags import BITS

# What each kind of constant matches, what it makes, and the sort of its number.
_CONSTANTS = {
    "int": ("integer-constant", "wrapped", "i64"),
    "float": ("float-constant", "rounded", "f64"),
}
_EMPTY = "tensor.empty"
# `substituted` and `invariant` have a table for each sort that they take.
_SUFFIXES = {"Exprs": "-list", "RegionTerm": "-region"}


@dataclass(eq=False)
class TermRule(Rule):
    # The rule that asks for the rows of `invariant` that this one needs.
    demand: Rule | None = None


_Forked = TypeVar("_Forked")


def _fork(original: _Forked) -> _Forked:
    """Copy an object with its lists and dictionaries, so that the two can go on apart."""
    other = copy(original)
    vars(other).update({n: copy(v) for n, v in vars(other).items() if isinstance(v, dict | list)})
    return other


class PatternTranslator(TypingTranslator):
    """An operation matches only with just the attributes that its pattern mentions."""

    rule: TermRule

    def __init__(self, namespace: Namespace, node: Node, name: str = "") -> None:
        super().__init__(namespace, node, name)
        self.rule = TermRule(node, name)
        # If it is a list, a pattern without `:flags` matches any, and their variables go here.
        self.unstated_flags: list[str] | None = None
        # If so, arithmetic is done while matching, where an overflow just means no match.
        self.computes_early = False
        # The outermost operation that the facts match first, and how deep the present one is.
        self._root: list[str] = []
        self._depth = 0
        # The matched arguments that new regions bind again.
        self._rebound: list[Node] = []

    def sort_of(self, node: Node) -> Sort | None:
        head = node.head if self._is_built_in(node.head) else ""
        if self.is_expression(node) or head == "result":
            return self._sort("Expr")
        if head == "region":
            return self._sort("RegionTerm")
        return self._table_for(node).output if head == "substituted" else super().sort_of(node)

    def _table_for(self, node: Node) -> Table:
        suffix = _SUFFIXES.get(self.sort_name(node.items[1]), "") if node.items[1:] else ""
        return self.schema.tables.get(node.head + suffix, self.schema.tables[node.head])

    def table(self, node: Node) -> Table:
        if node.head in ("substituted", "invariant") and self._is_built_in(node.head):
            return self._table_for(node)
        return super().table(node)

    def match(self, facts: Sequence[Node]) -> None:
        late = {"allows": list[Node](), "invariant": list[Node]()}
        early = list[Node]()
        for fact in facts:
            late.get(fact.head if self._is_built_in(fact.head) else "", early).append(fact)
        super().match(early)
        for condition in late["allows"]:
            flags, wanted = arguments_of(condition, 2, ("flags", "words"))
            mask = self._mask(wanted)
            self.rule.facts.append(
                f"(= {mask} (& {mask} {self.term(flags, self._sort('i64'))[0]}))"
            )
            self.rule.needs_flags = bool(mask)
        if late["invariant"]:
            self._demand(late["invariant"])
            super().match(late["invariant"])

    def _demand(self, conditions: Sequence[Node]) -> None:
        """Invariance would list pairs, so it is derived only where the other facts hold."""
        asker = _fork(self)
        asker.rule = _fork(self.rule)
        asker.is_matching = False
        for condition in conditions:
            asker.call(condition, self.schema.tables[f"demand-{self.table(condition).name}"])
        self.rule.demand = asker.rule

    def _action(self, node: Node) -> None:
        if node.head != "subsume" or self.namespace.find("subsume"):
            return super()._action(node)
        # It is matched once more, since a new term would lack its flags and its type.
        (term,), self.is_matching = arguments_of(node, 1), True
        self.unstated_flags, stated = [], self.unstated_flags
        subsume(self.rule, self.term(term, None)[0], term)
        self.is_matching, self.unstated_flags = False, stated
        return None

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

    def primitive(self, node: Node, expected: Sort | None) -> Translated:
        actions = len(self.rule.actions)
        text, sort = super().primitive(node, expected)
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
        head = node.head if self._is_built_in(node.head) else ""
        if self.is_expression(node):
            return self.expression(node, into=into), self._sort("Expr")
        if head == "result":
            return self._result(node, into), self._sort("Expr")
        if head == "region":
            return self._region(node, into), self._sort("RegionTerm")
        if head == "substituted" and self.is_matching and self.computes_early:
            raise node.error("'substituted' makes a term, so it belongs on the right side")
        if head == "fresh":
            raise node.error("a fresh argument belongs among the arguments of a new region")
        return super().compound(node, expected, into)

    def _result(self, node: Node, into: str) -> str:
        index, whole = arguments_of(node, 2, ("index", "operation"))
        number = self.term(index, self._sort("i64"))[0]
        format = self._read(whole).format if self.is_expression(whole) else None
        fields = format.by_kind["results"] if format else ()
        most = len(fields) if fields and all(each.arity != "*" for each in fields) else None
        if number.lstrip("-").isdecimal() and not 0 <= int(number) < (most or 2**63):
            has = f"'{whole.head}' has {counted(most, 'result')}, and " if most else ""
            raise index.error(f"{has}results are numbered from 0")
        return self._row("result-of", number, self.term(whole, self._sort("Expr"))[0], into=into)

    def results(self, node: Node, of_type: str) -> str:
        """Make what has a list as its results. A new operation there has that result's type."""
        items = node.items[1:] if node.head == "exprs" else ()
        if "Exprs" in map(self.sort_name, items) or not self._holds_operation(node):
            return self._row("tuple-of", self.term(node, self._sort("Exprs"))[0])
        types = [self.temporary() for _ in items] if items[1:] else [of_type]
        if items[1:]:
            self.is_matching = True
            rest = self._chain("type-cons", types[1:], self._row("no-types"))
            self._row("type-cons", types[0], rest, into=of_type)
            self.is_matching = False
        made = [self._operand(item, usual) for item, usual in zip(items, types, strict=True)]
        return self._row("tuple-of", self._list_of(made))

    def _region(
        self, node: Node, into: str = "", types: Sequence[str] = (), yielded: str = ""
    ) -> str:
        """A new one has arguments of these types and yields the last, unless they say otherwise."""
        arguments, yields = arguments_of(node, 2, ("arguments", "yields"))
        outer, rebound = {*self.variables}, [*self._rebound]
        if self.is_matching or arguments.head != "exprs":
            if not self.is_matching and arguments.text and arguments.text not in self.variables:
                raise arguments.error("fresh arguments are listed one by one, as in (exprs x y)")
            bound = self.term(arguments, self._sort("Exprs"))[0]
        else:
            bound = self._arguments(arguments.items[1:], types)
        region = self._row("region-of", bound, self._operands(yields, yielded), into=into)
        if not self.is_matching:  # A fresh argument is known only inside.
            self.variables = {name: v for name, v in self.variables.items() if name in outer}
            self._rebound = rebound
        return region

    def _arguments(self, nodes: Sequence[Node], types: Sequence[str]) -> str:
        """A fresh argument is the same whenever the rule matches the same operation."""
        self._rebound += (node for node in nodes if node.text in self.variables)
        names = [
            node.items[1] if node.head == "fresh" and node.items[1:] else node for node in nodes
        ]
        for index, (node, name) in enumerate(zip(nodes, names, strict=True)):
            if name.text not in ("", "_") and name.text in (n.text for n in names[:index]):
                raise name.error(f"'{name.text}' is already an argument of this region")
            if self.is_expression(node):
                raise node.error("an argument is a variable, or (fresh name type)")
            if node.head == "fresh" and self._is_built_in("fresh"):
                stated = arguments_of(node, 2, ("name", "type"))[1]
                if name.text in self.variables:
                    raise name.error(f"'{name.text}' is already bound, so it is not fresh")
                of_type = self.term(stated, self._sort("TypeTerm"))[0]
            elif not node.text or node.text in self.variables or self.sort_name(node):
                continue
            elif not (of_type := types[index] if types else ""):
                raise node.error(
                    f'state the type of this argument, as in (fresh {node.text} "i32")'
                )
            place = crc32(name.source.name.encode(errors="replace")) << 31 | name.offset
            match = self._chain("expr-cons", self._root, self._list(self._rebound))
            made = self._row("fresh-argument", str(place), of_type, match)
            self._set_type(made, of_type)
            if name.text == "_":
                names[index] = name = name._replace(text=f"_{name.offset}")
            self.variables[name.as_name("a variable")] = made, self._sort("Expr")
        return self._list(names)

    def expression(
        self, node: Node, into: str = "", usual_type: str = "", is_root: bool = False
    ) -> str:
        """A new operation has `usual_type`, unless it states a type or its operands tell one."""
        written, is_deduced = self._read(node), False
        if self.is_matching:
            stated = self.term(written.type, self._sort("TypeTerm"))[0] if written.type else ""
            of_type = stated or self.temporary()
        elif is_root and written.type:
            raise written.type.error("the replacement has the type of what it replaces")
        elif is_root:
            of_type = usual_type
        else:
            own = self._own_type(written)
            of_type = own or usual_type
            is_open = not of_type or (bool(written.regions) and not own)
            is_deduced = is_open and bool(self._result_models(written))
        if not (of_type or is_deduced):
            example = (
                '(tuple-type t "i1")' if self._has_several_results(written) else '"i32" or :type t'
            )
            raise node.error(f"state the type of this '{node.head}', as in :type {example}")
        if node.head in _CONSTANTS:
            matched, made, sort = _CONSTANTS[node.head]
            table = self.schema.tables[matched if self.is_matching else made]
            if len(written.operands) != 1 or written.attributes or written.flags:
                raise node.error(f"expected ({node.head} number), with :type at most")
            cells = [self.term(written.operands[0], self._sort(sort))[0]]
        else:
            table = operation_table(self.schema, written.signature, written.format)
            self._mention(table)
            self._depth += 1
            cells = self._operation_cells(written, of_type)
            self._depth -= 1
            if is_deduced:
                of_type = self._deduced_type(written, cells[1 + len(written.attributes) :])
        output = self.row(table, [of_type, *cells], into)
        if self.is_matching:
            self._types.setdefault(output, of_type)
            self._root = self._root or [output] * (not self._depth)
        elif not is_root:
            self._set_type(output, of_type)
            if node.head == _EMPTY and not (written.operands or written.attributes):
                return self._with_sizes(output, of_type)
        return output

    def _with_sizes(self, empty: str, of_type: str) -> str:
        """If its type is dynamic, a new tensor gets the sizes of what the type is taken from."""
        typed = [
            atom.cells[0] if atom.table.name == "type" else atom.cells[-1]
            for atom in self.rule.premises
            if (atom.table.name == "type" and atom.cells[1] == of_type)
            or (atom.table.operation and atom.cells[0] == of_type)
        ]
        if not typed:
            return empty
        sized = self._row("empty-like", next((e for e in self._root if e in typed), typed[0]))
        self._set_type(sized, of_type)
        self._row("tentative", empty)
        self._row("becomes", sized, empty)
        return sized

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
        operands = []
        for index, node in enumerate(written.operands):
            is_new = not self.is_matching and self._holds_operation(node)
            usual = self._operand_type(written, index, of_type) if is_new else ""
            operands.append(
                (self._operands if written.is_list(index) else self._operand)(node, usual)
            )
        cells += operands
        for node in written.regions:
            if self.is_matching or node.head != "region" or len(node.items) != 3:
                cells.append(self.term(node, self._sort("RegionTerm"))[0])
                continue
            arguments, yields = (each.items[1:] for each in node.items[1:])
            is_fresh = any(each.text and each.text not in self.variables for each in arguments)
            is_counted = is_fresh and "Exprs" not in map(self.sort_name, arguments)
            types = self._argument_types(written, operands, len(arguments)) if is_counted else ()
            is_one = len(yields) == 1 and self.is_expression(yields[0])
            yielded = self._yielded_type(written, of_type) if is_one and of_type else ""
            cells.append(self._region(node, "", types, yielded))
        return cells

    def _holds_operation(self, node: Node) -> bool:
        return any(map(self.is_expression, node.items[1:] if node.head == "exprs" else [node]))

    def _operand(self, node: Node, usual: str) -> str:
        if self.is_matching or not self.is_expression(node):
            return self.term(node, self._sort("Expr"))[0]
        return self.expression(node, usual_type=usual)

    def _operands(self, node: Node, usual: str) -> str:
        if node.head != "exprs" or not self._is_free("exprs"):
            return self.term(node, self._sort("Exprs"))[0]
        return self._list(node.items[1:], partial(self._operand, usual=usual))
