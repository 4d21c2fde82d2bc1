// flags: --memory-limit 1=4096 --rules costs.facts --disable leak
func.func @priced(%x: i32) {
  %a = memref.alloc() : memref<256xi32, 1>
  linalg.fill ins(%x : i32) outs(%a : memref<256xi32, 1>)
  affine.for %i = 0 to 10 {
    affine.store %x, %a[%i] : memref<256xi32, 1>
  }
  // expected-fact: (moved-to %a "0" 16640)
  return
}
