// Integer algebra. Each result of a function is a case of its own.
// flags: --saturate

// CHECK-LABEL: @neutral_on_the_right(
// CHECK: return %a, %b, %c, %d, %e, %f :
func.func @neutral_on_the_right(%a: i8, %b: i8, %c: i8, %d: i8, %e: i8, %f: i8)
    -> (i8, i8, i8, i8, i8, i8) {
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 1 : i8
  %c-1 = arith.constant -1 : i8
  %0 = arith.addi %a, %c0 : i8
  %1 = arith.subi %b, %c0 : i8
  %2 = arith.muli %c, %c1 : i8
  %3 = arith.andi %d, %c-1 : i8
  %4 = arith.ori %e, %c0 : i8
  %5 = arith.xori %f, %c0 : i8
  return %0, %1, %2, %3, %4, %5 : i8, i8, i8, i8, i8, i8
}

// CHECK-LABEL: @neutral_on_the_left(
// CHECK: return %a, %b, %a, %b, %a :
func.func @neutral_on_the_left(%a: vector<2xi64>, %b: vector<2xi64>)
    -> (vector<2xi64>, vector<2xi64>, vector<2xi64>, vector<2xi64>, vector<2xi64>) {
  %c0 = arith.constant dense<0> : vector<2xi64>
  %c1 = arith.constant dense<1> : vector<2xi64>
  %c-1 = arith.constant dense<-1> : vector<2xi64>
  %0 = arith.addi %c0, %a : vector<2xi64>
  %1 = arith.muli %c1, %b : vector<2xi64>
  %2 = arith.andi %c-1, %a : vector<2xi64>
  %3 = arith.ori %c0, %b : vector<2xi64>
  %4 = arith.xori %c0, %a : vector<2xi64>
  return %0, %1, %2, %3, %4 : vector<2xi64>, vector<2xi64>, vector<2xi64>, vector<2xi64>,
      vector<2xi64>
}

// CHECK-LABEL: @shift_by_zero(
// CHECK-NEXT: return %a, %b, %c :
func.func @shift_by_zero(%a: i128, %b: i128, %c: i128) -> (i128, i128, i128) {
  %c0 = arith.constant 0 : i128
  %0 = arith.shli %a, %c0 : i128
  %1 = arith.shrsi %b, %c0 : i128
  %2 = arith.shrui %c, %c0 : i128
  return %0, %1, %2 : i128, i128, i128
}

// CHECK-LABEL: @divide_by_one(
// CHECK-NEXT: %5 = arith.constant 0 : i8
// CHECK-NEXT: return %a, %b, %a, %b, %a, %5 :
func.func @divide_by_one(%a: i8, %b: i8) -> (i8, i8, i8, i8, i8, i8) {
  %c1 = arith.constant 1 : i8
  %0 = arith.divsi %a, %c1 : i8
  %1 = arith.ceildivsi %b, %c1 : i8
  %2 = arith.ceildivui %a, %c1 : i8
  %3 = arith.divui %b, %c1 : i8
  %4 = arith.floordivsi %a, %c1 : i8
  %5 = arith.remsi %a, %c1 : i8
  return %0, %1, %2, %3, %4, %5 : i8, i8, i8, i8, i8, i8
}

// CHECK-LABEL: @remui_by_one(
// CHECK-NEXT: %0 = arith.constant 0 : i8
// CHECK-NEXT: return %0 :
func.func @remui_by_one(%a: i8) -> i8 {
  %c1 = arith.constant 1 : i8
  %0 = arith.remui %a, %c1 : i8
  return %0 : i8
}

// CHECK-LABEL: @not_neutral(
// CHECK: %0 = arith.subi %c0, %a :
// CHECK-NEXT: %1 = arith.divsi %c1, %a :
// CHECK-NEXT: %2 = arith.shrui %c-1, %a :
// CHECK-NEXT: %3 = arith.andi %a, %c1 :
// CHECK-NEXT: %4 = arith.xori %a, %c-1 :
// CHECK-NEXT: %5 = arith.ori %a, %c1 :
// CHECK-NEXT: %6 = arith.remsi %c1, %a :
// CHECK-NEXT: %7 = arith.ceildivui %a, %c2 :
// CHECK-NEXT: %8 = arith.ceildivsi %a, %c2 :
// CHECK-NEXT: return %0, %1, %2, %3, %4, %5, %6, %7, %8 :
func.func @not_neutral(%a: i8) -> (i8, i8, i8, i8, i8, i8, i8, i8, i8) {
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 1 : i8
  %c-1 = arith.constant -1 : i8
  %c2 = arith.constant 2 : i8
  %0 = arith.subi %c0, %a : i8
  %1 = arith.divsi %c1, %a : i8
  %2 = arith.shrui %c-1, %a : i8
  %3 = arith.andi %a, %c1 : i8
  %4 = arith.xori %a, %c-1 : i8
  %5 = arith.ori %a, %c1 : i8
  %6 = arith.remsi %c1, %a : i8
  %7 = arith.ceildivui %a, %c2 : i8
  %8 = arith.ceildivsi %a, %c2 : i8
  return %0, %1, %2, %3, %4, %5, %6, %7, %8 : i8, i8, i8, i8, i8, i8, i8, i8, i8
}

// CHECK-LABEL: @absorbing(
// CHECK: return %c0, %c0, %c-1 :
func.func @absorbing(%a: tensor<2xi8>) -> (tensor<2xi8>, tensor<2xi8>, tensor<2xi8>) {
  %c0 = arith.constant dense<0> : tensor<2xi8>
  %c-1 = arith.constant dense<-1> : tensor<2xi8>
  %0 = arith.muli %a, %c0 : tensor<2xi8>
  %1 = arith.andi %c0, %a : tensor<2xi8>
  %2 = arith.ori %a, %c-1 : tensor<2xi8>
  return %0, %1, %2 : tensor<2xi8>, tensor<2xi8>, tensor<2xi8>
}

// True is all ones, and 1 + 1 wraps to 0.
// CHECK-LABEL: @one_bit(
// CHECK: %2 = arith.constant false
// CHECK-NEXT: %3 = arith.xori %a, %true :
// CHECK-NEXT: return %a, %true, %2, %3 :
func.func @one_bit(%a: i1) -> (i1, i1, i1, i1) {
  %true = arith.constant true
  %0 = arith.andi %a, %true : i1
  %1 = arith.ori %a, %true : i1
  %2 = arith.addi %a, %a : i1
  %3 = arith.xori %a, %true : i1
  return %0, %1, %2, %3 : i1, i1, i1, i1
}

// CHECK-LABEL: @same_operand(
// CHECK: %6 = arith.constant 0 : index
// CHECK-NEXT: return %a, %b, %a, %b, %a, %b, %6, %6 :
func.func @same_operand(%a: index, %b: index)
    -> (index, index, index, index, index, index, index, index) {
  %0 = arith.andi %a, %a : index
  %1 = arith.ori %b, %b : index
  %2 = arith.minsi %a, %a : index
  %3 = arith.maxsi %b, %b : index
  %4 = arith.minui %a, %a : index
  %5 = arith.maxui %b, %b : index
  %6 = arith.subi %a, %a : index
  %7 = arith.xori %b, %b : index
  return %0, %1, %2, %3, %4, %5, %6, %7 : index, index, index, index, index, index, index, index
}

// CHECK-LABEL: @different_operands(
// CHECK-NEXT: %0 = arith.andi %a, %b :
// CHECK-NEXT: %1 = arith.ori %a, %b :
// CHECK-NEXT: %2 = arith.minsi %a, %b :
// CHECK-NEXT: %3 = arith.maxsi %a, %b :
// CHECK-NEXT: %4 = arith.minui %a, %b :
// CHECK-NEXT: %5 = arith.maxui %a, %b :
// CHECK-NEXT: %6 = arith.subi %a, %b :
// CHECK-NEXT: %7 = arith.subi %b, %a :
// CHECK-NEXT: %8 = arith.xori %a, %b :
// CHECK-NEXT: return %0, %1, %2, %3, %4, %5, %6, %7, %8 :
func.func @different_operands(%a: i8, %b: i8) -> (i8, i8, i8, i8, i8, i8, i8, i8, i8) {
  %0 = arith.andi %a, %b : i8
  %1 = arith.ori %a, %b : i8
  %2 = arith.minsi %a, %b : i8
  %3 = arith.maxsi %a, %b : i8
  %4 = arith.minui %a, %b : i8
  %5 = arith.maxui %a, %b : i8
  %6 = arith.subi %a, %b : i8
  %7 = arith.subi %b, %a : i8
  %8 = arith.xori %a, %b : i8
  return %0, %1, %2, %3, %4, %5, %6, %7, %8 : i8, i8, i8, i8, i8, i8, i8, i8, i8
}

// CHECK-LABEL: @commuted_twins(
// CHECK-NEXT: %0 = arith.addi %a, %b :
// CHECK-NEXT: %2 = arith.muli %a, %b :
// CHECK-NEXT: %4 = arith.andi %a, %b :
// CHECK-NEXT: %6 = arith.ori %a, %b :
// CHECK-NEXT: %8 = arith.xori %a, %b :
// CHECK-NEXT: return %0, %0, %2, %2, %4, %4, %6, %6, %8, %8 :
func.func @commuted_twins(%a: i8, %b: i8) -> (i8, i8, i8, i8, i8, i8, i8, i8, i8, i8) {
  %0 = arith.addi %a, %b : i8
  %1 = arith.addi %b, %a : i8
  %2 = arith.muli %a, %b : i8
  %3 = arith.muli %b, %a : i8
  %4 = arith.andi %a, %b : i8
  %5 = arith.andi %b, %a : i8
  %6 = arith.ori %a, %b : i8
  %7 = arith.ori %b, %a : i8
  %8 = arith.xori %a, %b : i8
  %9 = arith.xori %b, %a : i8
  return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9 : i8, i8, i8, i8, i8, i8, i8, i8, i8, i8
}

// CHECK-LABEL: @constants_meet(
// CHECK-NEXT: %c-56_i8 = arith.constant -56 : i8
// CHECK-NEXT: %1 = arith.addi %a, %c-56_i8 : i8
// CHECK-NEXT: %c-109_i8 = arith.constant -109 : i8
// CHECK-NEXT: %3 = arith.muli %b, %c-109_i8 : i8
// CHECK-NEXT: %c8_i8 = arith.constant 8 : i8
// CHECK-NEXT: %5 = arith.andi %c, %c8_i8 : i8
// CHECK-NEXT: %c14_i8 = arith.constant 14 : i8
// CHECK-NEXT: %7 = arith.ori %d, %c14_i8 : i8
// CHECK-NEXT: %c6_i8 = arith.constant 6 : i8
// CHECK-NEXT: %9 = arith.xori %e, %c6_i8 : i8
// CHECK-NEXT: return %1, %3, %5, %7, %9 :
func.func @constants_meet(%a: i8, %b: i8, %c: i8, %d: i8, %e: i8) -> (i8, i8, i8, i8, i8) {
  %c100 = arith.constant 100 : i8
  %c7 = arith.constant 7 : i8
  %c21 = arith.constant 21 : i8
  %c12 = arith.constant 12 : i8
  %c10 = arith.constant 10 : i8
  %0 = arith.addi %a, %c100 : i8
  %1 = arith.addi %0, %c100 : i8
  %2 = arith.muli %b, %c7 : i8
  %3 = arith.muli %2, %c21 : i8
  %4 = arith.andi %c, %c12 : i8
  %5 = arith.andi %4, %c10 : i8
  %6 = arith.ori %d, %c12 : i8
  %7 = arith.ori %6, %c10 : i8
  %8 = arith.xori %e, %c12 : i8
  %9 = arith.xori %8, %c10 : i8
  return %1, %3, %5, %7, %9 : i8, i8, i8, i8, i8
}

// CHECK-LABEL: @sum_minus_constant(
// CHECK-NEXT: %c4_i8 = arith.constant 4 : i8
// CHECK-NEXT: %1 = arith.addi %a, %c4_i8 : i8
// CHECK-NEXT: return %1 :
func.func @sum_minus_constant(%a: i8) -> i8 {
  %c7 = arith.constant 7 : i8
  %c3 = arith.constant 3 : i8
  %0 = arith.addi %a, %c7 : i8
  %1 = arith.subi %0, %c3 : i8
  return %1 : i8
}

// CHECK-LABEL: @difference_plus_constant(
// CHECK-NEXT: %c10_i8 = arith.constant 10 : i8
// CHECK-NEXT: %1 = arith.subi %c10_i8, %a : i8
// CHECK-NEXT: return %1 :
func.func @difference_plus_constant(%a: i8) -> i8 {
  %c7 = arith.constant 7 : i8
  %c3 = arith.constant 3 : i8
  %0 = arith.subi %c7, %a : i8
  %1 = arith.addi %0, %c3 : i8
  return %1 : i8
}

// CHECK-LABEL: @subtrahend_meets_summand(
// CHECK-NEXT: %c4_i8 = arith.constant 4 : i8
// CHECK-NEXT: %1 = arith.addi %a, %c4_i8 : i8
// CHECK-NEXT: return %1 :
func.func @subtrahend_meets_summand(%a: i8) -> i8 {
  %c3 = arith.constant 3 : i8
  %c7 = arith.constant 7 : i8
  %0 = arith.subi %a, %c3 : i8
  %1 = arith.addi %0, %c7 : i8
  return %1 : i8
}

// CHECK-LABEL: @two_subtrahends(
// CHECK-NEXT: %c10_i8 = arith.constant 10 : i8
// CHECK-NEXT: %1 = arith.subi %a, %c10_i8 : i8
// CHECK-NEXT: return %1 :
func.func @two_subtrahends(%a: i8) -> i8 {
  %c7 = arith.constant 7 : i8
  %c3 = arith.constant 3 : i8
  %0 = arith.subi %a, %c7 : i8
  %1 = arith.subi %0, %c3 : i8
  return %1 : i8
}

// CHECK-LABEL: @minuend_meets_subtrahend(
// CHECK-NEXT: %c4_i8 = arith.constant 4 : i8
// CHECK-NEXT: %1 = arith.subi %c4_i8, %a : i8
// CHECK-NEXT: return %1 :
func.func @minuend_meets_subtrahend(%a: i8) -> i8 {
  %c7 = arith.constant 7 : i8
  %c3 = arith.constant 3 : i8
  %0 = arith.subi %c7, %a : i8
  %1 = arith.subi %0, %c3 : i8
  return %1 : i8
}

// CHECK-LABEL: @minus_a_sum(
// CHECK-NEXT: %c4_i8 = arith.constant 4 : i8
// CHECK-NEXT: %1 = arith.subi %c4_i8, %a : i8
// CHECK-NEXT: return %1 :
func.func @minus_a_sum(%a: i8) -> i8 {
  %c7 = arith.constant 7 : i8
  %c3 = arith.constant 3 : i8
  %0 = arith.addi %c3, %a : i8
  %1 = arith.subi %c7, %0 : i8
  return %1 : i8
}

// CHECK-LABEL: @minus_a_difference(
// CHECK-NEXT: %c4_i8 = arith.constant 4 : i8
// CHECK-NEXT: %1 = arith.addi %a, %c4_i8 : i8
// CHECK-NEXT: return %1 :
func.func @minus_a_difference(%a: i8) -> i8 {
  %c7 = arith.constant 7 : i8
  %c3 = arith.constant 3 : i8
  %0 = arith.subi %c3, %a : i8
  %1 = arith.subi %c7, %0 : i8
  return %1 : i8
}

// CHECK-LABEL: @distribute(
// CHECK: %muli = arith.muli %a, %c5 : i8
// CHECK-NEXT: %c22_i8 = arith.constant 22 : i8
// CHECK-NEXT: %2 = arith.addi %muli, %c22_i8 : i8
// CHECK-NEXT: return %2 :
func.func @distribute(%a: i8) -> i8 {
  %c3 = arith.constant 3 : i8
  %c5 = arith.constant 5 : i8
  %c7 = arith.constant 7 : i8
  %0 = arith.addi %a, %c3 : i8
  %1 = arith.muli %0, %c5 : i8
  %2 = arith.addi %1, %c7 : i8
  return %2 : i8
}

// CHECK-LABEL: @cancel(
// CHECK-NEXT: return %a, %c, %f, %a :
func.func @cancel(%a: i8, %b: i8, %c: i8, %d: i8, %e: i8, %f: i8) -> (i8, i8, i8, i8) {
  %0 = arith.addi %a, %b : i8
  %1 = arith.subi %0, %b : i8
  %2 = arith.subi %c, %d : i8
  %3 = arith.addi %2, %d : i8
  %4 = arith.subi %e, %f : i8
  %5 = arith.subi %e, %4 : i8
  %6 = arith.xori %a, %c : i8
  %7 = arith.xori %6, %c : i8
  return %1, %3, %5, %7 : i8, i8, i8, i8
}

// CHECK-LABEL: @cancel_what_is_shared(
// CHECK: return %0, %a, %2, %c, %4, %f, %6, %a :
func.func @cancel_what_is_shared(%a: i8, %b: i8, %c: i8, %d: i8, %e: i8, %f: i8)
    -> (i8, i8, i8, i8, i8, i8, i8, i8) {
  %0 = arith.addi %a, %b : i8
  %1 = arith.subi %0, %b : i8
  %2 = arith.subi %c, %d : i8
  %3 = arith.addi %2, %d : i8
  %4 = arith.subi %e, %f : i8
  %5 = arith.subi %e, %4 : i8
  %6 = arith.xori %a, %c : i8
  %7 = arith.xori %6, %c : i8
  return %0, %1, %2, %3, %4, %5, %6, %7 : i8, i8, i8, i8, i8, i8, i8, i8
}

// c + 2 (d - a)
// CHECK-LABEL: @repeated_difference(
// CHECK-NEXT: arith.subi %d, %a
// CHECK-NEXT: arith.addi
// CHECK-NEXT: arith.addi
// CHECK-NEXT: return
func.func @repeated_difference(%a: i8, %c: i8, %d: i8) -> i8 {
  %0 = arith.subi %c, %a : i8
  %1 = arith.addi %0, %d : i8
  %2 = arith.subi %1, %a : i8
  %3 = arith.addi %2, %d : i8
  return %3 : i8
}

// 2 a - b
// CHECK-LABEL: @distant_subtrahend(
// CHECK-NEXT: arith.addi %a, %a
// CHECK-NEXT: arith.subi {{.*}}, %b
// CHECK-NEXT: return
func.func @distant_subtrahend(%a: i8, %b: i8, %d: i8) -> i8 {
  %0 = arith.subi %a, %d : i8
  %1 = arith.addi %0, %a : i8
  %2 = arith.subi %b, %1 : i8
  %3 = arith.subi %d, %2 : i8
  return %3 : i8
}

// a - (2 b + c)
// CHECK-LABEL: @distant_minuend(
// CHECK-NEXT: %0 = arith.addi
// CHECK-NEXT: %1 = arith.addi
// CHECK-NEXT: arith.subi %a, %1
// CHECK-NEXT: return
func.func @distant_minuend(%a: i8, %b: i8, %c: i8) -> i8 {
  %0 = arith.addi %b, %c : i8
  %1 = arith.addi %0, %b : i8
  %2 = arith.subi %1, %a : i8
  %3 = arith.addi %2, %c : i8
  %4 = arith.subi %c, %3 : i8
  return %4 : i8
}

// c - 2 a - b - a
// CHECK-LABEL: @distant_negation(
// CHECK-NEXT: arith.addi %a, %a
// CHECK-NEXT: arith.subi %c,
// CHECK-NEXT: arith.subi
// CHECK-NEXT: arith.subi
// CHECK-NEXT: return
func.func @distant_negation(%a: i8, %b: i8, %c: i8) -> i8 {
  %c0 = arith.constant 0 : i8
  %0 = arith.subi %c0, %a : i8
  %1 = arith.subi %0, %b : i8
  %2 = arith.subi %1, %a : i8
  %3 = arith.subi %2, %a : i8
  %4 = arith.addi %c, %3 : i8
  return %4 : i8
}

// CHECK-LABEL: @nothing_to_cancel(
// CHECK-NEXT: %0 = arith.addi %a, %b :
// CHECK-NEXT: %1 = arith.subi %0, %c :
// CHECK-NEXT: %2 = arith.subi %c, %d :
// CHECK-NEXT: %3 = arith.addi %2, %e :
// CHECK-NEXT: %4 = arith.subi %f, %a :
// CHECK-NEXT: %5 = arith.subi %e, %4 :
// CHECK-NEXT: %6 = arith.xori %a, %c :
// CHECK-NEXT: %7 = arith.xori %6, %d :
// CHECK-NEXT: return %1, %3, %5, %7 :
func.func @nothing_to_cancel(%a: i8, %b: i8, %c: i8, %d: i8, %e: i8, %f: i8) -> (i8, i8, i8, i8) {
  %0 = arith.addi %a, %b : i8
  %1 = arith.subi %0, %c : i8
  %2 = arith.subi %c, %d : i8
  %3 = arith.addi %2, %e : i8
  %4 = arith.subi %f, %a : i8
  %5 = arith.subi %e, %4 : i8
  %6 = arith.xori %a, %c : i8
  %7 = arith.xori %6, %d : i8
  return %1, %3, %5, %7 : i8, i8, i8, i8
}

// CHECK-LABEL: @absorb(
// CHECK-NEXT: %4 = arith.ori %c, %b :
// CHECK-NEXT: %5 = arith.andi %a, %4 :
// CHECK-NEXT: %6 = arith.andi %a, %d :
// CHECK-NEXT: %7 = arith.ori %c, %6 :
// CHECK-NEXT: return %a, %c, %5, %7 :
func.func @absorb(%a: i8, %b: i8, %c: i8, %d: i8) -> (i8, i8, i8, i8) {
  %0 = arith.ori %a, %b : i8
  %1 = arith.andi %a, %0 : i8
  %2 = arith.andi %c, %d : i8
  %3 = arith.ori %c, %2 : i8
  %4 = arith.ori %c, %b : i8
  %5 = arith.andi %a, %4 : i8
  %6 = arith.andi %a, %d : i8
  %7 = arith.ori %c, %6 : i8
  return %1, %3, %5, %7 : i8, i8, i8, i8
}

// CHECK-LABEL: @double(
// CHECK-NEXT: %c7_i8 = arith.constant 7 : i8
// CHECK-NEXT: %2 = arith.muli %a, %c7_i8 : i8
// CHECK-NEXT: return %2 :
func.func @double(%a: i8) -> i8 {
  %c5 = arith.constant 5 : i8
  %0 = arith.muli %a, %c5 : i8
  %1 = arith.addi %a, %a : i8
  %2 = arith.addi %0, %1 : i8
  return %2 : i8
}

// CHECK-LABEL: @double_then_multiply(
// CHECK-NEXT: %c10_i8 = arith.constant 10 : i8
// CHECK-NEXT: %1 = arith.muli %a, %c10_i8 : i8
// CHECK-NEXT: return %1 :
func.func @double_then_multiply(%a: i8) -> i8 {
  %c5 = arith.constant 5 : i8
  %0 = arith.addi %a, %a : i8
  %1 = arith.muli %0, %c5 : i8
  return %1 : i8
}

// CHECK-LABEL: @negation(
// CHECK: %0 = arith.subi %c0, %a : i8
// CHECK-NEXT: %2 = arith.subi %b, %c : i8
// CHECK-NEXT: return %0, %2 :
func.func @negation(%a: i8, %b: i8, %c: i8) -> (i8, i8) {
  %c-1 = arith.constant -1 : i8
  %c0 = arith.constant 0 : i8
  %0 = arith.muli %a, %c-1 : i8
  %1 = arith.subi %c0, %c : i8
  %2 = arith.addi %b, %1 : i8
  return %0, %2 : i8, i8
}

// CHECK-LABEL: @factor_sum(
// CHECK-NEXT: %addi = arith.addi %a, %b : i8
// CHECK-NEXT: %2 = arith.muli %c, %addi : i8
// CHECK-NEXT: return %2 :
func.func @factor_sum(%a: i8, %c: i8, %b: i8) -> i8 {
  %0 = arith.muli %a, %c : i8
  %1 = arith.muli %b, %c : i8
  %2 = arith.addi %0, %1 : i8
  return %2 : i8
}

// CHECK-LABEL: @factor_difference(
// CHECK-NEXT: %subi = arith.subi %a, %b : i8
// CHECK-NEXT: %2 = arith.muli %c, %subi : i8
// CHECK-NEXT: return %2 :
func.func @factor_difference(%a: i8, %c: i8, %b: i8) -> i8 {
  %0 = arith.muli %a, %c : i8
  %1 = arith.muli %b, %c : i8
  %2 = arith.subi %0, %1 : i8
  return %2 : i8
}

// CHECK-LABEL: @no_common_factor(
// CHECK-NEXT: %0 = arith.muli %a, %b :
// CHECK-NEXT: %1 = arith.muli %c, %d :
// CHECK-NEXT: %2 = arith.addi %0, %1 :
// CHECK-NEXT: %3 = arith.muli %a, %c :
// CHECK-NEXT: %4 = arith.muli %b, %d :
// CHECK-NEXT: %5 = arith.subi %3, %4 :
// CHECK-NEXT: %6 = arith.andi %a, %b :
// CHECK-NEXT: %7 = arith.andi %c, %d :
// CHECK-NEXT: %8 = arith.ori %6, %7 :
// CHECK-NEXT: %9 = arith.andi %a, %c :
// CHECK-NEXT: %10 = arith.andi %b, %d :
// CHECK-NEXT: %11 = arith.xori %9, %10 :
// CHECK-NEXT: return %2, %5, %8, %11 :
func.func @no_common_factor(%a: i8, %b: i8, %c: i8, %d: i8) -> (i8, i8, i8, i8) {
  %0 = arith.muli %a, %b : i8
  %1 = arith.muli %c, %d : i8
  %2 = arith.addi %0, %1 : i8
  %3 = arith.muli %a, %c : i8
  %4 = arith.muli %b, %d : i8
  %5 = arith.subi %3, %4 : i8
  %6 = arith.andi %a, %b : i8
  %7 = arith.andi %c, %d : i8
  %8 = arith.ori %6, %7 : i8
  %9 = arith.andi %a, %c : i8
  %10 = arith.andi %b, %d : i8
  %11 = arith.xori %9, %10 : i8
  return %2, %5, %8, %11 : i8, i8, i8, i8
}

// CHECK-LABEL: @once_more_and_less(
// CHECK: %c6_i8 = arith.constant 6 : i8
// CHECK-NEXT: %1 = arith.muli %a, %c6_i8 : i8
// CHECK-NEXT: %c10_i8 = arith.constant 10 : i8
// CHECK-NEXT: %3 = arith.muli %b, %c10_i8 : i8
// CHECK-NEXT: %4 = arith.muli %c, %c5 :
// CHECK-NEXT: %5 = arith.addi %4, %d :
// CHECK-NEXT: %6 = arith.muli %e, %c11 :
// CHECK-NEXT: %7 = arith.subi %6, %d :
// CHECK-NEXT: return %1, %3, %5, %7 :
func.func @once_more_and_less(%a: i8, %b: i8, %c: i8, %d: i8, %e: i8) -> (i8, i8, i8, i8) {
  %c5 = arith.constant 5 : i8
  %c11 = arith.constant 11 : i8
  %0 = arith.muli %a, %c5 : i8
  %1 = arith.addi %0, %a : i8
  %2 = arith.muli %b, %c11 : i8
  %3 = arith.subi %2, %b : i8
  %4 = arith.muli %c, %c5 : i8
  %5 = arith.addi %4, %d : i8
  %6 = arith.muli %e, %c11 : i8
  %7 = arith.subi %6, %d : i8
  return %1, %3, %5, %7 : i8, i8, i8, i8
}

// CHECK-LABEL: @factor_masks(
// CHECK-NEXT: %ori = arith.ori %a, %b : i8
// CHECK-NEXT: %2 = arith.andi %c, %ori : i8
// CHECK-NEXT: %xori = arith.xori %d, %e : i8
// CHECK-NEXT: %5 = arith.andi %f, %xori : i8
// CHECK-NEXT: return %2, %5 :
func.func @factor_masks(%a: i8, %c: i8, %b: i8, %d: i8, %f: i8, %e: i8) -> (i8, i8) {
  %0 = arith.andi %a, %c : i8
  %1 = arith.andi %b, %c : i8
  %2 = arith.ori %0, %1 : i8
  %3 = arith.andi %d, %f : i8
  %4 = arith.andi %e, %f : i8
  %5 = arith.xori %3, %4 : i8
  return %2, %5 : i8, i8
}

// CHECK-LABEL: @cancel_division(
// CHECK-NEXT: return %a, %c, %c, %d :
func.func @cancel_division(%a: i8, %b: i8, %c: i8, %d: i8) -> (i8, i8, i8, i8) {
  %0 = arith.muli %a, %b overflow<nsw> : i8
  %1 = arith.divsi %0, %b : i8
  %2 = arith.muli %c, %d overflow<nuw> : i8
  %3 = arith.divui %2, %d : i8
  %4 = arith.muli %a, %c overflow<nsw> : i8
  %5 = arith.divsi %4, %a : i8
  %6 = arith.muli %b, %d overflow<nuw> : i8
  %7 = arith.divui %6, %b : i8
  return %1, %3, %5, %7 : i8, i8, i8, i8
}

// CHECK-LABEL: @product_may_wrap(
// CHECK-NEXT: %0 = arith.muli %a, %b overflow<nuw> :
// CHECK-NEXT: %1 = arith.divsi %0, %b :
// CHECK-NEXT: %2 = arith.muli %c, %d overflow<nsw> :
// CHECK-NEXT: %3 = arith.divui %2, %d :
// CHECK-NEXT: %4 = arith.muli %a, %c :
// CHECK-NEXT: %5 = arith.divsi %4, %a :
// CHECK-NEXT: %6 = arith.muli %b, %d :
// CHECK-NEXT: %7 = arith.divui %6, %b :
// CHECK-NEXT: return %1, %3, %5, %7 :
func.func @product_may_wrap(%a: i8, %b: i8, %c: i8, %d: i8) -> (i8, i8, i8, i8) {
  %0 = arith.muli %a, %b overflow<nuw> : i8
  %1 = arith.divsi %0, %b : i8
  %2 = arith.muli %c, %d overflow<nsw> : i8
  %3 = arith.divui %2, %d : i8
  %4 = arith.muli %a, %c : i8
  %5 = arith.divsi %4, %a : i8
  %6 = arith.muli %b, %d : i8
  %7 = arith.divui %6, %b : i8
  return %1, %3, %5, %7 : i8, i8, i8, i8
}

// CHECK-LABEL: @other_divisor(
// CHECK-NEXT: %0 = arith.muli %a, %b overflow<nsw> :
// CHECK-NEXT: %1 = arith.divsi %0, %c :
// CHECK-NEXT: %2 = arith.muli %c, %d overflow<nuw> :
// CHECK-NEXT: %3 = arith.divui %2, %a :
// CHECK-NEXT: return %1, %3 :
func.func @other_divisor(%a: i8, %b: i8, %c: i8, %d: i8) -> (i8, i8) {
  %0 = arith.muli %a, %b overflow<nsw> : i8
  %1 = arith.divsi %0, %c : i8
  %2 = arith.muli %c, %d overflow<nuw> : i8
  %3 = arith.divui %2, %a : i8
  return %1, %3 : i8, i8
}

// The flag of one product says nothing of the other.
// CHECK-LABEL: @flag_of_a_twin(
// CHECK-NEXT: %0 = arith.muli %a, %b overflow<nsw> :
// CHECK-NEXT: %1 = arith.muli %a, %b :
// CHECK-NEXT: %2 = arith.divsi %1, %b :
// CHECK-NEXT: return %0, %2 :
func.func @flag_of_a_twin(%a: i8, %b: i8) -> (i8, i8) {
  %0 = arith.muli %a, %b overflow<nsw> : i8
  %1 = arith.muli %a, %b : i8
  %2 = arith.divsi %1, %b : i8
  return %0, %2 : i8, i8
}

// CHECK-LABEL: @regrouping_drops_flags(
// CHECK-NEXT: %c-56_i8 = arith.constant -56 : i8
// CHECK-NEXT: %1 = arith.addi %a, %c-56_i8 : i8
// CHECK-NEXT: return %1 :
func.func @regrouping_drops_flags(%a: i8) -> i8 {
  %c100 = arith.constant 100 : i8
  %0 = arith.addi %a, %c100 overflow<nsw> : i8
  %1 = arith.addi %0, %c100 overflow<nsw> : i8
  return %1 : i8
}

// CHECK-LABEL: @powers_of_two(
// CHECK: %c3_i8 = arith.constant 3 : i8
// CHECK-NEXT: %0 = arith.shli %a, %c3_i8 : i8
// CHECK-NEXT: %1 = arith.shrui %b, %c4 : i8
// CHECK-NEXT: %c2_i8 = arith.constant 2 : i8
// CHECK-NEXT: %2 = arith.shrsi %c, %c2_i8 : i8
// CHECK-NEXT: %c5_i8 = arith.constant 5 : i8
// CHECK-NEXT: %3 = arith.shrsi %d, %c5_i8 : i8
// CHECK-NEXT: %c63_i8 = arith.constant 63 : i8
// CHECK-NEXT: %4 = arith.andi %e, %c63_i8 : i8
// CHECK-NEXT: return %0, %1, %2, %3, %4 :
func.func @powers_of_two(%a: i8, %b: i8, %c: i8, %d: i8, %e: i8) -> (i8, i8, i8, i8, i8) {
  %c8 = arith.constant 8 : i8
  %c16 = arith.constant 16 : i8
  %c4 = arith.constant 4 : i8
  %c32 = arith.constant 32 : i8
  %c64 = arith.constant 64 : i8
  %0 = arith.muli %a, %c8 : i8
  %1 = arith.divui %b, %c16 : i8
  %2 = arith.floordivsi %c, %c4 : i8
  %3 = arith.divsi %d, %c32 exact : i8
  %4 = arith.remui %e, %c64 : i8
  return %0, %1, %2, %3, %4 : i8, i8, i8, i8, i8
}

// CHECK-LABEL: @two_factors_one_shift(
// CHECK-NEXT: %c5_i32 = arith.constant 5 : i32
// CHECK-NEXT: %1 = arith.shli %x, %c5_i32 : i32
// CHECK-NEXT: return %1 :
func.func @two_factors_one_shift(%x: i32) -> i32 {
  %c4 = arith.constant 4 : i32
  %c8 = arith.constant 8 : i32
  %0 = arith.muli %x, %c4 : i32
  %1 = arith.muli %0, %c8 : i32
  return %1 : i32
}

// CHECK-LABEL: @wide_powers_of_two(
// CHECK: %cst = arith.constant dense<62> : vector<2xi128>
// CHECK-NEXT: %0 = arith.shli %a, %cst : vector<2xi128>
// CHECK-NEXT: %cst_0 = arith.constant dense<4294967295> : vector<2xi128>
// CHECK-NEXT: %1 = arith.andi %b, %cst_0 : vector<2xi128>
// CHECK-NEXT: return %0, %1 :
func.func @wide_powers_of_two(%a: vector<2xi128>, %b: vector<2xi128>)
    -> (vector<2xi128>, vector<2xi128>) {
  %big = arith.constant dense<4611686018427387904> : vector<2xi128>
  %c4294967296 = arith.constant dense<4294967296> : vector<2xi128>
  %0 = arith.muli %a, %big : vector<2xi128>
  %1 = arith.remui %b, %c4294967296 : vector<2xi128>
  return %0, %1 : vector<2xi128>, vector<2xi128>
}

// CHECK-LABEL: @no_powers_of_two(
// CHECK: %0 = arith.muli %a, %c6 :
// CHECK-NEXT: %1 = arith.divui %a, %c6 :
// CHECK-NEXT: %2 = arith.floordivsi %a, %c6 :
// CHECK-NEXT: %3 = arith.divsi %a, %c6 exact :
// CHECK-NEXT: %4 = arith.remui %a, %c6 :
// CHECK-NEXT: %5 = arith.floordivsi %a, %c-128 :
// CHECK-NEXT: %6 = arith.divsi %a, %c-4 exact :
// CHECK-NEXT: %7 = arith.divui %a, %c0 :
// CHECK-NEXT: %8 = arith.remui %a, %c0 :
// CHECK-NEXT: return %0, %1, %2, %3, %4, %5, %6, %7, %8 :
func.func @no_powers_of_two(%a: i8) -> (i8, i8, i8, i8, i8, i8, i8, i8, i8) {
  %c6 = arith.constant 6 : i8
  %c-128 = arith.constant -128 : i8
  %c-4 = arith.constant -4 : i8
  %c0 = arith.constant 0 : i8
  %0 = arith.muli %a, %c6 : i8
  %1 = arith.divui %a, %c6 : i8
  %2 = arith.floordivsi %a, %c6 : i8
  %3 = arith.divsi %a, %c6 exact : i8
  %4 = arith.remui %a, %c6 : i8
  %5 = arith.floordivsi %a, %c-128 : i8
  %6 = arith.divsi %a, %c-4 exact : i8
  %7 = arith.divui %a, %c0 : i8
  %8 = arith.remui %a, %c0 : i8
  return %0, %1, %2, %3, %4, %5, %6, %7, %8 : i8, i8, i8, i8, i8, i8, i8, i8, i8
}

// CHECK-LABEL: @signed_division_rounds_to_zero(
// CHECK: %0 = arith.divsi %a, %c4 :
// CHECK-NEXT: %1 = arith.remsi %a, %c4 :
// CHECK-NEXT: return %0, %1 :
func.func @signed_division_rounds_to_zero(%a: i8) -> (i8, i8) {
  %c4 = arith.constant 4 : i8
  %0 = arith.divsi %a, %c4 : i8
  %1 = arith.remsi %a, %c4 : i8
  return %0, %1 : i8, i8
}

// CHECK-LABEL: @shift_as_product(
// CHECK-NEXT: %c20_i8 = arith.constant 20 : i8
// CHECK-NEXT: %1 = arith.muli %a, %c20_i8 : i8
// CHECK-NEXT: %3 = arith.constant 0 : i8
// CHECK-NEXT: return %1, %3 :
func.func @shift_as_product(%a: i8, %c: i8) -> (i8, i8) {
  %c2 = arith.constant 2 : i8
  %c5 = arith.constant 5 : i8
  %c4 = arith.constant 4 : i8
  %0 = arith.shli %a, %c2 : i8
  %1 = arith.muli %0, %c5 : i8
  %2 = arith.shli %c, %c4 : i8
  %3 = arith.shli %2, %c4 : i8
  return %1, %3 : i8, i8
}

// CHECK-LABEL: @shift_out_of_range(
// CHECK: %0 = arith.shli %a, %c8 :
// CHECK-NEXT: %1 = arith.shli %a, %c-1 :
// CHECK-NEXT: return %0, %1 :
func.func @shift_out_of_range(%a: i8) -> (i8, i8) {
  %c8 = arith.constant 8 : i8
  %c-1 = arith.constant -1 : i8
  %0 = arith.shli %a, %c8 : i8
  %1 = arith.shli %a, %c-1 : i8
  return %0, %1 : i8, i8
}

// 2^63 has no signed 64-bit form.
// CHECK-LABEL: @shift_beyond_a_constant(
// CHECK: %0 = arith.muli %a, %c3 :
// CHECK-NEXT: %1 = arith.shli %a, %c63 :
// CHECK-NEXT: %2 = arith.addi %0, %1 :
// CHECK-NEXT: return %2 :
func.func @shift_beyond_a_constant(%a: i128) -> i128 {
  %c3 = arith.constant 3 : i128
  %c63 = arith.constant 63 : i128
  %0 = arith.muli %a, %c3 : i128
  %1 = arith.shli %a, %c63 : i128
  %2 = arith.addi %0, %1 : i128
  return %2 : i128
}

// CHECK-LABEL: @join_shifts(
// CHECK-NEXT: %c7_i8 = arith.constant 7 : i8
// CHECK-NEXT: %1 = arith.shrui %a, %c7_i8 : i8
// CHECK-NEXT: %3 = arith.shrsi %b, %c7_i8 : i8
// CHECK-NEXT: return %1, %3 :
func.func @join_shifts(%a: i8, %b: i8) -> (i8, i8) {
  %c3 = arith.constant 3 : i8
  %c4 = arith.constant 4 : i8
  %c2 = arith.constant 2 : i8
  %c5 = arith.constant 5 : i8
  %0 = arith.shrui %a, %c3 : i8
  %1 = arith.shrui %0, %c4 : i8
  %2 = arith.shrsi %b, %c2 : i8
  %3 = arith.shrsi %2, %c5 : i8
  return %1, %3 : i8, i8
}

// CHECK-LABEL: @joined_shift_would_be_poison(
// CHECK: %0 = arith.shrui %a, %c3 :
// CHECK-NEXT: %1 = arith.shrui %0, %c5 :
// CHECK-NEXT: %2 = arith.shrsi %b, %c3 :
// CHECK-NEXT: %3 = arith.shrsi %2, %c5 :
// CHECK-NEXT: return %1, %3 :
func.func @joined_shift_would_be_poison(%a: i8, %b: i8) -> (i8, i8) {
  %c3 = arith.constant 3 : i8
  %c5 = arith.constant 5 : i8
  %0 = arith.shrui %a, %c3 : i8
  %1 = arith.shrui %0, %c5 : i8
  %2 = arith.shrsi %b, %c3 : i8
  %3 = arith.shrsi %2, %c5 : i8
  return %1, %3 : i8, i8
}

// CHECK-LABEL: @negative_shifts_do_not_join(
// CHECK: %0 = arith.shrui %a, %c-1 :
// CHECK-NEXT: %1 = arith.shrui %0, %c3 :
// CHECK-NEXT: %2 = arith.shrui %b, %c3 :
// CHECK-NEXT: %3 = arith.shrui %2, %c-1 :
// CHECK-NEXT: %4 = arith.shrsi %a, %c-1 :
// CHECK-NEXT: %5 = arith.shrsi %4, %c3 :
// CHECK-NEXT: %6 = arith.shrsi %b, %c3 :
// CHECK-NEXT: %7 = arith.shrsi %6, %c-1 :
// CHECK-NEXT: return %1, %3, %5, %7 :
func.func @negative_shifts_do_not_join(%a: i8, %b: i8) -> (i8, i8, i8, i8) {
  %c-1 = arith.constant -1 : i8
  %c3 = arith.constant 3 : i8
  %0 = arith.shrui %a, %c-1 : i8
  %1 = arith.shrui %0, %c3 : i8
  %2 = arith.shrui %b, %c3 : i8
  %3 = arith.shrui %2, %c-1 : i8
  %4 = arith.shrsi %a, %c-1 : i8
  %5 = arith.shrsi %4, %c3 : i8
  %6 = arith.shrsi %b, %c3 : i8
  %7 = arith.shrsi %6, %c-1 : i8
  return %1, %3, %5, %7 : i8, i8, i8, i8
}

// CHECK-LABEL: @index_dialect(
// CHECK-NEXT: %c3 = arith.constant 3 : index
// CHECK-NEXT: %5 = arith.shli %c, %c3 : index
// CHECK-NEXT: %8 = arith.constant -2 : index
// CHECK-NEXT: return %a, %a, %5, %8 :
func.func @index_dialect(%a: index, %b: index, %c: index) -> (index, index, index, index) {
  %0 = index.constant 0
  %1 = index.add %a, %0
  %2 = index.add %a, %b
  %3 = index.sub %2, %b
  %4 = index.constant 8
  %5 = index.mul %c, %4
  %6 = index.constant 7
  %7 = index.constant 9
  %8 = index.sub %6, %7
  return %1, %3, %5, %8 : index, index, index, index
}

// CHECK-LABEL: @index_division_stays(
// CHECK-NEXT: %0 = index.constant 8
// CHECK-NEXT: %1 = index.divu %a, %0
// CHECK-NEXT: return %1 :
func.func @index_division_stays(%a: index) -> index {
  %0 = index.constant 8
  %1 = index.divu %a, %0
  return %1 : index
}
