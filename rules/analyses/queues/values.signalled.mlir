// Tokens are followed in a file where nothing awaits one.

func.func @only_signalled(%q: !gpu.queue, %c: i1) {
  %t = gpu.wait async queue %q
  %u = arith.select %c, %t, %t : !gpu.async.token  // expected-fact: (queue %u %q)
  return
}
