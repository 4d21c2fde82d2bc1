"""Remarks, derivations of equalities, missed rules, and rules that can never apply."""

import json

import pytest
from support import IS_THOROUGH
from support.commands import command

import eggcrate
from eggcrate.backend.engine.language import built_in
from eggcrate.backend.engine.language.impossible_terms import attribute_problem, term_problem

PROGRAM = """\
func.func @f(%x: f32, %i: i32, %j: i32, %c: i1) {
  %z = arith.constant 0 : i32
  %a = "t.id"(%x) : (f32) -> f32
  %b = "t.inner"(%a) : (f32) -> f32
  %e = "t.wrap"(%b) : (f32) -> f32
  %g = "t.outer"(%e) {mode = 1} : (f32) -> f32
  %p = arith.andi %i, %j : i32
  %q = arith.andi %j, %i : i32
  %r = arith.xori %p, %i : i32
  %y = arith.ori %r, %z : i32
  %w = arith.ori %y, %z : i32
  %l = arith.cmpi ugt, %i, %j : i32
  %n = "t.effect"(%x) : (f32) -> f32
  %o = "t.outer"(%n) : (f32) -> f32
  %lo, %hi = "t.pair"(%i) : (i32) -> (i32, i32)
  %s = scf.if %c -> i32 {
    scf.yield %i : i32
  } else {
    scf.yield %j : i32
  }
  "t.use"(%g, %q, %w, %l, %o, %hi, %s) : (f32, i32, i32, i1, f32, i32, i32) -> ()
  return
}
"""
RULES = """\
(pure "t.id") (pure "t.inner") (pure "t.wrap") (pure "t.outer") (pure "t.pair")
(pure "t.made") (cost "t.inner" 5) (cost "t.dear" 50) (cost "arith.xori" 30)
(refine (t.id x) (t.made x) :cost 0 :name "first")
(refine (t.inner (t.made x)) (t.fast x) :name "second")
(refine (t.wrap x) (t.dear x) :name "dear")
(refine (arith.xori a b) (arith.divsi a b) :name "traps")
(refine (t.outer (t.effect x)) x :name "deep")
(refine (arith.cmpi a b :predicate slt) (int 0) :name "less")
(refine (arith.cmpi a a :predicate _) (int 0) :name "same")
(refine (arith.ori a (int n)) a :when ((>= n 0) (> n 3)) :name "large")
(refine (arith.cmpi a _ :predicate _) a :name "retyped")
(refine (result 1 (t.pair x)) x :name "high")
(relation masked (Expr Expr))
(rule ((= e (arith.andi a b))) ((masked e a)) :name "masks")
(constructor twin (Expr) Expr)
(rule ((= e (t.wrap x))) ((union e (twin x))))
(rule ((arith.ori o r a b) (constant b n) (> n 9)) ((remark o "big" "big")) :name "plain")
"""


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    path = tmp_path_factory.mktemp("rules") / "mine.egg"
    path.write_text(RULES)
    return eggcrate.Options(rules=[path], remarks=True, codes={"not-rewritten": "off"})


def test_remarks_name_rules_and_costs_at_the_places_of_the_input(options):
    with eggcrate.timing() as timing:
        output = eggcrate.opt(PROGRAM, ["saturate"], options)
    told = {(d.line, d.notes[0].message): d for d in output.diagnostics if d.notes}
    later = told[4, "by the rule 'second'"]  # It matches only what the first sweep has made.
    assert later.message.endswith("into (t.fast %x); cost 6 -> 1")
    assert (later.notes[0].file, later.notes[0].line) == (str(options.rules[0]), 4)
    assert {(3, "by the rule 'first'"), (16, "by the rule 'branch-to-select'")} <= told.keys()
    matches = {each.name: each.matches for each in timing.rewrites}
    assert (matches["second"] > 0, matches["less"], "commute-andi" in matches) == (True, 0, True)
    quiet = eggcrate.opt(PROGRAM, ["saturate"], eggcrate.Options(rules=options.rules))
    assert quiet.text == output.text
    assert [d.code for d in quiet.diagnostics] == ["not-rewritten"]


def test_many_changes_of_a_kind_are_summed_up_also_in_json(tmp_path):
    body = "".join(f"  %d{n} = arith.divui %x, %x : i32\n" for n in range(20))
    (tmp_path / "a.mlir").write_text(f"func.func @f(%x: i32) {{\n{body}  return\n}}\n")
    done = command("opt", tmp_path / "a.mlir", "--saturate", "--remarks", "--format", "json")
    *single, rest = json.loads(done.stderr)
    assert [each["line"] for each in single] == [2, 3, 4]
    assert rest["message"].startswith("deleted 17 more unused operations (17 arith.divui)")


@pytest.mark.parametrize(
    ("rule", "value", "outcome", "words"),
    [
        ("dear", "5", "too-dear", "cost 1 -> 50"),
        ("deep", "%o", "no-match", 'nothing says (pure "t.effect")'),
        ("large", "%w", "condition-failed", "(> n 3) does not hold, with n = 0"),
        ("plain", None, "condition-failed", "(> n 9) does not hold, with n = 0"),
        *[
            ("second", "%b", "applied", "cost 6 -> 1"),
            ("mine.egg:6", "%r", "unsafe", "may trap"),
            ("deep", "%g", "no-match", "also has the attribute 'mode'"),
            ("deep", "%p", "no-match", "%p, a result of arith.andi"),
            ("less", None, "no-match", ":predicate slt, where the program has u"),
            ("same", None, "no-match", "a, which is %i, where the program has %j"),
            ("retyped", None, "condition-failed", "another type"),
            ("high", "%hi", "applied", "%i"),
            ("factor-sum", None, "no-match", "the program has no arith.add"),
        ]
        * IS_THOROUGH,
    ],
)
def test_why_not_tells_how_far_a_rule_got(options, rule, value, outcome, words):
    best = eggcrate.why_not(PROGRAM, rule, value, options)[0]
    assert (best.outcome, words in best.message) == (outcome, True), best.message


def test_a_rule_of_fusion_is_named_and_found(rules):
    text = """func.func @f(%a: tensor<8xf32>) -> tensor<8xf32> {
      %r = "t.neg"(%a) : (tensor<8xf32>) -> tensor<8xf32>
      %b = linalg.exp ins(%r : tensor<8xf32>) outs(%a : tensor<8xf32>) -> tensor<8xf32>
      return %b : tensor<8xf32>
    }"""
    options = rules('(pure "t.neg") (refine (at (t.neg x) i) (arith.negf (at x i)) :name "neg")')
    (attempt,) = eggcrate.why_not(text, "neg", None, options)
    assert (attempt.outcome, attempt.line, "fused" in attempt.message) == ("applied", 2, True)


def test_an_equality_is_derived_step_by_step(options):
    (steps,) = eggcrate.why(PROGRAM, "=", ["%p", "%q"], options)
    assert [(*step.arguments, step.rule) for step in steps] == [
        ("@f/%p", "(arith.andi %i %j)", None),
        ("@f/%q", "(arith.andi %j %i)", None),
        (*steps[2].arguments, "commute-andi"),
        ("@f/%p", "@f/%q", None),
    ]
    assert steps[-1].premises == (0, 1, 2)
    (chain,) = eggcrate.why(PROGRAM, "=", ["%w", "%r"], options)
    assert chain[-1].relation == "becomes"
    assert sum(step.rule == "or-zero" for step in chain) == 2


def test_query_reads_the_e_graph(options):
    assert ("@f/%a", "(t.made %x)") in eggcrate.query(PROGRAM, "becomes", options).rows
    assert eggcrate.query(PROGRAM, "twin", options).rows == (("@f/%b", "@f/%e"),)
    found = eggcrate.query(PROGRAM, "(masked e %j) (= t (type e))", options)
    assert found.rows == (("@f/%p", "i32"), ("@f/%q", "i32"))


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda o: eggcrate.why_not(PROGRAM, "secund", None, o), "did you mean 'second'"),
        (lambda o: eggcrate.why_not(PROGRAM, "second", "%bb", o), "has no value %bb"),
        (lambda o: eggcrate.why(PROGRAM, "second", [], o), "is a rule"),
        (lambda o: eggcrate.why(PROGRAM, "=", [], o), "takes a value or a term"),
        (lambda o: eggcrate.why(PROGRAM, "=", ["%p", "(arith.andi %i"], o), "never closed"),
        (lambda o: eggcrate.query(PROGRAM, "(masked a b) (not (becomes a b))", o), "'not'"),
    ],
)
def test_a_faulty_question_is_wrong_usage(options, ask, words):
    with pytest.raises(LookupError, match=words):
        ask(options)


NEVER = {
    "(rewrite (memref.load m i) i)": 'nothing says (pure "memref.load")',
    "(rewrite (t.f (t.f x)) (t.f x))": 'nothing says (pure "t.f")',
    "(rewrite (arith.cmpi a b) a)": "has the attribute 'predicate'",
    "(rewrite (linalg.transpose a b :permutaton p) a)": "did you mean 'permutation'",
    "(rewrite (arith.addf a b :fastmath f) a)": "by :flags",
    "(rewrite (linalg.matmul a b) a)": "takes 3 operands",
    '(rewrite (arith.addi a b :type "f32") a)': "cannot have the type f32",
    "(rewrite (arith.mulf a (arith.select c (int 1) b)) a)": "takes float values here",
    "(relation none (Value)) (rewrite (math.absi a) a :when ((none a)))": "nothing writes 'none'",
    "(relation loop (Value)) (rule ((loop a) (flows _ a b)) ((loop b)))": "no rule that can apply",
}
POSSIBLE = """
(rewrite (math.absi x) (t.helper x)) (rewrite (t.helper (t.helper x)) x)
(rewrite (arith.subi a b :my.tag t) a) (rewrite (arith.subi a b :seen t) a)
(rewrite (arith.sitofp (int 0)) (float 0.0))
(relation exception (Value)) (rewrite (math.ctpop a) a :when ((not (exception a))))
"""


def test_a_rule_that_can_never_apply_is_a_warning(rules):
    options = rules("\n".join(NEVER) + POSSIBLE)
    text = "func.func private @f() attributes {seen = 1}"
    found = eggcrate.check(text, options)
    assert [(d.code, d.line) for d in found] == [
        ("inapplicable-rule", n + 1) for n in range(len(NEVER))
    ]
    assert [
        words for d, words in zip(found, NEVER.values(), strict=True) if words not in d.message
    ] == []
    assert list(eggcrate.opt(text, [], options).diagnostics) == found
    assert eggcrate.check(text, options, verify_diagnostics=True) == []


def test_such_a_warning_fails_no_rule_test(tmp_path):
    (tmp_path / "a.egg").write_text("(rewrite (t.f x) x)")
    (tmp_path / "a.mlir").write_text('// expected-fact: (pure "arith.select")\n')
    verdict = eggcrate.test([tmp_path])
    assert (verdict.passed, [d.code for d in verdict.inapplicable]) == (True, ["inapplicable-rule"])


@pytest.mark.skipif(not IS_THOROUGH, reason="it tries every type on every built-in pattern")
def test_no_built_in_rewrite_is_taken_for_impossible():
    pack = built_in.rewrites().whole()
    catalog = pack.namespace.catalog
    made = {table for rule in pack.rules for table in rule.writes}
    read = {t.operation for rule in pack.rules for t in rule.reads if t.operation and t not in made}
    assert [p for each in read if (p := attribute_problem(each, catalog, lambda _: True))] == []
    assert [p[1] for rule in pack.rules if (p := term_problem(rule, catalog))] == []
