!t = tensor<4xf32>
func.func @regions(%t: !t, %c: i1, %i: index) {
  affine.for %k = 0 to 4 { }  // expected-fact: (works-on-buffers @here)
  affine.if affine_set<(d0) : (d0 >= 0)>(%i) { }  // expected-fact: (works-on-buffers @here)
  affine.parallel (%k) = (0) to (4) { }  // expected-fact: (works-on-buffers @here)
  memref.alloca_scope { }  // expected-fact: (works-on-buffers @here)
  gpu.warp_execute_on_lane_0(%i)[32] { }  // expected-fact: (works-on-buffers @here)
  scf.index_switch %i default { }  // expected-fact: (works-on-buffers @here)
  scf.if %c { }  // expected-fact: (not (works-on-buffers @here))
  %cast = builtin.unrealized_conversion_cast %t : !t to !t
  %sum = scf.parallel (%k) = (%i) to (%i) step (%i) init (%t) -> !t {
    scf.reduce(%t : !t) {
    ^bb0(%p: !t, %q: !t):
      scf.reduce.return %p : !t
    }
  }
  // expected-fact: (arrives-as-buffer %cast) (arrives-as-buffer %sum) (arrives-as-buffer %q)
  %one = scf.execute_region -> !t {
    scf.yield %t : !t
  }
  %two = scf.execute_region -> !t {
    cf.cond_br %c, ^left, ^right
  ^left:
    scf.yield %t : !t
  ^right:
    scf.yield %t : !t
  }
  // expected-fact: (not (works-on-buffers %one)) (region %two 0 body) (needs-one-exit body)
  return
}

// -----

!t = tensor<4xf32>
func.func @destinations(%t: !t, %u: !t, %x: tensor<f32>, %v: vector<4xf32>, %m: vector<4xi1>,
                        %one: tensor<1xf32>, %i: index) {
  %zero = arith.constant 0 : index
  %whole = vector.transfer_write %v, %t[%zero] {in_bounds = [true]} : vector<4xf32>, !t
  %part = vector.mask %m { vector.transfer_write %v, %t[%i] : vector<4xf32>, !t } : vector<4xi1> -> !t
  // expected-fact: (ignores-operand %whole 1) (seals %part) (spares-a-part _)
  %all = tensor.insert_slice %x into %one[0] [1] [1] : tensor<f32> into tensor<1xf32>
  %some = tensor.insert_slice %x into %t[0] [1] [1] : tensor<f32> into !t
  // expected-fact: (ignores-operand %all 1) (not (ignores-operand %some _))
  %first = linalg.generic {indexing_maps = [affine_map<(d0) -> ()>, affine_map<(d0) -> (d0)>,
                                            affine_map<(d0) -> (0)>], iterator_types = ["reduction"]}
      ins(%x, %u : tensor<f32>, !t) outs(%t : !t) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    linalg.yield %a : f32
  } -> !t
  // expected-fact: (ignores-operand %first 2) (not (overwrites _ %first))
  %into = bufferization.materialize_in_destination %t in %u : (!t, !t) -> !t
  // expected-fact: (insists-on %into %u) (writes-in-place %into %u) (not (insists-on %into %t))
  %r = scf.forall (%k) in (4) shared_outs(%shared = %t) -> !t {
    scf.forall.in_parallel {  // expected-fact: (seals @here) (insists-on _ %shared)
      tensor.parallel_insert_slice %one into %shared[%k] [1] [1] : tensor<1xf32> into !t
    }
  }
  %open = bufferization.alloc_tensor() copy(%t) : !t
  %stated = bufferization.alloc_tensor() copy(%t) {memory_space = 1} : !t
  // expected-fact: (relocatable-copy %open) (not (relocatable-copy %stated))
  return
}

// -----

!t = tensor<4xf32>
func.func private @same(%p: !t) -> !t {
  return %p : !t
}
func.func @functions(%t: !t, %given: (!t) -> !t) {
  %g = func.constant @same : (!t) -> !t
  %r = call_indirect %g(%t) : (!t) -> !t
  %s = call_indirect %given(%t) : (!t) -> !t
  // expected-fact: (nested-value %g %g 0 %p) (nested-value %g %g -1 _) (nested-value %r %g 0 %t) (nested-value %r %g -1 %r)
  // expected-fact: (unknown-producer %given) (not (unknown-producer %g))
  return
}

// -----

!t = tensor<4xf32>
!later = !async.value<!t>
async.func private @plain(%p: !t) -> !later {
  async.return %p : !t  // expected-fact: (outcome _ 0 w) (nested-value @here w 0 %p) (arrives-owned %p)
}
async.func private @signalling(%q: !t) -> (!async.token, !later) {
  async.return %q : !t  // expected-fact: (outcome _ 1 w) (nested-value @here w 0 %q)
}
func.func @futures(%t: !t, %given: !later) {
  %done, %made = async.execute (%given as %inner: !later) -> !later {
    async.yield %t : !t
  }
  %r = async.await %made : !later
  // expected-fact: (nested-value _ %given 0 %inner) (nested-value _ %made 0 %t) (nested-value %r %made 0 %r)
  // expected-fact: (unknown-producer %given) (not (unknown-producer %made))
  %cell = async.runtime.create : !later
  async.runtime.store %t, %cell : !later  // expected-fact: (nested-value @here %cell 0 %t)
  %s = async.runtime.load %cell : !later  // expected-fact: (nested-value @here %cell 0 %s)
  return
}

func.func @forms(%m: memref<2xf32, 3>, %t: tensor<2xf32>, %s: tensor<f32>, %f: f32, %n: index) {
  %near = bufferization.to_tensor %m restrict : memref<2xf32, 3> to tensor<2xf32>
  // expected-fact: (left-to-upstream @here)
  %a = tensor.pad %near low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %f : f32
  } : tensor<2xf32> to tensor<4xf32>
  // expected-fact: (not (left-to-upstream @here))
  %b = tensor.pad %t low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %f : f32
  } : tensor<2xf32> to tensor<4xf32>
  // expected-fact: (not (left-to-upstream @here))
  %c = tensor.pad %t low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %f : f32
  } : tensor<2xf32> to tensor<4xf32>
  %d = linalg.copy ins(%b : tensor<4xf32>) outs(%c : tensor<4xf32>) -> tensor<4xf32>
  %buffer = bufferization.to_buffer %d : tensor<4xf32> to memref<4xf32, 3>
  // expected-fact: (expands-a-scalar @here)
  %open = tensor.expand_shape %s [] output_shape [%n] : tensor<f32> into tensor<?xf32>
  // expected-fact: (not (expands-a-scalar @here))
  %one = tensor.expand_shape %s [] output_shape [1] : tensor<f32> into tensor<1xf32>
  // expected-fact: (not (expands-a-scalar @here))
  %two = tensor.expand_shape %open [[0, 1]] output_shape [%n, 1] : tensor<?xf32> into tensor<?x1xf32>
  // expected-fact: (maps-elements @here)
  // expected-fact: (not (left-to-upstream @here))
  %e = arith.negf %t : tensor<2xf32>
  // expected-fact: (not (maps-elements @here))
  %g = arith.negf %f : f32
  return
}

func.func @no_memref_holds_them(%e: !test.thing) {
  // expected-fact: (unbufferizable-origin @here %s)
  %s = tensor.splat %e : tensor<4x!test.thing>
  // expected-fact: (not (unbufferizable-origin @here _))
  %v = tensor.cast %s : tensor<4x!test.thing> to tensor<?x!test.thing>
  // expected-fact: (not (unbufferizable-origin @here _))
  %a = tensor.empty() : tensor<4x!test.thing>
  // expected-fact: (not (unbufferizable-origin @here _))
  %b = bufferization.alloc_tensor() : tensor<4x!test.thing>
  return
}
