// flags: --saturate

#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#swap = affine_map<(i, j) -> (j, i)>
#each = {indexing_maps = [#all, #all], iterator_types = ["parallel", "parallel"]}
#rows = {indexing_maps = [#all, #row], iterator_types = ["parallel", "reduction"]}
!matrix = tensor<2x3xi32>

// The producer's j is the consumer's first loop.
// CHECK-LABEL: @through_a_permutation(
// CHECK: ins(%a : tensor<2x3xi32>)
// CHECK: linalg.index 0
// CHECK: linalg.yield
// CHECK-NOT: linalg
func.func @through_a_permutation(%a: !matrix, %d: tensor<3x2xi32>) -> tensor<3x2xi32> {
  %0 = linalg.generic {indexing_maps = [#all, #swap], iterator_types = ["parallel", "parallel"]}
      ins(%a : !matrix) outs(%d : tensor<3x2xi32>) {
  ^bb0(%x: i32, %old: i32):
    %j = linalg.index 1 : index
    %n = arith.index_cast %j : index to i32
    %y = arith.subi %x, %n : i32
    linalg.yield %y : i32
  } -> tensor<3x2xi32>
  %1:2 = linalg.generic #each outs(%0, %d : tensor<3x2xi32>, tensor<3x2xi32>) {
  ^bb0(%x: i32, %old: i32):
    %y = arith.muli %x, %x : i32
    linalg.yield %y, %x : i32, i32
  } -> (tensor<3x2xi32>, tensor<3x2xi32>)
  return %1#0 : tensor<3x2xi32>
}

// The squares are stored by the kernel that sums them.
// CHECK-LABEL: @producer_and_reduction(
// CHECK: %1, %0 = linalg.generic
// CHECK-NOT: linalg.generic
func.func @producer_and_reduction(%a: !matrix, %d: tensor<2xi32>) -> (!matrix, tensor<2xi32>) {
  %e = tensor.empty() : !matrix
  %0 = arith.muli %a, %a : !matrix
  %1 = linalg.generic #rows ins(%0 : !matrix) outs(%d : tensor<2xi32>) {
  ^bb0(%x: i32, %sum: i32):
    %y = arith.addi %x, %sum : i32
    linalg.yield %y : i32
  } -> tensor<2xi32>
  return %0, %1 : !matrix, tensor<2xi32>
}

// Nothing that is read has the reduced axis, so an empty input gives its extent.
// CHECK-LABEL: @reduction_of_a_broadcast(
// CHECK: %empty = tensor.empty() : tensor<3xi32>
// CHECK: ins(%a, %empty :
func.func @reduction_of_a_broadcast(%a: tensor<2xi32>, %d: tensor<2xi32>) -> tensor<2xi32> {
  %e = tensor.empty() : !matrix
  %0 = linalg.broadcast ins(%a : tensor<2xi32>) outs(%e : !matrix) dimensions = [1]
  %1 = linalg.reduce ins(%0 : !matrix) outs(%d : tensor<2xi32>) dimensions = [1]
      (%x: i32, %sum: i32) {
    %y = arith.addi %x, %sum : i32
    linalg.yield %y : i32
  }
  return %1 : tensor<2xi32>
}

// The place of the maximum is unused, and the input is read twice.
// CHECK-LABEL: @unused_result(
// CHECK: ins(%a : tensor<2x3xi32>) outs(%most : tensor<2xi32>)
// CHECK-NOT: linalg.index
func.func @unused_result(%a: !matrix, %most: tensor<2xi32>, %place: tensor<2xindex>)
    -> tensor<2xi32> {
  %0:2 = linalg.generic {indexing_maps = [#all, #all, #row, #row],
                         iterator_types = ["parallel", "reduction"]}
      ins(%a, %a : !matrix, !matrix) outs(%most, %place : tensor<2xi32>, tensor<2xindex>) {
  ^bb0(%x: i32, %again: i32, %m: i32, %p: index):
    %j = linalg.index 1 : index
    %more = arith.cmpi sgt, %x, %m : i32
    %y = arith.maxsi %again, %m : i32
    %q = arith.select %more, %j, %p : index
    linalg.yield %y, %q : i32, index
  } -> (tensor<2xi32>, tensor<2xindex>)
  return %0#0 : tensor<2xi32>
}

// Filling again is cheaper than the copy that bufferization would make.
// CHECK-LABEL: @shared_fill(
// CHECK-COUNT-2: linalg.fill
func.func @shared_fill(%a: tensor<?x2xi32>, %b: tensor<2x3xi32>, %c: tensor<2x3xi32>, %x: i32)
    -> (tensor<?x3xi32>, tensor<?x3xi32>) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %a, %c0 : tensor<?x2xi32>
  %e = tensor.empty(%n) : tensor<?x3xi32>
  %f = linalg.fill ins(%x : i32) outs(%e : tensor<?x3xi32>) -> tensor<?x3xi32>
  %0 = linalg.matmul ins(%a, %b : tensor<?x2xi32>, !matrix) outs(%f : tensor<?x3xi32>)
      -> tensor<?x3xi32>
  %1 = linalg.matmul ins(%a, %c : tensor<?x2xi32>, !matrix) outs(%f : tensor<?x3xi32>)
      -> tensor<?x3xi32>
  return %0, %1 : tensor<?x3xi32>, tensor<?x3xi32>
}

// CHECK-LABEL: @maps(
// CHECK: arith.muli
// CHECK-NEXT: arith.xori
func.func @maps(%a: !matrix, %b: !matrix) -> !matrix {
  %0 = linalg.map ins(%a : !matrix) outs(%b : !matrix) (%x: i32, %old: i32) {
    %y = arith.muli %x, %x : i32
    linalg.yield %y : i32
  }
  %1 = linalg.map ins(%0, %b : !matrix, !matrix) outs(%b : !matrix) (%x: i32, %z: i32, %old: i32) {
    %y = arith.xori %x, %z : i32
    linalg.yield %y : i32
  }
  return %1 : !matrix
}

// CHECK-LABEL: @scalars(
// CHECK: arith.subi
// CHECK-NEXT: math.absi
func.func @scalars(%a: tensor<i32>, %k: i32) -> tensor<i32> {
  %0 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>],
                       iterator_types = []} ins(%k : i32) outs(%a : tensor<i32>) {
  ^bb0(%x: i32, %old: i32):
    %y = arith.subi %x, %old : i32
    linalg.yield %y : i32
  } -> tensor<i32>
  %1 = math.absi %0 : tensor<i32>
  return %1 : tensor<i32>
}

// The products are so small that a launch costs more than the repeated work.
// CHECK-LABEL: @dot(
// CHECK: ins(%a, %b :
// CHECK: arith.negf %in :
func.func @dot(%a: tensor<3xf32>, %b: tensor<3xf32>, %c: tensor<f32>)
    -> tensor<f32> {
  %0 = arith.negf %a : tensor<3xf32>
  %1 = linalg.dot
      ins(%0, %b : tensor<3xf32>, tensor<3xf32>) outs(%c : tensor<f32>)
      -> tensor<f32>
  return %1 : tensor<f32>
}

// CHECK-LABEL: @matvec(
// CHECK: ins(%a, %b :
// CHECK: arith.negf %in :
func.func @matvec(%a: tensor<2x3xf32>, %b: tensor<3xf32>, %c: tensor<2xf32>)
    -> tensor<2xf32> {
  %0 = arith.negf %a : tensor<2x3xf32>
  %1 = linalg.matvec
      ins(%0, %b : tensor<2x3xf32>, tensor<3xf32>) outs(%c : tensor<2xf32>)
      -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

// CHECK-LABEL: @vecmat(
// CHECK: ins(%a, %b :
// CHECK: arith.negf %in :
func.func @vecmat(%a: tensor<3xf32>, %b: tensor<3x2xf32>, %c: tensor<2xf32>)
    -> tensor<2xf32> {
  %0 = arith.negf %a : tensor<3xf32>
  %1 = linalg.vecmat
      ins(%0, %b : tensor<3xf32>, tensor<3x2xf32>) outs(%c : tensor<2xf32>)
      -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

// CHECK-LABEL: @matmul(
// CHECK: ins(%a, %b :
// CHECK: arith.negf %in :
func.func @matmul(%a: tensor<2x3xf32>, %b: tensor<3x4xf32>, %c: tensor<2x4xf32>)
    -> tensor<2x4xf32> {
  %0 = arith.negf %a : tensor<2x3xf32>
  %1 = linalg.matmul
      ins(%0, %b : tensor<2x3xf32>, tensor<3x4xf32>) outs(%c : tensor<2x4xf32>)
      -> tensor<2x4xf32>
  return %1 : tensor<2x4xf32>
}

// CHECK-LABEL: @matmul_of_integers(
// CHECK: ins(%a, %b :
// CHECK: math.absi %in :
func.func @matmul_of_integers(%a: tensor<2x3xi32>, %b: tensor<3x4xi32>, %c: tensor<2x4xi32>)
    -> tensor<2x4xi32> {
  %0 = math.absi %a : tensor<2x3xi32>
  %1 = linalg.matmul
      ins(%0, %b : tensor<2x3xi32>, tensor<3x4xi32>) outs(%c : tensor<2x4xi32>)
      -> tensor<2x4xi32>
  return %1 : tensor<2x4xi32>
}

// CHECK-LABEL: @batch_matvec(
// CHECK: ins(%a, %b :
// CHECK: arith.negf %in :
func.func @batch_matvec(%a: tensor<2x4x3xf32>, %b: tensor<2x3xf32>, %c: tensor<2x4xf32>)
    -> tensor<2x4xf32> {
  %0 = arith.negf %a : tensor<2x4x3xf32>
  %1 = linalg.batch_matvec
      ins(%0, %b : tensor<2x4x3xf32>, tensor<2x3xf32>) outs(%c : tensor<2x4xf32>)
      -> tensor<2x4xf32>
  return %1 : tensor<2x4xf32>
}

// CHECK-LABEL: @batch_matmul(
// CHECK: ins(%a, %b :
// CHECK: arith.negf %in :
func.func @batch_matmul(%a: tensor<2x1x3xf32>, %b: tensor<2x3x4xf32>, %c: tensor<2x1x4xf32>)
    -> tensor<2x1x4xf32> {
  %0 = arith.negf %a : tensor<2x1x3xf32>
  %1 = linalg.batch_matmul
      ins(%0, %b : tensor<2x1x3xf32>, tensor<2x3x4xf32>) outs(%c : tensor<2x1x4xf32>)
      -> tensor<2x1x4xf32>
  return %1 : tensor<2x1x4xf32>
}

// CHECK-LABEL: @matmul_with_maps(
// CHECK: ins(%a, %b :
// CHECK: arith.negf %in :
func.func @matmul_with_maps(%a: tensor<3x2xf32>, %b: tensor<3x4xf32>, %c: tensor<2x4xf32>)
    -> tensor<2x4xf32> {
  %0 = arith.negf %a : tensor<3x2xf32>
  %1 = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (k, m)>,
        affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]
      ins(%0, %b : tensor<3x2xf32>, tensor<3x4xf32>) outs(%c : tensor<2x4xf32>)
      -> tensor<2x4xf32>
  return %1 : tensor<2x4xf32>
}

// CHECK-LABEL: @batch_matmul_with_maps(
// CHECK: ins(%a, %b :
// CHECK: arith.negf %in :
func.func @batch_matmul_with_maps(%a: tensor<2x3xf32>, %b: tensor<2x3x4xf32>, %c: tensor<2x2x4xf32>)
    -> tensor<2x2x4xf32> {
  %0 = arith.negf %a : tensor<2x3xf32>
  %1 = linalg.batch_matmul indexing_maps = [affine_map<(b, m, n, k) -> (m, k)>,
        affine_map<(b, m, n, k) -> (b, k, n)>, affine_map<(b, m, n, k) -> (b, m, n)>]
      ins(%0, %b : tensor<2x3xf32>, tensor<2x3x4xf32>) outs(%c : tensor<2x2x4xf32>)
      -> tensor<2x2x4xf32>
  return %1 : tensor<2x2x4xf32>
}

// The small fill joins the kernel before it, and the large one does not.
// CHECK-LABEL: @siblings(
// CHECK: %0, %1 = linalg.generic
// CHECK: %3 = linalg.fill
func.func @siblings(%a: !matrix, %b: tensor<64x64xi32>, %k: i32)
    -> (!matrix, !matrix, tensor<64x64xi32>, tensor<64x64xi32>) {
  %0 = linalg.generic #each ins(%a : !matrix) outs(%a : !matrix) {
  ^bb0(%x: i32, %old: i32):
    %y = arith.muli %x, %x : i32
    linalg.yield %y : i32
  } -> !matrix
  %e = tensor.empty() : !matrix
  %1 = linalg.fill ins(%k : i32) outs(%e : !matrix) -> !matrix
  %2 = linalg.generic #each ins(%b : tensor<64x64xi32>) outs(%b : tensor<64x64xi32>) {
  ^bb0(%x: i32, %old: i32):
    %y = arith.muli %x, %x : i32
    linalg.yield %y : i32
  } -> tensor<64x64xi32>
  %f = tensor.empty() : tensor<64x64xi32>
  %3 = linalg.fill ins(%k : i32) outs(%f : tensor<64x64xi32>) -> tensor<64x64xi32>
  return %0, %1, %2, %3 : !matrix, !matrix, tensor<64x64xi32>, tensor<64x64xi32>
}
