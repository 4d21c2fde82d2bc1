// A creation alone makes a type a queue type, in a file without work.

func.func @only_created() -> !gpu.queue {
  %q = gpu.create_queue  // expected-fact: (queue %q %q) (device %q "gpu:0")
  // expected-fact: (not (has-work))
  return %q : !gpu.queue
}
