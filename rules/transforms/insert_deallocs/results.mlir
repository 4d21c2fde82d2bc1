// flags: --insert-deallocs
!m = memref<4xf32>

// CHECK-LABEL: @or_new
// CHECK-NOT: clone
func.func private @or_new(%c: i1, %p: !m) -> (!m, !m) {
  cf.cond_br %c, ^old, ^new
^old:
  return %p, %p : !m, !m
^new:
  %new = memref.alloc() : !m
  return %new, %new : !m, !m
}
func.func private @second(%p: !m, %q: !m) -> !m {
  %false = arith.constant false
  %r = arith.select %false, %p, %q : !m
  return %r : !m
}

// CHECK-LABEL: @caller
// CHECK: %differs = arith.cmpi ne
// CHECK-NEXT: call @second
// CHECK-NEXT: memref.dealloc %a
// CHECK-NEXT: scf.if %differs
// CHECK-NEXT: memref.dealloc %r
func.func @caller(%c: i1, %p: !m) {
  %a = memref.alloc() : !m
  %r, %same = call @or_new(%c, %a) : (i1, !m) -> (!m, !m)
  %s = call @second(%same, %p) : (!m, !m) -> !m
  memref.copy %s, %p : !m to !m
  return
}

// expected-warning @below {{a caller outside this file must compare addresses}}
func.func @perhaps_the_same(%c: i1) -> (!m, !m) {
  %a = memref.alloc() : !m
  %b = scf.if %c -> !m {
    scf.yield %a : !m
  } else {
    %new = memref.alloc() : !m
    scf.yield %new : !m
  }
  return %a, %b : !m, !m
}

// CHECK-LABEL: @two_results
// CHECK: memref.copy
// CHECK-NEXT: memref.dealloc %a
// CHECK-NEXT: scf.if %differs
// CHECK-NEXT: memref.dealloc %b
// CHECK-NOT: dealloc
func.func @two_results(%c: i1, %p: !m, %table: memref<!m>) {
  %a, %b = call @perhaps_the_same(%c) : (i1) -> (!m, !m)
  memref.copy %b, %p : !m to !m
  %first, %stored = call @perhaps_the_same(%c) : (i1) -> (!m, !m)
  memref.store %stored, %table[] : memref<!m>  // expected-fact: (escapes %first)
  return
}

memref.global "private" @table : !m = dense<0.0>
func.func private @or_table(%c: i1) -> !m {
  %r = scf.if %c -> !m {
    %new = memref.alloc() : !m
    scf.yield %new : !m
  } else {
    %table = memref.get_global @table : !m
    scf.yield %table : !m
  }
  return %r : !m
}
func.func private @between(%c: i1) -> !m {
  %r = call @or_table(%c) : (i1) -> !m
  return %r : !m
}
// CHECK-LABEL: @perhaps_a_global
// CHECK: %global = memref.get_global @table
// CHECK: scf.if %differs
func.func @perhaps_a_global(%c: i1) {
  %r = call @between(%c) : (i1) -> !m
  return
}

// -----

// What else these may return, their callers cannot name.
!m = memref<4xf32>
func.func private @or_loaded(%c: i1, %table: memref<!m>) -> !m {
  %r = scf.if %c -> !m {
    %new = memref.alloc() : !m
    scf.yield %new : !m
  } else {
    %loaded = memref.load %table[] : memref<!m>
    scf.yield %loaded : !m
  }
  return %r : !m
}
func.func private @new() -> !m {
  %new = memref.alloc() : !m
  return %new : !m
}
func.func private @or_stored(%c: i1, %table: memref<!m>) -> !m {
  cf.cond_br %c, ^stored, ^new
^stored:
  %stored = call @new() : () -> !m
  memref.store %stored, %table[] : memref<!m>
  return %stored : !m
^new:
  %new = memref.alloc() : !m
  return %new : !m
}
func.func private @replace(%c: i1, %p: !m) -> !m {
  cf.cond_br %c, ^same, ^new
^same:
  return %p : !m
^new:
  memref.dealloc %p : !m
  %new = memref.alloc() : !m
  return %new : !m
}
func.func private @or_replaced(%c: i1, %p: !m) -> !m {
  cf.cond_br %c, ^replaced, ^new
^replaced:
  %old = memref.alloc() : !m
  %replaced = call @replace(%c, %old) : (i1, !m) -> !m
  return %replaced : !m
^new:
  %new = memref.alloc() : !m
  return %new : !m
}
// CHECK-LABEL: @callers
// CHECK-NOT: dealloc
func.func @callers(%c: i1, %table: memref<!m>) {
  %a = call @or_loaded(%c, %table) : (i1, memref<!m>) -> !m
  %b = call @or_stored(%c, %table) : (i1, memref<!m>) -> !m
  return
}

// -----

!m = memref<4xf32>
func.func private @outside(!m) -> !m

// CHECK-LABEL: @declared
// CHECK: memref.copy
// CHECK-NEXT: memref.dealloc %a
// CHECK-NOT: dealloc
func.func private @declared(%p: !m, %table: memref<!m>) -> !m {
  %a = memref.alloc() : !m
  // expected-warning @below {{%r is not freed, since a declaration returns it}}
  %r = call @outside(%a) : (!m) -> !m
  memref.copy %r, %p : !m to !m
  %b = memref.alloc() : !m
  %returned = call @outside(%b) : (!m) -> !m
  %c = memref.alloc() : !m
  %stored = call @outside(%c) : (!m) -> !m  // expected-warning {{not-freed}}
  memref.store %stored, %table[] : memref<!m>
  return %returned : !m
}
