!row = tensor<8xf32>

func.func @read_only(%t: !row {bufferization.writable = false}, %m: memref<8xf32>, %n: memref<8xf32>,
                     %f: f32, %i: index, %c: i1) -> (!row, !row, !row, !row) {
  // expected-fact: (copies-contents @here 1 %t)
  %a = tensor.insert %f into %t[%i] : !row
  %k = arith.constant dense<1.0> : !row
  %either = arith.select %c, %k, %a : !row
  // expected-fact: (copies-contents @here 1 %either)
  %b = tensor.insert %f into %either[%i] : !row
  // expected-fact: (not (read-only %b))
  // expected-fact: (read-only %lent)
  %lent = bufferization.to_tensor %m restrict : memref<8xf32> to !row
  // expected-fact: (not (read-only %given))
  %given = bufferization.to_tensor %n restrict writable : memref<8xf32> to !row
  return %b, %b, %lent, %given : !row, !row, !row, !row
}

func.func @loops(%t: !row, %u: !row, %f: f32, %n: index, %c: i1) -> (!row, !row) {
  // Only what the body writes is copied, and before the loop.
  // expected-fact: (copies-contents @here 3 %t)
  // expected-fact: (not (out-of-place @here 4 _))
  %r:2 = scf.for %i = %n to %n step %n iter_args(%a = %t, %b = %t) -> (!row, !row) {
    %x = tensor.extract %b[%i] : !row
    // expected-fact: (not (out-of-place @here _ _))
    %w = tensor.insert %x into %a[%i] : !row
    scf.yield %w, %b : !row, !row
  }
  // expected-fact: (out-of-place @here 3 %r#0)
  // expected-fact: (not (out-of-place @here 4 _))
  %s:2 = scf.for %i = %n to %n step %n iter_args(%a = %r#0, %b = %r#0) -> (!row, !row) {
    %v = tensor.insert %f into %a[%i] : !row
    %w = tensor.insert %f into %b[%i] : !row
    // A swap needs no copy.
    // expected-fact: (not (out-of-place @here _ _))
    scf.yield %w, %v : !row, !row
  }
  %y = tensor.extract %s#0[%n] : !row
  // expected-fact: (copies-contents @here 0 %u)
  cf.br ^loop(%u : !row)
^loop(%carried: !row):
  // expected-fact: (not (out-of-place @here _ _))
  %next = tensor.insert %f into %carried[%n] : !row
  cf.cond_br %c, ^loop(%next : !row), ^done
^done:
  return %next, %u : !row, !row
}

func.func private @writes(%t: !row, %other: !row, %f: f32, %i: index) -> !row {
  %x = tensor.extract %other[%i] : !row
  %a = tensor.insert %x into %t[%i] : !row
  return %a : !row
}
func.func private @twice(%t: !row) -> (!row, !row) {
  return %t, %t : !row, !row
}
func.func private @forwards(%t: !row) -> !row {
  %r:2 = call @twice(%t) : (!row) -> (!row, !row)
  return %r#0 : !row
}
func.func private @fresh_twice(%f: f32) -> (!row, !row, !row) {
  %t = tensor.splat %f : !row
  %k = arith.constant dense<1.0> : !row
  return %t, %t, %k : !row, !row, !row
}
func.func private @copies(%t: !row, %f: f32, %i: index) -> (!row, f32) {
  %a = tensor.insert %f into %t[%i] : !row
  %x = tensor.extract %t[%i] : !row
  return %a, %x : !row, f32
}

func.func @calls(%t: !row, %u: !row, %f: f32, %i: index) -> (!row, !row, !row, !row, !row) {
  // expected-fact: (copies-contents @here 0 %t)
  // expected-fact: (not (out-of-place @here 1 _))
  %a = call @writes(%t, %t, %f, %i) : (!row, !row, f32, index) -> !row
  // expected-fact: (not (out-of-place @here _ _))
  %b = call @forwards(%u) : (!row) -> !row
  // expected-fact: (tensor-conflict @here 1 %b %u)
  %c = tensor.insert %f into %b[%i] : !row
  %r:3 = call @fresh_twice(%f) : (f32) -> (!row, !row, !row)
  // expected-fact: (read-only %r#2)
  // expected-fact: (tensor-conflict @here 1 %r#0 %r#1)
  %d = tensor.insert %f into %r#0[%i] : !row
  // expected-fact: (not (out-of-place @here _ _))
  %e:2 = call @copies(%u, %f, %i) : (!row, f32, index) -> (!row, f32)
  // expected-fact: (not (out-of-place @here _ _))
  %g = tensor.insert %f into %e#0[%i] : !row
  return %a, %c, %d, %r#1, %u : !row, !row, !row, !row, !row
}

func.func private @elsewhere(!row, !row {bufferization.access = "read"}, !row {bufferization.access = "write"}) -> !row
func.func private @printMemrefF32(!row)

func.func @declarations(%t: !row, %u: !row, %v: !row, %f: f32, %i: index) -> (!row, !row, !row, !row) {
  // expected-fact: (copies-contents @here 0 %t)
  // expected-fact: (not (out-of-place @here 1 _))
  // expected-fact: (out-of-place @here 2 %v)
  // expected-fact: (not (copies-contents @here 2 _))
  // expected-fact: (read-only %r)
  %r = call @elsewhere(%t, %u, %v) : (!row, !row, !row) -> !row
  // expected-fact: (not (out-of-place @here _ _))
  call @printMemrefF32(%t) : (!row) -> ()
  // expected-fact: (tensor-conflict @here 1 %u %r)
  %w = tensor.insert %f into %u[%i] : !row
  return %t, %w, %v, %r : !row, !row, !row, !row
}

func.func private @writes_a_part(%t: !row, %f: f32, %i: index) {
  %v = tensor.cast %t : !row to !row
  %w = func.call @forwards(%v) : (!row) -> !row
  %a = tensor.insert %f into %w[%i] : !row
  return
}
func.func private @lends_a_copy(%t: !row, %f: f32, %i: index) -> f32 {
  call @writes_a_part(%t, %f, %i) : (!row, f32, index) -> ()
  %x = tensor.extract %t[%i] : !row
  return %x : f32
}
func.func private @views_and_reads(%t: !row, %i: index) -> (!row, f32) {
  %r = scf.for %j = %i to %i step %i iter_args(%a = %t) -> !row {
    scf.yield %a : !row
  }
  %x = tensor.extract %t[%i] : !row
  return %r, %x : !row, f32
}

func.func @writes_behind_views_and_calls(%t: !row, %f: f32, %i: index) -> (!row, !row) {
  // expected-fact: (copies-contents @here 0 %t)
  %x = call @copies_it(%t, %f, %i) : (!row, f32, index) -> f32
  // expected-fact: (not (out-of-place @here _ _))
  %y = call @lends_a_copy(%t, %f, %i) : (!row, f32, index) -> f32
  %r:2 = call @views_and_reads(%t, %i) : (!row, index) -> (!row, f32)
  // expected-fact: (tensor-conflict @here 1 %r#0 %t)
  %a = tensor.insert %f into %r#0[%i] : !row
  return %t, %a : !row, !row
}
func.func private @copies_it(%t: !row, %f: f32, %i: index) -> f32 {
  %x = tensor.extract %t[%i] : !row
  call @writes_a_part(%t, %f, %i) : (!row, f32, index) -> ()
  return %x : f32
}

func.func @a_copy_ends_the_sharing(%t: !row, %f: f32, %i: index) -> (!row, !row) {
  // expected-fact: (not (writing-link @here _ _ _))
  %a = tensor.insert %f into %t[%i] : !row
  // expected-fact: (not (writing-link @here _ _ _))
  %v = tensor.cast %a : !row to !row
  // expected-fact: (not (has-any-strides %k))
  %k = arith.constant dense<1.0> : !row
  return %t, %v : !row, !row
}
