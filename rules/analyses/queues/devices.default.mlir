// Mismatches of work that has no queue, and so runs on the default device.

!m = memref<4xf32>
!q = !gpu.queue
!t = !gpu.async.token

func.func @after_a_switch(%any: i32, %x: f32, %c: i1) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %a = gpu.alloc () : !m  // expected-note {{%a is on gpu:0}}
  gpu.memset %a, %x : !m, f32
  gpu.set_default_device %one
  // expected-error @below {{%a is used on another device than its own}}
  // expected-note @below {{the operation has no queue, and the default device is gpu:1}}
  gpu.memset %a, %x : !m, f32
  %b = gpu.alloc () : !m
  gpu.memcpy %b, %a : !m, !m
  scf.if %c {
    gpu.set_default_device %zero
  }
  gpu.memset %a, %x : !m, f32  // expected-warning {{%a may be used}}
  %either = gpu.alloc () : !m
  gpu.memset %either, %x : !m, f32
  gpu.set_default_device %any  // expected-fact: (not (value-device %any _))
  gpu.memset %a, %x : !m, f32
  return
}

func.func private @free(%m: !m) {
  gpu.dealloc %m : !m  // expected-error {{%m is used}}
  return
}
func.func private @make() -> !m {
  %m = gpu.alloc () : !m
  return %m : !m
}
func.func @the_default_of_the_caller() {
  %one = arith.constant 1 : i32
  %a = call @make() : () -> !m
  gpu.set_default_device %one
  call @free(%a) : (!m) -> ()  // expected-note {{operation on gpu:1, and the buffer on gpu:0}}
  return
}

// A result that is inferred backwards is on the device of its users, whatever the default at the call.
func.func private @make_unplaced() -> !m {
  %m = gpu.alloc () : !m
  return %m : !m
}
func.func @backward_inference_overrides_the_default(%any: !q, %x: f32) {
  %a = call @make_unplaced() : () -> !m  // expected-fact: (queue %a %any) (not (device %a _))
  gpu.memset %a, %x queue %any : !m, f32
  return
}
func.func private @make_for_a_parameter() -> !m {
  %m = gpu.alloc () : !m
  return %m : !m
}
func.func private @from_users(%on: !q, %x: f32) {
  %a = call @make_for_a_parameter() : () -> !m  // expected-fact: (device %a "gpu:2")
  gpu.memset %a, %x queue %on : !m, f32
  return
}
func.func @gives_the_parameter(%x: f32) -> !q {
  %q = gpu.create_queue "gpu:2"
  call @from_users(%q, %x) : (!q, f32) -> ()
  return %q : !q
}

func.func private @make_far() -> !m {
  %m = gpu.alloc () : !m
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

func.func private @make_on_its_own_queue() -> !m {
  %own = gpu.create_queue
  %m = gpu.alloc () queue %own : !m
  gpu.destroy_queue %own
  return %m : !m
}
func.func @each_call_has_its_own_default() {
  %one = arith.constant 1 : i32
  %a = call @make_on_its_own_queue() : () -> !m  // expected-fact: (device %a "gpu:0")
  gpu.set_default_device %one
  %b = call @make_on_its_own_queue() : () -> !m  // expected-fact: (device %b "gpu:1")
  return
}
