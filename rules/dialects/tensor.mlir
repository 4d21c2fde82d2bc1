!t = tensor<2xf32>
func.func @fresh(%x: f32, %y: f32) {
  %a = tensor.empty() : !t  // expected-fact: (allocates @here %a)
  %b = tensor.from_elements %x, %y : !t  // expected-fact: (allocates @here %b)
  %c = tensor.splat %x : !t  // expected-fact: (allocates @here %c)
  // expected-fact: (allocates @here %d) (region @here 0 body) (loops @here body)
  %d = tensor.generate {
  ^entry(%i: index):
    tensor.yield %x : f32  // expected-fact: (hands @here 0 %x)
  } : !t
  return
}

// -----

!t = tensor<4xf32>
!square = tensor<2x2xf32>
func.func @looks(%t: !t, %square: !square, %shape: tensor<2xindex>, %i: index) {
  %size = tensor.dim %t, %i : !t  // expected-fact: (inspects @here %t) (not (reads @here _))
  %rank = tensor.rank %t : !t  // expected-fact: (inspects @here %t)
  %x = tensor.extract %t[%i] : !t  // expected-fact: (reads @here %t)
  %a = tensor.cast %t : !t to tensor<?xf32>  // expected-fact: (views @here %t %a)
  %b = tensor.collapse_shape %square [[0, 1]] : !square into !t  // expected-fact: (views @here %square %b)
  // expected-fact: (views @here %t %c)
  %c = tensor.expand_shape %t [[0, 1]] output_shape [2, 2] : !t into !square
  %d = tensor.extract_slice %t[0] [2] [1] : !t to tensor<2xf32>  // expected-fact: (views @here %t %d)
  // expected-fact: (views @here %t %e) (reads @here %shape) (not (reads @here %t))
  %e = tensor.reshape %t(%shape) : (!t, tensor<2xindex>) -> !square
  return
}

// -----

!t = tensor<4xf32>
!part = tensor<2xf32>
func.func @destinations(%dest: !t, %part: !part, %indices: tensor<2x1xindex>, %x: f32, %i: index) {
  %a = tensor.insert %x into %dest[%i] : !t  // expected-fact: (updates @here %dest %a)
  // expected-fact: (updates @here %dest %b) (reads @here %part) (not (updates _ %part _))
  %b = tensor.insert_slice %part into %dest[0] [2] [1] : !part into !t
  // expected-fact: (updates @here %dest %c) (reads @here %part) (reads @here %indices)
  %c = tensor.scatter %part into %dest[%indices] scatter_dims([0]) unique : (!part, !t, tensor<2x1xindex>) -> !t
  %d = scf.forall (%j) in (1) shared_outs(%shared = %dest) -> !t {
    scf.forall.in_parallel {
      // expected-fact: (writes @here %shared) (reads @here %part)
      tensor.parallel_insert_slice %part into %shared[0] [2] [1] : !part into !t
    }
  }
  return
}

// -----

!t = tensor<2xf32>
func.func @copies(%a: !t, %b: !t, %indices: tensor<2x1xindex>, %x: f32) {
  // expected-fact: (allocates @here %p) (prefers @here %a %p) (reads @here %a)
  // expected-fact: (region @here 0 body) (loops @here body)
  %p = tensor.pad %a low[1] high[1] {
  ^entry(%i: index):
    tensor.yield %x : f32
  } : !t to tensor<4xf32>
  // expected-fact: (allocates @here %g) (prefers @here %a %g) (reads @here %a) (reads @here %indices)
  // expected-fact: (not (prefers @here %indices _))
  %g = tensor.gather %a[%indices] gather_dims([0]) : (!t, tensor<2x1xindex>) -> !t
  // expected-fact: (allocates @here %c) (prefers @here %a %c) (prefers @here %b %c) (reads @here %a) (reads @here %b)
  %c = tensor.concat dim(0) %a, %b : (!t, !t) -> tensor<4xf32>
  // expected-fact: (prefers @here %b %d) (not (prefers _ %a %d))
  %d = tensor.concat dim(0) %b : (!t) -> !t
  return
}

// -----

!flat = tensor<4xf32>
!tiled = tensor<2x2xf32>
func.func @llvm_20(%flat: !flat, %tiled: !tiled) {
  // expected-fact: (updates @here %tiled %p) (reads @here %flat)
  %p = tensor.pack %flat inner_dims_pos = [0] inner_tiles = [2] into %tiled : !flat -> !tiled
  // expected-fact: (updates @here %flat %u) (reads @here %tiled)
  %u = tensor.unpack %tiled inner_dims_pos = [0] inner_tiles = [2] into %flat : !tiled -> !flat
  return
}
