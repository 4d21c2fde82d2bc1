// The rule passes this test. `eggcrate soundness` finds the program that it gets wrong.
func.func @insert(%whole: tensor<4xi32>) -> tensor<4xi32> {
  %part = bufferization.alloc_tensor() {memory_space = 1} : tensor<2xi32>
  %r = tensor.insert_slice %part into %whole[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  return %r : tensor<4xi32>  // expected-fact: (space %r "1")
}
