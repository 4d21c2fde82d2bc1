// flags: --memory-limit 1=4096 --memory-limit 3=4096 --disable leak
func.func @kept(%p: i1, %n: index, %given: memref<4xi8, 1>, %table: memref<memref<4xi8, 1>>) {
  %stored = memref.alloc() : memref<4xi8, 1>
  // expected-fact: (keeps-space %stored @here)
  memref.store %stored, %table[] : memref<memref<4xi8, 1>>
  %joined = memref.alloc() : memref<4xi8, 1>
  %either = arith.select %p, %joined, %given : memref<4xi8, 1>
  // expected-fact: (not (movable %joined))
  %resized = memref.realloc %given : memref<4xi8, 1> to memref<8xi8, 1>
  // expected-fact: (not (movable %resized))
  %yielded = memref.alloc() : memref<4xi8, 1>
  %out = memref.alloca_scope -> memref<4xi8, 1> {
    // expected-fact: (keeps-space %yielded @here)
    memref.alloca_scope.return %yielded : memref<4xi8, 1>
  }
  %launched = memref.alloc() : memref<4xi8, 1>
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%x, %y, %z) in (%u = %n, %v = %n, %w = %n) {
    %shared = memref.alloc() : memref<4xi8, 3>
    // expected-fact: (not (may-spill %shared _))
    %value = memref.load %launched[%x] : memref<4xi8, 1>
    // expected-fact: (not (movable %launched))
    gpu.terminator
  }
  %free = memref.alloc() : memref<4xi8, 3>
  // expected-fact: (movable %free)
  return
}

// -----
func.func @mapped() {
  %tile = memref.alloc() : memref<4xi8, 3>
  // expected-fact: (not (may-spill %tile _))
  scf.forall (%t) in (4) {
  } {mapping = [#gpu.thread<x>]}
  return
}
gpu.module @device {
  gpu.func @kernel() kernel {
    %shared = memref.alloc() : memref<4xi8, 3>
    // expected-fact: (not (may-spill %shared _))
    %t = bufferization.alloc_tensor() {memory_space = 3 : i64} : tensor<4xi8>
    gpu.return
  }
}

// -----
func.func @unknown_branch(%p: i1) {
  %a = memref.alloc() : memref<4xi8, 1>
  cf.cond_br %p, ^next(%a : memref<4xi8, 1>), ^other
^other:
  "test.br"()[^next] : () -> ()
^next(%b: memref<4xi8, 1>):
  // expected-fact: (not (movable %a))
  return
}
