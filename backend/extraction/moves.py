"""Improves a choice by local moves. Use counts give the exact total after each."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from eggcrate.backend.extraction.graph import Choice, Edge, Graph, cheapest_trees, needed

# The most options that the plan for one option looks at, and the most goals that a move looks at.
_PLANNED, _NEARBY = 2_000, 200
# Floats round, so a smaller share of what a move touches is no gain.
_NOISE = 1e-9


class LocalSearch:
    def __init__(self, graph: Graph[Any, Any], start: Choice, work: int) -> None:
        self.choice = start
        self._graph, self._work = graph, work
        self._uses = [0] * len(graph.edges)
        # What has been added to the total in this move, and what has been taken from it.
        self._added: float = 0
        self._taken: float = 0
        self._log: list[tuple[int, Edge]] = []
        self._use([0], 1)

    def run(self) -> None:
        graph, uses = self._graph, self._uses
        shared = [goal for goal in graph.order if graph.users[goal][1:]]
        open_goals = [goal for goal in graph.order if graph.edges[goal][1:]]
        gains = 1
        while gains and self._work > 0:
            gains = sum(self._replan(goal) for goal in open_goals if uses[goal] and self._work > 0)
            gains += sum(self._drop(goal) for goal in shared if uses[goal] and self._work > 0)
            gains += sum(self._add(goal) for goal in shared if not uses[goal] and self._work > 0)

    def _replan(self, goal: int) -> bool:
        self._begin()
        return self._switch(goal) and self._end()

    def _drop(self, goal: int) -> bool:
        """Have all users do without a goal. A user that cannot is dropped in turn."""
        self._begin()
        banned, pending = {goal}, [goal]
        for each in pending:
            users = self._graph.users[each]
            for user in users:
                is_user = self._uses[user] and each in self.choice[user].subgoals
                if is_user and user not in banned and not self._switch(user, banned):
                    banned.add(user)
                    pending.append(user)
                    if user == 0 or len(banned) > _NEARBY // 10:
                        self._undo(0)
                        return False
        return self._end()

    def _add(self, goal: int) -> bool:
        """Pay for a goal in advance, and let all that could use it choose again."""
        near, users = [goal], dict[int, None]()
        for each in near:
            self._work -= len(self._graph.users[each])
            for user in self._graph.users[each]:
                if self._uses[user]:
                    users[user] = None
                elif len(near) < _NEARBY // 10 and user not in near:
                    near.append(user)
        if len(users) < 2:
            return False
        self._begin()
        plan = self._plan(-1, Edge(0, (goal,), 0), users)
        if plan is None:
            return False
        del plan[-1]
        self._apply(plan, goal)
        self._use([goal], 1)
        for user in sorted(users, key=self._graph.rank.__getitem__):
            if self._uses[user]:
                self._switch(user)
        self._use([goal], -1)
        return self._end()

    def _switch(self, goal: int, banned: Collection[int] = ()) -> bool:
        """Take the best other option: any if goals are banned, and else only one that pays."""
        best, mark = None, len(self._log)
        least = None if banned else self._added - self._taken
        for edge in self._graph.edges[goal]:
            is_same = edge is self.choice[goal]
            if not is_same and (plan := self._plan(goal, edge, banned)):
                sums = self._added, self._taken
                self._apply(plan, goal)
                if least is None or self._added - self._taken < least:
                    best, least = plan, self._added - self._taken
                self._undo(mark)
                self._added, self._taken = sums
        if best:
            self._apply(best, goal)
        return bool(best)

    def _plan(self, goal: int, edge: Edge, banned: Collection[int]) -> Choice | None:
        """Find the cheapest trees for the subgoals of an option. What is in use is free."""
        graph, uses, floor = self._graph, self._uses, self._work - _PLANNED
        self._work -= 1

        def is_free(each: int) -> bool:
            if not uses[each] or each in banned:
                return False
            if goal < 0 or graph.rank[each] != graph.rank[goal]:
                return True
            self._work -= 10
            return not graph.leads_to(self.choice, [each], goal)

        def edges_of(each: int) -> Sequence[Edge]:
            if each == goal:
                return [edge]
            if uses[each]:
                return [_FREE] if is_free(each) else []
            if each in banned or self._work < floor:
                return []
            self._work -= len(graph.edges[each])
            return graph.edges[each]

        if all(map(is_free, edge.subgoals)):
            return {goal: edge}
        plan = cheapest_trees(goal, edges_of)
        return {g: e for g, e in plan.items() if e is not _FREE} if goal in plan else None

    def _apply(self, plan: Choice, root: int) -> None:
        for goal in needed(plan, [root]) or () if len(plan) > 1 else plan:
            self._log.append((goal, self.choice[goal]))
            self._choose(goal, plan[goal])

    def _choose(self, goal: int, edge: Edge) -> None:
        old, self.choice[goal] = self.choice[goal], edge
        if self._uses[goal]:
            self._added += edge.cost
            self._taken += old.cost
            self._use(edge.subgoals, 1)
            self._use(old.subgoals, -1)

    def _use(self, goals: Iterable[int], change: int) -> None:
        """Add a use, or take one away. A goal counts while it has any."""
        uses, pending, total = self._uses, [*goals], 0 * self._added
        for goal in pending:
            uses[goal] += change
            if uses[goal] == (change > 0):
                cost, subgoals, _ = self.choice[goal]
                total += cost
                pending += subgoals
        self._work -= len(pending)
        if change > 0:
            self._added += total
        else:
            self._taken += total

    def _begin(self) -> None:
        self._added = self._taken = 0
        self._log.clear()

    def _end(self) -> bool:
        """Keep the move if it pays."""
        gain = self._taken - self._added
        pays = gain > (_NOISE * self._taken if isinstance(gain, float) else 0)
        if not pays:
            self._undo(0)
        return pays

    def _undo(self, mark: int) -> None:
        while len(self._log) > mark:
            self._choose(*self._log.pop())


_FREE = Edge(0, (), -1)
