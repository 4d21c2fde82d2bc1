// flags: --saturate

!f32 = tensor<2xf32>
!i8 = tensor<2xi8>

// CHECK-LABEL: @unary(
// CHECK: linalg.generic
// CHECK: math.tanh
// CHECK-NEXT: math.erf
// CHECK-NEXT: math.exp
// CHECK-NEXT: arith.mulf
// CHECK-NEXT: arith.divf
// CHECK-NEXT: math.sqrt
// CHECK-NEXT: math.rsqrt
// CHECK-NEXT: math.log
// CHECK-NEXT: arith.negf
// CHECK-NOT: ins(
func.func @unary(%a: !f32, %b: !f32, %c: tensor<2xi1>) -> !f32 {
  %0 = linalg.tanh ins(%a : !f32) outs(%b : !f32) -> !f32
  %1 = linalg.erf ins(%0 : !f32) outs(%b : !f32) -> !f32
  %2 = linalg.exp ins(%1 : !f32) outs(%b : !f32) -> !f32
  %3 = linalg.square ins(%2 : !f32) outs(%b : !f32) -> !f32
  %4 = linalg.reciprocal ins(%3 : !f32) outs(%b : !f32) -> !f32
  %5 = linalg.sqrt ins(%4 : !f32) outs(%b : !f32) -> !f32
  %6 = linalg.rsqrt ins(%5 : !f32) outs(%b : !f32) -> !f32
  %7 = linalg.log ins(%6 : !f32) outs(%b : !f32) -> !f32
  %8 = linalg.negf ins(%7 : !f32) outs(%b : !f32) -> !f32
  return %8 : !f32
}

// CHECK-LABEL: @binary(
// CHECK: linalg.generic
// CHECK: arith.addf
// CHECK-NEXT: math.ceil
// CHECK-NEXT: arith.mulf
// CHECK-NEXT: math.floor
// CHECK-NEXT: arith.divf
// CHECK-NEXT: math.round
// CHECK-NEXT: arith.subf
// CHECK-NEXT: arith.maximumf
// CHECK-NEXT: math.absf
// CHECK-NEXT: math.powf
// CHECK-NEXT: arith.minimumf
// CHECK-NEXT: arith.select
// CHECK-NOT: ins(
func.func @binary(%a: !f32, %b: !f32, %c: tensor<2xi1>) -> !f32 {
  %0 = linalg.add ins(%a, %b : !f32, !f32) outs(%b : !f32) -> !f32
  %1 = linalg.ceil ins(%0 : !f32) outs(%b : !f32) -> !f32
  %2 = linalg.mul ins(%1, %b : !f32, !f32) outs(%b : !f32) -> !f32
  %3 = linalg.floor ins(%2 : !f32) outs(%b : !f32) -> !f32
  %4 = linalg.div ins(%3, %b : !f32, !f32) outs(%b : !f32) -> !f32
  %5 = linalg.round ins(%4 : !f32) outs(%b : !f32) -> !f32
  %6 = linalg.sub ins(%5, %b : !f32, !f32) outs(%b : !f32) -> !f32
  %7 = linalg.max ins(%6, %b : !f32, !f32) outs(%b : !f32) -> !f32
  %8 = linalg.abs ins(%7 : !f32) outs(%b : !f32) -> !f32
  %9 = linalg.powf ins(%8, %b : !f32, !f32) outs(%b : !f32) -> !f32
  %10 = linalg.min ins(%9, %b : !f32, !f32) outs(%b : !f32) -> !f32
  %11 = linalg.select ins(%c, %10, %a : tensor<2xi1>, !f32, !f32) outs(%b : !f32) -> !f32
  return %11 : !f32
}

// CHECK-LABEL: @integers(
// CHECK: linalg.generic
// CHECK: arith.muli
// CHECK-NEXT: arith.maxsi
// CHECK-NEXT: arith.addi
// CHECK-NEXT: arith.select
// CHECK-NEXT: arith.minsi
// CHECK-NEXT: arith.subi
// CHECK-NEXT: arith.divsi
// CHECK-NOT: ins(
func.func @integers(%a: !i8, %b: !i8, %c: tensor<2xi1>) -> !i8 {
  %0 = linalg.mul ins(%a, %b : !i8, !i8) outs(%b : !i8) -> !i8
  %1 = linalg.max ins(%0, %b : !i8, !i8) outs(%b : !i8) -> !i8
  %2 = linalg.add ins(%1, %b : !i8, !i8) outs(%b : !i8) -> !i8
  %3 = linalg.select ins(%c, %2, %a : tensor<2xi1>, !i8, !i8) outs(%b : !i8) -> !i8
  %4 = linalg.min ins(%3, %b : !i8, !i8) outs(%b : !i8) -> !i8
  %5 = linalg.sub ins(%4, %b : !i8, !i8) outs(%b : !i8) -> !i8
  %6 = linalg.div ins(%5, %b : !i8, !i8) outs(%b : !i8) -> !i8
  return %6 : !i8
}
