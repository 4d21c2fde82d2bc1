// Casts of tensors and memrefs. Each result of a function is a case of its own.
// flags: --saturate

// CHECK-LABEL: @tensor_bitcasts(
// CHECK: %3 = tensor.bitcast %c :
// CHECK-NEXT: return %a, %b, %3 :
func.func @tensor_bitcasts(%a: tensor<2xf32>, %b: tensor<2xf32>, %c: tensor<2xf32>)
    -> (tensor<2xf32>, tensor<2xf32>, tensor<2xi32>) {
  %0 = tensor.bitcast %a : tensor<2xf32> to tensor<2xf32>
  %1 = tensor.bitcast %b : tensor<2xf32> to tensor<2xi32>
  %2 = tensor.bitcast %1 : tensor<2xi32> to tensor<2xf32>
  %3 = tensor.bitcast %c : tensor<2xf32> to tensor<2xi32>
  return %0, %2, %3 : tensor<2xf32>, tensor<2xf32>, tensor<2xi32>
}

// CHECK-LABEL: @tensor_and_back(
// CHECK-NEXT: return %a, %b :
func.func @tensor_and_back(%a: tensor<4xf32>, %b: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = tensor.cast %a : tensor<4xf32> to tensor<4xf32>
  %1 = tensor.cast %b : tensor<4xf32> to tensor<?xf32>
  %2 = tensor.cast %1 : tensor<?xf32> to tensor<4xf32>
  return %0, %2 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @unranked_and_back(
// CHECK: return %a, %b :
func.func @unranked_and_back(%a: tensor<*xf32>, %b: memref<*xf32>)
    -> (tensor<*xf32>, memref<*xf32>) {
  %0 = tensor.cast %a : tensor<*xf32> to tensor<4xf32>
  %1 = tensor.cast %0 : tensor<4xf32> to tensor<*xf32>
  %2 = memref.cast %b : memref<*xf32> to memref<4xf32>
  %3 = memref.cast %2 : memref<4xf32> to memref<*xf32>
  return %1, %3 : tensor<*xf32>, memref<*xf32>
}

// CHECK-LABEL: @memref_and_back(
// CHECK-NEXT: return %a, %b :
func.func @memref_and_back(%a: memref<4xf32>, %b: memref<4xf32>) -> (memref<4xf32>, memref<4xf32>) {
  %0 = memref.cast %a : memref<4xf32> to memref<4xf32>
  %1 = memref.cast %b : memref<4xf32> to memref<?xf32>
  %2 = memref.cast %1 : memref<?xf32> to memref<4xf32>
  return %0, %2 : memref<4xf32>, memref<4xf32>
}

// CHECK-LABEL: @space_casts(
// CHECK-NEXT: %1 = memref.memory_space_cast %a :
// CHECK-NEXT: return %a, %1 :
func.func @space_casts(%a: memref<4xf32>) -> (memref<4xf32>, memref<4xf32,1>) {
  %0 = memref.memory_space_cast %a : memref<4xf32> to memref<4xf32>
  %1 = memref.memory_space_cast %a : memref<4xf32> to memref<4xf32,1>
  return %0, %1 : memref<4xf32>, memref<4xf32,1>
}

// CHECK-LABEL: @tensor_ends_agree(
// CHECK-NEXT: %1 = tensor.cast %a : tensor<4x?x2xf32> to tensor<?x5x2xf32>
// CHECK-NEXT: return %1 :
func.func @tensor_ends_agree(%a: tensor<4x?x2xf32>) -> tensor<?x5x2xf32> {
  %0 = tensor.cast %a : tensor<4x?x2xf32> to tensor<?x?x?xf32>
  %1 = tensor.cast %0 : tensor<?x?x?xf32> to tensor<?x5x2xf32>
  return %1 : tensor<?x5x2xf32>
}

// CHECK-LABEL: @tensor_ends_differ(
// CHECK: %0 = tensor.cast %a :
// CHECK-NEXT: %1 = tensor.cast %0 :
// CHECK-NEXT: %2 = tensor.cast %a :
// CHECK-NEXT: %3 = tensor.cast %2 :
// CHECK-NEXT: %4 = tensor.cast %a :
// CHECK-NEXT: %5 = tensor.cast %4 :
// CHECK-NEXT: return %1, %3, %5 :
func.func @tensor_ends_differ(%a: tensor<4x2xf32>)
    -> (tensor<5x2xf32>, tensor<4x0xf32>, tensor<4xf32>) {
  %0 = tensor.cast %a : tensor<4x2xf32> to tensor<?x?xf32>
  %1 = tensor.cast %0 : tensor<?x?xf32> to tensor<5x2xf32>
  %2 = tensor.cast %a : tensor<4x2xf32> to tensor<4x?xf32>
  %3 = tensor.cast %2 : tensor<4x?xf32> to tensor<4x0xf32>
  %4 = tensor.cast %a : tensor<4x2xf32> to tensor<*xf32>
  %5 = tensor.cast %4 : tensor<*xf32> to tensor<4xf32>
  return %1, %3, %5 : tensor<5x2xf32>, tensor<4x0xf32>, tensor<4xf32>
}

// CHECK-LABEL: @unranked_end(
// CHECK-NEXT: %1 = tensor.cast %a : tensor<4xf32> to tensor<*xf32>
// CHECK-NEXT: %3 = tensor.cast %b : tensor<*xf32> to tensor<4xf32>
// CHECK-NEXT: return %1, %3 :
func.func @unranked_end(%a: tensor<4xf32>, %b: tensor<*xf32>) -> (tensor<*xf32>, tensor<4xf32>) {
  %0 = tensor.cast %a : tensor<4xf32> to tensor<?xf32>
  %1 = tensor.cast %0 : tensor<?xf32> to tensor<*xf32>
  %2 = tensor.cast %b : tensor<*xf32> to tensor<?xf32>
  %3 = tensor.cast %2 : tensor<?xf32> to tensor<4xf32>
  return %1, %3 : tensor<*xf32>, tensor<4xf32>
}

// CHECK-LABEL: @memref_ends_agree(
// CHECK: %1 = memref.cast %a : memref<4x?xf32> to memref<?x5xf32>
// CHECK-NEXT: %3 = memref.cast %b : memref<4x?xf32> to memref<*xf32>
// CHECK-NEXT: return %1, %3 :
func.func @memref_ends_agree(%a: memref<4x?xf32>, %b: memref<4x?xf32>)
    -> (memref<?x5xf32>, memref<*xf32>) {
  %0 = memref.cast %a : memref<4x?xf32> to memref<?x?xf32>
  %1 = memref.cast %0 : memref<?x?xf32> to memref<?x5xf32>
  %2 = memref.cast %b : memref<4x?xf32> to memref<?x?xf32>
  %3 = memref.cast %2 : memref<?x?xf32> to memref<*xf32>
  return %1, %3 : memref<?x5xf32>, memref<*xf32>
}

// CHECK-LABEL: @memref_ends_differ(
// CHECK: %0 = memref.cast %a :
// CHECK-NEXT: %1 = memref.cast %0 :
// CHECK-NEXT: %2 = memref.cast %a :
// CHECK-NEXT: %3 = memref.cast %2 :
// CHECK-NEXT: %4 = memref.cast %a :
// CHECK-NEXT: %5 = memref.cast %4 :
// CHECK: return %1, %3, %5 :
func.func @memref_ends_differ(%a: memref<4xf32>)
    -> (memref<5xf32>, memref<4xf32, strided<[2]>>, memref<4xf32, strided<[1], offset: 3>>) {
  %0 = memref.cast %a : memref<4xf32> to memref<?xf32>
  %1 = memref.cast %0 : memref<?xf32> to memref<5xf32>
  %2 = memref.cast %a : memref<4xf32> to memref<4xf32, strided<[?]>>
  %3 = memref.cast %2 : memref<4xf32, strided<[?]>> to memref<4xf32, strided<[2]>>
  %4 = memref.cast %a : memref<4xf32> to memref<4xf32, strided<[1], offset: ?>>
  %5 = memref.cast %4 : memref<4xf32, strided<[1], offset: ?>>
      to memref<4xf32, strided<[1], offset: 3>>
  return %1, %3, %5 : memref<5xf32>, memref<4xf32, strided<[2]>>,
      memref<4xf32, strided<[1], offset: 3>>
}

// CHECK-LABEL: @any_axis(
// CHECK-NEXT: %0 = tensor.dim %t, %i : tensor<?x4xf32>
// CHECK-NEXT: %1 = memref.dim %m, %i : memref<?x4xf32>
// CHECK-NEXT: return %0, %1 :
func.func @any_axis(%t: tensor<?x4xf32>, %m: memref<?x4xf32>, %i: index) -> (index, index) {
  %a = tensor.cast %t : tensor<?x4xf32> to tensor<*xf32>
  %0 = tensor.dim %a, %i : tensor<*xf32>
  %b = memref.cast %m : memref<?x4xf32> to memref<*xf32>
  %1 = memref.dim %b, %i : memref<*xf32>
  return %0, %1 : index, index
}

// CHECK-LABEL: @ranks(
// CHECK-NEXT: %0 = arith.constant 2 : index
// CHECK-NEXT: %1 = arith.constant 1 : index
// CHECK-NEXT: return %0, %1 :
func.func @ranks(%t: tensor<?x4xf32>, %m: memref<4xf32>) -> (index, index) {
  %a = tensor.cast %t : tensor<?x4xf32> to tensor<*xf32>
  %0 = tensor.rank %a : tensor<*xf32>
  %b = memref.cast %m : memref<4xf32> to memref<*xf32>
  %1 = memref.rank %b : memref<*xf32>
  return %0, %1 : index, index
}

// CHECK-LABEL: @two_spaces(
// CHECK-NEXT: %1 = memref.memory_space_cast %m : memref<4xf32> to memref<4xf32, 2>
// CHECK-NEXT: return %1 :
func.func @two_spaces(%m: memref<4xf32>) -> memref<4xf32, 2> {
  %0 = memref.memory_space_cast %m : memref<4xf32> to memref<4xf32, 1>
  %1 = memref.memory_space_cast %0 : memref<4xf32, 1> to memref<4xf32, 2>
  return %1 : memref<4xf32, 2>
}

// A cast that only forgets is folded into its users. One that promises a size stays.
// CHECK-LABEL: @into_accesses(
// CHECK-NEXT: %b = memref.cast %d : memref<?xf32> to memref<4xf32>
// CHECK-NEXT: memref.copy %b, %m : memref<4xf32> to memref<4xf32>
// CHECK-NEXT: %x = memref.load %m[%i] : memref<4xf32>
// CHECK-NEXT: memref.store %x, %b[%i] : memref<4xf32>
// CHECK-NEXT: return %x :
func.func @into_accesses(%m: memref<4xf32>, %d: memref<?xf32>, %i: index) -> f32 {
  %a = memref.cast %m : memref<4xf32> to memref<?xf32, strided<[?], offset: ?>>
  %b = memref.cast %d : memref<?xf32> to memref<4xf32>
  memref.copy %b, %a : memref<4xf32> to memref<?xf32, strided<[?], offset: ?>>
  %x = memref.load %a[%i] : memref<?xf32, strided<[?], offset: ?>>
  memref.store %x, %b[%i] : memref<4xf32>
  return %x : f32
}

// CHECK-LABEL: @through_destinations(
// CHECK-NEXT: %p = linalg.matmul ins(%a, %a :
// CHECK: %q = linalg.matmul ins(%a, %a :
// CHECK: %cast_0 = tensor.cast %q : tensor<2x2xf32> to tensor<?x?xf32>
// CHECK-NEXT: return %cast_0 :
func.func @through_destinations(%a: tensor<2x2xf32>, %d: tensor<2x2xf32>) -> tensor<?x?xf32> {
  %x = tensor.cast %a : tensor<2x2xf32> to tensor<?x?xf32>
  %y = tensor.cast %d : tensor<2x2xf32> to tensor<?x?xf32>
  %p = linalg.matmul ins(%x, %x : tensor<?x?xf32>, tensor<?x?xf32>) outs(%y : tensor<?x?xf32>)
      -> tensor<?x?xf32>
  %q = linalg.matmul ins(%x, %x : tensor<?x?xf32>, tensor<?x?xf32>) outs(%p : tensor<?x?xf32>)
      -> tensor<?x?xf32>
  return %q : tensor<?x?xf32>
}

// CHECK-LABEL: @sizes_that_contradict(
// CHECK-NEXT: scf.if %never
// CHECK-NEXT: %x = memref.cast %a : memref<4xf32> to memref<?xf32>
// CHECK-NEXT: %y = memref.cast %b : memref<5xf32> to memref<?xf32>
// CHECK-NEXT: memref.copy %x, %y : memref<?xf32> to memref<?xf32>
// CHECK: return
func.func @sizes_that_contradict(%a: memref<4xf32>, %b: memref<5xf32>, %never: i1) {
  %x = memref.cast %a : memref<4xf32> to memref<?xf32>
  %y = memref.cast %b : memref<5xf32> to memref<?xf32>
  scf.if %never {
    memref.copy %x, %y : memref<?xf32> to memref<?xf32>
  }
  return
}

// CHECK-LABEL: @constant_sizes(
// CHECK-NEXT: %m = memref.alloc() {alignment = 64 : i64} : memref<2xf32>
// CHECK-NEXT: memref.store %x, %m[%n] : memref<2xf32>
// CHECK-NEXT: %r = memref.load %m[%n] : memref<2xf32>
// CHECK-NEXT: memref.dealloc %m : memref<2xf32>
// CHECK-NEXT: %e = tensor.empty(%n) : tensor<?x3xf32>
// CHECK-NEXT: %f = linalg.fill ins(%x : f32) outs(%e : tensor<?x3xf32>) -> tensor<?x3xf32>
// CHECK-NEXT: %cast_1 = tensor.cast %f : tensor<?x3xf32> to tensor<?x?xf32>
// CHECK-NEXT: return %r, %cast_1 :
func.func @constant_sizes(%x: f32, %n: index) -> (f32, tensor<?x?xf32>) {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %m = memref.alloc(%c2) {alignment = 64} : memref<?xf32>
  memref.store %x, %m[%n] : memref<?xf32>
  %r = memref.load %m[%n] : memref<?xf32>
  memref.dealloc %m : memref<?xf32>
  %e = tensor.empty(%n, %c3) : tensor<?x?xf32>
  %f = linalg.fill ins(%x : f32) outs(%e : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r, %f : f32, tensor<?x?xf32>
}

// The result lies in the space of the destination, so the source cannot stand for it.
// CHECK-LABEL: @other_space(
// CHECK-NEXT: %d = bufferization.alloc_tensor() {memory_space = 3} : tensor<4xf32>
// CHECK-NEXT: %r = tensor.insert_slice %a into %d[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
// CHECK-NEXT: return %r :
func.func @other_space(%a: tensor<4xf32>) -> tensor<4xf32> {
  %d = bufferization.alloc_tensor() {memory_space = 3} : tensor<4xf32>
  %r = tensor.insert_slice %a into %d[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
  return %r : tensor<4xf32>
}
