// flags: --saturate

// CHECK-LABEL: @approximate
// CHECK-NOT: math.sqrt
// CHECK: arith.constant 1597463007 : i32
// CHECK-NOT: arith.divf
func.func @approximate(%x: f32) -> f32 {
  %one = arith.constant 1.0 : f32
  %root = math.sqrt %x fastmath<afn> : f32
  %inverse = arith.divf %one, %root fastmath<afn> : f32
  return %inverse : f32
}

// CHECK-LABEL: @exact
// CHECK: math.sqrt
func.func @exact(%x: f32) -> f32 {
  %one = arith.constant 1.0 : f32
  %root = math.sqrt %x : f32
  %inverse = arith.divf %one, %root : f32
  return %inverse : f32
}
