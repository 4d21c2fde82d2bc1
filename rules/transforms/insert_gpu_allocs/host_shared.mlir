// flags: --insert-gpu-allocs --gpu-allocs host-shared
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

// CHECK-LABEL: @release
// CHECK-NEXT: gpu.dealloc %m
func.func private @release(%m: !m) {
  memref.dealloc %m : !m
  return
}

// CHECK-LABEL: @with_its_frees
// CHECK-NEXT: %a = gpu.alloc host_shared ()
// CHECK-NEXT: %freed_alike = gpu.alloc host_shared ()
// CHECK-NEXT: %untouched = memref.alloc()
// CHECK-NOT: gpu.memcpy
// CHECK: memref.dealloc %untouched
func.func @with_its_frees(%n: index) {
  %a = memref.alloc() : !m
  %freed_alike = memref.alloc() : !m
  %untouched = memref.alloc() : !m
  gpu.launch_func @k::@look blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !m)
  call @release(%a) : (!m) -> ()
  call @release(%freed_alike) : (!m) -> ()
  memref.dealloc %untouched : !m
  return
}

// CHECK-LABEL: @what_is_returned_stays_on_the_host
// CHECK-NEXT: %a = memref.alloc()
// CHECK-NEXT: %a_gpu = gpu.alloc host_shared ()
// CHECK: gpu.memcpy %a, %a_gpu
// CHECK-NEXT: gpu.dealloc %a_gpu
func.func @what_is_returned_stays_on_the_host(%n: index) -> !m {
  %a = memref.alloc() : !m
  gpu.launch_func @k::@add blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !m, %a : !m)
  return %a : !m
}

// CHECK-LABEL: @freed_with_an_unknown_buffer
// CHECK-NOT: %a = gpu.alloc
// CHECK: memref.dealloc %either
func.func @freed_with_an_unknown_buffer(%given: !m, %n: index, %c: i1) {
  %a = memref.alloc() : !m
  gpu.launch_func @k::@look blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !m)
  %either = arith.select %c, %a, %given : !m
  memref.dealloc %either : !m
  %b = memref.alloc() : !m
  gpu.launch_func @k::@look blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%b : !m)
  %grown = memref.realloc %b : !m to !m
  return
}

// CHECK-LABEL: @registered_until_it_is_freed
// CHECK: gpu.host_register
// CHECK: gpu.host_unregister
// CHECK-NEXT: memref.dealloc %a
// CHECK: gpu.host_unregister
// CHECK-NEXT: memref.dealloc %b
func.func @registered_until_it_is_freed(%cell: memref<!m>, %n: index) {
  %a = memref.alloc() : !m  // expected-remark {{no copy can stand in for %a, so it is registered}}
  %b = memref.alloc() : !m
  memref.store %a, %cell[] : memref<!m>
  memref.store %b, %cell[] : memref<!m>
  gpu.launch_func @k::@add blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !m, %b : !m)
  memref.dealloc %a : !m
  cf.br ^end
^end:
  memref.dealloc %b : !m
  return
}

func.func private @pinned_for_a_while(%n: index) -> !m {
  %a = memref.alloc() : !m
  return %a : !m
}
func.func private @pin_and_unpin(%a: !m, %n: index) {
  %any = memref.cast %a : !m to memref<*xf32>
  gpu.host_register %any : memref<*xf32>
  gpu.host_unregister %any : memref<*xf32>
  %t = gpu.launch_func async @k::@look blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : !m)
  return
}
// CHECK-LABEL: @pin_and_unpin
// CHECK: gpu.host_unregister
// CHECK: gpu.host_register
// CHECK-NEXT: gpu.launch_func
func.func @registered_again(%n: index) {
  %a = call @pinned_for_a_while(%n) : (index) -> !m
  call @pin_and_unpin(%a, %n) : (!m, index) -> ()
  return
}

// Upstream cannot lower this, so the pass need not bring its own work into upstream's form.
func.func @synchronous(%d: !m) {
  gpu.memcpy %d, %d : !m, !m
  return
}
// flags: --disable uninitialized-read
