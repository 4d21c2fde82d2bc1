"""Fusion on random graphs of tensor operations, judged by the interpreter and by mlir-opt."""

import random

import pytest
from support import IS_THOROUGH, mlir_opt, needs_llvm, tensor_graphs

import eggcrate


@pytest.fixture(scope="module", params=range(40 if IS_THOROUGH else 1))
def fused(request):
    chance = random.Random(request.param)
    before = "".join(tensor_graphs.function(f"f{n}", chance) for n in range(6))
    result = eggcrate.opt(before, ["saturate"])
    assert not result.diagnostics
    return before, result.text


def test_fusion_keeps_the_results(fused):
    compared = eggcrate.compare(*fused, inputs=2, solver_work=0)
    assert {each.verdict for each in compared} <= {"proved", "tested"}


def test_fusion_pays_and_settles(fused):
    before, after = fused
    assert after.count("outs(") < 0.7 * before.count("outs(")
    assert eggcrate.opt(after, ["saturate"]).text == after


@needs_llvm
def test_upstream_bufferizes_what_is_fused(fused):
    assert "memref" in mlir_opt(fused[1], "--one-shot-bufferize=bufferize-function-boundaries")
