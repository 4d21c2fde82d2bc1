"""--plan-memory with the checks and with upstream. rules/transforms/plan_memory tests its decisions."""

from pathlib import Path

from support import mlir_opt, needs_llvm, reported, run_pass

import eggcrate

KERNELS = Path(__file__).parents[2] / "rules/transforms/plan_memory/arenas.kernels.mlir"
PARALLEL = """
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


def test_check_tells_the_views_of_an_arena_apart():
    planned = run_pass(PARALLEL, "plan-memory").text
    assert planned.count("memref.view") == 2
    assert reported(eggcrate.check(planned)) == []


def test_the_facts_of_a_plan_are_those_of_its_output():
    def rows(text, table):
        return sorted(eggcrate.query(text, table).rows)

    planned = eggcrate.opt(PARALLEL, ["plan-memory"]).text
    assert rows(planned, "arena-offset") == rows(PARALLEL, "arena-offset")
    assert sorted(size for _, _, size in rows(planned, "arena-size")) == [64]


@needs_llvm
def test_upstream_reads_packed_attributions():
    planned = run_pass(KERNELS.read_text(), "plan-memory", split_input_file=True).text
    assert mlir_opt(planned, "--split-input-file").count("memref.view") == 7
