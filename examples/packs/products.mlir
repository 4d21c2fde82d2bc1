// flags: --saturate

// CHECK-LABEL: @query_and_key
// CHECK: arith.constant {{.*}} : tensor<2x3xf32>
// CHECK: linalg.matmul
// CHECK-NOT: linalg.matmul
// CHECK-COUNT-2: tensor.extract_slice
func.func @query_and_key(%x: tensor<4x2xf32>) -> (tensor<4x2xf32>, tensor<4x1xf32>) {
  %zero = arith.constant 0.0 : f32
  %wq = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %wk = arith.constant dense<[[5.0], [6.0]]> : tensor<2x1xf32>
  %e = tensor.empty() : tensor<4x2xf32>
  %f = linalg.fill ins(%zero : f32) outs(%e : tensor<4x2xf32>) -> tensor<4x2xf32>
  %q = linalg.matmul ins(%x, %wq : tensor<4x2xf32>, tensor<2x2xf32>) outs(%f : tensor<4x2xf32>)
      -> tensor<4x2xf32>
  %g = tensor.empty() : tensor<4x1xf32>
  %h = linalg.fill ins(%zero : f32) outs(%g : tensor<4x1xf32>) -> tensor<4x1xf32>
  %k = linalg.matmul ins(%x, %wk : tensor<4x2xf32>, tensor<2x1xf32>) outs(%h : tensor<4x1xf32>)
      -> tensor<4x1xf32>
  return %q, %k : tensor<4x2xf32>, tensor<4x1xf32>
}
