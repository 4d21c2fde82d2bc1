!t = tensor<4xf32>
func.func private @declared(!t, !t {bufferization.access = "read"}) -> !t
func.func private @reader(%read: !t, %i: index) -> f32 {
  %x = tensor.extract %read[%i] : !t
  return %x : f32
}
func.func private @writer(%written: !t, %x: f32, %i: index) -> !t {
  %r = tensor.insert %x into %written[%i] : !t
  return %r : !t  // expected-fact: (crosses-as-memref @here %r) (not (passes-borrowed @here %r)) (not (may-outlive-op @here _))
}
func.func @signatures(%a: !t, %b: !t, %c: !t, %d: !t, %e: !t {bufferization.writable = false},
                      %laid: !t {bufferization.buffer_layout = affine_map<(d0) -> (d0)>},
                      %g: (!t) -> (), %x: f32, %i: index) -> !t {
  %y = call @reader(%a, %i) : (!t, index) -> f32  // expected-fact: (passes-borrowed @here %a) (arrives-borrowed %read)
  %w = call @writer(%b, %x, %i) : (!t, f32, index) -> !t
  // expected-fact: (arrives-owned %written) (arrives-owned %b) (arrives-owned %w) (not (arrives-owned %a))
  %u = call @declared(%w, %a) : (!t, !t) -> !t
  // expected-fact: (arrives-as-buffer %u) (not (arrives-owned %u)) (declared-access p "read") (arrives-borrowed p)
  call_indirect %g(%c) : (!t) -> ()
  bufferization.dealloc_tensor %d : !t
  // expected-fact: (arrives-owned %c) (arrives-owned %d) (arrives-borrowed %e) (not (arrives-owned %e))
  // expected-fact: (stated-layout %laid _) (not (stated-layout %a _))
  return %e : !t
}

// -----

!t = tensor<4xf32>
func.func @branches(%a: !t, %b: !t, %x: f32, %i: index) {
  %view = tensor.cast %a : !t to !t
  cf.br ^next(%view, %b : !t, !t)  // expected-fact: (passes-borrowed @here %view) (not (passes-borrowed @here %b))
^next(%p: !t, %q: !t):
  %w = tensor.insert %x into %q[%i] : !t
  // expected-fact: (arrives-borrowed %p) (not (arrives-owned %p)) (arrives-owned %q)
  "my.jump"(%w)[^last] : (!t) -> ()
^last(%unknown: !t):
  return  // expected-fact: (not (arrives-as-buffer %unknown))
}

// -----

!t = tensor<4xf32>
func.func @loops(%a: !t, %outer: !t, %sliced: !t, %chosen: !t, %yielded: !t, %read: !t, %dest: !t,
                 %c: i1, %x: f32, %i: index) -> (!t, !t) {
  %r = affine.for %k = 0 to 4 iter_args(%p = %a) -> !t {
    scf.if %c {
      %w = tensor.insert %x into %outer[%i] : !t  // expected-fact: (must-not-write @here %outer)
    }
    %s = tensor.cast %sliced : !t to !t  // expected-fact: (must-not-write @here %sliced)
    %t = arith.select %c, %chosen, %s : !t  // expected-fact: (must-not-write @here %chosen)
    %v = tensor.cast %read : !t to !t
    %m = bufferization.materialize_in_destination %v in %dest : (!t, !t) -> !t
    %u = tensor.insert %x into %t[%i] : !t
    // expected-fact: (not (must-not-write _ %read)) (not (must-not-write _ %t)) (not (must-not-write _ %dest))
    affine.yield %yielded : !t  // expected-fact: (must-not-write @here %yielded) (crosses-as-memref @here %yielded)
  }
  // expected-fact: (arrives-owned %p) (arrives-owned %r) (crosses-as-memref %r %a)
  %known = scf.for %k = %i to %i step %i iter_args(%q = %outer) -> !t {
    %w = tensor.insert %x into %a[%i] : !t  // expected-fact: (not (must-not-write @here _))
    scf.yield %q : !t
  }
  // expected-fact: (not (arrives-as-buffer %known))
  return %r, %known : !t, !t
}

// -----

!t = tensor<4xf32>
func.func private @g(!t) -> !t
func.func private @sink(!t)
func.func @overwritten(%a: !t, %b: !t, %d: !t, %c: i1, %x: f32) -> (!t, !t) {
  %r = call @g(%a) : (!t) -> !t  // expected-fact: (passes-copy @here %a)
  call @sink(%a) : (!t) -> ()  // expected-fact: (not (passes-copy @here _))
  %late = linalg.fill ins(%x : f32) outs(%a : !t) -> !t
  %early = linalg.fill ins(%x : f32) outs(%b : !t) -> !t
  %s = call @g(%early) : (!t) -> !t  // expected-fact: (not (passes-copy @here _))
  scf.if %c {
    %again = linalg.fill ins(%x : f32) outs(%d : !t) -> !t
    %t = func.call @g(%again) : (!t) -> !t  // expected-fact: (passes-copy @here %again)
    %new = tensor.empty() : !t
    %first = linalg.fill ins(%x : f32) outs(%new : !t) -> !t
    %u = func.call @g(%first) : (!t) -> !t  // expected-fact: (not (passes-copy @here _))
  }
  %whole = tensor.splat %x : tensor<8xf32>
  %part = tensor.extract_slice %whole[0] [4] [1] : tensor<8xf32> to !t
  %view = tensor.cast %part : !t to !t
  %lost = call @g(%view) : (!t) -> !t  // expected-fact: (passes-copy @here %view)
  %back = call @g(%part) : (!t) -> !t  // expected-fact: (not (passes-copy @here _))
  %put = tensor.insert_slice %back into %whole[0] [4] [1] : !t into tensor<8xf32>
  %e = tensor.empty() : !t
  return %e, %e : !t, !t  // expected-fact: (passes-copy @here %e)
}

// -----

!t = tensor<4xf32>
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @run(%p: !t) kernel {
      gpu.return
    }
  }
  async.func private @later(%q: !t) -> !async.value<!t> {
    async.return %q : !t
  }
  func.func @launch(%n: index) {
    %a = bufferization.alloc_tensor() {memory_space = 1} : !t
    gpu.launch_func @kernels::@run blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !t)
    // expected-fact: (space %p "1") (arrives-owned %p) (crosses-as-memref _ %a)
    %future = async.call @later(%a) : (!t) -> !async.value<!t>  // expected-fact: (may-outlive-op @here %a)
    return
  }
}

// -----

// The write that insisted on the view has become a copy, so the view must not be written either.
func.func @gives_up_its_place(%outer: tensor<4xi32>, %new: tensor<4xi32>, %x: i32, %i: index) {
  affine.for %k = 0 to 4 {
    %view = tensor.cast %outer : tensor<4xi32> to tensor<?xi32>  // expected-fact: (must-not-write %view %outer)
    %written = tensor.insert %x into %view[%i] : tensor<?xi32>
    %again = tensor.cast %view : tensor<?xi32> to tensor<4xi32>
    %r = bufferization.materialize_in_destination %new in %again : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  }
  return
}

// -----

func.func @keeps_its_place(%m: memref<4xi32>, %new: tensor<?xi32>) {
  %outer = bufferization.to_tensor %m restrict writable : memref<4xi32> to tensor<4xi32>
  affine.for %k = 0 to 4 {
    %view = tensor.cast %outer : tensor<4xi32> to tensor<?xi32>  // expected-fact: (keeps-destination %view %outer)
    %r = bufferization.materialize_in_destination %new in %view : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
  }
  return
}

// -----

!t = tensor<4xf32>
func.func private @writes(!t) -> i32
func.func private @two(!t) -> (!t, !t)
func.func @what_crosses(%returned: !t, %passed: !t, %read: !t, %n: index, %x: f32) -> !t {
  %r = scf.for %i = %n to %n step %n iter_args(%inner = %read) -> !t {
    scf.yield %inner : !t  // expected-fact: (not (crosses-as-memref @here _)) (not (arrives-as-buffer %inner))
  }
  // expected-fact: (not (may-outlive-op @here _))
  %code = call @writes(%passed) : (!t) -> i32
  // expected-fact: (not (arrives-as-buffer %code)) (arrives-owned %passed) (arrives-owned %returned)
  // expected-fact: (not (arrives-owned %r))
  %whole = tensor.splat %x : tensor<8xf32>  // expected-fact: (not (arrives-owned %whole))
  %part = tensor.extract_slice %whole[0] [4] [1] : tensor<8xf32> to !t
  // The second result may be the slice too.
  %both:2 = call @two(%part) : (!t) -> (!t, !t)  // expected-fact: (passes-copy @here %part)
  %put = tensor.insert_slice %both#0 into %whole[0] [4] [1] : !t into tensor<8xf32>
  return %returned : !t
}

func.func @given_to_a_block(%t: !t, %x: f32) {
  cf.br ^next(%t : !t)  // expected-fact: (passes-copy @here %t)
^next(%given: !t):
  %e = tensor.empty() : !t
  %code = call @writes(%e) : (!t) -> i32  // expected-fact: (not (passes-copy @here _))
  %late = linalg.fill ins(%x : f32) outs(%t : !t) -> !t
  return
}

func.func @given_in_each_round(%t: !t, %x: f32, %i: index) {
  %e = tensor.empty() : !t
  affine.for %k = 0 to 4 {
    %code = func.call @writes(%t) : (!t) -> i32  // expected-fact: (must-not-write @here %t)
    %y = tensor.extract %t[%i] : !t  // expected-fact: (not (must-not-write @here _))
    %f = linalg.fill ins(%x : f32) outs(%e : !t) -> !t  // expected-fact: (not (first-touch @here _))
  }
  return
}

async.func private @goes_on_beside_its_caller(%t: !t) -> !async.token {
  async.return  // expected-fact: (arrives-owned %t)
}
