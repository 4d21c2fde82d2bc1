// Queues propagate forwards, and allocations that none reaches take the queue of their users.

!m = memref<4xf32>
!q = !gpu.queue
!t = !gpu.async.token

func.func @forwards_through_tokens_and_buffers(%q: !q, %x: f32) {
  %t = gpu.wait async queue %q
  %a, %u = gpu.alloc async [%t] () : !m  // expected-fact: (queue %a %q) (queue %u %q)
  %view = memref.cast %a : !m to memref<?xf32>
  %v = gpu.memset async %view, %x : memref<?xf32>, f32  // expected-fact: (queue %v %q)
  gpu.wait [%v]  // expected-fact: (op-queue @here %q)
  gpu.wait  // expected-fact: (not (op-queue @here _))
  return
}

func.func @a_stated_queue_comes_first(%p: !q, %q: !q, %x: f32) {
  %a, %t = gpu.alloc async () queue %p : !m
  %u = gpu.memset async [%t] %a, %x queue %q : !m, f32  // expected-fact: (not (deciding-token @here _))
  // expected-fact: (queue %u %q) (queue %a %p) (queue %t %p)
  return
}

func.func @a_token_comes_before_users(%p: !q, %q: !q, %x: f32) {
  %t = gpu.wait async queue %p
  %a, %u = gpu.alloc async [%t] () : !m  // expected-fact: (op-queue @here %p) (queue %a %p)
  gpu.memset %a, %x queue %q : !m, f32
  return
}

func.func @inputs_without_a_queue_have_no_say(%q: !q, %host: !m) {
  %plain = gpu.wait async  // expected-fact: (not (queue %plain _))
  %a = gpu.alloc () queue %q : !m
  %t = gpu.memcpy async [%plain] %a, %host : !m, !m
  // expected-fact: (queue %t %q) (not (queue %host _))
  return
}

func.func @infers_through_a_view(%q: !q, %x: f32) {
  %a, %t = gpu.alloc async () : !m
  // expected-fact: (queue %a %q) (queue %t %q)
  %view = memref.cast %a : !m to memref<?xf32>  // expected-fact: (not (inferred-backwards %view))
  gpu.wait [%t]  // expected-fact: (op-queue @here %q)
  gpu.memset %view, %x queue %q : memref<?xf32>, f32
  gpu.dealloc %a : !m  // expected-fact: (op-queue @here %q)
  return
}

func.func @only_device_allocations_with_users_infer(%q: !q) {
  %unused = gpu.alloc () : !m  // expected-fact: (not (queue %unused _))
  %host = memref.alloc() : !m  // expected-fact: (not (queue %host _))
  %a = gpu.alloc () : !m  // expected-fact: (queue %a %q)
  gpu.memcpy %a, %host queue %q : !m, !m
  gpu.dealloc %unused : !m  // expected-fact: (not (op-queue @here _))
  return
}

func.func @backward_inference_goes_from_copy_to_copy(%q: !q, %x: f32) {
  %a = gpu.alloc () : !m  // expected-fact: (op-queue @here %q)
  %b = gpu.alloc () : !m  // expected-fact: (op-queue @here %q)
  %d = gpu.alloc () : !m  // expected-fact: (op-queue @here %q)
  %t = gpu.memcpy async %b, %a : !m, !m  // expected-fact: (queue %t %q)
  %u = gpu.memcpy async %d, %b : !m, !m  // expected-fact: (queue %u %q)
  gpu.memset %d, %x queue %q : !m, f32
  return
}

func.func @a_user_does_not_wait_for_the_token_of_its_allocation(%q: !q) {
  %a, %t = gpu.alloc async () : !m
  %b = gpu.alloc () queue %q : !m
  %u = gpu.memcpy async [%t] %a, %b : !m, !m
  // expected-fact: (queue %u %q) (queue %a %q) (queue %t %q)
  return
}

func.func @chained_allocations_inferred_apart(%p: !q, %q: !q, %x: f32) {
  %a, %t = gpu.alloc async () : !m  // expected-fact: (op-queue @here %p) (queue %t %p)
  %b, %u = gpu.alloc async [%t] () : !m  // expected-fact: (op-queue @here %q) (queue %u %q)
  gpu.memset %a, %x queue %p : !m, f32
  gpu.memset %b, %x queue %q : !m, f32
  return
}

// The copy depends on both backward steps, so it has no say in either.
func.func @the_nearest_users_decide(%p: !q, %q: !q, %x: f32) {
  %a = gpu.alloc () : !m  // expected-fact: (queue %a %p)
  %b = gpu.alloc () : !m  // expected-fact: (queue %b %q)
  gpu.memset %a, %x queue %p : !m, f32
  gpu.memset %b, %x queue %q : !m, f32
  gpu.memcpy %a, %b : !m, !m  // expected-warning {{[queue-ambiguous]}}
  %va = memref.cast %a : !m to memref<?xf32>
  %vb = memref.cast %b : !m to memref<?xf32>
  gpu.memcpy %va, %vb : memref<?xf32>, memref<?xf32>  // expected-warning {{[queue-ambiguous]}}
  return
}

func.func private @clear(%m: !m, %on: !q, %x: f32) {
  gpu.memset %m, %x queue %on : !m, f32
  return
}
func.func private @free(%m: !m) {
  gpu.dealloc %m : !m  // expected-fact: (op-queue @here %owner)
  return
}
func.func @infers_from_one_callee_for_another(%owner: !q, %x: f32) {
  %a = gpu.alloc () : !m  // expected-fact: (op-queue @here %owner)
  call @clear(%a, %owner, %x) : (!m, !q, f32) -> ()
  call @free(%a) : (!m) -> ()
  return
}

func.func private @make() -> !m {
  %m = gpu.alloc () : !m  // expected-fact: (not (op-queue @here _))
  return %m : !m
}
func.func private @make_indirectly() -> !m {
  %m = call @make() : () -> !m
  return %m : !m
}
func.func private @make_on_host() -> !m {
  %m = memref.alloc() : !m
  return %m : !m
}
func.func private @make_on(%on: !q) -> !m {
  %m = gpu.alloc () queue %on : !m
  return %m : !m
}
func.func @each_call_inferred_apart(%p: !q, %q: !q, %x: f32) {
  %a = call @make() : () -> !m  // expected-fact: (queue %a %p)
  %b = call @make_indirectly() : () -> !m  // expected-fact: (queue %b %q)
  %host = call @make_on_host() : () -> !m  // expected-fact: (not (queue %host _))
  %placed = call @make_on(%p) : (!q) -> !m  // expected-fact: (queue %placed %p)
  gpu.memcpy %a, %host queue %p : !m, !m
  gpu.memcpy %b, %placed queue %q : !m, !m
  gpu.dealloc %b : !m  // expected-fact: (op-queue @here %q)
  gpu.dealloc %placed : !m  // expected-fact: (op-queue @here %p)
  return
}

func.func private @make_and_clear(%on: !q, %x: f32) -> !m {
  %m = gpu.alloc () : !m  // expected-fact: (op-queue @here %on)
  gpu.memset %m, %x queue %on : !m, f32
  return %m : !m
}
func.func @what_a_callee_placed_is_not_inferred_again(%x: f32) -> (!q, !q) {
  %p = gpu.create_queue "gpu:1"
  %q = gpu.create_queue "gpu:2"
  %a = call @make_and_clear(%p, %x) : (!q, f32) -> !m  // expected-fact: (queue %a %p)
  gpu.memset %a, %x queue %q : !m, f32  // expected-error {{[device-mismatch]}}
  return %p, %q : !q, !q
}

func.func private @same(%t: !t) -> !t {
  return %t : !t
}
func.func @a_priority_does_not_reach_another_caller(%p: !q, %q: !q, %x: f32) {
  %queued = gpu.wait async queue %p
  %plain = gpu.wait async
  %t = call @same(%queued) : (!t) -> !t  // expected-fact: (queue %t %p)
  %u = call @same(%plain) : (!t) -> !t  // expected-fact: (not (queue %u _))
  // expected-fact: (not (inferred-in-callee %u))
  %a, %v = gpu.alloc async [%u] () : !m  // expected-fact: (queue %a %q)
  gpu.memset %a, %x queue %q : !m, f32
  return
}
