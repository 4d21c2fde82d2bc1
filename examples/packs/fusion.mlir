// flags: --saturate

// CHECK-LABEL: @one_kernel
// CHECK-NOT: npu.
// CHECK: affine_map<(d0) -> (d0 * -1 + 7)>
// CHECK: arith.addf
// CHECK-NEXT: arith.maximumf
// CHECK-NOT: npu.
func.func @one_kernel(%a: tensor<8xf32>, %b: tensor<8xf32>) -> tensor<8xf32> {
  %flipped = "npu.flip"(%a) : (tensor<8xf32>) -> tensor<8xf32>
  %sum = arith.addf %flipped, %b : tensor<8xf32>
  %result = "npu.relu"(%sum) : (tensor<8xf32>) -> tensor<8xf32>
  return %result : tensor<8xf32>
}

// With nothing to fuse, it stays.
// CHECK-LABEL: @alone
// CHECK-NEXT: "npu.relu"
func.func @alone(%a: tensor<8xf32>) -> tensor<8xf32> {
  %result = "npu.relu"(%a) : (tensor<8xf32>) -> tensor<8xf32>
  return %result : tensor<8xf32>
}
