// Zero, the ends of a range, and an operand that appears twice.
// flags: --saturate

// CHECK-LABEL: @extremes(
// CHECK-NEXT: %min = arith.constant -128 : i8
// CHECK-NEXT: %max = arith.constant 127 : i8
// CHECK-NEXT: %near = arith.constant 126 : i8
// CHECK-NEXT: %4 = arith.minsi %a, %near : i8
// CHECK-NEXT: return %a, %min, %max, %a, %4
func.func @extremes(%a: i8) -> (i8, i8, i8, i8, i8) {
  %min = arith.constant -128 : i8
  %max = arith.constant 127 : i8
  %near = arith.constant 126 : i8
  %0 = arith.maxsi %min, %a : i8
  %1 = arith.minsi %min, %a : i8
  %2 = arith.maxsi %a, %max : i8
  %3 = arith.minsi %a, %max : i8
  %4 = arith.minsi %a, %near : i8
  return %0, %1, %2, %3, %4 : i8, i8, i8, i8, i8
}

// CHECK-LABEL: @unsigned_extremes(
// CHECK-NEXT: %zero = arith.constant 0 : i64
// CHECK-NEXT: %ones = arith.constant -1 : i64
// CHECK-NEXT: return %a, %zero, %ones, %a
func.func @unsigned_extremes(%a: i64) -> (i64, i64, i64, i64) {
  %zero = arith.constant 0 : i64
  %ones = arith.constant -1 : i64
  %0 = arith.maxui %zero, %a : i64
  %1 = arith.minui %zero, %a : i64
  %2 = arith.maxui %a, %ones : i64
  %3 = arith.minui %a, %ones : i64
  return %0, %1, %2, %3 : i64, i64, i64, i64
}

// CHECK-LABEL: @two_bounds(
// CHECK-NEXT: %three = arith.constant 3 : i8
// CHECK-NEXT: %nine = arith.constant 9 : i8
// CHECK-NEXT: %p = arith.minsi %a, %three : i8
// CHECK-NEXT: %r = arith.minui %a, %three : i8
// CHECK-NEXT: %1 = arith.maxsi %a, %nine : i8
// CHECK-NEXT: %3 = arith.maxui %a, %nine : i8
// CHECK-NEXT: return %p, %1, %r, %3
func.func @two_bounds(%a: i8) -> (i8, i8, i8, i8) {
  %three = arith.constant 3 : i8
  %nine = arith.constant 9 : i8
  %p = arith.minsi %a, %three : i8
  %q = arith.maxsi %a, %three : i8
  %r = arith.minui %a, %three : i8
  %s = arith.maxui %a, %three : i8
  %0 = arith.minsi %p, %nine : i8
  %1 = arith.maxsi %q, %nine : i8
  %2 = arith.minui %r, %nine : i8
  %3 = arith.maxui %s, %nine : i8
  return %0, %1, %2, %3 : i8, i8, i8, i8
}

// CHECK-LABEL: @zero_on_the_left(
// CHECK-NEXT: %zero = arith.constant 0 : i8
// CHECK-NEXT: %ones = arith.constant -1 : i8
// CHECK-NEXT: %3 = arith.shrui %ones, %a : i8
// CHECK-NEXT: return %zero, %zero, %ones, %3, %zero, %zero, %zero, %zero
func.func @zero_on_the_left(%a: i8) -> (i8, i8, i8, i8, i8, i8, i8, i8) {
  %zero = arith.constant 0 : i8
  %ones = arith.constant -1 : i8
  %0 = arith.shli %zero, %a : i8
  %1 = arith.shrui %zero, %a : i8
  %2 = arith.shrsi %ones, %a : i8
  %3 = arith.shrui %ones, %a : i8
  %4 = arith.divsi %zero, %a : i8
  %5 = arith.divui %zero, %a : i8
  %6 = arith.remsi %zero, %a : i8
  %7 = arith.remui %zero, %a : i8
  return %0, %1, %2, %3, %4, %5, %6, %7 : i8, i8, i8, i8, i8, i8, i8, i8
}

// CHECK-LABEL: @by_minus_one(
// CHECK-NEXT: %0 = arith.constant 0 : i8
// CHECK-NEXT: %1 = arith.subi %0, %a : i8
// CHECK-NEXT: return %0, %1
func.func @by_minus_one(%a: i8) -> (i8, i8) {
  %ones = arith.constant -1 : i8
  %0 = arith.remsi %a, %ones : i8
  %1 = arith.divsi %a, %ones : i8
  return %0, %1 : i8, i8
}

// CHECK-LABEL: @by_itself(
// CHECK-NEXT: %0 = arith.constant 0 : i8
// CHECK-NEXT: %2 = arith.constant 1 : i8
// CHECK-NEXT: return %0, %0, %2, %2, %0, %0
func.func @by_itself(%a: i8) -> (i8, i8, i8, i8, i8, i8) {
  %0 = arith.shrui %a, %a : i8
  %1 = arith.shrsi %a, %a : i8
  %2 = arith.divsi %a, %a : i8
  %3 = arith.divui %a, %a : i8
  %4 = arith.remsi %a, %a : i8
  %5 = arith.remui %a, %a : i8
  return %0, %1, %2, %3, %4, %5 : i8, i8, i8, i8, i8, i8
}

// CHECK-LABEL: @complement(
// CHECK-NEXT: %ones = arith.constant -1 : i8
// CHECK-NEXT: %0 = arith.constant 0 : i8
// CHECK-NEXT: return %0, %ones
func.func @complement(%a: i8) -> (i8, i8) {
  %ones = arith.constant -1 : i8
  %not = arith.xori %ones, %a : i8
  %0 = arith.andi %not, %a : i8
  %1 = arith.ori %a, %not : i8
  return %0, %1 : i8, i8
}
