"""The acceptance cases in ../shared, judged by the tool that comes with them."""

import os
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
from support import IS_THOROUGH, ROOT, SHARED, needs_llvm, needs_shared
from support.commands import command, shell

from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source

FOLDERS = [
    "published",
    "spaces",
    "queues",
    "tiles",
    "spills",
    "rewrites",
    "regions",
    "lifetime",
    "async",
    "bufferize",
    "defaults",
    "runtime",
    "comparing",
    "kernels",
    "planning",
]


def cases(folders):
    return sorted(path for folder in folders for path in SHARED.glob(f"cases/{folder}/*.mlir"))


def run(program, *words, folder=ROOT):
    done = command(*words) if program == "eggcrate" else shell(words[-1], cwd=folder)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


def assert_cases_pass(folders, under_valgrind):
    paths = [p for p in cases(folders) if ("--memcheck" in p.read_text()) == under_valgrind]
    paths = paths[:: 1 if IS_THOROUGH else 3]
    assert paths
    tool = {"__file__": SHARED / "tools/cases.py"}
    exec(tool["__file__"].read_text(), tool)
    # Commands in this process share its streams, so they take turns.
    tool.update(run=run, ThreadPoolExecutor=lambda _: ThreadPoolExecutor(1))
    with mock.patch.dict(os.environ):  # The tool extends PATH.
        assert tool["main"](paths) == 0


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
    paths = cases(set(FOLDERS) - {"defaults", "kernels"})  # Those have unknown syntax on purpose.
    assert paths
    for path in paths:
        assert read(Source(path.name, path.read_text()))[1] == [], path
