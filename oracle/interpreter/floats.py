"""Complex numbers, and float operations for the handlers that name one."""

import cmath
import operator
from collections.abc import Callable
from typing import Any

from eggcrate.frontend.ir.core import Operation
from eggcrate.oracle.interpreter.elementwise import lift
from eggcrate.oracle.machine import Machine, runs
from eggcrate.oracle.numbers import (
    read_number,
    round_to,
    signed,
)
from eggcrate.oracle.scalars.definitions import Operator, conversion
from eggcrate.oracle.scalars.functions import function_of

_Function = Callable[..., Any]


def float_function(name: str, to: str) -> _Function:
    is_binary = (name.startswith("arith.") and name != "arith.negf") or name == "math.powf"
    return function_of(Operator(name, (to,) * (1 + is_binary), to))


def truncated(a: float, read: Callable[[int, int], int], width: int) -> Any:
    return function_of(conversion("f64", f"i{width}", read is signed))(a)


def reinterpreted(m: Machine, number: Any, old: str, new: str) -> Any:
    return function_of(Operator("arith.bitcast", (old,), new, is_loose=m.mode.is_loose))(number)


_COMPLEX: dict[str, _Function] = {
    "create": complex,
    "re": operator.attrgetter("real"),
    "im": operator.attrgetter("imag"),
    "conj": complex.conjugate,
    "div": operator.truediv,
    "angle": cmath.phase,
    "eq": operator.eq,
    "neq": operator.ne,
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "abs", "pow")},
    **{name: getattr(cmath, name) for name in ("exp", "log", "sqrt", "sin", "cos", "tan", "tanh")},
}


@runs("complex", " ".join([*_COMPLEX, "constant"]))
def _complex(m: Machine, op: Operation, *operands: Any) -> Any:
    of = op.results[0].type
    assert of
    part = (of.element or of).text
    if op.name == "complex.constant":
        texts = (each.text.partition(" : ")[0] for each in op.attributes["value"].elements)
        return complex(*(read_number(text, part) for text in texts))
    result = lift(_COMPLEX[op.name.partition(".")[2]], operands)
    if isinstance(result, complex):
        return complex(round_to(result.real, part), round_to(result.imag, part))
    return int(result) if isinstance(result, bool) else lift(lambda a: round_to(a, part), [result])
