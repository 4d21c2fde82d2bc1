// flags: --bufferize

// Each thread changes its own copy of the tile, and adds into a temporary of its own.
// CHECK-LABEL: @kernel
// CHECK: %tile = memref.alloc() {{.*}} : memref<4xf32, #gpu.address_space<workgroup>>
// CHECK: gpu.launch
// CHECK-NOT: memref.alloc{{.*}}workgroup
// CHECK: %full_copy = memref.alloc() {{.*}} : memref<4xf32>
// CHECK-NOT: memref.alloc{{.*}}workgroup
// CHECK: gpu.terminator
func.func @kernel(%x: f32, %out: memref<4xf32>) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %tile = bufferization.alloc_tensor() {memory_space = #gpu.address_space<workgroup>} : tensor<4xf32>
  %full = linalg.fill ins(%x : f32) outs(%tile : tensor<4xf32>) -> tensor<4xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%t, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %mine = tensor.insert %x into %full[%t] : tensor<4xf32>
    %twice = arith.addf %full, %full : tensor<4xf32>
    %sum = arith.addf %mine, %twice : tensor<4xf32>
    %v = tensor.extract %sum[%t] : tensor<4xf32>
    memref.store %v, %out[%t] : memref<4xf32>
    gpu.terminator
  }
  return
}

// -----

// The same holds for an explicit copy, in a callee, and for a copy that only a layout needs.
// CHECK-LABEL: @first
// CHECK-NOT: memref.alloc{{.*}}, 3>
// CHECK-LABEL: @forall
// CHECK: scf.forall
// CHECK-NOT: memref.alloc{{.*}}, 3>
// CHECK: memref.collapse_shape {{.*}} into memref<4xf32>
func.func private @first(%t: tensor<4x4xf32>, %i: index) -> f32 {
  %copy = bufferization.alloc_tensor() copy(%t) : tensor<4x4xf32>
  %v = tensor.extract %copy[%i, %i] : tensor<4x4xf32>
  return %v : f32
}
func.func @forall(%x: f32, %out: memref<2xf32>) {
  %tile = bufferization.alloc_tensor() {memory_space = 3} : tensor<4x4xf32>
  %full = linalg.fill ins(%x : f32) outs(%tile : tensor<4x4xf32>) -> tensor<4x4xf32>
  scf.forall (%i) in (2) {
    %a = func.call @first(%full, %i) : (tensor<4x4xf32>, index) -> f32
    %part = tensor.extract_slice %full[%i, 0] [2, 2] [1, 1] : tensor<4x4xf32> to tensor<2x2xf32>
    %flat = tensor.collapse_shape %part [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
    %b = tensor.extract %flat[%i] : tensor<4xf32>
    %sum = arith.addf %a, %b : f32
    memref.store %sum, %out[%i] : memref<2xf32>
  } {mapping = [#gpu.thread<x>]}
  return
}

// -----

// An iteration that is a whole block keeps its copy in the workgroup's memory.
// CHECK-LABEL: @blocks
// CHECK: scf.forall
// CHECK: %full_new = memref.alloc() {{.*}} : memref<4xf32, 3>
func.func @blocks(%x: f32, %out: memref<2xf32>) {
  %tile = bufferization.alloc_tensor() {memory_space = 3} : tensor<4xf32>
  %full = linalg.fill ins(%x : f32) outs(%tile : tensor<4xf32>) -> tensor<4xf32>
  scf.forall (%i) in (2) {
    %mine = tensor.insert %x into %full[%i] : tensor<4xf32>
    %v = tensor.extract %mine[%i] : tensor<4xf32>
    memref.store %v, %out[%i] : memref<2xf32>
  } {mapping = [#gpu.block<x>]}
  return
}

// -----

// The only iteration has the whole output to itself.
// CHECK-LABEL: @alone
// CHECK: memref.alloc
// CHECK-NOT: memref.alloc
// CHECK-NOT: memref.copy
func.func @alone(%x: f32) -> tensor<8xf32> {
  %e = tensor.empty() : tensor<8xf32>
  %r = scf.forall (%i) = (0) to (8) step (8) shared_outs(%o = %e) -> tensor<8xf32> {
    %full = linalg.fill ins(%x : f32) outs(%o : tensor<8xf32>) -> tensor<8xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %full into %o[%i] [8] [1] : tensor<8xf32> into tensor<8xf32>
    }
  }
  return %r : tensor<8xf32>
}
