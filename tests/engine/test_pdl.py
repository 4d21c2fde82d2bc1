"""PDL patterns as rules."""

import shutil
import subprocess

import pytest
from support import ROOT, marked_place, mlir_opt, needs_llvm

import eggcrate

PATTERNS = """
pdl.pattern @twice : benefit(1) {
  %x = operand
  %types = types
  %inner = operation "t.neg"(%x : !pdl.value) -> (%types : !pdl.range<type>)
  %once = results of %inner
  %outer = operation "t.neg"(%once : !pdl.range<value>) -> (%types : !pdl.range<type>)
  rewrite %outer {
    replace %outer with (%x : !pdl.value)
  }
}
pdl.pattern @range : benefit(1) {
  %xs = operands
  %k = attribute
  %three = attribute = 3 : i32
  %t = type
  %old = operation "t.dear"(%xs : !pdl.range<value>) {"k" = %k, "j" = %three} -> (%t : !pdl.type)
  rewrite %old {
    %new = operation "t.cheap"(%xs : !pdl.range<value>) {"k" = %k} -> (%t : !pdl.type)
    replace %old with %new
  }
}
pdl.pattern @typed : benefit(1) {
  %i8 = type : i8
  %i32 = type : i32
  %x = operand : %i32
  %v = attribute : %i8
  %t = type
  %old = operation "t.hint"(%x : !pdl.value) {"v" = %v} -> (%t : !pdl.type)
  rewrite %old {
    replace %old with (%x : !pdl.value)
  }
}
pdl.pattern @swap : benefit(1) {
  %a = operand
  %b = operand
  %types = types
  %old = operation "t.swap"(%a, %b : !pdl.value, !pdl.value) -> (%types : !pdl.range<type>)
  rewrite %old {
    replace %old with (%b, %a : !pdl.value, !pdl.value)
  }
}
pdl.pattern @tenth : benefit(1) {
  %f32 = type : f32
  %tenth = attribute = 0.1 : f32
  %c = operation "arith.constant" {"value" = %tenth} -> (%f32 : !pdl.type)
  %x = result 0 of %c
  %old = operation "t.dear"(%x : !pdl.value) -> (%f32 : !pdl.type)
  rewrite %old {
    %pair = operation "t.pair"(%x : !pdl.value) -> (%f32, %f32 : !pdl.type, !pdl.type)
    %second = result 1 of %pair
    replace %old with (%second : !pdl.value)
  }
}
"""
FACTS = """(pure "t.neg") (pure "t.dear") (pure "t.cheap") (pure "t.hint") (pure "t.swap")
(pure "t.pair") (cost "t.dear" 9)"""
PROGRAM = """func.func @f(%x: i32, %y: i32) -> (i32, i32, i32, i32, i32, i32, f32) {
  %a = "t.neg"(%x) {note = "a"} : (i32) -> i32
  %b = "t.neg"(%a) : (i32) -> i32
  %c = "t.dear"(%x, %y, %x) {k = "k", j = 3 : i32, more} : (i32, i32, i32) -> i32
  %d = "t.dear"(%x) {k = "k", j = 4 : i32} : (i32) -> i32
  %e = "t.hint"(%y) {v = 1 : i8} : (i32) -> i32
  %f = "t.hint"(%y) {v = 1 : i16} : (i32) -> i32
  %g:2 = "t.swap"(%x, %y) : (i32, i32) -> (i32, i32)
  %tenth = arith.constant 1.000000e-01 : f32
  %h = "t.dear"(%tenth) : (f32) -> f32
  return %b, %c, %d, %e, %f, %g#0, %h : i32, i32, i32, i32, i32, i32, f32
}
"""


def saturated(tmp_path, patterns, name="rules.pdl", program=PROGRAM):
    (tmp_path / name).write_text(patterns)
    (tmp_path / "facts.egg").write_text(FACTS)
    options = eggcrate.Options(rules=[tmp_path / name, tmp_path / "facts.egg"])
    return eggcrate.opt(program, ["saturate"], options).text


def test_patterns_rewrite_just_what_they_match(tmp_path):
    text = saturated(tmp_path, PATTERNS)
    assert '%c = "t.cheap"(%x, %y, %x) {k = "k"}' in text
    assert '"t.pair"(%tenth) : (f32) -> (f32, f32)' in text
    assert "return %x, %c, %d, %y, %f, %y, " in text
    assert (text.count("t.dear"), text.count("t.hint"), text.count("t.neg")) == (1, 1, 0)


@needs_llvm
def test_the_generic_form_means_the_same(tmp_path):
    generic = mlir_opt(PATTERNS, "--mlir-print-op-generic", "--mlir-print-debuginfo")
    assert saturated(tmp_path, generic, "rules.mlir") == saturated(tmp_path, PATTERNS)


@pytest.mark.skipif(not shutil.which("mlir-pdll-22"), reason="mlir-pdll-22 is not installed")
def test_what_pdll_compiles_to(tmp_path):
    pattern = "Pattern => replace op<t.neg>(op<t.neg>(x: Value)) with x;"
    compiled = subprocess.check_output(["mlir-pdll-22", "-x", "mlir"], input=pattern, text=True)
    assert "t.neg" not in saturated(tmp_path, compiled)


def pattern(match="", rewrite="replace %op with (%x : !pdl.value)", name='"t.neg"'):
    root = f"%op = operation {name}(%x : !pdl.value)"
    root = "¦" * name.isspace() + root
    lines = "%x = operand", root, match, "rewrite %op {", rewrite, "}"
    return "pdl.pattern : benefit(1) {\n" + "".join(f"  {line}\n" for line in lines) + "}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (pattern('¦apply_native_constraint "c"(%x : !pdl.value)'), "native constraint"),
        (pattern(rewrite='¦apply_native_rewrite "r"(%x : !pdl.value)'), "native rewrite"),
        (pattern(rewrite="¦erase %op"), "only replace values"),
        (pattern(rewrite="¦replace %x with %op"), "earlier pdl.operation"),
        (pattern("¦%y = operand", "replace %op with (%y : !pdl.value)"), "no matched operation"),
        (pattern(rewrite="replace %op with (¦%z : !pdl.value)"), "%z"),
        (pattern(rewrite="replace %op ¦by (%x : !pdl.value)"), "expected 'with'"),
        (pattern(name=" "), "needs the name"),
        ("¦func.func private @f()", "no pdl.pattern"),
    ],
)
def test_what_is_no_refine_is_a_located_error(tmp_path, text, message):
    with pytest.raises(eggcrate.InputError) as raised:
        saturated(tmp_path, text.replace("¦", ""))
    (error,) = raised.value.diagnostics
    assert (error.code, (error.line, error.column)) == ("invalid-rule", marked_place(text))
    assert message in error.message


def test_a_folder_has_its_patterns_as_rules_and_its_mlir_as_tests():
    verdict = eggcrate.test(ROOT / "examples/pdl")
    assert (list(verdict.failures.values()), verdict.rules, verdict.unfired) == ([()], 1, ())


def test_soundness_blames_the_pattern(tmp_path):
    (tmp_path / "rules.pdl").write_text("\n" + pattern(name='"arith.negf"').replace(":", "@p :", 1))
    options = eggcrate.Options(rules=[tmp_path / "rules.pdl"])
    rule = eggcrate.soundness(options, programs=0).counterexample.rule
    assert (rule.name, rule.line) == ("p", 2)
