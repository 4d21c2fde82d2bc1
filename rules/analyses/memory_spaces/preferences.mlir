!t = tensor<4xf32>
func.func @agreement(%free: !t) {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t
  %b = bufferization.alloc_tensor() {memory_space = 2} : !t
  %r = arith.addf %a, %a : !t  // expected-fact: (space %r "1") (not (space %r "0")) (not (space %r "2"))
  %s = math.exp %r : !t  // expected-fact: (space %s "1")
  %view = tensor.cast %s : !t to !t  // expected-fact: (space %view "1")
  // The default is no preference, and a preference does not flow back.
  %t = arith.addf %b, %free : !t  // expected-fact: (space %t "2") (space %free "0") (not (space %free "2"))
  %u = math.exp %free : !t  // expected-fact: (space %u "0")
  // expected-fact: (= h (space-class %r)) (not (ambiguous-preference h)) (not (input-spaces h))
  return
}

// -----

!t = tensor<4xf32>
func.func @demand_beats_preference() {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t
  %r = math.exp %a : !t
  %m = bufferization.to_buffer %r : !t to memref<4xf32, 2>
  %s = math.exp %r : !t
  // expected-fact: (space %r "2") (not (space %r "1")) (space %s "2") (not (space %s "1")) (space %a "1")
  return
}

// -----

// A result whose inputs disagree is not placed, and has no say in later results.
!t = tensor<4xf32>
func.func @meet_of_inputs() {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t
  %b = bufferization.alloc_tensor() {memory_space = 2} : !t
  %torn = arith.addf %a, %b : !t  // expected-fact: (space %torn "0") (not (space %torn "1")) (not (space %torn "2"))
  %silent = math.exp %torn : !t  // expected-fact: (space %silent "0")
  %one = arith.addf %torn, %a : !t  // expected-fact: (space %one "1") (not (space %one "0"))
  %two = arith.addf %silent, %b : !t  // expected-fact: (space %two "2")
  %heir = math.exp %one : !t  // expected-fact: (space %heir "1")
  %view = tensor.cast %heir : !t to !t  // expected-fact: (space %view "1")
  %both = arith.addf %one, %heir : !t  // expected-fact: (space %both "1")
  // These are placed only after their inputs.
  %late = arith.addf %both, %b : !t  // expected-fact: (space %late "0") (not (space %late "2"))
  %rivals = arith.addf %one, %two : !t  // expected-fact: (space %rivals "0")
  %last = arith.addf %late, %a : !t  // expected-fact: (space %last "1")
  %copy = math.exp %two : !t
  %far = math.exp %copy : !t
  %against = arith.addf %far, %a : !t  // expected-fact: (space %against "0") (not (space %against "1"))
  // expected-fact: (undetermined (space-class %torn)) (= h (space-class %one)) (not (undetermined h))
  return
}

// -----

// The inputs of all members of a class count together.
!t = tensor<4xf32>
func.func @classes(%c: i1, %free: !t) {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t
  %b = bufferization.alloc_tensor() {memory_space = 2} : !t
  %x = math.exp %a : !t
  %y = math.exp %b : !t
  %r = arith.select %c, %x, %y : !t  // expected-fact: (space %x "0") (space %y "0") (space %r "0")
  %z = math.exp %b : !t
  %s = arith.select %c, %z, %free : !t  // expected-fact: (space %s "2") (space %free "2")
  return
}

// -----

!t = tensor<4xf32>
func.func @loops(%n: index, %p: !t, %q: !t, %u: !t, %v: !t) {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t
  %b = bufferization.alloc_tensor() {memory_space = 2} : !t
  %torn = arith.addf %a, %b : !t
  // A result that feeds itself does not wait for itself.
  %r:2 = scf.for %i = %n to %n step %n iter_args(%x = %p, %y = %q) -> (!t, !t) {
    %plain = arith.addf %x, %a : !t  // expected-fact: (space %plain "1") (space %p "1")
    %voted = math.fma %y, %torn, %b : !t  // expected-fact: (space %voted "2") (space %q "2")
    scf.yield %plain, %voted : !t, !t
  }
  // Results that wait for each other are not placed.
  %s:2 = scf.for %i = %n to %n step %n iter_args(%x = %u, %y = %v) -> (!t, !t) {
    %left = arith.addf %y, %a : !t  // expected-fact: (space %left "0")
    %right = arith.addf %x, %b : !t  // expected-fact: (space %right "0")
    scf.yield %left, %right : !t, !t
  }
  return
}

// -----

// The stand-ins of a signature have no space.
!t = tensor<4xf32>
// expected-fact: (outcome @here 0 w) (not (space w _)) (outcome @here 1 v) (not (space v _))
func.func @signature(%free: !t) -> (!t, !t) {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t
  return %a, %free : !t, !t
}

// -----

// The default does not fill the gap that a conflict leaves.
!t = tensor<4xf32>
func.func @conflict(%c: i1) {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t
  %b = bufferization.alloc_tensor() {memory_space = 2} : !t
  %r = arith.select %c, %a, %b : !t  // expected-error {{[space-conflict]}}
  return  // expected-fact: (not (space %r _))
}

// -----

// A tensor without a pin goes where its first buffer is. Any other buffer is a copy.
!t = tensor<4xf32>
func.func @buffers(%m: memref<4xf32, 3>) {
  %near = bufferization.to_tensor %m : memref<4xf32, 3> to !t
  %sum = arith.addf %near, %near : !t  // expected-fact: (space %sum "1")
  %first = bufferization.to_buffer %sum read_only : !t to memref<4xf32, 1>
  // expected-warning @below {{%sum is in memory space 1, so this copies it to 2 [space-conflict]}}
  %second = bufferization.to_buffer %sum read_only : !t to memref<4xf32, 2>
  return
}
// flags: --disable uninitialized-read
