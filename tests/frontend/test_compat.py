"""`--llvm-version`: what passes write is in the syntax of the release that will read it."""

import shutil
import subprocess
from functools import cache

import pytest

import eggcrate

PROGRAM = """
func.func @f(%t: tensor<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {
  %r = tensor.insert %x into %t[%i] : tensor<4xf32>
  return %r : tensor<4xf32> loc("to")
}
func.func @g(%v: vector<[4]xi32>, %i: index, %m: memref<?x?xi32>) -> vector<[4]xi32> {
  %z = arm_sme.zero : vector<[4]x[4]xi32>
  %a = arm_sme.insert_tile_slice %v, %z[%i] layout<vertical> : vector<[4]xi32> into vector<[4]x[4]xi32>
  %b = arm_sme.outerproduct %v, %v acc(%a) : vector<[4]xi32>, vector<[4]xi32>
  arm_sme.tile_store %b, %m[%i, %i] : memref<?x?xi32>, vector<[4]x[4]xi32>
  %row = arm_sme.extract_tile_slice %a[%i] : vector<[4]xi32> from vector<[4]x[4]xi32>
  return %row : vector<[4]xi32>
}
"""
PASSES = ("infer-memory-spaces", "allocate-tiles")


@cache
def output(release, passes=PASSES):
    return eggcrate.opt(PROGRAM, passes, eggcrate.Options(llvm_version=release)).text


@pytest.mark.parametrize(
    ("release", "words"),
    [
        (22, ["to_buffer %r : tensor<4xf32> to memref<", "> to tensor<4xf32>", "%z[%i]"]),
        (20, ["to_memref %r : tensor<4xf32> to memref<", "> to tensor<4xf32>", "%z[%i]"]),
        (19, ["to_memref %r : memref<", "move_vector_to_tile_slice %v, %z, %i layout"]),
    ],
)
def test_each_release_gets_its_spelling(release, words):
    text = output(release)
    assert [each for each in words if each not in text] == []
    assert eggcrate.check(text) == []


@pytest.mark.parametrize(("release", "unreadable"), [(19, 20), (20, 21), (21, 20)])
def test_an_older_release_reads_its_spelling(release, unreadable):
    tool = shutil.which(f"mlir-opt-{release}")
    if not tool:
        pytest.skip(f"mlir-opt-{release} is not installed")

    def reads(text):
        done = subprocess.run([tool], input=text.encode(), capture_output=True, check=False)
        return done.returncode == 0

    assert reads(output(release))
    assert reads(output(release, (*PASSES, "lower-tiles")))
    assert not reads(output(unreadable))


def test_a_file_that_no_pass_changes_stays_as_it_is():
    assert output(19, ("propagate-queues",)) == PROGRAM
