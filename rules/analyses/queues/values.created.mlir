// A creation alone makes a type a queue type, in a file without work.

func.func @only_created(%m: memref<4xf32>) -> !gpu.queue {
  %q = gpu.create_queue  // expected-fact: (queue %q %q) (device %q "gpu:0")
  // expected-fact: (not (has-work)) (not (demand-value-flow %m))
  return %q : !gpu.queue
}
