// flags: --insert-gpu-allocs
!m = memref<8xf32>
!t = !gpu.async.token
gpu.module @k {
  gpu.func @add(%from: !m, %to: !m) kernel {
    %i = gpu.thread_id x
    %x = memref.load %from[%i] : !m
    %y = memref.atomic_rmw addf %x, %to[%i] : (f32, !m) -> f32
    gpu.return
  }
  gpu.func @look(%at: !m) kernel {
    %i = gpu.thread_id x
    %x = memref.load %at[%i] : !m
    gpu.return
  }
}

// No buffer here can have a shadow.
// expected-fact: (not (shadow-root _))
// CHECK-NOT: _gpu

func.func private @strided(%v: memref<4xf32, strided<[2]>>, %u: memref<*xf32>,
                           %w: memref<4xf32, affine_map<(i) -> (i + 1)>>, %n: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
      threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    "test.use"(%v, %u, %w)
        : (memref<4xf32, strided<[2]>>, memref<*xf32>, memref<4xf32, affine_map<(i) -> (i + 1)>>) -> ()
    gpu.terminator
  }
  return
}
func.func private @overlapping(%a: !m, %b: !m, %n: index) {
  gpu.launch_func @k::@add blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !m, %b : !m)
  return
}
func.func private @later(%a: !m, %t: !t, %n: index) -> !t {
  %u = gpu.launch_func async [%t] @k::@look blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !m)
  return %u : !t
}
func.func private @twice() -> (!m, !m) {
  %a = memref.alloc() : !m
  return %a, %a : !m, !m
}
func.func private @same(%a: !m) -> !m {
  return %a : !m
}
func.func private @keep(%a: !m, %cell: memref<!m>) {
  memref.store %a, %cell[] : memref<!m>
  return
}
func.func private @pick(%a: !m, %c: i1) -> !m {
  %new = memref.alloc() : !m
  %r = arith.select %c, %a, %new : !m
  return %r : !m
}

func.func @across_calls(%n: index, %s: !t, %c: i1) {
  %a = memref.alloc() : !m
  %v = memref.subview %a[0] [4] [2] : !m to memref<4xf32, strided<[2]>>
  %b = memref.alloc() : !m
  %u = memref.cast %b : !m to memref<*xf32>
  %w = memref.alloc() : memref<4xf32, affine_map<(i) -> (i + 1)>>
  call @strided(%v, %u, %w, %n)
      : (memref<4xf32, strided<[2]>>, memref<*xf32>, memref<4xf32, affine_map<(i) -> (i + 1)>>, index) -> ()
  call @overlapping(%a, %a, %n) : (!m, !m, index) -> ()
  gpu.launch_func @k::@look blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !m)
  %t = call @later(%a, %s, %n) : (!m, !t, index) -> !t
  %x, %y = call @twice() : () -> (!m, !m)
  gpu.launch_func @k::@add blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%x : !m, %y : !m)
  %e = memref.alloc() : !m
  %same = call @same(%e) : (!m) -> !m
  %either = call @pick(%same, %c) : (!m, i1) -> !m
  gpu.launch_func @k::@look blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%either : !m)
  return
}

func.func @escapes(%cell: memref<!m>, %n: index, %x: f32) {
  %a = memref.alloc() : !m  // expected-remark {{so it is registered}}
  memref.store %a, %cell[] : memref<!m>
  %b = memref.alloc() : !m
  call @keep(%b, %cell) : (!m, memref<!m>) -> ()
  gpu.launch_func @k::@add blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !m, %b : !m)
  memref.store %x, %b[%n] : !m
  %e = memref.alloc() : !m
  gpu.launch_func @k::@look blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%e : !m)
  %handle = "test.wrap"(%e) : (!m) -> !acme.handle
  gpu.launch_func @k::@look blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%e : !m)
  return
}

func.func @made_in_a_branch(%n: index, %c: i1) {
  %r = scf.if %c -> !m {
    %a = memref.alloc() : !m
    scf.yield %a : !m
  } else {
    %b = memref.alloc() : !m
    scf.yield %b : !m
  }
  gpu.launch_func @k::@look blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%r : !m)
  return
}

func.func @freed_on_the_way(%n: index, %c: i1) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %r = scf.if %c -> !m {
    memref.dealloc %a : !m
    scf.yield %b : !m
  } else {
    scf.yield %a : !m
  }
  gpu.launch_func @k::@look blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%r : !m)
  return
}

func.func @still_running(%n: index, %x: f32, %c: i1) -> !t {
  %a = memref.alloc() : !m
  %s = gpu.launch_func async @k::@add blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !m, %a : !m)
  %y = memref.load %a[%n] : !m  // expected-warning {{async-race}}
  memref.store %x, %a[%n] : !m  // expected-warning {{async-race}}
  %t = gpu.launch_func async [%s] @k::@look blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !m)
  cf.cond_br %c, ^more, ^done
^more:
  %b = memref.alloc() : !m
  %u = gpu.launch_func async @k::@look blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%b : !m)
  cf.br ^done
^done:
  return %t : !t
}

func.func @other_threads(%n: index, %x: f32) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %e = memref.alloc() : !m
  %t = async.execute {
    gpu.launch_func @k::@look blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !m)
    async.yield
  }
  "test.region"() ({
    memref.store %x, %b[%n] : !m
  }) : () -> ()
  gpu.launch_func @k::@look blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%b : !m)
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    memref.store %x, %e[%i] : !m
    gpu.launch_func @k::@look blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%e : !m)
  }
  return
}

func.func private @switch(%device: i32) {
  gpu.set_default_device %device
  return
}
func.func @other_queues_and_devices(%n: index, %p: !gpu.queue, %q: !gpu.queue, %device: i32) {
  %a = memref.alloc() : !m
  gpu.launch_func @k::@look blocks in (%n, %n, %n) threads in (%n, %n, %n) queue %p args(%a : !m)
  gpu.launch_func @k::@look blocks in (%n, %n, %n) threads in (%n, %n, %n) queue %q args(%a : !m)
  %b = memref.alloc() : !m
  call @switch(%device) : (i32) -> ()
  gpu.launch_func @k::@look blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%b : !m)
  return
}

func.func @freed_before_the_download(%n: index, %c: i1) -> !m {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %either = arith.select %c, %a, %b : !m
  %t = gpu.launch_func async @k::@add blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%either : !m, %either : !m)
  "test.keep"(%either) : (!m) -> !acme.handle
  gpu.wait [%t]
  return %either : !m
}

func.func @a_kernel_may_keep_it(%n: index) {
  %a = memref.alloc() : !m
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
      threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    "test.use"(%a) : (!m) -> ()
    gpu.terminator
  }
  return
}

// CHECK-LABEL: @unknown_branches
// CHECK-NOT: _gpu
func.func @unknown_branches(%n: index, %c: i1, %p: !m) {
  %passed = memref.alloc() : !m
  cf.cond_br %c, ^join(%passed : !m), ^other
^other:
  "odd.jump"(%p)[^join] : (!m) -> ()
^join(%r: !m):
  gpu.launch_func @k::@look blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%r : !m)
  cf.cond_br %c, ^inner, ^end
^inner:
  %a = memref.alloc() : !m
  "odd.fork"()[^use, ^end] : () -> ()
^use:
  gpu.launch_func @k::@look blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !m)
  cf.br ^end
^end:
  return
}

// CHECK-LABEL: @from_the_last_iteration
// CHECK-NOT: _gpu
func.func @from_the_last_iteration(%given: !m, %n: index) {
  %last = scf.for %i = %n to %n step %n iter_args(%old = %given) -> !m {
    gpu.launch_func @k::@look blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%old : !m)
    %new = memref.alloc() : !m  // expected-fact: (illegal-root %new)
    scf.yield %new : !m
  }
  return
}
// flags: --disable uninitialized-read
