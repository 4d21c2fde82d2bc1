"""--propagate-queues: writes each inferred queue into its operation."""

from eggcrate.backend.facts import Facts
from eggcrate.backend.findings import findings
from eggcrate.frontend.diagnostics import Diagnostic
from eggcrate.frontend.edits import Editor
from eggcrate.frontend.ir import Operation, Value
from eggcrate.frontend.source import Source

_FIELD = "queue"


def run(facts: Facts) -> tuple[Source, list[Diagnostic]]:
    editor = Editor(facts.program)
    # Of the names that a queue has in scope, the earliest comes last and stays.
    rows = sorted(facts.rows("writable-queue"), key=lambda row: -row[1].offset)
    queues = {operation: queue for operation, queue in rows if _accepts(operation, queue)}
    for operation, queue in queues.items():
        editor.set_last_operand(operation, queue)
    return editor.source(), [d for d in findings(facts) if d.code == "queue-ambiguous"]


def _accepts(operation: Operation, queue: Value) -> bool:
    """A stream has another type than a queue, and some work has no place for either."""
    wanted = operation.format.type_texts.get(_FIELD) if operation.format else None
    return bool(queue.name and queue.type and queue.type.text == wanted)
