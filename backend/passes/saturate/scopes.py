"""Sorts the operations of each isolated scope by what --saturate may do with them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from eggcrate.backend.engine.language.operation_terms import (
    flat_signature,
    has_destination,
    operation_table,
)
from eggcrate.backend.engine.language.symbols import Table
from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate.constants import read_constant
from eggcrate.backend.passes.saturate.dominance import Places
from eggcrate.frontend.facts.terms import LONGEST_LIST, Ground, data_term
from eggcrate.frontend.ir.core import Operation, Region, Value
from eggcrate.frontend.ir.flags import split_flags
from eggcrate.frontend.ir.literals import Attribute
from eggcrate.frontend.ir.sizes import index_width
from eggcrate.frontend.ir.symbols import has_trait
from eggcrate.frontend.parser.attributes import parse_attribute
from eggcrate.frontend.parser.generic import SEGMENT_ATTRIBUTES
from eggcrate.frontend.rewriter import is_closed

_DEEPEST_REGION = 32
_ITERATOR = re.compile(r"#linalg\.iterator_type<(\w+)>")


class TermRegion(NamedTuple):
    # Those of the block, and then the implicit ones.
    arguments: tuple[Value, ...]
    yields: tuple[Value, ...]


class Term(NamedTuple):
    """A pure operation as a row of its constructor, but for its type and its operands."""

    table: Table
    cells: tuple[int | float | Ground, ...]
    regions: tuple[TermRegion, ...] = ()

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
    # Those of them that stand for arguments of a term's region, such as linalg.index.
    implicit: dict[Operation, Term] = field(default_factory=dict)
    # The operations with regions that have no effect but for what these hold.
    passive: set[Operation] = field(default_factory=set)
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
        for operation, term in (*self.terms.items(), *self.implicit.items()):
            yield from (*operation.operands, *operation.results)
            for region in term.regions:
                yield from (*region.arguments, *region.yields)
        for operation in sorted(self.removable, key=lambda operation: operation.id):
            yield from (*operation.operands, *operation.results)
        for value, others in self.replaceable.items():
            yield from (value, *others)


class Terminators:
    """A region's term leaves out its terminator, so all operations of one name must agree on it."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts

    def __call__(self, name: str, index: int) -> str:
        format = self._facts.program.catalog.format_of(name)
        stated = self._stated.get(name) or (format.terminator if format else None)
        return stated or self._seen.get((name, index), f"{name.partition('.')[0]}.yield")

    @cached_property
    def _stated(self) -> dict[str, str]:
        return dict(sorted(self._facts.rows("terminated-by")))

    @cached_property
    def _seen(self) -> dict[tuple[str, int], str]:
        return {
            (operation.name, index): region.blocks[0].operations[-1].name
            for operation in reversed(self._facts.program.operations)
            for index, region in enumerate(operation.regions)
            if len(region.blocks) == 1 and region.blocks[0].operations
        }


class ScopeFinder:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._schema = facts.library.schema.namespace
        self._pure = {name for (name,) in facts.rows("pure")}
        self._terminators = Terminators(facts)
        self._opaque = {operation for (operation,) in facts.rows("opaque")}
        self._implicit = set(facts.rows("implicit-in"))
        self._implicit_names = {name for name, _ in self._implicit}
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
            if operation.regions or not _is_plain(operation, scope.places):
                continue
            if operation in self._shortened and operation.format:
                self._shorten(operation, scope)
            is_whole = operation not in scope.kept_operands
            if is_whole and operation.results and self._is_pure(operation):
                self._add(operation, self._term(operation, scope), scope)
            elif operation in self._removable:
                scope.removable.add(operation)
        self._add_region_terms(scope)
        return scope

    def _is_pure(self, operation: Operation) -> bool:
        """An operation with a destination is pure on tensors only."""
        if operation.name not in self._pure or operation in self._opaque:
            return False
        if operation.name in self._implicit_names:
            return False
        # Such a parent, like vector.mask, changes what its one operation means.
        if operation.parent and has_trait(operation.parent, "yields-last"):
            return False
        kinds = (value.type.kind for value in operation.operands if value.type)
        return not (has_destination(operation.format) and "memref" in kinds)

    def _add(self, operation: Operation, term: Term, scope: Scope) -> None:
        scope.terms[operation] = term
        if has_destination(operation.format) and not self._reads_last(operation):
            scope.overwriting.add(operation)

    def _add_region_terms(self, scope: Scope) -> None:
        """Inner operations come first."""
        depths: dict[Operation, int] = {}
        for operation in reversed(scope.places.operations):
            is_candidate = operation.regions and self._is_pure(operation)
            if not is_candidate or is_closed(operation) or not _is_plain(operation, scope.places):
                continue
            scope.passive.add(operation)
            if not operation.results:
                continue
            inner = [*operation.children()]
            implicit = {
                each: self._term(each, scope)
                for each in inner
                if (each.name, operation.name) in self._implicit
                and len(each.results) == 1
                and not (each.operands or each.regions)
                and _is_plain(each, scope.places)
            }
            regions = [self._region(each, scope, implicit) for each in operation.regions]
            depth = 1 + max((depths.get(each, 0) for each in inner), default=0)
            if None not in regions and depth <= _DEEPEST_REGION:
                depths[operation] = depth
                self._add(operation, self._term(operation, scope, [*filter(None, regions)]), scope)
                scope.implicit |= implicit
                scope.removable.update(implicit)
        if depths:
            scope.terms = {
                op: scope.terms[op] for op in scope.places.operations if op in scope.terms
            }

    def _region(
        self, region: Region, scope: Scope, implicit: Mapping[Operation, Term]
    ) -> TermRegion | None:
        if len(region.blocks) != 1 or not region.blocks[0].operations:
            return None
        (block,) = region.blocks
        *body, last = block.operations
        if not all(
            each in scope.terms or each in implicit or _is_empty(each, scope) for each in body
        ):
            return None
        if last.results or last.regions or last.attributes or not _is_readable(last, scope.places):
            return None
        if last.format and not has_trait(last, "terminator"):
            return None
        key = region.owner.name, region.owner.regions.index(region)
        if self._terminators(*key) != last.name:
            return None
        distinct = {implicit[each]: each.results[0] for each in reversed(body) if each in implicit}
        arguments = (
            *block.arguments,
            *(distinct[term] for term in sorted(distinct, key=lambda term: repr(term.cells))),
        )
        is_short = max(len(arguments), len(last.operands)) <= LONGEST_LIST
        return (
            TermRegion(arguments, (*last.operands,))
            if is_short and all(v.type for v in arguments)
            else None
        )

    @cached_property
    def _reads(self) -> set[tuple[Operation, Value]]:
        return set(self._facts.rows("reads"))

    def _reads_last(self, operation: Operation) -> bool:
        return not operation.operands or (operation, operation.operands[-1]) in self._reads

    def _shorten(self, operation: Operation, scope: Scope) -> None:
        assert operation.format
        fields = zip(operation.format.by_kind["operands"], operation.operand_sizes, strict=True)
        in_list = [not each.is_single for each, size in fields for _ in range(size)]
        kept = [
            index
            for index, value in enumerate(operation.operands)
            if not in_list[index] or (operation, value) not in self._needless
        ]
        if len(kept) < len(in_list):
            scope.kept_operands[operation] = kept

    def _term(self, operation: Operation, scope: Scope, regions: Sequence[TermRegion] = ()) -> Term:
        if constant := read_constant(operation, scope.index_width):
            return Term(self._schema.tables[constant[0]], constant[1])
        flags, attributes = split_flags(operation.attributes)
        format, sizes = operation.format, [len(operation.operands)]
        if format:
            sizes = [*operation.operand_sizes] or [0] * len(format.by_kind["operands"])
            for name in SEGMENT_ATTRIBUTES:
                attributes.pop(name, None)
        names = sorted(attributes)
        signature = flat_signature(operation.name, format, sizes, names, len(regions))
        cells = [_attribute_term(attributes[name]) for name in names]
        return Term(operation_table(self._schema, signature), (flags, *cells), (*regions,))


def _attribute_term(attribute: Attribute) -> Ground:
    """Iterators are strings in linalg's custom syntax, so they are in its terms."""
    if attribute.text.startswith("[#linalg.iterator_type"):
        attribute = parse_attribute(_ITERATOR.sub(r'"\1"', attribute.text))
    return data_term(attribute)


def _is_empty(operation: Operation, scope: Scope) -> bool:
    """Tell whether it only makes a fresh tensor. That is no effect, though it is never merged."""
    kinds = [value.type.kind for value in operation.results if value.type]
    return operation in scope.removable and kinds == ["tensor"]


def _is_readable(operation: Operation, places: Places) -> bool:
    place = places.of.get(operation)
    if place is None or operation.form == "opaque" or operation.successors:
        return False
    return all(
        value.type and value in places.of and places.of[value].dominates(place)
        for value in operation.operands
    )


def _is_plain(operation: Operation, places: Places) -> bool:
    """Tell whether the operation's text says all about it, and it could be written again."""
    if operation.form == "implicit" or has_trait(operation, "terminator"):
        return False
    if len(operation.results) > LONGEST_LIST:
        return False
    return all(value.type for value in operation.results) and _is_readable(operation, places)
