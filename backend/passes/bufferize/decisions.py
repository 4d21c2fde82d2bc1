"""What the rules of rules/analyses/in_place/ have decided, for the passes to carry out."""

from collections.abc import Iterator
from functools import cached_property

from eggcrate.backend.passes.memory_spaces.placement import Placement
from eggcrate.frontend.diagnostics import Diagnostic, ReadError, diagnose
from eggcrate.frontend.formats.registry import is_core
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.layouts import UNRANKED
from eggcrate.frontend.ir.literals import DEFAULT_SPACE, Attribute
from eggcrate.frontend.ir.names import short_name
from eggcrate.frontend.rewriter import type_of

# An operation, and the index of one of its operands.
Operand = tuple[Operation, int]

ALLOCATIONS = ("tensor.empty", "bufferization.alloc_tensor", "linalg.init_tensor")


class CannotBufferize(ReadError):
    code = "cannot-bufferize"


def ranked_source(operation: Operation, value: Value) -> Value:
    """Return the value, or the one of known rank that it was cast from."""
    source, seen = value, set()
    while type_of(source).shape == UNRANKED:
        if not source.is_result or source.owner.name != "tensor.cast" or source in seen:
            message = f"{short_name(value)} needs a copy here, and its rank is unknown"
            note = value.offset, "cast it to a type of known rank, or from one"
            raise CannotBufferize(operation.start, message, note)
        seen.add(source)
        source = source.owner.operands[0]
    return source


def stated_sizes(value: Value) -> list[Value] | None:
    """Return the dynamic sizes of a tensor, if it has none or was allocated with them."""
    owner = value.owner
    if "?" not in type_of(value).shape:
        return []
    if owner.name not in ALLOCATIONS or not owner.format:
        return None
    return [*owner.format.values(owner, "sizes")] or None


class Decisions(Placement):
    @cached_property
    def copies(self) -> dict[Operand, bool]:
        """The operands that get a new buffer, and whether their contents go into it."""
        filled = {(o, index) for o, index, _ in self.facts.rows("copies-contents")}
        operands = ((o, index) for o, index, _ in self.facts.rows("out-of-place"))
        return {each: each in filled for each in sorted(operands, key=lambda e: (e[0].id, e[1]))}

    @cached_property
    def refills(self) -> set[Operand]:
        """The copies for which the operation that made the operand can be repeated."""
        return {(operation, index) for operation, index, _ in self.facts.rows("fills-again")}

    @cached_property
    def shared_temporaries(self) -> set[Value]:
        return {value for (value,) in self.facts.rows("shared-temporary")}

    def unshared_space(self, user: Operation) -> Attribute:
        """Return the space for what one thread needs for itself."""
        default = self.facts.settings.default_space
        is_fit = default and (default.as_space,) not in self.facts.rows("workgroup-space-in-use")
        return self.spellings.of(default.as_space if default and is_fit else DEFAULT_SPACE, user)

    def space(self, value: Value) -> Attribute:
        is_moved = value in self.shared_temporaries
        return self.unshared_space(value.owner) if is_moved else super().space(value)

    @cached_property
    def kept(self) -> set[Operation]:
        return {operation for (operation,) in self.facts.rows("stays-on-tensors")}

    @cached_property
    def users_operations(self) -> list[Operation]:
        """Those that get memrefs, and have a format of the user's."""
        guests = (operation for (operation,) in self.facts.rows("guest-of-tensors"))
        formatted = (op for op in guests if op.format and not is_core(op.name))
        return sorted((op for op in formatted if op not in self.kept), key=lambda op: op.id)

    @cached_property
    def undefined(self) -> set[Value]:
        return {value for (value,) in self.facts.rows("undefined-contents")}

    def updates(self) -> dict[Value, Operand]:
        """Return the results that are an operand, written. Kept operations have none."""
        rows, kept = self.facts.rows("result-in-operand"), self.kept
        return {result: (result.owner, index) for result, index in rows if result.owner not in kept}

    def joins(self) -> list[tuple[Operand, Value]]:
        """Return the operands that are handed on, with each value that may get them."""
        rows, kept = self.facts.rows("operand-goes-to"), self.kept
        return [((o, index), target) for o, index, target in rows if o not in kept]

    def not_in_place_warnings(self) -> Iterator[Diagnostic]:
        promises = set(self.facts.rows("writes-in-place"))
        for operation, index in self.copies:
            if (operation, value := operation.operands[index]) in promises:
                name, source = short_name(value), self.program.source
                message = f"{name} is read-only or still needed, so this writes into a new buffer"
                yield diagnose(source, operation.start, "warning", "not-in-place", message)
