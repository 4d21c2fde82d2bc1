// Complex arithmetic is pure.
// flags: --saturate

// CHECK-LABEL: @unused(
// CHECK-NEXT: return
func.func @unused(%z: complex<f32>, %x: f32, %n: i32) {
  %0 = complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>
  %1 = complex.create %x, %x : complex<f32>
  %2 = complex.powi %z, %n : complex<f32>, i32
  %3 = complex.bitcast %z : complex<f32> to i64
  %4 = complex.re %z : complex<f32>
  %5 = complex.conj %z : complex<f32>
  %6 = complex.mul %z, %z : complex<f32>
  // expected-fact: (not (pure "func.return"))
  return
}

// CHECK-LABEL: @merged(
// CHECK: %0 = complex.sub %y, %z :
// CHECK-NEXT: %2 = complex.sub %z, %y :
// CHECK-NEXT: return %0, %0, %2 :
func.func @merged(%y: complex<f32>, %z: complex<f32>)
    -> (complex<f32>, complex<f32>, complex<f32>) {
  %0 = complex.sub %y, %z : complex<f32>
  %1 = complex.sub %y, %z : complex<f32>
  %2 = complex.sub %z, %y : complex<f32>
  return %0, %1, %2 : complex<f32>, complex<f32>, complex<f32>
}
