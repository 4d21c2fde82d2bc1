// flags: --use-encoding-for-memory-space
!t = tensor<4xf32>
func.func @pinned_twice(%c: i1) {
  // expected-error @below {{inconsistent memory space on %a [space-conflict]}}
  // expected-note @below {{%a is pinned to memory space 1}}
  // expected-note @below {{%a is pinned to memory space 2}}
  %a = bufferization.alloc_tensor() {memory_space = 1} : tensor<4xf32, 2>
  %view = tensor.cast %a : tensor<4xf32, 2> to !t
  %b = bufferization.alloc_tensor() {memory_space = 3} : !t
  %r = arith.select %c, %view, %b : !t
  // expected-fact: (not (space %a _)) (not (space %view _)) (not (space %r _)) (space %b "3")
  return
}

// -----

func.func @pinned_twice_alike() {
  %a = bufferization.alloc_tensor() {memory_space = 2} : tensor<4xf32, 2>  // expected-fact: (space %a "2")
  return
}

// -----

// A pinned target collides with each source that differs from it, and keeps its pin.
func.func @pinned_target(%a: tensor<4xf32, 1>) {
  // expected-error @below {{inconsistent memory space on operand and result [space-conflict]}}
  %b = tensor.cast %a : tensor<4xf32, 1> to tensor<4xf32, 2>
  // expected-error @below {{inconsistent memory space on operand and result [space-conflict]}}
  %c = tensor.cast %b : tensor<4xf32, 2> to tensor<4xf32, 3>
  %d = tensor.cast %c : tensor<4xf32, 3> to tensor<?xf32, 3>
  // expected-fact: (space %a "1") (space %b "2") (space %c "3") (space %d "3")
  return
}
