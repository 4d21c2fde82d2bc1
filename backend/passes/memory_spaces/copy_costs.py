"""What it costs to bring one tensor to its users, if they want it in other spaces."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

# The number of a class of values that share a space whatever is copied.
SpaceClass = int
OUTERMOST = -1


@dataclass(eq=False)
class UseTree:
    """The dominator tree of one tensor's uses. A copy at a place serves all uses at or below it."""

    source: SpaceClass
    # For each place: the place around it, which comes earlier, and the cost of a copy.
    places: list[tuple[int, int]] = field(default_factory=list)
    # For each use: its place, and the class whose space it needs.
    uses: list[tuple[int, SpaceClass]] = field(default_factory=list)

    @property
    def groups(self) -> Iterator[SpaceClass]:
        yield self.source
        yield from (group for _, group in self.uses)

    def _cheapest(self, served: Iterable[int]) -> tuple[int, set[int]]:
        """Return the least cost of serving these places, and where a copy beats those inside."""
        served, chosen = set(served), set()
        inside = [0] * (len(self.places) + 1)
        for place in reversed(range(len(self.places))):
            outer, cost = self.places[place]
            if place in served or cost < inside[place]:
                chosen.add(place)
            inside[outer] += cost if place in chosen else inside[place]
        return inside[OUTERMOST], chosen

    def cost_of(self, served: Iterable[int]) -> int:
        return self._cheapest(served)[0]

    def servers(self, served: Iterable[int]) -> dict[int, int]:
        """Return, for each place that a copy serves, the place of that copy."""
        chosen, servers = self._cheapest(served)[1], dict[int, int]()
        for place, (outer, _) in enumerate(self.places):
            if outer in servers or place in chosen:
                servers[place] = servers.get(outer, place)
        return servers

    def cost(self, space_of: Callable[[SpaceClass], str | None]) -> int:
        """A class that has no space yet costs nothing, so the cost can only grow."""
        own, wanted = space_of(self.source), defaultdict(list)
        for place, group in self.uses if own else ():
            if (space := space_of(group)) not in (None, own):
                wanted[space].append(place)
        return sum(map(self.cost_of, wanted.values()))
