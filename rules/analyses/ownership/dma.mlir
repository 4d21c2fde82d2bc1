// flags: --insert-deallocs
!m = memref<8xf32>
!fast = memref<8xf32, 1>
!tag = memref<2xi32>

// CHECK-LABEL: @until_the_wait
// CHECK: memref.dma_start
// CHECK-NEXT: memref.dma_wait %other
// CHECK-NEXT: memref.dma_wait %tag
// CHECK-NEXT: memref.dealloc %from
// CHECK-NEXT: memref.dealloc %to
// CHECK-NEXT: memref.dma_wait %other
func.func @until_the_wait(%i: index, %tag: !tag, %other: !tag) {
  memref.dma_wait %tag[%i], %i : !tag
  %from = memref.alloc() : !m  // expected-warning {{leak}}
  %to = memref.alloc() : !fast  // expected-warning {{leak}}
  memref.dma_start %from[%i], %to[%i], %i, %tag[%i] : !m, !fast, !tag
  memref.dma_wait %other[%i], %i : !tag
  memref.dma_wait %tag[%i], %i : !tag
  memref.dma_wait %other[%i], %i : !tag
  return
}

// CHECK-LABEL: @pipelined
// CHECK: affine.dma_wait
// CHECK-NEXT: }
// CHECK-NEXT: memref.dealloc %from
func.func @pipelined(%n: index, %to: !fast, %tag: !tag) {
  %from = memref.alloc() : !m  // expected-warning {{leak}}
  affine.dma_start %from[0], %to[0], %tag[0], %n : !m, !fast, !tag
  affine.for %i = 0 to 2 {
    affine.dma_wait %tag[%i], %n : !tag
  }
  return
}

// CHECK-LABEL: @out_of_sight
// CHECK-NOT: dealloc
func.func @out_of_sight(%i: index, %c: i1, %to: !fast, %tag: !tag) {
  scf.if %c {
    %inner = memref.alloc() : !m  // expected-fact: (escapes %inner)
    memref.dma_start %inner[%i], %to[%i], %i, %tag[%i] : !m, !fast, !tag
  }
  %late = memref.alloc() : !m  // expected-fact: (escapes %late)
  memref.dma_wait %tag[%i], %i : !tag
  memref.dma_start %late[%i], %to[%i], %i, %tag[%i] : !m, !fast, !tag
  return
}
