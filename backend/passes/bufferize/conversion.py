"""Writes the program with buffers: each operation is lowered, retyped, or left with its tensors."""

from eggcrate.backend.passes.bufferize.aliases import TO_BUFFER, TO_TENSOR, Aliases
from eggcrate.backend.passes.bufferize.buffer_types import BufferTypes
from eggcrate.backend.passes.bufferize.buffers import Buffers
from eggcrate.backend.passes.bufferize.builder import BufferBuilder
from eggcrate.backend.passes.bufferize.decisions import ALLOCATIONS, CannotBufferize, Decisions
from eggcrate.backend.passes.bufferize.lowerings import LOWERINGS
from eggcrate.backend.passes.decompose.globals import Globals, possible_tables
from eggcrate.backend.passes.memory_spaces.placement import is_tensor
from eggcrate.frontend.diagnostics import Diagnostic, diagnose
from eggcrate.frontend.facts.tensors import tied_types
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.layouts import as_type
from eggcrate.frontend.ir.verify import check_preconditions
from eggcrate.frontend.rewriter import CannotPrint, Name, Rewriter, text_of, type_of
from eggcrate.frontend.source import Source

_CONSTANT = "arith.constant"


class Conversion:
    def __init__(self, decisions: Decisions) -> None:
        program = self._program = decisions.program
        self._tensors = {value for value in program.values if is_tensor(value)}
        owners, is_unused = {value.owner for value in self._tensors}, self._tensors.isdisjoint
        self._touched = [o for o in program.operations if o in owners or not is_unused(o.operands)]
        check_preconditions(self._touched)
        self._copies, self._anchor = decisions.copies, decisions.anchor
        self._types, self._rewriter = BufferTypes(decisions), Rewriter(program)
        self._kept = decisions.kept | {
            op for op in self._touched if op.name == _CONSTANT and possible_tables(op)
        }
        # The `to_tensor` operations whose tensors an operation that is kept still needs.
        self._materializations: set[Operation] = set()
        self._keep_materializations()
        changed = (op for op in reversed(self._touched) if op not in self._kept)
        self._aliases = Aliases(changed, self._types)
        self._buffers = Buffers(
            decisions, self._types, self._rewriter, self._kept, self._aliases.of
        )
        self._globals = Globals(self._rewriter, "__constant")
        self._signatures = {f: s for chunk in program.chunks for f, s in chunk.signatures.items()}
        self._tied = {
            op: {v for pair in tied_types(op) for v in pair} for op in decisions.users_operations
        }
        self.remarks: list[Diagnostic] = []
        # The operands that are copied for their layout.
        self.relaid: list[tuple[Operation, int]] = []

    def source(self) -> Source:
        rewriter, tensors, kept = self._rewriter, self._tensors, self._kept
        for value in tensors:
            if value.owner not in kept and value not in self._aliases.of:
                rewriter.set_type(value, as_type(self._types.of(value)))
        self._buffers.write_copies()
        unfilled = []
        for operation in self._touched:
            if operation in kept or operation in self._materializations:
                self._keep(operation)
            elif operation in self._buffers.needless:
                rewriter.erase(operation)
            elif operation.name in ALLOCATIONS and tensors.isdisjoint(operation.operands):
                unfilled.append(operation)
            else:
                self._convert(operation)
        self._replace_memrefs()
        for operation in unfilled:
            if operation.results[0] in self._buffers.names:
                self._convert(operation)
            else:
                rewriter.erase(operation)
        for value in sorted(self._buffers.borrowed, key=lambda v: v.id if v.is_result else -v.id):
            self._borrow(value)
        self._globals.declare()
        try:
            return text_of(rewriter)
        except CannotPrint as error:
            raise CannotBufferize(error.offset, error.message) from None

    def _keep_materializations(self) -> None:
        """The conversions that already stand around a kept operation stay as they are."""
        kept = self._kept
        for operation in self._touched if kept else ():
            if operation.name in TO_BUFFER and (operation, 0) not in self._copies:
                if operation.operands[0].owner in kept:
                    kept.add(operation)
            elif operation in kept:
                self._materializations.update(
                    v.owner for v in operation.operands if v.owner.name == TO_TENSOR
                )

    def _convert(self, operation: Operation) -> None:
        code, anchor = BufferBuilder(self._rewriter, operation), self._anchor(operation)
        is_replaced = True
        if lowering := LOWERINGS.get(operation.name):
            lowering(operation, code, self._buffers)
        elif operation.name == _CONSTANT:
            name, of = self._buffers.of(operation.results[0])
            code.buffer("constant", of, self._globals.load(operation, of.text), name)
        else:
            is_replaced = False
            self._retype(operation, code)
        if is_replaced:
            self._rewriter.replace(operation, code.nodes if anchor is operation else ())
        if code.nodes and not (is_replaced and anchor is operation):
            self._rewriter.before(anchor).extend(code.nodes)
        for buffer, wanted in code.layout_copies:
            names = map(self._buffers.names.get, operation.operands)
            self.relaid += [(operation, n) for n, name in enumerate(names) if name is buffer.name]
            message = f"copied for its layout: {operation.name} needs a {wanted.text}"
            message += f", and {buffer.name.spelling} is a {buffer.type.text}"
            source = self._program.source
            self.remarks.append(diagnose(source, operation.start, "remark", "layout-copy", message))

    def _retype(self, operation: Operation, code: BufferBuilder) -> None:
        rewriter, aliases = self._rewriter, self._aliases.of
        if signature := self._signatures.get(operation):
            inputs, results = (
                [as_type(self._types.of(v)) if v in self._tensors else type_of(v) for v in side]
                for side in (signature.parameters, signature.outcomes)
            )
            rewriter.set_function_type(operation, inputs, results)
            return
        indices = range(len(operation.operands))
        rewriter.set_operands(operation, [self._operand(code, index) for index in indices])
        arguments = (v for r in operation.regions for block in r.blocks for v in block.arguments)
        for value in (*operation.results, *arguments):
            if value in aliases:
                rewriter.replace_definition(value, None)

    def _operand(self, code: BufferBuilder, index: int) -> Name | None:
        operand = operation, _ = code.operation, index
        if (value := operation.operands[index]) not in self._tensors:
            return self._rewriter.name(value)
        buffer = self._buffers.operand(operation, index)
        if target := self._types.targets.get(operand):
            buffer = code.converted(buffer, self._types.of(target))
        elif value in self._tied.get(operation, ()):
            buffer = code.converted(buffer, buffer.type.general)
        return None if operand in self._aliases.dropped else buffer.name

    def _keep(self, operation: Operation) -> None:
        """Give an operation that keeps its tensors one for each buffer."""
        rewriter, code = self._rewriter, BufferBuilder(self._rewriter, operation)
        names = {value: rewriter.name(value) for value in operation.operands}
        for value in filter(self._tensors.__contains__, names):
            if value.owner not in self._kept and value.owner not in self._materializations:
                # Upstream needs `restrict`. Without `writable`, it writes into no such tensor.
                name, of = self._buffers.of(value)
                text = f"{TO_TENSOR} {name} restrict : {of.text} to {type_of(value).text}"
                names[value] = code.value(f"{value.name}_tensor", value.type, text)
        rewriter.before(self._anchor(operation)).extend(code.nodes)
        rewriter.set_operands(operation, [names[value] for value in operation.operands])
        if (
            operation in self._materializations
            and operation.form == "custom"
            and not operation.attributes
        ):
            rewriter.set_attribute(operation, "restrict", "unit")

    def _replace_memrefs(self) -> None:
        """The users of a `to_buffer` that goes get the buffer itself."""
        gone = self._aliases.of.keys() - self._tensors
        for operation in self._program.operations if gone else ():
            for value in filter(gone.__contains__, operation.operands):
                self._rewriter.replace_uses(value, self._buffers.name(value))

    def _borrow(self, value: Value) -> None:
        rewriter, (name, of) = self._rewriter, self._buffers.of(value)
        text = f"bufferization.to_buffer {rewriter.name(value)} read_only"
        node = rewriter.new(f"{text} : {type_of(value).text} to {of.text}", [name])
        if value.is_result:
            rewriter.after(value.owner).append(node)
        else:
            assert value.block
            rewriter.before(value.block.operations[0]).insert(0, node)
