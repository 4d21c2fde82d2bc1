// flags: --saturate

#swap = affine_map<(i, j) -> (j, i)>
!square = tensor<2x2xf32>

// CHECK-LABEL: @nothing(
// CHECK-NEXT: return %a, %b, %a, %a :
func.func @nothing(%a: !square, %b: !square) -> (!square, !square, !square, !square) {
  %0 = linalg.generic {indexing_maps = [#swap, #swap], iterator_types = ["parallel", "parallel"]}
      ins(%a : !square) outs(%b : !square) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  } -> !square
  %1 = linalg.generic {indexing_maps = [#swap], iterator_types = ["parallel", "parallel"]}
      outs(%b : !square) {
  ^bb0(%old: f32):
    linalg.yield %old : f32
  } -> !square
  %2 = linalg.broadcast ins(%a : !square) outs(%b : !square) dimensions = []
  %3 = linalg.transpose ins(%a : !square) outs(%b : !square) permutation = [0, 1]
  return %0, %1, %2, %3 : !square, !square, !square, !square
}

// CHECK-LABEL: @transposed_twice(
// CHECK: linalg.transpose ins(%a : tensor<2x3x4xf32>) outs(%c : tensor<3x4x2xf32>)
// CHECK-SAME: permutation = [1, 2, 0]
func.func @transposed_twice(%a: tensor<2x3x4xf32>, %b: tensor<3x2x4xf32>, %c: tensor<3x4x2xf32>)
    -> tensor<3x4x2xf32> {
  %0 = linalg.transpose ins(%a : tensor<2x3x4xf32>) outs(%b : tensor<3x2x4xf32>)
      permutation = [1, 0, 2]
  %1 = linalg.transpose ins(%0 : tensor<3x2x4xf32>) outs(%c : tensor<3x4x2xf32>)
      permutation = [0, 2, 1]
  return %1 : tensor<3x4x2xf32>
}

// CHECK-LABEL: @copy_of_fill(
// CHECK-NEXT: linalg.fill ins(%x : f32) outs(%b :
// CHECK-NEXT: return
func.func @copy_of_fill(%x: f32, %a: !square, %b: !square) -> !square {
  %0 = linalg.fill ins(%x : f32) outs(%a : !square) -> !square
  %1 = linalg.copy ins(%0 : !square) outs(%b : !square) -> !square
  return %1 : !square
}

// On memrefs, a map is no term.
// CHECK-LABEL: @map_writes_memory(
// CHECK-NEXT: linalg.map
func.func @map_writes_memory(%cells: memref<3xi8>, %x: i8) {
  linalg.map outs(%cells : memref<3xi8>) (%old: i8) {
    linalg.yield %x : i8
  }
  return
}
