"""A multiway cut: gives each class a space, so that the copies between the classes cost little.

With two spaces this is a minimum cut. With more it is NP-hard. Small problems are searched, and
the others cost at most 2 - 2/k times the least for k spaces.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import combinations

from networkx.utils import UnionFind

from eggcrate.backend.mincut import Cut
from eggcrate.backend.passes.memory_spaces.copy_costs import OUTERMOST, SpaceClass, UseTree

Spaces = dict[SpaceClass, str]
# How many assignments a search may have to try.
LARGEST_SEARCH = 20_000
_MOST_NEIGHBOURS = 8
_MOST_SWEEPS = 2
_NEAR, _FAR = "near", "far"


def assign(trees: Sequence[UseTree], pins: Mapping[SpaceClass, str]) -> Spaces:
    merged = _contracted(trees, pins)
    spaces = dict(pins)
    for part in _components([_renamed(tree, merged) for tree in trees], pins):
        spaces |= _solve(part, pins)
    groups = (group for tree in trees for group in tree.groups)
    return {group: spaces[merged[group]] for group in groups if merged[group] in spaces}


class _Representatives(dict[SpaceClass, SpaceClass]):
    """Each class goes with the one that it was merged into."""

    def __getitem__(self, group: SpaceClass) -> SpaceClass:
        path = []
        while group in self:
            path.append(group)
            group = super().__getitem__(group)
        self.update(dict.fromkeys(path, group))
        return group


def _contracted(trees: Sequence[UseTree], pins: Mapping[SpaceClass, str]) -> _Representatives:
    """Contract an edge of a class if it weighs as much as all its other edges together."""
    merged, touching = _Representatives(), defaultdict[SpaceClass, dict[UseTree, None]](dict)
    fullest = {tree: tree.cost_of(place for place, _ in tree.uses) for tree in trees}
    for tree in trees:
        for group in tree.groups:
            touching[group][tree] = None
    pending = list(touching)
    while pending:
        group = pending.pop()
        if group in pins or group in merged or len(touching[group]) > _MOST_NEIGHBOURS:
            continue
        ties, total = defaultdict[SpaceClass, int](int), 0
        for tree in list(touching[group]):
            if len(tree.uses) <= _MOST_NEIGHBOURS:
                source, users = merged[tree.source], {merged[each] for _, each in tree.uses}
                if users == {source}:
                    del touching[group][tree]
                    continue
                if len(users) == 1:
                    ties[users.pop() if source == group else source] += fullest[tree]
            total += fullest[tree]
        if ties and 2 * max(ties.values()) >= total:
            representative = merged[group] = max(ties, key=ties.__getitem__)
            touching[representative] |= touching.pop(group)
            pending.append(representative)
    return merged


def _renamed(tree: UseTree, merged: _Representatives) -> UseTree:
    source = merged[tree.source]
    uses = ((place, merged[group]) for place, group in tree.uses)
    return UseTree(source, tree.places, [use for use in uses if use[1] != source])


def _components(
    trees: Sequence[UseTree], pins: Mapping[SpaceClass, str]
) -> Iterator[list[UseTree]]:
    """Trees bear on each other only through classes without a pin."""
    connected: UnionFind[SpaceClass] = UnionFind()
    parts = defaultdict(list)
    free = {each: [group for group in each.groups if group not in pins] for each in trees}
    for groups in free.values():
        connected.union(*groups)
    for tree, groups in free.items():
        if groups and tree.uses:
            parts[connected[groups[0]]].append(tree)
    yield from parts.values()


def _total(trees: Sequence[UseTree], spaces: Spaces) -> int:
    return sum(tree.cost(spaces.get) for tree in trees)


def _solve(trees: Sequence[UseTree], pins: Mapping[SpaceClass, str]) -> Spaces:
    groups = dict.fromkeys(group for tree in trees for group in tree.groups)
    pinned = {group: pins[group] for group in groups if group in pins}
    free, names = [group for group in groups if group not in pins], sorted({*pinned.values()})
    if len(names) < 2:
        return dict.fromkeys(free, names[0]) if names else {}
    if len(names) == 2:
        return _cut(trees, pinned, free, *names)
    spaces = _isolated(trees, pinned, free, names)
    if len(names) ** min(len(free), 64) <= LARGEST_SEARCH:
        return _searched(trees, pinned, free, names, spaces)
    for _ in range(_MOST_SWEEPS):
        before = spaces
        met = (sorted({spaces[group] for group in tree.groups}) for tree in trees)
        for near, far in sorted({pair for each in met for pair in combinations(each, 2)}):
            moved = [group for group in free if spaces[group] in (near, far)]
            spaces = _cut(trees, spaces, moved, near, far)
        if spaces == before:
            break
    return spaces


def _isolated(
    trees: Sequence[UseTree], pinned: Spaces, free: Sequence[SpaceClass], names: Sequence[str]
) -> Spaces:
    """Isolating cuts: cut each space off from all the others, and drop the dearest cut."""
    cuts = {}
    for name in names:
        sides = {group: _FAR if space == name else _NEAR for group, space in pinned.items()}
        cuts[name] = _cut(trees, sides, free, _NEAR, _FAR)
    rest = max(names, key=lambda name: _total(trees, cuts[name]))
    taken = {g: name for name in names if name != rest for g in free if cuts[name][g] == _FAR}
    return dict.fromkeys(free, rest) | taken | pinned


def _searched(
    trees: Sequence[UseTree],
    pinned: Spaces,
    free: Sequence[SpaceClass],
    names: Sequence[str],
    best: Spaces,
) -> Spaces:
    """Branch and bound, from the best assignment so far."""
    touching = {group: [each for each in trees if group in each.groups] for group in free}
    least, spaces = _total(trees, best), dict(pinned)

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

    extend(0, _total(trees, spaces))
    return best


def _cut(
    trees: Sequence[UseTree], spaces: Spaces, free: Sequence[SpaceClass], near: str, far: str
) -> Spaces:
    """Share the free classes between two spaces at the least cost. `far` gets as few as it can."""
    is_free, ends, cut = set(free), {near: True, far: False}, Cut()

    def node(group: SpaceClass) -> Hashable | None:
        return (group,) if group in is_free else ends.get(spaces[group])

    for group in free:
        cut.require(node(group), True)  # So that it is answered even if nothing depends on it.
    for tree in (each for each in trees if not is_free.isdisjoint(each.groups)):
        source, uses = node(tree.source), [(p, node(g)) for p, g in tree.uses]
        uses = [use for use in uses if use[1] is not None]
        for target in (False, True):
            # A third space pays for a copy into either of the two.
            for *edge, cost in _edges(tree, not target if source is None else source, uses, target):
                tail, head = reversed(edge) if target else edge
                if cost is None:
                    cut.require(tail, head)
                else:
                    cut.charge(tail, head, cost)
    is_near = cut.solve()
    return spaces | {group: near if node(group) in is_near else far for group in free}


def _edges(
    tree: UseTree, source: Hashable, uses: Sequence[tuple[int, Hashable]], target: bool
) -> Iterator[tuple[Hashable, Hashable, int | None]]:
    """Yield a tree from the source to the uses. To cut an edge is to copy into the target there."""
    if len({user for _, user in uses}) == 1:
        yield source, uses[0][1], tree.cost_of(place for place, _ in uses)
        return
    for place, (outer, cost) in enumerate(tree.places):
        above = source if outer == OUTERMOST else (tree, target, outer)
        yield above, (tree, target, place), cost
    yield from (((tree, target, place), user, None) for place, user in uses)
