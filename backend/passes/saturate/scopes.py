"""Sorts the operations of each isolated scope by what --saturate may do with them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from eggcrate.backend.engine.language.operation_terms import operation_table
from eggcrate.backend.engine.language.symbols import Signature, Table
from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate.constants import read_constant
from eggcrate.backend.passes.saturate.dominance import Places
from eggcrate.frontend.facts.terms import Ground, data_term
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.flags import split_flags
from eggcrate.frontend.ir.literals import integers
from eggcrate.frontend.ir.sizes import index_width
from eggcrate.frontend.ir.symbols import has_trait
from eggcrate.frontend.parser.generic import SEGMENT_ATTRIBUTES
from eggcrate.frontend.rewriter import is_closed


class Term(NamedTuple):
    """A pure operation as a row of its constructor, but for its type and its operands."""

    table: Table
    cells: tuple[int | float | Ground, ...]

    @property
    def flags(self) -> int:
        flags = self.cells[0] if self.table.operation else 0
        assert isinstance(flags, int)
        return flags


@dataclass(eq=False)
class Scope:
    """A function, or another operation whose regions see nothing outside."""

    operation: Operation
    places: Places
    index_width: int
    terms: dict[Operation, Term] = field(default_factory=dict)
    # Operations that are no terms, and still go if nothing uses them.
    removable: set[Operation] = field(default_factory=set)
    # The terms that do not read their destination.
    overwriting: set[Operation] = field(default_factory=set)
    # For an operation, the indices of the operands that it keeps.
    kept_operands: dict[Operation, Sequence[int]] = field(default_factory=dict)
    replaceable: dict[Value, list[Value]] = field(default_factory=dict)

    def operands_of(self, operation: Operation) -> Sequence[Value]:
        kept = self.kept_operands.get(operation)
        return operation.operands if kept is None else [operation.operands[n] for n in kept]

    def values(self) -> Iterator[Value]:
        """Yield the values that the e-graph knows, some more than once."""
        for operation in self.terms:
            yield from (*operation.operands, *operation.results)
        for value, others in self.replaceable.items():
            yield from (value, *others)


class ScopeFinder:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._schema = facts.library.schema.namespace
        self.pure = {name for (name,) in facts.rows("pure")}
        self._open = {region for _, region in facts.rows("enters")}
        self._frequency = dict(facts.rows("frequency"))
        self._removable = {operation for (operation,) in facts.rows("removable")}
        self._needless = set(facts.rows("needless"))
        self._shortened = {operation for operation, _ in self._needless}
        self._replaceable = defaultdict(list)
        for value, other in facts.rows("replaceable"):
            self._replaceable[value].append(other)
        self.owners = [op for op in facts.program.operations if op.regions and is_closed(op)]

    def scope(self, owner: Operation) -> Scope:
        scope = Scope(owner, Places(owner, self._open, self._frequency), index_width(owner))
        for operation in scope.places.operations:
            for value in operation.results:
                others = [
                    v for v in self._replaceable.get(value, ()) if v in scope.places.of and v.type
                ]
                if others and value.type and value in scope.places.of:
                    scope.replaceable[value] = others
            if not _is_plain(operation, scope.places):
                continue
            if operation in self._shortened and operation.format:
                self._shorten(operation, scope)
            is_whole = operation not in scope.kept_operands
            if is_whole and operation.name in self.pure and _computes_a_value(operation):
                scope.terms[operation] = self._term(operation, scope)
                if has_trait(operation, "destination") and not self._reads_last(operation):
                    scope.overwriting.add(operation)
            elif operation in self._removable:
                scope.removable.add(operation)
        return scope

    @cached_property
    def _reads(self) -> set[tuple[Operation, Value]]:
        return set(self._facts.rows("reads"))

    def _reads_last(self, operation: Operation) -> bool:
        return not operation.operands or (operation, operation.operands[-1]) in self._reads

    def _shorten(self, operation: Operation, scope: Scope) -> None:
        assert operation.format
        fields = zip(operation.format.by_kind["operands"], operation.operand_sizes, strict=True)
        in_list = [each.arity == "*" for each, size in fields for _ in range(size)]
        kept = [
            index
            for index, value in enumerate(operation.operands)
            if not in_list[index] or (operation, value) not in self._needless
        ]
        if len(kept) < len(in_list):
            scope.kept_operands[operation] = kept

    def _term(self, operation: Operation, scope: Scope) -> Term:
        if constant := read_constant(operation, scope.index_width):
            return Term(self._schema.tables[constant[0]], constant[1])
        flags, attributes = split_flags(operation.attributes)
        if format := operation.format:
            for name in SEGMENT_ATTRIBUTES:
                attributes.pop(name, None)
            if list(operation.operand_sizes) != format.usual_sizes(len(operation.operands)):
                attributes[SEGMENT_ATTRIBUTES[0]] = integers(operation.operand_sizes)
        names = tuple(sorted(attributes))
        table = operation_table(
            self._schema, Signature(operation.name, len(operation.operands), names)
        )
        return Term(table, (flags, *(data_term(attributes[name]) for name in names)))


def _is_plain(operation: Operation, places: Places) -> bool:
    """Tell whether the operation's text says all about it, and it could be written again."""
    place = places.of.get(operation)
    if place is None or operation.form not in ("custom", "generic") or len(operation.results) > 1:
        return False
    if operation.regions or operation.successors or has_trait(operation, "terminator"):
        return False
    return all(value.type for value in operation.results) and all(
        value.type and value in places.of and places.of[value].dominates(place)
        for value in operation.operands
    )


def _computes_a_value(operation: Operation) -> bool:
    """An operation with a destination is pure on tensors only."""
    kinds = (value.type.kind for value in operation.operands if value.type)
    return bool(operation.results) and not (
        has_trait(operation, "destination") and "memref" in kinds
    )
