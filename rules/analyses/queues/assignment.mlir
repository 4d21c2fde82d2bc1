// The one queue of work and values, ambiguity, and what the pass may write.
// flags: --propagate-queues

!m = memref<4xf32>
!q = !gpu.queue
!t = !gpu.async.token

// Parameters that every call passes together with their queue.

// CHECK-LABEL: @paired
// CHECK-NEXT: gpu.dealloc %m queue %on : !m
func.func private @paired(%other: !q, %m: !m, %on: !q) {
  gpu.dealloc %m : !m  // expected-fact: (op-queue @here %on) (queue %m %on)
  // expected-fact: (not (may-pair %other _)) (not (pair-refuted %other _)) (not (may-resolve-to %m _))
  return
}
// CHECK-LABEL: @paired_by_its_caller
// CHECK-NEXT: gpu.dealloc %m queue %on : !m
func.func private @paired_by_its_caller(%m: !m, %on: !q) {
  gpu.dealloc %m : !m  // expected-fact: (op-queue @here %on)
  return
}
func.func private @relay(%on: !q, %m: !m, %other: !q) {
  call @paired_by_its_caller(%m, %on) : (!m, !q) -> ()
  %own = gpu.alloc () queue %other : !m
  call @paired_by_its_caller(%own, %other) : (!m, !q) -> ()
  return
}
// CHECK-LABEL: @paired_twice
// CHECK-NEXT: gpu.dealloc %m queue %first : !m
func.func private @paired_twice(%m: !m, %first: !q, %second: !q) {
  gpu.dealloc %m : !m  // expected-fact: (op-queue @here %first)
  return
}
func.func private @one_queue_by_two_names(%m: !m, %on: !q, %c: i1) {
  %own = gpu.alloc () queue %on : !m
  gpu.memcpy %own, %m : !m, !m  // expected-fact: (op-queue @here %on)
  %either = arith.select %c, %own, %m : !m  // expected-fact: (queue %either %on)
  return  // expected-fact: (not (may-resolve-to %c _))
}
func.func @pairs(%p: !q, %q: !q, %c: i1) {
  %a = gpu.alloc () queue %p : !m
  %b = gpu.alloc () queue %q : !m
  call @paired(%q, %a, %p) : (!q, !m, !q) -> ()
  call @paired(%q, %b, %q) : (!q, !m, !q) -> ()
  %inferred = gpu.alloc () : !m
  gpu.memcpy %inferred, %a : !m, !m
  call @paired(%q, %inferred, %p) : (!q, !m, !q) -> ()
  call @relay(%p, %a, %q) : (!q, !m, !q) -> ()
  call @relay(%q, %b, %p) : (!q, !m, !q) -> ()
  call @paired_twice(%a, %p, %p) : (!m, !q, !q) -> ()
  call @one_queue_by_two_names(%a, %p, %c) : (!m, !q, i1) -> ()
  return  // expected-fact: (not (may-resolve-to %c _))
}

// Parameters that are not paired have a queue only if all callers agree.

// CHECK-LABEL: @public
// CHECK-NOT: queue %
func.func @public(%m: !m, %on: !q) {
  gpu.dealloc %m : !m  // expected-fact: (not (op-queue @here _)) (not (queue %m _))
  return  // expected-fact: (not (pair-refuted %m _))
}
func.func private @crossed(%m: !m, %on: !q) {
  gpu.dealloc %m : !m  // expected-fact: (op-queue @here %left) (queue %m %left)
  call @crossed_by_its_caller(%m, %on) : (!m, !q) -> ()
  call @public(%m, %on) : (!m, !q) -> ()
  return
}
func.func private @crossed_by_its_caller(%m: !m, %on: !q) {
  gpu.dealloc %m : !m  // expected-fact: (op-queue @here %left)
  return
}
func.func private @sometimes_on_the_host(%m: !m, %on: !q) {
  gpu.dealloc %m : !m  // expected-fact: (not (op-queue @here _)) (not (queue %m _))
  return
}
func.func private @sometimes_joined(%t: !t, %on: !q) {
  gpu.wait [%t]
  return
}
func.func private @always_joined(%t: !t) {
  gpu.wait [%t]  // expected-fact: (not (op-queue @here _))
  return
}
func.func private @callers_disagree(%m: !m) {
  gpu.dealloc %m : !m  // expected-fact: (not (op-queue @here _)) (not (queue %m _))
  return
}
func.func private @buffers_are_not_paired(%m: !m, %n: !m) {
  gpu.dealloc %n : !m  // expected-fact: (op-queue @here %left) (queue %m %left)
  return
}
// CHECK-LABEL: @does_not_pair
func.func @does_not_pair(%left: !q, %right: !q, %host: !m, %c: i1) {
  %a, %ta = gpu.alloc async () queue %left : !m
  %b, %tb = gpu.alloc async () queue %right : !m
  call @public(%a, %left) : (!m, !q) -> ()
  call @crossed(%a, %left) : (!m, !q) -> ()
  call @crossed(%a, %right) : (!m, !q) -> ()
  call @sometimes_on_the_host(%a, %left) : (!m, !q) -> ()
  call @sometimes_on_the_host(%host, %left) : (!m, !q) -> ()
  %both = gpu.wait async [%ta, %tb]
  call @always_joined(%both) : (!t) -> ()
  %maybe = arith.select %c, %ta, %both : !t
  call @sometimes_joined(%maybe, %left) : (!t, !q) -> ()
  call @callers_disagree(%a) : (!m) -> ()
  call @callers_disagree(%b) : (!m) -> ()
  call @buffers_are_not_paired(%a, %a) : (!m, !m) -> ()
  return
}

func.func private @takes_the_name_in_its_caller(%m: !m) {
  gpu.dealloc %m : !m  // expected-fact: (op-queue @here %given)
  return
}
func.func private @names_the_queue(%m: !m, %given: !q) {
  call @takes_the_name_in_its_caller(%m) : (!m) -> ()
  return
}
func.func @passes_two_pairs(%p: !q, %q: !q) {
  %a = gpu.alloc () queue %p : !m
  %b = gpu.alloc () queue %q : !m
  call @names_the_queue(%a, %p) : (!m, !q) -> ()
  call @names_the_queue(%b, %q) : (!m, !q) -> ()
  return
}

// Stand-ins in signatures have no rows.
// expected-fact: (outcome @here 0 w) (outcome @here 1 v) (not (queue w _)) (not (queue v _))
func.func @signature(%q: !q) -> (!q, !t) {
  %t = gpu.wait async queue %q
  return %q, %t : !q, !t
}

// Ambiguity.

// CHECK-LABEL: @several_fit
// CHECK: gpu.memcpy %a, %b : !m
// CHECK: gpu.dealloc %either : !m
func.func @several_fit(%apart: !q, %c: i1) -> (!q, !q) {
  %p = gpu.create_queue  // expected-note {{%p fits}}
  %q = gpu.create_queue  // expected-note {{%q fits}}
  %a, %ta = gpu.alloc async () queue %p : !m
  %b, %tb = gpu.alloc async () queue %q : !m
  // expected-fact: (not (op-queue @here _))
  // expected-warning @below {{more than one queue fits this operation [queue-ambiguous]}}
  gpu.memcpy %a, %b : !m, !m
  %either = arith.select %c, %a, %b : !m  // expected-fact: (not (queue %either _))
  gpu.dealloc %either : !m  // expected-warning {{[queue-ambiguous]}}
  %both = gpu.wait async [%ta, %tb]  // expected-fact: (not (op-queue @here _))
  // expected-fact: (not (value-note _ %apart _))
  // expected-fact: (rival-op-queue %both %p) (rival-queue %both %q) (rival-queue %either %p)
  // expected-fact: (not (rival-op-queue %a _)) (not (rival-queue %a _))
  return %p, %q : !q, !q
}

// Whether the two queues differ is up to the caller, so there is no warning.
func.func @a_parameter_is_no_rival(%m: !m, %on: !q) {
  %own = gpu.alloc () queue %on : !m
  gpu.memcpy %m, %own : !m, !m  // expected-fact: (not (op-queue @here _))
  return
}
func.func @passes_one_queue(%q: !q) {
  %a = gpu.alloc () queue %q : !m
  call @a_parameter_is_no_rival(%a, %q) : (!m, !q) -> ()
  return
}

func.func private @only_queues_are_listed(%t: !t, %m: !m, %p: !q, %q: !q, %x: f32) {
  %tp = gpu.wait async queue %p
  %tq = gpu.wait async queue %q
  gpu.memset [%t, %tp, %tq] %m, %x : !m, f32  // expected-warning {{[queue-ambiguous]}}
  return  // expected-fact: (value-note _ %p _) (not (value-note _ %t _))
}
func.func @passes_a_third_queue(%host: !m, %p: !q, %q: !q, %r: !q, %x: f32) {
  %t = gpu.wait async queue %r
  call @only_queues_are_listed(%t, %host, %p, %q, %x) : (!t, !m, !q, !q, f32) -> ()
  return
}

func.func @each_ambiguous_allocation_is_reported(%p: !q, %q: !q) {
  %a, %t = gpu.alloc async () : !m  // expected-warning {{[queue-ambiguous]}}
  %b, %u = gpu.alloc async [%t] () : !m  // expected-warning {{[queue-ambiguous]}}
  gpu.memcpy %a, %b queue %p : !m, !m
  gpu.memcpy %b, %a queue %q : !m, !m
  return
}

func.func @an_ambiguous_allocation_is_reported_once(%p: !q, %q: !q, %host: !m, %x: f32) {
  %a, %t = gpu.alloc async () : !m  // expected-warning {{[queue-ambiguous]}}
  // expected-fact: (not (queue %a _)) (not (queue %t _))
  gpu.memset %a, %x queue %p : !m, f32
  gpu.memset %a, %x queue %q : !m, f32
  gpu.memset [%t] %host, %x : !m, f32  // expected-fact: (not (op-queue @here _))
  %view = memref.cast %a : !m to memref<?xf32>
  gpu.dealloc %view : memref<?xf32>  // expected-fact: (not (op-queue @here _))
  // Here the tokens disagree, whatever the buffer is on.
  %b, %tp = gpu.alloc async () : !m
  %d, %tq = gpu.alloc async () : !m
  gpu.memset %b, %x queue %p : !m, f32
  gpu.memset %d, %x queue %q : !m, f32
  gpu.memset [%tp, %tq] %a, %x : !m, f32  // expected-warning {{[queue-ambiguous]}}
  return
}

func.func @other_ambiguous_work_hides_nothing(%p: !q, %q: !q, %host: !m, %x: f32) {
  %tp = gpu.wait async queue %p
  %tq = gpu.wait async queue %q
  %t = gpu.memset async [%tp, %tq] %host, %x : !m, f32  // expected-warning {{[queue-ambiguous]}}
  gpu.memset [%t, %tp, %tq] %host, %x : !m, f32  // expected-warning {{[queue-ambiguous]}}
  return
}

func.func private @make_for_two_devices() -> !m {
  %m = gpu.alloc () : !m  // expected-warning {{[queue-ambiguous]}}
  return %m : !m  // expected-fact: (not (device %m _))
}
func.func private @make_for_one_device() -> !m {
  %m = gpu.alloc () : !m  // expected-fact: (op-device @here "gpu:1") (not (op-queue @here _))
  return %m : !m
}
func.func @backward_inference_in_callers() -> (!q, !q, !q) {
  %p = gpu.create_queue "gpu:1"  // expected-note {{%p fits}}
  %twin = gpu.create_queue "gpu:1"
  %q = gpu.create_queue "gpu:2"  // expected-note {{%q fits}}
  %a = call @make_for_two_devices() : () -> !m
  %b = call @make_for_two_devices() : () -> !m
  %d = call @make_for_one_device() : () -> !m
  %e = call @make_for_one_device() : () -> !m
  gpu.memcpy %a, %d queue %p : !m, !m
  gpu.dealloc %b queue %q : !m
  gpu.dealloc %e queue %twin : !m
  return %p, %twin, %q : !q, !q, !q
}

func.func private @make_for_a_copy() -> !m {
  %m = gpu.alloc () : !m  // expected-fact: (not (op-device @here "gpu:0"))
  return %m : !m
}
func.func private @infers_from_a_buffer(%m: !m) {
  %copy = call @make_for_a_copy() : () -> !m  // expected-fact: (queue %copy %owner)
  gpu.memcpy %copy, %m : !m, !m
  return
}
func.func private @make_or_reuse(%m: !m, %c: i1) -> !m {
  %new = gpu.alloc () : !m  // expected-fact: (op-device @here "gpu:0")
  %old = memref.cast %m : !m to !m
  %either = arith.select %c, %new, %old : !m
  return %either : !m
}
func.func @passes_a_placed_buffer(%c: i1) -> !q {
  %owner = gpu.create_queue "gpu:1"
  %a = gpu.alloc () queue %owner : !m
  call @infers_from_a_buffer(%a) : (!m) -> ()
  %unused = call @make_or_reuse(%a, %c) : (!m, i1) -> !m
  return %owner : !q
}

// What the pass writes.

// CHECK-LABEL: @a_stated_queue_stays
// CHECK: %t = gpu.wait async queue %alias
// CHECK-NEXT: gpu.wait [%t] queue %q
func.func @a_stated_queue_stays(%q: !q, %c: i1) {
  %alias = arith.select %c, %q, %q : !q  // expected-fact: (not (may-resolve-to %alias _))
  %t = gpu.wait async queue %alias
  gpu.wait [%t]
  return
}

// CHECK-LABEL: @an_alias_in_scope
// CHECK: gpu.dealloc %a queue %outer : !m
func.func @an_alias_in_scope() -> !q {
  %outer, %a = scf.execute_region -> (!q, !m) {
    %inner = gpu.create_queue
    %m = gpu.alloc () queue %inner : !m
    scf.yield %inner, %m : !q, !m
  }
  gpu.dealloc %a : !m  // expected-fact: (op-queue @here %inner) (queue %outer %inner)
  return %outer : !q
}

// CHECK-LABEL: @not_after_its_destruction
// CHECK: %u = gpu.wait async [%t] queue %q
// CHECK: %v = gpu.wait async [%u]
// CHECK-NOT: queue
// CHECK: return
func.func @not_after_its_destruction(%q: !q) {
  %t = gpu.wait async queue %q
  %u = gpu.wait async [%t]
  gpu.destroy_queue %q
  %v = gpu.wait async [%u]
  return
}

// CHECK-LABEL: @not_onto_a_wrong_device
// CHECK: gpu.memset [%t] %m, %x : !m
func.func private @not_onto_a_wrong_device(%m: !m, %on: !q, %x: f32) {
  %t = gpu.wait async queue %on
  gpu.memset [%t] %m, %x : !m, f32
  return
}
func.func @passes_two_devices(%x: f32) -> (!q, !q) {
  %p = gpu.create_queue "gpu:1"
  %q = gpu.create_queue "gpu:2"
  %a = gpu.alloc () queue %p : !m
  call @not_onto_a_wrong_device(%a, %q, %x) : (!m, !q, f32) -> ()
  return %p, %q : !q, !q
}

// In the next iteration, %q names another queue than that of the carried token.
// CHECK-LABEL: @not_the_queue_of_an_earlier_iteration
// CHECK: gpu.memset [%old] %host, %x : !m
// CHECK: %u = gpu.memset async [%alias] %host, %x : !m
// CHECK: gpu.memset [%u] %host, %x : !m
// CHECK: gpu.memset [%new] %host, %x queue %q : !m
// CHECK: gpu.memset [%restated] %host, %x queue %q : !m
// CHECK: gpu.memset [%tp] %a, %x queue %p : !m
func.func @not_the_queue_of_an_earlier_iteration(%p: !q, %host: !m, %x: f32, %n: index, %c: i1) {
  %plain = gpu.wait async
  %r:2 = scf.for %i = %n to %n step %n iter_args(%old = %plain, %a = %host) -> (!t, !m) {
    %q = gpu.create_queue
    gpu.memset [%old] %host, %x : !m, f32
    %alias = arith.select %c, %old, %old : !t
    %u = gpu.memset async [%alias] %host, %x : !m, f32
    gpu.memset [%u] %host, %x : !m, f32
    %b, %new = gpu.alloc async () queue %q : !m
    gpu.memset [%new] %host, %x : !m, f32
    %restated = gpu.memset async [%old] %a, %x queue %q : !m, f32
    gpu.memset [%restated] %host, %x : !m, f32
    %tp = gpu.wait async queue %p
    gpu.memset [%tp] %a, %x : !m, f32
    "test.keep"(%q) : (!q) -> ()
    scf.yield %new, %b : !t, !m
  }
  return
}

// CHECK-LABEL: @a_queue_from_before_the_loop
// CHECK: %u = gpu.memset async [%t] %host, %x queue %q : !m
func.func @a_queue_from_before_the_loop(%q: !q, %host: !m, %x: f32, %n: index) {
  %first = gpu.wait async queue %q
  %r = scf.for %i = %n to %n step %n iter_args(%t = %first) -> !t {
    %u = gpu.memset async [%t] %host, %x : !m, f32
    scf.yield %u : !t  // expected-fact: (not (stale-queue %t _))
  }
  return
}

// CHECK-LABEL: @a_queue_made_after_the_join
// CHECK: gpu.dealloc %either queue %q : !m
func.func @a_queue_made_after_the_join(%x: f32, %c: i1) -> !q {
  %a = gpu.alloc () : !m
  %either = arith.select %c, %a, %a : !m
  %q = gpu.create_queue
  gpu.memset %either, %x queue %q : !m, f32
  gpu.dealloc %either : !m
  return %q : !q
}
