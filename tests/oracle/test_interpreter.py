import math
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, assert_expected, command

import eggcrate
from eggcrate.oracle.numbers import round_to

M, T = "memref<4xi32>", "tensor<4xi32>"


def main(body, after=""):
    constants = "%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n%c4 = arith.constant 4 : index\n%x = arith.constant 7 : i32"
    text = f"func.func @main() {{\n{constants}\n{body}\nreturn\n}}\n{after}"
    return text.replace(": M", f": {M}").replace(", M", f", {M}").replace("to M", f"to {M}")


FAULTS = {
    "through a view": """%m = memref.alloc() : M
        %v = memref.cast %m : M to memref<?xi32>
        memref.dealloc %m : M
        memref.store %x, %v[%c0] : memref<?xi32>  // expected-error {{[use-after-free]}}""",
    "after its scope": """%m = memref.alloca_scope -> memref<4xi32> {
          %s = memref.alloca() : M
          memref.alloca_scope.return %s : M
        }
        memref.store %x, %m[%c0] : M  // expected-error {{[use-after-free]}}""",
    "in a loop": """%m = memref.alloc() : M
        scf.for %i = %c0 to %c4 step %c1 {
          memref.dealloc %m : M  // expected-error {{[double-free]}}
        }""",
    "the wrong deallocator": "%m = gpu.alloc () : M\nmemref.dealloc %m : M  // expected-error {{[invalid-free]}}",
    "two leaks": "%m = memref.alloc() : M  // expected-warning {{[leak]}}\n%q = gpu.create_queue  // expected-warning {{[queue-leak]}}",
    "out of bounds": "%m = memref.alloca() : M\nmemref.store %x, %m[%c4] : M  // expected-error {{[out-of-bounds]}}",
    "a missing axis": "%m = memref.alloca() : M\n%n = memref.dim %m, %c4 : M  // expected-error {{[undefined-behavior]}}",
    "sizes that do not add up": """%t = tensor.empty(%c4) : tensor<?xi32>
        %r = tensor.concat dim(0) %t, %t : (tensor<?xi32>, tensor<?xi32>) -> tensor<6xi32>  // expected-error {{[undefined-behavior]}}""",
    "a slice of another shape": """%t = tensor.empty(%c4, %c1) : tensor<?x?xi32>\n%u = tensor.empty() : tensor<4x4xi32>
        %r = tensor.insert_slice %t into %u[0, 0] [%c1, %c4] [1, 1] : tensor<?x?xi32> into tensor<4x4xi32>  // expected-error {{[undefined-behavior]}}""",
    "an index beyond its basis": """%r = affine.linearize_index disjoint [%c4, %c4] by (8, 2) : index
        vector.print %r : index  // expected-warning {{[poison-output]}}""",
    "a transfer that is not in bounds": """%m = memref.alloca() : M
        %a = vector.transfer_read %m[%c1], %x : M, vector<4xi32>
        %b = vector.transfer_read %m[%c1], %x {in_bounds = [true]} : M, vector<4xi32>  // expected-error {{[out-of-bounds]}}""",
    "a position outside a vector": """%v = vector.broadcast %x : i32 to vector<4xi32>
        %e = vector.extract %v[%c4] : i32 from vector<4xi32>
        vector.print %e : i32  // expected-warning {{[poison-output]}}""",
    "a negative affine divisor": "%r = affine.apply affine_map<()[s] -> (7 mod (s - 5))>()[%c4]  // expected-error {{[undefined-behavior]}}",
    "a tile too many": """%t = tensor.empty(%c4) : tensor<?xi32>\n%u = tensor.empty() : tensor<3x2xi32>
        %r = linalg.pack %t padding_value(%x : i32) inner_dims_pos = [0] inner_tiles = [2] into %u : tensor<?xi32> -> tensor<3x2xi32>  // expected-error {{[undefined-behavior]}}""",
    "division": "%r = arith.divui %c1, %c0 : index  // expected-error {{[undefined-behavior]}}",
    "a branch on poison": "%m = memref.alloca() : memref<i1>\n%c = memref.load %m[] : memref<i1>  // expected-warning {{[uninitialized-read]}}\nscf.if %c {  // expected-error {{[undefined-behavior]}}\n}",
    "assertion": '%no = arith.constant false\ncf.assert %no, "no"  // expected-error {{[assertion]}}',
    "device memory": "%m = gpu.alloc () : M\nmemref.store %x, %m[%c0] : M  // expected-error {{[host-access]}}",
    "one queue orders nothing": """%q = gpu.create_queue\n%m = gpu.alloc () queue %q : M
        %a = gpu.memset async %m, %x queue %q : M, i32
        %b = gpu.memset async %m, %x queue %q : M, i32  // expected-error {{[async-race]}}""",
    "a free waits for nothing": """%m = gpu.alloc () : M\n%a = gpu.memset async %m, %x : M, i32
        gpu.dealloc %m : M  // expected-error {{[async-race]}}""",
    "ordered and disjoint work": """%m = gpu.alloc () : M
        %low = memref.subview %m[0] [2] [1] : M to memref<2xi32, strided<[1]>>
        %high = memref.subview %m[2] [2] [1] : M to memref<2xi32, strided<[1], offset: 2>>
        %a = gpu.memset async %low, %x : memref<2xi32, strided<[1]>>, i32
        %b = gpu.memset async %high, %x : memref<2xi32, strided<[1], offset: 2>>, i32
        %c = gpu.wait async [%a]
        gpu.dealloc [%c, %b] %m : M""",
    "an execute": """%m = memref.alloca() : M
        %t = async.execute {\nmemref.store %x, %m[%c0] : M\nasync.yield\n}
        memref.store %x, %m[%c1] : M
        memref.store %x, %m[%c0] : M  // expected-error {{[async-race]}}""",
    "an awaited execute": """%m = memref.alloca() : M
        %t = async.execute {\nmemref.store %x, %m[%c0] : M\nasync.yield\n}
        async.await %t : !async.token\nmemref.store %x, %m[%c0] : M""",
    "a dead queue": "%q = gpu.create_queue\ngpu.destroy_queue %q\ngpu.wait queue %q  // expected-error {{[queue-destroyed]}}",
    "another device": """%p = gpu.create_queue "gpu:1"\n%q = gpu.create_queue\n%m = gpu.alloc () queue %p : M
        %t = gpu.wait async queue %q\ngpu.memset [%t] %m, %x : M, i32
        gpu.memset %m, %x queue %q : M, i32  // expected-error {{[device-mismatch]}}""",
    "overlapping tiles": """%a = arm_sme.zero {tile_id = 1 : i32} : vector<[4]x[4]xi32>
        %b = arm_sme.zero {tile_id = 2 : i32} : vector<[2]x[2]xi64>
        %s = arm_sme.extract_tile_slice %a[%c0] {tile_id = 1 : i32} : vector<[4]xi32> from vector<[4]x[4]xi32>
        %c = arm_sme.zero {tile_id = 5 : i32} : vector<[2]x[2]xi64>
        %t = arm_sme.extract_tile_slice %a[%c0] {tile_id = 1 : i32} : vector<[4]xi32> from vector<[4]x[4]xi32>  // expected-error {{[tile-lost]}}""",
    "an unknown operation": '"npu.run"() : () -> ()  // expected-error {{[not-runnable]}}',
    "recursion without end": "func.call @main() : () -> ()  // expected-error {{[not-runnable]}}",
    "a huge buffer": "%m = memref.alloca() : memref<100000x100000xf32>  // expected-error {{[not-runnable]}}",
}


@pytest.mark.parametrize("name", FAULTS)
def test_faults(name):
    text = main(FAULTS[name])
    assert_expected(text, eggcrate.run(text).diagnostics)


def test_a_loop_without_end_meets_the_limit():
    (fault,) = eggcrate.run(
        main("cf.br ^again\n^again:\ncf.br ^again\n^never:"), steps=1000
    ).diagnostics
    assert "more than 1,000 steps" in fault.message


def test_what_is_returned_is_no_leak_unless_it_is_dead():
    text = f"func.func @f() -> {M} {{\n%m = memref.OP() : {M}\nreturn %m : {M}\n}}"
    assert eggcrate.run(text.replace("OP", "alloc")).results == ([None] * 4,)
    assert [d.code for d in eggcrate.run(text.replace("OP", "alloca")).diagnostics] == [
        "returns-freed"
    ]


def test_kernels_tiles_and_shaped_arguments():
    text = """func.func @f(%m: memref<?xi32>, %a: vector<[8]xi16>) -> (memref<?xi32>, vector<[4]xi32>) {
      %c1 = arith.constant 1 : index
      %c3 = arith.constant 3 : index
      gpu.launch blocks(%bx, %by, %bz) in (%gx = %c3, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
        %old = memref.load %m[%bx] : memref<?xi32>
        %new = arith.muli %old, %old : i32
        memref.store %new, %m[%bx] : memref<?xi32>
        gpu.terminator
      }
      %t = arm_sme.umopa_2way %a, %a : vector<[8]xi16>, vector<[8]xi16> into vector<[4]x[4]xi32>
      %row = arm_sme.extract_tile_slice %t[%c1] : vector<[4]xi32> from vector<[4]x[4]xi32>
      return %m, %row : memref<?xi32>, vector<[4]xi32>
    }"""
    done = eggcrate.run(text, [[2, 3, 4, 5], [1, 0, -1, 2]])
    assert done.results == ([4, 9, 16, 5], [65535, -131067, 65535, -131067])


def test_the_command():
    algebra = ROOT / "examples/algebra.mlir"
    assert command("run", algebra, "--arguments=-3 11 4").stdout == b"4\n"
    missing = command("run", algebra)
    assert (missing.returncode, b"takes 3 arguments (i32, i32, i32)" in missing.stderr) == (2, True)
    assert b"did you mean 'weigh'" in command("run", algebra, "--entry", "wiegh").stderr
    assert command("run", ROOT / "examples/race.mlir").returncode == 1


def test_a_users_meaning():
    @eggcrate.operation("t.accumulate")
    def accumulate(buffer, x, *, times):
        buffer[0] += x * times
        return buffer[0], [x, -x]

    text = """func.func @f(%m: memref<1xi8>, %x: i8) -> (i8, tensor<2xi8>) {
      %r:2 = "t.accumulate"(%m, %x) {times = 3} : (memref<1xi8>, i8) -> (i8, tensor<2xi8>)
      return %r#0, %r#1 : i8, tensor<2xi8>
    }"""
    options = eggcrate.Options(semantics=[accumulate])
    assert eggcrate.run(text, [[1], 100], options).results == (45, [100, -100])
    (fault,) = eggcrate.run(text.replace("times", "other"), [[1], 1], options).diagnostics
    assert (fault.line, fault.code, "times" in fault.message) == (2, "invalid-semantics", True)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("import eggcrate\n\neggcrate.operation('a.b', 'i32')(print)", 3, "a function type"),
        ("\ufeffx = 1\r\ndef f(:", 2, "SyntaxError"),
        ("x = 1", 1, "nothing here is marked"),
    ],
)
def test_a_faulty_file_of_meanings(tmp_path, text, line, words):
    (tmp_path / "mine.py").write_bytes(text.encode())
    with pytest.raises(eggcrate.InputError) as caught:
        eggcrate.run(main(""), options=eggcrate.Options(semantics=[tmp_path / "mine.py"]))
    (fault,) = caught.value.diagnostics
    assert (fault.line, words in fault.message) == (line, True)


@given(st.floats(allow_nan=False), st.sampled_from([("f32", "f"), ("f16", "e")]))
def test_rounding_is_that_of_the_hardware(number, format):
    name, code = format
    try:
        (wanted,) = struct.unpack(f"<{code}", struct.pack(f"<{code}", number))
    except OverflowError:
        wanted = math.copysign(math.inf, number)
    assert repr(round_to(number, name)) == repr(wanted)


def test_a_result_or_an_array_can_be_an_argument():
    import numpy

    text = "func.func @main(%t: tensor<?x?xi32>) -> tensor<?x?xi32> { return %t : tensor<?x?xi32> }"
    rows = [[0, 1, 2], [3, 4, 5]]
    assert eggcrate.run(text, [rows]).results == (rows,)
    assert eggcrate.run(text, [numpy.arange(6).reshape(2, 3)]).results == (rows,)
    with pytest.raises(ValueError, match="differ in length"):
        eggcrate.run(text, [[[0, 1], [2]]])
