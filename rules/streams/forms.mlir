func.func @layout() {
  %d = gpu.alloc () : memref<4xf32, strided<[2]>>  // expected-fact: (allocates-layout %d)
  return
}
