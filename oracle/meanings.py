"""A user's concrete meaning of an operation, in Python."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from inspect import Parameter, signature
from typing import Any

from eggcrate.frontend.diagnostics import ReadError
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.literals import Attribute, Type
from eggcrate.frontend.parser.attributes import parse_attribute
from eggcrate.oracle.machine import Machine
from eggcrate.oracle.numbers import convert, element_of, is_float
from eggcrate.oracle.values import (
    Array,
    Buffer,
    Fault,
    Poison,
    Storage,
    Tensor,
    poison_in,
    undefined,
)


class MeaningError(Fault):
    def __init__(self, message: str) -> None:
        super().__init__("invalid-semantics", message)


class Memref:
    """A memref as a meaning sees it: with a `shape`, a `space`, and elements to get and set."""

    def __init__(self, machine: Machine, buffer: Buffer) -> None:
        self._memory, self._buffer = machine.memory, buffer
        self.shape, self.space = buffer.shape, buffer.space

    def __getitem__(self, index: int | Sequence[int]) -> Any:
        return self._memory.load(self._buffer, [index] if isinstance(index, int) else index)

    def __setitem__(self, index: int | Sequence[int], element: Any) -> None:
        self._memory.store(self._buffer, [index] if isinstance(index, int) else index, element)


@dataclass(frozen=True)
class Meaning:
    """What `eggcrate.operation` makes of a function."""

    name: str
    function: Callable[..., Any]
    # The generic form after the operands: any attributes, then the function type.
    forms: tuple[str, ...]

    def __post_init__(self) -> None:
        for form in self.forms:
            try:
                self.parts(form)
            except ReadError as error:
                raise ValueError(f"{form!r} is no form of an operation: {error.message}") from None

    @staticmethod
    def parts(form: str) -> tuple[str, Type]:
        """Return the attributes as text, and the function type. Raises `ReadError`."""
        attributes, brace, rest = (
            form.strip().rpartition("}") if form.strip()[:1] == "{" else ("", "", form)
        )
        stated = parse_attribute(rest.strip().removeprefix(":"))
        if not stated.type or stated.type.kind != "function":
            raise ValueError(f"expected a function type, such as '(i32, i32) -> i32'; got {form!r}")
        if brace:
            parse_attribute(attributes + brace)
        return attributes + brace, stated.type

    def __call__(self, machine: Machine, operation: Operation, *operands: Any) -> list[Any]:
        if found := poison_in(operands):
            return [found] * len(operation.results)
        found = poison_in(e for each in operands if isinstance(each, Array) for e in each.elements)
        arguments = [
            _shown(machine, each, value.type)
            for each, value in zip(operands, operation.operands, strict=True)
        ]
        parameters = signature(self.function).parameters.values()
        wanted = {each.name for each in parameters if each.kind == Parameter.KEYWORD_ONLY}
        attributes = {n: _plain(a) for n, a in operation.attributes.items() if n in wanted}
        try:
            outcome = self.function(*arguments, **attributes)
            results = (
                list(outcome) if len(operation.results) > 1 else [outcome] * len(operation.results)
            )
            pairs = zip(results, operation.results, strict=True)
            return [_taken(machine, operation, each, value.type, found) for each, value in pairs]
        except ZeroDivisionError:
            raise undefined("division by zero") from None
        except Fault:
            raise
        except Exception as error:
            code = self.function.__code__
            place = f"{code.co_filename}:{code.co_firstlineno}"
            raise MeaningError(f"the meaning of {self.name} ({place}) raised {error!r}") from None


def _plain(attribute: Attribute) -> Any:
    if attribute.kind == "array":
        return [_plain(each) for each in attribute.elements]
    if attribute.kind in ("integer", "string"):
        return attribute.integer if attribute.kind == "integer" else attribute.strings[0]
    is_number = attribute.type and attribute.kind == "other" and is_float(attribute.type.text)
    return float(attribute.text.partition(" :")[0]) if is_number else attribute.text


def _shown(machine: Machine, operand: Any, of: Type | None) -> Any:
    """A meaning never sees poison. It gets 0 in its place, and its results are then poison."""
    if isinstance(operand, Buffer):
        return Memref(machine, operand)
    if not isinstance(operand, Array):
        return operand
    zero = convert(0, element_of(of).text)
    elements = [zero if isinstance(each, Poison) else each for each in operand.elements]
    return operand.updated(elements) if isinstance(operand, Tensor) else elements


def _taken(
    machine: Machine, operation: Operation, result: Any, of: Type | None, poison: Poison | None
) -> Any:
    element = element_of(of).text
    assert of
    if isinstance(result, Memref):
        return result._buffer
    if of.kind not in ("tensor", "vector", "memref"):
        return poison or convert(result, element)
    given = result if isinstance(result, Tensor) else Tensor(result)
    shape = given.shape if "?" in of.shape else machine.shape(of)
    elements = [poison or convert(each, element) for each in given.elements]
    if of.kind == "memref":
        return machine.allocate(
            of, shape, Storage(Array(elements, shape).elements, "heap", operation)
        )
    given.space_class.stated = {
        parse_attribute(space).as_space for space in given.space_class.stated
    }
    return given.updated(elements, shape) if of.kind == "tensor" else Array(elements, shape)
