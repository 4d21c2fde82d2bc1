// One copy reads another, and their maps are composed.
// flags: --saturate

#line = affine_map<(i) -> (i)>
#all = affine_map<(i, j) -> (i, j)>

// CHECK-LABEL: @digits(
// CHECK: -> (d0 + d1 * 8)>
// CHECK: linalg.yield
// CHECK-NOT: linalg
func.func @digits(%a: tensor<64xi8>, %d: tensor<4x4xi8>) -> tensor<4x4xi8> {
  %e = tensor.empty() : tensor<16xi8>
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i floordiv 4 + (i mod 4) * 8)>, #line],
                       iterator_types = ["parallel"]}
      ins(%a : tensor<64xi8>) outs(%e : tensor<16xi8>) {
  ^bb0(%x: i8, %old: i8):
    linalg.yield %x : i8
  } -> tensor<16xi8>
  %1 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i * 4 + j)>, #all],
                       iterator_types = ["parallel", "parallel"]}
      ins(%0 : tensor<16xi8>) outs(%d : tensor<4x4xi8>) {
  ^bb0(%x: i8, %old: i8):
    linalg.yield %x : i8
  } -> tensor<4x4xi8>
  return %1 : tensor<4x4xi8>
}

// CHECK-LABEL: @coarser_digits(
// CHECK: -> ((d0 floordiv 2) * 16 + (d0 mod 2) * 4 + d1)>
// CHECK: linalg.yield
// CHECK-NOT: linalg
func.func @coarser_digits(%a: tensor<64xi8>, %d: tensor<4x4xi8>) -> tensor<4x4xi8> {
  %e = tensor.empty() : tensor<16xi8>
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> ((i floordiv 8) * 16 + i mod 8)>, #line],
                       iterator_types = ["parallel"]}
      ins(%a : tensor<64xi8>) outs(%e : tensor<16xi8>) {
  ^bb0(%x: i8, %old: i8):
    linalg.yield %x : i8
  } -> tensor<16xi8>
  %1 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i * 4 + j)>, #all],
                       iterator_types = ["parallel", "parallel"]}
      ins(%0 : tensor<16xi8>) outs(%d : tensor<4x4xi8>) {
  ^bb0(%x: i8, %old: i8):
    linalg.yield %x : i8
  } -> tensor<4x4xi8>
  return %1 : tensor<4x4xi8>
}

// CHECK-LABEL: @digits_joined(
// CHECK: -> (d0 + d1 + 1)>
// CHECK: linalg.yield
// CHECK-NOT: linalg
func.func @digits_joined(%a: tensor<64xi8>, %d: tensor<4x4xi8>) -> tensor<4x4xi8> {
  %e = tensor.empty() : tensor<16xi8>
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> ((i floordiv 3) * 3 + i mod 3 + 1)>, #line],
                       iterator_types = ["parallel"]}
      ins(%a : tensor<64xi8>) outs(%e : tensor<16xi8>) {
  ^bb0(%x: i8, %old: i8):
    linalg.yield %x : i8
  } -> tensor<16xi8>
  %1 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i + j)>, #all],
                       iterator_types = ["parallel", "parallel"]}
      ins(%0 : tensor<16xi8>) outs(%d : tensor<4x4xi8>) {
  ^bb0(%x: i8, %old: i8):
    linalg.yield %x : i8
  } -> tensor<4x4xi8>
  return %1 : tensor<4x4xi8>
}

// CHECK-LABEL: @offsets(
// CHECK: -> (d1 * 6 + 5)>
// CHECK: linalg.yield
// CHECK-NOT: linalg
func.func @offsets(%a: tensor<64xi8>, %d: tensor<4x4xi8>) -> tensor<4x4xi8> {
  %e = tensor.empty() : tensor<16xi8>
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i * 3 + 2)>, #line],
                       iterator_types = ["parallel"]}
      ins(%a : tensor<64xi8>) outs(%e : tensor<16xi8>) {
  ^bb0(%x: i8, %old: i8):
    linalg.yield %x : i8
  } -> tensor<16xi8>
  %1 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (j * 2 + 1)>, #all],
                       iterator_types = ["parallel", "parallel"]}
      ins(%0 : tensor<16xi8>) outs(%d : tensor<4x4xi8>) {
  ^bb0(%x: i8, %old: i8):
    linalg.yield %x : i8
  } -> tensor<4x4xi8>
  return %1 : tensor<4x4xi8>
}

// CHECK-LABEL: @remainders(
// CHECK: -> ((d1 + 1) mod 2)>
// CHECK: linalg.yield
// CHECK-NOT: linalg
func.func @remainders(%a: tensor<64xi8>, %d: tensor<4x4xi8>) -> tensor<4x4xi8> {
  %e = tensor.empty() : tensor<16xi8>
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> ((i + 1) mod 2)>, #line],
                       iterator_types = ["parallel"]}
      ins(%a : tensor<64xi8>) outs(%e : tensor<16xi8>) {
  ^bb0(%x: i8, %old: i8):
    linalg.yield %x : i8
  } -> tensor<16xi8>
  %1 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (j mod 2 + (i floordiv 4))>, #all],
                       iterator_types = ["parallel", "parallel"]}
      ins(%0 : tensor<16xi8>) outs(%d : tensor<4x4xi8>) {
  ^bb0(%x: i8, %old: i8):
    linalg.yield %x : i8
  } -> tensor<4x4xi8>
  return %1 : tensor<4x4xi8>
}

// CHECK-LABEL: @remainder_twice(
// CHECK: -> ((d0 + d1 * 3) mod 2)>
// CHECK: linalg.yield
// CHECK-NOT: linalg
func.func @remainder_twice(%a: tensor<64xi8>, %d: tensor<4x4xi8>) -> tensor<4x4xi8> {
  %e = tensor.empty() : tensor<16xi8>
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i mod 2)>, #line],
                       iterator_types = ["parallel"]}
      ins(%a : tensor<64xi8>) outs(%e : tensor<16xi8>) {
  ^bb0(%x: i8, %old: i8):
    linalg.yield %x : i8
  } -> tensor<16xi8>
  %1 = linalg.generic {indexing_maps = [affine_map<(i, j) -> ((i + j * 3) mod 4)>, #all],
                       iterator_types = ["parallel", "parallel"]}
      ins(%0 : tensor<16xi8>) outs(%d : tensor<4x4xi8>) {
  ^bb0(%x: i8, %old: i8):
    linalg.yield %x : i8
  } -> tensor<4x4xi8>
  return %1 : tensor<4x4xi8>
}

// CHECK-LABEL: @constants(
// CHECK: -> (5)>
// CHECK: linalg.yield
// CHECK-NOT: linalg
func.func @constants(%a: tensor<64xi8>, %d: tensor<4x4xi8>) -> tensor<4x4xi8> {
  %e = tensor.empty() : tensor<16xi8>
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i floordiv 2 + i mod 5)>, #line],
                       iterator_types = ["parallel"]}
      ins(%a : tensor<64xi8>) outs(%e : tensor<16xi8>) {
  ^bb0(%x: i8, %old: i8):
    linalg.yield %x : i8
  } -> tensor<16xi8>
  %1 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (7)>, #all],
                       iterator_types = ["parallel", "parallel"]}
      ins(%0 : tensor<16xi8>) outs(%d : tensor<4x4xi8>) {
  ^bb0(%x: i8, %old: i8):
    linalg.yield %x : i8
  } -> tensor<4x4xi8>
  return %1 : tensor<4x4xi8>
}
