// flags: --bufferize
!t = tensor<4xf32>
tosa.variable @state = dense<0.0> : !t

// CHECK-LABEL: @network
// CHECK-SAME: memref<4xf32
// CHECK: bufferization.to_tensor
// CHECK: tosa.maximum
func.func @network(%x: !t, %c: tensor<i1>) -> !t {
  // expected-warning @below {{tosa.maximum and 4 more operations keep their tensors}}
  %a = tosa.maximum %x, %x {nan_mode = IGNORE} : (!t, !t) -> !t  // expected-fact: (reads @here %x)
  %n = tosa.dim %a {axis = 0 : i32} : (!t) -> !tosa.shape<1>  // expected-fact: (not (reads @here _))
  %old = tosa.variable_read @state : !t
  tosa.variable_write @state, %a : !t
  // expected-fact: (flows @here %old %b)
  %b = tosa.cond_if %c (%p = %a) : tensor<i1> (!t) -> !t {
  ^bb0(%p: !t):
    tosa.yield %p : !t
  } else {
  ^bb0(%q: !t):
    tosa.yield %old : !t
  }
  // expected-fact: (flows @here %b %r) (flows @here %next %now)
  %r = tosa.while_loop (%now = %b) : (!t) -> !t {
    tosa.yield %c : tensor<i1>
  } do {
  ^bb0(%then: !t):
    %next = tosa.add %then, %a : (!t, !t) -> !t
    tosa.yield %next : !t
  }
  return %r : !t
}

// -----

func.func @moves(%t: tensor<4xf32>) {
  // expected-warning @below {{keeps its tensors}}
  %same = tosa.identity %t : (tensor<4xf32>) -> tensor<4xf32>  // expected-fact: (ignores-contents @here %t)
  return
}
