// flags: --use-encoding-for-memory-space
func.func @encodings(%a: tensor<4xf32, 2>, %plain: tensor<4xf32>) {
  // expected-fact: (pinned %a "2") (space %a "2") (not (pinned %plain _)) (space %plain "0")
  %view = tensor.cast %a : tensor<4xf32, 2> to tensor<4xf32>  // expected-fact: (space %view "2")
  return
}
