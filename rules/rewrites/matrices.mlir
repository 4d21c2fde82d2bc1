// flags: --saturate --must-infer-memory-space
!tall = tensor<9x2xi32>
!wide = tensor<2x9xi32>
!big = tensor<9x9xi32>

// CHECK-LABEL: @without_a_space
// CHECK: -> tensor<2x2xi32>
func.func @without_a_space(%a: memref<9x2xi32>, %b: memref<2x9xi32>) -> !tall {
  %x = bufferization.to_tensor %a : memref<9x2xi32> to !tall
  %y = bufferization.to_tensor %b : memref<2x9xi32> to !wide
  %e = tensor.empty() : !big  // expected-error {{[space-unknown]}}
  %xy = linalg.matmul ins(%x, %y : !tall, !wide) outs(%e : !big) -> !big
  %r = linalg.matmul ins(%xy, %x : !big, !tall) outs(%x : !tall) -> !tall
  return %r : !tall
}

// CHECK-LABEL: @placed
// CHECK-NOT: tensor<2x2xi32>
func.func @placed(%a: memref<9x2xi32>, %b: memref<2x9xi32>) -> !tall {
  %x = bufferization.to_tensor %a : memref<9x2xi32> to !tall
  %y = bufferization.to_tensor %b : memref<2x9xi32> to !wide
  %zero = arith.constant 0 : i32
  %e = bufferization.alloc_tensor() {memory_space = 3} : !big
  %z = linalg.fill ins(%zero : i32) outs(%e : !big) -> !big
  %xy = linalg.matmul ins(%x, %y : !tall, !wide) outs(%z : !big) -> !big
  %r = linalg.matmul ins(%xy, %x : !big, !tall) outs(%x : !tall) -> !tall
  return %r : !tall
}

// CHECK-LABEL: @not_blank
// CHECK-NOT: tensor<2x2xi32>
// expected-error @below {{[space-unknown]}}
func.func @not_blank(%a: memref<9x2xi32>, %b: memref<2x9xi32>, %sum: !big) -> !tall {
  %x = bufferization.to_tensor %a : memref<9x2xi32> to !tall
  %y = bufferization.to_tensor %b : memref<2x9xi32> to !wide
  %xy = linalg.matmul ins(%x, %y : !tall, !wide) outs(%sum : !big) -> !big
  %r = linalg.matmul ins(%xy, %x : !big, !tall) outs(%x : !tall) -> !tall
  return %r : !tall
}
// flags: --disable uninitialized-read
