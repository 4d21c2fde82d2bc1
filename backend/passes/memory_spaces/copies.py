"""The copies that could bring one tensor to its users, and those that an assignment needs."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from eggcrate.backend.passes.memory_spaces.copy_costs import OUTERMOST, SpaceClass, UseTree
from eggcrate.backend.passes.memory_spaces.insertion_points import InsertionPoints, Place
from eggcrate.frontend.facts.uses import Use
from eggcrate.frontend.ir.core import Operation, Value


@dataclass
class Copy:
    value: Value
    source: str
    target: str
    # None if the one use is a copy already.
    place: Place | None
    before: Operation
    uses: list[Use]


class CopyPlacement:
    """One tensor, its uses, and the tree of places between them."""

    def __init__(
        self,
        value: Value,
        group: SpaceClass,
        places: InsertionPoints,
        cost: Callable[[Place | None], int],
    ) -> None:
        self.tree = UseTree(group)
        self._value, self._all_places, self._cost = value, places, cost
        # For each place of the tree: what it is, and what leads to it from the place around it.
        self._places: list[tuple[Place | None, Operation | None]] = []
        self._numbers: dict[Place, int] = {}
        self._uses: list[tuple[Use, Operation]] = []

    def add(self, use: Use, group: SpaceClass, is_free: bool, stays_put: bool) -> None:
        place, before = self._all_places.of(use)
        if is_free or stays_put:
            number = self._append(None if is_free else place, OUTERMOST, None)
        else:
            number = self._reach(place)
        self.tree.uses.append((number, group))
        self._uses.append((use, before))

    def _append(self, place: Place | None, outer: int, entry: Operation | None) -> int:
        self._places.append((place, entry))
        self.tree.places.append((outer, self._cost(place)))
        return len(self._places) - 1

    def _reach(self, innermost: Place) -> int:
        path: list[tuple[Place, Operation | None]] = []
        place: Place | None = innermost
        while place and place not in self._numbers:
            around = None if place is self._value.block else self._all_places.around(place)
            path.append((place, around[1] if around else None))
            place = around[0] if around else None
        outer = self._numbers[place] if place else OUTERMOST
        for place, entry in reversed(path):
            outer = self._numbers[place] = self._append(place, outer, entry)
        return self._numbers[innermost]

    def copies(self, spaces: Mapping[SpaceClass, str]) -> Iterator[Copy]:
        own, wanted = spaces.get(self.tree.source), defaultdict(list)
        for (number, group), (use, before) in zip(self.tree.uses, self._uses, strict=True):
            if own and spaces.get(group, own) != own:
                wanted[spaces[group]].append((number, use, before))
        for target, uses in wanted.items():
            assert own
            servers = self.tree.servers(number for number, _, _ in uses)
            # A copy stands as late as it can: before the first operation that leads to a use.
            served: dict[int, Copy] = {}
            visited: set[int] = set()
            for number, use, before in uses:
                server = servers[number]
                place = self._places[server][0]
                while number != server and number not in visited:
                    visited.add(number)
                    before, number = (
                        self._places[number][1] or before,
                        self.tree.places[number][0],
                    )
                copy = served.setdefault(server, Copy(self._value, own, target, place, before, []))
                copy.uses.append(use)
                if number == server and before.id < copy.before.id:
                    copy.before = before
            yield from served.values()
