"""Operations on whole tensors, their constants, and the networks that are made of them."""

import math
import subprocess
from pathlib import Path
from random import Random

import pytest
from support import IS_THOROUGH, SHARED, assert_expected, mlir_opt, needs_llvm, needs_shared

import eggcrate

# An operation, its attributes, and the types of its inputs and its output.
NAMED = """
quantized_matmul | | 2x3xi8 3x2xi8 i32 i32 2x2xi32
quantized_batch_matmul | | 2x2x3xi8 2x3x2xi8 i32 i32 2x2x2xi32
conv_2d_nchw_fchw_q | | 1x2x3x3xi8 2x2x2x2xi8 i32 i32 1x2x2x2xi32
conv_2d_nhwc_hwcf_q | | 1x3x3x2xi8 2x2x2x2xi8 i32 i32 1x2x2x2xi32
conv_2d_nhwgc_gfhwc_q | | 1x3x3x2x2xi8 2x2x2x2x2xi8 i32 i32 1x2x2x2x2xi32
depthwise_conv_2d_nhwc_hwcm_q | | 1x3x3x2xi8 2x2x2x2xi8 i32 i32 1x2x2x2x2xi32
conv_2d_nhwc_fhwc | | 1x4x4x3xf32 4x2x2x3xf32 1x3x3x4xf32
pooling_nhwc_min_unsigned | | 1x3x3x2xi32 2x2xi32 1x2x2x2xi32
batch_mmt4d | | 2x2x2x2x3xf32 2x1x2x2x3xf32 2x2x1x2x2xf32
div_unsigned | | 5xi32 5xi32 5xi32
square | | 5xf32 5xf32
reciprocal | | 5xf32 5xf32
select | | 5xi1 5xf32 5xf32 5xf32
elementwise | kind = #linalg.elementwise_kind<max_unsigned> | 5xi32 5xi32 5xi32
elementwise | kind = #linalg.elementwise_kind<sub> indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>] | 3x2xf32 3xf32 2x3xf32
fill_rng_2d | | f64 f64 i32 2x3xf32
softmax | dimension(1) | 2x5x2xf32 2x5x2xf32
pack | %0 padding_value(%1 : i32) outer_dims_perm = [2, 0, 1] inner_dims_pos = [2, 1] inner_tiles = [2, 3] into %2 | 2x5x3xi32 i32 2x2x2x2x3xi32
unpack | %0 outer_dims_perm = [2, 0, 1] inner_dims_pos = [2, 1] inner_tiles = [2, 3] into %1 | 2x2x2x2x3xi32 2x5x3xi32
"""
# Upstream has no pass for these three.
DECOMPOSE = """module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%all: !transform.any_op) {
    %s = transform.structured.match ops{["linalg.softmax"]} in %all : (!transform.any_op) -> !transform.any_op
    transform.structured.decompose_interface %s : (!transform.any_op) -> !transform.any_op
    %p = transform.structured.match ops{["linalg.pack"]} in %all : (!transform.any_op) -> !transform.op<"linalg.pack">
    transform.structured.lower_pack %p : (!transform.op<"linalg.pack">) -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)
    %u = transform.structured.match ops{["linalg.unpack"]} in %all : (!transform.any_op) -> !transform.op<"linalg.unpack">
    transform.structured.lower_unpack %u : (!transform.op<"linalg.unpack">) -> (!transform.op<"tensor.empty">, !transform.op<"linalg.transpose">, !transform.op<"tensor.collapse_shape">, !transform.op<"tensor.extract_slice">)
    transform.yield
  }
}"""
LOWERING = """--one-shot-bufferize --convert-linalg-to-loops --convert-vector-to-scf
    --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-vector-to-llvm
    --convert-to-llvm --reconcile-unrealized-casts"""


def constant(chance, of):
    *shape, element = of.split("x")
    if shape:
        return (
            f"[{', '.join(constant(chance, of.partition('x')[2]) for _ in range(int(shape[0])))}]"
        )
    if element == "i1":
        return chance.choice(["true", "false"])
    return f"{chance.uniform(-4, 4):.4f}" if "f" in element else str(chance.randint(-128, 127) or 1)


def printing(number, line):
    """A function that prints the bits of what an operation gives."""
    name, stated, listed = map(str.strip, line.split("|"))
    chance, short = Random(number), listed.split()
    types = [f"tensor<{each}>" if "x" in each else each for each in short]
    lines = [
        f"%{n} = arith.constant {('dense<{}>' if 'x' in each else '{}').format(constant(chance, each))} : {of}"
        for n, (each, of) in enumerate(zip(short, types, strict=True))
    ]
    *inputs, output = (f"%{n}" for n in range(len(types)))
    operands = f"ins({', '.join(inputs)} : {', '.join(types[:-1])}) outs({output} : {types[-1]})"
    *shape, element = short[-1].split("x")
    count = math.prod(map(int, shape))
    flat, vector = f"tensor<{count}x{element}>", f"vector<{count}x{element}>"
    return f"""func.func @f{number}() {{
      {chr(10).join(lines)}
      %r = linalg.{name} {stated} {f": {types[0]}" if "pack" in name else operands} -> {types[-1]}
      %size = arith.constant dense<{count}> : tensor<1xindex>
      %flat = tensor.reshape %r(%size) : ({types[-1]}, tensor<1xindex>) -> {flat}
      %first = arith.constant 0 : index
      %pad = ub.poison : {element}
      %v = vector.transfer_read %flat[%first], %pad {{in_bounds = [true]}} : {flat}, {vector}
      %bits = vector.bitcast %v : {vector} to vector<{count}xi32>
      vector.print %bits : vector<{count}xi32>
      return
    }}"""


@needs_llvm
def test_named_operations_give_what_compiled_code_gives():
    lines = NAMED.strip().splitlines()
    calls = "".join(f"call @f{n}() : () -> ()\n" for n in range(len(lines)))
    text = "\n".join(map(printing, range(len(lines)), lines))
    text += f"func.func @main() {{\n{calls}return\n}}\n"
    decomposed = mlir_opt(text + DECOMPOSE, "--transform-interpreter")
    lowered = mlir_opt(decomposed.partition("  module attributes")[0] + "}", *LOWERING.split())
    folder = subprocess.check_output(["llvm-config-22", "--libdir"], text=True).strip()
    library = next(Path(folder).glob("libmlir_c_runner_utils.so.*"))
    words = ["mlir-runner-22", "--entry-point-result=void", f"--shared-libs={library}"]
    wanted = subprocess.check_output(words, input=lowered, text=True).splitlines()
    ours = eggcrate.run(text).output.splitlines()
    assert list(zip(lines, ours, strict=True)) == list(zip(lines, wanted, strict=True))


def result_of(of, body, after=""):
    text = f"func.func @main() -> {of} {{\n{body}\nreturn %r : {of}\n}}\n{after}"
    done = eggcrate.run(text)
    assert_expected(text, done.diagnostics)
    return done.results


TABLE = """%t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>
    %at = arith.constant dense<[[2], [AT]]> : tensor<2x1xindex>
    %g = tensor.gather %t[%at] gather_dims([1]) : (tensor<2x3xi8>, tensor<2x1xindex>) -> tensor<2x2xi8>"""
SCATTER = """\n%zero = arith.constant dense<0> : tensor<2x3xi8>
    %r = tensor.scatter %g into %zero[%at] scatter_dims([1]) unique : (tensor<2x2xi8>, tensor<2x3xi8>, tensor<2x1xindex>) -> tensor<2x3xi8>"""
UNDEFINED = " // expected-error {{[undefined-behavior]}}"


def test_gather_and_scatter():
    gather = TABLE.replace("%g", "%r")
    assert result_of("tensor<2x2xi8>", gather.replace("AT", "0")) == ([[3, 6], [1, 4]],)
    outside = UNDEFINED.replace("undefined-behavior", "out-of-bounds")
    assert result_of("tensor<2x2xi8>", gather.replace("AT", "3") + outside) == ()
    both = TABLE + SCATTER
    assert result_of("tensor<2x3xi8>", both.replace("AT", "0")) == ([[1, 0, 3], [4, 0, 6]],)
    assert result_of("tensor<2x3xi8>", both.replace("AT", "2") + UNDEFINED) == ()


@pytest.mark.parametrize(("inclusive", "sums"), [("true", [1, 3, 6]), ("false", [10, 11, 13])])
def test_a_scan(inclusive, sums):
    body = f"""%v = arith.constant dense<[1, 2, 3]> : vector<3xi32>
      %i = arith.constant dense<10> : vector<i32>
      %r, %last = vector.scan <add>, %v, %i {{inclusive = {inclusive}, reduction_dim = 0}} : vector<3xi32>, vector<i32>"""
    assert result_of("vector<3xi32>", body) == (sums,)


def test_a_mask_leaves_lanes_out_of_a_reduction():
    body = """%v = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
      %start = arith.constant dense<10> : vector<2xi32>
      %m = vector.constant_mask [1, 2] : vector<2x3xi1>
      %r = vector.mask %m { vector.multi_reduction <add>, %v, %start [1] : vector<2x3xi32> to vector<2xi32> } : vector<2x3xi1> -> vector<2xi32>"""
    assert result_of("vector<2xi32>", body) == ([13, 10],)


BLOBS = f"""{{-# dialect_resources: {{ builtin: {{
    w.1: "0x040000000000803F000000C0", "a b": "0x01000000010001", long: "0x02000000{"FEFF" * 200}"
}} }} #-}}"""


@pytest.mark.parametrize(
    ("attribute", "of", "wanted"),
    [
        ("dense_resource<w.1>", "2xf32", [1.0, -2.0]),
        ('dense_resource<"a b">', "3xi1", [1, 0, 1]),
        ("dense_resource<long>", "200xi16", [-2] * 200),
        ("dense_resource<w.1>", "1xcomplex<f32>", [1 - 2j]),
        ("dense<(1.0, 2.0)>", "2xcomplex<f64>", [1 + 2j] * 2),
        ("sparse<[[0, 1], [1, 0]], [5, 7]>", "2x2xi8", [[0, 5], [7, 0]]),
        ("dense_resource<w.1>", "3xf32", None),
        ("dense_resource<__elided__>", "2xf32", None),
    ],
)
def test_constants(attribute, of, wanted):
    body = f"%r = arith.constant {attribute} : tensor<{of}>"
    body += " // expected-error {{[not-runnable]}}" * (wanted is None)
    assert result_of(f"tensor<{of}>", body, BLOBS) == ((wanted,) if wanted else ())


@pytest.mark.parametrize(
    ("layout", "fault"), [("[2], offset: 1", ""), ("[1], offset: 1", UNDEFINED)]
)
def test_a_cast_must_state_the_true_layout(layout, fault):
    own, loose = "memref<2xi8, strided<[2], offset: 1>>", "memref<2xi8, strided<[?], offset: ?>>"
    body = f"""%m = memref.alloca() : {own}
      %a = memref.cast %m : {own} to {loose}
      %b = memref.cast %a : {loose} to memref<2xi8, strided<{layout}>> {fault}
      %r = memref.rank %a : {loose}"""
    assert result_of("index", body) == (() if fault else (1,))


@needs_shared
@pytest.mark.parametrize("name", ["bert", "resnet50", "llama"] if IS_THOROUGH else ["resnet50"])
def test_a_network_agrees_with_pytorch(name):
    path = SHARED / f"models/{name}.mlir"
    done = eggcrate.run(path)
    assert not done.diagnostics
    assert float(done.output) < 1e-3
    if IS_THOROUGH:
        buffers = eggcrate.opt(path, ["bufferize", "insert-deallocs"]).text
        assert eggcrate.run(buffers) == done
