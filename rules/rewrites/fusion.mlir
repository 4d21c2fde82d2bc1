// Views, transposes, broadcasts and fills become part of the maps of the kernel that reads them.
// flags: --saturate

// CHECK-LABEL: @transpose_of_broadcast(
// CHECK: (d0, d1, d2) -> (d1)>
// CHECK-SAME: ins(%a : tensor<3xf32>)
// CHECK: linalg.yield
// CHECK-NOT: linalg
func.func @transpose_of_broadcast(%a: tensor<3xf32>, %d: tensor<4x3x2xf32>) -> tensor<4x3x2xf32> {
  %e = tensor.empty() : tensor<2x3x4xf32>
  %0 = linalg.broadcast ins(%a : tensor<3xf32>) outs(%e : tensor<2x3x4xf32>) dimensions = [0, 2]
  %1 = linalg.transpose ins(%0 : tensor<2x3x4xf32>) outs(%d : tensor<4x3x2xf32>)
      permutation = [2, 1, 0]
  return %1 : tensor<4x3x2xf32>
}

// CHECK-LABEL: @fill_and_splats(
// CHECK: ins(%a : tensor<4xf32>)
// CHECK: arith.addf %in, %x : f32
// CHECK: linalg.yield
// CHECK-NOT: linalg
func.func @fill_and_splats(%a: tensor<4xf32>, %x: f32, %y: f32) -> tensor<4xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %c = arith.constant dense<3.0> : tensor<4xf32>
  %s = tensor.splat %y : tensor<4xf32>
  %f = linalg.fill ins(%x : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %0 = linalg.add ins(%a, %f : tensor<4xf32>, tensor<4xf32>) outs(%e : tensor<4xf32>)
      -> tensor<4xf32>
  %1 = arith.mulf %0, %c : tensor<4xf32>
  %2 = arith.subf %1, %s : tensor<4xf32>
  return %2 : tensor<4xf32>
}

// CHECK-LABEL: @expansion(
// CHECK: (d0, d1, d2) -> (d2 * 3 + d0)>
// CHECK: linalg.yield
// CHECK-NOT: linalg
func.func @expansion(%a: tensor<6xf32>, %d: tensor<3x1x2xf32>) -> tensor<3x1x2xf32> {
  %0 = arith.negf %a : tensor<6xf32>
  %1 = tensor.expand_shape %0 [[0, 1, 2]] output_shape [2, 1, 3]
      : tensor<6xf32> into tensor<2x1x3xf32>
  %2 = linalg.transpose ins(%1 : tensor<2x1x3xf32>) outs(%d : tensor<3x1x2xf32>)
      permutation = [2, 1, 0]
  return %2 : tensor<3x1x2xf32>
}

// CHECK-LABEL: @collapse(
// CHECK: (d0) -> (d0 floordiv 3, d0 mod 3)>
// CHECK: linalg.yield
// CHECK-NOT: linalg
func.func @collapse(%a: tensor<2x3xf32>, %d: tensor<6xf32>) -> tensor<6xf32> {
  %e = tensor.empty() : tensor<1x2x3xf32>
  %0 = linalg.broadcast ins(%a : tensor<2x3xf32>) outs(%e : tensor<1x2x3xf32>) dimensions = [0]
  %1 = tensor.collapse_shape %0 [[0, 1, 2]] : tensor<1x2x3xf32> into tensor<6xf32>
  %2 = linalg.negf ins(%1 : tensor<6xf32>) outs(%d : tensor<6xf32>) -> tensor<6xf32>
  return %2 : tensor<6xf32>
}

// CHECK-LABEL: @collapse_to_a_scalar(
// CHECK: () -> (0, 0)>
// CHECK: linalg.yield
// CHECK-NOT: linalg
func.func @collapse_to_a_scalar(%a: tensor<1x1xf32>, %d: tensor<f32>) -> tensor<f32> {
  %0 = math.absf %a : tensor<1x1xf32>
  %1 = tensor.collapse_shape %0 [] : tensor<1x1xf32> into tensor<f32>
  %2 = linalg.negf ins(%1 : tensor<f32>) outs(%d : tensor<f32>) -> tensor<f32>
  return %2 : tensor<f32>
}

// CHECK-LABEL: @slice(
// CHECK: (d0) -> (1, d0 * 2 + 1, 2)>
// CHECK: linalg.yield
// CHECK-NOT: linalg
func.func @slice(%a: tensor<2x6x3xf32>, %d: tensor<3xf32>) -> tensor<3xf32> {
  %0 = math.absf %a : tensor<2x6x3xf32>
  %1 = tensor.extract_slice %0[1, 1, 2] [1, 3, 1] [1, 2, 1] : tensor<2x6x3xf32> to tensor<3xf32>
  %2 = linalg.negf ins(%1 : tensor<3xf32>) outs(%d : tensor<3xf32>) -> tensor<3xf32>
  return %2 : tensor<3xf32>
}

// A loop would run over all 6 elements of its input, so that is cut first.
// CHECK-LABEL: @leading_slice(
// CHECK: %slice = tensor.extract_slice %a[0] [4] [1]
// CHECK: ins(%slice : tensor<4xf32>)
// CHECK: linalg.yield
// CHECK-NOT: linalg
func.func @leading_slice(%a: tensor<6xf32>, %d: tensor<4xf32>) -> tensor<4xf32> {
  %0 = math.absf %a : tensor<6xf32>
  %1 = tensor.extract_slice %0[0] [4] [1] : tensor<6xf32> to tensor<4xf32>
  %2 = linalg.negf ins(%1 : tensor<4xf32>) outs(%d : tensor<4xf32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// CHECK-LABEL: @dynamic(
// CHECK: ins(%a : tensor<?xf32>)
// CHECK: linalg.yield
// CHECK-NOT: linalg
func.func @dynamic(%a: tensor<?xf32>) -> tensor<1x?xf32> {
  %c0 = arith.constant 0 : index
  %0 = math.absf %a : tensor<?xf32>
  %n = tensor.dim %a, %c0 : tensor<?xf32>
  %1 = tensor.expand_shape %0 [[0, 1]] output_shape [1, %n] : tensor<?xf32> into tensor<1x?xf32>
  %e = tensor.empty(%n) : tensor<1x?xf32>
  %2 = linalg.negf ins(%1 : tensor<1x?xf32>) outs(%e : tensor<1x?xf32>) -> tensor<1x?xf32>
  return %2 : tensor<1x?xf32>
}

// CHECK-LABEL: @cast(
// CHECK: math.absf %in : f32
// CHECK-NEXT: arith.negf
func.func @cast(%a: tensor<4x?xf32>, %d: tensor<?x2xf32>) -> tensor<?x2xf32> {
  %0 = math.absf %a : tensor<4x?xf32>
  %1 = tensor.cast %0 : tensor<4x?xf32> to tensor<?x2xf32>
  %2 = linalg.negf ins(%1 : tensor<?x2xf32>) outs(%d : tensor<?x2xf32>) -> tensor<?x2xf32>
  return %2 : tensor<?x2xf32>
}

// 64 exponentials are cheaper than 4,096.
// CHECK-LABEL: @no_work_inside_a_broadcast(
// CHECK: linalg.exp ins(%a : tensor<64xf32>)
// CHECK-NOT: linalg.broadcast
func.func @no_work_inside_a_broadcast(%a: tensor<64xf32>, %b: tensor<64x64xf32>)
    -> tensor<64x64xf32> {
  %e = tensor.empty() : tensor<64xf32>
  %f = tensor.empty() : tensor<64x64xf32>
  %0 = linalg.exp ins(%a : tensor<64xf32>) outs(%e : tensor<64xf32>) -> tensor<64xf32>
  %1 = linalg.broadcast ins(%0 : tensor<64xf32>) outs(%f : tensor<64x64xf32>) dimensions = [0]
  %2 = linalg.sub ins(%b, %1 : tensor<64x64xf32>, tensor<64x64xf32>) outs(%f : tensor<64x64xf32>)
      -> tensor<64x64xf32>
  return %2 : tensor<64x64xf32>
}

// The buffer is read before it changes.
// CHECK-LABEL: @no_read_past_a_store(
// CHECK: math.absf %t : tensor<4xf32>
// CHECK-NEXT: memref.store
func.func @no_read_past_a_store(%m: memref<4xf32>, %x: f32, %d: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %t = bufferization.to_tensor %m restrict : memref<4xf32> to tensor<4xf32>
  %0 = math.absf %t : tensor<4xf32>
  memref.store %x, %m[%c0] : memref<4xf32>
  %1 = linalg.negf ins(%0 : tensor<4xf32>) outs(%d : tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// CHECK-LABEL: @placed_tensors_stay(
// CHECK: linalg.abs ins(%a : tensor<4xf32>) outs(%fast
func.func @placed_tensors_stay(%a: tensor<4xf32>, %d: tensor<4xf32>) -> tensor<4xf32> {
  %fast = bufferization.alloc_tensor() {memory_space = 3} : tensor<4xf32>
  %0 = linalg.abs ins(%a : tensor<4xf32>) outs(%fast : tensor<4xf32>) -> tensor<4xf32>
  %1 = linalg.negf ins(%0 : tensor<4xf32>) outs(%d : tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// CHECK-LABEL: @no_loops_without_linalg(
// CHECK-NOT: linalg
// CHECK: return
func.func @no_loops_without_linalg(%a: tensor<4xf32>) -> tensor<4xf32> {
  %0 = math.absf %a : tensor<4xf32>
  %1 = arith.negf %0 : tensor<4xf32>
  return %1 : tensor<4xf32>
}

// CHECK-LABEL: @expansion_into_ones(
// CHECK-NOT: tensor.expand_shape
// CHECK: linalg.generic
// CHECK-NOT: linalg.generic
// CHECK: return
func.func @expansion_into_ones(%a: tensor<1x4xf32>, %d: tensor<1x1x4xf32>) -> tensor<1x1x4xf32> {
  %0 = math.absf %a : tensor<1x4xf32>
  %1 = tensor.expand_shape %0 [[0, 1], [2]] output_shape [1, 1, 4] : tensor<1x4xf32> into tensor<1x1x4xf32>
  %2 = linalg.negf ins(%1 : tensor<1x1x4xf32>) outs(%d : tensor<1x1x4xf32>) -> tensor<1x1x4xf32>
  return %2 : tensor<1x1x4xf32>
}
