"""Simplifies control flow as rules/schema/restructuring.egg allows: inlines, forwards and drops.

Unlike a rewrite, this keeps the operations inside a region as they are, so they may have effects.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any
from weakref import WeakKeyDictionary

from eggcrate.backend.facts import Facts
from eggcrate.backend.passes.saturate import constants
from eggcrate.backend.passes.saturate.changes import Change
from eggcrate.backend.passes.saturate.emit import BadRewrite
from eggcrate.backend.passes.saturate.scopes import Scope
from eggcrate.backend.passes.saturate.sweep import Sweep
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.core import Operation, Region, Value
from eggcrate.frontend.ir.symbols import has_trait
from eggcrate.frontend.parser.generic import SEGMENT_ATTRIBUTES
from eggcrate.frontend.rewriter import Builder, Rewriter, is_closed, type_of

_SELECT = "arith.select"


class _Statements:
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
        self.leaders: dict[Value, list[Value]] = keyed("droppable")
        self.supplies: dict[Operation, list[tuple[int, Value]]] = keyed("supplies")
        self.only_for: dict[Operation, list[Value]] = keyed("only-for")

    def supplied(self, operation: Operation) -> dict[int, Value]:
        """Return the leader of each operand that has one."""
        count = len(operation.operands)
        last = operation.operand_sizes[-1] if operation.operand_sizes else count
        rows = self.supplies.get(operation, ())
        return {count - last + n: leader for n, leader in rows if 0 <= n < last}


def _ids(row: Sequence[Any]) -> list[Any]:
    return [getattr(cell, "id", cell) for cell in row]


_STATEMENTS = WeakKeyDictionary[Sweep, _Statements]()


def restructure(sweep: Sweep, scope: Scope) -> Sequence[Change]:
    holders = [op for op in scope.places.operations if op.regions and not is_closed(op)]
    if not holders:
        return ()
    if sweep not in _STATEMENTS:
        _STATEMENTS[sweep] = _Statements(sweep.facts)
    plan = _Plan(_STATEMENTS[sweep], scope, holders)
    may_drop = any(
        (op in scope.passive and op not in scope.terms)
        or any(value in plan.stated.leaders for value in _defined_by(op))
        for op in holders
    )
    return _Edits(plan, _Needs(plan), sweep.rewriter).make() if may_drop or plan.changes else ()


def _defined_by(operation: Operation, regions: Sequence[Region] | None = None) -> list[Value]:
    entries = (
        b for each in (operation.regions if regions is None else regions) for b in each.blocks[:1]
    )
    return [*operation.results, *(value for block in entries for value in block.arguments)]


def _is_exit(operation: Operation) -> bool:
    return has_trait(operation, "terminator") and not operation.successors


class _Plan:
    """What the rules say outright: which operations dissolve, and which values others replace."""

    def __init__(self, stated: _Statements, scope: Scope, holders: Sequence[Operation]) -> None:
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
            elif self._is_editable(operation) and not _is_exit(operation):
                self._decide(operation)

    def is_abandoned(self, operation: Operation) -> bool:
        """Tell whether it stands in a region that never runs."""
        assert operation.block
        region = operation.block.region
        kept = self.dissolved.get(region.owner)
        return region.owner in self._abandoned or (kept is not None and region not in kept)

    def _is_editable(self, operation: Operation) -> bool:
        is_known = operation.form != "opaque" and not operation.successors
        is_typed = all(value.type for value in _defined_by(operation))
        return is_known and is_typed and operation in self.scope.places.of

    def final(self, value: Value) -> Value:
        while value in self.forwarded:
            value = self.forwarded[value]
        return value

    def _decide(self, operation: Operation) -> None:
        stated, before = self.stated, len(self.forwarded) + len(self.made)
        for value in filter(self._used.__contains__, _defined_by(operation)):
            others = (v for v in stated.replaceable.get(value, ()) if self._may_serve(v, value))
            if other := next(others, None):
                self.forwarded[value] = other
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
            map(self._is_given, _defined_by(operation, regions))
        ):
            return None
        parts: dict[Operation, Sequence[Region]] = {operation: regions}
        lasts = [op for region in regions for b in region.blocks for op in b.operations[-1:]]
        # Where no format tells, an operation at the end is taken for the terminator.
        for last in (op for op in lasts if _is_exit(op) or not (op.format or op.results)):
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
        for value in _defined_by(operation, regions):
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
                self.forwarded[value] = next(others)


class _Needs:
    """Aggressive dead code elimination: only what an effect relies on is needed."""

    def __init__(self, plan: _Plan) -> None:
        self.operations: set[Operation] = set()
        self.leaders: set[Value] = set()
        self._plan, self._values = plan, {*plan.made}
        # What is needed once a value is, or once any value with this leader is.
        self._after = defaultdict[Value, list[Operation | Value]](list)
        self._supplying = defaultdict[Value, list[Value]](list)
        scope, stated = plan.scope, plan.stated
        pending: list[Operation | Value] = [scope.operation]
        for operation in (op for op in scope.places.operations if not plan.is_abandoned(op)):
            for index, leader in stated.supplied(operation).items():
                self._supplying[leader].append(operation.operands[index])
            for value in stated.only_for.get(operation, ()):
                self._after[value].append(operation)
            if operation in plan.renamed:
                self._after[plan.renamed[operation][0]].append(operation)
            elif self._has_effect(operation):
                pending.append(operation)
        for value in plan.made:
            pending += [*filter(None, [value.owner.parent]), *stated.selected.get(value, [()])[0]]
        while pending:
            item = pending.pop()
            pending += self._for_value(item) if isinstance(item, Value) else self._for(item)

    def _has_effect(self, operation: Operation) -> bool:
        plan, scope = self._plan, self._plan.scope
        groups = scope.terms, scope.removable, scope.passive, plan.dissolved, plan.stated.only_for
        return not (any(operation in each for each in groups) or self._ends(operation))

    def _ends(self, operation: Operation) -> bool:
        """The terminator of a term's region may be one that no format knows."""
        assert operation.block
        is_last = operation is operation.block.operations[-1]
        return is_last and (_is_exit(operation) or operation.parent in self._plan.scope.terms)

    def _for(self, operation: Operation) -> Iterator[Operation | Value]:
        if operation in self.operations:
            return
        self.operations.add(operation)
        plan, is_root = self._plan, operation is self._plan.scope.operation
        if not is_root and operation.parent:
            yield operation.parent
        if operation in plan.dissolved:
            return
        if not is_root:
            supplied = plan.stated.supplied(operation)
            yield from (v for n, v in enumerate(operation.operands) if n not in supplied)
        if is_root or not is_closed(operation):
            blocks = (block for region in operation.regions for block in region.blocks)
            yield from (op for block in blocks for op in block.operations[-1:] if self._ends(op))

    def _for_value(self, value: Value) -> Iterator[Operation | Value]:
        value = self._plan.final(value)
        if value in self._values:
            return
        self._values.add(value)
        yield from self._after.get(value, ())
        if value in self._plan.scope.places.of or value.owner in self._plan.scope.places.of:
            yield value.owner
        if value.owner not in self._plan.dissolved:
            for leader in self._plan.stated.leaders.get(value, ())[:1]:
                if leader not in self.leaders:
                    self.leaders.add(leader)
                    yield from self._supplying[leader]


class _Edits:
    def __init__(self, plan: _Plan, needs: _Needs, rewriter: Rewriter) -> None:
        self._plan, self._needs, self._rewriter = plan, needs, rewriter

    def make(self) -> Sequence[Change]:
        """Plain dead operations are left to extraction, unless there is more to do."""
        plan, needed = self._plan, self._needs.operations
        present = [op for op in plan.scope.places.operations if not plan.is_abandoned(op)]
        staying = [op for op in present if op in needed and op not in plan.dissolved]
        dead = [
            op
            for op in present
            if op not in needed and op not in plan.dissolved and not _is_exit(op)
        ]
        dead = [op for op in dead if op.parent in needed or op.parent in plan.dissolved]
        dropped = {op: values for op in staying if op.regions and (values := self._dropped(op))}
        is_structural = (op for op in dead if op.regions or op in plan.stated.only_for)
        changes = [
            *plan.changes,
            *(Change("deleted", [operation]) for operation in is_structural),
            *(Change("rewritten", [operation], rule="droppable") for operation in dropped),
        ]
        if changes:
            self._rewriter.node(plan.scope.operation)
            self._define()
            self._drop(staying, [value for values in dropped.values() for value in values])
            for operation in dead:
                self._rewriter.erase(operation)
            for region in plan.omitted:
                self._rewriter.node(region.owner).regions[
                    region.owner.regions.index(region)
                ].clear()
            for operation, regions in reversed(plan.dissolved.items()):
                self._inline(operation, regions)
        return changes

    def _inline(self, operation: Operation, regions: Sequence[Region]) -> None:
        blocks = (block for region in regions for block in region.blocks)
        inner = (node for block in blocks for node in self._rewriter.body(block).nodes)
        nodes = [node for node in inner if node.replacement != [] or node.before]
        for node in nodes:
            node.is_moved = True
        self._rewriter.replace(operation, nodes)

    def _dropped(self, operation: Operation) -> list[Value]:
        leaders, needed = self._plan.stated.leaders, self._needs.leaders
        return [v for v in _defined_by(operation) if v in leaders and leaders[v][0] not in needed]

    def _drop(self, staying: Sequence[Operation], values: Sequence[Value]) -> None:
        rewriter, stated = self._rewriter, self._plan.stated
        for value in values:
            rewriter.replace_definition(value, None)
        leaders = {stated.leaders[value][0] for value in values}
        for operation in staying:
            if gone := {n for n, each in stated.supplied(operation).items() if each in leaders}:
                operands = enumerate(map(rewriter.name, operation.operands))
                rewriter.set_operands(operation, [None if n in gone else v for n, v in operands])

    def _define(self) -> None:
        plan, rewriter, name = self._plan, self._rewriter, self._rewriter.name
        for value, other in plan.forwarded.items():
            rewriter.replace_uses(value, name(other))
        for value in plan.made:
            builder, of = Builder(rewriter, rewriter.before(value.owner)), type_of(value)
            if value.owner in plan.dissolved:
                number = plan.stated.numbers[value][0]
                new = builder.fresh(constants.constant_name(constants.INTEGER, [number], of), of)
                builder.create(
                    constants.OPERATION, [], [new], {"value": literals.integer(number, of)}
                )
            else:
                new = builder.fresh("select", of)
                builder.create(_SELECT, [*map(name, plan.stated.selected[value][0])], [new], {})
            rewriter.replace_uses(value, new)
        for operation, (value, new_name) in plan.renamed.items():
            attributes = {
                n: a for n, a in operation.attributes.items() if n not in SEGMENT_ATTRIBUTES
            }
            operands = [*map(name, operation.operands)]
            try:
                Builder(rewriter, rewriter.replace(operation)).create(
                    new_name, operands, [name(value)], attributes, operation.operand_sizes or None
                )
            except ValueError as error:
                raise BadRewrite(operation.start, str(error)) from None
