"""A run says where its poison came from."""

import pytest

import eggcrate

T, M = "tensor<200xi32>", "memref<200xi32>"
START = """func.func private @printI64(i64)
func.func private @same(%x: i32) -> i32 {
  return %x : i32
}
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c7 = arith.constant 7 : index
  %one = arith.constant 1 : i32
  %most = arith.constant 2147483647 : i32
  %unused = arith.shrui %one, %most : i32
"""
# The line that makes %p poison is marked, with words of the reason.
ORIGINS = [
    "%p = arith.shli %one, %most : i32 // shift",
    "%p = arith.addi %one, %most overflow<nsw> : i32 // nsw",
    "%f = arith.constant 1.0e20 : f32\n%p = arith.fptosi %f : f32 to i32 // ",
    "%u = ub.poison : i32 // its meaning\n%p = func.call @same(%u) : (i32) -> i32",
    f"""%m = memref.alloca() : {M}
    %n = memref.alloca() : {M}
    %u = ub.poison : i32 // its meaning
    memref.store %u, %m[%c7] : {M}
    memref.copy %m, %n : {M} to {M}
    %p = memref.load %n[%c7] : {M}""",
    f"""%e = tensor.empty() : {T}
    %u = ub.poison : i32 // its meaning
    %t = tensor.insert %u into %e[%c7] : {T}
    %s = linalg.add ins(%t, %t : {T}, {T}) outs(%e : {T}) -> {T}
    %p = tensor.extract %s[%c7] : {T}""",
    f"""%t = tensor.splat %most : {T}
    %s = linalg.map ins(%t : {T}) outs(%t : {T}) (%x: i32, %out: i32) {{
      %y = arith.muli %x, %x overflow<nuw> : i32 // nuw
      linalg.yield %y : i32
    }}
    %p = tensor.extract %s[%c7] : {T}""",
    """%u = ub.poison : i32 // its meaning
    %no = arith.constant false
    %p = arith.select %no, %unused, %u : i32""",
]
# The first line is reported, with this code.
USES = {
    "vector.print %p : i32": "poison-output",
    "func.call @printI64(%wide) : (i64) -> ()": "poison-output",
    "return %p : i32\n^never:": "poison-output",
    "%q = arith.divui %one, %p : i32": "undefined-behavior",
    "scf.if %flag {\n}": "undefined-behavior",
    "memref.store %unused, %cells[%index] : memref<1xi32>": "undefined-behavior",
}
DERIVED = """
%wide = arith.extsi %p : i32 to i64
%flag = arith.trunci %p : i32 to i1
%index = arith.index_cast %p : i32 to index
%cells = memref.alloca() : memref<1xi32>
"""


@pytest.mark.parametrize("origin", ORIGINS)
@pytest.mark.parametrize("use", USES)
def test_the_origin_is_named(origin, use):
    before = START + origin + DERIVED
    (found,) = eggcrate.run(f"{before}{use}\nreturn %one : i32\n}}").diagnostics
    assert (found.code, found.line) == (USES[use], before.count("\n") + 1)
    (note,) = found.notes
    line = before.splitlines()[note.line - 1]
    _, marker, reason = line.partition("// ")
    assert marker
    assert reason in note.message
    assert line.split()[2].removesuffix("()") in note.message


def test_poison_that_nothing_shows_is_no_finding():
    assert not eggcrate.run(f'{START}vector.print str "poison"\nreturn %one : i32\n}}').diagnostics
