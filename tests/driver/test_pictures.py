"""What the tracks of `report` draw, without a browser and without derivations."""

import re
from collections import Counter

import pytest
from support import IS_THOROUGH, ROOT, SHARED, needs_shared

import eggcrate
from eggcrate._api import in_session_of
from eggcrate._render.html.faults import faults_of
from eggcrate._render.html.parts import Parts
from eggcrate._render.html.tile_allocation import ShownAllocation
from eggcrate._render.html.tracks import tracks
from eggcrate.frontend.source import Source

# These are about the text, or about spaces, which the colours show.
WITHOUT_A_TRACK = {"syntax", "invalid-ir", "unknown-syntax", "space-conflict", "space-unknown"}
SHORT = 26


def drawn(*texts, has_tiles=False, **options):
    """Return the faults, and the pictures of each track."""

    def work(session):
        facts, found = session.check(Source("test.mlir", "\n// -----\n".join(texts)))
        found += facts.result(ShownAllocation).diagnostics if has_tiles else []
        faults = faults_of(facts, found)
        return faults, {t["id"]: t["pictures"] for t in tracks(facts, Parts(facts.program), faults)}

    return in_session_of(eggcrate.Options(split_input_file=True, **options), work)


def assert_all_are_drawn(faults, pictures):
    """Each has a ring on a bar or a mark, at its own line or at that of a note."""
    ringed = set()
    for picture in (each for track in pictures.values() for each in track):
        marks = {(mark.lane, mark.line) for mark in picture["marks"]}
        for lane, line, number in picture["halos"]:
            diagnostic = faults[number].diagnostic
            assert line in [each.line for each in (diagnostic, *diagnostic.notes)], diagnostic
            bars = (bar for bar in picture["bars"] if bar.lane == lane)
            if (lane, line) in marks or any(bar.first <= line <= bar.last for bar in bars):
                ringed.add(number)
    wanted = [f for f in faults if f.diagnostic.severity != "remark"]
    wanted = [f for f in wanted if f.code not in WITHOUT_A_TRACK]
    undrawn = [f.diagnostic for f in wanted if f.number not in ringed]
    assert not undrawn, undrawn
    return Counter(fault.code for fault in wanted)


FAULTS = """!m = memref<4xf32>
func.func @branch(%c: i1, %i: index, %x: f32, %given: !m) -> !m {
  %a = memref.alloc() : !m
  scf.if %c {
    memref.dealloc %a : !m
    memref.store %x, %a[%i] : !m
  } else {
    memref.dealloc %a : !m
  }
  %c9 = arith.constant 9 : index
  memref.store %x, %given[%c9] : !m
  %t = tensor.empty() : tensor<4xf32>
  %y = tensor.extract %t[%c9] : tensor<4xf32>
  %stack = memref.alloca() : !m
  return %stack : !m
}
func.func @itself(%n: index, %x: f32, %d: !m) {
  %c1 = arith.constant 1 : index
  scf.for %i = %c1 to %n step %c1 {
    %t = gpu.memset async %d, %x : !m, f32
  }
  return
}
func.func @several(%x: f32, %d: !m) {
  %first = gpu.memset async %d, %x : !m, f32
  %second = gpu.memset async [%first] %d, %x : !m, f32
  gpu.memset %d, %x : !m, f32
  return
}
func.func @large(%x: f32) {
  %big = memref.alloca() : memref<64xf32, 1>
  linalg.fill ins(%x : f32) outs(%big : memref<64xf32, 1>)
  return
}"""


def samples(folder):
    """Unless the run is thorough, these are the short files."""
    texts = (path.read_text() for path in sorted(folder.rglob("*.mlir")))
    return [text for text in texts if IS_THOROUGH or text.count("\n") < SHORT]


@pytest.fixture(scope="module")
def everything():
    """One run for all, since compiling the rules is most of the time."""
    texts = FAULTS, *samples(ROOT / "examples"), *samples(SHARED / "cases")
    return drawn(*texts, memory_limits={"1": 16})


def test_each_finding_is_drawn_and_a_race_names_its_token(everything):
    faults, pictures = everything
    assert_all_are_drawn(faults, pictures)
    last = FAULTS.count("\n")
    own = [each for each in faults if each.line <= last]
    codes = Counter(each.code for each in own)
    assert {"use-after-free", "returns-freed", "memory-budget"} <= set(codes)
    assert codes["out-of-bounds"] == codes["async-race"] == 2
    missing = {f.line: [token.name for token in f.missing_tokens] for f in own if f.rivals}
    assert missing == {20: ["%t"], 27: ["%second"]}
    links = [link for each in pictures["queues"] if each["first"] < last for link in each["links"]]
    races = {(link.from_line, link.to_line) for link in links if link.style == "faulty"}
    assert races == {(20, 20), (26, 27)}


@needs_shared
def test_each_finding_of_the_shared_cases_is_drawn(everything):
    codes = assert_all_are_drawn(*everything)
    assert {"leak", "thread-race", "stack-growth", "uninitialized-read"} <= set(codes)


def stays(picture):
    return {(bar.title, bar.first, bar.last) for bar in picture["bars"] if bar.style != "faint"}


def test_za_shows_what_the_pass_does():
    text = (ROOT / "examples/crowded.mlir").read_text()
    faults, pictures = drawn(text, has_tiles=True)
    (picture,) = pictures["za"]
    done = eggcrate.opt(text, ["allocate-tiles"], eggcrate.Options(remarks=True))
    assert {f.diagnostic.message for f in faults} == {each.message for each in done.diagnostics}
    spilled = {(bar.title, bar.first) for bar in picture["bars"] if bar.style == "faulty"}
    assert spilled == {("%sum#1 is not in ZA", 8), ("%sum#1 is not in ZA", 19)}
    assert [faults[halo.diagnostic].code for halo in picture["halos"]] == ["tile-spill"]
    assert sorted(mark.line for mark in picture["marks"]) == [8, 16]
    titles = {title for title, *_ in stays(picture)}
    for name in "%a1", "%b1", "%c2", "%saved":
        tile = re.search(rf"{name} = .*tile_id = (\d)", done.text)[1]
        assert f"{name} is in the 16-bit tile {tile}" in titles


WRITTEN = """!t = vector<[4]x[4]xf32>
func.func @f(%m: memref<?x?xf32>, %i: index) {
  %a = arm_sme.tile_load %m[%i, %i] {tile_id = 3 : i32} : memref<?x?xf32>, !t
  %b = arm_sme.tile_load %m[%i, %i] {tile_id = B : i32} : memref<?x?xf32>, !t
  arm_sme.tile_store %a, %m[%i, %i] {tile_id = 3 : i32} : memref<?x?xf32>, !t
  arm_sme.tile_store %b, %m[%i, %i] {tile_id = B : i32} : memref<?x?xf32>, !t
  return
}"""


def test_za_keeps_the_written_ids():
    whole = [WRITTEN.replace("B", tile) for tile in ("2", "16", "3")]
    partly = re.sub(r"(tile_store %a.*) \{.*\}", r"\1", whole[2])
    faults, pictures = drawn(*whole, partly, has_tiles=True)
    apart, in_memory, clashing, _ = pictures["za"]
    labels = [each["headings"][0].label for each in pictures["za"]]
    assert labels == ["by the written ids"] * 3 + ["by --allocate-tiles"]
    assert stays(apart) == {
        ("%a is in the 32-bit tile 3", 3, 5),
        ("%b is in the 32-bit tile 2", 4, 6),
    }
    assert ("%b is not in ZA", 13, 15) in stays(in_memory)
    assert [faults[halo.diagnostic].code for halo in clashing["halos"]] == ["tile-move"]
    assert any("changes this tile_id from 3" in each.diagnostic.message for each in faults)
