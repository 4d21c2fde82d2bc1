"""What extraction does beyond single values: regions, joint wins and code motion."""

import random
import re

import pytest
from support import IS_THOROUGH, mlir_opt, needs_llvm, run_pass

import eggcrate

RULES = """
(pure "t.map") (pure "t.pair") (pure "t.sin") (pure "t.cos") (pure "t.sincos") (pure "t.late")
(pure "t.unless") (pure "t.sum")
(cost "t.sin" 100) (cost "t.cos" 100) (cost "t.sincos" 150) (cost "t.unless" 50) (cost "t.sum" 999)
(refine (t.map (t.map x (region (exprs a) (exprs f))) (region (exprs b) (exprs g)))
        (t.map x (region (exprs a) (exprs (substituted g (exprs b) (exprs f))))))
(refine (t.unless c (region (exprs) (exprs a))) (arith.select c (int 0) a))
(refine (t.sum n k)
        (scf.for k n k k (region (exprs i acc) (exprs (arith.xori acc (arith.muli n k))))))
(pure "t.root")
(cost (t.root _ :type (tensor-type (list _ _) _)) 500)
(rewrite (t.root (linalg.transpose a into :permutation p))
         (linalg.transpose (t.late a :type (type a)) into :permutation p))
(rule ((= s (t.sin x)) (= c (t.cos y)) (= t (type x)))
      ((let both (t.sincos x y :type (tuple-type t t)))
       (union s (result 0 both)) (union c (result 1 both))))
"""
PROGRAM = """
func.func @maps(%t: tensor<8xf32>, %k: f32) -> tensor<8xf32> {
  %p = "t.map"(%t) ({
  ^bb0(%x: f32):
    %y = arith.mulf %x, %k : f32
    "t.yield"(%y) : (f32) -> ()
  }) : (tensor<8xf32>) -> tensor<8xf32>
  %q = "t.map"(%p) ({
  ^bb0(%x: f32):
    %y = math.tanh %x : f32
    "t.yield"(%y) : (f32) -> ()
  }) : (tensor<8xf32>) -> tensor<8xf32>
  return %q : tensor<8xf32>
}
func.func @guards(%c: i1, %a: i32, %b: i32) -> (i32, i32) {
  %p = "t.unless"(%c) ({
    %d = arith.divsi %a, %b : i32
    "t.yield"(%d) : (i32) -> ()
  }) : (i1) -> i32
  %q = "t.unless"(%c) ({
    %d = arith.subi %a, %b : i32
    "t.yield"(%d) : (i32) -> ()
  }) : (i1) -> i32
  return %p, %q : i32, i32
}
func.func @loop(%n: index, %k: index) -> index {
  %r = "t.sum"(%n, %k) : (index, index) -> index
  return %r : index
}
func.func @together(%x: f32, %y: f32) -> (f32, f32) {
  %s = "t.sin"(%x) : (f32) -> f32
  %late = "t.late"(%y) : (f32) -> f32
  %c = "t.cos"(%late) : (f32) -> f32
  return %s, %c : f32, f32
}
func.func @destination(%a: tensor<2x3xi8>, %into: tensor<3x2xi8>) -> tensor<3x2xi8> {
  %t = linalg.transpose ins(%a : tensor<2x3xi8>) outs(%into : tensor<3x2xi8>) permutation = [1, 0]
  %r = "t.root"(%t) : (tensor<3x2xi8>) -> tensor<3x2xi8>
  return %r : tensor<3x2xi8>
}
func.func @apart(%x: f32) -> (f32, f32) {
  %s = "t.sin"(%x) : (f32) -> f32
  %y = "t.read"() : () -> f32
  %c = "t.cos"(%y) : (f32) -> f32
  return %s, %c : f32, f32
}
"""


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    path = tmp_path_factory.mktemp("rules") / "regions.egg"
    path.write_text(RULES)
    return run_pass(PROGRAM, "saturate", rules=[path]).text


def names(text, function):
    body = text.partition(f"@{function}(")[2].partition("\n}")[0]
    return " ".join(re.findall(r"\b(?:t|arith|math|scf)\.(\w+)", body))


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        ("maps", "map mulf tanh yield"),
        ("guards", "unless divsi yield constant subi select"),
        ("loop", "muli for xori yield"),
        ("together", "late sincos"),
        ("destination", "late"),
        ("apart", "sin read cos"),
    ],
)
def test_regions_and_joint_wins(output, function, expected):
    assert names(output, function) == expected


@needs_llvm
def test_upstream_reads_new_regions(output):
    assert "scf.for" in mlir_opt(output)


@pytest.mark.parametrize("save", [str, lambda text: text.replace("\n", "\r\n").replace("  ", "\t")])
def test_what_moves_keeps_its_text(save):
    before = """func.func @f(%a: i32, %b: i32, %l: index, %n: index, %c: i1) {
  %rare = arith.divsi   %a, %b : i32  // Seldom needed.
  scf.for %i = %l to %n step %n {
    // The same in each trip.
    %p = arith.muli %a,
        %b : i32 loc("x.c":1:2)
    "t.use"(%p) : (i32) -> ()
  }
  scf.if %c {
    %one = arith.constant 1 : i32
    "t.use"(%rare, %one) : (i32, i32) -> ()
  } else {
    %unit = arith.constant 1 : i32
    "t.use"(%unit) : (i32) -> ()
  }
  return
}"""
    after = """func.func @f(%a: i32, %b: i32, %l: index, %n: index, %c: i1) {
  // The same in each trip.
  %p = arith.muli %a,
      %b : i32 loc("x.c":1:2)
  scf.for %i = %l to %n step %n {
    "t.use"(%p) : (i32) -> ()
  }
  %one = arith.constant 1 : i32
  scf.if %c {
    %rare = arith.divsi   %a, %b : i32  // Seldom needed.
    "t.use"(%rare, %one) : (i32, i32) -> ()
  } else {
    "t.use"(%one) : (i32) -> ()
  }
  return
}"""
    assert run_pass(save(before), "saturate").text == save(after)


def test_an_invariant_that_regrouping_makes_leaves_a_loop_of_branches():
    text = """func.func @f(%a: i32, %b: i32) {
  cf.br ^loop
^loop:
  %i, %more = "t.next"() : () -> (i32, i1)
  %p = arith.muli %i, %a : i32
  %q = arith.muli %p, %b : i32
  "t.use"(%q) : (i32) -> ()
  cf.cond_br %more, ^loop, ^end
^end:
  return
}"""
    assert names(run_pass(text, "saturate").text, "f") == "muli next muli use"


def random_function(seed):
    """Loops and branches that compute, divide and store, and reuse the names of their values."""
    chance, lines = random.Random(seed), []
    operators = ["addi", "muli", "subi", "xori", "divui", "remui", "addi", "muli"]

    def block(values, depth):
        for _ in range(chance.randint(2, 5)):
            name, kind = f"%v{len(values)}", chance.random() * (1 if depth < 3 else 0.7)
            a, b = chance.choice(values[-3:]), chance.choice(values)
            if kind < 0.1:
                lines.append(f"{name} = arith.constant {chance.randint(0, 3)} : index")
            elif kind < 0.6:
                lines.append(f"{name} = arith.{chance.choice(operators)} {a}, {b} : index")
            elif kind < 0.7:
                lines.append(f"memref.store {a}, %m[%c{chance.randint(0, 1)}] : memref<2xindex>")
                continue
            elif kind < 0.85:
                lines.append(f"{(test := f'%test{len(lines)}')} = arith.cmpi ult, {a}, {b} : index")
                lines.append(f"{name} = scf.if {test} -> index {{")
                lines.append(f"scf.yield {block(values[:], depth + 1)} : index\n}} else {{")
                lines.append(f"scf.yield {block(values[:], depth + 1)} : index\n}}")
            else:
                index, carried = f"%i{depth}", f"%carried{depth}"
                bound = chance.choice(["%n", "%c3"])
                head = f"{index} = %c0 to {bound} step %c1 iter_args({carried} = {a})"
                lines.append(f"{name} = scf.for {head} -> index {{")
                last = block([*values, index, carried], depth + 1)
                lines.append(f"scf.yield {last} : index\n}}")
            values.append(name)
        return values[-1]

    lines += (f"%c{n} = arith.constant {n} : index" for n in (0, 1, 3))
    lines.append("%n = arith.andi %a, %c3 : index")
    last = block(["%a", "%b"], 0)
    head = f"func.func @f{seed}(%a: index, %b: index, %m: memref<2xindex>) -> index {{"
    return "\n".join([head, *lines, f"return {last} : index", "}\n"])


def test_random_nests_keep_their_meaning():
    text = "".join(map(random_function, range(150 if IS_THOROUGH else 3)))
    output = run_pass(text, "saturate")
    assert output.diagnostics == ()
    comparisons = eggcrate.compare(text, output.text, inputs=20, solver_work=0)
    assert "refuted" not in {each.verdict for each in comparisons} >= {"tested"}
