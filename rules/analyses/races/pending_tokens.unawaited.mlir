!m = memref<8xf32>
!t = !gpu.async.token

func.func @either_token(%d: !m, %x: f32, %c: i1, %s: !t) {
  %t = gpu.memset async %d, %x : !m, f32
  cf.cond_br %c, ^done(%t : !t), ^done(%s : !t)
^done(%u: !t):
  gpu.memset [%u] %d, %x : !m, f32  // expected-warning {{async-race}}
  return
}

func.func @only_the_last_is_awaited(%d: !m, %e: !m, %x: f32, %c: i1) {
  cf.br ^loop
^loop:
  %t = gpu.memcpy async %e, %d : !m, !m  // expected-warning {{%e is written}}
  cf.cond_br %c, ^loop, ^done
^done:
  gpu.memset [%t] %d, %x : !m, f32  // expected-warning {{%d is written}}
  return
}
