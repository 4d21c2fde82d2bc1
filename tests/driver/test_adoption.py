"""Debug locations, baselines, and what a configuration excludes and sets."""

import json
from pathlib import Path

import pytest
from support.commands import command

import eggcrate

LEAK = "  %{} = memref.alloc() : memref<8xf32>{}\n"


def function(name, *lines):
    return f"func.func @{name}() {{\n{''.join(lines)}  return\n}}\n"


def check(*words):
    done = command("check", "--deny-warnings", *words, cwd=".")
    return done.returncode, done.stdout.decode() + done.stderr.decode()


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("src/made").mkdir(parents=True)
    Path("src/a.mlir").write_text(function("f", LEAK.format(0, "")))
    Path("src/made/b.mlir").write_text(function("g", LEAK.format(0, "")))


@pytest.mark.parametrize(
    ("location", "place", "shown"),
    [
        ("#at", ("m.py", 2, 3), "m.py:2:3"),
        ('"m.py":7', ("m.py", 7, 0), "m.py:7"),
        ('callsite(#at at "n.py":5:1)', ("m.py", 2, 3), 'm.py:2:3, loc(callsite("m.py":2:3 at'),
        ('"conv"', (None, 0, 0), 'loc("conv")'),
    ],
)
def test_a_finding_shows_its_debug_location(location, place, shown):
    text = function("f", LEAK.format("m", f" loc({location})")) + '#at = loc("m.py":2:3)\n'
    (found,) = eggcrate.check(text)
    assert (found.loc.file, found.loc.line, found.loc.column) == place
    assert f"= from {shown}" in eggcrate.render([found])
    assert json.loads(eggcrate.render([found], format="json"))[0]["loc"]["file"] == place[0]
    (result,) = json.loads(eggcrate.render([found], format="sarif"))["runs"][0]["results"]
    assert result["relatedLocations"][0]["message"]["text"].startswith(f"from {shown}")


def test_an_operation_without_a_location_gets_none():
    text = function("f", LEAK.format("m", ""), LEAK.format("n", " loc(unknown)"))
    found = eggcrate.check(text.rstrip() + ' loc("m.py":1:1)')
    assert [each.loc for each in found] == [None, None]
    assert '"loc"' not in eggcrate.render(found, format="json").split('"notes"')[0]


def test_the_pieces_of_a_large_file_keep_their_locations(tmp_path):
    padding = "  // " + "x" * 200_000 + "\n"
    parts = (function(f"f{n}", padding, LEAK.format("m", " loc(#at)")) for n in range(4))
    (tmp_path / "a.mlir").write_text("".join(parts) + '#at = loc("m.py":2:3)\n')
    found = json.loads(check(tmp_path / "a.mlir", "--jobs", "2", "--format", "json")[1])
    assert [each["loc"]["line"] for each in found] == [2] * 4


def test_a_baseline_outlasts_edits_and_accepts_nothing_new(project):
    assert check("src", "--write-baseline", "b.json")[0] == 0
    moved = LEAK.format(17, ' loc("m.py":1:1)  // Renumbered.')
    Path("src/a.mlir").write_text("\ufeff\r\n" + function("f", "\t", moved))
    assert check("src", "--baseline", "b.json") == (0, "b.json accepts 2 findings\n")
    Path("src/a.mlir").write_text(function("f", moved, LEAK.format(18, "")))
    status, shown = check("src", "--baseline", "b.json")
    assert (status, shown.count("[leak]")) == (1, 1)
    Path("src/a.mlir").write_text(function("other", moved))
    status, shown = check("src", "--baseline", "b.json")
    assert (status, "would drop 1 more" in shown) == (1, True)


def test_writing_keeps_the_entries_of_other_files(project, monkeypatch):
    Path("eggcrate.toml").write_text('baseline = "b.json"')
    check("src", "--write-baseline", "b.json")
    Path("src/a.mlir").write_text("")
    check("src/a.mlir", "--write-baseline", "b.json")
    assert [e["file"] for e in json.loads(Path("b.json").read_text())["findings"]] == [
        "src/made/b.mlir"
    ]
    monkeypatch.chdir("src/made")
    assert (check(".")[0], check(".", "--no-baseline")[0]) == (0, 1)
    assert eggcrate.check(Path("b.mlir"), eggcrate.Options().with_project()) == []


def test_a_baseline_from_python(project):
    eggcrate.write_baseline("b.json", eggcrate.check(Path("src/a.mlir")))
    found = eggcrate.check(Path("src"), eggcrate.Options(baseline="b.json"))
    assert [each.file for each in found] == ["src/made/b.mlir"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{\n  oops", "b.json:2:3: error: this is no baseline"),
        ("[]", "no list of 'findings'"),
        ('{"version": 2, "findings": []}', "version 1 only"),
        ('{"version": 1, "findings": [{"file": 1}]}', "finding 1 needs"),
    ],
)
def test_a_faulty_baseline_is_an_error_and_is_not_overwritten(project, text, words):
    Path("b.json").write_text(text)
    for flag in ("--baseline", "--write-baseline"):
        status, shown = check("src", flag, "b.json")
        assert (status, words in shown, Path("b.json").read_text()) == (1, True, text)


def test_a_faulty_rule_is_never_accepted(project):
    Path("bad.egg").write_text("(rule")
    assert check("src", "--rules", "bad.egg", "--write-baseline", "b.json")[0] == 1
    assert not Path("b.json").exists()


def test_excluded_files(project):
    Path("eggcrate.toml").write_text('exclude = ["made/"]')
    assert check("src")[1].count("[leak]") == 1
    assert check("src/made/b.mlir")[0] == 1
    assert check("src/made/b.mlir", "--force-exclude") == (0, "")
    assert len(eggcrate.check(Path("src"), eggcrate.Options().with_project())) == 1


def test_the_configuration_sets_the_spaces_and_a_flag_overrides_it(project):
    Path("t.mlir").write_text(function("f", "%t = bufferization.alloc_tensor() : tensor<f32>\n"))

    def space(*flags):
        return command(
            "query", "t.mlir", "space", "--format", "csv", *flags, cwd="."
        ).stdout.split()[-1]

    Path("eggcrate.toml").write_text("default-memory-space = 5")
    assert (space()[-2:], space("--default-memory-space", "2")[-2:]) == (b",5", b",2")
    Path("eggcrate.toml").write_text("must-infer-memory-space = true")
    assert (check("t.mlir")[0], check("t.mlir", "--default-memory-space", "2")[0]) == (1, 0)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('exclude = "made"', "list of patterns"),
        ('exclude = ["!"]', "pattern"),
        ("default_memory_space = 1", "write default-memory-space"),
        ('default-memory-space = "<"', "a memory space is an attribute"),
        ("must-infer-memory-space = 1", "true or false"),
    ],
)
def test_a_faulty_key_is_an_error_at_its_place(project, line, words):
    Path("eggcrate.toml").write_text(f"\n{line}")
    status, shown = check("src")
    assert (status, "eggcrate.toml:2:1" in shown, words in shown) == (1, True, True)


@pytest.mark.parametrize(
    ("rule", "comment", "passes"),
    [
        ("", "// expected-fact: (allocates _ %0)", True),
        ("", "// flags: --enable leak", False),
        ("", "// expected-warning @below {{[leak]}}", False),
        ('(rule ((op-name o "t.x")) ((warning o "leak" "mine")))', "// flags:", False),
        ('(rule ((allocates o _)) ((warning o "mine" "mine")))', "// flags:", False),
    ],
)
def test_a_rule_test_judges_only_its_own_codes(tmp_path, rule, comment, passes):
    (tmp_path / "a.egg").write_text(rule)
    lines = f"{comment}\n", LEAK.format(0, ""), LEAK.format(1, "")
    (tmp_path / "a.mlir").write_text(function("f", *lines))
    assert eggcrate.test([tmp_path]).passed == passes
