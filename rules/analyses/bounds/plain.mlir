#each = affine_map<(d) -> (d)>

func.func @plain(%m: memref<8xf32>, %t: tensor<8xf32>, %keys: tensor<4xindex>, %n: index, %x: f32)
    -> tensor<4xf32> {
  %c0 = arith.constant 0 : index  // expected-fact: (not (checked _ %m _ _ _ _))
  %c1 = arith.constant 1 : index
  memref.store %x, %m[%n] : memref<8xf32>
  scf.for %i = %c0 to %n step %c1 {
    memref.store %x, %m[%i] : memref<8xf32>
  }
  affine.for %i = 0 to 8 {
    affine.store %x, %m[%i] : memref<8xf32>
  }
  // expected-fact: (not (checked _ %t _ _ _ _))
  %part = tensor.extract_slice %t[4] [4] [1] : tensor<8xf32> to tensor<4xf32>
  %found = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      ins(%keys : tensor<4xindex>) outs(%part : tensor<4xf32>) {
  ^body(%key: index, %old: f32):
    %e = tensor.extract %t[%key] : tensor<8xf32>
    linalg.yield %e : f32
  } -> tensor<4xf32>
  return %found : tensor<4xf32>
}
