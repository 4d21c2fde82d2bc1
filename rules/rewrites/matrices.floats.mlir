// Floats are regrouped if their type is named. A new accumulator gets a zero of its own type.
// flags: --saturate --rules matrices.floats.facts

// CHECK-LABEL: @named(
// CHECK: = arith.constant 0.0{{.*}} : f32
// CHECK: linalg.fill ins({{.*}} : f32)
// CHECK-NEXT: linalg.matmul ins(%b, %a :
func.func @named(%a: tensor<9x2xf32>, %b: tensor<2x9xf32>) -> (tensor<9x2xf32>, i8, f16) {
  %byte = arith.constant 0 : i8
  %half = arith.constant 0.0 : f16
  %z = arith.constant dense<0.0> : tensor<9x9xf32>
  %0 = linalg.matmul ins(%a, %b : tensor<9x2xf32>, tensor<2x9xf32>)
      outs(%z : tensor<9x9xf32>) -> tensor<9x9xf32>
  %1 = linalg.matmul ins(%0, %a : tensor<9x9xf32>, tensor<9x2xf32>)
      outs(%a : tensor<9x2xf32>) -> tensor<9x2xf32>
  return %1, %byte, %half : tensor<9x2xf32>, i8, f16
}

// CHECK-LABEL: @not_named(
// CHECK: %1 = linalg.matmul ins(%0, %a :
func.func @not_named(%a: tensor<9x2xf64>, %b: tensor<2x9xf64>) -> (tensor<9x2xf64>, i8, f16) {
  %byte = arith.constant 0 : i8
  %half = arith.constant 0.0 : f16
  %z = arith.constant dense<0.0> : tensor<9x9xf64>
  %0 = linalg.matmul ins(%a, %b : tensor<9x2xf64>, tensor<2x9xf64>)
      outs(%z : tensor<9x9xf64>) -> tensor<9x9xf64>
  %1 = linalg.matmul ins(%0, %a : tensor<9x9xf64>, tensor<9x2xf64>)
      outs(%a : tensor<9x2xf64>) -> tensor<9x2xf64>
  return %1, %byte, %half : tensor<9x2xf64>, i8, f16
}

// CHECK-LABEL: @integers(
// CHECK: linalg.fill ins(%c0_i32 : i32)
// CHECK-NEXT: linalg.matmul ins(%b, %a :
func.func @integers(%a: tensor<9x2xi32>, %b: tensor<2x9xi32>) -> (tensor<9x2xi32>, i8, f16) {
  %byte = arith.constant 0 : i8
  %half = arith.constant 0.0 : f16
  %z = arith.constant dense<0> : tensor<9x9xi32>
  %0 = linalg.matmul ins(%a, %b : tensor<9x2xi32>, tensor<2x9xi32>)
      outs(%z : tensor<9x9xi32>) -> tensor<9x9xi32>
  %1 = linalg.matmul ins(%0, %a : tensor<9x9xi32>, tensor<9x2xi32>)
      outs(%a : tensor<9x2xi32>) -> tensor<9x2xi32>
  return %1, %byte, %half : tensor<9x2xi32>, i8, f16
}
