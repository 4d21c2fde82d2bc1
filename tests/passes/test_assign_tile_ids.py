import re
from itertools import product

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import assert_expected, facts, mlir_opt, needs_llvm, run_pass

import eggcrate
from eggcrate.backend.passes.sme.coloring import colour

TYPES = {"B": "i8", "H": "f16", "S": "f32", "D": "f64", "Q": "i128"}


def tile_type(element):
    lanes = 128 // int(element[1:])
    return f"vector<[{lanes}]x[{lanes}]x{element}>"


def function(body):
    """`zero S`, `grow %a` and `store %a S` stand for tile operations. `S` is an f32 tile."""
    body = re.sub(r"= zero (\w)", r"= arm_sme.zero : \1", body)
    body = re.sub(
        r"grow (%[\w#]+)",
        r"arm_sme.outerproduct %v, %v acc(\1) : vector<[4]xf32>, vector<[4]xf32>",
        body,
    )
    body = re.sub(
        r"store (%[\w#]+) (\w)",
        lambda m: (
            f"arm_sme.tile_store {m[1]}, %m{m[2]}[%i, %i] : memref<?x?x{TYPES[m[2]]}>, {m[2]}"
        ),
        body,
    )
    body = re.sub(r"\b[BHSDQ]\b", lambda m: tile_type(TYPES[m[0]]), body)
    buffers = "".join(f", %m{letter}: memref<?x?x{element}>" for letter, element in TYPES.items())
    return f"func.func @f(%c: i1, %i: index, %v: vector<[4]xf32>{buffers}) {{\n{body}\nreturn\n}}\n"


def granules(bits, tile):
    """The n-th tile of a width holds every granule whose number leaves the remainder n."""
    return set(range(tile, 16, bits // 8)) if tile < 16 else set()


def all_live(letters):
    made = [f"%t{n} = zero {letter}" for n, letter in enumerate(letters)]
    return function("\n".join(made + [f"store %t{n} {letter}" for n, letter in enumerate(letters)]))


@pytest.mark.parametrize(
    ("letters", "spills"),
    [
        ("B", 0),
        ("BQ", 1),
        ("HH", 0),
        ("HHH", 1),
        ("SSSSSS", 2),
        ("D" * 9, 1),
        ("Q" * 16, 0),
        ("Q" * 17, 1),
        ("QDQSH", 0),
        ("DDDDSS", 0),
        ("QDSQHQ", 1),
    ],
)
def test_widths_overlap(letters, spills):
    text = all_live(letters)
    ids = list(facts(text, "tile").values())
    held = [
        granules(int(TYPES[letter][1:]), tile) for letter, tile in zip(letters, ids, strict=True)
    ]
    union = set().union(*held)
    assert len(union) == sum(map(len, held))
    assert sorted(tile for tile in ids if tile >= 16) == list(range(16, 16 + spills))
    output = run_pass(text, "assign-tile-ids")
    assert [d.code for d in output.diagnostics] == ["tile-spill"] * spills
    assert (
        f"attributes {{arm_sme.tiles_in_use = {sum(0x8000 >> g for g in union)} : i32}} {{"
        in output.text
    )
    assert re.sub(r"( attributes)? \{\S+ = \d+ : i32\}", "", output.text) == text
    assert eggcrate.check(text) == []


LOOPS = {
    "scf": """%r:4 = scf.for %k = %i to %i step %i iter_args(%a = %t0, %b = %t1, %d = %t3, %e = %t4) -> (S, S, S, S) {
          BODY
          scf.yield %a1, %b1, %d1, %e1 : S, S, S, S
        }
        store %r#0 S""",
    "cf": """cf.br ^loop(%t0, %t1, %t3, %t4 : S, S, S, S)
        ^loop(%a: S, %b: S, %d: S, %e: S):
          BODY
          cf.cond_br %c, ^loop(%a1, %b1, %d1, %e1 : S, S, S, S), ^done
        ^done:
        store %a1 S""",
}


@pytest.mark.parametrize("name", LOOPS)
def test_the_value_outside_the_loop_is_spilled(name):
    made = "\n".join(
        f"%t{n} = zero S" + "  // expected-warning {{[tile-spill]}}" * (n == 2) for n in range(5)
    )
    body = "\n".join(f"%{v}1 = grow %{v}" for v in "abde")
    text = function(f"{made}\n{LOOPS[name].replace('BODY', body)}\n" + "store %t2 S\n" * 20)
    ids = facts(text, "tile")
    assert ids["%t2"] == 16
    assert ids["%t0"] == ids["%a"] == ids["%a1"]
    assert {ids[v] for v in ("%a", "%b", "%d", "%e")} == {0, 1, 2, 3}
    (warning,) = run_pass(text, "assign-tile-ids").diagnostics
    assert_expected(text, [warning])
    assert len(warning.notes) == 4


def test_liveness_follows_control_flow():
    text = function("""
        %outer = zero S
        scf.for %k = %i to %i step %i {
          store %outer S
          %later = zero S
        }
        %left = zero S
        scf.if %c {
          store %left S
        } else {
          %right = zero S
          store %right S
        }
        %captured = zero S
        "vendor.repeat"() ({
          store %captured S
          %inside = zero S
          "vendor.end"() : () -> ()
        }) : () -> ()""")
    pairs = {(a[3:], b[3:]) for a, b in eggcrate.query(text, "interferes").rows}
    assert pairs == {
        ("%outer", "%later"),
        ("%later", "%outer"),
        ("%captured", "%inside"),
        ("%inside", "%captured"),
    }


MOVES = {
    "an accumulator lives on": "%a = zero S\n%b = grow %a  // expected-error {{[tile-move]}}\n%d = grow %a\nstore %b S",
    "an accumulator from outside the loop": "%a = zero S\nscf.for %k = %i to %i step %i {\n%b = grow %a  // expected-error {{[tile-move]}}\n}",
    "the second loop swaps": """%a = zero S
        %b = zero S
        %r:2 = scf.for %k = %i to %i step %i iter_args(%x = %a, %y = %b) -> (S, S) {
          %x1 = grow %x
          %y1 = grow %y
          scf.yield %x1, %y1 : S, S
        }
        %s:2 = scf.for %k = %i to %i step %i iter_args(%x = %r#0, %y = %r#1) -> (S, S) {  // expected-error {{[tile-move]}}
          scf.yield %y, %x : S, S
        }""",
    "one start for two accumulators": """%a = zero S
        %r:2 = scf.for %k = %i to %i step %i iter_args(%x = %a, %y = %a) -> (S, S) {  // expected-error {{[tile-move]}}
          %x1 = grow %x
          %y1 = grow %y
          scf.yield %x1, %y1 : S, S
        }""",
    "a choice between two live tiles": """%a = zero S
        %b = zero S
        %r = scf.if %c -> S { scf.yield %a : S } else { scf.yield %b : S }  // expected-error {{[tile-move]}}""",
    "given ids differ along a tie": """%a = arm_sme.zero {tile_id = 0 : i32} : S
        %b = arm_sme.insert_tile_slice %v, %a[%i] {tile_id = 1 : i32} : vector<[4]xf32> into S  // expected-error {{[tile-move]}}""",
    "given ids overlap": """%a = arm_sme.zero {tile_id = 0 : i32} : H
        %b = arm_sme.zero {tile_id = 2 : i32} : S  // expected-error {{[tile-move]}}
        store %a H""",
    "a given id does not exist": "%a = arm_sme.zero {tile_id = 4 : i32} : S  // expected-error {{[invalid-ir]}}",
}


@pytest.mark.parametrize("name", MOVES)
def test_a_tie_that_needs_a_move_is_an_error(name):
    text = function(MOVES[name])
    with pytest.raises(eggcrate.InputError) as caught:
        eggcrate.opt(text, ["assign-tile-ids"])
    assert_expected(text, caught.value.diagnostics)


NO_MOVE = function("""
    %a = zero S
    %same = scf.for %k = %i to %i step %i iter_args(%x = %a) -> S {
      scf.yield %x : S
    }
    store %same S
    %copy = arm_sme.copy_tile %a : S
    %r = scf.if %c -> S {
      %b = grow %a
      scf.yield %b : S
    } else {
      %d = grow %a
      scf.yield %d : S
    }
    %kept = arm_sme.zero {tile_id = 1 : i32} : H
    store %r S
    store %copy S
    store %kept H""")


def test_ties_that_need_no_move():
    ids = facts(NO_MOVE, "tile")
    assert {ids[v] for v in ("%a", "%same", "%b", "%d", "%r")} == {ids["%a"]}
    assert ({ids["%a"], ids["%copy"]}, ids["%kept"]) == ({0, 2}, 1)


@needs_llvm
@pytest.mark.parametrize("form", [[], ["--mlir-print-op-generic"]])
def test_upstream_accepts_the_ids(form):
    output = run_pass(mlir_opt(NO_MOVE, *form), "assign-tile-ids").text
    printed = mlir_opt(output)
    assert printed.count("tile_id") == printed.count(" arm_sme.") == 9
    assert "arm_sme.tiles_in_use = 65535 : i32" in printed


def test_each_function_has_its_own_tiles():
    text = (
        all_live("BB")
        + all_live("BB").replace("@f", "@g")
        + "func.func @h(%t: vector<[4]x[4]xf32>) { return }"
    )
    assert sorted(facts(text, "tile").values()) == [0, 0, 16, 16]
    assert run_pass(text, "assign-tile-ids").text.count("tiles_in_use") == 2


def is_valid(graph, tiles):
    held = {node: granules(graph.nodes[node]["bits"], tile) for node, tile in tiles.items()}
    return not any(held[a] & held[b] for a, b in graph.edges if a in held and b in held)


@st.composite
def graphs(draw):
    graph = nx.Graph()
    for node in range(draw(st.integers(2, 7))):
        graph.add_node(
            node, bits=draw(st.sampled_from([8, 16, 16, 32, 32, 32])), cost=draw(st.integers(1, 9))
        )
        graph.add_edges_from((node, other) for other in range(node) if draw(st.booleans()))
    return graph


@given(graphs())
def test_colouring_spills_only_if_it_must(graph):
    tiles = colour(graph)
    assert is_valid(graph, tiles)
    choices = product(*(range(bits // 8) for _, bits in graph.nodes(data="bits")))
    fits = any(is_valid(graph, dict(enumerate(choice))) for choice in choices)
    assert (len(tiles) == len(graph)) == fits


@given(st.randoms(use_true_random=False))
def test_colouring_finds_a_planted_assignment(random):
    """Tiles come and go in a nearly full ZA, so an assignment without spills exists."""
    graph, live = nx.Graph(), {}
    for node in range(120):
        while True:
            bits = random.choice([16, 32, 32, 64, 64, 64, 128])
            taken = set().union(*live.values())
            free = [g for tile in range(bits // 8) if not (g := granules(bits, tile)) & taken]
            if free:
                break
            del live[random.choice(list(live))]
        graph.add_node(node, bits=bits, cost=1)
        graph.add_edges_from((node, other) for other in live)
        live[node] = random.choice(free)
    tiles = colour(graph)
    assert is_valid(graph, tiles)
    assert len(tiles) == len(graph)


def test_one_wide_tile_is_spilled_rather_than_four_narrow_ones():
    graph = nx.complete_graph(5)
    nx.set_node_attributes(
        graph, {n: {"bits": 32 if n else 8, "cost": 2 if n else 3} for n in graph}
    )
    assert set(colour(graph)) == {1, 2, 3, 4}


def test_a_tile_that_no_operation_names_does_not_unsettle_the_mask():
    text = """!t = vector<[4]x[4]xi32>
    func.func @f(%idle: !t, %stored: !t, %m: memref<4x4xi32>, %i: index) -> !t {
      %wide = arm_sme.zero : vector<[16]x[16]xi8>
      arm_sme.tile_store %stored, %m[%i, %i] : memref<4x4xi32>, !t
      return %idle : !t
    }"""
    for name in ("assign-tile-ids", "allocate-tiles"):
        assert "arm_sme.tiles_in_use" in run_pass(text, name).text
