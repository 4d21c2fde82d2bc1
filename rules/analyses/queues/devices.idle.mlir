// In a file without work, only queues have devices.

func.func @no_work(%q: !gpu.queue) {
  gpu.destroy_queue %q  // expected-fact: (not (value-device _ _))
  return
}
