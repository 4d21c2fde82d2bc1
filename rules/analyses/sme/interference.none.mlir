// Without any tile operation, no type is looked at.
func.func @no_tiles(%p: vector<[4]x[4]xf32>) {
  return  // expected-fact: (not (of-tile-type %p _)) (not (demand-value-flow %p))
}
