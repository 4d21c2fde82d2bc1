func.func @stage(%input: tensor<8xf32>, %i: index) -> tensor<8xf32> {
  %near = dma.fetch %input[%i] to bank 2 : tensor<8xf32>
  %squared = arith.mulf %near, %near : tensor<8xf32>
  return %squared : tensor<8xf32>
}
