"""Integer operations for the handlers that name one."""

from collections.abc import Callable
from typing import Any

from eggcrate.frontend.ir.core import Operation
from eggcrate.oracle.interpreter.elementwise import element
from eggcrate.oracle.machine import Machine, runs
from eggcrate.oracle.numbers import width_of
from eggcrate.oracle.scalars.definitions import Operator
from eggcrate.oracle.scalars.functions import function_of


def integer_function(name: str, width: int) -> Callable[[Any, Any], Any]:
    """Return a function of two scalars, by its name in arith or in index."""
    of = f"i{width}"
    return function_of(Operator(f"arith.{name.removesuffix('i')}i", (of, of), of))


@runs("index", "sizeof")
def _index_width(m: Machine, op: Operation) -> int:
    return width_of(element(op.results[0]))
