!t = tensor<4xf32>
func.func @writes(%a: !t, %x: f32, %i: index) {
  %f = linalg.fill ins(%x : f32) outs(%a : !t) -> !t  // expected-fact: (write-only-access @here 1 %a)
  %w = tensor.insert %x into %a[%i] : !t  // expected-fact: (not (write-only-access @here _ _))
  %e = tensor.empty() : !t
  %b = tensor.insert %x into %e[%i] : !t  // expected-fact: (write-only-access @here 1 %e)
  %r:3 = scf.for %k = %i to %i step %i iter_args(%p = %w, %q = %f, %s = %e) -> (!t, !t, !t) {
    %kept = tensor.insert %x into %p[%i] : !t
    %lost = linalg.fill ins(%x : f32) outs(%q : !t) -> !t
    scf.yield %kept, %lost, %s : !t, !t, !t
  }
  // expected-fact: (not (write-only-access _ _ %w)) (write-only-access _ 4 %f) (write-only-access _ 5 %e)
  return
}
