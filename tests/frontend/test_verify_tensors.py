"""Tensor operations that only MLIR's verifier would refuse are errors that say what is wrong."""

import pytest

import eggcrate
from eggcrate.frontend.diagnostics import InvalidIR
from eggcrate.frontend.ir.verify import check_preconditions
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source

ROW, SQUARE, PACKED = "tensor<4xf32>", "tensor<4x4xf32>", "tensor<2x2x2x2xf32>"
BODY = "{\n^bb0(%j: index):\ntensor.yield %x : f32\n}"
INTO = f"into %p : {SQUARE} -> {PACKED}"

NEEDS = {
    f"tensor.pad %s low[1] high[1, 1] {BODY} : {SQUARE} to {SQUARE}": "2 numbers as 'low'",
    f"tensor.pad %s low[0, 0] high[0, 0] {BODY} : {SQUARE} to {SQUARE}": "body with 2 arguments",
    f"tensor.pad %t low[0] high[0] {BODY} : {ROW} to {SQUARE}": "tensors of one rank",
    f"tensor.generate {BODY} : tensor<?xf32>": "1 size, one for each '?'",
    f"tensor.generate {BODY.replace('tensor.', 'scf.')} : {ROW}": "ends in tensor.yield",
    "tensor.splat %x : tensor<*xf32>": "a tensor of known rank as %r",
    f"tensor.extract_slice %s[0] [4] [1] : {SQUARE} to {ROW}": "a window that fits its types",
    f"tensor.collapse_shape %s [[1, 0]] : {SQUARE} into {ROW}": "groups of axes that fit",
    f"tensor.from_elements %x, %x : {ROW}": "4 elements",
    f"tensor.concat dim(0) : () -> {ROW}": "an input",
    f"tensor.concat dim(0) %t, %x : ({ROW}, f32) -> {ROW}": "a tensor as %x",
    f"linalg.pack %s inner_dims_pos = [0, 0] inner_tiles = [2, 2] {INTO}": "different axes below 2",
    f"linalg.pack %s inner_dims_pos = [0, 1] inner_tiles = [2] {INTO}": "one of 'inner_tiles' for",
    f"linalg.pack %s inner_dims_pos = [0] inner_tiles = [2] {INTO}": "a packed tensor of rank 3",
    f"linalg.pack %s outer_dims_perm = [1] inner_dims_pos = [0, 1] inner_tiles = [2, 2] {INTO}": (
        "all 2 axes as 'outer_dims_perm'"
    ),
    f"tensor.gather %s[%t] gather_dims([0]) : ({SQUARE}, {ROW}) -> {PACKED}": "of rank 1 or 2",
    f"linalg.winograd_filter_transform m(3) r(3) ins(%p : {PACKED}) outs(%p : {PACKED}) -> {PACKED}": (
        "F(2, 3), F(4, 3) or F(2, 5)"
    ),
    f'"tensor.extract_slice"(%t) <{{operandSegmentSizes = array<i32: 1, 0, 0, 0>}}> : ({ROW}) -> {ROW}': (
        "the attribute 'static_offsets'"
    ),
    f'"bufferization.to_tensor"(%t) : ({ROW}) -> {ROW}': "a memref as %t",
}


def holding(operation):
    return f"func.func @f(%x: f32, %t: {ROW}, %s: {SQUARE}, %p: {PACKED}) {{\n%r = {operation}\nreturn\n}}"


@pytest.mark.parametrize("operation", NEEDS, ids=NEEDS.values())
def test_the_message_names_what_is_missing(operation):
    program, diagnostics = read(Source("", holding(operation)))
    assert not diagnostics
    with pytest.raises(InvalidIR) as raised:
        check_preconditions(program.operations)
    assert NEEDS[operation] in raised.value.diagnostic(program.source).message


@pytest.mark.parametrize("name", ["bufferize", "infer-memory-spaces"])
def test_a_pass_stops_at_the_operation(name):
    with pytest.raises(eggcrate.InputError) as raised:
        eggcrate.opt(holding(f'"arith.negf"(%x) : (f32) -> {ROW}'), [name])
    assert [(d.line, d.code) for d in raised.value.diagnostics] == [(2, "invalid-ir")]
