// flags: --must-infer-memory-space

// An origin is reported, but not what is made from it.
!t = tensor<4xf32>
func.func @origins(%c: i1, %x: f32, %m: memref<4xf32>) {
  // expected-error @below {{could not infer memory space [space-unknown]}}
  // expected-note @below {{nothing places %a, and there is no default space}}
  %a = tensor.empty() : !t
  %view = tensor.cast %a : !t to !t
  %b = tensor.empty() : !t  // expected-error {{[space-unknown]}}
  %joined = arith.select %c, %view, %b : !t
  %r = math.exp %joined : !t
  %s = math.exp %r : !t
  // expected-fact: (not (space %a _)) (not (space %s _))
  return
}

// -----

!t = tensor<4xf32>
func.func @placed(%p: !t) -> !t {
  %m = bufferization.to_buffer %p : !t to memref<4xf32, 1>
  %r = math.exp %p : !t
  return %r : !t  // expected-fact: (space %p "1") (space %r "1")
}

// -----

// A result whose inputs disagree is an origin, also beside another in its class.
!t = tensor<4xf32>
func.func @disagreement(%c: i1) {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t
  %b = bufferization.alloc_tensor() {memory_space = 2} : !t
  %e = tensor.empty() : !t  // expected-error {{[space-unknown]}}
  %r = arith.addf %a, %b : !t  // expected-error {{[space-unknown]}}
  %s = arith.select %c, %e, %r : !t
  %t = math.exp %r : !t
  return
}

// -----

// A declaration's result is an origin at each call. A function with a body has its own origins.
!t = tensor<4xf32>
func.func private @declared() -> !t
func.func private @unused(!t) -> !t
func.func @defined() -> !t {
  %e = tensor.empty() : !t  // expected-error {{[space-unknown]}}
  return %e : !t
}
// expected-error @below {{[space-unknown]}}
// expected-note @below {{nothing places %p,}}
func.func @caller(%p: !t) {
  %a = call @declared() : () -> !t  // expected-error {{[space-unknown]}}
  %b = call @declared() : () -> !t  // expected-error {{[space-unknown]}}
  %c = call @defined() : () -> !t
  return
}

// -----

// The origin may come later in the text than what is made from it.
!t = tensor<4xf32>
func.func private @callee(%p: !t) {
  %r = math.exp %p : !t
  return
}
func.func @caller() {
  %e = tensor.empty() : !t  // expected-error {{[space-unknown]}}
  call @callee(%e) : (!t) -> ()
  return
}

// -----

// What a conflict leaves without a space is not reported again.
!t = tensor<4xf32>
func.func @conflict(%c: i1) {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t
  %b = bufferization.alloc_tensor() {memory_space = 2} : !t
  %r = arith.select %c, %a, %b : !t  // expected-error {{[space-conflict]}}
  %e = tensor.empty() : !t
  %s = arith.select %c, %r, %e : !t
  %t = math.exp %s : !t
  %u = math.exp %a : !t  // expected-fact: (space %u "1") (= h (space-class %u)) (not (accounted-for h))
  return
}

// -----

// Recursion leaves no origin, so the first value is reported.
!t = tensor<4xf32>
// expected-error @below {{[space-unknown]}}
// expected-note @below {{nothing places %p,}}
func.func private @recursive(%p: !t) -> !t {
  %view = tensor.cast %p : !t to !t
  %r = call @recursive(%view) : (!t) -> !t
  return %p : !t
}

// -----

// A class that only feeds itself is reported once, at its first value.
!t = tensor<4xf32>
func.func private @feeds_itself(%p: !t) {  // expected-error {{[space-unknown]}}
  %r = math.exp %p : !t
  call @feeds_itself(%r) : (!t) -> ()
  return
}

// -----

// A value that has a space is not traced to its sources.
!t = tensor<4xf32>
func.func @made() -> !t {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t
  return %a : !t
}
func.func @not_traced(%p: !t, %c: i1) {  // expected-error {{[space-unknown]}}
  %called = call @made() : () -> !t
  %view = tensor.cast %called : !t to !t
  %sum = arith.addf %p, %view : !t
  %m = bufferization.alloc_tensor() {memory_space = 2} : !t
  %either = arith.select %c, %view, %m : !t  // expected-error {{[space-conflict]}}
  // expected-fact: (not (dependent %called)) (not (dependent %view)) (not (dependent %sum))
  return
}
// flags: --disable uninitialized-read
