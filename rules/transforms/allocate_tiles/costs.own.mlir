// flags: --rules costs.own.facts
func.func @f(%v: vector<[4]xf32>) {
  %z = arm_sme.zero : vector<[4]x[4]xf32>  // expected-fact: (transfer-price 32 40 28 80)
  // expected-fact: (recomputing-price @here 16)
  %p = arm_sme.outerproduct %v, %v : vector<[4]xf32>, vector<[4]xf32>
  return
}
