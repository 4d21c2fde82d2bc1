"""Infers the types of the operations and the arguments that a rule makes."""

from collections.abc import Iterable, Sequence

from eggcrate.backend.engine.language.operation_terms import (
    Written,
    has_destination,
    read_operation,
)
from eggcrate.backend.engine.language.sexpr import Node
from eggcrate.backend.engine.language.symbols import Namespace
from eggcrate.backend.engine.language.term_syntax import TermTranslator
from eggcrate.frontend.facts.terms import type_term
from eggcrate.frontend.formats.fields import Field, split


class TypingTranslator(TermTranslator):
    """A type is the text of a variable, or "" if it is not known."""

    def __init__(self, namespace: Namespace, node: Node, name: str = "") -> None:
        super().__init__(namespace, node, name)
        # Those of what the facts match, and of what the actions make.
        self._types: dict[str, str] = {}
        self._made_types: dict[str, str] = {}

    def is_expression(self, node: Node) -> bool:
        return ("." in node.head or node.head in ("int", "float")) and self._is_free(node.head)

    def _read(self, node: Node) -> Written:
        return read_operation(node, self.namespace.catalog, self.sort_name)

    def type_of(self, expression: str) -> str:
        """Return the type of an expression that the facts match."""
        if expression not in self._types:
            self._types[expression] = self.look_up(self.schema.tables["type"], [expression])
        return self._types[expression]

    def _set_type(self, expression: str, of_type: str) -> None:
        self._made_types[expression] = of_type
        self.set(self.schema.tables["type"], [expression], of_type)

    def _type_at_hand(self, expression: str) -> str:
        is_matched = any(expression in atom.cells for atom in self.rule.premises)
        return self.type_of(expression) if is_matched else self._made_types.get(expression, "")

    def _eventual_type(self, expression: str) -> str:
        return self._type_at_hand(expression) or self._row("types-of", self._list_of([expression]))

    def _known_type(self, node: Node) -> str:
        if self.is_expression(node):
            return self._own_type(self._read(node))
        if node.head == "substituted" and node.items[1:]:
            return self._known_type(node.items[1])
        if node.text not in self.variables or self.sort_name(node) == "Exprs":
            return ""
        return self._type_at_hand(self.term(node, self._sort("Expr"))[0])

    def _first_known(self, written: Written, indices: Iterable[int]) -> str:
        return next(filter(None, (self._known_type(written.operands[n]) for n in indices)), "")

    def _fixed_type(self, written: Written, field: Field) -> str:
        fixed = written.fixed_type(field)
        return self._ground(type_term(fixed)) if fixed else ""

    @staticmethod
    def _has_several_results(written: Written) -> bool:
        return bool(written.format and written.format.by_kind["results"][1:])

    def _own_type(self, written: Written) -> str:
        if written.type:
            return self.term(written.type, self._sort("TypeTerm"))[0]
        if not (written.format and self._has_several_results(written)):
            return self._first_known(written, written.typed_like_result)
        types = [
            (
                self._first_known(written, written.typed_like(each))
                or self._fixed_type(written, each)
            )
            * each.is_single
            for each in written.format.by_kind["results"]
        ]
        return self._chain("type-cons", types, self._row("no-types")) if all(types) else ""

    def _result_models(self, written: Written) -> Sequence[int]:
        """Return the operands, or the region after them, whose types the results have."""
        format = written.format
        if format is None or self._has_several_results(written):
            return ()
        (results,) = format.by_kind["results"]
        alike = written.typed_like(results)
        if results.is_single:
            nodes = ((n, written.operands[n]) for n in alike if not written.is_list(n))
            return [
                n for n, node in nodes if not self.is_expression(node) or self._read(node).regions
            ][:1]
        if has_destination(format):
            return [n for n, field in enumerate(written.fields) if field == written.fields[-1]]
        regions = enumerate(
            format.by_kind["regions"][: len(written.regions)], len(written.operands)
        )
        return (
            alike or [n for n, each in regions if format.exits.get(each.name) == results.name][:1]
        )

    def _deduced_type(self, written: Written, cells: Sequence[str]) -> str:
        """The cells are the operands and the regions."""
        first, *_ = models = self._result_models(written)
        if first >= len(written.operands):
            return self._row("types-of", self._row("yields-of", cells[first]))
        listed = (
            cells[first] if written.is_list(first) else self._list_of([cells[n] for n in models])
        )
        return self._row("types-of", listed)

    def _operand_type(self, written: Written, index: int, of_type: str) -> str:
        if written.format is None or (of_type and index in written.typed_like_result):
            return of_type
        field = written.fields[index]
        alike = (n for n in written.typed_like(field) if n != index and field.is_single)
        known = self._first_known(written, alike) or self._fixed_type(written, field)
        return known or of_type * written.is_destination(index)

    def _yielded_type(self, written: Written, of_type: str) -> str:
        """A body that does not hand over the results themselves is taken to compute elements."""
        is_handed = written.format and written.format.exits
        return of_type if is_handed else self._row("element-of", of_type)

    def _argument_types(self, written: Written, cells: Sequence[str], count: int) -> Sequence[str]:
        """The format tells them. Or else each is an element of the operand in its place."""
        lists = [self._items.get(c) if written.is_list(n) else [c] for n, c in enumerate(cells)]
        operands = [
            (written.fields[n], item) for n, each in enumerate(lists) for item in each or ()
        ]
        fields = written.format.by_kind["arguments"] if written.format else ()
        if not fields:
            if None in lists or len(operands) != count:
                return ()
            return [self._row("element-of", self._eventual_type(item)) for _, item in operands]
        types: list[str] = []
        for field, size in zip(fields, split(fields, count, {}) or (), strict=False):
            alike = {written.fields[n] for n in written.typed_like(field)}
            models = [self._eventual_type(item) for owner, item in operands if owner in alike]
            types += [*models, *[self._fixed_type(written, field)] * size][:size]
        return types
