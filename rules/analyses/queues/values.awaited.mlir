// Tokens are followed in a file where nothing signals one.

func.func @only_awaited(%t: !gpu.async.token) {
  gpu.wait [%t]  // expected-fact: (demand-value-flow %t)
  return
}
