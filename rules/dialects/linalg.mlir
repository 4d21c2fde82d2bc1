!t = tensor<4xf32>
#id = affine_map<(i) -> (i)>
#scalar = affine_map<(i) -> ()>
func.func @generic(%in: !t, %x: f32, %written: !t, %summed: !t) {
  // expected-fact: (updates @here %written %r) (updates @here %summed %s) (not (updates _ %written %s))
  // expected-fact: (writes @here %written) (writes @here %summed) (not (writes @here %in))
  // expected-fact: (reads @here %in) (reads @here %summed) (not (reads @here %written)) (not (reads @here %x))
  // expected-fact: (region @here 0 body) (loops @here body)
  %r, %s = linalg.generic {indexing_maps = [#id, #scalar, #id, #id], iterator_types = ["parallel"]}
      ins(%in, %x : !t, f32) outs(%written, %summed : !t, !t) {
  ^entry(%a: f32, %b: f32, %c: f32, %d: f32):
    %sum = arith.addf %b, %d : f32
    linalg.yield %a, %sum : f32, f32  // expected-fact: (hands @here 0 %a) (hands @here 1 %sum)
  } -> (!t, !t)
  return
}

// -----

!t = tensor<4x4xf32>
func.func @named(%a: !t, %b: !t, %c: !t, %x: f32, %m: memref<4xf32>) {
  // expected-fact: (updates @here %c %r) (writes @here %c) (not (writes @here %a))
  // expected-fact: (reads @here %a) (reads @here %b) (reads @here %c)
  %r = linalg.matmul ins(%a, %b : !t, !t) outs(%c : !t) -> !t
  // expected-fact: (updates @here %c %s) (not (reads @here _))
  %s = linalg.fill ins(%x : f32) outs(%c : !t) -> !t
  // expected-fact: (updates @here %c %t) (reads @here %a) (not (reads @here %c))
  %t = linalg.copy ins(%a : !t) outs(%c : !t) -> !t
  // expected-fact: (writes @here %m) (not (updates @here _ _))
  linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
  // expected-fact: (not (pure "func.return"))
  return
}

// -----

!t = tensor<4xf32>
!point = tensor<f32>
func.func @map_and_reduce(%a: !t, %b: !t, %dest: !t, %sum: !point, %product: !point) {
  // expected-fact: (updates @here %dest %m) (reads @here %a) (reads @here %b) (not (reads @here %dest))
  // expected-fact: (region @here 0 body) (loops @here body)
  %m = linalg.map ins(%a, %b : !t, !t) outs(%dest : !t) (%x: f32, %y: f32, %unused: f32) {
    linalg.yield %x : f32
  }
  // expected-fact: (reads @here %dest)
  %n = linalg.map ins(%a : !t) outs(%dest : !t) (%x: f32, %init: f32) {
    linalg.yield %init : f32
  }
  // expected-fact: (updates @here %sum %r) (updates @here %product %s) (not (updates _ %sum %s))
  // expected-fact: (reads @here %a) (reads @here %b) (reads @here %sum) (reads @here %product)
  // expected-fact: (region @here 0 body) (loops @here body) (not (writes @here %a))
  %r, %s = linalg.reduce ins(%a, %b : !t, !t) outs(%sum, %product : !point, !point) dimensions = [0]
      (%x: f32, %y: f32, %u: f32, %v: f32) {
    %0 = arith.addf %x, %u : f32
    %1 = arith.mulf %y, %v : f32
    linalg.yield %0, %1 : f32, f32
  }
  return
}

// -----

!t = tensor<4x4xf32>
!flat = tensor<16xf32>
func.func @one_input(%in: !t, %dest: !t, %flat: !flat) {
  // expected-fact: (updates @here %dest %a) (reads @here %in) (not (reads @here %dest))
  %a = linalg.transpose ins(%in : !t) outs(%dest : !t) permutation = [1, 0]
  // expected-fact: (updates @here %dest %b) (reads @here %in) (not (reads @here %dest))
  %b = linalg.softmax dimension(1) ins(%in : !t) outs(%dest : !t) -> !t
  // expected-fact: (updates @here %dest %c) (reads @here %flat) (not (reads @here %dest))
  %c = linalg.pack %flat inner_dims_pos = [0] inner_tiles = [4] into %dest : !flat -> !t
  // expected-fact: (updates @here %flat %d) (reads @here %in) (not (reads @here %flat))
  %d = linalg.unpack %in inner_dims_pos = [0] inner_tiles = [4] into %flat : !t -> !flat
  return
}

// -----

func.func @llvm_15() {
  %r = linalg.init_tensor [4] : tensor<4xf32>  // expected-fact: (allocates @here %r)
  return
}

// -----

// A memref is written, but no result stands for it.
#id = affine_map<(i) -> (i)>
func.func @mixed_destinations(%m: memref<4xf32>, %t: tensor<4xf32>, %x: f32) {
  // expected-fact: (writes @here %m) (not (updates @here %m _))
  %r = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
      outs(%m, %t : memref<4xf32>, tensor<4xf32>) {
  ^entry(%a: f32, %b: f32):
    linalg.yield %x, %x : f32, f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @contents(%c: memref<4xi1>, %a: memref<4xf32>, %b: memref<4xf32>, %w: memref<1xf32>) {
  // expected-fact: (ignores-contents @here %a)
  linalg.select ins(%c, %a, %a : memref<4xi1>, memref<4xf32>, memref<4xf32>) outs(%b : memref<4xf32>)
  // expected-fact: (not (reads-whole @here %a))
  linalg.conv_1d ins(%a, %w : memref<4xf32>, memref<1xf32>) outs(%b : memref<4xf32>)
  return
}
