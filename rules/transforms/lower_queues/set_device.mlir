// flags: --lower-queues

// CHECK-LABEL: @only_where_the_device_changes
// CHECK-NEXT: %device = arith.constant 1 : i32
// CHECK-NEXT: gpu.set_default_device %device
// CHECK-NEXT: %a = gpu.wait async
// CHECK-NOT: gpu.set_default_device
// CHECK: async.execute
// CHECK-NEXT: arith.constant 1
// CHECK: arith.constant 0
// CHECK-NEXT: gpu.set_default_device
// CHECK-NEXT: call_indirect
// CHECK-NEXT: async.execute
// CHECK: gpu.wait [%a]
// CHECK-NEXT: gpu.launch blocks
// CHECK: gpu.set_default_device %n
// CHECK-NEXT: return
func.func @only_where_the_device_changes(%i: index, %f: (index) -> ()) {
  %q = gpu.create_queue "gpu:1"
  %a = gpu.wait async queue %q
  scf.for %k = %i to %i step %i {
    gpu.wait [%a]
  }
  %s = async.execute {
    gpu.wait queue %q
    async.yield
  }
  func.call_indirect %f(%i) : (index) -> ()
  %t = async.execute { async.yield }
  gpu.launch [%a] blocks(%bx, %by, %bz) in (%gx = %i, %gy = %i, %gz = %i)
      threads(%tx, %ty, %tz) in (%sx = %i, %sy = %i, %sz = %i) {
    gpu.terminator
  }
  %n = arith.constant 3 : i32
  gpu.set_default_device %n
  gpu.destroy_queue %q
  return
}
