// flags: --lower-queues
!m = memref<4xf32>

func.func private @fill(%d: !m, %x: f32) {
  gpu.memset %d, %x : !m, f32
  return
}
func.func @the_queue_is_out_of_scope(%p: !gpu.queue, %q: !gpu.queue, %c: i1, %x: f32) {
  %d = scf.execute_region -> !m {
    %either = arith.select %c, %p, %q : !gpu.queue
    %made = gpu.alloc () queue %either : !m
    scf.yield %made : !m
  }
  gpu.memset %d, %x : !m, f32  // expected-error {{no queue in scope tells this operation's device}}
  %other = gpu.alloc () queue %p : !m
  %mixed = arith.select %c, %d, %other : !m
  call @fill(%other, %x) : (!m, f32) -> ()
  call @fill(%mixed, %x) : (!m, f32) -> ()  // expected-error {{device-number}}
  return
}
