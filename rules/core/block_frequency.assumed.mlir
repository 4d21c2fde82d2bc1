// flags: --rules block_frequency.assumed.facts
func.func @f(%n: index, %c: i1) {
  scf.for %i = %n to %n step %n {  // expected-fact: (defined-in %i b) (frequency b 5.0)
  }
  "test.when"(%c) ({
    %x = arith.constant 0 : i8  // expected-fact: (defined-in %x b) (frequency b 0.125)
  }) : (i1) -> ()
  return
}
