!t = tensor<4xf32>
func.func @writes(%a: !t, %x: f32, %i: index) {
  %f = linalg.fill ins(%x : f32) outs(%a : !t) -> !t  // expected-fact: (blind-write @here 1 %a)
  %w = tensor.insert %x into %a[%i] : !t  // expected-fact: (not (blind-write @here _ _))
  %e = tensor.empty() : !t
  %b = tensor.insert %x into %e[%i] : !t  // expected-fact: (blind-write @here 1 %e)
  %r:3 = scf.for %k = %i to %i step %i iter_args(%p = %w, %q = %f, %s = %e) -> (!t, !t, !t) {
    %kept = tensor.insert %x into %p[%i] : !t
    %lost = linalg.fill ins(%x : f32) outs(%q : !t) -> !t
    scf.yield %kept, %lost, %s : !t, !t, !t
  }
  // expected-fact: (not (blind-write _ _ %w)) (blind-write _ 4 %f) (blind-write _ 5 %e)
  return
}
