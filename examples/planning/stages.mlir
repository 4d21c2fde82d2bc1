func.func @stages(%x: f32, %out: memref<1024xf32>) {
  %first = memref.alloc() : memref<1024xf32>
  %second = memref.alloc() : memref<1024xf32>
  %third = memref.alloc() : memref<1024xf32>
  linalg.fill ins(%x : f32) outs(%first : memref<1024xf32>)
  linalg.exp ins(%first : memref<1024xf32>) outs(%second : memref<1024xf32>)
  linalg.exp ins(%second : memref<1024xf32>) outs(%third : memref<1024xf32>)
  memref.copy %third, %out : memref<1024xf32> to memref<1024xf32>
  memref.dealloc %first : memref<1024xf32>
  memref.dealloc %second : memref<1024xf32>
  memref.dealloc %third : memref<1024xf32>
  return
}
