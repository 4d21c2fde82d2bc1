// A value is live from its definition to its last use, and not outside.
!tile = vector<[4]x[4]xf32>
func.func @straight() {
  %early = arm_sme.get_tile : !tile
  %a = arm_sme.get_tile : !tile
  "test.other"() : () -> ()
  %during = arm_sme.get_tile : !tile
  "test.other"() : () -> ()
  "test.use"(%a) : (!tile) -> ()
  %late = arm_sme.get_tile : !tile
  // expected-fact: (interferes %a %during) (not (interferes %a %early)) (not (interferes %a %late))
  return
}

// -----

// Round a loop, only what is defined outside it stays live.
!tile = vector<[4]x[4]xf32>
func.func @loop(%n: index) {
  %outer = arm_sme.get_tile : !tile
  scf.for %i = %n to %n step %n {
    %inner = arm_sme.get_tile : !tile
    "test.use"(%outer, %inner) : (!tile, !tile) -> ()
    %last = arm_sme.get_tile : !tile
  }
  // expected-fact: (interferes %outer %last) (not (interferes %inner %last))
  return
}
