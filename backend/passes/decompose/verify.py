"""Refuses a malformed elementwise operation. Any operation can be one, so no format tells."""

from eggcrate.backend.passes.memory_spaces.placement import is_tensor
from eggcrate.frontend.diagnostics import InvalidIR
from eggcrate.frontend.ir.core import Operation
from eggcrate.frontend.ir.layouts import UNRANKED
from eggcrate.frontend.rewriter import type_of


def check_elementwise(operation: Operation) -> None:
    def need(holds: object, what: str) -> None:
        if not holds:
            raise InvalidIR(operation.start, f"{operation.name} needs {what}")

    need(all(value.type for value in operation.operands), "operands of known types")
    tensors = [*filter(is_tensor, operation.operands)]
    need(tensors, "a tensor as an operand")
    shapes = {type_of(value).shape for value in (*tensors, *operation.results)} - {UNRANKED}
    need(len({*map(len, shapes)}) < 2, "tensors of one rank")
