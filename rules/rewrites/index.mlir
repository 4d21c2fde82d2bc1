// The index dialect.
// flags: --saturate

// CHECK-LABEL: @algebra(
// CHECK-NEXT: ->
// CHECK-NEXT: %zero = index.constant 0
// CHECK-NEXT: return %a, %a, %a, %a, %zero, %a, %a, %a
func.func @algebra(%a: index, %b: index)
    -> (index, index, index, index, index, index, index, index) {
  %zero = index.constant 0
  %one = index.constant 1
  %sum = index.add %a, %b
  %0 = index.sub %sum, %b
  %1 = index.mul %a, %one
  %2 = index.and %a, %a
  %3 = index.or %a, %zero
  %4 = index.xor %a, %a
  %5 = index.shl %a, %zero
  %6 = index.divs %a, %one
  %7 = index.divu %a, %one
  return %0, %1, %2, %3, %4, %5, %6, %7 : index, index, index, index, index, index, index, index
}

// CHECK-LABEL: @extreme_of_itself(
// CHECK-NEXT: return %a, %a, %a, %a
func.func @extreme_of_itself(%a: index) -> (index, index, index, index) {
  %0 = index.maxs %a, %a
  %1 = index.mins %a, %a
  %2 = index.maxu %a, %a
  %3 = index.minu %a, %a
  return %0, %1, %2, %3 : index, index, index, index
}

// CHECK-LABEL: @signed_constants(
// CHECK-NEXT: %a = index.constant -7
// CHECK-NEXT: %b = index.constant 2
// CHECK-NEXT: %0 = arith.constant -3 : index
// CHECK-NEXT: %1 = arith.constant -1 : index
// CHECK-NEXT: %3 = arith.constant -4 : index
// CHECK-NEXT: %4 = arith.constant -2 : index
// CHECK-NEXT: %7 = arith.constant -7 : i64
// CHECK-NEXT: return %0, %1, %0, %3, %4, %b, %a, %7
func.func @signed_constants() -> (index, index, index, index, index, index, index, i64) {
  %a = index.constant -7
  %b = index.constant 2
  %0 = index.divs %a, %b
  %1 = index.rems %a, %b
  %2 = index.ceildivs %a, %b
  %3 = index.floordivs %a, %b
  %4 = index.shrs %a, %b
  %5 = index.maxs %a, %b
  %6 = index.mins %a, %b
  %7 = index.casts %a : index to i64
  return %0, %1, %2, %3, %4, %5, %6, %7 : index, index, index, index, index, index, index, i64
}

// CHECK-LABEL: @unsigned_constants(
// CHECK-NEXT: %a = index.constant 23
// CHECK-NEXT: %b = index.constant 4
// CHECK-NEXT: %0 = arith.constant 5 : index
// CHECK-NEXT: %1 = arith.constant 3 : index
// CHECK-NEXT: %2 = arith.constant 6 : index
// CHECK-NEXT: %3 = arith.constant 1 : index
// CHECK-NEXT: %6 = arith.constant 23 : i8
// CHECK-NEXT: return %0, %1, %2, %3, %a, %b, %6
func.func @unsigned_constants() -> (index, index, index, index, index, index, i8) {
  %a = index.constant 23
  %b = index.constant 4
  %0 = index.divu %a, %b
  %1 = index.remu %a, %b
  %2 = index.ceildivu %a, %b
  %3 = index.shru %a, %b
  %4 = index.maxu %a, %b
  %5 = index.minu %a, %b
  %6 = index.castu %a : index to i8
  return %0, %1, %2, %3, %4, %5, %6 : index, index, index, index, index, index, i8
}

// CHECK-LABEL: @depends_on_the_width(
// CHECK-NEXT: %a = index.constant -7
// CHECK-NEXT: %b = index.constant 2
// CHECK-NEXT: %c = index.constant 4294967296
// CHECK-NEXT: %0 = index.divu %a, %b
// CHECK-NEXT: %1 = index.maxs %c, %b
// CHECK-NEXT: return %0, %1
func.func @depends_on_the_width() -> (index, index) {
  %a = index.constant -7
  %b = index.constant 2
  %c = index.constant 4294967296
  %0 = index.divu %a, %b
  %1 = index.maxs %c, %b
  return %0, %1 : index, index
}

// CHECK-LABEL: @comparisons(
// CHECK-NEXT: %0 = arith.constant false
// CHECK-NEXT: %2 = index.cmp ne(%x, %y)
// CHECK-NEXT: return %0, %0, %2, %p
func.func @comparisons(%x: index, %y: index, %p: i1) -> (i1, i1, i1, i1) {
  %zero = index.constant 0
  %a = index.constant -7
  %true = index.bool.constant true
  %d = index.sub %x, %y
  %0 = index.cmp ult(%a, %zero)
  %1 = index.cmp sgt(%x, %x)
  %2 = index.cmp ne(%d, %zero)
  %3 = arith.andi %p, %true : i1
  return %0, %1, %2, %3 : i1, i1, i1, i1
}
