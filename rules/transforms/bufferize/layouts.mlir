// flags: --bufferize --rules layouts.facts

// CHECK-LABEL: @slices
func.func @slices(%i: index) {
  %t = tensor.empty() : tensor<4x8x16xf32>
  // CHECK: to memref<2x4xf32, strided<[128, 2], offset: 163>>
  %a = tensor.extract_slice %t[1, 2, 3] [2, 1, 4] [1, 1, 2] : tensor<4x8x16xf32> to tensor<2x4xf32>
  // CHECK: to memref<2x2xf32, strided<[128, ?], offset: ?>>
  %b = tensor.extract_slice %a[0, %i] [2, 2] [1, %i] : tensor<2x4xf32> to tensor<2x2xf32>
  // expected-fact: (buffer-stride %c 0 2)
  // expected-fact: (buffer-stride %c 1 128)
  // CHECK: -> memref<4x2xf32, strided<[2, 128], offset: 163>>
  %c = "test.transposes"(%a) : (tensor<2x4xf32>) -> tensor<4x2xf32>
  return
}

// CHECK-LABEL: @broadcast
func.func @broadcast(%m: memref<8xf32, strided<[0]>>, %i: index) {
  %t = bufferization.to_tensor %m restrict : memref<8xf32, strided<[0]>> to tensor<8xf32>
  // CHECK: to memref<2xf32, strided<[0]>>
  %s = tensor.extract_slice %t[%i] [2] [%i] : tensor<8xf32> to tensor<2xf32>
  return
}

// CHECK-LABEL: @reshapes
func.func @reshapes(%any: tensor<4x8xf32>, %shape: tensor<1xindex>, %i: index) {
  %t = tensor.empty() : tensor<4x8xf32>
  // CHECK: into memref<32xf32>
  %dense = tensor.collapse_shape %t [[0, 1]] : tensor<4x8xf32> into tensor<32xf32>
  %rows = tensor.extract_slice %t[1, 0] [2, 8] [1, 1] : tensor<4x8xf32> to tensor<2x8xf32>
  // CHECK: into memref<16xf32, strided<[1], offset: 8>>
  %flat = tensor.collapse_shape %rows [[0, 1]] : tensor<2x8xf32> into tensor<16xf32>
  // CHECK: into memref<4x4xf32, strided<[4, 1], offset: 8>>
  %square = tensor.expand_shape %flat [[0, 1]] output_shape [4, 4] : tensor<16xf32> into tensor<4x4xf32>
  %columns = tensor.extract_slice %t[0, 0] [4, 2] [1, 1] : tensor<4x8xf32> to tensor<4x2xf32>
  // CHECK: memref.copy
  // CHECK: into memref<8xf32>
  %copied = tensor.collapse_shape %columns [[0, 1]] : tensor<4x2xf32> into tensor<8xf32>
  %row = tensor.extract_slice %t[1, 0] [1, %i] [1, 1] : tensor<4x8xf32> to tensor<1x?xf32>
  // CHECK: into memref<?xf32, strided<[?], offset: 8>>
  %open = tensor.collapse_shape %row [[0, 1]] : tensor<1x?xf32> into tensor<?xf32>
  %column = tensor.extract_slice %t[0, 1] [%i, 1] [1, 1] : tensor<4x8xf32> to tensor<?x1xf32>
  // CHECK: into memref<?xf32, strided<[8], offset: 1>>
  %tall = tensor.collapse_shape %column [[0, 1]] : tensor<?x1xf32> into tensor<?xf32>
  %cell = tensor.extract_slice %t[1, 1] [1, 1] [1, 1] : tensor<4x8xf32> to tensor<f32>
  // CHECK: into memref<1xf32, strided<[1], offset: 9>>
  %one = tensor.expand_shape %cell [] output_shape [1] : tensor<f32> into tensor<1xf32>
  // expected-fact: (not (buffer-layout %r _))
  %r = tensor.reshape %any(%shape) : (tensor<4x8xf32>, tensor<1xindex>) -> tensor<32xf32>
  return
}

// CHECK-LABEL: @casts
func.func @casts(%unranked: tensor<*xf32>) {
  %t = tensor.empty() : tensor<8xf32>
  // CHECK: memref<8xf32> to memref<?xf32>
  %a = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %s = tensor.extract_slice %t[2] [4] [1] : tensor<8xf32> to tensor<4xf32>
  // CHECK: to memref<?xf32, strided<[1], offset: 2>>
  %b = tensor.cast %s : tensor<4xf32> to tensor<?xf32>
  // CHECK: to memref<4xf32, strided<[?], offset: ?>>
  %c = tensor.cast %unranked : tensor<*xf32> to tensor<4xf32>
  return
}

// CHECK-LABEL: @joins
// CHECK-SAME: -> memref<?xf32, strided<[1], offset: ?>>
func.func private @joins(%t: tensor<?xf32>, %i: index) -> tensor<?xf32> {
  %r = scf.for %j = %i to %i step %i iter_args(%a = %t) -> tensor<?xf32> {
    %rest = tensor.extract_slice %a[1] [%j] [1] : tensor<?xf32> to tensor<?xf32>
    scf.yield %rest : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}

// The identity reaches the join first, and must leave no trace in the result.
// CHECK-LABEL: @late_stride
// CHECK-SAME: -> memref<8xf32> {
func.func @late_stride(%c: i1) -> tensor<8xf32> {
  %small = tensor.empty() : tensor<2x4xf32>
  %large = tensor.empty() : tensor<8x8xf32>
  %a = tensor.extract_slice %large[0, 0] [4, 8] [1, 1] : tensor<8x8xf32> to tensor<4x8xf32>
  %b = tensor.extract_slice %a[0, 0] [2, 4] [1, 1] : tensor<4x8xf32> to tensor<2x4xf32>
  %either = arith.select %c, %small, %b : tensor<2x4xf32>
  %flat = tensor.collapse_shape %either [[0, 1]] : tensor<2x4xf32> into tensor<8xf32>
  return %flat : tensor<8xf32>
}

func.func @calls(%i: index) {
  %t = tensor.empty(%i) : tensor<?xf32>
  // expected-fact: (buffer-stride %r 0 1)
  // expected-fact: (not (buffer-stride %r -1 _))
  %r = call @joins(%t, %i) : (tensor<?xf32>, index) -> tensor<?xf32>
  return
}

// CHECK-LABEL: @copied_source
func.func @copied_source(%t: tensor<2x4xf32>) -> tensor<2x4xf32> {
  // CHECK: (memref<2x4xf32>) -> memref<4x2xf32, strided<[1, 4]>>
  %v = "test.transposes"(%t) {writes} : (tensor<2x4xf32>) -> tensor<4x2xf32>
  return %t : tensor<2x4xf32>
}

// Upstream would take the first axis of size 1 for the one that is dropped, so a collapse drops it.
// CHECK-LABEL: @like_axes
func.func @like_axes(%m: memref<2x8x2x4x2xf32, strided<[512, 64, 1, 8, 1]>>, %i: index) {
  %t = bufferization.to_tensor %m restrict : memref<2x8x2x4x2xf32, strided<[512, 64, 1, 8, 1]>> to tensor<2x8x2x4x2xf32>
  // CHECK: into memref<?x1x4xf32, strided<[?, 1, 8]>>
  // CHECK: to memref<?x1x4xf32, strided<[64, 1, 8]>>
  %s = tensor.extract_slice %t[0, 0, 0, 0, 0] [1, %i, 1, 4, 1] [1, 1, 1, 1, 1] : tensor<2x8x2x4x2xf32> to tensor<?x1x4xf32>
  return
}

// CHECK-LABEL: @never_returns
func.func @never_returns() -> tensor<8xf32> {
  %r = call @never_returns() : () -> tensor<8xf32>
  // CHECK: to memref<4xf32, strided<[1], offset: 2>>
  %s = tensor.extract_slice %r[2] [4] [1] : tensor<8xf32> to tensor<4xf32>
  return %r : tensor<8xf32>
}

// CHECK-LABEL: @stated
func.func @stated(
    %old: tensor<8xf32> {bufferization.buffer_layout = affine_map<(d0)[s0] -> (d0 * 2 + s0)>},
    %dense: tensor<8xf32> {bufferization.buffer_layout = affine_map<(d0) -> (d0)>},
    %tiled: tensor<2x4xf32> {bufferization.buffer_layout = affine_map<(d0, d1) -> (d1, d0)>}) {
  // CHECK: to memref<4xf32, strided<[2], offset: ?>>
  %a = tensor.extract_slice %old[0] [4] [1] : tensor<8xf32> to tensor<4xf32>
  // CHECK: to memref<4xf32, strided<[1], offset: 1>>
  %b = tensor.extract_slice %dense[1] [4] [1] : tensor<8xf32> to tensor<4xf32>
  // CHECK: memref.copy
  // CHECK: into memref<8xf32>
  %c = tensor.collapse_shape %tiled [[0, 1]] : tensor<2x4xf32> into tensor<8xf32>
  return
}
