// These kernels are right, and each needs every one of its barriers.
// expected-fact: (not (thread-conflict _ _ _ _ _ _))

// A tiled transpose, with a padded tile and four rows for each thread.
!g = memref<128x128xf32>
!s = memref<32x33xf32, #gpu.address_space<workgroup>>
gpu.module @m {
  gpu.func @transpose(%in: !g, %out: !g) workgroup(%tile: !s) kernel
      attributes {known_block_size = array<i32: 32, 8, 1>, known_grid_size = array<i32: 4, 4, 1>} {
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %c32 = arith.constant 32 : index
    %tx = gpu.thread_id x
    %ty = gpu.thread_id y
    %bx = gpu.block_id x
    %by = gpu.block_id y
    scf.for %j = %c0 to %c32 step %c8 {
      %r = arith.addi %ty, %j : index
      %y = affine.apply affine_map<(b, t) -> (b * 32 + t)>(%by, %r)
      %x = affine.apply affine_map<(b, t) -> (b * 32 + t)>(%bx, %tx)
      %v = memref.load %in[%y, %x] : !g
      memref.store %v, %tile[%r, %tx] : !s
    }
    gpu.barrier
    scf.for %j = %c0 to %c32 step %c8 {
      %r = arith.addi %ty, %j : index
      %y = affine.apply affine_map<(b, t) -> (b * 32 + t)>(%bx, %r)
      %x = affine.apply affine_map<(b, t) -> (b * 32 + t)>(%by, %tx)
      %v = memref.load %tile[%tx, %r] : !s
      memref.store %v, %out[%y, %x] : !g
    }
    gpu.return
  }
}

// -----

// A tiled product on flat buffers, of unknown sizes.
!g = memref<?xf32>
!s = memref<16x16xf32, #gpu.address_space<workgroup>>
gpu.module @m {
  gpu.func @matmul(%a: !g, %b: !g, %c: !g, %n: index) workgroup(%as: !s, %bs: !s) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %zero = arith.constant 0.0 : f32
    %tx = gpu.thread_id x
    %ty = gpu.thread_id y
    %bx = gpu.block_id x
    %by = gpu.block_id y
    %row = affine.apply affine_map<(b, t) -> (b * 16 + t)>(%by, %ty)
    %col = affine.apply affine_map<(b, t) -> (b * 16 + t)>(%bx, %tx)
    %sum = scf.for %k = %c0 to %n step %c16 iter_args(%acc = %zero) -> f32 {
      %i = affine.apply affine_map<(r, k, t)[n] -> (r * n + k + t)>(%row, %k, %tx)[%n]
      %j = affine.apply affine_map<(c, k, t)[n] -> ((k + t) * n + c)>(%col, %k, %ty)[%n]
      %x = memref.load %a[%i] : !g
      %y = memref.load %b[%j] : !g
      memref.store %x, %as[%ty, %tx] : !s
      memref.store %y, %bs[%ty, %tx] : !s
      gpu.barrier
      %next = scf.for %l = %c0 to %c16 step %c1 iter_args(%part = %acc) -> f32 {
        %p = memref.load %as[%ty, %l] : !s
        %q = memref.load %bs[%l, %tx] : !s
        %more = math.fma %p, %q, %part : f32
        scf.yield %more : f32
      }
      gpu.barrier
      scf.yield %next : f32
    }
    %start = arith.muli %row, %n : index
    %at = arith.addi %start, %col : index
    memref.store %sum, %c[%at] : !g
    gpu.return
  }
}

// -----

// A tree reduction in a while loop, which halves an unknown size of the block.
!g = memref<?xf32>
!s = memref<256xf32, #gpu.address_space<workgroup>>
gpu.module @m {
  gpu.func @halve(%in: !g, %out: !g) workgroup(%s: !s) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %t = gpu.thread_id x
    %v = memref.load %in[%t] : !g
    memref.store %v, %s[%t] : !s
    gpu.barrier
    %size = gpu.block_dim x
    %start = arith.divui %size, %c2 : index
    %end = scf.while (%h = %start) : (index) -> index {
      %more = arith.cmpi ugt, %h, %c0 : index
      scf.condition(%more) %h : index
    } do {
    ^bb0(%half: index):
      %active = arith.cmpi ult, %t, %half : index
      scf.if %active {
        %u = arith.addi %t, %half : index
        %a = memref.load %s[%t] : !s
        %b = memref.load %s[%u] : !s
        %sum = arith.addf %a, %b : f32
        memref.store %sum, %s[%t] : !s
      }
      gpu.barrier
      %next = arith.shrui %half, %c1 : index
      scf.yield %next : index
    }
    %first = arith.cmpi eq, %t, %c0 : index
    scf.if %first {
      %block = gpu.block_id x
      %total = memref.load %s[%c0] : !s
      memref.store %total, %out[%block] : !g
    }
    gpu.return
  }
}

// -----

// An interleaved reduction, whose stride is carried and doubled.
!g = memref<?xf32>
!s = memref<256xf32, #gpu.address_space<workgroup>>
gpu.module @m {
  gpu.func @interleaved(%in: !g, %out: !g) workgroup(%s: !s) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>, known_grid_size = array<i32: 8, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c6 = arith.constant 6 : index
    %t = gpu.thread_id x
    %v = memref.load %in[%t] : !g
    memref.store %v, %s[%t] : !s
    gpu.barrier
    %end = scf.for %round = %c0 to %c6 step %c1 iter_args(%stride = %c1) -> index {
      %twice = arith.muli %stride, %c2 : index
      %rest = arith.remui %t, %twice : index
      %active = arith.cmpi eq, %rest, %c0 : index
      scf.if %active {
        %u = arith.addi %t, %stride : index
        %a = memref.load %s[%t] : !s
        %b = memref.load %s[%u] : !s
        %sum = arith.addf %a, %b : f32
        memref.store %sum, %s[%t] : !s
      }
      gpu.barrier
      scf.yield %twice : index
    }
    %first = arith.cmpi eq, %t, %c0 : index
    scf.if %first {
      %block = gpu.block_id x
      %total = memref.load %s[%c0] : !s
      memref.store %total, %out[%block] : !g
    }
    gpu.return
  }
}

// -----

// An unrolled reduction through a callee, whose result all threads read.
!g = memref<?xf32>
!s = memref<256xf32, #gpu.address_space<workgroup>>
gpu.module @m {
  func.func private @sync() {
    gpu.barrier
    return
  }
  func.func private @round(%s: !s, %half: index) {
    %t = gpu.thread_id x
    %active = arith.cmpi slt, %t, %half : index
    scf.if %active {
      %u = arith.addi %t, %half : index
      %a = memref.load %s[%t] : !s
      %b = memref.load %s[%u] : !s
      %sum = arith.addf %a, %b : f32
      memref.store %sum, %s[%t] : !s
    }
    return
  }
  gpu.func @unrolled(%in: !g, %out: !g) workgroup(%s: !s) kernel
      attributes {known_block_size = array<i32: 4, 1, 1>, known_grid_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %t = gpu.thread_id x
    %v = memref.load %in[%t] : !g
    memref.store %v, %s[%t] : !s
    gpu.barrier
    func.call @round(%s, %c2) : (!s, index) -> ()
    gpu.barrier
    func.call @round(%s, %c1) : (!s, index) -> ()
    func.call @sync() : () -> ()
    %total = memref.load %s[%c0] : !s
    memref.store %total, %out[%t] : !g
    gpu.return
  }
}

// -----

// A reduction after --convert-scf-to-cf, on 32-bit ids.
!g = memref<?xf32>
!s = memref<256xf32, #gpu.address_space<workgroup>>
gpu.module @m {
  gpu.func @lowered(%in: !g, %out: !g) workgroup(%s: !s) kernel
      attributes {known_block_size = array<i32: 16, 1, 1>, known_grid_size = array<i32: 2, 1, 1>} {
    %c0 = arith.constant 0 : index
    %t = gpu.thread_id x
    %v = memref.load %in[%t] : !g
    memref.store %v, %s[%t] : !s
    gpu.barrier
    %id = arith.index_cast %t : index to i32
    %zero = arith.constant 0 : i32
    %two = arith.constant 2 : i32
    %eight = arith.constant 8 : i32
    cf.br ^head(%eight : i32)
    ^head(%half: i32):
    %more = arith.cmpi sgt, %half, %zero : i32
    cf.cond_br %more, ^body, ^exit
    ^body:
    %active = arith.cmpi slt, %id, %half : i32
    cf.cond_br %active, ^add, ^latch
    ^add:
    %other = arith.addi %id, %half : i32
    %u = arith.index_cast %other : i32 to index
    %a = memref.load %s[%t] : !s
    %b = memref.load %s[%u] : !s
    %sum = arith.addf %a, %b : f32
    memref.store %sum, %s[%t] : !s
    cf.br ^latch
    ^latch:
    gpu.barrier
    %next = arith.divsi %half, %two : i32
    cf.br ^head(%next : i32)
    ^exit:
    %first = arith.cmpi eq, %t, %c0 : index
    scf.if %first {
      %block = gpu.block_id x
      %total = memref.load %s[%c0] : !s
      memref.store %total, %out[%block] : !g
    }
    gpu.return
  }
}

// -----

// Hillis and Steele's scan, in place.
!g = memref<?xf32>
!s = memref<256xf32, #gpu.address_space<workgroup>>
gpu.module @m {
  gpu.func @scan(%in: !g, %out: !g) workgroup(%s: !s) kernel
      attributes {known_block_size = array<i32: 32, 1, 1>, known_grid_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c5 = arith.constant 5 : index
    %t = gpu.thread_id x
    %v = memref.load %in[%t] : !g
    memref.store %v, %s[%t] : !s
    gpu.barrier
    %zero = arith.constant 0.0 : f32
    scf.for %round = %c0 to %c5 step %c1 {
      %d = arith.shli %c1, %round : index
      %active = arith.cmpi uge, %t, %d : index
      %left = scf.if %active -> f32 {
        %u = arith.subi %t, %d : index
        %x = memref.load %s[%u] : !s
        scf.yield %x : f32
      } else {
        scf.yield %zero : f32
      }
      gpu.barrier
      %own = memref.load %s[%t] : !s
      %sum = arith.addf %own, %left : f32
      memref.store %sum, %s[%t] : !s
      gpu.barrier
    }
    gpu.return
  }
}

// -----

// The up-sweep of Blelloch's scan, with its barrier first.
!g = memref<?xf32>
!s = memref<256xf32, #gpu.address_space<workgroup>>
gpu.module @m {
  gpu.func @sweep(%in: !g, %out: !g) workgroup(%s: !s) kernel
      attributes {known_block_size = array<i32: 8, 1, 1>, known_grid_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %t = gpu.thread_id x
    %at = arith.muli %t, %c2 : index
    %pair = vector.load %in[%at] : !g, vector<2xf32>
    vector.store %pair, %s[%at] : !s, vector<2xf32>
    scf.for %round = %c0 to %c4 step %c1 {
      gpu.barrier
      %count = arith.shrui %c8, %round : index
      %d = arith.shli %c1, %round : index
      %active = arith.cmpi ult, %t, %count : index
      scf.if %active {
        %i = affine.apply affine_map<(t)[d] -> ((2 * t + 2) * d - 1)>(%t)[%d]
        %j = arith.subi %i, %d : index
        %a = memref.load %s[%i] : !s
        %b = memref.load %s[%j] : !s
        %sum = arith.addf %a, %b : f32
        memref.store %sum, %s[%i] : !s
      }
    }
    gpu.return
  }
}

// -----

// Double buffering by the parity of the trip.
!g = memref<?xf32>
!s = memref<2x32xf32, #gpu.address_space<workgroup>>
gpu.module @m {
  gpu.func @parity(%in: !g, %out: !g, %n: index) workgroup(%s: !s) kernel
      attributes {known_block_size = array<i32: 32, 1, 1>, known_grid_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c31 = arith.constant 31 : index
    %t = gpu.thread_id x
    %u = arith.subi %c31, %t : index
    %v = memref.load %in[%t] : !g
    memref.store %v, %s[%c0, %t] : !s
    gpu.barrier
    scf.for %k = %c0 to %n step %c1 {
      %now = arith.remui %k, %c2 : index
      %then = arith.xori %now, %c1 : index
      %x = memref.load %s[%now, %u] : !s
      memref.store %x, %s[%then, %t] : !s
      gpu.barrier
    }
    gpu.return
  }
}

// -----

// Double buffering by two buffers that swap.
!g = memref<?xf32>
!s = memref<256xf32, #gpu.address_space<workgroup>>
gpu.module @m {
  gpu.func @swap(%in: !g, %out: !g) workgroup(%s: !s, %other: !s) kernel
      attributes {known_block_size = array<i32: 32, 1, 1>, known_grid_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c5 = arith.constant 5 : index
    %t = gpu.thread_id x
    %v = memref.load %in[%t] : !g
    memref.store %v, %s[%t] : !s
    gpu.barrier
    %u = arith.xori %t, %c1 : index
    %last:2 = scf.for %k = %c0 to %c5 step %c1 iter_args(%now = %s, %then = %other) -> (!s, !s) {
      %x = memref.load %now[%u] : !s
      memref.store %x, %then[%t] : !s
      gpu.barrier
      scf.yield %then, %now : !s, !s
    }
    %y = memref.load %last#0[%u] : !s
    memref.store %y, %out[%t] : !g
    gpu.return
  }
}

// -----

// A round of a bitonic sort, whose swaps depend on the data.
!g = memref<?xf32>
!s = memref<256xf32, #gpu.address_space<workgroup>>
gpu.module @m {
  gpu.func @bitonic(%in: !g, %out: !g) workgroup(%s: !s) kernel
      attributes {known_block_size = array<i32: 16, 1, 1>, known_grid_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %t = gpu.thread_id x
    %v = memref.load %in[%t] : !g
    memref.store %v, %s[%t] : !s
    gpu.barrier
    scf.for %round = %c0 to %c4 step %c1 {
      %bit = arith.shrui %c8, %round : index
      %u = arith.xori %t, %bit : index
      %lower = arith.cmpi ugt, %u, %t : index
      scf.if %lower {
        %a = memref.load %s[%t] : !s
        %b = memref.load %s[%u] : !s
        %swaps = arith.cmpf ogt, %a, %b : f32
        scf.if %swaps {
          memref.store %b, %s[%t] : !s
          memref.store %a, %s[%u] : !s
        }
      }
      gpu.barrier
    }
    gpu.return
  }
}

// -----

// A swizzled tile in dynamic shared memory.
!g = memref<8x8xf32>
!s = memref<8x8xf32, #gpu.address_space<workgroup>>
!bytes = memref<?xi8, #gpu.address_space<workgroup>>
gpu.module @m {
  gpu.func @swizzle(%in: !g, %out: !g) kernel
      attributes {known_block_size = array<i32: 8, 8, 1>, known_grid_size = array<i32: 1, 1, 1>} {
    %c64 = arith.constant 64 : index
    %x = gpu.thread_id x
    %y = gpu.thread_id y
    %bytes = gpu.dynamic_shared_memory : !bytes
    %s = memref.view %bytes[%c64][] : !bytes to !s
    %again = gpu.dynamic_shared_memory : !bytes
    %same = memref.view %again[%c64][] : !bytes to !s
    %z = arith.xori %x, %y : index
    %v = memref.load %in[%y, %x] : !g
    memref.store %v, %s[%y, %z] : !s
    gpu.barrier
    %w = memref.load %same[%x, %z] : !s
    memref.store %w, %out[%y, %x] : !g
    gpu.return
  }
}

// -----

// A reversal, for which only the tile tells the block's size.
!g = memref<?xf32>
!s = memref<256xf32, #gpu.address_space<workgroup>>
gpu.module @m {
  gpu.func @reverse(%in: !g, %out: !g) workgroup(%s: !s) kernel {
    %c255 = arith.constant 255 : index
    %t = gpu.thread_id x
    %v = memref.load %in[%t] : !g
    memref.store %v, %s[%t] : !s
    gpu.barrier
    %u = arith.subi %c255, %t : index
    %w = memref.load %s[%u] : !s
    memref.store %w, %out[%t] : !g
    gpu.return
  }
}

// -----

// The first lane of each subgroup leaves its sum, and a grid-stride loop spreads them.
!g = memref<?xf32>
!s = memref<256xf32, #gpu.address_space<workgroup>>
gpu.module @m {
  gpu.func @lanes(%in: !g, %out: !g, %n: index) workgroup(%s: !s) kernel
      attributes {known_block_size = array<i32: 128, 1, 1>} {
    %c0 = arith.constant 0 : index
    %t = gpu.thread_id x
    %v = memref.load %in[%t] : !g
    %sum = gpu.subgroup_reduce add %v : (f32) -> f32
    %lane = gpu.lane_id
    %group = gpu.subgroup_id : index
    %first = arith.cmpi eq, %lane, %c0 : index
    scf.if %first {
      memref.store %sum, %s[%group] : !s
    }
    gpu.barrier
    %id = gpu.global_id x
    %size = gpu.block_dim x
    %blocks = gpu.grid_dim x
    %all = arith.muli %size, %blocks : index
    scf.for %i = %id to %n step %all {
      %w = memref.load %s[%c0] : !s
      memref.store %w, %out[%i] : !g
    }
    gpu.return
  }
}

// -----

// A histogram in a buffer that the kernel allocates: cleared, counted and flushed.
!g = memref<8xf32>
!s = memref<8xf32, #gpu.address_space<workgroup>>
gpu.module @m {
  gpu.func @histogram(%out: !g) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>, known_grid_size = array<i32: 4, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c7 = arith.constant 7 : index
    %t = gpu.thread_id x
    %zero = arith.constant 0.0 : f32
    %one = arith.constant 1.0 : f32
    %s = memref.alloc() : !s
    %clears = arith.cmpi eq, %t, %c0 : index
    scf.if %clears {
      linalg.fill ins(%zero : f32) outs(%s : !s)
    }
    gpu.barrier
    %bin = arith.andi %t, %c7 : index
    %old = memref.atomic_rmw addf %one, %s[%bin] : (f32, !s) -> f32
    gpu.barrier
    affine.if affine_set<()[t] : (7 - t >= 0)>()[%t] {
      %count = memref.load %s[%t] : !s
      %before = memref.atomic_rmw addf %count, %out[%t] : (f32, !g) -> f32
    }
    gpu.return
  }
}

// -----

// All threads fill a tile, of which each subgroup loads a matrix.
!g = memref<32x16xf32>
!s = memref<32x16xf32, #gpu.address_space<workgroup>>
!matrix = !gpu.mma_matrix<16x16xf32, "COp">
gpu.module @m {
  gpu.func @matrices(%in: !g, %out: !g) workgroup(%s: !s) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>, known_grid_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c64 = arith.constant 64 : index
    %c512 = arith.constant 512 : index
    %t = gpu.thread_id x
    scf.for %i = %t to %c512 step %c64 {
      %at:2 = affine.delinearize_index %i into (32, 16) : index, index
      %v = memref.load %in[%at#0, %at#1] : !g
      memref.store %v, %s[%at#0, %at#1] : !s
    }
    gpu.barrier
    %row = affine.apply affine_map<(t) -> (t floordiv 32 * 16)>(%t)
    %m = gpu.subgroup_mma_load_matrix %s[%row, %c0] {leadDimension = 16 : index} : !s -> !matrix
    gpu.subgroup_mma_store_matrix %m, %out[%row, %c0] {leadDimension = 16 : index} : !matrix, !g
    gpu.return
  }
}
