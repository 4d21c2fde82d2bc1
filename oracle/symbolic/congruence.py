"""Value numbering of two functions together. It holds for all sizes and trip counts.

Operations are uninterpreted, so it sees through new names, dead code, common subexpressions and the
order of operations without effects, and nothing else.
"""

from collections.abc import Hashable
from typing import Any, NamedTuple

from eggcrate.frontend.ir.core import Block, Chunk, Operation, Region, Value
from eggcrate.frontend.ir.literals import Attribute
from eggcrate.frontend.ir.signatures import parameter_attributes
from eggcrate.frontend.ir.symbols import has_trait
from eggcrate.frontend.parser.lexer import Cursor
from eggcrate.oracle.interpreter.elementwise import element, operators_of
from eggcrate.oracle.machine import HANDLERS, allow_deep_recursion
from eggcrate.oracle.numbers import read_number, width_of
from eggcrate.oracle.scalars.definitions import NAMES
from eggcrate.oracle.symbolic.terms import COMMUTATIVE

_PURE_DIALECTS = {"affine", "arith", "index", "linalg", "math", "scf", "tensor", "vector"}
_MAY_FAULT = ("div", "rem", "ipowi")


class _Unknown(Exception):
    """The program holds something whose meaning the reader may not have kept."""


class _Block(NamedTuple):
    arguments: tuple[str, ...]
    # The operations with effects, and the terminator, in order.
    effects: tuple[int, ...]
    # The others that may be undefined, used or not, each with the number of earlier operations that
    # may end the run.
    hazards: frozenset[tuple[int, int]]


def _type(value: Value) -> str:
    if value.type is None:
        raise _Unknown
    return f"{value.type.text} {element(value)}"


def _is_scalar(op: Operation) -> bool:
    return all(each.type and each.type.kind == "scalar" for each in (*op.operands, *op.results))


def _is_pure(op: Operation) -> bool:
    return all(
        each.name.partition(".")[0] in _PURE_DIALECTS
        and each.name != "vector.print"
        and (each.name in HANDLERS or has_trait(each, "terminator"))
        and not any("memref<" in _type(value) for value in (*each.operands, *each.results))
        for each in op.nested()
    )


class _Numbering:
    def __init__(self, chunk: Chunk, numbers: dict[Hashable, int]) -> None:
        self._chunk, self._numbers = chunk, numbers
        self._targets = {(user, name): target for user, name, target in chunk.references}
        self._values: dict[Value, Hashable] = {}
        self._symbols: dict[Operation, Hashable] = {}

    def _number(self, *key: Hashable) -> int:
        return self._numbers.setdefault(key, len(self._numbers))

    def _attribute(self, op: Operation, name: str, stated: Attribute) -> Hashable:
        text, parser = stated.text, self._chunk.parser
        if target := self._targets.get((op, name)):
            if target not in self._symbols:
                self._symbols[target] = text  # For recursion.
                self._symbols[target] = self._key(target, 0), self._parameters(target)
            return text, self._symbols[target]
        if text.startswith(("dense<elided at ", "sparse<elided at ")):
            start = int(text.partition(">")[0].split()[-1])
            end = Cursor(parser.text).angles_end(start)
            return parser.text[start:end], text.partition(">")[2]
        if text.startswith("dense_resource"):
            start = parser.text.find("{-#", op.start, parser.limit)
            if start >= 0:
                return text, self._resources(start)
        if stated.kind != "string" and any(w in text for w in ("elided", "dense_resource", "@")):
            raise _Unknown
        return text

    def _resources(self, start: int) -> Hashable:
        root, parser = self._chunk.operations[0], self._chunk.parser
        if root not in self._symbols:
            self._symbols[root] = self._number(parser.text[start : parser.limit].strip())
        return self._symbols[root]

    def _parameters(self, op: Operation) -> Hashable:
        if op not in self._chunk.signatures:
            return None
        return repr(sorted(parameter_attributes(self._chunk.parser, op).items()))

    def _key(self, op: Operation, depth: int) -> int:
        is_known = op.name in HANDLERS or op.symbol or has_trait(op, "terminator")
        if op.form == "opaque" or not (is_known or op.form == "generic"):
            raise _Unknown
        try:
            operands: Any = tuple(self._values[each] for each in op.operands)
        except KeyError:  # Its block stands before one that dominates it.
            raise _Unknown from None
        types = tuple(map(_type, op.results))
        if op.name in NAMES:
            operands = frozenset(operands) if op.name in COMMUTATIVE else operands
            return self._number(*operators_of(op, True), operands, types)
        if op.name == "arith.constant" and _is_scalar(op) and width_of(element(op.results[0])):
            literal = op.attributes["value"].text.partition(" : ")[0]
            number = read_number(literal, element(op.results[0]))
            return self._number(repr(number) if number == number else literal, types)
        attributes = frozenset((n, self._attribute(op, n, a)) for n, a in op.attributes.items())
        successors = tuple(each.region.blocks.index(each) for each in op.successors)
        regions = tuple(self.region(each, depth + 1) for each in op.regions)
        sizes = tuple(op.operand_sizes)
        return self._number(op.name, attributes, operands, sizes, types, successors, regions)

    def region(self, region: Region, depth: int) -> tuple[_Block, ...]:
        return tuple(self._block(each, (depth, n)) for n, each in enumerate(region.blocks))

    def _block(self, block: Block, place: tuple[int, int]) -> _Block:
        for position, value in enumerate(block.arguments):
            self._values[value] = self._number("argument", place, position, _type(value))
        effects: list[int] = []
        hazards, exits = set(), 0
        for op in block.operations:
            key = self._key(op, place[0])
            # linalg.index has another value in each nest that it stands in.
            if op is block.operations[-1] or op.name == "linalg.index" or not _is_pure(op):
                effects.append(key)
                exits += bool(op.regions) or not op.name.startswith(("memref.", "linalg."))
                key = self._number("effect", place, len(effects), key)
            elif op.name != "arith.constant" and not (
                op.name in NAMES and _is_scalar(op) and not any(w in op.name for w in _MAY_FAULT)
            ):
                hazards.add((key, exits))
            for position, value in enumerate(op.results):
                self._values[value] = self._number("result", key, position)
        return _Block(tuple(map(_type, block.arguments)), tuple(effects), frozenset(hazards))

    def function(self, op: Operation) -> tuple[Hashable, tuple[_Block, ...]]:
        return self._parameters(op), self.region(op.regions[0], 1)


def is_congruent(old_chunk: Chunk, old: Operation, new_chunk: Chunk, new: Operation) -> bool:
    """Tell whether both have the same effects, and the new function computes nothing else."""
    numbers: dict[Hashable, int] = {}
    allow_deep_recursion()
    try:
        (old_head, old_body), (new_head, new_body) = (
            _Numbering(chunk, numbers).function(op)
            for chunk, op in ((old_chunk, old), (new_chunk, new))
        )
    except (_Unknown, RecursionError):
        return False
    return (old_head, len(old_body)) == (new_head, len(new_body)) and all(
        a[:2] == b[:2] and b.hazards <= a.hazards for a, b in zip(old_body, new_body, strict=True)
    )
