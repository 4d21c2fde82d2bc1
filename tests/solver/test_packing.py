"""The placement of buffers in an arena, against brute force and on large random instances."""

import csv
from itertools import combinations, permutations
from pathlib import Path
from random import Random

import networkx as nx
import pytest

from eggcrate.backend.packing import Buffer, greedy, place, targets
from eggcrate.backend.packing.components import Component, split
from eggcrate.backend.packing.search import Search

ARENAS = Path(__file__).resolve().parents[3] / "shared" / "arenas"


def interfering(buffers, graph=None):
    return [
        (i, j)
        for (i, a), (j, b) in combinations(enumerate(buffers), 2)
        if (max(a.start, b.start) < min(a.end, b.end) or (graph and graph.has_edge(i, j)))
        and a.size
        and b.size
    ]


def checked_size(buffers, graph, offsets):
    for offset, b in zip(offsets, buffers, strict=True):
        assert offset >= 0 and offset % b.alignment == 0
    tops = [offset + b.size for offset, b in zip(offsets, buffers, strict=True)]
    for i, j in interfering(buffers, graph):
        assert tops[i] <= offsets[j] or tops[j] <= offsets[i]
    return max(tops, default=0)


def placed(buffers, graph=None, capacity=None):
    placement = place(buffers, graph, capacity)
    assert (
        placement.lower_bound <= placement.size == checked_size(buffers, graph, placement.offsets)
    )
    return placement


def optimum(buffers, graph):
    """Some order of the buffers, each put on top of its earlier neighbours, is optimal."""
    pairs = interfering(buffers, graph)
    neighbours = [[a + b - i for a, b in pairs if i in (a, b)] for i in range(len(buffers))]

    def size(order):
        tops = [0] * len(buffers)
        for i in order:
            floor = max([0] + [tops[j] for j in neighbours[i]])
            tops[i] = buffers[i].size and floor + -floor % buffers[i].alignment + buffers[i].size
        return max(tops)

    return min(map(size, permutations(range(len(buffers)))))


def instance(seed, count, points, sizes=range(10), edges=0):
    random = Random(seed)
    alignments = random.choice([[1], [4], [1, 2, 8], [2, 4], [2, 3]])
    lives = [sorted(random.choices(range(points), k=2)) for _ in range(count)]
    buffers = [Buffer(random.choice(sizes), random.choice(alignments), *life) for life in lives]
    return buffers, nx.Graph(random.sample(range(count), 2) for _ in range(edges))


def tiling(seed, count):
    """Rectangles that fill a square of 1,024 without a gap."""
    random = Random(seed)
    pieces = [(1024, 0, 1024)]
    while len(pieces) < count:
        pieces.sort(key=lambda p: p[0] * (p[2] - p[1]))
        size, start, end = pieces.pop()
        if random.random() < 0.5 and size > 1:
            cut = random.randrange(1, size)
            pieces += [(cut, start, end), (size - cut, start, end)]
        else:
            cut = random.randrange(start + 1, end)
            pieces += [(size, start, cut), (size, cut, end)]
    return [Buffer(size, 1, start, end) for size, start, end in pieces]


def test_tiny_instances_get_their_optimum():
    searched = 0
    for seed in range(120):
        buffers, graph = instance(seed, 5 + seed % 4 // 3, 6, edges=seed % 3 * 3)
        best = optimum(buffers, graph)
        placement = placed(buffers, graph, capacity=best)
        assert placement.size == best, seed
        searched += placement.work > 0
    assert searched > 20


def test_the_search_finds_the_optimum_and_refutes_less():
    for seed in range(60):
        buffers, graph = instance(seed, 6, 8, range(1, 10), edges=seed % 2 * 5)
        buffers = [b._replace(end=b.end + 1) for b in buffers]
        extra = set(interfering(buffers, graph)) - set(interfering(buffers))
        edges = [[a + b - i for a, b in sorted(extra) if i in (a, b)] for i in range(6)]
        search = Search(Component(list(range(6)), buffers, edges), [[i] for i in range(6)])
        best = optimum(buffers, graph)
        assert checked_size(buffers, graph, search.run(best, 10**6, 10**12)) == best
        assert search.run(best - 1, 10**6, 10**12) is None
        assert search.lower_bound == best


@pytest.mark.parametrize("seed", range(8))
def test_random_instances_are_valid_and_repeatable(seed, monkeypatch):
    monkeypatch.setattr(targets, "_MOST_WORK", 8_000_000)
    buffers, graph = instance(seed, 60, 40, range(200), edges=seed % 2 * 40)
    placement = placed(buffers, graph, capacity=place(buffers, graph, 0).lower_bound)
    assert placement.work < 8_100_000
    assert placement == place(buffers, graph, capacity=place(buffers, graph, 0).lower_bound)


@pytest.mark.parametrize("seed", range(8))
def test_every_greedy_placement_is_valid(seed, monkeypatch):
    monkeypatch.setattr(greedy, "_WINDOW", 16)
    buffers, graph = instance(seed, 80, 50, range(1, 50), edges=seed % 2 * 60)
    for component in split(buffers, graph.edges)[1]:
        edges = nx.Graph((i, j) for i, others in enumerate(component.edges) for j in others)
        for offsets in greedy.placements(component):
            assert (
                component.base + checked_size(component.buffers, edges, offsets)
                >= component.lower_bound
            )


def test_the_search_closes_the_gap_that_greedy_leaves():
    buffers = tiling(1, 60)
    assert place(buffers, capacity=0).size > 1100
    assert placed(buffers).size == 1024


def test_independent_phases_are_searched_apart():
    phases = [
        b._replace(start=b.start + 1024 * n, end=b.end + 1024 * n)
        for n in range(6)
        for b in tiling(n, 30)
    ]
    buffers = [Buffer(64, 1, 0, 6 * 1024), *phases]
    assert len(split(buffers, ())[1]) >= 6
    assert placed(buffers).size == 1024 + 64


def test_an_easy_instance_costs_no_search():
    chain = [Buffer(100, 64, n, n + 2) for n in range(200)]
    placement = placed(chain)
    assert (placement.size, placement.lower_bound, placement.work) == (228, 228, 0)


def test_a_narrow_gap_gets_little_work():
    buffers = [Buffer(1 << 20, 1, 0, 1024), *instance(0, 100, 60, range(1, 500))[0]]
    assert 0 < placed(buffers).work < targets._MOST_WORK // 40


def test_a_capacity_below_the_bound_costs_no_search():
    assert placed(tiling(1, 60), capacity=1023).work == 0


def test_an_odd_cycle_needs_more_than_its_cliques():
    placement = placed([Buffer(8, 8, 0, 0)] * 5, nx.cycle_graph(5))
    assert placement.size == placement.lower_bound == 24


def test_thousands_live_at_once():
    placement = place([Buffer(64, 64, n, n + 1000) for n in range(3000)])
    assert placement.size == placement.lower_bound == 64_000
    assert all(len(set(placement.offsets[n : n + 1000])) == 1000 for n in range(0, 2001, 50))


def test_nothing_and_more_than_64_bits():
    assert placed([]).size == placed([Buffer(0, 8, 0, 3)]).size == 0
    assert placed([b._replace(size=b.size << 60) for b in tiling(1, 60)]).size >= 1 << 70


@pytest.mark.skipif(not ARENAS.is_dir(), reason="needs ../shared/arenas")
@pytest.mark.parametrize("name", ["A", "G"])
def test_minimallocs_instances_fit(name):
    rows = csv.DictReader((ARENAS / f"{name}.csv").read_text().splitlines())
    buffers = [Buffer(int(r["size"]), 64, int(r["lower"]), int(r["upper"])) for r in rows]
    assert placed(buffers).size <= 1 << 20
