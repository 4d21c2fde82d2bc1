// Chains of linalg.matmul. An m x k by k x n product costs m k n.
// flags: --saturate

// 144 + 216 multiplications become 54 + 48.
// CHECK-LABEL: @regroup_right(
// CHECK: %c0_i32 = arith.constant 0 : i32
// CHECK-NEXT: %empty = tensor.empty() : tensor<2x3xi32>
// CHECK-NEXT: %fill = linalg.fill ins(%c0_i32 : i32) outs(%empty : tensor<2x3xi32>) ->
// CHECK-SAME: tensor<2x3xi32>
// CHECK-NEXT: %matmul = linalg.matmul ins(%b, %c : tensor<2x9xi32>, tensor<9x3xi32>) outs(%fill :
// CHECK-SAME: tensor<2x3xi32>) -> tensor<2x3xi32>
// CHECK-NEXT: %2 = linalg.matmul ins(%a, %matmul : tensor<8x2xi32>, tensor<2x3xi32>) outs(%d :
// CHECK-SAME: tensor<8x3xi32>) -> tensor<8x3xi32>
// CHECK-NEXT: return %2 :
func.func @regroup_right(%a: tensor<8x2xi32>, %b: tensor<2x9xi32>, %c: tensor<9x3xi32>,
    %d: tensor<8x3xi32>) -> tensor<8x3xi32> {
  %0 = tensor.empty() : tensor<8x9xi32>
  %1 = linalg.matmul ins(%a, %b : tensor<8x2xi32>, tensor<2x9xi32>)
      outs(%0 : tensor<8x9xi32>) -> tensor<8x9xi32>
  %2 = linalg.matmul ins(%1, %c : tensor<8x9xi32>, tensor<9x3xi32>)
      outs(%d : tensor<8x3xi32>) -> tensor<8x3xi32>
  return %2 : tensor<8x3xi32>
}

// CHECK-LABEL: @regroup_left(
// CHECK: %empty = tensor.empty() : tensor<3x2xi32>
// CHECK-NEXT: %fill = linalg.fill ins(%c0_i32 : i32) outs(%empty : tensor<3x2xi32>) ->
// CHECK-SAME: tensor<3x2xi32>
// CHECK-NEXT: %matmul = linalg.matmul ins(%a, %b : tensor<3x9xi32>, tensor<9x2xi32>) outs(%fill :
// CHECK-SAME: tensor<3x2xi32>) -> tensor<3x2xi32>
// CHECK-NEXT: %2 = linalg.matmul ins(%matmul, %c : tensor<3x2xi32>, tensor<2x8xi32>) outs(%d :
// CHECK-SAME: tensor<3x8xi32>) -> tensor<3x8xi32>
// CHECK-NEXT: return %2 :
func.func @regroup_left(%a: tensor<3x9xi32>, %b: tensor<9x2xi32>, %c: tensor<2x8xi32>,
    %e: tensor<9x8xi32>, %d: tensor<3x8xi32>) -> tensor<3x8xi32> {
  %c0_i32 = arith.constant 0 : i32
  %0 = linalg.fill ins(%c0_i32 : i32) outs(%e : tensor<9x8xi32>) -> tensor<9x8xi32>
  %1 = linalg.matmul ins(%b, %c : tensor<9x2xi32>, tensor<2x8xi32>)
      outs(%0 : tensor<9x8xi32>) -> tensor<9x8xi32>
  %2 = linalg.matmul ins(%a, %1 : tensor<3x9xi32>, tensor<9x8xi32>)
      outs(%d : tensor<3x8xi32>) -> tensor<3x8xi32>
  return %2 : tensor<3x8xi32>
}

// CHECK-LABEL: @constant_accumulator(
// CHECK: %c0_i32 = arith.constant 0 : i32
// CHECK-NEXT: %empty = tensor.empty() : tensor<2x3xi32>
// CHECK-NEXT: %fill = linalg.fill ins(%c0_i32 : i32) outs(%empty : tensor<2x3xi32>) ->
// CHECK-SAME: tensor<2x3xi32>
// CHECK-NEXT: %matmul = linalg.matmul ins(%b, %c : tensor<2x9xi32>, tensor<9x3xi32>) outs(%fill :
// CHECK-SAME: tensor<2x3xi32>) -> tensor<2x3xi32>
// CHECK-NEXT: %1 = linalg.matmul ins(%a, %matmul : tensor<8x2xi32>, tensor<2x3xi32>) outs(%d :
// CHECK-SAME: tensor<8x3xi32>) -> tensor<8x3xi32>
// CHECK-NEXT: return %1 :
func.func @constant_accumulator(%a: tensor<8x2xi32>, %b: tensor<2x9xi32>, %c: tensor<9x3xi32>,
    %d: tensor<8x3xi32>) -> tensor<8x3xi32> {
  %c0_splat = arith.constant dense<0> : tensor<8x9xi32>
  %0 = linalg.matmul ins(%a, %b : tensor<8x2xi32>, tensor<2x9xi32>)
      outs(%c0_splat : tensor<8x9xi32>) -> tensor<8x9xi32>
  %1 = linalg.matmul ins(%0, %c : tensor<8x9xi32>, tensor<9x3xi32>)
      outs(%d : tensor<8x3xi32>) -> tensor<8x3xi32>
  return %1 : tensor<8x3xi32>
}

// CHECK-LABEL: @already_best(
// CHECK: %0 = linalg.matmul ins(%a, %b :
// CHECK: %1 = linalg.matmul ins(%0, %c :
// CHECK: return %1 :
func.func @already_best(%a: tensor<3x9xi32>, %b: tensor<9x2xi32>, %c: tensor<2x8xi32>,
    %d: tensor<3x8xi32>) -> tensor<3x8xi32> {
  %c0_splat = arith.constant dense<0> : tensor<3x2xi32>
  %0 = linalg.matmul ins(%a, %b : tensor<3x9xi32>, tensor<9x2xi32>)
      outs(%c0_splat : tensor<3x2xi32>) -> tensor<3x2xi32>
  %1 = linalg.matmul ins(%0, %c : tensor<3x2xi32>, tensor<2x8xi32>)
      outs(%d : tensor<3x8xi32>) -> tensor<3x8xi32>
  return %1 : tensor<3x8xi32>
}

// The best is (A B) (C D), at 10 + 28 + 35.
// CHECK-LABEL: @four_matrices(
// CHECK: %0 = linalg.matmul ins(%a, %b :
// CHECK: %empty = tensor.empty() : tensor<1x7xi32>
// CHECK-NEXT: %fill = linalg.fill ins(%c0_i32{{.*}} : i32) outs(%empty : tensor<1x7xi32>) ->
// CHECK-SAME: tensor<1x7xi32>
// CHECK-NEXT: %matmul = linalg.matmul ins(%c, %d : tensor<1x4xi32>, tensor<4x7xi32>) outs(%fill :
// CHECK-SAME: tensor<1x7xi32>) -> tensor<1x7xi32>
// CHECK-NEXT: %2 = linalg.matmul ins(%0, %matmul : tensor<5x1xi32>, tensor<1x7xi32>) outs(%e :
// CHECK-SAME: tensor<5x7xi32>) -> tensor<5x7xi32>
// CHECK-NEXT: return %2 :
func.func @four_matrices(%a: tensor<5x2xi32>, %b: tensor<2x1xi32>, %c: tensor<1x4xi32>,
    %d: tensor<4x7xi32>, %e: tensor<5x7xi32>) -> tensor<5x7xi32> {
  %c0_splat = arith.constant dense<0> : tensor<5x1xi32>
  %c0_splat2 = arith.constant dense<0> : tensor<5x4xi32>
  %0 = linalg.matmul ins(%a, %b : tensor<5x2xi32>, tensor<2x1xi32>)
      outs(%c0_splat : tensor<5x1xi32>) -> tensor<5x1xi32>
  %1 = linalg.matmul ins(%0, %c : tensor<5x1xi32>, tensor<1x4xi32>)
      outs(%c0_splat2 : tensor<5x4xi32>) -> tensor<5x4xi32>
  %2 = linalg.matmul ins(%1, %d : tensor<5x4xi32>, tensor<4x7xi32>)
      outs(%e : tensor<5x7xi32>) -> tensor<5x7xi32>
  return %2 : tensor<5x7xi32>
}

// CHECK-LABEL: @unknown_accumulator(
// CHECK: %0 = linalg.matmul ins(%a, %b :
// CHECK: %1 = linalg.matmul ins(%0, %c :
// CHECK: return %1 :
func.func @unknown_accumulator(%a: tensor<8x2xi32>, %b: tensor<2x9xi32>, %e: tensor<8x9xi32>,
    %c: tensor<9x3xi32>, %d: tensor<8x3xi32>) -> tensor<8x3xi32> {
  %0 = linalg.matmul ins(%a, %b : tensor<8x2xi32>, tensor<2x9xi32>)
      outs(%e : tensor<8x9xi32>) -> tensor<8x9xi32>
  %1 = linalg.matmul ins(%0, %c : tensor<8x9xi32>, tensor<9x3xi32>)
      outs(%d : tensor<8x3xi32>) -> tensor<8x3xi32>
  return %1 : tensor<8x3xi32>
}

// CHECK-LABEL: @accumulator_of_ones(
// CHECK: %0 = linalg.fill ins(%c1_i32 :
// CHECK-NEXT: %1 = linalg.matmul ins(%a, %b :
// CHECK: %2 = linalg.matmul ins(%1, %c :
// CHECK: return %2 :
func.func @accumulator_of_ones(%a: tensor<8x2xi32>, %b: tensor<2x9xi32>, %e: tensor<8x9xi32>,
    %c: tensor<9x3xi32>, %d: tensor<8x3xi32>) -> tensor<8x3xi32> {
  %c1_i32 = arith.constant 1 : i32
  %0 = linalg.fill ins(%c1_i32 : i32) outs(%e : tensor<8x9xi32>) -> tensor<8x9xi32>
  %1 = linalg.matmul ins(%a, %b : tensor<8x2xi32>, tensor<2x9xi32>)
      outs(%0 : tensor<8x9xi32>) -> tensor<8x9xi32>
  %2 = linalg.matmul ins(%1, %c : tensor<8x9xi32>, tensor<9x3xi32>)
      outs(%d : tensor<8x3xi32>) -> tensor<8x3xi32>
  return %2 : tensor<8x3xi32>
}

// CHECK-LABEL: @floats_keep_their_order(
// CHECK: %0 = linalg.matmul ins(%a, %b :
// CHECK: %1 = linalg.matmul ins(%0, %c :
// CHECK: return %1 :
func.func @floats_keep_their_order(%a: tensor<8x2xf32>, %b: tensor<2x9xf32>, %c: tensor<9x3xf32>,
    %d: tensor<8x3xf32>) -> tensor<8x3xf32> {
  %c0.0_splat = arith.constant dense<0.0> : tensor<8x9xf32>
  %0 = linalg.matmul ins(%a, %b : tensor<8x2xf32>, tensor<2x9xf32>)
      outs(%c0.0_splat : tensor<8x9xf32>) -> tensor<8x9xf32>
  %1 = linalg.matmul ins(%0, %c : tensor<8x9xf32>, tensor<9x3xf32>)
      outs(%d : tensor<8x3xf32>) -> tensor<8x3xf32>
  return %1 : tensor<8x3xf32>
}

// CHECK-LABEL: @narrow_left_operand(
// CHECK: %0 = linalg.matmul ins(%a, %b :
// CHECK: %1 = linalg.matmul ins(%0, %c :
// CHECK: return %1 :
func.func @narrow_left_operand(%a: tensor<8x2xi8>, %b: tensor<2x9xi32>, %c: tensor<9x3xi32>,
    %d: tensor<8x3xi32>) -> tensor<8x3xi32> {
  %c0_splat = arith.constant dense<0> : tensor<8x9xi32>
  %0 = linalg.matmul ins(%a, %b : tensor<8x2xi8>, tensor<2x9xi32>)
      outs(%c0_splat : tensor<8x9xi32>) -> tensor<8x9xi32>
  %1 = linalg.matmul ins(%0, %c : tensor<8x9xi32>, tensor<9x3xi32>)
      outs(%d : tensor<8x3xi32>) -> tensor<8x3xi32>
  return %1 : tensor<8x3xi32>
}

// CHECK-LABEL: @narrow_right_operand(
// CHECK: %0 = linalg.matmul ins(%a, %b :
// CHECK: %1 = linalg.matmul ins(%0, %c :
// CHECK: return %1 :
func.func @narrow_right_operand(%a: tensor<8x2xi32>, %b: tensor<2x9xi8>, %c: tensor<9x3xi32>,
    %d: tensor<8x3xi32>) -> tensor<8x3xi32> {
  %c0_splat = arith.constant dense<0> : tensor<8x9xi32>
  %0 = linalg.matmul ins(%a, %b : tensor<8x2xi32>, tensor<2x9xi8>)
      outs(%c0_splat : tensor<8x9xi32>) -> tensor<8x9xi32>
  %1 = linalg.matmul ins(%0, %c : tensor<8x9xi32>, tensor<9x3xi32>)
      outs(%d : tensor<8x3xi32>) -> tensor<8x3xi32>
  return %1 : tensor<8x3xi32>
}

// The inner product wraps around at 32 bits, and the outer one does not.
// CHECK-LABEL: @wide_result(
// CHECK: %0 = linalg.matmul ins(%a, %b :
// CHECK: %1 = linalg.matmul ins(%0, %c :
// CHECK: return %1 :
func.func @wide_result(%a: tensor<8x2xi32>, %b: tensor<2x9xi32>, %c: tensor<9x3xi32>,
    %d: tensor<8x3xi64>) -> tensor<8x3xi64> {
  %c0_splat = arith.constant dense<0> : tensor<8x9xi32>
  %0 = linalg.matmul ins(%a, %b : tensor<8x2xi32>, tensor<2x9xi32>)
      outs(%c0_splat : tensor<8x9xi32>) -> tensor<8x9xi32>
  %1 = linalg.matmul ins(%0, %c : tensor<8x9xi32>, tensor<9x3xi32>)
      outs(%d : tensor<8x3xi64>) -> tensor<8x3xi64>
  return %1 : tensor<8x3xi64>
}

// A dynamic size is taken to be large.
// CHECK-LABEL: @dynamic_rows(
// CHECK: %matmul = linalg.matmul ins(%b, %c :
// CHECK-NEXT: %2 = linalg.matmul ins(%a, %matmul :
// CHECK-NEXT: return %2 :
func.func @dynamic_rows(%a: tensor<?x2xi32>, %b: tensor<2x9xi32>, %e: tensor<?x9xi32>,
    %c: tensor<9x3xi32>, %d: tensor<?x3xi32>) -> tensor<?x3xi32> {
  %c0_i32 = arith.constant 0 : i32
  %0 = linalg.fill ins(%c0_i32 : i32) outs(%e : tensor<?x9xi32>) -> tensor<?x9xi32>
  %1 = linalg.matmul ins(%a, %b : tensor<?x2xi32>, tensor<2x9xi32>)
      outs(%0 : tensor<?x9xi32>) -> tensor<?x9xi32>
  %2 = linalg.matmul ins(%1, %c : tensor<?x9xi32>, tensor<9x3xi32>)
      outs(%d : tensor<?x3xi32>) -> tensor<?x3xi32>
  return %2 : tensor<?x3xi32>
}

// CHECK-LABEL: @dynamic_columns(
// CHECK: %dim = tensor.dim %c, %c1 :
// CHECK-NEXT: %empty = tensor.empty(%dim) : tensor<2x?xi32>
// CHECK: %matmul = linalg.matmul ins(%b, %c :
// CHECK-NEXT: %1 = linalg.matmul ins(%a, %matmul :
func.func @dynamic_columns(%a: tensor<8x2xi32>, %b: tensor<2x9xi32>, %c: tensor<9x?xi32>,
    %d: tensor<8x?xi32>) -> tensor<8x?xi32> {
  %c0_splat = arith.constant dense<0> : tensor<8x9xi32>
  %0 = linalg.matmul ins(%a, %b : tensor<8x2xi32>, tensor<2x9xi32>)
      outs(%c0_splat : tensor<8x9xi32>) -> tensor<8x9xi32>
  %1 = linalg.matmul ins(%0, %c : tensor<8x9xi32>, tensor<9x?xi32>)
      outs(%d : tensor<8x?xi32>) -> tensor<8x?xi32>
  return %1 : tensor<8x?xi32>
}

// CHECK-LABEL: @usual_maps(
// CHECK: %c0_i32 = arith.constant 0 : i32
// CHECK-NEXT: %empty = tensor.empty() : tensor<2x8xi32>
// CHECK-NEXT: %fill = linalg.fill ins(%c0_i32 : i32) outs(%empty : tensor<2x8xi32>) ->
// CHECK-SAME: tensor<2x8xi32>
// CHECK-NEXT: %matmul = linalg.matmul ins(%b, %c : tensor<2x9xi32>, tensor<9x8xi32>) outs(%fill :
// CHECK-SAME: tensor<2x8xi32>) -> tensor<2x8xi32>
// CHECK-NEXT: %1 = linalg.matmul ins(%a, %matmul : tensor<8x2xi32>, tensor<2x8xi32>) outs(%d :
// CHECK-SAME: tensor<8x8xi32>) -> tensor<8x8xi32>
// CHECK-NEXT: return %1 :
func.func @usual_maps(%a: tensor<8x2xi32>, %b: tensor<2x9xi32>, %c: tensor<9x8xi32>,
    %d: tensor<8x8xi32>) -> tensor<8x8xi32> {
  %c0_splat = arith.constant dense<0> : tensor<8x9xi32>
  %0 = linalg.matmul ins(%a, %b : tensor<8x2xi32>, tensor<2x9xi32>)
      outs(%c0_splat : tensor<8x9xi32>) -> tensor<8x9xi32>
  %1 = linalg.matmul indexing_maps = [affine_map<(d0, d1, d2)
      -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2)
      -> (d0, d1)>] ins(%0, %c : tensor<8x9xi32>, tensor<9x8xi32>)
      outs(%d : tensor<8x8xi32>) -> tensor<8x8xi32>
  return %1 : tensor<8x8xi32>
}

// CHECK-LABEL: @transposed_operand(
// CHECK: %0 = linalg.matmul ins(%a, %b :
// CHECK: %1 = linalg.matmul indexing_maps = [affine_map<(d0, d1, d2)
// CHECK: return %1 :
func.func @transposed_operand(%a: tensor<8x2xi32>, %b: tensor<2x9xi32>, %c: tensor<9x9xi32>,
    %d: tensor<8x9xi32>) -> tensor<8x9xi32> {
  %c0_splat = arith.constant dense<0> : tensor<8x9xi32>
  %0 = linalg.matmul ins(%a, %b : tensor<8x2xi32>, tensor<2x9xi32>)
      outs(%c0_splat : tensor<8x9xi32>) -> tensor<8x9xi32>
  %1 = linalg.matmul indexing_maps = [affine_map<(d0, d1, d2)
      -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d1, d2)>, affine_map<(d0, d1, d2)
      -> (d0, d1)>] ins(%0, %c : tensor<8x9xi32>, tensor<9x9xi32>)
      outs(%d : tensor<8x9xi32>) -> tensor<8x9xi32>
  return %1 : tensor<8x9xi32>
}

// 24 + 6 multiplications become 12 + 8.
// CHECK-LABEL: @times_a_column(
// CHECK: linalg.matmul ins(%b, %c :
func.func @times_a_column(%a: tensor<2x4xi32>, %b: tensor<4x3xi32>, %c: tensor<3x1xi32>,
    %d: tensor<2x1xi32>) -> tensor<2x1xi32> {
  %e = tensor.empty() : tensor<2x3xi32>
  %0 = linalg.matmul ins(%a, %b : tensor<2x4xi32>, tensor<4x3xi32>)
      outs(%e : tensor<2x3xi32>) -> tensor<2x3xi32>
  %1 = linalg.matmul ins(%0, %c : tensor<2x3xi32>, tensor<3x1xi32>)
      outs(%d : tensor<2x1xi32>) -> tensor<2x1xi32>
  return %1 : tensor<2x1xi32>
}

// CHECK-LABEL: @dynamic_rows_outside(
// CHECK: %matmul = linalg.matmul ins(%a, %b :
// CHECK-NEXT: %1 = linalg.matmul ins(%matmul, %c :
func.func @dynamic_rows_outside(%a: tensor<?x9xi32>, %b: tensor<9x2xi32>, %c: tensor<2x8xi32>,
    %d: tensor<?x8xi32>) -> tensor<?x8xi32> {
  %e = tensor.empty() : tensor<9x8xi32>
  %0 = linalg.matmul ins(%b, %c : tensor<9x2xi32>, tensor<2x8xi32>)
      outs(%e : tensor<9x8xi32>) -> tensor<9x8xi32>
  %1 = linalg.matmul ins(%a, %0 : tensor<?x9xi32>, tensor<9x8xi32>)
      outs(%d : tensor<?x8xi32>) -> tensor<?x8xi32>
  return %1 : tensor<?x8xi32>
}

// CHECK-LABEL: @dynamic_twins(
// CHECK: return %0, %0, %2, %2 :
!rows = tensor<?x2xi32>
!columns = tensor<2x?xi32>
func.func @dynamic_twins(%a: !rows, %b: tensor<2x2xi32>, %c: !columns)
    -> (!rows, !rows, !columns, !columns) {
  %0 = linalg.matmul ins(%a, %b : !rows, tensor<2x2xi32>) outs(%a : !rows) -> !rows
  %1 = linalg.matmul ins(%a, %b : !rows, tensor<2x2xi32>) outs(%a : !rows) -> !rows
  %2 = linalg.matmul ins(%b, %c : tensor<2x2xi32>, !columns) outs(%c : !columns) -> !columns
  %3 = linalg.matmul ins(%b, %c : tensor<2x2xi32>, !columns) outs(%c : !columns) -> !columns
  return %0, %1, %2, %3 : !rows, !rows, !columns, !columns
}

// CHECK-LABEL: @placed_accumulator(
// CHECK: %1 = linalg.matmul ins(%0, %c :
func.func @placed_accumulator(%a: tensor<8x2xi32>, %b: tensor<2x9xi32>, %c: tensor<9x3xi32>,
    %d: tensor<8x3xi32>) -> tensor<8x3xi32> {
  %zero = arith.constant 0 : i32
  %e = bufferization.alloc_tensor() {memory_space = 3} : tensor<8x9xi32>
  %z = linalg.fill ins(%zero : i32) outs(%e : tensor<8x9xi32>) -> tensor<8x9xi32>
  %0 = linalg.matmul ins(%a, %b : tensor<8x2xi32>, tensor<2x9xi32>)
      outs(%z : tensor<8x9xi32>) -> tensor<8x9xi32>
  %1 = linalg.matmul ins(%0, %c : tensor<8x9xi32>, tensor<9x3xi32>)
      outs(%d : tensor<8x3xi32>) -> tensor<8x3xi32>
  return %1 : tensor<8x3xi32>
}
// flags: --disable uninitialized-read
