"""Claims: how they are read, that false ones are refuted, and who is blamed."""

import json
from pathlib import Path
from random import Random

import pytest
from support import IS_THOROUGH, ROOT, SHARED, command, needs_shared

import eggcrate
from eggcrate._soundness.harness import Harness
from eggcrate._soundness.relevance import properties_affected
from eggcrate.oracle.aimed import Aim, AimedGenerator
from eggcrate.oracle.generators.scalars import SCALARS
from eggcrate.oracle.writer import with_inputs

ANALYSES = Path(__file__).parent / "claims"
NAMES = sorted(each.stem for each in ANALYSES.glob("sound/*.egg"))
QUICK = ["known-bits", "spaces", "floats"]
SMALL = "(relation small (Value))\n"


@pytest.mark.parametrize(
    ("claim", "column", "complaint"),
    [
        ("(ensure (small v))", 1, "expected (ensure fact condition...)"),
        ("(ensure (smal v) true)", 10, "unknown table 'smal'"),
        ("(ensure (> v 0) true)", 9, "a claim begins with a row"),
        ("(ensure (small v) (< v 8))", 22, "its number is (value-of v)"),
        ("(ensure (small v) (< (value-of w) 8))", 32, "does not bind 'w'"),
        ("(ensure (small v) (value-of v))", 19, "expected a condition"),
        ("(ensure (small v) (= (space-of v) 1))", 35, "expected a String"),
        ("(ensure (small v) (< (size-of v) 8))", 22, "takes 2 arguments"),
        ("(ensure (small v) (constant v 1))", 19, "match a table in :when"),
        ("(ensure (small v) (< (valueof v) 8))", 22, "did you mean 'value-of'"),
    ],
)
def test_a_bad_claim_is_an_error_at_its_place(rules, claim, column, complaint):
    with pytest.raises(eggcrate.InputError) as raised:
        eggcrate.check("", rules(SMALL + claim))
    (error,) = raised.value.diagnostics
    assert (error.line, error.column) == (2, column)
    assert complaint in error.message


def test_a_relation_may_still_be_called_ensure(rules):
    options = rules("(relation ensure (i64)) (ensure 3)", SMALL + "(ensure (small v) false)")
    assert eggcrate.query("", "ensure", options).rows == ((3,),)


LOOP = """func.func @f(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %top = arith.constant 9223372036854775807 : i64
  %less = arith.constant -7 : i8
  %poison = arith.addi %top, %top overflow<nsw> : i64
  %lanes = arith.constant dense<[1, 2, 3]> : vector<3xi8>
  %cells = memref.alloca(%c3) : memref<?xindex, 2>
  scf.for %i = %c0 to %c3 step %c1 {
    %next = arith.addi %i, %c1 : index
    memref.store %i, %cells[%i] : memref<?xindex, 2>
  }
  return
}
"""


@pytest.mark.parametrize(
    ("names", "condition", "holds"),
    [
        ("top top", "(> (+ (value-of a) (value-of b)) (value-of a))", True),
        ("less less", "(and (= (unsigned-of a) 249) (= (width-of a) 8))", True),
        ("less less", "(and (= (/ (value-of a) 2) -3) (= (% (value-of a) 2) -1))", True),
        ("less less", "(=> (< (value-of a) 0) (= (value-of a) 0))", False),
        ("poison poison", "(= (value-of a) 5)", None),
        ("less less", "(= (/ (value-of a) 0) 5)", None),
        ("lanes lanes", "(> (value-of a) 0)", True),
        ("lanes lanes", "(< (value-of a) 3)", False),
        ("cells c3", '(and (= (size-of a 0) (value-of b)) (= (space-of a) "2"))', True),
        ("cells cells", "(< (value-of a) 2)", False),
        # The sum of the trip before is stale when the counter moves on.
        ("i next", "(< (value-of a) (value-of b))", True),
        ("i c1", "(<= (value-of a) (value-of b))", False),
    ],
)
def test_what_conditions_mean(rules, names, condition, holds):
    a, b = names.split()
    options = rules(
        f'(relation r (Value Value)) (rule ((name a "%{a}") (name b "%{b}")) ((r a b)))'
        f"(ensure (r a b) {condition})"
    )
    report = eggcrate.soundness(options, programs=[with_inputs(LOOP, ["index"], [0])])
    assert (report.counterexample is not None) == (holds is False), report
    assert ("ever exercised this claim" in str(report)) == (holds is None)


def test_the_rule_that_first_went_wrong_is_blamed(rules):
    """The false row about %i follows rightly from the one about %next, which comes later."""
    options = rules(
        SMALL + "(ensure (small v) (< (value-of v) 1))"
        '(rule ((small r) (arith.addi _ r a _)) ((small a)) :name "backwards")'
        '(rule ((name v "%next")) ((small v)) :name "wrong")'
    )
    program = with_inputs(LOOP.replace("%i = %c0", "%i = %c1"), ["index"], [0])
    found = eggcrate.soundness(options, programs=[program]).counterexample
    assert (found.property, found.rule.name) == ("claims", "wrong")
    assert found.message.startswith("(small %next) is derived")


@pytest.mark.parametrize("name", NAMES if IS_THOROUGH else QUICK)
def test_a_wrong_analysis_is_refuted_and_a_right_one_is_not(name):
    wrong, right = (
        eggcrate.Options(rules=[ANALYSES / each / f"{name}.egg"]) for each in ("unsound", "sound")
    )
    found = eggcrate.soundness(wrong).counterexample
    assert found.rule.name == "wrong"
    assert found.program.count("\n") < 25
    report = eggcrate.soundness(right, programs=300 if IS_THOROUGH else 10)
    assert not report.counterexample, report
    assert all(claim.runs for claim in report.claims)


@needs_shared
def test_a_rewrite_is_planted_where_an_unclaimed_relation_has_rows():
    path = SHARED / "rules/unsound/rewrite-on-a-false-analysis.egg"
    report = eggcrate.soundness(eggcrate.Options(rules=[path]))
    assert report.counterexample.rule.name == "small-flows"
    assert [each.verdict for each in report.rewrites] == ["refuted"]
    assert report.unclaimed == ("small",)


def test_the_claims_of_the_range_analysis_need_its_rules_for_wrapping(rules):
    text = (ROOT / "examples/packs/ranges.egg").read_text()
    text = text.partition(";; Whatever the index is")[0]
    assert not eggcrate.soundness(rules(text), programs=400 if IS_THOROUGH else 10).counterexample
    found = eggcrate.soundness(rules(text.partition(";; Without `nsw`")[0])).counterexample
    assert found.rule.name == "sum"


def test_each_instance_of_a_component_has_its_claims(rules):
    options = rules(
        "(component zeros (zero) (ensure (zero v) (= (value-of v) 0)))"
        "(relation right (Value)) (relation idle (Value)) (relation other (Value))"
        "(instance zeros right) (instance zeros idle) (rule ((constant v 0)) ((right v)))"
    )
    words = ["--rules", options.rules[0], "--programs", 5, "--format=json", "--deny-warnings"]
    done = command("soundness", *words)
    report = json.loads(done.stdout)
    assert {c["relation"]: bool(c["runs"]) for c in report["claims"]} == {"right": 1, "idle": 0}
    assert (done.returncode, report["unclaimed"]) == (1, ["other"])


def test_aimed_programs_are_valid_and_run():
    aim = Aim(
        dict.fromkeys(SCALARS, 1), (5, 0.25), (), ["integers", "floats", "memrefs", "tensors"]
    )
    generator = AimedGenerator((), aim)
    for seed in range(1500 if IS_THOROUGH else 20):
        program = generator.program(generator.recipe(Random(seed)))
        faults = eggcrate.run(program, program.inputs[0], entry="f").diagnostics
        assert "not-runnable" not in [each.code for each in faults], program


@pytest.mark.parametrize(
    ("rule", "some", "none"),
    [
        (SMALL + "(rule ((constant v 0)) ((small v)))", [], ["spaces", "invariance", "saturate"]),
        ("(rewrite (arith.addi x (int 0)) x)", ["saturate"], ["spaces", "bufferize"]),
        ("(refine (arith.ori x x) (arith.andi x x))", ["saturate"], ["allocate-tiles", "order"]),
        ('(rule ((tensor.empty _ r)) ((pinned r "1")))', ["spaces", "bufferize"], ["queues"]),
        ("(assumed-vscale 2)", ["allocate-tiles"], ["spaces", "lifetimes", "lower-queues"]),
    ],
)
def test_only_what_the_rules_can_affect_is_checked(rules, rule, some, none):
    affected = properties_affected(Harness(rules(rule)).library)
    assert affected.keys() >= {*some}
    assert affected.keys().isdisjoint(none)


def test_the_search_ends_when_its_time_is_up(rules):
    told = []
    options = rules(SMALL + "(rewrite (arith.addi x (int 0)) x)")
    report = eggcrate.soundness(options, programs=10**9, seconds=1e-9, progress=told.append)
    assert (report.programs, told) == (0, [0])
    assert "is not tried: the time ran out" in str(report)


def test_a_rewrite_may_call_a_function(rules):
    rule = (ROOT / "examples/calls/square.egg").read_text()
    wrong = eggcrate.operation("@square", "(i32) -> i32")(lambda x: x * abs(x))
    verdicts = [
        eggcrate.soundness(rules(rule, semantics=each), programs=0).rewrites[0].verdict
        for each in ([], [ROOT / "examples/calls/library.mlir"], [wrong])
    ]
    assert verdicts == ["untried", "tested", "refuted"]
