"""Holds the rows of claimed tables against the values of a run."""

import math
import operator
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import product
from typing import Any, NamedTuple

from eggcrate.backend.engine.language.claims import Call, Expression, Variable
from eggcrate.frontend.ir.core import Region, Value
from eggcrate.oracle.machine import Frame
from eggcrate.oracle.numbers import element_of, signed, unsigned, width_of
from eggcrate.oracle.values import POISON, Array, Buffer, Tensor

_LONGEST_SHIFT = 4096
_OF_ELEMENTS = ("value-of", "unsigned-of")


def _equal(a: Any, b: Any) -> bool:
    return bool(a == b or (a != a and b != b))


def _quotient(a: Any, b: Any) -> Any:
    """It rounds towards 0, as in rules."""
    if isinstance(a + b, float):
        return a / b
    return abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)


def _folding(combine: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda *numbers: reduce(combine, numbers)


def _space(held: Any) -> Any:
    (space,) = held.space_class.stated if isinstance(held, Tensor) else [held.space]
    return space


_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "=": _equal,
    "!=": lambda a, b: not _equal(a, b),
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "not": operator.not_,
    "xor": operator.xor,
    "+": _folding(operator.add),
    "*": _folding(operator.mul),
    "&": _folding(operator.and_),
    "|": _folding(operator.or_),
    "^": _folding(operator.xor),
    "-": operator.sub,
    "/": _quotient,
    "%": lambda a, b: math.fmod(a, b) if isinstance(a + b, float) else a - b * _quotient(a, b),
    "<<": lambda a, b: a << range(_LONGEST_SHIFT).index(b),
    ">>": operator.rshift,
    "min": min,
    "max": max,
    "abs": abs,
    "neg": operator.neg,
    "not-i64": operator.invert,
    "log2": lambda a: a // max(a, 0) * (a.bit_length() - 1),
    "to-f64": float,
    "to-i64": int,
    "is-nan": lambda a: a != a,
    "is-finite": lambda a: abs(a) < math.inf,
    "is-negative": lambda a: a < 0 if a else math.copysign(1, a) < 0,
}
# These get what a value holds, in the place of the value.
_OF_WHOLES: dict[str, Callable[..., Any]] = {
    "rank-of": lambda held: len(held.shape),
    "size-of": lambda held, axis: dict(enumerate(held.shape))[axis],
    "stride-of": lambda held, axis: dict(enumerate(held.strides))[axis],
    "offset-of": lambda held: held.offset,
    "space-of": _space,
    "storage-of": lambda held: held.storage,
    "overlaps": lambda a, b: a.overlaps(b),
}


class Obligation(NamedTuple):
    """One condition of a claim, for one row."""

    # The index of the claim.
    claim: int
    row: tuple[Any, ...]
    condition: Expression
    bindings: Mapping[str, Any]
    # Those that must be current together, and those of them whose elements it reads.
    values: tuple[Value, ...]
    lanes: tuple[Value, ...]


def observed(expression: Expression, operators: Sequence[str] = (*_OF_ELEMENTS,)) -> Iterator[str]:
    """Yield the variables to which these operators are applied."""
    if isinstance(expression, Call):
        for each in expression.arguments:
            if isinstance(each, Variable) and expression.name in operators:
                yield each.name
            yield from observed(each, operators)


def obligation(
    claim: int, row: tuple[Any, ...], condition: Expression, bindings: Mapping[str, Any]
) -> Obligation:
    def values(names: Any) -> tuple[Value, ...]:
        return tuple({bindings[n]: None for n in names if isinstance(bindings[n], Value)})

    needed = values(observed(condition, (*_OF_ELEMENTS, *_OF_WHOLES))) or values(bindings)
    return Obligation(claim, row, condition, bindings, needed, values(observed(condition)))


class _Lane(NamedTuple):
    bindings: Mapping[str, Any]
    held: Mapping[Value, Any]
    elements: Mapping[Value, Any]

    def evaluate(self, expression: Expression) -> Any:
        if not isinstance(expression, Call):
            return (
                self.bindings[expression.name] if isinstance(expression, Variable) else expression
            )
        name, arguments = expression.name, map(self.evaluate, expression.arguments)
        if name in ("and", "or"):
            return (all if name == "and" else any)(arguments)
        if name == "=>":
            return not next(arguments) or next(arguments)
        if name in _ARITHMETIC:
            return _ARITHMETIC[name](*arguments)
        if name in _OF_WHOLES:
            return _OF_WHOLES[name](*(self.held.get(each, each) for each in arguments))
        value = next(arguments)
        width = width_of(element_of(value.type).text)
        if name == "width-of":
            return range(1, width + 1)[-1]
        number = self.elements[value]
        if name == "value-of":
            return number if isinstance(number, float) else signed(number, width)
        return unsigned(operator.index(number), width)


def _elements(held: Any) -> Sequence[Any]:
    if isinstance(held, Buffer):
        return [] if held.storage.freer else held.peek(held.cells())
    return held.elements if isinstance(held, Array) else [held]


def _regions_around(value: Value) -> Iterator[Region]:
    yield value.block.region if value.block else value.owner.regions[0]
    yield from (op.block.region for op in (value.owner, *value.owner.ancestors()) if op.block)


class Failure(NamedTuple):
    obligation: Obligation
    # What each of its values held.
    held: Mapping[Value, Any]


class Observer:
    """Watches one run. Values are current together if none has been made stale or left behind."""

    def __init__(self, obligations: Sequence[Obligation]) -> None:
        self._due: defaultdict[Value, list[Obligation]] = defaultdict(list)
        # What a memref holds may change at any operation.
        self._lasting: list[Obligation] = []
        # The integers for which an obligation is known to hold, in any run.
        self._passed: set[tuple[int, ...]] = set()
        self._static = [each for each in obligations if not each.values]
        for each in obligations:
            if any(value.type and value.type.kind == "memref" for value in each.lanes):
                self._lasting.append(each)
                continue
            for value in each.values:
                if len(each.values) == 1 or self._sees(value, each.values):
                    self._due[value].append(each)
        self.begin()

    @staticmethod
    def _sees(value: Value, others: Sequence[Value]) -> bool:
        around = set(_regions_around(value))
        return all(next(_regions_around(each)) in around for each in others)

    def begin(self) -> None:
        # By the identity of each frame, which is kept so that this stays unique.
        self._frames: dict[int, tuple[Frame, dict[Value, Any]]] = {}
        # The first for each row, in the order in which they happened.
        self.failures: dict[tuple[int, tuple[Any, ...]], Failure] = {}
        self.exercised: set[int] = set()
        for each in self._static:
            self._check(each, {})

    def __call__(self, frame: Frame, values: Sequence[Value], objects: Sequence[Any]) -> None:
        current = self._frames.setdefault(id(frame), (frame, {}))[1]
        # A value that is defined again begins a new trip, and all that came after it is stale.
        while not current.keys().isdisjoint(values):
            current.popitem()
        current.update(zip(values, objects, strict=False))
        for due in (*(self._due.get(value, ()) for value in values), self._lasting):
            for each in due:
                if all(map(current.__contains__, each.values)):
                    self._check(each, current)

    def _check(self, due: Obligation, current: Mapping[Value, Any]) -> None:
        """Shaped values of one size are compared element by element, and others in all pairs."""
        key = (id(due), *map(current.__getitem__, due.values))
        is_plain = all(type(each) is int for each in key)
        if is_plain and key in self._passed:
            self.exercised.add(due.claim)
            return
        if (due.claim, due.row) in self.failures:
            return
        columns = [_elements(current[value]) for value in due.lanes]
        is_aligned = len({*map(len, columns)}) == 1
        for lane in zip(*columns, strict=True) if is_aligned else product(*columns):
            if any(each is POISON for each in lane):
                continue
            elements = dict(zip(due.lanes, lane, strict=True))
            try:
                holds = _Lane(due.bindings, current, elements).evaluate(due.condition)
            except (ArithmeticError, TypeError, ValueError, AttributeError, LookupError):
                continue  # It has no value here, like a division by 0 or the size of a scalar.
            self.exercised.add(due.claim)
            if not holds:
                held = {value: current[value] for value in due.values} | elements
                self.failures[due.claim, due.row] = Failure(due, held)
                return
            if is_plain:
                self._passed.add(key)
