// flags: --disable thread-race
!far = memref<?xf32>
!near = memref<64xf32, 1>
!tag = memref<1xi32>

// Each load is of element 5, which the transfer writes, but for the last.
func.func @arithmetic(%far: !far, %near: !near, %tag: !tag, %a: index, %b: index, %c: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %true = arith.constant true
  memref.dma_start %far[%c0], %near[%c5], %c1, %tag[%c0] : !far, !near, !tag
  %four = arith.shli %c1, %c1 : index
  %eight = arith.shli %c1, %c5 : index
  %sixteen = arith.shrui %eight, %c1 : index
  %low = arith.andi %sixteen, %c5 : index
  %most = arith.maxsi %low, %c1 : index
  %bits = arith.ori %most, %c5 : index
  %narrow = arith.index_cast %bits : index to i32
  %i = arith.index_cast %narrow : i32 to index
  %x0 = memref.load %near[%i] : !near  // expected-error {{async-race}}
  %twice = arith.muli %four, %a : index
  %once = arith.subi %twice, %a : index
  %none = arith.subi %once, %a : index
  %j = arith.addi %c5, %none : index
  %x1 = memref.load %near[%j] : !near  // expected-error {{async-race}}
  %k = scf.if %true -> index {
    scf.yield %c5 : index
  } else {
    scf.yield %c0 : index
  }
  %l = scf.for %t = %c0 to %c0 step %c1 iter_args(%carried = %k) -> index {
    scf.yield %c0 : index
  }
  %x2 = memref.load %near[%l] : !near  // expected-error {{async-race}}
  %size = memref.dim %near, %c0 : !near
  %m = affine.apply affine_map<()[s0] -> (s0 floordiv 16 + 1)>()[%size]
  %x3 = memref.load %near[%m] : !near  // expected-error {{async-race}}
  %either = arith.select %c, %c0, %c1 : index
  %x4 = memref.load %near[%either] : !near
  memref.dma_wait %tag[%c0], %c1 : !tag
  return
}

// Equal terms are equal indices, and equal conditions.
func.func @unknowns(%far: !far, %near: !far, %tag: !tag, %a: index, %b: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = memref.dim %far, %c0 : !far
  %product = arith.muli %a, %size : index
  %at = arith.addi %product, %b : index
  %next = arith.addi %at, %c1 : index
  %positive = arith.cmpi slt, %c0, %a : index
  %again = arith.cmpi slt, %c0, %a : index
  scf.if %positive {
    memref.dma_start %far[%c0], %near[%at], %c1, %tag[%c0] : !far, !far, !tag
  }
  %x = memref.load %near[%next] : !far
  %y = memref.load %near[%at] : !far  // expected-warning {{async-race}}
  scf.if %again {
    memref.dma_wait %tag[%c0], %c1 : !tag
  }
  %z = memref.load %near[%at] : !far
  return
}

func.func @bound_on_the_left(%far: !far, %near: !near, %tag: !tag, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %next = arith.addi %i, %c1 : index
    %is_last = arith.cmpi eq, %n, %next : index
    scf.if %is_last {
      memref.dma_start %far[%c0], %near[%c0], %c1, %tag[%c0] : !far, !near, !tag
    }
  }
  memref.dma_wait %tag[%c0], %c1 : !tag
  return
}

// -----

!shared = memref<32x32xf16, 3>
gpu.module @kernels {
  gpu.func @lanes(%g: memref<?xf16>) workgroup(%s: !shared) kernel {
    %c8 = arith.constant 8 : index
    %t = gpu.thread_id x
    %y = gpu.thread_id y
    %lane = gpu.lane_id
    %row = affine.apply affine_map<()[s0, s1] -> (s0 floordiv 4 + s1 * 8)>()[%t, %y]
    %column = affine.apply affine_map<()[s0] -> ((s0 mod 4) * 8)>()[%t]
    %a = nvgpu.device_async_copy %g[%t], %s[%row, %column], 8 : memref<?xf16> to !shared
    %own = arith.remui %lane, %c8 : index
    %first = affine.apply affine_map<()[s0] -> ((s0 floordiv 16) * 8)>()[%lane]
    // expected-warning @below {{may still be running}}
    %m = nvgpu.ldmatrix %s[%own, %first] {numTiles = 4 : i32, transpose = false} : !shared -> vector<4x2xf16>
    gpu.return
  }
}
