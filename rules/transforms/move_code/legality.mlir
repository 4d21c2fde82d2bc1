// flags: --saturate

// CHECK-LABEL: @traps(
// CHECK: arith.divsi %a, %three
// CHECK-NEXT: scf.for
// CHECK-NEXT: arith.divsi %a, %b
// CHECK: arith.divui %a, %b
// CHECK-NEXT: scf.for
// CHECK-NEXT: cf.assert
// CHECK-NEXT: arith.remui %b, %a
func.func @traps(%a: i32, %b: i32, %n: index, %ok: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %three = arith.constant 3 : i32
  scf.for %i = %c0 to %n step %c1 {
    %p = arith.divsi %a, %three : i32
    %q = arith.divsi %a, %b : i32
    "t.use"(%p, %q) : (i32, i32) -> ()
  }
  scf.for %i = %c0 to %c9 step %c1 {
    %p = arith.divui %a, %b : i32
    cf.assert %ok, "a is 0"
    %q = arith.remui %b, %a : i32
    "t.use"(%p, %q) : (i32, i32) -> ()
  }
  return
}

// A product that is only read leaves with its accumulator. One that is written stays.
// CHECK-LABEL: @tensors(
// CHECK: %e = tensor.empty
// CHECK-NEXT: %f = linalg.fill
// CHECK-NEXT: %p = linalg.matmul
// CHECK-NEXT: scf.forall
// CHECK-NEXT: %own = tensor.empty
// CHECK-NEXT: %start = linalg.fill
func.func @tensors(%a: tensor<4x4xf32>, %x: f32, %y: f32, %n: index, %m: memref<?xf32>) {
  scf.forall (%i) in (%n) {
    %e = tensor.empty() : tensor<4x4xf32>
    %f = linalg.fill ins(%x : f32) outs(%e : tensor<4x4xf32>) -> tensor<4x4xf32>
    %p = linalg.matmul ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%f : tensor<4x4xf32>) -> tensor<4x4xf32>
    %own = tensor.empty() : tensor<4x4xf32>
    %start = linalg.fill ins(%y : f32) outs(%own : tensor<4x4xf32>) -> tensor<4x4xf32>
    %v = tensor.extract %p[%i, %i] : tensor<4x4xf32>
    %t = tensor.insert %v into %start[%i, %i] : tensor<4x4xf32>
    "t.use"(%t) : (tensor<4x4xf32>) -> ()
  }
  return
}

// Behind the insertion, the reader would need a copy.
// CHECK-LABEL: @reader(
// CHECK-NEXT: tensor.extract
// CHECK: scf.if
// CHECK-NEXT: arith.mulf
func.func @reader(%t: tensor<?xf32>, %i: index, %x: f32, %c: i1) -> (tensor<?xf32>, index) {
  %v = tensor.extract %t[%i] : tensor<?xf32>
  %w = arith.mulf %v, %x : f32
  %u = tensor.insert %x into %t[%i] : tensor<?xf32>
  %n = tensor.dim %t, %i : tensor<?xf32>
  scf.if %c {
    "t.use"(%w) : (f32) -> ()
  }
  return %u, %n : tensor<?xf32>, index
}

// CHECK-LABEL: @symbol(
// CHECK-NEXT: arith.index_cast
// CHECK-NEXT: arith.muli
func.func @symbol(%a: i32, %m: memref<?xi32>, %c: i1) {
  %i = arith.index_cast %a : i32 to index
  %j = arith.muli %i, %i : index
  scf.if %c {
    affine.store %a, %m[symbol(%j)] : memref<?xi32>
  }
  return
}

// CHECK-LABEL: @sealed(
// CHECK: scf.for
// CHECK-NEXT: gpu.launch
// CHECK: arith.muli
// CHECK: async.execute
// CHECK-NEXT: arith.subi
// CHECK: %tile = vector.broadcast
func.func @sealed(%a: i32, %b: i32, %l: index, %n: index) {
  scf.for %i = %l to %n step %n {
    gpu.launch blocks(%x, %y, %z) in (%gx = %n, %gy = %n, %gz = %n)
               threads(%u, %v, %w) in (%bx = %n, %by = %n, %bz = %n) {
      %p = arith.muli %a, %b : i32
      "t.use"(%p) : (i32) -> ()
      gpu.terminator
    }
    %done = async.execute {
      %q = arith.subi %a, %b : i32
      "t.use"(%q) : (i32) -> ()
      async.yield
    }
    %tile = vector.broadcast %a : i32 to vector<[4]x[4]xi32>
    "t.use"(%tile) : (vector<[4]x[4]xi32>) -> ()
  }
  return
}

// CHECK-LABEL: @sizes(
// CHECK: tensor.expand_shape %fixed
// CHECK-NEXT: tensor.dim
// CHECK-NEXT: scf.for
// CHECK-NEXT: tensor.cast %open
func.func @sizes(%fixed: tensor<6xf32>, %open: tensor<?x?xf32>, %l: index, %n: index, %m: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  scf.for %i = %l to %n step %n {
    %wide = tensor.expand_shape %fixed [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
    %rows = tensor.dim %open, %c0 : tensor<?x?xf32>
    %six = tensor.cast %open : tensor<?x?xf32> to tensor<2x3xf32>
    %sum = arith.addf %wide, %six : tensor<2x3xf32>
    %x = tensor.extract %sum[%i, %i] : tensor<2x3xf32>
    memref.store %x, %m[%rows] : memref<?xf32>
  }
  return
}
