// A rewrite is only taken if the whole function gets cheaper.
// flags: --saturate

// Both products are needed anyway, so factoring would add a third.
// CHECK-LABEL: @shared_products(
// CHECK-NEXT: %0 = arith.muli %a, %c :
// CHECK-NEXT: %1 = arith.muli %b, %c :
// CHECK-NEXT: %2 = arith.addi %0, %1 :
// CHECK-NEXT: return %2, %0, %1 :
func.func @shared_products(%a: i8, %c: i8, %b: i8) -> (i8, i8, i8) {
  %0 = arith.muli %a, %c : i8
  %1 = arith.muli %b, %c : i8
  %2 = arith.addi %0, %1 : i8
  return %2, %0, %1 : i8, i8, i8
}

// CHECK-LABEL: @shared_float_products(
// CHECK-NEXT: %0 = arith.mulf %a, %c fastmath<fast> :
// CHECK-NEXT: %1 = arith.mulf %b, %c fastmath<fast> :
// CHECK-NEXT: %2 = arith.addf %0, %1 fastmath<fast> :
// CHECK-NEXT: return %2, %0, %1 :
func.func @shared_float_products(%a: f32, %c: f32, %b: f32) -> (f32, f32, f32) {
  %0 = arith.mulf %a, %c fastmath<fast> : f32
  %1 = arith.mulf %b, %c fastmath<fast> : f32
  %2 = arith.addf %0, %1 fastmath<fast> : f32
  return %2, %0, %1 : f32, f32, f32
}

// CHECK-LABEL: @shift_and_add_beat_a_product(
// CHECK: %0 = arith.shli %a, %c2 :
// CHECK-NEXT: %1 = arith.addi %0, %a :
// CHECK-NEXT: return %1 :
func.func @shift_and_add_beat_a_product(%a: i8) -> i8 {
  %c2 = arith.constant 2 : i8
  %0 = arith.shli %a, %c2 : i8
  %1 = arith.addi %0, %a : i8
  return %1 : i8
}

// CHECK-LABEL: @a_product_beats_two_shifts_and_two_sums(
// CHECK-NEXT: %c21_i8 = arith.constant 21 : i8
// CHECK-NEXT: %3 = arith.muli %a, %c21_i8 : i8
// CHECK-NEXT: return %3 :
func.func @a_product_beats_two_shifts_and_two_sums(%a: i8) -> i8 {
  %c2 = arith.constant 2 : i8
  %c4 = arith.constant 4 : i8
  %0 = arith.shli %a, %c2 : i8
  %1 = arith.shli %a, %c4 : i8
  %2 = arith.addi %0, %1 : i8
  %3 = arith.addi %2, %a : i8
  return %3 : i8
}

// A second root costs as much as the division, but needs no constant.
// CHECK-LABEL: @fewer_operations_break_a_tie(
// CHECK-NEXT: %0 = math.sqrt %a fastmath<afn> :
// CHECK-NEXT: %1 = math.rsqrt %a fastmath<afn> : f32
// CHECK-NEXT: return %1, %0 :
func.func @fewer_operations_break_a_tie(%a: f32) -> (f32, f32) {
  %c1.0 = arith.constant 1.0 : f32
  %0 = math.sqrt %a fastmath<afn> : f32
  %1 = arith.divf %c1.0, %0 fastmath<afn> : f32
  return %1, %0 : f32, f32
}
