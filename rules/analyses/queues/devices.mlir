// The devices of work and values, and buffers that are used on another device.

!m = memref<4xf32>
!q = !gpu.queue
!t = !gpu.async.token

func.func @work_is_on_the_device_of_its_queue(%any: !q, %host: !m, %c: i1) -> (!q, !q) {
  %p = gpu.create_queue "gpu:1"  // expected-fact: (not (op-device @here _))
  %q = gpu.create_queue "gpu:2"
  %a, %t = gpu.alloc async () queue %p : !m  // expected-fact: (op-device @here "gpu:1")
  // expected-fact: (device %a "gpu:1") (device %t "gpu:1") (not (device %host _))
  gpu.wait [%t]  // expected-fact: (op-device @here "gpu:1")
  %view = memref.cast %a : !m to memref<?xf32>  // expected-fact: (device %view "gpu:1")
  %b, %u = gpu.alloc async () queue %q : !m
  %either = arith.select %c, %a, %b : !m  // expected-fact: (not (device %either _))
  %maybe = arith.select %c, %a, %host : !m  // expected-fact: (not (device %maybe _))
  // expected-fact: (rival-device %either "gpu:2") (rival-device %maybe "gpu:1")
  // expected-fact: (not (rival-device %maybe "")) (not (rival-device %a _))
  gpu.wait [%t, %u]  // expected-fact: (not (op-device @here _))
  %d = gpu.alloc () queue %any : !m
  // expected-fact: (not (device %d _)) (not (device %any _))
  gpu.wait queue %any  // expected-fact: (not (op-device @here _))
  gpu.memcpy %a, %b queue %p : !m, !m
  return %p, %q : !q, !q
}

// expected-fact: (outcome @here 0 w) (not (device w _))
func.func private @make_named() -> !m {
  %own = gpu.create_queue "fast"
  %m = gpu.alloc () queue %own : !m
  gpu.destroy_queue %own
  return %m : !m
}
func.func private @make_unplaced() -> !m {
  %m = gpu.alloc () : !m  // expected-fact: (op-device @here "gpu:1")
  return %m : !m
}
func.func private @make_for_any() -> !m {
  %m = gpu.alloc () : !m
  return %m : !m
}
func.func private @fill(%m: !m, %x: f32) -> !t {
  %t = gpu.memset async %m, %x : !m, f32  // expected-fact: (not (op-device @here _))
  return %t : !t  // expected-fact: (not (device %m _))
}
func.func private @callers_agree(%m: !m, %on: !q) {
  gpu.dealloc %m : !m  // expected-fact: (op-device @here "gpu:1")
  return  // expected-fact: (device %m "gpu:1") (device %on "gpu:2")
}
func.func @public(%m: !m) {
  return  // expected-fact: (not (device %m _))
}
func.func private @sometimes_on_the_host(%m: !m) {
  return  // expected-fact: (not (device %m _))
}
func.func @devices_cross_calls(%x: f32) -> (!q, !q) {
  %p = gpu.create_queue "gpu:1"
  %q = gpu.create_queue "gpu:2"
  %named = call @make_named() : () -> !m  // expected-fact: (device %named "fast")
  %a = call @make_unplaced() : () -> !m  // expected-fact: (device %a "gpu:1")
  gpu.memset %a, %x queue %p : !m, f32
  %b = gpu.alloc () queue %q : !m
  %ta = call @fill(%a, %x) : (!m, f32) -> !t  // expected-fact: (device %ta "gpu:1")
  %tb = call @fill(%b, %x) : (!m, f32) -> !t  // expected-fact: (device %tb "gpu:2")
  call @callers_agree(%a, %q) : (!m, !q) -> ()
  call @public(%a) : (!m) -> ()
  %host = memref.alloc() : !m
  call @sometimes_on_the_host(%a) : (!m) -> ()
  call @sometimes_on_the_host(%host) : (!m) -> ()
  return %p, %q : !q, !q
}
func.func private @infers_on_a_parameter(%on: !q, %x: f32) {
  %a = call @make_for_any() : () -> !m  // expected-fact: (device %a "gpu:2")
  gpu.memset %a, %x queue %on : !m, f32
  return
}
func.func @gives_the_parameter(%x: f32) -> !q {
  %q = gpu.create_queue "gpu:2"
  call @infers_on_a_parameter(%q, %x) : (!q, f32) -> ()
  return %q : !q
}

func.func private @make_far() -> !m {
  %m = gpu.alloc () : !m  // expected-fact: (device %m "gpu:1")
  return %m : !m
}
func.func private @make_indirectly() -> !m {
  %m = call @make_far() : () -> !m
  return %m : !m
}
func.func @infers_two_calls_up(%x: f32) -> !q {
  %q = gpu.create_queue "gpu:1"
  %a = call @make_indirectly() : () -> !m  // expected-fact: (device %a "gpu:1")
  gpu.memset %a, %x queue %q : !m, f32
  return %q : !q
}

func.func @an_ambiguous_allocation_has_no_place(%p: !q, %q: !q, %x: f32) {
  %a = gpu.alloc () : !m  // expected-warning {{[queue-ambiguous]}}
  gpu.memset %a, %x queue %p : !m, f32
  gpu.memset %a, %x queue %q : !m, f32  // expected-fact: (not (value-device %a _))
  return
}

// Mismatches within a function.

func.func @on_a_queue_of_another_device(%x: f32) -> (!q, !q) {
  %p = gpu.create_queue "gpu:1"
  // expected-note @below {{the operation runs on %q, which is on gpu:2}}
  %q = gpu.create_queue "gpu:2"
  %a = gpu.alloc () queue %p : !m  // expected-note {{%a is on gpu:1}}
  %view = memref.cast %a : !m to memref<?xf32>
  // expected-error @below {{%view is used on another device than its own [device-mismatch]}}
  gpu.memset %view, %x queue %q : memref<?xf32>, f32  // expected-fact: (not (note _ @here _))
  // expected-fact: (not (value-note _ %view _))
  return %p, %q : !q, !q
}

gpu.module @kernels {
  gpu.func @run(%a: !m, %b: !m) kernel {
    gpu.return
  }
}
func.func @an_inferred_queue_suits_one_buffer_of_two(%n: index) -> (!q, !q) {
  %p = gpu.create_queue "gpu:1"  // expected-note {{the operation runs on %p, which is on gpu:1}}
  %q = gpu.create_queue "gpu:2"
  %a, %t = gpu.alloc async () queue %p : !m
  %b = gpu.alloc () queue %q : !m  // expected-note {{%b is on gpu:2}}
  // expected-error @below {{%b is used}}
  %u = gpu.launch_func async [%t] @kernels::@run blocks in (%n, %n, %n) threads in (%n, %n, %n)
      args(%a : !m, %b : !m)
  return %p, %q : !q, !q
}

func.func @on_some_path(%any: !q, %host: !m, %x: f32, %c: i1) -> (!q, !q, !q) {
  %p = gpu.create_queue "gpu:1"
  %q = gpu.create_queue "gpu:2"
  %r = gpu.create_queue "gpu:3"
  %a = gpu.alloc () queue %p : !m
  %b = gpu.alloc () queue %q : !m
  %ab = arith.select %c, %a, %b : !m
  %pq = arith.select %c, %p, %q : !q
  // expected-warning @below {{%ab may be used on another device than its own [device-mismatch]}}
  gpu.memset %ab, %x queue %p : !m, f32  // expected-fact: (not (correlated @here _ _ _))
  // expected-fact: (not (correlated @here _ _ _))
  gpu.memset %a, %x queue %pq : !m, f32  // expected-warning {{%a may be used}}
  gpu.memset %ab, %x queue %r : !m, f32  // expected-error {{%ab is used}}
  // expected-fact: (not (value-note _ %a "%a is on gpu:2"))
  // expected-fact: (not (value-note _ %b "%b is on gpu:1"))
  // Where both may be on either device, they are taken to go together.
  gpu.memset %ab, %x queue %pq : !m, f32
  gpu.wait queue %pq  // expected-fact: (not (correlated @here _ _ _))
  // What a caller outside the file passes may be on the right device.
  gpu.memset %a, %x queue %any : !m, f32
  gpu.memset %host, %x queue %p : !m, f32
  %a_or_host = arith.select %c, %a, %host : !m
  gpu.memset %a_or_host, %x queue %q : !m, f32  // expected-warning {{%a_or_host may be used}}
  // So may a queue of unknown origin, and what it allocates.
  %foreign = "test.queue"() : () -> !q
  %q_or_foreign = arith.select %c, %q, %foreign : !q
  gpu.memset %a, %x queue %q_or_foreign : !m, f32  // expected-warning {{%a may be used}}
  %d = gpu.alloc () queue %foreign : !m
  gpu.memset %a, %x queue %foreign : !m, f32
  gpu.memset %d, %x queue %p : !m, f32
  %a_or_d = arith.select %c, %a, %d : !m
  gpu.memset %a_or_d, %x queue %q : !m, f32  // expected-warning {{%a_or_d may be used}}
  return %p, %q, %r : !q, !q, !q
}

// Mismatches in callees are judged for each call.

func.func private @always_right(%m: !m, %on: !q) {
  gpu.dealloc %m queue %on : !m
  %own = gpu.alloc () queue %on : !m
  gpu.dealloc %own queue %on : !m  // expected-fact: (not (unresolved @here _ _ _ _))
  return
}
func.func private @always_wrong(%m: !m, %on: !q) {
  gpu.dealloc %m queue %on : !m  // expected-error {{%m is used}}
  return
}
func.func private @sometimes_wrong(%m: !m, %on: !q) {
  gpu.dealloc %m queue %on : !m  // expected-warning {{%m may be used}}
  return
}
func.func @wrong_for_known_callers(%m: !m, %on: !q) {
  gpu.dealloc %m queue %on : !m  // expected-warning {{%m may be used}}
  return
}
func.func private @wrong_or_on_the_host(%m: !m, %on: !q) {
  gpu.dealloc %m queue %on : !m  // expected-warning {{%m may be used}}
  return
}
func.func private @wrong_two_calls_down(%m: !m, %on: !q) {
  gpu.dealloc %m queue %on : !m  // expected-error {{%m is used}}
  return
}
func.func private @relay(%on: !q, %m: !m) {
  call @wrong_two_calls_down(%m, %on) : (!m, !q) -> ()
  return
}
func.func private @own_queue(%m: !m) {
  %own = gpu.create_queue "gpu:2"
  gpu.dealloc %m queue %own : !m  // expected-error {{%m is used}}
  gpu.destroy_queue %own
  return
}
func.func private @own_buffer(%on: !q) {
  %own = gpu.create_queue "gpu:2"
  %m = gpu.alloc () queue %own : !m
  gpu.dealloc %m queue %on : !m  // expected-error {{%m is used}}
  gpu.destroy_queue %own
  return  // expected-fact: (not (value-note _ %m _))
}
func.func private @together(%m: !m, %on: !q) {
  gpu.dealloc %m queue %on : !m
  return
}
func.func private @only_the_buffer_varies(%m: !m, %on: !q) {
  gpu.dealloc %m queue %on : !m  // expected-warning {{%m may be used}}
  return
}
func.func private @only_the_queue_varies(%m: !m, %on: !q) {
  gpu.dealloc %m queue %on : !m  // expected-warning {{%m may be used}}
  return
}
// A token on another device than the buffer has no say, so nothing is wrong.
func.func private @gives_way(%t: !t, %m: !m, %x: f32) {
  gpu.memset [%t] %m, %x : !m, f32
  return
}
func.func private @sometimes_gives_way(%t: !t, %m: !m, %x: f32) {
  gpu.memset [%t] %m, %x : !m, f32
  return
}
func.func @callers(%x: f32, %c: i1) -> (!q, !q) {
  %p = gpu.create_queue "gpu:1"
  %q = gpu.create_queue "gpu:2"
  %a, %ta = gpu.alloc async () queue %p : !m
  %b = gpu.alloc () queue %q : !m
  %host = memref.alloc() : !m
  call @always_right(%a, %p) : (!m, !q) -> ()
  call @always_right(%b, %q) : (!m, !q) -> ()
  call @always_right(%host, %q) : (!m, !q) -> ()
  // expected-note @below {{this call puts the operation on gpu:2, and the buffer on gpu:1}}
  call @always_wrong(%a, %q) : (!m, !q) -> ()
  // expected-note @below {{this call puts the operation on gpu:1, and the buffer on gpu:2}}
  call @always_wrong(%b, %p) : (!m, !q) -> ()
  call @sometimes_wrong(%a, %p) : (!m, !q) -> ()
  call @sometimes_wrong(%a, %q) : (!m, !q) -> ()  // expected-note {{this call puts}}
  call @wrong_for_known_callers(%a, %q) : (!m, !q) -> ()
  call @wrong_or_on_the_host(%a, %q) : (!m, !q) -> ()
  call @wrong_or_on_the_host(%host, %q) : (!m, !q) -> ()
  call @relay(%q, %a) : (!q, !m) -> ()  // expected-note {{this call puts}}
  call @own_queue(%a) : (!m) -> ()  // expected-note {{operation on gpu:2, and the buffer on gpu:1}}
  call @own_buffer(%p) : (!q) -> ()  // expected-note {{on gpu:1, and the buffer on gpu:2}}
  %ab = arith.select %c, %a, %b : !m
  %pq = arith.select %c, %p, %q : !q
  call @together(%ab, %pq) : (!m, !q) -> ()
  // expected-fact: (call-argument @here %p k) (value-symbol k on) (not (correlated-at-call _ on _ _ _))
  // expected-fact: (call-argument @here %p k) (value-symbol k on) (not (correlated-at-call _ _ on _ _))
  call @only_the_buffer_varies(%ab, %p) : (!m, !q) -> ()
  call @only_the_queue_varies(%a, %pq) : (!m, !q) -> ()
  call @gives_way(%ta, %b, %x) : (!t, !m, f32) -> ()
  call @sometimes_gives_way(%ta, %a, %x) : (!t, !m, f32) -> ()
  call @sometimes_gives_way(%ta, %b, %x) : (!t, !m, f32) -> ()
  return %p, %q : !q, !q
}
