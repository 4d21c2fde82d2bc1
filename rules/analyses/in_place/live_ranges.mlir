!row = tensor<8xf32>
!half = tensor<4xf32>

func.func @branches(%t: !row, %u: !row, %f: f32, %i: index, %c: i1) -> (!row, !row) {
  %r:2 = scf.if %c -> (!row, !row) {
    // expected-fact: (not (out-of-place @here _ _))
    %a = tensor.insert %f into %t[%i] : !row
    // expected-fact: (out-of-place @here 1 %u)
    %b = tensor.insert %f into %u[%i] : !row
    scf.yield %a, %b : !row, !row
  } else {
    scf.yield %t, %t : !row, !row
  }
  scf.if %c {
    %x = tensor.extract %u[%i] : !row
  }
  // On one path the two results are one buffer.
  // expected-fact: (tensor-conflict @here 1 %r#0 %r#1)
  %w = tensor.insert %f into %r#0[%i] : !row
  return %w, %r#1 : !row, !row
}

func.func @next_iteration(%t: !row, %f: f32, %n: index) {
  %e = tensor.empty() : !row
  scf.for %i = %n to %n step %n {
    // expected-fact: (copies-contents @here 1 %t)
    %a = tensor.insert %f into %t[%i] : !row
    %x = tensor.extract %a[%n] : !row
    // expected-fact: (not (out-of-place @here _ _))
    %b = linalg.fill ins(%x : f32) outs(%e : !row) -> !row
  }
  %g = tensor.empty() : !row
  %h = tensor.empty() : !row
  %r = scf.for %i = %n to %n step %n iter_args(%last = %h) -> !row {
    // expected-fact: (tensor-conflict @here 1 %g %last)
    %b = linalg.fill ins(%f : f32) outs(%g : !row) -> !row
    %x = tensor.extract %last[%n] : !row
    scf.yield %b : !row
  }
  return
}

func.func @another_window_next_time(%t: !row, %f: f32, %n: index) {
  scf.for %i = %n to %n step %n {
    %s = tensor.extract_slice %t[%i] [4] [1] : !row to !half
    // expected-fact: (out-of-place @here 1 %s)
    %a = linalg.fill ins(%f : f32) outs(%s : !half) -> !half
    %r = tensor.insert_slice %a into %t[%i] [4] [1] : !half into !row
    %x = tensor.extract %r[%n] : !row
  }
  return
}

func.func @together(%f: f32) {
  %e = tensor.empty() : !row
  scf.forall (%i) in (2) {
    // expected-fact: (out-of-place @here 1 %e)
    %a = linalg.fill ins(%f : f32) outs(%e : !row) -> !row
  }
  return
}

func.func @blocks(%t: !row, %u: !row, %f: f32, %i: index, %c: i1) -> !row {
  cf.cond_br %c, ^write, ^other
^read:
  return %u : !row
^write:
  // expected-fact: (not (out-of-place @here _ _))
  %a = tensor.insert %f into %t[%i] : !row
  // expected-fact: (out-of-place @here 1 %u)
  %b = tensor.insert %f into %u[%i] : !row
  cf.br ^read
^other:
  return %t : !row
}

func.func @later(%t: !row, %u: !row, %v: !row, %f: f32, %i: index, %c: i1) {
  scf.if %c {
    %token = async.execute {
      %x = tensor.extract %t[%i] : !row
      async.yield
    }
  }
  // expected-fact: (out-of-place @here 1 %t)
  %a = tensor.insert %f into %t[%i] : !row
  %m = bufferization.to_buffer %u read_only : !row to memref<8xf32>
  // expected-fact: (tensor-conflict @here 1 %u %m)
  %b = tensor.insert %f into %u[%i] : !row
  // expected-fact: (copies-contents @here 0 %v)
  %n = bufferization.to_buffer %v : !row to memref<8xf32>
  %x = tensor.extract %v[%i] : !row
  return
}

func.func @only_the_shape_or_the_buffer(%t: !row, %u: !row, %h: !half, %f: f32, %i: index) -> !row {
  // expected-fact: (not (live-range %t _ _ _))
  %a = tensor.insert %f into %t[%i] : !row
  %n = tensor.dim %t, %i : !row
  // Nobody reads what the insertion leaves of %u.
  // expected-fact: (not (out-of-place @here _ _))
  %b = tensor.insert %f into %u[%i] : !row
  %c = tensor.insert_slice %h into %u[0] [4] [1] : !half into !row
  return %a : !row
}

func.func @an_unknown_region_may_run_beside_itself(%f: f32) {
  %e = tensor.empty() : !row
  "test.region"() ({
    // expected-fact: (out-of-place @here 1 %e)
    %a = linalg.fill ins(%f : f32) outs(%e : !row) -> !row
    "test.end"() : () -> ()
  }) : () -> ()
  return
}
