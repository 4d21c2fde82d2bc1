"""What users stored with a release opens in every later one. Never edit a folder of stored/."""

from support import ROOT

import eggcrate


def test_version_1():
    folder = ROOT / "tests/stored/version-1"
    found = eggcrate.check(folder / "program.mlir", eggcrate.Options().with_project(folder))
    assert [(d.line, d.code, d.message) for d in found] == [
        (7, "uninitialized-read", "what is read of %start was never written"),
        (8, "slow-input", "the input is in space 2"),
    ]


def test_baseline_1():
    folder = ROOT / "tests/stored/baseline-1"
    options = eggcrate.Options(baseline=folder / "baseline.json")
    assert [d.code for d in eggcrate.check(folder / "program.mlir")] == ["leak"]
    assert eggcrate.check(folder / "program.mlir", options) == []
