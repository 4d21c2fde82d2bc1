"""What the interpreter computes with. An integer is a signed `int`, but an i1 is 0 or 1."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from math import prod
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:  # The package exports `Tensor`, and must be quick to import.
    from eggcrate.frontend.ir.core import Operation
    from eggcrate.frontend.ir.literals import Type

MOST_ELEMENTS = 1 << 24


@dataclass(frozen=True, eq=False)
class Poison:
    """Poison, or contents that were never written. Any value may take its place."""

    # Only a run that is traced keeps what made it.
    operation: Operation | None = None
    why: str = ""
    # For contents that were never written: what first read them, and whether they have been
    # computed with since.
    read: Operation | None = None
    is_computed: bool = False

    def __repr__(self) -> str:
        return "poison"

    @property
    def notes(self) -> list[tuple[Operation, str]]:
        if self.operation is None:
            return []
        return [(self.operation, f"the poison comes from this {self.operation.name}: {self.why}")]


UNWRITTEN = "the element was never written"
# The only poison of a run that is not traced.
POISON = Poison()
# While a run is traced, this makes its poison.
POISON_MAKER: ContextVar[Callable[[str], Poison] | None] = ContextVar("poison", default=None)


def poison(why: str) -> Poison:
    """Return new poison. An operation that only hands poison on returns its operand."""
    make = POISON_MAKER.get()
    return make(why) if make else POISON


def poison_in(elements: Iterable[Any]) -> Poison | None:
    return next((each for each in elements if isinstance(each, Poison)), None)


class Fault(Exception):
    """Something that a correct program never does. The machine adds the operation."""

    def __init__(self, code: str, message: str, *notes: tuple[Operation, str]) -> None:
        super().__init__(message)
        self.code, self.message, self.notes = code, message, notes
        self.operation: Operation | None = None
        # If so, the run stays defined, though faults of this code may also be errors.
        self.is_warning = False
        # The poison that has caused it, if any.
        self.poison: Poison | None = None


def undefined(message: str, *causes: Any) -> Fault:
    """If one of the causes is poison, a note says where that came from."""
    cause = poison_in(causes)
    fault = Fault("undefined-behavior", message, *(cause or POISON).notes)
    fault.poison = cause
    return fault


def unsupported(what: str) -> Fault:
    return Fault("not-runnable", f"the interpreter cannot run {what}")


def indices_of(shape: Sequence[int]) -> Iterator[tuple[int, ...]]:
    return iter(()) if 0 in shape else product(*map(range, shape))


def size_of(shape: Sequence[int]) -> int:
    if poison_in(shape) or any(size < 0 for size in shape):
        raise undefined(f"{list(shape)} is no shape", *shape)
    if prod(size or 1 for size in shape) > MOST_ELEMENTS:  # Empty rows cost time too.
        raise unsupported(f"more than {MOST_ELEMENTS:,} elements in one value")
    return prod(shape)


def checked_shape(shape: Sequence[int], of: Type | None) -> tuple[int, ...]:
    """Return the shape, which must be one of the type."""
    if of and of.shape != ("*",):
        pairs = zip(shape, of.shape, strict=False)
        if len(shape) != len(of.shape) or any(stated not in ("?", str(n)) for n, stated in pairs):
            raise undefined(f"a value of the shape {list(shape)} is no {of.text}")
    return tuple(shape)


def row_major(shape: Sequence[int]) -> list[int]:
    return [prod(shape[axis + 1 :]) for axis in range(len(shape))]


def position_in(shape: Sequence[int], strides: Sequence[int], index: Sequence[Any]) -> int:
    if len(index) != len(shape):
        raise undefined(f"{list(index)} is no index into the shape {list(shape)}")
    position = 0
    for each, size, stride in zip(index, shape, strides, strict=True):
        if isinstance(each, Poison) or not 0 <= each < size:
            message = f"the index {list(index)} is outside the shape {list(shape)}"
            raise (
                undefined(message, *index) if poison_in(index) else Fault("out-of-bounds", message)
            )
        position += each * stride
    return position


def strided(offset: int, shape: Sequence[int], strides: Sequence[int]) -> list[int]:
    """Return the position of each index, in row-major order."""
    if 0 in shape:
        return []
    positions = [offset]
    for size, stride in zip(shape, strides, strict=True):
        steps = [n * stride for n in range(size)]
        positions = [first + step for first in positions for step in steps]
    return positions


class Packed(ABC):
    """Elements that numpy holds. They become Python's numbers only when those are asked for."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def __iter__(self) -> Iterator[Any]: ...


class Array:
    """A vector's elements, in row-major order. It never changes."""

    def __init__(self, elements: Iterable[Any], shape: Sequence[int] | None = None) -> None:
        self.contents = elements if isinstance(elements, Packed) else list(elements)
        count = len(self.contents)
        self.shape = (count,) if shape is None else tuple(shape)
        if count != prod(self.shape):
            raise undefined(f"{count} elements do not fill the shape {list(self.shape)}")
        self._strides = row_major(self.shape)
        # For an SME tile that was given an id, what marks its place.
        self.tile: Any = None

    @cached_property
    def elements(self) -> list[Any]:
        return self.contents if isinstance(self.contents, list) else list(self.contents)

    def position(self, index: Sequence[Any]) -> int:
        return position_in(self.shape, self._strides, index)

    def __getitem__(self, index: Sequence[Any]) -> Any:
        return self.elements[self.position(index)]

    def patched(self, changes: Iterable[tuple[Sequence[int], Any]]) -> list[Any]:
        elements = list(self.elements)
        for index, element in changes:
            elements[self.position(index)] = element
        return elements

    def __repr__(self) -> str:
        return repr(as_lists(self)).replace("None", "poison")


def as_lists(value: Any) -> Any:
    """Return a result as plain Python, with None for poison."""
    if not isinstance(value, Array):
        return None if isinstance(value, Poison) else value
    nested = [as_lists(each) for each in value.elements]
    for axis in reversed(range(1, len(value.shape))):
        size = value.shape[axis]
        nested = [nested[n * size : (n + 1) * size] for n in range(prod(value.shape[:axis]))]
    return nested if value.shape else nested[0]


@dataclass(eq=False)
class SpaceClass:
    """The tensors that must share a memory space: one, with its views and updates."""

    # The memory space that its origin states, if any.
    stated: set[str] = field(default_factory=set)


class Tensor(Array):
    """A tensor at run time, with its `elements` in row-major order and its `shape`."""

    # The memory whose life it shares, if it stands for a buffer or has been freed.
    storage: Storage | None = None

    def __init__(
        self, elements: Iterable[Any], shape: Sequence[int] | None = None, space: object = None
    ) -> None:
        super().__init__(elements, shape)
        self.space_class = SpaceClass(set() if space is None else {str(space)})

    def updated(self, elements: Iterable[Any], shape: Sequence[int] | None = None) -> Tensor:
        """Return a tensor with other contents, which lives where this one does."""
        result = Tensor(elements, self.shape if shape is None else shape)
        result.space_class = self.space_class
        return result


@dataclass(eq=False)
class Queue:
    device: str
    creator: Operation | None
    destroyer: Operation | None = None


@dataclass(frozen=True)
class Site:
    """Where a piece of work ran, and so where what it made belongs."""

    queue: Queue | None
    device: str
    # If not, the answer depends on paths that this run did not take.
    is_certain: bool


class Window(ABC):
    """The elements that a `memref.view` lays over bytes. Its cells are numbered from 0."""

    def __init__(self, start: int, count: int, element_bytes: int) -> None:
        self.start, self.count, self.element_bytes = start, count, element_bytes

    def byte(self, cell: int) -> int:
        return self.start + cell * self.element_bytes

    def read(self, cells: Sequence[int]) -> list[Any]:
        return self.peek(cells)

    @abstractmethod
    def peek(self, cells: Sequence[int]) -> list[Any]:
        """This is no access of the program."""

    @abstractmethod
    def write(self, cells: Sequence[int], elements: Sequence[Any]) -> None: ...


@dataclass(eq=False)
class Storage:
    cells: list[Any]
    kind: Literal["heap", "device", "stack", "global", "given"]
    creator: Operation | None
    site: Site | None = None
    # Who may touch it.
    is_for_host: bool = True
    is_for_device: bool = True
    is_constant: bool = False
    # Whether it was cast to bytes and then viewed. Strides then count its own cells.
    is_viewed: bool = False
    # Once its bytes have views, the way to reach them as bytes.
    whole: Window | None = None
    freer: Operation | None = None
    # For each cell, the asynchronous events that have read it and that have written it.
    readers: dict[int, int] = field(default_factory=dict)
    writers: dict[int, int] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Buffer:
    """A memref: a view of some storage."""

    storage: Storage
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    space: str
    # For a buffer that has been cast to bytes, how many of them each cell holds.
    cell_bytes: int = 1
    # If it comes from a `memref.view`, its offset and strides count the cells of this.
    window: Window | None = None

    @property
    def _cell_count(self) -> int:
        return self.window.count if self.window else len(self.storage.cells)

    def footprint(self, cells: Sequence[int]) -> Sequence[int]:
        """Return the cells of the storage that some cells of this buffer cover."""
        if not (window := self.window):
            return cells
        if isinstance(cells, range) and cells.step == 1:
            return range(window.byte(cells.start), window.byte(cells.stop))
        return [n for cell in cells for n in range(window.byte(cell), window.byte(cell + 1))]

    def peek(self, cells: Sequence[int]) -> list[Any]:
        """This is no access of the program."""
        if window := self.window or self.storage.whole:
            return window.peek(cells)
        held = self.storage.cells
        if isinstance(cells, range):
            return held[cells.start : cells.stop : cells.step]
        return [held[cell] for cell in cells]

    def poke(self, cells: Sequence[int], elements: Sequence[Any]) -> None:
        if window := self.window or self.storage.whole:
            window.write(cells, elements)
        elif isinstance(cells, range) and len(cells) == len(elements):
            self.storage.cells[cells.start : cells.stop : cells.step] = elements
        else:
            for cell, element in zip(cells, elements, strict=True):
                self.storage.cells[cell] = element

    def overlaps(self, other: Buffer) -> bool:
        if self.storage is not other.storage:
            return False
        a, b = self.footprint(self.span()), other.footprint(other.span())
        if isinstance(a, range) and isinstance(b, range):
            return max(a.start, b.start) < min(a.stop, b.stop)
        return not set(a).isdisjoint(b)

    def cell(self, index: Sequence[Any]) -> int:
        cell = self.offset + position_in(self.shape, self.strides, index)
        if not 0 <= cell < self._cell_count:
            raise Fault("out-of-bounds", "this view reaches outside its allocation")
        return cell

    def span(self) -> Sequence[int]:
        """Return the cells, as a range if they lie side by side."""
        steps = zip(self.shape, self.strides, row_major(self.shape), strict=True)
        cells = range(self.offset, self.offset + prod(self.shape))
        is_inside = cells.start >= 0 and cells.stop <= self._cell_count
        return cells if is_inside and all(n == 1 or a == b for n, a, b in steps) else self.cells()

    def cells(self) -> list[int]:
        cells = strided(self.offset, self.shape, self.strides)
        if cells and not 0 <= min(cells) <= max(cells) < self._cell_count:
            raise Fault("out-of-bounds", "this view reaches outside its allocation")
        return cells


def elements_in(values: Iterable[Any]) -> Iterator[Any]:
    """Yield the scalars, and the elements of what is shaped. This is no access."""
    for value in values:
        if isinstance(value, Buffer):
            yield from value.peek(value.span())
        elif isinstance(value, Array):
            yield from elements_in(value.elements)
        else:
            yield value


@dataclass(eq=False)
class Token:
    # A bit for each event that is over once the token is ready.
    events: int
    site: Site | None = None
    # What an `!async.value` holds.
    payload: Any = None
