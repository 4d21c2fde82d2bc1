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

// -----
!m = memref<4xf32>
func.func @two_allocations(%c: i1, %i: index, %f: f32, %given: !m) -> (f32, f32, f32) {
  %a = memref.alloca() : !m
  %b = memref.alloca() : !m
  %either = arith.select %c, %a, %b : !m
  memref.store %f, %b[%i] : !m
  // expected-error @below {{%a}}
  %x = memref.load %a[%i] : !m
  memref.store %f, %a[%i] : !m
  %y = memref.load %either[%i] : !m
  %half = memref.subview %a[0] [2] [1] : !m to memref<2xf32, strided<[1]>>
  %none = memref.alloca() : !m
  %other = memref.subview %none[2] [2] [1] : !m to memref<2xf32, strided<[1], offset: 2>>
  memref.copy %other, %half : memref<2xf32, strided<[1], offset: 2>> to memref<2xf32, strided<[1]>>
  // expected-error @below {{%a}}
  %z = affine.load %a[1] : !m
  return %x, %y, %z : f32, f32, f32
}
func.func @swapped(%n: index, %f: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloca() : !m
  %b = memref.alloca() : !m
  linalg.fill ins(%f : f32) outs(%a : !m)
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%from = %a, %to = %b) -> (!m, !m) {
    linalg.exp ins(%from : !m) outs(%to : !m)
    scf.yield %to, %from : !m, !m
  }
  linalg.exp ins(%r#0 : !m) outs(%r#1 : !m)
  return
}
func.func private @first(%t: tensor<4xf32>, %f: f32) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %r = tensor.insert %f into %t[%c0] : tensor<4xf32>
  return %r : tensor<4xf32>
}
func.func @two_callers(%t: tensor<4xf32>, %f: f32) -> f32 {
  %c1 = arith.constant 1 : index
  %e = tensor.empty() : tensor<4xf32>
  %a = func.call @first(%e, %f) : (tensor<4xf32>, f32) -> tensor<4xf32>
  %b = func.call @first(%t, %f) : (tensor<4xf32>, f32) -> tensor<4xf32>
  %x = tensor.extract %b[%c1] : tensor<4xf32>
  return %x : f32
}
func.func @public(%m: memref<*xf32>, %i: index) -> f32 {
  %ranked = memref.cast %m : memref<*xf32> to !m
  // expected-warning @below {{uninitialized-read}}
  %x = memref.load %ranked[%i] : !m
  return %x : f32
}
func.func @caller(%i: index) {
  %m = memref.alloca() : !m
  %any = memref.cast %m : !m to memref<*xf32>
  %x = func.call @public(%any, %i) : (memref<*xf32>, index) -> f32
  return
}

// -----
!t = tensor<4xf32>
func.func @unranked(%m: memref<*xf32>, %t: !t, %i: index, %f: f32) -> (f32, f32, f32) {
  %a = memref.alloca() : memref<4xf32>
  %b = memref.alloca() : memref<4xf32, 1>
  %from = memref.cast %a : memref<4xf32> to memref<*xf32>
  %near = memref.memory_space_cast %b : memref<4xf32, 1> to memref<4xf32>
  %to = memref.cast %near : memref<4xf32> to memref<*xf32>
  memref.copy %from, %to : memref<*xf32> to memref<*xf32>
  // expected-error @below {{%b}}
  %x = memref.load %b[%i] : memref<4xf32, 1>
  %e = tensor.empty() : tensor<8xf32>
  %half = tensor.extract_slice %e[4] [4] [1] : tensor<8xf32> to !t
  %sum = arith.addf %t, %t : !t
  %copy = bufferization.materialize_in_destination %half in %sum : (!t, !t) -> !t
  // expected-error @below {{%copy}}
  %y = tensor.extract %copy[%i] : !t
  %z = tensor.extract %sum[%i] : !t
  return %x, %y, %z : f32, f32, f32
}

// -----

// What cannot be followed counts as written.

!m = memref<4xf32>
func.func private @declared() -> !m

func.func @from_elsewhere(%given: !m, %c: i1) {
  %a = memref.alloca() : !m
  memref.copy %given, %a : !m to !m
  %x = affine.load %a[0] : !m
  vector.print %x : f32
  %b = memref.alloca() : !m
  %other = call @declared() : () -> !m
  affine.store %x, %b[0] : !m
  %either = arith.select %c, %b, %other : !m
  %y = affine.load %either[0] : !m
  vector.print %y : f32
  return
}

func.func @through_another_shape(%x: f32, %v: vector<2xf32>, %i: index) {
  %a = memref.alloca() : memref<2x2xf32>
  %b = memref.alloca() : !m
  %flat = memref.collapse_shape %a [[0, 1]] : memref<2x2xf32> into !m
  affine.store %x, %flat[0] : !m
  affine.store %x, %a[0, 1] : memref<2x2xf32>
  %y = affine.load %a[0, 0] : memref<2x2xf32>
  vector.print %y : f32
  memref.copy %flat, %b : !m to !m
  %z = affine.load %b[1] : !m
  vector.print %z : f32
  return
}

func.func @of_any_rank(%x: f32) {
  %a = memref.alloca() : !m
  %b = memref.alloca() : !m
  %from = memref.cast %a : !m to memref<*xf32>
  %to = memref.cast %b : !m to memref<*xf32>
  affine.store %x, %a[0] : !m
  memref.copy %from, %to : memref<*xf32> to memref<*xf32>
  %y = affine.load %b[0] : !m
  vector.print %y : f32
  return
}

func.func private @fill(%m: !m, %x: f32) {
  affine.store %x, %m[0] : !m
  return
}

func.func @on_some_paths(%given: !m, %c: i1, %x: f32, %i: index) {
  %a = memref.alloca() : !m
  scf.if %c {
    memref.copy %given, %a : !m to !m
  }
  %y = affine.load %a[0] : !m  // expected-warning {{[uninitialized-read]}}
  vector.print %y : f32
  %b = memref.alloca() : !m
  %d = memref.alloca() : !m
  %moved = memref.reinterpret_cast %b to offset: [%i], sizes: [2], strides: [1]
      : !m to memref<2xf32, strided<[1], offset: ?>>
  %half = memref.subview %d[0] [2] [1] : !m to memref<2xf32, strided<[1]>>
  memref.copy %moved, %half : memref<2xf32, strided<[1], offset: ?>> to memref<2xf32, strided<[1]>>
  %z = affine.load %d[0] : !m  // expected-error {{[uninitialized-read]}}
  vector.print %z : f32
  return
}

func.func @written_in_an_unknown_place(%x: f32, %v: vector<2xf32>, %at: vector<2xindex>,
                                       %mask: vector<2xi1>, %i: index) {
  %a = memref.alloca() : !m
  vector.scatter %a[%i] [%at], %mask, %v : !m, vector<2xindex>, vector<2xi1>, vector<2xf32>
  %y = affine.load %a[0] : !m
  vector.print %y : f32
  %b = memref.alloca() : !m
  call @fill(%b, %x) : (!m, f32) -> ()
  %z = affine.load %b[0] : !m
  vector.print %z : f32
  return
}

func.func private @make() -> tensor<4xf32>

func.func @joined_by_a_reduction(%c: i1, %i: index) {
  %e = tensor.empty() : tensor<4xf32>
  %made = call @make() : () -> tensor<4xf32>
  %r = scf.parallel (%k) = (%i) to (%i) step (%i) init(%e) -> tensor<4xf32> {
    scf.reduce(%made : tensor<4xf32>) {
    ^bb0(%left: tensor<4xf32>, %right: tensor<4xf32>):
      %x = tensor.extract %right[%i] : tensor<4xf32>
      vector.print %x : f32
      %y = tensor.extract %left[%i] : tensor<4xf32>
      vector.print %y : f32
      scf.reduce.return %right : tensor<4xf32>
    }
  }
  return
}
