"""Names the buffer of each tensor, and writes the new ones that out-of-place operands get."""

from collections.abc import Container, Mapping

from eggcrate.backend.passes.bufferize.buffer_types import BufferTypes
from eggcrate.backend.passes.bufferize.builder import Buffer, BufferBuilder, copy_name, fresh_near
from eggcrate.backend.passes.bufferize.decisions import (
    CannotBufferize,
    Decisions,
    Operand,
    ranked_source,
    stated_sizes,
)
from eggcrate.backend.passes.memory_spaces.placement import is_tensor
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.layouts import as_type
from eggcrate.frontend.rewriter import Name, Rewriter, type_of


class Buffers:
    """A buffer has the name of the tensor for which it was made."""

    def __init__(
        self,
        decisions: Decisions,
        types: BufferTypes,
        rewriter: Rewriter,
        kept: Container[Operation],
        aliases: Mapping[Value, Operand],
    ) -> None:
        self.types, self.aliases = types, aliases
        # The name of each value that has been asked for.
        self.names: dict[Value, Name] = {}
        # The tensors that stay tensors, and are needed as buffers too.
        self.borrowed: list[Value] = []
        self._kept, self.undefined = kept, decisions.undefined
        self._copies, self._anchor, self._rewriter = decisions.copies, decisions.anchor, rewriter
        # An operation whose format demands its result is not repeated.
        self._refills = {(op, n) for op, n in decisions.refills if op.operands[n] in aliases}
        # The fills that each of their users repeats.
        self.needless = {op for op, v in decisions.facts.rows("needless-fill") if v in aliases}
        self._copy_names = {
            (op, n): copy_name(
                rewriter,
                (op, n),
                is_full and (op, n) not in self._refills,
                as_type(types.plain(op.operands[n])),
            )
            for (op, n), is_full in self._copies.items()
            if op not in self.needless
        }

    def name(self, value: Value) -> Name:
        """In a graph of blocks a use may stand before its definition, so names come on demand."""
        if name := self.names.get(value):
            return name
        chain = {value: None}
        while name is None:
            operand = self.aliases.get(value)
            if operand is None:
                name = self._own_name(value)
            elif operand in self._copy_names:
                name = self._copy_names[operand]
            else:
                value = operand[0].operands[operand[1]]
                if value in chain:
                    raise CannotBufferize(value.offset, f"{value.name} is computed from itself")
                chain[value], name = None, self.names.get(value)
        self.names.update(dict.fromkeys(chain, name))
        return name

    def _own_name(self, value: Value) -> Name:
        if value.owner in self._kept and is_tensor(value):
            self.borrowed.append(value)
            of = as_type(self.types.of(value))
            return fresh_near(self._rewriter, value.owner, f"{value.name}_buffer", of)
        return self._rewriter.name(value)

    def of(self, value: Value) -> Buffer:
        return Buffer(self.name(value), self.types.of(value))

    def operand(self, operation: Operation, index: int) -> Buffer:
        """Return the buffer that the operation gets."""
        if name := self._copy_names.get((operation, index)):
            return Buffer(name, self.types.plain(operation.operands[index]))
        return self.of(operation.operands[index])

    def write_copies(self) -> None:
        for operation, index in self._copy_names:
            code, value = BufferBuilder(self._rewriter, operation), operation.operands[index]
            source, (name, wanted) = ranked_source(operation, value), self.operand(operation, index)
            plain = wanted._replace(shape=type_of(source).shape)
            own = name if source is value else None
            if (sizes := stated_sizes(source)) is None:
                new = code.allocate_like(plain, self.of(source), own)
            else:
                new = code.allocate(plain, map(self._rewriter.name, sizes), own)
            if (operation, index) in self._refills:
                fill, destination = self.aliases[value]
                operands = [*map(self._rewriter.name, fill.operands)]
                operands[destination] = new.name
                code.repeat(fill, operands, ())
            elif self._copies[operation, index]:
                code.copy(self.of(source), new)
            code.converted(new, wanted, name)
            self._rewriter.before(self._anchor(operation)).extend(code.nodes)
