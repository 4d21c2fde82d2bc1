!row = tensor<8xf32>
!half = tensor<4xf32>

func.func @undefined(%t: !half, %f: f32, %i: index, %c: i1) -> (!row, !half, !half, !half, !half) {
  %e = bufferization.alloc_tensor() : !row
  %s = tensor.extract_slice %e[0] [4] [1] : !row to !half
  // expected-fact: (out-of-place @here 1 %s)
  // expected-fact: (not (copies-contents @here _ _))
  %a = tensor.insert %f into %s[%i] : !half
  %either = arith.select %c, %s, %t : !half
  %view = tensor.cast %either : !half to !half
  // expected-fact: (copies-contents @here 1 %view)
  %b = tensor.insert %f into %view[%i] : !half
  %p = ub.poison : !half
  %k = "test.op"(%p) : (!half) -> !half
  // expected-fact: (undefined-contents %p)
  // expected-fact: (not (undefined-contents %k))
  return %e, %a, %b, %view, %k : !row, !half, !half, !half, !half
}

func.func @unread(%t: !row, %f: f32, %i: index) -> (!row, !row) {
  // expected-fact: (out-of-place @here 1 %t)
  // expected-fact: (not (copies-contents @here _ _))
  %a = tensor.insert %f into %t[%i] : !row
  %b = linalg.fill ins(%f : f32) outs(%a : !row) -> !row
  return %t, %b : !row, !row
}

func.func @overwritten(%t: !half, %u: !half, %v: vector<4xf32>, %m: vector<4xi1>, %i: index) -> !half {
  %c0 = arith.constant 0 : index
  // expected-fact: (overwrites @here %a)
  %a = tensor.insert_slice %u into %t[0] [4] [1] : !half into !half
  // expected-fact: (overwrites @here %b)
  %b = vector.transfer_write %v, %a[%c0] : vector<4xf32>, !half
  // expected-fact: (not (overwrites @here _))
  %c = vector.transfer_write %v, %b[%i] : vector<4xf32>, !half
  // expected-fact: (not (overwrites @here _))
  %d = vector.transfer_write %v, %c[%c0], %m : vector<4xf32>, !half
  // expected-fact: (not (overwrites @here _))
  %e = vector.transfer_write %v, %d[%c0] {permutation_map = affine_map<(d0) -> (d0)>} : vector<4xf32>, !half
  %g = vector.mask %m {
    // expected-fact: (not (overwrites @here _))
    vector.transfer_write %v, %e[%c0] : vector<4xf32>, !half
  } : vector<4xi1> -> !half
  // expected-fact: (overwrites @here %h)
  %h = bufferization.materialize_in_destination %u in %g : (!half, !half) -> !half
  // expected-fact: (overwrites @here %j)
  %j = linalg.softmax dimension(0) ins(%u : !half) outs(%h : !half) -> !half
  // expected-fact: (overwrites @here %k)
  // expected-fact: (not (out-of-place @here _ _))
  %k = linalg.map { math.absf } ins(%j : !half) outs(%j : !half)
  return %k : !half
}

#all = affine_map<(d0) -> (d0)>
#even = affine_map<(d0) -> (d0 * 2)>
func.func @bodies(%t: !half, %u: !row, %v: !half, %w: !half) -> (!row, !half, !half) {
  // expected-fact: (not (overwrites @here %r#0))
  // expected-fact: (not (overwrites @here %r#1))
  // expected-fact: (overwrites @here %r#2)
  // expected-fact: (access-order @here 0 "(d0)")
  %r:3 = linalg.generic {indexing_maps = [#all, #even, #all, #all], iterator_types = ["parallel"]}
      ins(%t : !half) outs(%u, %v, %w : !row, !half, !half) {
  ^bb0(%x: f32, %a: f32, %b: f32, %c: f32):
    linalg.yield %x, %b, %x : f32, f32, f32
  } -> (!row, !half, !half)
  return %r#0, %r#1, %r#2 : !row, !half, !half
}

func.func @relayouts(%t: !row, %u: tensor<2x4xf32>, %v: tensor<4x2xf32>, %at: tensor<8x1xindex>) {
  // expected-fact: (overwrites @here %a)
  %a = linalg.pack %t inner_dims_pos = [0] inner_tiles = [4] into %u : !row -> tensor<2x4xf32>
  // expected-fact: (overwrites @here %b)
  %b = linalg.unpack %a inner_dims_pos = [0] inner_tiles = [4] into %t : tensor<2x4xf32> -> !row
  // expected-fact: (overwrites @here %c)
  %c = tensor.pack %b inner_dims_pos = [0] inner_tiles = [4] into %u : !row -> tensor<2x4xf32>
  // expected-fact: (overwrites @here %d)
  %d = tensor.unpack %c inner_dims_pos = [0] inner_tiles = [4] into %t : tensor<2x4xf32> -> !row
  // expected-fact: (overwrites @here %e)
  %e = linalg.transpose ins(%c : tensor<2x4xf32>) outs(%v : tensor<4x2xf32>) permutation = [1, 0]
  // expected-fact: (tensor-conflict @here 1 %d %d)
  %g = tensor.scatter %d into %d[%at] scatter_dims([0]) unique : (!row, !row, tensor<8x1xindex>) -> !row
  // expected-fact: (undefined %h)
  %h = linalg.init_tensor [4] : !half
  // expected-fact: (keeps-order @here)
  %j = tensor.collapse_shape %c [[0, 1]] : tensor<2x4xf32> into !row
  %shape = arith.constant dense<8> : tensor<1xindex>
  // expected-fact: (keeps-order @here)
  %k = tensor.reshape %c(%shape) : (tensor<2x4xf32>, tensor<1xindex>) -> !row
  return
}

func.func @freed_later(%f: f32) -> !row {
  %e = tensor.splat %f : !row
  // expected-fact: (out-of-place @here 1 %e)
  %a = linalg.fill ins(%f : f32) outs(%e : !row) -> !row
  bufferization.dealloc_tensor %e : !row
  return %a : !row
}

func.func @filled_by_threads(%h: !half) -> !row {
  %e = tensor.empty() : !row
  %r = scf.forall (%i) in (2) shared_outs(%shared = %e) -> !row {
    // expected-fact: (not (undefined-contents %shared))
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %h into %shared[%i] [4] [2] : !half into !row
    }
  }
  return %r : !row
}

func.func @an_input_is_also_the_destination(%t: !half, %f: f32) -> (!half, !half, !half) {
  // expected-fact: (out-of-place @here 1 %t)
  // expected-fact: (not (copies-contents @here _ _))
  %a = linalg.exp ins(%t : !half) outs(%t : !half) -> !half
  %e = tensor.empty() : !half
  %b = linalg.fill ins(%f : f32) outs(%e : !half) -> !half
  // What is undefined is not spoiled.
  // expected-fact: (not (needs-contents @here 0 _))
  // expected-fact: (not (undefined-contents %v))
  %c = linalg.exp ins(%e : !half) outs(%a : !half) -> !half
  %v = tensor.cast %t : !half to !half
  return %v, %b, %c : !half, !half, !half
}
// flags: --disable uninitialized-read,returns-freed
