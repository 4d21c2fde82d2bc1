!block = memref<1024xi32, 1>
func.func @count(%x: i32) -> i32 {
  %cold = memref.alloc() : !block
  affine.store %x, %cold[0] : !block
  %hot = memref.alloc() : !block
  affine.for %i = 0 to 1024 {
    %seed = affine.load %cold[0] : !block
    affine.store %seed, %hot[%i] : !block
    affine.store %x, %hot[0] : !block
  }
  %y = affine.load %hot[3] : !block
  %z = affine.load %cold[0] : !block
  memref.dealloc %hot : !block
  memref.dealloc %cold : !block
  %sum = arith.addi %y, %z : i32
  return %sum : i32
}
