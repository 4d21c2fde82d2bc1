func.func @iterate(%x: f32, %n: index) -> memref<8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %data = memref.alloc() : memref<8xf32>
  linalg.fill ins(%x : f32) outs(%data : memref<8xf32>)
  scf.for %i = %c0 to %n step %c1 {
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
        threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
      %old = memref.atomic_rmw addf %x, %data[%tx] : (f32, memref<8xf32>) -> f32
      gpu.terminator
    }
  }
  return %data : memref<8xf32>
}
