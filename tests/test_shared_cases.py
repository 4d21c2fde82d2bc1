import subprocess
import sys

import pytest
from support import ENVIRONMENT, SHARED, needs_llvm, needs_shared

import eggcrate


@needs_shared
@needs_llvm
@pytest.mark.parametrize("folder", ["published", "spaces", "queues", "tiles", "spills", "rewrites"])
def test_acceptance_cases(folder):
    words = [sys.executable, SHARED / "tools/cases.py", SHARED / "cases" / folder]
    done = subprocess.run(words, env=ENVIRONMENT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


@needs_shared
def test_every_case_is_read_through_formats():
    paths = sorted(SHARED.glob("cases/*/*.mlir"))
    assert paths
    for path in paths:
        codes = {d.code for d in eggcrate.check(path)}
        assert not codes & {"syntax", "invalid-ir", "opaque-op"}, path
