// No flag and no join stands in this file, so references are traced without edges.
!m = memref<4xf32>

func.func @make() -> memref<?xf32> {
  %a = memref.alloc() : !m
  %view = memref.cast %a : !m to memref<?xf32>
  return %view : memref<?xf32>
}

func.func @drop() {
  // expected-warning @below {{leak}}
  %r = func.call @make() : () -> memref<?xf32>
  return
}

func.func @free() {
  %r = func.call @make() : () -> memref<?xf32>
  memref.dealloc %r : memref<?xf32>
  return
}
