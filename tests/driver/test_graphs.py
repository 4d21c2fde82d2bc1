"""DOT, as Graphviz reads it, and results in a notebook."""

import json
import pickle
import shutil
import subprocess

import pytest
from support import ROOT, command

import eggcrate

needs_dot = pytest.mark.skipif(not shutil.which("dot"), reason="graphviz is not installed")
TILES = ROOT / "examples/tiles.mlir"


def laid_out(dot):
    """Return the lines of text on each node and cluster, and the graph."""
    done = subprocess.run(["dot", "-Tjson"], input=dot.encode(), capture_output=True, check=True)
    graph = json.loads(done.stdout)
    drawn = (
        [op["text"] for op in each.get("_ldraw_", ()) if "text" in op] for each in graph["objects"]
    )
    return list(drawn), graph


@needs_dot
def test_the_interference_graph_has_the_rows_of_the_relations():
    labels, graph = laid_out(command("graph", TILES, "interference").stdout.decode())
    edges = {style: set() for style in ("solid", "dashed")}
    for edge in graph["edges"]:
        ends = (f"@accumulate/{labels[edge[end]][0]}" for end in ("tail", "head"))
        edges[edge.get("style", "solid")].add(frozenset(ends))
    assert edges["solid"] == set(map(frozenset, eggcrate.query(TILES, "interferes").rows))
    assert edges["dashed"] == {frozenset(row[1:]) for row in eggcrate.query(TILES, "tie").rows}
    assert ["%idle", "16-bit, in memory"] in labels


@needs_dot
def test_the_egraph_holds_equal_terms_in_one_class_and_keeps_text():
    symbol = r'"<b>\22N&lt;>"'
    text = (ROOT / "examples/algebra.mlir").read_text()
    both = text + text.replace("@weigh", f"@{symbol}")
    labels, graph = laid_out(eggcrate.graph(both, "egraph").source)
    assert [f"@{symbol}"] in labels
    members = graph["objects"][labels.index(["%sum"])]["nodes"]
    assert {labels[node][0] for node in members} == {"arith.addi", "arith.muli"}
    assert ["arith.constant", "3 : i32", "cost 0"] in labels
    assert eggcrate.graph(both, "egraph", function="@weigh").source.count("%sum") == 1
    with pytest.raises(LookupError, match="did you mean 'weigh'"):
        eggcrate.graph(both, "egraph", function="weight")


def test_a_picture_never_replaces_its_input(tmp_path):
    path = shutil.copy(TILES, tmp_path)
    assert command("graph", path, "egraph", "-o", path).returncode == 2
    assert (tmp_path / TILES.name).read_bytes() == TILES.read_bytes()


def test_results_show_in_a_notebook():
    formatter = pytest.importorskip("IPython.core.formatters").HTMLFormatter()
    path = ROOT / "examples/spaces.mlir"
    found = eggcrate.check(path)
    for result, words in [
        (found, "tensor&lt;8xf32&gt;"),
        (eggcrate.query(path, "space"), ">@blend/%tile</td>"),
        (eggcrate.why(path, "space", ["%tile"]), "1. pinned @blend/%local 3"),
        (eggcrate.opt(path), "func.func @blend"),
        (eggcrate.run(ROOT / "examples/race.mlir"), "[async-race]"),
        (eggcrate.explain("leak"), "neither freed"),
        (eggcrate.relations(), "(op-name op name)"),
    ]:
        assert words in formatter(result)
    assert pickle.loads(pickle.dumps(found)) == [*found]
