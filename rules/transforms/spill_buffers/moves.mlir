// flags: --plan-memory --memory-limit 1=64 --memory-limit 3=64 --disable leak
// The buffer that a loop uses stays, and the other one moves with its views.
// CHECK-LABEL: @by_frequency
// CHECK: memref.alloc() {{.*}}memref<64xi8>
// CHECK: %cold = memref.view {{.*}} to memref<16xi32>
// CHECK: %hot = memref.view {{.*}} to memref<16xi32, 1>
// CHECK: memref.subview %cold[4] [4] [1] : memref<16xi32> to memref<4xi32, strided<[1], offset: 4>>
// expected-error @below {{@by_frequency needs}}
func.func @by_frequency(%x: i32, %i: index) -> i32 {
  // expected-remark @below {{%cold moves to space 0, to make room in space 1}}
  %cold = memref.alloc() : memref<16xi32, 1>
  %hot = memref.alloc() : memref<16xi32, 1>
  %part = memref.subview %cold[4] [4] [1] : memref<16xi32, 1> to memref<4xi32, strided<[1], offset: 4>, 1>
  affine.for %n = 0 to 16 {
    affine.store %x, %hot[%n] : memref<16xi32, 1>
  }
  memref.copy %hot, %cold : memref<16xi32, 1> to memref<16xi32, 1>
  %y = memref.load %part[%i] : memref<4xi32, strided<[1], offset: 4>, 1>
  memref.dealloc %hot : memref<16xi32, 1>
  memref.dealloc %cold : memref<16xi32, 1>
  return %y : i32
}

// -----
// What a join ties together moves together: stack buffers and dynamic ones too.
// CHECK-LABEL: @joined
// CHECK: arith.select %p, %a, %b : memref<?xi32>
// CHECK: memref.memory_space_cast %c : memref<?xi32> to memref<?xi32>
// expected-error @below {{@joined needs}}
func.func @joined(%p: i1, %x: i32, %i: index) {
  %n = arith.constant 16 : index
  %a = memref.alloca(%n) : memref<?xi32, 1>
  %b = memref.alloca(%n) : memref<?xi32, 1>
  %unused = memref.alloca() : memref<32xi32, 1>
  %c = arith.select %p, %a, %b : memref<?xi32, 1>
  linalg.fill ins(%x : i32) outs(%c : memref<?xi32, 1>)
  %old = memref.atomic_rmw addi %x, %c[%i] : (i32, memref<?xi32, 1>) -> i32
  %plain = memref.memory_space_cast %c : memref<?xi32, 1> to memref<?xi32>
  return
}
