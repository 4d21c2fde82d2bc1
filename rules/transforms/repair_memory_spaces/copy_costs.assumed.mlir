// flags: --rules copy_costs.assumed.facts --disable space-conflict
func.func @assumed(%c: i1, %n: index) {
  %a = bufferization.alloc_tensor(%n, %n) {memory_space = 1} : tensor<?x?xcomplex<f32>>
  %b = bufferization.alloc_tensor(%n, %n) {memory_space = 2} : tensor<?x?xcomplex<f32>>
  %s = arith.select %c, %a, %b : tensor<?x?xcomplex<f32>>  // expected-fact: (copy-bytes %a 800.0)
  return
}
