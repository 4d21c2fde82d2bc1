// flags: --insert-deallocs
!m = memref<4xf32>

// CHECK-LABEL: @after_the_last_use
// CHECK: %unused = memref.alloc
// CHECK-NEXT: memref.dealloc %unused
// CHECK: memref.copy
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: memref.dealloc %a
func.func @after_the_last_use(%c: i1, %n: index, %p: !m) {
  %unused = memref.alloc() : !m
  %a = memref.alloc() : !m
  scf.if %c {
    scf.for %i = %n to %n step %n {
      memref.copy %a, %p : !m to !m
    }
  }
  return
}

// CHECK-LABEL: @past_an_empty_region
// CHECK: memref.dealloc %inner
// CHECK-NEXT: }
// CHECK-NEXT: memref.dealloc %a
func.func @past_an_empty_region(%n: index) {
  %a = memref.alloc() : !m
  scf.forall (%i) in (%n) {
    %inner = memref.alloc() : !m
    memref.copy %a, %inner : !m to !m
  }
  return
}

// A join borrows if it can.
// CHECK-LABEL: @borrows
// CHECK-NOT: owns
// CHECK: memref.copy
// CHECK-NEXT: memref.dealloc %a
func.func @borrows(%c: i1, %p: !m) {
  %a = memref.alloc() : !m
  %r = arith.select %c, %a, %p : !m
  memref.copy %r, %p : !m to !m
  return
}

// CHECK-LABEL: @always_owned
// CHECK-NOT: owns
// CHECK: memref.copy %old, %new
// CHECK-NEXT: memref.dealloc %old
// CHECK: }
// CHECK-NEXT: memref.dealloc %last
func.func @always_owned(%n: index) {
  %first = memref.alloc() : !m
  %last = scf.for %i = %n to %n step %n iter_args(%old = %first) -> !m {
    %new = memref.alloc() : !m
    memref.copy %old, %new : !m to !m
    scf.yield %new : !m
  }
  return
}

// CHECK-LABEL: @lent_at_first
// CHECK: iter_args(%old = %first, %owns_old = %false)
// CHECK-NEXT: scf.if %owns_old
// CHECK: scf.yield %new, %true
// CHECK: memref.copy
// CHECK-NEXT: memref.dealloc %first
// CHECK-NEXT: scf.if %owns_last
func.func @lent_at_first(%n: index) {
  %first = memref.alloc() : !m
  %last = scf.for %i = %n to %n step %n iter_args(%old = %first) -> !m {
    %new = memref.alloc() : !m
    scf.yield %new : !m
  }
  memref.copy %last, %first : !m to !m
  return
}

// CHECK-LABEL: @select_takes_one
// CHECK: %r = scf.if %c
// CHECK-NEXT: memref.dealloc %b
// CHECK-NEXT: scf.yield %a
// CHECK: memref.dealloc %a
func.func @select_takes_one(%c: i1) -> !m {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %r = arith.select %c, %a, %b : !m
  return %r : !m
}

// CHECK-LABEL: @by_address
// CHECK: arith.cmpi ne
// CHECK: scf.if %owned
// CHECK-NEXT: memref.dealloc %a
func.func @by_address(%c: i1, %p: !m) {
  %out:2 = scf.execute_region -> (!m, !m) {
    %a = memref.alloc() : !m
    %r = arith.select %c, %a, %p : !m
    %s = arith.select %c, %p, %r : !m
    memref.copy %r, %a : !m to !m
    scf.yield %r, %s : !m, !m
  }
  memref.copy %out#0, %out#1 : !m to !m
  return
}

// CHECK-LABEL: @one_buffer_twice
// CHECK-NOT: owns
// CHECK: memref.copy
// CHECK-NEXT: memref.dealloc %x
// CHECK-NEXT: return
func.func @one_buffer_twice(%c: i1) {
  %x, %y = scf.execute_region -> (!m, !m) {
    %a = memref.alloc() : !m
    scf.yield %a, %a : !m, !m
  }
  memref.copy %y, %y : !m to !m
  return
}

// CHECK-LABEL: @edges
// CHECK: ^used:
// CHECK: ^join
// CHECK: return
// CHECK: memref.dealloc %a
// CHECK-NEXT: cf.br ^join
func.func @edges(%c: i1, %p: !m, %q: !m) {
  %a = memref.alloc() : !m
  cf.cond_br %c, ^used, ^join(%p, %q : !m, !m)
^used:
  %b = memref.alloc() : !m
  cf.br ^next(%a, %a : !m, !m)
^next(%u: !m, %v: !m):
  memref.copy %u, %b : !m to !m
  cf.br ^join(%b, %q : !m, !m)
^dead:
  memref.copy %a, %p : !m to !m
  return
^join(%x: !m, %y: !m):
  return
}

// CHECK-LABEL: @handed_out_unused
// CHECK: %new = memref.alloc
// CHECK-NEXT: memref.dealloc %a
// CHECK: scf.yield %a, %a
// CHECK-NEXT: }
// CHECK-NEXT: memref.dealloc %r#1
// CHECK-NEXT: return
func.func @handed_out_unused(%c: i1) {
  %a = memref.alloc() : !m
  %r:2 = scf.if %c -> (!m, !m) {
    %new = memref.alloc() : !m
    scf.yield %a, %new : !m, !m
  } else {
    scf.yield %a, %a : !m, !m
  }
  return
}

// CHECK-LABEL: @lent_twice
// CHECK: iter_args(%x = %a, %y = %a, %owns_x = %false, %owns_y = %false)
func.func @lent_twice(%n: index) {
  %a = memref.alloc() : !m
  %r:2 = scf.for %i = %n to %n step %n iter_args(%x = %a, %y = %a) -> (!m, !m) {
    %new = memref.alloc() : !m
    scf.yield %y, %new : !m, !m
  }
  return
}

// CHECK-LABEL: @two_deallocators
// CHECK: gpu.dealloc %r
// CHECK: memref.dealloc %r
func.func @two_deallocators(%c: i1, %d: i1) {
  %r = scf.if %c -> !m {
    %heap = memref.alloc() : !m
    scf.yield %heap : !m
  } else {
    %device = gpu.alloc () : !m
    scf.yield %device : !m
  }
  %s = scf.execute_region -> !m {
    %new = memref.alloc() : !m
    %t = arith.select %d, %r, %new : !m
    scf.yield %t : !m
  }
  return
}

// -----

// The program's own frees stay.
!m = memref<4xf32>

// CHECK-LABEL: @other_branch
// CHECK-NOT: owns
// CHECK: } else {
// CHECK-NEXT: memref.dealloc %a
func.func @other_branch(%c: i1) {
  %a = memref.alloc() : !m
  scf.if %c {
    memref.dealloc %a : !m
  }
  return
}

// CHECK-LABEL: @freed_in_some_round
// CHECK: iter_args(%owns_a{{.*}} = %true)
// CHECK: scf.yield %false
// CHECK: scf.if %owns_a
// CHECK-NEXT: memref.dealloc %a
func.func @freed_in_some_round(%n: index) {
  %a = memref.alloc() : !m
  scf.for %i = %n to %n step %n {
    %now = arith.cmpi eq, %i, %n : index
    scf.if %now {
      memref.dealloc %a : !m
    }
  }
  return
}

// CHECK-LABEL: @perhaps_this_one
// CHECK: arith.cmpi ne
// CHECK-NEXT: memref.dealloc %r
// CHECK-NEXT: scf.if %differs
func.func @perhaps_this_one(%c: i1, %p: !m) {
  %a = memref.alloc() : !m
  %r = arith.select %c, %a, %p : !m
  memref.copy %a, %r : !m to !m
  memref.dealloc %r : !m
  return
}

// CHECK-LABEL: @handed_on_dangling
// CHECK: scf.if %owns_r
func.func @handed_on_dangling(%c: i1) {
  %r = scf.execute_region -> !m {
    %a = memref.alloc() : !m
    scf.if %c { memref.dealloc %a : !m }
    scf.yield %a : !m
  }
  return
}

// -----

// Nothing outside ^orphan may name its values.
!m = memref<4xf32>
// CHECK-LABEL: @unreachable
// CHECK-NOT: dealloc %lost
// CHECK: return
func.func @unreachable(%c: i1, %p: !m) {
  %a = memref.alloc() : !m
  cf.cond_br %c, ^exit(%p : !m), ^exit(%a : !m)
^orphan:
  %lost = scf.execute_region -> !m {
    %inner = memref.alloc() : !m
    scf.yield %inner : !m
  }
  cf.br ^exit(%lost : !m)
^exit(%r: !m):
  memref.copy %r, %p : !m to !m
  return
}

// -----

// What cannot carry a flag is left alone.
!m = memref<4xf32>

// CHECK-LABEL: @in_a_future
// CHECK-NOT: dealloc
func.func private @in_a_future(%c: i1, %p: !m) -> !m {
  %done, %future = async.execute -> !async.value<!m> {
    %a = memref.alloc() : !m
    %r = arith.select %c, %a, %p : !m
    memref.copy %r, %a : !m to !m
    async.yield %r : !m
  }
  %r = async.await %future : !async.value<!m>
  %s = arith.select %c, %r, %p : !m
  memref.copy %r, %p : !m to !m
  return %s : !m
}
// CHECK-LABEL: @in_threads
// CHECK-NOT: owns
func.func @in_threads(%c: i1, %n: index, %p: !m) {
  %a = memref.alloc() : !m
  scf.forall (%i) in (%n) {
    %now = arith.cmpi eq, %i, %n : index
    scf.if %now { memref.dealloc %a : !m }
  }
  memref.copy %a, %p : !m to !m
  return
}

// -----

// A long chain frees as it goes.
!m = memref<4xf32>
// CHECK-LABEL: @chain
// CHECK: %r1 = scf.if %c
func.func @chain(%c: i1) {
  %r0 = memref.alloc() : !m
  %a1 = memref.alloc() : !m
  %r1 = arith.select %c, %r0, %a1 : !m
  %a2 = memref.alloc() : !m
  %r2 = arith.select %c, %r1, %a2 : !m
  %a3 = memref.alloc() : !m
  %r3 = arith.select %c, %r2, %a3 : !m
  %a4 = memref.alloc() : !m
  %r4 = arith.select %c, %r3, %a4 : !m
  %a5 = memref.alloc() : !m
  %r5 = arith.select %c, %r4, %a5 : !m
  %a6 = memref.alloc() : !m
  %r6 = arith.select %c, %r5, %a6 : !m
  %a7 = memref.alloc() : !m
  %r7 = arith.select %c, %r6, %a7 : !m
  %a8 = memref.alloc() : !m
  %r8 = arith.select %c, %r7, %a8 : !m
  return
}

// -----

// CHECK-LABEL: @without_a_rank
// CHECK: %ranked = memref.reinterpret_cast %r to offset: [0], sizes: [], strides: []
// CHECK-NEXT: gpu.dealloc %ranked : memref<f32>
func.func @without_a_rank(%c: i1) {
  %r = scf.execute_region -> memref<*xf32> {
    %d = gpu.alloc () : memref<4xf32>
    %view = memref.cast %d : memref<4xf32> to memref<*xf32>
    scf.yield %view : memref<*xf32>
  }
  return
}

// -----

// An unknown branch is fine as long as it need not change.
!m = memref<4xf32>
// CHECK-LABEL: @unknown_branches
// CHECK-NOT: owns
// CHECK-NOT: dealloc %on_one_way
// CHECK: ^end:
// CHECK: memref.dealloc %fine
// CHECK-NOT: ^bb
func.func @unknown_branches(%p: !m, %q: !m) {
  %fine = memref.alloc() : !m
  %on_one_way = memref.alloc() : !m
  "odd.fork"()[^use, ^end] : () -> ()
^use:
  memref.copy %on_one_way, %p : !m to !m
  cf.br ^end
^end:
  memref.copy %fine, %q : !m to !m
  return
}
// CHECK-LABEL: @unknown_flags
// CHECK-NOT: owns
// CHECK-NOT: dealloc %r
func.func @unknown_flags(%c: i1, %p: !m, %q: !m) {
  %partly = memref.alloc() : !m
  cf.cond_br %c, ^known, ^unknown
^known:
  %new = memref.alloc() : !m
  memref.dealloc %partly : !m
  cf.br ^join(%new : !m)
^unknown:
  "odd.jump"(%p)[^join] : (!m) -> ()
^join(%r: !m):
  memref.copy %r, %q : !m to !m
  %rank = memref.rank %partly : !m
  return
}

// -----

// A flag needs no block arguments in code that does not mention its buffer.
// CHECK-LABEL: @flag_past_a_diamond
// CHECK: ^merged(%[[OWNS:.*]]: i1):
// CHECK: ^end:
// CHECK-NEXT: memref.store
// CHECK-NEXT: scf.if %[[OWNS]]
// CHECK-NEXT: memref.dealloc %a
func.func @flag_past_a_diamond(%c: i1, %d: i1, %x: f32) {
  %a = memref.alloc() : memref<f32>
  cf.cond_br %c, ^free, ^merged
^free:
  memref.dealloc %a : memref<f32>
  cf.br ^merged
^merged:
  cf.cond_br %d, ^side, ^end
^side:
  cf.br ^end
^end:
  memref.store %x, %a[] : memref<f32>
  return
}

// -----

// A buffer that is made inside a loop and used after it is not live across the loop.
// CHECK-LABEL: @made_in_the_last_iteration
// CHECK: cf.cond_br %c, ^[[AGAIN:.*]], ^done
// CHECK: memref.store
// CHECK-NEXT: memref.dealloc %a
// CHECK: ^[[AGAIN]]:
// CHECK-NEXT: memref.dealloc %a
func.func @made_in_the_last_iteration(%c: i1, %x: f32) {
  cf.br ^loop
^loop:
  %a = memref.alloc() : memref<f32>
  cf.cond_br %c, ^loop, ^done
^done:
  memref.store %x, %a[] : memref<f32>
  return
}
