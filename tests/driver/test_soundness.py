"""The properties on generated programs, and that the search refutes what is wrong."""

import json
import re
from random import Random

import pytest
from hypothesis import find, given, settings
from support import IS_THOROUGH, ROOT, command

import eggcrate
from eggcrate.backend.passes.sme import assign_ids
from eggcrate.oracle.generation import THEMES, Generator
from eggcrate.oracle.recipes import Statement
from eggcrate.oracle.writer import with_inputs

UNSOUND = ROOT / "examples/unsound"
CONFLICT = """func.func @f(%c: i1) -> tensor<2xi32> {
  %a = arith.constant dense<[1, 2]> : tensor<2xi32>
  %near = bufferization.alloc_tensor() copy(%a) {memory_space = 1} : tensor<2xi32>
  %far = bufferization.alloc_tensor() copy(%a) {memory_space = 2} : tensor<2xi32>
  %r = arith.select %c, %near, %far : tensor<2xi32>
  return %r : tensor<2xi32>
}
"""
FAULTY = """func.func @f() {
  affine.for %i = 0 to 3 {
    %m = memref.alloca() : memref<2xi32>
    %x = memref.load %m[%i] : memref<2xi32>
    vector.print %x : i32
  }
  return
}
"""


def operations(text):
    return len(eggcrate.query(text, "in-block"))


def generated(*themes):
    """Given programs are not shrunk, which saves most of the time."""
    generator = Generator()
    return [generator.program(generator.recipe(Random(n), [t])) for n, t in enumerate(themes)]


@pytest.mark.slow
def test_the_built_in_rules_have_no_counterexample():
    # Errors about queues are rare, so their theme comes up more often. So are conflicts.
    # Nearly every program of the last themes has something to compare.
    themes = [*THEMES[:-5], "tensors", "tensors", "queues"] * (70 if IS_THOROUGH else 2)
    themes += [*THEMES[-5:] * (70 if IS_THOROUGH else 1), *["tiles"] * 4]
    given = [with_inputs(CONFLICT, ["i1"]), with_inputs(FAULTY, [])]
    report = eggcrate.soundness(programs=[*generated(*themes), *given])
    assert not report.counterexample, report
    assert report.programs == len(themes) + len(given)
    # No property may hold for want of cases.
    assert all(report.comparisons.values()), report.comparisons
    assert len(report.operations) > 70


WRONG = {
    "queues": '(rule ((gpu.create_queue o q) (not (attribute o "desc" _))) ((describes-device q "gpu:5")))',
    "findings": "(rule ((gpu.wait/queue o q)) ((destroys-queue o q)))",
    "invariance": '(rule ((tensor.empty o r) (name r "%v0")) ((pinned r "4")))',
    "saturate": "(rule ((memref.store o _ _)) ((removable o)))",
}


@pytest.mark.parametrize("name", WRONG)
@pytest.mark.slow
def test_each_property_can_fail(rules, name):
    theme = {"invariance": "tensors", "saturate": "buffers"}.get(name, "queues")
    programs = generated(*[theme] * (5 if theme == "buffers" else 20))
    found = eggcrate.soundness(rules(WRONG[name]), programs=programs).counterexample
    assert found.property == name, found


@pytest.mark.parametrize(
    ("name", "complaint", "rule"),
    [
        ("lifetimes", "despite the error", "(rule ((linalg.fill o) (writes o v)) ((frees o v)))"),
        ("lifetimes", "is not reported", "(rule ((memref.allocation _ r)) ((needs-no-free r)))"),
        (
            "insert-deallocs",
            "invalid-free",
            '(rule ((memref.allocation _ r)) ((made-as r "device")))',
        ),
    ],
)
def test_wrong_lifetimes_are_refuted(rules, name, complaint, rule):
    statements = (Statement("lifetimes.allocate"), Statement("lifetimes.show"))
    found = eggcrate.soundness(rules(rule), programs=[Generator().program(statements)])
    assert found.counterexample.property == name
    assert complaint in found.counterexample.message


def test_a_wrong_meaning_of_a_users_operation_is_refuted(rules):
    options = rules(
        '(rule ((op-name o "npu.stage") (result o 0 r)) ((pinned r "3")) :name "wrong")',
        semantics=[ROOT / "examples/packs/staging.py"],
    )
    found = eggcrate.soundness(options).counterexample
    assert (found.property, found.rule.name, operations(found.program)) == ("spaces", "wrong", 3)
    assert "inferred to be in space 3, but it lives in 2" in found.message


@pytest.mark.parametrize(
    "rewrite",
    [
        "(rewrite (arith.addi a b) (arith.muli (arith.muli a a) b))",
        "(rewrite (arith.addf a (float 0.0)) a)",
        "(rewrite (arith.mulf (arith.mulf a b) c) (arith.mulf a (arith.mulf b c)))",
        '(rewrite (arith.subi a b) (arith.subi a b :flags "nsw"))',
        "(rewrite (arith.cmpi a b :predicate ult) (arith.cmpi a b :predicate slt))",
        "(rewrite (arith.remsi a (int n)) (arith.andi a (int (- n 1))) :when ((= 0 (& n (- n 1)))))",
        "(rewrite (arith.extsi (arith.trunci a)) a)",
        "(rewrite (linalg.matmul a b c) (linalg.matmul b a c))",
    ],
)
def test_a_wrong_rewrite_is_refuted_even_if_it_does_not_pay(rules, rewrite):
    report = eggcrate.soundness(rules(rewrite))
    assert (report.programs, report.counterexample.property) == (0, "saturate")


def test_overlapping_tiles_would_be_noticed(monkeypatch):
    monkeypatch.setattr(assign_ids, "colour", lambda graph: dict.fromkeys(graph, 0))
    found = eggcrate.soundness(programs=generated(*["tiles"] * 5)).counterexample
    assert (found.property, found.rule) == ("assign-tile-ids", None)


UNSEEN_WRITE = """!t = vector<[16]x[16]xi8>
!m = memref<16x16xi8>
func.func private @clear(%m: !m, %i: index) {
  %zero = arith.constant 0 : i8
  memref.store %zero, %m[%i, %i] : !m
  return
}
func.func @f(%in: !m {llvm.noalias}, %out: !m, %key: index) {
  %i = arith.constant 0 : index
  %secret = arith.constant 12345 : index
  %a = arm_sme.tile_load %in[%i, %i] : !m, !t
  arm_sme.tile_store %a, %out[%i, %i] : !m, !t
  %is = arith.cmpi eq, %key, %secret : index
  scf.if %is {
    func.call @clear(%in, %i) : (!m, index) -> ()
  }
  %z = arm_sme.zero : !t
  arm_sme.tile_store %z, %out[%i, %i] : !m, !t
  arm_sme.tile_store %a, %out[%i, %i] : !m, !t
  return
}
"""


def test_the_proof_refutes_an_allocation_that_no_run_does(rules):
    program = with_inputs(UNSEEN_WRITE, ["memref<16x16xi8>", "memref<16x16xi8>", "index"])
    options = rules('(self-contained "func.call")')
    found = eggcrate.soundness(options, programs=[program]).counterexample
    assert (found.property, found.rule.name) == ("allocate-tiles", "self-contained")
    assert "the proof fails at arm_sme.tile_load" in found.message


def test_a_rule_that_was_never_exercised_is_named(rules):
    options = rules('(rule ((op-name o "npu.load") (result o 0 r)) ((pinned r "2")))')
    words = ["soundness", "--rules", options.rules[0], "--programs", 1]
    assert b"the rule 'npu.load->pinned' was never exercised" in command(*words).stdout
    done = command(*words, "--deny-warnings", "--format=json")
    assert (done.returncode, json.loads(done.stdout)["rules"][0]["fired"]) == (1, 0)


def test_the_counterexample_runs_as_printed():
    printed = command("soundness", "--rules", UNSOUND / "division.egg")
    assert printed.returncode == 1
    (arguments,) = re.findall(rb"--arguments='(.*)'", printed.stdout)
    rewritten = command(
        "opt", "-", "--saturate", "--rules", UNSOUND / "division.egg", stdin=printed.stdout
    )
    before, after = (
        command("run", "-", f"--arguments={arguments.decode()}", stdin=text).stdout
        for text in (printed.stdout, rewritten.stdout)
    )
    assert f"is {int(after)}, not {int(before)}".encode() in printed.stdout


@given(eggcrate.programs())
def test_generated_programs_are_valid_and_run(program):
    faults = eggcrate.run(program, program.inputs[0], entry="f").diagnostics
    assert "not-runnable" not in [each.code for each in faults]


def test_programs_shrink_to_a_few_lines():
    small = find(
        eggcrate.programs("tensors"),
        lambda p: "tensor.insert " in p,
        settings=settings(max_examples=500),
    )
    assert small.count("\n") <= 8, small
