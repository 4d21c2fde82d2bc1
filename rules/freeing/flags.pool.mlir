// flags: --insert-deallocs --rules flags.pool.facts
!m = memref<4xf32>

// Of several deallocators, the one that is stated first is written.
// CHECK-LABEL: @own_deallocator
// CHECK: "pool.give"(%a) : (memref<4xf32>) -> ()
// CHECK: memref.dealloc %b
func.func @own_deallocator() {
  %a = "pool.take"() : () -> !m
  %b = memref.alloc() : !m
  return
}

// Nothing says how to free or to clone these, or how to add a flag to this loop.
// CHECK-NOT: dealloc
// CHECK-NOT: clone
// CHECK-NOT: pool.give
func.func @left_alone(%c: i1, %p: !m, %q: !m) -> !m {
  %odd = "odd.make"() : () -> !m  // expected-fact: (leaked %odd)
  %last = "odd.repeat"(%q) ({
  ^bb0(%old: !m):
    %new = memref.alloc() : !m  // expected-fact: (leaked %new)
    "odd.next"(%new) : (!m) -> ()
  }) : (!m) -> !m
  %a = "pool.take"() : () -> !m
  %r = arith.select %c, %a, %p : !m
  return %r : !m
}
