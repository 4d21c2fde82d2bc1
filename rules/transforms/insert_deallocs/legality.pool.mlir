// flags: --insert-deallocs --rules legality.pool.facts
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

// Nothing says how to free the first, or how to add a flag to this loop.
// CHECK-NOT: dealloc
func.func @left_alone(%q: !m) {
  %odd = "odd.make"() : () -> !m  // expected-fact: (leaked %odd)
  %last = "odd.repeat"(%q) ({
  ^bb0(%old: !m):
    %new = memref.alloc() : !m  // expected-fact: (leaked %new)
    "odd.next"(%new) : (!m) -> ()
  }) : (!m) -> !m
  return
}

// CHECK-LABEL: @own_waiter
// CHECK: "odd.wait"(%t) : (!odd.event) -> ()
// CHECK-NEXT: memref.dealloc %a
func.func @own_waiter() {
  %a = memref.alloc() : !m
  %t = "odd.start"(%a) : (!m) -> !odd.event
  return
}

// No rule says how to wait for this token, so neither callee nor caller frees anything.
// CHECK-NOT: await
// CHECK-NOT: dealloc
func.func private @starts(%p: !m) -> !m {
  %t = "odd.start"(%p) : (!m) -> !odd.token
  %new = memref.alloc() : !m
  %u = "odd.start"(%new) : (!m) -> !odd.token
  return %new : !m
}
func.func @no_waiter() {
  %a = memref.alloc() : !m
  %r = call @starts(%a) : (!m) -> !m
  return
}
