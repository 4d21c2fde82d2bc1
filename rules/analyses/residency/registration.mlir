!m = memref<8xf32>
!any = memref<*xf32>

func.func private @run(%m: !m, %i: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %i, %gy = %i, %gz = %i)
      threads(%tx, %ty, %tz) in (%sx = %i, %sy = %i, %sz = %i) {
    %x = memref.load %m[%tx] : !m
    gpu.terminator
  }
  return
}
func.func private @register_and_run(%m: !m, %i: index, %c: i1) {
  %any = memref.cast %m : !m to !any
  scf.if %c {
    gpu.host_register %any : !any
  }
  func.call @run(%m, %i) : (!m, index) -> ()
  return
}
func.func private @sometimes_registered(%c: i1) -> !m {
  %h = memref.alloc() : !m
  %any = memref.cast %h : !m to !any
  scf.if %c {
    gpu.host_register %any : !any
  }
  return %h : !m
}

func.func @only_while_registered(%i: index, %c: i1) {
  %h = memref.alloc() : !m
  %any = memref.cast %h : !m to !any
  call @run(%h, %i) : (!m, index) -> ()  // expected-warning {{device-access}}
  gpu.host_register %any : !any
  call @run(%h, %i) : (!m, index) -> ()
  gpu.host_unregister %any : !any
  call @run(%h, %i) : (!m, index) -> ()  // expected-warning {{device-access}}
  "test.pin"(%h) : (!m) -> ()
  call @run(%h, %i) : (!m, index) -> ()
  %other = memref.alloc() : !m
  call @register_and_run(%other, %i, %c) : (!m, index, i1) -> ()  // expected-warning {{device-access}}
  %made = call @sometimes_registered(%c) : (i1) -> !m
  call @run(%made, %i) : (!m, index) -> ()  // expected-warning {{device-access}}
  return
}

func.func private @pin(%m: !m) {
  %any = memref.cast %m : !m to !any
  "test.pin"(%any) : (!any) -> ()
  return
}
func.func private @pinned() -> !m {
  %h = memref.alloc() : !m
  call @pin(%h) : (!m) -> ()
  return %h : !m
}
func.func @an_unknown_operation_may_register(%i: index) {
  %h = call @pinned() : () -> !m
  call @run(%h, %i) : (!m, index) -> ()
  return
}

// -----

func.func @unregistered_only_where_it_is_freed(%c: i1, %n: index) {
  %a = memref.alloc() : memref<4xf32>
  %any = memref.cast %a : memref<4xf32> to memref<*xf32>
  gpu.host_register %any : memref<*xf32>
  gpu.host_unregister %any : memref<*xf32>  // expected-fact: (freed-next @here)
  memref.dealloc %a : memref<4xf32>
  return
}
