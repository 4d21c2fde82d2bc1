// Parallel loops: who runs at once, and with which arguments.

func.func @neighbours(%a: memref<?xf32>, %b: memref<?xf32>, %n: index, %offset: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    %j = arith.addi %i, %c1 : index
    %x = memref.load %a[%j] : memref<?xf32>
    // expected-warning @below {{iteration 1 writes %a[1], which iteration 0 reads}}
    memref.store %x, %a[%i] : memref<?xf32>
  }
  // The offset may well keep the two halves apart.
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    %j = arith.addi %i, %offset : index
    %x = memref.load %a[%j] : memref<?xf32>
    memref.store %x, %a[%i] : memref<?xf32>
  }
  // A reversal in place races for every length.
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    %j = affine.apply affine_map<(i)[n] -> (n - 1 - i)>(%i)[%n]
    %x = memref.load %b[%j] : memref<?xf32>
    // expected-warning @below {{thread-race}}
    memref.store %x, %b[%i] : memref<?xf32>
  }
  return
}

// Rows with a stride that is unknown, or longer than any row need be.
func.func @rows(%a: memref<?xf32>, %x: f32, %m: index, %n: index, %stride: index) {
  scf.forall (%i, %j) in (%m, %n) {
    %k = affine.apply affine_map<(i, j)[s] -> (i * s + j)>(%i, %j)[%stride]
    memref.store %x, %a[%k] : memref<?xf32>
  }
  scf.forall (%i, %j) in (%m, %n) {
    %k = affine.apply affine_map<(i, j) -> (i * 128 + j)>(%i, %j)
    memref.store %x, %a[%k] : memref<?xf32>
  }
  scf.forall (%k) in (%m) {
    %i = arith.divui %k, %n : index
    %j = arith.remui %k, %n : index
    %l = affine.apply affine_map<(i, j)[s] -> (i * s + j)>(%i, %j)[%n]
    memref.store %x, %a[%l] : memref<?xf32>
  }
  return
}

// The inner loop is a reduction, and the outer one is right.
func.func @nested(%a: memref<8x8xf32>, %sums: memref<8xf32>) {
  affine.parallel (%i) = (0) to (8) {
    affine.parallel (%j) = (0) to (8) {
      %x = affine.load %a[%i, %j] : memref<8x8xf32>
      %s = affine.load %sums[%i] : memref<8xf32>
      %t = arith.addf %s, %x : f32
      // expected-error @below {{iteration 1 writes %sums[0], which iteration 0 reads}}
      affine.store %t, %sums[%i] : memref<8xf32>
    }
  }
  return
}

// The even cells are written, and the odd ones read. A loop of one trip has no second iteration.
func.func @apart(%a: memref<16xf32>) {
  affine.parallel (%i) = (0) to (8) {
    %x = affine.load %a[15 - 2 * %i] : memref<16xf32>
    affine.store %x, %a[2 * %i] : memref<16xf32>
  }
  affine.parallel (%i) = (0) to (8) step (8) {
    %x = affine.load %a[1] : memref<16xf32>
    affine.store %x, %a[1] : memref<16xf32>
  }
  return
}

// Squares are no affine terms: 1 and 9 agree modulo 8, and none below 64 do otherwise.
func.func @squares(%a: memref<?xindex>) {
  %c8 = arith.constant 8 : index
  scf.forall (%i) in (64) {
    %k = arith.muli %i, %i : index
    memref.store %i, %a[%k] : memref<?xindex>
  }
  scf.forall (%i) in (64) {
    %k = arith.muli %i, %i : index
    %l = arith.remui %k, %c8 : index
    // expected-error @below {{thread-race}}
    memref.store %i, %a[%l] : memref<?xindex>
  }
  return
}

// -----

func.func private @shift(%from: memref<9xf32>, %to: memref<9xf32>) {
  affine.parallel (%i) = (0) to (8) {
    %x = affine.load %from[%i + 1] : memref<9xf32>
    // expected-warning @below {{thread-race}}
    affine.store %x, %to[%i] : memref<9xf32>
  }
  return
}
func.func @calls(%a: memref<9xf32>, %b: memref<9xf32>) {
  call @shift(%a, %b) : (memref<9xf32>, memref<9xf32>) -> ()
  // expected-note @below {{with the arguments that are given here}}
  call @shift(%a, %a) : (memref<9xf32>, memref<9xf32>) -> ()
  return
}

// -----

// A kernel has the sizes and the arguments of its launch.
module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @forgets_blocks(%out: memref<64xindex>) kernel {
      %t = gpu.thread_id x
      // expected-warning @below {{thread 0 of block 1 writes %out[0], which thread 0 of block 0}}
      memref.store %t, %out[%t] : memref<64xindex>
      gpu.return
    }
    gpu.func @stencil(%in: memref<64xindex>, %out: memref<64xindex>) kernel {
      %i = gpu.global_id x
      %j = affine.apply affine_map<(i) -> ((i + 32) mod 64)>(%i)
      %x = memref.load %in[%j] : memref<64xindex>
      gpu.barrier
      // expected-error @below {{no barrier orders blocks}}
      memref.store %x, %out[%i] : memref<64xindex>
      gpu.return
    }
    // Nothing launches it, so it has one block, and threads only along x.
    gpu.func @unlaunched(%out: memref<64xindex>) kernel {
      %t = gpu.thread_id x
      memref.store %t, %out[%t] : memref<64xindex>
      gpu.return
    }
    // It is right for 16 by 16 threads.
    gpu.func @flat(%out: memref<?xindex>) kernel {
      %x = gpu.thread_id x
      %y = gpu.thread_id y
      %i = affine.apply affine_map<(x, y) -> (y * 16 + x)>(%x, %y)
      memref.store %x, %out[%i] : memref<?xindex>
      gpu.return
    }
  }
  func.func @main(%a: memref<64xindex>) {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c32 = arith.constant 32 : index
    gpu.launch_func @m::@forgets_blocks blocks in (%c2, %c1, %c1) threads in (%c32, %c1, %c1) args(%a : memref<64xindex>)
    gpu.launch_func @m::@stencil blocks in (%c2, %c1, %c1) threads in (%c32, %c1, %c1) args(%a : memref<64xindex>, %a : memref<64xindex>)
    return
  }
}

// -----

// Each block has its own tile, which its threads share. The kernel's threads divide the inner loops.
func.func @mapped(%out: memref<2x4xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %tile = memref.alloc() : memref<4xindex, 3>
  scf.forall (%b) in (2) {
    scf.forall (%t) in (4) {
      memref.store %b, %tile[%t] : memref<4xindex, 3>
    } {mapping = [#gpu.thread<x>]}
    scf.forall (%t) in (4) {
      %scratch = memref.alloc() : memref<index, 3>
      // expected-error @below {{iteration 1 writes %scratch[], which iteration 0 writes}}
      memref.store %t, %scratch[] : memref<index, 3>
    } {mapping = [#gpu.thread<x>]}
  } {mapping = [#gpu.block<x>]}
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    scf.forall (%t) in (4) {
      memref.store %t, %out[%c0, %t] : memref<2x4xindex>
    } {mapping = [#gpu.thread<x>]}
    gpu.terminator
  }
  return
}
