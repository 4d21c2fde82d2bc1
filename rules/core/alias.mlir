// Work for a queue is what asks for pools here.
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
  gpu.wait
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
