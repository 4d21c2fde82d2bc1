"""Holds the shared control-flow facts against networkx, on generated programs."""

import networkx
from hypothesis import given, settings

import eggcrate

BRANCHES = """func.func @f(%c: i1, %a: i32) {
  cf.br ^late
^early:
  %u = arith.addi %d, %a : i32
  cf.cond_br %c, ^late, ^end
^dead:
  %x = arith.addi %a, %a : i32
  cf.br ^end
^end:
  return
^late:
  %d = arith.addi %a, %a : i32
  cf.br ^early
}"""


def pairs(program, pattern):
    return {tuple(row) for row in eggcrate.query(program, pattern).rows}


def test_dominance_follows_the_branches_and_not_the_text():
    found = {(a.line, b.line) for a, b in pairs(BRANCHES, "dominates") if a.line in (4, 7, 12)}
    assert found == {
        (4, 4),
        (4, 5),
        (4, 10),
        (7, 7),
        (7, 8),
        *((12, n) for n in (12, 13, 4, 5, 10)),
    }


def test_live_in():
    found = {(str(v), block.line) for v, block in pairs(BRANCHES, "live-in")}
    around_the_loop = {(f"@f/%{name}", line) for name in "ac" for line in (3, 11)}
    assert found == {*around_the_loop, ("@f/%a", 6), ("@f/%d", 3)}


@settings(max_examples=6)
@given(eggcrate.programs("lifetimes"))
def test_what_dominates_lies_on_every_path(program):
    graph = networkx.DiGraph(pairs(program, "cfg-edge"))
    pattern = "(dominates _a _b) (span _a p _) (span _b q _) (frame _a _f) (routine _f _r) (block _r 0 _e) (block-span _e start _)"
    found = pairs(program, pattern)
    assert found
    for start in {row[2] for row in found} & graph.nodes:
        tree = networkx.DiGraph(networkx.immediate_dominators(graph, start).items())
        for p, q, _ in (row for row in found if row[2] == start and row[1] in tree):
            assert networkx.has_path(tree, q, p)
