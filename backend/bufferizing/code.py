"""Builds the lines of memref operations that stand before an operation, or in its place."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from eggcrate.backend.bufferizing.decisions import CannotBufferize, Decisions, Operand
from eggcrate.frontend.ir import Operation
from eggcrate.frontend.layouts import UNRANKED, BufferType, can_be_cast
from eggcrate.frontend.splicer import Splicer

# As upstream aligns its buffers.
_ALIGNMENT = "{alignment = 64 : i64}"


class Buffer(NamedTuple):
    name: str
    type: BufferType

    def __str__(self) -> str:
        return f"{self.name} : {self.type.text}"


class Lines:
    """A name that is left empty is made up."""

    def __init__(self, splicer: Splicer, operation: Operation) -> None:
        self.operation = operation
        self.lines: list[str] = []
        self._splicer = splicer
        self._indices: dict[int, str] = {}

    def value(self, hint: str, text: str, name: str = "") -> str:
        name = name or self._splicer.fresh(hint, self.operation)
        self.lines.append(f"{name.partition('#')[0]} = {text}")
        return name

    def index(self, number: int) -> str:
        if number not in self._indices:
            self._indices[number] = self.value(f"c{number}", f"arith.constant {number} : index")
        return self._indices[number]

    def size(self, dialect: str, name: str, of: str, axis: int) -> str:
        return self.value("size", f"{dialect}.dim {name}, {self.index(axis)} : {of}")

    def open_sizes(self, dialect: str, name: str, of: str, shape: Sequence[str]) -> list[str]:
        return [self.size(dialect, name, of, axis) for axis, n in enumerate(shape) if n == "?"]


def copy_name(splicer: Splicer, operand: Operand, decisions: Decisions) -> str:
    operation, index = operand
    suffix = "copy" if decisions.copies[operand] else "new"
    return splicer.fresh(f"{operation.operands[index].name}_{suffix}", operation)


class Code(Lines):
    def __init__(self, splicer: Splicer, operation: Operation) -> None:
        super().__init__(splicer, operation)
        # The buffers that were copied only for their layout, and the type that each had to get.
        self.relaid: list[tuple[Buffer, BufferType]] = []

    def allocate(self, of: BufferType, sizes: Iterable[str], name: str = "") -> Buffer:
        text = f"memref.alloc({', '.join(sizes)}) {_ALIGNMENT} : {of.text}"
        return Buffer(self.value("buffer", text, name), of)

    def allocate_like(self, of: BufferType, model: Buffer, name: str = "") -> Buffer:
        return self.allocate(
            of, self.open_sizes("memref", model.name, model.type.text, of.shape), name
        )

    def copy(self, source: Buffer, target: Buffer) -> Buffer:
        types = f"{source.type.text} to {target.type.text}"
        self.lines.append(f"memref.copy {source.name}, {target.name} : {types}")
        return target

    def dense(self, source: Buffer) -> Buffer:
        return self.converted(source, source.type.plain)

    def cast(self, source: Buffer, of: BufferType, name: str = "", how: str = "cast") -> Buffer:
        return Buffer(self.value("cast", f"memref.{how} {source} to {of.text}", name), of)

    def converted(self, source: Buffer, wanted: BufferType, name: str = "") -> Buffer:
        """Cast the buffer, or copy it if its layout may be another. With one type, do nothing."""
        if source.type == wanted:
            return source
        if not can_be_cast(source.type, wanted):
            plain = source.type.plain._replace(space=wanted.space)
            if plain.shape == UNRANKED or not can_be_cast(plain, wanted):
                message = f"a {wanted.text} is needed here, and a new buffer has another layout"
                raise CannotBufferize(self.operation.start, message)
            self.relaid.append((source, wanted))
            source = self.copy(source, self.allocate_like(plain, source, name * (plain == wanted)))
        elif source.type.space != wanted.space:  # Two spellings of one space.
            moved = source.type._replace(space=wanted.space)
            source = self.cast(source, moved, name * (moved == wanted), "memory_space_cast")
        return source if source.type == wanted else self.cast(source, wanted, name)
