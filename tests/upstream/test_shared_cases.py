import subprocess
import sys

import pytest
from support import ENVIRONMENT, IS_THOROUGH, SHARED, needs_llvm, needs_shared

from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source

FOLDERS = [
    "published",
    "spaces",
    "queues",
    "tiles",
    "spills",
    "rewrites",
    "lifetime",
    "async",
    "bufferize",
    "defaults",
    "runtime",
]


def cases(folders):
    return sorted(path for folder in folders for path in SHARED.glob(f"cases/{folder}/*.mlir"))


def assert_cases_pass(folders, under_valgrind):
    paths = [p for p in cases(folders) if ("--memcheck" in p.read_text()) == under_valgrind]
    assert paths
    words = [sys.executable, SHARED / "tools/cases.py", *paths]
    done = subprocess.run(words, env=ENVIRONMENT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


@needs_shared
@needs_llvm
@pytest.mark.parametrize("folder", FOLDERS)
def test_acceptance_cases(folder):
    assert_cases_pass([folder], under_valgrind=False)


@needs_shared
@needs_llvm
@pytest.mark.skipif(not IS_THOROUGH, reason="valgrind is slow; set HYPOTHESIS_PROFILE=thorough")
def test_acceptance_cases_under_valgrind():
    assert_cases_pass(FOLDERS, under_valgrind=True)


@needs_shared
def test_every_case_is_read_through_formats():
    paths = cases(set(FOLDERS) - {"defaults"})  # Those have unknown syntax on purpose.
    assert paths
    for path in paths:
        assert read(Source(path.name, path.read_text()))[1] == [], path
