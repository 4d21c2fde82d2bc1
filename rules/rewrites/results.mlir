// What a user's rules can do with several results, lists and attributes.
// flags: --saturate --rules results.facts

// A result of another type is no match.
// CHECK-LABEL: @lists_of_results(
// CHECK: %2:2 = "t.swap"(%a, %x)
// CHECK: return %b, %a, %a, %c7_i8, %2#0, %b :
func.func @lists_of_results(%a: i32, %b: i32, %x: f32) -> (i32, i32, i32, i8, i32, i32) {
  %0:2 = "t.swap"(%a, %b) : (i32, i32) -> (i32, i32)
  %1:2 = "t.pair"(%a) : (i32) -> (i32, i8)
  %2:2 = "t.swap"(%a, %x) : (i32, f32) -> (i32, f32)
  %3 = "t.same"(%b) : (i32) -> i32
  return %0#0, %0#1, %1#0, %1#1, %2#0, %3 : i32, i32, i32, i8, i32, i32
}

// The first result is the operation, if there is no other.
// CHECK-LABEL: @first_result(
// CHECK: return %a, %a, %b, %c, %d, %e, %f :
func.func @first_result(%a: i32, %b: f32, %c: tensor<2xf32>, %d: vector<2xf32>, %e: memref<2xf32>, %f: tensor<*xf32>)
    -> (i32, i32, f32, tensor<2xf32>, vector<2xf32>, memref<2xf32>, tensor<*xf32>) {
  %0:2 = "t.first"(%a, %b) : (i32, f32) -> (i32, f32)
  %1 = "t.first"(%a) : (i32) -> i32
  %2 = "t.first"(%b) : (f32) -> f32
  %3 = "t.first"(%c) : (tensor<2xf32>) -> tensor<2xf32>
  %4 = "t.first"(%d) : (vector<2xf32>) -> vector<2xf32>
  %5 = "t.first"(%e) : (memref<2xf32>) -> memref<2xf32>
  %6 = "t.first"(%f) : (tensor<*xf32>) -> tensor<*xf32>
  return %0#0, %1, %2, %3, %4, %5, %6 : i32, i32, f32, tensor<2xf32>, vector<2xf32>, memref<2xf32>, tensor<*xf32>
}

// CHECK-LABEL: @built(
// CHECK: arith.mului_extended %a, %b
// CHECK: arith.select %p
// CHECK-NOT: "t.
// CHECK: return
func.func @built(%a: i32, %b: i32, %p: i1) -> (i32, i32) {
  %0 = "t.wide"(%a, %b) : (i32, i32) -> i32
  %1 = "t.sorted"(%p, %a, %b) : (i1, i32, i32) -> i32
  return %0, %1 : i32, i32
}

// CHECK-LABEL: @lists_of_operands(
// CHECK-NEXT: %1 = "t.last"(%b)
// CHECK-NEXT: return
func.func @lists_of_operands(%a: i32, %b: i32) -> i32 {
  %0 = "t.sum"(%a, %b) : (i32, i32) -> i32
  %1 = "t.sum"(%0, %a) : (i32, i32) -> i32
  return %1 : i32
}

// CHECK-LABEL: @attributes(
// CHECK-NEXT: "t.inverse"(%a) {known = [true], map = affine_map<(d0, d1)[s0] -> ((d0 - s0 * 2) mod 3)>, order = array<i32: 1, 2, 0>}
// CHECK-NEXT: "t.layout"(%a)
func.func @attributes(%a: i32) -> (i32, i32) {
  %0 = "t.layout"(%a) {maps = [affine_map<(i, j, k) -> (j, k, i)>, affine_map<(i, j)[n] -> (i - 2 * n, j)>], sizes = array<i64: -9223372036854775808, 1>} : (i32) -> i32
  %1 = "t.layout"(%a) {maps = [affine_map<(i, j, k) -> (j, j, i)>, affine_map<(i, j)[n] -> (i, j)>], sizes = array<i64: -9223372036854775808, 1>} : (i32) -> i32
  return %0, %1 : i32, i32
}
