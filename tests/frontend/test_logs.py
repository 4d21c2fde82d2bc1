"""`check` on logs of passes."""

import subprocess

import pytest
from support import MLIR_OPT, needs_llvm

import eggcrate

ALLOC, FREE = "%m = memref.alloc() : memref<4xf32>", "memref.dealloc %m : memref<4xf32>"
OTHER = "%o = memref.alloc() : memref<9xf32>"
TENSORS = """func.func @f(%i: index, %x: f32) -> f32 {
  %t = tensor.empty() : tensor<4xf32>
  %u = tensor.insert %x into %t[%i] : tensor<4xf32>
  %r = tensor.extract %u[%i] : tensor<4xf32>
  return %r : f32
}"""


def function(*lines, name="f"):
    return "\n".join([f"func.func @{name}() {{", *lines, "return", "}"])


def module(*functions):
    return "\n".join(["module {", *functions, "}"])


def log(*dumps, when="After"):
    headers = (f"// -----// IR Dump {when} P{n} (p{n}) //----- //" for n in range(len(dumps)))
    return "\n".join(f"{header}\n{dump}\n" for header, dump in zip(headers, dumps, strict=True))


def blames(source):
    found = (d for d in eggcrate.check(source) if d.severity != "remark")
    return [(d.code, d.message.rpartition(", ")[2]) for d in found]


LEAKS, FREES = function(ALLOC), function(ALLOC, FREE)


@pytest.mark.parametrize(
    ("dumps", "expected"),
    [
        ([LEAKS, FREES], []),
        ([LEAKS, LEAKS], [("leak", "already after P0 (p0)")]),
        ([LEAKS, FREES, LEAKS, LEAKS], [("leak", "since P2 (p2)")]),
        ([FREES, function(ALLOC, FREE, FREE), FREES], [("double-free", "since P1 (p1)")]),
        (
            [FREES, LEAKS, function(OTHER, ALLOC)],
            [("leak", "since P2 (p2)"), ("leak", "since P1 (p1)")],
        ),
        # Another function's dump says nothing of this one, but a whole module's does.
        ([FREES, LEAKS, function(name="g")], [("leak", "since P1 (p1)")]),
        ([module(LEAKS), module(function(name="g"))], []),
        (
            [FREES, LEAKS, function('%m = "my.alloc"() : () -> !my.pointer')],
            [("leak", "since P1 (p1)")],
        ),
        ([LEAKS, function(ALLOC, '"my.free"(%m) : (memref<4xf32>) -> ()')], []),
    ],
)
def test_what_is_reported_and_who_is_blamed(dumps, expected):
    assert blames(log(*dumps)) == expected


def test_dumps_before_passes_blame_the_earlier_one():
    assert blames(log(FREES, FREES, LEAKS, when="Before")) == [("leak", "since P1 (p1)")]


def test_a_dump_of_one_function_does_not_mend_a_fault_across_calls():
    maker = f"func.func private @new() -> memref<4xf32> {{\n{ALLOC}\nreturn %m : memref<4xf32>\n}}"
    call = "%m = func.call @new() : () -> memref<4xf32>"
    healthy, leaking = module(maker, function(call, FREE)), module(maker, function(call))
    assert blames(log(healthy, leaking, function(call), leaking)) == [("leak", "since P1 (p1)")]


def test_an_unreadable_dump_is_an_error_and_hides_no_other():
    assert [code for code, _ in blames(log(LEAKS, "func.func @f( {", LEAKS))] == ["syntax", "leak"]


@needs_llvm
@pytest.mark.parametrize("as_folder", [False, True])
@pytest.mark.parametrize("frees", [False, True])
def test_upstreams_pipelines(tmp_path, frees, as_folder):
    passes = ["--cse", "--one-shot-bufferize", *["--buffer-deallocation-pipeline"] * frees]
    passes += ["--convert-func-to-llvm", "--finalize-memref-to-llvm", "--mlir-print-ir-after-all"]
    passes += [f"--mlir-print-ir-tree-dir={tmp_path}"] * as_folder
    done = subprocess.run(
        [MLIR_OPT, *passes], input=TENSORS, capture_output=True, text=True, check=True
    )
    source = tmp_path if as_folder else done.stderr
    assert blames(source) == [("leak", "since OneShotBufferizePass (one-shot-bufferize)")] * (
        not frees
    )
    for leak in (each for each in eggcrate.check(source) if each.code == "leak" and as_folder):
        with open(leak.file) as file:
            assert "memref.alloc" in file.readlines()[leak.line - 1]
