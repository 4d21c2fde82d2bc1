import io
import json
import os
import subprocess
import sys

import pytest
from support import MLIR_OPT, ROOT, command, needs_llvm

import eggcrate
from eggcrate.frontend import limits, source

CONFLICT = (ROOT / "examples/spaces.mlir").read_text()
PIPELINE = """
func.func private @helper() { return }
func.func @pick(%c: i1, %i: index, %t: tensor<4xf32>) -> f32 {
  %big = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  "user.keep"(%big) : (tensor<4xi32>) -> ()
  call @helper() : () -> ()
  %a = bufferization.alloc_tensor() copy(%t) {memory_space = 1} : tensor<4xf32>
  %r = arith.select %c, %a, %a : tensor<4xf32>
  %j = affine.apply affine_map<(d) -> (d + 1)>(%i)
  %x = tensor.extract %r[%j] : tensor<4xf32>
  return %x : f32
}
func.func @late(%c: i1) -> tensor<4xf32> {
  %a = bufferization.alloc_tensor() {memory_space = 1} : tensor<4xf32>
  %b = bufferization.alloc_tensor() {memory_space = 2} : tensor<4xf32>
  %r = arith.select %c, %a, %b : tensor<4xf32>
  return %r : tensor<4xf32>
}"""


@needs_llvm
@pytest.mark.parametrize(
    "flags",
    [
        "--mlir-print-ir-after-all",
        "--mlir-print-ir-after-all --mlir-print-debuginfo --mlir-elide-elementsattrs-if-larger=1 --mlir-timing",
        "--mlir-print-ir-after-all --mlir-print-ir-module-scope --mlir-print-op-generic",
        "--mlir-print-ir-before-all --mlir-print-ir-after-all",
    ],
)
@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
def test_a_real_log_reports_a_fault_once(flags, line_break):
    passes = "--pass-pipeline=builtin.module(func.func(cse),symbol-dce)"
    words = [
        MLIR_OPT,
        "--allow-unregistered-dialect",
        "--mlir-disable-threading",
        passes,
        *flags.split(),
    ]
    done = subprocess.run(
        words,
        input=PIPELINE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=True,
    )
    (fault,) = eggcrate.check(done.stdout.replace("\n", line_break))
    assert fault.code == "space-conflict"
    assert fault.message.endswith(f"already {'before' if 'before' in flags else 'after'} CSE (cse)")


def test_a_log_tells_new_faults_from_old_ones():
    def dump(name, *functions):
        bodies = (
            f"func.func @{f}() {{\n"
            + "".join(f"  %{name}{n} = gpu.create_queue\n" for n in range(leaks))
            + "  return\n}\n"
            for f, leaks in functions
        )
        return f"// -----// IR Dump After {name} //----- //\n{''.join(bodies)}\n"

    log = (
        "a banner\n"
        + dump("A", ("f", 0))
        + dump("B", ("f", 1))
        + "x.mlir:1:1: warning: it's (odd\n"
        + dump("C", ("g", 1))
        + dump("D", ("f", 2), ("g", 1))
    )
    assert [d.message.split()[-1] for d in eggcrate.check(log)] == ["B", "D", "C"]


@pytest.fixture
def folder(tmp_path):
    for name, text in {
        "b/ü x.mlir": CONFLICT,
        "a.mlir": "?",
        "c.mlir": "",
        ".git/d.mlir": "?",
        "e.txt": "?",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_one_bad_file_does_not_hide_the_others(folder, jobs):
    done = command(
        "check", "gone.mlir", ".", "-", "--jobs", jobs, "--format=json", cwd=folder, stdin=b"?"
    )
    found = [(d["file"], d["code"]) for d in json.loads(done.stdout)]
    assert found == [
        ("./a.mlir", "syntax"),
        ("./b/ü x.mlir", "space-conflict"),
        ("<stdin>", "syntax"),
    ]
    assert (done.returncode, done.stderr) == (
        2,
        b"eggcrate: error: gone.mlir: No such file or directory\n",
    )


def test_the_api_takes_a_folder(folder):
    assert [d.code for d in eggcrate.check(folder)] == ["syntax", "space-conflict"]


def test_progress_shows_on_a_terminal(folder):
    reader, terminal = pytest.importorskip("pty").openpty()
    pytest.importorskip("termios").tcsetwinsize(terminal, (24, 80))
    subprocess.run(
        [sys.executable, "-m", "eggcrate", "check", folder],
        stdout=subprocess.DEVNULL,
        stderr=terminal,
        check=False,
    )
    shown = os.read(reader, 10_000)
    os.close(reader)
    os.close(terminal)
    assert b"0/3" in shown


def test_a_file_past_the_limit_is_not_read(tmp_path):
    path = tmp_path / "huge.mlir"
    with path.open("wb") as file:
        file.truncate(limits.LARGEST_FILE + 1)
    assert "larger than 1,024 MiB" in eggcrate.check(path)[0].message


def test_a_pipe_past_the_limit_is_not_read_to_its_end(monkeypatch):
    class Endless(io.RawIOBase):
        def read(self, size):
            return b" " * size

    monkeypatch.setattr(source, "LARGEST_FILE", 10_000)
    assert "larger than" in eggcrate.check(Endless())[0].message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("module {" * (limits.DEEPEST_BRACKETS + 1), "more than 20,000 deep"),
        ("#a = " + "[" * 101 + "]" * 101, "more than 100 deep"),
        ("!t = " + "tuple<" * 5000 + ">" * 5000, "more than 100 deep"),
        (
            "!t0 = i1\n" + "".join(f"!t{n + 1} = tuple<!t{n}, !t{n}>\n" for n in range(60)),
            "longer than",
        ),
        ('%r:999999999 = "a.b"() : () -> ()', "100,000 results"),
        ("#a = " + "9" * 5000, "too long"),
        ("\x1b[1mmodule {}", "colour code"),
    ],
    ids=lambda text: text[:12],
)
def test_input_past_a_limit_is_refused(text, words):
    (fault,) = eggcrate.check(text)
    assert words in fault.message


def test_aliases_that_double_are_no_bomb():
    assert (
        eggcrate.check("#a0 = 1\n" + "".join(f"#a{n + 1} = [#a{n}, #a{n}]\n" for n in range(200)))
        == []
    )


@pytest.mark.parametrize(
    "data", ['"0x' + "AB" * 500_000 + '"', str([[1.5, -2] * 500] * 200)], ids=["hex", "list"]
)
def test_a_large_constant_stays_out_of_the_facts(data):
    text = f"%c = arith.constant dense<{data}> : tensor<200x1000xf32>"
    ((_, _, shown),) = eggcrate.query(text, "attribute").rows
    assert len(shown) < 200
    assert f"= dense<{data}>" in eggcrate.opt(text, ["infer-memory-spaces"]).text
