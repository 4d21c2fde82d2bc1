!f = tensor<4xf32>
func.func @elementwise(%x: !f, %y: !f, %z: !f, %n: tensor<4xi32>) {
  %0 = math.exp %x : !f  // expected-fact: (elementwise @here)
  %1 = math.isnan %x : !f  // expected-fact: (elementwise @here)
  %2 = math.powf %x, %y : !f  // expected-fact: (elementwise @here)
  %3 = math.fpowi %x, %n : !f, tensor<4xi32>  // expected-fact: (elementwise @here)
  %4 = math.fma %x, %y, %z : !f  // expected-fact: (elementwise @here)
  %5 = math.clampf %x to [%y, %z] : !f  // expected-fact: (elementwise @here)
  %6:2 = math.sincos %x : !f  // expected-fact: (elementwise @here)
  // expected-fact: (not (pure "func.return"))
  return
}
