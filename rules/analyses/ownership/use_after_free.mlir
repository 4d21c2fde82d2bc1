!m = memref<4xf32>
func.func @straight(%i: index) -> !m {
  // expected-note @below {{%a is allocated here}}
  %a = memref.alloc() : !m
  // expected-note @below {{%view is a view of %a}}
  %view = memref.cast %a : !m to memref<?xf32>
  %before = memref.load %view[%i] : memref<?xf32>
  memref.dealloc %a : !m  // expected-note {{freed here}}
  %size = memref.dim %view, %i : memref<?xf32>
  "test.take"(%a) : (!m) -> ()
  %x = memref.load %view[%i] : memref<?xf32>  // expected-error {{use-after-free}}
  // expected-fact: (may-dangle %x %view) (not (may-dangle %before _))
  memref.dealloc %a : !m  // expected-error {{double-free}}
  return %a : !m  // expected-error {{returns-freed}}
}
func.func @blocks_out_of_order(%i: index) {
  cf.br ^first
^second:
  %x = memref.load %a[%i] : !m  // expected-error {{use-after-free}}
  return
^first:
  %a = memref.alloc() : !m
  memref.dealloc %a : !m
  cf.br ^second
}
func.func @freed_in_the_last_block(%i: index) {
  cf.br ^first
^second:
  %x = memref.load %a[%i] : !m
  cf.br ^last
^first:
  %a = memref.alloc() : !m
  cf.br ^second
^last:
  memref.dealloc %a : !m
  %y = memref.load %a[%i] : !m  // expected-error {{use-after-free}}
  return
}
func.func @grown(%p: !m, %i: index) -> !m {
  %more = memref.realloc %p : !m to !m
  %x = memref.load %p[%i] : !m  // expected-error {{use-after-free}}
  return %more : !m
}

// -----

!m = memref<4xf32>
func.func @branches(%c: i1, %d: i1, %i: index, %p: !m, %q: !m) {
  scf.if %c { memref.dealloc %p : !m }
  %x = memref.load %p[%i] : !m  // expected-warning {{use-after-free}}
  scf.if %d { memref.dealloc %q : !m } else { memref.dealloc %q : !m }
  %y = memref.load %q[%i] : !m  // expected-error {{use-after-free}}
  return
}
func.func @loop(%n: index, %p: !m) {
  scf.for %i = %n to %n step %n {
    memref.dealloc %p : !m  // expected-warning {{double-free}}
  }
  return
}
func.func @selects(%c: i1, %i: index, %p: !m, %q: !m) {
  // expected-note @below {{%r may be %p}}
  %r = arith.select %c, %p, %q : !m
  memref.dealloc %p : !m
  %x = memref.load %r[%i] : !m  // expected-warning {{use-after-free}}
  memref.dealloc %q : !m
  %y = memref.load %r[%i] : !m  // expected-error {{use-after-free}}
  memref.dealloc %q : !m  // expected-error {{double-free}}
  return
}
func.func @stale_round(%n: index, %p: !m) {
  %last = scf.for %i = %n to %n step %n iter_args(%old = %p) -> !m {
    %new = memref.alloc() : !m
    memref.dealloc %new : !m
    %x = memref.load %old[%i] : !m  // expected-warning {{use-after-free}}
    scf.yield %new : !m
  }
  return
}
func.func @swaps(%n: index) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %r:2 = scf.for %i = %n to %n step %n iter_args(%x = %a, %y = %b) -> (!m, !m) {
    scf.yield %y, %x : !m, !m
  }
  memref.dealloc %r#0 : !m
  memref.dealloc %r#1 : !m
  return
}

// -----

// Conditions that belong together.
!m = memref<4xf32>
func.func @tested_twice(%c: i1, %i: index) {
  %true = arith.constant true
  %a = memref.alloc() : !m
  scf.if %c { memref.dealloc %a : !m }
  %not = arith.xori %c, %true : i1
  cf.cond_br %not, ^kept, ^done
^kept:
  scf.for %j = %i to %i step %i { %x = memref.load %a[%j] : !m }
  memref.dealloc %a : !m
  cf.br ^done
^done:
  return
}
func.func @decided_early(%i: index, %c: i1) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %small = arith.cmpi ult, %i, %i : index
  %r = arith.select %small, %a, %b : !m
  scf.if %small { memref.dealloc %b : !m } else { memref.dealloc %a : !m }
  memref.dealloc %r : !m
  return
}
func.func @computed(%c: i1, %d: i1, %p: !m) {
  %false = arith.constant false
  %both = arith.andi %c, %d : i1
  %any = arith.ori %c, %d : i1
  scf.if %both { memref.dealloc %p : !m }
  scf.if %false {
    memref.dealloc %p : !m
    %never = memref.alloc() : !m
  }
  scf.if %any { memref.dealloc %p : !m }  // expected-warning {{double-free}}
  return
}

// -----

// Where addresses decide, the program is trusted.
!m = memref<4xf32>
func.func private @by_address(%c: i1) -> !m {
  %a = memref.alloc() : !m
  %stack = memref.alloca() : !m
  %r = arith.select %c, %a, %stack : !m
  %one = memref.extract_aligned_pointer_as_index %a : !m -> index
  %other = memref.extract_aligned_pointer_as_index %r : !m -> index
  %same = arith.cmpi eq, %one, %other : index
  scf.if %same {} else { memref.dealloc %a : !m }
  return %r : !m
}
func.func @caller(%c: i1) {
  %r = call @by_address(%c) : (i1) -> !m  // expected-fact: (escapes %r)
  return
}
func.func @upstream(%c: i1, %p: !m, %q: !m) {
  %true = arith.constant true
  %kept = bufferization.dealloc (%p : !m) if (%true) retain (%q : !m)
  bufferization.dealloc (%p : !m) if (%c)
  bufferization.dealloc (%p, %q : !m, !m) if (%true, %true)
  %clone = bufferization.clone %q : !m to !m
  bufferization.dealloc (%clone : !m) if (%true)
  memref.dealloc %clone : !m  // expected-error {{double-free}}
  return
}

// -----

!m = memref<4xf32>
func.func private @declared(%p: !m)
func.func private @release(%p: !m) {
  memref.dealloc %p : !m  // expected-note {{the callee frees it here}}
  return
}
func.func private @peek(%p: !m, %i: index) {
  %x = memref.load %p[%i] : !m
  return
}
func.func private @ignore(%p: !m) { return }
func.func private @or_new(%c: i1, %p: !m) -> !m {
  cf.cond_br %c, ^old, ^new
^old:
  return %p : !m
^new:
  %new = memref.alloc() : !m
  return %new : !m
}
func.func @calls(%c: i1, %i: index) -> !m {
  %a = memref.alloc() : !m
  call @release(%a) : (!m) -> ()  // expected-note {{freed by this call}}
  call @ignore(%a) : (!m) -> ()
  call @peek(%a, %i) : (!m, index) -> ()  // expected-error {{use-after-free}}
  call @declared(%a) : (!m) -> ()  // expected-warning {{use-after-free}}
  call @release(%a) : (!m) -> ()  // expected-error {{double-free}}
  %r = call @or_new(%c, %a) : (i1, !m) -> !m
  return %r : !m  // expected-warning {{returns-freed}}
}

// -----

// Parameters overlap only if a caller says so, and results if their function does.
!m = memref<4xf32>
func.func private @apart(%p: !m, %q: !m) {
  memref.dealloc %p : !m
  memref.dealloc %q : !m
  return
}
func.func private @together(%p: !m, %q: !m) {
  memref.dealloc %p : !m
  memref.dealloc %q : !m  // expected-warning {{double-free}}
  return
}
func.func private @two(%c: i1) -> (!m, !m) {
  %a = memref.alloc() : !m
  %b = scf.if %c -> !m {
    scf.yield %a : !m
  } else {
    %new = memref.alloc() : !m
    scf.yield %new : !m
  }
  return %a, %b : !m, !m
}
func.func @overlaps(%c: i1, %p: !m, %q: !m, %r: !m) {
  call @apart(%p, %q) : (!m, !m) -> ()
  call @together(%r, %r) : (!m, !m) -> ()
  %a, %b = call @two(%c) : (i1) -> (!m, !m)
  memref.dealloc %a : !m
  memref.dealloc %b : !m  // expected-warning {{double-free}}
  return
}

// -----

!m = memref<4xf32>
memref.global @table : !m
func.func private @release(%p: !m) {
  memref.dealloc %p : !m
  return
}
func.func private @either_way(%c: i1, %p: !m) {
  scf.if %c { memref.dealloc %p : !m } else { gpu.dealloc %p : !m }
  return
}
func.func private @shared() -> !m {
  %g = memref.get_global @table : !m  // expected-note {{%g comes from here}}
  return %g : !m
}
func.func @invalid(%c: i1, %p: !m) {
  %stack = memref.alloca() : !m
  memref.dealloc %stack : !m  // expected-error {{is on the stack [invalid-free]}}
  %g = call @shared() : () -> !m
  memref.dealloc %g : !m  // expected-error {{is a global [invalid-free]}}
  %heap = memref.alloc() : !m
  gpu.dealloc %heap : !m  // expected-error {{needs memref.dealloc [invalid-free]}}
  %device = gpu.alloc () : !m
  call @release(%device) : (!m) -> ()  // expected-error {{needs gpu.dealloc [invalid-free]}}
  %other = gpu.alloc () : !m
  call @either_way(%c, %other) : (i1, !m) -> ()  // expected-warning {{invalid-free}}
  %second = memref.alloca() : !m
  %r = arith.select %c, %second, %p : !m
  memref.dealloc %r : !m  // expected-warning {{may be on the stack [invalid-free]}}
  return
}

// -----

!m = memref<4xf32>
func.func @stack(%c: i1, %p: !m) -> (!m, !m) {
  %a = memref.alloca() : !m
  %r = arith.select %c, %a, %p : !m
  // expected-warning @+2 {{%r is returned, but may be on this function's stack}}
  // expected-error @+1 {{%a is returned, but is on this function's stack}}
  return %a, %r : !m, !m
}
func.func @scopes(%c: i1, %i: index, %p: !m) {
  // expected-note @below {{its life ends with this scope}}
  %gone, %perhaps = memref.alloca_scope -> (!m, !m) {
    %a = memref.alloca() : !m
    %r = scf.if %c -> !m {
      %b = memref.alloca() : !m
      scf.yield %b : !m
    } else {
      scf.yield %p : !m
    }
    %fine = memref.load %r[%i] : !m
    memref.alloca_scope.return %a, %r : !m, !m
  }
  %x = memref.load %gone[%i] : !m  // expected-error {{use-after-free}}
  %later = arith.select %c, %perhaps, %p : !m
  %y = memref.load %later[%i] : !m  // expected-warning {{use-after-free}}
  return
}

// -----

!m = memref<4xf32, 1>
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @peek(%p: !m, %unused: !m) kernel {
      %i = gpu.thread_id x
      %x = memref.load %p[%i] : !m
      gpu.return
    }
  }
  func.func @launches(%n: index, %p: !m) {
    %a = gpu.alloc () : !m
    gpu.dealloc %a : !m
    gpu.launch_func @kernels::@peek blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%p : !m, %a : !m)
    // expected-error @below {{use-after-free}}
    gpu.launch_func @kernels::@peek blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !m, %p : !m)
    gpu.launch blocks(%x, %y, %z) in (%gx = %n, %gy = %n, %gz = %n) threads(%i, %j, %k) in (%sx = %n, %sy = %n, %sz = %n) {
      %v = memref.load %a[%i] : !m  // expected-error {{use-after-free}}
      gpu.terminator
    }
    return
  }
}
