// Aliases, escapes and summaries. // eggcrate: disable-file leak
!m = memref<4xf32>
memref.global @table : !m
func.func @joins(%c: i1, %n: index, %p: !m) {
  %a = memref.alloc() : !m
  %view = memref.cast %a : !m to memref<?xf32>
  %far = memref.memory_space_cast %view : memref<?xf32> to memref<?xf32, 1>
  // expected-fact: (base %far %a) (comes-from %far %a) (storage %far "heap")
  %same = scf.for %i = %n to %n step %n iter_args(%x = %a) -> !m { scf.yield %x : !m }
  // expected-fact: (base %same %a) (base %x %a)
  %either = arith.select %c, %a, %p : !m
  %seen = memref.cast %either : !m to memref<?xf32>
  // expected-fact: (base %seen %either) (comes-from %seen %a) (comes-from %seen %p)
  // expected-fact: (storage %seen "argument") (not (storage %a "argument"))
  %out = scf.execute_region -> !m {
    %inner = memref.get_global @table : !m
    scf.yield %inner : !m
  }
  // expected-fact: (base %out %out) (storage %out "global")
  scf.while (%w = %p) : (!m) -> !m {
    scf.condition(%c) %w : !m
  } do {
  ^bb0(%y: !m):
    scf.yield %y : !m
  }
  return
}

// -----

// An origin that the text has after the join, and a join without any.
!m = memref<4xf32>
func.func private @endless() -> !m {
  %again = call @endless() : () -> !m  // expected-fact: (base %again %again) (not (storage %again _))
  return %again : !m
}
func.func @later(%c: i1, %n: index) {
  %none = call @endless() : () -> !m
  %last = scf.while (%x = %none) : (!m) -> !m {
    scf.condition(%c) %x : !m
  } do {
  ^bb0(%y: !m):
    %new = memref.alloc() : !m
    scf.yield %new : !m
  }
  // expected-fact: (base %x %x) (comes-from %x %new)
  return
}

// -----

!m = memref<4xf32>
func.func private @declared(%p: !m) -> !m
func.func private @first(%p: !m, %q: !m, %i: index) -> !m {
  %x = memref.load %q[%i] : !m
  // expected-fact: (reads-parameter %q) (not (writes-parameter %q)) (not (reads-parameter %p))
  // expected-fact: (may-return _ %p) (not (may-return _ %q))
  return %p : !m
}
func.func private @twice() -> (!m, memref<?xf32>) {
  %new = memref.alloc() : !m
  %view = memref.cast %new : !m to memref<?xf32>
  return %new, %view : !m, memref<?xf32>
}
func.func @not_always(%c: i1, %p: !m, %q: !m) -> (!m, !m) {
  cf.cond_br %c, ^same, ^other
^same:
  return %p, %p : !m, !m
^other:  // expected-fact: (may-return w %q) (not (repeats-outcome w _))
  return %p, %q : !m, !m
}
func.func private @fill(%c: i1, %p: !m, %q: !m, %x: f32, %i: index) {
  %r = arith.select %c, %p, %q : !m
  %old = memref.load %r[%i] : !m
  memref.store %x, %r[%i] : !m  // expected-fact: (writes-parameter %p) (writes-parameter %q)
  return
}
func.func @caller(%c: i1, %a: !m, %b: !m, %x: f32, %i: index) {
  %r = call @first(%a, %b, %i) : (!m, !m, index) -> !m
  // expected-fact: (base %r %a) (used-at @here %b)
  call @fill(%c, %b, %b, %x, %i) : (i1, !m, !m, f32, index) -> ()
  // expected-fact: (writes-parameter %b) (reads-parameter %b) (not (writes-parameter %a))
  %one, %two = call @twice() : () -> (!m, memref<?xf32>)
  // expected-fact: (base %two %one) (comes-from %two %one) (owned %one "heap") (not (owned %two _))
  %unknown = call @declared(%one) : (!m) -> !m
  // expected-fact: (storage %unknown "unknown") (not (escapes %one))
  return
}

// -----

!m = memref<4xf32>
func.func private @keep(%p: !m, %slot: memref<!m>) {
  memref.store %p, %slot[] : memref<!m>  // expected-fact: (escapes %p) (not (escapes %slot))
  return
}
func.func @escapes(%c: i1, %slot: memref<!m>, %i: index) {
  %kept = memref.alloc() : !m
  call @keep(%kept, %slot) : (!m, memref<!m>) -> ()  // expected-fact: (escapes %kept)
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %either = arith.select %c, %a, %b : !m
  "test.take"(%either) : (!m) -> ()  // expected-fact: (escapes %a) (escapes %b)
  %measured = memref.alloc() : !m
  %size = memref.dim %measured, %i : !m  // expected-fact: (not (escapes %measured))
  %captured = memref.alloc() : !m
  "test.later"() ({
    %own = memref.alloc() : !m
    scf.if %c { memref.copy %captured, %own : !m to !m }
    "test.end"() : () -> ()
  }) : () -> ()
  // expected-fact: (escapes %captured) (not (escapes %own))
  %stored = memref.alloc() : !m
  %future = async.runtime.create : !async.value<!m>
  async.runtime.store %stored, %future : !async.value<!m>
  %back = async.runtime.load %future : !async.value<!m>
  // expected-fact: (escapes %stored) (storage %back "unknown")
  "test.branch"()[^next] : () -> ()
^next(%passed: !m):  // expected-fact: (storage %passed "unknown")
  return
}

// -----

// A future holds on to its buffer.
!m = memref<4xf32>
func.func @futures() {
  %done, %future = async.execute -> !async.value<!m> {
    %a = memref.alloc() : !m
    async.yield %a : !m
  }
  %r = async.await %future : !async.value<!m>
  %next = async.execute (%future as %inner: !async.value<!m>) { async.yield }
  // expected-fact: (base %r %future) (base %inner %future) (comes-from %r %a) (not (escapes %a))
  return
}

// -----

!m = memref<4xf32>
func.func private @consume(%c: i1, %p: !m) {
  scf.if %c { memref.dealloc %p : !m } else { func.call @consume(%c, %p) : (i1, !m) -> () }
  return  // expected-fact: (must-free %p)
}
func.func private @perhaps(%c: i1, %p: !m) {
  scf.if %c { memref.dealloc %p : !m }  // expected-fact: (may-free %p) (not (must-free %p))
  return
}
func.func private @passes(%c: i1, %p: !m) {
  call @perhaps(%c, %p) : (i1, !m) -> ()  // expected-fact: (freed-by @here %p)
  return  // expected-fact: (may-free %p) (not (must-free %p)) (escapes %p)
}
func.func @flagged(%c: i1, %p: !m) {
  %true = arith.constant true
  %false = arith.constant false
  %r, %owns = scf.if %c -> (!m, i1) {
    %new = memref.alloc() : !m
    scf.yield %new, %true : !m, i1
  } else {
    scf.yield %p, %false : !m, i1
  }
  scf.if %owns { memref.dealloc %r : !m }
  return  // expected-fact: (not (may-free %p))
}
