func.func @f() {
  %start = tensor.empty() : tensor<4xf32>
  %end = acc.repeat 3 (%t = %start) -> tensor<4xf32> {
    %new = bufferization.alloc_tensor() {memory_space = 2} : tensor<4xf32>
    acc.next %new : tensor<4xf32>
  }
  %positive = acc.relu(%start) : tensor<4xf32>
  %bounded = acc.tanh %positive : tensor<4xf32>
  return
}
