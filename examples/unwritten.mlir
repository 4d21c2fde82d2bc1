func.func @total(%x: memref<8xf32>, %clear: i1) -> f32 {
  %zero = arith.constant 0.0 : f32
  %sum = memref.alloca() : memref<f32>
  scf.if %clear {
    memref.store %zero, %sum[] : memref<f32>
  }
  linalg.dot ins(%x, %x : memref<8xf32>, memref<8xf32>) outs(%sum : memref<f32>)
  %result = memref.load %sum[] : memref<f32>
  return %result : f32
}
