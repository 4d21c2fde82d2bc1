"""MLIR and rules that the tests of several modules read."""

GENERIC = r"""
#map = affine_map<(d0)[s0] -> (d0 + s0)>
#set = affine_set<(d0) : (d0 >= 0, d0 <= 4)>
!pair = tuple<i32, complex<f32>>
"test.all"() <{p = array<i64: 1, -2>}> ({
^entry(%a: !pair loc("a.c":1:2), %b: memref<?x4xf32, #map, 0x3>):
  %r:2, %s = "test.op"(%a, %late) [^next] {
    int = -7 : si8, hex = 0x7FC00000 : f32, float = 1.5e-3, "quoted key" = "a \"}\" // \0A b", unit,
    list = [true, @a::@"b c", #set, {nested = f16}], dense = dense<[[1, 2], [3, 4]]> : tensor<2x2xi8>,
    sparse = sparse<[[0]], [1.0]> : tensor<2xf32>, blob = dense_resource<blob> : tensor<1xi8>,
    own = #my.attr<"<" -> {x = (1)}> : i1, where = loc(callsite("f" at unknown)), id = distinct[0]<{}>,
    floats = array<f32: 1.0>, layout = strided<[?, 1], offset: ?>
  } : (!pair, !my<"type">) -> (vector<2x[4]xbf16>, tensor<*xf8E5M2>, (i1) -> (() -> ())) loc(#loc)
^next:
  %late = "test.late"(%r#1) : (tensor<*xf8E5M2>) -> !my<"type">
}, {}) : () -> ()
#loc = loc(fused["x", "y"])
{-#
  dialect_resources: { builtin: { blob: "0x0100000001" } }
#-}
"""

OPAQUE = """func.func @f(%c: i1) {
  %a, %b = vendor.make "x" {flag, n = 1}
      with (%c) : !vendor.thing<a.b>
  %sum = vendor.loop %k = 0 to 4 carrying(%t = %a : tensor<4xf32>) {
    %in = bufferization.alloc_tensor() {memory_space = 1} : tensor<4xf32>
    %s = arith.select %c, %t, %in : tensor<4xf32>
    yield %s, %k
  } else {
    vendor.stop
  }
  vendor.jump ^next(%sum)
^next(%z: f32):
  return
}"""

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

LEAK = "func.func @f() {\n  %q = gpu.create_queue\n  vendor.op\n  return\n}\n"

ODD_RULE = """
;; Braces {0} in a comment.
(rule ((op-name o "vendor.op")) ((warning o "odd" "{0} calls a[1](2)")))
"""
