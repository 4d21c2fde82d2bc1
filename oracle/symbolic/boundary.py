"""What a function gets from the world outside, and what it shows to it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from math import prod
from typing import Any, NamedTuple

from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.layouts import buffer_type
from eggcrate.frontend.ir.literals import Type
from eggcrate.oracle.arguments import Global, Shaped
from eggcrate.oracle.caller import SHAPED, globals_of, make_value
from eggcrate.oracle.numbers import element_of, width_of
from eggcrate.oracle.symbolic.machine import Event, SymbolicMachine
from eggcrate.oracle.symbolic.memory import SharedCells
from eggcrate.oracle.symbolic.solver import Model
from eggcrate.oracle.symbolic.terms import Terms, signless
from eggcrate.oracle.values import POISON, Array, Buffer, Fault, Storage, Tensor, unsupported

# The functions of upstream's runner library that write to no memory.
_PRINTS = re.compile(r"print(?:Newline|Comma|Open|Close|[IUF]\d+|Memref[A-Z]\w+)")


class Inputs(NamedTuple):
    """What both functions are called with. The contents are variables."""

    # The types of the old function's parameters, and of the mutable globals by name.
    parameters: Sequence[Type]
    globals: Mapping[str, Type]
    # The dynamic sizes, by axis from the last.
    sizes: Sequence[int] = (1,)
    # For a memref argument, the earlier one into which it points, and where.
    overlaps: Mapping[int, tuple[int, int]] = {}
    # The names of the buffers that may overlap in any way.
    shared: Sequence[str] = ()

    def shape(self, of: Type) -> tuple[int, ...]:
        return tuple(
            self.sizes[-axis % len(self.sizes)] if size in "?*" else int(size.strip("[]"))
            for axis, size in enumerate(of.shape, 1 - len(of.shape))
        )

    def _found(self, terms: Terms, model: Model, name: str, of: Type) -> list[Any]:
        variables = _variables(terms, name, element_of(of).text, prod(self.shape(of)))
        return [model[each] for each in variables]

    def arguments(self, terms: Terms, model: Model) -> list[Any]:
        """Return the model as `execute` takes it."""
        found: list[Any] = []
        for position, of in enumerate(self.parameters):
            numbers = self._found(terms, model, argument_name(position), of)
            within, offset = self.overlaps.get(position, (None, 0))
            shaped = Shaped(numbers, self.shape(of), None, offset, within)
            found.append(shaped if of.kind in SHAPED else numbers[0])
        for name, of in self.globals.items():
            found.append(Global(name, self._found(terms, model, f"@{name}", of) or [0]))
        return found


def argument_name(position: int) -> str:
    return f"argument {position}"


def _variables(terms: Terms, name: str, element: str, count: int) -> list[Any]:
    if not width_of(element):
        raise unsupported(f"an input of the type {element}")
    return [terms.variable(f"{name} [{n}]", element) for n in range(count)]


def _made(m: SymbolicMachine, name: str, of: Type, how: Shaped, earlier: Sequence[Any] = ()) -> Any:
    m.spend(prod(how.shape))
    variables = _variables(m.terms, name, element_of(of).text, prod(how.shape))
    value = make_value(m, of, how, earlier)
    if isinstance(value, Array):
        return (Tensor if of.kind == "tensor" else Array)(variables, how.shape)
    if not isinstance(value, Buffer):
        return variables[0]
    m.memory.types[value.storage], cells = signless(element_of(of).text), value.storage.cells
    for cell, variable in zip(value.cells(), variables, strict=True):
        cells[cell] = variable if cells[cell] is POISON else cells[cell]
    if buffer_type(of).layout or of.shape == ("*",):
        m.strided.add(value.storage)
    return value


def may_overlap_itself(of: Type) -> bool:
    stated = buffer_type(of) if of.kind == "memref" else None
    return bool(stated and stated.layout and (not stated.strides or None in stated.strides.steps))


def _prepare(m: SymbolicMachine, function: Operation, inputs: Inputs) -> list[Any]:
    """Return the arguments, and make the memory that the caller sees."""
    given: list[Any] = []
    visible: dict[str, Storage] = {}
    for position, parameter in enumerate(m.chunk.signatures[function].parameters):
        assert parameter.type
        name, of = argument_name(position), inputs.parameters[position]
        within, offset = inputs.overlaps.get(position, (None, 0))
        how = Shaped([POISON], inputs.shape(of), None, offset, within)
        given.append(_made(m, name, parameter.type, how, given))
        if of.kind == "memref":
            visible[name] = given[-1].storage
    for name, of in inputs.globals.items():
        buffer = _made(m, f"@{name}", of, Shaped([POISON], inputs.shape(of)))
        visible[f"@{name}"], buffer.storage.kind = buffer.storage, "global"
        if target := globals_of(m.chunk).get(name):
            m.globals[target], buffer.storage.is_constant = buffer, "constant" in target.attributes
    m.names = {storage: name for name, storage in visible.items()}
    if inputs.shared:
        loose = {
            argument_name(n) for n, of in enumerate(inputs.parameters) if may_overlap_itself(of)
        }
        places = {visible[name]: (name, name not in loose) for name in inputs.shared}
        m.memory.shared = SharedCells(m.terms, places, {m.memory.types[each] for each in places})
    return given


def run(m: SymbolicMachine, function: Operation, inputs: Inputs, old: Sequence[Type]) -> None:
    """Run a function, and add what it leaves to the events. `old` has the old result types."""
    try:
        results = m.call(function, _prepare(m, function, inputs))
    except Fault as fault:
        if fault.code != "assertion":
            raise
        m.events.append(Event("failed assertion"))
        return
    for number, outcome in enumerate(m.chunk.signatures[function].outcomes):
        m.show(f"result {number}", outcome.type, results[number])
    buffers = [each for each, of in zip(results, old, strict=True) if of.kind == "memref"]
    m.events.append(Event("sharing of buffers", _sharing(m, buffers)))
    _show_memory(m)


def _sharing(m: SymbolicMachine, buffers: Sequence[Any]) -> list[Any]:
    """Say which of the buffers share cells with each other, or with those of the caller."""
    found, storages = [], [each.storage for each in buffers]
    for each, storage in zip(buffers, storages, strict=True):
        cells = each.cells() if storage in m.names or storages.count(storage) > 1 else None
        found.append((storages.index(storage), m.names.get(storage), storage.is_constant, cells))
    return found


def _own_storage(m: SymbolicMachine) -> Iterator[tuple[str, Storage]]:
    shared = m.memory.shared
    return ((n, s) for s, n in m.names.items() if not (shared and s in shared.places))


def _show_memory(m: SymbolicMachine) -> None:
    for name, storage in _own_storage(m):
        # What has been freed may hold anything, so to leave a free out is to refine.
        cells = [POISON] * len(storage.cells) if storage.freer else list(storage.cells)
        m.spend_on_moves(len(cells))
        m.events.append(Event(f"contents of {name}", None, m.memory.types[storage], cells))
        if storage.freer:
            m.doubt(f"frees {name}")
    if shared := m.memory.shared:
        of = min(m.memory.types[each] for each in shared.places)
        m.events.append(Event("memory", None, of, [shared.anywhere(of)]))
        if any(each.freer for each in shared.places):
            m.promises["a buffer that is freed overlaps no other"] = None


def _overwrite(m: SymbolicMachine, buffers: Sequence[Buffer], when: str) -> None:
    """Put new variables into the buffers, and into all that the caller sees."""
    types = m.memory.types
    for name, storage in _own_storage(m):
        if not storage.is_constant:
            m.spend(len(storage.cells))
            storage.cells = _variables(
                m.terms, f"{name} {when}", types[storage], len(storage.cells)
            )
            m.touched.add(name)
            m.written.add(name)
    if m.memory.shared:
        m.memory.shared.forget(when)
    for number, buffer in enumerate(buffers):
        if buffer.storage not in m.names and not buffer.storage.is_constant:
            cells = buffer.cells()
            new = _variables(m.terms, f"buffer {number} {when}", types[buffer.storage], len(cells))
            m.memory.write(buffer, cells, new)


def call_declaration(m: SymbolicMachine, callee: Operation, arguments: Sequence[Any]) -> list[Any]:
    """It may read and write its arguments and all that the caller sees, and return anything."""
    m.need_certainty()
    name, signature = callee.symbol or "", m.chunk.signatures[callee]
    m.events.append(Event(f"call of @{name}"))
    for position, parameter in enumerate(signature.parameters):
        m.show(f"argument {position} of @{name}", parameter.type, arguments[position])
    when = f"after event {len(m.events)}"
    if not _PRINTS.fullmatch(name):
        buffers = [each for each in arguments if isinstance(each, Buffer)]
        m.events.append(Event(f"sharing of the buffers of @{name}", _sharing(m, buffers)))
        _show_memory(m)
        _overwrite(m, buffers, when)
    results = []
    for number, outcome in enumerate(signature.outcomes):
        if not outcome.type or outcome.type.kind == "memref":
            raise unsupported(f"@{name}, whose result may be any buffer")
        how = Shaped([POISON], m.shape(outcome.type))
        results.append(_made(m, f"result {number} {when}", outcome.type, how))
    return results
