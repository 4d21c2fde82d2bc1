// Complex numbers.
// flags: --saturate

// CHECK-LABEL: @parts(
// CHECK-NEXT: return %a, %b, %z
func.func @parts(%a: f32, %b: f32, %z: complex<f32>) -> (f32, f32, complex<f32>) {
  %made = complex.create %a, %b : complex<f32>
  %re = complex.re %z : complex<f32>
  %im = complex.im %z : complex<f32>
  %0 = complex.re %made : complex<f32>
  %1 = complex.im %made : complex<f32>
  %2 = complex.create %re, %im : complex<f32>
  return %0, %1, %2 : f32, f32, complex<f32>
}

// CHECK-LABEL: @parts_of_a_constant(
// CHECK-NEXT: %0 = arith.constant 1.5 : f32
// CHECK-NEXT: %1 = arith.constant -0.0 : f32
// CHECK-NEXT: return %0, %1
func.func @parts_of_a_constant() -> (f32, f32) {
  %z = complex.constant [1.5 : f32, -0.0 : f32] : complex<f32>
  %0 = complex.re %z : complex<f32>
  %1 = complex.im %z : complex<f32>
  return %0, %1 : f32, f32
}

// CHECK-LABEL: @twice(
// CHECK-NEXT: %2 = complex.re %z : complex<f32>
// CHECK-NEXT: return %z, %z, %2
func.func @twice(%z: complex<f32>) -> (complex<f32>, complex<f32>, f32) {
  %n = complex.neg %z : complex<f32>
  %c = complex.conj %z : complex<f32>
  %0 = complex.neg %n : complex<f32>
  %1 = complex.conj %c : complex<f32>
  %2 = complex.re %c : complex<f32>
  return %0, %1, %2 : complex<f32>, complex<f32>, f32
}

// CHECK-LABEL: @negated_parts(
// CHECK-NEXT: %0 = arith.negf %a : f32
// CHECK-NEXT: %1 = arith.negf %b : f32
// CHECK-NEXT: return %0, %1
func.func @negated_parts(%a: f32, %b: f32) -> (f32, f32) {
  %z = complex.create %a, %b : complex<f32>
  %n = complex.neg %z : complex<f32>
  %0 = complex.re %n : complex<f32>
  %1 = complex.im %n : complex<f32>
  return %0, %1 : f32, f32
}

// CHECK-LABEL: @bits(
// CHECK-NEXT: return %z, %z
func.func @bits(%z: complex<f32>) -> (complex<f32>, complex<f32>) {
  %bits = complex.bitcast %z : complex<f32> to i64
  %0 = complex.bitcast %bits : i64 to complex<f32>
  %1 = complex.bitcast %z : complex<f32> to complex<f32>
  return %0, %1 : complex<f32>, complex<f32>
}
