!m = memref<4xf32>
func.func private @fresh() -> !m {
  %new = memref.alloc() : !m
  return %new : !m  // expected-fact: (returns-fresh _ "heap")
}
func.func @never(%c: i1) {
  %a = memref.alloc() : !m  // expected-warning {{%a is neither freed nor handed on}}
  %d = gpu.alloc () : !m  // expected-warning {{leak}}
  %r = call @fresh() : () -> !m  // expected-warning {{leak}}
  %stack = memref.alloca() : !m
  return  // expected-fact: (leaked %r) (not (leaked %stack))
}
func.func @one_path(%c: i1) {
  %a = memref.alloc() : !m  // expected-warning {{not freed or handed on along every path}}
  scf.if %c { memref.dealloc %a : !m }  // expected-note {{nothing frees it on a path}}
  return
}
func.func @the_other_one(%c: i1) -> !m {
  %a = memref.alloc() : !m  // expected-warning {{leak}}
  %b = memref.alloc() : !m  // expected-warning {{leak}}
  %r = arith.select %c, %a, %b : !m
  return %r : !m
}
func.func @earlier_rounds(%n: index, %p: !m) {
  %last = scf.for %i = %n to %n step %n iter_args(%old = %p) -> !m {
    %new = memref.alloc() : !m  // expected-warning {{leak}}
    scf.yield %new : !m
  }
  memref.dealloc %last : !m
  return
}
func.func @under_neither_name(%c: i1, %d: i1, %e: i1, %p: !m) {
  %a = memref.alloc() : !m  // expected-warning {{leak}}
  %r = arith.select %c, %a, %p : !m
  scf.if %d { memref.dealloc %a : !m } else { scf.if %e { memref.dealloc %r : !m } }
  return
}

// -----

// Nothing leaks here.
!m = memref<4xf32>
%outside = memref.alloc() : !m
func.func @aborts(%c: i1) {
  %a = memref.alloc() : !m
  cf.cond_br %c, ^good, ^bad
^bad:
  ub.unreachable
^good:
  memref.dealloc %a : !m
  return
}
func.func @flags(%c: i1, %k: i32, %p: !m) {
  %true = arith.constant true
  %false = arith.constant false
  %a = memref.alloc() : !m
  cf.switch %k : i32, [default: ^join(%a, %true : !m, i1), 1: ^own]
^own:
  memref.dealloc %a : !m
  cf.cond_br %c, ^join(%p, %false : !m, i1), ^join(%p, %false : !m, i1)
^join(%r: !m, %owns: i1):
  scf.if %owns { memref.dealloc %r : !m }
  return
}
func.func @same_condition(%c: i1, %p: !m) {
  %r = scf.if %c -> !m {
    %new = memref.alloc() : !m
    scf.yield %new : !m
  } else {
    scf.yield %p : !m
  }
  scf.if %c { memref.dealloc %r : !m }
  return
}
func.func @past_an_unknown_region(%c: i1) {
  %a = memref.alloc() : !m
  "test.later"() ({ "test.end"() : () -> () }) : () -> ()
  scf.if %c { memref.dealloc %a : !m } else { memref.dealloc %a : !m }
  return
}
func.func @clones_under_another_guard(%c: i1, %p: !m) -> !m {
  %true = arith.constant true
  %false = arith.constant false
  %d = "test.decide"() : () -> i1
  scf.if %d { }
  cf.cond_br %d, ^work, ^fail
^fail:
  ub.unreachable
^work:
  %r, %owns = scf.if %c -> (!m, i1) {
    %new = memref.alloc() : !m
    scf.yield %new, %true : !m, i1
  } else {
    scf.yield %p, %false : !m, i1
  }
  %fresh = scf.if %owns -> !m {
    scf.yield %r : !m
  } else {
    %clone = bufferization.clone %r : !m to !m
    scf.yield %clone : !m
  }
  return %fresh : !m  // expected-fact: (not (may-return _ %p))
}
func.func @awaited() {
  %done, %future = async.execute -> !async.value<!m> {
    %a = memref.alloc() : !m
    async.yield %a : !m
  }
  %r = async.await %future : !async.value<!m>
  memref.dealloc %r : !m
  return
}
func.func @one_lane(%lane: index, %p: !m) {
  %a = memref.alloc() : !m
  gpu.warp_execute_on_lane_0(%lane)[32] args(%a : !m) {
  ^bb0(%inner: !m):
    gpu.yield
  }
  memref.dealloc %a : !m
  return
}

// -----

// A caller cannot know how to free this result.
!m = memref<4xf32>
func.func private @either(%c: i1) -> !m {
  %r = scf.if %c -> !m {
    %heap = memref.alloc() : !m
    scf.yield %heap : !m
  } else {
    %device = gpu.alloc () : !m
    scf.yield %device : !m
  }
  return %r : !m
}
func.func @caller(%c: i1) {
  %r = call @either(%c) : (i1) -> !m  // expected-fact: (not (owned %r _))
  return
}

// -----

gpu.module @kernels {
  gpu.func @shared() kernel {
    %named = memref.alloc() : memref<4xf32, #gpu.address_space<workgroup>>
    %numbered = memref.alloc() : memref<4xf32, 3>
    gpu.return
  }
}
func.func @launch(%n: index) {
  gpu.launch blocks(%x, %y, %z) in (%gx = %n, %gy = %n, %gz = %n) threads(%i, %j, %k) in (%sx = %n, %sy = %n, %sz = %n) {
    %numbered = memref.alloc() : memref<4xf32, 3>
    gpu.terminator
  }
  %on_host = memref.alloc() : memref<4xf32, 3>  // expected-warning {{leak}}
  return
}
