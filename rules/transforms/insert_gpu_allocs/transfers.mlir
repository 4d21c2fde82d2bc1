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

// CHECK-LABEL: @only_what_is_read_or_written
// CHECK-NOT: gpu.memcpy %out_gpu
// CHECK: gpu.memcpy %in_gpu, %in
// CHECK-NEXT: args(%in_gpu : !m, %scratch_gpu : !m)
// CHECK-NEXT: gpu.dealloc %in_gpu
// CHECK-NEXT: args(%scratch_gpu : !m, %out_gpu : !m)
// CHECK-NEXT: gpu.memcpy %out, %out_gpu
// CHECK-NOT: gpu.memcpy
// CHECK: return %out :
func.func @only_what_is_read_or_written(%x: f32, %n: index) -> !m {
  %in = memref.alloc() : !m
  %scratch = memref.alloc() : !m
  %out = memref.alloc() : !m
  linalg.fill ins(%x : f32) outs(%in : !m)
  gpu.launch_func @k::@add blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%in : !m, %scratch : !m)
  gpu.launch_func @k::@add blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%scratch : !m, %out : !m)
  memref.dealloc %in : !m
  return %out : !m
}

// CHECK-LABEL: @each_copy_leaves_the_loop_if_it_can
// CHECK: gpu.memcpy %sum_gpu, %sum
// CHECK-NEXT: scf.for
// CHECK-NEXT: memref.store
// CHECK-NEXT: gpu.memcpy %step_gpu, %step
// CHECK-NEXT: scf.if
// CHECK-NEXT: gpu.launch_func
// CHECK-NEXT: }
// CHECK-NEXT: gpu.launch_func
// CHECK-NEXT: }
// CHECK-NEXT: gpu.memcpy %sum, %sum_gpu
func.func @each_copy_leaves_the_loop_if_it_can(%x: f32, %n: index, %c: i1) -> f32 {
  %step = memref.alloca() : !m
  %sum = memref.alloca() : !m
  linalg.fill ins(%x : f32) outs(%sum : !m)
  scf.for %i = %n to %n step %n {
    memref.store %x, %step[%i] : !m
    scf.if %c {
      gpu.launch_func @k::@add blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%step : !m, %sum : !m)
    }
    gpu.launch_func @k::@add blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%step : !m, %sum : !m)
  }
  %y = memref.load %sum[%n] : !m
  return %y : f32
}

// CHECK-LABEL: @a_lone_branch_keeps_its_copies
// CHECK: scf.if
// CHECK-NEXT: gpu.memcpy %a_gpu, %a
// CHECK-NEXT: gpu.launch_func
// CHECK-NEXT: gpu.memcpy %a, %a_gpu
func.func @a_lone_branch_keeps_its_copies(%x: f32, %n: index, %c: i1) {
  %a = memref.alloca() : !m
  "test.fill"(%a) : (!m) -> ()
  scf.if %c {
    gpu.launch_func @k::@add blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !m, %a : !m)
  }
  %y = "test.sum"(%a) : (!m) -> f32
  return
}

// CHECK-LABEL: @the_host_is_ahead_on_one_path
// CHECK: gpu.launch_func
// CHECK-NEXT: gpu.memcpy %a, %a_gpu
// CHECK: memref.store
// CHECK: gpu.memcpy %a_gpu, %a
// CHECK-NEXT: scf.if
func.func @the_host_is_ahead_on_one_path(%x: f32, %n: index, %c: i1) {
  %a = memref.alloca() : !m
  gpu.launch_func @k::@add blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !m, %a : !m)
  scf.for %i = %n to %n step %n {
    scf.if %c {
      memref.store %x, %a[%n] : !m
    }
  }
  scf.if %c {
    gpu.launch_func @k::@look blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !m)
  }
  return
}

// CHECK-LABEL: @loop_of_branches
// CHECK: gpu.memcpy %a_gpu, %a
// CHECK-NEXT: cf.br ^head
// CHECK-NOT: gpu.memcpy
// CHECK: ^done:
// CHECK-NEXT: gpu.memcpy %a, %a_gpu
// CHECK-NEXT: gpu.dealloc %a_gpu
func.func @loop_of_branches(%x: f32, %n: index, %c: i1) -> !m {
  %a = memref.alloc() : !m
  linalg.fill ins(%x : f32) outs(%a : !m)
  cf.br ^head
^head:
  cf.cond_br %c, ^body, ^done
^body:
  gpu.launch_func @k::@add blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !m, %a : !m)
  scf.if %c {
    gpu.launch_func @k::@look blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !m)
  }
  cf.br ^head
^done:
  return %a : !m
}

// CHECK-LABEL: @the_scope_ends_on_an_edge
// CHECK: gpu.memcpy %a, %a_gpu
// CHECK-NEXT: gpu.dealloc %a_gpu
// CHECK-NEXT: cf.br ^done(%a : !m)
// CHECK: cf.cond_br %c, ^bb1, ^use
// CHECK: ^bb1:
// CHECK-NEXT: gpu.dealloc %a_gpu
func.func @the_scope_ends_on_an_edge(%given: !m, %n: index, %c: i1) -> !m {
  cf.cond_br %c, ^make, ^done(%given : !m)
^use:
  gpu.launch_func @k::@add blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !m, %a : !m)
  cf.br ^done(%a : !m)
^make:
  %a = memref.alloc() : !m
  cf.cond_br %c, ^done(%given : !m), ^use
^done(%r: !m):
  return %r : !m
}

// CHECK-LABEL: @asynchronous_work_stays_so
// CHECK: gpu.memcpy async %a_gpu, %given
// CHECK-NEXT: gpu.launch_func async [%s]
// CHECK-NEXT: gpu.memcpy [%t] %given, %a_gpu
// CHECK-NEXT: gpu.memcpy %a, %a_gpu
// CHECK-NEXT: gpu.dealloc %a_gpu
func.func @asynchronous_work_stays_so(%given: !m, %x: f32, %n: index) -> !m {
  %a = memref.alloc() : !m
  memref.store %x, %a[%n] : !m
  %s = gpu.memcpy async %a, %given : !m, !m
  %t = gpu.launch_func async [%s] @k::@add blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !m, %a : !m)
  gpu.memcpy [%t] %given, %a : !m, !m
  %y = arith.addf %x, %x : f32
  return %a : !m
}

// CHECK-LABEL: @what_the_host_overwrites_is_not_fetched
// CHECK-NOT: gpu.memcpy %a, %a_gpu
// CHECK: return
func.func @what_the_host_overwrites_is_not_fetched(%given: !m, %n: index) {
  %a = memref.alloc() : !m
  gpu.launch_func @k::@add blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !m, %a : !m)
  memref.copy %given, %a : !m to !m
  %t = bufferization.to_tensor %a restrict : !m to tensor<8xf32>
  %y = tensor.extract %t[%n] : tensor<8xf32>
  return
}
// flags: --disable uninitialized-read
