// The sizes of tensors and memrefs. Each result of a function is a case of its own.
// flags: --saturate

// CHECK-LABEL: @static_sizes(
// CHECK: %c0 = arith.constant 0 : index
// CHECK-NEXT: %0 = tensor.dim %t, %c0 : tensor<?x3xf32>
// CHECK-NEXT: %1 = arith.constant 3 : index
// CHECK-NEXT: %2 = arith.constant 5 : index
// CHECK-NEXT: %3 = arith.constant 7 : index
// CHECK-NEXT: %4 = arith.constant 2 : index
// CHECK-NEXT: return %0, %1, %2, %3, %4, %4 :
func.func @static_sizes(%t: tensor<?x3xf32>, %m: memref<5x?xf32>, %e: tensor<7xf32, "packed">)
    -> (index, index, index, index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = tensor.dim %t, %c0 : tensor<?x3xf32>
  %1 = tensor.dim %t, %c1 : tensor<?x3xf32>
  %2 = memref.dim %m, %c0 : memref<5x?xf32>
  %3 = tensor.dim %e, %c0 : tensor<7xf32, "packed">
  %4 = tensor.rank %t : tensor<?x3xf32>
  %5 = memref.rank %m : memref<5x?xf32>
  return %0, %1, %2, %3, %4, %5 : index, index, index, index, index, index
}

// CHECK-LABEL: @allocations(
// CHECK-NEXT: return %n, %m, %n, %m :
func.func @allocations(%x: f32, %m: index, %n: index) -> (index, index, index, index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %e = tensor.empty(%m, %n) : tensor<?x3x?xf32>
  %f = linalg.fill ins(%x : f32) outs(%e : tensor<?x3x?xf32>) -> tensor<?x3x?xf32>
  %0 = tensor.dim %f, %c2 : tensor<?x3x?xf32>
  %a = memref.alloc(%m) : memref<?xf32>
  %1 = memref.dim %a, %c0 : memref<?xf32>
  memref.dealloc %a : memref<?xf32>
  %s = tensor.splat %x[%n] : tensor<?xf32>
  %2 = tensor.dim %s, %c0 : tensor<?xf32>
  %g = tensor.generate %m {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<?xindex>
  %3 = tensor.dim %g, %c0 : tensor<?xindex>
  return %0, %1, %2, %3 : index, index, index, index
}

// The size is asked of the origin even if the result stays.
// CHECK-LABEL: @elementwise(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %b = math.exp %a : tensor<?xf32>
// CHECK-NEXT: %c = tensor.bitcast %b : tensor<?xf32> to tensor<?xi32>
// CHECK-NEXT: %n = tensor.dim %a, %c0 : tensor<?xf32>
// CHECK-NEXT: return %c, %n :
func.func @elementwise(%a: tensor<?xf32>) -> (tensor<?xi32>, index) {
  %c0 = arith.constant 0 : index
  %b = math.exp %a : tensor<?xf32>
  %c = tensor.bitcast %b : tensor<?xf32> to tensor<?xi32>
  %n = tensor.dim %c, %c0 : tensor<?xi32>
  return %c, %n : tensor<?xi32>, index
}

// The sizes agree only where the sum is computed.
// CHECK-LABEL: @guarded_sum(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %m = tensor.dim %a, %c0 : tensor<?xf32>
// CHECK-NEXT: %n = tensor.dim %b, %c0 : tensor<?xf32>
// CHECK-NEXT: %same = arith.cmpi eq, %m, %n : index
// CHECK-NEXT: %select = arith.select %same, %m, %c0 : index
// CHECK-NEXT: return %select, %same :
func.func @guarded_sum(%a: tensor<?xf32>, %b: tensor<?xf32>) -> (index, i1) {
  %c0 = arith.constant 0 : index
  %m = tensor.dim %a, %c0 : tensor<?xf32>
  %n = tensor.dim %b, %c0 : tensor<?xf32>
  %same = arith.cmpi eq, %m, %n : index
  %r = scf.if %same -> index {
    %sum = arith.addf %a, %b : tensor<?xf32>
    %k = tensor.dim %sum, %c0 : tensor<?xf32>
    scf.yield %k : index
  } else {
    scf.yield %c0 : index
  }
  return %r, %same : index, i1
}

// CHECK-LABEL: @casts(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %0 = arith.constant 4 : index
// CHECK-NEXT: %1 = tensor.dim %u, %c0 : tensor<*xf32>
// CHECK-NEXT: %2 = memref.dim %m, %c0 : memref<?xf32>
// CHECK-NEXT: return %0, %1, %2 :
func.func @casts(%t: tensor<4xf32>, %u: tensor<*xf32>, %m: memref<?xf32>) -> (index, index, index) {
  %c0 = arith.constant 0 : index
  %a = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %0 = tensor.dim %a, %c0 : tensor<?xf32>
  %b = tensor.cast %u : tensor<*xf32> to tensor<?xf32>
  %1 = tensor.dim %b, %c0 : tensor<?xf32>
  %c = memref.cast %m : memref<?xf32> to memref<*xf32>
  %2 = memref.dim %c, %c0 : memref<*xf32>
  return %0, %1, %2 : index, index, index
}

// The inputs tell a size as well as a destination that is dear to make.
// CHECK-LABEL: @products(
// CHECK: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %n = tensor.dim %b, %c1 : tensor<2x?xf32>
// CHECK-NEXT: %k = tensor.dim %x, %c0 : tensor<?x2x2xf32>
// CHECK-NEXT: return %n, %n, %k, %k :
func.func @products(%a: tensor<?x2xf32>, %b: tensor<2x?xf32>, %d: tensor<?x?xf32>,
    %x: tensor<?x2x2xf32>, %e: tensor<?x2x2xf32>) -> (index, index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %b, %c1 : tensor<2x?xf32>
  %k = tensor.dim %x, %c0 : tensor<?x2x2xf32>
  %p = linalg.matmul ins(%a, %b : tensor<?x2xf32>, tensor<2x?xf32>) outs(%d : tensor<?x?xf32>)
      -> tensor<?x?xf32>
  %0 = tensor.dim %p, %c1 : tensor<?x?xf32>
  %q = linalg.batch_matmul ins(%x, %x : tensor<?x2x2xf32>, tensor<?x2x2xf32>)
      outs(%e : tensor<?x2x2xf32>) -> tensor<?x2x2xf32>
  %1 = tensor.dim %q, %c0 : tensor<?x2x2xf32>
  return %n, %0, %k, %1 : index, index, index, index
}

// CHECK-LABEL: @static_inputs(
// CHECK: %c0 = arith.constant 0 : index
// CHECK-NEXT: %0 = arith.constant 3 : index
// CHECK-NEXT: %n = tensor.dim %w, %c0 : tensor<?x2xf32>
// CHECK-NEXT: return %0, %0, %n, %n, %n :
func.func @static_inputs(%a: tensor<2x3xf32>, %d: tensor<?x?xf32>,
    %w: tensor<?x2xf32>, %u: tensor<?x2xf32>) -> (index, index, index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %g = linalg.generic {indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%a : tensor<2x3xf32>) outs(%d : tensor<?x?xf32>) {
  ^bb0(%x: f32, %y: f32):
    %z = arith.addf %x, %y : f32
    linalg.yield %z : f32
  } -> tensor<?x?xf32>
  %0 = tensor.dim %g, %c0 : tensor<?x?xf32>
  %e = linalg.exp ins(%a : tensor<2x3xf32>) outs(%d : tensor<?x?xf32>) -> tensor<?x?xf32>
  %1 = tensor.dim %e, %c1 : tensor<?x?xf32>
  %n = tensor.dim %w, %c0 : tensor<?x2xf32>
  %m = linalg.map ins(%w : tensor<?x2xf32>) outs(%u : tensor<?x2xf32>) (%x: f32, %y: f32) {
    %z = math.exp %x : f32
    linalg.yield %z : f32
  }
  %2 = tensor.dim %m, %c0 : tensor<?x2xf32>
  %t = linalg.transpose ins(%w : tensor<?x2xf32>) outs(%u : tensor<?x2xf32>) permutation = [0, 1]
  %3 = tensor.dim %t, %c0 : tensor<?x2xf32>
  return %0, %1, %n, %2, %3 : index, index, index, index, index
}
