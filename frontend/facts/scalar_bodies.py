"""Leaves out the bodies that only compute on scalars. They are most of a network's operations.

Nothing in such a body has or touches a buffer. So its owner is shown as one without regions, and
`used-argument` tells what the body reads.
"""

from dataclasses import replace

from eggcrate.frontend.ir.core import Block, Operation, Program, Value

_OWNER = "linalg.generic"
_MEMBERS = ("arith.", "math.", "linalg.yield", "linalg.index", "cf.assert")


def owners_of_scalar_bodies(program: Program) -> set[Operation]:
    owners = (op for op in program.operations if op.name == _OWNER and len(op.regions) == 1)
    blocks = (op.regions[0].blocks for op in owners if op.format)
    return {each[0].region.owner for each in blocks if len(each) == 1 and _is_scalar(each[0])}


def _is_scalar(block: Block) -> bool:
    values: list[Value] = [*block.arguments]
    for op in block.operations:
        if op.regions or not (op.format and op.name.startswith(_MEMBERS)):
            return False
        values += op.operands
        values += op.results
    return all(value.type and value.type.kind == "scalar" for value in values)


def without_bodies(program: Program, owners: set[Operation]) -> Program:
    """Return a view for making rows: its lists lack the bodies, so an id is no index into them."""
    hidden = {op.regions[0].blocks[0] for op in owners}
    return replace(
        program,
        operations=[op for op in program.operations if op.block not in hidden],
        values=[value for value in program.values if value.block not in hidden],
        regions=[region for region in program.regions if region.owner not in owners],
        blocks=[block for block in program.blocks if block not in hidden],
    )
