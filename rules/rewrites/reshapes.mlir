// Chains of reshapes. Each result of a function is a case of its own.
// flags: --saturate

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

// CHECK-LABEL: @one_step(
// CHECK: %0 = tensor.collapse_shape %a [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
// CHECK-NEXT: %1 = tensor.expand_shape %b [[0, 1], [2]] output_shape [2, 3, 4] :
// CHECK-NEXT: %2 = memref.expand_shape %m [[0], [1, 2]] output_shape [1, 1, 1] :
// CHECK-NEXT: return %0, %1, %2 :
func.func @one_step(%a: tensor<2x3x4xf32>, %b: tensor<6x4xf32>, %m: memref<1x1xf32>)
    -> (tensor<6x4xf32>, tensor<2x3x4xf32>, memref<1x1x1xf32>) {
  %x = tensor.collapse_shape %a [[0, 1, 2]] : tensor<2x3x4xf32> into tensor<24xf32>
  %0 = tensor.expand_shape %x [[0, 1]] output_shape [6, 4] : tensor<24xf32> into tensor<6x4xf32>
  %y = tensor.collapse_shape %b [[0, 1]] : tensor<6x4xf32> into tensor<24xf32>
  %1 = tensor.expand_shape %y [[0, 1, 2]] output_shape [2, 3, 4]
      : tensor<24xf32> into tensor<2x3x4xf32>
  %z = memref.collapse_shape %m [] : memref<1x1xf32> into memref<f32>
  %2 = memref.expand_shape %z [] output_shape [1, 1, 1] : memref<f32> into memref<1x1x1xf32>
  return %0, %1, %2 : tensor<6x4xf32>, tensor<2x3x4xf32>, memref<1x1x1xf32>
}

// CHECK-LABEL: @one_dynamic_step(
// CHECK: %0 = tensor.collapse_shape %a [[0, 1], [2]] : tensor<?x2x3xf32> into tensor<?x3xf32>
// CHECK-NEXT: %1 = tensor.collapse_shape %b [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
// CHECK-NEXT: %2 = tensor.expand_shape %s [] output_shape [1, 1] : tensor<f32> into tensor<1x1xf32>
// CHECK-NEXT: return %0, %1, %2 :
func.func @one_dynamic_step(%a: tensor<?x2x3xf32>, %b: tensor<?x?xf32>, %s: tensor<f32>, %n: index)
    -> (tensor<?x3xf32>, tensor<?xf32>, tensor<1x1xf32>) {
  %x = tensor.collapse_shape %a [[0, 1, 2]] : tensor<?x2x3xf32> into tensor<?xf32>
  %0 = tensor.expand_shape %x [[0, 1]] output_shape [%n, 3] : tensor<?xf32> into tensor<?x3xf32>
  %y = tensor.expand_shape %b [[0], [1, 2]] output_shape [%n, %n, 1]
      : tensor<?x?xf32> into tensor<?x?x1xf32>
  %1 = tensor.collapse_shape %y [[0, 1, 2]] : tensor<?x?x1xf32> into tensor<?xf32>
  %z = tensor.expand_shape %s [] output_shape [1] : tensor<f32> into tensor<1xf32>
  %2 = tensor.expand_shape %z [[0, 1]] output_shape [1, 1] : tensor<1xf32> into tensor<1x1xf32>
  return %0, %1, %2 : tensor<?x3xf32>, tensor<?xf32>, tensor<1x1xf32>
}

// CHECK-LABEL: @axes_of_their_own(
// CHECK-NEXT: return %a, %a :
func.func @axes_of_their_own(%a: tensor<5xf32>) -> (tensor<5xf32>, tensor<5xf32>) {
  %0 = tensor.collapse_shape %a [[0]] : tensor<5xf32> into tensor<5xf32>
  %1 = tensor.expand_shape %a [[0]] output_shape [5] : tensor<5xf32> into tensor<5xf32>
  return %0, %1 : tensor<5xf32>, tensor<5xf32>
}

// CHECK-LABEL: @casts_around_reshapes(
// CHECK: %0 = tensor.collapse_shape %a [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
// CHECK-NEXT: %1 = memref.expand_shape %m [[0, 1]] output_shape [2, 3] :
// CHECK-NEXT: return %0, %1 :
func.func @casts_around_reshapes(%a: tensor<2x3xf32>, %m: memref<6xf32>, %n: index)
    -> (tensor<6xf32>, memref<2x3xf32>) {
  %x = tensor.cast %a : tensor<2x3xf32> to tensor<?x?xf32>
  %y = tensor.collapse_shape %x [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %0 = tensor.cast %y : tensor<?xf32> to tensor<6xf32>
  %c2 = arith.constant 2 : index
  %v = memref.cast %m : memref<6xf32> to memref<?xf32>
  %w = memref.expand_shape %v [[0, 1]] output_shape [%c2, 3] : memref<?xf32> into memref<?x3xf32>
  %1 = memref.cast %w : memref<?x3xf32> to memref<2x3xf32>
  return %0, %1 : tensor<6xf32>, memref<2x3xf32>
}

// CHECK-LABEL: @sizes(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %dim = tensor.dim %a, %c0 : tensor<?x4xf32>
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %0 = arith.shli %dim, %c2 : index
// CHECK-NEXT: return %0, %n :
func.func @sizes(%a: tensor<?x4xf32>, %b: tensor<?xf32>, %n: index) -> (index, index) {
  %c0 = arith.constant 0 : index
  %x = tensor.collapse_shape %a [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %0 = tensor.dim %x, %c0 : tensor<?xf32>
  %y = tensor.expand_shape %b [[0, 1]] output_shape [%n, 1] : tensor<?xf32> into tensor<?x1xf32>
  %1 = tensor.dim %y, %c0 : tensor<?x1xf32>
  return %0, %1 : index, index
}

// CHECK-LABEL: @sizes_in_a_tensor(
// CHECK: %0 = tensor.extract %s[%i] : tensor<1xindex>
// CHECK-NEXT: %extract = tensor.extract %t[%i] : tensor<1xi32>
// CHECK-NEXT: %1 = arith.index_cast %extract : i32 to index
// CHECK-NEXT: return %0, %1 :
func.func @sizes_in_a_tensor(%a: tensor<?xf32>, %s: tensor<1xindex>, %t: tensor<1xi32>, %i: index)
    -> (index, index) {
  %b = math.exp %a : tensor<?xf32>
  %x = tensor.reshape %b(%s) : (tensor<?xf32>, tensor<1xindex>) -> tensor<*xf32>
  %0 = tensor.dim %x, %i : tensor<*xf32>
  %y = tensor.reshape %b(%t) : (tensor<?xf32>, tensor<1xi32>) -> tensor<*xf32>
  %1 = tensor.dim %y, %i : tensor<*xf32>
  return %0, %1 : index, index
}

// CHECK-LABEL: @to_its_own_sizes(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %m = tensor.dim %a, %c0 : tensor<?x?xf32>
// CHECK-NEXT: %n = tensor.dim %a, %c1 : tensor<?x?xf32>
// CHECK-NEXT: %swapped = tensor.from_elements %n, %m : tensor<2xindex>
// CHECK-NEXT: %1 = tensor.reshape %a(%swapped) : (tensor<?x?xf32>, tensor<2xindex>) ->
// CHECK-NEXT: return %a, %1 :
func.func @to_its_own_sizes(%a: tensor<?x?xf32>) -> (tensor<?x?xf32>, tensor<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = tensor.dim %a, %c0 : tensor<?x?xf32>
  %n = tensor.dim %a, %c1 : tensor<?x?xf32>
  %same = tensor.from_elements %m, %n : tensor<2xindex>
  %0 = tensor.reshape %a(%same) : (tensor<?x?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  %swapped = tensor.from_elements %n, %m : tensor<2xindex>
  %1 = tensor.reshape %a(%swapped) : (tensor<?x?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  return %0, %1 : tensor<?x?xf32>, tensor<?x?xf32>
}

// CHECK-LABEL: @encoded(
// CHECK-NEXT: %1 = tensor.collapse_shape %a [[0, 1, 2]] :
// CHECK-NEXT: return %1 :
func.func @encoded(%a: tensor<2x3x4xf32, "packed">) -> tensor<24xf32, "packed"> {
  %0 = tensor.collapse_shape %a [[0, 1], [2]]
      : tensor<2x3x4xf32, "packed"> into tensor<6x4xf32, "packed">
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<6x4xf32, "packed"> into tensor<24xf32, "packed">
  return %1 : tensor<24xf32, "packed">
}

// CHECK-LABEL: @reshape_of_a_cast(
// CHECK-NEXT: tensor.collapse_shape %a
func.func @reshape_of_a_cast(%a: tensor<2x3xi8>) -> tensor<6xi8> {
  %shape = arith.constant dense<6> : tensor<1xindex>
  %c = tensor.cast %a : tensor<2x3xi8> to tensor<?x?xi8>
  %0 = tensor.reshape %c(%shape) : (tensor<?x?xi8>, tensor<1xindex>) -> tensor<6xi8>
  return %0 : tensor<6xi8>
}

// CHECK-LABEL: @expansion_of_a_cast(
// CHECK-NEXT: tensor.expand_shape %a
func.func @expansion_of_a_cast(%a: tensor<6xi8>) -> tensor<?x2xi8> {
  %three = arith.constant 3 : index
  %c = tensor.cast %a : tensor<6xi8> to tensor<?xi8>
  %0 = tensor.expand_shape %c [[0, 1]] output_shape [%three, 2] : tensor<?xi8> into tensor<?x2xi8>
  return %0 : tensor<?x2xi8>
}

// CHECK-LABEL: @memref_collapse_of_a_cast(
// CHECK-NEXT: memref.collapse_shape %a
// CHECK-NEXT: return
func.func @memref_collapse_of_a_cast(%a: memref<3x2xi8>) -> memref<6xi8> {
  %c = memref.cast %a : memref<3x2xi8> to memref<?x2xi8>
  %0 = memref.collapse_shape %c [[0, 1]] : memref<?x2xi8> into memref<?xi8>
  %1 = memref.cast %0 : memref<?xi8> to memref<6xi8>
  return %1 : memref<6xi8>
}
