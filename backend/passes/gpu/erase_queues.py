"""Takes the last traces of queues out of the text: their type, and their place among operands."""

from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.core import Operation, Program
from eggcrate.frontend.parser.generic import SEGMENT_ATTRIBUTES, segment_sizes
from eggcrate.frontend.rewriter import Rewriter, respell_type, text_of
from eggcrate.frontend.source import Source

QUEUE_FIELD = "queue"


def with_numbers_for_queues(source: Source) -> Source:
    return respell_type(source, ("!gpu.queue", "!gpu<queue>"), "i32")


def counts_a_queue(operation: Operation) -> bool:
    format = operation.format
    fields = format.by_kind["operands"] if format else ()
    is_stated = operation.form == "generic" and segment_sizes(operation.attributes) is not None
    return is_stated and bool(fields) and fields[-1].name == QUEUE_FIELD


def with_upstream_segments(program: Program) -> Source:
    """Upstream counts operands only where more than one field can vary."""
    rewriter = Rewriter(program)
    for operation in filter(counts_a_queue, program.operations):
        assert operation.format
        fields, sizes = operation.format.by_kind["operands"][:-1], operation.operand_sizes[:-1]
        for name in operation.attributes.keys() & SEGMENT_ATTRIBUTES:
            if sum(not field.is_single for field in fields) < 2:
                rewriter.set_attribute(operation, name, None)
            elif segment_sizes(operation.attributes) != list(sizes):
                rewriter.set_attribute(operation, name, literals.integers(sizes, literals.I32).text)
    return text_of(rewriter)
