// flags: --rules prices.own.facts
func.func @f() {
  %z = arm_sme.zero : vector<[4]x[4]xf32>  // expected-fact: (transfer-price 32 40 28 80)
  return
}
