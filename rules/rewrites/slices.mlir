// Slices and insertions. Each result of a function is a case of its own.
// flags: --saturate

// CHECK-LABEL: @whole_tensor(
// CHECK-NEXT: %1 = tensor.extract_slice %a[0, 0] [2, 6] [1, 1] :
// CHECK-NEXT: return %a, %1 :
func.func @whole_tensor(%a: tensor<4x6xf32>) -> (tensor<4x6xf32>, tensor<2x6xf32>) {
  %0 = tensor.extract_slice %a[0, 0] [4, 6] [1, 1] : tensor<4x6xf32> to tensor<4x6xf32>
  %1 = tensor.extract_slice %a[0, 0] [2, 6] [1, 1] : tensor<4x6xf32> to tensor<2x6xf32>
  return %0, %1 : tensor<4x6xf32>, tensor<2x6xf32>
}

// CHECK-LABEL: @whole_memref(
// CHECK-NEXT: %1 = memref.subview %a[0, 0] [2, 6] [1, 1] :
// CHECK-NEXT: return %a, %1 :
func.func @whole_memref(%a: memref<4x6xf32>) -> (memref<4x6xf32>, memref<2x6xf32>) {
  %0 = memref.subview %a[0, 0] [4, 6] [1, 1] : memref<4x6xf32> to memref<4x6xf32>
  %1 = memref.subview %a[0, 0] [2, 6] [1, 1] : memref<4x6xf32> to memref<2x6xf32>
  return %0, %1 : memref<4x6xf32>, memref<2x6xf32>
}

// CHECK-LABEL: @same_type_other_strides(
// CHECK: %0 = memref.subview %a[0, 0] [1, 1] [1, 2] :
// CHECK: %1 = memref.subview %a[0, 0] [1, 1] [2, 1] :
// CHECK: return %0, %1 :
func.func @same_type_other_strides(%a: memref<1x1xf32, strided<[?, ?], offset: ?>>)
    -> (memref<1x1xf32, strided<[?, ?], offset: ?>>, memref<1x1xf32, strided<[?, ?], offset: ?>>) {
  %0 = memref.subview %a[0, 0] [1, 1] [1, 2] : memref<1x1xf32, strided<[?, ?], offset: ?>>
      to memref<1x1xf32, strided<[?, ?], offset: ?>>
  %1 = memref.subview %a[0, 0] [1, 1] [2, 1] : memref<1x1xf32, strided<[?, ?], offset: ?>>
      to memref<1x1xf32, strided<[?, ?], offset: ?>>
  return %0, %1 : memref<1x1xf32, strided<[?, ?], offset: ?>>,
      memref<1x1xf32, strided<[?, ?], offset: ?>>
}

// A slice of the source's type may still repeat an element, or start elsewhere.
// CHECK-LABEL: @same_type_other_elements(
// CHECK: return %0, %1, %2 :
func.func @same_type_other_elements(%a: tensor<4xf32>, %m: memref<4xf32, strided<[1], offset: ?>>)
    -> (tensor<4xf32>, tensor<4xf32>, memref<4xf32, strided<[1], offset: ?>>) {
  %0 = tensor.extract_slice %a[0] [4] [0] : tensor<4xf32> to tensor<4xf32>
  %1 = tensor.extract_slice %a[1] [4] [1] : tensor<4xf32> to tensor<4xf32>
  %2 = memref.subview %m[1] [4] [1] : memref<4xf32, strided<[1], offset: ?>>
      to memref<4xf32, strided<[1], offset: ?>>
  return %0, %1, %2 : tensor<4xf32>, tensor<4xf32>, memref<4xf32, strided<[1], offset: ?>>
}

// CHECK-LABEL: @dynamic_slice(
// CHECK-NEXT: %0 = tensor.extract_slice %a[0] [%n] [1] :
// CHECK-NEXT: return %0 :
func.func @dynamic_slice(%a: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  %0 = tensor.extract_slice %a[0] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: @slice_of_slice(
// CHECK-NEXT: %1 = tensor.extract_slice %a[7, 7] [2, 3] [10, 6] : tensor<64x64xf32> to
// CHECK-SAME: tensor<2x3xf32>
// CHECK-NEXT: return %1 :
func.func @slice_of_slice(%a: tensor<64x64xf32>) -> tensor<2x3xf32> {
  %0 = tensor.extract_slice %a[1, 4] [10, 8] [2, 3] : tensor<64x64xf32> to tensor<10x8xf32>
  %1 = tensor.extract_slice %0[3, 1] [2, 3] [5, 2] : tensor<10x8xf32> to tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}

// CHECK-LABEL: @subview_of_subview(
// CHECK-NEXT: %1 = memref.subview %a[7] [2] [10] : memref<64xf32> to memref<2xf32, strided<[10],
// CHECK-SAME: offset: 7>>
// CHECK-NEXT: return %1 :
func.func @subview_of_subview(%a: memref<64xf32>) -> memref<2xf32, strided<[10], offset: 7>> {
  %0 = memref.subview %a[1] [10] [2] : memref<64xf32> to memref<10xf32, strided<[2], offset: 1>>
  %1 = memref.subview %0[3] [2] [5] : memref<10xf32, strided<[2], offset: 1>>
      to memref<2xf32, strided<[10], offset: 7>>
  return %1 : memref<2xf32, strided<[10], offset: 7>>
}

// CHECK-LABEL: @outer_slice_drops_a_dimension(
// CHECK-NEXT: %1 = tensor.extract_slice %a[3, 5] [1, 2] [1, 1] : tensor<8x8xf32> to tensor<2xf32>
// CHECK-NEXT: return %1 :
func.func @outer_slice_drops_a_dimension(%a: tensor<8x8xf32>) -> tensor<2xf32> {
  %0 = tensor.extract_slice %a[2, 3] [4, 4] [1, 1] : tensor<8x8xf32> to tensor<4x4xf32>
  %1 = tensor.extract_slice %0[1, 2] [1, 2] [1, 1] : tensor<4x4xf32> to tensor<2xf32>
  return %1 : tensor<2xf32>
}

// CHECK-LABEL: @inner_slice_drops_a_dimension(
// CHECK-NEXT: %1 = tensor.extract_slice %a[2, 4] [1, 2] [1, 1] :
// CHECK-NEXT: return %1 :
func.func @inner_slice_drops_a_dimension(%a: tensor<8x8xf32>) -> tensor<2xf32> {
  %0 = tensor.extract_slice %a[2, 3] [1, 4] [1, 1] : tensor<8x8xf32> to tensor<4xf32>
  %1 = tensor.extract_slice %0[1] [2] [1] : tensor<4xf32> to tensor<2xf32>
  return %1 : tensor<2xf32>
}

// CHECK-LABEL: @slice_of_insertion(
// CHECK-NEXT: return %a :
func.func @slice_of_insertion(%a: tensor<4xf32>, %b: tensor<16xf32>) -> tensor<4xf32> {
  %0 = tensor.insert_slice %a into %b[1] [4] [2] : tensor<4xf32> into tensor<16xf32>
  %1 = tensor.extract_slice %0[1] [4] [2] : tensor<16xf32> to tensor<4xf32>
  return %1 : tensor<4xf32>
}

// CHECK-LABEL: @slice_beside_insertion(
// CHECK: %0 = tensor.insert_slice %a into %b[1] [4] [2] :
// CHECK-NEXT: %1 = tensor.extract_slice %0[2] [4] [2] :
// CHECK-NEXT: %2 = tensor.extract_slice %0[1] [4] [3] :
// CHECK-NEXT: return %1, %2 :
func.func @slice_beside_insertion(%a: tensor<4xf32>, %b: tensor<16xf32>)
    -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = tensor.insert_slice %a into %b[1] [4] [2] : tensor<4xf32> into tensor<16xf32>
  %1 = tensor.extract_slice %0[2] [4] [2] : tensor<16xf32> to tensor<4xf32>
  %2 = tensor.extract_slice %0[1] [4] [3] : tensor<16xf32> to tensor<4xf32>
  return %1, %2 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @column_of_inserted_row(
// CHECK-NEXT: %0 = tensor.insert_slice %a into %b[0, 0] [1, 4] [1, 1] :
// CHECK-NEXT: %1 = tensor.extract_slice %0[0, 0] [4, 1] [1, 1] :
// CHECK-NEXT: return %1 :
func.func @column_of_inserted_row(%a: tensor<4xf32>, %b: tensor<4x4xf32>) -> tensor<4xf32> {
  %0 = tensor.insert_slice %a into %b[0, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<4x4xf32>
  %1 = tensor.extract_slice %0[0, 0] [4, 1] [1, 1] : tensor<4x4xf32> to tensor<4xf32>
  return %1 : tensor<4xf32>
}

// CHECK-LABEL: @insertion_of_slice(
// CHECK-NEXT: return %a :
func.func @insertion_of_slice(%a: tensor<16xf32>) -> tensor<16xf32> {
  %0 = tensor.extract_slice %a[1] [4] [2] : tensor<16xf32> to tensor<4xf32>
  %1 = tensor.insert_slice %0 into %a[1] [4] [2] : tensor<4xf32> into tensor<16xf32>
  return %1 : tensor<16xf32>
}

// CHECK-LABEL: @insertion_elsewhere(
// CHECK: %0 = tensor.extract_slice %a[1] [4] [2] :
// CHECK-NEXT: %1 = tensor.insert_slice %0 into %a[2] [4] [2] :
// CHECK-NEXT: %2 = tensor.insert_slice %0 into %a[1] [4] [3] :
// CHECK-NEXT: %3 = tensor.insert_slice %0 into %b[1] [4] [2] :
// CHECK-NEXT: return %1, %2, %3 :
func.func @insertion_elsewhere(%a: tensor<16xf32>, %b: tensor<16xf32>)
    -> (tensor<16xf32>, tensor<16xf32>, tensor<16xf32>) {
  %0 = tensor.extract_slice %a[1] [4] [2] : tensor<16xf32> to tensor<4xf32>
  %1 = tensor.insert_slice %0 into %a[2] [4] [2] : tensor<4xf32> into tensor<16xf32>
  %2 = tensor.insert_slice %0 into %a[1] [4] [3] : tensor<4xf32> into tensor<16xf32>
  %3 = tensor.insert_slice %0 into %b[1] [4] [2] : tensor<4xf32> into tensor<16xf32>
  return %1, %2, %3 : tensor<16xf32>, tensor<16xf32>, tensor<16xf32>
}

// CHECK-LABEL: @row_inserted_as_column(
// CHECK-NEXT: %0 = tensor.extract_slice %a[0, 0] [1, 4] [1, 1] :
// CHECK-NEXT: %1 = tensor.insert_slice %0 into %a[0, 0] [4, 1] [1, 1] :
// CHECK-NEXT: return %1 :
func.func @row_inserted_as_column(%a: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %0 = tensor.extract_slice %a[0, 0] [1, 4] [1, 1] : tensor<4x4xf32> to tensor<4xf32>
  %1 = tensor.insert_slice %0 into %a[0, 0] [4, 1] [1, 1] : tensor<4xf32> into tensor<4x4xf32>
  return %1 : tensor<4x4xf32>
}

// CHECK-LABEL: @constant_entries(
// CHECK: %extract_slice = tensor.extract_slice %t[%i, 1] [1, 2] [1, 2] :
// CHECK-NEXT: %0 = tensor.cast %extract_slice : tensor<2xf32> to tensor<?xf32>
// CHECK-NEXT: %subview = memref.subview %m[1, 2] [2, 2] [2, 1] :
// CHECK-NEXT: %1 = memref.cast %subview :
// CHECK-NEXT: return %0, %1 :
func.func @constant_entries(%t: tensor<8x8xf32>, %m: memref<8x8xf32>, %i: index)
    -> (tensor<?xf32>, memref<?x2xf32, strided<[?, 1], offset: ?>>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %0 = tensor.extract_slice %t[%i, %c1] [1, %c2] [%c1, %c2] : tensor<8x8xf32> to tensor<?xf32>
  %1 = memref.subview %m[%c1, %c2] [%c2, 2] [%c2, 1]
      : memref<8x8xf32> to memref<?x2xf32, strided<[?, 1], offset: ?>>
  return %0, %1 : tensor<?xf32>, memref<?x2xf32, strided<[?, 1], offset: ?>>
}

// With static numbers, these would not be valid.
// CHECK-LABEL: @constants_out_of_bounds(
// CHECK-NEXT: %c3 = arith.constant 3 : index
// CHECK-NEXT: %less = arith.constant -2 : index
// CHECK-NEXT: %0 = tensor.extract_slice %t[%c3] [2] [1] : tensor<4xf32> to tensor<2xf32>
// CHECK-NEXT: %1 = tensor.extract_slice %t[0] [%less] [1] : tensor<4xf32> to tensor<?xf32>
// CHECK-NEXT: return %0, %1 :
func.func @constants_out_of_bounds(%t: tensor<4xf32>) -> (tensor<2xf32>, tensor<?xf32>) {
  %c3 = arith.constant 3 : index
  %less = arith.constant -2 : index
  %0 = tensor.extract_slice %t[%c3] [2] [1] : tensor<4xf32> to tensor<2xf32>
  %1 = tensor.extract_slice %t[0] [%less] [1] : tensor<4xf32> to tensor<?xf32>
  return %0, %1 : tensor<2xf32>, tensor<?xf32>
}

// CHECK-LABEL: @dynamic_chain(
// CHECK: %1 = memref.subview %m[%i, %j] [1, %n] [1, 1] :
// CHECK-NEXT: return %1 :
func.func @dynamic_chain(%m: memref<16x16xf32>, %i: index, %j: index, %n: index)
    -> memref<?xf32, strided<[1], offset: ?>> {
  %0 = memref.subview %m[%i, %j] [4, 8] [1, 1]
      : memref<16x16xf32> to memref<4x8xf32, strided<[16, 1], offset: ?>>
  %1 = memref.subview %0[0, 0] [1, %n] [1, 1] : memref<4x8xf32, strided<[16, 1], offset: ?>>
      to memref<?xf32, strided<[1], offset: ?>>
  return %1 : memref<?xf32, strided<[1], offset: ?>>
}

// CHECK-LABEL: @casts_around_slices(
// CHECK: %0 = tensor.extract_slice %t[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
// CHECK-NEXT: %1 = tensor.extract_slice %t[1] [3] [1] : tensor<8xf32> to tensor<3xf32>
// CHECK-NEXT: return %0, %1 :
func.func @casts_around_slices(%t: tensor<8xf32>, %i: index, %n: index)
    -> (tensor<2xf32>, tensor<3xf32>) {
  %a = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %0 = tensor.extract_slice %a[%i] [2] [1] : tensor<?xf32> to tensor<2xf32>
  %b = tensor.extract_slice %t[1] [%n] [1] : tensor<8xf32> to tensor<?xf32>
  %1 = tensor.cast %b : tensor<?xf32> to tensor<3xf32>
  return %0, %1 : tensor<2xf32>, tensor<3xf32>
}

// CHECK-LABEL: @whole_and_dynamic(
// CHECK: %u = math.exp %t : tensor<?x2xf32>
// CHECK-NEXT: return %u, %s, %e :
func.func @whole_and_dynamic(%t: tensor<?x2xf32>, %s: tensor<f32>, %e: tensor<4xf32, "packed">)
    -> (tensor<?x2xf32>, tensor<f32>, tensor<4xf32, "packed">) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %t, %c0 : tensor<?x2xf32>
  %u = math.exp %t : tensor<?x2xf32>
  %0 = tensor.extract_slice %u[0, 0] [%n, 2] [1, 1] : tensor<?x2xf32> to tensor<?x2xf32>
  %1 = tensor.extract_slice %s[] [] [] : tensor<f32> to tensor<f32>
  %2 = tensor.extract_slice %e[0] [4] [1] : tensor<4xf32, "packed"> to tensor<4xf32, "packed">
  return %0, %1, %2 : tensor<?x2xf32>, tensor<f32>, tensor<4xf32, "packed">
}

// CHECK-LABEL: @size_of_a_slice(
// CHECK-NEXT: return %n :
func.func @size_of_a_slice(%t: tensor<4x8xf32>, %n: index) -> index {
  %c0 = arith.constant 0 : index
  %s = tensor.extract_slice %t[1, 0] [1, %n] [1, 1] : tensor<4x8xf32> to tensor<?xf32>
  %0 = tensor.dim %s, %c0 : tensor<?xf32>
  return %0 : index
}

// CHECK-LABEL: @insertions(
// CHECK: %0 = tensor.insert_slice %a into %d[2] [2] [1] : tensor<2xf32> into tensor<8xf32>
// CHECK-NEXT: %1 = tensor.insert_slice %b into %d[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
// CHECK-NEXT: return %0, %1 :
func.func @insertions(%a: tensor<2xf32>, %b: tensor<2xf32>, %d: tensor<8xf32>, %i: index)
    -> (tensor<8xf32>, tensor<8xf32>) {
  %c2 = arith.constant 2 : index
  %x = tensor.cast %a : tensor<2xf32> to tensor<?xf32>
  %0 = tensor.insert_slice %x into %d[%c2] [%c2] [1] : tensor<?xf32> into tensor<8xf32>
  %y = tensor.insert_slice %a into %d[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
  %1 = tensor.insert_slice %b into %y[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
  return %0, %1 : tensor<8xf32>, tensor<8xf32>
}

// CHECK-LABEL: @nothing_and_everything(
// CHECK: return %d, %a :
func.func @nothing_and_everything(%none: tensor<0xf32>, %a: tensor<4xf32>, %d: tensor<4xf32>)
    -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = tensor.insert_slice %none into %d[1] [0] [1] : tensor<0xf32> into tensor<4xf32>
  %1 = tensor.insert_slice %a into %d[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
  return %0, %1 : tensor<4xf32>, tensor<4xf32>
}
// flags: --disable out-of-bounds
