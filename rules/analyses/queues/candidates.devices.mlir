// With several devices, a token has no say if it is on another device than all the buffers.

!m = memref<4xf32>
!q = !gpu.queue
!t = !gpu.async.token

func.func @known_devices(%host: !m, %x: f32) {
  %p = gpu.create_queue "gpu:1"
  %twin = gpu.create_queue "gpu:1"
  %q = gpu.create_queue "gpu:2"
  %r = gpu.create_queue "gpu:3"
  %a, %tp = gpu.alloc async () queue %p : !m
  %a2 = gpu.alloc () queue %p : !m
  %b, %tq = gpu.alloc async () queue %q : !m
  %ttwin = gpu.wait async queue %twin
  %tr = gpu.wait async queue %r
  %t0 = gpu.memset async [%ttwin] %a, %x : !m, f32  // expected-fact: (queue %t0 %twin)
  %t1 = gpu.memset async [%tq] %a, %x : !m, f32  // expected-fact: (queue %t1 %p)
  // expected-fact: (not (mismatched-buffers %t0 _)) (not (device-or-any %a _)) (not (device-or-any %x _))
  %t2 = gpu.memset async [%tq, %ttwin] %a, %x : !m, f32  // expected-fact: (queue %t2 %twin)
  %t3 = gpu.memset async [%tq, %tr] %a, %x : !m, f32  // expected-fact: (queue %t3 %p)
  %t4 = gpu.memcpy async [%tq] %a, %a2 : !m, !m  // expected-fact: (queue %t4 %p)
  %t5 = gpu.memcpy async [%tq] %host, %a : !m, !m  // expected-fact: (queue %t5 %p)
  // One buffer on the token's device is enough.
  %t6 = gpu.memcpy async [%ttwin] %a, %b : !m, !m  // expected-fact: (queue %t6 %twin)
  gpu.memcpy [%tr] %a, %b : !m, !m  // expected-warning {{[queue-ambiguous]}}
  // Without a device buffer, every token counts.
  %t7 = gpu.memset async [%tq] %host, %x : !m, f32  // expected-fact: (queue %t7 %q)
  %both = gpu.wait async [%tp, %tq]
  %t8 = gpu.memset async [%both] %b, %x : !m, f32  // expected-fact: (queue %t8 %q)
  // A buffer without a queue objects to no token.
  %d, %td = gpu.alloc async [%both] () : !m
  %t9 = gpu.memcpy async [%tr] %d, %host : !m, !m  // expected-fact: (queue %t9 %r)
  "test.keep"(%p, %twin, %q, %r) : (!q, !q, !q, !q) -> ()
  return
}

func.func @the_default_device_counts(%x: f32) -> (!q, !q) {
  %p = gpu.create_queue
  %q = gpu.create_queue "gpu:1"
  %a, %tp = gpu.alloc async () queue %p : !m
  %b, %tq = gpu.alloc async () queue %q : !m
  gpu.memset [%tq] %a, %x : !m, f32  // expected-fact: (op-queue @here %p)
  gpu.memset [%tp] %b, %x : !m, f32  // expected-fact: (op-queue @here %q)
  return %p, %q : !q, !q
}

func.func @a_slow_buffer_is_heard() {
  %p = gpu.create_queue "gpu:1"
  %twin = gpu.create_queue "gpu:1"
  %q = gpu.create_queue "gpu:2"
  %t0 = gpu.wait async queue %p
  %t1 = gpu.wait async [%t0]
  %slow, %t2 = gpu.alloc async [%t1] () : !m
  %fast = gpu.alloc () queue %q : !m
  %t = gpu.wait async queue %twin
  %u = gpu.memcpy async [%t] %fast, %slow : !m, !m  // expected-fact: (queue %u %twin)
  "test.keep"(%p, %twin, %q) : (!q, !q, !q) -> ()
  return
}

func.func @an_unknown_device_may_be_any(%any: !q, %x: f32) -> !q {
  %known = gpu.create_queue "gpu:1"
  %a, %ta = gpu.alloc async () queue %any : !m
  %k, %tk = gpu.alloc async () queue %known : !m
  %t = gpu.memset async [%ta] %k, %x : !m, f32  // expected-fact: (queue %t %any)
  %u = gpu.memset async [%tk] %a, %x : !m, f32  // expected-fact: (queue %u %known)
  // expected-fact: (not (mismatched-buffers %t _)) (not (mismatched-buffers %u _))
  return %known : !q
}

func.func @a_queue_of_two_devices_may_be_on_either(%c: i1) {
  %p = gpu.create_queue "gpu:1"
  %q = gpu.create_queue "gpu:2"
  %r = gpu.create_queue "gpu:3"
  %either = arith.select %c, %p, %q : !q
  %t = gpu.wait async queue %either
  %a = gpu.alloc () queue %r : !m
  gpu.memcpy [%t] %a, %a : !m, !m  // expected-fact: (op-queue @here %either)
  "test.keep"(%p, %q, %r) : (!q, !q, !q) -> ()
  return
}

func.func private @token_parameter(%t: !t, %x: f32) -> !t {
  %own = gpu.create_queue "gpu:1"
  %a = gpu.alloc () queue %own : !m
  %u = gpu.memset async [%t] %a, %x : !m, f32
  "test.keep"(%own) : (!q) -> ()
  return %u : !t
}
func.func private @buffer_parameter(%m: !m, %x: f32) {
  %own = gpu.create_queue "gpu:1"
  %t = gpu.wait async queue %own
  gpu.memset [%t] %m, %x : !m, f32  // expected-fact: (op-queue @here %own)
  gpu.destroy_queue %own
  return
}
func.func @parameters_may_be_on_any_device(%x: f32) -> !q {
  %q = gpu.create_queue "gpu:1"
  %a, %t = gpu.alloc async () queue %q : !m
  %u = call @token_parameter(%t, %x) : (!t, f32) -> !t  // expected-fact: (queue %u %q)
  call @buffer_parameter(%a, %x) : (!m, f32) -> ()
  return %q : !q
}
