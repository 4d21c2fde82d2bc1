!m = memref<8xf32>
!h = memref<4xf32, strided<[1], offset: ?>>
!t = !gpu.async.token

func.func @double_buffering(%a: !m, %b: !m, %in: !m, %out: !m, %n: index, %s: !t) {
  scf.for %i = %n to %n step %n iter_args(%now = %a, %next = %b, %t = %s) -> (!m, !m, !t) {
    %up = gpu.memcpy async [%t] %next, %in : !m, !m
    %down = gpu.memcpy async [%t] %out, %now : !m, !m  // expected-fact: (unordered %down %up) (not (races %down %up))
    %both = gpu.wait async [%up, %down]
    scf.yield %next, %now, %both : !m, !m, !t
  }
  return
}

func.func @swapped_too_early(%a: !m, %b: !m, %in: !m, %out: !m, %n: index) {
  scf.for %i = %n to %n step %n iter_args(%now = %a, %next = %b) -> (!m, !m) {
    gpu.memcpy %out, %now : !m, !m  // expected-warning {{%now is read}}
    %up = gpu.memcpy async %next, %in : !m, !m  // expected-warning {{%next is written}}
    scf.yield %next, %now : !m, !m
  }
  return
}

func.func @a_new_buffer_each_time(%x: f32, %n: index) {
  scf.for %i = %n to %n step %n {
    %d, %t = gpu.alloc async () : !m
    %u = gpu.memset async [%t] %d, %x : !m, f32
    %v = gpu.dealloc async [%u] %d : !m
  }
  return
}

func.func @chosen_by_one_condition(%a: !m, %b: !m, %x: f32, %c: i1) {
  %one = arith.select %c, %a, %b : !m
  %other = arith.select %c, %b, %a : !m
  %s = gpu.memset async %one, %x : !m, f32
  gpu.memset %other, %x : !m, f32
  gpu.memset %a, %x : !m, f32  // expected-warning {{async-race}}
  %later = arith.select %c, %a, %b : !m
  gpu.memset %later, %x : !m, f32  // expected-warning {{async-race}}
  return
}

func.func @joined_after_a_group(%a: !m, %b: !m, %x: f32, %i: index, %c: i1) {
  %group = async.create_group %i : !async.group
  %t = async.execute {
    memref.store %x, %a[%i] : !m
    async.yield
  }
  %either = scf.if %c -> !m { scf.yield %a : !m } else { scf.yield %b : !m }
  %rank = async.add_to_group %t, %group : !async.token
  %y = memref.load %either[%i] : !m  // expected-warning {{async-race}}
  return
}

func.func private @both(%a: !h, %b: !h, %c: !h, %x: f32) {
  %s = gpu.memset async %a, %x : !h, f32
  gpu.memset %b, %x : !h, f32
  gpu.memset %c, %x : !h, f32  // expected-warning {{%c is written}}
  gpu.wait [%s]
  return
}
func.func private @swap(%a: !h, %b: !h) -> (!h, !h) {
  return %b, %a : !h, !h
}
func.func @a_caller_makes_parameters_overlap(%d: !m, %x: f32, %i: index) {
  %c4 = arith.constant 4 : index
  %j = arith.addi %i, %c4 : index
  %low = memref.subview %d[%i] [4] [1] : !m to !h
  %high = memref.subview %d[%j] [4] [1] : !m to !h
  call @both(%low, %high, %low, %x) : (!h, !h, !h, f32) -> ()
  return
}
func.func @results_of_one_call(%a: !h, %x: f32) {
  %b, %c = call @swap(%a, %a) : (!h, !h) -> (!h, !h)
  %t = gpu.memset async %b, %x : !h, f32
  gpu.memset %c, %x : !h, f32  // expected-warning {{async-race}}
  return
}

// -----

// Each buffer travels with the token of its last use.
!m = memref<8xf32>
!t = !gpu.async.token
func.func @double_buffering(%a: !m, %b: !m, %v: f32, %n: index, %idle: !t) {
  %r:4 = scf.for %i = %n to %n step %n iter_args(%x = %a, %y = %b, %s = %idle, %t = %idle) -> (!m, !m, !t, !t) {
    %u = gpu.memset async [%s] %x, %v : !m, f32
    scf.yield %y, %x, %t, %u : !m, !m, !t, !t
  }
  gpu.wait [%r#2, %r#3]
  gpu.memset %a, %v : !m, f32
  return
}

func.func @triple_buffering(%a: !m, %b: !m, %c: !m, %v: f32, %n: index, %idle: !t) {
  %r:6 = scf.for %i = %n to %n step %n iter_args(%x = %a, %y = %b, %z = %c, %s = %idle, %t = %idle, %w = %idle)
      -> (!m, !m, !m, !t, !t, !t) {
    %u = gpu.memset async [%s] %x, %v : !m, f32
    scf.yield %y, %z, %x, %t, %w, %u : !m, !m, !m, !t, !t, !t
  }
  return
}

func.func @two_buffers_for_three_tokens(%a: !m, %b: !m, %v: f32, %n: index, %idle: !t) {
  %r:5 = scf.for %i = %n to %n step %n iter_args(%x = %a, %y = %b, %s = %idle, %t = %idle, %w = %idle)
      -> (!m, !m, !t, !t, !t) {
    %u = gpu.memset async [%s] %x, %v : !m, f32  // expected-warning {{async-race}}
    scf.yield %y, %x, %t, %w, %u : !m, !m, !t, !t, !t
  }
  return
}

func.func @chosen_before_the_work(%a: !m, %b: !m, %v: f32, %c: i1) {
  %either = scf.if %c -> !m {
    scf.yield %a : !m
  } else {
    scf.yield %b : !m
  }
  %t = gpu.memset async %either, %v : !m, f32
  gpu.memset %b, %v : !m, f32  // expected-warning {{async-race}}
  return
}
