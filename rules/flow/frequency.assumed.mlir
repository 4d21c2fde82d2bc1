// flags: --rules frequency.assumed.facts
func.func @f(%n: index) {
  scf.for %i = %n to %n step %n {  // expected-fact: (defined-in %i b) (frequency b 5.0)
  }
  return
}
