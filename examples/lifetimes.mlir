func.func @smooth(%input: memref<8xf32>, %output: memref<8xf32>, %rounds: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %last = scf.for %i = %zero to %rounds step %one iter_args(%old = %input) -> memref<8xf32> {
    %new = memref.alloc() : memref<8xf32>
    linalg.sqrt ins(%old : memref<8xf32>) outs(%new : memref<8xf32>)
    scf.yield %new : memref<8xf32>
  }
  memref.copy %last, %output : memref<8xf32> to memref<8xf32>
  return
}
