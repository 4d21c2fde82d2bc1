// flags: --plan-memory --memory-limit 1=64 --disable leak
func.func private @engine(memref<16xi32, 1>, memref<16xi32, 1>)
// expected-error @below {{@pinned needs 128 bytes of space 1, and the limit is 64; no spill makes it fit}}
// expected-error @below {{@pinned needs}}
func.func @pinned(%x: i32) {
  %a = memref.alloc() : memref<16xi32, 1>
  %b = memref.alloc() : memref<16xi32, 1>
  %movable = memref.alloc() : memref<16xi32, 1>
  linalg.fill ins(%x : i32) outs(%movable : memref<16xi32, 1>)
  // expected-note @below {{func.call keeps %a in space 1}}
  call @engine(%a, %b) : (memref<16xi32, 1>, memref<16xi32, 1>) -> ()
  memref.copy %movable, %a : memref<16xi32, 1> to memref<16xi32, 1>
  return
}
