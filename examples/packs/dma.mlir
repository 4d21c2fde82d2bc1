!m = memref<128xf32>

func.func @halves(%in: !m, %out: !m) {
  %c0 = arith.constant 0 : index
  %c32 = arith.constant 32 : index
  %c64 = arith.constant 64 : index
  %low = dma.start %in[%c0] to %out[%c0] for %c64 : !m, !m
  %high = dma.start %in[%c0] to %out[%c64] for %c64 : !m, !m
  dma.wait %low
  %done = memref.load %out[%c32] : !m
  // expected-warning @below {{%out is written, and earlier work on it may still be running}}
  %middle = dma.start %in[%c0] to %out[%c32] for %c64 : !m, !m
  dma.wait %high
  dma.wait %middle
  return
}

// The source and the target of one transfer count separately.
func.func @within_one_buffer(%m: !m, %out: !m, %at: index, %n: index) {
  %next = arith.addi %at, %n : index
  %t = dma.start %m[%at] to %m[%next] for %n : !m, !m
  %source = dma.start %m[%at] to %out[%at] for %n : !m, !m
  %target = dma.start %m[%next] to %out[%next] for %n : !m, !m  // expected-warning {{%m is read}}
  dma.wait %t
  dma.wait %source
  dma.wait %target
  return
}

func.func @dynamic_offsets(%in: !m, %out: !m, %at: index, %n: index, %other: index) {
  %next = arith.addi %at, %n : index
  %a = dma.start %in[%at] to %out[%at] for %n : !m, !m
  %b = dma.start %in[%next] to %out[%next] for %n : !m, !m
  dma.wait %a
  %c = dma.start %in[%other] to %out[%other] for %n : !m, !m  // expected-warning {{%out is written}}
  dma.wait %b
  dma.wait %c
  return
}

// One half of %local is filled while the other is read.
func.func @double_buffering(%in: memref<?xf32>, %local: !m, %tiles: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c64 = arith.constant 64 : index
  %first = dma.start %in[%c0] to %local[%c0] for %c64 : memref<?xf32>, !m
  %last = scf.for %i = %c0 to %tiles step %c1 iter_args(%filled = %first) -> !dma.token {
    %next = arith.addi %i, %c1 : index
    %from = arith.muli %next, %c64 : index
    %next_slot = arith.remui %next, %c2 : index
    %to = arith.muli %next_slot, %c64 : index
    %filling = dma.start %in[%from] to %local[%to] for %c64 : memref<?xf32>, !m
    dma.wait %filled
    %slot = arith.remui %i, %c2 : index
    %tile = arith.muli %slot, %c64 : index
    scf.for %j = %c0 to %c64 step %c1 {
      %cell = arith.addi %tile, %j : index
      %x = memref.load %local[%cell] : !m
    }
    %too_early = memref.load %local[%to] : !m  // expected-warning {{%local is read}}
    scf.yield %filling : !dma.token
  }
  dma.wait %last
  return
}
