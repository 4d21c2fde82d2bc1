// %scratch has no space of its own. The first select places it; the second cannot be satisfied.
func.func @blend(%near: i1, %fresh: i1, %x: f32) -> tensor<8xf32> {
  %local = bufferization.alloc_tensor() {memory_space = 3} : tensor<8xf32>
  %global = bufferization.alloc_tensor() {memory_space = 1} : tensor<8xf32>
  %scratch = tensor.empty() : tensor<8xf32>
  %filled = linalg.fill ins(%x : f32) outs(%scratch : tensor<8xf32>) -> tensor<8xf32>
  %tile = arith.select %fresh, %filled, %local : tensor<8xf32>
  %result = arith.select %near, %tile, %global : tensor<8xf32>
  return %result : tensor<8xf32>
}
