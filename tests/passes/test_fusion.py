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


def doubling(operand, subscripts):
    """The end of a function that returns twice the elements at the subscripts."""
    return f"""\
  %r = linalg.generic {{indexing_maps = [affine_map<(i) -> ({subscripts})>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}} ins({operand}) outs(%e : tensor<?xf32>) {{
  ^bb0(%x: f32, %o: f32):
    %y = arith.addf %x, %x : f32
    linalg.yield %y : f32
  }} -> tensor<?xf32>
  return %r : tensor<?xf32>
}}"""


EDGES = {
    "the body reads the tensor too": """
func.func @f(%a: tensor<64x64xf32>, %sum: tensor<64xf32>, %i: index) -> (tensor<64xf32>, tensor<64x64xf32>) {
  %n = arith.negf %a : tensor<64x64xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]} ins(%n : tensor<64x64xf32>) outs(%sum : tensor<64xf32>) {
  ^bb0(%x: f32, %s: f32):
    %j = linalg.index 1 : index
    %y = tensor.extract %n[%j, %j] : tensor<64x64xf32>
    %p = arith.mulf %x, %y : f32
    %t = arith.addf %s, %p : f32
    linalg.yield %t : f32
  } -> tensor<64xf32>
  return %r, %n : tensor<64xf32>, tensor<64x64xf32>
}""",
    "the first row of a dynamic expansion": """
func.func @f(%a: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %all = tensor.dim %a, %c0 : tensor<?xf32>
  %n = arith.divui %all, %c2 : index
  %rows = tensor.expand_shape %a [[0, 1]] output_shape [2, %n] : tensor<?xf32> into tensor<2x?xf32>
  %e = tensor.empty(%n) : tensor<?xf32>
  %m = arith.negf %rows : tensor<2x?xf32>
"""
    + doubling("%m : tensor<2x?xf32>", "0, i"),
    "a stride that a reshape cancels": """
func.func @f(%a: tensor<?x2xf32>, %e: tensor<?xf32>) -> tensor<?xf32> {
  %m = arith.negf %a : tensor<?x2xf32>
  %flat = tensor.collapse_shape %m [[0, 1]] : tensor<?x2xf32> into tensor<?xf32>
"""
    + doubling("%flat : tensor<?xf32>", "i * 2"),
    "a quotient that a reshape cancels": """
func.func @f(%a: tensor<?xf32>, %n: index, %e: tensor<?xf32>) -> tensor<?xf32> {
  %m = arith.negf %a : tensor<?xf32>
  %rows = tensor.expand_shape %m [[0, 1]] output_shape [%n, 2] : tensor<?xf32> into tensor<?x2xf32>
"""
    + doubling("%rows : tensor<?x2xf32>", "i floordiv 2, i mod 2"),
}
ARGUMENTS = {
    "the body reads the tensor too": [
        [[float(i + j) for j in range(64)] for i in range(64)],
        [0.0] * 64,
        1,
    ],
    "the first row of a dynamic expansion": [[1.0, 2.0, 3.0, 4.0]],
    "a stride that a reshape cancels": [[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]], [0.0, 0.0]],
    "a quotient that a reshape cancels": [[1.0, 2.0, 3.0, 4.0], 2, [0.0] * 3],
}


@pytest.mark.parametrize("name", EDGES)
def test_what_only_looks_fusible_keeps_its_results(name):
    after = eggcrate.opt(EDGES[name], ["saturate"]).text
    old, new = (eggcrate.run(text, ARGUMENTS[name], entry="f") for text in (EDGES[name], after))
    assert old.results and not old.diagnostics
    assert new == old, after
