// flags: --bufferize

func.func @joined(%x: f32, %c: i1, %out: memref<2xf32>) {
  %tile = bufferization.alloc_tensor() {memory_space = 3} : tensor<4xf32>
  %full = linalg.fill ins(%x : f32) outs(%tile : tensor<4xf32>) -> tensor<4xf32>
  scf.forall (%i) in (2) {
    // expected-error @below {{each thread needs a buffer of its own here}}
    %mine = tensor.insert %x into %full[%i] : tensor<4xf32>
    %either = arith.select %c, %mine, %full : tensor<4xf32>
    %v = tensor.extract %either[%i] : tensor<4xf32>
    memref.store %v, %out[%i] : memref<2xf32>
  }
  return
}
