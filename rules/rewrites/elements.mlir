// Single elements, and tensors of one value. Each result of a function is a case of its own.
// flags: --saturate

// CHECK-LABEL: @only_value(
// CHECK-NEXT: %s = tensor.splat %x : tensor<4xf32>
// CHECK-NEXT: %2 = arith.constant 2.0 : f32
// CHECK-NEXT: return %x, %x, %2, %s :
func.func @only_value(%x: f32, %d: tensor<4xf32>, %i: index) -> (f32, f32, f32, tensor<4xf32>) {
  %s = tensor.splat %x : tensor<4xf32>
  %0 = tensor.extract %s[%i] : tensor<4xf32>
  %f = linalg.fill ins(%x : f32) outs(%d : tensor<4xf32>) -> tensor<4xf32>
  %1 = tensor.extract %f[%i] : tensor<4xf32>
  %c = arith.constant dense<2.0> : tensor<4xf32>
  %2 = tensor.extract %c[%i] : tensor<4xf32>
  %3 = tensor.insert %x into %s[%i] : tensor<4xf32>
  return %0, %1, %2, %3 : f32, f32, f32, tensor<4xf32>
}

// CHECK-LABEL: @rearranged(
// CHECK: %0 = tensor.splat %x : tensor<2x3xf32>
// CHECK-NEXT: %empty = tensor.empty() : tensor<2xf32>
// CHECK-NEXT: %1 = linalg.fill ins(%x : f32) outs(%empty : tensor<2xf32>) -> tensor<2xf32>
// CHECK-NEXT: %2 = arith.constant dense<2.0> : tensor<2xf32>
// CHECK-NEXT: %3 = arith.constant dense<2.0> : tensor<2x1xf32>
// CHECK-NEXT: return %0, %1, %2, %3 :
func.func @rearranged(%x: f32, %d: tensor<6xf32>, %i: index, %at: tensor<2x1xindex>)
    -> (tensor<2x3xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2x1xf32>) {
  %s = tensor.splat %x : tensor<6xf32>
  %0 = tensor.expand_shape %s [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
  %f = linalg.fill ins(%x : f32) outs(%d : tensor<6xf32>) -> tensor<6xf32>
  %1 = tensor.extract_slice %f[%i] [2] [1] : tensor<6xf32> to tensor<2xf32>
  %c = arith.constant dense<2.0> : tensor<6xf32>
  %2 = tensor.extract_slice %c[%i] [2] [1] : tensor<6xf32> to tensor<2xf32>
  %3 = tensor.gather %c[%at] gather_dims([0])
      : (tensor<6xf32>, tensor<2x1xindex>) -> tensor<2x1xf32>
  return %0, %1, %2, %3 : tensor<2x3xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2x1xf32>
}

// CHECK-LABEL: @fill_that_stays(
// CHECK: %f = linalg.fill ins(%x : f32) outs(%d : tensor<6xf32>) -> tensor<6xf32>
// CHECK-NEXT: %0 = tensor.extract_slice %f[%i] [2] [1] : tensor<6xf32> to tensor<2xf32>
// CHECK-NEXT: return %f, %0 :
func.func @fill_that_stays(%x: f32, %d: tensor<6xf32>, %i: index)
    -> (tensor<6xf32>, tensor<2xf32>) {
  %f = linalg.fill ins(%x : f32) outs(%d : tensor<6xf32>) -> tensor<6xf32>
  %0 = tensor.extract_slice %f[%i] [2] [1] : tensor<6xf32> to tensor<2xf32>
  return %f, %0 : tensor<6xf32>, tensor<2xf32>
}

// CHECK-LABEL: @insertion_of_the_same(
// CHECK-NEXT: %d = tensor.splat %x : tensor<6xf32>
// CHECK-NEXT: return %d :
func.func @insertion_of_the_same(%x: f32, %i: index) -> tensor<6xf32> {
  %a = tensor.splat %x : tensor<2xf32>
  %d = tensor.splat %x : tensor<6xf32>
  %0 = tensor.insert_slice %a into %d[%i] [2] [1] : tensor<2xf32> into tensor<6xf32>
  return %0 : tensor<6xf32>
}

// CHECK-LABEL: @constant_sizes(
// CHECK-NEXT: %0 = tensor.splat %x : tensor<3xf32>
// CHECK-NEXT: %k = arith.fptosi %x : f32 to i32
// CHECK-NEXT: %j = arith.index_cast %k : i32 to index
// CHECK-NEXT: %1 = tensor.generate
// CHECK: %addi = arith.addi %arg, %j : index
// CHECK-NEXT: tensor.yield %addi : index
// CHECK: %2 = arith.constant dense<1.0> : tensor<2xf32>
// CHECK-NEXT: return %0, %1, %2 :
func.func @constant_sizes(%x: f32) -> (tensor<3xf32>, tensor<3xindex>, tensor<2xf32>) {
  %c3 = arith.constant 3 : index
  %s = tensor.splat %x[%c3] : tensor<?xf32>
  %0 = tensor.cast %s : tensor<?xf32> to tensor<3xf32>
  %g = tensor.generate %c3 {
  ^bb0(%i: index):
    %k = arith.fptosi %x : f32 to i32
    %j = arith.index_cast %k : i32 to index
    %sum = arith.addi %i, %j : index
    tensor.yield %sum : index
  } : tensor<?xindex>
  %1 = tensor.cast %g : tensor<?xindex> to tensor<3xindex>
  %one = arith.constant 1.0 : f32
  %2 = tensor.splat %one : tensor<2xf32>
  return %0, %1, %2 : tensor<3xf32>, tensor<3xindex>, tensor<2xf32>
}

// CHECK-LABEL: @empty_tensors(
// CHECK-NEXT: %b = tensor.empty() : tensor<3xf32>
// CHECK-NEXT: %0 = linalg.fill ins(%x : f32) outs(%b : tensor<3xf32>) -> tensor<3xf32>
// CHECK-NEXT: %d = tensor.empty() : tensor<6xf32>
// CHECK-NEXT: %1 = linalg.fill ins(%x : f32) outs(%d : tensor<6xf32>) -> tensor<6xf32>
// CHECK-NEXT: return %0, %1 :
func.func @empty_tensors(%x: f32, %n: index) -> (tensor<3xf32>, tensor<6xf32>) {
  %a = tensor.empty(%n) : tensor<?xf32>
  %b = tensor.cast %a : tensor<?xf32> to tensor<3xf32>
  %0 = linalg.fill ins(%x : f32) outs(%b : tensor<3xf32>) -> tensor<3xf32>
  %c = tensor.empty() : tensor<2x3xf32>
  %d = tensor.collapse_shape %c [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  %1 = linalg.fill ins(%x : f32) outs(%d : tensor<6xf32>) -> tensor<6xf32>
  return %0, %1 : tensor<3xf32>, tensor<6xf32>
}

// CHECK-LABEL: @generated(
// CHECK-NEXT: %0 = arith.subi %i, %x : index
// CHECK-NEXT: return %0, %x :
func.func @generated(%x: index, %i: index) -> (index, index) {
  %g = tensor.generate {
  ^bb0(%r: index, %c: index):
    %v = arith.subi %r, %c : index
    tensor.yield %v : index
  } : tensor<4x4xindex>
  %0 = tensor.extract %g[%i, %x] : tensor<4x4xindex>
  %h = tensor.generate {
  ^bb0(%r: index):
    tensor.yield %x : index
  } : tensor<4xindex>
  %1 = tensor.extract %h[%i] : tensor<4xindex>
  return %0, %1 : index, index
}

// CHECK-LABEL: @through_views(
// CHECK-NEXT: %0 = tensor.extract %a[%i, %i] : tensor<4x8xf32>
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %1 = tensor.extract %a[%c2, %i] : tensor<4x8xf32>
// CHECK-NEXT: return %0, %1 :
func.func @through_views(%a: tensor<4x8xf32>, %i: index) -> (f32, f32) {
  %c = tensor.cast %a : tensor<4x8xf32> to tensor<?x?xf32>
  %0 = tensor.extract %c[%i, %i] : tensor<?x?xf32>
  %s = tensor.extract_slice %a[2, 0] [1, 4] [1, 1] : tensor<4x8xf32> to tensor<4xf32>
  %1 = tensor.extract %s[%i] : tensor<4xf32>
  return %0, %1 : f32, f32
}

// CHECK-LABEL: @listed(
// CHECK-NEXT: %1 = tensor.from_elements %a, %b, %c, %d : tensor<4xf32>
// CHECK-NEXT: return %c, %1 :
func.func @listed(%a: f32, %b: f32, %c: f32, %d: f32) -> (f32, tensor<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = tensor.from_elements %a, %b, %c, %d : tensor<2x2xf32>
  %0 = tensor.extract %t[%c1, %c0] : tensor<2x2xf32>
  %1 = tensor.collapse_shape %t [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  return %0, %1 : f32, tensor<4xf32>
}

// CHECK-LABEL: @inserted(
// CHECK: %1 = tensor.insert %y into %t[%i] : tensor<4xf32>
// CHECK-NEXT: return %x, %1, %t :
func.func @inserted(%t: tensor<4xf32>, %x: f32, %y: f32, %i: index)
    -> (f32, tensor<4xf32>, tensor<4xf32>) {
  %a = tensor.insert %x into %t[%i] : tensor<4xf32>
  %0 = tensor.extract %a[%i] : tensor<4xf32>
  %1 = tensor.insert %y into %a[%i] : tensor<4xf32>
  %old = tensor.extract %t[%i] : tensor<4xf32>
  %2 = tensor.insert %old into %t[%i] : tensor<4xf32>
  return %0, %1, %2 : f32, tensor<4xf32>, tensor<4xf32>
}

// An unknown index may be the one that was written.
// CHECK-LABEL: @beside(
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %0 = tensor.extract %t[%c2] : tensor<4xf32>
// CHECK-NEXT: %b = tensor.insert %x into %t[%i] : tensor<4xf32>
// CHECK-NEXT: %1 = tensor.extract %b[%c2] : tensor<4xf32>
// CHECK-NEXT: return %0, %1 :
func.func @beside(%t: tensor<4xf32>, %x: f32, %i: index) -> (f32, f32) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %a = tensor.insert %x into %t[%c1] : tensor<4xf32>
  %0 = tensor.extract %a[%c2] : tensor<4xf32>
  %b = tensor.insert %x into %t[%i] : tensor<4xf32>
  %1 = tensor.extract %b[%c2] : tensor<4xf32>
  return %0, %1 : f32, f32
}
