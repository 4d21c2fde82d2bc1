func.func @choices(%c: i1, %n: index, %a: f32, %b: f32) {
  // expected-fact: (chooses @here) (join-name @here "then/else branches")
  %0:2 = scf.if %c -> (f32, f32) {
    scf.yield %a, %b : f32, f32  // expected-fact: (hands @here 0 %a) (hands @here 1 %b) (not (hands @here 0 %b))
  } else {
    scf.yield %b, %a : f32, f32
  }
  // expected-fact: (chooses @here) (join-name @here "switch cases")
  scf.index_switch %n
  default {
    scf.yield
  }
  // expected-fact: (chooses @here) (join-name @here "yielded values")
  scf.execute_region {
    scf.yield
  }
  return
}

// -----

func.func @for(%n: index, %a: f32, %b: f32, %c: f32, %d: f32, %e: f32) {
  // expected-fact: (region @here 0 body) (loops @here body) (join-name @here "loop-carried values")
  // expected-fact: (flows @here %a %x) (flows @here %a %r) (flows @here %b %y) (flows @here %b %s)
  // expected-fact: (flows @here %c %x) (flows @here %c %r) (flows @here %d %y) (flows @here %d %s)
  // expected-fact: (not (flows _ %a %y)) (not (flows _ %a %s)) (not (flows _ %c %y)) (not (flows _ %c %s))
  %r, %s = scf.for %i = %n to %n step %n iter_args(%x = %a, %y = %b) -> (f32, f32) {
    scf.yield %c, %d : f32, f32
  }
  // expected-fact: (flows @here %e %z) (not (flows @here %a _)) (not (flows @here %c _))
  %t = scf.for %i = %n to %n step %n iter_args(%z = %e) -> f32 {
    scf.yield %z : f32
  }
  return
}

// -----

func.func @while(%go: i1, %a: f32, %b: f32, %c: f32, %d: f32, %e: f32, %f: f32) {
  // expected-fact: (region @here 0 before) (enters @here before) (leaves @here before)
  // expected-fact: (region @here 1 after) (not (enters @here after)) (not (leaves @here after))
  // expected-fact: (region @here 0 before) (region @here 1 after) (continues before after) (continues after before)
  // expected-fact: (join-name @here "loop-carried values") (not (skips @here))
  // expected-fact: (flows @here %a %x) (flows @here %b %y) (flows @here %e %x) (flows @here %f %y)
  // expected-fact: (flows @here %c %u) (flows @here %d %v) (flows @here %c %r) (flows @here %d %s)
  // expected-fact: (not (flows _ %a %y)) (not (flows _ %e %y)) (not (flows _ %c %v)) (not (flows _ %c %s))
  // expected-fact: (not (flows _ %a %r)) (not (flows _ %e %r)) (not (flows _ %c %x))
  %r, %s = scf.while (%x = %a, %y = %b) : (f32, f32) -> (f32, f32) {
    scf.condition(%go) %c, %d : f32, f32  // expected-fact: (hands @here 0 %c) (hands @here 1 %d)
  } do {
  ^entry(%u: f32, %v: f32):
    scf.yield %e, %f : f32, f32
  }
  return
}

// -----

!t = tensor<4xf32>
func.func @forall(%a: !t, %b: !t) {
  // expected-fact: (region @here 0 body) (loops @here body) (join-name @here "shared outputs")
  // expected-fact: (flows @here %a %x) (flows @here %b %y) (updates @here %a %r) (updates @here %b %s)
  // expected-fact: (not (flows _ %a %y)) (not (updates _ %a %s))
  %r, %s = scf.forall (%i) in (4) shared_outs(%x = %a, %y = %b) -> (!t, !t) {
    scf.forall.in_parallel {  // expected-fact: (chooses @here)
    }
  }
  return
}

// -----

func.func @parallel(%n: index, %a: f32, %b: f32, %c: f32, %d: f32, %e: f32) {
  // expected-fact: (region @here 0 body) (loops @here body) (join-name @here "reduced values")
  // expected-fact: (flows @here %a %r) (flows @here %b %s) (flows @here %sum %r) (flows @here %product %s)
  // expected-fact: (flows @here %a %x) (flows @here %c %x) (flows @here %sum %x)
  // expected-fact: (flows @here %a %y) (flows @here %c %y) (flows @here %sum %y)
  // expected-fact: (flows @here %b %u) (flows @here %d %v) (flows @here %product %u)
  // expected-fact: (not (flows _ %a %s)) (not (flows _ %sum %s)) (not (flows _ %c %r))
  // expected-fact: (not (flows _ %a %u)) (not (flows _ %c %u)) (not (flows _ %sum %u))
  %r, %s = scf.parallel (%i) = (%n) to (%n) step (%n) init (%a, %b) -> (f32, f32) {
    scf.reduce(%c, %d : f32, f32) {
    ^entry(%x: f32, %y: f32):
      %sum = arith.addf %x, %y : f32
      scf.reduce.return %sum : f32
    }, {
    ^entry(%u: f32, %v: f32):
      %product = arith.mulf %u, %v : f32
      scf.reduce.return %product : f32
    }
  }
  // expected-fact: (flows @here %e %z) (not (flows @here %c _)) (not (flows @here %sum _))
  %t = scf.parallel (%i) = (%n) to (%n) step (%n) init (%e) -> f32 {
    scf.reduce(%e : f32) {
    ^entry(%z: f32, %w: f32):
      scf.reduce.return %w : f32
    }
  }
  return
}

// -----

!t = tensor<4xf32>
func.func @llvm_16(%n: index, %a: !t, %b: !t, %part: !t) {
  // expected-fact: (region @here 0 body) (loops @here body) (join-name @here "shared outputs")
  // expected-fact: (flows @here %a %x) (flows @here %b %y) (updates @here %a %r) (updates @here %b %s)
  // expected-fact: (not (flows _ %a %y)) (not (updates _ %a %s))
  %r, %s = scf.foreach_thread (%i) in (%n) shared_outs(%x = %a, %y = %b) -> (!t, !t) {
    scf.foreach_thread.perform_concurrently {  // expected-fact: (chooses @here)
    }
  }
  // expected-fact: (updates @here %a %t) (not (updates @here %z _))
  %t = scf.foreach_thread (%i) in (%n) shared_outs(%z = %a) -> (!t) {
    scf.foreach_thread.perform_concurrently {
      // expected-warning @below {{thread-race}}
      tensor.parallel_insert_slice %part into %z[0] [4] [1] : !t into !t
    }
  }
  return
}

// -----

// Without shared outputs, only a lone result is matched with its destination.
!t = tensor<4xf32>
func.func @llvm_15(%n: index, %a: !t, %b: !t, %part: !t) {
  // expected-fact: (updates @here %a %r) (not (updates @here %b _)) (not (updates @here %part _))
  %r = scf.foreach_thread (%i) in (%n) -> (!t) {
    scf.foreach_thread.perform_concurrently {
      tensor.parallel_insert_slice %part into %a[0] [4] [1] : !t into !t
    }
  }
  // expected-fact: (not (updates @here %b %s))
  %s, %t = scf.foreach_thread (%i) in (%n) -> (!t, !t) {
    scf.foreach_thread.perform_concurrently {
      tensor.parallel_insert_slice %part into %a[0] [4] [1] : !t into !t
      tensor.parallel_insert_slice %part into %b[0] [4] [1] : !t into !t
    }
  }
  return
}
