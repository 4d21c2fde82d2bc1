// Constant folding. Each result of a function is a case of its own.
// flags: --saturate

// CHECK-LABEL: @wraps_around(
// CHECK-NEXT: %0 = arith.constant -99 : i8
// CHECK-NEXT: %1 = arith.constant 99 : i8
// CHECK-NEXT: %2 = arith.constant 68 : i8
// CHECK-NEXT: return %0, %1, %2 :
func.func @wraps_around() -> (i8, i8, i8) {
  %c100 = arith.constant 100 : i8
  %c57 = arith.constant 57 : i8
  %c-100 = arith.constant -100 : i8
  %0 = arith.addi %c100, %c57 : i8
  %1 = arith.subi %c-100, %c57 : i8
  %2 = arith.muli %c100, %c57 : i8
  return %0, %1, %2 : i8, i8, i8
}

// CHECK-LABEL: @bitwise(
// CHECK-NEXT: %0 = arith.constant dense<8> : vector<2xi8>
// CHECK-NEXT: %1 = arith.constant dense<-2> : vector<2xi8>
// CHECK-NEXT: %2 = arith.constant dense<-10> : vector<2xi8>
// CHECK-NEXT: return %0, %1, %2 :
func.func @bitwise() -> (vector<2xi8>, vector<2xi8>, vector<2xi8>) {
  %c-4 = arith.constant dense<-4> : vector<2xi8>
  %c10 = arith.constant dense<10> : vector<2xi8>
  %0 = arith.andi %c-4, %c10 : vector<2xi8>
  %1 = arith.ori %c-4, %c10 : vector<2xi8>
  %2 = arith.xori %c-4, %c10 : vector<2xi8>
  return %0, %1, %2 : vector<2xi8>, vector<2xi8>, vector<2xi8>
}

// CHECK-LABEL: @one_bit(
// CHECK: return %false, %true, %true, %false :
func.func @one_bit() -> (i1, i1, i1, i1) {
  %true = arith.constant true
  %false = arith.constant false
  %0 = arith.addi %true, %true : i1
  %1 = arith.subi %false, %true : i1
  %2 = arith.cmpi slt, %true, %false : i1
  %3 = arith.cmpi ult, %true, %false : i1
  return %0, %1, %2, %3 : i1, i1, i1, i1
}

// Unsigned, -23 is 233.
// CHECK-LABEL: @division(
// CHECK-NEXT: %0 = arith.constant -4 : i8
// CHECK-NEXT: %1 = arith.constant -3 : i8
// CHECK-NEXT: %2 = arith.constant 33 : i8
// CHECK-NEXT: %3 = arith.constant 2 : i8
// CHECK-NEXT: %4 = arith.constant 1 : i8
// CHECK-NEXT: %5 = arith.constant 22 : i8
// CHECK-NEXT: return %0, %1, %2, %3, %4, %5 :
func.func @division() -> (i8, i8, i8, i8, i8, i8) {
  %c-23 = arith.constant -23 : i8
  %c5 = arith.constant 5 : i8
  %c7 = arith.constant 7 : i8
  %c-1 = arith.constant -1 : i8
  %0 = arith.divsi %c-23, %c5 : i8
  %1 = arith.remsi %c-23, %c5 : i8
  %2 = arith.divui %c-23, %c7 : i8
  %3 = arith.remui %c-23, %c7 : i8
  %4 = arith.divui %c-1, %c-23 : i8
  %5 = arith.remui %c-1, %c-23 : i8
  return %0, %1, %2, %3, %4, %5 : i8, i8, i8, i8, i8, i8
}

// CHECK-LABEL: @by_zero(
// CHECK: %0 = arith.divsi %c7, %c0 :
// CHECK-NEXT: %1 = arith.remsi %c7, %c0 :
// CHECK-NEXT: %2 = arith.divui %c7, %c0 :
// CHECK-NEXT: %3 = arith.remui %c7, %c0 :
// CHECK-NEXT: %4 = arith.floordivsi %c7, %c0 :
// CHECK-NEXT: %5 = arith.ceildivsi %c7, %c0 :
// CHECK-NEXT: %6 = arith.ceildivui %c7, %c0 :
// CHECK-NEXT: return %0, %1, %2, %3, %4, %5, %6 :
func.func @by_zero() -> (i8, i8, i8, i8, i8, i8, i8) {
  %c7 = arith.constant 7 : i8
  %c0 = arith.constant 0 : i8
  %0 = arith.divsi %c7, %c0 : i8
  %1 = arith.remsi %c7, %c0 : i8
  %2 = arith.divui %c7, %c0 : i8
  %3 = arith.remui %c7, %c0 : i8
  %4 = arith.floordivsi %c7, %c0 : i8
  %5 = arith.ceildivsi %c7, %c0 : i8
  %6 = arith.ceildivui %c7, %c0 : i8
  return %0, %1, %2, %3, %4, %5, %6 : i8, i8, i8, i8, i8, i8, i8
}

// CHECK-LABEL: @floor(
// CHECK: %0 = arith.constant 4 : i8
// CHECK-NEXT: %1 = arith.constant -5 : i8
// CHECK-NEXT: %2 = arith.constant -4 : i8
// CHECK-NEXT: %3 = arith.constant 3 : i8
// CHECK-NEXT: return %0, %1, %2, %3, %c-7 :
func.func @floor() -> (i8, i8, i8, i8, i8) {
  %c23 = arith.constant 23 : i8
  %c5 = arith.constant 5 : i8
  %c-23 = arith.constant -23 : i8
  %c-7 = arith.constant -7 : i8
  %c-35 = arith.constant -35 : i8
  %0 = arith.floordivsi %c23, %c5 : i8
  %1 = arith.floordivsi %c-23, %c5 : i8
  %2 = arith.floordivsi %c23, %c-7 : i8
  %3 = arith.floordivsi %c-23, %c-7 : i8
  %4 = arith.floordivsi %c-35, %c5 : i8
  return %0, %1, %2, %3, %4 : i8, i8, i8, i8, i8
}

// CHECK-LABEL: @ceiling(
// CHECK: %1 = arith.constant -4 : i8
// CHECK-NEXT: %2 = arith.constant -3 : i8
// CHECK-NEXT: %3 = arith.constant 4 : i8
// CHECK-NEXT: %4 = arith.constant 7 : i8
// CHECK-NEXT: %5 = arith.constant 47 : i8
// CHECK-NEXT: %6 = arith.constant 8 : i8
// CHECK-NEXT: return %c5, %1, %2, %3, %4, %5, %6 :
func.func @ceiling() -> (i8, i8, i8, i8, i8, i8, i8) {
  %c23 = arith.constant 23 : i8
  %c5 = arith.constant 5 : i8
  %c-23 = arith.constant -23 : i8
  %c-7 = arith.constant -7 : i8
  %c35 = arith.constant 35 : i8
  %c40 = arith.constant 40 : i8
  %0 = arith.ceildivsi %c23, %c5 : i8
  %1 = arith.ceildivsi %c-23, %c5 : i8
  %2 = arith.ceildivsi %c23, %c-7 : i8
  %3 = arith.ceildivsi %c-23, %c-7 : i8
  %4 = arith.ceildivsi %c35, %c5 : i8
  %5 = arith.ceildivui %c-23, %c5 : i8
  %6 = arith.ceildivui %c40, %c5 : i8
  return %0, %1, %2, %3, %4, %5, %6 : i8, i8, i8, i8, i8, i8, i8
}

// CHECK-LABEL: @extremes(
// CHECK: return %c-3, %c5, %c5, %c-3, %c-3, %c5, %c5, %c-3 :
func.func @extremes() -> (i8, i8, i8, i8, i8, i8, i8, i8) {
  %c-3 = arith.constant -3 : i8
  %c5 = arith.constant 5 : i8
  %0 = arith.minsi %c-3, %c5 : i8
  %1 = arith.maxsi %c-3, %c5 : i8
  %2 = arith.minui %c-3, %c5 : i8
  %3 = arith.maxui %c-3, %c5 : i8
  %4 = arith.minsi %c5, %c-3 : i8
  %5 = arith.maxsi %c5, %c-3 : i8
  %6 = arith.minui %c5, %c-3 : i8
  %7 = arith.maxui %c5, %c-3 : i8
  return %0, %1, %2, %3, %4, %5, %6, %7 : i8, i8, i8, i8, i8, i8, i8, i8
}

// CHECK-LABEL: @unsigned_zero(
// CHECK: return %c0, %c5 :
func.func @unsigned_zero() -> (i8, i8) {
  %c0 = arith.constant 0 : i8
  %c5 = arith.constant 5 : i8
  %0 = arith.minui %c0, %c5 : i8
  %1 = arith.maxui %c0, %c5 : i8
  return %0, %1 : i8, i8
}

// CHECK-LABEL: @shifts(
// CHECK-NEXT: %0 = arith.constant -40 : i8
// CHECK-NEXT: %1 = arith.constant -13 : i8
// CHECK-NEXT: %2 = arith.constant 19 : i8
// CHECK-NEXT: %3 = arith.constant -128 : i8
// CHECK-NEXT: %4 = arith.constant -1 : i8
// CHECK-NEXT: %5 = arith.constant 1 : i8
// CHECK-NEXT: return %0, %1, %2, %3, %4, %5 :
func.func @shifts() -> (i8, i8, i8, i8, i8, i8) {
  %c27 = arith.constant 27 : i8
  %c3 = arith.constant 3 : i8
  %c-100 = arith.constant -100 : i8
  %c7 = arith.constant 7 : i8
  %0 = arith.shli %c27, %c3 : i8
  %1 = arith.shrsi %c-100, %c3 : i8
  %2 = arith.shrui %c-100, %c3 : i8
  %3 = arith.shli %c27, %c7 : i8
  %4 = arith.shrsi %c-100, %c7 : i8
  %5 = arith.shrui %c-100, %c7 : i8
  return %0, %1, %2, %3, %4, %5 : i8, i8, i8, i8, i8, i8
}

// CHECK-LABEL: @shifts_by_the_width(
// CHECK: %0 = arith.shli %c27, %c8 :
// CHECK-NEXT: %1 = arith.shrsi %c27, %c8 :
// CHECK-NEXT: %2 = arith.shrui %c27, %c8 :
// CHECK-NEXT: %3 = arith.shli %c27, %c-1 :
// CHECK-NEXT: %4 = arith.shrsi %c27, %c-1 :
// CHECK-NEXT: %5 = arith.shrui %c27, %c-1 :
// CHECK-NEXT: return %0, %1, %2, %3, %4, %5 :
func.func @shifts_by_the_width() -> (i8, i8, i8, i8, i8, i8) {
  %c27 = arith.constant 27 : i8
  %c8 = arith.constant 8 : i8
  %c-1 = arith.constant -1 : i8
  %0 = arith.shli %c27, %c8 : i8
  %1 = arith.shrsi %c27, %c8 : i8
  %2 = arith.shrui %c27, %c8 : i8
  %3 = arith.shli %c27, %c-1 : i8
  %4 = arith.shrsi %c27, %c-1 : i8
  %5 = arith.shrui %c27, %c-1 : i8
  return %0, %1, %2, %3, %4, %5 : i8, i8, i8, i8, i8, i8
}

// CHECK-LABEL: @sums_of_64_bits(
// CHECK-NEXT: %0 = arith.constant -9223372036854775807 : i64
// CHECK-NEXT: %1 = arith.constant 9223372032559808511 : i64
// CHECK-NEXT: return %0, %1 :
func.func @sums_of_64_bits() -> (i64, i64) {
  %big = arith.constant 9223372036854775807 : i64
  %c2 = arith.constant 2 : i64
  %big2 = arith.constant -9223372036854775808 : i64
  %c-4294967297 = arith.constant -4294967297 : i64
  %0 = arith.addi %big, %c2 : i64
  %1 = arith.addi %big2, %c-4294967297 : i64
  return %0, %1 : i64, i64
}

// (2^32 + 3) (2^33 + 5) = 11 * 2^32 + 15, and (2^32 - 1) (2^32 - 3) = 3 - 2^34.
// CHECK-LABEL: @products_of_64_bits(
// CHECK-NEXT: %0 = arith.constant 47244640271 : i64
// CHECK-NEXT: %1 = arith.constant -17179869181 : i64
// CHECK-NEXT: %2 = arith.constant -9223372036854775805 : i64
// CHECK-NEXT: return %0, %1, %2 :
func.func @products_of_64_bits() -> (i64, i64, i64) {
  %c4294967299 = arith.constant 4294967299 : i64
  %c8589934597 = arith.constant 8589934597 : i64
  %c4294967295 = arith.constant 4294967295 : i64
  %c4294967293 = arith.constant 4294967293 : i64
  %big = arith.constant 9223372036854775807 : i64
  %c-3 = arith.constant -3 : i64
  %0 = arith.muli %c4294967299, %c8589934597 : i64
  %1 = arith.muli %c4294967295, %c4294967293 : i64
  %2 = arith.muli %big, %c-3 : i64
  return %0, %1, %2 : i64, i64, i64
}

// CHECK-LABEL: @index_has_64_bits(
// CHECK-NEXT: %0 = arith.constant 4294967297 : index
// CHECK-NEXT: %1 = arith.constant -9223372036854775808 : index
// CHECK-NEXT: return %0, %1 :
func.func @index_has_64_bits() -> (index, index) {
  %c4294967295 = arith.constant 4294967295 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c63 = arith.constant 63 : index
  %0 = arith.addi %c4294967295, %c2 : index
  %1 = arith.shli %c3, %c63 : index
  return %0, %1 : index, index
}

// CHECK-LABEL: @wider_than_64_bits(
// CHECK-NEXT: %0 = arith.constant -4 : i128
// CHECK-NEXT: %1 = arith.constant -8 : i128
// CHECK-NEXT: %2 = arith.constant false
// CHECK-NEXT: return %0, %1, %2 :
func.func @wider_than_64_bits() -> (i128, i128, i1) {
  %c-7 = arith.constant -7 : i128
  %c3 = arith.constant 3 : i128
  %c-64 = arith.constant -64 : i128
  %0 = arith.addi %c-7, %c3 : i128
  %1 = arith.shrsi %c-64, %c3 : i128
  %2 = arith.cmpi ult, %c-7, %c3 : i128
  return %0, %1, %2 : i128, i128, i1
}

// CHECK-LABEL: @results_beyond_64_bits(
// CHECK: %0 = arith.addi %big, %c3 :
// CHECK-NEXT: %1 = arith.muli %c4294967299, %c8589934597 :
// CHECK-NEXT: %2 = arith.shli %c3, %c63 :
// CHECK-NEXT: %3 = arith.shrui %c-7, %c3 :
// CHECK-NEXT: %4 = arith.divui %c-7, %c3 :
// CHECK-NEXT: %5 = arith.addi %big2, %c3 :
// CHECK-NEXT: return %0, %1, %2, %3, %4, %5 :
func.func @results_beyond_64_bits() -> (i128, i128, i128, i128, i128, i128) {
  %big = arith.constant 9223372036854775807 : i128
  %c3 = arith.constant 3 : i128
  %c4294967299 = arith.constant 4294967299 : i128
  %c8589934597 = arith.constant 8589934597 : i128
  %c63 = arith.constant 63 : i128
  %c-7 = arith.constant -7 : i128
  %big2 = arith.constant 18446744073709551616 : i128
  %0 = arith.addi %big, %c3 : i128
  %1 = arith.muli %c4294967299, %c8589934597 : i128
  %2 = arith.shli %c3, %c63 : i128
  %3 = arith.shrui %c-7, %c3 : i128
  %4 = arith.divui %c-7, %c3 : i128
  %5 = arith.addi %big2, %c3 : i128
  return %0, %1, %2, %3, %4, %5 : i128, i128, i128, i128, i128, i128
}

// CHECK-LABEL: @unsigned_beyond_63_bits(
// CHECK: %0 = arith.constant 6148914691236517203 :
// CHECK-NEXT: %1 = arith.extui %c-7 :
// CHECK-NEXT: return %0, %1 :
func.func @unsigned_beyond_63_bits() -> (i64, i128) {
  %c-7 = arith.constant -7 : i64
  %c3 = arith.constant 3 : i64
  %0 = arith.divui %c-7, %c3 : i64
  %1 = arith.extui %c-7 : i64 to i128
  return %0, %1 : i64, i128
}

// CHECK-LABEL: @less(
// CHECK-NEXT: %0 = arith.constant false
// CHECK-NEXT: %1 = arith.constant true
// CHECK-NEXT: return %0, %1, %1, %1, %0, %0, %1, %1, %0, %0 :
func.func @less() -> (i1, i1, i1, i1, i1, i1, i1, i1, i1, i1) {
  %c3 = arith.constant 3 : i8
  %c5 = arith.constant 5 : i8
  %c-3 = arith.constant -3 : i8
  %0 = arith.cmpi eq, %c3, %c5 : i8
  %1 = arith.cmpi ne, %c3, %c5 : i8
  %2 = arith.cmpi slt, %c-3, %c5 : i8
  %3 = arith.cmpi sle, %c-3, %c5 : i8
  %4 = arith.cmpi sgt, %c-3, %c5 : i8
  %5 = arith.cmpi sge, %c-3, %c5 : i8
  %6 = arith.cmpi ult, %c5, %c-3 : i8
  %7 = arith.cmpi ule, %c5, %c-3 : i8
  %8 = arith.cmpi ugt, %c5, %c-3 : i8
  %9 = arith.cmpi uge, %c5, %c-3 : i8
  return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9 : i1, i1, i1, i1, i1, i1, i1, i1, i1, i1
}

// CHECK-LABEL: @greater(
// CHECK-NEXT: %0 = arith.constant false
// CHECK-NEXT: %1 = arith.constant true
// CHECK-NEXT: return %0, %1, %0, %0, %1, %1, %0, %0, %1, %1 :
func.func @greater() -> (i1, i1, i1, i1, i1, i1, i1, i1, i1, i1) {
  %c5 = arith.constant 5 : i64
  %c3 = arith.constant 3 : i64
  %c-3 = arith.constant -3 : i64
  %0 = arith.cmpi eq, %c5, %c3 : i64
  %1 = arith.cmpi ne, %c5, %c3 : i64
  %2 = arith.cmpi slt, %c5, %c-3 : i64
  %3 = arith.cmpi sle, %c5, %c-3 : i64
  %4 = arith.cmpi sgt, %c5, %c-3 : i64
  %5 = arith.cmpi sge, %c5, %c-3 : i64
  %6 = arith.cmpi ult, %c-3, %c5 : i64
  %7 = arith.cmpi ule, %c-3, %c5 : i64
  %8 = arith.cmpi ugt, %c-3, %c5 : i64
  %9 = arith.cmpi uge, %c-3, %c5 : i64
  return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9 : i1, i1, i1, i1, i1, i1, i1, i1, i1, i1
}

// The wrong answer is at hand, and would need no new constant.
// CHECK-LABEL: @neither_less_nor_greater(
// CHECK: %0 = arith.constant false
// CHECK-NEXT: return %true, %0, %0 :
func.func @neither_less_nor_greater() -> (i1, i1, i1) {
  %true = arith.constant true
  %c3 = arith.constant 3 : i8
  %c5 = arith.constant 5 : i8
  %0 = arith.cmpi slt, %c5, %c3 : i8
  %1 = arith.cmpi sgt, %c3, %c5 : i8
  return %true, %0, %1 : i1, i1, i1
}

// CHECK-LABEL: @with_itself(
// CHECK-NEXT: %0 = arith.constant true
// CHECK-NEXT: %1 = arith.constant false
// CHECK-NEXT: return %0, %1, %1, %0, %1, %0, %1, %0, %1, %0 :
func.func @with_itself(%a: i8) -> (i1, i1, i1, i1, i1, i1, i1, i1, i1, i1) {
  %0 = arith.cmpi eq, %a, %a : i8
  %1 = arith.cmpi ne, %a, %a : i8
  %2 = arith.cmpi slt, %a, %a : i8
  %3 = arith.cmpi sle, %a, %a : i8
  %4 = arith.cmpi sgt, %a, %a : i8
  %5 = arith.cmpi sge, %a, %a : i8
  %6 = arith.cmpi ult, %a, %a : i8
  %7 = arith.cmpi ule, %a, %a : i8
  %8 = arith.cmpi ugt, %a, %a : i8
  %9 = arith.cmpi uge, %a, %a : i8
  return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9 : i1, i1, i1, i1, i1, i1, i1, i1, i1, i1
}

// CHECK-LABEL: @equal(
// CHECK: %1 = arith.constant true
// CHECK-NEXT: %2 = arith.constant false
// CHECK-NEXT: %4 = arith.cmpi eq, %a, %c5 :
// CHECK-NEXT: return %1, %2, %1, %4 :
func.func @equal(%a: i8) -> (i1, i1, i1, i1) {
  %c2 = arith.constant 2 : i8
  %c3 = arith.constant 3 : i8
  %c5 = arith.constant 5 : i8
  %0 = arith.addi %c2, %c3 : i8
  %1 = arith.cmpi eq, %0, %c5 : i8
  %2 = arith.cmpi ult, %0, %c5 : i8
  %3 = arith.cmpi sge, %0, %c5 : i8
  %4 = arith.cmpi eq, %a, %c5 : i8
  return %1, %2, %3, %4 : i1, i1, i1, i1
}

// CHECK-LABEL: @integer_casts(
// CHECK-NEXT: %0 = arith.constant -3 : i32
// CHECK-NEXT: %1 = arith.constant 253 : i32
// CHECK-NEXT: %2 = arith.constant -56 : i8
// CHECK-NEXT: %3 = arith.constant -3 : index
// CHECK-NEXT: %4 = arith.constant 253 : index
// CHECK-NEXT: %5 = arith.constant 44 : i8
// CHECK-NEXT: return %0, %1, %2, %3, %4, %5 :
func.func @integer_casts() -> (i32, i32, i8, index, index, i8) {
  %c-3 = arith.constant -3 : i8
  %c456_i32 = arith.constant 456 : i32
  %c300_index = arith.constant 300 : index
  %0 = arith.extsi %c-3 : i8 to i32
  %1 = arith.extui %c-3 : i8 to i32
  %2 = arith.trunci %c456_i32 : i32 to i8
  %3 = arith.index_cast %c-3 : i8 to index
  %4 = arith.index_castui %c-3 : i8 to index
  %5 = arith.index_cast %c300_index : index to i8
  return %0, %1, %2, %3, %4, %5 : i32, i32, i8, index, index, i8
}

// CHECK-LABEL: @casts_of_one_bit(
// CHECK-NEXT: %0 = arith.constant -1 : i8
// CHECK-NEXT: %1 = arith.constant 1 : i8
// CHECK-NEXT: %2 = arith.constant false
// CHECK-NEXT: %3 = arith.constant -1.0 : f32
// CHECK-NEXT: return %0, %1, %2, %3 :
func.func @casts_of_one_bit() -> (i8, i8, i1, f32) {
  %true = arith.constant true
  %c2 = arith.constant 2 : i8
  %0 = arith.extsi %true : i1 to i8
  %1 = arith.extui %true : i1 to i8
  %2 = arith.trunci %c2 : i8 to i1
  %3 = arith.sitofp %true : i1 to f32
  return %0, %1, %2, %3 : i8, i8, i1, f32
}

// It has more links than there are passes, so each fold must see the one before.
// CHECK-LABEL: @long_chain(
// CHECK-NEXT: %17 = arith.constant 249 : i32
// CHECK-NEXT: return %17 :
func.func @long_chain() -> i32 {
  %c900 = arith.constant 900 : i32
  %c3 = arith.constant 3 : i32
  %0 = arith.divsi %c900, %c3 : i32
  %1 = arith.subi %0, %c3 : i32
  %2 = arith.subi %1, %c3 : i32
  %3 = arith.subi %2, %c3 : i32
  %4 = arith.subi %3, %c3 : i32
  %5 = arith.subi %4, %c3 : i32
  %6 = arith.subi %5, %c3 : i32
  %7 = arith.subi %6, %c3 : i32
  %8 = arith.subi %7, %c3 : i32
  %9 = arith.subi %8, %c3 : i32
  %10 = arith.subi %9, %c3 : i32
  %11 = arith.subi %10, %c3 : i32
  %12 = arith.subi %11, %c3 : i32
  %13 = arith.subi %12, %c3 : i32
  %14 = arith.subi %13, %c3 : i32
  %15 = arith.subi %14, %c3 : i32
  %16 = arith.subi %15, %c3 : i32
  %17 = arith.subi %16, %c3 : i32
  return %17 : i32
}

// CHECK-LABEL: @floats(
// CHECK-NEXT: %0 = arith.constant 1.75 : f32
// CHECK-NEXT: %1 = arith.constant 1.25 : f32
// CHECK-NEXT: %2 = arith.constant -4.5 : f32
// CHECK-NEXT: %3 = arith.constant -0.5 : f32
// CHECK-NEXT: %4 = arith.constant -1.5 : f32
// CHECK-NEXT: %5 = arith.constant 0.0 : f32
// CHECK-NEXT: return %0, %1, %2, %3, %4, %5 :
func.func @floats() -> (f32, f32, f32, f32, f32, f32) {
  %c1.5 = arith.constant 1.5 : f32
  %c0.25 = arith.constant 0.25 : f32
  %c-3.0 = arith.constant -3.0 : f32
  %0 = arith.addf %c1.5, %c0.25 : f32
  %1 = arith.subf %c1.5, %c0.25 : f32
  %2 = arith.mulf %c1.5, %c-3.0 : f32
  %3 = arith.divf %c1.5, %c-3.0 : f32
  %4 = arith.negf %c1.5 : f32
  %5 = arith.subf %c1.5, %c1.5 : f32
  return %0, %1, %2, %3, %4, %5 : f32, f32, f32, f32, f32, f32
}

// CHECK-LABEL: @float_chain(
// CHECK-NEXT: %1 = arith.constant dense<0.9000000000000001> : vector<2xf64>
// CHECK-NEXT: return %1 :
func.func @float_chain() -> vector<2xf64> {
  %c0.1 = arith.constant dense<0.1> : vector<2xf64>
  %c0.2 = arith.constant dense<0.2> : vector<2xf64>
  %c3.0 = arith.constant dense<3.0> : vector<2xf64>
  %0 = arith.addf %c0.1, %c0.2 : vector<2xf64>
  %1 = arith.mulf %0, %c3.0 : vector<2xf64>
  return %1 : vector<2xf64>
}

// CHECK-LABEL: @f32_ties_to_even(
// CHECK: %1 = arith.constant 16777220.0 : f32
// CHECK-NEXT: %2 = arith.constant 0.33333334 : f32
// CHECK-NEXT: return %c16777216.0, %1, %2 :
func.func @f32_ties_to_even() -> (f32, f32, f32) {
  %c16777216.0 = arith.constant 16777216.0 : f32
  %c1.0 = arith.constant 1.0 : f32
  %c3.0 = arith.constant 3.0 : f32
  %0 = arith.addf %c16777216.0, %c1.0 : f32
  %1 = arith.addf %c16777216.0, %c3.0 : f32
  %2 = arith.divf %c1.0, %c3.0 : f32
  return %0, %1, %2 : f32, f32, f32
}

// CHECK-LABEL: @f16_ties_to_even(
// CHECK: %1 = arith.constant 2052.0 : f16
// CHECK-NEXT: %2 = arith.constant -2050.0 : f16
// CHECK-NEXT: %3 = arith.constant 65500.0 : f16
// CHECK-NEXT: return %c2048.0, %1, %2, %3 :
func.func @f16_ties_to_even() -> (f16, f16, f16, f16) {
  %c2048.0 = arith.constant 2048.0 : f16
  %c1.0 = arith.constant 1.0 : f16
  %c3.0 = arith.constant 3.0 : f16
  %c-2048.0 = arith.constant -2048.0 : f16
  %c2.0 = arith.constant 2.0 : f16
  %c65472.0 = arith.constant 65472.0 : f16
  %c32.0 = arith.constant 32.0 : f16
  %0 = arith.addf %c2048.0, %c1.0 : f16
  %1 = arith.addf %c2048.0, %c3.0 : f16
  %2 = arith.subf %c-2048.0, %c2.0 : f16
  %3 = arith.addf %c65472.0, %c32.0 : f16
  return %0, %1, %2, %3 : f16, f16, f16, f16
}

// CHECK-LABEL: @bf16_ties_to_even(
// CHECK: %1 = arith.constant 260.0 : bf16
// CHECK-NEXT: %2 = arith.constant -258.0 : bf16
// CHECK-NEXT: return %c256.0, %1, %2 :
func.func @bf16_ties_to_even() -> (bf16, bf16, bf16) {
  %c256.0 = arith.constant 256.0 : bf16
  %c1.0 = arith.constant 1.0 : bf16
  %c3.0 = arith.constant 3.0 : bf16
  %c-256.0 = arith.constant -256.0 : bf16
  %c2.0 = arith.constant 2.0 : bf16
  %0 = arith.addf %c256.0, %c1.0 : bf16
  %1 = arith.addf %c256.0, %c3.0 : bf16
  %2 = arith.subf %c-256.0, %c2.0 : bf16
  return %0, %1, %2 : bf16, bf16, bf16
}

// CHECK-LABEL: @each_step_rounds(
// CHECK: return %c1.0 :
func.func @each_step_rounds() -> f16 {
  %c2048.0 = arith.constant 2048.0 : f16
  %c1.0 = arith.constant 1.0 : f16
  %c2047.0 = arith.constant 2047.0 : f16
  %0 = arith.addf %c2048.0, %c1.0 : f16
  %1 = arith.subf %0, %c2047.0 : f16
  return %1 : f16
}

// CHECK-LABEL: @negative_zero(
// CHECK: %0 = arith.constant -0.0 :
// CHECK-NEXT: %3 = arith.constant 0xFF800000 :
// CHECK-NEXT: return %0, %0, %0, %3 :
func.func @negative_zero() -> (f32, f32, f32, f32) {
  %c-3.0 = arith.constant -3.0 : f32
  %c0.0 = arith.constant 0.0 : f32
  %0 = arith.mulf %c-3.0, %c0.0 : f32
  %1 = arith.divf %c0.0, %c-3.0 : f32
  %2 = arith.negf %c0.0 : f32
  %3 = arith.divf %c-3.0, %c0.0 : f32
  return %0, %1, %2, %3 : f32, f32, f32, f32
}

// CHECK-LABEL: @overflow_and_subnormals(
// CHECK: %0 = arith.constant 0x7C00 :
// CHECK-NEXT: %1 = arith.constant 9.0e-06 :
// CHECK-NEXT: %2 = arith.constant 0x7F800000 :
// CHECK-NEXT: %3 = arith.constant 9.0e-40 :
// CHECK-NEXT: %4 = arith.constant 0x7F80 :
// CHECK-NEXT: %5 = arith.constant 9.0e-40 :
func.func @overflow_and_subnormals() -> (f16, f16, f32, f32, bf16, bf16) {
  %c300.0 = arith.constant 300.0 : f16
  %c0.003 = arith.constant 0.003 : f16
  %c3.0e30_f32 = arith.constant 3.0e30 : f32
  %c3.0e-20_f32 = arith.constant 3.0e-20 : f32
  %c3.0e30_bf16 = arith.constant 3.0e30 : bf16
  %big = arith.constant 3.0e-20 : bf16
  %0 = arith.mulf %c300.0, %c300.0 : f16
  %1 = arith.mulf %c0.003, %c0.003 : f16
  %2 = arith.mulf %c3.0e30_f32, %c3.0e30_f32 : f32
  %3 = arith.mulf %c3.0e-20_f32, %c3.0e-20_f32 : f32
  %4 = arith.mulf %c3.0e30_bf16, %c3.0e30_bf16 : bf16
  %5 = arith.mulf %big, %big : bf16
  return %0, %1, %2, %3, %4, %5 : f16, f16, f32, f32, bf16, bf16
}

// CHECK-LABEL: @unknown_precision(
// CHECK: %0 = arith.addf %c1.5, %c0.25 :
// CHECK-NEXT: return %0 :
func.func @unknown_precision() -> f8E5M2 {
  %c1.5 = arith.constant 1.5 : f8E5M2
  %c0.25 = arith.constant 0.25 : f8E5M2
  %0 = arith.addf %c1.5, %c0.25 : f8E5M2
  return %0 : f8E5M2
}

// CHECK-LABEL: @float_casts(
// CHECK: %0 = arith.constant 0.10000000149011612 : f64
// CHECK-NEXT: %1 = arith.constant 2052.0 : f16
// CHECK-NEXT: %2 = arith.constant 2050.0 : f16
// CHECK-NEXT: %3 = arith.constant -3.0 : f32
// CHECK-NEXT: %4 = arith.constant 16777220.0 : f32
// CHECK-NEXT: return %0, %1, %2, %3, %4 :
func.func @float_casts() -> (f64, f16, f16, f32, f32) {
  %c0.1 = arith.constant 0.1 : f32
  %c2051.0 = arith.constant 2051.0 : f32
  %c-3_i8 = arith.constant -3 : i8
  %big = arith.constant 16777219 : i32
  %0 = arith.extf %c0.1 : f32 to f64
  %1 = arith.truncf %c2051.0 : f32 to f16
  %2 = arith.truncf %c2051.0 downward : f32 to f16
  %3 = arith.sitofp %c-3_i8 : i8 to f32
  %4 = arith.sitofp %big : i32 to f32
  return %0, %1, %2, %3, %4 : f64, f16, f16, f32, f32
}

// 2^53 + 2^29 + 1 is just above a tie in f32, and f64 would make it one.
// CHECK-LABEL: @rounds_once(
// CHECK: %0 = arith.constant 9007200000000000.0 :
// CHECK-NEXT: %1 = arith.constant -9007200000000000.0 :
// CHECK-NEXT: return %0, %1 :
func.func @rounds_once() -> (f32, f32) {
  %big = arith.constant 9007199791611905 : i64
  %big2 = arith.constant -9007199791611905 : i64
  %0 = arith.sitofp %big : i64 to f32
  %1 = arith.sitofp %big2 : i64 to f32
  return %0, %1 : f32, f32
}
