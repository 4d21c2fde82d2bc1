// A select of constants, or of poison.
// flags: --saturate

// CHECK-LABEL: @or_poison(
// CHECK-NEXT: return %a, %a
func.func @or_poison(%p: i1, %a: f32) -> (f32, f32) {
  %poison = "ub.poison"() <{value = #ub.poison}> : () -> f32
  %0 = arith.select %p, %a, %poison : f32
  %1 = arith.select %p, %poison, %a : f32
  return %0, %1 : f32, f32
}

// CHECK-LABEL: @extension(
// CHECK-NEXT: %0 = arith.extui %p : i1 to i8
// CHECK-NEXT: %1 = arith.extsi %p : i1 to i8
// CHECK-NEXT: return %0, %1
func.func @extension(%p: i1) -> (i8, i8) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %ones = arith.constant -1 : i8
  %0 = arith.select %p, %one, %zero : i8
  %1 = arith.select %p, %ones, %zero : i8
  return %0, %1 : i8, i8
}

// CHECK-LABEL: @negation(
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %0 = arith.xori %p, %true : i1
// CHECK-NEXT: return %0
func.func @negation(%p: i1) -> i1 {
  %true = arith.constant true
  %false = arith.constant false
  %0 = arith.select %p, %false, %true : i1
  return %0 : i1
}

// CHECK-LABEL: @one_condition_for_all_lanes(
// CHECK-NEXT: %true = arith.constant dense<true> : vector<2xi1>
// CHECK-NEXT: %false = arith.constant dense<false> : vector<2xi1>
// CHECK-NEXT: %0 = arith.select %p, %false, %true : vector<2xi1>
// CHECK-NEXT: return %0
func.func @one_condition_for_all_lanes(%p: i1) -> vector<2xi1> {
  %true = arith.constant dense<true> : vector<2xi1>
  %false = arith.constant dense<false> : vector<2xi1>
  %0 = arith.select %p, %false, %true : vector<2xi1>
  return %0 : vector<2xi1>
}
