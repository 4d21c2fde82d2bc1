!far = memref<?x32xf32>
!near = memref<2x32xf32, 1>
!row = memref<32xf32, strided<[1], offset: ?>, 1>
!tag = memref<2xi32>

func.func @double_buffering(%far: !far, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c32 = arith.constant 32 : index
  %near = memref.alloc() : !near
  %tag = memref.alloc() : !tag
  memref.dma_start %far[%c0, %c0], %near[%c0, %c0], %c32, %tag[%c0] : !far, !near, !tag
  scf.for %i = %c0 to %n step %c1 {
    %j = arith.addi %i, %c1 : index
    %now = arith.remui %i, %c2 : index
    %next = arith.remui %j, %c2 : index
    %more = arith.cmpi ult, %j, %n : index
    scf.if %more {
      memref.dma_start %far[%j, %c0], %near[%next, %c0], %c32, %tag[%next] : !far, !near, !tag
    }
    memref.dma_wait %tag[%now], %c32 : !tag
    %row = memref.subview %near[%now, 0] [1, 32] [1, 1] : !near to !row
    scf.for %k = %c0 to %c32 step %c1 {
      %x = memref.load %row[%k] : !row
    }
  }
  memref.dealloc %near : !near
  return
}

func.func @wrong_slot_and_no_last_wait(%far: !far, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c32 = arith.constant 32 : index
  %near = memref.alloc() : !near
  %tag = memref.alloc() : !tag
  memref.dma_start %far[%c0, %c0], %near[%c0, %c0], %c32, %tag[%c0] : !far, !near, !tag
  scf.for %i = %c0 to %n step %c1 {
    %j = arith.addi %i, %c1 : index
    %now = arith.remui %i, %c2 : index
    %next = arith.remui %j, %c2 : index
    memref.dma_start %far[%j, %c0], %near[%next, %c0], %c32, %tag[%next] : !far, !near, !tag
    memref.dma_wait %tag[%now], %c32 : !tag
    %row = memref.subview %near[%next, 0] [1, 32] [1, 1] : !near to !row
    linalg.copy ins(%row : !row) outs(%row : !row)  // expected-error {{before the wait}}
  }
  memref.dealloc %near : !near  // expected-warning {{%near is freed}}
  return
}

// As --affine-pipeline-data-transfer writes it, but the last wait names the wrong element.
func.func @affine(%far: memref<256xf32>, %near: !near, %tag: !tag) {
  %c0 = arith.constant 0 : index
  %c32 = arith.constant 32 : index
  %c256 = arith.constant 256 : index
  affine.dma_start %far[%c0], %near[(%c0 floordiv 32) mod 2, 0], %tag[(%c0 floordiv 32) mod 2], %c32 : memref<256xf32>, !near, !tag
  affine.for %i = 32 to 256 step 32 {
    affine.dma_start %far[%i], %near[(%i floordiv 32) mod 2, 0], %tag[(%i floordiv 32) mod 2], %c32 : memref<256xf32>, !near, !tag
    %before = affine.apply affine_map<(d0) -> (d0 - 32)>(%i)
    affine.dma_wait %tag[(%before floordiv 32) mod 2], %c32 : !tag
    affine.for %k = affine_map<(d0) -> (d0)>(%before) to affine_map<(d0) -> (d0)>(%i) {
      %x = affine.load %near[(%before floordiv 32) mod 2, %k - %before] : !near
    }
    affine.if affine_set<(d0) : (d0 - 1024 >= 0)>(%i) {
      %never = affine.load %near[(%i floordiv 32) mod 2, 0] : !near
    }
  }
  affine.dma_wait %tag[0], %c32 : !tag
  %y = affine.load %near[0, 0] : !near
  %z = affine.load %near[1, 0] : !near  // expected-warning {{may still be running}}
  return
}

!one = memref<32xf32, 1>
func.func @swapped(%far: !far, %a: !one, %b: !one, %tag: !tag) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c32 = arith.constant 32 : index
  memref.dma_start %far[%c0, %c0], %a[%c0], %c32, %tag[%c0] : !far, !one, !tag
  %r:3 = scf.for %i = %c0 to %c3 step %c1 iter_args(%now = %a, %next = %b, %t = %c0) -> (!one, !one, index) {
    %u = arith.xori %t, %c1 : index
    memref.dma_start %far[%i, %c0], %next[%c0], %c32, %tag[%u] : !far, !one, !tag
    memref.dma_wait %tag[%t], %c32 : !tag
    %x = memref.load %now[%c1] : !one
    scf.yield %next, %now, %u : !one, !one, index
  }
  %y = memref.load %r#1[%c1] : !one
  %z = memref.load %r#0[%c1] : !one  // expected-warning {{may still be running}}
  memref.dma_wait %tag[%r#2], %c32 : !tag
  %w = memref.load %r#0[%c1] : !one
  return
}

// Each trip fills its own half, and one loop waits for both.
func.func @halves(%far: !far, %near: memref<64xf32, 1>, %tag: !tag, %rounds: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c32 = arith.constant 32 : index
  %c64 = arith.constant 64 : index
  scf.for %round = %c0 to %rounds step %c1 {
    scf.for %i = %c0 to %c2 step %c1 {
      %at = arith.muli %i, %c32 : index
      memref.dma_start %far[%i, %c0], %near[%at], %c32, %tag[%i] : !far, memref<64xf32, 1>, !tag
    }
    scf.for %i = %c0 to %c0 step %c1 {
      memref.dma_wait %tag[%c1], %c32 : !tag
    }
    memref.dma_wait %tag[%c0], %c32 : !tag
    scf.for %k = %c0 to %c32 step %c1 {
      %x = memref.load %near[%k] : memref<64xf32, 1>
    }
    scf.for %k = %c0 to %c64 step %c1 {
      %x = memref.load %near[%k] : memref<64xf32, 1>  // expected-warning {{may still be running}}
    }
    scf.for %i = %c1 to %c2 step %c1 {
      memref.dma_wait %tag[%i], %c32 : !tag
    }
  }
  return
}
