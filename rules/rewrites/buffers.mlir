// Views of memrefs. Each result of a function is a case of its own.
// flags: --saturate

// CHECK-LABEL: @transpose_memref_nothing(
// CHECK: %1 = memref.transpose %a (i, j) -> (j, i) :
// CHECK: return %a, %1 :
func.func @transpose_memref_nothing(%a: memref<2x2xf32, strided<[?, ?]>>)
    -> (memref<2x2xf32, strided<[?, ?]>>, memref<2x2xf32, strided<[?, ?]>>) {
  %0 = memref.transpose %a (i, j) -> (i, j) : memref<2x2xf32, strided<[?, ?]>>
      to memref<2x2xf32, strided<[?, ?]>>
  %1 = memref.transpose %a (i, j) -> (j, i) : memref<2x2xf32, strided<[?, ?]>>
      to memref<2x2xf32, strided<[?, ?]>>
  return %0, %1 : memref<2x2xf32, strided<[?, ?]>>, memref<2x2xf32, strided<[?, ?]>>
}

// CHECK-LABEL: @transpose_memref_twice(
// CHECK-NEXT: %1 = memref.transpose %a (d0, d1, d2) -> (d1, d2, d0) : memref<2x3x4xf32> to
// CHECK-SAME: memref<3x4x2xf32, strided<[4, 1, 12]>>
// CHECK-NEXT: return %1 :
func.func @transpose_memref_twice(%a: memref<2x3x4xf32>) -> memref<3x4x2xf32, strided<[4, 1, 12]>> {
  %0 = memref.transpose %a (i, j, k) -> (j, i, k) : memref<2x3x4xf32>
      to memref<3x2x4xf32, strided<[4, 12, 1]>>
  %1 = memref.transpose %0 (i, j, k) -> (i, k, j) : memref<3x2x4xf32, strided<[4, 12, 1]>>
      to memref<3x4x2xf32, strided<[4, 1, 12]>>
  return %1 : memref<3x4x2xf32, strided<[4, 1, 12]>>
}

// CHECK-LABEL: @metadata(
// CHECK-NEXT: %offset = arith.constant 0 : index
// CHECK-NEXT: %c4 = arith.constant 4 : index
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: return %offset, %c4, %c4, %c1 :
func.func @metadata(%m: memref<?x4xf32>) -> (index, index, index, index) {
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m
      : memref<?x4xf32> -> memref<f32>, index, index, index, index, index
  return %offset, %sizes#1, %strides#0, %strides#1 : index, index, index, index
}

// CHECK-LABEL: @restated(
// CHECK: return %m :
func.func @restated(%m: memref<?xf32, strided<[?], offset: ?>>)
    -> memref<?xf32, strided<[?], offset: ?>> {
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m
      : memref<?xf32, strided<[?], offset: ?>> -> memref<f32>, index, index, index
  %0 = memref.reinterpret_cast %base to offset: [%offset], sizes: [%size], strides: [%stride]
      : memref<f32> to memref<?xf32, strided<[?], offset: ?>>
  return %0 : memref<?xf32, strided<[?], offset: ?>>
}

// CHECK-LABEL: @reinterpreted_views(
// CHECK-NEXT: %0 = memref.reinterpret_cast %m to offset :
// CHECK-NEXT: return %0 :
func.func @reinterpreted_views(%m: memref<8xf32>) -> memref<?xf32, strided<[2]>> {
  %c3 = arith.constant 3 : index
  %a = memref.cast %m : memref<8xf32> to memref<?xf32>
  %b = memref.subview %a[2] [4] [1] : memref<?xf32> to memref<4xf32, strided<[1], offset: 2>>
  %0 = memref.reinterpret_cast %b to offset: [0], sizes: [%c3], strides: [2]
      : memref<4xf32, strided<[1], offset: 2>> to memref<?xf32, strided<[2]>>
  return %0 : memref<?xf32, strided<[2]>>
}

// CHECK-LABEL: @bytes(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %1 = memref.view %m[%c0] [] : memref<16xi8> to memref<2xi32>
// CHECK-NEXT: return %m, %1 :
func.func @bytes(%m: memref<16xi8>) -> (memref<16xi8>, memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %0 = memref.view %m[%c0][] : memref<16xi8> to memref<16xi8>
  %a = memref.cast %m : memref<16xi8> to memref<?xi8>
  %b = memref.view %a[%c0][%c2] : memref<?xi8> to memref<?xi32>
  %1 = memref.cast %b : memref<?xi32> to memref<2xi32>
  return %0, %1 : memref<16xi8>, memref<2xi32>
}

// CHECK-LABEL: @transposed_size(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %0 = memref.dim %m, %c0 : memref<?x2xf32>
// CHECK-NEXT: return %0 :
func.func @transposed_size(%m: memref<?x2xf32>) -> index {
  %c1 = arith.constant 1 : index
  %t = memref.transpose %m (i, j) -> (j, i) : memref<?x2xf32> to memref<2x?xf32, strided<[1, 2]>>
  %0 = memref.dim %t, %c1 : memref<2x?xf32, strided<[1, 2]>>
  return %0 : index
}

// CHECK-LABEL: @alignments(
// CHECK-NEXT: %0 = memref.assume_alignment %m, 2 : memref<4xf32>
// CHECK-NEXT: %1 = memref.assume_alignment %0, 4 : memref<4xf32>
// CHECK-NEXT: return %1 :
func.func @alignments(%m: memref<4xf32>) -> memref<4xf32> {
  %0 = memref.assume_alignment %m, 2 : memref<4xf32>
  %1 = memref.assume_alignment %0, 4 : memref<4xf32>
  %2 = memref.assume_alignment %1, 2 : memref<4xf32>
  return %2 : memref<4xf32>
}

// CHECK-LABEL: @never_read(
// CHECK-NEXT: return
func.func @never_read(%m: memref<4xf32>, %x: f32, %i: index) {
  %a = memref.alloc() : memref<8xf32>
  %v = memref.subview %a[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  linalg.fill ins(%x : f32) outs(%a : memref<8xf32>)
  %y = memref.load %m[%i] : memref<4xf32>
  memref.store %y, %a[%i] : memref<8xf32>
  memref.copy %m, %v : memref<4xf32> to memref<4xf32, strided<[1], offset: 4>>
  memref.dealloc %a : memref<8xf32>
  return
}

// CHECK-LABEL: @read_through_a_view(
// CHECK-NEXT: %a = memref.alloc() : memref<8xf32>
// CHECK-NEXT: %v = memref.subview %a[4] [4] [1] :
// CHECK-NEXT: linalg.fill ins(%x : f32) outs(%a : memref<8xf32>)
// CHECK-NEXT: memref.copy %v, %m : memref<4xf32, strided<[1], offset: 4>> to memref<4xf32>
// CHECK-NEXT: memref.dealloc %a : memref<8xf32>
// CHECK-NEXT: return
func.func @read_through_a_view(%m: memref<4xf32>, %x: f32) {
  %a = memref.alloc() : memref<8xf32>
  %v = memref.subview %a[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  linalg.fill ins(%x : f32) outs(%a : memref<8xf32>)
  memref.copy %v, %m : memref<4xf32, strided<[1], offset: 4>> to memref<4xf32>
  memref.dealloc %a : memref<8xf32>
  return
}

// CHECK-LABEL: @escapes(
// CHECK-NEXT: %a = memref.alloc() : memref<f32>
// CHECK-NEXT: memref.store %x, %a[] : memref<f32>
// CHECK-NEXT: memref.store %a, %slot[] : memref<memref<f32>>
// CHECK-NEXT: return
func.func @escapes(%slot: memref<memref<f32>>, %x: f32) {
  %a = memref.alloc() : memref<f32>
  memref.store %x, %a[] : memref<f32>
  memref.store %a, %slot[] : memref<memref<f32>>
  return
}

// CHECK-LABEL: @copies_of_nothing(
// CHECK: return
func.func @copies_of_nothing(%m: memref<4xf32>, %none: memref<0xf32>, %d: memref<?xf32>,
    %shape: memref<1xindex>) {
  memref.copy %m, %m : memref<4xf32> to memref<4xf32>
  memref.copy %none, %d : memref<0xf32> to memref<?xf32>
  %r = memref.reshape %m(%shape) : (memref<4xf32>, memref<1xindex>) -> memref<?xf32>
  %c = bufferization.clone %m : memref<4xf32> to memref<4xf32>  // expected-warning {{[leak]}}
  bufferization.dealloc
  return
}

// Only a buffer that nobody may write still has the tensor's elements.
// CHECK-LABEL: @tensors_and_back(
// CHECK: %c0 = arith.constant 0 : index
// CHECK-NEXT: %b = bufferization.to_buffer %u : tensor<4xf32> to memref<4xf32>
// CHECK-NEXT: memref.store %x, %b[%c0] : memref<4xf32>
// CHECK-NEXT: %1 = bufferization.to_tensor %b : memref<4xf32> to tensor<4xf32>
// CHECK-NEXT: %2 = memref.load %m[%c0] : memref<4xf32>
// CHECK-NEXT: return %t, %1, %2 :
func.func @tensors_and_back(%t: tensor<4xf32>, %u: tensor<4xf32>, %m: memref<4xf32>, %x: f32)
    -> (tensor<4xf32>, tensor<4xf32>, f32) {
  %c0 = arith.constant 0 : index
  %a = bufferization.to_buffer %t read_only : tensor<4xf32> to memref<4xf32>
  %0 = bufferization.to_tensor %a : memref<4xf32> to tensor<4xf32>
  %b = bufferization.to_buffer %u : tensor<4xf32> to memref<4xf32>
  memref.store %x, %b[%c0] : memref<4xf32>
  %1 = bufferization.to_tensor %b : memref<4xf32> to tensor<4xf32>
  %v = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  %c = bufferization.to_buffer %v read_only : tensor<4xf32> to memref<4xf32>
  %2 = memref.load %c[%c0] : memref<4xf32>
  return %0, %1, %2 : tensor<4xf32>, tensor<4xf32>, f32
}

// CHECK-LABEL: @conversions(
// CHECK-NEXT: %x:2 = builtin.unrealized_conversion_cast %a, %b : i32, i32 to i64, i64
// CHECK-NEXT: %2 = builtin.unrealized_conversion_cast %x#0 : i64 to i32
// CHECK-NEXT: %3 = builtin.unrealized_conversion_cast %x#0, %x#1 : i64, i64 to i16
// CHECK-NEXT: return %a, %b, %a, %2, %3 :
func.func @conversions(%a: i32, %b: i32) -> (i32, i32, i32, i32, i16) {
  %x:2 = builtin.unrealized_conversion_cast %a, %b : i32, i32 to i64, i64
  %0:2 = builtin.unrealized_conversion_cast %x#0, %x#1 : i64, i64 to i32, i32
  %1 = builtin.unrealized_conversion_cast %a : i32 to i32
  %2 = builtin.unrealized_conversion_cast %x#0 : i64 to i32
  %3 = builtin.unrealized_conversion_cast %x#0, %x#1 : i64, i64 to i16
  return %0#0, %0#1, %1, %2, %3 : i32, i32, i32, i32, i16
}

// No type or list can hold a negative size.
// CHECK-LABEL: @negative_size(
// CHECK: sizes: [%n]
func.func @negative_size(%m: memref<2xf32>) -> memref<?xf32> {
  %n = arith.constant -1 : index
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [%n], strides: [1] : memref<2xf32> to memref<?xf32>
  return %0 : memref<?xf32>
}
