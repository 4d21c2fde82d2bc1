"""An AND/OR graph with numbered goals."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from eggcrate.backend.components import strong_components
from eggcrate.backend.extraction.trees import extract

Goal = TypeVar("Goal", bound=Hashable)
Payload = TypeVar("Payload")


class Option(NamedTuple, Generic[Payload]):
    """One way to meet a goal. The cost is its own, without those of its subgoals."""

    cost: float
    payload: Payload
    subgoals: Collection[Any] = ()


class Edge(NamedTuple):
    """An option as a hyperedge: its cost, its distinct subgoals, and its index in the goal's."""

    cost: float
    subgoals: tuple[int, ...]
    option: int


# For each goal, the option that is chosen.
Choice = dict[int, Edge]


class Graph(Generic[Goal, Payload]):
    """Goal 0 has one option, whose subgoals are the roots."""

    def __init__(
        self, roots: Iterable[Goal], options_of: Callable[[Goal], Iterable[Option[Payload]]]
    ) -> None:
        self.numbers: dict[Goal, int] = {}
        # These two lack goal 0.
        self.goals: list[Goal] = []
        self.options: list[list[Option[Payload]]] = []
        self.edges = [[Edge(0, self._number(roots), 0)]]
        for goal in self.goals:
            self.options.append(options := [*options_of(goal)])
            self.edges.append(
                [Edge(each.cost, self._number(each.subgoals), n) for n, each in enumerate(options)]
            )
        self.trees = cheapest_trees(0, self.edges.__getitem__)
        if len(self.trees) <= len(self.goals):
            is_met = self.trees.__contains__
            self.edges = [[e for e in each if all(map(is_met, e.subgoals))] for each in self.edges]
        # For each goal, the goals with an option that needs it.
        self.users: list[list[int]] = [[] for _ in self.edges]
        # Producers come first, and the goals on one cycle have one rank.
        self.rank = [-1] * len(self.edges)
        self.order: list[int] = []
        for component in strong_components(0, self.below, set()):
            rank = len(self.order)
            for goal_number in reversed(component):
                self.order.append(goal_number)
                self.rank[goal_number] = rank
        for goal_number in self.order:
            for subgoal in self.below(goal_number):
                self.users[subgoal].append(goal_number)

    def _number(self, goals: Iterable[Goal]) -> tuple[int, ...]:
        found: dict[int, None] = {}
        for goal in goals:
            if (number := self.numbers.get(goal)) is None:
                self.goals.append(goal)
                number = self.numbers[goal] = len(self.goals)
            found[number] = None
        return tuple(found)

    def below(self, goal: int) -> Iterator[int]:
        edges = self.edges[goal]
        if len(edges) == 1:
            return iter(edges[0].subgoals)
        return iter(dict.fromkeys(each for edge in edges for each in edge.subgoals))

    def leads_to(self, choice: Mapping[int, Edge], starts: Iterable[int], goal: int) -> bool:
        """Tell whether the options chosen for some subgoals of a goal need that goal."""
        rank = self.rank
        pending = [each for each in starts if rank[each] == rank[goal]]
        seen = set(pending)
        while pending and goal not in seen:
            edge = choice.get(pending.pop())
            for each in edge.subgoals if edge else ():
                if rank[each] == rank[goal] and each not in seen:
                    seen.add(each)
                    pending.append(each)
        return goal in seen


def cheapest_trees(root: int, edges_of: Callable[[int], Iterable[Edge]]) -> Choice:
    return extract(root, lambda goal: [(e.cost, e, e.subgoals) for e in edges_of(goal)])


def needed(choice: Mapping[int, Edge], roots: Sequence[int]) -> list[int] | None:
    """Return the chosen goals that the roots need, each after its subgoals. None means a cycle."""
    is_done: dict[int, bool] = {}
    found, walk = [], [(-1, iter(roots))]
    while walk:
        for subgoal in walk[-1][1]:
            if subgoal not in is_done and subgoal in choice:
                is_done[subgoal] = False
                walk.append((subgoal, iter(choice[subgoal].subgoals)))
                break
            if not is_done.get(subgoal, True):
                return None
        else:
            found.append(walk.pop()[0])
            is_done[found[-1]] = True
    return found[:-1]
