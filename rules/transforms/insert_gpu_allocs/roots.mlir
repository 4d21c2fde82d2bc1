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

// CHECK-LABEL: @helper
// CHECK-NEXT: %out_gpu = gpu.alloc
// CHECK-NEXT: gpu.memcpy %out_gpu, %out
// CHECK-NEXT: args(%ready : !m, %out_gpu : !m)
// CHECK-NEXT: gpu.memcpy %out, %out_gpu
func.func private @helper(%ready: !m, %out: !m, %n: index) {
  gpu.launch_func @k::@add blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%ready : !m, %out : !m)
  %x = memref.load %out[%n] : !m
  return
}
func.func private @make() -> !m {
  %a = memref.alloc() : !m
  return %a : !m
}
func.func private @print(!m)

// CHECK-LABEL: @caller
// CHECK: gpu.memcpy %a_gpu, %a
// CHECK-NEXT: gpu.launch_func
// CHECK-NEXT: gpu.memcpy %a, %a_gpu
// CHECK: call @print(%a)
func.func @caller(%given: !m, %n: index) {
  %a = call @make() : () -> !m
  call @helper(%given, %a, %n) : (!m, !m, index) -> ()
  gpu.launch_func @k::@add blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%given : !m, %a : !m)
  call @print(%a) : (!m) -> ()
  return
}

// CHECK-LABEL: @dynamic_sizes_and_unknown_operations
// CHECK: %size = memref.dim %a, %axis
// CHECK-NEXT: %a_gpu = gpu.alloc (%size) : memref<2x?xf32>
// CHECK: %view_gpu = memref.cast %a_gpu
// CHECK: memref.cast %view_gpu
// CHECK: gpu.memcpy %a, %a_gpu
// CHECK-NEXT: gpu.memcpy %b, %b_gpu
func.func @dynamic_sizes_and_unknown_operations(%n: index) -> (memref<2x?xf32>, !m) {
  %a = memref.alloc(%n) : memref<2x?xf32>
  %b = memref.alloc() : !m
  %view = memref.cast %a : memref<2x?xf32> to memref<?x?xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
      threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    %inner = memref.cast %view : memref<?x?xf32> to memref<*xf32>
    "test.use"(%inner) : (memref<*xf32>) -> ()
    func.call @mysterious::@deeper(%b) : (!m) -> ()
    func.call @print(%b) : (!m) -> ()
    gpu.terminator
  }
  return %a, %b : memref<2x?xf32>, !m
}

gpu.module @mysterious {
  func.func private @deeper(%m: !m) {
    %any = memref.cast %m : !m to memref<?xf32>
    "test.use"(%any) : (memref<?xf32>) -> ()
    return
  }
  gpu.func @run(%m: !m) kernel {
    func.call @deeper(%m) : (!m) -> ()
    gpu.return
  }
}
// CHECK-LABEL: @unknown_operation_in_a_kernel
// CHECK: gpu.memcpy %a, %a_gpu
func.func @unknown_operation_in_a_kernel(%n: index) -> !m {
  %a = memref.alloc() : !m
  gpu.launch_func @mysterious::@run blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !m)
  return %a : !m
}

// Upstream cannot lower this, so the pass need not bring its own work into upstream's form.
func.func @synchronous(%d: !m) {
  gpu.memcpy %d, %d : !m, !m
  return
}

memref.global "private" constant @table : !m = dense<1.0>
memref.global "private" @sums : !m = dense<0.0>

// CHECK-LABEL: @globals
// CHECK: %global = memref.get_global @sums
// CHECK: gpu.host_register
// CHECK: gpu.memcpy %table_gpu, %table
// CHECK-NEXT: gpu.launch
// CHECK-NOT: gpu.memcpy
// CHECK: return
func.func @globals(%n: index) {
  %table = memref.get_global @table : !m
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
      threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    %sums = memref.get_global @sums : !m
    "test.use"(%table) : (!m) -> ()
    %x = memref.load %sums[%tx] : !m
    gpu.terminator
  }
  return
}

// A caller outside the file may pass one buffer twice, so a copy would miss the store.
// CHECK-LABEL: @may_overlap
// CHECK-NOT: gpu.alloc
// CHECK: return
func.func @may_overlap(%a: !m, %b: !m, %x: f32, %n: index) {
  memref.store %x, %a[%n] : !m
  gpu.launch_func @k::@look blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !m)
  memref.store %x, %b[%n] : !m
  gpu.launch_func @k::@look blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !m)
  return
}
func.func @passes_two(%x: f32, %n: index) {
  %a = memref.alloca() : !m
  %b = memref.alloca() : !m
  call @may_overlap(%a, %b, %x, %n) : (!m, !m, f32, index) -> ()
  return
}
// flags: --disable uninitialized-read
