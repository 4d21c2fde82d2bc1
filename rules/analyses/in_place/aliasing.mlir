func.func private @g(%t: tensor<8xf32>) {
  return
}

func.func @f(%t: tensor<8xf32>, %f: f32, %i: index) -> (tensor<8xf32>, tensor<8xf32>) {
  // expected-fact: (operand-goes-to @here 0 _)
  call @g(%t) : (tensor<8xf32>) -> ()
  // One value is two operands, and each goes its own way.
  // expected-fact: (operand-goes-to @here 3 %a)
  // expected-fact: (not (operand-goes-to @here 3 %b))
  %r:2 = scf.for %j = %i to %i step %i iter_args(%a = %t, %b = %t) -> (tensor<8xf32>, tensor<8xf32>) {
    // expected-fact: (result-in-operand %w 1)
    %w = linalg.copy ins(%a : tensor<8xf32>) outs(%a : tensor<8xf32>) -> tensor<8xf32>
    scf.yield %w, %b : tensor<8xf32>, tensor<8xf32>
  }
  return %r#0, %r#1 : tensor<8xf32>, tensor<8xf32>
}

func.func private @buffer_of(tensor<8xf32> {bufferization.access = "read"}) -> memref<8xf32>

func.func @a_memref_comes_back(%t: tensor<8xf32>, %f: f32, %i: index) -> (tensor<8xf32>, f32) {
  %m = call @buffer_of(%t) : (tensor<8xf32>) -> memref<8xf32>
  // expected-fact: (tensor-conflict @here 1 %t %m)
  %u = tensor.insert %f into %t[%i] : tensor<8xf32>
  %x = memref.load %m[%i] : memref<8xf32>
  return %u, %x : tensor<8xf32>, f32
}
