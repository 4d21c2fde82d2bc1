// flags: --default-memory-space 5
!t = tensor<4xf32>
func.func @default(%free: !t, %m: memref<4xf32>, %x: f32) {
  %a = bufferization.alloc_tensor() {memory_space = 1} : !t
  %r = arith.addf %a, %free : !t
  // expected-fact: (space %free "5") (not (space %free "0")) (space %r "1") (not (space %r "5"))
  // expected-fact: (space %m "0") (not (space %m "5")) (not (space %x _))
  return
}
// flags: --disable uninitialized-read
