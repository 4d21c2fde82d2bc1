"""Names the buffer of each tensor, and writes the new ones that out-of-place operands get."""

from collections.abc import Container, Mapping

from eggcrate.backend.passes.bufferize.buffer_types import BufferTypes
from eggcrate.backend.passes.bufferize.code import Buffer, Builder, copy_name
from eggcrate.backend.passes.bufferize.decisions import (
    CannotBufferize,
    Decisions,
    Operand,
    ranked_source,
    stated_sizes,
)
from eggcrate.backend.passes.memory_spaces.placement import is_tensor, type_of
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.rewriter.splicer import Splicer


class Buffers:
    """A buffer has the name of the tensor for which it was made."""

    def __init__(
        self,
        decisions: Decisions,
        types: BufferTypes,
        splicer: Splicer,
        kept: Container[Operation],
        aliases: Mapping[Value, Operand],
    ) -> None:
        self.types, self.aliases = types, aliases
        # The name of each value that has been asked for.
        self.names: dict[Value, str] = {}
        # The tensors that stay tensors, and are needed as buffers too.
        self.borrowed: list[Value] = []
        self._kept, self.blanks = kept, decisions.blanks
        self._copies, self._anchor, self._splicer = decisions.copies, decisions.anchor, splicer
        self._copy_names = {each: copy_name(splicer, each, decisions) for each in self._copies}

    def name(self, value: Value) -> str:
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

    def _own_name(self, value: Value) -> str:
        if value.owner in self._kept and is_tensor(value):
            self.borrowed.append(value)
            return self._splicer.fresh(f"{value.name}_buffer", value.owner)
        return value.name

    def of(self, value: Value) -> Buffer:
        return Buffer(self.name(value), self.types.of(value))

    def operand(self, operation: Operation, index: int) -> Buffer:
        """Return the buffer that the operation gets."""
        if name := self._copy_names.get((operation, index)):
            return Buffer(name, self.types.plain(operation.operands[index]))
        return self.of(operation.operands[index])

    def write_copies(self) -> None:
        for (operation, index), has_contents in self._copies.items():
            code, value = Builder(self._splicer, operation), operation.operands[index]
            source, (name, wanted) = ranked_source(operation, value), self.operand(operation, index)
            plain, own = wanted._replace(shape=type_of(source).shape), name * (source is value)
            if (sizes := stated_sizes(source)) is None:
                new = code.allocate_like(plain, self.of(source), own)
            else:
                new = code.allocate(plain, sizes, own)
            if has_contents:
                code.copy(self.of(source), new)
            code.converted(new, wanted, name)
            self._splicer.before(self._anchor(operation)).extend(code.lines)
