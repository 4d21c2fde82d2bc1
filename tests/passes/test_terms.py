"""Lists, results, regions and attributes as terms. rules/rewrites/ has what rules do with them."""

import random
import re

import pytest
from support import ROOT

import eggcrate
from eggcrate.frontend.facts.terms import attribute_of_term, data_term
from eggcrate.frontend.parser.attributes import parse_attribute

MISUSES = {
    "(rewrite ¦(scf.if c) c)": "'scf.if' takes 2 regions (then else)",
    "(rewrite (arith.addi a ¦(region x y)) a)": "'arith.addi' has no region",
    "(rewrite (arith.addi ¦a... b) b)": "'lhs' of 'arith.addi' is one operand",
    "(rewrite (tensor.extract t ¦is... j) t)": "a list can only stand last",
    "(rewrite ¦(tensor.extract_slice t is... js...) t)": "each field gets one",
    "(rewrite (t.a (region x... e)) (t.a (region ¦y... e)))": "listed one by one",
    "(rewrite (t.a (region x e)) (t.a (region (exprs ¦y) e)))": "state the type of this argument",
    "(rewrite (t.a a b) (t.b a b (region (exprs y ¦y) (exprs y))))": "already an argument",
    "(rewrite (t.a a) (t.b a (region (exprs ¦(int 0)) (exprs a))))": "an argument is a variable",
    '(rewrite (t.a a) (t.b a (region (exprs (fresh ¦a "i32")) (exprs a))))': "it is not fresh",
    "(rewrite (t.a a) (t.c (t.b a (region (exprs x) (exprs a))) ¦x))": "facts binds 'x'",
    '(rewrite (t.a a) ¦(fresh x "i32"))': "belongs among the arguments",
    "(rewrite (t.a a) (result ¦2 (arith.mului_extended a a)))": "has 2 results",
    "(rewrite (t.a a) (result 0 ¦(t.b a)))": "state the type of this 't.b'",
    "(rewrite (t.a ¦(substituted a x... y...)) a)": "belongs on the right side",
    "(rewrite (t.a a) a :when ((invariant a ¦xs...)))": "facts binds 'xs...'",
    "(rewrite (t.a a :type ¦(tuple-type t)) a)": "two types or more",
    "(rewrite (t.a a body) (scf.execute_region ¦body))": "(= body (region _ _))",
}


@pytest.mark.parametrize(("rule", "words"), MISUSES.items())
def test_misuse_is_located(rule, words, tmp_path):
    (tmp_path / "bad.egg").write_text(rule.replace("¦", ""))
    place = f"bad.egg:1:{rule.index('¦') + 1}: error: "
    with pytest.raises(eggcrate.InputError, match=f"{re.escape(place)}.*{re.escape(words)}"):
        eggcrate.check("", eggcrate.Options(rules=[tmp_path / "bad.egg"]))


@pytest.mark.parametrize(
    "text",
    [
        "[true, false]",
        "[1 : i32, 2 : index]",
        "array<i32: 1, -2>",
        "array<i1: true, false>",
        "array<i8>",
        '[[0, 1], [], [array<i64: 2>, "x", @f, 1.5 : f32]]',
        "[affine_map<() -> ()>, affine_map<(d0)[s0] -> (d0 ceildiv s0, -3)>]",
        "affine_set<(d0) : (d0 >= 0)>",
    ],
)
def test_attributes_are_written_as_they_were_read(text):
    given = parse_attribute(text)
    assert parse_attribute(attribute_of_term(data_term(given), True).text).text == given.text


def expression(chance, depth):
    if not depth:
        return chance.choice(["d0", "d1", "s0", "2", "-3"])
    left, right = expression(chance, depth - 1), expression(chance, chance.randrange(depth))
    forms = [f"{left} + {right}", f"{left} - ({right})", f"-({left})", f"-2 * ({left})"]
    forms += (f"({left}) {operator} 3" for operator in ("*", "mod", "floordiv"))
    return chance.choice(forms)


def test_affine_maps_keep_their_meaning():
    def value(text):
        python = text.replace("floordiv", "//").replace("mod", "%")
        return eval(python, {"d0": 7, "d1": -5, "s0": 11})

    chance = random.Random(1)
    for _ in range(300):
        result = expression(chance, 4)
        term = data_term(parse_attribute(f"affine_map<(d0, d1)[s0] -> ({result})>"))
        written = attribute_of_term(term, False)
        assert term[0] == "affine-map"
        assert value(written.text.partition("->")[2][:-1]) == value(result)


def test_the_docs_rules_build_and_inline_regions(tmp_path):
    page = (ROOT / "docs/patterns.md").read_text()
    (tmp_path / "page.egg").write_text("".join(re.findall("```lisp\n(.*?)```", page, re.S)))
    text = """func.func @f(%a: i32, %n: index, %t: tensor<?xf32>, %k: f32) {
  %power = "npu.power"(%a, %n) : (i32, index) -> i32
  %shifted = "npu.shift"(%t, %k) : (tensor<?xf32>, f32) -> tensor<?xf32>
  %abs = "npu.abs"(%t) : (tensor<?xf32>) -> tensor<?xf32>
  "t.use"(%abs) : (tensor<?xf32>) -> ()
  %x, %y = "npu.swap"(%power, %a) : (i32, i32) -> (i32, i32)
  "npu.section"() ({
    "t.use"(%y, %shifted) : (i32, tensor<?xf32>) -> ()
    "npu.end"() : () -> ()
  }) {threads = 1} : () -> ()
  return
}"""
    output = eggcrate.opt(text, ["saturate"], eggcrate.Options(rules=[tmp_path / "page.egg"]))
    assert output.diagnostics == ()
    assert "npu." not in output.text
    for words in (
        " = scf.for",
        "tensor.dim %t",
        "linalg.abs",
        "%shifted = linalg.generic",
        '\n  "t.use"(',
    ):
        assert words in output.text
