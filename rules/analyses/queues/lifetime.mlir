// A queue is destroyed once, after its last use.

!m = memref<4xf32>
!q = !gpu.queue
!t = !gpu.async.token

func.func private @declared(!q)
func.func private @use(%q: !q) {
  gpu.wait queue %q
  return
}
func.func private @close(%q: !q) {
  gpu.destroy_queue %q
  return
}
func.func private @close_indirectly(%q: !q) {
  call @close(%q) : (!q) -> ()
  return
}
func.func private @close_if(%q: !q, %c: i1) {
  scf.if %c {
    gpu.destroy_queue %q
  }
  return
}

// Use after destruction.

func.func @every_kind_of_use(%q: !q, %other: !q, %c: i1) -> !q {
  %alias = arith.select %c, %q, %q : !q  // expected-fact: (not (may-be-queue %alias _))
  gpu.wait queue %q
  gpu.destroy_queue %alias  // expected-note {{destroyed here}}
  gpu.wait queue %other  // expected-fact: (not (certainly-destroyed @here _))
  // expected-fact: (not (may-be-intact %other _)) (not (still-owned %other _))
  // expected-error @below {{the queue %q is used after its destruction [queue-destroyed]}}
  gpu.wait queue %alias
  call @use(%alias) : (!q) -> ()  // expected-error {{the queue %q is used after}}
  gpu.destroy_queue %alias  // expected-error {{the queue %q is used after}}
  return %alias : !q  // expected-error {{the queue %q is used after}}
}

func.func @unknown_operations_cause_no_finding(%p: !q, %q: !q) {
  gpu.destroy_queue %p
  "test.use"(%p) : (!q) -> ()
  "test.region"() ({
    gpu.destroy_queue %q
  }) : () -> ()
  gpu.wait queue %q
  return
}

func.func @on_one_branch_or_both(%p: !q, %q: !q, %c: i1) {
  scf.if %c {
    gpu.destroy_queue %p  // expected-note {{destroyed here, on some path}}
    gpu.destroy_queue %q  // expected-note {{destroyed here}}
  } else {
    gpu.wait queue %p
    gpu.destroy_queue %q  // expected-note {{destroyed here}}
  }
  gpu.wait queue %p  // expected-warning {{the queue %p may have been destroyed [queue-destroyed]}}
  gpu.wait queue %q  // expected-error {{the queue %q is used after}}
  return  // expected-fact: (span @here end _) (not (may-be-destroyed _ end _)) (not (may-be-intact _ end))
}

func.func @in_an_earlier_iteration(%q: !q, %n: index) {
  scf.for %i = %n to %n step %n {
    gpu.destroy_queue %q  // expected-warning {{the queue %q may have been destroyed}}
  }
  return
}

func.func @a_new_queue_in_each_iteration(%n: index) {
  scf.for %i = %n to %n step %n {
    %q = gpu.create_queue
    gpu.wait queue %q
    gpu.destroy_queue %q  // expected-fact: (not (may-be-destroyed %q _ _))
  }
  return
}

func.func @inferred_uses(%q: !q) {
  %a, %t = gpu.alloc async () queue %q : !m
  gpu.destroy_queue %q  // expected-note {{destroyed here}}
  gpu.wait [%t]
  // expected-warning @below {{this operation belongs on %q, which may have been destroyed}}
  gpu.dealloc %a : !m
  gpu.dealloc %a queue %q : !m  // expected-error {{the queue %q is used after}}
  return
}

func.func @an_inferred_use_of_a_created_queue() {
  %q = gpu.create_queue
  %a = gpu.alloc () queue %q : !m
  gpu.destroy_queue %q
  gpu.dealloc %a : !m  // expected-warning {{this operation belongs on %q}}
  return
}

func.func private @make() -> !m {
  %own = gpu.create_queue
  %m = gpu.alloc () queue %own : !m
  gpu.destroy_queue %own
  return %m : !m
}
func.func private @free(%m: !m) {
  gpu.dealloc %m : !m  // expected-fact: (not (uses-queue @here _))
  return
}
func.func @queues_of_other_functions_are_not_followed(%x: f32) {
  %a = call @make() : () -> !m
  gpu.memset %a, %x : !m, f32  // expected-fact: (not (uses-queue @here _))
  call @free(%a) : (!m) -> ()  // expected-fact: (not (borrows @here _))
  return
}

func.func @destroyed_by_callees(%p: !q, %q: !q, %r: !q, %s: !q, %c: i1) {
  %alias = arith.select %c, %p, %p : !q
  call @close(%alias) : (!q) -> ()  // expected-note {{destroyed here}}
  call @close_indirectly(%q) : (!q) -> ()
  call @close_if(%r, %c) : (!q, i1) -> ()  // expected-note {{destroyed here, on some path}}
  call @use(%s) : (!q) -> ()
  call @declared(%s) : (!q) -> ()
  gpu.wait queue %p  // expected-error {{the queue %p is used after}}
  gpu.wait queue %q  // expected-error {{the queue %q is used after}}
  gpu.wait queue %r  // expected-warning {{the queue %r may have been destroyed}}
  gpu.wait queue %s
  return
}

func.func private @close_both(%p: !q, %q: !q) {
  gpu.destroy_queue %p  // expected-note {{destroyed here}}
  gpu.destroy_queue %q  // expected-note {{destroyed here}}
  return
}
func.func private @close_either(%p: !q, %q: !q, %c: i1) {
  scf.if %c {
    gpu.destroy_queue %p
  } else {
    gpu.destroy_queue %q
  }
  return
}
func.func private @close_first(%p: !q, %q: !q) {
  gpu.destroy_queue %p
  return
}
func.func private @close_second_if(%p: !q, %q: !q, %c: i1) {
  gpu.destroy_queue %p
  scf.if %c {
    gpu.destroy_queue %q
  }
  return
}
func.func private @close_both_if(%p: !q, %q: !q, %c: i1) {
  scf.if %c {
    gpu.destroy_queue %p
    gpu.destroy_queue %q
  }
  return
}
func.func @passed_twice(%p: !q, %q: !q, %r: !q, %s: !q, %u: !q, %v: !q, %w: !q, %c: i1) {
  %alias = arith.select %c, %p, %p : !q
  // expected-error @below {{the queue %p is destroyed twice by this call [queue-destroyed]}}
  call @close_both(%p, %alias) : (!q, !q) -> ()
  call @close_both(%q, %r) : (!q, !q) -> ()
  call @close_either(%s, %s, %c) : (!q, !q, i1) -> ()
  call @close_first(%u, %u) : (!q, !q) -> ()
  call @close_second_if(%v, %v, %c) : (!q, !q, i1) -> ()
  call @close_both_if(%w, %w, %c) : (!q, !q, i1) -> ()
  return
}

// Joins.

func.func @destroying_a_join_endangers_its_sources(%p: !q, %q: !q, %r: !q, %s: !q, %c: i1) {
  %inner = arith.select %c, %p, %q : !q
  %outer = arith.select %c, %inner, %r : !q
  gpu.destroy_queue %outer
  gpu.wait queue %p  // expected-warning {{the queue %p may have been destroyed}}
  gpu.wait queue %r  // expected-warning {{the queue %r may have been destroyed}}
  gpu.wait queue %s
  return
}

func.func @destroying_a_source_endangers_its_joins(%p: !q, %q: !q, %r: !q, %c: i1) {
  %inner = arith.select %c, %p, %q : !q
  %outer = arith.select %c, %inner, %r : !q
  %apart = arith.select %c, %q, %r : !q
  gpu.destroy_queue %p
  gpu.wait queue %outer  // expected-warning {{the queue %outer may have been destroyed}}
  gpu.wait queue %apart
  gpu.wait queue %q
  return
}

func.func @a_join_of_a_destroyed_queue(%p: !q, %q: !q, %c: i1) {
  gpu.destroy_queue %p  // expected-note {{destroyed here, on some path}}
  %chosen = arith.select %c, %p, %q : !q
  gpu.wait queue %chosen  // expected-warning {{the queue %chosen may have been destroyed}}
  return
}

func.func @a_join_of_an_alias(%p: !q, %q: !q, %c: i1) {
  %alias = arith.select %c, %p, %p : !q
  gpu.destroy_queue %p
  %chosen = arith.select %c, %alias, %q : !q
  gpu.wait queue %chosen  // expected-warning {{the queue %chosen may have been destroyed}}
  return
}

func.func @a_join_of_other_queues(%p: !q, %q: !q, %r: !q, %c: i1) {
  gpu.destroy_queue %p
  %chosen = arith.select %c, %q, %r : !q
  gpu.wait queue %chosen
  %alias = arith.select %c, %p, %p : !q  // expected-fact: (not (may-be-destroyed %alias _ _))
  gpu.wait queue %alias  // expected-error {{the queue %p is used after}}
  return
}

func.func @only_joins_take_queues_over(%p: !q, %q: !q, %n: index, %c: i1) -> !q {
  %size = arith.select %c, %n, %n : index
  %r:2 = scf.if %c -> (!q, index) {
    scf.yield %p, %n : !q, index
  } else {
    scf.yield %q, %n : !q, index
  }
  // expected-fact: (not (join-input _ %n _)) (span @here end _) (not (join-input end _ _))
  return %p : !q
}

func.func private @renew(%q: !q, %c: i1) -> !q {
  %r = scf.if %c -> !q {
    gpu.destroy_queue %q
    %new = gpu.create_queue
    scf.yield %new : !q
  } else {
    scf.yield %q : !q
  }
  return %r : !q
}
func.func @a_callee_replaces_its_queue(%q: !q, %c: i1) -> !q {
  %r = call @renew(%q, %c) : (!q, i1) -> !q
  return %r : !q
}

func.func @a_block_argument_is_new_in_each_iteration(%first: !q, %c: i1) {
  cf.br ^loop(%first : !q)
^loop(%q: !q):
  gpu.destroy_queue %q
  %next = "test.queue"() : () -> !q
  cf.cond_br %c, ^loop(%next : !q), ^done
^done:
  gpu.wait queue %q  // expected-error {{the queue %q is used after}}
  return
}

func.func @a_loop_does_not_hand_a_queue_to_itself(%p: !q, %q: !q, %c: i1) {
  cf.cond_br %c, ^head(%p, %p : !q, !q), ^head(%q, %q : !q, !q)
^body:
  // expected-fact: (span @here back _) (not (released-at _ back)) (not (partly-released-at _ back))
  cf.br ^head(%closed, %open : !q, !q)
^head(%closed: !q, %open: !q):  // expected-fact: (not (may-be-queue %open %open))
  cf.cond_br %c, ^body, ^done
^done:
  gpu.destroy_queue %closed
  return
}

func.func @a_branch_yields_what_it_destroyed(%p: !q, %q: !q, %c: i1) {
  %r = scf.if %c -> !q {
    gpu.destroy_queue %p
    scf.yield %p : !q
  } else {
    scf.yield %q : !q
  }
  gpu.wait queue %r  // expected-warning {{the queue %r may have been destroyed}}
  return
}

func.func @each_branch_yields_the_survivor(%c: i1) {
  %p = gpu.create_queue
  %q = gpu.create_queue
  cf.cond_br %c, ^left, ^right
^left:
  gpu.destroy_queue %q
  cf.br ^join(%p : !q)
^right:
  gpu.destroy_queue %p
  cf.br ^join(%q : !q)
^join(%survivor: !q):
  gpu.destroy_queue %survivor
  return
}

func.func @a_loop_replaces_its_queue(%n: index) -> !q {
  %first = gpu.create_queue
  %last = scf.for %i = %n to %n step %n iter_args(%old = %first) -> !q {
    %new = gpu.create_queue
    gpu.destroy_queue %old
    gpu.wait queue %new
    scf.yield %new : !q
  }
  return %last : !q
}

// Leaks.

func.func @borrowers_do_not_release(%c: i1) {
  // expected-warning @below {{the queue %idle is neither destroyed nor handed on [queue-leak]}}
  %idle = gpu.create_queue
  %named = gpu.create_queue  // expected-warning {{the queue %named is neither}}
  gpu.wait queue %named
  %lent = gpu.create_queue  // expected-warning {{the queue %lent is neither}}
  call @use(%lent) : (!q) -> ()
  %aliased = gpu.create_queue  // expected-warning {{the queue %aliased is neither}}
  %alias = arith.select %c, %aliased, %aliased : !q
  gpu.wait queue %alias
  %p = gpu.create_queue  // expected-warning {{the queue %p is neither}}
  %q = gpu.create_queue  // expected-warning {{the queue %q is neither}}
  %dropped = arith.select %c, %p, %q : !q
  return
}

func.func private @keep(%q: !q) {
  "test.keep"(%q) : (!q) -> ()
  return
}
func.func @handed_on(%c: i1) -> !q {
  %unknown = gpu.create_queue
  "test.keep"(%unknown) : (!q) -> ()
  %declared = gpu.create_queue
  call @declared(%declared) : (!q) -> ()
  %kept = gpu.create_queue
  call @keep(%kept) : (!q) -> ()
  %closed = gpu.create_queue
  %closed_alias = arith.select %c, %closed, %closed : !q
  call @close_indirectly(%closed_alias) : (!q) -> ()
  %inside = gpu.create_queue
  "test.region"() ({
    gpu.destroy_queue %inside
  }) : () -> ()
  %returned = gpu.create_queue
  %alias = arith.select %c, %returned, %returned : !q
  return %alias : !q  // expected-fact: (not (partly-released-at %returned _))
}

func.func @leaks_on_some_path(%c: i1) {
  // expected-warning @below {{the queue %q is not destroyed on every path [queue-leak]}}
  %q = gpu.create_queue
  "test.region"() ({
    "test.nothing"() : () -> ()
  }) : () -> ()
  %alias = arith.select %c, %q, %q : !q
  scf.if %c {
    gpu.destroy_queue %alias  // expected-note {{destroyed or handed on here}}
  }
  "test.region"() ({
    "test.nothing"() : () -> ()
  }) : () -> ()
  return
}

func.func @leaks_before_an_unknown_region(%c: i1) {
  %q = gpu.create_queue  // expected-warning {{the queue %q is not destroyed on every path}}
  "test.region"() ({
    "test.nothing"() : () -> ()
  }) : () -> ()
  cf.cond_br %c, ^close, ^done
^close:
  gpu.destroy_queue %q
  return
^done:
  return
}

func.func @only_the_last_of_a_loop_is_destroyed(%c: i1) {
  cf.br ^loop
^loop:
  %q = gpu.create_queue  // expected-warning {{the queue %q is not destroyed on every path}}
  cf.cond_br %c, ^loop, ^done
^done:
  gpu.destroy_queue %q
  return
}

func.func @a_path_that_never_ends_is_no_leak() {
  %q = gpu.create_queue
  cf.br ^forever
^forever:
  gpu.wait queue %q
  cf.br ^forever
}

func.func @a_join_takes_over(%given: !q, %c: i1) {
  %r = scf.if %c -> !q {
    %q = gpu.create_queue
    scf.yield %q : !q
  } else {
    scf.yield %given : !q
  }
  gpu.destroy_queue %r  // expected-fact: (not (may-be-queue %r %q))
  return
}

func.func @a_join_takes_over_two(%given: !q, %c: i1) -> (!q, !q) {
  %r:2 = scf.if %c -> (!q, !q) {
    %p = gpu.create_queue
    %q = gpu.create_queue
    scf.yield %p, %q : !q, !q
  } else {
    scf.yield %given, %given : !q, !q
  }
  return %r#0, %r#1 : !q, !q
}

func.func @a_queue_outlives_a_region(%c: i1) -> !q {
  %q = gpu.create_queue
  scf.if %c {
    gpu.wait queue %q
  }
  return %q : !q
}

func.func @only_one_branch_hands_it_over(%given: !q, %c: i1) -> !q {
  %q = gpu.create_queue  // expected-warning {{the queue %q is not destroyed on every path}}
  %r = scf.if %c -> !q {
    scf.yield %q : !q  // expected-note {{destroyed or handed on here}}
  } else {
    scf.yield %given : !q
  }
  return %r : !q
}

func.func @the_queue_that_is_not_chosen_leaks(%c: i1) {
  %p = gpu.create_queue  // expected-warning {{the queue %p is not destroyed on every path}}
  %q = gpu.create_queue  // expected-warning {{the queue %q is not destroyed on every path}}
  %alias = arith.select %c, %p, %p : !q
  %chosen = arith.select %c, %alias, %q : !q  // expected-note {{destroyed or handed on here}}
  gpu.destroy_queue %chosen
  return
}

func.func @both_choices_are_handed_on(%c: i1) -> (!q, !q) {
  %p = gpu.create_queue
  %q = gpu.create_queue
  %one = arith.select %c, %p, %q : !q
  %other = arith.select %c, %q, %p : !q
  return %one, %other : !q, !q
}

func.func @a_loop_drops_its_queue(%n: index, %c: i1) -> !q {
  %first = gpu.create_queue  // expected-warning {{the queue %first is not destroyed on every path}}
  %alias = arith.select %c, %first, %first : !q
  %last = scf.for %i = %n to %n step %n iter_args(%old = %alias) -> !q {
    %new = gpu.create_queue  // expected-warning {{the queue %new is not destroyed on every path}}
    scf.yield %new : !q
  }
  return %last : !q
}

func.func private @open() -> !q {
  %q = gpu.create_queue
  return %q : !q
}
func.func private @open_indirectly() -> !q {
  %q = call @open() : () -> !q
  return %q : !q
}
func.func private @open_twice() -> (!q, !q) {
  %p = gpu.create_queue
  %q = gpu.create_queue
  return %p, %q : !q, !q
}
func.func private @open_with_two_names() -> (!q, !q) {
  %q = gpu.create_queue
  return %q, %q : !q, !q
}
func.func private @open_and_close() -> !q {
  %q = gpu.create_queue
  gpu.destroy_queue %q
  return %q : !q  // expected-error {{the queue %q is used after}}
}
func.func private @look_up() -> !q {
  %q = "test.queue"() : () -> !q
  return %q : !q
}
func.func private @same(%q: !q) -> !q {
  return %q : !q
}
func.func @a_caller_owns_new_queues(%given: !q) {
  %closed = call @open() : () -> !q
  gpu.destroy_queue %closed
  %lost = call @open() : () -> !q  // expected-warning {{the queue %lost is neither}}
  %far = call @open_indirectly() : () -> !q  // expected-warning {{the queue %far is neither}}
  %p, %q = call @open_twice() : () -> (!q, !q)  // expected-warning {{the queue %q is neither}}
  gpu.destroy_queue %p
  %one, %other = call @open_with_two_names() : () -> (!q, !q)
  gpu.destroy_queue %one
  %dead = call @open_and_close() : () -> !q
  %foreign = call @look_up() : () -> !q
  %again = call @same(%given) : (!q) -> !q
  return
}
