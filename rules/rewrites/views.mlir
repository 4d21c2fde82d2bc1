// Chains of slices, reshapes and transposes. Each result of a function is a case of its own.
// flags: --saturate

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
