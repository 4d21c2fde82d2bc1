// flags: --plan-memory --disable leak --rules candidates.facts
func.func private @use(memref<2x!npu.word>, memref<4xf32>, memref<?xf32>)

// CHECK: %arena = memref.alloc() {alignment = 4 : i64} : memref<188xi8>
// CHECK: %words = memref.view
// CHECK: %padded = memref.view
// CHECK: %bounded = memref.view %arena[%{{.*}}][%n] : memref<188xi8> to memref<?xf32>
// CHECK-NOT: memref.view
func.func @by_the_users_rules(%n: index) {
  %words = memref.alloc() : memref<2x!npu.word>
  %padded = "npu.alloc"() : () -> memref<4xf32>
  %bounded = memref.alloc(%n) {at_most_64_bytes} : memref<?xf32>
  call @use(%words, %padded, %bounded) : (memref<2x!npu.word>, memref<4xf32>, memref<?xf32>) -> ()
  // expected-remark @below {{the driver knows its address}}
  %kept = memref.alloc() {pinned} : memref<4xf32>
  // expected-remark @below {{its size is dynamic}}
  %open = "npu.alloc"() : () -> memref<?xf32>
  // expected-remark @below {{a view cannot take the place of npu.alloc}}
  %pair:2 = "npu.alloc"() : () -> (memref<4xf32>, index)
  // expected-remark @below {{it escapes}}
  %addressed = memref.alloc() : memref<4xf32>
  %handle = "npu.handle"(%addressed) : (memref<4xf32>) -> !npu.handle
  return
}
