// arith.cmpi and arith.cmpf.
// flags: --saturate

// CHECK-LABEL: @constants(
// CHECK-NEXT: %0 = arith.constant true
// CHECK-NEXT: %1 = arith.constant false
// CHECK-NEXT: return %0, %1, %0
func.func @constants() -> (i1, i1, i1) {
  %a = arith.constant -1 : i8
  %b = arith.constant 1 : i8
  %0 = arith.cmpi slt, %a, %b : i8
  %1 = arith.cmpi ult, %a, %b : i8
  %2 = arith.cmpi sge, %a, %a : i8
  return %0, %1, %2 : i1, i1, i1
}

// CHECK-LABEL: @swapped(
// CHECK-NEXT: %0 = arith.cmpi slt, %a, %b : i8
// CHECK-NEXT: %2 = arith.cmpi ugt, %b, %a : i8
// CHECK-NEXT: return %0, %0, %2
func.func @swapped(%a: i8, %b: i8) -> (i1, i1, i1) {
  %0 = arith.cmpi slt, %a, %b : i8
  %1 = arith.cmpi sgt, %b, %a : i8
  %2 = arith.cmpi ugt, %b, %a : i8
  return %0, %1, %2 : i1, i1, i1
}

// CHECK-LABEL: @negated(
// CHECK-NEXT: %0 = arith.cmpi uge, %a, %b : i8
// CHECK-NEXT: %1 = arith.cmpf uge, %x, %y : f32
// CHECK-NEXT: return %0, %1
func.func @negated(%a: i8, %b: i8, %x: f32, %y: f32) -> (i1, i1) {
  %true = arith.constant true
  %p = arith.cmpi ult, %a, %b : i8
  %q = arith.cmpf olt, %x, %y : f32
  %0 = arith.xori %p, %true : i1
  %1 = arith.xori %true, %q : i1
  return %0, %1 : i1, i1
}

// CHECK-LABEL: @ends_of_the_range(
// CHECK-NEXT: %max = arith.constant 127 : i8
// CHECK-NEXT: %0 = arith.constant false
// CHECK-NEXT: %1 = arith.constant true
// CHECK-NEXT: %2 = arith.cmpi ule, %a, %max : i8
// CHECK-NEXT: return %0, %1, %2
func.func @ends_of_the_range(%a: i8) -> (i1, i1, i1) {
  %zero = arith.constant 0 : i8
  %max = arith.constant 127 : i8
  %0 = arith.cmpi ugt, %zero, %a : i8
  %1 = arith.cmpi sle, %a, %max : i8
  %2 = arith.cmpi ule, %a, %max : i8
  return %0, %1, %2 : i1, i1, i1
}

// CHECK-LABEL: @truth(
// CHECK-NEXT: return %p, %p, %p
func.func @truth(%p: i1) -> (i1, i1, i1) {
  %true = arith.constant true
  %false = arith.constant false
  %zero = arith.constant 0 : i8
  %wide = arith.extui %p : i1 to i8
  %0 = arith.cmpi ne, %p, %false : i1
  %1 = arith.cmpi eq, %true, %p : i1
  %2 = arith.cmpi ne, %wide, %zero : i8
  return %0, %1, %2 : i1, i1, i1
}

// CHECK-LABEL: @extended(
// CHECK-NEXT: %0 = arith.cmpi sle, %a, %b : i8
// CHECK-NEXT: %1 = arith.cmpi ult, %a, %b : i8
// CHECK-NEXT: return %0, %1
func.func @extended(%a: i8, %b: i8) -> (i1, i1) {
  %sa = arith.extsi %a : i8 to i32
  %sb = arith.extsi %b : i8 to i32
  %ua = arith.extui %a : i8 to i32
  %ub = arith.extui %b : i8 to i32
  %0 = arith.cmpi sle, %sa, %sb : i32
  %1 = arith.cmpi slt, %ua, %ub : i32
  return %0, %1 : i1, i1
}

// CHECK-LABEL: @difference(
// CHECK-NEXT: %zero = arith.constant 0 : i8
// CHECK-NEXT: %e = arith.subi %b, %a : i8
// CHECK-NEXT: %0 = arith.cmpi eq, %a, %b : i8
// CHECK-NEXT: %1 = arith.cmpi slt, %e, %zero : i8
// CHECK-NEXT: return %0, %1
func.func @difference(%a: i8, %b: i8) -> (i1, i1) {
  %zero = arith.constant 0 : i8
  %d = arith.subi %a, %b : i8
  %e = arith.subi %b, %a : i8
  %0 = arith.cmpi eq, %d, %zero : i8
  %1 = arith.cmpi slt, %e, %zero : i8
  return %0, %1 : i1, i1
}

// CHECK-LABEL: @unordered(
// CHECK-NEXT: %0 = arith.constant true
// CHECK-NEXT: %1 = arith.constant false
// CHECK-NEXT: %4 = arith.cmpf oeq, %x, %x : f32
// CHECK-NEXT: return %0, %1, %0, %1, %4
func.func @unordered(%x: f32, %y: f32) -> (i1, i1, i1, i1, i1) {
  %nan = arith.constant 0x7FC00000 : f32
  %0 = arith.cmpf true, %x, %y : f32
  %1 = arith.cmpf oge, %x, %nan : f32
  %2 = arith.cmpf ult, %nan, %x : f32
  %3 = arith.cmpf one, %x, %x : f32
  %4 = arith.cmpf oeq, %x, %x : f32
  return %0, %1, %2, %3, %4 : i1, i1, i1, i1, i1
}

// CHECK-LABEL: @converted(
// CHECK-NEXT: %c-3_i8 = arith.constant -3 : i8
// CHECK-NEXT: %0 = arith.cmpi sle, %a, %c-3_i8 : i8
// CHECK-NEXT: %c7_i8 = arith.constant 7 : i8
// CHECK-NEXT: %1 = arith.cmpi sge, %a, %c7_i8 : i8
// CHECK-NEXT: %2 = arith.constant false
// CHECK-NEXT: %3 = arith.constant true
// CHECK-NEXT: return %0, %1, %2, %3
func.func @converted(%a: i8) -> (i1, i1, i1, i1) {
  %x = arith.sitofp %a : i8 to f32
  %fraction = arith.constant -2.5 : f32
  %whole = arith.constant 7.0 : f32
  %large = arith.constant 128.0 : f32
  %0 = arith.cmpf olt, %x, %fraction : f32
  %1 = arith.cmpf uge, %x, %whole : f32
  %2 = arith.cmpf oeq, %x, %fraction : f32
  %3 = arith.cmpf olt, %x, %large : f32
  return %0, %1, %2, %3 : i1, i1, i1, i1
}

// CHECK-LABEL: @converted_unsigned(
// CHECK-NEXT: %0 = arith.constant true
// CHECK-NEXT: %c-56_i8 = arith.constant -56 : i8
// CHECK-NEXT: %1 = arith.cmpi ugt, %a, %c-56_i8 : i8
// CHECK-NEXT: return %0, %1
func.func @converted_unsigned(%a: i8) -> (i1, i1) {
  %x = arith.uitofp %a : i8 to f16
  %below = arith.constant -0.5 : f16
  %high = arith.constant 200.5 : f16
  %0 = arith.cmpf ogt, %x, %below : f16
  %1 = arith.cmpf ogt, %x, %high : f16
  return %0, %1 : i1, i1
}

// CHECK-LABEL: @converted_with_rounding(
// CHECK-NEXT: %x = arith.sitofp %a : i32 to f32
// CHECK-NEXT: %c = arith.constant 16777216.0 : f32
// CHECK-NEXT: %0 = arith.cmpf oeq, %x, %c : f32
// CHECK-NEXT: return %0
func.func @converted_with_rounding(%a: i32) -> i1 {
  %x = arith.sitofp %a : i32 to f32
  %c = arith.constant 16777216.0 : f32
  %0 = arith.cmpf oeq, %x, %c : f32
  return %0 : i1
}
