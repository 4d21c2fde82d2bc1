// flags: --insert-deallocs
!m = memref<128xf32>

// CHECK-LABEL: @awaited
// CHECK: dma.wait %t
// CHECK-NEXT: memref.dealloc %staged
func.func @awaited(%out: !m, %at: index, %n: index) {
  %staged = memref.alloc() : !m  // expected-warning {{[leak]}}
  %t = dma.start %staged[%at] to %out[%at] for %n : !m, !m
  dma.wait %t
  return
}

// CHECK-LABEL: @not_awaited
// CHECK: dma.start
// CHECK-NEXT: dma.wait %t
// CHECK-NEXT: memref.dealloc %staged
func.func @not_awaited(%out: !m, %at: index, %n: index) {
  %staged = memref.alloc() : !m  // expected-warning {{[leak]}}
  %t = dma.start %staged[%at] to %out[%at] for %n : !m, !m
  return
}

// CHECK-LABEL: @awaited_after_a_loop
// CHECK: scf.yield
// CHECK-NEXT: }
// CHECK-NEXT: dma.wait %last
// CHECK-NEXT: memref.dealloc %local
func.func @awaited_after_a_loop(%in: !m, %at: index, %n: index) {
  %local = memref.alloc() : !m  // expected-warning {{[leak]}}
  %first = dma.start %in[%at] to %local[%at] for %n : !m, !m
  %last = scf.for %i = %at to %n step %n iter_args(%filled = %first) -> !dma.token {
    dma.wait %filled
    %filling = dma.start %in[%i] to %local[%at] for %n : !m, !m
    scf.yield %filling : !dma.token
  }
  dma.wait %last
  return
}
