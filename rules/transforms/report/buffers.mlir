func.func @bars(%c: i1, %x: f32, %shelf: memref<memref<?xf32>>) -> memref<?xf32, 1> {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  %view = memref.cast %a : memref<4xf32> to memref<?xf32>
  %far = memref.memory_space_cast %view : memref<?xf32> to memref<?xf32, 1>
  // expected-fact: (drawn-in %a bar) (drawn-in %far bar) (not (drawn-in %b bar))
  %same = arith.select %c, %a, %a : memref<4xf32>
  // expected-fact: (drawn-in %a bar) (drawn-in %same bar)
  %either = arith.select %c, %a, %b : memref<4xf32>
  %wide = memref.cast %either : memref<4xf32> to memref<?xf32>
  // expected-fact: (drawn-in %either bar) (drawn-in %wide bar) (not (drawn-in %a bar))
  %any = arith.select %c, %either, %b : memref<4xf32>
  // expected-fact: (drawn-step %b %any) (drawn-in %any bar) (drawn-in %either bar)
  // expected-fact: (drawn-event @here %wide "writes")
  linalg.fill ins(%x : f32) outs(%wide : memref<?xf32>)
  // expected-fact: (drawn-event @here %view "hands on")
  memref.store %view, %shelf[] : memref<memref<?xf32>>
  // expected-fact: (drawn-event @here %b "frees")
  memref.dealloc %b : memref<4xf32>
  // expected-fact: (drawn-event @here %far "hands on")
  return %far : memref<?xf32, 1>
}
