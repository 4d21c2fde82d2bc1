// arith.select. Each result of a function is a case of its own.
// flags: --saturate

// CHECK-LABEL: @known_condition(
// CHECK-NEXT: %3 = arith.select %p, %a, %b :
// CHECK-NEXT: return %a, %b, %c, %3 :
func.func @known_condition(%a: i8, %b: i8, %p: i1, %c: i8) -> (i8, i8, i8, i8) {
  %true = arith.constant true
  %false = arith.constant false
  %0 = arith.select %true, %a, %b : i8
  %1 = arith.select %false, %a, %b : i8
  %2 = arith.select %p, %c, %c : i8
  %3 = arith.select %p, %a, %b : i8
  return %0, %1, %2, %3 : i8, i8, i8, i8
}

// CHECK-LABEL: @known_mask(
// CHECK-NEXT: return %a, %b :
func.func @known_mask(%a: vector<2xi8>, %b: vector<2xi8>) -> (vector<2xi8>, vector<2xi8>) {
  %true = arith.constant dense<true> : vector<2xi1>
  %false = arith.constant dense<false> : vector<2xi1>
  %0 = arith.select %true, %a, %b : vector<2xi1>, vector<2xi8>
  %1 = arith.select %false, %a, %b : vector<2xi1>, vector<2xi8>
  return %0, %1 : vector<2xi8>, vector<2xi8>
}

// CHECK-LABEL: @the_condition(
// CHECK: %1 = arith.xori %p, %true :
// CHECK-NEXT: %2 = arith.extsi %p :
// CHECK-NEXT: return %p, %1, %2 :
func.func @the_condition(%p: i1) -> (i1, i1, i8) {
  %true = arith.constant true
  %false = arith.constant false
  %c-1_i8 = arith.constant -1 : i8
  %c0_i8 = arith.constant 0 : i8
  %0 = arith.select %p, %true, %false : i1
  %1 = arith.select %p, %false, %true : i1
  %2 = arith.select %p, %c-1_i8, %c0_i8 : i8
  return %0, %1, %2 : i1, i1, i8
}

// CHECK-LABEL: @negated_condition(
// CHECK-NEXT: %1 = arith.select %p, %b, %a : i8
// CHECK-NEXT: %2 = arith.xori %p, %q :
// CHECK-NEXT: %3 = arith.select %2, %c, %d :
// CHECK-NEXT: return %1, %3 :
func.func @negated_condition(%p: i1, %a: i8, %b: i8, %q: i1, %c: i8, %d: i8) -> (i8, i8) {
  %true = arith.constant true
  %0 = arith.xori %p, %true : i1
  %1 = arith.select %0, %a, %b : i8
  %2 = arith.xori %p, %q : i1
  %3 = arith.select %2, %c, %d : i8
  return %1, %3 : i8, i8
}

// CHECK-LABEL: @same_condition(
// CHECK-NEXT: %1 = arith.select %p, %a, %c : i8
// CHECK-NEXT: %3 = arith.select %q, %a, %c : i8
// CHECK-NEXT: return %1, %3 :
func.func @same_condition(%p: i1, %a: i8, %b: i8, %c: i8, %q: i1) -> (i8, i8) {
  %0 = arith.select %p, %a, %b : i8
  %1 = arith.select %p, %0, %c : i8
  %2 = arith.select %q, %b, %c : i8
  %3 = arith.select %q, %a, %2 : i8
  return %1, %3 : i8, i8
}

// CHECK-LABEL: @other_condition(
// CHECK-NEXT: %0 = arith.select %q, %a, %b :
// CHECK-NEXT: %1 = arith.select %p, %0, %c :
// CHECK-NEXT: %2 = arith.select %p, %b, %c :
// CHECK-NEXT: %3 = arith.select %q, %a, %2 :
// CHECK-NEXT: return %1, %3 :
func.func @other_condition(%p: i1, %q: i1, %a: i8, %b: i8, %c: i8) -> (i8, i8) {
  %0 = arith.select %q, %a, %b : i8
  %1 = arith.select %p, %0, %c : i8
  %2 = arith.select %p, %b, %c : i8
  %3 = arith.select %q, %a, %2 : i8
  return %1, %3 : i8, i8
}

// CHECK-LABEL: @if_equal(
// CHECK-NEXT: return %b, %d, %a, %c :
func.func @if_equal(%a: i8, %b: i8, %d: i8, %c: i8) -> (i8, i8, i8, i8) {
  %0 = arith.cmpi eq, %a, %b : i8
  %1 = arith.select %0, %a, %b : i8
  %2 = arith.cmpi eq, %d, %c : i8
  %3 = arith.select %2, %c, %d : i8
  %4 = arith.cmpi ne, %a, %b : i8
  %5 = arith.select %4, %a, %b : i8
  %6 = arith.cmpi ne, %d, %c : i8
  %7 = arith.select %6, %c, %d : i8
  return %1, %3, %5, %7 : i8, i8, i8, i8
}

// CHECK-LABEL: @other_operands(
// CHECK-NEXT: %0 = arith.cmpi eq, %a, %b :
// CHECK-NEXT: %1 = arith.select %0, %a, %c :
// CHECK-NEXT: %2 = arith.select %0, %c, %a :
// CHECK-NEXT: %3 = arith.cmpi ne, %a, %b :
// CHECK-NEXT: %4 = arith.select %3, %c, %b :
// CHECK-NEXT: %5 = arith.select %3, %b, %c :
// CHECK-NEXT: %6 = arith.cmpi slt, %a, %b :
// CHECK-NEXT: %7 = arith.select %6, %a, %c :
// CHECK-NEXT: %8 = arith.cmpi sgt, %a, %b :
// CHECK-NEXT: %9 = arith.select %8, %c, %b :
// CHECK-NEXT: %10 = arith.cmpi ult, %a, %b :
// CHECK-NEXT: %11 = arith.select %10, %c, %b :
// CHECK-NEXT: %12 = arith.cmpi ugt, %a, %b :
// CHECK-NEXT: %13 = arith.select %12, %a, %c :
// CHECK-NEXT: return %1, %2, %4, %5, %7, %9, %11, %13 :
func.func @other_operands(%a: i8, %b: i8, %c: i8) -> (i8, i8, i8, i8, i8, i8, i8, i8) {
  %0 = arith.cmpi eq, %a, %b : i8
  %1 = arith.select %0, %a, %c : i8
  %2 = arith.select %0, %c, %a : i8
  %3 = arith.cmpi ne, %a, %b : i8
  %4 = arith.select %3, %c, %b : i8
  %5 = arith.select %3, %b, %c : i8
  %6 = arith.cmpi slt, %a, %b : i8
  %7 = arith.select %6, %a, %c : i8
  %8 = arith.cmpi sgt, %a, %b : i8
  %9 = arith.select %8, %c, %b : i8
  %10 = arith.cmpi ult, %a, %b : i8
  %11 = arith.select %10, %c, %b : i8
  %12 = arith.cmpi ugt, %a, %b : i8
  %13 = arith.select %12, %a, %c : i8
  return %1, %2, %4, %5, %7, %9, %11, %13 : i8, i8, i8, i8, i8, i8, i8, i8
}

// CHECK-LABEL: @strict_extremes(
// CHECK-NEXT: %1 = arith.minsi %a, %b : i8
// CHECK-NEXT: %3 = arith.maxsi %a, %b : i8
// CHECK-NEXT: %5 = arith.minui %a, %b : i8
// CHECK-NEXT: %7 = arith.maxui %a, %b : i8
// CHECK-NEXT: return %1, %3, %5, %7 :
func.func @strict_extremes(%a: i8, %b: i8) -> (i8, i8, i8, i8) {
  %0 = arith.cmpi slt, %a, %b : i8
  %1 = arith.select %0, %a, %b : i8
  %2 = arith.cmpi sgt, %a, %b : i8
  %3 = arith.select %2, %a, %b : i8
  %4 = arith.cmpi ult, %a, %b : i8
  %5 = arith.select %4, %a, %b : i8
  %6 = arith.cmpi ugt, %a, %b : i8
  %7 = arith.select %6, %a, %b : i8
  return %1, %3, %5, %7 : i8, i8, i8, i8
}

// CHECK-LABEL: @extremes_with_equality(
// CHECK: %1 = arith.minsi %a, %b : vector<2xindex>
// CHECK-NEXT: %3 = arith.maxsi %a, %b : vector<2xindex>
// CHECK-NEXT: %5 = arith.minui %a, %b : vector<2xindex>
// CHECK-NEXT: %7 = arith.maxui %a, %b : vector<2xindex>
// CHECK-NEXT: return %1, %3, %5, %7 :
func.func @extremes_with_equality(%a: vector<2xindex>, %b: vector<2xindex>)
    -> (vector<2xindex>, vector<2xindex>, vector<2xindex>, vector<2xindex>) {
  %0 = arith.cmpi sle, %a, %b : vector<2xindex>
  %1 = arith.select %0, %a, %b : vector<2xi1>, vector<2xindex>
  %2 = arith.cmpi sge, %a, %b : vector<2xindex>
  %3 = arith.select %2, %a, %b : vector<2xi1>, vector<2xindex>
  %4 = arith.cmpi ule, %a, %b : vector<2xindex>
  %5 = arith.select %4, %a, %b : vector<2xi1>, vector<2xindex>
  %6 = arith.cmpi uge, %a, %b : vector<2xindex>
  %7 = arith.select %6, %a, %b : vector<2xi1>, vector<2xindex>
  return %1, %3, %5, %7 : vector<2xindex>, vector<2xindex>, vector<2xindex>, vector<2xindex>
}

// CHECK-LABEL: @common_operand(
// CHECK-NEXT: %select = arith.select %p, %a, %b : i8
// CHECK-NEXT: %2 = arith.addi %x, %select : i8
// CHECK-NEXT: %select_0 = arith.select %q, %c, %d : i8
// CHECK-NEXT: %5 = arith.muli %x, %select_0 : i8
// CHECK-NEXT: return %2, %5 :
func.func @common_operand(%p: i1, %a: i8, %x: i8, %b: i8, %q: i1, %c: i8, %d: i8) -> (i8, i8) {
  %0 = arith.addi %a, %x : i8
  %1 = arith.addi %b, %x : i8
  %2 = arith.select %p, %0, %1 : i8
  %3 = arith.muli %c, %x : i8
  %4 = arith.muli %d, %x : i8
  %5 = arith.select %q, %3, %4 : i8
  return %2, %5 : i8, i8
}

// CHECK-LABEL: @no_common_operand(
// CHECK-NEXT: %0 = arith.addi %a, %x :
// CHECK-NEXT: %1 = arith.addi %b, %y :
// CHECK-NEXT: %2 = arith.select %p, %0, %1 :
// CHECK-NEXT: %3 = arith.muli %a, %x :
// CHECK-NEXT: %4 = arith.muli %b, %y :
// CHECK-NEXT: %5 = arith.select %q, %3, %4 :
// CHECK-NEXT: return %2, %5 :
func.func @no_common_operand(%p: i1, %a: i8, %x: i8, %b: i8, %y: i8, %q: i1) -> (i8, i8) {
  %0 = arith.addi %a, %x : i8
  %1 = arith.addi %b, %y : i8
  %2 = arith.select %p, %0, %1 : i8
  %3 = arith.muli %a, %x : i8
  %4 = arith.muli %b, %y : i8
  %5 = arith.select %q, %3, %4 : i8
  return %2, %5 : i8, i8
}

// CHECK-LABEL: @swapped_slt
// CHECK-NEXT: %r = arith.maxsi %a, %b
func.func @swapped_slt(%a: i8, %b: i8) -> i8 {
  %c = arith.cmpi slt, %a, %b : i8
  %r = arith.select %c, %b, %a : i8
  return %r : i8
}

// CHECK-LABEL: @swapped_sge
// CHECK-NEXT: %r = arith.minsi %a, %b
func.func @swapped_sge(%a: i8, %b: i8) -> i8 {
  %c = arith.cmpi sge, %a, %b : i8
  %r = arith.select %c, %b, %a : i8
  return %r : i8
}

// CHECK-LABEL: @swapped_ule
// CHECK-NEXT: %r = arith.maxui %a, %b
func.func @swapped_ule(%a: i8, %b: i8) -> i8 {
  %c = arith.cmpi ule, %a, %b : i8
  %r = arith.select %c, %b, %a : i8
  return %r : i8
}

// CHECK-LABEL: @swapped_ugt
// CHECK-NEXT: %r = arith.minui %a, %b
func.func @swapped_ugt(%a: i8, %b: i8) -> i8 {
  %c = arith.cmpi ugt, %a, %b : i8
  %r = arith.select %c, %b, %a : i8
  return %r : i8
}
