"""Operations with regions, as text in which specimens can put their own operands and bodies."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from eggcrate.frontend.ir.core import Block, Operation, Program
from eggcrate.frontend.rewriter.printer import OperationSpec

_ELEMENTS = ("i32", "f32", "i8", "i1", "index", "f64", "i64")
# The bounds and the step of a loop.
_RANGES = ((0, 4, 1), (1, 6, 2), (3, 3, 1), (2, 3, 1))
# Each operand's axes, as loops: i has 2 trips, and j and k have 3. The last is the output.
_NESTS = (
    *("j j", "j j j", "j j j j", "ij ij", "ij ij ij", "ij ij ij ij", "j", "ij"),
    *("ji ij", "kj jk", "jk kj jk", "j ij", "ij j ij", "ij i", "jk j", "ij ij i", "ij jk ik"),
)
_NAME = re.compile(r"[%#!][\w$.-]+(?:#\d+)?")


@dataclass(frozen=True)
class RegionSample(OperationSpec):
    operation: Operation | None = None
    program: Program | None = None

    @property
    def blocks(self) -> list[Block]:
        assert self.operation
        return [region.blocks[0] for region in self.operation.regions]

    def text(self, operands: Sequence[str], stem: str, bodies: Sequence[Sequence[str]]) -> str:
        """The arguments of its regions get the stem before their names."""
        operation, program = self.operation, self.program
        assert operation
        assert program
        parser = program.parser_at(operation)
        names = {name: each.text for name, each in parser.attribute_aliases.items()}
        names |= {name: each.text for name, each in parser.type_aliases.items()}
        names |= {old.name: new for old, new in zip(operation.operands, operands, strict=True)}
        names |= {v.name: stem + v.name[1:] for block in self.blocks for v in block.arguments}
        pieces, start, whole = [], operation.name_start, program.source.text
        for block, body in zip(self.blocks, bodies, strict=True):
            pieces.append(whole[start : block.operations[0].start])
            pieces.append("\n    ".join(body))
            start = block.operations[-1].end
        pieces.append(whole[start : operation.end])
        pieces[::2] = (_NAME.sub(lambda m: names.get(m[0], m[0]), each) for each in pieces[::2])
        return re.sub(r"[ \t]*//.*", "", "".join(pieces))


def is_sample(operation: Operation) -> bool:
    """Tell whether its operands and its bodies can be told apart in its text."""
    blocks = [block for region in operation.regions for block in region.blocks]
    return (
        len(blocks) == len(operation.regions)
        and len(set(operation.operands)) == len(operation.operands)
        and all(b.operations and b.operations[-1].form != "implicit" for b in blocks)
    )


def _function(parameters: Sequence[str], *lines: str) -> str:
    listed = ", ".join(f"%x{n}: {each}" for n, each in enumerate(parameters))
    return "\n  ".join((f"func.func @f({listed}) {{", *lines, "return")) + "\n}\n"


def _listed(stem: str, count: int, first: int = 0) -> str:
    return ", ".join(f"{stem}{n}" for n in range(first, first + count))


def _control(element: str, count: int) -> Iterator[str]:
    types, values = ", ".join([element] * count), _listed("%x", count)
    end = f"  scf.yield {values} : {types}"
    header = f"%r:{count} = scf.if %x{count} -> ({types}) {{"
    yield _function([*[element] * count, "i1"], header, end, "} else {", end, "}")
    carried = ", ".join(f"%a{n} = %x{n}" for n in range(count))
    header = f"%r:{count} = scf.for %i = %c0 to %c1 step %c2 iter_args({carried}) -> ({types}) {{"
    for numbers in _RANGES:
        constants = (f"%c{n} = arith.constant {each} : index" for n, each in enumerate(numbers))
        yield _function([element] * count, *constants, header, end, "}")


def _generic(element: str, nest: str) -> str:
    axes = nest.split()
    loops, last = sorted(set("".join(axes))), len(axes) - 1
    maps = ", ".join(f"affine_map<({', '.join(loops)}) -> ({', '.join(each)})>" for each in axes)
    kinds = ", ".join('"parallel"' if each in axes[-1] else '"reduction"' for each in loops)
    types = [f"tensor<{''.join('2x' if a == 'i' else '3x' for a in e)}{element}>" for e in axes]
    inputs = f"ins({_listed('%x', last)} : {', '.join(types[:-1])}) " * bool(last)
    return _function(
        types,
        f"%r = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}",
        f"    {inputs}outs(%x{last} : {types[-1]}) {{",
        f"^bb0({', '.join(f'%e{n}: {element}' for n in range(len(axes)))}):",
        f"  linalg.yield %e0 : {element}",
        f"}} -> {types[-1]}",
    )


def region_programs() -> Iterator[str]:
    """Yield functions with the usual forms of scf.if, scf.for and linalg.generic."""
    for element, count in product(_ELEMENTS, (1, 2)):
        yield from _control(element, count)
    yield from (_generic(*each) for each in product(_ELEMENTS[:2], _NESTS))


def consumer(value: str, of: str, rank: int, element: str, stem: str) -> list[str]:
    """Return lines that end with a linalg.generic into which a tensor's producer can be fused."""
    loops = ", ".join(f"d{n}" for n in range(rank))
    identity, kinds = f"affine_map<({loops}) -> ({loops})>", ", ".join(['"parallel"'] * rank)
    name = "arith.addf" if "f" in element else "arith.addi"
    return [
        f"{stem}e = tensor.empty() : {of}",
        f"{stem} = linalg.generic {{indexing_maps = [{identity}, {identity}],",
        f"    iterator_types = [{kinds}]}} ins({value} : {of}) outs({stem}e : {of}) {{",
        f"^bb0({stem}a: {element}, {stem}b: {element}):",
        f"  {stem}c = {name} {stem}a, {stem}a : {element}",
        f"  linalg.yield {stem}c : {element}",
        f"}} -> {of}",
    ]
