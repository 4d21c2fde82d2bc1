!m = memref<8xf32>
!t = !gpu.async.token
memref.global "private" @table : !m

func.func private @fill(%d: !m, %x: f32, %after: !t, %ignored: !t) -> (!t, !t) {
  %t = gpu.memset async [%after] %d, %x : !m, f32  // expected-note {{it is passed as %d, and used here}}
  return %t, %ignored : !t, !t
}
func.func private @finish(%t: !t) {
  gpu.wait [%t]
  return
}
func.func private @declared(!t)

func.func @callers_are_not_mixed_up(%a: !m, %b: !m, %x: f32, %s: !t) {
  %t, %t_ = call @fill(%a, %x, %s, %s) : (!m, f32, !t, !t) -> (!t, !t)
  %u, %u_ = call @fill(%b, %x, %s, %s) : (!m, f32, !t, !t) -> (!t, !t)
  %v, %v_ = call @fill(%a, %x, %t, %s) : (!m, f32, !t, !t) -> (!t, !t)
  // expected-warning @below {{%b is written}}
  %w, %w_ = call @fill(%b, %x, %s, %u) : (!m, f32, !t, !t) -> (!t, !t)
  gpu.memset [%v_] %a, %x : !m, f32  // expected-warning {{%a is written}}
  call @finish(%v) : (!t) -> ()
  gpu.memset %a, %x : !m, f32
  gpu.wait [%w_]
  call @declared(%w) : (!t) -> ()
  gpu.memset %b, %x : !m, f32
  return
}

func.func private @make(%x: f32) -> (!m, !t, !m) {
  %d = gpu.alloc () : !m  // expected-note {{%d is allocated here}}
  %t = gpu.memset async %d, %x : !m, f32
  return %d, %t, %d : !m, !t, !m
}
func.func @work_on_a_result(%x: f32) {
  // expected-note @below {{%same is what the function returns}}
  %d, %t, %same = call @make(%x) : (f32) -> (!m, !t, !m)
  gpu.memset %same, %x : !m, f32  // expected-warning {{async-race}}
  gpu.memset [%t] %d, %x : !m, f32
  return
}

func.func private @clear_table(%x: f32) -> !t {
  %g = memref.get_global @table : !m
  %view = memref.cast %g : !m to memref<?xf32>
  %t = gpu.memset async %view, %x : memref<?xf32>, f32
  return %t : !t
}
func.func @work_on_a_global(%x: f32) {
  %t = call @clear_table(%x) : (f32) -> !t
  %g = memref.get_global @table : !m
  gpu.memset %g, %x : !m, f32  // expected-warning {{async-race}}
  gpu.memset [%t] %g, %x : !m, f32
  return
}

func.func private @beside_the_table(%d: !m, %x: f32) {
  %g = memref.get_global @table : !m
  %t = gpu.memset async %g, %x : !m, f32
  gpu.memset %d, %x : !m, f32  // expected-warning {{async-race}}
  gpu.wait [%t]
  return
}
func.func @passes_the_table(%x: f32) {
  %g = memref.get_global @table : !m
  call @beside_the_table(%g, %x) : (!m, f32) -> ()
  return
}

func.func @recursion(%d: !m, %x: f32, %c: i1, %s: !t) -> !t {
  %t = gpu.memset async [%s] %d, %x : !m, f32
  %r = scf.if %c -> !t {
    %u = func.call @recursion(%d, %x, %c, %t) : (!m, f32, i1, !t) -> !t
    scf.yield %u : !t
  } else {
    scf.yield %t : !t
  }
  return %r : !t
}
