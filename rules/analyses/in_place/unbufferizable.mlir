// flags: --rules unbufferizable.facts
!row = tensor<8xf32>

func.func @unknown(%t: !row, %u: !row, %f: f32, %i: index) -> (!row, !row, !row) {
  // expected-fact: (stays-on-tensors @here)
  // expected-fact: (read-only %r)
  %r = "test.op"(%t) ({
    // expected-fact: (stays-on-tensors @here)
    scf.yield %u : !row
  }) : (!row) -> !row
  // expected-fact: (tensor-conflict @here 1 %t %r)
  %a = tensor.insert %f into %t[%i] : !row
  // expected-fact: (tensor-conflict @here 1 %u %r)
  %b = tensor.insert %f into %u[%i] : !row
  // expected-fact: (kept-because @here %a _)
  test.reads %a
  return %r, %a, %b : !row, !row, !row
}

// expected-fact: (stays-on-tensors @here)
func.func @unknown_branch(%t: !row) -> !row {
  "test.br"(%t)[^next] : (!row) -> ()
^next(%a: !row):
  // expected-fact: (stays-on-tensors @here)
  return %a : !row
}

// expected-fact: (stays-on-tensors @here)
func.func @address_taken(%t: !row) {
  %self = func.constant @address_taken : (!row) -> ()
  // expected-fact: (stays-on-tensors @here)
  call @address_taken(%t) : (!row) -> ()
  return
}

func.func @unfit(%e: !test.thing, %i: index) {
  // expected-fact: (kept-because @here %a _)
  %a = tensor.splat %e : tensor<4x!test.thing>
  // expected-fact: (stays-on-tensors @here)
  %x = tensor.extract %a[%i] : tensor<4x!test.thing>
  // expected-fact: (stays-on-tensors @here)
  %s = tensor.empty() : tensor<4xf32, #sparse_tensor.encoding<{map = (d0) -> (d0 : compressed)}>>
  return
}

func.func @declared(%t: !row, %u: !row, %v: !row, %m: memref<8xf32>, %f: f32, %i: index) -> (!row, !row) {
  // expected-fact: (not (stays-on-tensors @here))
  // expected-fact: (copies-contents @here 0 %t)
  %a = "test.updates"(%t, %u) : (!row, !row) -> !row
  // expected-fact: (ambiguous-destination @here %a)
  %b = "test.updates"(%a, %a) : (!row, !row) -> !row
  // expected-fact: (copies-contents @here 0 %t)
  "test.scribbles"(%t) : (!row) -> ()
  %c:2 = "test.aliases"(%u) : (!row) -> (!row, !row)
  // expected-fact: (tensor-conflict @here 1 %c#0 %c#1)
  %d = tensor.insert %f into %c#0[%i] : !row
  // expected-fact: (read-only %e)
  %e = "test.aliases"(%m) : (memref<8xf32>) -> !row
  // expected-fact: (kept-because @here %g _)
  %g = "test.reads"(%t) : (!row) -> !row
  %token = "test.starts"(%v) : (!row) -> !async.token
  // expected-fact: (out-of-place @here 1 %v)
  %h = tensor.insert %f into %v[%i] : !row
  return %t, %c#1 : !row, !row
}

func.func @no_form_for_memrefs(%t: !row, %i: index, %w: tensor<2x3x3x5xf32>, %o: tensor<6x6x5x2xf32>) {
  // expected-fact: (stays-on-tensors @here)
  %a = builtin.unrealized_conversion_cast %t : !row to tensor<?xf32>
  // expected-fact: (kept-because @here %o _)
  %b = linalg.winograd_filter_transform fmr(F_4_3) ins(%w : tensor<2x3x3x5xf32>) outs(%o : tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32>
  // expected-fact: (stays-on-tensors @here)
  %c = scf.parallel (%j) = (%i) to (%i) step (%i) init (%t) -> !row {
    scf.reduce(%t : !row) {
    ^bb0(%x: !row, %y: !row):
      // expected-fact: (stays-on-tensors @here)
      scf.reduce.return %x : !row
    }
  }
  // expected-fact: (stays-on-tensors @here)
  affine.parallel (%j) = (0) to (4) {}
  // expected-fact: (stays-on-tensors @here)
  gpu.warp_execute_on_lane_0(%i)[32] {}
  // expected-fact: (stays-on-tensors @here)
  vector.warp_execute_on_lane_0(%i)[32] {}
  %d = scf.foreach_thread (%j) in (%i) shared_outs(%shared = %t) -> (!row) {
    scf.foreach_thread.perform_concurrently {
      // expected-fact: (stays-on-tensors @here)
      tensor.parallel_insert_slice %t into %shared[0] [8] [1] : !row into !row  // expected-warning {{thread-race}}
    }
  }
  return
}

// expected-fact: (stays-on-tensors @here)
async.func @of_another_dialect(%t: !row) -> !async.token {
  return
}

func.func @elementwise(%t: !row) {
  // expected-fact: (maps-elements @here)
  // expected-fact: (left-to-upstream @here)
  %a = "test.maps"(%t) : (!row) -> !row
  // expected-fact: (not (maps-elements @here))
  %b = "test.maps"(%t) {buffers} : (!row) -> !row
  // expected-fact: (not (maps-elements @here))
  %c = "test.maps"(%t) {tensors} : (!row) -> !row
  return
}

func.func @each_way_to_be_explained(%t: !row, %u: !row, %f: f32, %i: index) {
  // expected-fact: (not (stays-on-tensors @here))
  %shown = "test.shows"() : () -> !row
  // expected-fact: (not (stays-on-tensors @here))
  %alias = "test.aliases"(%t) : (!row) -> !row
  // expected-fact: (operand-goes-to @here 0 %picked)
  // expected-fact: (not (operand-goes-to @here 1 _))
  %picked = "test.picks"(%t, %u) : (!row, !row) -> !row
  // expected-fact: (not (ambiguous-destination @here _))
  %updated = "test.updates"(%u, %u) {first} : (!row, !row) -> !row
  // expected-fact: (not (stays-on-tensors @here))
  "test.frees"(%updated) : (!row) -> ()
  // expected-fact: (stays-on-tensors @here)
  // expected-fact: (not (kept-because @here _ _))
  "test.op"(%t) : (!row) -> ()
  // expected-fact: (stays-on-tensors @here)
  test.reads %t
  // expected-fact: (not (kept-because @here _ _))
  test.unknown %t
  // expected-fact: (not (maps-elements @here))
  // expected-fact: (not (kept-because @here _ _))
  %written = tensor.insert %f into %picked[%i] : !row
  return
}

// expected-fact: (not (stays-on-tensors @here))
func.func @known_branch(%t: !row, %i: index) {
  cf.br ^next(%t : !row)
^next(%a: !row):
  "test.br"()[^last] : () -> ()
^last(%n: index):
  return
}

// expected-fact: (stays-on-tensors @here)
func.func @a_tensor_from_nowhere() {
  "test.br"()[^next] : () -> ()
^next(%a: !row):
  return
}
