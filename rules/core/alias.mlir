!m = memref<4xf32>
memref.global "private" @board : !m
func.func private @given_one(%p: !m, %q: !m) {
  // expected-fact: (in-alias-class %p x) (in-alias-class %q x)
  return
}
func.func private @given_two(%p: !m, %q: !m) {
  // expected-fact: (in-alias-class %p x) (not (in-alias-class %q x))
  return
}
func.func private @makes() -> (!m, !m, !m) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  return %a, %a, %b : !m, !m, !m
}
func.func private @hands_back(%p: !m, %q: !m) -> (!m, !m) {
  return %p, %q : !m, !m
}
func.func @f() {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %view = memref.subview %a[0] [4] [1] : !m to !m
  %far = memref.memory_space_cast %a : !m to memref<4xf32, 1>
  // expected-fact: (viewed-from %view %a) (viewed-from %far %a) (in-alias-class %a x) (in-alias-class %far x)
  %t = bufferization.to_tensor %b : !m to tensor<4xf32>
  %back = bufferization.to_buffer %t : tensor<4xf32> to !m
  // expected-fact: (in-alias-class %b x) (in-alias-class %back x) (not (viewed-from %t _)) (not (viewed-from %back _))
  call @given_one(%a, %view) : (!m, !m) -> ()
  call @given_two(%a, %b) : (!m, !m) -> ()
  %x, %y, %z = call @makes() : () -> (!m, !m, !m)
  // expected-fact: (in-alias-class %x p) (in-alias-class %y p) (not (in-alias-class %z p))
  %a1, %a2 = call @hands_back(%a, %a) : (!m, !m) -> (!m, !m)
  %a3, %b1 = call @hands_back(%a, %b) : (!m, !m) -> (!m, !m)
  // expected-fact: (in-alias-class %a p) (in-alias-class %a3 p) (not (in-alias-class %b1 p))
  %g = memref.get_global @board : !m
  %h = memref.get_global @board : !m
  // expected-fact: (in-alias-class %g p) (in-alias-class %h p) (global-name %h %g)
  return
}

func.func private @alone(%p: !m, %q: !m) {
  // expected-fact: (not (may-alias %p %q))
  return
}
func.func private @stored_and_loaded(%p: !m, %q: !m) {
  // expected-fact: (may-alias %p %q)
  return
}
func.func private @stores(%cell: memref<!m>) -> !m {
  %new = memref.alloc() : !m
  memref.store %new, %cell[] : memref<!m>
  return %new : !m
}
func.func private @keeps(%p: !m, %cell: memref<!m>) {
  memref.store %p, %cell[] : memref<!m>
  return
}
func.func @public(%p: !m, %q: !m, %own: !m {llvm.noalias}, %cell: memref<!m>, %c: i1) {
  %g = memref.get_global @board : !m
  // expected-fact: (may-alias %p %q) (may-alias %g %p) (not (may-alias %p %own))
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %view = memref.cast %a : !m to memref<?xf32>
  // expected-fact: (may-alias %view %a) (not (may-alias %a %b)) (not (may-alias %a %p))
  call @alone(%a, %p) : (!m, !m) -> ()
  memref.store %b, %cell[] : memref<!m>
  %loaded = memref.load %cell[] : memref<!m>
  // expected-fact: (may-alias %loaded %b) (may-alias %b %loaded) (not (may-alias %loaded %a))
  call @stored_and_loaded(%b, %loaded) : (!m, !m) -> ()
  %kept = call @stores(%cell) : (memref<!m>) -> !m
  %lent = memref.alloca() : !m
  call @keeps(%lent, %cell) : (!m, memref<!m>) -> ()
  %again = memref.load %cell[] : memref<!m>
  // expected-fact: (may-alias %lent %again)
  // expected-fact: (may-alias %kept %again) (not (may-alias %kept %b))
  return
}
