!m = memref<8xf32>
!t = !gpu.async.token

func.func @token_comes_round(%d: !m, %x: f32, %n: index, %s: !t) {
  %idle = gpu.memset async %d, %x : !m, f32
  %last, %other = scf.for %i = %n to %n step %n iter_args(%t = %idle, %u = %s) -> (!t, !t) {
    %v = gpu.memset async [%u, %t] %d, %x : !m, f32
    %w = gpu.wait async
    scf.yield %v, %w : !t, !t
  }
  gpu.memset [%other] %d, %x : !m, f32  // expected-warning {{async-race}}
  gpu.memset [%last] %d, %x : !m, f32
  return
}

func.func @token_does_not_come_round(%d: !m, %x: f32, %n: index, %s: !t) {
  scf.for %i = %n to %n step %n {
    %v = gpu.memset async [%s] %d, %x : !m, f32  // expected-warning {{async-race}}
  }
  return
}

func.func @each_path_has_its_token(%d: !m, %x: f32, %c: i1, %s: !t) {
  %unrelated = gpu.wait async
  cf.cond_br %c, ^work, ^join(%s : !t)
^work:
  %t = gpu.memset async %d, %x : !m, f32
  cf.br ^join(%t : !t)
^join(%u: !t):
  %v = gpu.memset async [%u] %d, %x : !m, f32
  %w = arith.select %c, %v, %s : !t
  gpu.memset [%w] %d, %x : !m, f32  // expected-warning {{async-race}}
  return
}

func.func @a_dominator_comes_later_in_the_text(%d: !m, %x: f32) {
  cf.br ^first
^second:
  gpu.memset [%old] %d, %x : !m, f32  // expected-warning {{async-race}}
  gpu.memset [%t] %d, %x : !m, f32
  return
^first:
  %old = gpu.wait async
  %t = gpu.memset async %d, %x : !m, f32
  cf.br ^second
}

func.func @an_unknown_operation_may_wait(%d: !m, %x: f32, %n: index, %s: !t) {
  %t = gpu.memset async %d, %x : !m, f32
  "test.sync"(%n, %s) : (index, !t) -> ()
  "test.region"() ({
    gpu.memset %d, %x : !m, f32
  }) : () -> ()
  "test.use"(%d) : (!m) -> ()
  gpu.memset %d, %x : !m, f32  // expected-error {{async-race}}
  "test.sync"(%t) : (!t) -> ()
  gpu.memset %d, %x : !m, f32
  return
}

func.func @tasks(%d: !m, %x: f32, %i: index) {
  %a = async.execute {
    memref.store %x, %d[%i] : !m
    async.yield
  }
  %b, %value = async.execute -> !async.value<f32> {
    async.await %a : !async.token
    %y = memref.load %d[%i] : !m
    async.yield %y : f32
  }
  %c = async.execute {
    %y = memref.load %d[%i] : !m  // expected-warning {{%d is read}}
    async.yield
  }
  %failed = async.runtime.is_error %c : !async.token
  %y = async.await %value : !async.value<f32>
  async.await %c : !async.token
  memref.store %x, %d[%i] : !m
  return
}

func.func @a_task_does_not_wait_for_its_children(%d: !m, %x: f32, %i: index) {
  %outer = async.execute {
    %inner = async.execute {
      memref.store %x, %d[%i] : !m
      async.yield
    }
    async.yield
  }
  async.await %outer : !async.token
  %y = memref.load %d[%i] : !m  // expected-warning {{async-race}}
  return
}

func.func @a_token_that_is_set_later(%d: !m, %x: f32, %i: index) {
  %flag = async.runtime.create : !async.token
  %t = async.execute {
    memref.store %x, %d[%i] : !m
    async.runtime.set_available %flag : !async.token
    async.yield
  }
  async.await %flag : !async.token
  %y = memref.load %d[%i] : !m
  return
}

func.func @groups(%d: !m, %x: f32, %n: index, %given: !async.token) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %group = async.create_group %n : !async.group
  %other = async.create_group %n : !async.group
  scf.for %i = %c0 to %n step %c1 {
    %t = async.execute {
      memref.store %x, %d[%i] : !m
      async.yield
    }
    %rank = async.add_to_group %t, %group : !async.token
  }
  %rank = async.add_to_group %given, %other : !async.token
  async.await_all %other
  %early = memref.load %d[%c0] : !m  // expected-warning {{async-race}}
  async.await_all %group
  %late = memref.load %d[%c0] : !m
  return
}

func.func @not_in_the_group(%d: !m, %x: f32, %i: index, %given: !async.token) {
  %group = async.create_group %i : !async.group
  %t = async.execute {
    memref.store %x, %d[%i] : !m
    async.yield
  }
  %rank = async.add_to_group %given, %group : !async.token
  async.await_all %group
  %y = memref.load %d[%i] : !m  // expected-warning {{async-race}}
  return
}

func.func @a_new_group_in_each_iteration(%d: !m, %x: f32, %n: index, %k: index) {
  scf.for %i = %n to %k step %n {
    %group = async.create_group %n : !async.group
    async.await_all %group
    %y = memref.load %d[%n] : !m  // expected-warning {{async-race}}
    %t = async.execute {
      memref.store %x, %d[%i] : !m
      async.yield
    }
    %rank = async.add_to_group %t, %group : !async.token
  }
  return
}

func.func @aborts(%d: !m, %x: f32) {
  %t = gpu.memset async %d, %x : !m, f32
  ub.unreachable
}
