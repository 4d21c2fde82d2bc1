func.func private @first(%t: tensor<4xf32>, %i: index) -> f32 {
  %m = bufferization.to_buffer %t read_only : tensor<4xf32> to memref<4xf32>
  %x = memref.load %m[%i] : memref<4xf32>
  return %x : f32
}
func.func private @size(%t: tensor<4xf32>) {
  return
}
func.func @over_a_freed_buffer(%f: f32, %i: index) -> tensor<2xf32> {
  %m = memref.alloc() : memref<4xf32>
  linalg.fill ins(%f : f32) outs(%m : memref<4xf32>)
  %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  %in_time = tensor.extract %t[%i] : tensor<4xf32>
  %copy = tensor.insert %f into %t[%i] : tensor<4xf32>
  // expected-note @below {{freed here}}
  memref.dealloc %m : memref<4xf32>
  %fine = tensor.extract %copy[%i] : tensor<4xf32>
  func.call @size(%t) : (tensor<4xf32>) -> ()
  // expected-error @below {{%t is used after the end of its life}}
  %late = func.call @first(%t, %i) : (tensor<4xf32>, index) -> f32
  %half = tensor.extract_slice %t[0] [2] [1] : tensor<4xf32> to tensor<2xf32>
  // expected-error @below {{returns-freed}}
  return %half : tensor<2xf32>
}

// -----
func.func @on_one_path(%c: i1, %other: tensor<4xf32>, %f: f32, %i: index) -> f32 {
  %m = memref.alloc() : memref<4xf32>
  linalg.fill ins(%f : f32) outs(%m : memref<4xf32>)
  %t = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
  %same = tensor.insert %f into %t[%i] : tensor<4xf32>
  %either = arith.select %c, %same, %other : tensor<4xf32>
  memref.dealloc %m : memref<4xf32>
  // expected-warning @below {{use-after-free}}
  %x = tensor.extract %either[%i] : tensor<4xf32>
  return %x : f32
}

// -----
func.func @over_the_stack() -> tensor<4xf32> {
  %m = memref.alloca() : memref<4xf32>
  %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  // expected-error @below {{is on this function's stack}}
  return %t : tensor<4xf32>
}

// -----
func.func private @make(%f: f32) -> tensor<4xf32> {
  %t = tensor.splat %f : tensor<4xf32>
  return %t : tensor<4xf32>
}
func.func @freed_twice(%f: f32, %i: index) {
  %kept = bufferization.alloc_tensor() : tensor<4xf32>
  %t = func.call @make(%f) : (f32) -> tensor<4xf32>
  %m = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  bufferization.dealloc_tensor %t : tensor<4xf32>
  // expected-error @below {{use-after-free}}
  memref.store %f, %m[%i] : memref<4xf32>
  // expected-error @below {{double-free}}
  bufferization.dealloc_tensor %t : tensor<4xf32>
  return
}

// -----
// Each update of a tensor that has two gets a buffer of its own.
func.func @updated_twice(%f: f32, %g: f32) {
  %e = bufferization.alloc_tensor() : tensor<4xf32>
  %a = linalg.fill ins(%f : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %b = linalg.fill ins(%g : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  bufferization.dealloc_tensor %a : tensor<4xf32>
  bufferization.dealloc_tensor %b : tensor<4xf32>
  bufferization.dealloc_tensor %e : tensor<4xf32>
  return
}
