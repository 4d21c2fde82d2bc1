"""Writes a program once more: in generic form, with other names, and in another order."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from eggcrate.frontend.ir import literals
from eggcrate.frontend.ir.core import Block, Chunk, Operation, Value

# Operations of these dialects have no effects, if they have no regions.
_QUIET = ("arith.", "tensor.", "math.", "index.", "bufferization.alloc_tensor")


def rewritten(chunk: Chunk, chance: Random, reorders: bool) -> tuple[str, dict[str, Value]]:
    """Return the text, and for each of its names the value of the chunk."""
    numbers = chance.sample(range(len(chunk.values)), len(chunk.values))
    names = {value: f"%n{number}" for value, number in zip(chunk.values, numbers, strict=True)}
    lines = _Printer(names, chance if reorders else None).block(
        chunk.operations[0].regions[0].blocks[0]
    )
    return "".join(f"{line}\n" for line in lines), {name: value for value, name in names.items()}


def _may_swap(first: Operation, second: Operation) -> bool:
    is_quiet = any(op.name.startswith(_QUIET) and not op.regions for op in (first, second))
    used = (value for op in second.nested() for value in op.operands)
    return is_quiet and not any(value.owner is first for value in used)


class _Printer:
    def __init__(self, names: Mapping[Value, str], chance: Random | None) -> None:
        self._names, self._chance = names, chance

    def block(self, block: Block) -> Iterator[str]:
        operations = list(block.operations)
        for _ in range(2 * len(operations) if self._chance and len(operations) > 2 else 0):
            assert self._chance
            at = self._chance.randrange(len(operations) - 2)  # The terminator stays last.
            if _may_swap(*operations[at : at + 2]):
                operations[at : at + 2] = operations[at + 1], operations[at]
        for operation in operations:
            yield from self._operation(operation)

    def _listed(self, values: Sequence[Value]) -> str:
        return ", ".join(self._names[value] for value in values)

    def _operation(self, op: Operation) -> Iterator[str]:
        successors = f"[{', '.join(f'^b{block.id}' for block in op.successors)}]" * bool(
            op.successors
        )
        results = f"{self._listed(op.results)} = " * bool(op.results)
        yield f'{results}"{op.name}"({self._listed(op.operands)}){successors}' + " (" * bool(
            op.regions
        )
        for number, region in enumerate(op.regions):
            yield ", {" if number else "{"
            for block in region.blocks:
                typed = (f"{self._names[v]}: {v.type and v.type.text}" for v in block.arguments)
                yield f"^b{block.id}({', '.join(typed)}):"
                yield from self.block(block)
            yield "}"
        attributes = {
            name: literals.as_source(each.text)
            for name, each in op.attributes.items()
            if name != "payload"
        }
        if len(op.operand_sizes) > 1:
            attributes["operandSegmentSizes"] = literals.integers(
                op.operand_sizes, literals.I32
            ).text
        sides = ([value.type for value in side if value.type] for side in (op.operands, op.results))
        listed = ", ".join(f'"{name}" = {text}' for name, text in attributes.items())
        yield f"{')' * bool(op.regions)} {{{listed}}} : {literals.function(*sides).text}"
