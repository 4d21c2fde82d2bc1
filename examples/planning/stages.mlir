func.func @stages(%in: memref<32x32xf32>, %out: memref<32x32xf32>) {
  %first = memref.alloc() : memref<32x32xf32>
  call @step(%in, %first) : (memref<32x32xf32>, memref<32x32xf32>) -> ()
  %second = memref.alloc() : memref<32x32xf32>
  call @step(%first, %second) : (memref<32x32xf32>, memref<32x32xf32>) -> ()
  %third = memref.alloc() : memref<32x32xf32>
  call @step(%second, %third) : (memref<32x32xf32>, memref<32x32xf32>) -> ()
  call @step(%third, %out) : (memref<32x32xf32>, memref<32x32xf32>) -> ()
  memref.dealloc %first : memref<32x32xf32>
  memref.dealloc %second : memref<32x32xf32>
  memref.dealloc %third : memref<32x32xf32>
  return
}
func.func private @step(memref<32x32xf32>, memref<32x32xf32>)
