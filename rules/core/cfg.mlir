// Steps show in which tiles are live together, and in what happens to queues.
!tile = vector<[4]x[4]xf32>
func.func @branches(%c: i1) {
  %a = arm_sme.get_tile : !tile
  %entry = arm_sme.get_tile : !tile
  cf.cond_br %c, ^left, ^right
^left:
  %l = arm_sme.get_tile : !tile
  cf.br ^end  // expected-fact: (span @here before after) (not (cfg-edge before after))
^right:
  %r = arm_sme.get_tile : !tile
  "test.use"(%a) : (!tile) -> ()
  cf.br ^end
^end:
  // expected-fact: (interferes %a %entry) (interferes %a %r) (not (interferes %a %l))
  return
}

// -----

!tile = vector<[4]x[4]xf32>
func.func @regions(%c: i1) {
  %a = arm_sme.get_tile : !tile
  %through = arm_sme.get_tile : !tile
  scf.if %c {
    %then = arm_sme.get_tile : !tile
  } else {
    %else = arm_sme.get_tile : !tile
    "test.use"(%a) : (!tile) -> ()
    %last = arm_sme.get_tile : !tile
  }
  "test.use"(%through) : (!tile) -> ()
  // expected-fact: (interferes %a %through) (interferes %through %then) (interferes %through %last)
  // expected-fact: (interferes %a %else) (not (interferes %a %then)) (not (interferes %a %last))
  return
}

// -----

// `after` goes back to `before`.
!tile = vector<[4]x[4]xf32>
func.func @while(%c: i1) {
  %a = arm_sme.get_tile : !tile
  scf.while : () -> () {
    "test.use"(%a) : (!tile) -> ()
    %before = arm_sme.get_tile : !tile
    scf.condition(%c)
  } do {
    %after = arm_sme.get_tile : !tile
    scf.yield
  }
  %end = arm_sme.get_tile : !tile
  // expected-fact: (interferes %a %before) (interferes %a %after) (not (interferes %a %end))
  return
}

// -----

// The regions of an unknown operation may run in any order, and again.
!tile = vector<[4]x[4]xf32>
func.func @unknown_regions() {
  %a = arm_sme.get_tile : !tile
  %through = arm_sme.get_tile : !tile
  "test.unknown"() ({
    "test.use"(%a) : (!tile) -> ()
    %first = arm_sme.get_tile : !tile
    "test.end"() : () -> ()
  }, {
    %second = arm_sme.get_tile : !tile
    "test.end"() : () -> ()
  }) : () -> ()
  "test.use"(%through) : (!tile) -> ()
  %end = arm_sme.get_tile : !tile
  "test.unknown"() ({
    %elsewhere = arm_sme.get_tile : !tile
    "test.end"() : () -> ()
  }) : () -> ()
  // expected-fact: (interferes %a %first) (interferes %a %second) (interferes %through %second)
  // expected-fact: (not (interferes %a %end)) (not (interferes %a %elsewhere))
  return
}

// -----

// A region is entered at its first block.
func.func @entry_block() {
  %q = gpu.create_queue
  scf.execute_region {
    gpu.destroy_queue %q
    cf.br ^next
  ^next:
    scf.yield
  }
  gpu.wait queue %q  // expected-error {{[queue-destroyed]}}
  return
}

// -----

func.func @no_way_round(%c: i1) {
  %q = gpu.create_queue
  scf.if %c {
    gpu.destroy_queue %q
  } else {
    gpu.destroy_queue %q
  }
  gpu.wait queue %q  // expected-error {{[queue-destroyed]}}
  return
}

func.func @missing_else(%c: i1) {
  %q = gpu.create_queue  // expected-warning {{[queue-leak]}}
  scf.if %c {
    gpu.destroy_queue %q
  }
  return
}

func.func @loop_may_be_skipped(%n: index) {
  %q = gpu.create_queue  // expected-warning {{[queue-leak]}}
  scf.for %i = %n to %n step %n {
    gpu.destroy_queue %q  // expected-warning {{[queue-destroyed]}}
  }
  return
}

func.func @abort_is_no_exit(%c: i1) {
  %q = gpu.create_queue
  cf.cond_br %c, ^fail, ^done
^fail:
  ub.unreachable
^done:
  gpu.destroy_queue %q
  return
}

// -----

// A finding may lead into an unknown region, but not out of it.
func.func @into_unknown(%q: !gpu.queue) {
  gpu.destroy_queue %q
  "test.unknown"() ({
    gpu.wait queue %q  // expected-error {{[queue-destroyed]}}
    "test.end"() : () -> ()
  }) : () -> ()
  return
}

func.func @out_of_unknown(%q: !gpu.queue) {
  "test.unknown"() ({
    gpu.destroy_queue %q
    "test.end"() : () -> ()
  }) : () -> ()
  gpu.wait queue %q
  return
}

// -----

func.func @forwards(%c: i1, %n: index, %a: f32) -> f32 {
  // expected-fact: (edge-forwards _ _ %a %carried) (edge-forwards _ _ %picked %looped)
  %looped = scf.for %i = %n to %n step %n iter_args(%carried = %a) -> f32 {
    // expected-fact: (edge-forwards _ _ %carried %picked) (edge-condition _ _ %c 0)
    %picked = scf.if %c -> f32 {
      scf.yield %carried : f32
    } else {
      scf.yield %a : f32
    }
    scf.yield %picked : f32
  }
  // expected-fact: (result o 0 %token) (transfer-edge (entry-of o) _ _ "task")
  %token = async.execute {
    async.yield
  }
  cf.cond_br %c, ^end(%looped : f32), ^end(%a : f32)
^end(%last: f32):  // expected-fact: (edge-forwards _ _ %looped %last) (edge-condition (branch-of _ 1) _ %c 0)
  return %last : f32  // expected-fact: (edge-forwards _ _ %last w) (outcome _ 0 w)
}
