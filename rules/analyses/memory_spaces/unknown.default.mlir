// With a default space, nothing is reported.
func.func @default(%p: tensor<4xf32>) {
  return  // expected-fact: (space %p "0")
}
