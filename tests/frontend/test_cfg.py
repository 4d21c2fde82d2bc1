"""Single-entry single-exit spans, against their definition on random graphs of blocks."""

import networkx
from hypothesis import given, settings
from hypothesis import strategies as st

from eggcrate.frontend.ir.cfg import BlockGraph
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source

_SUCCESSORS = st.integers(2, 8).flatmap(
    lambda n: st.lists(st.lists(st.integers(1, n - 1), max_size=2), min_size=n, max_size=n)
)


def _region(successors):
    ends = ("return", "cf.br ^b{}", "cf.cond_br %c, ^b{}, ^b{}")
    blocks = "".join(
        f"^b{n}:\n" * (n > 0) + f"  {ends[len(each)].format(*each)}\n"
        for n, each in enumerate(successors)
    )
    program, _ = read(Source("in", f"func.func @f(%c: i1) {{\n{blocks}}}"))
    return next(region for region in program.regions if len(region.blocks) > 1)


@settings(max_examples=200)
@given(_SUCCESSORS)
def test_a_span_has_one_entry_and_one_exit(successors):
    region = _region(successors)
    graph = networkx.DiGraph((block, each) for block in region.blocks for each in block.successors)
    blocks = BlockGraph(region)
    around = dict(blocks.enclosing_spans())
    for first, last in blocks.spans.items():
        inside = networkx.descendants(graph.subgraph(set(graph) - {last}), first)
        assert all(set(graph.pred[block]) <= {first, *inside} for block in (*inside, last))
        assert all(set(graph[block]) <= {last, *inside} for block in (first, *inside))
        assert all(networkx.has_path(graph, block, last) for block in inside)
        for block in inside:
            while block is not last:
                block = around[block]


def test_a_loop_lies_within_a_span():
    entry, head, body, done = (region := _region([[1], [2, 3], [1], []])).blocks
    blocks = BlockGraph(region)
    assert blocks.spans == {entry: done}
    assert dict(blocks.enclosing_spans()) == {head: done, body: done}
