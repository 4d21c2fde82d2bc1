// The math dialect.
// flags: --saturate

// CHECK-LABEL: @odd_functions(
// CHECK-NEXT: %zero = arith.constant -0.0 : f32
// CHECK-NEXT: return %zero, %zero, %zero, %zero, %zero, %zero, %zero, %zero, %zero, %zero
func.func @odd_functions() -> (f32, f32, f32, f32, f32, f32, f32, f32, f32, f32) {
  %zero = arith.constant -0.0 : f32
  %one = arith.constant 1.0 : f32
  %a = math.sin %zero : f32
  %b = math.tan %zero : f32
  %0 = math.asin %zero : f32
  %1 = math.atan %zero : f32
  %2 = math.sinh %zero : f32
  %3 = math.tanh %zero : f32
  %4 = math.asinh %zero : f32
  %5 = math.atanh %zero : f32
  %6 = math.erf %zero : f32
  %7 = math.expm1 %a : f32
  %8 = math.log1p %b : f32
  %9 = math.atan2 %zero, %one : f32
  return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9 : f32, f32, f32, f32, f32, f32, f32, f32, f32, f32
}

// CHECK-LABEL: @zero_and_one(
// CHECK-NEXT: %zero = arith.constant 0.0 : f64
// CHECK-NEXT: %one = arith.constant 1.0 : f64
// CHECK-NEXT: %7 = math.exp %one : f64
// CHECK-NEXT: return %one, %one, %one, %one, %zero, %zero, %zero, %7
func.func @zero_and_one() -> (f64, f64, f64, f64, f64, f64, f64, f64) {
  %zero = arith.constant 0.0 : f64
  %one = arith.constant 1.0 : f64
  %0 = math.exp %zero : f64
  %1 = math.cos %zero : f64
  %2 = math.cosh %zero : f64
  %3 = math.erfc %zero : f64
  %4 = math.log %one : f64
  %5 = math.acos %one : f64
  %6 = math.acosh %one : f64
  %7 = math.exp %one : f64
  return %0, %1, %2, %3, %4, %5, %6, %7 : f64, f64, f64, f64, f64, f64, f64, f64
}

// CHECK-LABEL: @limits(
// CHECK-NEXT: %zero = arith.constant 0.0 : f32
// CHECK-NEXT: %low = arith.constant 0xFF800000 : f32
// CHECK-NEXT: return %zero, %low, %low
func.func @limits() -> (f32, f32, f32) {
  %zero = arith.constant 0.0 : f32
  %low = arith.constant 0xFF800000 : f32
  %0 = math.exp %low : f32
  %1 = math.log %zero : f32
  %2 = math.log2 %zero : f32
  return %0, %1, %2 : f32, f32, f32
}

// CHECK-LABEL: @powers(
// CHECK-NEXT: %one = arith.constant 1.0 : f32
// CHECK-NEXT: %4 = arith.mulf %x, %x : f32
// CHECK-NEXT: return %one, %one, %one, %x, %4
func.func @powers(%x: f32) -> (f32, f32, f32, f32, f32) {
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %none = arith.constant 0 : i32
  %once = arith.constant 1 : i32
  %twice = arith.constant 2 : i32
  %0 = math.powf %x, %zero : f32
  %1 = math.powf %one, %x : f32
  %2 = math.fpowi %x, %none : f32, i32
  %3 = math.fpowi %x, %once : f32, i32
  %4 = math.fpowi %x, %twice : f32, i32
  return %0, %1, %2, %3, %4 : f32, f32, f32, f32, f32
}

// CHECK-LABEL: @integer_powers(
// CHECK-NEXT: %once = arith.constant 1 : i32
// CHECK-NEXT: %2 = arith.muli %a, %a : i32
// CHECK-NEXT: return %once, %a, %2
func.func @integer_powers(%a: i32) -> (i32, i32, i32) {
  %none = arith.constant 0 : i32
  %once = arith.constant 1 : i32
  %twice = arith.constant 2 : i32
  %0 = math.ipowi %a, %none : i32
  %1 = math.ipowi %a, %once : i32
  %2 = math.ipowi %a, %twice : i32
  return %0, %1, %2 : i32, i32, i32
}

// CHECK-LABEL: @magnitudes(
// CHECK-NEXT: %b = math.absi %a : i8
// CHECK-NEXT: %m = math.absf %x : f32
// CHECK-NEXT: %2 = math.absf %y : f32
// CHECK-NEXT: return %b, %m, %2, %x
func.func @magnitudes(%a: i8, %x: f32, %y: f32) -> (i8, f32, f32, f32) {
  %b = math.absi %a : i8
  %m = math.absf %x : f32
  %n = arith.negf %y : f32
  %0 = math.absi %b : i8
  %1 = math.absf %m : f32
  %2 = math.absf %n : f32
  %3 = math.copysign %x, %x : f32
  return %0, %1, %2, %3 : i8, f32, f32, f32
}

// CHECK-LABEL: @rounded_twice(
// CHECK-NEXT: %a = math.floor %x : f32
// CHECK-NEXT: return %a
func.func @rounded_twice(%x: f32) -> f32 {
  %a = math.floor %x : f32
  %b = math.ceil %a : f32
  %c = math.trunc %b : f32
  %d = math.round %c : f32
  %e = math.roundeven %d : f32
  %0 = math.floor %e : f32
  return %0 : f32
}
