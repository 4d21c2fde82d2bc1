func.func @sum(%m: memref<10xf32>) {
  affine.for %i = 0 to 10 step 4 {
    %v = vector.load %m[%i] : memref<10xf32>, vector<4xf32>
    vector.print %v : vector<4xf32>
  }
  return
}
