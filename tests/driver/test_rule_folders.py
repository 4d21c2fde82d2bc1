"""The commands take folders and modules of rules."""

import json

import pytest
from support import command

import eggcrate

FILES = {
    "base/module.egg": "(export sends)",
    "base/npu.egg": """(relation unused (Op))
        ;; (sends op): The operation sends a value.
        (relation sends (Op))
        (rule ((npu.send o _)) ((sends o)))""",
    "base/npu.toml": """format-version = 1
        dialect = "npu"
        send = { operands = "value", syntax = "$value `:` type($value)" }""",
    "lint/module.egg": "(import base)",
    "lint/slow.egg": "(relation slow (Op)) (rule ((sends o)) ((slow o)))",
    "lint/tell.egg": """;; A send is slow.
        (rule ((slow o) (operand o 0 v))
              ((value-note (remark o "slow-send" "this is slow") v "it sends this")))""",
    "lint/tell.mlir": """func.func @f(%x: i32) {  // expected-note {{it sends this}}
        // expected-fact: (slow @here)
        npu.send %x : i32  // expected-remark {{[slow-send]}}
        return
    }""",
}
FLAGS = "--rules", "lint", "--dialect", "base/npu.toml"


@pytest.fixture
def run(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return lambda *words: command(*words, cwd=tmp_path)


@pytest.mark.parametrize(
    ("path", "fired"),
    [
        (".", "3 of 3"),
        ("lint", "2 of 2"),
        ("lint/module.egg", "2 of 2"),
        ("lint/tell.egg", "1 of 1"),
    ],
)
def test_a_test_loads_its_module_with_the_imports_and_their_dialects(run, path, fired):
    assert run("test", path).stdout.decode().startswith(f"1 test passed; {fired} rule")


def test_a_flags_comment_names_a_folder(run, tmp_path):
    (tmp_path / "other.mlir").write_text(f"// flags: {' '.join(FLAGS)}\n{FILES['lint/tell.mlir']}")
    assert run("test", "other.mlir").stdout == b"1 test passed\n"


def test_the_configuration_names_a_folder(run, tmp_path):
    settings = 'rules = ["lint"]\ndialects = ["base/npu.toml"]\ncodes = {slow-send = "error"}'
    (tmp_path / "eggcrate.toml").write_text(settings)
    done = run("check", "lint/tell.mlir", "--format", "sarif")
    (rule,) = json.loads(done.stdout)["runs"][0]["tool"]["driver"]["rules"]
    assert (done.returncode, rule["shortDescription"]["text"]) == (1, "A send is slow.")


def test_a_remark_is_explained_and_derived(run):
    assert b"as a remark" in run("explain", "slow-send", *FLAGS).stdout
    (steps,) = json.loads(run("why", "lint/tell.mlir", "slow-send", "--format=json", *FLAGS).stdout)
    assert {"sends", "slow", "value-note"} <= {step["relation"] for step in steps}


def test_relations_lists_what_a_module_exports(run):
    (own,) = json.loads(run("relations", "base/", "--format=json", *FLAGS).stdout)
    assert (own["name"], own["summary"]) == ("sends", "The operation sends a value.")
    core = eggcrate.relations(dialect="core/")
    assert (topics := [each.topic for each in core]) == sorted(topics)
    assert "rules/core/cfg.egg" in topics


@pytest.mark.parametrize("name", ["cor/", "core"])
def test_a_misspelt_module(name):
    with pytest.raises(LookupError, match="did you mean 'core/'"):
        eggcrate.relations(dialect=name)
