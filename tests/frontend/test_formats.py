"""Every operation of the core dialects has a format, and a meaning unless it needs none."""

import json
import tomllib

import pytest
from support import ROOT, facts, mlir_opt, needs_llvm, needs_tablegen, records, short

import eggcrate
from eggcrate.backend.engine.runtime.stratify import Library
from eggcrate.frontend.formats.dialect_file import read_dialect
from eggcrate.frontend.formats.registry import BUILT_IN, built_in_dialects
from eggcrate.frontend.formats.tablegen.records import definitions
from eggcrate.frontend.source import Source

DEFINITIONS = """
    Affine/IR/AffineOps Arith/IR/ArithOps ArmSME/IR/ArmSMEOps ArmSME/IR/ArmSMEIntrinsicOps
    Async/IR/AsyncOps Bufferization/IR/BufferizationOps Complex/IR/ComplexOps
    ControlFlow/IR/ControlFlowOps Func/IR/FuncOps GPU/IR/GPUOps Index/IR/IndexOps Linalg/IR/LinalgOps
    Linalg/IR/LinalgRelayoutOps Linalg/IR/LinalgStructuredOps Math/IR/MathOps MemRef/IR/MemRefOps
    SCF/IR/SCFOps Tensor/IR/TensorOps UB/IR/UBOps Vector/IR/VectorOps ../IR/BuiltinOps"""


@needs_tablegen
@pytest.mark.parametrize("path", DEFINITIONS.split())
def test_every_upstream_operation_has_a_format(path):
    found = definitions(json.loads(records(f"{path}.td")))
    assert found
    for definition in found:
        format = BUILT_IN.format_of(f"{definition.dialect}.{definition.name}")
        assert format, definition.name
        is_custom = definition.record.text("assemblyFormat") or definition.record.is_set(
            "hasCustomAssemblyFormat"
        )
        assert format.syntaxes or not is_custom, definition.name


@pytest.mark.parametrize("dialect", sorted(built_in_dialects()))
def test_built_in_formats_pass_the_checks_of_a_users(dialect):
    path = ROOT / f"frontend/formats/dialects/{dialect}.toml"
    formats = read_dialect(Source(str(path), path.read_text()))
    entries = [
        e.get("names", key)
        for key, e in tomllib.loads(path.read_text()).items()
        if key != "snippets"
    ]
    assert len(formats) == len(" ".join(entries).split())  # No operation has two entries.


# The operations and families that have a format, and that no rule names.
WITHOUT_MEANING = {
    "they compute on scalars and vectors": """
        affine.delinearize_index affine.linearize_index cf.assert
        complex.bitcast complex.comparison complex.constant complex.create
        complex.powi index.bool.constant index.cast index.cmp index.constant
        index.sizeof linalg.index memref.atomic_yield arm_sme.streaming_vl
        gpu.all_reduce gpu.barrier gpu.printf gpu.rotate gpu.shuffle gpu.subgroup_broadcast
        gpu.subgroup_coordinate gpu.subgroup_mma_compute gpu.subgroup_mma_constant_matrix
        gpu.subgroup_mma_elementwise gpu.subgroup_mma_extract_thread_local
        gpu.subgroup_mma_insert_thread_local gpu.subgroup_reduce
        vector.bitcast vector.broadcast vector.extract_strided_slice vector.shape_cast
        vector.constant_mask vector.contract vector.create_mask vector.deinterleave vector.extract
        vector.extract_map vector.extractelement vector.flat_transpose vector.fma vector.from_elements
        vector.insert vector.insert_map vector.insert_strided_slice vector.insertelement vector.interleave
        vector.matrix_multiply vector.multi_reduction vector.outerproduct vector.print vector.reduction
        vector.reshape vector.scalable.extract vector.scalable.insert vector.scan vector.shuffle
        vector.splat vector.step vector.to_elements vector.transpose vector.vscale""",
    "the structure says all: they hold symbols, branch or end a block": """
        builtin.module gpu.func gpu.binary memref.global
        cf.br cf.switch gpu.module_end gpu.terminator""",
    "they manage coroutines and reference counts": """
        async.coro.begin async.coro.free async.coro.id async.coro.save async.coro.suspend async.on_handle
        async.runtime_source async.runtime.add_ref async.runtime.drop_ref""",
    "their tiles are already allocated": "arm_sme.get_tile_id arm_sme.tile_id_cast",
}


def test_operations_with_a_format_and_no_meaning():
    named = {table.name.partition("/")[0] for rule in Library().rules for table in rule.reads}
    formats = {
        name: f
        for dialect in built_in_dialects()
        for name, f in BUILT_IN.formats_of(dialect).items()
    }
    bare = {
        name for name, format in formats.items() if not named & {name, format.name, format.group}
    }
    partly_named = {format for name, format in formats.items() if name not in bare}
    found = {name if formats[name] in partly_named else formats[name].name for name in bare}
    assert found == set(" ".join(WITHOUT_MEANING.values()).split())


# Operations that the corpus does not have.
RARE = """
func.func @f(%m: memref<?xf64>, %k: memref<?xindex>, %i: index, %x: f32, %n: i32, %c: i1, %z: complex<f32>,
             %v: vector<[4]xf32>, %p: vector<[4]xi1>, %a: memref<?x?xf32>, %h: vector<[8]xf16>) {
  %t0 = gpu.wait async
  %coo, %t1 = gpu.create_coo async [%t0] %i, %i, %i, %k, %k, %m : memref<?xindex>, memref<?xindex>, memref<?xf64>
  %bsr, %t2 = gpu.create_bsr async [%t1] %i, %i, %i, %i, %i, %k, %k, %m : memref<?xindex>, memref<?xindex>, memref<?xf64>
  %aos = gpu.create_coo_aos %i, %i, %i, %k, %m : memref<?xindex>, memref<?xf64>
  %two, %t3 = gpu.create_2to4_spmat async [%t2] {PRUNE_AND_CHECK} %i, %i, %m : memref<?xf64>
  %dn, %t4 = gpu.create_dn_tensor async [%t3] %m, %i, %i : index, index into memref<?xf64>
  %s, %t5 = gpu.spmv_buffer_size async [%t4] %coo{TRANSPOSE}, %dn, %dn into f64
  %ss:2, %t6 = gpu.spmm_buffer_size async [%t5] %coo, %dn{TRANSPOSE}, %dn : index, index into f64
  %t7 = gpu.spmm async [%t6] %coo, %dn, %dn, %m, %m : memref<?xf64>, memref<?xf64> into f64
  %t8 = gpu.sddmm async [%t7] %dn, %dn, %coo, %m : memref<?xf64> into f64
  %d, %t9 = gpu.spgemm_create_descr async [%t8]
  %w, %t10 = gpu.spgemm_work_estimation_or_compute async [%t9]{COMPUTE} %coo, %coo, %bsr, %d, %i, %m : f32 into memref<?xf64>
  %t11 = gpu.spgemm_copy async [%t10] %coo, %coo, %bsr, %d : f32
  %t12 = gpu.set_csr_pointers async [%t11] %coo, %k, %k, %m : memref<?xindex>, memref<?xindex>, memref<?xf64>
  %size:3, %t13 = gpu.spmat_get_size async [%t12] %coo
  gpu.destroy_sp_mat [%t13] %two
  %sh, %ok = gpu.shuffle xor %x, %n, %n : f32
  %ro:2 = gpu.rotate %x, 1, 16 : f32
  %re = gpu.subgroup_reduce add %x uniform cluster(size = 4, stride = 2) : (f32) -> f32
  %br = gpu.subgroup_broadcast %x, specific_lane %n : f32
  %id = gpu.subgroup_id upper_bound 8 : index
  %mm = gpu.subgroup_mma_constant_matrix %x : !gpu.mma_matrix<16x16xf32, "COp">
  %el = gpu.subgroup_mma_elementwise addf %mm, %mm : (!gpu.mma_matrix<16x16xf32, "COp">, !gpu.mma_matrix<16x16xf32, "COp">) -> !gpu.mma_matrix<16x16xf32, "COp">
  %group = async.create_group %i : !async.group
  %token = async.runtime.create : !async.token
  %rank = async.add_to_group %token, %group : !async.token
  async.await_all %group
  async.runtime.add_ref %token {count = 1 : i64} : !async.token
  %done, %future = async.execute [%token] -> !async.value<f32> { async.yield %x : f32 }
  %again = async.execute (%future as %inner : !async.value<f32>) { async.yield }
  %got = async.runtime.load %future : !async.value<f32>
  async.runtime.store %got, %future : !async.value<f32>
  linalg.copy <{cast = #linalg.type_fn<cast_signed>}> ins(%m : memref<?xf64>) outs(%m : memref<?xf64>)
  %called = async.call @later(%x) : (f32) -> !async.value<f32>
  %kept = bufferization.dealloc (%m : memref<?xf64>) if (%c) retain (%k : memref<?xindex>)
  %apart:2 = memref.distinct_objects %m, %k : memref<?xf64>, memref<?xindex>
  memref.dma_wait %k[%i], %i : memref<?xindex>
  %abs = complex.abs %z fastmath<fast> : complex<f32>
  %same = complex.eq %z, %z : complex<f32>
  %sum, %carry = arith.addui_extended %n, %n : i32, i1
  %half = arith.truncf %x toward_zero fastmath<fast> : f32 to f16
  %sin, %cos = math.sincos %x : f32
  %part = vector.scalable.extract %v[0] : vector<2xf32> from vector<[4]xf32>
  %tile = arm_sme.tile_load %a[%i, %i] layout<vertical> : memref<?x?xf32>, vector<[4]x[4]xf32>
  %row = arm_sme.load_tile_slice %a[%i, %i], %p, %tile, %i : memref<?x?xf32>, vector<[4]xi1>, vector<[4]x[4]xf32>
  %out = arm_sme.outerproduct %v, %v kind<sub> masks(%p, %p) acc(%row) : vector<[4]xf32>, vector<[4]xf32>
  %wide = arm_sme.fmopa_2way %h, %h acc(%out) : vector<[8]xf16>, vector<[8]xf16> into vector<[4]x[4]xf32>
  arm_sme.store_tile_slice %wide, %i, %p, %a[%i, %i] : memref<?x?xf32>, vector<[4]xi1>, vector<[4]x[4]xf32>
  %length = arm_sme.streaming_vl <word>
  return
}
async.func @later(%x: f32) -> !async.value<f32> {
  return %x : f32
}
"""


@needs_llvm
def test_rare_operations_read_like_their_generic_form():
    def reading(text):
        assert eggcrate.check(text) == []
        kinds = facts(text, "type-of")
        operands = eggcrate.query(text, "operand").rows
        return sorted(kinds.values()), [kinds[short(value)] for _, _, value in operands]

    assert reading(RARE) == reading(mlir_opt(RARE, "--mlir-print-op-generic"))
    assert reading(RARE) == reading(mlir_opt(RARE))


OLDER = {
    "linalg.init_tensor": "%r = linalg.init_tensor [4] : tensor<4xf32>\n%s = arith.select %c, %r, %a : tensor<4xf32>",
    "tensor.pack": """%p = tensor.expand_shape %a [[0, 1]] : tensor<4xf32> into tensor<2x2xf32>
        %r = tensor.pack %other inner_dims_pos = [0] inner_tiles = [2] into %p : tensor<4xf32> -> tensor<2x2xf32>""",
    "to_memref": "%r = tensor.empty() : tensor<4xf32>\n%m = bufferization.to_memref %r : memref<4xf32, offset: ?, strides: [1], 1>",
    "foreach_thread 15": """%r = scf.foreach_thread (%k) in (%i) -> tensor<4xf32> {
          scf.foreach_thread.perform_concurrently {
            tensor.parallel_insert_slice %other into %a[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
          }
        }""",
    "foreach_thread 16": "%r = scf.foreach_thread (%k) in (%i) shared_outs(%o = %a) -> tensor<4xf32> {\n}",
    "async.execute": """%t, %future = async.execute -> !async.value<tensor<4xf32>> { async.yield %a : tensor<4xf32> }
        %r = async.await %future : !async.value<tensor<4xf32>>""",
}


@pytest.mark.parametrize("name", OLDER)
def test_spaces_flow_through_further_operations(name):
    text = f"""func.func @f(%c: i1, %i: index, %other: tensor<4xf32>) {{
      %a = bufferization.alloc_tensor() {{memory_space = 1 : ui64}} : tensor<4xf32>
      {OLDER[name]}
      return
    }}"""
    assert eggcrate.check(text) == []
    assert facts(text, "space")["%r"] == "1"


def test_memory_effects():
    text = """func.func @f(%in: memref<4xf32>, %out: memref<4xf32>, %sum: memref<4xf32>, %x: f32) {
      %new = memref.alloc() : memref<4xf32>
      linalg.fill ins(%x : f32) outs(%new : memref<4xf32>)
      linalg.generic {indexing_maps = [], iterator_types = []} ins(%in : memref<4xf32>) outs(%out, %sum : memref<4xf32>, memref<4xf32>) {
      ^bb0(%a: f32, %b: f32, %c: f32):
        linalg.yield %a, %c : f32, f32
      }
      memref.dealloc %new : memref<4xf32>
      return
    }"""
    found = {
        r: [v[3:] for _, v in eggcrate.query(text, r).rows]
        for r in ("allocates", "reads", "writes", "frees")
    }
    assert found == {
        "allocates": ["%new"],
        "reads": ["%in", "%sum"],
        "writes": ["%new", "%out", "%sum"],
        "frees": ["%new"],
    }
