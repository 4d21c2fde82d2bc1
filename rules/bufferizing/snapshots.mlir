func.func private @fills(memref<8xf32>)

func.func @f(%m: memref<8xf32>, %n: memref<8xf32>, %f: f32, %i: index) -> f32 {
  %t = bufferization.to_tensor %m : memref<8xf32> to tensor<8xf32>
  %u = bufferization.to_tensor %n : memref<8xf32> to tensor<8xf32>
  %s = tensor.extract_slice %t[0] [4] [1] : tensor<8xf32> to tensor<4xf32>
  %x = tensor.extract %u[%i] : tensor<8xf32>
  // expected-fact: (snapshot %t @here)
  memref.store %f, %m[%i] : memref<8xf32>
  // expected-fact: (snapshot %t @here)
  call @fills(%m) : (memref<8xf32>) -> ()
  // expected-fact: (snapshot %t @here)
  memref.dealloc %m : memref<8xf32>
  // expected-fact: (not (snapshot %u _))
  memref.store %f, %n[%i] : memref<8xf32>
  %y = tensor.extract %s[%i] : tensor<4xf32>
  return %y : f32
}
