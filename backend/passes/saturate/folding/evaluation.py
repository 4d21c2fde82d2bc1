"""Evaluates operations with numpy. A body runs once, for all its elements together."""

import math
from collections import ChainMap
from collections.abc import Mapping, MutableMapping, Sequence
from itertools import product

import numpy as np

from eggcrate.backend.passes.saturate.folding import elementwise
from eggcrate.backend.passes.saturate.folding.arrays import (
    Array,
    Element,
    Numbers,
    decode,
    element_in,
    shape_of,
)
from eggcrate.backend.passes.saturate.folding.blobs import Resources
from eggcrate.backend.passes.saturate.folding.candidates import count_of, read_operands
from eggcrate.backend.passes.saturate.folding.movement import MOVES, gathered, mixed
from eggcrate.backend.passes.saturate.numbers import AFFINE_OPERATORS
from eggcrate.frontend.facts.affine_terms import read_map
from eggcrate.frontend.facts.terms import Ground
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.ir.literals import Attribute
from eggcrate.frontend.ir.symbols import has_trait

PRIMITIVES = elementwise.NAMES.union(
    MOVES, ("constant", "poison", "loops", "generate", "pad", "index", "affine", "assert")
)

_Values = MutableMapping[Value, Numbers]
# The results of an affine map, as terms.
_Map = Sequence[Ground]

# The steps of a reduction follow each other, and each costs a pass through the body.
_MOST_STEPS = 1 << 12
_MOST_ITERATIONS = 1 << 26


def _map_of(attribute: Attribute) -> tuple[int, _Map]:
    """Return the number of dimensions, and the results."""
    if (found := read_map(attribute.text)) is None:
        raise ValueError("this is no affine map")
    return found[0], found[2]


def _affine(term: Ground, dimensions: Sequence[Array], symbols: Sequence[Array] = ()) -> Array:
    if term[0] == "affine-constant":
        return np.array(term[1], np.int64)
    if term[0] in ("dim", "symbol"):
        return np.asarray((dimensions if term[0] == "dim" else symbols)[term[1]])
    a, b = (_affine(part, dimensions, symbols) for part in term[1:])
    if term[0] not in ("affine-add", "affine-mul") and np.min(b) < 1:
        raise ValueError("it divides by what is not positive")
    return np.asarray(AFFINE_OPERATORS[term[0]](a, b))


def _shape(value: Value) -> tuple[int, ...]:
    assert value.type
    return shape_of(value.type)


def _indexing_maps(operation: Operation) -> tuple[int, Sequence[_Map]]:
    """Without maps, the destinations lack the `dimensions`, and the inputs have all."""
    if stated := operation.attributes.get("indexing_maps"):
        counts, maps = zip(*map(_map_of, stated.elements), strict=True)
        return counts[0], maps
    stated, rank = operation.attributes.get("dimensions"), len(_shape(operation.operands[0]))
    every = [("dim", n) for n in range(rank)]
    kept = [each for each in every if not stated or each[1] not in stated.integers()]
    count = len(operation.results)
    return rank, [every] * (len(operation.operands) - count) + [kept] * count


class Evaluator:
    def __init__(
        self, primitives: Mapping[str, str], index_width: int, resources: Resources, text: str
    ) -> None:
        self.values: dict[Value, Numbers] = {}
        self._primitives, self._index_width = primitives, index_width
        self._resources, self._text = resources, text

    def evaluate(self, operation: Operation) -> bool:
        """Tell whether the results have one value on every target, and record it if so."""
        try:
            with np.errstate(all="ignore"):
                results = self._results(operation, self.values, ())
            whole = [
                Numbers(np.broadcast_to(bits, _shape(value)), element)
                for value, (bits, element) in zip(operation.results, results, strict=True)
            ]
        # The others come from an operation that lacks what its primitive takes.
        except (ValueError, ArithmeticError, LookupError, TypeError, StopIteration):
            return False
        self.values.update(zip(operation.results, whole, strict=True))
        return True

    def _element(self, value: Value) -> Element:
        assert value.type
        return element_in(value.type, self._index_width)

    def _results(
        self, operation: Operation, values: _Values, position: Sequence[Array]
    ) -> list[Numbers]:
        """In a body, a scalar is an array over the positions."""
        primitive, attributes = self._primitives[operation.name], operation.attributes
        elements = [*map(self._element, operation.results)]
        operands = [values[each] for each in read_operands(operation, primitive)]
        if primitive == "assert":
            if not operands[0].bits.all():
                raise ValueError("the assertion fails")
            return []
        of, element = operation.results[0].type, elements[0]
        assert of
        if primitive == "constant":
            found = [decode(attributes["value"], of, element, self._text, self._resources)]
        elif primitive == "poison":
            raise ValueError("it has no value")
        elif primitive == "index":
            found = [element.wrapped(position[attributes["dim"].integer])]
        elif primitive == "affine":
            count, (result,) = _map_of(attributes["map"])
            inputs = [each.signed for each in operands]
            found = [element.wrapped(_affine(result, inputs[:count], inputs[count:]))]
        elif primitive == "loops":
            found = self._loops(operation, values)
        elif operation.regions:
            found = [self._generated(operation, operands, values)]
        elif primitive in MOVES:
            moved = MOVES[primitive](operands, shape_of(of), attributes)
            found = [Numbers(np.asarray(moved), operands[0].element)]
        elif (
            has_trait(operation, "destination")
            and primitive != "select"
            and (1 in (each.element.width for each in operands))
        ):
            raise ValueError("linalg computes with truth values in a way of its own")
        else:
            found = elementwise.apply(
                primitive, [x.compact for x in operands], elements, attributes
            )
        if [each.element for each in found] != elements:
            raise ValueError("the results have other types")
        return found

    def _run(
        self,
        owner: Operation,
        arguments: Mapping[Value, Numbers],
        outer: _Values,
        position: Sequence[Array],
    ) -> list[Numbers]:
        values, (*body, terminator) = ChainMap(dict(arguments), outer), owner.children()
        for operation in body:
            results = self._results(operation, values, position)
            values.update(zip(operation.results, results, strict=True))
        return [values[each] for each in terminator.operands]

    def _generated(
        self, operation: Operation, operands: Sequence[Numbers], values: _Values
    ) -> Numbers:
        """The body gives the element at its arguments. A pad then puts its source inside."""
        shape, indices = _shape(operation.results[0]), operation.regions[0].blocks[0].arguments
        position = np.indices(shape, sparse=True)
        arguments = {v: self._element(v).wrapped(n) for v, n in zip(indices, position, strict=True)}
        (made,) = self._run(operation, arguments, values, ())
        if self._primitives[operation.name] == "generate":
            return made
        source, bits = operands[0].bits, np.broadcast_to(made.bits, shape).copy()
        low = mixed(operation.attributes["static_low"], iter(operands[1:]))
        if min(low, default=0) < 0:
            raise ValueError("the padding is negative")
        bits[tuple(slice(n, n + size) for n, size in zip(low, source.shape, strict=True))] = source
        return Numbers(bits, made.element)

    def _loops(self, operation: Operation, values: _Values) -> list[Numbers]:
        """The loops that index the results run at once, and the others in order."""
        (rank, maps), operands = _indexing_maps(operation), operation.operands
        extents = {
            (term[1], size)
            for operand, terms in zip(operands, maps, strict=True)
            for term, size in zip(terms, _shape(operand), strict=True)
            if term[0] == "dim"
        }
        if sorted(n for n, _ in extents) != [*range(rank)]:
            raise ValueError("the operands do not tell one size for each loop")
        sizes, first = [size for _, size in sorted(extents)], len(operands) - len(operation.results)
        orders = [[term[1] for term in terms if term[0] == "dim"] for terms in maps[first:]]
        for result, order, terms in zip(operation.results, orders, maps[first:], strict=True):
            if (
                sorted(order) != sorted(set(orders[0]))
                or count_of(result) != math.prod(sizes[n] for n in order)
                or any(term[0] != "dim" and term != ("affine-constant", 0) for term in terms)
            ):
                raise ValueError("not each element of a result is written, once in each step")
        reduced = [n for n in range(rank) if n not in orders[0]]
        is_long = math.prod(sizes[n] for n in reduced) > _MOST_STEPS
        if (
            is_long
            or max(sizes, default=0) > _MOST_ITERATIONS
            or (reduced and math.prod(sizes) > _MOST_ITERATIONS)
        ):
            raise ValueError("the loops are too long")

        body = operation.regions[0].blocks[0]
        used = {value for each in body.operations for value in each.operands}
        read = [*zip(body.arguments, operands, maps, strict=False)]
        grid = [1 if n in reduced else size for n, size in enumerate(sizes)]
        position: list[Array] = [*np.indices(grid, sparse=True)]
        carried: dict[Value, Numbers] = {}
        for step in product(*(range(sizes[n]) for n in reduced)):
            for loop, index in zip(reduced, step, strict=True):
                position[loop] = np.array(index)
            arguments = {
                argument: carried.get(argument) or _element_at(values[operand], terms, position)
                for argument, operand, terms in read
                if argument in used
            }
            yielded = self._run(operation, arguments, values, position)
            carried = dict(zip(body.arguments[first:], yielded, strict=False))
        return [
            Numbers(np.broadcast_to(bits, grid).transpose(order + reduced).reshape(shape), element)
            for (bits, element), order, shape in zip(
                yielded, orders, map(_shape, operation.results), strict=True
            )
        ]


def _element_at(source: Numbers, terms: _Map, position: Sequence[Array]) -> Numbers:
    return Numbers(gathered(source.bits, [_affine(t, position) for t in terms]), source.element)
