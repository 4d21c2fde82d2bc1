// ZA holds one tile of this type. A slot for it costs 1,280.
!tile = vector<[16]x[16]xi8>
!matrix = memref<?x?xi8>
func.func @decode(%a: i64, %b: i64, %out: !matrix, %i: index, %j: index) {
  %small = "acme.decode"(%a) {cost = 200} : (i64) -> !tile
  %large = "acme.decode"(%b) {cost = 5000} : (i64) -> !tile
  arm_sme.tile_store %small, %out[%i, %i] : !matrix, !tile
  arm_sme.tile_store %large, %out[%i, %j] : !matrix, !tile
  arm_sme.tile_store %small, %out[%j, %i] : !matrix, !tile
  arm_sme.tile_store %large, %out[%j, %j] : !matrix, !tile
  return
}
// flags: --allocate-tiles --disable tile-spill
// CHECK: .replay"(%a)
// CHECK-NOT: replay"(%b)
