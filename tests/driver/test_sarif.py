"""SARIF, as code hosts read it."""

import json

import pytest
from support import ROOT, command
from support.samples import LEAK, ODD_RULE

import eggcrate

SCHEMA = ROOT / "build/npm/node_modules/@microsoft/sarif-multitool-linux/sarif-2.1.0.json"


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


def test_a_fingerprint_outlives_a_move_and_tells_equal_lines_apart():
    def fingerprints(text):
        log = json.loads(eggcrate.render(eggcrate.check(text), format="sarif"))
        return [str(result["partialFingerprints"]) for result in log["runs"][0]["results"]]

    twice = LEAK + LEAK.replace("@f", "@g")
    assert fingerprints(twice) == fingerprints("\n" + twice.replace("  ", "\t"))
    assert len(set(fingerprints(twice))) == 4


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
