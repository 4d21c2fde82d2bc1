"""What a user's CI relies on: SARIF, switched codes, the pre-commit hook and lit."""

import json
import re
import shlex
import shutil
import subprocess

import pytest
from support import ENVIRONMENT, ROOT, assert_expected, command, marked_place

import eggcrate

SCHEMA = ROOT / "build/npm/node_modules/@microsoft/sarif-multitool-linux/sarif-2.1.0.json"
LIT = shutil.which("lit") or shutil.which("lit-22")
LEAK = "func.func @f() {\n  %q = gpu.create_queue\n  vendor.op\n  return\n}\n"
ODD_RULE = """
;; Braces {0} in a comment.
(rule ((op-name o "vendor.op")) ((warning o "odd" "{0} calls a[1](2)")))
"""


@pytest.fixture(scope="module")
def sarif(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sarif")
    (folder / "naïve #1.mlir").write_bytes(LEAK.replace("%q", "%é").encode() + b"// \xff\n")
    (folder / "odd.egg").write_text(ODD_RULE)
    files = [folder / "naïve #1.mlir", ROOT / "examples/spaces.mlir", "missing.mlir", "-"]
    done = command(
        "check", *files, "--format", "sarif", "--rules", "odd.egg", cwd=folder, stdin=b"}"
    )
    assert done.returncode == 2
    return json.loads(done.stdout)


@pytest.mark.skipif(not SCHEMA.exists(), reason="the SARIF schema is not installed; see .ci/run")
def test_sarif_validates_against_its_schema(sarif):
    jsonschema = pytest.importorskip("jsonschema")
    schema = json.loads(SCHEMA.read_text("utf-8-sig"))
    validator = jsonschema.validators.validator_for(schema)(schema)
    validator.validate(sarif)
    validator.validate(json.loads(eggcrate.render([], format="sarif")))
    assert not validator.is_valid(json.loads(json.dumps(sarif).replace('"note"', '"remark"')))


def test_sarif_holds_the_diagnostics(sarif):
    (run,) = sarif["runs"]
    rules, results = run["tool"]["driver"]["rules"], {r["ruleId"]: r for r in run["results"]}
    assert {name: result["level"] for name, result in results.items()} == {
        "queue-leak": "warning",
        "odd": "warning",
        "opaque-op": "note",
        "space-conflict": "error",
        "syntax": "error",
    }
    assert all(rules[result["ruleIndex"]]["id"] == name for name, result in results.items())
    assert results["queue-leak"]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "na%C3%AFve%20%231.mlir", "uriBaseId": "SRCROOT"},
        "region": {"startLine": 2, "startColumn": 3, "endColumn": 24},
    }
    notes = [each["physicalLocation"] for each in results["space-conflict"]["relatedLocations"]]
    assert [note["region"]["startLine"] for note in notes] == [3, 4]
    assert notes[0]["artifactLocation"] == {"uri": (ROOT / "examples/spaces.mlir").as_uri()}
    assert results["odd"]["message"]["text"] == r"{{0}} calls a\[1\](2)"
    assert rules[results["odd"]["ruleIndex"]]["shortDescription"]["text"].startswith("Braces {{0}}")
    (invocation,) = run["invocations"]
    assert not invocation["executionSuccessful"]
    assert "missing.mlir" in invocation["toolExecutionNotifications"][0]["message"]["text"]


def test_a_fingerprint_outlives_a_move_and_tells_twins_apart():
    def fingerprints(text):
        log = json.loads(eggcrate.render(eggcrate.check(text), format="sarif"))
        return [str(result["partialFingerprints"]) for result in log["runs"][0]["results"]]

    twice = LEAK + LEAK.replace("@f", "@g")
    assert fingerprints(twice) == fingerprints("\n" + twice.replace("  ", "\t"))
    assert len(set(fingerprints(twice))) == 4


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


def test_the_hook_fails_on_a_fault_in_any_part_of_a_file(tmp_path):
    hook = dict(re.findall(r"(\w+): (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text()))
    clean, faulty = ((ROOT / f"examples/{name}.mlir").read_text() for name in ("queues", "spaces"))
    assert re.search(hook["files"], "a.mlir") and not re.search(hook["files"], "a.mlirbc")
    for second, status in ((clean, 0), (faulty, 1)):
        (tmp_path / "a.mlir").write_text(f"{clean}// -----\n{second}")
        assert command(*shlex.split(hook["entry"])[1:], tmp_path / "a.mlir").returncode == status


@pytest.mark.skipif(not LIT, reason="lit is not installed")
def test_the_lit_example(tmp_path):
    words = [LIT, "-v", "-j1", f"-Doutput={tmp_path}", ROOT / "examples/lit"]
    done = subprocess.run(words, env=ENVIRONMENT, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout.count("PASS: ")) == (0, 2), done.stdout + done.stderr


@pytest.mark.parametrize(
    ("comment", "passes"),
    [
        ("// flags: --split-input-file", False),
        ("// flags: --disable queue-leak", True),
        ("// flags: --split-input-file\n// eggcrate: disable-file queue-leak", True),
        ("// flags: --disable queue-leak,leek", False),
    ],
)
def test_a_test_of_rules_obeys_the_switches(tmp_path, comment, passes):
    (tmp_path / "a.mlir").write_text(f"{comment}\n{LEAK}")
    assert eggcrate.test([tmp_path]).passed == passes


def test_sarif_links_its_notes_from_the_message(sarif):
    (conflict,) = (r for r in sarif["runs"][0]["results"] if r["ruleId"] == "space-conflict")
    assert conflict["message"]["text"].splitlines()[1:] == [
        "[%local is in memory space 3](1)",
        "[%global is in memory space 1](2)",
    ]


@pytest.mark.parametrize(
    ("text", "line_hash"), [("}", "13db8c734146ff90:1"), ("\t} \r\n}\n", "1da0d4c20a2cbb51:1")]
)
def test_sarif_has_the_line_hash_that_github_computes(tmp_path, text, line_hash):
    (tmp_path / "a.mlir").write_bytes(text.encode())
    log = json.loads(command("check", "a.mlir", "--format", "sarif", cwd=tmp_path).stdout)
    assert (
        log["runs"][0]["results"][0]["partialFingerprints"]["primaryLocationLineHash"] == line_hash
    )


TWO_FAULTS = """func.func @f() {
  %lost = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  memref.dealloc %b : memref<4xf32>
  EXPECTED
  memref.dealloc %b : memref<4xf32>
  return
}
"""


@pytest.mark.parametrize(
    ("flag", "expected", "status"),
    [
        ("-verify-diagnostics=only-expected", ["freed twice"], 0),
        ("--verify-diagnostics=all", ["freed twice"], 1),
        ("-verify-diagnostics", ["freed twice"], 1),
        ("--verify-diagnostics=only-expected", ["never said"], 1),
        ("--verify-diagnostics=only-expected", ["freed twice", "double-free"], 1),
        ("--verify-diagnostics=only-expected", ["%{{[[:lower:]]+[[:space:]]}}"], 0),
        ("--verify-diagnostics=only-expected", ["%{{[^[:alpha:][]}}"], 1),
    ],
)
def test_flags_and_patterns_as_run_lines_have_them(flag, expected, status):
    comments = "\n".join(f"// expected-error-re @below {{{{{each}}}}}" for each in expected)
    text = TWO_FAULTS.replace("EXPECTED", comments).encode()
    done = command("check", flag, "-", "-allow-unregistered-dialect", "-format=json", stdin=text)
    assert done.returncode == status, done


def test_expectations_are_matched_so_that_all_are_met(rules):
    options = rules('(rule ((op-name o "x.y")) ((error o "c" "a b") (error o "c" "a c")))')
    text = '// expected-error @below {{a}}\n// expected-error @below {{a b}}\n"x.y"() : () -> ()'
    assert eggcrate.check(text, options, verify_diagnostics=True) == []
