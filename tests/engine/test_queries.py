import json
import pickle

import networkx
import pytest
from support import ROOT, command

import eggcrate

SPACES = ROOT / "examples/spaces.mlir"
TWINS = """func.func @f(%x: i32) {
  %r = arith.addi %x, %x {note = "=1+1"} : i32
  return
}
func.func @g(%x: i32) {
  return
}"""


def test_a_pattern_has_a_column_for_each_variable():
    pattern = '(flows _op from to) (space from s) (not (space to _)) (= tagged (+ "space " s))'
    answer = eggcrate.query(SPACES, pattern)
    assert (answer.columns, answer.sorts) == (
        ("from", "to", "s", "tagged"),
        ("Value", "Value", "String", "String"),
    )
    assert [(row[0], row.tagged) for row in answer.rows] == [
        ("@blend/%global", "space 1"),
        ("@blend/%tile", "space 3"),
    ]


@pytest.mark.parametrize(
    "pattern",
    [
        "(operand o 0 @f/%x)",
        "(operand o 0 %x:1)",
        "(result o _ %r)",
        "(= o arith.addi:2)",
        "(= o @f/arith.addi:2:3)",
    ],
)
def test_a_pattern_can_name_parts_of_the_program(pattern):
    assert eggcrate.query(TWINS, pattern).rows == (("@f/arith.addi:2:3",),)


@pytest.mark.parametrize(
    ("pattern", "words"),
    [
        ("(operand o 0 %x)", "may be any of @f/%x, @g/%x"),
        ("(result o 0 %rr)", "did you mean '%r'"),
        ("(spaec v s)", "did you mean 'space'"),
        ("(space v)", "takes 2 arguments"),
        ("(space v s", "never closed"),
        ("space v s", "needs parentheses"),
    ],
)
def test_a_faulty_query_is_wrong_usage(pattern, words):
    with pytest.raises(LookupError, match=words):
        eggcrate.query(TWINS, pattern)


def test_the_command_shows_lines_and_faults():
    def run(*words):
        return command("query", "-", *words, stdin=TWINS.encode())

    assert run("(result _ _ v)").stdout == b"v      line\n@f/%r  2\n"
    assert json.loads(run("(result _ _ v)", "--format=json").stdout) == [{"v": "@f/%r"}]
    assert run("(result _ _ v)", "--format=csv", "--lines").stdout == b"v,line\n@f/%r,2\n"
    assert run('(string-attribute _ "note" s)', "--format=csv").stdout == b"s\n'=1+1\n"
    assert (run("(tensor _)").stdout, run("(result _ 0 %r)").stdout) == (b"no\n", b"yes\n")
    faulty = run("(result o 0 v) (spaec v s)")
    assert (faulty.returncode, faulty.stderr[:12]) == (2, b"<query>:1:17")


def test_rows_are_typed_and_can_be_stored():
    answer = pickle.loads(pickle.dumps(eggcrate.query(TWINS, "result")))
    (row,) = answer.rows
    assert (row.op.sort, row.index, row.value.type, row.value.line, row.value.column) == (
        "Op",
        0,
        "i32",
        2,
        3,
    )
    assert row == ("@f/arith.addi:2:3", 0, "@f/%r")


def test_a_relation_as_a_graph():
    flows = eggcrate.query(SPACES, "flows")
    path = networkx.shortest_path(flows.graph(), "@blend/%local", "@blend/%result")
    assert (len(path), path[1].line) == (3, 7)
    assert flows.graph().edges[path[0], path[1], 0] == {"op": "@blend/arith.select:7:3"}
    assert flows.graph("op", "target").number_of_nodes() == 4
    with pytest.raises(ValueError, match="two of the columns"):
        eggcrate.query(SPACES, "tensor").graph()


def test_containers_are_shown(rules):
    options = rules("""(sort Values (Set Value)) (function all () Values :merge (set-union old new))
        (rule ((result _ _ v)) ((set (all) (set-of v))))""")
    assert eggcrate.query(TWINS, "all", options).rows == (("(set-of @f/%r)",),)


def test_relations_are_listed_with_columns_and_a_sentence(rules):
    options = rules(";; (mine value depth): How deep it is.\n(relation mine (Value i64))")
    listed = {each.name: each for each in eggcrate.relations(options)}
    assert (listed["mine"].columns, listed["mine"].summary) == (
        ("value", "depth"),
        "How deep it is.",
    )
    assert (listed["space"].sorts, listed["space"].topic) == (("Value", "String"), "Inferred facts")
    assert all(each.summary for each in listed.values())
    assert "scf.for/inits" in [each.name for each in eggcrate.relations(dialect="scf.for")]
    with pytest.raises(LookupError, match=r"did you mean 'scf\.for'"):
        eggcrate.relations(dialect="scf.fro")
