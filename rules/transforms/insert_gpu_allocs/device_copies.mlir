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

// CHECK-LABEL: @ping_pong
// CHECK: gpu.memcpy %a_gpu, %a
// CHECK-NEXT: iter_args(%from = %a, %to = %b, %from_gpu = %a_gpu, %to_gpu = %b_gpu)
// CHECK-NEXT: args(%from_gpu : !m, %to_gpu : !m)
// CHECK-NEXT: scf.yield %to, %from, %to_gpu, %from_gpu
func.func @ping_pong(%x: f32, %n: index) -> f32 {
  %a = memref.alloca() : !m
  %b = memref.alloca() : !m
  linalg.fill ins(%x : f32) outs(%a : !m)
  %r:2 = scf.for %i = %n to %n step %n iter_args(%from = %a, %to = %b) -> (!m, !m) {
    gpu.launch_func @k::@add blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%from : !m, %to : !m)
    scf.yield %to, %from : !m, !m
  }
  %y = memref.load %r#0[%n] : !m
  return %y : f32
}

// CHECK-LABEL: @joins
// CHECK: %s_gpu = arith.select %c, %a_gpu, %b_gpu
// CHECK: %i, %i_gpu = scf.if
// CHECK: cf.br ^next(%i, %i_gpu :
// CHECK: args(%v_gpu : !m)
func.func @joins(%n: index, %c: i1) {
  %a = memref.alloca() : !m
  %b = memref.alloca() : !m
  %s = arith.select %c, %a, %b : !m
  %i = scf.if %c -> !m { scf.yield %s : !m } else { scf.yield %a : !m }
  cf.br ^next(%i : !m)
^next(%v: !m):
  gpu.launch_func @k::@look blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%v : !m)
  return
}

// Upstream cannot lower this, so the pass need not bring its own work into upstream's form.
func.func @synchronous(%d: !m) {
  gpu.memcpy %d, %d : !m, !m
  return
}
// flags: --disable uninitialized-read
