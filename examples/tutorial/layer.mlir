func.func @layer() -> tensor<16xf32> {
  %weights = "npu.load"() : () -> tensor<16xf32>
  %active = "npu.relu"(%weights) : (tensor<16xf32>) -> tensor<16xf32>
  return %active : tensor<16xf32>
}
