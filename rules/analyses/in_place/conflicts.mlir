!row = tensor<8xf32>
!half = tensor<4xf32>

func.func @read_after_write(%t: !row, %f: f32, %i: index) -> (!row, f32) {
  // expected-fact: (tensor-conflict @here 1 %t %t)
  // expected-fact: (copies-contents @here 1 %t)
  %a = tensor.insert %f into %t[%i] : !row
  %x = tensor.extract %t[%i] : !row
  // expected-fact: (not (out-of-place @here _ _))
  %b = tensor.insert %f into %a[%i] : !row
  %n = tensor.dim %a, %i : !row
  return %b, %x : !row, f32
}

func.func @through_a_view(%t: !row, %f: f32, %i: index) -> (!half, f32) {
  %s = tensor.extract_slice %t[0] [4] [1] : !row to !half
  // expected-fact: (tensor-conflict @here 1 %s %t)
  %a = tensor.insert %f into %s[%i] : !half
  // The copy is a buffer of its own.
  // expected-fact: (not (out-of-place @here _ _))
  %b = tensor.insert %f into %a[%i] : !half
  %x = tensor.extract %t[%i] : !row
  return %b, %x : !half, f32
}

func.func @under_a_view(%t: !row, %f: f32, %i: index) -> (!row, tensor<2x4xf32>) {
  %v = tensor.expand_shape %t [[0, 1]] output_shape [2, 4] : !row into tensor<2x4xf32>
  // expected-fact: (tensor-conflict @here 1 %t %v)
  %a = tensor.insert %f into %t[%i] : !row
  return %a, %v : !row, tensor<2x4xf32>
}

func.func @read_before_the_write(%t: !row, %f: f32, %i: index) -> (!half, f32) {
  %s = tensor.extract_slice %t[0] [4] [1] : !row to !half
  %x = tensor.extract %t[%i] : !row
  // expected-fact: (not (out-of-place @here _ _))
  %a = tensor.insert %f into %s[%i] : !half
  return %a, %x : !half, f32
}

func.func @a_slice_goes_back(%t: !row, %f: f32, %i: index) -> (!row, f32) {
  %c0 = arith.constant 0 : index
  %s = tensor.extract_slice %t[%c0] [4] [1] : !row to !half
  %d = tensor.cast %s : !half to tensor<?xf32>
  // expected-fact: (not (out-of-place @here _ _))
  %a = tensor.insert %f into %d[%i] : tensor<?xf32>
  %b = tensor.cast %a : tensor<?xf32> to !half
  // expected-fact: (not (out-of-place @here _ _))
  %r = tensor.insert_slice %b into %t[0] [4] [1] : !half into !row
  // The slice still lies in the whole.
  // expected-fact: (tensor-conflict @here 1 %r %b)
  %w = tensor.insert %f into %r[%i] : !row
  %x = tensor.extract %b[%i] : !half
  return %w, %x : !row, f32
}

func.func @a_slice_goes_elsewhere(%t: !row, %u: !row, %f: f32, %i: index) -> (!row, !row) {
  %s = tensor.extract_slice %t[0] [4] [1] : !row to !half
  // expected-fact: (tensor-conflict @here 1 %s %t)
  %a = tensor.insert %f into %s[%i] : !half
  %r = tensor.insert_slice %a into %t[2] [4] [1] : !half into !row
  %p = tensor.extract_slice %u[0] [4] [1] : !row to !half
  // expected-fact: (tensor-conflict @here 1 %u %p)
  %q = tensor.insert_slice %p into %u[2] [4] [1] : !half into !row
  return %r, %q : !row, !row
}

func.func @one_destination_after_another(%f: f32, %i: index) -> (f32, !row, !row) {
  %e = tensor.empty() : !row
  %a = linalg.fill ins(%f : f32) outs(%e : !row) -> !row
  %a2 = tensor.insert %f into %a[%i] : !row
  %x = tensor.extract %a2[%i] : !row
  // expected-fact: (not (out-of-place @here _ _))
  %b = linalg.fill ins(%x : f32) outs(%e : !row) -> !row
  // expected-fact: (tensor-conflict @here 1 %e %b)
  // expected-fact: (not (copies-contents @here _ _))
  %c = linalg.fill ins(%f : f32) outs(%e : !row) -> !row
  return %x, %b, %c : f32, !row, !row
}

func.func @within_an_operation(%a: tensor<2x2xf32>, %b: tensor<2x2xf32>) -> tensor<2x2xf32> {
  // expected-fact: (not (out-of-place @here _ _))
  %sum = linalg.add ins(%a, %b : tensor<2x2xf32>, tensor<2x2xf32>) outs(%a : tensor<2x2xf32>) -> tensor<2x2xf32>
  // expected-fact: (copies-contents @here 2 %sum)
  // expected-fact: (not (out-of-place @here 0 _))
  %product = linalg.matmul ins(%sum, %b : tensor<2x2xf32>, tensor<2x2xf32>) outs(%sum : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %product : tensor<2x2xf32>
}

func.func @threads(%t: !row, %u: !row, %v: !row, %f: f32) -> (!row, !row, !row) {
  // expected-fact: (not (out-of-place @here _ _))
  %r:3 = scf.forall (%i) in (2) shared_outs(%a = %t, %b = %u, %c = %v) -> (!row, !row, !row) {
    %s = tensor.extract_slice %a[%i] [4] [2] : !row to !half
    // expected-fact: (not (out-of-place @here _ _))
    %w = linalg.fill ins(%f : f32) outs(%s : !half) -> !half
    %z = tensor.extract_slice %c[%i] [4] [2] : !row to !half
    // Nothing is inserted into %c, so it must stay as it is.
    // expected-fact: (tensor-conflict @here 1 %z %c)
    %y = linalg.fill ins(%f : f32) outs(%z : !half) -> !half
    scf.forall.in_parallel {
      // expected-fact: (not (out-of-place @here _ _))
      tensor.parallel_insert_slice %w into %a[%i] [4] [2] : !half into !row
      // expected-fact: (copies-contents @here 0 %w)
      tensor.parallel_insert_slice %w into %b[%i] [4] [2] : !half into !row
    }
  }
  %q:2 = scf.forall (%i) in (1) shared_outs(%a = %r#0, %b = %r#1) -> (!row, !row) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %b into %a[0] [8] [1] : !row into !row
      // expected-fact: (copies-contents @here 0 %a)
      tensor.parallel_insert_slice %a into %b[0] [8] [1] : !row into !row
    }
  }
  return %q#0, %q#1, %r#2 : !row, !row, !row
}

func.func @two_loops_of_threads(%t: !row, %u: !row, %h: !half) -> !row {
  %r = scf.forall (%i) in (2) shared_outs(%outer = %t) -> !row {
    %s = tensor.extract_slice %outer[%i] [4] [2] : !row to !half
    %e = tensor.empty() : !row
    %q = scf.forall (%j) in (1) shared_outs(%inner = %e) -> !row {
      scf.forall.in_parallel {
        // Only the threads of one loop insert at once.
        // expected-fact: (not (out-of-place @here _ _))
        tensor.parallel_insert_slice %s into %inner[%j] [4] [1] : !half into !row
        // expected-fact: (not (out-of-place @here _ _))
        tensor.parallel_insert_slice %outer into %inner[0] [8] [1] : !row into !row
      }
    }
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %h into %outer[%i] [4] [2] : !half into !row
    }
  }
  %part = tensor.extract_slice %u[0] [4] [1] : !row to !half
  // expected-fact: (not (out-of-place @here 0 _))
  %moved = tensor.insert_slice %part into %u[2] [4] [1] : !half into !row
  return %moved : !row
}

// -----

func.func @threads(%t: tensor<4xi32>, %j: index) -> tensor<4xi32> {
  %r = scf.forall (%i) in (4) shared_outs(%o = %t) -> tensor<4xi32> {
    // expected-fact: (not (reads-shared-output @here _ _))
    %own = tensor.extract_slice %o[%i] [1] [1] : tensor<4xi32> to tensor<1xi32>
    // expected-fact: (not (reads-shared-output @here _ _))
    %n = tensor.dim %o, %j : tensor<4xi32>
    // expected-fact: (reads-shared-output @here 0 %t)
    %other = tensor.extract_slice %o[%j] [1] [1] : tensor<4xi32> to tensor<1xi32>
    // expected-fact: (reads-shared-output @here 0 %t)
    %x = tensor.extract %o[%j] : tensor<4xi32>
    scf.forall.in_parallel {
      // expected-fact: (not (reads-shared-output @here _ _))
      tensor.parallel_insert_slice %other into %o[%i] [1] [1] : tensor<1xi32> into tensor<4xi32>
    }
  }
  return %r : tensor<4xi32>
}

func.func @wrapped(%t: tensor<4xi32>, %x: i32, %i: index) -> (!test.list, tensor<4xi32>) {
  %list = "test.wrap"(%t) : (tensor<4xi32>) -> !test.list
  %u = tensor.insert %x into %t[%i] : tensor<4xi32>  // expected-fact: (out-of-place @here 1 %t)
  return %list, %u : !test.list, tensor<4xi32>
}

#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#last = {indexing_maps = [#all, #row], iterator_types = ["parallel", "reduction"]}
func.func @reductions(%open: tensor<4x?xi32>, %none: tensor<4x0xi32>, %some: tensor<4x2xi32>,
    %t: tensor<4xi32>) {
  // expected-fact: (not (overwrites @here _))
  %a = linalg.generic #last ins(%open : tensor<4x?xi32>) outs(%t : tensor<4xi32>) {
  ^bb0(%x: i32, %old: i32):
    linalg.yield %x : i32
  } -> tensor<4xi32>
  // expected-fact: (not (overwrites @here _))
  %b = linalg.generic #last ins(%none : tensor<4x0xi32>) outs(%t : tensor<4xi32>) {
  ^bb0(%x: i32, %old: i32):
    linalg.yield %x : i32
  } -> tensor<4xi32>
  // expected-fact: (overwrites @here _)
  %c = linalg.generic #last ins(%some : tensor<4x2xi32>) outs(%t : tensor<4xi32>) {
  ^bb0(%x: i32, %old: i32):
    linalg.yield %x : i32
  } -> tensor<4xi32>
  return
}
