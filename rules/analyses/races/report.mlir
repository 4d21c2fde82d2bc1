!m = memref<8xf32>

func.func @two_writers(%x: f32) {
  %d = gpu.alloc () : !m  // expected-note {{%d is allocated here}}
  %any = memref.cast %d : !m to memref<?xf32>  // expected-note {{%any refers to %d}}
  %a = gpu.memset async %d, %x : !m, f32  // expected-note {{this writes %d asynchronously}}
  // expected-warning @below {{%any is written, and earlier work on it may still be running}}
  %b = gpu.memset async %any, %x : memref<?xf32>, f32  // expected-fact: (races %b %a) (unordered %b %a)
  // expected-error @below {{%d is freed with no token to order that after earlier work on it}}
  gpu.dealloc [%b] %d : !m
  return
}

func.func @readers_do_not_race(%from: !m, %a: !m, %b: !m, %x: f32, %i: index) {
  %s = gpu.memcpy async %a, %from : !m, !m
  %t = gpu.memcpy async %b, %from : !m, !m
  %y = memref.load %from[%i] : !m
  gpu.wait [%t]
  memref.store %x, %from[%i] : !m  // expected-error {{%from is written}}
  return
}

func.func @allocation_must_be_done(%x: f32) {
  %d, %t = gpu.alloc async () : !m  // expected-note {{the allocation is asynchronous}}
  gpu.memset %d, %x : !m, f32  // expected-error {{async-race}}
  gpu.memset [%t] %d, %x : !m, f32
  gpu.memset %d, %x : !m, f32
  return
}

func.func @waited_on_one_path(%d: !m, %x: f32, %c: i1) {
  %t = gpu.memset async %d, %x : !m, f32
  scf.if %c {
    gpu.wait [%t]
  }
  gpu.memset %d, %x : !m, f32  // expected-warning {{async-race}}
  return
}

func.func @certain_in_a_branch(%d: !m, %x: f32, %c: i1) {
  %t = gpu.memset async %d, %x : !m, f32
  %u = gpu.wait async [%t]
  scf.if %c {
    gpu.memset %d, %x : !m, f32  // expected-error {{async-race}}
  }
  gpu.wait [%u]
  return
}

func.func @only_the_first_iteration(%d: !m, %x: f32, %n: index) {
  %t = gpu.memset async %d, %x : !m, f32
  scf.for %i = %n to %n step %n {
    gpu.memset %d, %x : !m, f32  // expected-warning {{async-race}}
    gpu.wait [%t]
  }
  return
}

func.func @no_cells(%d: memref<0xf32>, %x: f32) {
  %t = gpu.memset async %d, %x : memref<0xf32>, f32
  gpu.memset %d, %x : memref<0xf32>, f32  // expected-warning {{async-race}}
  return
}

// -----

!m = memref<8xf32>
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @move(%from: !m, %to: !m, %unused: !m, %t: !gpu.async.token) kernel {
      %i = gpu.thread_id x
      %x = memref.load %from[%i] : !m
      memref.store %x, %to[%i] : !m  // expected-note {{it is passed as %to, and used here}}
      gpu.return
    }
  }
  gpu.binary @compiled [#gpu.object<#nvvm.target, "">]

  func.func @what_a_kernel_really_does(%a: !m, %b: !m, %c: !m, %n: index, %k: !gpu.async.token) {
    // expected-fact: (may-access @here %a "read") (may-access @here %b "write") (not (may-access @here %c _))
    %s = gpu.launch_func async @kernels::@move blocks in (%n, %n, %n) threads in (%n, %n, %n)
        args(%a : !m, %b : !m, %c : !m, %k : !gpu.async.token)
    %t = gpu.launch_func async @kernels::@move blocks in (%n, %n, %n) threads in (%n, %n, %n)
        args(%a : !m, %c : !m, %b : !m, %k : !gpu.async.token)
    // A token that is only passed on is not waited for.
    // expected-warning @below {{%b is written}}
    gpu.launch_func @kernels::@move blocks in (%n, %n, %n) threads in (%n, %n, %n)
        args(%a : !m, %b : !m, %a : !m, %s : !gpu.async.token)
    return
  }

  func.func @an_unknown_kernel_at_least_reads(%a: !m, %n: index, %x: f32) {
    %s = gpu.launch_func async @compiled::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !m)
    %t = gpu.launch_func async @compiled::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !m)
    gpu.memset [%t] %a, %x : !m, f32  // expected-warning {{async-race}}
    return
  }

  func.func @region(%a: !m, %n: index, %x: f32) {
    %t = gpu.launch async blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
        threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
      %own = memref.alloca() : !m
      memref.store %x, %own[%tx] : !m
      memref.store %x, %a[%tx] : !m
      gpu.terminator
    }
    gpu.memset %a, %x : !m, f32  // expected-error {{async-race}}
    return
  }
}

// -----

func.func @waited_too_late(%d: memref<8xf32>, %x: f32, %i: index) {
  %c2 = arith.constant 2 : index
  %seen = memref.memory_space_cast %d : memref<8xf32> to memref<8xf32, 1>
  %t = async.execute {
    %j = arith.muli %i, %c2 : index
    memref.store %x, %seen[%j] : memref<8xf32, 1>
    async.yield
  }
  gpu.memset %d, %x : memref<8xf32>, f32  // expected-error {{async-race}}
  async.await %t : !async.token
  return
}

func.func @one_before_and_one_after_a_doubtful_wait(%d: memref<8xf32>, %x: f32, %c: i1) {
  %t = gpu.memset async %d, %x : memref<8xf32>, f32
  gpu.memset %d, %x : memref<8xf32>, f32  // expected-error {{async-race}}
  scf.if %c {
    gpu.wait [%t]
  }
  gpu.memset %d, %x : memref<8xf32>, f32  // expected-warning {{async-race}}
  return
}

func.func @a_chosen_token(%d: memref<8xf32>, %x: f32, %c: i1, %s: !gpu.async.token) {
  %t = gpu.memset async %d, %x : memref<8xf32>, f32
  %either = arith.select %c, %t, %s : !gpu.async.token
  gpu.memset %d, %x : memref<8xf32>, f32  // expected-error {{async-race}}
  %u = gpu.memset async [%either] %d, %x : memref<8xf32>, f32  // expected-warning {{async-race}}
  return
}

// -----

!m = memref<8xf32>
func.func @stack(%d: !m, %c: i1) -> !gpu.async.token {
  %waited = memref.alloca() : !m
  %left = memref.alloca() : !m
  %heap = memref.alloc() : !m
  %s = gpu.memcpy async %waited, %d : !m, !m
  %t = gpu.memcpy async %left, %d : !m, !m  // expected-note {{this writes %left asynchronously}}
  %u = gpu.memcpy async %heap, %d : !m, !m
  gpu.wait [%s]
  return %t : !gpu.async.token  // expected-warning {{the life of %left ends here}}
}

func.func @said_once(%d: !m, %i: index) {
  %a = memref.alloca() : !m
  %t = gpu.memcpy async %a, %d : !m, !m
  %x = memref.load %a[%i] : !m  // expected-error {{async-race}}
  return
}

func.func @scope(%d: !m) {
  %outer = memref.alloca() : !m
  %t = memref.alloca_scope -> !gpu.async.token {
    %inner = memref.alloca() : !m
    %s = gpu.memcpy async %inner, %outer : !m, !m
    memref.alloca_scope.return %s : !gpu.async.token  // expected-warning {{the life of %inner ends}}
  }
  gpu.wait [%t]
  return
}

func.func @stack_of_a_task(%d: !m) -> !async.token {
  %done = async.execute {
    %own = memref.alloca() : !m
    %t = gpu.memcpy async %own, %d : !m, !m
    gpu.wait [%t]
    async.yield
  }
  return %done : !async.token
}
