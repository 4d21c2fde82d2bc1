// Extended integers, and operations with two results.
// flags: --saturate

// CHECK-LABEL: @bitwise_unsigned(
// CHECK-NEXT: %andi = arith.andi %a, %b : i8
// CHECK-NEXT: %ori = arith.ori %c, %andi : i8
// CHECK-NEXT: %xori = arith.xori %d, %ori : i8
// CHECK-NEXT: %0 = arith.extui %xori : i8 to i32
// CHECK-NEXT: return %0
func.func @bitwise_unsigned(%a: i8, %b: i8, %c: i8, %d: i8) -> i32 {
  %w = arith.extui %a : i8 to i32
  %x = arith.extui %b : i8 to i32
  %y = arith.extui %c : i8 to i32
  %z = arith.extui %d : i8 to i32
  %and = arith.andi %w, %x : i32
  %or = arith.ori %and, %y : i32
  %0 = arith.xori %or, %z : i32
  return %0 : i32
}

// CHECK-LABEL: @bitwise_signed(
// CHECK-NEXT: %andi = arith.andi %a, %b : i8
// CHECK-NEXT: %ori = arith.ori %c, %andi : i8
// CHECK-NEXT: %xori = arith.xori %d, %ori : i8
// CHECK-NEXT: %0 = arith.extsi %xori : i8 to i32
// CHECK-NEXT: return %0
func.func @bitwise_signed(%a: i8, %b: i8, %c: i8, %d: i8) -> i32 {
  %w = arith.extsi %a : i8 to i32
  %x = arith.extsi %b : i8 to i32
  %y = arith.extsi %c : i8 to i32
  %z = arith.extsi %d : i8 to i32
  %and = arith.andi %w, %x : i32
  %or = arith.ori %and, %y : i32
  %0 = arith.xori %or, %z : i32
  return %0 : i32
}

// CHECK-LABEL: @narrowed(
// CHECK-NEXT: %0 = arith.addi %a, %b : i8
// CHECK-NEXT: %1 = arith.subi %a, %b : i8
// CHECK-NEXT: %2 = arith.muli %a, %b : i8
// CHECK-NEXT: return %0, %1, %2
func.func @narrowed(%a: i8, %b: i8) -> (i8, i8, i8) {
  %x = arith.extsi %a : i8 to i32
  %y = arith.extui %b : i8 to i32
  %sum = arith.addi %x, %y : i32
  %difference = arith.subi %x, %y : i32
  %product = arith.muli %x, %y : i32
  %0 = arith.trunci %sum : i32 to i8
  %1 = arith.trunci %difference : i32 to i8
  %2 = arith.trunci %product : i32 to i8
  return %0, %1, %2 : i8, i8, i8
}

// CHECK-LABEL: @low_halves(
// CHECK-NEXT: %sum = arith.addi %a, %b : i8
// CHECK-NEXT: %p = arith.muli %a, %b : i8
// CHECK-NEXT: %q = arith.muli %a, %c : i8
// CHECK-NEXT: return %sum, %p, %q
func.func @low_halves(%a: i8, %b: i8, %c: i8) -> (i8, i8, i8) {
  %sum, %carry = arith.addui_extended %a, %b : i8, i1
  %p, %signed = arith.mulsi_extended %a, %b : i8
  %q, %unsigned = arith.mului_extended %a, %c : i8
  return %sum, %p, %q : i8, i8, i8
}

// CHECK-LABEL: @product_is_there(
// CHECK-NEXT: %low, %high = arith.mului_extended %a, %b : i8
// CHECK-NEXT: return %low, %high
func.func @product_is_there(%a: i8, %b: i8) -> (i8, i8) {
  %low, %high = arith.mului_extended %a, %b : i8
  %0 = arith.muli %b, %a : i8
  return %0, %high : i8, i8
}

// CHECK-LABEL: @zero_and_one(
// CHECK-NEXT: %zero = arith.constant 0 : i8
// CHECK-NEXT: %carry = arith.constant false
// CHECK-NEXT: %c7_i8 = arith.constant 7 : i8
// CHECK-NEXT: %shrsi = arith.shrsi %a, %c7_i8 : i8
// CHECK-NEXT: return %a, %carry, %zero, %zero, %a, %shrsi
func.func @zero_and_one(%a: i8) -> (i8, i1, i8, i8, i8, i8) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %sum, %carry = arith.addui_extended %zero, %a : i8, i1
  %p:2 = arith.mulsi_extended %zero, %a : i8
  %q:2 = arith.mului_extended %one, %a : i8
  %r:2 = arith.mulsi_extended %a, %one : i8
  return %sum, %carry, %p#1, %q#1, %r#0, %r#1 : i8, i1, i8, i8, i8, i8
}

// CHECK-LABEL: @high_halves(
// CHECK-NEXT: %mulsi_extended, %0 = arith.mulsi_extended %a, %b : i8
// CHECK-NEXT: %mului_extended, %1 = arith.mului_extended %a, %b : i8
// CHECK-NEXT: return %0, %1
func.func @high_halves(%a: i8, %b: i8) -> (i8, i8) {
  %eight = arith.constant 8 : i16
  %sa = arith.extsi %a : i8 to i16
  %sb = arith.extsi %b : i8 to i16
  %ua = arith.extui %a : i8 to i16
  %ub = arith.extui %b : i8 to i16
  %signed = arith.muli %sa, %sb : i16
  %unsigned = arith.muli %ua, %ub : i16
  %s = arith.shrui %signed, %eight : i16
  %u = arith.shrsi %unsigned, %eight : i16
  %0 = arith.trunci %s : i16 to i8
  %1 = arith.trunci %u : i16 to i8
  return %0, %1 : i8, i8
}
