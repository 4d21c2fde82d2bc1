"""Splits a graph into parts that are independent of each other, and solves one exactly."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from eggcrate.backend.extraction.graph import Choice, Edge, Graph, cheapest_trees, needed

# A search of so many steps takes less time than importing HiGHS. Each goal takes a stack frame.
_STEPS, _SEARCHED_GOALS = 4_000, 200


class Part:
    """Goals whose choices bear on each other. Those outside are needed anyway, and so free."""

    def __init__(self, graph: Graph[Any, Any], goals: Sequence[int], forced: set[int]) -> None:
        self._graph, rank = graph, graph.rank
        self.roots = [goal for goal in goals if goal in forced]

        def within(goal: int, edge: Edge) -> Edge:
            kept = (g for g in edge.subgoals if g not in forced or rank[g] == rank[goal])
            return Edge(edge.cost, tuple(kept), edge.option)

        self._within = within
        self.edges = {goal: [within(goal, edge) for edge in graph.edges[goal]] for goal in goals}
        self.size = sum(map(len, self.edges.values()))
        self.best: Choice = {}
        self.cost: float = float("inf")

    def offer(self, choice: Choice) -> None:
        """Keep a choice if it is complete, has no cycle and is the cheapest so far."""
        own = {goal: self._within(goal, choice[goal]) for goal in self.edges if goal in choice}
        goals = needed(own, self.roots) or ()
        wanted = (*self.roots, *(each for goal in goals for each in own[goal].subgoals))
        cost = sum(own[goal].cost for goal in goals)
        if goals and cost < self.cost and all(each in own for each in wanted):
            self.best, self.cost = {goal: own[goal] for goal in goals}, cost

    def try_trees(self) -> bool:
        """Offer the cheapest trees. Tell whether they are the optimum, as nothing is shared."""
        edges = self.edges | {-1: [Edge(0, tuple(self.roots), 0)]}
        self.offer(cheapest_trees(-1, edges.__getitem__))
        users = Counter(g for each in edges.values() for g in {s for e in each for s in e.subgoals})
        return max(users.values()) == 1

    def search(self) -> bool:
        """Branch and bound. Tell whether it came to its end."""
        if len(self.edges) > _SEARCHED_GOALS:
            return False
        least = {goal: min(edge.cost for edge in edges) for goal, edges in self.edges.items()}
        choice: Choice = {}
        steps = 0

        def extend(pending: list[int], bound: float) -> None:
            nonlocal steps
            if not pending:
                self.offer(choice)
                return
            *rest, goal = pending
            for edge in self.edges[goal]:
                steps += 1
                new = [g for g in edge.subgoals if g not in choice and g not in pending]
                total = bound - least[goal] + edge.cost + sum(least[g] for g in new)
                is_open = total < self.cost and steps < _STEPS
                if is_open and not self._graph.leads_to(choice, edge.subgoals, goal):
                    choice[goal] = edge
                    extend(rest + new, total)
                    del choice[goal]

        extend(self.roots, sum(least[goal] for goal in self.roots))
        return steps < _STEPS

    def solve_program(self, nodes: int) -> None:
        """Offer the solution of an integer program, with a variable for each option."""
        import highspy

        solver = highspy.Highs()  # type: ignore[no-untyped-call]
        settings = {"output_flag": False, "threads": 1, "mip_max_nodes": nodes, "mip_rel_gap": 0.0}
        for name, setting in settings.items():
            solver.setOptionValue(name, setting)
        options = [(g, e) for g, edges in self.edges.items() for e in edges if e.cost <= self.cost]
        for column, (_, edge) in enumerate(options):
            solver.addCol(edge.cost / self.cost * 1e6, 0, 1, 0, [], [])
            solver.changeColIntegrality(column, highspy.HighsVarType.kInteger)
        for _ in self.edges:
            solver.addCol(0, 0, len(self.edges), 0, [], [])
        for low, high, terms in self._constraints(options):
            solver.addRow(low, high, len(terms), [*terms], [*terms.values()])
        solver.run()
        values = zip(options, solver.getSolution().col_value, strict=False)
        self.offer(dict(option for option, value in values if value > 0.5))

    def _constraints(
        self, options: Sequence[tuple[int, Edge]]
    ) -> Iterator[tuple[float, float, dict[int, int]]]:
        """After the options, each goal has a variable for its height, which rules out cycles."""
        columns, needing = defaultdict(list), defaultdict(list)
        for column, (goal, edge) in enumerate(options):
            columns[goal].append(column)
            for subgoal in edge.subgoals:
                needing[goal, subgoal].append(column)
        height = {goal: len(options) + n for n, goal in enumerate(self.edges)}
        rank, roots, count = self._graph.rank, set(self.roots), len(height) + 1
        for goal in self.edges:
            yield goal in roots, 1, dict.fromkeys(columns[goal], 1)
        for (goal, subgoal), using in needing.items():
            if goal == subgoal:
                yield 0, 0, dict.fromkeys(using, 1)
                continue
            yield 0, 1, dict.fromkeys(columns[subgoal], 1) | dict.fromkeys(using, -1)
            if rank[goal] == rank[subgoal]:
                heights = {height[goal]: 1, height[subgoal]: -1}
                yield 1 - count, count, heights | dict.fromkeys(using, -count)


def parts(graph: Graph[Any, Any]) -> list[Part]:
    """Return the parts that have a choice, the smallest first."""
    forced = _forced(graph)
    leader = list(range(len(graph.edges)))

    def find(goal: int) -> int:
        while leader[goal] != goal:
            leader[goal] = leader[leader[goal]]
            goal = leader[goal]
        return goal

    for goal in graph.order:
        for user in graph.users[goal]:
            if goal not in forced or graph.rank[user] == graph.rank[goal]:
                leader[find(goal)] = find(user)
    members = defaultdict(list)
    for goal in graph.order:
        members[find(goal)].append(goal)
    open_parts = (each for each in members.values() if any(graph.edges[g][1:] for g in each))
    return sorted((Part(graph, each, forced) for each in open_parts), key=lambda part: part.size)


def _forced(graph: Graph[Any, Any]) -> set[int]:
    """Return goals that every choice needs, and those that cost nothing."""
    found, pending = {0}, [0]
    for goal in pending:
        first, *others = graph.edges[goal]
        common = set(first.subgoals).intersection(*(edge.subgoals for edge in others)) - found
        found |= common
        pending += common
    return found | {g for g in graph.order if [e[:2] for e in graph.edges[g]] == [(0, ())]}
