func.func @tags_in_one_arena(%from: memref<4xf32, 1>, %to: memref<4xf32>, %other: memref<4xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %arena = memref.alloc() : memref<8xi8>
  %s = memref.view %arena[%c0][] : memref<8xi8> to memref<1xi32>
  %t = memref.view %arena[%c4][] : memref<8xi8> to memref<1xi32>
  memref.dma_start %from[%c0], %to[%c0], %c4, %s[%c0] : memref<4xf32, 1>, memref<4xf32>, memref<1xi32>
  memref.dma_start %from[%c0], %other[%c0], %c4, %t[%c0] : memref<4xf32, 1>, memref<4xf32>, memref<1xi32>
  memref.dma_wait %t[%c0], %c4 : memref<1xi32>
  // expected-error @below {{async-race}}
  %x = memref.load %to[%c0] : memref<4xf32>
  memref.dma_wait %s[%c0], %c4 : memref<1xi32>
  memref.dealloc %arena : memref<8xi8>
  return %x : f32
}
