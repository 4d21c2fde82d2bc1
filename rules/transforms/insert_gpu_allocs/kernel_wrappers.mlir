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

// CHECK-LABEL: @step
// CHECK-NEXT: args(%from : !m, %to : !m)
// CHECK-NEXT: return
func.func private @step(%from: !m, %to: !m, %n: index) {
  gpu.launch_func @k::@add blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%from : !m, %to : !m)
  return
}

// CHECK-LABEL: @shadows_outlast_the_calls
// CHECK: gpu.memcpy %a_gpu, %a
// CHECK-NEXT: scf.for
// CHECK-NEXT: call @step(%a_gpu, %b_gpu, %n)
// CHECK-NEXT: call @step(%b_gpu, %b_gpu, %n)
// CHECK-NEXT: }
// CHECK-NEXT: gpu.memcpy %b, %b_gpu
func.func @shadows_outlast_the_calls(%x: f32, %n: index) -> !m {
  %a = memref.alloca() : !m
  %b = memref.alloc() : !m
  linalg.fill ins(%x : f32) outs(%a : !m)
  scf.for %i = %n to %n step %n {
    func.call @step(%a, %b, %n) : (!m, !m, index) -> ()
    func.call @step(%b, %b, %n) : (!m, !m, index) -> ()
  }
  return %b : !m
}

// Upstream cannot lower this, so the pass need not bring its own work into upstream's form.
func.func @synchronous(%d: !m) {
  gpu.memcpy %d, %d : !m, !m
  return
}
// flags: --disable uninitialized-read
