func.func @count(%n: index, %c: i1, %table: memref<8xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %down = arith.constant -1 : index
  // The counter grows for ever, so its upper bound is widened. The lower one stays exact.
  // expected-fact: (= 8 (low %total)) (= 1000000000000000000 (high %total))
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%count = %c8) -> index {
    %next = arith.addi %count, %c1 overflow<nsw> : index
    scf.yield %next : index
  }
  // expected-fact: (= 1000000000000000000 (high %less))
  %less = arith.addi %total, %down : index
  // expected-fact: (= -1000000000000000000 (low %wraps))
  %wraps = arith.addi %total, %c1 : index
  // expected-fact: (= -1000000000000000000 (low %any))
  %any = arith.addi %n, %c8 : index
  scf.for %j = %c0 to %c8 step %c1 {
    %either = arith.select %c, %c0, %c1 : index
    %k = arith.addi %j, %either : index  // expected-fact: (= 0 (low %k)) (= 8 (high %k))
  }
  // expected-fact: (= -1000000000000000000 (low %u))
  scf.for unsigned %u = %c0 to %down step %c1 {
  }
  // expected-error @below {{%total is never below 8}}
  %x = memref.load %table[%total] : memref<8xf32>
  return %x : f32
}

// -----

func.func @count_down(%c: i1) {
  %c9 = arith.constant 9 : index
  %down = arith.constant -1 : index
  cf.br ^loop(%c9 : index)
^loop(%i: index):  // expected-fact: (= -1000000000000000000 (low %i)) (= 9 (high %i))
  %next = arith.addi %i, %down overflow<nsw> : index
  %wraps = arith.addi %i, %down : index  // expected-fact: (= 1000000000000000000 (high %wraps))
  cf.cond_br %c, ^loop(%next : index), ^done
^done:
  return
}
