"""Extracts from a tile value's e-class of spill options: its slot, or a rematerialization."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from eggcrate.backend.extraction import EClass, Option, read_enodes, solve
from eggcrate.backend.facts import Facts
from eggcrate.frontend.ir.core import Operation, Value
from eggcrate.frontend.rewriter import is_closed

SLOT = "from-slot"


class Prices(NamedTuple):
    """For a whole tile."""

    load: int
    store: int
    move: int


class NewOperation(NamedTuple):
    name: str
    operands: tuple[Value, ...]


@dataclass(frozen=True, eq=False)
class Remat:
    """Operations that give a value again. Each but the first works on the result of the last."""

    operations: tuple[Operation | NewOperation, ...]
    cost: int
    # What the first operation is: "from-origin", "computed", or the name of a new one.
    way: str


class _ENode(NamedTuple):
    way: str
    # None for a slot.
    operation: Operation | NewOperation | None
    cost: int
    children: tuple[EClass, ...] = ()


class SpillOptions:
    def __init__(self, facts: Facts, bits: Mapping[Value, int]) -> None:
        self.prices = {width: Prices(*rest) for width, *rest in facts.rows("transfer-price")}
        # The choice for a value that is stored once and reloaded once.
        self.usual = cache(self.cheapest)
        self._facts, self._bits = facts, bits
        self._classes: dict[Value, EClass] = {}
        self._nodes = defaultdict[EClass, list[_ENode]](list)
        # What it costs to execute an operation again, for those that allow it.
        self.repeatable = costs = dict(facts.rows("recomputing-price"))
        computed = [*self._terms("computed"), *self._terms("computed-on")]
        for way, terms in ("from-origin", self._terms("from-origin")), ("computed", computed):
            for eclass, (operation,), children in terms:
                self._nodes[eclass].append(_ENode(way, operation, costs[operation], children))
        offers = list(self._terms("made-by"))
        scopes = {v: numbers for v, *numbers in facts.rows("value-scope")} if offers else {}
        for eclass, (value, name, operands, cost), _ in offers:
            if all(self._is_usable(each, value, scopes) for each in operands.arguments):
                new = NewOperation(name, operands.arguments)
                self._nodes[eclass].append(_ENode(name, new, max(cost, 0)))
        # Reading any term copies the whole e-graph, which is needless if there are only slots.
        for eclass, (value,), _ in self._terms(SLOT) if self._nodes else ():
            self._classes[value] = eclass
            self._nodes[eclass].insert(0, _ENode(SLOT, None, 0))  # It wins a tie.

    def _terms(self, name: str) -> Iterator[tuple[EClass, tuple[Any, ...], tuple[EClass, ...]]]:
        table, evaluation = self._facts.table(name), self._facts.evaluation
        if evaluation.complete(table):
            for eclass, cells, children in read_enodes(evaluation.graph, table):
                yield eclass, self._facts.decoded((table, *cells)), children

    def _is_usable(self, operand: Value, value: Value, scopes: Mapping[Value, list[int]]) -> bool:
        """An operand must be at hand wherever the value is live, and need no tile."""
        if operand in self._bits or not (operand.type and operand in scopes and value in scopes):
            return False
        first, last = scopes[operand]
        return first <= scopes[value][0] <= last and _isolator(operand) is _isolator(value)

    def cheapest(self, value: Value, stores: float = 1, reloads: float = 1) -> Remat | None:
        """Return None if that is the slot, for a value that is stored and reloaded so often."""
        nodes = self._nodes[self._classes.get(value)]
        return self._extract(value, nodes, stores, reloads) if nodes[1:] else None

    def costs(self, value: Value, stores: float, reloads: float) -> dict[str, float]:
        """Return what each way would cost."""
        found = (self._extract(value, [n], 1, 1) for n in self._nodes[self._classes.get(value)])
        remats = sorted(filter(None, found), key=lambda remat: -remat.cost)
        costs = {remat.way: reloads * remat.cost for remat in remats}
        return costs | {SLOT: self._slot_cost(value, stores, reloads)}

    def _slot_cost(self, value: Value, stores: float, reloads: float) -> float:
        prices = self.prices[self._bits[value]]
        return stores * prices.store + reloads * prices.load

    def _extract(
        self, value: Value, among: list[_ENode], stores: float, reloads: float
    ) -> Remat | None:
        root = self._classes[value]

        def priced(eclass: EClass) -> Iterator[Option[_ENode]]:
            for node in among if eclass == root else self._nodes[eclass]:
                if node.operation:
                    yield Option(reloads * node.cost, node, node.children)
                elif eclass == root:  # An accumulator's slot is not kept for the value's sake.
                    yield Option(self._slot_cost(value, stores, reloads), node)

        try:
            chain = [option.payload for option in solve([root], priced).values()]
        except ValueError:  # The accumulator cannot be had again.
            return None
        operations = tuple(node.operation for node in chain if node.operation)
        return Remat(operations, sum(n.cost for n in chain), chain[0].way) if operations else None


def _isolator(value: Value) -> Operation:
    """Return the nearest operation around a value whose regions see nothing outside."""
    assert value.block
    holder = value.block.region.owner
    return next(filter(is_closed, (holder, *holder.ancestors())))
