// Masks. Each result of a function is a case of its own.
// flags: --saturate

// CHECK-LABEL: @constant_bounds(
// CHECK: %0 = arith.constant dense<false> : vector<3x4xi1>
// CHECK-NEXT: %1 = vector.constant_mask [3, 2]
// CHECK-NEXT: %2 = arith.constant dense<true> : vector<3xi1>
// CHECK-NEXT: %3 = arith.constant dense<true> : vector<i1>
// CHECK-NEXT: return %0, %1, %2, %3
func.func @constant_bounds(%n: index)
    -> (vector<3x4xi1>, vector<3x4xi1>, vector<3xi1>, vector<i1>) {
  %below = arith.constant -3 : index
  %two = arith.constant 2 : index
  %many = arith.constant 9 : index
  %0 = vector.create_mask %n, %below : vector<3x4xi1>
  %1 = vector.create_mask %many, %two : vector<3x4xi1>
  %2 = vector.create_mask %many : vector<3xi1>
  %3 = vector.create_mask %two : vector<i1>
  return %0, %1, %2, %3 : vector<3x4xi1>, vector<3x4xi1>, vector<3xi1>, vector<i1>
}

// A constant fills a scalable axis only if vscale is small.
// CHECK-LABEL: @scalable_bounds(
// CHECK-NEXT: %two = arith.constant 2 : index
// CHECK-NEXT: %0 = arith.constant dense<true> : vector<[1]x[3]xi1>
// CHECK-NEXT: %1 = arith.constant dense<true> : vector<[4]xi1>
// CHECK-NEXT: %2 = vector.create_mask %two
// CHECK-NEXT: return %0, %1, %2
func.func @scalable_bounds() -> (vector<[1]x[3]xi1>, vector<[4]xi1>, vector<[2]xi1>) {
  %scale = vector.vscale
  %two = arith.constant 2 : index
  %three = arith.constant 3 : index
  %thrice = arith.muli %three, %scale : index
  %fourfold = arith.shli %scale, %two : index
  %0 = vector.create_mask %scale, %thrice : vector<[1]x[3]xi1>
  %1 = vector.create_mask %fourfold : vector<[4]xi1>
  %2 = vector.create_mask %two : vector<[2]xi1>
  return %0, %1, %2 : vector<[1]x[3]xi1>, vector<[4]xi1>, vector<[2]xi1>
}

// CHECK-LABEL: @parts(
// CHECK: %0 = vector.create_mask %n
// CHECK-NEXT: %1 = arith.constant dense<false> : vector<4xi1>
// CHECK-NEXT: %2 = vector.create_mask %n
// CHECK-NEXT: %3 = vector.create_mask %n
// CHECK-NEXT: %4 = vector.create_mask %i, %n
// CHECK-NEXT: return %0, %1, %2, %3, %4
func.func @parts(%n: index, %i: index)
    -> (vector<4xi1>, vector<4xi1>, vector<5xi1>, vector<6xi1>, vector<2x3xi1>) {
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %a = vector.create_mask %two, %n : vector<3x4xi1>
  %0 = vector.extract %a[1] : vector<4xi1> from vector<3x4xi1>
  %1 = vector.extract %a[2] : vector<4xi1> from vector<3x4xi1>
  %b = vector.create_mask %n, %one : vector<5x1xi1>
  %2 = vector.shape_cast %b : vector<5x1xi1> to vector<5xi1>
  %c = vector.create_mask %two, %two, %n : vector<3x2x6xi1>
  %3 = vector.extract %c[1, %i] : vector<6xi1> from vector<3x2x6xi1>
  %d = vector.create_mask %n, %i : vector<3x2xi1>
  %4 = vector.transpose %d, [1, 0] : vector<3x2xi1> to vector<2x3xi1>
  return %0, %1, %2, %3, %4
      : vector<4xi1>, vector<4xi1>, vector<5xi1>, vector<6xi1>, vector<2x3xi1>
}

// CHECK-LABEL: @constant_parts(
// CHECK-NEXT: %0 = vector.constant_mask [1, 2]
// CHECK-NEXT: %1 = arith.constant true
// CHECK-NEXT: %2 = arith.constant dense<false> : vector<4xi1>
// CHECK-NEXT: %3 = vector.constant_mask [3, 2]
// CHECK-NEXT: %4 = arith.constant dense<false> : vector<2xi1>
// CHECK-NEXT: return %0, %1, %2, %3, %4
func.func @constant_parts() -> (vector<2x3xi1>, i1, vector<4xi1>, vector<4x3xi1>, vector<2xi1>) {
  %m = vector.constant_mask [2, 3] : vector<3x4xi1>
  %0 = vector.extract_strided_slice %m {offsets = [1, 1], sizes = [2, 3], strides = [1, 1]}
      : vector<3x4xi1> to vector<2x3xi1>
  %1 = vector.extract %m[1, 2] : i1 from vector<3x4xi1>
  %2 = vector.extract %m[2] : vector<4xi1> from vector<3x4xi1>
  %3 = vector.transpose %m, [1, 0] : vector<3x4xi1> to vector<4x3xi1>
  %4 = vector.constant_mask [0] : vector<2xi1>
  return %0, %1, %2, %3, %4 : vector<2x3xi1>, i1, vector<4xi1>, vector<4x3xi1>, vector<2xi1>
}

// CHECK-LABEL: @empty_region_of_a_scalar(
// CHECK-NEXT: vector.mask
func.func @empty_region_of_a_scalar(%m: vector<1xi1>, %a: i8, %b: i8) -> i8 {
  %0 = vector.mask %m, %b { vector.yield %a : i8 } : vector<1xi1> -> i8
  return %0 : i8
}

// CHECK-LABEL: @empty_region(
// CHECK-NEXT: %0 = arith.select %m, %a, %b
// CHECK-NEXT: return %0
func.func @empty_region(%m: vector<2xi1>, %a: vector<2xi8>, %b: vector<2xi8>) -> vector<2xi8> {
  %0 = vector.mask %m, %b { vector.yield %a : vector<2xi8> } : vector<2xi1> -> vector<2xi8>
  return %0 : vector<2xi8>
}
