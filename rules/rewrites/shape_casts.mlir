// Casts of tensors and memrefs. Each result of a function is a case of its own.
// flags: --saturate

// CHECK-LABEL: @tensor_bitcasts(
// CHECK: %3 = tensor.bitcast %c :
// CHECK-NEXT: return %a, %b, %3 :
func.func @tensor_bitcasts(%a: tensor<2xf32>, %b: tensor<2xf32>, %c: tensor<2xf32>)
    -> (tensor<2xf32>, tensor<2xf32>, tensor<2xi32>) {
  %0 = tensor.bitcast %a : tensor<2xf32> to tensor<2xf32>
  %1 = tensor.bitcast %b : tensor<2xf32> to tensor<2xi32>
  %2 = tensor.bitcast %1 : tensor<2xi32> to tensor<2xf32>
  %3 = tensor.bitcast %c : tensor<2xf32> to tensor<2xi32>
  return %0, %2, %3 : tensor<2xf32>, tensor<2xf32>, tensor<2xi32>
}

// CHECK-LABEL: @tensor_and_back(
// CHECK-NEXT: return %a, %b :
func.func @tensor_and_back(%a: tensor<4xf32>, %b: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = tensor.cast %a : tensor<4xf32> to tensor<4xf32>
  %1 = tensor.cast %b : tensor<4xf32> to tensor<?xf32>
  %2 = tensor.cast %1 : tensor<?xf32> to tensor<4xf32>
  return %0, %2 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @unranked_and_back(
// CHECK: return %a, %b :
func.func @unranked_and_back(%a: tensor<*xf32>, %b: memref<*xf32>)
    -> (tensor<*xf32>, memref<*xf32>) {
  %0 = tensor.cast %a : tensor<*xf32> to tensor<4xf32>
  %1 = tensor.cast %0 : tensor<4xf32> to tensor<*xf32>
  %2 = memref.cast %b : memref<*xf32> to memref<4xf32>
  %3 = memref.cast %2 : memref<4xf32> to memref<*xf32>
  return %1, %3 : tensor<*xf32>, memref<*xf32>
}

// CHECK-LABEL: @memref_and_back(
// CHECK-NEXT: return %a, %b :
func.func @memref_and_back(%a: memref<4xf32>, %b: memref<4xf32>) -> (memref<4xf32>, memref<4xf32>) {
  %0 = memref.cast %a : memref<4xf32> to memref<4xf32>
  %1 = memref.cast %b : memref<4xf32> to memref<?xf32>
  %2 = memref.cast %1 : memref<?xf32> to memref<4xf32>
  return %0, %2 : memref<4xf32>, memref<4xf32>
}

// CHECK-LABEL: @space_casts(
// CHECK-NEXT: %1 = memref.memory_space_cast %a :
// CHECK-NEXT: return %a, %1 :
func.func @space_casts(%a: memref<4xf32>) -> (memref<4xf32>, memref<4xf32,1>) {
  %0 = memref.memory_space_cast %a : memref<4xf32> to memref<4xf32>
  %1 = memref.memory_space_cast %a : memref<4xf32> to memref<4xf32,1>
  return %0, %1 : memref<4xf32>, memref<4xf32,1>
}

// CHECK-LABEL: @tensor_ends_agree(
// CHECK-NEXT: %1 = tensor.cast %a : tensor<4x?x2xf32> to tensor<?x5x2xf32>
// CHECK-NEXT: return %1 :
func.func @tensor_ends_agree(%a: tensor<4x?x2xf32>) -> tensor<?x5x2xf32> {
  %0 = tensor.cast %a : tensor<4x?x2xf32> to tensor<?x?x?xf32>
  %1 = tensor.cast %0 : tensor<?x?x?xf32> to tensor<?x5x2xf32>
  return %1 : tensor<?x5x2xf32>
}

// CHECK-LABEL: @tensor_ends_differ(
// CHECK: %0 = tensor.cast %a :
// CHECK-NEXT: %1 = tensor.cast %0 :
// CHECK-NEXT: %2 = tensor.cast %a :
// CHECK-NEXT: %3 = tensor.cast %2 :
// CHECK-NEXT: %4 = tensor.cast %a :
// CHECK-NEXT: %5 = tensor.cast %4 :
// CHECK-NEXT: return %1, %3, %5 :
func.func @tensor_ends_differ(%a: tensor<4x2xf32>)
    -> (tensor<5x2xf32>, tensor<4x0xf32>, tensor<4xf32>) {
  %0 = tensor.cast %a : tensor<4x2xf32> to tensor<?x?xf32>
  %1 = tensor.cast %0 : tensor<?x?xf32> to tensor<5x2xf32>
  %2 = tensor.cast %a : tensor<4x2xf32> to tensor<4x?xf32>
  %3 = tensor.cast %2 : tensor<4x?xf32> to tensor<4x0xf32>
  %4 = tensor.cast %a : tensor<4x2xf32> to tensor<*xf32>
  %5 = tensor.cast %4 : tensor<*xf32> to tensor<4xf32>
  return %1, %3, %5 : tensor<5x2xf32>, tensor<4x0xf32>, tensor<4xf32>
}

// CHECK-LABEL: @unranked_end(
// CHECK-NEXT: %1 = tensor.cast %a : tensor<4xf32> to tensor<*xf32>
// CHECK-NEXT: %3 = tensor.cast %b : tensor<*xf32> to tensor<4xf32>
// CHECK-NEXT: return %1, %3 :
func.func @unranked_end(%a: tensor<4xf32>, %b: tensor<*xf32>) -> (tensor<*xf32>, tensor<4xf32>) {
  %0 = tensor.cast %a : tensor<4xf32> to tensor<?xf32>
  %1 = tensor.cast %0 : tensor<?xf32> to tensor<*xf32>
  %2 = tensor.cast %b : tensor<*xf32> to tensor<?xf32>
  %3 = tensor.cast %2 : tensor<?xf32> to tensor<4xf32>
  return %1, %3 : tensor<*xf32>, tensor<4xf32>
}

// CHECK-LABEL: @memref_ends_agree(
// CHECK: %1 = memref.cast %a : memref<4x?xf32> to memref<?x5xf32>
// CHECK-NEXT: %3 = memref.cast %b : memref<4x?xf32> to memref<*xf32>
// CHECK-NEXT: return %1, %3 :
func.func @memref_ends_agree(%a: memref<4x?xf32>, %b: memref<4x?xf32>)
    -> (memref<?x5xf32>, memref<*xf32>) {
  %0 = memref.cast %a : memref<4x?xf32> to memref<?x?xf32>
  %1 = memref.cast %0 : memref<?x?xf32> to memref<?x5xf32>
  %2 = memref.cast %b : memref<4x?xf32> to memref<?x?xf32>
  %3 = memref.cast %2 : memref<?x?xf32> to memref<*xf32>
  return %1, %3 : memref<?x5xf32>, memref<*xf32>
}

// CHECK-LABEL: @memref_ends_differ(
// CHECK: %0 = memref.cast %a :
// CHECK-NEXT: %1 = memref.cast %0 :
// CHECK-NEXT: %2 = memref.cast %a :
// CHECK-NEXT: %3 = memref.cast %2 :
// CHECK-NEXT: %4 = memref.cast %a :
// CHECK-NEXT: %5 = memref.cast %4 :
// CHECK: return %1, %3, %5 :
func.func @memref_ends_differ(%a: memref<4xf32>)
    -> (memref<5xf32>, memref<4xf32, strided<[2]>>, memref<4xf32, strided<[1], offset: 3>>) {
  %0 = memref.cast %a : memref<4xf32> to memref<?xf32>
  %1 = memref.cast %0 : memref<?xf32> to memref<5xf32>
  %2 = memref.cast %a : memref<4xf32> to memref<4xf32, strided<[?]>>
  %3 = memref.cast %2 : memref<4xf32, strided<[?]>> to memref<4xf32, strided<[2]>>
  %4 = memref.cast %a : memref<4xf32> to memref<4xf32, strided<[1], offset: ?>>
  %5 = memref.cast %4 : memref<4xf32, strided<[1], offset: ?>>
      to memref<4xf32, strided<[1], offset: 3>>
  return %1, %3, %5 : memref<5xf32>, memref<4xf32, strided<[2]>>,
      memref<4xf32, strided<[1], offset: 3>>
}

