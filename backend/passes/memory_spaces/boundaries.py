"""Has tensors cross signatures, branches and some regions as memrefs, whose types hold a space.

rules/transforms/infer_memory_spaces/boundaries.egg says where, and who may write each buffer.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from eggcrate.backend.passes.decompose.builder import TensorBuilder, hint_for, is_ranked, typed
from eggcrate.backend.passes.memory_spaces.buffers import buffer_type, to_buffer, to_tensor
from eggcrate.backend.passes.memory_spaces.placement import Placement
from eggcrate.frontend.diagnostics import InvalidIR
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.core import Operation, Region, Signature, Value
from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.ir.verify import forwarded_operands
from eggcrate.frontend.rewriter import Body, Node, Rewriter


class Boundaries:
    def __init__(self, placement: Placement, rewriter: Rewriter) -> None:
        facts = self._facts = placement.facts
        self._rewriter, self._anchor = rewriter, placement.anchor
        self._space_of, self._has_buffer = placement.space, placement.has_buffer
        self._arriving = {v for (v,) in facts.rows("arrives-as-buffer") if self._has_buffer(v)}
        self._signatures = {f: s for c in facts.program.chunks for f, s in c.signatures.items()}
        self._layouts: dict[Value, str] = dict(facts.rows("stated-layout"))

    def write(self) -> None:
        facts = self._facts
        for operation, value in sorted(facts.rows("must-not-write"), key=_in_order):
            self._protect(operation, value)
        models: defaultdict[Value, dict[int, Value]] = defaultdict(dict)
        for wrapper, slot, model in facts.rows("nested-type-source"):
            models[wrapper][slot] = model
        handing = sorted(
            {operation for operation, _ in facts.rows("crosses-as-memref")}, key=lambda o: o.id
        )
        wrappers = {
            wrapper: self._wrapper_type(wrapper, slots) for wrapper, slots in models.items()
        }
        for wrapper, of in wrappers.items():
            if wrapper.block:
                self._rewriter.set_type(wrapper, of)
        self._hand_over(handing)
        self._receive({value for (value,) in facts.rows("arrives-owned")})
        for function, signature in self._signatures.items():
            self._sign(function, signature, wrappers)
        for (region,) in facts.rows("needs-one-exit"):
            _join_exits(self._rewriter, region)

    def _buffer_type(self, value: Value) -> Type:
        assert value.type
        return buffer_type(value.type, self._space_of(value), self._layouts.get(value))

    def _wrapper_type(self, wrapper: Value, models: Mapping[int, Value]) -> Type:
        of = wrapper.type
        assert of
        slots = {slot: self._buffer_type(v) for slot, v in models.items() if self._has_buffer(v)}
        if of.kind != "function":
            return Type("other", f"{of.text.partition('<')[0]}<{slots[0].text}>") if slots else of
        inputs = (slots.get(index, each) for index, each in enumerate(of.inputs))
        return literals.function(inputs, (slots.get(~n, each) for n, each in enumerate(of.results)))

    def _protect(self, operation: Operation, value: Value) -> None:
        """Upstream never writes into a tensor that stands for a buffer, unless it is told to."""
        if self._has_buffer(value):
            tensor, node = self._rewriter.name(value), self._rewriter.node(operation)
            code = TensorBuilder(self._rewriter, self._rewriter.before(self._anchor(operation)))
            buffer = to_buffer(code, tensor, self._buffer_type(value), is_read_only=True)
            protected = self._rewriter.fresh(hint_for(tensor, "read_only"), value.type)
            to_tensor(code, buffer, protected, is_writable=False)
            node.use(tensor, protected)

    def _targets(self, operation: Operation, callee: Operation | None) -> Iterator[Value | None]:
        """Yield where each operand goes, if that decides how it is handed over."""
        targets: list[Value | None] = []
        if operation.successors:
            targets += (a for block, _ in forwarded_operands(operation) for a in block.arguments)
        elif callee in self._signatures:
            targets += self._signatures[callee].parameters
        yield from [None] * (len(operation.operands) - len(targets))
        yield from targets

    def _hand_over(self, handing: Sequence[Operation]) -> None:
        facts, rewriter = self._facts, self._rewriter
        callees = dict(facts.rows("calls") + facts.rows("launches-function"))
        lends, copies = set(facts.rows("passes-borrowed")), set(facts.rows("passes-copy"))
        lent = {value for (value,) in facts.rows("arrives-borrowed")}
        for operation in handing:
            if operation.form == "opaque":
                message = f"cannot give {operation.name} memrefs: it has no format"
                raise InvalidIR(operation.start, message)
            callee, names = callees.get(operation), rewriter.node(operation).operands
            code, borrows = (
                TensorBuilder(rewriter, rewriter.before(operation)),
                TensorBuilder(rewriter, []),
            )
            pairs = zip(operation.operands, self._targets(operation, callee), strict=True)
            for n, (value, target) in enumerate(pairs):
                if not self._has_buffer(value) or (target and target not in self._arriving):
                    continue
                tensor, of = names[n], self._buffer_type(target or value)
                if (operation, value) in lends or (callee and target in lent):
                    names[n] = to_buffer(borrows, tensor, of, is_read_only=True)
                elif is_ranked(of):
                    if (operation, value) in copies:
                        tensor = code.copy(tensor, self._space_of(value))
                    names[n] = to_buffer(code, tensor, of, is_read_only=False)
                else:  # Upstream cannot copy a tensor of unknown rank.
                    names[n] = buffer = to_buffer(borrows, tensor, of, is_read_only=True)
                    if not callee:
                        text = f"bufferization.clone {typed(buffer)} to {of.text}"
                        names[n] = borrows.value("copy", of, text)
            rewriter.set_operands(operation, names)
            # Borrows come last, so that upstream copies what is both given and lent.
            code.nodes += borrows.nodes

    def _receive(self, owned: set[Value]) -> None:
        rewriter = self._rewriter
        for value in sorted(self._arriving, key=lambda value: -value.id):
            if value.block is None:
                continue
            tensor, of = rewriter.name(value), self._buffer_type(value)
            buffer, code = (
                rewriter.fresh(hint_for(tensor, "buffer"), of),
                TensorBuilder(rewriter, []),
            )
            to_tensor(code, buffer, tensor, value in owned and is_ranked(of))
            rewriter.replace_definition(value, buffer)
            nodes = (
                rewriter.after(value.owner) if value.is_result else rewriter.body(value.block).nodes
            )
            nodes[:0] = code.nodes

    def _sign(
        self, function: Operation, signature: Signature, wrappers: Mapping[Value, Type]
    ) -> None:
        def types(values: Sequence[Value]) -> list[Type]:
            new = (
                self._buffer_type(v) if v in self._arriving else wrappers.get(v, v.type)
                for v in values
            )
            return [each for each in new if each]

        values = (*signature.parameters, *signature.outcomes)
        if any(value in self._arriving or value in wrappers for value in values):
            inputs, results = types(signature.parameters), types(signature.outcomes)
            self._rewriter.set_function_type(function, inputs, results)


def _join_exits(rewriter: Rewriter, region: Region) -> None:
    holder = rewriter.node(region.owner)
    exits = [block.operations[-1] for block in region.blocks if not block.successors]
    exits = [each for each in exits if each.name == "scf.yield"]
    last = Body(arguments=[rewriter.fresh("result", each.type) for each in holder.results])
    last.nodes.append(Node(None, "scf.yield", [last.arguments]))
    holder.regions[0].append(last)
    for node in map(rewriter.node, exits):
        node.replacement = [Node(None, "cf.br", successors=[last], passed=[node.operands])]


def _in_order(row: Sequence[Operation | Value]) -> list[int]:
    return [each.id for each in row]
