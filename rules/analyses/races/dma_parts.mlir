!far = memref<64xf32>
!near = memref<4x16xf32, 1>
!tag = memref<1xi32>

func.func @rows(%far: !far, %near: !near, %tag: !tag, %i: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %n = arith.constant 32 : index
  memref.dma_start %far[%c0], %near[%c0, %c0], %n, %tag[%c0] : !far, !near, !tag
  %a = memref.load %near[%c1, %i] : !near  // expected-error {{async-race}}
  %b = memref.load %near[%c2, %i] : !near
  %odd = memref.subview %near[1, 0] [2, 16] [2, 1] : !near to memref<2x16xf32, strided<[32, 1], offset: 16>, 1>
  %c = memref.load %odd[%c0, %i] : memref<2x16xf32, strided<[32, 1], offset: 16>, 1>  // expected-error {{async-race}}
  %d = memref.load %odd[%c1, %i] : memref<2x16xf32, strided<[32, 1], offset: 16>, 1>
  %any = memref.cast %near : !near to memref<?x?xf32, 1>
  linalg.fill ins(%x : f32) outs(%any : memref<?x?xf32, 1>)  // expected-error {{async-race}}
  memref.dma_wait %tag[%c0], %n : !tag
  return
}

func.func @reshaped(%far: !far, %near: !near, %tag: !tag, %i: index, %mask: vector<4xi1>, %v: vector<4xf32>) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 64 : index
  %flat = memref.collapse_shape %near [[0, 1]] : !near into memref<64xf32, 1>
  memref.dma_start %far[%c0], %flat[%c0], %n, %tag[%c0] : !far, memref<64xf32, 1>, !tag
  %a = memref.load %near[%i, %i] : !near  // expected-error {{async-race}}
  vector.maskedstore %near[%i, %i], %mask, %v : !near, vector<4xi1>, vector<4xf32>  // expected-warning {{async-race}}
  memref.dma_wait %tag[%c0], %n : !tag
  return
}

// Of a strided transfer, the first run counts.
func.func @strided(%far: !far, %near: !near, %tag: !tag, %x: f32, %open: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c16 = arith.constant 16 : index
  memref.dma_start %far[%c0], %near[%c0, %c0], %c16, %tag[%c0], %c16, %c4 : !far, !near, !tag
  memref.store %x, %far[%c4] : !far
  memref.store %x, %far[%c0] : !far  // expected-error {{async-race}}
  memref.dma_wait %tag[%c0], %c16 : !tag
  affine.dma_start %open[0], %near[0, 0], %tag[0], %c16, %c16, %c4 : memref<?xf32>, !near, !tag
  linalg.fill ins(%x : f32) outs(%open : memref<?xf32>)  // expected-error {{async-race}}
  affine.dma_wait %tag[0], %c16 : !tag
  return
}
