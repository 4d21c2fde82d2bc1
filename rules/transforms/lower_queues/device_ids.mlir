// flags: --lower-queues --device-number left=4
!m = memref<4xf32>

// CHECK-LABEL: @queue_in_a_signature(%on: i32, %x: f32) -> i32
// CHECK-NEXT: gpu.set_default_device %on
// CHECK-NOT: gpu.set_default_device
// CHECK: gpu.memset
func.func @queue_in_a_signature(%on: !gpu.queue, %x: f32) -> !gpu.queue {
  %d = gpu.alloc () queue %on : !m
  gpu.memset %d, %x : !m, f32
  return %on : !gpu.queue
}

// -----

!m = memref<4xf32>

// CHECK-LABEL: @inner(
// CHECK-NEXT: memref.get_global @argument_device
// CHECK-NEXT: %device = memref.load
// CHECK-NEXT: gpu.set_default_device %device
func.func private @inner(%d: !m, %x: f32) {
  gpu.memset %d, %x : !m, f32
  return
}
func.func private @outer(%d: !m, %x: f32) {
  call @inner(%d, %x) : (!m, f32) -> ()
  return
}
// CHECK-LABEL: @callers_leave_the_device
// CHECK: arith.constant 4 : i32
// CHECK: memref.store %any,
// CHECK-NEXT: call @outer(%b
func.func @callers_leave_the_device(%any: !gpu.queue, %host: !m, %x: f32) {
  %left = gpu.create_queue "left"
  %idle = gpu.create_queue "never used"
  %a = gpu.alloc () queue %left : !m
  %b = gpu.alloc () queue %any : !m
  call @outer(%a, %x) : (!m, f32) -> ()
  call @outer(%b, %x) : (!m, f32) -> ()
  call @outer(%host, %x) : (!m, f32) -> ()
  gpu.destroy_queue %left
  gpu.destroy_queue %idle
  return
}

// -----

// CHECK: memref.global "private" @default_device
// CHECK-LABEL: @the_default_varies
// CHECK: gpu.set_default_device %n
// CHECK: memref.store %n,
// CHECK: %usual = memref.load
func.func @the_default_varies(%n: i32, %c: i1) -> !gpu.queue {
  scf.if %c {
    gpu.set_default_device %n
  }
  %usual = gpu.create_queue
  return %usual : !gpu.queue
^unreachable:
  gpu.wait
  cf.br ^unreachable
}

// -----

!m = memref<4xf32>
gpu.module @k {
  gpu.func @run(%q: !gpu.queue) kernel { gpu.return }
}

// CHECK-LABEL: @two_queues_of_one_device
// CHECK: arith.constant 1
// CHECK: gpu.set_default_device
// CHECK-NOT: gpu.set_default_device
// CHECK: gpu.launch_func async [%stream] {{.*}} args(%p : i32)
func.func @two_queues_of_one_device(%n: index, %any: !gpu.queue) {
  %p = gpu.create_queue "gpu:1"
  %q = gpu.create_queue "gpu:1"
  %far = gpu.create_queue "gpu:2"
  %s = gpu.wait async queue %p
  %t = gpu.wait async queue %q
  // expected-warning @below {{more than one queue fits this operation [}}
  %u = gpu.launch_func async [%s, %t] @k::@run blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%p : !gpu.queue)
  %v = gpu.wait async queue %far
  %w = gpu.wait async queue %any
  gpu.wait [%s, %v]
  gpu.wait [%s, %w]
  gpu.destroy_queue %p
  gpu.destroy_queue %q
  gpu.destroy_queue %far
  return
}

// -----

!m = memref<4xf32>

// CHECK-LABEL: @goes_with_its_buffer
// CHECK: %t = gpu.wait async
// CHECK-NEXT: arith.constant 0
// CHECK-NEXT: gpu.set_default_device
// CHECK-NOT: gpu.set_default_device
// CHECK: gpu.memset
func.func private @goes_with_its_buffer(%d: !m, %x: f32, %q: !gpu.queue) {
  %t = gpu.wait async queue %q
  gpu.memset [%t] %d, %x : !m, f32
  return
}
func.func private @goes_with_either_buffer(%d: !m, %x: f32, %q: !gpu.queue) {
  %t = gpu.wait async queue %q
  gpu.memset [%t] %d, %x : !m, f32
  return
}
func.func private @make() -> !m {
  %d = gpu.alloc () : !m
  return %d : !m
}
func.func @caller(%x: f32) {
  %p = gpu.create_queue "gpu:0"
  %q = gpu.create_queue "gpu:1"
  %a = gpu.alloc () queue %p : !m
  %b = call @make() : () -> !m
  gpu.memset %b, %x queue %q : !m, f32
  call @goes_with_its_buffer(%a, %x, %q) : (!m, f32, !gpu.queue) -> ()
  call @goes_with_either_buffer(%a, %x, %q) : (!m, f32, !gpu.queue) -> ()
  call @goes_with_either_buffer(%b, %x, %q) : (!m, f32, !gpu.queue) -> ()
  gpu.destroy_queue %p
  gpu.destroy_queue %q
  return
}
