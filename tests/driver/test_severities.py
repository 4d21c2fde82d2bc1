"""Codes that comments, flags and the configuration switch."""

import json

import pytest
from support import ROOT, assert_expected, command, marked_place
from support.samples import LEAK, ODD_RULE

import eggcrate

COMMENTED = """
func.func @f() {
  %a = gpu.create_queue // eggcrate: disable queue-leak
  %b = gpu.create_queue // expected-warning {{[queue-leak]}}
  // eggcrate: disable leak, queue-leak -- it lives on

  // and on.
  %c = gpu.create_queue
  %d = gpu.create_queue // eggcrate: disable leak // expected-warning {{[queue-leak]}}
  %e = gpu.create_queue // a reason first // eggcrate:disable=queue-leak
  %f = gpu.create_queue // eggcrate: disable
  %g = gpu.create_queue "// eggcrate: disable" // expected-warning {{[queue-leak]}}
  %h = gpu.create_queue // eggcrate: disable another-packs-code, queue-leak
  // eggcrate: disabel // expected-warning {{[invalid-comment]}}
  // eggcrate: disable syntax // expected-warning {{[invalid-comment]}}
  // eggcrate: disable leek // expected-warning {{[invalid-comment]}}
  // eggcrate: disable(leak) // expected-warning {{[invalid-comment]}}
  return
}
"""


@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
def test_comments_switch_codes_off(line_break):
    assert_expected(COMMENTED, eggcrate.check(COMMENTED.replace("\n", line_break)))


@pytest.mark.parametrize(
    ("level", "of_file", "of_line", "severity"),
    [
        ("off", "", "", None),
        ("off", "", "// eggcrate: enable queue-leak", "warning"),
        ("error", "", "", "error"),
        ("remark", "", "", "remark"),
        ("error", "// eggcrate: disable-file queue-leak", "", None),
        ("error", "// eggcrate: disable-file", "// eggcrate: enable queue-leak", "error"),
    ],
)
def test_a_line_comes_before_the_file_and_that_before_the_options(
    level, of_file, of_line, severity
):
    text = f"%q = gpu.create_queue {of_line}\n{of_file}"
    found = eggcrate.check(text, eggcrate.Options(codes={"queue-leak": level}))
    assert [d.severity for d in found] == [severity] * bool(severity)


def test_what_stops_the_work_stays():
    assert [d.code for d in eggcrate.check("} // eggcrate: disable")] == ["syntax"]
    options = eggcrate.Options(codes={"space-conflict": "off", "tile-spill": "off"})
    assert (
        eggcrate.opt(ROOT / "examples/tiles.mlir", ["assign-tile-ids"], options).diagnostics == ()
    )
    with pytest.raises(eggcrate.InputError, match="space-conflict"):
        eggcrate.opt(ROOT / "examples/spaces.mlir", ["infer-memory-spaces"], options)


def test_flags_come_before_the_configuration(tmp_path):
    (tmp_path / "a.mlir").write_text(LEAK)
    (tmp_path / "odd.egg").write_text(ODD_RULE)
    (tmp_path / "pyproject.toml").write_text(
        '[tool.eggcrate]\nrules = ["odd.egg"]\n'
        '[tool.eggcrate.codes]\nqueue-leak = "off"\nodd = "error"\nopaque-op = "off"\n'
    )

    def check(*flags):
        done = command("check", tmp_path, "--format", "json", *flags)
        return done.returncode, [(d["code"], d["severity"]) for d in json.loads(done.stdout)]

    assert check() == (1, [("odd", "error")])
    flags = "--deny", "queue-leak", "--enable", "queue-leak,odd", "--disable", "odd"
    assert check(*flags) == (0, [("queue-leak", "warning")])
    assert command("check", tmp_path, "--disable", "even").returncode == 2


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('[codes]\nleak = "off"\n¦leek = "off"', "did you mean 'leak'"),
        ("[codes]\n¦leak = false", 'one of "off", "on"'),
        ('\n¦codes = {syntax = "off"}', "cannot be switched"),
        ('¦codes = ["leak"]', "must be a table"),
        ("[codes]\n¦rules = []", "move rules above"),
    ],
)
def test_faults_in_the_table_of_codes(tmp_path, text, complaint):
    (tmp_path / "eggcrate.toml").write_text(text.replace("¦", ""))
    with pytest.raises(eggcrate.InputError, match=complaint) as caught:
        eggcrate.Options().with_project(tmp_path)
    (fault,) = caught.value.diagnostics
    assert (fault.line, fault.column) == marked_place(text)


@pytest.mark.parametrize(
    ("comment", "passes"),
    [
        ("// flags: --enable queue-leak", False),
        ("// flags: --disable queue-leak", True),
        ("// flags: --deny queue-leak\n// eggcrate: disable-file queue-leak", True),
        ("// flags: --disable queue-leak,leek", False),
    ],
)
def test_a_test_of_rules_obeys_the_switches(tmp_path, comment, passes):
    (tmp_path / "a.mlir").write_text(f"{comment}\n{LEAK}")
    assert eggcrate.test([tmp_path]).passed == passes
