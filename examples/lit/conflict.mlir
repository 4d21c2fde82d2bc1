// RUN: eggcrate check %s --verify-diagnostics

func.func @pick(%c: i1) -> tensor<4xf32> {
  // expected-note @below {{is in memory space 3}}
  %near = bufferization.alloc_tensor() {memory_space = 3} : tensor<4xf32>
  %far = bufferization.alloc_tensor() {memory_space = 1} : tensor<4xf32>
  // expected-error @below {{space-conflict}}
  %r = arith.select %c, %near, %far : tensor<4xf32>
  return %r : tensor<4xf32>
}
