// Constants of each kind, as a user's rules read and make them.
// flags: --saturate --rules constants.facts

// CHECK-LABEL: @another_shape(
// CHECK: dense<7> : vector<2xi8>
// CHECK-NEXT: dense<1.5> : vector<2xf32>
// CHECK-NEXT: dense<-0.0> : vector<2xf32>
// CHECK-NEXT: dense<0xFC00> : vector<2xf16>
// CHECK-NEXT: dense<0xFFC00001> : vector<2xf32>
// CHECK-NEXT: ub.poison{{.*}} vector<2xi8>
func.func @another_shape() {
  %c0 = arith.constant 7 : i8
  %c1 = arith.constant 0x3FC00000 : f32
  %c2 = arith.constant -0.0 : f32
  %c3 = arith.constant 0xFC00 : f16
  %c4 = arith.constant 0xFFC00001 : f32
  %c5 = "ub.poison"() <{value = #ub.poison}> : () -> i8
  %0 = "npu.spread"(%c0) : (i8) -> vector<2xi8>
  %1 = "npu.spread"(%c1) : (f32) -> vector<2xf32>
  %2 = "npu.spread"(%c2) : (f32) -> vector<2xf32>
  %3 = "npu.spread"(%c3) : (f16) -> vector<2xf16>
  %4 = "npu.spread"(%c4) : (f32) -> vector<2xf32>
  %5 = "npu.spread"(%c5) : (i8) -> vector<2xi8>
  vector.print %0 : vector<2xi8>
  vector.print %1 : vector<2xf32>
  vector.print %2 : vector<2xf32>
  vector.print %3 : vector<2xf16>
  vector.print %4 : vector<2xf32>
  vector.print %5 : vector<2xi8>
  return
}

// CHECK-LABEL: @one_element(
// CHECK-NEXT: -56 : i8
// CHECK-NEXT: 2.5 : f32
func.func @one_element() -> (i8, f32) {
  %a = arith.constant dense<[1, 200]> : vector<2xi8>
  %b = arith.constant dense<[[0.5, 2.5]]> : tensor<1x2xf32>
  %0 = "npu.second"(%a) : (vector<2xi8>) -> i8
  %1 = "npu.second"(%b) : (tensor<1x2xf32>) -> f32
  return %0, %1 : i8, f32
}
