// linalg.pack and linalg.unpack.
// flags: --saturate

// CHECK-LABEL: @unpack_packed(
// CHECK: return %a :
func.func @unpack_packed(%a: tensor<6xf32>, %d: tensor<2x4xf32>, %e: tensor<6xf32>, %x: f32)
    -> tensor<6xf32> {
  %p = linalg.pack %a padding_value(%x : f32) outer_dims_perm = [0] inner_dims_pos = [0]
      inner_tiles = [4] into %d : tensor<6xf32> -> tensor<2x4xf32>
  %0 = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [4] into %e
      : tensor<2x4xf32> -> tensor<6xf32>
  return %0 : tensor<6xf32>
}

// The destination may be shorter than what was packed.
// CHECK-LABEL: @unpack_fewer(
// CHECK: %p = linalg.pack %a inner_dims_pos = [0] inner_tiles = [4] into %d
// CHECK: %0 = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [4] into %e
// CHECK: return %0 :
func.func @unpack_fewer(%a: tensor<?xf32>, %d: tensor<?x4xf32>, %e: tensor<?xf32>)
    -> tensor<?xf32> {
  %p = linalg.pack %a inner_dims_pos = [0] inner_tiles = [4] into %d
      : tensor<?xf32> -> tensor<?x4xf32>
  %0 = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [4] into %e
      : tensor<?x4xf32> -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: @pack_unpacked(
// CHECK: return %a :
func.func @pack_unpacked(%a: tensor<2x4xf32>, %d: tensor<?xf32>, %e: tensor<2x4xf32>, %x: f32)
    -> tensor<2x4xf32> {
  %u = linalg.unpack %a outer_dims_perm = [0] inner_dims_pos = [0] inner_tiles = [4] into %d
      : tensor<2x4xf32> -> tensor<?xf32>
  %c = tensor.cast %u : tensor<?xf32> to tensor<8xf32>
  %0 = linalg.pack %c padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [4] into %e
      : tensor<8xf32> -> tensor<2x4xf32>
  return %0 : tensor<2x4xf32>
}

// CHECK-LABEL: @padding_replaces_the_rest(
// CHECK: %u = linalg.unpack %a inner_dims_pos = [0] inner_tiles = [4] into %d
// CHECK: %0 = linalg.pack %u padding_value(%x :
// CHECK: return %0 :
func.func @padding_replaces_the_rest(%a: tensor<2x4xf32>, %d: tensor<6xf32>, %x: f32)
    -> tensor<2x4xf32> {
  %u = linalg.unpack %a inner_dims_pos = [0] inner_tiles = [4] into %d
      : tensor<2x4xf32> -> tensor<6xf32>
  %0 = linalg.pack %u padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [4] into %a
      : tensor<6xf32> -> tensor<2x4xf32>
  return %0 : tensor<2x4xf32>
}

// CHECK-LABEL: @whole_tiles(
// CHECK-NEXT: %0 = linalg.pack %a outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [2]
// CHECK-NEXT: return %0 :
func.func @whole_tiles(%a: tensor<4x3xf32>, %d: tensor<3x2x2xf32>, %x: f32) -> tensor<3x2x2xf32> {
  %0 = linalg.pack %a padding_value(%x : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0]
      inner_tiles = [2] into %d : tensor<4x3xf32> -> tensor<3x2x2xf32>
  return %0 : tensor<3x2x2xf32>
}

// CHECK-LABEL: @one_value(
// CHECK: %0 = linalg.fill ins(%x : f32) outs(%e : tensor<2x4xf32>) -> tensor<2x4xf32>
// CHECK-NEXT: %1 = arith.constant dense<2.0> : tensor<6xf32>
// CHECK-NEXT: %2 = arith.constant dense<3.0> : tensor<2x4xf32>
// CHECK-NEXT: return %0, %1, %2 :
func.func @one_value(%d: tensor<6xf32>, %e: tensor<2x4xf32>, %x: f32)
    -> (tensor<2x4xf32>, tensor<6xf32>, tensor<2x4xf32>) {
  %f = linalg.fill ins(%x : f32) outs(%d : tensor<6xf32>) -> tensor<6xf32>
  %0 = linalg.pack %f padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [4] into %e
      : tensor<6xf32> -> tensor<2x4xf32>
  %c = arith.constant dense<2.0> : tensor<2x4xf32>
  %1 = linalg.unpack %c inner_dims_pos = [0] inner_tiles = [4] into %d
      : tensor<2x4xf32> -> tensor<6xf32>
  %k = arith.constant dense<3.0> : tensor<8xf32>
  %2 = linalg.pack %k inner_dims_pos = [0] inner_tiles = [4] into %e
      : tensor<8xf32> -> tensor<2x4xf32>
  return %0, %1, %2 : tensor<2x4xf32>, tensor<6xf32>, tensor<2x4xf32>
}

// CHECK-LABEL: @overwritten(
// CHECK-NEXT: %0 = linalg.unpack %a inner_dims_pos = [0] inner_tiles = [4] into %d
// CHECK: return %0 :
func.func @overwritten(%a: tensor<2x4xf32>, %d: tensor<8xf32>, %x: f32) -> tensor<8xf32> {
  %first = arith.constant 0 : index
  %f = tensor.insert %x into %d[%first] : tensor<8xf32>
  %0 = linalg.unpack %a inner_dims_pos = [0] inner_tiles = [4] into %f
      : tensor<2x4xf32> -> tensor<8xf32>
  return %0 : tensor<8xf32>
}
