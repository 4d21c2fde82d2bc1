import csv
import io
import json
import os
import re
import subprocess
import sys

import pytest
from support import ROOT, command

import eggcrate

SPACES = "examples/spaces.mlir"
LEAK = b"func.func @f() {\n  %q = gpu.create_queue\n  vendor.op\n  return\n}\n"


def test_json_holds_the_contract():
    done = command("check", SPACES, "-", "--format", "json", stdin=LEAK)
    conflict, leak, remark = json.loads(done.stdout)
    assert done.returncode == 1
    assert conflict == {
        "file": SPACES,
        "line": 8,
        "column": 3,
        "severity": "error",
        "code": "space-conflict",
        "message": "inconsistent memory space on true/false operands",
        "notes": [
            {"file": SPACES, "line": 3, "column": 3, "message": "%local is in memory space 3"},
            {"file": SPACES, "line": 4, "column": 3, "message": "%global is in memory space 1"},
        ],
    }
    assert (leak["file"], leak["severity"], remark["severity"]) == ("<stdin>", "warning", "remark")


def test_warnings_and_remarks():
    plain = command("check", "-", stdin=LEAK)
    assert plain.returncode == 0
    assert b"1 warning, 1 remark" in plain.stdout
    assert b"opaque-op" not in plain.stdout
    strict = command("check", "-", "--deny-warnings", "--remarks", stdin=LEAK)
    assert strict.returncode == 1
    assert b"<stdin>:3:3: remark: no format describes vendor.op [opaque-op]" in strict.stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["check", "missing.mlir"], "missing.mlir: No such file"),
        (["check", SPACES, "--rules", "missing.egg"], "missing.egg: No such file"),
        (["check", SPACES, "--default-memory-space", "shared"], "a memory space is an attribute"),
        (["check", SPACES, "--default-memory-space=1", "--must-infer-memory-space"], "not allowed"),
        (["query", SPACES, "spaces"], "did you mean 'space'"),
        (["opt", SPACES, "--assign"], "did you mean --assign-tile-ids?"),
        (["opt", SPACES, "--one-shot-bufferize"], "did you mean --bufferize?"),
        (["opt"], "name the file"),
        ([], "report conflicts and faults"),
        (["chek", SPACES], "did you mean 'check'?"),
        ([SPACES], "as in `eggcrate check FILE`"),
        (["check", SPACES, "--bufferize"], "it belongs to opt"),
        (["check", "docs", SPACES], "docs: there is no .mlir file"),
        (["query", SPACES, "space", "%tile"], "'(space %tile s)'"),
        (["query", SPACES, "leak"], "'leak' is a diagnostic code"),
        (["why", SPACES, "%tile"], "as in: space %tile"),
        (["why", SPACES, "leak", "%tile"], "takes just a line"),
        (["opt", SPACES, "-o", "no/such/folder.mlir"], "no/such/folder.mlir: No such file"),
    ],
)
def test_wrong_usage(words, message):
    done = command(*words)
    assert done.returncode == 2
    assert message in done.stderr.decode()


def test_files_and_flags_come_in_any_order():
    done = command("check", SPACES, "--format=json", "-", stdin=LEAK)
    assert {each["file"] for each in json.loads(done.stdout)} == {SPACES, "<stdin>"}


def test_each_pass_has_its_flag_and_reads_a_pipe():
    listed = re.findall(r"^  --([\w-]+)", command("opt", "--help").stdout.decode(), re.M)
    assert set(eggcrate.PASSES) <= set(listed)
    done = command("opt", "--bufferize", stdin=b"func.func private @f(tensor<*xf32>)")
    assert done.stdout == b"func.func private @f(memref<*xf32>)"


def test_query_formats():
    text = b'func.func @"a,b"(%t: tensor<1xi8>) { return }'
    row = {"value": '@"a,b"/%t', "space": "0"}
    assert json.loads(command("query", "-", "space", "--format=json", stdin=text).stdout) == [row]
    printed = command("query", "-", "space", "--format=csv", stdin=text).stdout.decode()
    assert list(csv.DictReader(io.StringIO(printed))) == [row]


def test_opt_keeps_every_byte():
    data = b"\xef\xbb\xbf// caf\xe9\r\nmodule {\r\n\t}"
    assert command("opt", "-", stdin=data).stdout == data


def test_a_bad_chunk_is_passed_through_only_if_no_pass_runs():
    data = b"module {}\n// -----\n}\n"
    done = command("opt", "-", "--split-input-file", stdin=data)
    assert (done.returncode, done.stdout, b"[syntax]" in done.stderr) == (1, data, True)
    assert command("opt", "-", "--split-input-file", "--propagate-queues", stdin=data).stdout == b""


def test_opt_replaces_a_file_only_on_success(tmp_path):
    target, link = tmp_path / "out.mlir", tmp_path / "link.mlir"
    target.write_text("precious")
    target.chmod(0o640)
    link.symlink_to(target)
    failed = command("opt", SPACES, "--infer-memory-spaces", "-o", link)
    assert (failed.returncode, failed.stdout, target.read_text()) == (1, b"", "precious")
    assert b"[space-conflict]" in failed.stderr
    assert b"--repair-memory-spaces" in failed.stderr
    assert (
        command("opt", SPACES, "--propagate-queues", "--assign-tile-ids", "-o", link).returncode
        == 0
    )
    assert target.read_bytes() == (ROOT / SPACES).read_bytes()
    assert (target.stat().st_mode & 0o777, link.is_symlink(), len(list(tmp_path.iterdir()))) == (
        0o640,
        True,
        2,
    )


@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal(no_color, is_coloured):
    reader, terminal = pytest.importorskip("pty").openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": no_color}
    words = [sys.executable, "-m", "eggcrate", "check", SPACES]
    subprocess.run(words, stdout=terminal, cwd=ROOT, env=environment, check=False)
    shown = os.read(reader, 10_000)
    os.close(reader)
    os.close(terminal)
    assert b"error:" in shown
    assert (b"\x1b[1;31merror:" in shown) == is_coloured


def test_excerpts_line_up_and_stay_harmless():
    text = '\t"a.b"() {s = "日本\x1b[2J' + "x" * 20 + '", t = ?} : () -> ()'
    _, line, marker, _ = eggcrate.render(eggcrate.check(text)).splitlines()
    assert "\x1b" not in line
    assert marker.index("^") == line.index("?") + 2  # Two characters are twice as wide.
    long = eggcrate.render(eggcrate.check('"a.b"() {s = "' + "x" * 9000 + '", t = ?} : () -> ()'))
    assert max(map(len, long.splitlines())) < 200


def test_the_api_refuses_wrong_arguments():
    with pytest.raises(ValueError, match="passes; did you mean 'bufferize'"):
        eggcrate.opt("", ["bufferise"])
    with pytest.raises(TypeError, match=r"pass Path\('kernel.mlir'\)"):
        eggcrate.check("kernel.mlir")
    with pytest.raises(TypeError, match="not list"):
        eggcrate.check([ROOT / SPACES])
    with pytest.raises(TypeError, match="list of paths"):
        eggcrate.Options(rules="one.egg")
    with pytest.raises(eggcrate.InputError, match=r"x.mlir:1:1: error: .* \[syntax\]"):
        eggcrate.query("?", "space", name="x.mlir")


def test_the_api_reads_a_text_stream():
    with open(ROOT / SPACES) as stream:
        assert [each.line for each in eggcrate.check(stream)] == [8]
    assert eggcrate.check("// From kernel.mlir") == []


def test_unexercised_rules_are_named_wherever_the_project_keeps_them():
    def printed(file):
        return str(eggcrate.Soundness(0, 1, None, {}, {}, (eggcrate.RuleUse("r", file, 1, 0),)))

    assert "never exercised" in printed("rules/mine.egg")
    assert "never exercised" not in printed("rules/dialects/arith.egg")


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--device-number npu", b"such as npu=2"),
        ("--device-number npu=1 --device-number npu=2", b"gives 'npu' two numbers"),
        ("--device-number gpu:1=2", b"'gpu:1' has its number already"),
        ("--device-number npu=4294967296", b"must be from 0 to"),
        ("--gpu-allocs shared", b"host-shared"),
        ("--insert-dealloc", b"did you mean --insert-deallocs?"),
    ],
)
def test_wrong_options_of_passes(flags, complaint):
    done = command("opt", SPACES, *flags.split())
    assert (done.returncode, done.stdout) == (2, b"")
    assert complaint in done.stderr


def test_timing_names_the_phases_and_a_users_slow_rule(tmp_path):
    (tmp_path / "slow.egg").write_text(
        "(relation three (Value Value Value))\n"
        '(rule ((tensor a) (tensor b) (tensor c)) ((three a b c)) :name "all-triples")\n'
        '(rule ((three a a a) (result o _ a) (op-name o "no.such")) ((error o "never" "")))'
    )
    text = "".join(f"%t{n} = tensor.empty() : tensor<4xf32>\n" for n in range(30))
    done = command("check", "-", "--timing", "--rules", tmp_path / "slow.egg", stdin=text.encode())
    assert (done.returncode, done.stdout) == (0, b"")
    phases, rules = (table.splitlines()[1:] for table in done.stderr.decode().split("\n\n"))
    *parts, total = (float(line.split()[0]) for line in phases)
    assert len(parts) > 3
    assert sum(parts) == pytest.approx(total, abs=0.01)
    assert any(line.split()[2:4] == ["27,000", "all-triples"] for line in rules)


def test_why_explains_a_finding_with_notes_at_values_and_at_operations():
    done = command("why", "examples/report.mlir", "error", "13", "--format", "json")
    assert [steps[-1]["relation"] for steps in json.loads(done.stdout)] == ["value-note", "note"]
    assert (
        command("why", "examples/report.mlir", "async-race", "--format=json", "13").stdout
        == done.stdout
    )


@pytest.mark.skipif(os.name != "posix", reason="it needs a POSIX shell")
@pytest.mark.parametrize(
    ("words", "status", "complaint"),
    [
        ("check - <&-", 2, "eggcrate: error: <stdin>: the stream is closed\n"),
        ("opt --saturate <&-", 2, "eggcrate: error: <stdin>: the stream is closed\n"),
        ("check examples/spaces.mlir >&-", 1, ""),
        ("opt examples/algebra.mlir >&- 2>&-", 0, ""),
    ],
)
def test_closed_streams(words, status, complaint):
    line = ["sh", "-c", f'"$0" -m eggcrate {words}', sys.executable]
    done = subprocess.run(line, capture_output=True, text=True, cwd=ROOT, check=False)
    assert (done.returncode, done.stderr) == (status, complaint)
