"""The terms of values and blocks, for one thread in one trip of each loop."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from math import prod
from typing import Any, NamedTuple

from eggcrate.backend import facts
from eggcrate.backend.solver.threads.arithmetic import (
    MOST_CASES,
    NeedsCases,
    compared,
    computed,
    converted,
    split_on,
)
from eggcrate.backend.solver.threads.structure import Loop, Step, Structure, block_of
from eggcrate.backend.solver.threads.terms import (
    DATA,
    FALSE,
    INDEX,
    LARGE,
    PARAMETER,
    TRUE,
    UNKNOWN,
    ZERO,
    Atom,
    Name,
    Term,
    all_of,
    any_of,
    choice,
    conjuncts,
    is_zero,
    leaf,
    less,
    negation,
    nonnegative,
    number,
    quotient,
    remainder,
)
from eggcrate.frontend.ir.core import Block, Operation, Region, Value
from eggcrate.frontend.ir.layouts import kept_axes
from eggcrate.frontend.ir.names import short_name

AXES = tuple(f"{kind} {letter}" for kind in ("block", "thread") for letter in "xyz")
# A count that is not known is taken to be no more than this: `a[i * 128 + j]` is right for small j.
FEW = 4
# Begins the name of a value that the threads have combined.
REDUCED = "reduced"
_MOST_OPEN_TRIPS = 4096
_PROGRESSION = ("lower-bound", "step")


class Thread(NamedTuple):
    """Both are in the order of `AXES`."""

    ids: tuple[Term, ...]
    sizes: tuple[int, ...]


class Source(NamedTuple):
    """Under the condition, a value is this other one."""

    condition: Term
    scope: "Scope"
    value: Value


@dataclass(eq=False)
class World:
    """What all scopes of one question share."""

    structure: Structure
    team: Loop
    subgroup_size: int
    assumed: dict[Atom, Term]
    serials: Iterator[int] = field(default_factory=count)


def width_of(value: Value) -> int:
    text = value.type.text if value.type else ""
    return int(text[1:]) if text[:1] == "i" and text[1:].isdigit() else 64


class Scope:
    """One trip of a loop, one call, or one thread of a kernel."""

    def __init__(
        self,
        world: World,
        parent: "Scope | None" = None,
        step: Step | None = None,
        trips: tuple[Term, ...] = (),
        thread: Thread | None = None,
    ) -> None:
        self.world, self.parent, self.step, self.trips = world, parent, step, trips
        self.thread: Thread | None = thread or (parent.thread if parent else None)
        # Outside the team, every value is the same for all its threads.
        self.is_inside: bool = step is world.team or bool(parent and parent.is_inside)
        self.serial = next(world.serials)
        self.structure = world.structure
        self._children: dict[tuple[object, ...], Scope] = {}
        self._terms: dict[Value, Term] = {}
        self._reached: dict[Block, Term] = {}

    def enter(
        self, step: Step, trips: tuple[Term, ...] = (), thread: Thread | None = None
    ) -> "Scope":
        if (key := (step, trips, thread)) not in self._children:
            self._children[key] = Scope(self.world, self, step, trips, thread)
        return self._children[key]

    @property
    def outer(self) -> "Scope":
        assert self.parent
        return self.parent

    def in_trip(self, trip: Term) -> "Scope":
        assert self.step
        return self.outer.enter(self.step, (trip,))

    def home(self, block: Block | None) -> "Scope | None":
        """Return the scope in which the block runs, or None if its loop has ended."""
        nest, scope = self.structure.nest(block) if block else (), self
        while isinstance(scope.step, Loop) and (not nest or scope.step is not nest[-1]):
            scope = scope.outer
        return scope if not nest or scope.step is nest[-1] else None

    # What no term tells.

    def parameter(self, name: Name, high: int = LARGE, low: int = 0) -> Term:
        made = leaf(PARAMETER, name, low, high)
        return self.world.assumed.get(made.atom, made) if made.atom else made

    def unknown(self, name: Name, high: int = LARGE) -> Term:
        if self.is_inside:
            return leaf(UNKNOWN, (*name, self.serial), 0, high)
        return self.parameter((*name, self.serial), high)

    def _unknown_truth(self, entity: Block | Region | Operation) -> Term:
        return self.unknown(("?", type(entity).__name__, entity.id), 1) if self.is_inside else TRUE

    # Values.

    def term(self, value: Value) -> Term:
        scope = self.home(value.block)
        if scope is None:
            return self.unknown((short_name(value), value.id))
        if value not in scope._terms:
            scope._terms[value] = scope._defined(value) or scope._opaque(value)
        return scope._terms[value]

    def amount(self, amount: facts.Term | None) -> Term:
        found = None
        match amount:
            case facts.Term("amount", (n,)):
                found = number(n)
            case facts.Term("amount-in", (value,)):
                found = self.term(value)
            case facts.Term("amount-times", (value, scale, n)):
                found = self.term(value) * scale + n
            case facts.Term("amount-size", (value, axis)):
                found = self.size(value, axis)
            case facts.Term("amount-of", (primitive, a, b)):
                found = computed(primitive, self.amount(a), self.amount(b))
        return found or leaf(UNKNOWN, ("amount", next(self.world.serials)), 0, LARGE)

    def _defined(self, value: Value) -> Term | None:
        rows, cell, width = self.structure.rows, self.structure.cell, width_of(value)
        if (n := cell("constant", value)) is not None:
            return number(n & 1 if width == 1 else n)
        if self.thread and (axis := cell("grid-index", value)):
            return self._id(self.thread, axis)
        if self.thread and (axis := cell("grid-size", value)):
            return self._grid_size(self.thread, axis)
        if isinstance(self.step, Loop) and value in self.step.variables:
            first, step = (self.amount(cell(f"induction-{end}", value)) for end in _PROGRESSION)
            trip = self.trips[self.step.variables.index(value)]
            offset = computed("mul", step, trip)
            return offset and first + offset
        for primitive, a, b in rows("computes", value):
            return computed(primitive, self.term(a), self.term(b), width)
        for primitive, a in rows("converts", value):
            return converted(primitive, self.term(a), width_of(a), width)
        for predicate, a, b in rows("compares", value):
            return compared(predicate, self.term(a), self.term(b), width_of(a))
        if amount := cell("index-equals", value):
            return self.amount(amount)
        if value.type and value.type.kind != "scalar":
            return None
        if self._is_carried(value) and self.trips[0].number is None:
            return self._progression(value)
        return self._joined([(c, scope.term(v)) for c, scope, v in self.sources(value)])

    @staticmethod
    def _joined(cases: list[tuple[Term, Term]]) -> Term | None:
        found = cases[-1][1] if cases else None
        for condition, term in reversed(cases[:-1]):
            found = found and choice(condition, term, found)
        return found

    def _id(self, thread: Thread, axis: str) -> Term | None:
        if axis in AXES:
            return thread.ids[AXES.index(axis)]
        if axis.startswith("global"):
            n = "xyz".index(axis[-1])
            return thread.ids[n] * thread.sizes[n + 3] + thread.ids[n + 3]
        (x, y, z), (width, height, _) = thread.ids[3:], thread.sizes[3:]
        linear, size = x + (y + z * height) * width, number(self.world.subgroup_size)
        return {"lane": remainder(linear, size), "subgroup": quotient(linear, size)}.get(axis)

    def _grid_size(self, thread: Thread, axis: str) -> Term | None:
        lanes = self.world.subgroup_size
        sizes = dict(zip(AXES, thread.sizes, strict=True))
        sizes |= {"lane": lanes, "subgroup": -(-prod(thread.sizes[3:]) // lanes)}
        return number(sizes[axis]) if axis in sizes else None

    def _opaque(self, value: Value) -> Term:
        """What is loaded is data, and so is what pure operations make of that."""
        operation, rows = value.owner, self.structure.rows
        high = 1 if width_of(value) == 1 else LARGE
        name = short_name(value), value.id
        if value in self.structure.parameters:
            return self.parameter(name, high)
        if rows("same-in-all-lanes", value):
            return self.unknown((REDUCED, value.id), high)
        if not self.is_inside or not value.is_result or operation.regions:
            return self.unknown(name, high)
        if buffer := self.structure.cell("reads", operation):
            offsets = tuple(self.amount(row[1]) for row in rows("subscript", operation, buffer))
            is_input = rows("team-input", self.world.team.operation, buffer)
            if is_input and not rows("writes", operation):
                return leaf(DATA, (buffer.id, high), -high * (high > 1), high, offsets)
        elif rows("pure", operation.name):
            operands = tuple(map(self.term, operation.operands))
            attributes = sorted((key, each.text) for key, each in operation.attributes.items())
            function = "?", operation.name, attributes.__repr__(), operation.results.index(value)
            if not any(each.has(INDEX, DATA, UNKNOWN) for each in operands):
                return leaf(PARAMETER, function, 0, high, operands)
            kind = DATA if any(each.has(DATA) for each in operands) else UNKNOWN
            return leaf(kind, function, -high * (high > 1), high, operands)
        return self.unknown(name, high)

    def size(self, shaped: Value, axis: int) -> Term:
        rows, cell = self.structure.rows, self.structure.cell
        shape = shaped.type.shape if shaped.type else ()
        if axis in range(len(shape)) and shape[axis].isdigit():
            return number(int(shape[axis]))
        scope = self.home(shaped.block) or self
        if amount := cell("size-equals", shaped, axis):
            return scope.amount(amount)
        if size := cell("dynamic-size", shaped, shape[:axis].count("?")):
            return scope.term(size)
        if source := cell("same-sizes", shaped):
            return scope.size(source, axis)
        if axis < len(kept := self.kept_windows(shaped)):
            return scope.amount(kept[axis][3])
        for source, old in rows("permutes-axis", shaped, axis):
            return scope.size(source, old)
        sizes = [(c, each.size(source, axis)) for c, each, source in scope.sources(shaped)]
        name = f"size {axis} of {short_name(shaped)}", shaped.id
        is_given = shaped in self.structure.parameters
        return self._joined(sizes) or (self.parameter if is_given else scope.unknown)(name)

    def kept_windows(
        self, view: Value
    ) -> list[tuple[Value, int, facts.Term, facts.Term, facts.Term]]:
        """Return the rows of `slices` for the axes that the view has."""
        windows = sorted(self.structure.rows("slices", view), key=lambda row: row[1])
        if not view.type or self.structure.rows("changes-axes", view):
            return []
        sizes = ["1" if row[3] == ("amount", (1,)) else "?" for row in windows]
        return [windows[axis] for axis in kept_axes(sizes, view.type.shape)]

    # Values that are other values.

    def sources(self, value: Value) -> list[Source]:
        """The value must be defined in this scope. The list is empty if they are not known."""
        sources = [each for each in self._sources(value) if each.condition != FALSE]
        return [] if any(each.value is None for each in sources) else sources

    def _sources(self, value: Value) -> Iterator[Source]:
        operation, rows, cell = value.owner, self.structure.rows, self.structure.cell
        if value.is_result:
            yield from self._result_sources(value)
        elif value in self.structure.parameters:
            caller = self.home(None)
            if caller and isinstance(call := caller.step, Operation):
                bound = rows("call-argument", call) + rows("kernel-takes", call)
                yield from (Source(TRUE, caller.outer, a) for a, p in bound if p is value)
        elif self._is_carried(value):
            yield from self._carried_sources(value)
        elif value.block and value.block is not operation.regions[0].blocks[0]:
            if self.structure.branches_to(value.block):
                yield from self._passed(value, is_back=False)
            for index, _ in (
                row for row in rows("region-takes", value.block.region) if value in row
            ):
                yield Source(TRUE, self, cell("yields", cell("enters", operation), index))

    def _result_sources(self, value: Value) -> Iterator[Source]:
        operation, rows, cell = value.owner, self.structure.rows, self.structure.cell
        index = operation.results.index(value)
        for condition, a, b in rows("selects", operation):
            yield Source(self.term(condition), self, a)
            yield Source(negation(self.term(condition)), self, b)
        if rows("chooses", operation) and not rows("skips", operation):
            for region in operation.regions:
                yielded = rows("yields", region, index)
                only: Any = yielded[0][0] if len(yielded) == 1 else None
                yield Source(self._region_runs(region), self, only)
        if (callee := cell("calls", operation)) and not self._is_calling(operation):
            returned = rows("yields", cell("routine", callee), index)
            if len(returned) == 1:
                yield Source(TRUE, self.enter(operation), returned[0][0])
        body = operation.regions[0] if rows("counted", operation) else None
        if body and (loop := self.structure.loop_of(body)) and len(loop.variables) == 1:
            trips = self._trip_count(loop.variables[0]).number
            if trips is not None and (carried := cell("region-takes", body, index)):
                yield Source(TRUE, self.enter(loop, (number(max(trips, 0)),)), carried)

    def _is_calling(self, call: Operation) -> bool:
        return self.step is call or bool(self.parent and self.parent._is_calling(call))

    def _passed(self, argument: Value, is_back: bool) -> Iterator[Source]:
        assert argument.block
        index = argument.block.arguments.index(argument)
        for branch, successor in self._branches(argument.block, is_back):
            passed = self.structure.cell("branch-passes", branch, successor, index)
            yield Source(self._edge_runs(branch, successor), self, passed)

    def _is_carried(self, value: Value) -> bool:
        loop = self.step
        if not isinstance(loop, Loop) or value.is_result or value.block is not loop.header:
            return False
        taken = self.structure.rows("region-takes", loop.header.region)
        return loop.operation is None or any(value in row for row in taken)

    def _initial_and_next(self, value: Value, is_next: bool) -> list[Source]:
        """Return what the value begins as, or what this trip hands to the next."""
        loop, rows, cell = self.step, self.structure.rows, self.structure.cell
        assert isinstance(loop, Loop)
        if loop.operation is None:
            return list((self if is_next else self.outer)._passed(value, is_next))
        index = next(n for n, taken in rows("region-takes", loop.header.region) if taken is value)
        if is_next:
            return [Source(TRUE, self, cell("yields", loop.operation.regions[-1], index))]
        return [Source(TRUE, self.outer, cell("begins-with", loop.operation, index))]

    def _carried_sources(self, value: Value) -> list[Source]:
        trip = self.trips[0].number
        is_shaped = value.type and value.type.kind != "scalar"
        handed = self._initial_and_next(value, True) if is_shaped else []
        if trip == 0 or {each.value for each in handed} == {value}:
            return self._initial_and_next(value, False)
        if trip is None:
            split_on(self.trips[0], always=True)
        if trip is None or not 0 < trip <= MOST_CASES + 2:
            return []
        return self.in_trip(number(trip - 1))._initial_and_next(value, True)

    def _progression(self, value: Value) -> Term | None:
        """A carried value that gains the same in each trip has a closed form."""
        assert isinstance(self.step, Loop)
        name = next(self.world.serials)
        probe = Scope(self.world, self.parent, self.step, (leaf(INDEX, (name,), 0, LARGE),))
        for carried in filter(self._is_carried, self.step.header.arguments):
            high = 1 if width_of(carried) == 1 else LARGE
            probe._terms[carried] = leaf(INDEX, (name, carried.id), 0, high)
        ends = self._initial_and_next(value, False), probe._initial_and_next(value, True)
        if any(each.value is None for sources in ends for each in sources):
            return None
        first = self._joined([(c, scope.term(v)) for c, scope, v in ends[0]])
        try:
            second = self._joined([(c, scope.term(v)) for c, scope, v in ends[1]])
        except NeedsCases as cases:
            if cases.index.name[0] != name:
                raise
            second = probe.trips[0]
        if not first or not second or second.has(DATA, UNKNOWN):
            return None
        gain = second - probe._terms[value]
        if any(each.name[0] == name for each in gain.leaves_of(INDEX)):
            split_on(self.trips[0], always=True)
            return None
        return first + gain * self.trips[0]

    # Conditions.

    def most_trips(self, loop: Loop) -> list[int]:
        """Return a bound on the trips of a loop in this scope, for each induction variable."""
        if loop.kind != "counted":
            return [_MOST_OPEN_TRIPS] * (loop.kind == "open")
        counts = [self._trip_count(variable) for variable in loop.variables]
        return [
            FEW if each.high > LARGE >> 12 and not each.number else each.high for each in counts
        ]

    def _trip_count(self, variable: Value) -> Term:
        ends = ("lower-bound", "upper-bound", "step")
        low, high, step = (
            self.amount(self.structure.cell(f"induction-{e}", variable)) for e in ends
        )
        least = number(max(step.low, 1))
        return quotient(high - low + least - 1, least) if step.high > 0 else ZERO

    def runs(self) -> Term:
        """Tell whether the loop gets to this trip, once it has begun."""
        loop = self.step
        if not isinstance(loop, Loop) or loop.kind == "kernel":
            return TRUE
        if loop.kind == "counted":
            bounds = (self.structure.cell("induction-upper-bound", v) for v in loop.variables)
            pairs = zip(loop.variables, bounds, strict=True)
            return all_of(less(self.term(v), self.amount(bound)) for v, bound in pairs)
        trip = self.trips[0]
        if trip.number is not None:
            return all_of(self.in_trip(number(n))._goes_round() for n in range(trip.number))
        # A linear inequality that holds at both ends holds between them.
        first, last = self.in_trip(ZERO)._goes_round(), self.in_trip(trip - 1)._goes_round()
        if not all(_is_convex(each, trip.leaves) for each in conjuncts(last)):
            split_on(trip, always=True)
        return any_of([is_zero(trip), all_of([first, last])])

    def is_early(self) -> Term:
        """Tell whether the trip is one that an open loop of unknown length is taken to reach."""
        if not isinstance(self.step, Loop) or self.step.kind != "open":
            return TRUE
        is_known = not self.in_trip(ZERO)._goes_round().has(PARAMETER, DATA, UNKNOWN)
        return TRUE if is_known else less(self.trips[0], number(FEW))

    def _goes_round(self) -> Term:
        loop = self.step
        assert isinstance(loop, Loop)
        if loop.operation is None:
            return any_of(self._edge_runs(*each) for each in self._branches(loop.header, True))
        condition = self.structure.cell("continues-if", loop.operation.regions[-1])
        return self.term(condition) if condition else self.unknown(("?", loop.header.id), 1)

    def begins(self, step: Step) -> Term:
        """Tell whether control gets from the start of this scope to a call, or to a loop."""
        operation = step.operation if isinstance(step, Loop) else step
        if operation is None:
            assert isinstance(step, Loop)
            return any_of(self._edge_runs(*each) for each in self._branches(step.header, False))
        is_function = self.structure.rows("routine", operation)
        return TRUE if is_function else self._reaches(block_of(operation))

    def _reaches(self, block: Block) -> Term:
        if block not in self._reached:
            self._reached[block] = self._path_condition(block)
        return self._reached[block]

    def _path_condition(self, block: Block) -> Term:
        loop, owner = self.step, block.region.owner
        if self.home(block) is not self:
            return self._unknown_truth(block)
        if isinstance(loop, Loop) and block is loop.header:
            return TRUE
        if block is not block.region.blocks[0]:
            first = self.structure.spans.get(block)
            if first and self.structure.nest(first) == self.structure.nest(block):
                return self._reaches(first)
            return any_of(self._edge_runs(*each) for each in self._branches(block, False))
        if isinstance(loop, Loop) and owner is loop.operation:
            return self._goes_round()
        if not owner.block or self.structure.rows("routine", owner):
            return TRUE
        return all_of([self._reaches(owner.block), self._region_runs(block.region)])

    def _region_runs(self, region: Region) -> Term:
        rows, owner = self.structure.rows, region.owner
        for condition, truth in rows("runs-if", region):
            return self.term(condition) if truth else negation(self.term(condition))
        for amount, truth in rows("runs-if-nonnegative", region):
            return nonnegative(self.amount(amount) if truth else -self.amount(amount) - 1)
        for (lane,) in rows("one-lane-runs", region):
            return is_zero(self.term(lane))
        for value, n in rows("runs-if-equal", region):
            return is_zero(self.term(value) - n)
        others = [each for each in owner.regions if each is not region]
        is_chosen = rows("chooses", owner) and not rows("skips", owner)
        if is_chosen and all(rows("runs-if-equal", each) for each in others):
            return negation(any_of(map(self._region_runs, others)))
        return self._unknown_truth(region)

    def _branches(self, block: Block, is_back: bool) -> list[tuple[Operation, int]]:
        order = self.structure.order
        branches = self.structure.branches_to(block)
        return [each for each in branches if (order(each[0]) >= order(block)) == is_back]

    def _edge_runs(self, branch: Operation, successor: int) -> Term:
        taken = TRUE if len(branch.successors) == 1 else self._unknown_truth(branch)
        for condition, truth in self.structure.rows("branches-if", branch, successor):
            taken = self.term(condition) if truth else negation(self.term(condition))
        return all_of([self._reaches(block_of(branch)), taken])


def _is_convex(condition: Term, indices: frozenset[Atom]) -> bool:
    atom = condition.atom
    if not atom or atom.operator != "ge":
        return indices.isdisjoint(condition.leaves)
    factors = (factor for each, _ in atom.operands[0].parts for factor in each.factors)
    return all(factor in indices or indices.isdisjoint(factor.leaves) for factor in factors)
