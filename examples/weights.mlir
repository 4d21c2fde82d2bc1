func.func @scale(%x: tensor<4xf32>) -> tensor<4xf32> {
  %variance = arith.constant dense<[1.0, 2.0, 4.0, 16.0]> : tensor<4xf32>
  %one = arith.constant dense<1.0> : tensor<4xf32>
  %deviation = math.sqrt %variance : tensor<4xf32>
  %factor = arith.divf %one, %deviation : tensor<4xf32>
  %y = arith.mulf %x, %factor : tensor<4xf32>
  return %y : tensor<4xf32>
}
