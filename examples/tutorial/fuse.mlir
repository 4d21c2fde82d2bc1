// flags: --saturate
// CHECK-LABEL: @twice
// CHECK-NEXT: %once = "npu.relu"(%x)
// CHECK-NEXT: return %once
func.func @twice(%x: tensor<16xf32>) -> tensor<16xf32> {
  %once = "npu.relu"(%x) : (tensor<16xf32>) -> tensor<16xf32>
  %twice = "npu.relu"(%once) : (tensor<16xf32>) -> tensor<16xf32>
  return %twice : tensor<16xf32>
}
