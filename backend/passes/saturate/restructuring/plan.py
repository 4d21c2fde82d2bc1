"""Reads what the rules say about a scope's control flow, and keeps what can be done."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate.changes import Change
from eggcrate.backend.passes.saturate.scopes import Scope
from eggcrate.frontend.ir.core import UNKNOWN_SYNTAX, Operation, Region, Value
from eggcrate.frontend.ir.symbols import has_trait
from eggcrate.frontend.rewriter import type_of


class Statements:
    """The rows of the vocabulary, by their first column."""

    def __init__(self, facts: Facts) -> None:
        def keyed(name: str) -> dict[Any, list[Any]]:
            rows = defaultdict(list)
            for key, *rest in sorted(facts.rows(name), key=_ids):
                rows[key].append(rest if rest[1:] else rest[0] if rest else None)
            return dict(rows)

        self.inlines: dict[Operation, list[Region]] = keyed("inlines")
        self.inlined_as: dict[Value, list[Value]] = keyed("inlined-as")
        self.numbers: dict[Value, list[int]] = keyed("inlined-as-number")
        self.inlined_with: dict[Value, list[tuple[Operation, str]]] = keyed("inlined-with")
        self.selected: dict[Value, list[list[Value]]] = keyed("selected")
        self.replaceable: dict[Value, list[Value]] = keyed("replaceable")
        self.removable: Collection[Operation] = keyed("removable")
        self.needless: Collection[Region] = keyed("needless-region")
        self.leaders: dict[Value, list[Value]] = {
            value: rows for value, rows in keyed("droppable").items() if _is_known(value.owner)
        }
        self.supplies: dict[Operation, list[tuple[int, Value]]] = keyed("supplies")
        self.only_for: dict[Operation, list[Value]] = keyed("only-for")

    def supplied(self, operation: Operation) -> dict[int, Value]:
        """Return the leader of each operand that has one."""
        count = len(operation.operands)
        last = operation.operand_sizes[-1] if operation.operand_sizes else count
        rows = self.supplies.get(operation, ())
        kept = ((n, leader) for n, leader in rows if leader in self.leaders)
        return {count - last + n: leader for n, leader in kept if 0 <= n < last}


def _is_known(operation: Operation) -> bool:
    """A terminator in an unknown spelling may pass any value on."""
    lasts = (op for each in operation.regions for b in each.blocks for op in b.operations[-2:])
    return operation.form != "opaque" and not any(op.name.endswith(UNKNOWN_SYNTAX) for op in lasts)


def _ids(row: Sequence[Any]) -> list[Any]:
    return [getattr(cell, "id", cell) for cell in row]


def defined_by(operation: Operation, regions: Sequence[Region] | None = None) -> list[Value]:
    entries = (
        b for each in (operation.regions if regions is None else regions) for b in each.blocks[:1]
    )
    return [*operation.results, *(value for block in entries for value in block.arguments)]


def is_exit(operation: Operation) -> bool:
    return has_trait(operation, "terminator") and not operation.successors


class Plan:
    """What the rules say outright: which operations dissolve, and which values others replace."""

    def __init__(self, stated: Statements, scope: Scope, holders: Sequence[Operation]) -> None:
        self.stated, self.scope = stated, scope
        self.changes: list[Change] = []
        # Each with the regions that take its place.
        self.dissolved: dict[Operation, Sequence[Region]] = {}
        self.forwarded: dict[Value, Value] = {}
        # The values that a new operation will give, and those of them that an old one turns into.
        self.made: list[Value] = []
        self.renamed: dict[Operation, tuple[Value, str]] = {}
        self.omitted: list[Region] = []
        self._used = {value for each in scope.places.operations for value in each.operands}
        others = (other for value in self._used for other in stated.replaceable.get(value, ()))
        self._wanted = self._used.union(others)
        self._abandoned: set[Operation] = set()
        for operation in holders:
            if self.is_abandoned(operation):
                self._abandoned.add(operation)
            elif self._is_editable(operation) and not is_exit(operation):
                self._decide(operation)

    def is_abandoned(self, operation: Operation) -> bool:
        """Tell whether it stands in a region that never runs."""
        assert operation.block
        region = operation.block.region
        kept = self.dissolved.get(region.owner)
        return region.owner in self._abandoned or (kept is not None and region not in kept)

    def _is_editable(self, operation: Operation) -> bool:
        is_known = _is_known(operation) and not operation.successors
        is_typed = all(value.type for value in defined_by(operation))
        return is_known and is_typed and operation in self.scope.places.of

    def final(self, value: Value) -> Value:
        while value in self.forwarded:
            value = self.forwarded[value]
        return value

    def _decide(self, operation: Operation) -> None:
        stated, before = self.stated, len(self.forwarded) + len(self.made)
        for value in filter(self._used.__contains__, defined_by(operation)):
            others = (v for v in stated.replaceable.get(value, ()) if self._may_serve(v, value))
            if other := next(others, None):
                self.forwarded[value] = self.final(other)
        is_unused = all(v in self.forwarded or v not in self._wanted for v in operation.results)
        if operation in stated.removable and is_unused:
            self.dissolved[operation] = ()
            self.changes.append(Change("deleted", [operation], rule="removable"))
        elif operation in stated.inlines and (parts := self._dissolution(operation)):
            for each, regions in parts.items():
                self._dissolve(each, regions)
            self.changes.append(Change("rewritten", [operation], rule="inlines"))
        elif omitted := [
            each for each in operation.regions[1:] if each in stated.needless and each.blocks
        ]:
            self.omitted += omitted
            self.changes.append(Change("rewritten", [operation], rule="needless-region"))
        else:
            self.made += (v for v in operation.results if self._is_selected(v))
            if len(self.forwarded) + len(self.made) > before:
                rule = "selected" if set(self.made[-1:]) & {*operation.results} else "replaceable"
                self.changes.append(Change("rewritten", [operation], rule=rule))

    def _may_serve(self, other: Value, value: Value, is_inlined: bool = False) -> bool:
        own, place = self.scope.places.of.get(value), self.scope.places.of.get(other)
        if not (own and place and other.type) or other.type.text != type_of(value).text:
            return False
        is_visible = is_inlined or place == own or place.dominates(own)
        return is_visible and self.final(other) is not value

    def _is_selected(self, value: Value) -> bool:
        if value not in self._used or value in self.forwarded or value not in self.stated.selected:
            return False
        places = self.scope.places.of
        condition, *sides = parts = self.stated.selected[value][0]
        is_before = all(v in places and places[v].dominates(places[value.owner]) for v in parts)
        return is_before and bool(condition.type) and all(self._may_serve(v, value) for v in sides)

    def _dissolution(self, operation: Operation) -> dict[Operation, Sequence[Region]] | None:
        """Return the regions to inline for it and for its terminators, if all is accounted for."""
        stated = self.stated.inlines.get(operation, ())
        regions = [region for region in operation.regions if region in stated]
        branches = (block for region in regions for block in region.blocks if block.successors)
        if (
            (operation.regions and not regions)
            or any(r.blocks[1:] for r in regions)
            or any(branches)
        ):
            return None
        if not self._is_editable(operation) or not all(
            map(self._is_given, defined_by(operation, regions))
        ):
            return None
        parts: dict[Operation, Sequence[Region]] = {operation: regions}
        lasts = [op for region in regions for b in region.blocks for op in b.operations[-1:]]
        # Where no format tells, an operation at the end is taken for the terminator.
        for last in (op for op in lasts if is_exit(op) or not (op.format or op.results)):
            if (inner := self._dissolution(last)) is None:
                return None
            parts |= inner
        return parts

    def _is_given(self, value: Value) -> bool:
        stated = self.stated
        if value in self.forwarded or value in stated.numbers or value in stated.inlined_with:
            return True
        others = stated.inlined_as.get(value, ())
        return value not in self._wanted or any(self._may_serve(v, value, True) for v in others)

    def _dissolve(self, operation: Operation, regions: Sequence[Region]) -> None:
        self.dissolved[operation] = regions
        for value in defined_by(operation, regions):
            if value in self.stated.inlined_with:
                inner, name = self.stated.inlined_with[value][0]
                self.forwarded.pop(value, None)
                self.renamed[inner] = value, name
            elif value in self.forwarded or value not in self._wanted:
                continue
            elif value in self.stated.numbers:
                self.made.append(value)
            else:
                others = (
                    v for v in self.stated.inlined_as[value] if self._may_serve(v, value, True)
                )
                self.forwarded[value] = self.final(next(others))
