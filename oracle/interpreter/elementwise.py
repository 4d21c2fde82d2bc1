"""Runs the operations of `scalars` on scalars, vectors and tensors."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.sizes import USUAL_INDEX_WIDTH, index_width
from eggcrate.oracle.machine import Machine, runs
from eggcrate.oracle.numbers import ROUNDING_MODES, element_of
from eggcrate.oracle.scalars.definitions import (
    FLOAT_PREDICATES,
    INTEGER_PREDICATES,
    NAMES,
    Operator,
)
from eggcrate.oracle.scalars.functions import Symbol, function_of
from eggcrate.oracle.values import Array, Poison, Tensor, poison_in, undefined

_index_width = lru_cache(maxsize=1024)(index_width)


def element(value: Value) -> str:
    """An index of another width than 64 is an unsigned integer, as which it is printed."""
    text = element_of(value.type).text
    width = _index_width(value.owner) if text == "index" else USUAL_INDEX_WIDTH
    return text if width == USUAL_INDEX_WIDTH else f"ui{width}"


def _variant(op: Operation) -> str:
    if stated := op.attributes.get("predicate"):
        return (FLOAT_PREDICATES if op.name == "arith.cmpf" else INTEGER_PREDICATES)[stated.integer]
    if stated := op.attributes.get("roundingmode"):
        return stated.strings[0] if stated.strings else ROUNDING_MODES[stated.integer]
    return str(re.findall(r"\w+", op.attributes["pred"].text)[-1]) if op.name == "index.cmp" else ""


@lru_cache(maxsize=1024)
def operators_of(op: Operation, is_loose: bool) -> list[Operator]:
    """Return one for each result of an operation whose name is among `NAMES`."""
    stated = (op.attributes.get(name) for name in ("overflowFlags", "fastmath"))
    text = " ".join(each.text.partition("<")[2] for each in stated if each)
    flags = frozenset(re.findall(r"\w+", text + " exact" * ("isExact" in op.attributes))) - {"none"}
    operands = tuple(map(element, op.operands))
    return [
        Operator(op.name, operands, element(result), flags, _variant(op), position, is_loose)
        for position, result in enumerate(op.results)
    ]


def lift(function: Callable[..., Any], operands: Sequence[Any], sees_poison: bool = False) -> Any:
    """A tensor result is fresh, and free to live anywhere."""

    def apply(*scalars: Any) -> Any:
        return (None if sees_poison else poison_in(scalars)) or function(*scalars)

    shaped = [each for each in operands if isinstance(each, Array)]
    if not shaped:
        return apply(*operands)
    if any(each.shape != shaped[0].shape for each in shaped):
        raise undefined("the operands differ in their shapes")
    count = len(shaped[0].elements)
    columns = (each.elements if isinstance(each, Array) else [each] * count for each in operands)
    kind = Tensor if isinstance(shaped[0], Tensor) else Array
    return kind(map(apply, *columns), shaped[0].shape)


def _compute(m: Machine, op: Operation, *operands: Any) -> list[Any]:
    operators = operators_of(op, m.mode.is_loose)
    if isinstance(operands[0], Array):
        return [lift(function_of(each), operands, sees_poison=True) for each in operators]
    return [function_of(each)(*operands) for each in operators]


for _name in NAMES - {"arith.select"}:
    runs(*_name.split("."))(_compute)


@runs("arith", "select")
def _select(m: Machine, op: Operation, condition: Any, *arms: Any) -> Any:
    """The arms need not be numbers."""

    def choose(flag: Any, if_true: Any, if_false: Any) -> Any:
        if isinstance(flag, Symbol):
            return flag.apply(operators_of(op, m.mode.is_loose)[0], [flag, if_true, if_false])
        return flag if isinstance(flag, Poison) else if_true if flag else if_false

    if isinstance(condition, Poison):
        return lift(lambda _: condition, arms[:1])
    shapes = {getattr(each, "shape", None) for each in arms}
    if isinstance(condition, int) or (isinstance(condition, Symbol) and len(shapes) > 1):
        return arms[0] if condition else arms[1]
    return lift(choose, [condition, *arms], sees_poison=True)
