!t = tensor<4xf32>
!f = (!t) -> !t
func.func private @one(%p: !t) -> !t {
  return %p : !t
}
func.func private @two(%q: !t) -> !t {
  %far = bufferization.alloc_tensor() {memory_space = 2} : !t
  return %far : !t
}
func.func private @pick(%c: i1, %given: !f) -> !f {
  %own = func.constant @two : !f
  %chosen = arith.select %c, %own, %given : !f
  return %chosen : !f
}
func.func @functions(%c: i1, %other: !f) {
  %first = func.constant @one : !f
  %g = call @pick(%c, %first) : (i1, !f) -> !f
  %e = tensor.empty() : !t
  %r = call_indirect %g(%e) : !f
  // expected-fact: (space %r "2") (space %p "2") (space %q "2") (space %e "2")
  // expected-fact: (nested-type-source %given 0 %p) (not (nested-type-source %other _ _))
  return
}

// -----

!t = tensor<4xf32>
func.func @futures(%c: i1, %given: !async.value<!t>) {
  %done, %made = async.execute -> !async.value<!t> {
    %a = bufferization.alloc_tensor() {memory_space = 1} : !t
    async.yield %a : !t
  }
  %either = arith.select %c, %made, %given : !async.value<!t>
  %r = async.await %either : !async.value<!t>  // expected-fact: (space %r "1")
  return
}
