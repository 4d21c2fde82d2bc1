!m = memref<4xf32>
!t = tensor<4xf32>
func.func @copies(%i: index, %f: f32, %t: !t) -> (f32, f32, f32, f32, f32) {
  %none = memref.alloca() : !m
  %a = memref.alloca() : !m
  linalg.fill ins(%f : f32) outs(%a : !m)
  // expected-note @below {{unwritten elements are copied here}}
  memref.copy %none, %a : !m to !m
  // expected-error @below {{%a}}
  %x = memref.load %a[%i] : !m
  %b = memref.alloca() : !m
  %moved = memref.load %none[%i] : !m
  memref.store %moved, %b[%i] : !m
  // expected-error @below {{%b}}
  %y = memref.load %b[%i] : !m
  linalg.fill ins(%f : f32) outs(%none : !m)
  memref.copy %none, %b : !m to !m
  %fine = memref.load %b[%i] : !m
  %e = tensor.empty() : !t
  %copy = linalg.copy ins(%e : !t) outs(%t : !t) -> !t
  %again = bufferization.alloc_tensor() copy(%copy) : !t
  %both = tensor.concat dim(0) %again, %e : (!t, !t) -> tensor<8xf32>
  // expected-error @below {{%both}}
  %z = tensor.extract %both[%i] : tensor<8xf32>
  %mixed = tensor.concat dim(0) %t, %e : (!t, !t) -> tensor<8xf32>
  %w = tensor.extract %mixed[%i] : tensor<8xf32>
  return %x, %y, %z, %w, %fine : f32, f32, f32, f32, f32
}
func.func @copy_into_a_part(%t: tensor<8xf32>, %i: index) -> (f32, f32, f32) {
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %e = tensor.empty() : !t
  %r = tensor.insert_slice %e into %t[4] [4] [1] : !t into tensor<8xf32>
  %x = tensor.extract %r[%c1] : tensor<8xf32>
  // expected-error @below {{uninitialized-read}}
  %y = tensor.extract %r[%c5] : tensor<8xf32>
  %z = tensor.extract %r[%i] : tensor<8xf32>
  return %x, %y, %z : f32, f32, f32
}
func.func @between_kinds(%i: index, %f: f32) -> (f32, f32, f32) {
  %m = memref.alloca() : !m
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  // expected-error @below {{%t}}
  %x = tensor.extract %t[%i] : !t
  %filled = linalg.fill ins(%f : f32) outs(%t : !t) -> !t
  %in_place = memref.load %m[%i] : !m
  %e = tensor.empty() : !t
  %b = bufferization.to_buffer %e : !t to !m
  // expected-error @below {{%b}}
  %y = memref.load %b[%i] : !m
  return %x, %y, %in_place : f32, f32, f32
}
func.func @grown(%f: f32) -> (f32, f32) {
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %m = memref.alloc() : !m
  linalg.fill ins(%f : f32) outs(%m : !m)
  %r = memref.realloc %m : !m to memref<8xf32>
  %x = memref.load %r[%c1] : memref<8xf32>
  // expected-error @below {{%r}}
  %y = memref.load %r[%c5] : memref<8xf32>
  memref.dealloc %r : memref<8xf32>
  return %x, %y : f32, f32
}

// -----
!m = memref<f32>
func.func private @add(%m: !m, %f: f32) {
  // expected-error @below {{uninitialized-read}}
  %x = memref.load %m[] : !m
  %y = arith.addf %x, %f : f32
  memref.store %y, %m[] : !m
  return
}
func.func private @show(%m: !m) {
  // expected-warning @below {{uninitialized-read}}
  %x = memref.load %m[] : !m
  vector.print %x : f32
  return
}
func.func private @show_if(%m: !m, %c: i1) {
  scf.if %c {
    %x = memref.load %m[] : !m
    vector.print %x : f32
  }
  return
}
func.func private @set(%m: !m, %f: f32) {
  memref.store %f, %m[] : !m
  return
}
func.func private @set_and_show(%out: !m, %in: !m, %f: f32) {
  memref.store %f, %out[] : !m
  %x = memref.load %in[] : !m
  vector.print %x : f32
  return
}
func.func private @make() -> !m {
  %m = memref.alloc() : !m
  return %m : !m
}
func.func @calls(%f: f32, %given: !m) -> f32 {
  %false = arith.constant false
  %sum = memref.alloca() : !m
  affine.for %i = 0 to 4 {
    // expected-note @below {{it is passed here}}
    func.call @add(%sum, %f) : (!m, f32) -> ()
  }
  %a = memref.alloca() : !m
  func.call @show_if(%a, %false) : (!m, i1) -> ()
  func.call @show(%a) : (!m) -> ()
  func.call @set(%a, %f) : (!m, f32) -> ()
  func.call @show(%a) : (!m) -> ()
  func.call @show(%given) : (!m) -> ()
  %b = memref.alloca() : !m
  func.call @set_and_show(%b, %b, %f) : (!m, !m, f32) -> ()
  %new = func.call @make() : () -> !m
  // expected-error @below {{%new}}
  %x = memref.load %new[] : !m
  memref.dealloc %new : !m
  return %x : f32
}

// -----
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @double(%in: memref<8xf32>, %out: memref<8xf32>, %n: index) kernel {
      %i = gpu.thread_id x
      %inside = arith.cmpi ult, %i, %n : index
      scf.if %inside {
        // expected-error @below {{%in}}
        %x = memref.load %in[%i] : memref<8xf32>
        %y = arith.addf %x, %x : f32
        memref.store %y, %out[%i] : memref<8xf32>
      }
      gpu.return
    }
  }
  func.func @never_sent(%n: index) -> f32 {
    %c1 = arith.constant 1 : index
    %in = gpu.alloc () : memref<8xf32>
    %out = gpu.alloc () : memref<8xf32>
    %host = memref.alloca() : memref<8xf32>
    gpu.launch_func @kernels::@double blocks in (%c1, %c1, %c1) threads in (%n, %c1, %c1)
        args(%in : memref<8xf32>, %out : memref<8xf32>, %n : index)
    gpu.memcpy %host, %out : memref<8xf32>, memref<8xf32>
    gpu.dealloc %in : memref<8xf32>
    gpu.dealloc %out : memref<8xf32>
    %x = memref.load %host[%c1] : memref<8xf32>
    return %x : f32
  }
}
