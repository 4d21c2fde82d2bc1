// The default device at each point, and the device of each queue.

!m = memref<4xf32>
!q = !gpu.queue
!t = !gpu.async.token

func.func @the_default_device_follows_the_program(%any: i32, %c: i1) {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  gpu.wait  // expected-fact: (op-device @here "gpu:0")
  gpu.set_default_device %one
  gpu.wait  // expected-fact: (op-device @here "gpu:1")
  scf.if %c {
    gpu.wait  // expected-fact: (op-device @here "gpu:1")
    gpu.set_default_device %two
    gpu.wait  // expected-fact: (op-device @here "gpu:2")
  }
  gpu.wait  // expected-fact: (not (op-device @here _))
  gpu.set_default_device %two
  scf.if %c {
    gpu.set_default_device %any
    gpu.wait  // expected-fact: (not (op-device @here _))
  }
  gpu.wait  // expected-fact: (not (op-device @here _))
  return
}

func.func @numbers_pass_through_joins(%any: i32, %c: i1) {
  %three = arith.constant 3 : i32
  %again = arith.constant 3 : i32
  %four = arith.constant 4 : i32
  %same = arith.select %c, %three, %again : i32
  gpu.set_default_device %same
  gpu.wait  // expected-fact: (op-device @here "gpu:3")
  %either = arith.select %c, %three, %four : i32
  gpu.set_default_device %either
  gpu.wait  // expected-fact: (not (op-device @here _))
  %computed = arith.addi %any, %any : i32
  %maybe = arith.select %c, %three, %computed : i32
  gpu.set_default_device %maybe
  gpu.wait  // expected-fact: (not (op-device @here _))
  return
}

func.func @other_numbers_are_not_followed(%c: i1) {
  %one = arith.constant 1 : i32  // expected-fact: (not (default-at @here _))
  %size = arith.constant 64 : i32  // expected-fact: (not (number-device %size _))
  %other = arith.select %c, %one, %size : i32  // expected-fact: (not (number-device %other _))
  gpu.set_default_device %one
  return
}

func.func @an_unknown_region_may_switch() {
  %one = arith.constant 1 : i32
  "test.region"() ({
    gpu.set_default_device %one
  }) : () -> ()
  gpu.wait  // expected-fact: (not (op-device @here _))
  return
}

func.func private @declared()
func.func private @keeps() {
  gpu.wait  // expected-fact: (op-device @here "gpu:1")
  return
}
func.func private @switch_to(%number: i32) {
  gpu.set_default_device %number
  return
}
func.func private @relay(%number: i32) {
  call @switch_to(%number) : (i32) -> ()
  return
}
func.func private @switch_to_five() {
  %five = arith.constant 5 : i32
  gpu.set_default_device %five
  return
}
func.func private @make() -> !m {
  %m = gpu.alloc () : !m  // expected-fact: (not (op-device @here _))
  return %m : !m
}
func.func @calls_keep_or_switch_the_default() {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  call @switch_to(%one) : (i32) -> ()
  %a = call @make() : () -> !m  // expected-fact: (device %a "gpu:1")
  call @keeps() : () -> ()
  gpu.wait  // expected-fact: (op-device @here "gpu:1")
  call @declared() : () -> ()
  gpu.wait  // expected-fact: (op-device @here "gpu:1")
  call @relay(%two) : (i32) -> ()
  %b = call @make() : () -> !m  // expected-fact: (device %b "gpu:2")
  gpu.wait  // expected-fact: (op-device @here "gpu:2")
  call @switch_to_five() : () -> ()
  gpu.wait  // expected-fact: (op-device @here "gpu:5")
  return
}

func.func @a_queue_keeps_the_device_of_its_creation(%any: !q, %c: i1) {
  %one = arith.constant 1 : i32
  %early = gpu.create_queue  // expected-fact: (device %early "gpu:0")
  gpu.set_default_device %one
  %late = gpu.create_queue  // expected-fact: (device %late "gpu:1")
  %numbered = gpu.create_queue "gpu:1"
  %named = gpu.create_queue "fast"  // expected-fact: (device %named "fast")
  gpu.wait queue %early  // expected-fact: (op-device @here "gpu:0")
  %same = arith.select %c, %late, %numbered : !q  // expected-fact: (device %same "gpu:1")
  %either = arith.select %c, %late, %named : !q  // expected-fact: (not (device %either _))
  %maybe = arith.select %c, %late, %any : !q  // expected-fact: (not (device %maybe _))
  %foreign = "test.queue"() : () -> !q  // expected-fact: (not (device %foreign _))
  %perhaps = arith.select %c, %late, %foreign : !q  // expected-fact: (not (device %perhaps _))
  "test.keep"(%early, %late, %numbered, %named) : (!q, !q, !q, !q) -> ()
  return
}

func.func private @open_default() -> !q {
  %q = gpu.create_queue
  return %q : !q
}
func.func private @open_on(%number: i32) -> !q {
  gpu.set_default_device %number
  %q = gpu.create_queue
  return %q : !q
}
func.func private @open_named() -> !q {
  %q = gpu.create_queue "fast"
  return %q : !q
}
func.func private @same(%q: !q) -> !q {
  return %q : !q
}
func.func private @make_on(%on: !q) -> !m {
  %m = gpu.alloc () queue %on : !m
  return %m : !m
}
func.func @queues_cross_calls() -> (!q, !q, !q, !q, !q) {
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32
  %p = call @open_default() : () -> !q  // expected-fact: (device %p "gpu:0")
  %q = call @open_on(%two) : (i32) -> !q  // expected-fact: (device %q "gpu:2")
  %r = call @open_default() : () -> !q  // expected-fact: (device %r "gpu:2")
  %s = call @open_on(%three) : (i32) -> !q  // expected-fact: (device %s "gpu:3")
  %named = call @open_named() : () -> !q  // expected-fact: (device %named "fast")
  %p2 = call @same(%p) : (!q) -> !q  // expected-fact: (device %p2 "gpu:0")
  %q2 = call @same(%q) : (!q) -> !q  // expected-fact: (device %q2 "gpu:2")
  %a = call @make_on(%p) : (!q) -> !m  // expected-fact: (device %a "gpu:0")
  %b = call @make_on(%named) : (!q) -> !m  // expected-fact: (device %b "fast")
  return %p, %q, %r, %s, %named : !q, !q, !q, !q, !q
}
