// Positions that are operands. Each result of a function is a case of its own.
// flags: --saturate

// CHECK-LABEL: @same_position(
// CHECK: %0 = vector.extract %a[%i, %j]
// CHECK-NEXT: %3 = vector.insert %v, %a[1, %j]
// CHECK-NEXT: return %0, %u, %a, %3
func.func @same_position(%a: vector<2x4xi8>, %u: i8, %v: i8, %i: index, %j: index)
    -> (i8, i8, vector<2x4xi8>, vector<2x4xi8>) {
  %row = vector.extract %a[%i] : vector<4xi8> from vector<2x4xi8>
  %0 = vector.extract %row[%j] : i8 from vector<4xi8>
  %w = vector.insert %u, %a[1, %j] : i8 into vector<2x4xi8>
  %1 = vector.extract %w[1, %j] : i8 from vector<2x4xi8>
  %2 = vector.insert %row, %a[%i] : vector<4xi8> into vector<2x4xi8>
  %3 = vector.insert %v, %w[1, %j] : i8 into vector<2x4xi8>
  return %0, %1, %2, %3 : i8, i8, vector<2x4xi8>, vector<2x4xi8>
}

// CHECK-LABEL: @other_position(
// CHECK-NEXT: %w = vector.insert %u, %a[%i]
// CHECK-NEXT: %0 = vector.extract %w[%j]
// CHECK-NEXT: return %0
func.func @other_position(%a: vector<4xi8>, %u: i8, %i: index, %j: index) -> i8 {
  %w = vector.insert %u, %a[%i] : i8 into vector<4xi8>
  %0 = vector.extract %w[%j] : i8 from vector<4xi8>
  return %0 : i8
}

// CHECK-LABEL: @broadcasts(
// CHECK-NEXT: %0 = vector.extract %a[0, %j, 0]
// CHECK-NEXT: return %0
func.func @broadcasts(%a: vector<1x3x1xi8>, %i: index, %j: index) -> i8 {
  %b = vector.broadcast %a : vector<1x3x1xi8> to vector<2x2x3x4xi8>
  %0 = vector.extract %b[1, %i, %j, %i] : i8 from vector<2x2x3x4xi8>
  return %0 : i8
}

// No operation may state the position 4 here.
// CHECK-LABEL: @constants(
// CHECK: %four = arith.constant 4 : index
// CHECK-NEXT: %0 = vector.extract %a[1, %i]
// CHECK-NEXT: %1 = vector.insert %u, %a[1, 1]
// CHECK-NEXT: %2 = ub.poison
// CHECK-NEXT: %3 = ub.poison
// CHECK-NEXT: %4 = vector.extract %a[0, %four]
// CHECK-NEXT: return %0, %1, %2, %3, %4
func.func @constants(%a: vector<2x4xi8>, %u: i8, %i: index)
    -> (i8, vector<2x4xi8>, i8, vector<2x4xi8>, i8) {
  %one = arith.constant 1 : index
  %none = arith.constant -1 : index
  %four = arith.constant 4 : index
  %0 = vector.extract %a[%one, %i] : i8 from vector<2x4xi8>
  %1 = vector.insert %u, %a[%one, %one] : i8 into vector<2x4xi8>
  %2 = vector.extract %a[0, %none] : i8 from vector<2x4xi8>
  %3 = vector.insert %u, %a[-1, %i] : i8 into vector<2x4xi8>
  %4 = vector.extract %a[0, %four] : i8 from vector<2x4xi8>
  return %0, %1, %2, %3, %4 : i8, vector<2x4xi8>, i8, vector<2x4xi8>, i8
}
