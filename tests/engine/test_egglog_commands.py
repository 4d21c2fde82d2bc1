"""`subsume`, `let` outside a rule, and the cost of a constructor."""

import pytest
from support import marked_place

import eggcrate

PROGRAM = """func.func @f(%x: i32, %y: i32) -> (i32, i32, i32, i32, i32, i32) {
  %two = arith.constant 2 : i32
  %a = "t.cheap"(%x) : (i32) -> i32
  %b = "t.listed"(%x, %y) : (i32, i32) -> i32
  %c = "t.late"(%y) : (i32) -> i32
  %d = "t.scale"(%x, %two) : (i32, i32) -> i32
  %e = "t.scale"(%x, %y) : (i32, i32) -> i32
  %f = arith.maxsi %x, %y : i32
  return %a, %b, %c, %d, %e, %f : i32, i32, i32, i32, i32, i32
}
"""
RULES = """
(let high 50)
(let $two (int 2))
(constructor t.cheap (Expr) Expr) (constructor t.dear (Expr) Expr :cost high)
(constructor t.scale (Expr Expr) Expr :cost 60) (pure "t.listed") (pure "t.late")
(rewrite (t.cheap x) (t.dear x) :subsume)
(refine (t.listed xs...) (t.dear xs...) :subsume)
(rule ((= e (t.late x))) ((union e (t.dear x :type "i32")) (subsume (t.late x))))
(refine (t.scale x $two) (t.dear x x))
(rewrite (arith.maxsi a b) (t.dear a b b) :subsume)
;; It would match only after the term has been subsumed.
(rule ((= e (t.dear x)) (= e (t.cheap x))) ((becomes e x)))
"""
TERMS = """
(datatype Math (Num i64) (Add Math Math) (Double Math :cost 9) (Shift Math :cost 2))
(constructor Twice (Math) Math :cost 0)
(constructor Hidden (Math) Math :unextractable)
(relation shown (Math))
(let one (Num 1))
(let sum (Double one))
(rewrite (Double x) (Add x x)) (rewrite (Double x) (Hidden x)) (rewrite (Double x) (Twice x))
(rewrite (Twice x) (Add x x) :subsume)
(rewrite (Add one one) (Shift one))
(rule ((= e (Double one))) ((shown e)))
"""


def options(tmp_path, rules):
    (tmp_path / "rules.egg").write_text(rules)
    return eggcrate.Options(rules=[tmp_path / "rules.egg"])


def test_a_subsumed_operation_gives_way_to_a_dearer_one(tmp_path):
    text = eggcrate.opt(PROGRAM, ["saturate"], options(tmp_path, RULES)).text
    assert [line.strip().partition(" :")[0] for line in text.splitlines()[1:7]] == [
        '%a = "t.dear"(%x)',
        '%b = "t.dear"(%x, %y)',
        '%c = "t.dear"(%y)',
        '%d = "t.dear"(%x, %x)',
        '%e = "t.scale"(%x, %y)',
        '%f = "t.dear"(%x, %y, %y)',
    ]


@pytest.mark.parametrize(
    ("cost", "shown"), [("1", "(Shift (Num 1))"), ("3", "(Add (Num 1) (Num 1))")]
)
def test_a_query_shows_the_cheapest_term(tmp_path, cost, shown):
    rules = TERMS.replace(":cost 2", f":cost {cost}")
    assert eggcrate.query(PROGRAM, "shown", options(tmp_path, rules)).rows == ((shown,),)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("(let a 1) (let ¦a 2)", "already declared"),
        ("(let a (arith.addi ¦x (int 1)))", "no earlier 'let' defines 'x'"),
        ("(let a 1) (relation r (i64)) (rule ((r b)) ((let ¦a b)))", "already the name"),
        ("(datatype M (A :cost ¦-1))", "from 0 up"),
        ("(birewrite (t.a x) (t.b x) ¦:subsume)", "both sides"),
        ("(relation r (Expr)) (rule ((r e)) ((subsume ¦e)))", "can be subsumed"),
        (
            "(let a0 1)"
            + "".join(f"(let a{n + 1} {'¦' * (n == 12)}(+ a{n} a{n}))" for n in range(40)),
            "too large",
        ),
    ],
)
def test_errors(tmp_path, rules, message):
    with pytest.raises(eggcrate.InputError) as raised:
        eggcrate.check(PROGRAM, options(tmp_path, rules.replace("¦", "")))
    (error,) = raised.value.diagnostics
    assert ((error.line, error.column), message in error.message) == (marked_place(rules), True)
