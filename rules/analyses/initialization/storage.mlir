// A buffer with more than 100 accesses is judged as a whole.

!m = memref<4xf32>

func.func @crowded(%x: f32, %i: index) {
  %a = memref.alloca() : !m
  %b = memref.alloca() : !m
  %c = memref.alloca() : !m
  memref.copy %b, %c : !m to !m
  %early = affine.load %c[0] : !m  // expected-error {{[uninitialized-read]}}
  vector.print %early : f32
  memref.copy %a, %b : !m to !m
  %y = affine.load %b[0] : !m  // expected-error {{[uninitialized-read]}}
  vector.print %y : f32
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m memref.store %x, %b[%i] : !m
  %z = affine.load %b[3] : !m
  vector.print %z : f32
  return
}
