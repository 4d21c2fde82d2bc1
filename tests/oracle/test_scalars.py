"""Holds each scalar operation of the interpreter against compiled code, on edge values."""

import math
import re
import shutil
import subprocess
from itertools import product
from pathlib import Path
from random import Random

import pytest
from support import IS_THOROUGH, mlir_opt, needs_llvm

import eggcrate
from eggcrate.frontend.formats.registry import BUILT_IN
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source
from eggcrate.oracle.execution import execute
from eggcrate.oracle.machine import Mode
from eggcrate.oracle.numbers import (
    convert,
    edge_values,
    from_bits,
    is_float,
    spell,
    to_bits,
    width_of,
)
from eggcrate.oracle.values import POISON

RUNNER = shutil.which("mlir-runner-22")
LOWERING = [
    "--convert-linalg-to-loops",
    "--convert-math-to-funcs=min-width-of-fpowi-exponent=128",
    *(
        "--lower-affine",
        "--convert-scf-to-cf",
        "--convert-vector-to-llvm",
        "--convert-math-to-llvm",
    ),
    *("--convert-math-to-libm", "--convert-to-llvm", "--reconcile-unrealized-casts"),
]
INTEGERS, FLOATS = ["i1", "i8", "i32", "i64"], ["f32", "f64", "f16", "bf16"]
MOST_INPUTS = 2000 if IS_THOROUGH else 200
# The library may round these the other way. Their special values are still exact.
APPROXIMATE = re.compile(r"a?(sin|cos|tan)|cbrt|erf|exp|log|pow|rsqrt")
FURTHER_FLOATS = (-math.inf, -0.5, 1.5, 2.5, -3.0, 1000.0, -1000.0, 1001.0, -1e30, 1e-30)


def members(name):
    formats = BUILT_IN.formats_of(name.partition(".")[0])
    retired = ("arith.maxf", "arith.minf", "math.abs")
    return [each for each in formats if formats[each].name == name and each not in retired]


def takes_integers(name):
    return name.endswith(("i", "ctlz", "cttz", "ctpop"))


def on_memory(work, of, count):
    """Run an operation of linalg on operands of one cell. The last is also its destination."""
    cell = f"memref<1x{of}>"
    lines = ["%i = arith.constant 0 : index"]
    for name in "abc"[:count]:
        lines += [f"%m{name} = memref.alloca() : {cell}"]
        lines += [f"memref.store %{name}, %m{name}[%i] : {cell}"]
    last = "abc"[count - 1]
    return "\n".join([*lines, work.format(cell), f"%r = memref.load %m{last}[%i] : {cell}"])


def cases():
    """Yield the text that computes %r from %a, %b and %c, their types, and its own."""
    for family, count in (("arith.binary", 2), ("math.binary", 2), ("math.unary", 1)):
        for name in members(family):
            # Upstream lowers no library call on 16 bits.
            floats = FLOATS[:2] if family[0] == "m" or "rem" in name else FLOATS
            for of in INTEGERS[name == "math.ipowi" :] if takes_integers(name) else floats:
                yield f"%r = {name} {'%a, %b'[: 4 * count - 2]} : {of}", [of] * count, of
    for name in members("index.binary"):
        yield f"%r = {name} %a, %b", ["index"] * 2, "index"
    for name, types in (("arith.cmpi", INTEGERS[:2]), ("arith.cmpf", FLOATS[:1])):
        for word, of in product(BUILT_IN.format_of(name).choices("predicate"), types):
            yield f"%r = {name} {word}, %a, %b : {of}", [of] * 2, "i1"
    for of in FLOATS[:2]:
        yield f"%r = arith.negf %a : {of}", [of], of
        yield f"%r = math.fma %a, %b, %c : {of}", [of] * 3, of
        yield f"%r = math.fpowi %a, %b : {of}, i32", [of, "i32"], of
        yield from ((f"{r} = math.sincos %a : {of}", [of], of) for r in ("%r, %s", "%s, %r"))
        yield from ((f"%r = {n} %a : {of}", [of], "i1") for n in ("math.isnan", "math.isfinite"))
    for of in INTEGERS:
        for name in members("arith.mul_extended"):
            yield f"%s, %r = {name} %a, %b : {of}", [of] * 2, of
        yield f"%s, %r = arith.addui_extended %a, %b : {of}, i1", [of] * 2, "i1"
    for old, new in product([*INTEGERS, "index", *FLOATS], repeat=2):
        for name in casts(old, new):
            yield f"%r = {name} %a : {old} to {new}", [old], new
    for of in ("i1", "i8", "f32"):
        for name in ["add", "mul", "max", "min"] + ["sub", "div"] * (of != "i1"):
            work = f"linalg.{name} ins(%ma, %mb : {{0}}, {{0}}) outs(%mb : {{0}})"
            yield on_memory(work, of, 2), [of] * 2, of
        work = "linalg.conv_1d ins(%ma, %mb : {0}, {0}) outs(%mc : {0})"
        yield on_memory(work, of, 3), [of] * 3, of
        kinds = (
            "minimumf maximumf minnumf maxnumf" if of == "f32" else "minsi maxsi minui maxui xor"
        )
        for kind in ("add", "mul", *kinds.split()):
            pair = f"%v = vector.from_elements %a, %b : vector<2x{of}>\n"
            reduction = f"%r = vector.reduction <{kind}>, %v : vector<2x{of}> into {of}"
            yield pair + reduction, [of] * 2, of


def casts(old, new):
    change = width_of(new) - width_of(old)
    if "index" in (old, new):
        is_cast = old != new and not is_float(old) and not is_float(new)
        return ["arith.index_cast", "arith.index_castui", "index.casts", "index.castu"] * is_cast
    if is_float(old) != is_float(new):
        names = ["fptosi", "fptoui"] if is_float(old) else ["sitofp", "uitofp"]
        # Upstream converts to bf16 by way of f32, and so rounds twice.
        names = names * (new != "bf16") + ["bitcast"] * (not change)
    elif is_float(old):
        names = ["extf"] * (change > 0) + ["truncf"] * (change < 0)
    else:
        names = ["extsi", "extui"] * (change > 0) + ["trunci"] * (change < 0)
    return [f"arith.{name}" for name in names]


def inputs(text, types):
    further = {of: [convert(each, of) for each in FURTHER_FLOATS * is_float(of)] for of in types}
    listed = list(product(*([*edge_values(of), *further[of]] for of in types)))
    if re.search("index.(ceil|floor)divs", text):  # Upstream's expansion overflows at the ends.
        listed = [row for row in listed if abs(row[0]) < 2**63 - 1]
    if re.search("expm1|log1p", text):  # Upstream computes these by way of 1 + x.
        listed = [row for row in listed if not abs(row[0]) < 0.4]
    return Random(0).sample(listed, min(len(listed), MOST_INPUTS * (3 if len(types) > 1 else 1)))


def function(number, text, types, result):
    parameters = ", ".join(f"%{name}: {of}" for name, of in zip("abc", types, strict=False))
    return f"func.func @f{number}({parameters}) -> {result} {{\n{text}\nreturn %r : {result}\n}}"


def caller(number, types, result, rows):
    """Return the tables of inputs, and the loop that prints the bits of each result."""
    tables, lines = [], []
    for column, of in enumerate(types):
        table = f"memref<{len(rows)}x{'i8' if of == 'i1' else of}>"
        numbers = ", ".join(spell(row[column], "i8" if of == "i1" else of) for row in rows)
        tables.append(f"memref.global constant @t{number}_{column} : {table} = dense<[{numbers}]>")
        lines.append(f"%t{column} = memref.get_global @t{number}_{column} : {table}")
        lines.append(
            f"%{'w' if of == 'i1' else 'x'}{column} = memref.load %t{column}[%i] : {table}"
        )
        lines += [f"%x{column} = arith.trunci %w{column} : i8 to i1"] * (of == "i1")
    arguments = ", ".join(f"%x{column}" for column in range(len(types)))
    lines.append(f"%r = func.call @f{number}({arguments}) : ({', '.join(types)}) -> {result}")
    bits = f"i{width_of(result)}" if is_float(result) else result
    lines.append(f"%b = arith.bitcast %r : {result} to {bits}" * is_float(result))
    lines.append(f"vector.print {'%b' if is_float(result) else '%r'} : {bits}")
    loop = (
        f"%n{number} = arith.constant {len(rows)} : index\nscf.for %i = %c0 to %n{number} step %c1"
    )
    return "\n".join(tables), "{} {{\n{}\n}}".format(loop, "\n".join(lines))


def agrees(text, of, ours, bits):
    theirs = from_bits(bits, of)
    if not is_float(of) or (math.isnan(ours) and math.isnan(theirs)):
        return ours == theirs or is_float(of)
    if re.search("(min|max)numf", text) and ours == theirs:  # Either zero will do.
        return True
    if of == "bf16" and abs(ours) < 2.0**-126 and theirs == 0:
        return True  # A processor with an instruction that rounds to bf16 flushes subnormals.
    slack = 4 if APPROXIMATE.search(text) and math.isfinite(ours) and ours else 0
    if "fpowi" in text and slack:  # It is compiled as a chain of products.
        return math.isclose(ours, theirs, rel_tol=1e-5)
    return abs(to_bits(ours, of) - to_bits(theirs, of)) <= slack


@needs_llvm
@pytest.mark.skipif(not RUNNER, reason="mlir-runner-22 is not installed")
@pytest.mark.slow
def test_scalar_operations_give_what_compiled_code_gives():
    listed = list(cases())
    functions = "\n".join(function(number, *case) for number, case in enumerate(listed))
    (chunk,) = read(Source("", functions))[0].chunks
    expected, parts = [], []
    for number, (compiled, (text, types, of)) in enumerate(
        zip(chunk.signatures, listed, strict=True)
    ):
        runs = [(row, execute(chunk, compiled, row, Mode())) for row in inputs(text, types)]
        assert all(not r.ending or r.ending.code == "undefined-behavior" for _, r in runs), text
        defined = [
            (row, r.results[0]) for row, r in runs if not r.ending and r.results[0] is not POISON
        ]
        expected += [(text, row, of, result) for row, result in defined]
        parts.append(caller(number, types, of, [row for row, _ in defined]))
    tables, loops = ("\n".join(each) for each in zip(*parts, strict=True))
    bounds = "%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index"
    lowered = mlir_opt(
        f"{functions}\n{tables}\nfunc.func @main() {{\n{bounds}\n{loops}\nreturn\n}}", *LOWERING
    )
    folder = subprocess.check_output(["llvm-config-22", "--libdir"], text=True).strip()
    library = next(Path(folder).glob("libmlir_c_runner_utils.so.*"))
    words = [RUNNER, "--entry-point-result=void", f"--shared-libs={library}"]
    printed = subprocess.run(words, input=lowered, capture_output=True, text=True, check=False)
    assert printed.returncode == 0, printed.stderr[:2000]
    pairs = zip(expected, map(int, printed.stdout.split()), strict=True)
    wrong = {
        text.rpartition("[%i] : ")[0][-90:] or text: (row, ours, from_bits(bits, of))
        for (text, row, of, ours), bits in pairs
        if not agrees(text, of, ours, bits)
    }
    assert not wrong, "\n".join(f"{text}: {values}" for text, values in wrong.items())


@pytest.mark.parametrize(
    ("mode", "results"),
    [
        ("to_nearest_even", (2048.0, -2048.0, math.inf)),
        ("to_nearest_away", (2050.0, -2050.0, math.inf)),
        ("downward", (2048.0, -2050.0, 65504.0)),
        ("upward", (2050.0, -2048.0, math.inf)),
        ("toward_zero", (2048.0, -2048.0, 65504.0)),
    ],
)
def test_a_truncation_rounds_in_its_mode(mode, results):
    text = function(0, f"%r = arith.truncf %a {mode} : f32 to f16", ["f32"], "f16")
    assert tuple(eggcrate.run(text, [a]).results[0] for a in (2049.0, -2049.0, 1e9)) == results


def test_a_fused_product_is_rounded_once():
    text = function(0, "%r = math.fma %a, %b, %c : f32", ["f32"] * 3, "f32")
    near_a_tie = [1 + 2**-23, 1 - 2**-23, 2.0**24 + 2]
    assert eggcrate.run(text, near_a_tie).results[0] == 2.0**24 + 2


def test_an_index_has_the_width_of_the_data_layout():
    body = "%i = arith.index_cast %a : i64 to index\n%r = arith.index_cast %i : index to i64"
    layout = "attributes {dlti.dl_spec = #dlti.dl_spec<index = 32>}"
    text = f"module {layout} {{\n{function(0, body, ['i64'], 'i64')}\n}}"
    assert eggcrate.run(text, [2**32 + 5]).results[0] == 5


def test_truth_values_in_hexadecimal_are_bits():
    body = '%t = arith.constant dense<"0x0102"> : tensor<10xi1>\n%r = tensor.extract %t[%a] : tensor<10xi1>'
    text = function(0, body, ["index"], "i1")
    assert [eggcrate.run(text, [n]).results[0] for n in (0, 1, 8, 9)] == [1, 0, 0, 1]
