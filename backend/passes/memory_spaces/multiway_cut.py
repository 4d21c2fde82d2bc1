"""Gives each group a space, so that the copies between the groups cost little.

With two spaces this is a minimum cut. With more it is NP-hard. Small problems are searched, and
the others cost at most 2 - 2/k times the least for k spaces.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import combinations

import networkx
from networkx.algorithms.flow import boykov_kolmogorov, build_residual_network
from networkx.utils import UnionFind

from eggcrate.backend.passes.memory_spaces.copy_costs import OUTERMOST, Demand, Group

Spaces = dict[Group, str]
# How many assignments a search may have to try.
LARGEST_SEARCH = 20_000
_MOST_NEIGHBOURS = 8
_MOST_SWEEPS = 2
_NEAR, _FAR = "near", "far"


def assign(demands: Sequence[Demand], pins: Mapping[Group, str]) -> Spaces:
    leaders = _merged(demands, pins)
    spaces = dict(pins)
    for part in _parts([_renamed(demand, leaders) for demand in demands], pins):
        spaces |= _solve(part, pins)
    groups = (group for demand in demands for group in demand.groups)
    return {group: spaces[leaders[group]] for group in groups if leaders[group] in spaces}


class _Leaders(dict[Group, Group]):
    """Each group goes with the one that it was merged into."""

    def __getitem__(self, group: Group) -> Group:
        path = []
        while group in self:
            path.append(group)
            group = super().__getitem__(group)
        self.update(dict.fromkeys(path, group))
        return group


def _merged(demands: Sequence[Demand], pins: Mapping[Group, str]) -> _Leaders:
    """A group follows a neighbour if parting with it costs as much as with all others together."""
    leaders, touching = _Leaders(), defaultdict[Group, dict[Demand, None]](dict)
    fullest = {demand: demand.cost_of(place for place, _ in demand.uses) for demand in demands}
    for demand in demands:
        for group in demand.groups:
            touching[group][demand] = None
    pending = list(touching)
    while pending:
        group = pending.pop()
        if group in pins or group in leaders or len(touching[group]) > _MOST_NEIGHBOURS:
            continue
        ties, total = defaultdict[Group, int](int), 0
        for demand in list(touching[group]):
            if len(demand.uses) <= _MOST_NEIGHBOURS:
                source, users = leaders[demand.source], {leaders[each] for _, each in demand.uses}
                if users == {source}:
                    del touching[group][demand]
                    continue
                if len(users) == 1:
                    ties[users.pop() if source == group else source] += fullest[demand]
            total += fullest[demand]
        if ties and 2 * max(ties.values()) >= total:
            leader = leaders[group] = max(ties, key=ties.__getitem__)
            touching[leader] |= touching.pop(group)
            pending.append(leader)
    return leaders


def _renamed(demand: Demand, leaders: _Leaders) -> Demand:
    source = leaders[demand.source]
    uses = ((place, leaders[group]) for place, group in demand.uses)
    return Demand(source, demand.places, [use for use in uses if use[1] != source])


def _parts(demands: Sequence[Demand], pins: Mapping[Group, str]) -> Iterator[list[Demand]]:
    """Demands bear on each other only through groups without a pin."""
    connected: UnionFind[Group] = UnionFind()
    parts = defaultdict(list)
    free = {each: [group for group in each.groups if group not in pins] for each in demands}
    for groups in free.values():
        connected.union(*groups)
    for demand, groups in free.items():
        if groups and demand.uses:
            parts[connected[groups[0]]].append(demand)
    yield from parts.values()


def _total(demands: Sequence[Demand], spaces: Spaces) -> int:
    return sum(demand.cost(spaces.get) for demand in demands)


def _solve(demands: Sequence[Demand], pins: Mapping[Group, str]) -> Spaces:
    groups = dict.fromkeys(group for demand in demands for group in demand.groups)
    pinned = {group: pins[group] for group in groups if group in pins}
    free, names = [group for group in groups if group not in pins], sorted({*pinned.values()})
    if len(names) < 2:
        return dict.fromkeys(free, names[0]) if names else {}
    if len(names) == 2:
        return _cut(demands, pinned, free, *names)
    spaces = _isolated(demands, pinned, free, names)
    if len(names) ** min(len(free), 64) <= LARGEST_SEARCH:
        return _searched(demands, pinned, free, names, spaces)
    for _ in range(_MOST_SWEEPS):
        before = spaces
        met = (sorted({spaces[group] for group in demand.groups}) for demand in demands)
        for near, far in sorted({pair for each in met for pair in combinations(each, 2)}):
            moved = [group for group in free if spaces[group] in (near, far)]
            spaces = _cut(demands, spaces, moved, near, far)
        if spaces == before:
            break
    return spaces


def _isolated(
    demands: Sequence[Demand], pinned: Spaces, free: Sequence[Group], names: Sequence[str]
) -> Spaces:
    """Cut each space off from all the others. The dearest cut is not made."""
    cuts = {}
    for name in names:
        sides = {group: _FAR if space == name else _NEAR for group, space in pinned.items()}
        cuts[name] = _cut(demands, sides, free, _NEAR, _FAR)
    rest = max(names, key=lambda name: _total(demands, cuts[name]))
    taken = {g: name for name in names if name != rest for g in free if cuts[name][g] == _FAR}
    return dict.fromkeys(free, rest) | taken | pinned


def _searched(
    demands: Sequence[Demand],
    pinned: Spaces,
    free: Sequence[Group],
    names: Sequence[str],
    best: Spaces,
) -> Spaces:
    touching = {group: [each for each in demands if group in each.groups] for group in free}
    least, spaces = _total(demands, best), dict(pinned)

    def extend(depth: int, cost: int) -> None:
        nonlocal best, least
        if cost >= least:
            return
        if depth == len(free):
            best, least = dict(spaces), cost
            return
        group = free[depth]
        cost -= _total(touching[group], spaces)
        for spaces[group] in names:
            extend(depth + 1, cost + _total(touching[group], spaces))
        del spaces[group]

    extend(0, _total(demands, spaces))
    return best


def _cut(
    demands: Sequence[Demand], spaces: Spaces, free: Sequence[Group], near: str, far: str
) -> Spaces:
    """Share the free groups between two spaces at the least cost. `far` gets as few as it can."""
    is_free, ends = set(free), {near: _NEAR, far: _FAR}
    graph: networkx.DiGraph[Hashable] = networkx.DiGraph()
    graph.add_nodes_from([_NEAR, _FAR, *free])

    def node(group: Group) -> Hashable | None:
        return group if group in is_free else ends.get(spaces[group])

    for demand in (each for each in demands if not is_free.isdisjoint(each.groups)):
        source, uses = node(demand.source), [(p, node(g)) for p, g in demand.uses]
        uses = [use for use in uses if use[1] is not None]
        # A third space pays for a copy into either of the two.
        for tail, head, cost in _edges(demand, _NEAR if source is None else source, uses, _FAR):
            _connect(graph, tail, head, cost)
        for head, tail, cost in _edges(demand, _FAR if source is None else source, uses, _NEAR):
            _connect(graph, tail, head, cost)
    residual = build_residual_network(graph, "capacity")
    _, (_, taken) = networkx.minimum_cut(
        graph, _NEAR, _FAR, flow_func=boykov_kolmogorov, residual=residual
    )
    # A graph refers to itself, so it would wait for the collector, which seldom runs.
    graph.clear()
    residual.clear()
    return spaces | {group: far if group in taken else near for group in free}


def _edges(
    demand: Demand, source: Hashable, uses: Sequence[tuple[int, Hashable]], target: str
) -> Iterator[tuple[Hashable, Hashable, int | None]]:
    """Yield a tree from the source to the uses. To cut an edge is to copy into the target there."""
    if len({user for _, user in uses}) == 1:
        yield source, uses[0][1], demand.cost_of(place for place, _ in uses)
        return
    for place, (outer, cost) in enumerate(demand.places):
        above = source if outer == OUTERMOST else (demand, target, outer)
        yield above, (demand, target, place), cost
    yield from (((demand, target, place), user, None) for place, user in uses)


def _connect(
    graph: "networkx.DiGraph[Hashable]", tail: Hashable, head: Hashable, cost: int | None
) -> None:
    """An edge without a cost cannot be cut."""
    if tail != head:
        graph.add_edge(tail, head)
        if cost is not None:
            graph[tail][head]["capacity"] = graph[tail][head].get("capacity", 0) + cost
