"""`compare` refutes what is wrong, with commands that show it, and nothing that MLIR allows."""

import json
import shlex
import subprocess
import sys
import tracemalloc

import pytest
from support import MLIR_OPT, command, needs_llvm

import eggcrate
from eggcrate.oracle.arguments import parse_arguments, spell_arguments

ZERO = "%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n"


def function(signature, body, top=""):
    return f"{top}\nfunc.func @f{signature} {{\n{ZERO}{body}\n}}\n"


def changed(text, old, new):
    assert old in text
    return text, text.replace(old, new)


FORWARDED = changed(
    function(
        "(%a: memref<4xi32>, %b: memref<4xi32>, %x: i32, %y: i32) -> i32",
        """memref.store %x, %a[%c0] : memref<4xi32>
        memref.store %y, %b[%c0] : memref<4xi32>
        %r = memref.load %a[%c0] : memref<4xi32>
        return %r : i32""",
    ),
    "return %r",
    "return %x",
)
COUNTER = function(
    "(%x: i32) -> i32",
    """%g = memref.get_global @g : memref<i32>
    %r = memref.load %g[] : memref<i32>
    memref.store %x, %g[] : memref<i32>
    return %r : i32""",
    "memref.global @g : memref<i32> = dense<0>",
)
CALLER = function(
    "(%m: memref<i32>, %x: i32) -> i32",
    """memref.store %x, %m[] : memref<i32>
    call @other(%m) : (memref<i32>) -> ()
    %r = memref.load %m[] : memref<i32>
    return %r : i32""",
    "func.func private @other(memref<i32>)",
)
PRODUCT = function(
    "(%a: tensor<?x?xi32>, %b: tensor<?x?xi32>, %c: tensor<?x?xi32>) -> index",
    """%p = linalg.matmul ins(%a, %b : tensor<?x?xi32>, tensor<?x?xi32>)
      outs(%c : tensor<?x?xi32>) -> tensor<?x?xi32>
    %n = tensor.dim %p, %c1 : tensor<?x?xi32>
    return %n : index""",
)
SUM = function(
    "(%x: f32, %y: f32, %z: f32) -> f32",
    """%s = arith.addf %x, %y FLAGS : f32
    %r = arith.addf %s, %z FLAGS : f32
    return %r : f32""",
)
INSERT = function(
    "(%t: tensor<4xf32>, %x: f32) -> tensor<4xf32>",
    "%r = tensor.insert %x into %t[%c1] : tensor<4xf32>\nreturn %r : tensor<4xf32>",
)
OUT_PARAMETER = function(
    "(%t: memref<4xf32>, %x: f32, %out: memref<4xf32>)",
    """memref.copy %t, %out : memref<4xf32> to memref<4xf32>
    memref.store %x, %out[%c1] : memref<4xf32>
    return""",
)
EXPONENTIAL = function(
    "() -> f32", "%x = arith.constant 1.0 : f32\n%r = math.exp %x : f32\nreturn %r : f32"
)
HELPER = """func.func private @helper(%x: i32) -> i32 {
  return %x : i32
}
func.func @f() -> i32 {
  %seven = arith.constant 7 : i32
  %r = call @helper(%seven) : (i32) -> i32
  return %r : i32
}
"""


def reassociated(flags):
    before = SUM.replace("FLAGS", flags)
    return before, before.replace("%x, %y", "%z, %y").replace("%s, %z", "%s, %x")


def constant(text):
    return function("() -> f32", f"%r = arith.constant {text} : f32\nreturn %r : f32")


WRONG = {
    "overlap": FORWARDED,
    "stored": changed(FORWARDED[0], "%y, %b[%c0]", "%y, %b[%c1]"),
    "global-read": changed(COUNTER, "memref.load %g[] : memref<i32>", "arith.constant 0 : i32"),
    "global-written": changed(COUNTER, "memref.store %x", "memref.store %r"),
    "callee-writes": changed(CALLER, "return %r", "return %x"),
    "call-dropped": changed(CALLER, "call @other(%m) : (memref<i32>) -> ()", ""),
    "unequal-sizes": changed(PRODUCT, "dim %p", "dim %a"),
    "reassociated": reassociated(""),
    "new-flag": (SUM.replace("FLAGS", ""), SUM.replace("FLAGS", "fastmath<nnan>")),
    "out-parameter": (INSERT, OUT_PARAMETER.replace("%out[%c1]", "%out[%c0]")),
    "far-from-exp": (EXPONENTIAL, constant("2.8")),
    "printed": changed(
        function("(%x: i8)", "vector.print %x : i8\nreturn"), "%x : i8", "%c1 : index"
    ),
    "assertion": changed(function("(%x: i1)", 'cf.assert %x, ""\nreturn'), 'cf.assert %x, ""', ""),
    "freed": changed(FORWARDED[0], "return", "memref.dealloc %b : memref<4xi32>\nreturn"),
    "speculated": changed(
        function("(%m: memref<f32>)", "return"), "return", "memref.load %m[] : memref<f32>\nreturn"
    ),
}
ALLOWED = {
    "noalias": [
        t.replace("%a: memref<4xi32>", "%a: memref<4xi32> {llvm.noalias}") for t in FORWARDED
    ],
    "reassociated": reassociated("fastmath<reassoc>"),
    "last-digit-of-exp": (EXPONENTIAL, constant("2.7182820")),
    "parallel-order": changed(
        function(
            "(%n: index)",
            """scf.parallel (%i, %j) = (%c0, %c0) to (%n, %n) step (%c1, %c1) {
              vector.print %i : index
            }
            return""",
        ),
        "(%i, %j)",
        "(%j, %i)",
    ),
    "outer-bound": changed(
        function(
            "(%i: index, %j: index) -> index",
            "%r = affine.linearize_index [%c0, %i, %j] by (2, 3, 5) : index\nreturn %r : index",
        ),
        "[%c0, %i, %j] by (2, ",
        "[%i, %j] by (",
    ),
    "stated-offset": changed(
        function(
            "(%m: memref<f32, strided<[], offset: ?>>) -> index",
            """%v = memref.cast %m : memref<f32, strided<[], offset: ?>> to memref<f32, strided<[], offset: 1>>
            %base, %offset = memref.extract_strided_metadata %v
              : memref<f32, strided<[], offset: 1>> -> memref<f32>, index
            return %offset : index""",
        ),
        "return %offset",
        "return %c1",
    ),
    "any-nan": (constant("0x7FC00000"), constant("0xFFC00001")),
    "out-parameter": (INSERT, OUT_PARAMETER),
    "in-place": (
        INSERT,
        function(
            "(%t: memref<4xf32, strided<[?], offset: ?>>, %x: f32)"
            " -> memref<4xf32, strided<[?], offset: ?>>",
            """memref.store %x, %t[%c1] : memref<4xf32, strided<[?], offset: ?>>
            return %t : memref<4xf32, strided<[?], offset: ?>>""",
        ),
    ),
    "unwritten-private-global": changed(
        COUNTER.replace("memref.global", 'memref.global "private"').replace("memref.store", "//"),
        "memref.load %g[] : memref<i32>",
        "arith.constant 0 : i32",
    ),
    "printed-poison": changed(
        function("()", "%p = ub.poison : i8\nvector.print %p : i8\nreturn"),
        "ub.poison",
        "arith.constant 3",
    ),
    "leak": changed(
        function(
            "()", "%m = memref.alloc() : memref<f32>\nmemref.dealloc %m : memref<f32>\nreturn"
        ),
        "memref.dealloc",
        "//",
    ),
}


def assert_commands_show_it(commands):
    runs = [command(*shlex.split(each)[1:]) for each in commands]
    assert all(run.returncode != 2 for run in runs), runs
    old, new = ((run.stdout, run.returncode) for run in runs)
    assert old != new


@pytest.mark.parametrize("name", WRONG)
def test_inputs_refute_what_is_wrong_and_run_shows_it(name, tmp_path):
    files = tmp_path / "before.mlir", tmp_path / "after it.mlir"
    for file, text in zip(files, WRONG[name], strict=True):
        file.write_text(text)
    (found,) = eggcrate.compare(*files, solver_work=0)
    assert (found.verdict, [each.code for each in found.diagnostics]) == (
        "refuted",
        ["results-differ"],
    )
    assert_commands_show_it(found.commands)


@pytest.mark.parametrize("name", ALLOWED)
def test_what_mlir_allows_is_not_refuted(name):
    (found,) = eggcrate.compare(*ALLOWED[name], inputs=40, solver_work=200_000)
    assert found.verdict in ("proved", "tested"), found


@pytest.mark.parametrize(("depth", "verdict"), [(400, "proved"), (6000, "tested")])
def test_regions_deeper_than_pythons_stack_get_a_verdict(depth, verdict, tmp_path):
    body = "scf.if %c {\n" * depth + "vector.print %c : i1\n" + "}\n" * depth + "return"
    (file := tmp_path / "deep.mlir").write_text(function("(%c: i1)", body))
    # A process of its own, since an earlier run leaves the limit raised.
    done = subprocess.run(
        [sys.executable, "-m", "eggcrate", "compare", file, file], capture_output=True, text=True
    )
    assert done.stdout.startswith(f"@f: {verdict}"), done.stderr


def test_a_private_function_is_judged_through_its_callers():
    def verdicts(number):
        body = f"%c = arith.constant {number} : i32\n  return %c"
        return [each.verdict for each in eggcrate.compare(*changed(HELPER, "return %x", body))]

    assert (verdicts(7), verdicts(8)) == (["unknown", "proved"], ["unknown", "refuted"])


@pytest.mark.parametrize(
    ("before", "after", "reason"),
    [
        (constant("1.0"), INSERT, "its type has changed"),
        (constant("1.0"), "", "has no body for it"),
        (
            function("(%c: i1)", "return"),
            function("(%c: i1)", "cf.br ^a\n^a:\ncf.cond_br %c, ^a, ^b\n^b:\nreturn"),
            "steps for the arguments '1'",
        ),
        (*changed(constant("1.0"), "return", '"npu.sync"() : () -> ()\nreturn'), "npu.sync"),
        (*changed(INSERT.replace("4x", "1x"), "%c1]", "%c0]"), "undefined"),
        (
            EXPONENTIAL,
            EXPONENTIAL.replace("math.exp %x : f32", "call @expf(%x) : (f32) -> f32")
            + "func.func private @expf(f32) -> f32",
            "@expf",
        ),
    ],
)
def test_unknown_has_a_reason(before, after, reason):
    (found,) = eggcrate.compare(before, after, inputs=5, solver_work=0)
    assert (found.verdict, reason in found.reason) == ("unknown", True), found


def dump(moment, text):
    return f"// -----// IR Dump {moment} //----- //\n{text}\n"


@pytest.mark.parametrize(("word", "blamed"), [("After", "B (b)"), ("Before", "A (a)")])
def test_dumps_of_single_functions_get_their_callees_from_others(word, blamed, tmp_path):
    helper, caller = HELPER.split("func.func @f")
    good, bad = (f"func.func @f{caller}".replace("7", number) for number in "78")
    dumps = [("A (a)", good), ("A (a)", helper), ("B (b)", bad), ("C (c)", good)]
    (log := tmp_path / "log").write_text("".join(dump(f"{word} {p}", t) for p, t in dumps))
    (found,) = eggcrate.compare(log)
    assert (found.verdict, found.pass_name, found.reason) == (
        "refuted",
        blamed,
        "the result is 8, not 7",
    )
    assert_commands_show_it(found.commands)


@needs_llvm
def test_a_folder_of_dumps_is_a_log(tmp_path):
    flags = ["--mlir-print-ir-after-all", f"--mlir-print-ir-tree-dir={tmp_path}"]
    pipeline = "--pass-pipeline=builtin.module(cse,func.func(canonicalize),inline,symbol-dce)"
    subprocess.run(
        [MLIR_OPT, pipeline, *flags], input=HELPER, text=True, check=True, capture_output=True
    )
    assert {each.verdict for each in eggcrate.compare(tmp_path)} == {"proved"}
    (last,) = tmp_path.rglob("*symbol-dce.mlir")
    last.write_text(last.read_text().replace("constant 7", "constant 8"))
    (error,) = eggcrate.compare(tmp_path)[-1].diagnostics
    assert (error.file, "symbol-dce" in error.message) == (str(last), True)


def test_the_parts_of_split_files_are_paired(tmp_path):
    for name, parts in (("a", ["1.0", "2.0", "3.0"]), ("b", ["1.0", "2.5", "%"])):
        (tmp_path / name).write_text("// -----\n".join(map(constant, parts)))
    done = command("compare", tmp_path / "a", tmp_path / "b", "--split-input-file", "--format=json")
    found = json.loads(done.stdout)
    assert [(f["part"], f["verdict"]) for f in found] == [
        (1, "proved"),
        (2, "refuted"),
        (3, "unknown"),
    ]
    assert (done.returncode, b"[syntax]" in done.stderr) == (1, True)
    assert_commands_show_it(found[1]["commands"])


def test_exit_statuses():
    before, after = "examples/compare/before.mlir", "examples/compare/after.mlir"
    lines = [(before, before), (before, after), (before,), (before, after, after), (before, "none")]
    lines += [(before, "-"), (before, "-", "--deny-unknown")]
    assert [command("compare", *each).returncode for each in lines] == [0, 1, 2, 2, 2, 0, 1]


def test_arguments_read_back_as_they_are_spelled():
    text = (
        "-0.0 nan 1,poison 2x3:1,-inf:strides=8,2:offset=1:in=0 :1:freed @g=4,5 @f:writes=0 seed=3"
    )
    assert spell_arguments(parse_arguments(text)) == text
    assert command("run", "examples/algebra.mlir", "--arguments", "2x:1").returncode == 2


def test_a_loop_over_a_large_tensor_keeps_no_earlier_versions():
    body = """%n = arith.constant 100 : index
    %r = scf.for %i = %c0 to %n step %c1 iter_args(%x = %t) -> tensor<20000xindex> {
      %y = tensor.insert %i into %x[%i] : tensor<20000xindex>
      scf.yield %y : tensor<20000xindex>
    }
    return %r : tensor<20000xindex>"""
    pair = changed(function("(%t: tensor<20000xindex>) -> tensor<20000xindex>", body), "100", "99")
    eggcrate.compare(*FORWARDED, solver_work=0)  # This loads what is needed.
    tracemalloc.start()
    (found,) = eggcrate.compare(*pair, solver_work=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (found.verdict, peak < 8 << 20) == ("refuted", True)
