func.func @product(%x: f32, %out: tensor<4x4xf32>, %n: index) -> f32 {
  %a = bufferization.alloc_tensor() {memory_space = 1 : i64} : tensor<4x4xf32>
  %b = bufferization.alloc_tensor() {memory_space = 1 : i64} : tensor<4x4xf32>
  %late = bufferization.alloc_tensor() {memory_space = 1 : i64} : tensor<8xf32>
  %fa = linalg.fill ins(%x : f32) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  %la = scf.for %i = %n to %n step %n iter_args(%t = %fa) -> tensor<4x4xf32> {
    %u = tensor.insert %x into %t[%i, %i] : tensor<4x4xf32>
    scf.yield %u : tensor<4x4xf32>
  }
  // expected-fact: (peak _ "1" 128 %fb)
  %fb = linalg.fill ins(%x : f32) outs(%b : tensor<4x4xf32>) -> tensor<4x4xf32>
  %p = linalg.matmul ins(%la, %fb : tensor<4x4xf32>, tensor<4x4xf32>) outs(%out : tensor<4x4xf32>) -> tensor<4x4xf32>
  %fl = linalg.fill ins(%x : f32) outs(%late : tensor<8xf32>) -> tensor<8xf32>
  %part = tensor.extract_slice %fl[0] [4] [1] : tensor<8xf32> to tensor<4xf32>
  %e = tensor.extract %part[%n] : tensor<4xf32>
  // expected-fact: (not (peak _ "0" _ _))
  return %e : f32
}
