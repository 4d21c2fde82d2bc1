// affine.apply, affine.min and affine.max. Each result of a function is a case of its own.
// flags: --saturate

// CHECK-LABEL: @compose(
// CHECK-NEXT: %0 = affine.apply affine_map<()[s0, s1] -> (s0 * -4 + s1 * 15 + 5)>()[%i, %j]
// CHECK-NEXT: %2 = arith.constant 7 : index
// CHECK-NEXT: return %0, %j, %2
func.func @compose(%i: index, %j: index) -> (index, index, index) {
  %five = arith.constant 5 : index
  %a = affine.apply affine_map<(x, y) -> (3 * x - y + 1)>(%j, %i)
  %0 = affine.apply affine_map<(x, y)[k] -> (x * k + y)>(%a, %i)[%five]
  %1 = affine.apply affine_map<(x, y)[z] -> (x + y - 3 * z - 1 + z)>(%a, %i)[%j]
  %2 = affine.apply affine_map<(x)[y] -> (x - y + 7)>(%i)[%i]
  return %0, %1, %2 : index, index, index
}

// CHECK-LABEL: @constant_factor(
// CHECK-NEXT: %0 = affine.apply affine_map<()[s0] -> (s0 * 5)>()[%i]
func.func @constant_factor(%i: index) -> index {
  %five = arith.constant 5 : index
  %0 = affine.apply affine_map<()[k, x] -> (k * x)>()[%five, %i]
  return %0 : index
}

// CHECK-LABEL: @constant_divisions(
// CHECK-NEXT: %0 = arith.constant -4 : index
// CHECK-NEXT: %1 = arith.constant -3 : index
// CHECK-NEXT: %2 = arith.constant 1 : index
// CHECK-NEXT: return %0, %1, %2
func.func @constant_divisions() -> (index, index, index) {
  %n = arith.constant -7 : index
  %0 = affine.apply affine_map<(x) -> (x floordiv 2)>(%n)
  %1 = affine.apply affine_map<(x) -> (x ceildiv 2)>(%n)
  %2 = affine.apply affine_map<(x) -> (x mod 4)>(%n)
  return %0, %1, %2 : index, index, index
}

// CHECK-LABEL: @divisions(
// CHECK-NEXT: %0 = affine.apply affine_map<()[s0, s1] -> (s0 * 2 + s1 ceildiv 4 + 1)>()[%i, %j]
// CHECK-NEXT: %1 = affine.apply affine_map<()[s0] -> (s0 mod 4)>()[%j]
// CHECK-NEXT: return %0, %1, %i
func.func @divisions(%i: index, %j: index) -> (index, index, index) {
  %a = affine.apply affine_map<(x, y) -> (8 * x + y + 4)>(%i, %j)
  %0 = affine.apply affine_map<(x) -> (x ceildiv 4)>(%a)
  %1 = affine.apply affine_map<(x) -> (x mod 4)>(%a)
  %q = affine.apply affine_map<(x) -> (x floordiv 3)>(%i)
  %r = affine.apply affine_map<(x) -> (x mod 3)>(%i)
  %2 = affine.apply affine_map<(q, r) -> (q * 3 + r)>(%q, %r)
  return %0, %1, %2 : index, index, index
}

// CHECK-LABEL: @symbols(
// CHECK-NEXT: %0 = arith.constant 0 : index
// CHECK-NEXT: %1 = affine.apply affine_map<()[s0, s1] -> (6 floordiv s1 + (s0 mod 6) mod
// CHECK-NEXT: %2 = affine.apply affine_map<()[s0, s1] -> ((s0 + 1) * s1)>()[%i, %n]
// CHECK-NEXT: return %0, %1, %2
func.func @symbols(%i: index, %n: index) -> (index, index, index) {
  %six = arith.constant 6 : index
  %0 = affine.apply affine_map<(x)[m] -> ((x - x mod m) mod m)>(%i)[%n]
  %1 = affine.apply affine_map<(x)[m, k] -> ((x mod k) mod m + k floordiv m)>(%i)[%n, %six]
  %a = affine.apply affine_map<(x) -> (x + 1)>(%i)
  %2 = affine.apply affine_map<(x)[m] -> (x * m)>(%a)[%n]
  return %0, %1, %2 : index, index, index
}

// The division is not repeated, and one by 0 is left alone.
// CHECK-LABEL: @shared(
// CHECK-NEXT: %zero = arith.constant 0 : index
// CHECK-NEXT: %0 = affine.apply affine_map<(x) -> (x floordiv 7)>(%i)
// CHECK-NEXT: %1 = affine.apply affine_map<()[s0] -> (s0 + 2)>()[%0]
// CHECK-NEXT: %2 = affine.for %k = 0 to min affine_map<()[n] -> (n, 0)>()[%i] iter_args(%x = %i)
// CHECK-NEXT: %q = affine.apply affine_map<(x)[m] -> (x floordiv m)>(%i)[%zero]
// CHECK-NEXT: affine.yield %q
// CHECK-NEXT: }
// CHECK-NEXT: return %0, %1, %2
func.func @shared(%i: index) -> (index, index, index) {
  %zero = arith.constant 0 : index
  %two = arith.constant 2 : index
  %0 = affine.apply affine_map<(x) -> (x floordiv 7)>(%i)
  %1 = affine.apply affine_map<(x, y) -> (x + y)>(%0, %two)
  %2 = affine.for %k = 0 to min affine_map<()[n] -> (n, 0)>()[%i] iter_args(%x = %i) -> index {
    %q = affine.apply affine_map<(x)[m] -> (x floordiv m)>(%i)[%zero]
    affine.yield %q : index
  }
  return %0, %1, %2 : index, index, index
}

// An induction variable stays a dimension, though the result was a symbol.
// CHECK-LABEL: @dimensions(
// CHECK-NEXT: affine.for %i = 0 to 4 {
// CHECK-NEXT: %a = affine.min affine_map<(x) -> (x, x + 1)>(%i)
// CHECK-NEXT: %b = affine.apply affine_map<()[x, y] -> (x * y)>()[%a, %n]
// CHECK-NEXT: %d = affine.apply affine_map<(d0) -> (d0 * 2 + 1)>(%i)
// CHECK-NEXT: memref.store %b, %m[%d]
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @dimensions(%m: memref<8xindex>, %n: index) {
  affine.for %i = 0 to 4 {
    %a = affine.min affine_map<(x) -> (x, x + 1)>(%i)
    %b = affine.apply affine_map<()[x, y] -> (x * y)>()[%a, %n]
    %c = affine.apply affine_map<(x) -> (x + 1)>(%i)
    %d = affine.apply affine_map<(x, y) -> (x + y)>(%c, %i)
    memref.store %b, %m[%d] : memref<8xindex>
  }
  return
}

// CHECK-LABEL: @extremes(
// CHECK-NEXT: %0 = arith.constant 2 : index
// CHECK-NEXT: %1 = affine.apply affine_map<()[s0] -> (s0 + 3)>()[%i]
// CHECK-NEXT: %2 = affine.min affine_map<()[s0, s1] -> (s0, s1, 8)>()[%i, %j]
// CHECK-NEXT: %b = affine.min affine_map<(x) -> (x, 5)>(%j)
// CHECK-NEXT: %3 = affine.max affine_map<()[s0, s1] -> (s0, s1, 0)>()[%i, %b]
// CHECK-NEXT: return %0, %1, %2, %3
func.func @extremes(%i: index, %j: index) -> (index, index, index, index) {
  %nine = arith.constant 9 : index
  %0 = affine.min affine_map<(x) -> (x, 4, x - 7)>(%nine)
  %1 = affine.max affine_map<(x, y) -> (x + 1, y + 3)>(%i, %i)
  %a = affine.min affine_map<(x) -> (x, 16)>(%i)
  %2 = affine.min affine_map<(x, y) -> (8, x, y)>(%a, %j)
  %b = affine.min affine_map<(x) -> (x, 5)>(%j)
  %c = affine.max affine_map<(x) -> (x, 0)>(%b)
  %3 = affine.max affine_map<(x, y) -> (x, y)>(%c, %i)
  return %0, %1, %2, %3 : index, index, index, index
}

// What has grown long is not composed further.
// CHECK-LABEL: @long(
// CHECK-NEXT: %a = affine.apply affine_map<(x) -> (x mod 3 + x mod 5 + x mod 7 + x mod 11 + x mod
// CHECK-NEXT: %b = affine.apply affine_map<(x) -> (x mod 17 + x mod 19 + x mod 23)>(%a)
// CHECK-NEXT: %0 = affine.apply affine_map<(x) -> (x + 1)>(%b)
// CHECK-NEXT: %c = affine.min affine_map<(x) -> (x, x * 2, x * 3, x * 4, x * 5, x * 6, x * 7, x *
// CHECK: %1 = affine.min affine_map<(x) -> (x, 1)>(%c)
// CHECK-NEXT: return %0, %1
func.func @long(%i: index) -> (index, index) {
  %a = affine.apply affine_map<(x) -> (x mod 3 + x mod 5 + x mod 7 + x mod 11 + x mod 13)>(%i)
  %b = affine.apply affine_map<(x) -> (x mod 17 + x mod 19 + x mod 23)>(%a)
  %0 = affine.apply affine_map<(x) -> (x + 1)>(%b)
  %c = affine.min affine_map<(x) -> (x, x * 2, x * 3, x * 4, x * 5, x * 6, x * 7, x * 8, x * 9,
                                     x * 10, x * 11, x * 12, x * 13)>(%i)
  %1 = affine.min affine_map<(x) -> (x, 1)>(%c)
  return %0, %1 : index, index
}
