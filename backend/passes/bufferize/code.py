"""Builds the lines of memref operations that stand before an operation, or in its place."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from eggcrate.backend.passes.bufferize.decisions import CannotBufferize, Decisions, Operand
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.layouts import UNRANKED, BufferType, as_type, can_be_cast
from eggcrate.frontend.rewriter.splicer import Splicer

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


class Builder(Lines):
    def __init__(self, splicer: Splicer, operation: Operation) -> None:
        super().__init__(splicer, operation)
        # The buffers that were copied only for their layout, and the type that each had to get.
        self.relaid: list[tuple[Buffer, BufferType]] = []

    def allocate(self, of: BufferType, sizes: Iterable[str], name: str = "") -> Buffer:
        text = f"memref.alloc({', '.join(sizes)}) {_ALIGNMENT} : {of.text}"
        return Buffer(self.value("buffer", text, name), of)

    def allocate_like(self, of: BufferType, model: Buffer, name: str = "") -> Buffer:
        if of.shape == UNRANKED:
            return self._allocate_unranked(of, model, name)
        return self.allocate(
            of, self.open_sizes("memref", model.name, model.type.text, of.shape), name
        )

    def copy(self, source: Buffer, target: Buffer) -> Buffer:
        types = f"{source.type.text} to {target.type.text}"
        self.lines.append(f"memref.copy {source.name}, {target.name} : {types}")
        return target

    def dense(self, source: Buffer) -> Buffer:
        """A type of unknown rank says nothing of its strides, so such a buffer is copied."""
        if source.type.shape != UNRANKED:
            return self.converted(source, source.type.plain)
        self.relaid.append((source, source.type._replace(shape=("?",))))
        return self.copy(source, self.allocate_like(source.type, source))

    def _allocate_unranked(self, of: BufferType, model: Buffer, name: str = "") -> Buffer:
        """Reshape a flat buffer to the model's sizes, kept on the heap in case this is a loop."""
        zero, one = self.index(0), self.index(1)
        rank = self.value("rank", f"memref.rank {model}")
        shape = self.allocate(BufferType(("?",), "index"), [rank])
        axis, before, size, after = (
            self._splicer.fresh(hint, self.operation)
            for hint in ("axis", "before", "size", "after")
        )
        head = f"scf.for {axis} = {zero} to {rank} step {one} iter_args({before} = {one})"
        count = self.value("count", f"{head} -> index {{")
        self.lines += [
            f"  {size} = memref.dim {model.name}, {axis} : {model.type.text}",
            f"  memref.store {size}, {shape.name}[{axis}] : {shape.type.text}",
            f"  {after} = arith.muli {before}, {size} : index",
            f"  scf.yield {after} : index",
            "}",
        ]
        flat = self.allocate(of._replace(shape=("?",)), [count])
        types = f"({flat.type.text}, {shape.type.text}) -> {of.text}"
        reshaped = f"memref.reshape {flat.name}({shape.name}) : {types}"
        return Buffer(self.value("buffer", reshaped, name), of)

    def cast(self, source: Buffer, of: BufferType, name: str = "", how: str = "cast") -> Buffer:
        return Buffer(self.value("cast", f"memref.{how} {source} to {of.text}", name), of)

    def converted(self, source: Buffer, wanted: BufferType, name: str = "") -> Buffer:
        """Cast the buffer, or copy it if its layout or its space may be another."""
        if source.type == wanted:
            return source
        is_moved = as_type(source.type).memref_space != as_type(wanted).memref_space
        if is_moved or not can_be_cast(source.type, wanted):
            plain = source.type.plain._replace(space=wanted.space)
            if not can_be_cast(plain, wanted):
                message = f"a {wanted.text} is needed here, and a new buffer has another layout"
                raise CannotBufferize(self.operation.start, message)
            self.relaid += [(source, wanted)] * (not is_moved)
            source = self.copy(source, self.allocate_like(plain, source, name * (plain == wanted)))
        elif source.type.space != wanted.space:  # Two spellings of one space.
            moved = source.type._replace(space=wanted.space)
            source = self.cast(source, moved, name * (moved == wanted), "memory_space_cast")
        return source if source.type == wanted else self.cast(source, wanted, name)
