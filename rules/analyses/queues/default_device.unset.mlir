// In a file that never sets the default device, it is gpu:0 everywhere.

!m = memref<4xf32>
!q = !gpu.queue
!t = !gpu.async.token

func.func private @make() -> !m {
  %m = gpu.alloc () : !m  // expected-fact: (op-device @here "gpu:0")
  return %m : !m
}
func.func @all_on_the_first_device() -> (!q, !q) {
  %p = gpu.create_queue  // expected-fact: (device %p "gpu:0")
  %q = gpu.create_queue "gpu:1"  // expected-fact: (device %q "gpu:1")
  %a = call @make() : () -> !m  // expected-fact: (device %a "gpu:0")
  %t = gpu.wait async  // expected-fact: (device %t "gpu:0")
  // expected-fact: (not (sets-devices)) (not (entry-symbol _ _))
  // expected-fact: (not (may-switch-at _)) (not (default-at-point _ _))
  return %p, %q : !q, !q
}
