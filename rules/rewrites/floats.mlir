// Float algebra. Each result of a function is a case of its own.
// flags: --saturate

// CHECK-LABEL: @neutral(
// CHECK-NEXT: return %a, %b, %c, %d, %e :
func.func @neutral(%a: f32, %b: f32, %c: f32, %d: f32, %e: f32) -> (f32, f32, f32, f32, f32) {
  %c-0.0 = arith.constant -0.0 : f32
  %c0.0 = arith.constant 0.0 : f32
  %c1.0 = arith.constant 1.0 : f32
  %0 = arith.addf %a, %c-0.0 : f32
  %1 = arith.subf %b, %c0.0 : f32
  %2 = arith.mulf %c, %c1.0 : f32
  %3 = arith.negf %d : f32
  %4 = arith.negf %3 : f32
  %5 = arith.divf %e, %c1.0 : f32
  return %0, %1, %2, %4, %5 : f32, f32, f32, f32, f32
}

// CHECK-LABEL: @neutral_on_the_left(
// CHECK: return %a, %b :
func.func @neutral_on_the_left(%a: vector<2xf16>, %b: vector<2xf16>)
    -> (vector<2xf16>, vector<2xf16>) {
  %c-0.0 = arith.constant dense<-0.0> : vector<2xf16>
  %c1.0 = arith.constant dense<1.0> : vector<2xf16>
  %0 = arith.addf %c-0.0, %a : vector<2xf16>
  %1 = arith.mulf %c1.0, %b : vector<2xf16>
  return %0, %1 : vector<2xf16>, vector<2xf16>
}

// CHECK-LABEL: @sign_of_zero(
// CHECK: %0 = arith.addf %a, %c0.0 :
// CHECK-NEXT: %1 = arith.subf %a, %c-0.0 :
// CHECK-NEXT: %2 = arith.subf %c0.0, %a :
// CHECK-NEXT: %3 = arith.addf %b, %c0.0 fastmath<nnan> :
// CHECK-NEXT: return %0, %1, %2, %3, %c :
func.func @sign_of_zero(%a: f32, %b: f32, %c: f32) -> (f32, f32, f32, f32, f32) {
  %c0.0 = arith.constant 0.0 : f32
  %c-0.0 = arith.constant -0.0 : f32
  %0 = arith.addf %a, %c0.0 : f32
  %1 = arith.subf %a, %c-0.0 : f32
  %2 = arith.subf %c0.0, %a : f32
  %3 = arith.addf %b, %c0.0 fastmath<nnan> : f32
  %4 = arith.addf %c, %c0.0 fastmath<nsz> : f32
  return %0, %1, %2, %3, %4 : f32, f32, f32, f32, f32
}

// CHECK-LABEL: @negated_operand(
// CHECK-NEXT: %1 = arith.subf %a, %b fastmath<nnan> : f32
// CHECK-NEXT: %3 = arith.addf %c, %d fastmath<ninf> : f32
// CHECK-NEXT: %4 = arith.negf %e :
// CHECK-NEXT: %5 = arith.subf %4, %a :
// CHECK-NEXT: return %1, %3, %5 :
func.func @negated_operand(%a: f32, %b: f32, %c: f32, %d: f32, %e: f32) -> (f32, f32, f32) {
  %0 = arith.negf %b : f32
  %1 = arith.addf %a, %0 fastmath<nnan> : f32
  %2 = arith.negf %d : f32
  %3 = arith.subf %c, %2 fastmath<ninf> : f32
  %4 = arith.negf %e : f32
  %5 = arith.subf %4, %a : f32
  return %1, %3, %5 : f32, f32, f32
}

// CHECK-LABEL: @divide_by_power_of_two(
// CHECK: %cst = arith.constant 0.25 : f32
// CHECK-NEXT: %0 = arith.mulf %a, %cst : f32
// CHECK-NEXT: %cst_0 = arith.constant -8.0 : f32
// CHECK-NEXT: %1 = arith.mulf %b, %cst_0 fastmath<nnan> : f32
// CHECK-NEXT: %2 = arith.divf %a, %c3.0 :
// CHECK-NEXT: %3 = arith.divf %c4.0, %a :
// CHECK-NEXT: %4 = arith.divf %a, %c0.0 :
// CHECK-NEXT: return %0, %1, %2, %3, %4 :
func.func @divide_by_power_of_two(%a: f32, %b: f32) -> (f32, f32, f32, f32, f32) {
  %c4.0 = arith.constant 4.0 : f32
  %c-0.125 = arith.constant -0.125 : f32
  %c3.0 = arith.constant 3.0 : f32
  %c0.0 = arith.constant 0.0 : f32
  %0 = arith.divf %a, %c4.0 : f32
  %1 = arith.divf %b, %c-0.125 fastmath<nnan> : f32
  %2 = arith.divf %a, %c3.0 : f32
  %3 = arith.divf %c4.0, %a : f32
  %4 = arith.divf %a, %c0.0 : f32
  return %0, %1, %2, %3, %4 : f32, f32, f32, f32, f32
}

// CHECK-LABEL: @almost_a_power_of_two(
// CHECK: %0 = arith.divf %a, %big :
// CHECK-NEXT: return %0 :
func.func @almost_a_power_of_two(%a: f64) -> f64 {
  %big = arith.constant 1.0000000000000002 : f64
  %0 = arith.divf %a, %big : f64
  return %0 : f64
}

// 2^-15 is subnormal, and 2^16 is infinite.
// CHECK-LABEL: @reciprocal_out_of_range(
// CHECK: %0 = arith.divf %a, %c32768.0 :
// CHECK-NEXT: %1 = arith.divf %a, %big :
// CHECK-NEXT: return %0, %1 :
func.func @reciprocal_out_of_range(%a: f16) -> (f16, f16) {
  %c32768.0 = arith.constant 32768.0 : f16
  %big = arith.constant 1.52587890625e-05 : f16
  %0 = arith.divf %a, %c32768.0 : f16
  %1 = arith.divf %a, %big : f16
  return %0, %1 : f16, f16
}

// CHECK-LABEL: @reciprocal(
// CHECK: %cst = arith.constant dense<0.2> : tensor<2xf32>
// CHECK-NEXT: %0 = arith.mulf %a, %cst fastmath<arcp> : tensor<2xf32>
// CHECK-NEXT: %1 = arith.divf %b, %c5.0 fastmath<reassoc,afn> :
// CHECK-NEXT: %2 = arith.divf %c, %c0.0 fastmath<arcp> :
// CHECK-NEXT: return %0, %1, %2 :
func.func @reciprocal(%a: tensor<2xf32>, %b: tensor<2xf32>, %c: tensor<2xf32>)
    -> (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) {
  %c5.0 = arith.constant dense<5.0> : tensor<2xf32>
  %c0.0 = arith.constant dense<0.0> : tensor<2xf32>
  %0 = arith.divf %a, %c5.0 fastmath<arcp> : tensor<2xf32>
  %1 = arith.divf %b, %c5.0 fastmath<reassoc,afn> : tensor<2xf32>
  %2 = arith.divf %c, %c0.0 fastmath<arcp> : tensor<2xf32>
  return %0, %1, %2 : tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: @multiply_by_zero(
// CHECK: %1 = arith.mulf %b, %c0.0 fastmath<nnan> :
// CHECK-NEXT: %2 = arith.mulf %c, %c0.0 fastmath<nsz> :
// CHECK-NEXT: return %c0.0, %1, %2 :
func.func @multiply_by_zero(%a: f32, %b: f32, %c: f32) -> (f32, f32, f32) {
  %c0.0 = arith.constant 0.0 : f32
  %0 = arith.mulf %a, %c0.0 fastmath<nnan,nsz> : f32
  %1 = arith.mulf %b, %c0.0 fastmath<nnan> : f32
  %2 = arith.mulf %c, %c0.0 fastmath<nsz> : f32
  return %0, %1, %2 : f32, f32, f32
}

// CHECK-LABEL: @same_operand(
// CHECK-NEXT: %0 = arith.constant 0.0 : f32
// CHECK-NEXT: %1 = arith.constant 1.0 : f32
// CHECK-NEXT: %2 = arith.subf %b, %b fastmath<ninf> :
// CHECK-NEXT: %3 = arith.divf %b, %b fastmath<ninf> :
// CHECK-NEXT: %4 = arith.subf %a, %b fastmath<nnan> :
// CHECK-NEXT: %5 = arith.divf %a, %b fastmath<nnan> :
// CHECK-NEXT: return %0, %1, %2, %3, %4, %5 :
func.func @same_operand(%a: f32, %b: f32) -> (f32, f32, f32, f32, f32, f32) {
  %0 = arith.subf %a, %a fastmath<nnan> : f32
  %1 = arith.divf %a, %a fastmath<nnan> : f32
  %2 = arith.subf %b, %b fastmath<ninf> : f32
  %3 = arith.divf %b, %b fastmath<ninf> : f32
  %4 = arith.subf %a, %b fastmath<nnan> : f32
  %5 = arith.divf %a, %b fastmath<nnan> : f32
  return %0, %1, %2, %3, %4, %5 : f32, f32, f32, f32, f32, f32
}

// CHECK-LABEL: @constants_meet(
// CHECK-NEXT: %cst = arith.constant 10.0 : f32
// CHECK-NEXT: %1 = arith.addf %a, %cst fastmath<reassoc> : f32
// CHECK-NEXT: %cst_0 = arith.constant 21.0 : f32
// CHECK-NEXT: %3 = arith.mulf %b, %cst_0 fastmath<reassoc> : f32
// CHECK-NEXT: return %1, %3 :
func.func @constants_meet(%a: f32, %b: f32) -> (f32, f32) {
  %c7.0 = arith.constant 7.0 : f32
  %c3.0 = arith.constant 3.0 : f32
  %0 = arith.addf %a, %c7.0 fastmath<reassoc> : f32
  %1 = arith.addf %0, %c3.0 fastmath<reassoc> : f32
  %2 = arith.mulf %b, %c7.0 fastmath<reassoc> : f32
  %3 = arith.mulf %2, %c3.0 fastmath<reassoc> : f32
  return %1, %3 : f32, f32
}

// CHECK-LABEL: @constants_meet_in_differences(
// CHECK-NEXT: %cst = arith.constant 4.0 : f32
// CHECK-NEXT: %1 = arith.addf %a, %cst fastmath<reassoc> : f32
// CHECK-NEXT: %cst_0 = arith.constant -4.0 : f32
// CHECK-NEXT: %3 = arith.addf %b, %cst_0 fastmath<reassoc> : f32
// CHECK-NEXT: %cst_1 = arith.constant 10.0 : f32
// CHECK-NEXT: %5 = arith.subf %c, %cst_1 fastmath<reassoc> : f32
// CHECK-NEXT: return %1, %3, %5 :
func.func @constants_meet_in_differences(%a: f32, %b: f32, %c: f32) -> (f32, f32, f32) {
  %c7.0 = arith.constant 7.0 : f32
  %c3.0 = arith.constant 3.0 : f32
  %0 = arith.addf %a, %c7.0 fastmath<reassoc> : f32
  %1 = arith.subf %0, %c3.0 fastmath<reassoc> : f32
  %2 = arith.subf %b, %c7.0 fastmath<reassoc> : f32
  %3 = arith.addf %2, %c3.0 fastmath<reassoc> : f32
  %4 = arith.subf %c, %c7.0 fastmath<reassoc> : f32
  %5 = arith.subf %4, %c3.0 fastmath<reassoc> : f32
  return %1, %3, %5 : f32, f32, f32
}

// CHECK-LABEL: @no_reassoc(
// CHECK: %0 = arith.addf %a, %c7.0 fastmath<nsz> :
// CHECK-NEXT: %1 = arith.addf %0, %c3.0 fastmath<nsz> :
// CHECK-NEXT: %2 = arith.mulf %b, %c7.0 fastmath<nsz> :
// CHECK-NEXT: %3 = arith.mulf %2, %c3.0 fastmath<nsz> :
// CHECK-NEXT: %4 = arith.addf %c, %c7.0 :
// CHECK-NEXT: %5 = arith.subf %4, %c3.0 :
// CHECK-NEXT: %6 = arith.subf %d, %c7.0 :
// CHECK-NEXT: %7 = arith.addf %6, %c3.0 :
// CHECK-NEXT: %8 = arith.subf %e, %c7.0 :
// CHECK-NEXT: %9 = arith.subf %8, %c3.0 :
// CHECK-NEXT: return %1, %3, %5, %7, %9 :
func.func @no_reassoc(%a: f32, %b: f32, %c: f32, %d: f32, %e: f32) -> (f32, f32, f32, f32, f32) {
  %c7.0 = arith.constant 7.0 : f32
  %c3.0 = arith.constant 3.0 : f32
  %0 = arith.addf %a, %c7.0 fastmath<nsz> : f32
  %1 = arith.addf %0, %c3.0 fastmath<nsz> : f32
  %2 = arith.mulf %b, %c7.0 fastmath<nsz> : f32
  %3 = arith.mulf %2, %c3.0 fastmath<nsz> : f32
  %4 = arith.addf %c, %c7.0 : f32
  %5 = arith.subf %4, %c3.0 : f32
  %6 = arith.subf %d, %c7.0 : f32
  %7 = arith.addf %6, %c3.0 : f32
  %8 = arith.subf %e, %c7.0 : f32
  %9 = arith.subf %8, %c3.0 : f32
  return %1, %3, %5, %7, %9 : f32, f32, f32, f32, f32
}

// CHECK-LABEL: @only_outer_reassoc(
// CHECK: %0 = arith.addf %a, %c7.0 :
// CHECK-NEXT: %1 = arith.addf %0, %c3.0 fastmath<reassoc> :
// CHECK-NEXT: %2 = arith.mulf %b, %c7.0 :
// CHECK-NEXT: %3 = arith.mulf %2, %c3.0 fastmath<reassoc> :
// CHECK-NEXT: %4 = arith.addf %c, %c7.0 :
// CHECK-NEXT: %5 = arith.subf %4, %c3.0 fastmath<reassoc> :
// CHECK-NEXT: %6 = arith.subf %d, %c7.0 :
// CHECK-NEXT: %7 = arith.addf %6, %c3.0 fastmath<reassoc> :
// CHECK-NEXT: %8 = arith.subf %e, %c7.0 :
// CHECK-NEXT: %9 = arith.subf %8, %c3.0 fastmath<reassoc> :
// CHECK-NEXT: return %1, %3, %5, %7, %9 :
func.func @only_outer_reassoc(%a: f32, %b: f32, %c: f32, %d: f32, %e: f32)
    -> (f32, f32, f32, f32, f32) {
  %c7.0 = arith.constant 7.0 : f32
  %c3.0 = arith.constant 3.0 : f32
  %0 = arith.addf %a, %c7.0 : f32
  %1 = arith.addf %0, %c3.0 fastmath<reassoc> : f32
  %2 = arith.mulf %b, %c7.0 : f32
  %3 = arith.mulf %2, %c3.0 fastmath<reassoc> : f32
  %4 = arith.addf %c, %c7.0 : f32
  %5 = arith.subf %4, %c3.0 fastmath<reassoc> : f32
  %6 = arith.subf %d, %c7.0 : f32
  %7 = arith.addf %6, %c3.0 fastmath<reassoc> : f32
  %8 = arith.subf %e, %c7.0 : f32
  %9 = arith.subf %8, %c3.0 fastmath<reassoc> : f32
  return %1, %3, %5, %7, %9 : f32, f32, f32, f32, f32
}

// CHECK-LABEL: @only_inner_reassoc(
// CHECK: %0 = arith.addf %a, %c7.0 fastmath<reassoc> :
// CHECK-NEXT: %1 = arith.addf %0, %c3.0 :
// CHECK-NEXT: %2 = arith.mulf %b, %c7.0 fastmath<reassoc> :
// CHECK-NEXT: %3 = arith.mulf %2, %c3.0 :
// CHECK-NEXT: %4 = arith.addf %c, %c7.0 fastmath<reassoc> :
// CHECK-NEXT: %5 = arith.subf %4, %c3.0 :
// CHECK-NEXT: %6 = arith.subf %d, %c7.0 fastmath<reassoc> :
// CHECK-NEXT: %7 = arith.addf %6, %c3.0 :
// CHECK-NEXT: %8 = arith.subf %e, %c7.0 fastmath<reassoc> :
// CHECK-NEXT: %9 = arith.subf %8, %c3.0 :
// CHECK-NEXT: return %1, %3, %5, %7, %9 :
func.func @only_inner_reassoc(%a: f32, %b: f32, %c: f32, %d: f32, %e: f32)
    -> (f32, f32, f32, f32, f32) {
  %c7.0 = arith.constant 7.0 : f32
  %c3.0 = arith.constant 3.0 : f32
  %0 = arith.addf %a, %c7.0 fastmath<reassoc> : f32
  %1 = arith.addf %0, %c3.0 : f32
  %2 = arith.mulf %b, %c7.0 fastmath<reassoc> : f32
  %3 = arith.mulf %2, %c3.0 : f32
  %4 = arith.addf %c, %c7.0 fastmath<reassoc> : f32
  %5 = arith.subf %4, %c3.0 : f32
  %6 = arith.subf %d, %c7.0 fastmath<reassoc> : f32
  %7 = arith.addf %6, %c3.0 : f32
  %8 = arith.subf %e, %c7.0 fastmath<reassoc> : f32
  %9 = arith.subf %8, %c3.0 : f32
  return %1, %3, %5, %7, %9 : f32, f32, f32, f32, f32
}

// CHECK-LABEL: @cancel(
// CHECK-NEXT: return %a, %c, %e :
func.func @cancel(%a: f32, %b: f32, %c: f32, %d: f32, %e: f32, %f: f32) -> (f32, f32, f32) {
  %0 = arith.addf %a, %b fastmath<fast> : f32
  %1 = arith.subf %0, %b fastmath<reassoc,nsz> : f32
  %2 = arith.subf %c, %d fastmath<reassoc,nsz> : f32
  %3 = arith.addf %2, %d fastmath<fast> : f32
  %4 = arith.mulf %e, %f fastmath<fast> : f32
  %5 = arith.divf %4, %f fastmath<reassoc,nnan> : f32
  return %1, %3, %5 : f32, f32, f32
}

// CHECK-LABEL: @cancel_lacks_inner_flag(
// CHECK: %0 = arith.addf %a, %b fastmath<reassoc> :
// CHECK-NEXT: %1 = arith.subf %0, %b fastmath<fast> :
// CHECK-NEXT: %2 = arith.subf %c, %d fastmath<reassoc> :
// CHECK-NEXT: %3 = arith.addf %2, %d fastmath<fast> :
// CHECK-NEXT: %4 = arith.mulf %e, %f fastmath<reassoc> :
// CHECK-NEXT: %5 = arith.divf %4, %f fastmath<fast> :
// CHECK-NEXT: return %1, %3, %5 :
func.func @cancel_lacks_inner_flag(%a: f32, %b: f32, %c: f32, %d: f32, %e: f32, %f: f32)
    -> (f32, f32, f32) {
  %0 = arith.addf %a, %b fastmath<reassoc> : f32
  %1 = arith.subf %0, %b fastmath<fast> : f32
  %2 = arith.subf %c, %d fastmath<reassoc> : f32
  %3 = arith.addf %2, %d fastmath<fast> : f32
  %4 = arith.mulf %e, %f fastmath<reassoc> : f32
  %5 = arith.divf %4, %f fastmath<fast> : f32
  return %1, %3, %5 : f32, f32, f32
}

// CHECK-LABEL: @cancel_lacks_outer_flag(
// CHECK: %0 = arith.addf %a, %b fastmath<fast> :
// CHECK-NEXT: %1 = arith.subf %0, %b fastmath<nsz> :
// CHECK-NEXT: %2 = arith.subf %c, %d fastmath<fast> :
// CHECK-NEXT: %3 = arith.addf %2, %d fastmath<nsz> :
// CHECK-NEXT: %4 = arith.mulf %e, %f fastmath<fast> :
// CHECK-NEXT: %5 = arith.divf %4, %f fastmath<nnan> :
// CHECK-NEXT: return %1, %3, %5 :
func.func @cancel_lacks_outer_flag(%a: f32, %b: f32, %c: f32, %d: f32, %e: f32, %f: f32)
    -> (f32, f32, f32) {
  %0 = arith.addf %a, %b fastmath<fast> : f32
  %1 = arith.subf %0, %b fastmath<nsz> : f32
  %2 = arith.subf %c, %d fastmath<fast> : f32
  %3 = arith.addf %2, %d fastmath<nsz> : f32
  %4 = arith.mulf %e, %f fastmath<fast> : f32
  %5 = arith.divf %4, %f fastmath<nnan> : f32
  return %1, %3, %5 : f32, f32, f32
}

// CHECK-LABEL: @nothing_to_cancel(
// CHECK: %0 = arith.addf %a, %b fastmath<fast> :
// CHECK-NEXT: %1 = arith.subf %0, %c fastmath<fast> :
// CHECK-NEXT: %2 = arith.subf %c, %d fastmath<fast> :
// CHECK-NEXT: %3 = arith.addf %2, %e fastmath<fast> :
// CHECK-NEXT: %4 = arith.mulf %e, %f fastmath<fast> :
// CHECK-NEXT: %5 = arith.divf %4, %a fastmath<fast> :
// CHECK-NEXT: return %1, %3, %5 :
func.func @nothing_to_cancel(%a: f32, %b: f32, %c: f32, %d: f32, %e: f32, %f: f32)
    -> (f32, f32, f32) {
  %0 = arith.addf %a, %b fastmath<fast> : f32
  %1 = arith.subf %0, %c fastmath<fast> : f32
  %2 = arith.subf %c, %d fastmath<fast> : f32
  %3 = arith.addf %2, %e fastmath<fast> : f32
  %4 = arith.mulf %e, %f fastmath<fast> : f32
  %5 = arith.divf %4, %a fastmath<fast> : f32
  return %1, %3, %5 : f32, f32, f32
}

// The result has the flags that all three share.
// CHECK-LABEL: @factor_sum(
// CHECK-NEXT: %addf = arith.addf %a, %b fastmath<reassoc,nsz> : f32
// CHECK-NEXT: %2 = arith.mulf %c, %addf fastmath<reassoc,nsz> : f32
// CHECK-NEXT: return %2 :
func.func @factor_sum(%a: f32, %c: f32, %b: f32) -> f32 {
  %0 = arith.mulf %a, %c fastmath<reassoc,nnan,nsz> : f32
  %1 = arith.mulf %b, %c fastmath<reassoc,ninf,nsz> : f32
  %2 = arith.addf %0, %1 fastmath<fast> : f32
  return %2 : f32
}

// CHECK-LABEL: @factor_difference(
// CHECK-NEXT: %subf = arith.subf %a, %b fastmath<reassoc,nsz> : f32
// CHECK-NEXT: %2 = arith.mulf %c, %subf fastmath<reassoc,nsz> : f32
// CHECK-NEXT: return %2 :
func.func @factor_difference(%a: f32, %c: f32, %b: f32) -> f32 {
  %0 = arith.mulf %a, %c fastmath<fast> : f32
  %1 = arith.mulf %b, %c fastmath<fast> : f32
  %2 = arith.subf %0, %1 fastmath<reassoc,nsz> : f32
  return %2 : f32
}

// CHECK-LABEL: @factor_lacks_left_flag(
// CHECK: %0 = arith.mulf %a, %c fastmath<reassoc> :
// CHECK-NEXT: %1 = arith.mulf %b, %c fastmath<fast> :
// CHECK-NEXT: %2 = arith.addf %0, %1 fastmath<fast> :
// CHECK-NEXT: %3 = arith.mulf %d, %f fastmath<reassoc> :
// CHECK-NEXT: %4 = arith.mulf %e, %f fastmath<fast> :
// CHECK-NEXT: %5 = arith.subf %3, %4 fastmath<fast> :
// CHECK-NEXT: return %2, %5 :
func.func @factor_lacks_left_flag(%a: f32, %c: f32, %b: f32, %d: f32, %f: f32, %e: f32)
    -> (f32, f32) {
  %0 = arith.mulf %a, %c fastmath<reassoc> : f32
  %1 = arith.mulf %b, %c fastmath<fast> : f32
  %2 = arith.addf %0, %1 fastmath<fast> : f32
  %3 = arith.mulf %d, %f fastmath<reassoc> : f32
  %4 = arith.mulf %e, %f fastmath<fast> : f32
  %5 = arith.subf %3, %4 fastmath<fast> : f32
  return %2, %5 : f32, f32
}

// CHECK-LABEL: @factor_lacks_right_flag(
// CHECK: %0 = arith.mulf %a, %c fastmath<fast> :
// CHECK-NEXT: %1 = arith.mulf %b, %c fastmath<nsz> :
// CHECK-NEXT: %2 = arith.addf %0, %1 fastmath<fast> :
// CHECK-NEXT: %3 = arith.mulf %d, %f fastmath<fast> :
// CHECK-NEXT: %4 = arith.mulf %e, %f fastmath<nsz> :
// CHECK-NEXT: %5 = arith.subf %3, %4 fastmath<fast> :
// CHECK-NEXT: return %2, %5 :
func.func @factor_lacks_right_flag(%a: f32, %c: f32, %b: f32, %d: f32, %f: f32, %e: f32)
    -> (f32, f32) {
  %0 = arith.mulf %a, %c fastmath<fast> : f32
  %1 = arith.mulf %b, %c fastmath<nsz> : f32
  %2 = arith.addf %0, %1 fastmath<fast> : f32
  %3 = arith.mulf %d, %f fastmath<fast> : f32
  %4 = arith.mulf %e, %f fastmath<nsz> : f32
  %5 = arith.subf %3, %4 fastmath<fast> : f32
  return %2, %5 : f32, f32
}

// CHECK-LABEL: @factor_lacks_outer_flag(
// CHECK: %0 = arith.mulf %a, %c fastmath<fast> :
// CHECK-NEXT: %1 = arith.mulf %b, %c fastmath<fast> :
// CHECK-NEXT: %2 = arith.addf %0, %1 :
// CHECK-NEXT: %3 = arith.mulf %d, %f fastmath<fast> :
// CHECK-NEXT: %4 = arith.mulf %e, %f fastmath<fast> :
// CHECK-NEXT: %5 = arith.subf %3, %4 :
// CHECK-NEXT: return %2, %5 :
func.func @factor_lacks_outer_flag(%a: f32, %c: f32, %b: f32, %d: f32, %f: f32, %e: f32)
    -> (f32, f32) {
  %0 = arith.mulf %a, %c fastmath<fast> : f32
  %1 = arith.mulf %b, %c fastmath<fast> : f32
  %2 = arith.addf %0, %1 : f32
  %3 = arith.mulf %d, %f fastmath<fast> : f32
  %4 = arith.mulf %e, %f fastmath<fast> : f32
  %5 = arith.subf %3, %4 : f32
  return %2, %5 : f32, f32
}

// CHECK-LABEL: @no_common_factor(
// CHECK-NEXT: %0 = arith.mulf %a, %b fastmath<fast> :
// CHECK-NEXT: %1 = arith.mulf %c, %d fastmath<fast> :
// CHECK-NEXT: %2 = arith.addf %0, %1 fastmath<fast> :
// CHECK-NEXT: %3 = arith.mulf %a, %c fastmath<fast> :
// CHECK-NEXT: %4 = arith.mulf %b, %d fastmath<fast> :
// CHECK-NEXT: %5 = arith.subf %3, %4 fastmath<fast> :
// CHECK-NEXT: return %2, %5 :
func.func @no_common_factor(%a: f32, %b: f32, %c: f32, %d: f32) -> (f32, f32) {
  %0 = arith.mulf %a, %b fastmath<fast> : f32
  %1 = arith.mulf %c, %d fastmath<fast> : f32
  %2 = arith.addf %0, %1 fastmath<fast> : f32
  %3 = arith.mulf %a, %c fastmath<fast> : f32
  %4 = arith.mulf %b, %d fastmath<fast> : f32
  %5 = arith.subf %3, %4 fastmath<fast> : f32
  return %2, %5 : f32, f32
}

// CHECK-LABEL: @powers(
// CHECK-NEXT: %1 = arith.mulf %b, %b fastmath<afn> : f32
// CHECK-NEXT: %mulf = arith.mulf %c, %c fastmath<afn> : f32
// CHECK-NEXT: %2 = arith.mulf %c, %mulf fastmath<afn> : f32
// CHECK-NEXT: return %a, %1, %2 :
func.func @powers(%a: f32, %b: f32, %c: f32) -> (f32, f32, f32) {
  %c1.0 = arith.constant 1.0 : f32
  %c2.0 = arith.constant 2.0 : f32
  %c3.0 = arith.constant 3.0 : f32
  %0 = math.powf %a, %c1.0 fastmath<afn> : f32
  %1 = math.powf %b, %c2.0 fastmath<afn> : f32
  %2 = math.powf %c, %c3.0 fastmath<afn> : f32
  return %0, %1, %2 : f32, f32, f32
}

// CHECK-LABEL: @exact_powers(
// CHECK: %0 = math.powf %a, %c1.0 :
// CHECK-NEXT: %1 = math.powf %a, %c2.0 :
// CHECK-NEXT: %2 = math.powf %a, %c3.0 fastmath<reassoc> :
// CHECK-NEXT: %3 = math.powf %c2.0, %a fastmath<afn> :
// CHECK-NEXT: return %0, %1, %2, %3 :
func.func @exact_powers(%a: f32) -> (f32, f32, f32, f32) {
  %c1.0 = arith.constant 1.0 : f32
  %c2.0 = arith.constant 2.0 : f32
  %c3.0 = arith.constant 3.0 : f32
  %0 = math.powf %a, %c1.0 : f32
  %1 = math.powf %a, %c2.0 : f32
  %2 = math.powf %a, %c3.0 fastmath<reassoc> : f32
  %3 = math.powf %c2.0, %a fastmath<afn> : f32
  return %0, %1, %2, %3 : f32, f32, f32, f32
}

// CHECK-LABEL: @reciprocal_root(
// CHECK: %1 = math.rsqrt %a fastmath<afn> : f32
// CHECK-NEXT: %2 = math.sqrt %b fastmath<afn> :
// CHECK-NEXT: %3 = arith.divf %c1.0, %2 :
// CHECK-NEXT: %4 = math.sqrt %c :
// CHECK-NEXT: %5 = arith.divf %c1.0, %4 fastmath<afn> :
// CHECK-NEXT: %6 = math.sqrt %d fastmath<afn> :
// CHECK-NEXT: %7 = arith.divf %c2.0, %6 fastmath<afn> :
// CHECK-NEXT: return %1, %3, %5, %7 :
func.func @reciprocal_root(%a: f32, %b: f32, %c: f32, %d: f32) -> (f32, f32, f32, f32) {
  %c1.0 = arith.constant 1.0 : f32
  %c2.0 = arith.constant 2.0 : f32
  %0 = math.sqrt %a fastmath<afn> : f32
  %1 = arith.divf %c1.0, %0 fastmath<fast> : f32
  %2 = math.sqrt %b fastmath<afn> : f32
  %3 = arith.divf %c1.0, %2 : f32
  %4 = math.sqrt %c : f32
  %5 = arith.divf %c1.0, %4 fastmath<afn> : f32
  %6 = math.sqrt %d fastmath<afn> : f32
  %7 = arith.divf %c2.0, %6 fastmath<afn> : f32
  return %1, %3, %5, %7 : f32, f32, f32, f32
}

// CHECK-LABEL: @commuted_twins(
// CHECK-NEXT: %0 = arith.addf %a, %b :
// CHECK-NEXT: %2 = arith.mulf %a, %b :
// CHECK-NEXT: %4 = arith.subf %a, %b :
// CHECK-NEXT: %5 = arith.subf %b, %a :
// CHECK-NEXT: return %0, %0, %2, %2, %4, %5 :
func.func @commuted_twins(%a: f32, %b: f32) -> (f32, f32, f32, f32, f32, f32) {
  %0 = arith.addf %a, %b : f32
  %1 = arith.addf %b, %a : f32
  %2 = arith.mulf %a, %b : f32
  %3 = arith.mulf %b, %a : f32
  %4 = arith.subf %a, %b : f32
  %5 = arith.subf %b, %a : f32
  return %0, %1, %2, %3, %4, %5 : f32, f32, f32, f32, f32, f32
}

// The flags of one sum say nothing of the other.
// CHECK-LABEL: @flags_of_a_twin(
// CHECK-NEXT: %0 = arith.addf %a, %b fastmath<fast> :
// CHECK-NEXT: %1 = arith.addf %a, %b :
// CHECK-NEXT: %2 = arith.subf %1, %b fastmath<fast> :
// CHECK-NEXT: return %0, %2 :
func.func @flags_of_a_twin(%a: f32, %b: f32) -> (f32, f32) {
  %0 = arith.addf %a, %b fastmath<fast> : f32
  %1 = arith.addf %a, %b : f32
  %2 = arith.subf %1, %b fastmath<fast> : f32
  return %0, %2 : f32, f32
}

// CHECK-LABEL: @fma_commutes
// CHECK: return %p, %p, %r
func.func @fma_commutes(%a: f32, %b: f32, %c: f32) -> (f32, f32, f32) {
  %p = math.fma %a, %b, %c : f32
  %q = math.fma %b, %a, %c : f32
  %r = math.fma %c, %b, %a : f32
  return %p, %q, %r : f32, f32, f32
}
