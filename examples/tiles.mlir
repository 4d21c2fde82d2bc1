// ZA holds two 16-bit tiles, and three are live. The one that the loop leaves alone is spilled.
!tile = vector<[8]x[8]xf16>
func.func @accumulate(%u: vector<[8]xf16>, %v: vector<[8]xf16>, %n: index, %out: memref<?x?xf16>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %idle = arm_sme.outerproduct %u, %u : vector<[8]xf16>, vector<[8]xf16>
  %left = arm_sme.zero : !tile
  %right = arm_sme.zero : !tile
  %sum:2 = scf.for %k = %c0 to %n step %c1 iter_args(%l = %left, %r = %right) -> (!tile, !tile) {
    %l1 = arm_sme.outerproduct %u, %v acc(%l) : vector<[8]xf16>, vector<[8]xf16>
    %r1 = arm_sme.outerproduct %v, %u acc(%r) : vector<[8]xf16>, vector<[8]xf16>
    scf.yield %l1, %r1 : !tile, !tile
  }
  arm_sme.tile_store %sum#0, %out[%c0, %c0] : memref<?x?xf16>, !tile
  arm_sme.tile_store %sum#1, %out[%n, %c0] : memref<?x?xf16>, !tile
  arm_sme.tile_store %idle, %out[%c0, %n] : memref<?x?xf16>, !tile
  return
}
