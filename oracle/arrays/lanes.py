"""The elements that one value has at many points of a loop nest."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NoReturn

import numpy as np

from eggcrate.oracle.arrays.algebra import arrays
from eggcrate.oracle.numbers import is_float, width_of
from eggcrate.oracle.scalars.definitions import Definition, Number, Operator, define, evaluate
from eggcrate.oracle.scalars.functions import Symbol, function_of
from eggcrate.oracle.values import Fault, Packed, Poison, unsupported

_ENCODINGS = {"f32": "<f4", "f64": "<f8", "i8": "i1", "i16": "<i2", "i32": "<i4", "i64": "<i8"}


def declined() -> Fault:
    """What arrays cannot do, and every fault, is left to a run on one element after the other."""
    return unsupported("this on arrays")


class Lanes(Symbol, Packed):
    """The two arrays have one shape. An axis of the size 1 stands for all points along it."""

    def __init__(self, data: Any, poison: Any = None) -> None:
        self.data = data
        # None if no lane is poison. Otherwise each lane's poison, or None.
        self.poison = poison

    def __len__(self) -> int:
        return int(self.data.size)

    def __iter__(self) -> Iterator[Any]:
        data = self.data if self.poison is None else np.where(self.mask, self.poison, self.data)
        elements: list[Any] = data.ravel().tolist()
        return iter(elements)

    def __bool__(self) -> NoReturn:
        raise declined()

    def __eq__(self, other: object) -> NoReturn:
        raise declined()

    __hash__ = None  # type: ignore[assignment]

    @property
    def mask(self) -> Any:
        return self.poison is not None and self.poison.astype(bool)

    def moved(self, move: Callable[[Any], Any]) -> "Lanes":
        return Lanes(move(self.data), None if self.poison is None else move(self.poison))

    def apply(self, op: Operator, operands: Sequence[Any]) -> "Lanes":
        if op.fastmath:
            raise declined()
        given = list(map(as_lanes, operands, op.operands))
        numbers = [Number(each.data, each.mask) for each in given]
        result, faults, _ = evaluate(arrays, op, numbers, _definition(op))
        for happens, _ in faults:
            if np.any(happens):
                raise declined()
        data = np.asarray(result.value, arrays(op.result).dtype)
        if result.is_poison is False or not np.any(result.is_poison):
            return Lanes(data)
        data, is_poison = np.broadcast_arrays(data, result.is_poison)
        return Lanes(data, _poison_of(op, given, is_poison))


@lru_cache(maxsize=1024)
def _definition(op: Operator) -> Definition | None:
    return None if op.name == "arith.select" else define(arrays, op)


def _poison_of(op: Operator, operands: Sequence[Lanes], is_poison: Any) -> Any:
    """A lane hands on the poison of its first operand that has any, or else makes its own."""
    masks = [each.mask for each in operands]
    if op.name == "arith.select":
        masks[1] = masks[1] & (operands[0].data != 0)
    found = np.full(is_poison.shape, None)
    is_new = is_poison
    for each, mask in zip(operands, masks, strict=True):
        if each.poison is not None:
            found, is_new = np.where(is_new & mask, each.poison, found), is_new & ~mask
    if np.any(is_new):
        columns = (np.broadcast_to(each.data, found.shape)[is_new].tolist() for each in operands)
        found[is_new] = list(map(function_of(op), *columns))
    return found


def as_lanes(element: Any, of: str) -> Lanes:
    if isinstance(element, Lanes):
        return element
    if type(element) is (float if is_float(of) else int):
        return Lanes(np.array(element, arrays(of).dtype))
    return packed([element], of).moved(np.squeeze)


def packed(elements: list[Any], of: str) -> Lanes:
    kinds, dtype = set(map(type, elements)), arrays(of).dtype
    if not kinds <= {float if is_float(of) else int, Poison}:
        raise declined()
    if Poison not in kinds:
        return Lanes(np.array(elements, dtype))
    data = np.array([0 if type(each) is Poison else each for each in elements], dtype)
    poison = (each if type(each) is Poison else None for each in elements)
    return Lanes(data, np.fromiter(poison, object, len(elements)))


def decoded(data: bytes, of: str, count: int) -> Lanes | None:
    """Return the elements of a constant, if numpy reads them as `numbers.from_bits` does."""
    if of not in _ENCODINGS or len(data) * 8 != count * width_of(of):
        return None
    numbers = np.frombuffer(data, _ENCODINGS[of])
    return None if np.isnan(numbers).any() else Lanes(numbers.astype(arrays(of).dtype))
