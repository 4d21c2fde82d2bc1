// flags: --plan-memory --disable leak
func.func private @use(memref<4xf32>)

// CHECK-LABEL: func.func @scratch
// CHECK-NEXT: %arena = memref.alloc() {alignment = 64 : i64} : memref<16xi8>
// CHECK-NEXT: affine.for
// CHECK: scf.forall
// CHECK-NEXT: %arena_0 = memref.alloc()
// CHECK: memref.dealloc %arena_0
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: memref.dealloc %arena :
// expected-fact: (arena-size @here "0" 16)
func.func @scratch(%n: index) {
  affine.for %i = 0 to %n {
    %a = memref.alloc() : memref<4xf32>
    func.call @use(%a) : (memref<4xf32>) -> ()
    %b = memref.alloc() {alignment = 64} : memref<4xf32>
    func.call @use(%b) : (memref<4xf32>) -> ()
    scf.forall (%j) in (4) {
      %own = memref.alloc() : memref<4xf32>
      func.call @use(%own) : (memref<4xf32>) -> ()
    }
  }
  return
}

// CHECK-LABEL: func.func @planned
// CHECK-NEXT: %c16 =
// CHECK-NEXT: %bytes = memref.alloc() : memref<32xi8>
// expected-fact: (arena-size @here "0" 32)
func.func @planned() {
  %c16 = arith.constant 16 : index
  %bytes = memref.alloc() : memref<32xi8>
  // expected-fact: (arena-offset %a "0" 16)
  %a = memref.view %bytes[%c16][] : memref<32xi8> to memref<4xf32>
  call @use(%a) : (memref<4xf32>) -> ()
  memref.dealloc %bytes : memref<32xi8>
  return
}
