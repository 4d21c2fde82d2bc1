!m = memref<2xf32>

func.func @two_slots(%m: !m, %x: f32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %first = async.execute {
    memref.store %x, %m[%c0] : !m
    async.yield
  }
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%before = %first) -> !async.token {
    %j = arith.addi %i, %c1 : index
    %next = arith.remui %j, %c2 : index
    %now = arith.remsi %i, %c2 : index
    %t = async.execute {
      memref.store %x, %m[%next] : !m
      async.yield
    }
    async.await %before : !async.token
    %y = memref.load %m[%now] : !m
    scf.yield %t : !async.token
  }
  return
}

func.func @the_prologue_takes_the_wrong_slot(%m: !m, %x: f32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %first = async.execute {
    memref.store %x, %m[%c1] : !m
    async.yield
  }
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%before = %first) -> !async.token {
    %j = arith.addi %i, %c1 : index
    %next = arith.remui %j, %c2 : index
    %now = arith.remsi %i, %c2 : index
    %t = async.execute {
      memref.store %x, %m[%next] : !m  // expected-warning {{async-race}}
      async.yield
    }
    async.await %before : !async.token
    %y = memref.load %m[%now] : !m
    scf.yield %t : !async.token
  }
  return
}

func.func @an_even_step_stays_in_one_slot(%m: !m, %x: f32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %first = async.execute {
    memref.store %x, %m[%c0] : !m
    async.yield
  }
  %last = scf.for %i = %c0 to %n step %c2 iter_args(%before = %first) -> !async.token {
    %j = arith.addi %i, %c1 : index
    %next = arith.remui %j, %c2 : index
    %now = arith.remsi %i, %c2 : index
    %t = async.execute {
      memref.store %x, %m[%next] : !m  // expected-warning {{async-race}}
      async.yield
    }
    async.await %before : !async.token
    %y = memref.load %m[%now] : !m
    scf.yield %t : !async.token
  }
  return
}

func.func @without_a_wait_the_slots_come_round(%m: !m, %x: f32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %first = async.execute {
    memref.store %x, %m[%c0] : !m
    async.yield
  }
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%before = %first) -> !async.token {
    %j = arith.addi %i, %c1 : index
    %next = arith.remui %j, %c2 : index
    %now = arith.remsi %i, %c2 : index
    %t = async.execute {
      memref.store %x, %m[%next] : !m  // expected-warning {{async-race}}
      async.yield
    }
    %y = memref.load %m[%now] : !m  // expected-warning {{async-race}}
    scf.yield %t : !async.token
  }
  return
}

func.func @work_that_joins_a_group_an_iteration_later(%m: !m, %x: f32, %n: index, %c: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %group = async.create_group %n : !async.group
  %first = async.execute {
    memref.store %x, %m[%c1] : !m
    async.yield
  }
  scf.for %i = %c0 to %n step %c1 {
    %now = arith.remui %i, %c2 : index
    scf.if %c {
      %rank = async.add_to_group %first, %group : !async.token
      %y = memref.load %m[%now] : !m  // expected-warning {{async-race}}
      async.await %first : !async.token
    }
  }
  return
}
