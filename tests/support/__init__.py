"""Helpers that the tests share."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

import eggcrate
from eggcrate._test_runner.expectations import verify
from eggcrate.frontend.source import Source
from support.commands import ROOT as ROOT
from support.commands import command as command

SHARED = ROOT.parent / "shared"
IS_THOROUGH = os.environ.get("HYPOTHESIS_PROFILE") == "thorough"
MLIR_OPT = shutil.which("mlir-opt-22")
BUFFERIZE = "--one-shot-bufferize=must-infer-memory-space allow-return-allocs-from-loops"

needs_llvm = pytest.mark.skipif(not MLIR_OPT, reason="mlir-opt-22 is not installed")
TABLEGEN = shutil.which("llvm-tblgen-22")
INCLUDES = Path(TABLEGEN or ".").resolve().parents[1] / "include"
needs_tablegen = pytest.mark.skipif(
    not (TABLEGEN and (INCLUDES / "mlir").is_dir()),
    reason="llvm-22 and libmlir-22-dev are not installed",
)
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is not there")


def core_corpus(project, every=1):
    """Return a project's core corpus. A quick run takes a sample, and less of LLVM's."""
    chunks = (SHARED / f"corpus/{project}.core.mlir").read_text().split("\n// -----\n")
    return "\n// -----\n".join(
        chunks[:: 1 if IS_THOROUGH else every * (4 if project == "llvm" else 1)]
    )


def mlir_opt(text, *flags):
    command = [MLIR_OPT, "--allow-unregistered-dialect", *flags]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr[:2000]
    return done.stdout


def records(path):
    """Return the JSON dump of a .td file, or of one of upstream's by its path under Dialect/."""
    path = INCLUDES / "mlir/Dialect" / path
    return subprocess.check_output(
        [TABLEGEN, "--dump-json", "-I", INCLUDES, "-I", path.parent, path]
    )


def marked_place(text):
    """Return the line and the column of the `¦` in a text."""
    before = text.partition("¦")[0].split("\n")
    return len(before), len(before[-1]) + 1


def reported(diagnostics):
    return sorted((d.line, d.severity, d.code) for d in diagnostics if d.severity != "remark")


def assert_expected(text, diagnostics):
    """Each error and warning has an `expected-...` comment of its own, and no comment is left."""
    assert eggcrate.render(verify(Source("<string>", text), diagnostics)) == ""
    assert len(reported(diagnostics)) == text.count("// expected-"), eggcrate.render(diagnostics)


def assert_diagnostics(text, **options):
    diagnostics = eggcrate.check(text, eggcrate.Options(**options))
    assert_expected(text, diagnostics)
    return diagnostics


def short(cell):
    """Drop the function from a name in @f, where most tests have their values."""
    return cell.removeprefix("@f/") if isinstance(cell, str) else cell


def facts(text, relation, **options):
    """Return a relation of two columns as a dict."""
    rows = eggcrate.query(text, relation, eggcrate.Options(**options)).rows
    found = {short(key): short(value) for key, value in rows}
    assert len(found) == len(rows), f"{relation} has two rows for one key"
    return found


def run_pass(text, name, **options):
    """Return a pass's output, having checked that a second run changes nothing."""
    output = eggcrate.opt(text, [name], eggcrate.Options(**options))
    assert eggcrate.opt(output.text, [name], eggcrate.Options(**options)).text == output.text
    return output
