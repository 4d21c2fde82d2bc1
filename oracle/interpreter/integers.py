"""Constants, and integer operations for the handlers that name one."""

import re
from collections.abc import Callable
from typing import Any

from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.literals import Attribute, Type
from eggcrate.frontend.parser.lexer import Cursor
from eggcrate.oracle.interpreter.elementwise import element
from eggcrate.oracle.machine import Machine, runs
from eggcrate.oracle.numbers import (
    element_of,
    read_elements,
    read_number,
    width_of,
    wrap,
)
from eggcrate.oracle.scalars.definitions import Operator
from eggcrate.oracle.scalars.functions import function_of
from eggcrate.oracle.values import POISON, Array, Tensor, size_of, unsupported


def integer_function(name: str, width: int) -> Callable[[Any, Any], Any]:
    """Return a function of two scalars, by its name in arith or in index."""
    of = f"i{width}"
    return function_of(Operator(f"arith.{name.removesuffix('i')}i", (of, of), of))


def elements_of(m: Machine, attribute: Attribute, of: Type) -> list[Any]:
    """Read a dense constant. The reader keeps only the place of a long one."""
    found = re.match(r"dense<(.*)>(?: : .*)?$", attribute.text.removesuffix(f" : {of.text}"))
    if found is None:
        raise unsupported("constants other than dense<...>")
    body = found[1].partition("> : ")[0]
    if body.startswith("elided at "):
        text, start = m.chunk.parser.text, int(body.split()[-1])
        body = text[start + 1 : Cursor(text).angles_end(start) - 1].strip()
    return read_elements(body, element_of(of).text, size_of(m.shape(of)))


@runs("arith", "constant")
@runs("index", "constant bool.constant")
def _constant(m: Machine, op: Operation) -> Any:
    of, stated = op.results[0].type, op.attributes["value"]
    if of is None or of.kind not in ("tensor", "vector"):
        return read_number(stated.text.partition(" : ")[0], element(op.results[0]))
    elements, own = elements_of(m, stated, of), element(op.results[0])
    if own != element_of(of).text:
        elements = [wrap(each, width_of(own)) for each in elements]
    return (Tensor if of.kind == "tensor" else Array)(elements, m.shape(of))


@runs("index", "sizeof")
def _index_width(m: Machine, op: Operation) -> int:
    return width_of(element(op.results[0]))


@runs("ub", "poison")
def _poison(m: Machine, op: Operation) -> Any:
    of = op.results[0].type
    if of is None or of.kind not in ("tensor", "vector"):
        return POISON
    return (Tensor if of.kind == "tensor" else Array)(m.filled(m.shape(of)), m.shape(of))
