// flags: --insert-deallocs
!m = memref<4xf32>

// CHECK-LABEL: @straight
// CHECK: %unused = memref.alloc
// CHECK-NEXT: memref.dealloc %unused
// CHECK: memref.copy %view
// CHECK-NEXT: memref.dealloc %a
// CHECK-NEXT: memref.copy %p
func.func @straight(%p: !m) {
  %unused = memref.alloc() : !m
  %a = memref.alloc() : !m
  memref.copy %p, %a : !m to !m
  %view = memref.cast %a : !m to memref<?xf32>
  memref.copy %view, %p : memref<?xf32> to !m
  memref.copy %p, %p : !m to !m
  return
}

// CHECK-LABEL: @in_nested_loops
// CHECK: memref.copy %inner, %a
// CHECK-NEXT: }
// CHECK-NEXT: memref.dealloc %inner
// CHECK-NEXT: }
// CHECK-NEXT: memref.dealloc %a
func.func @in_nested_loops(%n: index, %p: !m) {
  %a = memref.alloc() : !m
  scf.for %i = %n to %n step %n {
    %inner = memref.alloc() : !m
    memref.copy %p, %inner : !m to !m
    scf.for %j = %n to %n step %n {
      memref.copy %inner, %a : !m to !m
    }
  }
  return
}

// CHECK-LABEL: @in_a_later_block
// CHECK-NOT: memref.dealloc
// CHECK: memref.copy %a, %p
// CHECK-NEXT: memref.dealloc %a
func.func @in_a_later_block(%p: !m) {
  %a = memref.alloc() : !m
  memref.copy %p, %a : !m to !m
  cf.br ^next
^next:
  memref.copy %a, %p : !m to !m
  return
}

// CHECK-LABEL: @named_by_a_terminator
// CHECK: ^next(%same
// CHECK-NEXT: memref.dealloc %a
func.func @named_by_a_terminator() {
  %a = memref.alloc() : !m
  cf.br ^next(%a : !m)
^next(%same: !m):
  return
}
