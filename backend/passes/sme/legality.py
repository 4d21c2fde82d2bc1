"""What stops both allocating and lowering tiles."""

from eggcrate.backend.facts import Facts
from eggcrate.frontend.diagnostics import Diagnostic, diagnose
from eggcrate.frontend.ir.verify import check_constraints


def refusals(facts: Facts) -> list[Diagnostic]:
    """Raises `InvalidIR` for an operation on tiles that upstream's verifier would reject."""
    operations = sorted({op for op, _ in facts.rows("works-on-tile")}, key=lambda op: op.id)
    check_constraints(operations, facts.settings.llvm_version)
    rows = sorted(facts.rows("breaks-za-promise"), key=lambda row: -row[1].id)
    message = "this overwrites a tile, in a function that promises to leave ZA as it was"
    return [
        diagnose(
            facts.program.source,
            operation.start,
            "error",
            "tile-unsupported",
            message,
            [(function.start, "give it arm_new_za or arm_inout_za instead")],
        )
        for function, operation in dict(rows).items()
    ]
