"""Operators as functions of what the interpreter computes with: numbers, poison and symbols."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from eggcrate.oracle.numbers import EitherZero
from eggcrate.oracle.scalars.concrete import concrete
from eggcrate.oracle.scalars.definitions import Number, Operator, define, evaluate
from eggcrate.oracle.values import Poison, poison, poison_in, undefined


class Symbol(ABC):
    """A number that is not known, and may be poison."""

    __slots__ = ()

    @abstractmethod
    def apply(self, op: Operator, operands: Sequence[Any]) -> Any:
        """Return the result of an operator, of whose operands this is one."""


def as_number(element: Any, of: str) -> Number:
    if isinstance(element, Poison):
        return Number(concrete(of).constant(0), is_poison=True)
    is_open = isinstance(element, EitherZero)
    return Number(float(element) if is_open else element, is_open=is_open)


@lru_cache(maxsize=4096)
def function_of(op: Operator) -> Callable[..., Any]:
    definition = None if op.name == "arith.select" else define(concrete, op)

    def in_full(*operands: Any) -> Any:
        for each in operands:
            if isinstance(each, Symbol):
                return each.apply(op, operands)
        numbers = list(map(as_number, operands, op.operands))
        result, hazards, causes = evaluate(concrete, op, numbers, definition)
        for happens, message in hazards:
            if happens:
                raise undefined(message, *operands)
        if not result.is_poison:
            return EitherZero() if result.is_open else result.value
        reason = next((why for holds, why in causes if holds), "fastmath leaves the result open")
        return poison_in(operands) or poison(reason)

    if not definition or op.fastmath:
        return in_full
    value, poisons, faults = definition

    def compute(*operands: Any) -> Any:
        """The usual case is quick: plain numbers, and nothing goes wrong."""
        for each in operands:
            if type(each) is not int and type(each) is not float:
                return in_full(*operands)
        result = value(*operands)
        for holds, _ in poisons(result, *operands) if poisons else ():
            if holds:
                return in_full(*operands)
        for holds, _ in faults(*map(Number, operands)) if faults else ():
            if holds:
                return in_full(*operands)
        return result

    return compute
