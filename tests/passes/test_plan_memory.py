"""--plan-memory with the checks and with upstream. rules/transforms/plan_memory tests its decisions."""

from pathlib import Path

from support import mlir_opt, needs_llvm, reported, run_pass

import eggcrate

KERNELS = Path(__file__).parents[2] / "rules/transforms/plan_memory/arenas.kernels.mlir"
CONCURRENT = """
func.func @tasks(%x: i1, %v: vector<3xf32>) {
  %a = memref.alloc() : memref<4xi1>
  %b = memref.alloc() : memref<2xvector<3xf32>>
  %t = async.execute {
    %r = memref.reinterpret_cast %a to offset: [0], sizes: [2], strides: [1] : memref<4xi1> to memref<2xi1>
    linalg.fill ins(%x : i1) outs(%r : memref<2xi1>)
    async.yield
  }
  affine.store %v, %b[1] : memref<2xvector<3xf32>>
  async.await %t : !async.token
  return
}
func.func @threads(%x: f32) {
  %a = memref.alloc() : memref<8xf32>
  %b = memref.alloc() : memref<8xf32>
  %p = memref.reinterpret_cast %a to offset: [0], sizes: [8], strides: [1] : memref<8xf32> to memref<8xf32>
  %q = memref.reinterpret_cast %b to offset: [0], sizes: [8], strides: [1] : memref<8xf32> to memref<8xf32>
  scf.forall (%i) in (8) {
    %j = affine.apply affine_map<(i) -> (7 - i)>(%i)
    memref.store %x, %p[%i] : memref<8xf32>
    memref.store %x, %q[%j] : memref<8xf32>
  }
  return
}
"""
# The wait is for the other transfer, and %b is never written.
FAULTY = """
func.func @transfers(%from: memref<4xf32, 1>, %to: memref<4xf32>, %other: memref<4xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %arena = memref.alloc() : memref<8xi8>
  %s = memref.view %arena[%c0][] : memref<8xi8> to memref<1xi32>
  %t = memref.view %arena[%c4][] : memref<8xi8> to memref<1xi32>
  memref.dma_start %from[%c0], %to[%c0], %c4, %s[%c0] : memref<4xf32, 1>, memref<4xf32>, memref<1xi32>
  memref.dma_start %from[%c0], %other[%c0], %c4, %t[%c0] : memref<4xf32, 1>, memref<4xf32>, memref<1xi32>
  memref.dma_wait %t[%c0], %c4 : memref<1xi32>
  %x = memref.load %to[%c0] : memref<4xf32>
  memref.dma_wait %s[%c0], %c4 : memref<1xi32>
  memref.dealloc %arena : memref<8xi8>
  return %x : f32
}
func.func @unwritten(%x: f32) -> (f32, f32) {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%a : memref<4xf32>)
  %y = affine.load %b[1] : memref<4xf32>
  %z = affine.load %a[1] : memref<4xf32>
  return %y, %z : f32, f32
}
"""


def test_check_tells_the_views_of_an_arena_apart():
    planned = run_pass(CONCURRENT, "plan-memory").text
    assert planned.count("memref.view") == 4
    assert reported(eggcrate.check(planned)) == []


def test_check_finds_the_faults_of_views():
    found = reported(eggcrate.check(run_pass(FAULTY, "plan-memory").text))
    assert [code for _, _, code in found] == ["async-race", "uninitialized-read"]


def test_the_facts_of_a_plan_are_those_of_its_output():
    def rows(text, table):
        return sorted(eggcrate.query(text, table).rows)

    planned = eggcrate.opt(CONCURRENT, ["plan-memory"]).text
    assert rows(planned, "arena-offset") == rows(CONCURRENT, "arena-offset")
    assert sorted(size for _, _, size in rows(planned, "arena-size")) == [36, 64]


@needs_llvm
def test_upstream_reads_packed_attributions():
    planned = run_pass(KERNELS.read_text(), "plan-memory", split_input_file=True).text
    assert mlir_opt(planned, "--split-input-file").count("memref.view") == 7
