// flags: --plan-memory --disable leak
func.func private @use(memref<4xf32>)

// CHECK-LABEL: func.func @flag
// CHECK: %arena = memref.alloc()
// CHECK-NOT: scf.if %owned
// CHECK: memref.dealloc %arena
// CHECK-NOT: dealloc
func.func @flag(%c: i1, %borrowed: memref<4xf32>) {
  %true = arith.constant true
  %false = arith.constant false
  %r, %owned = scf.if %c -> (memref<4xf32>, i1) {
    %new = memref.alloc() : memref<4xf32>
    scf.yield %new, %true : memref<4xf32>, i1
  } else {
    scf.yield %borrowed, %false : memref<4xf32>, i1
  }
  call @use(%r) : (memref<4xf32>) -> ()
  scf.if %owned {
    memref.dealloc %r : memref<4xf32>
  }
  return
}

// CHECK-LABEL: func.func @shared_with_a_dynamic_buffer
// CHECK-NOT: memref.view
// CHECK: memref.dealloc %r
func.func @shared_with_a_dynamic_buffer(%c: i1, %n: index) {
  %r = scf.if %c -> memref<?xf32> {
    // expected-remark @below {{its free may also be that of a buffer which is not planned}}
    %static = memref.alloc() : memref<4xf32>
    %cast = memref.cast %static : memref<4xf32> to memref<?xf32>
    scf.yield %cast : memref<?xf32>
  } else {
    %dynamic = memref.alloc(%n) : memref<?xf32>
    scf.yield %dynamic : memref<?xf32>
  }
  memref.dealloc %r : memref<?xf32>
  return
}

// CHECK-LABEL: func.func @shared_with_a_parameter
// CHECK-NOT: memref.view
// CHECK: memref.dealloc %r
func.func @shared_with_a_parameter(%c: i1, %given: memref<4xf32>) {
  %r = scf.if %c -> memref<4xf32> {
    %new = memref.alloc() : memref<4xf32>
    scf.yield %new : memref<4xf32>
  } else {
    scf.yield %given : memref<4xf32>
  }
  memref.dealloc %r : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @in_one_branch
// CHECK-NEXT: scf.if %c {
// CHECK-NEXT: %arena = memref.alloc()
// CHECK: call @use
// CHECK-NEXT: memref.dealloc %arena
// CHECK-NEXT: call @in_one_branch
func.func @in_one_branch(%c: i1) {
  scf.if %c {
    %a = memref.alloc() : memref<4xf32>
    func.call @use(%a) : (memref<4xf32>) -> ()
    memref.dealloc %a : memref<4xf32>
    func.call @in_one_branch(%c) : (i1) -> ()
  }
  return
}

// CHECK-LABEL: func.func @two_exits
// CHECK: memref.dealloc %arena
// CHECK-NEXT: return
// CHECK: memref.dealloc %arena
// CHECK-NEXT: return
func.func @two_exits(%c: i1) {
  %a = memref.alloc() : memref<4xf32>
  cf.cond_br %c, ^used, ^unused
^used:
  call @use(%a) : (memref<4xf32>) -> ()
  return
^unused:
  return
}

// CHECK-LABEL: func.func @around_a_recursion
// CHECK: memref.dealloc %arena :
// CHECK: call @around_a_recursion
// CHECK: %arena_0 = memref.alloc()
// CHECK: memref.dealloc %arena_0 :
func.func @around_a_recursion(%c: i1) {
  %a = memref.alloc() : memref<4xf32>
  call @use(%a) : (memref<4xf32>) -> ()
  scf.if %c {
    func.call @around_a_recursion(%c) : (i1) -> ()
  }
  %b = memref.alloc() : memref<4xf32>
  call @use(%b) : (memref<4xf32>) -> ()
  return
}

// CHECK-LABEL: func.func @in_one_block
// CHECK: ^rare:
// CHECK-NEXT: %arena = memref.alloc()
// CHECK: memref.dealloc %arena
// CHECK-NEXT: cf.br ^end
func.func @in_one_block(%c: i1) {
  cf.cond_br %c, ^rare, ^end
^rare:
  %a = memref.alloc() : memref<4xf32>
  call @use(%a) : (memref<4xf32>) -> ()
  cf.br ^end
^end:
  return
}

// -----

// A flag keeps the callee from freeing what it has borrowed, so the caller's buffer is planned.
func.func private @borrow(%given: memref<4xf32>, %c: i1) {
  %true = arith.constant true
  %false = arith.constant false
  %m, %owns = scf.if %c -> (memref<4xf32>, i1) {
    %new = memref.alloc() : memref<4xf32>
    scf.yield %new, %true : memref<4xf32>, i1
  } else {
    scf.yield %given, %false : memref<4xf32>, i1
  }
  scf.if %owns {
    memref.dealloc %m : memref<4xf32>
  }
  return
}
// CHECK-LABEL: @lend(
// CHECK: %lent = memref.view
func.func @lend(%c: i1) {
  %lent = memref.alloc() : memref<4xf32>
  call @borrow(%lent, %c) : (memref<4xf32>, i1) -> ()
  memref.dealloc %lent : memref<4xf32>
  return
}
