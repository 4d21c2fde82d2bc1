// flags: --lower-queues
!m = memref<4xf32>
!t = !gpu.async.token

// CHECK-LABEL: @synchronous
// CHECK-NEXT: %stream = gpu.wait async
// CHECK-NEXT: %d, %done = gpu.alloc async [%stream] ()
// CHECK-NEXT: gpu.wait [%done]
func.func @synchronous() {
  %d = gpu.alloc () : !m
  return
}

// Only the last wait may destroy the stream.
// CHECK-LABEL: @two_waits
// CHECK: %stream = gpu.wait async [%a, %a]
// CHECK-NEXT: gpu.wait [%stream]
// CHECK-NEXT: gpu.memset async [%a]
// CHECK-NEXT: gpu.wait [%b]
func.func @two_waits(%d: !m, %x: f32) {
  %first = gpu.wait async
  %a = gpu.memset async [%first] %d, %x : !m, f32
  gpu.wait [%a]
  %b = gpu.memset async [%a] %d, %x : !m, f32
  gpu.wait [%b]
  return
}

// CHECK-LABEL: @used_in_a_task
// CHECK: gpu.wait [%a]
// CHECK-NEXT: async.execute
// CHECK-NOT: [%a
// CHECK: async.yield
func.func @used_in_a_task(%d: !m, %x: f32) {
  %a = gpu.memset async %d, %x : !m, f32
  %task = async.execute {
    %b = gpu.memset async [%a] %d, %x : !m, f32
    async.yield
  }
  return
}

// CHECK-LABEL: @in_a_cycle
// CHECK: %stream_0 = gpu.wait async [%a, %a]
// CHECK-NEXT: gpu.wait [%stream_0]
// CHECK: ^again:
// CHECK-NEXT: gpu.memset async [%a]
// CHECK-NEXT: cf.cond_br
func.func @in_a_cycle(%d: !m, %x: f32, %c: i1) {
  %a = gpu.memset async %d, %x : !m, f32
  cf.br ^again
^again:
  %b = gpu.memset async [%a] %d, %x : !m, f32
  gpu.wait [%a]
  cf.cond_br %c, ^again, ^done
^done:
  return
}

// CHECK-LABEL: @after_a_switch
// CHECK: ^next:
// CHECK-NEXT: gpu.wait async [%a, %a]
func.func @after_a_switch(%d: !m, %h: !m, %n: i32) {
  %a = gpu.memcpy async %d, %h : !m, !m
  gpu.set_default_device %n
  cf.br ^next
^next:
  %b = gpu.memcpy async [%a] %h, %d : !m, !m
  return
}

// CHECK-LABEL: @carried
// CHECK: gpu.wait [%first]
// CHECK: iter_args(%t = %done) -> i1
// CHECK: gpu.wait [%next]
func.func @carried(%d: !m, %x: f32, %n: index) {
  %first = gpu.wait async
  %last = scf.for %i = %n to %n step %n iter_args(%t = %first) -> !t {
    %next = gpu.memset async [%t] %d, %x : !m, f32
    scf.yield %next : !t
  }
  gpu.wait [%last]
  return
}

// CHECK-LABEL: @from_outside
// CHECK-NEXT: gpu.wait [%joined]
// CHECK-NEXT: gpu.memset async [%single]
func.func @from_outside(%single: !t, %joined: !t, %d: !m, %x: f32) -> !t {
  %a = gpu.memset async [%single] %d, %x : !m, f32
  %own = gpu.wait async
  %b = gpu.wait async [%own, %joined]
  return %a : !t
}

// CHECK-LABEL: @from_outside_and_switched
// CHECK-NEXT: gpu.wait [%given]
func.func @from_outside_and_switched(%given: !t, %d: !m, %n: i32) {
  gpu.set_default_device %n
  %a = gpu.memcpy async [%given] %d, %d : !m, !m
  return
}

// CHECK-LABEL: @shared
// CHECK-NEXT: %made = gpu.wait async
// CHECK-NEXT: %d = gpu.alloc host_shared ()
func.func @shared() {
  %d, %made = gpu.alloc async host_shared () : !m  // expected-fact: (not-lowerable %d)
  gpu.wait [%made]
  return
}

// CHECK-LABEL: @view
// CHECK: %run = memref.view
// CHECK: gpu.memcpy async [%stream] %d, %run
func.func @view(%d: !m, %h: memref<4xf32, strided<[1], offset: ?>>) {
  %t = gpu.memcpy async %d, %h : !m, memref<4xf32, strided<[1], offset: ?>>
  return
}

// -----

func.func @read_by_a_kernel(%m: memref<4xf32>, %n: index) {
  %t = gpu.launch async blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
      threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    %x = memref.load %m[%tx] : memref<4xf32>  // expected-fact: (read-by-kernel %m)
    gpu.terminator
  }
  gpu.wait [%t]
  return
}
