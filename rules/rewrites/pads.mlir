// Padding and concatenation. Each result of a function is a case of its own.
// flags: --saturate

// CHECK-LABEL: @nothing(
// CHECK: %2 = tensor.pad %b nofold low[0] high[0]
// CHECK: tensor.yield %x : f32
// CHECK: return %a, %b, %2 :
func.func @nothing(%a: tensor<?xf32>, %b: tensor<4xf32>, %x: f32, %n: index)
    -> (tensor<?xf32>, tensor<4xf32>, tensor<4xf32>) {
  %c0 = arith.constant 0 : index
  %0 = tensor.pad %a low[%c0] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  %1 = tensor.pad %b low[%n] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<4xf32>
  %2 = tensor.pad %b nofold low[0] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<4xf32>
  return %0, %1, %2 : tensor<?xf32>, tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @twice(
// CHECK-NEXT: %1 = tensor.pad %a low [4] high [3]
// CHECK: tensor.yield %x : f32
// CHECK: return %1 :
func.func @twice(%a: tensor<2xf32>, %x: f32) -> tensor<9xf32> {
  %0 = tensor.pad %a low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<2xf32> to tensor<5xf32>
  %1 = tensor.pad %0 low[3] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<5xf32> to tensor<9xf32>
  return %1 : tensor<9xf32>
}

// CHECK-LABEL: @two_values(
// CHECK-NEXT: %0 = tensor.pad %a low[1] high[2]
// CHECK: tensor.yield %x : f32
// CHECK: %1 = tensor.pad %0 low[3] high[1]
// CHECK: tensor.yield %y : f32
// CHECK: return %1 :
func.func @two_values(%a: tensor<2xf32>, %x: f32, %y: f32) -> tensor<9xf32> {
  %0 = tensor.pad %a low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<2xf32> to tensor<5xf32>
  %1 = tensor.pad %0 low[3] high[1] {
  ^bb0(%i: index):
    tensor.yield %y : f32
  } : tensor<5xf32> to tensor<9xf32>
  return %1 : tensor<9xf32>
}

// CHECK-LABEL: @casts(
// CHECK-NEXT: %1 = tensor.pad %a low [1] high [2]
// CHECK: tensor.yield %x : f32
// CHECK: return %1 :
func.func @casts(%a: tensor<2xf32>, %x: f32) -> tensor<5xf32> {
  %c1 = arith.constant 1 : index
  %b = tensor.cast %a : tensor<2xf32> to tensor<?xf32>
  %0 = tensor.pad %b low[%c1] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  %1 = tensor.cast %0 : tensor<?xf32> to tensor<5xf32>
  return %1 : tensor<5xf32>
}

// CHECK-LABEL: @sizes(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %dim = tensor.dim %a, %c0 : tensor<?xf32>
// CHECK-NEXT: %0 = arith.addi %n, %dim : index
// CHECK-NEXT: return %0, %dim :
func.func @sizes(%a: tensor<?xf32>, %x: f32, %n: index) -> (index, index) {
  %c0 = arith.constant 0 : index
  %p = tensor.pad %a low[%n] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  %0 = tensor.dim %p, %c0 : tensor<?xf32>
  %q = tensor.pad %a nofold low[0] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  %1 = tensor.dim %q, %c0 : tensor<?xf32>
  return %0, %1 : index, index
}

// CHECK-LABEL: @same_value(
// CHECK-NEXT: %0 = tensor.splat %x : tensor<5xf32>
// CHECK-NEXT: return %0 :
func.func @same_value(%x: f32) -> tensor<5xf32> {
  %a = tensor.splat %x : tensor<2xf32>
  %0 = tensor.pad %a low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<2xf32> to tensor<5xf32>
  return %0 : tensor<5xf32>
}

// CHECK-LABEL: @into_the_same_value(
// CHECK-NEXT: %d = tensor.splat %x : tensor<12xf32>
// CHECK-NEXT: %0 = tensor.insert_slice %a into %d[3] [2] [2] : tensor<2xf32> into tensor<12xf32>
// CHECK-NEXT: return %0 :
func.func @into_the_same_value(%a: tensor<2xf32>, %x: f32) -> tensor<12xf32> {
  %p = tensor.pad %a low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<2xf32> to tensor<5xf32>
  %d = tensor.splat %x : tensor<12xf32>
  %0 = tensor.insert_slice %p into %d[1] [5] [2] : tensor<5xf32> into tensor<12xf32>
  return %0 : tensor<12xf32>
}

// CHECK-LABEL: @parts(
// CHECK: %1 = tensor.concat dim(0) %a, %a, %b :
// CHECK-NEXT: return %a, %1 :
func.func @parts(%a: tensor<2xf32>, %b: tensor<3xf32>, %none: tensor<0xf32>)
    -> (tensor<2xf32>, tensor<7xf32>) {
  %0 = tensor.concat dim(0) %none, %a : (tensor<0xf32>, tensor<2xf32>) -> tensor<2xf32>
  %ab = tensor.concat dim(0) %a, %b : (tensor<2xf32>, tensor<3xf32>) -> tensor<5xf32>
  %1 = tensor.concat dim(0) %a, %ab : (tensor<2xf32>, tensor<5xf32>) -> tensor<7xf32>
  return %0, %1 : tensor<2xf32>, tensor<7xf32>
}

// CHECK-LABEL: @sizes_of_parts(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %dim = tensor.dim %a, %c0 : tensor<?x?xf32>
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %0 = arith.addi %dim, %c2 : index
// CHECK-NEXT: %1 = arith.constant 3 : index
// CHECK-NEXT: return %0, %1 :
func.func @sizes_of_parts(%a: tensor<?x?xf32>, %b: tensor<2x3xf32>) -> (index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x = math.exp %a : tensor<?x?xf32>
  %c = tensor.concat dim(0) %x, %b : (tensor<?x?xf32>, tensor<2x3xf32>) -> tensor<?x?xf32>
  %0 = tensor.dim %c, %c0 : tensor<?x?xf32>
  %1 = tensor.dim %c, %c1 : tensor<?x?xf32>
  return %0, %1 : index, index
}

// CHECK-LABEL: @parts_of_one_value(
// CHECK-NEXT: %0 = tensor.splat %x : tensor<5xf32>
// CHECK-NEXT: return %0 :
func.func @parts_of_one_value(%x: f32) -> tensor<5xf32> {
  %a = tensor.splat %x : tensor<2xf32>
  %b = tensor.splat %x : tensor<3xf32>
  %0 = tensor.concat dim(0) %a, %b : (tensor<2xf32>, tensor<3xf32>) -> tensor<5xf32>
  return %0 : tensor<5xf32>
}
