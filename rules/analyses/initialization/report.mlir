func.func @never_written(%i: index) -> f32 {
  // expected-note @below {{%m begins without contents}}
  %m = memref.alloca() : memref<4xf32>
  %unused = memref.load %m[%i] : memref<4xf32>
  // expected-error @below {{what is read of %m was never written}}
  %x = memref.load %m[%i] : memref<4xf32>
  return %x : f32
}

// -----
!t = tensor<2x2xf32>
#id = affine_map<(i, j) -> (i, j)>
func.func @accumulators(%a: !t, %zero: f32, %image: tensor<1x4x4x1xf32>, %out: tensor<1x3x3x1xf32>) {
  %e = tensor.empty() : !t
  // expected-error @below {{what is read of %e was never written}}
  %wrong = linalg.matmul ins(%a, %a : !t, !t) outs(%e : !t) -> !t
  %z = linalg.fill ins(%zero : f32) outs(%e : !t) -> !t
  %right = linalg.matmul ins(%a, %a : !t, !t) outs(%z : !t) -> !t
  %shape_only = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%e : !t) outs(%e : !t) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %zero : f32
  } -> !t
  %fine = arith.negf %shape_only : !t
  // expected-error @below {{uninitialized-read}}
  %sum = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%a : !t) outs(%e : !t) {
  ^bb0(%x: f32, %y: f32):
    %s = arith.addf %x, %y : f32
    linalg.yield %s : f32
  } -> !t
  %window = tensor.empty() : !t
  %pooled = linalg.pooling_nhwc_max ins(%image, %window : tensor<1x4x4x1xf32>, !t)
      outs(%out : tensor<1x3x3x1xf32>) -> tensor<1x3x3x1xf32>
  %sparse = tensor.empty() : tensor<2x2xf32, #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>>
  %zeros = arith.negf %sparse : tensor<2x2xf32, #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>>
  return
}

// -----
!m = memref<4xf32>
func.func private @unknown(!m)
func.func private @printMemrefF32(memref<*xf32>)
func.func @what_may_write(%i: index, %slot: memref<!m>) {
  %a = memref.alloca() : !m
  func.call @unknown(%a) : (!m) -> ()
  %x = memref.load %a[%i] : !m
  vector.print %x : f32
  %b = memref.alloca() : !m
  %view = memref.cast %b : !m to memref<?xf32>
  "test.op"(%view) : (memref<?xf32>) -> ()
  %y = memref.load %b[%i] : !m
  vector.print %y : f32
  %c = memref.alloca() : !m
  memref.store %c, %slot[] : memref<!m>
  %z = memref.load %c[%i] : !m
  vector.print %z : f32
  %d = memref.alloca() : !m
  "test.later"() ({
    %w = memref.load %d[%i] : !m
    vector.print %w : f32
  }) : () -> ()
  %u = memref.cast %d : !m to memref<*xf32>
  // expected-error @below {{uninitialized-read}}
  func.call @printMemrefF32(%u) : (memref<*xf32>) -> ()
  memref.store %z, %d[%i] : !m
  return
}

// -----
func.func @attributions(%f: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  gpu.launch blocks(%x, %y, %z) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%t, %u, %v) in (%bx = %c8, %by = %c1, %bz = %c1)
             workgroup(%one: memref<f32, 3>, %none: memref<8xf32, 3>, %late: memref<f32, 3>)
             private(%own: memref<f32, 5>) {
    %first = arith.cmpi eq, %t, %c0 : index
    scf.if %first {
      memref.store %f, %one[] : memref<f32, 3>
    }
    gpu.barrier
    %a = memref.load %one[] : memref<f32, 3>
    // expected-error @below {{%none}}
    %b = memref.load %none[%t] : memref<8xf32, 3>
    // expected-error @below {{%own}}
    %c = memref.load %own[] : memref<f32, 5>
    gpu.printf "%f %f %f", %a, %b, %c : f32, f32, f32
    gpu.terminator
  }
  return
}

// -----
func.func @task(%f: f32, %go: !async.token) {
  %m = memref.alloca() : memref<f32>
  %done = async.execute [%go] {
    %x = memref.load %m[] : memref<f32>
    vector.print %x : f32
    async.yield
  }
  async.await %done : !async.token
  memref.store %f, %m[] : memref<f32>
  return
}
