!row = tensor<8xf32>
!half = tensor<4xf32>

func.func @two_views(%t: !row, %u: !row, %f: f32, %i: index) -> (f32, f32) {
  %read = tensor.extract_slice %t[0] [4] [1] : !row to !half
  %written = tensor.extract_slice %t[2] [4] [1] : !row to !half
  // expected-fact: (tensor-conflict @here 1 %written %read)
  %a = tensor.insert %f into %written[%i] : !half
  %x = tensor.extract %read[%i] : !half
  %first = tensor.extract_slice %u[2] [4] [1] : !row to !half
  %second = tensor.extract_slice %u[0] [4] [1] : !row to !half
  // expected-fact: (tensor-conflict @here 1 %first %second)
  %b = tensor.insert %f into %first[%i] : !half
  %y = tensor.extract %second[%i] : !half
  return %x, %y : f32, f32
}

func.func @views_that_nobody_writes(%t: !row, %i: index) -> f32 {
  %a = tensor.extract_slice %t[0] [4] [1] : !row to !half
  // expected-fact: (not (overlap %a %b _ _))
  %b = tensor.extract_slice %t[2] [4] [1] : !row to !half
  %x = tensor.extract %a[%i] : !half
  return %x : f32
}

func.func private @halves(%f: f32) -> (!half, !half, !half) {
  %t = tensor.splat %f : !row
  %a = tensor.extract_slice %t[0] [4] [1] : !row to !half
  %b = tensor.extract_slice %t[2] [4] [1] : !row to !half
  %c = tensor.splat %f : !half
  return %a, %b, %c : !half, !half, !half
}

func.func @views_from_a_callee(%f: f32, %i: index) -> !half {
  %r:3 = call @halves(%f) : (f32) -> (!half, !half, !half)
  // expected-fact: (not (out-of-place @here _ _))
  %a = tensor.insert %f into %r#2[%i] : !half
  // expected-fact: (tensor-conflict @here 1 %r#0 %r#1)
  %b = tensor.insert %f into %r#0[%i] : !half
  return %r#1 : !half
}

func.func @a_thread_moves_its_slice(%t: !row, %h: !half, %j: index) -> !row {
  %r = scf.forall (%i) in (1) shared_outs(%shared = %t) -> !row {
    %s = tensor.extract_slice %shared[%i] [4] [1] : !row to !half
    %c = tensor.cast %s : !half to !half
    scf.forall.in_parallel {
      // expected-fact: (tensor-conflict @here 0 %c %shared)
      tensor.parallel_insert_slice %c into %shared[%j] [4] [1] : !half into !row
    }
  }
  return %r : !row
}

func.func @needed_on_another_branch(%t: !row, %h: !half, %f: f32, %i: index, %c: i1) {
  %u = tensor.cast %t : !row to !row
  scf.if %c {
    // expected-fact: (not (overlap %v %u _ _))
    %v = tensor.cast %t : !row to !row
    // expected-fact: (not (overlap %a %u _ _))
    // expected-fact: (not (out-of-place @here _ _))
    %a = linalg.fill ins(%f : f32) outs(%v : !row) -> !row
  } else {
    %x = tensor.extract %u[%i] : !row
    %b = tensor.insert_slice %h into %u[0] [4] [1] : !half into !row
    %y = tensor.extract %b[%i] : !row
    %d = linalg.fill ins(%f : f32) outs(%u : !row) -> !row
  }
  return
}

func.func private @writes_the_first(%t: !row, %other: !row, %f: f32) -> (!row, !row) {
  %a = linalg.fill ins(%f : f32) outs(%t : !row) -> !row
  return %a, %other : !row, !row
}

func.func @one_empty_tensor_twice(%f: f32) -> (!row, !row) {
  %e = tensor.empty() : !row
  // expected-fact: (tensor-conflict @here 0 %e %e)
  %r:2 = call @writes_the_first(%e, %e, %f) : (!row, !row, f32) -> (!row, !row)
  return %r#0, %r#1 : !row, !row
}

func.func @values_of_two_moments(%t: !row, %n: index) {
  // expected-fact: (overlap %a %b _ _)
  // expected-fact: (not (overlap %a %r#1 _ _))
  %r:2 = scf.for %i = %n to %n step %n iter_args(%a = %t, %b = %t) -> (!row, !row) {
    scf.yield %a, %b : !row, !row
  }
  return
}
