"""Rewrites that only a solver tells apart. `make prove` judges the built-in ones."""

import math

import pytest
import z3
from support import IS_THOROUGH

import eggcrate
from eggcrate._soundness.harness import Harness
from eggcrate._soundness.proofs.integers import AsIntegers
from eggcrate._soundness.proofs.prover import Prover
from eggcrate._soundness.rewrites import judge, rewrites_of

SMALL = """(relation small (Value))
(rule ((constant v n) (>= n 0) (< n 8)) ((small v)))
(rule ((small a) (flows _ a b)) ((small b)))
"""
CLAIM = "(ensure (small v) (>= (value-of v) 0) (< (value-of v) 8))"
MASK = "(refine (arith.andi x (int 7)) x :when ((small x)))"

# Each with a part of its counterexample. The usual run takes the first few.
WRONG = {
    '(refine (arith.select c (int -1) b :type "i1") (arith.ori c b) :cost 0)': "poison",
    '(rewrite (arith.andi c b :type "i1") (arith.select c b (int 0)))': "the left side took",
    "(refine (arith.subi (int 0) x) (arith.divsi x (int -1)))": "division overflows",
    """(refine (arith.shrui (arith.shli x (int 4)) (int 4)) (arith.andi x (int 268435455))
         :when ((>= (bit-width (type x)) 32) (<= (bit-width (type x)) 33)))""": "i33",
    """(rule ((= r (arith.cmpi (arith.muli x x :type "i32") (int 1522756) :predicate ne)))
         ((becomes r (int -1 :type "i1"))))""": "1522756",
    '(refine (arith.addf a b) (arith.addf a b :flags "nnan"))': "poison, not nan",
    """(refine (arith.andi x (int 9223372036854775807)) x
         :when ((> (bit-width (type x)) 64)))""": "i65",
    """(refine (arith.select c (arith.divui x y) (arith.divui x z))
               (arith.divui x (arith.select c y z)))""": "division by zero",
    """(rewrite (arith.addi a a :flags "nsw") (arith.muli a (int 2))
         :when ((> (bit-width (type a)) 2)))""": "the left side took",
    """(refine (arith.subi (int 0) (arith.divsi x (int n))) (arith.divsi x (int (- 0 n)))
         :when ((!= n 1)))""": "divsi",
    "(refine (arith.subi a (int n) :flags f) (arith.addi a (int (- 0 n)) :flags f))": "poison",
    """(refine (arith.divsi x c) (arith.shrsi x (int (log2 n)))
         :when ((constant c n) (> n 1000) (= 0 (& n (- n 1)))))""": "divsi",
    "(refine (arith.truncf (arith.truncf x)) (arith.truncf x))": "f64",
    "(refine (arith.fptosi (arith.sitofp x)) x)": "sitofp",
    """(refine (arith.mulf x (float 0.0) :flags f) (float 0.0)
         :when ((allows f "nsz ninf")))""": "nan",
    "(refine (vector.transpose (vector.transpose a :permutation p) :permutation p) a)": "2x2x2",
    """(refine (vector.shape_cast
           (arith.select (arith.cmpi (arith.muli a a) (int 1522756) :predicate eq) b a))
         (vector.shape_cast a))""": "1522756",
}
# Each with what its proof assumes.
RIGHT = {
    "(rewrite (arith.subi (arith.addi a b) (arith.addi a c)) (arith.subi b c))": "",
    "(rewrite (arith.divsi x (int -1)) (arith.subi (int 0) x))": "",
    """(refine (arith.addf (arith.mulf a b :flags f) c :flags g) (math.fma a b c :flags (& f g))
         :when ((allows (& f g) "contract")))""": "over the reals",
    SMALL + CLAIM + MASK: "given the claim about 'small'",
    """(relation ones (Expr))
       (rule ((= e (int -1))) ((ones e)))
       (rule ((= e (arith.ori _ (int -1)))) ((ones e)))
       (refine (arith.andi x m) x :when ((ones m)))""": "",
    """(rewrite (arith.cmpi (arith.addi x y :flags "nsw") x :predicate sgt)
                (arith.cmpi y (int 0) :predicate sgt))""": "",
    "(refine (arith.subi x (arith.muli (arith.divui x y) y)) (arith.remui x y))": "",
    "(rule ((= r (arith.subi (arith.ori x y) (arith.xori x y)))) ((union r (arith.andi x y))))": "",
    """(refine (arith.divui x c) (arith.shrui x (int (log2 n)))
         :when ((constant c n) (> n 0) (= 0 (& n (- n 1)))))""": "",
    """(refine (arith.cmpi (arith.extsi a) (arith.extsi b) :predicate p)
               (arith.cmpi a b :predicate p) :when ((= (type a) (type b))))""": "",
    '(refine (index.cmp a a :pred "\\"ule\\"") (int -1))': "",
    "(refine (arith.mulf x (float 2.0)) (arith.addf x x))": "",
}


BRANCH = "(scf.if c (region (exprs) (exprs a)) (region (exprs) (exprs b)))"
GENERIC = "(linalg.generic a o (region (exprs x y) (exprs {})) :indexing_maps m :iterator_types i)"
# Each with a part of its counterexample, as above.
WRONG_COMPOUNDS = {
    "(rewrite (result 1 (arith.mului_extended a b)) (arith.muli a b))": "mului_extended",
    f"(refine {BRANCH} (arith.select c b a))": "scf.if",
    f"""(refine {GENERIC.format("(arith.muli x (int 2))")}
                {GENERIC.format("(arith.muli x x)")})""": "linalg.generic",
    "(refine (scf.if (arith.xori c (int -1)) yes no) (scf.if c yes no))": "arith.xori",
    "(refine (arith.mulsi_extended a (int 1)) (exprs a (int 0)))": "result 1",
    """(refine (scf.for l u s first (region (exprs i sum) (exprs x))) x
         :when ((invariant x (exprs i sum))))""": "scf.for",
    """(refine (scf.if c (region (exprs) (exprs (arith.divui a (int 3))))
                         (region (exprs) (exprs (int 411522))))
               (int 411522) :when ((= a (int 1234569))))""": "1234569",
}
RIGHT_COMPOUNDS = {
    "(refine (arith.addui_extended a (int 0)) (exprs a (int 0)))": "",
    f"(refine {BRANCH} (arith.select c a b))": "",
    "(refine (result 0 (arith.mului_extended a b)) (arith.muli a b))": "",
}
FLIP = """import eggcrate

@eggcrate.operation("my.flip", "(tensor<4xf32>) -> tensor<4xf32>")
def flip(x):
    return x.updated(x.elements[::-1])
"""


def some(cases, count):
    return list(cases.items())[: None if IS_THOROUGH else count]


@pytest.fixture
def loaded(tmp_path):
    def load(text):
        (tmp_path / "rules.egg").write_text(text)
        harness = Harness(eggcrate.Options(rules=[tmp_path / "rules.egg"]))
        return harness, rewrites_of(harness)[0]

    return load


@pytest.mark.parametrize(("text", "shown"), some(WRONG, 5) + some(WRONG_COMPOUNDS, 3))
def test_a_subtly_wrong_rewrite_is_refuted(loaded, text, shown):
    found = judge(*loaded(text), seed=0)
    assert found.status == "refuted"
    assert shown in found.violation.message + found.program


@pytest.mark.parametrize(("text", "proviso"), some(RIGHT, 4) + some(RIGHT_COMPOUNDS, 1))
def test_a_right_rewrite_is_proved(loaded, text, proviso):
    found = judge(*loaded(text), seed=0)
    assert (found.status, found.reason) == ("proved", proviso)
    assert {"f64", "i128", "index"} & set(found.types)


@pytest.mark.parametrize(
    ("text", "obstacle"),
    [
        (SMALL + MASK, "'small' has no claim"),
        (SMALL + CLAIM + MASK.replace("7", "3"), "it does not follow from the claim about 'small'"),
        ("(refine (math.log (math.exp x)) x)", "the solver does not know one of its functions"),
        (
            '(refine (arith.addi x (int 300) :type "i8") x)',
            "it matches none of the types that the solver knows",
        ),
    ],
)
def test_what_is_not_proved_has_a_reason(loaded, text, obstacle):
    harness, rule = loaded(text)
    prover = Prover(harness.library, rule, math.inf)
    for _ in prover.suspicions():
        break
    assert (prover.obstacle, prover.types) == (obstacle, ())


def test_a_wrong_rule_about_elements_is_blamed(tmp_path):
    (tmp_path / "flip.py").write_text(FLIP)
    (tmp_path / "flip.egg").write_text(
        '(pure "my.flip") (refine (at (my.flip x) i) (at x i) :name "unflipped")'
    )
    options = eggcrate.Options(rules=[tmp_path / "flip.egg"], semantics=[tmp_path / "flip.py"])
    found = eggcrate.soundness(options, programs=0).counterexample
    assert (found.rule.name, "my.flip" in found.program) == ("unflipped", True)


def test_a_rewrite_without_specimens_is_tried_on_its_tests(loaded, tmp_path):
    (tmp_path / "rules.mlir").write_text(
        """func.func @test(%a: tensor<?xi8>, %b: i8) -> (index, i8) {
          %rank = tensor.rank %a : tensor<?xi8>
          return %rank, %b : index, i8
        }"""
    )
    harness, rule = loaded(
        """(relation ranks (Expr Expr))
        (rule ((= r (tensor.rank a))) ((ranks r a)))
        (rule ((ranks r a)) ((becomes r (int 0 :type "index"))) :name "rank")"""
    )
    found = judge(harness, rule, seed=0)
    assert found.status == "refuted"
    assert "%a: tensor<?xi8>) -> (index)" in found.program


def test_nothing_hard_is_proved_without_time(loaded):
    harness, rule = loaded("(refine (arith.mulf x (float 2.0)) (arith.addf x x))")
    assert judge(harness, rule, seed=0, seconds=0).status == "tested"


def test_a_rewrite_of_views_is_checked_on_symbolic_elements(loaded):
    text = "(refine (vector.shape_cast (vector.shape_cast a)) (vector.shape_cast a))"
    found = judge(*loaded(text), seed=0)
    assert found.status == "tested" and "for all elements" in found.reason


@pytest.mark.parametrize("is_signed", [False, True])
def test_integers_lose_no_model_of_bit_vectors(is_signed):
    a, b = z3.BitVecs("a b", 3)
    terms = [a + b, a - b, a * b, a / b, z3.UDiv(a, b), z3.SRem(a, b), z3.URem(a, b), a ^ b, -a]
    terms += [a & 3, a >> 1, z3.LShR(a, 2), z3.Extract(2, 0, z3.SignExt(2, a) * z3.ZeroExt(2, b))]
    pairs = [(x, y) for x in range(8) for y in range(8)][:: 1 if IS_THOROUGH else 5]
    for x, y in pairs:
        values = (a, z3.BitVecVal(x, 3)), (b, z3.BitVecVal(y, 3))
        known = (term == z3.simplify(z3.substitute(term, *values)) for term in terms)
        integers, solver = AsIntegers(a.ctx, is_signed), z3.SimpleSolver()
        solver.add(integers.truth(formula := z3.And(a == x, b == y, *known)), *integers.axioms)
        assert solver.check() == z3.sat, formula


@pytest.mark.parametrize(
    ("source", "is_merged"),
    [
        ("arith.shli %b, %c : i8", False),
        ("arith.shli %b, %eight : i8", False),
        ("arith.fptosi %large : f32 to i8", False),
        ("arith.shli %b, %seven : i8", True),
    ],
)
def test_extraction_keeps_the_guard_that_proofs_assume(tmp_path, source, is_merged):
    (tmp_path / "rules.egg").write_text(next(iter(RIGHT)))
    program = f"""func.func @f(%b: i8, %c: i8) -> (i8, i8, i8, i8) {{
      %seven = arith.constant 7 : i8
      %eight = arith.constant 8 : i8
      %large = arith.constant 1000.0 : f32
      %a = {source}
      %p = arith.addi %a, %b : i8
      %q = arith.addi %a, %c : i8
      %left = arith.subi %p, %q : i8
      %right = arith.subi %b, %c : i8
      return %p, %q, %left, %right : i8, i8, i8, i8
    }}"""
    output = eggcrate.opt(program, ["saturate"], eggcrate.Options(rules=[tmp_path / "rules.egg"]))
    assert ("%left, %left" in output.text) == is_merged
