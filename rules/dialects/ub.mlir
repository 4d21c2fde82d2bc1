func.func @poison() -> tensor<4xf32> {
  %p = ub.poison : tensor<4xf32>  // expected-fact: (allocates @here %p)
  %n = ub.poison : i32  // expected-fact: (not (allocates _ %n))
  return %p : tensor<4xf32>
}

// -----

func.func @never() {
  ub.unreachable  // expected-fact: (aborts @here)
}
