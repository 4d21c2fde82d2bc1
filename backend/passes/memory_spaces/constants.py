"""Turns constant tensors into views of globals, whose types hold a space."""

from eggcrate.backend.passes.decompose.builder import element_of
from eggcrate.backend.passes.decompose.context import Context, Decomposition
from eggcrate.backend.passes.decompose.globals import Globals, possible_tables
from eggcrate.backend.passes.memory_spaces.buffers import to_tensor
from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.rewriter import Rewriter


class Constants:
    def __init__(self, rewriter: Rewriter) -> None:
        self._rewriter, self.globals = rewriter, Globals(rewriter, "constant")

    def decompositions(self) -> dict[Operation, Decomposition]:
        constants = (op for op in self._rewriter.program.operations if op.name == "arith.constant")
        # What has a custom syntax is registered in the tool that reads it.
        free = (op for op in constants if all(t.form == "opaque" for t in possible_tables(op)))
        return dict.fromkeys(free, self._decompose)

    def _decompose(self, context: Context) -> None:
        (tensor,) = context.node.results
        of = literals.shaped(
            "memref", context.type.shape, element_of(tensor), None, context.spaces[0]
        )
        buffer = context.code.value("constant", of, self.globals.load(context.operation, of.text))
        to_tensor(context.code, buffer, tensor, is_writable=False)
