// Each thread reads the cell of the other, and no barrier comes first.
!tile = memref<2xindex, #gpu.address_space<workgroup>>
func.func @main() {
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
      threads(%x, %y, %z) in (%sx = %two, %sy = %one, %sz = %one) workgroup(%tile : !tile) {
    %other = arith.subi %one, %x : index
    memref.store %x, %tile[%x] : !tile
    %theirs = memref.load %tile[%other] : !tile
    gpu.terminator
  }
  return
}
