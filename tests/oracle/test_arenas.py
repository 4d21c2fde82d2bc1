"""Views of bytes in the interpreter, and the checker of arenas."""

from random import Random

import pytest

import eggcrate
from eggcrate.frontend.parser.reader import read
from eggcrate.frontend.source import Source
from eggcrate.oracle.arena_checker import ArenaChecker, PeakMeter, alignments_in
from eggcrate.oracle.execution import execute
from eggcrate.oracle.generation import Generator
from eggcrate.oracle.judgement import is_defined
from eggcrate.oracle.machine import Mode, Record

A, B, BYTES = "memref<4xi32>", "memref<2xi64>", "memref<48xi8>"


def planned(body, a=0, b=16, second=B):
    return f"""func.func @f() {{
  %c0 = arith.constant 0 : index
  %at = arith.constant {a} : index
  %bt = arith.constant {b} : index
  %x = arith.constant 258 : i32
  %y = arith.constant -1 : i64
  %arena = memref.alloc() : {BYTES}
  %a = memref.view %arena[%at][] : {BYTES} to {A}
  %b = memref.view %arena[%bt][] : {BYTES} to {second}
  {body}
  memref.dealloc %arena : {BYTES}
  return
}}"""


def shown(buffer, of, index=0):
    name, element = f"{buffer}_{index}", of[:-1].partition("x")[2]
    return f"{name} = affine.load {buffer}[{index}] : {of}\nvector.print {name} : {element}\n"


FILL_A, FILL_B = (
    f"linalg.fill ins(%x : i32) outs(%a : {A})\n",
    f"linalg.fill ins(%y : i64) outs(%b : {B})\n",
)


def run(text, mode=None, arguments=()):
    chunk = read(Source("test", text))[0].chunks[0]
    (function,) = (each for each in chunk.signatures if each.symbol == "f")
    return execute(chunk, function, arguments, mode or Mode(traps=False))


def flaws(text, alignments=()):
    checker = ArenaChecker(dict(alignments))
    return list(checker.flaws(Record(), run(text, checker.mode(Mode(traps=False)))))


@pytest.mark.parametrize(
    ("body", "b", "printed"),
    [
        (FILL_A + shown("%b", B), 0, 258 << 32 | 258),
        (FILL_A + shown("%arena", BYTES, 1), 16, 1),
        (FILL_B + FILL_A + shown("%b", B), 12, -1 << 32 | 258),
        (FILL_A + FILL_B + shown("%a", A), 2, -1 << 16 | 258),
        (FILL_A + shown("%b", B), 12, "poison"),
    ],
)
def test_a_view_reads_the_bits_that_others_wrote(body, b, printed):
    assert "".join(run(planned(body, b=b)).output) == f"{printed}\n"


def test_a_view_counts_its_own_elements():
    body = f"""%base, %offset, %size, %stride = memref.extract_strided_metadata %b
      : {B} -> memref<i64>, index, index, index
    vector.print %offset : index
    vector.print %stride : index"""
    assert "".join(run(planned(body)).output) == "0\n1\n"
    assert run(planned(FILL_B, b=40)).ending.code == "out-of-bounds"


def test_bytes_that_were_never_written_are_reported():
    (found,) = eggcrate.run(planned(FILL_A + shown("%b", B)), entry="f").diagnostics
    assert found.code == "uninitialized-read"


def test_only_a_byte_that_is_still_needed_is_a_flaw():
    both, in_turn = FILL_A + FILL_B + shown("%a", A, 3), FILL_A + shown("%a", A) + FILL_B
    assert flaws(planned(both)) == flaws(planned(in_turn + shown("%b", B), b=0)) == []
    assert flaws(planned(FILL_A + shown("%b", B), b=0)) == []
    assert flaws(planned(both, b=8)) == ["%b overwrites byte 12, which %a still needs"]


@pytest.mark.parametrize("least_array", [1, 128])
@pytest.mark.parametrize(
    ("subscript", "b", "is_right"), [("i", 0, 1), ("3 - i", 0, 0), ("i", 4, 0)]
)
def test_an_elementwise_kernel_may_write_over_its_input(least_array, subscript, b, is_right):
    maps = f"[affine_map<(i) -> ({subscript})>, affine_map<(i) -> (i)>]"
    body = f"""{FILL_A} linalg.generic {{indexing_maps = {maps}, iterator_types = ["parallel"]}}
      ins(%a : {A}) outs(%b : memref<4xf32>) {{
    ^bb0(%i: i32, %o: f32):
      %r = arith.sitofp %i : i32 to f32
      linalg.yield %r : f32
    }}
    {shown("%b", "memref<4xf32>", 3)}"""
    checker = ArenaChecker({})
    text = planned(body, b=b, second="memref<4xf32>")
    after = run(text, checker.mode(Mode(least_array=least_array)))
    assert (not any(checker.flaws(Record(), after))) == is_right
    assert ("".join(after.output) == "258\n") == is_right


def test_a_view_lies_inside_its_arena_and_is_aligned():
    assert flaws(planned("", b=40)) == ["%b has the bytes 40 to 56 of an arena of 48"]
    assert flaws(planned("", b=20)) == ["%b is at byte 20, but must be aligned to 8"]
    source = f"func.func @f() {{\n%b = memref.alloc() {{alignment = 32}} : {B}\nreturn\n}}"
    asked = alignments_in(read(Source("test", source))[0].chunks[0])
    assert flaws(planned(""), asked) == ["%b is at byte 16, but must be aligned to 32"]
    assert flaws(planned("", b=32), asked) == ["%b must be aligned to 32, but its arena is to 16"]


TASK = f"%t = async.execute {{\n{FILL_A}async.yield\n}}\n{FILL_B}async.await %t : !async.token"
ITERATIONS = f"""affine.parallel (%i) = (0) to (2) {{
  affine.store %x, %a[%i * 2 + 1] : {A}
  affine.store %y, %b[1 - %i] : {B}
}}"""


@pytest.mark.parametrize("body", [TASK, ITERATIONS])
def test_work_that_runs_side_by_side_shares_no_bytes(body):
    assert flaws(planned(body)) == []
    assert "side by side" in flaws(planned(body, b=0))[0]


def test_the_peak_of_a_run():
    text = """func.func @f() {
  %a = memref.alloc() : memref<4xi32, 1>
  affine.for %i = 0 to 3 {
    %b = memref.alloc() : memref<3xi64, 1>
    %leaked = memref.alloc() : memref<2xi16>
    memref.dealloc %b : memref<3xi64, 1>
  }
  return
}"""
    meter = PeakMeter()
    run(text, meter.mode(Mode()))
    assert meter.peaks == {"1": 40, "0": 12}


def test_most_generated_programs_are_defined():
    generator = Generator()
    programs = [generator.program(generator.recipe(Random(n), ["arenas"])) for n in range(12)]
    assert sum(is_defined(run(each, None, each.inputs[-1])) for each in programs) >= 10
