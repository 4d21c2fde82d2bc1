"""What a user's CI relies on: the pre-commit hook, and lit."""

import re
import shlex
import shutil

import pytest
from support import ROOT, command
from support.commands import process

LIT = shutil.which("lit") or shutil.which("lit-22")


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
    done = process(*words)
    assert (done.returncode, done.stdout.count(b"PASS: ")) == (0, 2), done.stdout + done.stderr
