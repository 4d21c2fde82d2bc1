// flags: --plan-memory --memory-limit 1=64 --disable leak
func.func private @engine(memref<4xi32, strided<[1]>, 1>)

// Neither buffer is idle between two operations of its own block.
// CHECK-LABEL: @in_turns
// CHECK: affine.for
// CHECK: memref.copy %a, [[COPY:%[a-z_0-9]+]] : memref<16xi32> to memref<16xi32, 1>
// CHECK: [[PART:%[a-z_0-9]+]] = memref.subview [[COPY]][0] [4] [1] : memref<16xi32, 1>
// CHECK: call @engine([[PART]])
// CHECK: memref.copy [[COPY]], %a
// expected-error @below {{@in_turns needs 128 bytes}}
func.func @in_turns() {
  // expected-remark @below {{%a moves to space 0, and is copied in where it is needed}}
  %a = memref.alloc() : memref<16xi32, 1>
  %b = memref.alloc() : memref<16xi32, 1>
  %pa = memref.subview %a[0] [4] [1] : memref<16xi32, 1> to memref<4xi32, strided<[1]>, 1>
  %pb = memref.subview %b[0] [4] [1] : memref<16xi32, 1> to memref<4xi32, strided<[1]>, 1>
  affine.for %n = 0 to 8 {
    func.call @engine(%pa) : (memref<4xi32, strided<[1]>, 1>) -> ()
    func.call @engine(%pb) : (memref<4xi32, strided<[1]>, 1>) -> ()
  }
  return
}
