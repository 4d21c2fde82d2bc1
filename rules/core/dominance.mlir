func.func @nested(%c: i1) {
  %outer = arith.constant 1 : i32
  scf.if %c {
    // expected-fact: (dominates %outer %inner) (not (dominates %inner %after))
    // expected-fact: (defined-in %inner b) (defined-in %outer above) (immediate-dominator b above)
    %inner = arith.addi %outer, %outer : i32
  }
  // expected-fact: (value-scope %outer first last) (op-scope %after n _) (<= first n) (<= n last)
  %after = arith.constant 2 : i32
  return
}

func.func @against_the_text() {
  cf.br ^late
^early:
  // expected-fact: (definition-order %first m) (definition-order %second n) (< m n)
  // expected-fact: (defined-in %second b) (live-in %first b) (immediate-dominator b _)
  %second = arith.addi %first, %first : i32
  "test.empty"() ({ ^entry: }) : () -> ()  // expected-fact: (transfer-edge (end-of _) _ _ "guess")
  return
^late:
  %first = arith.constant 1 : i32
  cf.br ^early
}
