// A destruction alone makes a type a queue type, in a file without work.

func.func @only_destroyed(%q: !gpu.queue) {
  gpu.destroy_queue %q  // expected-fact: (queue %q %q)
  return
}
