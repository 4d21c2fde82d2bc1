"""Checks that values are handed on in the right numbers and types, and that they dominate uses.

Dialects have further rules, which are left to `mlir-opt`.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache

from eggcrate.frontend.diagnostics import InvalidIR, counted
from eggcrate.frontend.formats.constraints import Instance
from eggcrate.frontend.formats.fields import FieldKind, split
from eggcrate.frontend.formats.format import Format
from eggcrate.frontend.ir.cfg import BlockGraph
from eggcrate.frontend.ir.core import Block, Chunk, Operation, Region, Value
from eggcrate.frontend.ir.literals import Type
from eggcrate.frontend.ir.symbols import has_trait
from eggcrate.frontend.limits import NEWEST_LLVM


def verify(chunk: Chunk) -> Iterator[InvalidIR]:
    for operation in chunk.operations:
        format = operation.format
        if format is None:
            continue
        if operation.form == "generic":
            counts = len(operation.results), len(operation.regions), len(operation.successors)
            if wrong := miscounted(format, *counts):
                yield InvalidIR(operation.start, f"{operation.name} cannot have {wrong}")
                continue
        if operation.regions:
            yield from _check_regions(operation, format, chunk)
        if format.forwards:
            yield from _check_branch(operation)
    for operation, attribute, target in chunk.references:
        signature = chunk.signatures.get(target)
        if signature and operation.format and operation.format.callee == attribute:
            callee = operation.attributes[attribute].text
            yield from _match(operation, operation.operands, signature.parameters, target, callee)
            yield from _match(
                operation, operation.results, signature.outcomes, target, f"the result of {callee}"
            )
    yield from _check_dominance(chunk)


def check_constraints(operations: Iterable[Operation], llvm: int) -> None:
    """Reading leaves these out, as releases differ. A pass checks what it relies on."""
    for op in operations:
        if op.format:
            values = (*op.operands, *op.results)
            types = [None if value.owner.form == "opaque" else value.type for value in values]
            if problem := op.format.violation(_instance(op, op.format, types, llvm)):
                raise InvalidIR(op.start, problem)


def check_preconditions(operations: Iterable[Operation]) -> None:
    """Check the constraints that hold in every release."""
    passed: set[Hashable] = set()
    for op in operations:
        if not (op.format and op.format.preconditions):
            continue
        types = [value.type for value in (*op.operands, *op.results)]
        key = op.name, *types, *op.operand_sizes, *op.attributes.items(), *op.regions
        if key not in passed:
            instance = _instance(op, op.format, types, NEWEST_LLVM)
            for constraint in op.format.preconditions:
                if constraint.violation(instance, is_strict=True):
                    fields = instance.types.keys() & op.format.fields
                    names = {f: [v.name for v in op.format.values(op, f)] for f in fields}
                    what = constraint.violation(instance._replace(names=names), is_strict=True)
                    raise InvalidIR(op.start, f"{op.name} needs {what}")
            passed.add(key)


def _instance(op: Operation, format: Format, types: Sequence[Type | None], llvm: int) -> Instance:
    operands, results = types[: len(op.operands)], types[len(op.operands) :]
    instance = format.instance(op.name, operands, op.operand_sizes, results, op.attributes, llvm)
    regions = {field.name: format.items(op, field.name) for field in format.by_kind["regions"]}
    return instance._replace(regions=regions) if regions else instance


@lru_cache(maxsize=1024)
def miscounted(format: Format, results: int, regions: int, successors: int) -> str | None:
    counts: dict[FieldKind, int] = {
        "results": results,
        "regions": regions,
        "successors": successors,
    }
    wrong = (kind for kind in counts if split(format.by_kind[kind], counts[kind], {}) is None)
    return next((counted(counts[kind], kind[:-1]) for kind in wrong), None)


def _check_regions(operation: Operation, format: Format, chunk: Chunk) -> Iterator[InvalidIR]:
    for name, model in format.same_types.items():
        given, wanted = format.values(operation, model), format.values(operation, name)
        yield from _match(operation, given, wanted, operation, f"'{name}'")
    for name, target in format.exits.items():
        if target != "function_type":
            wanted = format.values(operation, target)
        elif operation in chunk.signatures:
            wanted = chunk.signatures[operation].outcomes
        else:
            continue
        for region in format.items(operation, name):
            assert isinstance(region, Region)
            if wanted and not region.blocks and target != "function_type":
                yield InvalidIR(operation.start, f"the region '{name}' must yield the results")
            for block in region.blocks:
                yield from _check_exit(block, wanted)


def _check_exit(block: Block, wanted: Sequence[Value]) -> Iterator[InvalidIR]:
    owner = block.region.owner
    for inner in block.operations[:-1]:
        if has_trait(inner, "terminator"):
            yield InvalidIR(inner.start, f"{inner.name} must be the last operation of its block")
    last = block.operations[-1] if block.operations else None
    if last and last.form == "implicit" and block.operations[1:]:
        written = block.operations[-2]
        if written.format is None and not written.results:  # It may be the terminator.
            return
    if last is None or (last.format and not has_trait(last, "terminator")):
        yield InvalidIR(last.start if last else block.offset, "the block has no terminator")
    elif last.format and not last.successors and last.operand_sizes:
        handed = last.operands[len(last.operands) - last.operand_sizes[-1] :]
        yield from _match(last, handed, wanted, owner, owner.name)


def forwarded_operands(branch: Operation) -> Iterator[tuple[Block, Sequence[Value]]]:
    """Yield each successor with the values that its arguments receive."""
    format = branch.format
    assert format
    groups: list[Sequence[Value]] = []
    for spec in format.forwards:
        name, _, sizes = spec.partition("/")
        values = format.values(branch, name)
        if not sizes:
            groups.append(values)
            continue
        first = 0
        for size in branch.attributes[sizes].integers() if sizes in branch.attributes else ():
            groups.append(values[first : first + size])
            first += size
    for index, successor in enumerate(branch.successors):
        yield successor, groups[index] if index < len(groups) else ()


def _check_branch(branch: Operation) -> Iterator[InvalidIR]:
    for successor, values in forwarded_operands(branch):
        yield from _match(branch, values, successor.arguments, successor, "the block")


def _match(
    operation: Operation,
    given: Sequence[Value],
    wanted: Sequence[Value],
    receiver: Operation | Block,
    label: str,
) -> Iterator[InvalidIR]:
    offset = receiver.offset if isinstance(receiver, Block) else receiver.start
    notes = [] if receiver is operation else [(offset, "declared here")]
    if len(given) != len(wanted):
        message = f"{operation.name} has {counted(len(given), 'value')} for {label}"
        yield InvalidIR(operation.start, f"{message}, which takes {len(wanted)}", *notes)
        return
    for value, target in zip(given, wanted, strict=True):
        is_certain = "opaque" not in (value.owner.form, target.owner.form)
        if is_certain and value.type and target.type and value.type.differs_from(target.type):
            message = f"{operation.name} has {value.type.text} where {label} takes"
            yield InvalidIR(operation.start, f"{message} {target.type.text}", *notes)


def _check_dominance(chunk: Chunk) -> Iterator[InvalidIR]:
    graphs: dict[Region, BlockGraph] = {}
    for user, value, offset in chunk.distant_uses:
        home = value.block
        assert home
        region = home.region
        if region.owner.format is None or has_trait(region.owner, "graph"):
            continue
        holder = next(o for o in (user, *user.ancestors()) if o.block and o.block.region is region)
        assert holder.block
        if len(region.blocks) > 1 and region not in graphs:
            graphs[region] = BlockGraph(region)
        if holder.block is home:
            is_reached = home is region.blocks[0] or home in graphs[region].dominators
            dominates = value.point <= holder.entry or not is_reached
        else:
            dominates = graphs[region].dominates(home, holder.block)
        if not dominates and user.form == "opaque":  # It introduces a name that is used elsewhere.
            user.operands = [each for each in user.operands if each is not value]
        elif not dominates:
            message = f"{value.name} is used where its definition may not have run"
            yield InvalidIR(offset, message, (value.offset, "defined here"))
