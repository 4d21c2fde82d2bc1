// Which cells an access touches, and who shares them.

!tile = memref<4xf32, strided<[1], offset: ?>>
func.func @tiles(%a: memref<17xf32>, %b: memref<4xf32>, %v: vector<4xf32>, %x: f32) {
  scf.forall (%i) = (0) to (16) step (4) {
    %part = memref.subview %a[%i] [4] [1] : memref<17xf32> to !tile
    memref.copy %b, %part : memref<4xf32> to !tile
    linalg.add ins(%part, %b : !tile, memref<4xf32>) outs(%part : !tile)
    vector.store %v, %a[%i] : memref<17xf32>, vector<4xf32>
  }
  scf.forall (%i) = (0) to (12) step (3) {
    %part = memref.subview %a[%i] [4] [1] : memref<17xf32> to !tile
    // expected-error @below {{iteration 3 writes %part[0], which iteration 0 writes}}
    linalg.add ins(%part, %b : !tile, memref<4xf32>) outs(%part : !tile)
  }
  scf.forall (%i) in (4) {
    // expected-warning @below {{thread-race}}
    vector.store %v, %a[%i] : memref<17xf32>, vector<4xf32>
  }
  return
}

// The last tile is shorter. In the second loop each tile reaches into the next.
func.func @insertions(%t: tensor<10xf32>, %whole: tensor<10xf32>) -> tensor<10xf32> {
  %r = scf.forall (%i) = (0) to (10) step (4) shared_outs(%o = %t) -> tensor<10xf32> {
    %n = affine.min affine_map<(i) -> (10 - i, 4)>(%i)
    %s = tensor.extract_slice %whole[%i] [%n] [1] : tensor<10xf32> to tensor<?xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %o[%i] [%n] [1] : tensor<?xf32> into tensor<10xf32>
    }
  }
  %q = scf.forall (%i) = (0) to (10) step (4) shared_outs(%o = %r) -> tensor<10xf32> {
    %n = affine.min affine_map<(i) -> (10 - i, 5)>(%i)
    %s = tensor.extract_slice %whole[%i] [%n] [1] : tensor<10xf32> to tensor<?xf32>
    scf.forall.in_parallel {
      // expected-warning @below {{writes %o[4]}}
      tensor.parallel_insert_slice %s into %o[%i] [%n] [1] : tensor<?xf32> into tensor<10xf32>
    }
  }
  return %q : tensor<10xf32>
}

// Each iteration writes its row, and reads through a view: first that row, then a column.
!turned = memref<4x4xf32, strided<[1, 4]>>
func.func @views(%a: memref<4x4xf32>) {
  %flat = memref.collapse_shape %a [[0, 1]] : memref<4x4xf32> into memref<16xf32>
  %turned = memref.transpose %a (i, j) -> (j, i) : memref<4x4xf32> to !turned
  %strided = memref.reinterpret_cast %a to offset: [0], sizes: [4, 4], strides: [1, 4] : memref<4x4xf32> to !turned
  affine.parallel (%i) = (0) to (4) {
    affine.for %j = 0 to 4 {
      %x = affine.load %flat[%i * 4 + %j] : memref<16xf32>
      affine.store %x, %a[%i, %j] : memref<4x4xf32>
      %y = affine.load %turned[%j, %i] : !turned
      %z = affine.load %strided[%j, %i] : !turned
      // expected-error @below {{thread-race}}
      %u = affine.load %flat[%j * 4 + %i] : memref<16xf32>
      // expected-error @below {{thread-race}}
      %v = affine.load %turned[%i, %j] : !turned
      // expected-error @below {{thread-race}}
      %w = affine.load %strided[%i, %j] : !turned
    }
  }
  return
}

// Atomic accesses race only with plain ones. Scratch inside the loop is each iteration's own.
memref.global "private" @count : memref<i32> = dense<0>
func.func private @counter() -> memref<i32> {
  %g = memref.get_global @count : memref<i32>
  return %g : memref<i32>
}
func.func @atomics(%one: i32) {
  scf.forall (%i) in (4) {
    %own = memref.alloca() : memref<i32>
    memref.store %one, %own[] : memref<i32>
    %g = memref.get_global @count : memref<i32>
    %old = memref.atomic_rmw addi %one, %g[] : (i32, memref<i32>) -> i32
  }
  scf.forall (%i) in (4) {
    %g = memref.get_global @count : memref<i32>
    %old = memref.atomic_rmw addi %one, %g[] : (i32, memref<i32>) -> i32
    %same = func.call @counter() : () -> memref<i32>
    // expected-error @below {{reads %same[]}}
    %now = memref.load %same[] : memref<i32>
  }
  return
}

// An index from memory tells nothing. A condition on data may hold for two iterations, but not if it
// may elect one, and raising a flag is no fault.
func.func @data(%keys: memref<8xindex>, %out: memref<8xindex>, %key: index) {
  %c0 = arith.constant 0 : index
  scf.forall (%i) in (8) {
    %k = memref.load %keys[%i] : memref<8xindex>
    memref.store %i, %out[%k] : memref<8xindex>
  }
  scf.forall (%i) in (8) {
    %k = memref.load %keys[%i] : memref<8xindex>
    %hit = arith.cmpi eq, %k, %key : index
    scf.if %hit {
      memref.store %i, %out[%c0] : memref<8xindex>
    }
  }
  scf.forall (%i) in (8) {
    %k = memref.load %keys[%i] : memref<8xindex>
    %above = arith.cmpi sgt, %k, %key : index
    scf.if %above {
      memref.store %key, %out[%c0] : memref<8xindex>
    }
  }
  scf.forall (%i) in (8) {
    %k = memref.load %keys[%i] : memref<8xindex>
    %above = arith.cmpi sgt, %k, %key : index
    scf.if %above {
      // expected-warning @below {{thread-race}}
      memref.store %i, %out[%c0] : memref<8xindex>
    }
  }
  scf.forall (%i) in (8) {
    scf.index_switch %i
    case 3 {
      memref.store %i, %out[%c0] : memref<8xindex>
      scf.yield
    }
    default {
    }
    %chosen = "npu.elect"() : () -> i1
    scf.if %chosen {
      memref.store %i, %out[%c0] : memref<8xindex>
    }
  }
  return
}

// Each thread of OpenMP has what it allocates.
func.func @openmp(%shared: memref<index>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  omp.parallel {
    %own = memref.alloc() : memref<index>
    omp.wsloop {
      omp.loop_nest (%i) : index = (%c0) to (%c8) step (%c1) {
        memref.store %i, %own[] : memref<index>
        // expected-warning @below {{thread-race}}
        memref.store %i, %shared[] : memref<index>
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

// -----

gpu.module @m {
  gpu.func @private(%in: memref<32xf32>, %out: memref<2xf32>, %own: memref<f32, 5>) private(%p: memref<f32>) kernel
      attributes {known_block_size = array<i32: 32, 1, 1>, known_grid_size = array<i32: 2, 1, 1>} {
    %t = gpu.thread_id x
    %b = gpu.block_id x
    %x = memref.load %in[%t] : memref<32xf32>
    memref.store %x, %p[] : memref<f32>
    memref.store %x, %own[] : memref<f32, 5>
    %sum = gpu.all_reduce add %x uniform {} : (f32) -> f32
    memref.store %sum, %out[%b] : memref<2xf32>
    gpu.return
  }
}

// -----

!row = memref<?xindex, strided<[?], offset: ?>>
func.func @launch(%a: memref<?xindex>, %m: memref<16x16xf16>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c64 = arith.constant 64 : index
  %zero = arith.constant 0.0 : f16
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%t, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1)
      workgroup(%tile : memref<64xindex, 3>) private(%own : memref<index>) {
    memref.store %t, %own[] : memref<index>
    // The lanes may spread a matrix among them.
    %v = vector.transfer_read %m[%c0, %c0], %zero : memref<16x16xf16>, vector<16x16xf16>
    vector.transfer_write %v, %m[%c0, %c0] : vector<16x16xf16>, memref<16x16xf16>
    // This is the thread's id, for any size of a subgroup.
    %lane = gpu.lane_id
    %group = gpu.subgroup_id : index
    %lanes = gpu.subgroup_size : index
    %groups = gpu.num_subgroups : index
    %id = affine.linearize_index [%group, %lane] by (%groups, %lanes) : index
    memref.store %t, %tile[%id] : memref<64xindex, 3>
    // Each thread has a row, and then reads the first.
    %start = arith.muli %t, %n : index
    %row = memref.reinterpret_cast %a to offset: [%start], sizes: [%n], strides: [%c1] : memref<?xindex> to !row
    memref.store %t, %row[%c0] : !row
    %rows = memref.expand_shape %a [[0, 1]] output_shape [64, %n] : memref<?xindex> into memref<64x?xindex>
    %x = memref.load %rows[%t, %c0] : memref<64x?xindex>
    // expected-error @below {{thread 1 reads %rows[0, 0], which thread 0 writes}}
    %y = memref.load %rows[%c0, %c0] : memref<64x?xindex>
    gpu.terminator
  }
  return
}
