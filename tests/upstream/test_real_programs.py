"""Holds the interpreter against LLVM on programs that no generator writes."""

import re
import subprocess
from math import prod
from pathlib import Path
from random import Random

import pytest
from support import MLIR_OPT, mlir_opt, needs_llvm

import eggcrate

pytestmark = needs_llvm
LOWERING = [
    "--convert-linalg-to-loops",
    "--convert-vector-to-scf",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-vector-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]


def compiled_output(text):
    tools = Path(MLIR_OPT).resolve().parent
    libraries = [next(tools.parent.glob(f"lib/libmlir_{c}runner_utils.so.*")) for c in ("", "c_")]
    words = [
        tools / "mlir-runner",
        "-entry-point-result=void",
        *(f"-shared-libs={each}" for each in libraries),
    ]
    printed = subprocess.check_output(words, input=mlir_opt(text, *LOWERING), text=True)
    return re.sub("0x[0-9a-f]+", "0x0", printed)


def shaped(kind, shape, element):
    return f"{kind}<{''.join(f'{size}x' for size in shape)}{element}>"


def program(cases, element):
    """Each case is some operations on the memrefs %a, %b and %c, which is then printed."""
    chance, parts = Random(1), []
    printer = f"@printMemref{element.upper()}"
    for number, (body, *shapes) in enumerate(cases):
        lines = []
        for name, shape in zip("abc", shapes, strict=True):
            numbers = [
                f"{chance.randint(-9, 9)}{'.5' * (element == 'f32')}" for _ in range(prod(shape))
            ]
            for size in reversed(shape):
                numbers = [
                    f"[{', '.join(numbers[n : n + size])}]" for n in range(0, len(numbers), size)
                ]
            of = shaped("memref", shape, element)
            parts.append(f"memref.global @{name}{number} : {of} = dense<{numbers[0]}>")
            lines.append(f"%{name} = memref.get_global @{name}{number} : {of}")
            body = body.replace(f"${name}", of)
        lines += [body, f"%u = memref.cast %c : {of} to memref<*x{element}>"]
        lines += [f"call {printer}(%u) : (memref<*x{element}>) -> ()", "return"]
        parts.append(f"func.func @case{number}() {{\n" + "\n".join(lines) + "\n}")
    calls = "".join(f"call @case{number}() : () -> ()\n" for number in range(len(cases)))
    parts += [
        f"func.func private {printer}(memref<*x{element}>)",
        f"func.func @main() {{\n{calls}return\n}}",
    ]
    return "\n".join(parts)


def assert_alike(text):
    ours = eggcrate.run(text)
    assert ours.diagnostics == (), eggcrate.render(ours.diagnostics)
    assert ours.output.split("Unranked") == compiled_output(text).split("Unranked")


def named(name, *shapes, steps=""):
    return f"linalg.{name} {steps} ins(%a, %b : $a, $b) outs(%c : $c)", *shapes


STEPS = "{strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<2> : tensor<2xi64>}"
WINDOWS = [
    named("conv_1d", [4], [2], [3]),
    named("conv_3d", [2, 3, 3], [1, 2, 3], [2, 2, 1]),
    named("conv_1d_ncw_fcw", [1, 2, 4], [3, 2, 2], [1, 3, 3]),
    named("conv_2d_nhwc_hwcf", [1, 5, 4, 2], [2, 2, 2, 3], [1, 2, 2, 3], steps=STEPS),
    named("conv_2d_ngchw_fgchw", [1, 2, 2, 2, 3], [3, 2, 2, 2, 2], [1, 2, 3, 1, 2]),
    named("conv_2d_nhwgc_gfhwc", [1, 2, 3, 2, 2], [2, 3, 2, 2, 2], [1, 1, 2, 2, 3]),
    named("depthwise_conv_2d_nhwc_hwcm", [1, 5, 4, 2], [2, 2, 2, 3], [1, 2, 2, 2, 3], steps=STEPS),
    named("depthwise_conv_1d_ncw_cw", [1, 2, 4], [2, 2], [1, 2, 3]),
    named("pooling_nhwc_max", [1, 5, 4, 2], [2, 2], [1, 2, 2, 2], steps=STEPS),
    named("pooling_ncw_sum", [1, 2, 4], [2], [1, 2, 3]),
    named("pooling_nwc_min", [1, 4, 2], [2], [1, 3, 2]),
    named("mmt4d", [2, 2, 1, 3], [1, 2, 2, 3], [2, 1, 1, 2]),
]
UNSIGNED = [named("pooling_nwc_max_unsigned", [1, 4, 2], [2], [1, 3, 2])]


@pytest.mark.parametrize(("element", "cases"), [("f32", WINDOWS), ("i32", WINDOWS + UNSIGNED)])
def test_convolutions_and_poolings(element, cases):
    assert_alike(program(cases, element))


def test_vectors_in_scattered_memory():
    before = """%0 = arith.constant 0 : index\n%1 = arith.constant 1 : index
        %on = arith.constant dense<[true, false, true, true]> : vector<4xi1>
        %at = arith.constant dense<[5, 9, 0, 2]> : vector<4xindex>
        %x = affine.vector_load %a[%1 + 2] : $a, V\n%y = vector.load %b[%0] : $b, V\n"""
    keep = "\naffine.vector_store %r, %c[%1 * 2] : $c, V"
    bodies = [
        "%r = vector.gather %a[%1][%at], %on, %y : $a, vector<4xindex>, vector<4xi1>, V into V"
        + keep,
        "%r = vector.expandload %a[%1], %on, %y : $a, vector<4xi1>, V into V" + keep,
        "vector.scatter %c[%1][%at], %on, %x : $c, vector<4xindex>, vector<4xi1>, V",
        "vector.compressstore %c[%1], %on, %x : $c, vector<4xi1>, V",
        """%both = vector.interleave %x, %y : V -> vector<8xi32>
        vector.store %both, %c[%0] : $c, vector<8xi32>
        %all = vector.load %a[%0] : $a, vector<8xi32>
        %even, %r = vector.deinterleave %all : vector<8xi32> -> V"""
        + keep,
        """%all = vector.load %a[%0] : $a, vector<8xi32>
        %rows = vector.shape_cast %all : vector<8xi32> to vector<2x4xi32>
        %two = vector.load %b[%1] : $b, vector<2xi32>
        %r = vector.contract {iterator_types = ["parallel", "reduction"], indexing_maps = [
          affine_map<(i, k) -> (k, i)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>]}
          %rows, %two, %x : vector<2x4xi32>, vector<2xi32> into V"""
        + keep,
    ]
    cases = [((before + body).replace("V", "vector<4xi32>"), [8], [8], [8]) for body in bodies]
    assert_alike(program(cases, "i32"))
