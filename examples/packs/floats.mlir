// flags: --saturate
!wide = tensor<2x9xf32>
!tall = tensor<9x2xf32>

// CHECK-LABEL: @chain
// CHECK: %fill = linalg.fill ins(%zero : f32) outs(%empty : tensor<2x2xf32>)
// CHECK-NEXT: %matmul = linalg.matmul ins(%b, %c
// CHECK-NEXT: %abc = linalg.matmul ins(%a, %matmul
func.func @chain(%a: !tall, %b: !wide, %c: !tall, %sum: !tall) -> !tall {
  %zero = arith.constant 0.0 : f32
  %raw = tensor.empty() : tensor<9x9xf32>
  %cleared = linalg.fill ins(%zero : f32) outs(%raw : tensor<9x9xf32>) -> tensor<9x9xf32>
  %ab = linalg.matmul ins(%a, %b : !tall, !wide) outs(%cleared : tensor<9x9xf32>) -> tensor<9x9xf32>
  %abc = linalg.matmul ins(%ab, %c : tensor<9x9xf32>, !tall) outs(%sum : !tall) -> !tall
  return %abc : !tall
}
