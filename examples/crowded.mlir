// Three sums, of a type of which ZA holds two, and a tile that waits for them.
!tile = vector<[8]x[8]xf16>
!row = vector<[8]xf16>
!matrix = memref<?x?xf16>
func.func @sums(%in: !matrix {llvm.noalias}, %out: !matrix, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %saved = arm_sme.tile_load %out[%c0, %c0] : !matrix, !tile
  %zero = arm_sme.zero : !tile
  %sum:3 = scf.for %k = %c0 to %n step %c1 iter_args(%a = %zero, %b = %zero, %c = %zero)
      -> (!tile, !tile, !tile) {
    %x = vector.load %in[%k, %c0] : !matrix, !row
    %y = vector.load %in[%k, %n] : !matrix, !row
    %a1 = arm_sme.outerproduct %x, %x acc(%a) : !row, !row
    %b1 = arm_sme.outerproduct %x, %y acc(%b) : !row, !row
    %c2 = arm_sme.outerproduct %y, %y acc(%c) : !row, !row
    scf.yield %a1, %b1, %c2 : !tile, !tile, !tile
  }
  arm_sme.tile_store %sum#0, %out[%c0, %c0] : !matrix, !tile
  arm_sme.tile_store %sum#1, %out[%c0, %n] : !matrix, !tile
  arm_sme.tile_store %sum#2, %out[%n, %n] : !matrix, !tile
  arm_sme.tile_store %saved, %out[%n, %c0] : !matrix, !tile
  return
}
