import subprocess
import sys

import pytest
from support import ENVIRONMENT, SHARED, needs_llvm, needs_shared

from eggcrate.frontend.reader import read
from eggcrate.frontend.source import Source

FOLDERS = "published spaces queues tiles spills rewrites lifetime async bufferize"


@needs_shared
@needs_llvm
@pytest.mark.parametrize("folder", FOLDERS.split())
def test_acceptance_cases(folder):
    words = [sys.executable, SHARED / "tools/cases.py", SHARED / "cases" / folder]
    done = subprocess.run(words, env=ENVIRONMENT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


@needs_shared
def test_every_case_is_read_through_formats():
    paths = sorted(SHARED.glob("cases/*/*.mlir"))
    assert paths
    for path in paths:
        assert read(Source(path.name, path.read_text()))[1] == [], path
