// Sizes in a user's rules.
// flags: --saturate --rules sizes.own.facts

// CHECK-LABEL: @new_destinations(
// CHECK: %c0 = arith.constant 0 : index
// CHECK-NEXT: %dim = tensor.dim %x, %c0 : tensor<?x8xf32>
// CHECK-NEXT: %empty = tensor.empty(%dim) : tensor<?x8xf32>
// CHECK-NEXT: %0 = linalg.abs ins(%x :
// CHECK-NEXT: %cst = arith.constant 0.0 : f32
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %dim_1 = tensor.dim %w, %c1 : tensor<8x?xf32>
// CHECK-NEXT: %empty_0 = tensor.empty(%dim, %dim_1) : tensor<?x?xf32>
// CHECK-NEXT: %fill = linalg.fill ins(%cst : f32) outs(%empty_0 : tensor<?x?xf32>) ->
// CHECK-NEXT: %1 = linalg.matmul ins(%x, %w :
// CHECK-NEXT: %empty_1 = tensor.empty(%dim) : tensor<8x?xf32>
// CHECK-NEXT: %2 = linalg.transpose ins(%x :
// CHECK-NEXT: return %0, %1, %2 :
func.func @new_destinations(%x: tensor<?x8xf32>, %w: tensor<8x?xf32>)
    -> (tensor<?x8xf32>, tensor<?x?xf32>, tensor<8x?xf32>) {
  %0 = "npu.abs"(%x) : (tensor<?x8xf32>) -> tensor<?x8xf32>
  %1 = "npu.dot"(%x, %w) : (tensor<?x8xf32>, tensor<8x?xf32>) -> tensor<?x?xf32>
  %2 = "npu.flip"(%x) : (tensor<?x8xf32>) -> tensor<8x?xf32>
  return %0, %1, %2 : tensor<?x8xf32>, tensor<?x?xf32>, tensor<8x?xf32>
}

// Nothing tells the second size of a pooling.
// CHECK-LABEL: @stated_sizes(
// CHECK: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %0 = tensor.dim %x, %c0 : tensor<?x?xf32>
// CHECK-NEXT: %q = "npu.pool"(%y) : (tensor<?x?xf32>) -> tensor<?x?xf32>
// CHECK-NEXT: %1 = tensor.dim %q, %c1 : tensor<?x?xf32>
// CHECK-NEXT: %2 = arith.constant 4 : index
// CHECK-NEXT: return %0, %1, %2 :
func.func @stated_sizes(%x: tensor<?x?xf32>, %y: tensor<?x?xf32>, %v: vector<4xf32>)
    -> (index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %p = "npu.pool"(%x) : (tensor<?x?xf32>) -> tensor<?x?xf32>
  %0 = tensor.dim %p, %c0 : tensor<?x?xf32>
  %q = "npu.pool"(%y) : (tensor<?x?xf32>) -> tensor<?x?xf32>
  %1 = tensor.dim %q, %c1 : tensor<?x?xf32>
  %2 = "npu.lanes"(%v) : (vector<4xf32>) -> index
  return %0, %1, %2 : index, index, index
}

// CHECK-LABEL: @dynamic_sizes_cost_much(
// CHECK-NEXT: %tanh = "npu.tanh"(%a) : (tensor<?xf32>) -> tensor<?xf32>
// CHECK-NEXT: %r = linalg.broadcast ins(%tanh :
// CHECK-NEXT: return %r :
func.func @dynamic_sizes_cost_much(%a: tensor<?xf32>, %e: tensor<4x?xf32>) -> tensor<4x?xf32> {
  %b = linalg.broadcast ins(%a : tensor<?xf32>) outs(%e : tensor<4x?xf32>) dimensions = [0]
  %r = "npu.tanh"(%b) : (tensor<4x?xf32>) -> tensor<4x?xf32>
  return %r : tensor<4x?xf32>
}
