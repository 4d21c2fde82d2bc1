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
// CHECK-NEXT: dma.wait{{.*}}%t
// CHECK-NEXT: memref.dealloc %staged
func.func @not_awaited(%out: !m, %at: index, %n: index) {
  %staged = memref.alloc() : !m  // expected-warning {{[leak]}}
  %t = dma.start %staged[%at] to %out[%at] for %n : !m, !m
  return
}
