// Signs, zeros, infinities and NaNs.
// flags: --saturate

// CHECK-LABEL: @signs(
// CHECK-NEXT: %0 = arith.mulf %a, %b : f32
// CHECK-NEXT: %1 = arith.divf %a, %b : f32
// CHECK-NEXT: %2 = arith.negf %c : f32
// CHECK-NEXT: %3 = arith.negf %d : f32
// CHECK-NEXT: return %0, %1, %2, %3
func.func @signs(%a: f32, %b: f32, %c: f32, %d: f32) -> (f32, f32, f32, f32) {
  %zero = arith.constant -0.0 : f32
  %minus = arith.constant -1.0 : f32
  %m = arith.negf %a : f32
  %n = arith.negf %b : f32
  %0 = arith.mulf %m, %n : f32
  %1 = arith.divf %m, %n : f32
  %2 = arith.subf %zero, %c : f32
  %3 = arith.mulf %minus, %d : f32
  return %0, %1, %2, %3 : f32, f32, f32, f32
}

// CHECK-LABEL: @negative_zero(
// CHECK-NEXT: %zero = arith.constant -0.0 : f32
// CHECK-NEXT: %1 = arith.subf %a, %zero : f32
// CHECK-NEXT: %3 = arith.mulf %a, %zero fastmath<nsz> : f32
// CHECK-NEXT: return %a, %1, %zero, %3
func.func @negative_zero(%a: f32) -> (f32, f32, f32, f32) {
  %zero = arith.constant -0.0 : f32
  %0 = arith.subf %a, %zero fastmath<nsz> : f32
  %1 = arith.subf %a, %zero : f32
  %2 = arith.mulf %a, %zero fastmath<nnan,nsz> : f32
  %3 = arith.mulf %a, %zero fastmath<nsz> : f32
  return %0, %1, %2, %3 : f32, f32, f32, f32
}

// CHECK-LABEL: @extreme_of_itself(
// CHECK-NEXT: return %a, %a, %a, %a
func.func @extreme_of_itself(%a: f16) -> (f16, f16, f16, f16) {
  %0 = arith.maximumf %a, %a : f16
  %1 = arith.minimumf %a, %a : f16
  %2 = arith.maxnumf %a, %a : f16
  %3 = arith.minnumf %a, %a : f16
  return %0, %1, %2, %3 : f16, f16, f16, f16
}

// With a NaN for %a, minnumf gives the infinity.
// CHECK-LABEL: @infinities(
// CHECK-NEXT: %high = arith.constant 0x7C00 : f16
// CHECK-NEXT: %2 = arith.minnumf %a, %high : f16
// CHECK-NEXT: return %a, %a, %2
func.func @infinities(%a: f16) -> (f16, f16, f16) {
  %low = arith.constant 0xFC00 : f16
  %high = arith.constant 0x7C00 : f16
  %0 = arith.maximumf %low, %a : f16
  %1 = arith.minimumf %high, %a : f16
  %2 = arith.minnumf %a, %high : f16
  return %0, %1, %2 : f16, f16, f16
}

// CHECK-LABEL: @not_a_number(
// CHECK-NEXT: return %a, %a, %a, %a
func.func @not_a_number(%a: f32) -> (f32, f32, f32, f32) {
  %nan = arith.constant 0xFFC00123 : f32
  %0 = arith.maxnumf %a, %nan : f32
  %1 = arith.maxnumf %nan, %a : f32
  %2 = arith.minnumf %a, %nan : f32
  %3 = arith.minnumf %nan, %a : f32
  return %0, %1, %2, %3 : f32, f32, f32, f32
}
