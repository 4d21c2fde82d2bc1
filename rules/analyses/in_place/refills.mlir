func.func @shared(%x: f32, %y: f32, %i: index) -> (tensor<4xf32>, tensor<4xf32>) {
  %e = tensor.empty() : tensor<4xf32>
  // expected-fact: (needless-fill @here %f)
  %f = linalg.fill ins(%x : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  // expected-fact: (fills-again @here 1 %f)
  %a = tensor.insert %y into %f[%i] : tensor<4xf32>
  // expected-fact: (fills-again @here 1 %f)
  %b = tensor.insert %x into %f[%i] : tensor<4xf32>
  return %a, %b : tensor<4xf32>, tensor<4xf32>
}

func.func @read_too(%x: f32, %y: f32, %i: index) -> (tensor<4xf32>, tensor<4xf32>) {
  %e = tensor.empty() : tensor<4xf32>
  // expected-fact: (not (needless-fill @here %f))
  %f = linalg.fill ins(%x : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  // expected-fact: (fills-again @here 1 %f)
  %a = tensor.insert %y into %f[%i] : tensor<4xf32>
  return %a, %f : tensor<4xf32>, tensor<4xf32>
}

func.func @dynamic(%n: index, %x: f32, %y: f32, %i: index) -> (tensor<?xf32>, tensor<?xf32>) {
  %e = tensor.empty(%n) : tensor<?xf32>
  %f = linalg.fill ins(%x : f32) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  // expected-fact: (fills-again @here 1 %f)
  %a = tensor.insert %y into %f[%i] : tensor<?xf32>
  // expected-fact: (not (out-of-place @here 1 %f))
  %b = tensor.insert %x into %f[%i] : tensor<?xf32>
  return %a, %b : tensor<?xf32>, tensor<?xf32>
}

func.func @promised(%x: f32, %t: tensor<4xf32>, %i: index) -> (tensor<4xf32>, tensor<4xf32>) {
  %e = tensor.empty() : tensor<4xf32>
  // expected-fact: (not (needless-fill @here %f))
  %f = linalg.fill ins(%x : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %a = tensor.insert %x into %f[%i] : tensor<4xf32>
  %b = bufferization.materialize_in_destination %t in %f : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %a, %b : tensor<4xf32>, tensor<4xf32>
}

func.func @exposed(%x: f32, %i: index) -> tensor<4xf32> {
  %e = tensor.empty() : tensor<4xf32>
  // expected-fact: (not (needless-fill @here %f))
  %f = linalg.fill ins(%x : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %a = tensor.insert %x into %f[%i] : tensor<4xf32>
  %m = bufferization.to_buffer %f : tensor<4xf32> to memref<4xf32>
  return %a : tensor<4xf32>
}

func.func @from_a_tensor(%x: tensor<f32>, %y: f32, %i: index) -> (tensor<4xf32>, tensor<4xf32>) {
  %e = tensor.empty() : tensor<4xf32>
  %f = linalg.fill ins(%x : tensor<f32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  // expected-fact: (not (fills-again @here 1 %f))
  %a = tensor.insert %y into %f[%i] : tensor<4xf32>
  return %a, %f : tensor<4xf32>, tensor<4xf32>
}
