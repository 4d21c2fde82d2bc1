func.func @blend(%x: f32, %a: f32, %i: i32) -> (f32, f32, i32) {
  %once = "npu.scale"(%x, %a) : (f32, f32) -> f32
  %twice = "npu.scale"(%once, %a) : (f32, f32) -> f32
  %rough = "npu.scale"(%a, %x) {mode = "fast"} : (f32, f32) -> f32
  %mixed = "npu.scale"(%rough, %x) : (f32, f32) -> f32
  %unused = arith.muli %i, %i : i32
  %three = arith.constant 3 : i32
  %triple = arith.muli %i, %three : i32
  return %twice, %mixed, %triple : f32, f32, i32
}

// flags: --saturate
// CHECK: %twice = "npu.scale"(%x,
