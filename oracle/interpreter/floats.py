"""Float operations for the handlers that name one."""

from collections.abc import Callable
from typing import Any

from eggcrate.oracle.machine import Machine
from eggcrate.oracle.scalars.definitions import Operator
from eggcrate.oracle.scalars.functions import function_of


def float_function(name: str, to: str) -> Callable[..., Any]:
    is_binary = (name.startswith("arith.") and name != "arith.negf") or name == "math.powf"
    return function_of(Operator(name, (to,) * (1 + is_binary), to))


def reinterpreted(m: Machine, number: Any, old: str, new: str) -> Any:
    return function_of(Operator("arith.bitcast", (old,), new, is_loose=m.mode.is_loose))(number)
