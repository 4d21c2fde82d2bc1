"""Stands in for a function without a body.

A call is printed, since it may do anything. Its results are pseudo-random, and depend on the
arguments and on the number of earlier calls.
"""

import re
from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any

from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.literals import Type
from eggcrate.oracle.arguments import Seed, Shaped, Writes
from eggcrate.oracle.caller import SHAPED, make_value
from eggcrate.oracle.machine import Machine
from eggcrate.oracle.numbers import EitherZero, element_of, is_float
from eggcrate.oracle.values import POISON, Array, Buffer, Poison, Queue, Token, unsupported

_DYNAMIC_SIZE, _PERIOD = 4, 13
# What upstream's libraries define has a meaning, which must not be made up.
_LIBRARY = re.compile(r"(?:_mlir_ciface_)?(?:print[A-Z]|verifyMemRef|mgpu[A-Z]|rt(?:s?rand|drand))")


def call_declaration(m: Machine, call: Operation, name: str, arguments: Sequence[Any]) -> list[Any]:
    settings = m.context.get("settings", ())
    if _LIBRARY.match(name):
        raise unsupported(f"@{name}, which has no body")
    seen = [_seen(m, each) for each in arguments]
    event = f"call @{name}({', '.join(map(str, seen))})\n"
    m.record.output.append(event)
    m.spend(len(event) // 16)
    calls = m.context.setdefault("calls", Counter())
    calls[name] += 1
    seed = next((each.number for each in settings if isinstance(each, Seed)), 0)
    # What is open in an argument may be filled in, and the results would then be others.
    numbers = (n for each in seen for n in getattr(each, "elements", [each]))
    is_open = any(isinstance(n, Poison | EitherZero) for n in numbers)

    def made_up(of: Type | None, place: str, shape: Sequence[int] | None = None) -> Any:
        random = Random(f"{seed} {calls[name]} {place} {event}")
        scale = 4 if is_float(element_of(of).text) else 1
        drawn = [random.choice((0, 1, 2, 3, random.randint(-99, 99))) for _ in range(_PERIOD)]
        elements = [POISON] if is_open else [n / scale for n in drawn]
        if of and of.kind in SHAPED and shape is None:
            shape = m.shape(of, [_DYNAMIC_SIZE] * of.shape.count("?"))
        return make_value(m, of, Shaped(elements, tuple(shape or ())))

    parameters = call.operands[len(call.operands) - len(arguments) :]
    written = {n for s in settings if isinstance(s, Writes) and s.name == name for n in s.positions}
    for n, (buffer, parameter) in enumerate(zip(arguments, parameters, strict=True)):
        if n in written and isinstance(buffer, Buffer) and not buffer.storage.is_constant:
            new = made_up(parameter.type, f"argument {n}", buffer.shape)
            m.memory.write(buffer, buffer.cells(), m.memory.read(new, new.cells()))
    return [made_up(each.type, f"result {n}") for n, each in enumerate(call.results)]


def _seen(m: Machine, argument: Any) -> Any:
    if isinstance(argument, Buffer):
        return Array(
            [_seen(m, e) for e in m.memory.read(argument, argument.cells())], argument.shape
        )
    if isinstance(argument, Operation):
        return f"@{argument.symbol}"
    return type(argument).__name__.lower() if isinstance(argument, Queue | Token) else argument
