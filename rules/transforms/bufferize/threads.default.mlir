// flags: --bufferize --default-memory-space=3

// CHECK: scf.forall
// CHECK: memref.alloc() {{.*}} : memref<4xf32>
func.func @scratch(%x: f32, %out: memref<2xf32>) {
  scf.forall (%i) in (2) {
    %e = tensor.empty() : tensor<4xf32>
    %t = tensor.insert %x into %e[%i] : tensor<4xf32>
    %v = tensor.extract %t[%i] : tensor<4xf32>
    memref.store %v, %out[%i] : memref<2xf32>
  }
  return
}
