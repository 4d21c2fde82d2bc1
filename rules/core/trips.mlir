func.func @loops(%n: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  // expected-fact: (defined %i o _) (runs-at-least-once o) (runs-at-most-once o)
  scf.for %i = %c0 to %c4 step %c4 {
  }
  %some = arith.maxsi %n, %c1 : index
  // expected-fact: (defined %j o _) (runs-at-least-once o) (not (runs-at-most-once o))
  scf.for %j = %c0 to %some step %c1 {
  }
  %few = arith.minsi %n, %c1 : index
  // expected-fact: (defined %k o _) (runs-at-most-once o) (not (runs-at-least-once o))
  scf.for %k = %c0 to %few step %c1 {
  }
  %end = arith.addi %n, %c4 : index
  // expected-fact: (defined %l o _) (runs-at-least-once o) (runs-at-most-once o)
  scf.for %l = %n to %end step %c4 {
  }
  // expected-fact: (defined %m o _) (runs-at-least-once o) (not (runs-at-most-once o))
  affine.for %m = affine_map<()[s] -> (s)>()[%n] to affine_map<()[s] -> (s + 2)>()[%n] {
  }
  // expected-fact: (defined %p o _) (not (runs-at-least-once o)) (not (runs-at-most-once o))
  scf.parallel (%p, %q) = (%c0, %c0) to (%c1, %n) step (%c1, %c1) {
  }
  // expected-fact: (defined %u o _) (not (runs-at-most-once o))
  scf.for unsigned %u = %c0 to %few step %c1 {
  }
  return
}
