"""Writes the program with buffers: each operation is lowered, retyped, or left with its tensors."""

from collections.abc import Sequence

from eggcrate.backend.passes.bufferize.aliases import TO_BUFFER, TO_TENSOR, Aliases
from eggcrate.backend.passes.bufferize.buffer_types import BufferTypes
from eggcrate.backend.passes.bufferize.buffers import Buffers
from eggcrate.backend.passes.bufferize.code import Builder
from eggcrate.backend.passes.bufferize.decisions import ALLOCATIONS, CannotBufferize, Decisions
from eggcrate.backend.passes.bufferize.lowerings import LOWERINGS
from eggcrate.backend.passes.bufferize.user_formats import ties
from eggcrate.backend.passes.decompose import verify
from eggcrate.backend.passes.decompose.globals import Globals, possible_tables
from eggcrate.backend.passes.memory_spaces.placement import is_tensor, type_of
from eggcrate.frontend.diagnostics import Diagnostic, diagnose
from eggcrate.frontend.ir.core import Operation, Signature, Value
from eggcrate.frontend.ir.layouts import as_type
from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.ir.signatures import signature_splices
from eggcrate.frontend.rewriter.retyping import Changes, Retyper
from eggcrate.frontend.rewriter.splicer import Splicer
from eggcrate.frontend.source import Source

_CONSTANT = "arith.constant"


class Conversion:
    def __init__(self, decisions: Decisions) -> None:
        program = self._program = decisions.program
        self._tensors = {value for value in program.values if is_tensor(value)}
        owners, is_unused = {value.owner for value in self._tensors}, self._tensors.isdisjoint
        self._touched = [o for o in program.operations if o in owners or not is_unused(o.operands)]
        for operation in self._touched:
            verify.check(operation)
        self._copies, self._anchor = decisions.copies, decisions.anchor
        self._types, self._splicer = BufferTypes(decisions), Splicer(program)
        self._kept = decisions.kept | {
            op for op in self._touched if op.name == _CONSTANT and possible_tables(op)
        }
        # The `to_tensor` operations whose tensors an operation that is kept still needs.
        self._bridges: set[Operation] = set()
        self._keep_bridges()
        changed = (op for op in reversed(self._touched) if op not in self._kept)
        self._aliases = Aliases(changed, self._types)
        self._buffers = Buffers(decisions, self._types, self._splicer, self._kept, self._aliases.of)
        self._retyper, self._globals = Retyper(program), Globals(program, "__constant")
        self._signatures = {f: s for chunk in program.chunks for f, s in chunk.signatures.items()}
        self._tied = {
            op: {v for pair in ties(op) for v in pair} for op in decisions.users_operations
        }
        self.remarks: list[Diagnostic] = []

    def source(self) -> Source:
        touched, tensors, kept = self._touched, self._tensors, self._kept
        self._buffers.write_copies()
        blanks = []
        for operation in touched:
            if operation in kept or operation in self._bridges:
                self._keep(operation)
            elif operation.name in ALLOCATIONS and tensors.isdisjoint(operation.operands):
                blanks.append(operation)
            else:
                self._convert(operation)
        self._rename_memrefs(set(touched))
        for operation in blanks:
            if operation.results[0] in self._buffers.names:
                self._convert(operation)
            else:
                self._splicer.replace(operation, ())
        for value in sorted(self._buffers.borrowed, key=lambda v: v.id if v.is_result else -v.id):
            self._borrow(value)
        for user, lines in self._globals.declarations.items():
            self._splicer.before(user)[:0] = lines
        return self._splicer.source()

    def _keep_bridges(self) -> None:
        """The conversions that already stand around a kept operation stay as they are."""
        kept = self._kept
        for operation in self._touched if kept else ():
            if operation.name in TO_BUFFER and (operation, 0) not in self._copies:
                if operation.operands[0].owner in kept:
                    kept.add(operation)
            elif operation in kept:
                self._bridges.update(
                    v.owner for v in operation.operands if v.owner.name == TO_TENSOR
                )

    def _convert(self, operation: Operation) -> None:
        code, anchor = Builder(self._splicer, operation), self._anchor(operation)
        is_replaced = True
        if lowering := LOWERINGS.get(operation.name):
            lowering(operation, code, self._buffers)
        elif operation.name == _CONSTANT:
            name, of = self._buffers.of(operation.results[0])
            code.value("constant", self._globals.load(operation, of.text), name)
        else:
            is_replaced = False
            self._retype(operation, code)
        if is_replaced:
            self._splicer.replace(operation, code.lines if anchor is operation else ())
        if code.lines and not (is_replaced and anchor is operation):
            self._splicer.before(anchor).extend(code.lines)
        for buffer, wanted in code.relaid:
            message = f"copied for its layout: {operation.name} needs a {wanted.text}"
            message += f", and {buffer.name} is a {buffer.type.text}"
            source = self._program.source
            self.remarks.append(diagnose(source, operation.start, "remark", "layout-copy", message))

    def _changes(self, values: Sequence[Value]) -> Changes:
        aliases, of = self._aliases.of, self._types.of
        return tuple(
            (index, None if value in aliases else as_type(of(value)))
            for index, value in enumerate(values)
            if value in self._tensors
        )

    def _retype(self, operation: Operation, code: Builder) -> None:
        splices = self._splicer.splices
        for block in (block for region in operation.regions for block in region.blocks):
            if changes := self._changes(block.arguments):
                splices += self._retyper.label(block, changes)
        if operation in self._signatures:
            self._sign(operation, self._signatures[operation])
            return
        names, operands = self._operands(operation, code)
        results = self._changes(operation.results)
        entries = operation.regions[0].blocks if operation.regions else ()
        arguments = self._changes(entries[0].arguments) if entries else ()
        try:
            if operation.form != "implicit":
                splices += self._retyper.header(operation, names, operands, results, arguments)
        except ValueError:
            message = f"the format of {operation.name} cannot be written with other types"
            raise CannotBufferize(operation.start, message) from None
        if results and results[0][1] is None:
            splices.append((operation.start, operation.name_start, ""))

    def _operands(self, operation: Operation, code: Builder) -> tuple[list[str], Changes]:
        names, changes = [], list[tuple[int, Type | None]]()
        for index, value in enumerate(operation.operands):
            if value not in self._tensors:
                names.append(self._memref_name(value))
                continue
            buffer = self._buffers.operand(operation, index)
            if target := self._types.targets.get((operation, index)):
                buffer = code.converted(buffer, self._types.of(target))
            elif value in self._tied.get(operation, ()):
                buffer = code.converted(buffer, buffer.type.general)
            names.append(buffer.name)
            changes.append(
                (
                    index,
                    None if (operation, index) in self._aliases.dropped else as_type(buffer.type),
                )
            )
        return names, tuple(changes)

    def _memref_name(self, value: Value) -> str:
        return self._buffers.name(value) if value in self._aliases.of else value.name

    def _sign(self, function: Operation, signature: Signature) -> None:
        parameters, outcomes = (
            [as_type(self._types.of(v)) if v in self._tensors else type_of(v) for v in side]
            for side in (signature.parameters, signature.outcomes)
        )
        self._splicer.splices += signature_splices(self._program, function, parameters, outcomes)

    def _keep(self, operation: Operation) -> None:
        """Give an operation that keeps its tensors one for each buffer."""
        code, names = Builder(self._splicer, operation), {}
        for value in dict.fromkeys(operation.operands):
            if value.owner in self._bridges:
                names[value] = value.name
            elif value in self._tensors and value.owner not in self._kept:
                # Upstream needs `restrict`. Without `writable`, it writes into no such tensor.
                name, of = self._buffers.of(value)
                text = f"{TO_TENSOR} {name} restrict : {of.text} to {type_of(value).text}"
                names[value] = code.value(f"{value.name}_tensor", text)
            else:
                names[value] = self._memref_name(value)
        self._splicer.before(self._anchor(operation)).extend(code.lines)
        is_bare = operation in self._bridges and operation.form == "custom"
        if is_bare and not operation.attributes:
            parser = self._program.parser_at(operation)
            parser.advance()
            self._splicer.splices.append((parser.end, parser.end, " restrict"))
        if any(name != value.name for value, name in names.items()):
            spelled = [names[value] for value in operation.operands]
            self._splicer.splices += self._retyper.header(operation, spelled)

    def _rename_memrefs(self, touched: set[Operation]) -> None:
        """The users of a `to_buffer` that goes get the buffer itself."""
        if gone := self._aliases.of.keys() - self._tensors:
            for operation in self._program.operations:
                if not gone.isdisjoint(operation.operands) and operation not in touched:
                    self._keep(operation)

    def _borrow(self, value: Value) -> None:
        buffer = self._buffers.of(value)
        types = f"{type_of(value).text} to {buffer.type.text}"
        line = f"{buffer.name} = bufferization.to_buffer {value.name} read_only : {types}"
        if value.is_result:
            self._splicer.after(value.owner, [line])
        else:
            assert value.block
            self._splicer.before(value.block.operations[0]).insert(0, line)
