"""The property `plan-memory` can fail. That it holds is tested with the other properties."""

from dataclasses import replace

import eggcrate
from eggcrate._api.session import in_session
from eggcrate._soundness.planning import broken_plans
from eggcrate._soundness.relevance import properties_affected
from eggcrate._soundness.trial import Tally, Trial
from eggcrate.backend import packing
from eggcrate.backend.passes.plan_memory import arenas, driver
from eggcrate.oracle.generators.arenas import UNDER_LIMITS
from eggcrate.oracle.machine import Mode
from eggcrate.oracle.writer import with_inputs

# Both hold the same number, so only the checker can tell that they overlap.
PAIR = """!m = memref<16xi32, 1>
func.func @f() {
  %x = arith.constant 7 : i32
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  affine.store %x, %a[0] : !m
  affine.store %x, %a[4] : !m
  vector.print %x : i32
  affine.store %x, %b[0] : !m
  affine.store %x, %b[4] : !m
  affine.for %i = 0 to 2 {
    %p = affine.load %a[%i * 4] : !m
    %q = affine.load %b[%i * 4] : !m
    vector.print %p : i32
    vector.print %q : i32
  }
  memref.dealloc %a : !m
  memref.dealloc %b : !m
  return
}
"""


def complaints(text, options=None):
    def work(session):
        trial = Trial(session, [with_inputs(text, [])], Mode(), Tally())
        return "\n".join(each.message for each in broken_plans(trial))

    return in_session(replace(options or eggcrate.Options(), split_input_file=True), work)


def test_a_wrong_size_is_refuted(rules):
    options = rules("(rule ((element-type _ e)) ((type-layout e 1 4)))")
    affected = in_session(options, lambda session: properties_affected(session.library))
    assert affected["plan-memory"] == ("arenas",)
    assert "of an arena of 32" in complaints(PAIR, options)


def test_a_corrupted_offset_is_noticed(monkeypatch):
    def place(*given):
        return replace(packing.place(*given), offsets=(0, 16))

    monkeypatch.setattr(arenas, "place", place)
    assert "%b overwrites byte 16, which %a still needs" in complaints(PAIR)


def test_a_plan_over_its_limit_is_noticed(monkeypatch):
    monkeypatch.setattr(
        driver, "within_limits", lambda facts, emit: emit(facts, arenas.plan(facts))
    )
    said = complaints(f"{UNDER_LIMITS}\n{PAIR}")
    assert "a run holds 128 bytes in space 1" in said
    assert "despite the error" not in said


def test_a_false_budget_error_is_noticed(rules):
    options = rules("(rule ((memref.allocation _ r)) ((byte-size r 64)))")
    said = complaints(f"{UNDER_LIMITS}\n{PAIR.replace('16x', '5x')}", options)
    assert "a run fits, despite the error: @f needs 128 bytes" in said
