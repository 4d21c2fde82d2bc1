!m = memref<8xf32>

func.func private @peek(%m: !m, %i: index) -> f32 {
  %x = memref.load %m[%i] : !m  // expected-note {{it is passed as %m, and used here}}
  return %x : f32
}
func.func private @on_device() -> !m {
  %d = gpu.alloc () : !m
  return %d : !m
}
func.func private @declared() -> !m

func.func @host(%given: !m, %i: index, %c: i1) {
  %d = gpu.alloc () : !m  // expected-note {{%d is allocated on a device}}
  %shared = gpu.alloc host_shared () : !m  // expected-fact: (not (resides %shared _))
  %view = memref.cast %d : !m to memref<?xf32>  // expected-fact: (resides %view "device")
  %size = memref.dim %view, %i : memref<?xf32>
  %a = memref.load %view[%i] : memref<?xf32>  // expected-error {{the host touches %view}}
  %b = memref.load %shared[%i] : !m
  %either = arith.select %c, %d, %given : !m
  %e = memref.load %either[%i] : !m  // expected-warning {{host-access}}
  %f = call @peek(%d, %i) : (!m, index) -> f32  // expected-error {{host-access}}
  %g = call @peek(%shared, %i) : (!m, index) -> f32
  %made = call @on_device() : () -> !m
  memref.copy %made, %given : !m to !m  // expected-error {{%made}}
  %unknown = call @declared() : () -> !m
  memref.copy %unknown, %given : !m to !m
  call @sometimes(%d, %i, %c) : (!m, index, i1) -> ()  // expected-warning {{host-access}}
  "test.offload"() ({
    scf.if %c {
      %x = memref.load %d[%i] : !m
    }
  }) : () -> ()
  return
}
func.func private @sometimes(%m: !m, %i: index, %c: i1) {
  scf.if %c {
    %x = func.call @peek(%m, %i) : (!m, index) -> f32
  }
  return
}

func.func private @on_host() -> !m {
  %h = memref.alloc() : !m
  return %h : !m
}
func.func private @run(%m: !m, %i: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %i, %gy = %i, %gz = %i)
      threads(%tx, %ty, %tz) in (%sx = %i, %sy = %i, %sz = %i) {
    %x = memref.load %m[%tx] : !m
    gpu.terminator
  }
  return
}
func.func @kernel(%given: !m, %i: index, %c: i1) {
  %h = memref.alloc() : !m  // expected-note {{%h is allocated on the host, and not registered}}
  %elsewhere = memref.alloc() : memref<8xf32, 1>  // expected-fact: (resides %h "host")
  %d = gpu.alloc () : !m
  %made = call @on_host() : () -> !m
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %i, %gy = %i, %gz = %i)
      threads(%tx, %ty, %tz) in (%sx = %i, %sy = %i, %sz = %i) {
    %own = memref.alloca() : !m
    scf.if %c {
      memref.copy %h, %own : !m to !m  // expected-warning {{a kernel touches %h}}
    }
    %x = memref.load %elsewhere[%tx] : memref<8xf32, 1>
    %y = func.call @peek(%d, %i) : (!m, index) -> f32
    %z = func.call @peek(%made, %i) : (!m, index) -> f32  // expected-warning {{device-access}}
    memref.store %x, %given[%tx] : !m
    gpu.terminator
  }
  %grown = memref.realloc %h : !m to !m
  call @run(%grown, %i) : (!m, index) -> ()  // expected-warning {{device-access}}
  %copy = bufferization.clone %given : !m to !m
  call @run(%copy, %i) : (!m, index) -> ()  // expected-warning {{device-access}}
  call @run(%d, %i) : (!m, index) -> ()
  return
}
// flags: --disable uninitialized-read
