"""The solver of extraction, against brute force."""

import random
import subprocess
import sys
from itertools import product

import pytest
from support import IS_THOROUGH

from eggcrate.backend.extraction import Budget, Option, cost_of, exact, solve


def random_graph(seed, size):
    """The first option of each goal needs only later goals. The others may close cycles."""
    chance = random.Random(seed)

    def option(among):
        subgoals = chance.sample(among, min(len(among), chance.randint(0, 3)))
        return Option(chance.choice([0, 1, 2, 5, 9, 20]), None, subgoals)

    return [
        [option(range(n + 1, size)), *(option(range(size)) for _ in range(chance.randint(0, 2)))]
        for n in range(size)
    ]


def total(choice, roots):
    done = {}

    def visit(goal, path):
        if goal not in done:
            is_cyclic = goal in path or not all(visit(g, {*path, goal}) for g in choice[goal][2])
            if is_cyclic:
                return False
            done[goal] = choice[goal].cost
        return True

    return sum(done.values()) if all(visit(root, ()) for root in roots) else float("inf")


def checked(graph, roots, **options):
    answer = solve(roots, graph.__getitem__, dict.fromkeys(range(len(graph)), 0), **options)
    order = [*answer]
    assert all(g in order[:n] for n, goal in enumerate(order) for g in answer[goal].subgoals)
    assert cost_of(answer) == total(answer, roots)
    return cost_of(answer)


@pytest.mark.parametrize("by_program", [False, True])
def test_the_answer_is_the_optimum(by_program, monkeypatch):
    if by_program:
        monkeypatch.setattr(exact, "_SEARCHED_GOALS", 0)
    for seed in range(2000 if IS_THOROUGH else 30 if by_program else 150):
        graph = random_graph(seed, 7)
        best = min(total(choice, [0, 1]) for choice in product(*graph))
        assert checked(graph, [0, 1], budget=Budget(steps=-1000 * (seed % 2))) == best, seed


def test_without_a_budget_for_programs_it_is_no_worse_than_the_start():
    for seed in range(3):
        graph = random_graph(seed, 300)
        start = total([options[0] for options in graph], range(20))
        assert checked(graph, range(20), budget=Budget(options=0)) < start


def test_local_moves_drop_and_add_shared_goals_in_a_long_chain():
    """Each link is cheaper if both users do without `stored`, and both take to `pair`."""

    def options_of(goal):
        kind, n = goal
        before = [("end", n - 1)] * (n > 0)
        return {
            "end": [Option(1, None, [(k, n) for k in ("left", "right", "sin", "cos")])],
            "left": [Option(1, None, [("stored", n)]), Option(3, None, before)],
            "right": [Option(1, None, [("stored", n)]), Option(3, None, before)],
            "stored": [Option(5, None, before)],
            "sin": [Option(10, None), Option(1, None, [("pair", n)])],
            "cos": [Option(10, None), Option(1, None, [("pair", n)])],
            "pair": [Option(11, None, before)],
        }[kind]

    count = 15_000 if IS_THOROUGH else 300
    start = {(kind, n): 0 for kind in ("left", "right") for n in range(count)}
    answer = solve([("end", count - 1)], options_of, start, Budget(options=0))
    assert cost_of(answer) == count * (1 + 6 + 13)


def test_what_cannot_be_solved_is_refused():
    graph = [[Option(1, None, [1]), Option(9, None)], [Option(1, None, [0])], []]
    with pytest.raises(ValueError, match="cycle"):
        solve([0], graph.__getitem__, {0: 0})
    with pytest.raises(ValueError, match="no option"):
        solve([2], graph.__getitem__)


def test_a_small_graph_imports_no_solver():
    code = """import sys
from eggcrate.backend.extraction import Option, solve
solve("ab", lambda g: [Option(3, None)] + [Option(1, None, "c")] * (g != "c"))
sys.exit("highspy" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
