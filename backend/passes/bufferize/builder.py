"""Builds the allocations, copies and casts that one operation needs."""

from collections.abc import Iterable
from typing import NamedTuple

from eggcrate.backend.passes.bufferize.decisions import CannotBufferize, Operand
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.layouts import UNRANKED, BufferType, as_type, can_be_cast
from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.rewriter import REGION, Body, Builder, Name, Rewriter

# As upstream aligns its buffers.
_ALIGNMENT = "{alignment = 64 : i64}"


class Buffer(NamedTuple):
    name: Name
    type: BufferType

    def __str__(self) -> str:
        return f"{self.name} : {self.type.text}"


def fresh_near(rewriter: Rewriter, operation: Operation, hint: str, of: Type | str | None) -> Name:
    """Its scope is the whole program. So it can be named in a remark, and is quick to print."""
    return rewriter.fresh(hint, of, scope=rewriter.program.chunk_of(operation).operations[0])


def copy_name(rewriter: Rewriter, operand: Operand, has_contents: bool, of: Type) -> Name:
    operation, index = operand
    suffix = "copy" if has_contents else "new"
    return fresh_near(rewriter, operation, f"{operation.operands[index].name}_{suffix}", of)


class BufferBuilder(Builder):
    """Its operations stand nowhere yet. A result's name is made up unless it is given."""

    def __init__(self, rewriter: Rewriter, operation: Operation) -> None:
        super().__init__(rewriter, [])
        self.operation = operation
        # The buffers that were copied only for their layout, and the type that each had to get.
        self.layout_copies: list[tuple[Buffer, BufferType]] = []

    def fresh(self, hint: str, of: Type | str | None) -> Name:
        return fresh_near(self.rewriter, self.operation, hint, of)

    def operands(self, first: int) -> list[Name]:
        return [*map(self.rewriter.name, self.operation.operands[first:])]

    def buffer(self, hint: str, of: BufferType, text: str, name: Name | None = None) -> Buffer:
        return Buffer(self.value(hint, as_type(of), text, name), of)

    def dynamic_sizes(self, model: Name, shape: Iterable[str]) -> list[Name]:
        return [self.dim(model, axis) for axis, size in enumerate(shape) if size == "?"]

    def allocate(self, of: BufferType, sizes: Iterable[Name], name: Name | None = None) -> Buffer:
        text = f"memref.alloc({', '.join(map(str, sizes))}) {_ALIGNMENT} : {of.text}"
        return self.buffer("buffer", of, text, name)

    def allocate_like(self, of: BufferType, model: Buffer, name: Name | None = None) -> Buffer:
        if of.shape == UNRANKED:
            return self._allocate_unranked(of, model, name)
        return self.allocate(of, self.dynamic_sizes(model.name, of.shape), name)

    def copy(self, source: Buffer, target: Buffer) -> Buffer:
        types = f"{source.type.text} to {target.type.text}"
        self.emit(f"memref.copy {source.name}, {target.name} : {types}")
        return target

    def dense(self, source: Buffer) -> Buffer:
        """A type of unknown rank says nothing of its strides, so such a buffer is copied."""
        if source.type.shape != UNRANKED:
            return self.converted(source, source.type.plain)
        self.layout_copies.append((source, source.type._replace(shape=("?",))))
        return self.copy(source, self.allocate_like(source.type, source))

    def _allocate_unranked(self, of: BufferType, model: Buffer, name: Name | None) -> Buffer:
        """Reshape a flat buffer to the model's sizes, kept on the heap in case this is a loop."""
        zero, one = self.index(0), self.index(1)
        rank = self.value("rank", "index", f"memref.rank {model}")
        shape = self.allocate(BufferType(("?",), "index"), [rank])
        axis, before, count = (self.fresh(hint, "index") for hint in ("axis", "before", "count"))
        head = f"scf.for {axis} = {zero} to {rank} step {one} iter_args({before} = {one})"
        self.emit(f"{head} -> index {REGION}", count, bodies=[body := Body(None, [axis, before])])
        loop = self.inside(body)
        size = loop.dim(model.name, axis)
        loop.emit(f"memref.store {size}, {shape.name}[{axis}] : {shape.type.text}")
        after = loop.value("after", "index", f"arith.muli {before}, {size} : index")
        loop.emit(f"scf.yield {after} : index")
        flat = self.allocate(of._replace(shape=("?",)), [count])
        types = f"({flat.type.text}, {shape.type.text}) -> {of.text}"
        return self.buffer(
            "buffer", of, f"memref.reshape {flat.name}({shape.name}) : {types}", name
        )

    def cast(self, source: Buffer, of: BufferType, name: Name | None, how: str = "cast") -> Buffer:
        return self.buffer("cast", of, f"memref.{how} {source} to {of.text}", name)

    def converted(self, source: Buffer, wanted: BufferType, name: Name | None = None) -> Buffer:
        """Cast the buffer, or copy it if its layout or its space may be another."""
        if source.type == wanted:
            return source
        is_moved = as_type(source.type).memref_space != as_type(wanted).memref_space
        if is_moved or not can_be_cast(source.type, wanted):
            plain = source.type.plain._replace(space=wanted.space)
            if not can_be_cast(plain, wanted):
                message = f"a {wanted.text} is needed here, and a new buffer has another layout"
                raise CannotBufferize(self.operation.start, message)
            self.layout_copies += [(source, wanted)] * (not is_moved)
            new = self.allocate_like(plain, source, name if plain == wanted else None)
            source = self.copy(source, new)
        elif source.type.space != wanted.space:  # Two spellings of one space.
            moved = source.type._replace(space=wanted.space)
            source = self.cast(
                source, moved, name if moved == wanted else None, "memory_space_cast"
            )
        return source if source.type == wanted else self.cast(source, wanted, name)
