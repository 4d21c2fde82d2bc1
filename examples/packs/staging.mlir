// flags: --saturate

// CHECK-LABEL: @layers
// CHECK-NEXT: %near = "npu.stage"(%input)
// CHECK-NEXT: %once = "npu.relu"(%near)
// CHECK-NEXT: return %once
func.func @layers(%input: tensor<8xf32>) -> tensor<8xf32> {
  %near = "npu.stage"(%input) : (tensor<8xf32>) -> tensor<8xf32>
  %once = "npu.relu"(%near) : (tensor<8xf32>) -> tensor<8xf32>
  %again = "npu.stage"(%once) : (tensor<8xf32>) -> tensor<8xf32>
  %twice = "npu.relu"(%again) : (tensor<8xf32>) -> tensor<8xf32>
  return %twice : tensor<8xf32>
}
