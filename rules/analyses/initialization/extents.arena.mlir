func.func @views_of_one_arena(%x: f32) -> (f32, f32, f32) {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %arena = memref.alloc() : memref<32xi8>
  %a = memref.view %arena[%c0][] : memref<32xi8> to memref<4xf32>
  %b = memref.view %arena[%c16][] : memref<32xi8> to memref<4xf32>
  %again = memref.view %arena[%c0][] : memref<32xi8> to memref<2x2xf32>
  linalg.fill ins(%x : f32) outs(%a : memref<4xf32>)
  // expected-error @below {{uninitialized-read}}
  %y = affine.load %b[1] : memref<4xf32>
  %z = affine.load %a[1] : memref<4xf32>
  %w = affine.load %again[1, 1] : memref<2x2xf32>
  memref.dealloc %arena : memref<32xi8>
  return %y, %z, %w : f32, f32, f32
}
