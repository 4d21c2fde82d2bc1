// Chains of slices, reshapes and transposes. Each result of a function is a case of its own.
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
// CHECK-NEXT: %0 = tensor.extract_slice %a[2, 3] [1, 4] [1, 1] :
// CHECK-NEXT: %1 = tensor.extract_slice %0[1] [2] [1] :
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

// CHECK-LABEL: @tensor_reshaped_and_back(
// CHECK: return %a, %b :
func.func @tensor_reshaped_and_back(%a: tensor<6xf32>, %b: tensor<2x3xf32>)
    -> (tensor<6xf32>, tensor<2x3xf32>) {
  %0 = tensor.expand_shape %a [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  %2 = tensor.collapse_shape %b [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  %3 = tensor.expand_shape %2 [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
  return %1, %3 : tensor<6xf32>, tensor<2x3xf32>
}

// CHECK-LABEL: @tensor_in_another_shape(
// CHECK-NEXT: %0 = tensor.collapse_shape %a [[0, 1]] :
// CHECK-NEXT: %1 = tensor.expand_shape %0 [[0, 1]] output_shape [3, 2] :
// CHECK-NEXT: return %1 :
func.func @tensor_in_another_shape(%a: tensor<2x3xf32>) -> tensor<3x2xf32> {
  %0 = tensor.collapse_shape %a [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  %1 = tensor.expand_shape %0 [[0, 1]] output_shape [3, 2] : tensor<6xf32> into tensor<3x2xf32>
  return %1 : tensor<3x2xf32>
}

// CHECK-LABEL: @dynamic_tensor_and_back(
// CHECK-NEXT: return %a :
func.func @dynamic_tensor_and_back(%a: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  %0 = tensor.expand_shape %a [[0, 1]] output_shape [%n, 4] : tensor<?xf32> into tensor<?x4xf32>
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  return %1 : tensor<?xf32>
}

// CHECK-LABEL: @dynamic_tensor_regrouped(
// CHECK-NEXT: %0 = tensor.expand_shape %a [[0, 1], [2]] output_shape [%n, 4, %n] :
// CHECK: %1 = tensor.collapse_shape %0 [[0], [1, 2]] :
// CHECK-NEXT: return %1 :
func.func @dynamic_tensor_regrouped(%a: tensor<?x?xf32>, %n: index) -> tensor<?x?xf32> {
  %0 = tensor.expand_shape %a [[0, 1], [2]] output_shape [%n, 4, %n] : tensor<?x?xf32>
      into tensor<?x4x?xf32>
  %1 = tensor.collapse_shape %0 [[0], [1, 2]] : tensor<?x4x?xf32> into tensor<?x?xf32>
  return %1 : tensor<?x?xf32>
}

// CHECK-LABEL: @tensor_collapsed_twice(
// CHECK-NEXT: %1 = tensor.collapse_shape %a [[0, 1, 2, 3], [4]] : tensor<2x3x4x5x6xf32> into
// CHECK-SAME: tensor<120x6xf32>
// CHECK-NEXT: return %1 :
func.func @tensor_collapsed_twice(%a: tensor<2x3x4x5x6xf32>) -> tensor<120x6xf32> {
  %0 = tensor.collapse_shape %a [[0, 1], [2], [3], [4]] : tensor<2x3x4x5x6xf32>
      into tensor<6x4x5x6xf32>
  %1 = tensor.collapse_shape %0 [[0, 1, 2], [3]] : tensor<6x4x5x6xf32> into tensor<120x6xf32>
  return %1 : tensor<120x6xf32>
}

// CHECK-LABEL: @tensor_expanded_twice(
// CHECK-NEXT: %1 = tensor.expand_shape %a [[0], [1, 2, 3]] output_shape [2, 3, 4, 5] :
// CHECK-SAME: tensor<2x60xf32> into tensor<2x3x4x5xf32>
// CHECK-NEXT: return %1 :
func.func @tensor_expanded_twice(%a: tensor<2x60xf32>) -> tensor<2x3x4x5xf32> {
  %0 = tensor.expand_shape %a [[0], [1, 2]] output_shape [2, 3, 20] : tensor<2x60xf32>
      into tensor<2x3x20xf32>
  %1 = tensor.expand_shape %0 [[0], [1], [2, 3]] output_shape [2, 3, 4, 5]
      : tensor<2x3x20xf32> into tensor<2x3x4x5xf32>
  return %1 : tensor<2x3x4x5xf32>
}

// CHECK-LABEL: @memref_reshaped_and_back(
// CHECK: return %a, %b :
func.func @memref_reshaped_and_back(%a: memref<6xf32>, %b: memref<2x3xf32>)
    -> (memref<6xf32>, memref<2x3xf32>) {
  %0 = memref.expand_shape %a [[0, 1]] output_shape [2, 3] : memref<6xf32> into memref<2x3xf32>
  %1 = memref.collapse_shape %0 [[0, 1]] : memref<2x3xf32> into memref<6xf32>
  %2 = memref.collapse_shape %b [[0, 1]] : memref<2x3xf32> into memref<6xf32>
  %3 = memref.expand_shape %2 [[0, 1]] output_shape [2, 3] : memref<6xf32> into memref<2x3xf32>
  return %1, %3 : memref<6xf32>, memref<2x3xf32>
}

// CHECK-LABEL: @memref_in_another_shape(
// CHECK-NEXT: %0 = memref.collapse_shape %a [[0, 1]] :
// CHECK-NEXT: %1 = memref.expand_shape %0 [[0, 1]] output_shape [3, 2] :
// CHECK-NEXT: return %1 :
func.func @memref_in_another_shape(%a: memref<2x3xf32>) -> memref<3x2xf32> {
  %0 = memref.collapse_shape %a [[0, 1]] : memref<2x3xf32> into memref<6xf32>
  %1 = memref.expand_shape %0 [[0, 1]] output_shape [3, 2] : memref<6xf32> into memref<3x2xf32>
  return %1 : memref<3x2xf32>
}

// CHECK-LABEL: @dynamic_memref_and_back(
// CHECK-NEXT: return %a :
func.func @dynamic_memref_and_back(%a: memref<?xf32>, %n: index) -> memref<?xf32> {
  %0 = memref.expand_shape %a [[0, 1]] output_shape [%n, 4] : memref<?xf32> into memref<?x4xf32>
  %1 = memref.collapse_shape %0 [[0, 1]] : memref<?x4xf32> into memref<?xf32>
  return %1 : memref<?xf32>
}

// CHECK-LABEL: @dynamic_memref_regrouped(
// CHECK-NEXT: %0 = memref.expand_shape %a [[0, 1], [2]] output_shape [%n, 4, %n] :
// CHECK: %1 = memref.collapse_shape %0 [[0], [1, 2]] :
// CHECK-NEXT: return %1 :
func.func @dynamic_memref_regrouped(%a: memref<?x?xf32>, %n: index) -> memref<?x?xf32> {
  %0 = memref.expand_shape %a [[0, 1], [2]] output_shape [%n, 4, %n] : memref<?x?xf32>
      into memref<?x4x?xf32>
  %1 = memref.collapse_shape %0 [[0], [1, 2]] : memref<?x4x?xf32> into memref<?x?xf32>
  return %1 : memref<?x?xf32>
}

// CHECK-LABEL: @memref_collapsed_twice(
// CHECK-NEXT: %1 = memref.collapse_shape %a [[0, 1, 2, 3], [4]] : memref<2x3x4x5x6xf32> into
// CHECK-SAME: memref<120x6xf32>
// CHECK-NEXT: return %1 :
func.func @memref_collapsed_twice(%a: memref<2x3x4x5x6xf32>) -> memref<120x6xf32> {
  %0 = memref.collapse_shape %a [[0, 1], [2], [3], [4]] : memref<2x3x4x5x6xf32>
      into memref<6x4x5x6xf32>
  %1 = memref.collapse_shape %0 [[0, 1, 2], [3]] : memref<6x4x5x6xf32> into memref<120x6xf32>
  return %1 : memref<120x6xf32>
}

// CHECK-LABEL: @memref_expanded_twice(
// CHECK-NEXT: %1 = memref.expand_shape %a [[0], [1, 2, 3]] output_shape [2, 3, 4, 5] :
// CHECK-SAME: memref<2x60xf32> into memref<2x3x4x5xf32>
// CHECK-NEXT: return %1 :
func.func @memref_expanded_twice(%a: memref<2x60xf32>) -> memref<2x3x4x5xf32> {
  %0 = memref.expand_shape %a [[0], [1, 2]] output_shape [2, 3, 20] : memref<2x60xf32>
      into memref<2x3x20xf32>
  %1 = memref.expand_shape %0 [[0], [1], [2, 3]] output_shape [2, 3, 4, 5]
      : memref<2x3x20xf32> into memref<2x3x4x5xf32>
  return %1 : memref<2x3x4x5xf32>
}

// CHECK-LABEL: @collapsed_to_rank_zero(
// CHECK-NEXT: %1 = tensor.collapse_shape %a [] : tensor<1x1xf32> into tensor<f32>
// CHECK-NEXT: return %1 :
func.func @collapsed_to_rank_zero(%a: tensor<1x1xf32>) -> tensor<f32> {
  %0 = tensor.collapse_shape %a [[0, 1]] : tensor<1x1xf32> into tensor<1xf32>
  %1 = tensor.collapse_shape %0 [] : tensor<1xf32> into tensor<f32>
  return %1 : tensor<f32>
}

// CHECK-LABEL: @reshape_twice(
// CHECK: %1 = tensor.reshape %a(%t) : (tensor<?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
// CHECK-NEXT: return %1 :
func.func @reshape_twice(%a: tensor<?xf32>, %s: tensor<2xindex>, %t: tensor<2xindex>)
    -> tensor<?x?xf32> {
  %0 = tensor.reshape %a(%s) : (tensor<?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  %1 = tensor.reshape %0(%t) : (tensor<?x?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  return %1 : tensor<?x?xf32>
}

// CHECK-LABEL: @shape_casts(
// CHECK-NEXT: %2 = vector.shape_cast %b : vector<6xf32> to vector<3x2xf32>
// CHECK-NEXT: return %a, %2 :
func.func @shape_casts(%a: vector<6xf32>, %b: vector<6xf32>) -> (vector<6xf32>, vector<3x2xf32>) {
  %0 = vector.shape_cast %a : vector<6xf32> to vector<6xf32>
  %1 = vector.shape_cast %b : vector<6xf32> to vector<2x3xf32>
  %2 = vector.shape_cast %1 : vector<2x3xf32> to vector<3x2xf32>
  return %0, %2 : vector<6xf32>, vector<3x2xf32>
}

// CHECK-LABEL: @broadcasts(
// CHECK-NEXT: %2 = vector.broadcast %b : f32 to vector<2x4xf32>
// CHECK-NEXT: return %a, %2 :
func.func @broadcasts(%a: vector<4xf32>, %b: f32) -> (vector<4xf32>, vector<2x4xf32>) {
  %0 = vector.broadcast %a : vector<4xf32> to vector<4xf32>
  %1 = vector.broadcast %b : f32 to vector<4xf32>
  %2 = vector.broadcast %1 : vector<4xf32> to vector<2x4xf32>
  return %0, %2 : vector<4xf32>, vector<2x4xf32>
}

// CHECK-LABEL: @transpose_nothing(
// CHECK: %1 = linalg.transpose ins(%a :
// CHECK: return %a, %1 :
func.func @transpose_nothing(%a: tensor<2x2x2xf32>, %b: tensor<2x2x2xf32>)
    -> (tensor<2x2x2xf32>, tensor<2x2x2xf32>) {
  %0 = linalg.transpose ins(%a : tensor<2x2x2xf32>)
      outs(%b : tensor<2x2x2xf32>) permutation = [0, 1, 2]
  %1 = linalg.transpose ins(%a : tensor<2x2x2xf32>)
      outs(%b : tensor<2x2x2xf32>) permutation = [0, 2, 1]
  return %0, %1 : tensor<2x2x2xf32>, tensor<2x2x2xf32>
}

// The two permutations do not commute.
// CHECK-LABEL: @transpose_twice(
// CHECK: %1 = linalg.transpose ins(%a : tensor<2x3x4xf32>) outs(%c : tensor<3x4x2xf32>)
// CHECK-SAME: permutation = [1, 2, 0]
// CHECK-NEXT: return %1 :
func.func @transpose_twice(%a: tensor<2x3x4xf32>, %b: tensor<3x2x4xf32>, %c: tensor<3x4x2xf32>)
    -> tensor<3x4x2xf32> {
  %0 = linalg.transpose ins(%a : tensor<2x3x4xf32>)
      outs(%b : tensor<3x2x4xf32>) permutation = [1, 0, 2]
  %1 = linalg.transpose ins(%0 : tensor<3x2x4xf32>)
      outs(%c : tensor<3x4x2xf32>) permutation = [0, 2, 1]
  return %1 : tensor<3x4x2xf32>
}

// CHECK-LABEL: @transpose_vector_nothing(
// CHECK: %1 = vector.transpose %a, [1, 0] :
// CHECK-NEXT: return %a, %1, %b :
func.func @transpose_vector_nothing(%a: vector<2x2xf32>, %b: vector<2x2xf32>)
    -> (vector<2x2xf32>, vector<2x2xf32>, vector<2x2xf32>) {
  %0 = vector.transpose %a, [0, 1] : vector<2x2xf32> to vector<2x2xf32>
  %1 = vector.transpose %a, [1, 0] : vector<2x2xf32> to vector<2x2xf32>
  %2 = vector.transpose %b, [1, 0] : vector<2x2xf32> to vector<2x2xf32>
  %3 = vector.transpose %2, [1, 0] : vector<2x2xf32> to vector<2x2xf32>
  return %0, %1, %3 : vector<2x2xf32>, vector<2x2xf32>, vector<2x2xf32>
}

// CHECK-LABEL: @transpose_vector_twice(
// CHECK-NEXT: %1 = vector.transpose %a, [1, 2, 0] : vector<2x3x4xf32> to vector<3x4x2xf32>
// CHECK-NEXT: return %1 :
func.func @transpose_vector_twice(%a: vector<2x3x4xf32>) -> vector<3x4x2xf32> {
  %0 = vector.transpose %a, [1, 0, 2] : vector<2x3x4xf32> to vector<3x2x4xf32>
  %1 = vector.transpose %0, [0, 2, 1] : vector<3x2x4xf32> to vector<3x4x2xf32>
  return %1 : vector<3x4x2xf32>
}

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

// The types agree, and 2 x 12 has become 6 x 4.
// CHECK-LABEL: @regrouped_under_one_type(
// CHECK: return %1, %3 :
func.func @regrouped_under_one_type(%a: tensor<?x?xf32>, %m: memref<?x?xf32>)
    -> (tensor<?x?xf32>, memref<?x?xf32>) {
  %0 = tensor.expand_shape %a [[0], [1, 2]] output_shape [2, 3, 4]
    : tensor<?x?xf32> into tensor<?x?x?xf32>
  %1 = tensor.collapse_shape %0 [[0, 1], [2]] : tensor<?x?x?xf32> into tensor<?x?xf32>
  %2 = memref.collapse_shape %m [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  %3 = memref.expand_shape %2 [[0, 1]] output_shape [6, 4] : memref<?xf32> into memref<?x?xf32>
  return %1, %3 : tensor<?x?xf32>, memref<?x?xf32>
}
