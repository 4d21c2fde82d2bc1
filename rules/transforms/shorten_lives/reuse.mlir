!m = memref<4x4xf32>
#same = affine_map<(i, j) -> (i, j)>
#swapped = affine_map<(i, j) -> (j, i)>

func.func @kernels(%x: f32) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %aligned = memref.alloc() {alignment = 64} : !m
  linalg.fill ins(%x : f32) outs(%a : !m)  // expected-fact: (renews @here 1 %a)
  linalg.exp ins(%a : !m) outs(%b : !m)  // expected-fact: (may-take-bytes @here 1 %a)
  linalg.exp ins(%b : !m) outs(%b : !m)  // expected-fact: (may-take-bytes @here 1 %b)
  // expected-fact: (renews @here 1 %aligned) (not (may-take-bytes @here _ _))
  linalg.exp ins(%a : !m) outs(%aligned : !m)
  // expected-fact: (may-take-bytes @here 1 %a)
  linalg.map { math.exp } ins(%a : !m) outs(%b : !m)
  // expected-fact: (renews @here 1 %b) (not (may-take-bytes @here _ _))
  linalg.transpose ins(%a : !m) outs(%b : !m) permutation = [1, 0]
  // expected-fact: (renews @here 1 %b)
  linalg.softmax dimension(1) ins(%a : !m) outs(%b : !m)
  // expected-fact: (not (renews @here _ _))
  linalg.matmul ins(%a, %a : !m, !m) outs(%b : !m)
  // expected-fact: (renews @here 2 %b) (not (may-take-bytes @here _ _))
  linalg.generic {indexing_maps = [#same, #swapped, #same], iterator_types = ["parallel", "parallel"]}
      ins(%a, %a : !m, !m) outs(%b : !m) {
  ^bb0(%p: f32, %q: f32, %old: f32):
    linalg.yield %q : f32
  }
  // expected-fact: (renews @here 1 %b) (not (may-take-bytes @here _ _))
  linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]}
      ins(%a : !m) outs(%b : !m) {
  ^bb0(%p: f32, %old: f32):
    %first = affine.load %a[0, 0] : !m
    linalg.yield %first : f32
  }
  // expected-fact: (not (renews @here _ _))
  linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]}
      outs(%b, %b : !m, !m) {
  ^bb0(%one: f32, %other: f32):
    linalg.yield %x, %x : f32, f32
  }
  memref.dealloc %a : !m
  memref.dealloc %b : !m
  memref.dealloc %aligned : !m
  return
}
