func.func @banks(%input: tensor<8xf32>, %i: index) {
  %near = dma.fetch %input[%i] to bank 3 : tensor<8xf32>
  // expected-fact: (space %near "3") (reads _ %input) (space %input "0")
  return
}
