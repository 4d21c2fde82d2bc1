func.func @patch(%x: f32, %i: index) -> (tensor<4xf32>, f32) {
  %local = bufferization.alloc_tensor() {memory_space = 3} : tensor<8xf32>
  %row = linalg.fill ins(%x : f32) outs(%local : tensor<8xf32>) -> tensor<8xf32>
  %half = tensor.extract_slice %row[4] [4] [1] : tensor<8xf32> to tensor<4xf32>
  %patched = tensor.insert %x into %half[%i] : tensor<4xf32>
  %old = tensor.extract %row[%i] : tensor<8xf32>
  return %patched, %old : tensor<4xf32>, f32
}
