// flags: --disable leak --memory-limit 1=100 --memory-limit 3=1KiB
// expected-note @below {{@table holds 8 bytes}}
memref.global "private" @table : memref<8xi8, 1> = dense<0>
func.func private @make() -> memref<40xi8, 1> {
  %t = memref.get_global @table : memref<8xi8, 1>
  // expected-note @below {{%scratch holds 20 bytes}}
  %scratch = memref.alloca() : memref<20xi8, 1>
  // expected-note @below {{the peak is here}}
  %new = memref.alloc() : memref<40xi8, 1>
  return %new : memref<40xi8, 1>
}
// expected-error @below {{@twice needs 108 bytes of space 1, and the limit is 100}}
func.func @twice() {
  %t = memref.get_global @table : memref<8xi8, 1>
  // expected-note @below {{%a holds 40 bytes}}
  %a = call @make() : () -> memref<40xi8, 1>
  // expected-note @below {{40 bytes are held during this call, and the callee takes 60 more}}
  %b = call @make() : () -> memref<40xi8, 1>
  return
}
func.func @adds_nothing() {
  call @twice() : () -> ()
  return
}
func.func @fits() {
  %a = call @make() : () -> memref<40xi8, 1>
  memref.dealloc %a : memref<40xi8, 1>
  %b = call @make() : () -> memref<40xi8, 1>
  return
}

// -----
// expected-error @below {{@recursive needs 120 bytes}}
func.func @recursive(%p: i1) {
  %a = memref.alloc() : memref<60xi8, 1>
  scf.if %p {
    func.call @back(%p) : (i1) -> ()
    func.call @recursive(%p) : (i1) -> ()
  }
  memref.dealloc %a : memref<60xi8, 1>
  return
}
func.func @back(%p: i1) {
  call @recursive(%p) : (i1) -> ()
  return
}

// -----
module attributes {gpu.container_module} {
  gpu.module @device {
    memref.global "private" @tile : memref<512xi8, 3>
    memref.global "private" @unused : memref<512xi8, 3>
    func.func private @helper() {
      %tile = memref.get_global @tile : memref<512xi8, 3>
      return
    }
    // expected-error @below {{@kernel needs 1088 bytes of space 3, and the limit is 1024}}
    gpu.func @kernel() workgroup(%a: memref<512xi8, #gpu.address_space<workgroup>>) kernel {
      func.call @helper() : () -> ()
      gpu.return
    }
  }
  func.func @main(%n: index) {
    %bytes = arith.constant 64 : i32
    // expected-note @below {{this launch asks for 64 bytes of dynamic shared memory}}
    gpu.launch_func @device::@kernel blocks in (%n, %n, %n) threads in (%n, %n, %n) dynamic_shared_memory_size %bytes
    return
  }
}

// -----
memref.global "private" @tile : memref<24xi8, 3>
func.func private @helper() {
  %tile = memref.get_global @tile : memref<24xi8, 3>
  return
}
func.func @two_launches(%n: index) {
  %bytes = arith.constant 1000 : i32
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%x, %y, %z) in (%u = %n, %v = %n, %w = %n) workgroup(%fits: memref<1024xi8, 3>) {
    gpu.terminator
  }
  // expected-error @below {{this kernel needs 1025 bytes}}
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%x, %y, %z) in (%u = %n, %v = %n, %w = %n) dynamic_shared_memory_size %bytes {
    %one = memref.alloc() : memref<1xi8, 3>
    func.call @helper() : () -> ()
    gpu.terminator
  }
  return
}

// -----
// expected-error @below {{this code needs 110 bytes}}
%0 = memref.alloc() : memref<10xi8, 1>
%1 = memref.alloc() : memref<10xi8, 1>
%2 = memref.alloc() : memref<10xi8, 1>
%3 = memref.alloc() : memref<10xi8, 1>
%4 = memref.alloc() : memref<10xi8, 1>
%5 = memref.alloc() : memref<10xi8, 1>
%6 = memref.alloc() : memref<10xi8, 1>
%7 = memref.alloc() : memref<10xi8, 1>
%8 = memref.alloc() : memref<10xi8, 1>
%9 = memref.alloc() : memref<10xi8, 1>
// expected-note @below {{11 buffers are live}}
%10 = memref.alloc() : memref<10xi8, 1>
