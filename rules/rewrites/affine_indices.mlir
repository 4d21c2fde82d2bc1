// affine.linearize_index and affine.delinearize_index. Each result is a case of its own.
// flags: --saturate

// CHECK-LABEL: @linearize(
// CHECK-NEXT: %1 = arith.constant 26 : index
// CHECK-NEXT: %2 = affine.linearize_index [%i, %j] by(8)
// CHECK-NEXT: %3 = affine.linearize_index [%i, %j] by(5)
// CHECK-NEXT: %5 = affine.linearize_index disjoint [%i, %j] by(6, 2)
// CHECK-NEXT: return %i, %1, %2, %3, %i, %5
func.func @linearize(%i: index, %j: index) -> (index, index, index, index, index, index) {
  %zero = arith.constant 0 : index
  %two = arith.constant 2 : index
  %0 = affine.linearize_index [%i] by (9) : index
  %1 = affine.linearize_index [%two, %zero, %two] by (3, 4) : index
  %2 = affine.linearize_index [%zero, %i, %j] by (7, 8) : index
  %3 = affine.linearize_index [%i, %zero, %j] by (1, 5) : index
  %4 = affine.linearize_index disjoint [%i, %j] by (1) : index
  %5 = affine.linearize_index disjoint [%i, %j] by (6, %two) : index
  return %0, %1, %2, %3, %4, %5 : index, index, index, index, index, index
}

// CHECK-LABEL: @delinearize(
// CHECK: %c2 = arith.constant 2 : index
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %delinearize_index, %delinearize_index_0 = affine.delinearize_index %i into(8, 4)
// CHECK-NEXT: return %i, %c-3, %c2, %c0, %delinearize_index, %delinearize_index_0
func.func @delinearize(%i: index) -> (index, index, index, index, index, index) {
  %four = arith.constant 4 : index
  %n = arith.constant -7 : index
  %0 = affine.delinearize_index %i into (9) : index
  %1:2 = affine.delinearize_index %n into (3) : index, index
  %2:2 = affine.delinearize_index %i into (1) : index, index
  %3:2 = affine.delinearize_index %i into (8, %four) : index, index
  return %0, %1#0, %1#1, %2#1, %3#0, %3#1 : index, index, index, index, index, index
}

// Without `disjoint`, %j may carry into %i.
// CHECK-LABEL: @there_and_back(
// CHECK: %delinearize_index, %delinearize_index_0 = affine.delinearize_index %j into(2)
// CHECK-NEXT: %c = affine.linearize_index [%i, %j] by (4)
// CHECK-NEXT: %2:2 = affine.delinearize_index %c into (4)
// CHECK-NEXT: return %i, %j, %i, %delinearize_index, %delinearize_index_0, %2#0
func.func @there_and_back(%i: index, %j: index, %n: index)
    -> (index, index, index, index, index, index) {
  %a = affine.linearize_index disjoint [%i, %j] by (%n) : index
  %0:2 = affine.delinearize_index %a into (%n) : index, index
  %b = affine.linearize_index disjoint [%i, %j] by (6) : index
  %1:3 = affine.delinearize_index %b into (3, 2) : index, index, index
  %c = affine.linearize_index [%i, %j] by (4) : index
  %2:2 = affine.delinearize_index %c into (4) : index, index
  return %0#0, %0#1, %1#0, %1#1, %1#2, %2#0 : index, index, index, index, index, index
}

// CHECK-LABEL: @back_and_there(
// CHECK-NEXT: %1 = affine.linearize_index [%j, %i, %j] by(6, 5)
// CHECK-NEXT: %2 = affine.apply affine_map<()[s0] -> (s0 + 1)>()[%j]
// CHECK-NEXT: return %i, %1, %2
func.func @back_and_there(%i: index, %j: index, %n: index) -> (index, index, index) {
  %a:2 = affine.delinearize_index %i into (%n) : index, index
  %0 = affine.linearize_index [%a#0, %a#1] by (%n) : index
  %b:2 = affine.delinearize_index %i into (3) : index, index
  %1 = affine.linearize_index [%j, %b#0, %b#1, %j] by (2, 3, 5) : index
  %c:3 = affine.delinearize_index %j into (2, 4) : index, index, index
  %2 = affine.apply affine_map<(x, y, z) -> (x * 8 + y * 4 + z + 1)>(%c#0, %c#1, %c#2)
  return %0, %1, %2 : index, index, index
}

// No operation may state the basis 0.
// CHECK-LABEL: @no_basis(
// CHECK-NEXT: %zero = arith.constant 0 : index
// CHECK-NEXT: %0:2 = affine.delinearize_index %i into (%zero)
// CHECK-NEXT: return %0#0
func.func @no_basis(%i: index) -> index {
  %zero = arith.constant 0 : index
  %0:2 = affine.delinearize_index %i into (%zero) : index, index
  return %0#0 : index
}
