// flags: --assign-tile-ids

// The first tile of each type covers the granules of its element size.
// CHECK: @i8() {{.*}}tiles_in_use = 65535 :
func.func @i8() {
  %t = arm_sme.get_tile : vector<[16]x[16]xi8>
  return
}
// CHECK: @i16() {{.*}}tiles_in_use = 43690 :
func.func @i16() {
  %t = arm_sme.get_tile : vector<[8]x[8]xi16>
  return
}
// CHECK: @f16() {{.*}}tiles_in_use = 43690 :
func.func @f16() {
  %t = arm_sme.get_tile : vector<[8]x[8]xf16>
  return
}
// CHECK: @bf16() {{.*}}tiles_in_use = 43690 :
func.func @bf16() {
  %t = arm_sme.get_tile : vector<[8]x[8]xbf16>
  return
}
// CHECK: @i32() {{.*}}tiles_in_use = 34952 :
func.func @i32() {
  %t = arm_sme.get_tile : vector<[4]x[4]xi32>
  return
}
// CHECK: @f32() {{.*}}tiles_in_use = 34952 :
func.func @f32() {
  %t = arm_sme.get_tile : vector<[4]x[4]xf32>
  return
}
// CHECK: @i64() {{.*}}tiles_in_use = 32896 :
func.func @i64() {
  %t = arm_sme.get_tile : vector<[2]x[2]xi64>
  return
}
// CHECK: @f64() {{.*}}tiles_in_use = 32896 :
func.func @f64() {
  %t = arm_sme.get_tile : vector<[2]x[2]xf64>
  return
}
// CHECK: @i128() {{.*}}tiles_in_use = 32768 :
func.func @i128() {
  %t = arm_sme.get_tile : vector<[1]x[1]xi128>
  return
}

// -----

!tile = vector<[4]x[4]xf32>
func.func @accumulator_lives_on(%v: vector<[4]xf32>) {
  %a = arm_sme.zero : !tile
  %copy = arm_sme.copy_tile %a : !tile
  %r = arm_sme.outerproduct %v, %v acc(%copy) : vector<[4]xf32>, vector<[4]xf32>
  "test.use"(%a, %r) : (!tile, !tile) -> ()
  // expected-fact: (tile %copy n) (tile %r n) (tile %a m) (!= n m)
  return
}
