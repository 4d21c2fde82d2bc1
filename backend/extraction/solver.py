"""Chooses an option for each goal that is needed, and counts each shared goal once."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from eggcrate.backend.extraction.exact import parts
from eggcrate.backend.extraction.graph import Choice, Goal, Graph, Option, Payload, needed
from eggcrate.backend.extraction.moves import LocalSearch


class Budget(NamedTuple):
    """It counts work and not seconds, so the answer does not depend on the machine."""

    # Steps of local moves: so many, and ten more for each option.
    steps: int = 200_000
    # The most options in one integer program, and in all of them.
    part: int = 400
    options: int = 2_000
    # The most nodes in the branch and bound of one integer program.
    nodes: int = 100
    # The most parts whose own search, which comes before that, may run out of steps.
    searches: int = 20


BUDGET = Budget()
_STEPS_PER_OPTION = 10


def solve(
    roots: Iterable[Goal],
    options_of: Callable[[Goal], Iterable[Option[Payload]]],
    start: Mapping[Goal, int] | None = None,
    budget: Budget = BUDGET,
) -> dict[Goal, Option[Payload]]:
    """Return an option for each goal that the roots need, each after its subgoals.

    The answer costs no more than the start, which gives goals the index of an option. Any other
    goal starts with its cheapest tree. Raises `ValueError` if a root cannot be met, or the start
    has a cycle.
    """
    graph = Graph(roots, options_of)
    if 0 not in graph.trees:
        raise ValueError("a root has no option that can be met")
    choice = _start(graph, start or {})
    is_best = not start and not any(users[1:] for users in graph.users)
    if not is_best and any(edges[1:] for edges in graph.edges):
        steps = budget.steps + _STEPS_PER_OPTION * sum(map(len, graph.edges))
        LocalSearch(graph, choice, steps).run()
        _solve_parts(graph, choice, budget)
    goals = needed(choice, graph.edges[0][0].subgoals)
    assert goals is not None
    return {graph.goals[n - 1]: graph.options[n - 1][choice[n].option] for n in goals}


def cost_of(answer: Mapping[Any, Option[Any]]) -> float:
    return sum(option.cost for option in answer.values())


def _start(graph: Graph[Goal, Any], start: Mapping[Goal, int]) -> Choice:
    choice = dict(graph.trees)
    for goal, index in start.items():
        if number := graph.numbers.get(goal):
            choice.update((number, edge) for edge in graph.edges[number] if edge.option == index)
    if needed(choice, [0]) is None:
        raise ValueError("the start has a cycle")
    return choice


def _solve_parts(graph: Graph[Any, Any], choice: Choice, budget: Budget) -> None:
    left, live = budget.options, {goal: choice[goal] for goal in needed(choice, [0]) or ()}
    searches = budget.searches
    for part in parts(graph):
        part.offer(live)
        is_solved = part.try_trees() or not part.cost or (searches > 0 and part.search())
        searches -= not is_solved
        if not is_solved and part.size <= min(left, budget.part):
            left -= part.size
            part.solve_program(budget.nodes)
        for goal, edge in part.best.items():
            choice[goal] = next(each for each in graph.edges[goal] if each.option == edge.option)
