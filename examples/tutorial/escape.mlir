// flags: --rules meaning.egg

func.func @escapes() -> tensor<16xf32> {
  %w = "npu.load"() : () -> tensor<16xf32>
  %r = "npu.relu"(%w) : (tensor<16xf32>) -> tensor<16xf32>  // expected-fact: (space %r "2")
  // expected-warning @below {{%r is returned from NPU memory}}
  return %r : tensor<16xf32>
}

func.func @stays() -> tensor<16xf32> attributes {npu.resident} {
  %w = "npu.load"() : () -> tensor<16xf32>
  return %w : tensor<16xf32>
}
