// flags: --saturate

// ((a x + b) x + c) x + d
// CHECK-LABEL: @cubic
// CHECK-NOT: math.powf
// CHECK-COUNT-3: arith.mulf
// CHECK-NOT: arith.mulf
func.func @cubic(%a: f64, %b: f64, %c: f64, %d: f64, %x: f64) -> f64 {
  %two = arith.constant 2.0 : f64
  %three = arith.constant 3.0 : f64
  %x2 = math.powf %x, %two fastmath<fast> : f64
  %x3 = math.powf %x, %three fastmath<fast> : f64
  %t3 = arith.mulf %a, %x3 fastmath<fast> : f64
  %t2 = arith.mulf %b, %x2 fastmath<fast> : f64
  %t1 = arith.mulf %c, %x fastmath<fast> : f64
  %s2 = arith.addf %t3, %t2 fastmath<fast> : f64
  %s1 = arith.addf %s2, %t1 fastmath<fast> : f64
  %s0 = arith.addf %s1, %d fastmath<fast> : f64
  return %s0 : f64
}

// d + x^2 (c + x^3 a), from the lowest term up
// CHECK-LABEL: @sparse
// CHECK-NOT: math.powf
// CHECK: return
func.func @sparse(%a: f64, %c: f64, %d: f64, %x: f64) -> f64 {
  %two = arith.constant 2.0 : f64
  %five = arith.constant 5.0 : f64
  %x2 = math.powf %x, %two fastmath<fast> : f64
  %x5 = math.powf %x, %five fastmath<fast> : f64
  %t2 = arith.mulf %c, %x2 fastmath<fast> : f64
  %t5 = arith.mulf %a, %x5 fastmath<fast> : f64
  %s2 = arith.addf %d, %t2 fastmath<fast> : f64
  %s5 = arith.addf %s2, %t5 fastmath<fast> : f64
  return %s5 : f64
}
