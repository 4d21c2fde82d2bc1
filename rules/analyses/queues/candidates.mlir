// The queues that fit each piece of work, in a file with one device.

!m = memref<4xf32>
!q = !gpu.queue
!t = !gpu.async.token

// expected-fact: (not (has-devices)) (not (filtered-input _ _ _)) (not (device-or-any _ _))
// expected-fact: (not (buffer-device _ _ _)) (not (buffer-count _))

func.func @tokens_come_before_buffers(%p: !q, %q: !q, %x: f32) {
  %a = gpu.alloc () queue %p : !m
  %t = gpu.wait async queue %q  // expected-fact: (op-queue @here %q) (queue %t %q)
  %u = gpu.memset async [%t] %a, %x : !m, f32  // expected-fact: (op-queue @here %q) (queue %u %q)
  %v = gpu.memset async [%t, %u] %a, %x : !m, f32  // expected-fact: (queue %v %q)
  %w = gpu.memset async %a, %x : !m, f32  // expected-fact: (op-queue @here %p) (queue %w %p)
  return  // expected-fact: (not (used-on %a _)) (not (passed-queue %t _)) (not (passed-queue %q _))
}

func.func @a_joined_token_has_no_queue(%p: !q, %q: !q, %r: !q, %host: !m, %x: f32, %c: i1) {
  %tp = gpu.wait async queue %p
  %tq = gpu.wait async queue %q
  %a = gpu.alloc () queue %r : !m
  %both = gpu.wait async [%tp, %tq]  // expected-fact: (not (queue %both _))
  %t = gpu.memset async [%both] %a, %x : !m, f32  // expected-fact: (queue %t %r)
  %u = gpu.memset async [%both, %tq] %a, %x : !m, f32  // expected-fact: (queue %u %q)
  %alias = arith.select %c, %both, %both : !t  // expected-fact: (not (demand-users %alias))
  %v = gpu.memset async [%alias] %a, %x : !m, f32  // expected-fact: (queue %v %r)
  // Work that finds no queue at all does not hold up what follows.
  %none = gpu.memset async [%both] %host, %x : !m, f32  // expected-fact: (not (queue %none _))
  %w = gpu.memset async [%none] %a, %x : !m, f32  // expected-fact: (queue %w %r)
  // Nor does a buffer without one.
  %b, %tb = gpu.alloc async [%both] () : !m  // expected-fact: (not (queue %b _))
  %y = gpu.memcpy async %a, %b : !m, !m  // expected-fact: (queue %y %r)
  return
}

func.func @ambiguous_work_has_no_queue(%p: !q, %q: !q, %r: !q, %x: f32) {
  %a, %tp = gpu.alloc async () queue %p : !m
  %b, %tq = gpu.alloc async () queue %q : !m
  %d = gpu.alloc () queue %r : !m
  %t = gpu.memset async [%tp, %tq] %d, %x : !m, f32  // expected-warning {{[queue-ambiguous]}}
  %u = gpu.memcpy async %a, %b : !m, !m  // expected-warning {{[queue-ambiguous]}}
  // expected-fact: (not (queue %t _)) (not (queue %u _))
  %v = gpu.memset async [%t, %u] %d, %x : !m, f32  // expected-fact: (queue %v %r)
  return
}

func.func @work_waits_for_its_slowest_token(%p: !q, %q: !q, %r: !q, %x: f32, %c: i1) {
  %a = gpu.alloc () queue %r : !m
  %near = gpu.wait async queue %p
  %t0 = gpu.wait async queue %q
  %t1 = gpu.wait async [%t0]
  %t2 = gpu.wait async [%t1]
  %t3 = gpu.wait async [%t2]
  %far = arith.select %c, %t2, %t3 : !t
  %both = gpu.wait async [%near, %far]  // expected-fact: (not (queue %both _))
  %u = gpu.memset async [%both, %far] %a, %x : !m, f32  // expected-fact: (queue %u %q)
  %early = gpu.wait async [%near, %t0]
  %v = gpu.memset async [%early, %far] %a, %x : !m, f32  // expected-fact: (queue %v %q)
  // A token that has a queue is never taken for one that has none.
  %w = gpu.memset async [%t3] %a, %x : !m, f32  // expected-fact: (queue %w %q)
  return
}

func.func @a_carried_token_gets_its_queue_from_its_own_user(%q: !q, %n: index, %c: i1) {
  %plain = gpu.wait async
  %side = gpu.wait async queue %q
  %r:2 = scf.for %i = %n to %n step %n iter_args(%s = %plain, %t = %plain) -> (!t, !t) {
    %u = gpu.wait async [%s, %side]  // expected-fact: (queue %u %q) (queue %s %q)
    %alias = arith.select %c, %t, %t : !t
    %v = gpu.wait async [%alias, %side]  // expected-fact: (queue %v %q) (queue %t %q)
    scf.yield %u, %v : !t, !t
  }
  return
}

func.func @a_lone_carried_token_comes_before_buffers(%p: !q, %q: !q, %n: index, %x: f32) {
  %a = gpu.alloc () queue %p : !m
  %plain = gpu.wait async
  %r = scf.for %i = %n to %n step %n iter_args(%t = %plain) -> !t {
    %u = gpu.memset async [%t] %a, %x : !m, f32  // expected-fact: (op-queue @here %q)
    %t0 = gpu.wait async queue %q
    %t1 = gpu.wait async [%t0]
    %t2 = gpu.wait async [%t1]
    scf.yield %t2 : !t
  }
  return
}

func.func @a_plain_carried_token_leaves_it_to_buffers(%p: !q, %q: !q, %n: index, %x: f32) {
  %a = gpu.alloc () queue %p : !m
  %b = gpu.alloc () queue %q : !m
  %plain = gpu.wait async  // expected-fact: (not (may-stay-undetermined %plain))
  %r = scf.for %i = %n to %n step %n iter_args(%t = %plain) -> !t {
    %u = gpu.memset async [%t] %a, %x : !m, f32  // expected-fact: (op-queue @here %p)
    %v = gpu.memset async [%u] %b, %x : !m, f32  // expected-fact: (op-queue @here %p)
    scf.yield %v : !t
  }
  return
}

func.func private @idle() -> !t {
  %t = gpu.wait async
  return %t : !t
}
func.func @plain_parameters_and_results(%given: !t, %q: !q, %n: index, %x: f32, %c: i1) {
  %a = gpu.alloc () queue %q : !m
  %idle = call @idle() : () -> !t
  %plain = arith.select %c, %given, %idle : !t  // expected-fact: (not (may-stay-undetermined %plain))
  %r = scf.for %i = %n to %n step %n iter_args(%t = %plain) -> !t {
    %u = gpu.memset async [%t] %a, %x : !m, f32  // expected-fact: (op-queue @here %q)
    scf.yield %u : !t
  }
  return
}

func.func private @queues_come_round(%given: !t, %p: !q, %q: !q, %n: index, %x: f32) {
  %a = gpu.alloc () queue %p : !m
  %plain = gpu.wait async
  %r:2 = scf.for %i = %n to %n step %n iter_args(%s = %plain, %t = %plain) -> (!t, !t) {
    gpu.memset [%s] %a, %x : !m, f32  // expected-fact: (op-queue @here %q)
    gpu.memset [%t] %a, %x : !m, f32  // expected-fact: (op-queue @here %q)
    %result = func.call @signal(%q) : (!q) -> !t
    %u = gpu.wait async [%given]
    %v = gpu.wait async [%result]
    scf.yield %u, %v : !t, !t
  }
  return
}
func.func @nothing_comes_round(%p: !q, %q: !q, %n: index, %x: f32, %c: i1) {
  %plain = gpu.wait async
  %first = gpu.wait async queue %q
  call @queues_come_round(%first, %p, %q, %n, %x) : (!t, !q, !q, index, f32) -> ()
  %either = arith.select %c, %plain, %first : !t  // expected-fact: (not (loop-carried %either))
  %r = scf.for %i = %n to %n step %n iter_args(%t = %first) -> !t {
    %u = gpu.wait async [%t]  // expected-fact: (not (loop-carried %t))
    scf.yield %u : !t
  }
  return
}

func.func @a_join_of_host_memory_and_a_device_buffer(%q: !q, %host: !m, %x: f32, %c: i1) {
  %a = gpu.alloc () : !m
  %either = arith.select %c, %a, %host : !m
  gpu.memset %either, %x queue %q : !m, f32  // expected-fact: (queue %a %q) (not (queue %host _))
  return
}

func.func @both_sides_of_a_join_infer(%p: !q, %q: !q, %x: f32, %c: i1) {
  %a = gpu.alloc () : !m  // expected-fact: (op-queue @here %q) (queue %a %q)
  %b = gpu.alloc () : !m  // expected-fact: (op-queue @here %q) (queue %b %q)
  %placed = gpu.alloc () queue %p : !m  // expected-fact: (op-queue @here %p) (queue %placed %p)
  %inner = arith.select %c, %a, %b : !m
  %outer = arith.select %c, %inner, %placed : !m
  gpu.memset %outer, %x queue %q : !m, f32
  return  // expected-fact: (not (used-on %placed _))
}

// Calls: results.

func.func private @signal(%on: !q) -> !t {
  %t = gpu.wait async queue %on
  return %t : !t
}
func.func private @fill(%m: !m, %x: f32) -> !t {
  %t = gpu.memset async %m, %x : !m, f32
  return %t : !t  // expected-fact: (not (demand-users %m))
}
func.func private @await_on(%t: !t, %on: !q) {
  gpu.wait [%t]  // expected-fact: (op-queue @here %on)
  return
}
func.func @a_result_is_on_the_queue_of_an_argument(%p: !q, %q: !q, %host: !m, %x: f32) {
  %tp = call @signal(%p) : (!q) -> !t  // expected-fact: (queue %tp %p)
  %tq = call @signal(%q) : (!q) -> !t  // expected-fact: (queue %tq %q)
  %a = gpu.alloc () queue %p : !m
  %b = gpu.alloc () queue %q : !m
  %ta = call @fill(%a, %x) : (!m, f32) -> !t  // expected-fact: (queue %ta %p)
  %tb = call @fill(%b, %x) : (!m, f32) -> !t  // expected-fact: (queue %tb %q)
  %none = call @fill(%host, %x) : (!m, f32) -> !t  // expected-fact: (not (queue %none _))
  // expected-fact: (not (on-no-queue %host))
  gpu.memset [%none] %b, %x : !m, f32  // expected-fact: (op-queue @here %q)
  // The callee pairs its parameters only if no token may be without a queue.
  call @await_on(%tp, %p) : (!t, !q) -> ()
  call @await_on(%tb, %q) : (!t, !q) -> ()
  %u = gpu.memset async [%tp] %host, %x : !m, f32
  %v = gpu.memset async %b, %x : !m, f32
  call @await_on(%u, %p) : (!t, !q) -> ()
  call @await_on(%v, %q) : (!t, !q) -> ()
  return
}

func.func private @same(%t: !t) -> !t {
  return %t : !t
}
func.func @aliases_and_plain_tokens_cross_calls(%q: !q, %c: i1) {
  %alias = arith.select %c, %q, %q : !q
  %t = call @signal(%alias) : (!q) -> !t  // expected-fact: (queue %t %q)
  %u = call @same(%t) : (!t) -> !t  // expected-fact: (queue %u %q)
  %plain = gpu.wait async
  %v = call @same(%plain) : (!t) -> !t  // expected-fact: (not (on-no-queue %v))
  return
}

func.func private @join(%p: !q, %q: !q) -> !t {
  %tp = gpu.wait async queue %p
  %tq = gpu.wait async queue %q
  %both = gpu.wait async [%tp, %tq]
  return %both : !t
}
func.func private @after(%t: !t) -> !t {
  %u = gpu.wait async [%t]
  return %u : !t
}
func.func @a_joined_token_crosses_calls(%p: !q, %q: !q, %r: !q, %x: f32) {
  %a = gpu.alloc () queue %r : !m
  %both = call @join(%p, %q) : (!q, !q) -> !t  // expected-fact: (not (queue %both _))
  gpu.memset [%both] %a, %x : !m, f32  // expected-fact: (op-queue @here %r)
  %later = call @after(%both) : (!t) -> !t  // expected-fact: (not (queue %later _))
  gpu.memset [%later] %a, %x : !m, f32  // expected-fact: (op-queue @here %r)
  return
}

func.func private @open(%m: !m, %x: f32) -> (!q, !t) {
  %new = gpu.create_queue
  %t = gpu.memset async %m, %x queue %new : !m, f32
  return %new, %t : !q, !t
}
func.func @a_returned_queue_has_the_name_of_the_result(%x: f32) -> (!q, !q) {
  %a = gpu.alloc () : !m
  %b = gpu.alloc () : !m
  %p, %t = call @open(%a, %x) : (!m, f32) -> (!q, !t)  // expected-fact: (queue %t %p) (queue %a %p)
  %q, %u = call @open(%b, %x) : (!m, f32) -> (!q, !t)  // expected-fact: (queue %u %q) (queue %b %q)
  return %p, %q : !q, !q
}

func.func private @hide(%m: !m, %x: f32) -> !t {
  %hidden = gpu.create_queue
  %t = gpu.memset async %m, %x queue %hidden : !m, f32
  "test.keep"(%hidden) : (!q) -> ()
  return %t : !t
}
func.func @another_queue_keeps_its_name(%x: f32) {
  %a = gpu.alloc () : !m  // expected-fact: (queue %a %hidden)
  %t = call @hide(%a, %x) : (!m, f32) -> !t  // expected-fact: (queue %t %hidden)
  return
}

func.func private @pass_back(%on: !q) -> (!q, !t) {
  %t = gpu.wait async queue %on
  return %on, %t : !q, !t
}
func.func @a_returned_parameter_is_the_argument(%p: !q, %q: !q) {
  %r, %t = call @pass_back(%p) : (!q) -> (!q, !t)  // expected-fact: (queue %r %p) (queue %t %p)
  %s, %u = call @pass_back(%q) : (!q) -> (!q, !t)  // expected-fact: (queue %s %q) (queue %u %q)
  return  // expected-fact: (not (returned-queue %r _ _))
}

// Calls: users.

func.func private @clear(%m: !m, %on: !q, %x: f32) {
  %view = memref.cast %m : !m to memref<?xf32>
  gpu.memset %view, %x queue %on : memref<?xf32>, f32
  return
}
func.func private @relay(%on: !q, %m: !m, %x: f32) {
  call @clear(%m, %on, %x) : (!m, !q, f32) -> ()
  return
}
func.func @users_in_callees(%p: !q, %q: !q, %x: f32) {
  %a = gpu.alloc () : !m  // expected-fact: (op-queue @here %p)
  %b = gpu.alloc () : !m  // expected-fact: (op-queue @here %q)
  call @clear(%a, %p, %x) : (!m, !q, f32) -> ()
  call @relay(%q, %b, %x) : (!q, !m, f32) -> ()
  %placed = gpu.alloc () queue %p : !m  // expected-fact: (op-queue @here %p)
  call @clear(%placed, %q, %x) : (!m, !q, f32) -> ()
  return
}

func.func private @clear_after(%t: !t, %m: !m, %x: f32) {
  gpu.memset [%t] %m, %x : !m, f32
  return
}
func.func @a_user_on_the_queue_of_another_argument(%q: !q, %x: f32) {
  %a = gpu.alloc () : !m  // expected-fact: (op-queue @here %q)
  %t = gpu.wait async queue %q
  call @clear_after(%t, %a, %x) : (!t, !m, f32) -> ()
  return
}

// The user in the callee depends on a backward step, so the user in the caller decides.
func.func private @clear_after_backward_inference(%m: !m, %on: !q, %x: f32) {
  %own, %t = gpu.alloc async () : !m
  gpu.memset %own, %x queue %on : !m, f32
  gpu.memset [%t] %m, %x : !m, f32  // expected-fact: (op-queue @here %on)
  return  // expected-fact: (queue %m %nearer)
}
func.func @a_far_user_in_a_callee(%nearer: !q, %q: !q, %x: f32) {
  %a = gpu.alloc () : !m  // expected-fact: (op-queue @here %nearer)
  gpu.memset %a, %x queue %nearer : !m, f32
  call @clear_after_backward_inference(%a, %q, %x) : (!m, !q, f32) -> ()
  return
}
