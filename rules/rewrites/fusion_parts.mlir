// flags: --saturate

// CHECK-LABEL: @concat(
// CHECK-NOT: tensor.concat
// CHECK: (d0, d1) -> (d0, d1 mod 3)>, affine_map<(d0, d1) -> (d0, (d1 + 1) mod 2)>
// CHECK: arith.select
func.func @concat(%a: tensor<2x3xf32>, %b: tensor<2x2xf32>, %d: tensor<2x5xf32>)
    -> tensor<2x5xf32> {
  %0 = tensor.concat dim(1) %a, %b : (tensor<2x3xf32>, tensor<2x2xf32>) -> tensor<2x5xf32>
  %1 = linalg.abs ins(%0 : tensor<2x5xf32>) outs(%d : tensor<2x5xf32>) -> tensor<2x5xf32>
  return %1 : tensor<2x5xf32>
}

// CHECK-LABEL: @pad(
// CHECK-NOT: tensor.pad
// CHECK: (d0, d1) -> (d0, (d1 + 2) mod 3)>
// CHECK: arith.select
func.func @pad(%a: tensor<2x3xf32>, %x: f32, %d: tensor<2x3xf32>) -> tensor<2x6xf32> {
  %0 = linalg.abs ins(%a : tensor<2x3xf32>) outs(%d : tensor<2x3xf32>) -> tensor<2x3xf32>
  %1 = tensor.pad %0 low[0, 1] high[0, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<2x3xf32> to tensor<2x6xf32>
  return %1 : tensor<2x6xf32>
}

// Every element would pay for both exponentials.
// CHECK-LABEL: @dear_parts(
// CHECK: tensor.concat
func.func @dear_parts(%a: tensor<512xf32>, %b: tensor<512xf32>) -> tensor<1024xf32> {
  %0 = linalg.erf ins(%a : tensor<512xf32>) outs(%a : tensor<512xf32>) -> tensor<512xf32>
  %1 = linalg.erf ins(%b : tensor<512xf32>) outs(%b : tensor<512xf32>) -> tensor<512xf32>
  %2 = tensor.concat dim(0) %0, %1 : (tensor<512xf32>, tensor<512xf32>) -> tensor<1024xf32>
  return %2 : tensor<1024xf32>
}
