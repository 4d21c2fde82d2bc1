// In a file with one device, no mismatch is looked for.

!m = memref<4xf32>
!q = !gpu.queue

// expected-fact: (not (has-other-devices)) (not (correlated _ _ _ _))
// expected-fact: (not (must-agree _ _ _ _ _ _)) (not (passed-for _ _ _)) (not (correlated-at-call _ _ _ _ _))

func.func private @free(%m: !m, %on: !q) {
  gpu.dealloc %m queue %on : !m
  return
}
func.func @on_either_queue(%p: !q, %q: !q, %x: f32, %c: i1) {
  %either = arith.select %c, %p, %q : !q
  %a = gpu.alloc () queue %either : !m
  gpu.memset %a, %x queue %either : !m, f32
  call @free(%a, %either) : (!m, !q) -> ()
  return
}
