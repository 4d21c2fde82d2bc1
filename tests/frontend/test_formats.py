"""Every operation of the core dialects has a format, and a meaning unless it needs none."""

import json
import tomllib

import pytest
from support import ROOT, facts, mlir_opt, needs_llvm, needs_tablegen, records, short
from support.samples import RARE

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
    NVGPU/IR/NVGPUOps AMDGPU/IR/AMDGPU Tosa/IR/TosaOps MLProgram/IR/MLProgramOps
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
        complex.bitcast complex.comparison complex.constant complex.create complex.powi
        index.bool.constant index.sizeof linalg.index memref.atomic_yield arm_sme.streaming_vl
        gpu.rotate gpu.shuffle gpu.subgroup_broadcast gpu.subgroup_mma_constant_matrix
        gpu.subgroup_mma_elementwise gpu.subgroup_mma_extract_thread_local
        gpu.subgroup_mma_insert_thread_local vector.constant_mask vector.contract
        vector.create_mask vector.deinterleave vector.extract_map vector.flat_transpose
        vector.fma vector.from_elements vector.insert vector.insert_map
        vector.insert_strided_slice vector.insertelement vector.interleave vector.matrix_multiply
        vector.multi_reduction vector.outerproduct vector.reduction vector.reshape
        vector.scalable.extract vector.scalable.insert vector.scan vector.shuffle vector.step
        vector.to_elements""",
    "the structure says all: they hold symbols, branch or end a block": """
        builtin.module gpu.binary memref.global
        cf.br cf.switch gpu.module_end gpu.terminator""",
    "they manage coroutines and reference counts": """
        async.coro.begin async.coro.free async.coro.id async.coro.save async.coro.suspend async.on_handle
        async.runtime_source async.runtime.add_ref async.runtime.drop_ref""",
    "they compute on registers and shapes, or schedule": """
        amdgpu.dpp amdgpu.extension amdgpu.memory_counter_wait amdgpu.packed_scaled_trunc
        amdgpu.packed_stoch_round_fp8 amdgpu.packed_trunc_2xfp8 amdgpu.permutation
        amdgpu.scaled_ext_packed_matrix amdgpu.sched_barrier
        nvgpu.mbarrier.create nvgpu.mbarrier.get nvgpu.warpgroup.mma.init.accumulator
        llvm.alloca llvm.extractelement llvm.fcmp llvm.fence llvm.insertelement llvm.placeholder
        llvm.unary ml_program.token omp.barrier
        tosa.add_shape tosa.concat_shape tosa.const_shape tosa.div_ceil_shape tosa.div_floor_shape
        tosa.exp2_shape tosa.log2_ceil_shape tosa.log2_floor_shape tosa.max_shape tosa.min_shape
        tosa.mod_shape tosa.mul_shape tosa.slice_shape tosa.sub_shape""",
    "the structure of the further dialects says all": """
        llvm.br llvm.switch ml_program.func ml_program.subgraph tosa.variable
        omp.critical.declare omp.declare_reduction omp.terminator""",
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
