"""Lifts a function of scalars to vectors and tensors."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.sizes import USUAL_INDEX_WIDTH, index_width
from eggcrate.oracle.numbers import element_of
from eggcrate.oracle.values import POISON, Array, Tensor, undefined

_index_width = lru_cache(maxsize=1024)(index_width)


def element(value: Value) -> str:
    """An index of another width than 64 is an unsigned integer, as which it is printed."""
    text = element_of(value.type).text
    width = _index_width(value.owner) if text == "index" else USUAL_INDEX_WIDTH
    return text if width == USUAL_INDEX_WIDTH else f"ui{width}"


def flags_of(operation: Operation) -> str:
    named = (operation.attributes.get(name) for name in ("overflowFlags", "fastmath"))
    flags = "".join(each.text.partition("<")[2] for each in named if each)
    return flags + " exact" * ("isExact" in operation.attributes)


def lift(function: Callable[..., Any], operands: Sequence[Any], sees_poison: bool = False) -> Any:
    """A tensor result is fresh, and free to live anywhere."""

    def apply(*scalars: Any) -> Any:
        return function(*scalars) if sees_poison or POISON not in scalars else POISON

    shaped = [each for each in operands if isinstance(each, Array)]
    if not shaped:
        return apply(*operands)
    if any(each.shape != shaped[0].shape for each in shaped):
        raise undefined("the operands differ in their shapes")
    count = len(shaped[0].elements)
    columns = (each.elements if isinstance(each, Array) else [each] * count for each in operands)
    kind = Tensor if isinstance(shaped[0], Tensor) else Array
    return kind(map(apply, *columns), shaped[0].shape)
