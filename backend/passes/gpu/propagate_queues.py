"""--propagate-queues: writes each inferred queue into its operation."""

from eggcrate.backend.facts import Facts
from eggcrate.backend.findings import findings
from eggcrate.backend.passes.gpu.erase_queues import QUEUE_FIELD
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.rewriter import Rewriter, text_of
from eggcrate.frontend.source import Source


def run(facts: Facts) -> tuple[Source, list[Diagnostic]]:
    """A written queue outranks an inferred one, so writing some may decide others."""
    diagnostics = [d for d in findings(facts) if d.code == "queue-ambiguous"]
    while (source := _written(facts)) is not facts.program.source:
        facts, _ = facts.of(source)
    return source, diagnostics


def _written(facts: Facts) -> Source:
    rewriter = Rewriter(facts.program)
    # Of the names that a queue has in scope, the earliest comes last and stays.
    rows = sorted(facts.rows("writable-queue"), key=lambda row: -row[1].offset)
    queues = {operation: queue for operation, queue in rows if _accepts(operation, queue)}
    for operation, queue in queues.items():
        rewriter.append_operand(operation, rewriter.name(queue))
    return text_of(rewriter)


def _accepts(operation: Operation, queue: Value) -> bool:
    """A stream has another type than a queue, and some work has no place for either."""
    format = operation.format
    wanted = format.type_texts.get(QUEUE_FIELD) if format else None
    is_free = bool(wanted and format and not format.values(operation, QUEUE_FIELD))
    return bool(is_free and queue.name and queue.type and queue.type.text == wanted)
