!m = memref<8xf32>
!t = !gpu.async.token

// One chain is never searched, though it forks, joins and passes through regions.
// expected-fact: (not (search-from _ _ _)) (not (candidate _))
func.func @chain(%d: !m, %x: f32, %n: index, %c: i1) {
  %a = gpu.memset async %d, %x : !m, f32
  %left = gpu.wait async [%a]
  %right = gpu.wait async [%a]
  %b = gpu.memset async [%left, %right] %d, %x : !m, f32
  %e = scf.for %i = %n to %n step %n iter_args(%t = %b) -> !t {
    %u = scf.if %c -> !t {
      %v = gpu.memset async [%t] %d, %x : !m, f32
      scf.yield %v : !t
    } else {
      scf.yield %t : !t
    }
    scf.yield %u : !t
  }
  cf.cond_br %c, ^done(%e : !t), ^more
^more:
  %f = gpu.memset async [%e] %d, %x : !m, f32
  cf.br ^done(%f : !t)
^done(%g: !t):
  gpu.memset [%g] %d, %x : !m, f32
  return
}
