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
        return [model[each] for each in _variables(terms, name, of, prod(self.shape(of)))]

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


def _variables(terms: Terms, name: str, of: Type | None, count: int) -> list[Any]:
    element = element_of(of).text
    if not width_of(element):
        raise unsupported(f"an input of the type {element}")
    return [terms.variable(f"{name} [{n}]", element) for n in range(count)]


def _made(m: SymbolicMachine, name: str, of: Type, how: Shaped, earlier: Sequence[Any] = ()) -> Any:
    m.spend(prod(how.shape))
    variables = _variables(m.terms, name, of, prod(how.shape))
    value = make_value(m, of, how, earlier)
    if isinstance(value, Array):
        return (Tensor if of.kind == "tensor" else Array)(variables, how.shape)
    if not isinstance(value, Buffer):
        return variables[0]
    m.memory.types[value.storage], cells = element_of(of).text, value.storage.cells
    for cell, variable in zip(value.cells(), variables, strict=True):
        cells[cell] = variable if cells[cell] is POISON else cells[cell]
    if buffer_type(of).layout or of.shape == ("*",):
        m.strided.add(value.storage)
    return value


def has_known_strides(of: Type) -> bool:
    """If not, two of its own elements may share a cell."""
    stated = buffer_type(of)
    return not stated.layout or bool(stated.strides and None not in stated.strides.steps)


def run(m: SymbolicMachine, function: Operation, inputs: Inputs, old: Sequence[Any]) -> None:
    """Run a function, and add what it leaves to the events. `old` has the old result types."""
    signature, given = m.chunk.signatures[function], []
    for position, (parameter, of) in enumerate(
        zip(signature.parameters, inputs.parameters, strict=True)
    ):
        assert parameter.type
        name, (within, offset) = argument_name(position), inputs.overlaps.get(position, (None, 0))
        how = Shaped([POISON], inputs.shape(of), None, offset, within)
        given.append(_made(m, name, parameter.type, how, given))
        if of.kind == "memref":
            m.visible[name] = given[-1]
    for name, of in inputs.globals.items():
        how = Shaped([POISON], inputs.shape(of))
        buffer = m.visible[f"@{name}"] = _made(m, f"@{name}", of, how)
        buffer.storage.kind = "global"
        if target := globals_of(m.chunk).get(name):
            m.globals[target], buffer.storage.is_constant = buffer, "constant" in target.attributes
    m.names = {buffer.storage: name for name, buffer in m.visible.items()}
    if inputs.shared:
        types = {signless(m.memory.types[m.visible[name].storage]) for name in inputs.shared}
        m.memory.shared = shared = SharedCells(m.terms, types)
        loose = {argument_name(n) for n, of in enumerate(inputs.parameters) if _is_loose(of)}
        shared.places = {m.visible[n].storage: (n, n not in loose) for n in inputs.shared}
    try:
        results = m.call(function, given)
    except Fault as fault:
        if fault.code != "assertion":
            raise
        m.events.append(Event("failed assertion"))
        return
    for number, (result, of) in enumerate(zip(results, signature.outcomes, strict=True)):
        m.show(f"result {number}", of.type, result)
    buffers = [each for each, of in zip(results, old, strict=True) if of.kind == "memref"]
    m.events.append(Event("sharing of buffers", _sharing(m, buffers)))
    _show_memory(m)


def _is_loose(of: Type) -> bool:
    return of.kind == "memref" and not has_known_strides(of)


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
        m.events.append(
            Event(f"contents of {name}", None, signless(m.memory.types[storage]), cells)
        )
        if storage.freer:
            m.doubt(f"frees {name}")
    if shared := m.memory.shared:
        of = min(signless(m.memory.types[each]) for each in shared.places)
        m.events.append(Event("memory", None, of, [shared.anywhere(of)]))
        if any(each.freer for each in shared.places):
            m.promises["a buffer that is freed overlaps no other"] = None


def call_declaration(m: SymbolicMachine, callee: Operation, arguments: Sequence[Any]) -> list[Any]:
    """It may read and write its arguments and all that the caller sees, and return anything."""
    m.need_certainty()
    name, signature = callee.symbol or "", m.chunk.signatures[callee]
    buffers = {n: each for n, each in enumerate(arguments) if isinstance(each, Buffer)}
    only_prints = bool(_PRINTS.fullmatch(name))
    sharing = None if only_prints else _sharing(m, list(buffers.values()))
    m.events.append(Event(f"call of @{name}", sharing))
    for position, (argument, of) in enumerate(zip(arguments, signature.parameters, strict=True)):
        m.show(f"argument {position} of @{name}", of.type, argument)
    when = f"call {len(m.events)}"
    if not only_prints:
        _show_memory(m)
        for own, storage in _own_storage(m):
            if not storage.is_constant:
                m.spend(len(storage.cells))
                new = [f"{own} [{n}] after {when}" for n in range(len(storage.cells))]
                storage.cells = [m.terms.variable(each, m.memory.types[storage]) for each in new]
                m.touched.add(own)
                m.written.add(own)
        if m.memory.shared:
            m.memory.shared.forget(f"after {when}")
        for position, buffer in buffers.items():
            if buffer.storage not in m.names and not buffer.storage.is_constant:
                cells, of = buffer.cells(), signature.parameters[position].type
                m.memory.write(
                    buffer, cells, _variables(m.terms, f"{when} {position}", of, len(cells))
                )
    results = []
    for number, outcome in enumerate(signature.outcomes):
        if not outcome.type or outcome.type.kind == "memref":
            raise unsupported(f"@{name}, whose result may be any buffer")
        how = Shaped([POISON], m.shape(outcome.type))
        results.append(_made(m, f"result {number} of {when}", outcome.type, how))
    return results
