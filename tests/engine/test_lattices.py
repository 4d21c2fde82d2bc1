"""Functions that widen or diverge, rules that keep their extreme matches, and inlined relations."""

import pytest

import eggcrate
from eggcrate.backend.engine.runtime import limits

LOOP = """func.func @f(%n: index) {
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%count = %c1) -> index {
    %next = arith.addi %count, %c1 : index
    %clamped = arith.minsi %next, %c1 : index
    scf.yield %next : index
  }
  return
}"""
HIGH = """(function high (Value) i64 :merge (max old new) {})
(rule ((constant v n)) ((set (high v) n)))
(rule ((flows _ a b) (= n (high a))) ((set (high b) n)) :name "join")
(rule ((arith.addi _ r a b) (= n (+ (high a) (high b)))) ((set (high r) (min 1000000000 n)))
      :name "sum")
(rule ((arith.minsi _ r a _) (= n (high a))) ((set (high r) (min 500 n))))
(relation carried (Value)) (rule ((region-takes _ _ v)) ((carried v)))"""


def rows(relation, options, program=LOOP):
    return [tuple(row) for row in eggcrate.query(program, relation, options).rows]


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(limits, "UNWATCHED_SECONDS", 0)


@pytest.mark.parametrize(("where", "clamped"), [("", 10**9), (":widen-at carried", 500)])
def test_widening_ends_a_loop(rules, where, clamped):
    high = dict(rows("high", rules(HIGH.format(f":widen 1000000000 {where}"))))
    assert [high[f"@f/%{name}"] for name in ("c1", "r", "clamped")] == [1, 10**9, clamped]


def test_widening_may_go_by_thresholds(rules):
    options = rules("""(function n () i64 :merge (max old new) :widen (* 100 (/ (+ new 99) 100)))
        (set (n) 0) (rule ((= i (n)) (< i 250)) ((set (n) (+ i 1))))""")
    assert rows("n", options) == [(300,)]


def test_why_shows_the_widening(rules):
    options = rules(HIGH.format(":widen 1000000000 :widen-at carried"))
    (steps,) = eggcrate.why(LOOP, "high", ["%count"], options)
    assert "widening" in {step.rule for step in steps}


def test_a_diverging_function_names_its_rule_and_value(rules, impatient):
    with pytest.raises(eggcrate.InputError) as caught:
        rows("high", rules(HIGH.format("")))
    (fault,) = caught.value.diagnostics
    assert fault.line == 4
    assert "the rule 'sum' does not settle: (high @f/%" in fault.message
    assert ":widen" in fault.message


def test_a_diverging_relation_names_its_rule_and_value(rules, impatient, monkeypatch):
    monkeypatch.setattr(limits, "_LEAST_ROUNDS", 10)
    options = rules("""(relation is (Value i64)) (rule ((constant v n)) ((is v n)))
        (rule ((is v n)) ((is v (+ n 1))) :name "count")""")
    with pytest.raises(eggcrate.InputError, match=r"'count' .* last row is \(is @f/%c1 \d+\)"):
        rows("is", options)


def test_a_long_chain_is_no_divergence(rules, impatient):
    links = "".join(f"%v{n + 1} = arith.addi %v{n}, %v0 : index\n" for n in range(300))
    high = rows("high", rules(HIGH.format("")), f"%v0 = arith.constant 1 : index\n{links}")
    assert high[-1] == ("%v300", 301)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (":argmin (a b) :per (g)", [("x", 1, 5), ("y", 7, 7)]),
        (":argmax (a b) :per (g)", [("x", 2, 0), ("y", 7, 7)]),
        (":argmin (a)", [("x", 1, 5), ("x", 1, 9)]),
    ],
)
def test_extremes(rules, options, expected):
    text = f"""(relation all (String i64 i64)) (relation kept (String i64 i64))
        (all "x" 1 9) (all "x" 1 5) (all "x" 2 0) (all "y" 7 7)
        (rule ((all g a b)) ((kept g a b)) {options})"""
    assert rows("kept", rules(text)) == expected


def test_operations_are_ordered_by_the_source(rules):
    text = "(relation last (Op)) (rule ((constant v _) (operand o _ v)) ((last o)) :argmax (o))"
    assert rows("last", rules(text)) == [("@f/arith.minsi:5:5",)]


def test_an_inlined_relation_lists_no_pairs(rules, monkeypatch):
    monkeypatch.setattr(limits, "MOST_ROWS", 1000)
    options = rules("""(relation n (i64)) (n 0) (rule ((n i) (< i 99)) ((n (+ i 1))))
        (relation below (i64 i64)) (rule ((n a) (n b) (< a b)) ((below a b)) :inline)
        (relation small (i64)) (rule ((below b 2) (below b 3)) ((small b)))""")
    assert rows("small", options) == [(0,), (1,)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("(function f () i64 :merge old :widen-at r)", ":widen must say how"),
        ("(function f () i64 :merge old :widen 1 :widen-at r)", "the function's arguments"),
        ('(function f () i64 :merge old :widen "a")', "i64 is needed"),
        ("(rule ((r a)) ((r (+ a 1))) :argmin (a))", "depend on itself"),
        ("(rule ((r a)) () :argmin (b))", "binds 'b'"),
        ("(rule ((name _ a)) () :argmin (a))", "made of numbers"),
        ("(rule ((r a)) () :per (a))", "either :argmin"),
        ("(rule ((span _ a _)) ((r (+ a 1))) :inline)", "distinct variables"),
        ("(rule ((span _ a _)) ((r a)) :inline) (r 1)", "no other rule can add"),
        ("(rule ((result _ _ v)) ((tensor v)) :inline)", "of your own"),
        ("(rule ((op-name o _)) ((dominates o o)))", "no other rule can add"),
    ],
)
def test_faults(rules, text, words):
    with pytest.raises(eggcrate.InputError, match=words):
        eggcrate.check("", rules(f"(relation r (i64)) {text}"))
