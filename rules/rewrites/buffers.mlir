// Views of memrefs. Each result of a function is a case of its own.
// flags: --saturate

// CHECK-LABEL: @transpose_memref_nothing(
// CHECK: %1 = memref.transpose %a (i, j) -> (j, i) :
// CHECK: return %a, %1 :
func.func @transpose_memref_nothing(%a: memref<2x2xf32, strided<[?, ?]>>)
    -> (memref<2x2xf32, strided<[?, ?]>>, memref<2x2xf32, strided<[?, ?]>>) {
  %0 = memref.transpose %a (i, j) -> (i, j) : memref<2x2xf32, strided<[?, ?]>>
      to memref<2x2xf32, strided<[?, ?]>>
  %1 = memref.transpose %a (i, j) -> (j, i) : memref<2x2xf32, strided<[?, ?]>>
      to memref<2x2xf32, strided<[?, ?]>>
  return %0, %1 : memref<2x2xf32, strided<[?, ?]>>, memref<2x2xf32, strided<[?, ?]>>
}

// CHECK-LABEL: @transpose_memref_twice(
// CHECK-NEXT: %1 = memref.transpose %a (d0, d1, d2) -> (d1, d2, d0) : memref<2x3x4xf32> to
// CHECK-SAME: memref<3x4x2xf32, strided<[4, 1, 12]>>
// CHECK-NEXT: return %1 :
func.func @transpose_memref_twice(%a: memref<2x3x4xf32>) -> memref<3x4x2xf32, strided<[4, 1, 12]>> {
  %0 = memref.transpose %a (i, j, k) -> (j, i, k) : memref<2x3x4xf32>
      to memref<3x2x4xf32, strided<[4, 12, 1]>>
  %1 = memref.transpose %0 (i, j, k) -> (i, k, j) : memref<3x2x4xf32, strided<[4, 12, 1]>>
      to memref<3x4x2xf32, strided<[4, 1, 12]>>
  return %1 : memref<3x4x2xf32, strided<[4, 1, 12]>>
}

