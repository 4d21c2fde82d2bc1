"""Merges tied values into the groups that share a tile."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import networkx as nx

from eggcrate.frontend.ir.core import Operation, Value


class Tie(NamedTuple):
    operation: Operation
    source: Value
    target: Value


class Move(NamedTuple):
    """A tie that cannot be kept, and the two values that stand in its way."""

    tie: Tie
    first: Value
    second: Value
    # Otherwise they have different ids in the source.
    are_live_together: bool


@dataclass(eq=False)
class Group:
    values: list[Value]
    # A member whose id the source already states.
    given: Value | None


def coalesce(
    interference: "nx.Graph[Value]", ties: Iterable[Tie], given: Mapping[Value, int]
) -> tuple[list[Group], list[Move]]:
    """Keep ties in the order in which they take effect, unless that would merge rivals."""
    group_of = {value: Group([value], value if value in given else None) for value in interference}
    moves = []
    for tie in sorted(ties, key=_moment):
        small, large = group_of[tie.source], group_of[tie.target]
        if small is large:
            continue
        if len(small.values) > len(large.values):
            small, large = large, small
        rivals = [(v, w) for v in small.values for w in interference[v] if group_of[w] is large]
        if rivals:
            moves.append(Move(tie, *min(rivals, key=lambda pair: (pair[0].id, pair[1].id)), True))
        elif small.given and large.given and given[small.given] != given[large.given]:
            moves.append(Move(tie, small.given, large.given, False))
        else:
            large.values += small.values
            large.given = large.given or small.given
            group_of.update(dict.fromkeys(small.values, large))
    groups = list(dict.fromkeys(group_of.values()))
    for group in groups:
        group.values.sort(key=lambda value: (value.point, value.id))
    return sorted(groups, key=lambda group: (group.values[0].point, group.values[0].id)), moves


def _moment(tie: Tie) -> tuple[int, ...]:
    operation, source, target = tie
    is_operand = source in operation.operands
    return operation.entry if is_operand else operation.exit - 1, source.id, target.id
