"""Gives each tensor the type of its buffer: as exact a layout as all its sources share."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from eggcrate.backend.passes.bufferize import views
from eggcrate.backend.passes.bufferize.decisions import CannotBufferize, Decisions, Operand
from eggcrate.backend.passes.bufferize.user_formats import ties
from eggcrate.backend.passes.memory_spaces.placement import is_tensor, type_of
from eggcrate.frontend.facts.tensors import WHOLE, window_of
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.layouts import BufferType, buffer_type, common, space_text


class _State(NamedTuple):
    type: BufferType
    # Two values with one origin are the very same memory, whatever path is taken.
    origin: Hashable


def _memref(value: Value) -> _State:
    return _State(buffer_type(type_of(value)), value)


class BufferTypes:
    def __init__(self, decisions: Decisions) -> None:
        self._decisions, self._copies = decisions, decisions.copies
        self._plain: dict[Hashable, BufferType] = {}
        self.updates, self._views = decisions.updates(), decisions.views()
        # For each operand that is handed on, one of the values that get it.
        self.targets: dict[Operand, Value] = {}
        # The joins that a value goes to, and for each join what has come since it was looked at.
        self._feeds: defaultdict[Value, list[Value]] = defaultdict(list)
        self._arrivals: dict[Value, list[_State]] = {}
        self._users: defaultdict[Value, list[Value]] = defaultdict(list)
        # The targets of one operand must have one type.
        self._peers: defaultdict[Value, list[Value]] = defaultdict(list)
        self._outcomes = {r: w for _, w, r in decisions.facts.rows("call-result") if is_tensor(r)}
        self._memrefs: dict[Value, Value] = dict(decisions.facts.rows("stands-for-memref"))
        self._foreign = {value for (value,) in decisions.facts.rows("has-any-strides")}
        self._windows: dict[Operation, str] = dict(decisions.facts.rows("views-subset"))
        self._in_signatures: set[Value] = set()
        self._stated = self._signatures()
        for operand, target in decisions.joins():
            self._connect(operand, target)
        self._tied_results = self._tie()
        self._states: dict[Value, _State] = {}
        self._slices: dict[Hashable, int] = {}
        self._settle([value for value in decisions.program.values if is_tensor(value)])

    def of(self, value: Value) -> BufferType:
        """The value may be a memref already."""
        return (self._states.get(value) or _memref(value)).type

    def of_operand(self, operand: Operand) -> BufferType:
        state = self._operand(operand)
        assert state
        return state.type

    def lies_in_place(self, operation: Operation) -> bool:
        """Tell whether the first operand is the very memory of the second, or of its window."""
        part, whole = self._operand((operation, 0)), self._operand((operation, 1))
        assert part
        assert whole
        return part.origin == self._slice_of(whole, window_of(operation) or WHOLE)

    def _slice_of(self, whole: _State, window: str) -> Hashable:
        if window == WHOLE:
            return whole.origin
        return self._slices.setdefault((whole.origin, window), len(self._slices))

    def plain(self, value: Value) -> BufferType:
        """Return the type of a new buffer for the value."""
        key = of, space = type_of(value), self._decisions.space(value)
        if key not in self._plain:
            assert of.element
            self._plain[key] = BufferType(of.shape, of.element.text, None, space_text(space))
        return self._plain[key]

    def _connect(self, operand: Operand, target: Value) -> None:
        source, arrivals = operand[0].operands[operand[1]], self._arrivals.setdefault(target, [])
        if operand in self._copies:
            arrivals.append(_State(self.plain(source), operand))
        else:
            self._feeds[source].append(target)
            self._users[source].append(target)
        if (first := self.targets.setdefault(operand, target)) is not target:
            for one, other in ((first, target), (target, first)):
                self._peers[one].append(other)
                self._users[one].append(other)

    def _signatures(self) -> dict[Value, BufferType]:
        """Code outside the file may bring any strides, unless a parameter states its layout."""
        facts, stated = self._decisions.facts, dict[Value, BufferType]()
        exposed = {function for (function,) in facts.rows("exposed")}
        for chunk in facts.program.chunks:
            for function, signature in chunk.signatures.items():
                self._in_signatures.update(signature.parameters, signature.outcomes)
                unseen = [*signature.parameters] * (function in exposed)
                if not function.regions[0].blocks:
                    unseen = [*signature.parameters, *signature.outcomes]
                stated |= {each: self.plain(each).general for each in unseen if is_tensor(each)}
        for parameter, text in facts.rows("asks-for-layout"):
            if is_tensor(parameter):
                stated[parameter] = views.stated_layout(parameter, self.plain(parameter), text)
        return stated

    def _tie(self) -> set[Value]:
        """Where a format states one type for several memrefs, that takes any strides."""
        results: set[Value] = set()
        for operation in self._decisions.users_operations:
            for pair in ties(operation):
                if len({self.plain(value).space for value in pair}) > 1:
                    message = f"the format of {operation.name} cannot state two memory spaces"
                    raise CannotBufferize(operation.start, message)
                results.update(value for value in pair if value.owner is operation)
        return results

    def _settle(self, tensors: list[Value]) -> None:
        """In the order of the program, so that a loop settles before what follows it is visited."""
        for target, (operation, index) in (self.updates | self._views).items():
            self._users[operation.operands[index]].append(target)
        for result, outcome in self._outcomes.items():
            self._users[outcome].append(result)
        self._spread(tensors)
        # Nothing reaches these: a block that never runs, or a function that never returns.
        for value in sorted((v for v in tensors if v not in self._states), key=self._is_derived):
            if value not in self._states:
                self._spread(self._change(value, _State(self.plain(value), value)))

    def _is_derived(self, value: Value) -> bool:
        return value in self.updates or value in self._views or value in self._outcomes

    def _spread(self, values: Iterable[Value]) -> None:
        waiting = set(filter(is_tensor, values))
        heap = [(value.point, value.id, value) for value in waiting]
        heapify(heap)
        while heap:
            value = heappop(heap)[2]
            waiting.remove(value)
            state = self._evaluate(value)
            if state and value in self._tied_results:
                state = state._replace(type=state.type.general)
            if state and state != self._states.get(value):
                for user in self._change(value, state):
                    if user not in waiting and is_tensor(user):
                        waiting.add(user)
                        heappush(heap, (user.point, user.id, user))

    def _change(self, value: Value, state: _State) -> Iterable[Value]:
        """Return the values that must be looked at again."""
        self._states[value] = state
        for target in self._feeds.get(value, ()):
            self._arrivals[target].append(state)
        return self._users.get(value, ())

    def _operand(self, operand: Operand) -> _State | None:
        value = operand[0].operands[operand[1]]
        if operand in self._copies:
            return _State(self.plain(value), operand)
        return self._states.get(value) or (None if is_tensor(value) else _memref(value))

    def _evaluate(self, value: Value) -> _State | None:
        owner = value.owner
        if owner in self._decisions.kept:
            return _State(self.plain(value).general, value)
        if operand := self.updates.get(value):
            return self._operand(operand)
        if operand := self._views.get(value):
            source = self._operand(operand)
            return source and self._view(value, source)
        if stated := self._stated.get(value):
            return _State(stated, value)
        if value in self._arrivals:
            return self._join(value)
        if outcome := self._outcomes.get(value):
            returned = self._states.get(outcome)
            return returned and _State(returned.type, value)
        if memref := self._memrefs.get(value):
            return _memref(memref)
        plain = self.plain(value)
        return _State(plain.general if value in self._foreign else plain, value)

    def _view(self, value: Value, source: _State) -> _State:
        operation = value.owner
        of = views.view_type(operation, source.type, self.plain(value))
        window = self._windows.get(operation)
        return _State(of, self._slice_of(source, window) if window else value)

    def _join(self, value: Value) -> _State | None:
        """A join only ever gets more general, so the search ends."""
        states, self._arrivals[value] = self._arrivals[value], []
        if own := self._states.get(value):
            states.insert(0, own)
        if not states:
            return None
        of, origin = states[0]
        peers = (self._states[peer] for peer in self._peers.get(value, ()) if peer in self._states)
        for other in (*states[1:], *peers):
            of = of if other.type is of else common(of, other.type)
        # Each call has values of its own, so an origin means nothing in another function.
        is_local = value not in self._in_signatures
        is_one = is_local and all(state.origin == origin for state in states)
        space = self.plain(value).space
        return _State(
            of if of.space == space else of._replace(space=space), origin if is_one else value
        )
