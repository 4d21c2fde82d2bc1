func.func @layout() {
  %d = gpu.alloc () : memref<4xf32, strided<[2]>>  // expected-fact: (allocates-layout %d)
  return
}

!m = memref<4xf32>
func.func private @clear(%p: !m, %x: f32) {
  %any = memref.cast %p : !m to memref<?xf32>
  gpu.memset %any, %x : memref<?xf32>, f32  // expected-fact: (fills-by-copy @here)
  return
}
func.func private @between(%p: !m, %x: f32) {
  call @clear(%p, %x) : (!m, f32) -> ()
  return
}
func.func @passes_host_memory(%x: f32) {
  %a = memref.alloca() : !m
  call @between(%a, %x) : (!m, f32) -> ()
  return
}

func.func @what_the_runtime_cannot_fill(%view: memref<4xf32, strided<[2]>>, %wide: memref<4xf64>) {
  %x = arith.constant 1.0 : f32
  %y = arith.constant 1.0 : f64
  gpu.memset %view, %x : memref<4xf32, strided<[2]>>, f32  // expected-fact: (fills-by-copy @here)
  gpu.memset %wide, %y : memref<4xf64>, f64  // expected-fact: (fills-by-copy @here)
  return
}

// -----

func.func @fill_of_host_memory(%x: f32) {
  %m = memref.alloca() : memref<4xf32>
  %t = gpu.wait async
  %u = gpu.memset async [%t] %m, %x : memref<4xf32>, f32  // expected-fact: (fills-by-copy @here)
  gpu.wait [%u]
  return
}
